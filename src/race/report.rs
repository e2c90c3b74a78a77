//! A race's results as plain data, and the link that replays it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Assessment, Judge, Measure, Metric, Outcome, Race, Racer, ScoreChoice, Verdict, listed};
use crate::experiment::{Description, Edit, Link, NUMERICS_REVISION, Replay};
use crate::number::grouped;
use crate::optimizer::{Counts, Stop};

/// What `magrad run --json` prints.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Report {
    /// Replays the race, and scores it in the same way.
    pub link: String,
    /// What each run's `score` is.
    pub score: Metric,
    /// The cost that a `to-target` score times the racers to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub target: Option<f64>,
    /// Who leads on this seed.
    pub verdict: Verdict,
    /// A sentence on the racers that overfit, if any do.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub overfitting: Option<String>,
    /// One for each racer, in the experiment's order.
    pub runs: Vec<RunReport>,
}

/// One racer's results. A number that does not exist, or is not finite, is `None`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RunReport {
    /// What charts and tables call it.
    pub label: String,
    /// The optimizer that it starts with, as `--opt` spells it.
    pub opt: String,
    /// The changes made to `opt` in mid-run.
    pub edits: Vec<Edit>,
    /// The steps completed, which is one less than `diverged_at` after a divergence.
    pub steps: u64,
    /// The number that the verdict rests on.
    pub score: Option<f64>,
    /// Whether it blew up or diverged.
    pub outcome: Outcome,
    /// What its optimizer says is keeping it from making progress, such as batch noise.
    pub warning: Option<String>,
    /// The `gradients`, `costs` and `examples` that its steps used.
    #[serde(flatten)]
    pub counts: Counts,
    /// On the batch of step 1, before any update.
    pub first_cost: Option<f64>,
    /// On the batch of the last step completed.
    pub last_cost: Option<f64>,
    /// The mean of the last 100 costs, or of all if there are fewer.
    pub cost_last100: Option<f64>,
    /// The highest cost of any step.
    pub peak_cost: Option<f64>,
    /// The first step that had that cost.
    pub peak_step: Option<u64>,
    /// Of its latest weights, on the test data.
    pub test_cost: Option<f64>,
    /// The share of the test data that its latest weights classify rightly.
    pub test_accuracy: Option<f64>,
    /// The arithmetic mean of r, the ratio of successive costs.
    pub mean_r: Option<f64>,
    /// The geometric mean of r.
    pub geometric_r: Option<f64>,
    /// The step that it could not complete.
    pub diverged_at: Option<u64>,
    /// Why it stopped there, if not just because its numbers stopped being finite.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stopped_because: Option<String>,
    /// A hash of its weights, which is the same on every platform.
    pub fingerprint: String,
    /// If any are watched: each measure that it has, by name, as steps with their finite values.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub measures: Option<BTreeMap<String, Vec<(u64, f64)>>>,
    /// One flat list, layer by layer, if the report was asked for them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub weights: Option<Vec<f32>>,
}

/// How a replay compares with the fingerprints in its link.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Confirmation {
    /// The link has no fingerprints.
    Unchecked,
    /// Every racer reached the weights that the link recorded.
    Matches,
    /// The racers at these places differ.
    Differs(Vec<usize>),
    /// They differ, and the link was made with this other revision of the numerics.
    OtherRevision(u32),
}

impl Confirmation {
    /// The outcome in words, for a link copied at `step`.
    pub fn sentence(&self, step: u64) -> String {
        let step = grouped(step);
        match self {
            Self::Unchecked => format!("Replayed to step {step}. The link has no fingerprints to check."),
            Self::Matches => format!("Replayed to step {step}: the fingerprints match, bit for bit."),
            Self::Differs(places) => {
                let numbers: Vec<String> = places.iter().map(|place| (place + 1).to_string()).collect();
                format!(
                    "Replayed to step {step}, but the fingerprints differ from the link's (racer {}). \
                     The link's settings were probably edited after it was copied.",
                    numbers.join(", ")
                )
            }
            Self::OtherRevision(revision) => format!(
                "Replayed to step {step}. The fingerprints differ because the link was made with revision {revision} \
                 of the arithmetic and this is revision {NUMERICS_REVISION}; the changelog says what changed."
            ),
        }
    }
}

impl Race {
    /// The score that was asked for, if any.
    pub fn score_choice(&self) -> ScoreChoice {
        self.choice
    }

    /// The race's judge. Unless a target was chosen, a `to-target` score takes one from the racers as they stand.
    pub fn judge(&self) -> Judge {
        let starts = self.racers.iter().filter_map(|racer| racer.history().tests().first());
        let judge = starts.fold(self.judge, Judge::held_to);
        if judge.metric != Metric::ToTarget || judge.target.is_some() {
            return judge;
        }
        let running = self.racers.iter().filter(|racer| racer.diverged_at().is_none());
        let lowest =
            |racer: &Racer| racer.history().tests().iter().map(|test| test.score.cost).reduce(f64::min);
        judge.with_target(judge.target_among(running.filter_map(lowest)))
    }

    /// A racer's score and outcome. It computes nothing: a test score is the latest known, as on the page's cards.
    pub fn assess(&self, racer: usize) -> Assessment {
        self.judge().assess(&self.racers[racer])
    }

    /// Who leads, by [`Self::assess`], in one sentence.
    pub fn verdict(&self) -> Verdict {
        let (judge, labels) = (self.judge(), self.experiment.racer_labels());
        let runs: Vec<_> =
            labels.into_iter().zip(self.racers.iter().map(|racer| judge.assess(racer))).collect();
        let verdict_of = |judge: Judge| judge.verdict(&runs, self.step(), self.experiment.steps);
        let verdict = verdict_of(judge);
        let stricter = verdict.winner.and_then(|winner| judge.held_to_untrained(&self.racers[winner]));
        stricter.map_or(verdict, verdict_of)
    }

