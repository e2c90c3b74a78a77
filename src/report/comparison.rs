//! The report on racers over many seeds.

use super::document::{Document, Entry, Picture, Table};
use super::wording::{interval, p_value, range, seconds, seed_range, signed};
use crate::number::{grouped, shortest};
use crate::plot::study::{differences, median_curves, seed_dots};
use crate::study::{Comparison, Count, Pair, Standing};

/// More would swamp the page; the CSV and JSON files hold every seed.
const MOST_SEED_ROWS: usize = 200;

/// The comparison that ends a sweep, once it has a seed to show.
pub(super) fn begun(tuned: &Option<Comparison>) -> Option<&Comparison> {
    tuned.as_ref().filter(|tuned| !tuned.seeds.is_empty())
}

pub(super) fn verdict(document: &mut Document, comparison: &Comparison) {
    if !comparison.seeds.is_empty() {
        document.verdict(&comparison.verdict.sentence);
        warnings(document, comparison);
    }
}

/// What went wrong for some of the racers.
pub(super) fn warnings(document: &mut Document, comparison: &Comparison) {
    comparison.overfitting.iter().for_each(|sentence| document.warning(sentence));
    for Standing { name, failures, stopped_because, .. } in
        comparison.racers.iter().filter(|racer| racer.failures.total() > 0)
    {
        let (words, count, seeds) = (failures.words(), failures.total(), comparison.seeds.len());
        let advice =
            stopped_because.as_ref().map_or(": try a smaller step size.".into(), |why| format!(". {why}"));
        document.warning(format!("{name} {words} on {count} of {seeds} seeds{advice}"));
    }
    for Standing { name, warning, .. } in &comparison.racers {
        if let Some(warning) = warning {
            document.warning(format!("{name}, on most seeds, is {}.", warning.to_lowercase()));
        }
    }
}

pub(super) fn describe(document: &mut Document, comparison: &Comparison) {
    document.method.extend(method(comparison));
    if comparison.seeds.is_empty() {
        return;
    }
    document.pictures([curves(comparison), Picture { height: tall(comparison), ..dots(comparison) }]);
    document.table(standings(comparison));
    if !comparison.pairs.is_empty() {
        let description =
            "The leader's paired differences from the others. The next table gives the numbers.";
        document.pictures([Picture::chart(
            description,
            rows_height(comparison) - 40,
            differences(comparison, comparison.leader()),
        )]);
    }
    let pairs = paired_differences(comparison);
    document.table(if comparison.racers.len() > 5 { pairs.folded() } else { pairs });
    if let Some(target) = comparison.judge.target {
        document.table(arrivals(comparison, target));
    }
    document.table(every_seed(comparison));
}

fn rows_height(comparison: &Comparison) -> u32 {
    100 + 36 * comparison.racers.len() as u32
}

fn tall(comparison: &Comparison) -> u32 {
    rows_height(comparison).max(330)
}

pub(super) fn curves(comparison: &Comparison) -> Picture {
    let description = "Each racer's median score over the run. The tables give the numbers.";
    Picture::chart(description, tall(comparison), median_curves(comparison))
}

pub(super) fn dots(comparison: &Comparison) -> Picture {
    let description = "Each seed's score as a dot. The tables give the numbers.";
    Picture::chart(description, rows_height(comparison), seed_dots(comparison))
}

pub(super) fn standings(comparison: &Comparison) -> Table {
    let (seeds, metric) = (comparison.seeds.len(), comparison.judge.metric);
    // Gradients are worth a column where they are not simply the steps, and other costs where there are any.
    let any = |has: fn(&Standing) -> bool| comparison.racers.iter().any(has);
    let shown = [any(|racer| racer.gradients_per_step > 1.0), any(|racer| racer.counts.costs > 0)];
    let those_shown = |texts: [String; 2]| texts.into_iter().zip(shown).filter(|it| it.1).map(|it| it.0);
    let row = |racer: &Standing| {
        let took = seconds(racer.seconds_per_step * racer.steps as f64);
        let cells = [racer.name.clone(), metric.text(racer.score.median), range(racer.score, metric)];
        let counts = those_shown([racer.counts.gradients, racer.counts.costs].map(grouped));
        let runs = [format!("{} of {seeds}", racer.failures.diverged), grouped(racer.steps)];
        cells.into_iter().chain(runs).chain(counts).chain([took, racer.recipe.clone()])
    };
    let counted: Vec<String> = those_shown(["Gradients", "Costs alone"].map(String::from)).collect();
    let columns: Vec<&str> = ["Racer", "Median", "Middle 90%", "Diverged", "Steps"]
        .into_iter()
        .chain(counted.iter().map(String::as_str))
        .chain(["Seconds", "Settings"])
        .collect();
    let caption = format!("The {} on {}", comparison.judge.label(), seed_range(&comparison.seeds));
    Table::new(caption, &columns, comparison.racers.iter().filter(|_| seeds > 0).map(row))
}

