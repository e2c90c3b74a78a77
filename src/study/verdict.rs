//! One plain sentence on who won.

use serde::Serialize;

use super::compare::{Pair, Standing, is_one_race};
use super::digits::cost_text;
use super::stats::seeds_needed;
pub use crate::race::listed;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Verdict {
    /// The racer that beat every other, when one did.
    pub winner: Option<usize>,
    pub sentence: String,
}

impl Verdict {
    pub(super) fn of(racers: &[Standing], pairs: &[Pair]) -> Self {
        let undecided = |sentence: String| Self { winner: None, sentence };
        let seeds = racers[0].scores.len();
        if seeds == 0 {
            return undecided("No seed has finished yet.".into());
        }
        if racers.iter().all(|racer| racer.diverged == seeds) {
            return undecided(
                "Every run diverged, so there is nothing to rank; try smaller step sizes.".into(),
            );
        }
        let mut order: Vec<usize> = (0..racers.len()).collect();
        order.sort_by(|&a, &b| racers[a].ranking().partial_cmp(&racers[b].ranking()).unwrap_or(a.cmp(&b)));
        if let [only] = racers {
            let (name, cost) = (&only.name, median_text(only));
            return undecided(format!("{name} has a median of {cost}; add a racer to compare it with."));
        }
        if is_one_race(racers) {
            return without_chance(racers, &order);
        }
        let rivals_of = |racer: usize| -> Vec<usize> {
            let beaten = |other| pairs.iter().any(|pair| pair.winner == Some(racer) && pair.involves(other));
            order.iter().copied().filter(|&other| other != racer && !beaten(other)).collect()
        };
        let Some(winner) = order.iter().copied().find(|&racer| rivals_of(racer).is_empty()) else {
            return undecided(too_close(racers, pairs, order[0], &rivals_of(order[0])));
        };
        let next = order[usize::from(order[0] == winner)];
        let (best, second, wins) = (&racers[winner], &racers[next], seeds_won(racers, winner, next));
        let sentence = format!(
            "{} ends lowest: it beats the runner-up, {}, on {wins} of {seeds} seeds (median {} against {}).",
            best.name,
            second.name,
            median_text(best),
            median_text(second)
        );
        Self { winner: Some(winner), sentence }
    }
}

fn without_chance(racers: &[Standing], order: &[usize]) -> Verdict {
    const OPENING: &str = "Every seed gives the same result here, and";
    let (best, second) = (&racers[order[0]], &racers[order[1]]);
    let (name, cost, next_cost) = (&best.name, median_text(best), median_text(second));
    // A lead that the table cannot show is no lead.
    if cost == next_cost {
        let sentence =
            format!("{OPENING} it is too close to call: {name} and {} both end at {cost}.", second.name);
        return Verdict { winner: None, sentence };
    }
    let sentence =
        format!("{OPENING} {name} ends lowest, at {cost} against {next_cost} for {}.", second.name);
    Verdict { winner: Some(order[0]), sentence }
}

fn too_close(racers: &[Standing], pairs: &[Pair], leader: usize, rivals: &[usize]) -> String {
    let (seeds, needed) = (racers[0].scores.len(), seeds_needed(pairs.len()));
    if seeds < needed {
        return format!(
            "It is too close to call: a verdict on {} racers needs at least {needed} seeds.",
            racers.len()
        );
    }
    let names: Vec<&str> = [leader].iter().chain(rivals).map(|&racer| racers[racer].name.as_str()).collect();
    let (wins, losses) = (seeds_won(racers, leader, rivals[0]), seeds_won(racers, rivals[0], leader));
    format!(
        "It is too close to call between {}: {} is below {} on {wins} of {seeds} seeds and above it on {losses}.",
        listed(&names),
        names[0],
        names[1]
    )
}

fn seeds_won(racers: &[Standing], racer: usize, other: usize) -> usize {
    racers[racer].scores.iter().zip(&racers[other].scores).filter(|(own, theirs)| own < theirs).count()
}

fn median_text(racer: &Standing) -> String {
    if racer.score.median.is_finite() { cost_text(racer.score.median) } else { "divergence".into() }
}
