//! One plain sentence on who won over many seeds.

use super::pair::{Finding, Pair};
use super::standing::{Arrival, Standing};
use super::stats::{LEVEL, seeds_needed, sign_test};
use super::terms::Count;
use crate::number::padded;
use crate::race::{Judge, Metric, Verdict, listed};

/// All that a verdict rests on.
pub(super) struct Grounds<'a> {
    pub judge: &'a Judge,
    pub racers: &'a [Standing],
    pub pairs: &'a [Pair],
    pub count: Count,
    /// What guessing scores on each seed.
    pub guessing: Vec<f64>,
    /// With nothing random, more seeds are copies of one race, and a test on them would count it many times over.
    pub is_one_race: bool,
}

fn undecided(sentence: String) -> Verdict {
    Verdict { winner: None, sentence }
}

impl Grounds<'_> {
    /// A winner beats guessing and every other racer, and had as many tries as they did.
    pub fn verdict(&self) -> Verdict {
        let order = ranked(self.racers, self.judge.metric);
        if let Some(sentence) = self.objection(&self.racers[order[0]]) {
            return undecided(sentence);
        }
        match order[..] {
            [best, next, ..] if self.is_one_race => self.without_chance(best, next),
            [best, next, ..] => match self.undefeated_rivals(best, &order)[..] {
                [] => self.win(best, next),
                ref rivals => undecided(self.no_clear_winner(best, rivals)),
            },
            _ => {
                let (only, label) = (&self.racers[0], self.judge.label());
                let score = self.judge.metric.text(only.score.median);
                undecided(format!(
                    "{} has a median {label} of {score}; add a racer to compare it with.",
                    only.name
                ))
            }
        }
    }

    /// Where the first racer stands against each of the others, for pairs that all hold it.
    pub fn first_against_rest(&self) -> Verdict {
        let (order, first) = (ranked(self.racers, self.judge.metric), &self.racers[0]);
        if self.is_one_race || self.objection(&self.racers[order[0]]).is_some() || self.racers.len() == 2 {
            return self.verdict();
        }
        if let Some(sentence) = self.too_few_seeds() {
            return undecided(sentence);
        }
        let phrase = |(words, finding, first_wins): (&str, Finding, bool)| {
            let is_such = |pair: &&Pair| pair.finding == finding && (pair.winner == Some(0)) == first_wins;
            let names: Vec<&str> =
                self.pairs.iter().filter(is_such).map(|pair| &*self.racers[pair.second].name).collect();
            (!names.is_empty()).then(|| format!("{words} {}", listed(&names)))
        };
        let findings = [
            ("beats", Finding::Better, true),
            ("ties with", Finding::Tie, false),
            ("is too close to call against", Finding::TooClose, false),
            ("loses to", Finding::Better, false),
        ];
        let phrases: Vec<String> = findings.into_iter().filter_map(phrase).collect();
        let wins = self.undefeated_rivals(0, &order).is_empty() && self.clearly_beats_guessing(first);
        let sentence = format!("By {}, {} {}.", self.judge.label(), first.name, phrases.join("; it "));
        Verdict { winner: wins.then_some(0), sentence }
    }

    /// Why there can be no winner, however the pairs fall. `best` has the best median.
    fn objection(&self, best: &Standing) -> Option<String> {
        let seeds = best.scores.len();
        let most_tries = self.racers.iter().map(|racer| racer.tries).max()?;
        let less_tuned: Vec<&Standing> =
            self.racers.iter().filter(|racer| racer.tries < most_tries).collect();
        Some(if seeds == 0 {
            "No seed has finished yet.".into()
        } else if self.racers.iter().all(|racer| racer.failures.diverged == seeds) {
            "Every run diverged, so there is nothing to rank; try smaller step sizes.".into()
        } else if self.racers.iter().all(Standing::usually_fails) {
            "Every racer blew up or diverged, so there is nothing to rank; try smaller step sizes.".into()
        } else if let Some(fewest) = less_tuned.iter().map(|racer| racer.tries).max() {
            let names = listed(&less_tuned.iter().map(|racer| &racer.name).collect::<Vec<_>>());
            let fewest = if fewest == 0 { "none".into() } else { format!("at most {fewest}") };
            format!(
                "There is no winner, since the tuning was unequal: {names} had {fewest} of the {most_tries} tries that the rest had."
            )
        } else if !self.judge.beats_guessing(best.score.median) {
            self.judge.nobody_beats_guessing(best.score.median)
        } else if best.usually_fails() {
            let (name, label, failures) = (&best.name, self.judge.label(), best.failures);
            format!(
                "There is no winner: {name} has the best median {label}, but {} on {} of {seeds} seeds.",
                failures.words(),
                failures.total()
            )
        } else {
            return self.cheaper_rival(best);
        })
    }

    /// The score `to-target` is in steps, and the fewest of those need not be the least of what the study counts.
    fn cheaper_rival(&self, best: &Standing) -> Option<String> {
        if self.judge.metric != Metric::ToTarget || self.count == Count::Steps {
            return None;
        }
        let is_timed = self.count == Count::Seconds;
        let spent = |arrival: Arrival| if is_timed { arrival.seconds } else { arrival.gradients };
        let text = |amount| if is_timed { padded(amount, 2) } else { self.judge.metric.text(amount) };
        let own = spent(best.to_target?);
        let sound = self.racers.iter().filter(|racer| !racer.usually_fails());
        let efforts = sound.filter_map(|racer| Some((&racer.name, spent(racer.to_target?))));
        let (rival, theirs) = efforts.min_by(|a, b| a.1.total_cmp(&b.1))?;
        self.judge.beats(theirs, own).then(|| {
            format!(
                "{} {}, but {rival} takes fewer {} (median {} against {}), so there is no winner.",
                best.name,
                self.judge.winning_words(),
                self.count.name(),
                text(theirs),
                text(own)
            )
        })
    }

    fn undefeated_rivals(&self, racer: usize, order: &[usize]) -> Vec<usize> {
        let is_beaten =
            |other| self.pairs.iter().any(|pair| pair.winner == Some(racer) && pair.involves(other));
        order.iter().copied().filter(|&other| other != racer && !is_beaten(other)).collect()
    }

    /// Whether it does so on more seeds than luck explains. A target is held against guessing before any run.
    fn clearly_beats_guessing(&self, racer: &Standing) -> bool {
        let metric = self.judge.metric;
        let gains =
            racer.scores.iter().zip(&self.guessing).map(|(score, guess)| metric.badness(score - guess));
        let test = sign_test(&gains.collect::<Vec<_>>(), 0.0);
        metric == Metric::ToTarget || (test.p <= LEVEL && test.below > test.above)
    }

    fn win(&self, winner: usize, next: usize) -> Verdict {
        let (best, second, metric) = (&self.racers[winner], &self.racers[next], self.judge.metric);
        let (label, seeds) = (self.judge.label(), best.scores.len());
        let [own, theirs] = metric.texts_apart([best.score.median, second.score.median]);
        if !self.clearly_beats_guessing(best) {
            return undecided(format!(
                "No racer clearly beats guessing: the best median {label} is {own}, but too many seeds fall short of guessing's {}.",
                metric.text(self.judge.guessing)
            ));
        }
        let lead =
            self.pair(winner, next).map(|pair| pair.difference.median.abs()).filter(|lead| lead.is_finite());
        let lead =
            lead.map_or(String::new(), |lead| format!(", by a median of {}", metric.difference_text(lead)));
        let sentence = format!(
            "{} {}: it beats the runner-up, {}, on {} of {seeds} seeds{lead} (median {own} against {theirs}).",
            best.name,
            self.judge.winning_words(),
            second.name,
            self.seeds_won(winner, next),
        );
        Verdict { winner: Some(winner), sentence }
    }

    fn without_chance(&self, winner: usize, next: usize) -> Verdict {
        const OPENING: &str = "Every seed gives the same result here, and";
        let (best, second, metric) = (&self.racers[winner], &self.racers[next], self.judge.metric);
        let (name, medians) = (&best.name, [best.score.median, second.score.median]);
        if !self.judge.beats(medians[0], medians[1]) {
            let ([own, theirs], label) = (medians.map(|median| metric.text(median)), self.judge.label());
            return undecided(format!(
                "{OPENING} it is a tie by {label}: {own} for {name}, {theirs} for {}.",
                second.name
            ));
        }
        let ([own, theirs], wins) = (metric.texts_apart(medians), self.judge.winning_words());
        let sentence = format!("{OPENING} {name} {wins}: {own}, against {theirs} for {}.", second.name);
        Verdict { winner: Some(winner), sentence }
    }

    fn too_few_seeds(&self) -> Option<String> {
        too_few_seeds(self.judge, self.racers.len(), self.pairs.len(), self.guessing.len())
    }

    fn no_clear_winner(&self, leader: usize, rivals: &[usize]) -> String {
        if let Some(sentence) = self.too_few_seeds() {
            return sentence;
        }
        let names: Vec<&str> =
            [leader].iter().chain(rivals).map(|&racer| &*self.racers[racer].name).collect();
        let (between, label) = (listed(&names), self.judge.label());
        let tie_with = |&rival: &usize| self.pair(leader, rival).filter(|pair| pair.finding == Finding::Tie);
        if let Some(ties) = rivals.iter().map(tie_with).collect::<Option<Vec<_>>>() {
            let widest = ties.iter().map(|pair| pair.difference.median.abs()).fold(0.0, f64::max);
            return format!(
                "It is a tie between {between}: a median difference of {} in {label} is too small to matter.",
                self.judge.metric.difference_text(widest)
            );
        }
        let closest = rivals.iter().position(|rival| tie_with(rival).is_none()).unwrap_or(0);
        let (wins, losses) =
            (self.seeds_won(leader, rivals[closest]), self.seeds_won(rivals[closest], leader));
        format!(
            "It is too close to call between {between}: by {label}, {} is ahead of {} on {wins} of {} seeds and behind on {losses}.",
            names[0],
            names[closest + 1],
            self.guessing.len()
        )
    }

    fn pair(&self, racer: usize, other: usize) -> Option<&Pair> {
        self.pairs.iter().find(|pair| pair.involves(racer) && pair.involves(other))
    }

    fn seeds_won(&self, racer: usize, other: usize) -> usize {
        let badness =
            |racer: usize| self.racers[racer].scores.iter().map(|&it| self.judge.metric.badness(it));
        badness(racer).zip(badness(other)).filter(|(own, theirs)| own < theirs).count()
    }
}

/// Why not even a clean sweep of `seeds` would pass the test, when `pairs` of the racers are tested together.
pub(super) fn too_few_seeds(judge: &Judge, racers: usize, pairs: usize, seeds: usize) -> Option<String> {
    let (needed, label) = (seeds_needed(pairs), judge.label());
    (seeds < needed).then(|| {
        format!("Too few seeds: ranking {racers} racers by {label} takes at least {needed}, and there are {seeds}.")
    })
}

/// The racers' places, from the best median to the worst.
pub(super) fn ranked(racers: &[Standing], metric: Metric) -> Vec<usize> {
    let mut order: Vec<usize> = (0..racers.len()).collect();
    order.sort_by(|&a, &b| {
        let [first, second] = [a, b].map(|racer| metric.badness(racers[racer].score.median));
        first.total_cmp(&second).then(racers[a].failures.total().cmp(&racers[b].failures.total()))
    });
    order
}