    /// A sentence on the racers that overfit, if any do.
    pub fn overfitting(&self) -> Option<String> {
        let labels = self.experiment.racer_labels();
        let overfit = |racer: usize| Some((labels[racer].as_str(), self.assess(racer).overfit_after?));
        Judge::overfitting(&(0..labels.len()).filter_map(overfit).collect::<Vec<_>>())
    }

    /// The first tested step at which a racer's test cost was at most `target`: its `to-target` score.
    pub(crate) fn step_at_target(&self, racer: usize, target: f64) -> Option<u64> {
        let mut judge = self.judge.with_target(Some(target));
        judge.metric = Metric::ToTarget;
        judge.assess(&self.racers[racer]).score.map(|step| step as u64)
    }

    /// A sentence on the racers that have no such measure, if any have none.
    pub fn left_out(&self, measure: &Measure) -> Option<String> {
        let racers = self.experiment.racer_labels().into_iter().zip(&self.racers);
        let missing = |(label, racer)| Some((label, self.why_missing(measure, racer)?));
        let (labels, reasons): (Vec<String>, Vec<&str>) = racers.filter_map(missing).unzip();
        let (name, reason) = (&measure.name, reasons.first()?);
        Some(match labels.len() {
            count if count == self.racers.len() => format!("No racer has {name}: {reason}."),
            1 => format!("{} is left out of {name}: {reason}.", labels[0]),
            _ => format!("{} are left out of {name}: {reason}.", listed(&labels)),
        })
    }

    fn why_missing(&self, measure: &Measure, racer: &Racer) -> Option<&'static str> {
        measure.why_missing(&self.problem, &racer.entry().optimizer)
    }

    fn measures_of(&self, racer: &Racer) -> BTreeMap<String, Vec<(u64, f64)>> {
        let series = |measure: &Measure| {
            let readings = racer.history().readings(measure).iter().filter(|it| it.value.is_finite());
            (measure.name.to_string(), readings.map(|it| (it.step, it.value)).collect())
        };
        self.watched.iter().filter(|measure| self.why_missing(measure, racer).is_none()).map(series).collect()
    }

    /// The link to this race as it stands, with its step and fingerprints.
    pub fn link(&self) -> Link {
        // Fingerprints mean something only when the racers stand at the link's step.
        let is_there = |racer: &Racer| racer.step() == racer.entry().steps(self.target);
        let arrived = self
            .racers
            .iter()
            .all(|racer| racer.diverged_at().map_or(is_there(racer), |at| at <= self.target));
        let fingerprints = self.racers.iter().filter(|_| arrived).map(Racer::fingerprint).collect();
        let replay = Replay { revision: NUMERICS_REVISION, step: self.target, fingerprints };
        Link { replay: Some(replay), ..self.experiment.clone().into() }
    }

    /// Compares with a link's fingerprints. Advance to the link's step first.
    pub fn confirm(&self, replay: &Replay) -> Confirmation {
        let differs =
            |&place: &usize| replay.fingerprints.get(place) != Some(&self.racers[place].fingerprint());
        match (0..self.racers.len()).filter(differs).collect::<Vec<_>>() {
            _ if replay.fingerprints.is_empty() => Confirmation::Unchecked,
            places if places.is_empty() => Confirmation::Matches,
            _ if replay.revision != NUMERICS_REVISION => Confirmation::OtherRevision(replay.revision),
            places => Confirmation::Differs(places),
        }
    }

    /// The results at the current step.
    pub fn report(&mut self, with_weights: bool) -> Report {
        let runs = (0..self.racers.len()).map(|racer| self.run_report(racer, with_weights)).collect();
        let (mut link, Judge { metric, target, .. }) = (self.link(), self.judge());
        self.choice.write_to(&mut link);
        let target = target.filter(|_| metric == Metric::ToTarget);
        Report {
            link: link.to_fragment(),
            score: metric,
            target,
            verdict: self.verdict(),
            overfitting: self.overfitting(),
            runs,
        }
    }

    /// One racer's part of [`Self::report`], by its place in the race.
    pub fn run_report(&mut self, racer: usize, with_weights: bool) -> RunReport {
        let Description { label, opt, edits, .. } = self.experiment.describe_racers().swap_remove(racer);
        let (score, assessment, racer) = (self.score(racer), self.assess(racer), &self.racers[racer]);
        let summary = racer.history().summary();
        RunReport {
            label,
            opt,
            edits,
            steps: racer.step(),
            score: assessment.score,
            outcome: assessment.outcome,
            warning: racer.warning().map(Into::into),
            counts: racer.history().counts(),
            first_cost: summary.map(|summary| summary.first_cost),
            last_cost: summary.map(|summary| summary.last_cost),
            cost_last100: summary.map(|summary| summary.cost_last100),
            peak_cost: summary.map(|summary| summary.peak_cost),
            peak_step: summary.map(|summary| summary.peak_step),
            test_cost: score.map(|score| score.cost).filter(|cost| cost.is_finite()),
            test_accuracy: score.and_then(|score| score.accuracy),
            mean_r: summary.and_then(|summary| summary.mean_r),
            geometric_r: summary.and_then(|summary| summary.geometric_r),
            diverged_at: racer.diverged_at(),
            stopped_because: racer.stop().filter(|&stop| *stop != Stop::NotFinite).map(Stop::to_string),
            fingerprint: racer.fingerprint(),
            measures: (!self.watched.is_empty()).then(|| self.measures_of(racer)),
            weights: with_weights.then(|| racer.weights().to_vec()),
        }
    }
}
