//! How the race stands, in numbers and in words.

use serde::Serialize;

use super::draft::RacerId;
use super::session::Lab;
use super::weight_plane::WeightPlaneStatus;
use crate::classroom::Goal;
use crate::number::{rounded, shortest};
use crate::race::{MEASURES, Metric, Race, Racer};

#[derive(Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Progress {
    pub step: u64,
    steps: u64,
    pub playing: bool,
    speed: f64,
    /// Racers are being brought to `step`.
    busy: bool,
    /// Where the last of them is.
    reached: u64,
    /// The title of the measure that they are waiting for.
    pub measuring: Option<String>,
    /// When each racer reached the target cost, if there is one.
    pub target: Option<String>,
    pub verdict: String,
    pub selected: RacerId,
    ratio_means: String,
    pub weight_plane: WeightPlaneStatus,
    pub racers: Vec<RacerProgress>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct RacerProgress {
    /// The steps that it has taken, which are fewer than the race's if it has stopped.
    pub step: u64,
    diverged_at: Option<u64>,
    /// If it has blown up or diverged: that, and what to do about it.
    pub trouble: Option<String>,
    /// The card's figures, each after its name.
    pub scores: [(&'static str, String); 2],
    /// The one that takes the next step.
    pub step_size: String,
}

impl Progress {
    pub fn of(lab: &Lab) -> Self {
        let (race, step) = (&lab.race, lab.playback.goal);
        let sentences: Vec<String> =
            [race.verdict().sentence].into_iter().chain(race.overfitting()).collect();
        let goal = Goal::of_link(&lab.current.link);
        let slack = if lab.playback.playing { lab.stride() } else { 0 };
        Self {
            step,
            steps: race.experiment().steps,
            playing: lab.playback.playing,
            speed: lab.playback.speed,
            busy: race.step() + slack < step,
            reached: race.step(),
            measuring: lab.awaited_measure().map(|measure| measure.title.to_string()),
            target: lab.target_sentence(),
            verdict: sentences.join(" "),
            selected: lab.current.ids[lab.options.selected],
            ratio_means: ratio_means(&race.racers()[lab.options.selected]),
            weight_plane: lab.weight_plane.status(),
            racers: (0..race.racers().len())
                .map(|place| RacerProgress::of(race, place, step, goal))
                .collect(),
        }
    }
}

impl RacerProgress {
    fn of(race: &Race, place: usize, step: u64, goal: Option<Goal>) -> Self {
        let (judge, racer, assessment) = (race.judge(), &race.racers()[place], race.assess(place));
        let test = racer.latest_score().map(|test| test.score);
        let (test_cost, accuracy) = (test.map(|test| test.cost), test.and_then(|test| test.accuracy));
        let latest_cost = || racer.history().summary().map(|summary| summary.last_cost).or(test_cost);
        let score = match judge.metric {
            _ if racer.diverged_at().is_some() => None,
            Metric::Train if is_early(race) => latest_cost(),
            _ => assessment.score,
        };
        let text = |metric: Metric, value: Option<f64>| {
            metric.text(value.filter(|it| it.is_finite()).unwrap_or(f64::NAN))
        };
        let second = match (race.problem().landscape(), judge.metric) {
            (Some(_), _) => {
                let at: Vec<String> = racer.weights().iter().map(|&it| rounded(it.into(), 2)).collect();
                ("x, y", at.join(", "))
            }
            (_, metric) if accuracy.is_some() && metric != Metric::Accuracy => {
                ("accuracy", text(Metric::Accuracy, accuracy))
            }
            (_, Metric::Test) => {
                ("cost", text(Metric::Train, racer.history().summary().map(|it| it.cost_last100)))
            }
            _ => ("test cost", text(Metric::Test, test_cost)),
        };
        let first = (judge.short_label(), text(judge.metric, score));
        // An assignment's number comes first, and the judge's then takes the second place.
        let scores = match goal.map(|goal| goal.on_card(racer)) {
            Some(figure) if figure.0 == first.0 => [figure, second],
            Some(figure) => [figure, first],
            None => [first, second],
        };
        Self {
            step: racer.step(),
            diverged_at: racer.diverged_at(),
            trouble: assessment.outcome.advice(racer),
            scores,
            step_size: racer.entry().optimizer_at(step).get("lr").map(shortest).unwrap_or_default(),
        }
    }
}

/// In the opening, a mean of the last 100 costs would lag far behind the chart.
fn is_early(race: &Race) -> bool {
    race.step() < race.experiment().steps.min(100) && race.problem().learning().is_some()
}

fn ratio_means(racer: &Racer) -> String {
    let Some(summary) = racer.history().summary().filter(|_| racer.step() > 1) else {
        return MEASURES[0].summary.into();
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
