//! The measure on the second chart, and the target on the first.

use serde::Serialize;

use super::draft::Draft;
use super::session::Lab;
use crate::number::{grouped, shortest};
use crate::plot::view::{Breakdown, ViewOptions};
use crate::race::{MEASURES, Measure, Racer, test_steps};

/// The second chart's title, menu and caption.
#[derive(Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct MeasureState {
    pub name: String,
    title: String,
    /// What it is or, if it leaves racers out, that. r has its own in the progress.
    pub caption: Option<String>,
    about: &'static str,
    has_layers: bool,
    is_of_one_racer: bool,
    is_over_time: bool,
    /// The name and the title of each measure.
    choices: Vec<(String, String)>,
}

impl MeasureState {
    pub fn of(lab: &Lab) -> Self {
        let ViewOptions { measure: chosen, breakdown, .. } = &lab.options;
        let measure = chosen.as_ref().unwrap_or(&MEASURES[0]);
        let breakdown = if measure.has_layers { *breakdown } else { Breakdown::Racer };
        let offered = Measure::offered(&lab.race.experiment().racers);
        let is_listed =
            |it: &&Measure| *it == measure || offered.iter().all(|other| other.bound() != Some(it));
        Self {
            name: measure.name.to_string(),
            title: title(measure),
            caption: chosen.as_ref().map(|it| lab.race.left_out(it).unwrap_or_else(|| it.summary.into())),
            about: measure.about,
            has_layers: measure.has_layers,
            is_of_one_racer: chosen.is_none() || breakdown == Breakdown::Layer,
            is_over_time: breakdown != Breakdown::Depth,
            choices: offered.iter().filter(is_listed).map(|it| (it.name.to_string(), title(it))).collect(),
        }
    }
}

/// With a capital, unless it begins with a name from a formula.
fn title(measure: &Measure) -> String {
    let (first, rest) = measure.title.split_at(usize::from(!measure.is_of_rule() && *measure != MEASURES[0]));
    first.to_uppercase() + rest
}

impl Lab {
    /// The measure that the race is waiting for, if it is: while it is filled in, or in a long reading.
    pub(super) fn awaited_measure(&self) -> Option<&Measure> {
        let (reached, goal) = (self.race.step(), self.playback.goal);
        let is_waiting =
            if reached < goal { self.filling_until == Some(goal) } else { self.race.is_measuring() };
        self.options.measure.as_ref().filter(|_| is_waiting)
    }

    /// An edit that takes away the last rule with the name on the chart puts r back.
    pub(super) fn drop_lost_measure(&self, draft: &mut Draft) {
        let is_same = draft.link.extra(Measure::KEY) == self.current.link.extra(Measure::KEY);
        if let Some(lost) =
            self.options.measure.as_ref().filter(|_| is_same && Measure::of_link(&draft.link).is_err())
        {
            draft.link.set_extra(Measure::KEY, None);
            draft
                .note
                .get_or_insert_with(|| format!("No racer’s rule has {}, so the chart shows r.", lost.name));
        }
    }

    /// Whether the test scores on the cards should be taken again. At rest they are exact. In play they may lag, and
    /// by more unless the race has `kept_up`, since a test takes as long as dozens of steps.
    pub fn wants_scores(&self, kept_up: bool) -> bool {
        let (in_a_doubling, in_the_race) = if kept_up { (16, 100) } else { (1, 10) };
        let is_stale = |racer: &Racer| {
            let tested = racer.latest_score().map_or(0, |test| test.step);
            racer.step() > tested + (tested / in_a_doubling).min(self.race.experiment().steps / in_the_race)
        };
        (kept_up && !self.playback.playing) || self.race.racers().iter().any(is_stale)
    }

    pub fn target(&self) -> Option<f64> {
        self.options.target_in(&self.race)
    }

    /// When each racer reached the target, in words.
    pub(super) fn target_sentence(&self) -> Option<String> {
        let (target, labels) = (self.target()?, self.race.experiment().racer_labels());
        let arrival = |(place, label): (usize, &String)| {
            let racer = &self.race.racers()[place];
            match self.race.step_at_target(place, target) {
                Some(step) => format!("{label} by step {}", grouped(step)),
                None if racer.diverged_at().is_some() => format!("{label} diverged"),
                None if racer.is_finished() => format!("{label} not reached"),
                None => format!("{label} not yet"),
            }
        };
        let arrivals: Vec<String> = labels.iter().enumerate().map(arrival).collect();
        Some(format!("Test cost {}: {}.", shortest(target), arrivals.join("; ")))
    }

    /// The next step to bring the racers to, on the way to `due`. It passes no test at which play might pause.
    pub fn next_goal(&self, due: u64, stride: u64) -> u64 {
        let (goal, steps) = (self.playback.goal, self.race.experiment().steps);
        let racers = self.race.racers().iter().filter(|_| self.options.pause_at.is_some());
        let tests =
            racers.filter_map(|racer| test_steps(racer.entry().steps(steps)).find(|&step| step > goal));
        tests.fold(due.min(goal + stride), u64::min)
    }

    /// Pauses if that was asked for, and play has just brought a racer to the target. Gives whether it did.
    pub fn pause_at_target(&mut self) -> bool {
        let goal = self.playback.goal;
        let Some(target) =
            self.options.pause_at.filter(|_| self.playback.playing && goal > self.playback.played_from)
        else {
            return false;
        };
        let is_there =
            (0..self.race.racers().len()).any(|racer| self.race.step_at_target(racer, target) == Some(goal));
        self.playback.playing = !is_there;
        is_there
    }
}
