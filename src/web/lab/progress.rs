//! How the race stands, in numbers and in words. The types are mirrored in www/types.d.ts.

use magrad::classroom::Goal;
use magrad::number::rounded;
use magrad::race::{Race, Racer};
use serde::Serialize;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::links::ReplayOutcome;
use crate::session::{Lab, with};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Progress {
    step: u64,
    steps: u64,
    playing: bool,
    busy: bool,
    reached: u64,
    verdict: String,
    selected: usize,
    ratio_means: String,
    replay: Option<ReplayOutcome>,
    racers: Vec<RacerProgress>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct RacerProgress {
    #[serde(skip)]
    cost: Option<f64>,
    #[serde(skip)]
    test_cost: Option<f64>,
    diverged_at: Option<u64>,
    scores: [(&'static str, String); 2],
}

#[wasm_bindgen]
pub fn progress() -> String {
    with(|lab| magrad::web::json(&Progress::of(lab, None)))
}

impl Progress {
    pub fn of(lab: &Lab, replay: Option<ReplayOutcome>) -> Self {
        let (race, step) = (&lab.race, lab.playback.goal);
        let goal = Goal::of_link(&lab.link);
        let racers: Vec<_> = race.racers().iter().map(|racer| RacerProgress::of(race, racer, goal)).collect();
        let slack = if lab.playback.playing { lab.stride() } else { 0 };
        Self {
            step,
            steps: race.experiment().steps,
            playing: lab.playback.playing,
            busy: race.step() + slack < step,
            reached: race.step(),
            verdict: verdict(race, &racers, step),
            selected: lab.charts.selected,
            ratio_means: ratio_means(&race.racers()[lab.charts.selected]),
            replay,
            racers,
        }
    }
}

impl RacerProgress {
    fn of(race: &Race, racer: &Racer, goal: Option<Goal>) -> Self {
        let score = racer.latest_score().map(|test| test.score);
        let (test_cost, accuracy) = (score.map(|score| score.cost), score.and_then(|score| score.accuracy));
        let batch_cost =
            racer.history().summary().map(|it| if is_early(race) { it.last_cost } else { it.cost_last100 });
        let shown =
            |name, value: Option<f64>| (name, value.filter(|it| it.is_finite()).map_or("–".into(), figure));
        let (cost, second) = match (race.problem().learning(), accuracy) {
            (None, _) => {
                let place: Vec<String> = racer.weights().iter().map(|&it| rounded(it.into(), 2)).collect();
                // A landscape's height is exact, so the latest is better than a mean.
                let height =
                    |it: &magrad::problem::Landscape| it.height([0, 1].map(|i| racer.weights()[i].into()));
                (race.problem().landscape().map(height), ("x, y", place.join(", ")))
            }
            (_, Some(share)) => (batch_cost.or(test_cost), ("accuracy", format!("{:.1}%", 100.0 * share))),
            _ => (batch_cost.or(test_cost), shown("test cost", test_cost)),
        };
        let diverged_at = racer.diverged_at();
        // The number that decides the lead is always on the card.
        let (name, first) = if accuracy.is_some() && is_led_by_test(race) {
            ("test cost", test_cost)
        } else {
            ("cost", cost)
        };
        let mut scores = [shown(name, first.filter(|_| diverged_at.is_none())), second];
        if let Some(figure) = goal.map(|goal| goal.on_card(racer)) {
            let place = usize::from(scores[1].0 == figure.0);
            scores[place] = figure;
        }
        Self { cost, test_cost, diverged_at, scores }
    }
}

/// In the opening, a mean of the last 100 costs would lag far behind the chart.
pub fn is_early(race: &Race) -> bool {
    race.step() < race.experiment().steps.min(100) && race.problem().learning().is_some()
}

/// Short enough for a card, with the trailing zeros that keep a changing number from jumping about.
fn figure(value: f64) -> String {
    match value.abs() {
        0.01..10.0 => format!("{value:.3}"),
        0.001..0.01 => format!("{value:.4}"),
        10.0..1e5 => rounded(value, 3),
        0.0 => "0".into(),
        _ => format!("{value:.1e}"),
    }
}

/// A network can memorise a fixed training set, so there the test cost decides the lead.
fn is_led_by_test(race: &Race) -> bool {
    race.problem().learning().is_some_and(|it| it.train_len().is_some() && it.test_len() > 0)
}

fn verdict(race: &Race, racers: &[RacerProgress], step: u64) -> String {
    if step == 0 {
        return "The racers are at the start.".into();
    }
    let (labels, learning) = (race.experiment().racer_labels(), race.problem().learning());
    let by_test = is_led_by_test(race);
    let score = |racer: &RacerProgress| {
        if by_test { racer.test_cost } else { racer.cost }.filter(|it| it.is_finite())
    };
    let mut standing: Vec<(f64, &str)> = Vec::new();
    for (racer, label) in racers.iter().zip(&labels).filter(|(racer, _)| racer.diverged_at.is_none()) {
        let score = score(racer).unwrap_or(f64::INFINITY);
        standing.insert(standing.partition_point(|other| other.0 <= score), (score, label));
    }
    let measure = if by_test { "test cost" } else { "cost" };
    let place = if learning.is_some() { "on this seed" } else { "from this start" };
    match standing[..] {
        [] => "Every racer has diverged. Try smaller step sizes.".into(),
        [(best, only)] if racers.len() == 1 => format!("{only} is at {measure} {} {place}.", figure(best)),
        [(_, only)] => format!("Only {only} has not diverged {place}."),
        _ if is_early(race) => "It is too early to name a leader.".into(),
        [(best, first), (next, second), ..] if figure(best) == figure(next) => {
            format!("{first} and {second} are level {place}.")
        }
        [(_, first), ..] if step < race.experiment().steps => {
            format!("{first} leads {place}{}.", if by_test { ", by test cost" } else { "" })
        }
        [(best, first), (next, second), ..] => {
            format!(
                "{first} leads {place}: {measure} {}, against {} for {second}.",
                figure(best),
                figure(next)
            )
        }
    }
}

fn ratio_means(racer: &Racer) -> String {
    let Some(summary) = racer.history().summary().filter(|_| racer.step() > 1) else {
        return "Below 1, the cost fell in that step.".into();
    };
    let text = |r: f64| if (0.1..10.0).contains(&r) { format!("{r:.4}") } else { rounded(r, 3) };
    match (summary.mean_r, summary.geometric_r) {
        (Some(mean), Some(geometric)) => {
            let caveat = if summary.last_r.is_none() { ", while the cost was positive" } else { "" };
            format!("mean {}, geometric mean {}{caveat}", text(mean), text(geometric))
        }
        _ => "r has no value here: it needs two positive costs in a row.".into(),
    }
}
