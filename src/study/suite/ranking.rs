//! Ranks on each workload, their means, and one sentence on them all.

use super::results::{Contest, Effort, Overall};
use crate::number::counted;
use crate::race::{Judge, Verdict, listed};
use crate::study::pair::{Finding, Pair};
use crate::study::stats::{Evidence, mean, median, ratio, seeds_needed};
use crate::study::terms::Count;

/// Gives each racer a place, and half of one for each rival that it cannot be told from.
pub(super) fn rank(racers: &mut [Effort], judge: &Judge) {
    let mut ranks = vec![1.0; racers.len()];
    for (first, second) in Pair::all_among(racers.len()) {
        match better([&racers[first], &racers[second]], judge) {
            Some(winner) => ranks[[second, first][winner]] += 1.0,
            None => [first, second].into_iter().for_each(|racer| ranks[racer] += 0.5),
        }
    }
    racers.iter_mut().zip(ranks).for_each(|(racer, rank)| racer.rank = rank);
}

/// Which of two is better, if either: by effort, or where one misses the target, by how near they come.
fn better(two: [&Effort; 2], judge: &Judge) -> Option<usize> {
    if two.iter().any(|racer| racer.reason.is_some()) {
        return two.iter().position(|racer| racer.reason.is_none());
    }
    let arrives = two.map(|racer| racer.effort.is_finite());
    let by_effort = better_by(two.map(|racer| &racer.efforts[..]), judge);
    if by_effort.is_some() || arrives == [true, true] {
        return by_effort;
    }
    let nearer = better_by(two.map(|racer| &racer.lowest_test_costs[..]), &judge.running())?;
    (!arrives[1 - nearer]).then_some(nearer)
}

/// With too few seeds for a test the medians decide, and the suite names no winner.
fn better_by(scores: [&[f64]; 2], judge: &Judge) -> Option<usize> {
    let (pair, medians) =
        (Pair::family(judge, &scores, &[(0, 1)])[0], scores.map(|it| median(it.iter().copied())));
    match pair.finding {
        Finding::TooFewSeeds => (0..2).find(|&racer| judge.beats(medians[racer], medians[1 - racer])),
        _ => pair.winner,
    }
}

pub(super) fn overall(names: &[String], workloads: &[Contest]) -> Vec<Overall> {
    let racer = |(racer, name): (usize, &String)| {
        let against_least = |contest: &Contest| {
            let least = contest.racers.iter().map(|it| it.effort).fold(f64::INFINITY, f64::min);
            Some(contest.racers[racer].effort).filter(|it| it.is_finite()).map(|effort| ratio(effort, least))
        };
        let mut ratios: Vec<f64> = workloads.iter().filter_map(against_least).collect();
        ratios.sort_by(f64::total_cmp);
        let ranks: Vec<f64> = workloads.iter().map(|contest| contest.racers[racer].rank).collect();
        Overall { name: name.clone(), mean_rank: mean(&ranks), targets_reached: ratios.len(), ratios }
    };
    names.iter().enumerate().map(racer).collect()
}

/// Why so small a suite can name no winner.
pub(super) fn too_little(racers: usize, workloads: usize, seeds: usize) -> Option<String> {
    let amounts = [("seeds", seeds, seeds_needed(1)), ("workloads", workloads, seeds_needed(racers - 1))];
    let (what, given, needed) =
        amounts.into_iter().find(|&(_, given, needed)| racers > 1 && given < needed)?;
    Some(format!(
        "Too few {what}: naming a winner among {racers} racers takes at least {needed}, not {given}."
    ))
}

/// A winner has the best mean rank, and is ahead of each rival on more workloads than luck explains.
pub(super) fn verdict(
    racers: &[Overall],
    workloads: &[Contest],
    count: Count,
    caveat: Option<String>,
) -> Verdict {
    let total = workloads.len();
    let scale = counted(total as u64, "small workload", "small workloads");
    let said = |winner, finding: String| Verdict {
        winner,
        sentence: format!("On {scale}, no guide to large networks, {finding}."),
    };
    let mut order: Vec<usize> = (0..racers.len()).collect();
    order.sort_by(|&a, &b| racers[a].mean_rank.total_cmp(&racers[b].mean_rank));
    let (leader, rivals) = (&racers[order[0]], &order[1..]);
    if total == 0 {
        return Verdict { winner: None, sentence: "No workload has finished yet.".into() };
    } else if racers.iter().all(|racer| racer.targets_reached == 0) {
        return said(None, "no racer reaches any target".into());
    } else if rivals.is_empty() {
        let (name, reached) = (&leader.name, leader.targets_reached);
        return said(
            None,
            format!("{name} reaches {reached} of the targets; add a racer to compare it with"),
        );
    }
    let (label, runner_up) = (format!("mean rank by {} to the target", count.name()), &racers[rivals[0]]);
    let level: Vec<&str> =
        racers.iter().filter(|it| it.mean_rank == leader.mean_rank).map(|it| &*it.name).collect();
    if level.len() > 1 {
        return said(None, format!("{} tie for the best {label} ({:.2})", listed(&level), leader.mean_rank));
    }
    let lead = format!(
        "{} has the best {label} ({:.2}, against {:.2} for {})",
        leader.name, leader.mean_rank, runner_up.mean_rank, runner_up.name
    );
    if let Some(caveat) = caveat {
        let reason = caveat.split(':').next().unwrap_or_default().to_lowercase();
        return said(None, format!("{lead}, but there are {reason} to name a winner"));
    }
    let gaps = |&rival: &usize| {
        (workloads.iter().map(|it| it.racers[order[0]].rank - it.racers[rival].rank).collect(), 0.0)
    };
    let evidence = Evidence::of_family(&rivals.iter().map(gaps).collect::<Vec<_>>());
    let doubts = rivals.iter().zip(&evidence).filter(|(_, evidence)| !evidence.is_clearly_below());
    match doubts.min_by(|a, b| b.1.test.p.total_cmp(&a.1.test.p)) {
        Some((&rival, Evidence { test, .. })) => said(
            None,
            format!(
                "{lead}, but is no clear winner: it is ahead of {} on {}, behind on {} and level on {}",
                racers[rival].name, test.below, test.above, test.ties
            ),
        ),
        None if leader.targets_reached == 0 => said(None, format!("{lead}, but reaches no target")),
        None => {
            let fewest = evidence.iter().map(|it| it.test.below).min().unwrap_or(0);
            said(Some(order[0]), format!("{lead}, and wins: it is ahead of every rival on at least {fewest}"))
        }
    }
}
