//! The words for a score, and the sentence on a single race.

use super::{Assessment, Judge, Metric, Outcome, Verdict};
use crate::number::{grouped, shortest};
use crate::sort::sort_by_number;

/// Until this step, a mean of the last 100 costs is mostly the start.
const EARLIEST_LEAD: u64 = 100;

impl Judge {
    /// What a sentence, a caption or an axis calls the score.
    pub fn label(&self) -> String {
        match (self.metric, self.target) {
            (Metric::ToTarget, Some(target)) => {
                format!("steps to a {} of {}", self.cost_label(), shortest(target))
            }
            (Metric::ToTarget, None) => "steps to the target".into(),
            (Metric::Train, _) if self.is_landscape => "mean recent cost".into(),
            (Metric::Train, _) => "training cost".into(),
            (Metric::Test, _) => self.cost_label().into(),
            (Metric::EarlyStopped, _) => "early-stopped test cost".into(),
            (Metric::Accuracy, _) => "test accuracy".into(),
        }
    }

    /// The same, short enough for a card.
    pub(crate) fn short_label(&self) -> &'static str {
        match self.metric {
            Metric::Train => "cost",
            Metric::Test => self.cost_label(),
            Metric::EarlyStopped => "early-stopped",
            Metric::Accuracy => "accuracy",
            Metric::ToTarget => "to target",
        }
    }

    /// What the test cost is called. On a landscape it is the height, and nothing is held out.
    pub(crate) fn cost_label(&self) -> &'static str {
        if self.is_landscape { "cost" } else { "test cost" }
    }

    /// What a winner does, after its name: "ends lowest in training cost".
    pub(crate) fn winning_words(&self) -> String {
        let verb = match self.metric {
            Metric::Train | Metric::Test => "ends lowest in",
            Metric::EarlyStopped => "has the lowest",
            Metric::Accuracy => "has the highest",
            Metric::ToTarget => "takes the fewest",
        };
        format!("{verb} {}", self.label())
    }

    /// How the score is taken, as a sentence.
    pub fn explanation(&self) -> &'static str {
        match self.metric {
            Metric::Train => "A run's score is the mean cost of its last 100 batches.",
            Metric::Test if self.is_landscape => {
                "A run's score is the height of the landscape where it ends."
            }
            Metric::Test => "A run's score is its final cost on test points that it never trained on.",
            Metric::EarlyStopped => {
                "A run's score is its early-stopped test cost: one half of the test points chooses the best step, the \
                 other half scores it, and the two ways round are averaged."
            }
            Metric::Accuracy => {
                "A run's score is its final accuracy on test points that it never trained on."
            }
            Metric::ToTarget => "A run's score is the first step at which a test finds it at the target.",
        }
    }

    /// Why nobody wins, when even the `best` score fails [`Self::beats_guessing`].
    pub(crate) fn nobody_beats_guessing(&self, best: f64) -> String {
        let guessing = if self.is_landscape { "the start" } else { "guessing" };
        let baseline =
            if self.is_held_to_start && !self.is_landscape { "the untrained network" } else { guessing };
        let [best_text, guess] = [best, self.guessing].map(|score| self.metric.text(score));
        match (self.metric, self.target) {
            (Metric::ToTarget, None) => format!("No racer beats {guessing}, so there is no target to reach."),
            (Metric::ToTarget, Some(target)) if best.is_finite() => format!(
                "A {} of {} does not beat {baseline} ({}), so there is no winner; set a lower target.",
                self.cost_label(),
                shortest(target),
                Metric::Test.text(self.guessing)
            ),
            (Metric::ToTarget, Some(target)) => {
                format!("No racer reaches a {} of {}.", self.cost_label(), shortest(target))
            }
            _ if let Some(surcharge) = self.surcharge => format!(
                "No racer beats {guessing} by training cost ({best_text} at best, against {guess}). That cost includes \
                 {surcharge}, so only the test cost shows what they learnt."
            ),
            _ => format!(
                "No racer beats {guessing}: the best {} is {best_text}, and {baseline} scores {guess}.",
                self.label()
            ),
        }
    }

    /// The word about overfitting, for racers given by name with the step of their best test cost.
    pub(crate) fn overfitting(racers: &[(&str, u64)]) -> Option<String> {
        let steps = || racers.iter().map(|&(_, step)| step);
        let (first, last) = (grouped(steps().min()?), grouped(steps().max()?));
        let when = if first == last { format!("step {first}") } else { format!("steps {first} to {last}") };
        let names = listed(&racers.iter().map(|&(name, _)| name).collect::<Vec<_>>());
        let (verb, whose) = if racers.len() == 1 { ("overfits", "its") } else { ("overfit", "their") };
        Some(format!("{names} {verb}: {whose} test cost is well above its lowest, which came near {when}."))
    }

    /// The sentence on one race of `steps` steps that stands at `step`.
    pub(in crate::race) fn verdict(&self, runs: &[(String, Assessment)], step: u64, steps: u64) -> Verdict {
        let undecided = |sentence: String| Verdict { winner: None, sentence };
        let score = |racer: usize| runs[racer].1.score.unwrap_or(self.metric.worst());
        let name = |racer: usize| &runs[racer].0;
        let mut order: Vec<usize> = (0..runs.len()).filter(|&it| runs[it].1.outcome == Outcome::Ok).collect();
        sort_by_number(&mut order, |&racer| self.metric.badness(score(racer)));
        let (label, place) =
            (self.label(), if self.is_landscape { "from this start" } else { "on this seed" });
        let is_early = !self.is_landscape && step < steps.min(EARLIEST_LEAD);
        match order[..] {
            _ if step == 0 => undecided("The racers are at the start.".into()),
            [] => undecided(every_racer_failed(runs.iter().map(|run| run.1.outcome))),
            [only] if runs.len() == 1 && (is_early || self.beats_guessing(score(only))) => {
                undecided(format!("{} is at {label} {} {place}.", name(only), self.metric.text(score(only))))
            }
            _ if is_early => undecided("It is too early to name a leader.".into()),
            [best, ..] if !self.beats_guessing(score(best)) => {
                undecided(self.nobody_beats_guessing(score(best)))
            }
            [best] => {
                let (name, score) = (name(best), self.metric.text(score(best)));
                let failed = failures(runs.iter().map(|run| run.1.outcome));
                let sentence = format!("Only {name} has not {failed} {place}: {label} {score}.");
                Verdict { winner: Some(best), sentence }
            }
            [best, next, ..] if !self.beats(score(best), score(next)) => {
                let level = order.iter().filter(|&&other| !self.beats(score(best), score(other)));
                let names = listed(&level.map(|&racer| name(racer)).collect::<Vec<_>>());
                undecided(format!("{names} are level {place}, by {label}."))
            }
            // Numbers that change at every frame cannot be read, and the cards have them.
            [best, ..] if step < steps => {
                Verdict { winner: Some(best), sentence: format!("{} leads {place}, by {label}.", name(best)) }
            }
            [best, next, ..] => {
                let [own, theirs] = self.metric.texts_apart([score(best), score(next)]);
                let verb = if self.metric == Metric::ToTarget { " are" } else { "" };
                let (first, second) = (name(best), name(next));
                let sentence =
                    format!("{first} leads {place}: {label}{verb} {own}, against {theirs} for {second}.");
                Verdict { winner: Some(best), sentence }
            }
        }
    }
}

/// "diverged", "blown up" or both, as the failed ones among `outcomes` have.
fn failures(outcomes: impl Iterator<Item = Outcome> + Clone) -> &'static str {
    let any = |wanted| outcomes.clone().any(|outcome| outcome == wanted);
    match (any(Outcome::BlewUp), any(Outcome::Diverged)) {
        (true, true) => "blown up or diverged",
        (true, false) => "blown up",
        (false, _) => "diverged",
    }
}

fn every_racer_failed(outcomes: impl Iterator<Item = Outcome> + Clone) -> String {
    format!("Every racer has {}. Try smaller step sizes.", failures(outcomes))
}

/// "A", "A and B", "A, B and C".
pub fn listed(names: &[impl AsRef<str>]) -> String {
    let names: Vec<&str> = names.iter().map(AsRef::as_ref).collect();
    match names.split_last() {
        Some((last, rest @ [_, ..])) => format!("{} and {last}", rest.join(", ")),
        _ => names.concat(),
    }
}