pub(super) fn paired_differences(comparison: &Comparison) -> Table {
    let name = |racer: usize| comparison.racers[racer].name.as_str();
    let signed = |difference| signed(difference, comparison.judge.metric);
    let row = |pair: &Pair| {
        let (evidence, test) = (pair.difference, pair.difference.test);
        [
            format!("{} − {}", name(pair.first), name(pair.second)),
            pair.winner.map_or(pair.finding.text(), name).to_owned(),
            signed(evidence.median),
            interval(evidence.interval, signed),
            format!("{} / {} / {}", test.below, test.above, test.ties),
            p_value(evidence.p_holm),
        ]
    };
    let columns = ["Pair", "Better", "Median", "95% interval", "Lower / higher / tied", "p (Holm)"];
    let pairs = comparison.pairs.iter().filter(|_| !comparison.seeds.is_empty());
    Table::new("Differences, seed by seed", &columns, pairs.map(row))
}

fn arrivals(comparison: &Comparison, target: f64) -> Table {
    let row = |racer: &Standing| {
        let arrival = racer.to_target?;
        let count = |amount: f64| grouped(amount.round() as u64);
        let amounts = match arrival.steps.is_finite() {
            true => [count(arrival.steps), count(arrival.gradients), seconds(arrival.seconds)],
            false => ["not reached", "–", "–"].map(String::from),
        };
        let reached = format!("{} of {}", arrival.seeds_reached, comparison.seeds.len());
        Some([racer.name.clone(), reached].into_iter().chain(amounts))
    };
    let columns = ["Racer", "Seeds that reach it", "Steps", "Gradients", "Seconds"];
    let caption =
        format!("Median effort to reach a {} of {}", comparison.judge.running().label(), shortest(target));
    Table::new(caption, &columns, comparison.racers.iter().filter_map(row))
}

pub(super) fn every_seed(comparison: &Comparison) -> Table {
    let row = |(index, &seed): (usize, &u64)| {
        let scores = comparison
            .racers
            .iter()
            .map(move |racer| comparison.judge.metric.text(racer.scores[index]).into());
        [Entry::opening(format!("Seed {seed}"), comparison.opening(seed))].into_iter().chain(scores)
    };
    let columns: Vec<&str> =
        ["Race"].into_iter().chain(comparison.racers.iter().map(|racer| &*racer.name)).collect();
    let is_cut = comparison.seeds.len() > MOST_SEED_ROWS;
    let caption = if is_cut { format!("The first {MOST_SEED_ROWS} seeds") } else { "Every seed".into() };
    Table::new(caption, &columns, comparison.seeds.iter().enumerate().take(MOST_SEED_ROWS).map(row)).folded()
}

pub(super) fn method(comparison: &Comparison) -> Vec<String> {
    let effort = match comparison.count {
        Count::Steps => "Every racer takes the same number of steps.",
        Count::Gradients => {
            "Every run gets the same number of gradient evaluations, and takes the steps that fit in them. Three evaluations of the cost alone count as one."
        }
        Count::Seconds => {
            "Every racer gets the steps that fit in the time of the fastest, as timed on three other seeds, so the results depend on the machine."
        }
    };
    let is_mixed = comparison.racers.iter().any(|racer| racer.has_own_settings);
    let exception = if is_mixed { ", except where a name gives a racer's own setting" } else { "" };
    let steps = [
        &format!(
            "On each seed, all racers start from the same weights and see the same batches{exception}. {effort}"
        ),
        &format!("{} A run that diverges ranks last, and is never dropped.", comparison.judge.explanation()),
        "Two racers are compared by an exact two-sided sign test on their differences, seed by seed, at the 5% level \
         with Holm's correction over the pairs in their table. A difference under 1% of the score, or half a point of \
         accuracy, is a tie. A winner must beat every other racer, and beat guessing.",
        "An interval is a pair of order statistics that holds the median difference with a chance of at least 95%, for that pair alone.",
        "A target is checked about every 1% of the run, and more often near the start. Seconds count training only, and vary from run to run.",
    ];
    steps.map(String::from).into()
}
