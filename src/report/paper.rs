//! The report on the paper.

use super::comparison::{self, curves, dots, every_seed, paired_differences, standings};
use super::document::{Block, Content, Document, Entry, Picture, Table};
use super::tuning;
use super::wording::{interval, p_value, range, seconds, seed_range};
use crate::number::{grouped, padded, rounded, shortest};
use crate::plot::study::{Stripes, cost_trace, ratio_trace};
use crate::race::{Metric, listed};
use crate::study::stats::Spread;
use crate::study::{
    Beside, CITATION, Claim, ClaimPart, Comparison, Method, OPEN_CHOICES, OPTIONS, Options, Paper, Ruling,
    Threshold,
};

pub(super) fn describe(document: &mut Document, paper: &Paper, options: &Options) {
    document.method.push(format!("The paper is {CITATION}."));
    document.method.extend(comparison::method(&paper.race).into_iter().take(4));
    document.method.extend([
        "Each claim has one value per seed for each of its parts, held against a fixed threshold by the same sign test, with Holm's \
         correction within the claim. It holds if every part is clearly on the claimed side, does not hold if any is clearly on the \
         other, and is otherwise inconclusive. Seconds count training only, and vary from run to run."
            .into(),
        tuning::sweep_method(&paper.tuning),
    ]);
    if paper.race.seeds.is_empty() {
        return;
    }
    document.verdict(summary(paper));
    let departures = OPEN_CHOICES.into_iter().chain(["steps"]).filter(|key| options.is_given(key));
    let departures: Vec<String> = departures.map(|key| format!("{key} {}", options.text(key))).collect();
    if !departures.is_empty() {
        let departures = listed(&departures);
        document.warning(format!(
            "These results are for {departures}, which is not our usual reading of the paper."
        ));
    }
    let (seeds, needed) = (paper.race.seeds.len(), paper.claims.iter().map(|claim| claim.seeds_needed).max());
    if let Some(needed) = needed.filter(|&needed| seeds < needed) {
        document.warning(format!(
            "Too few seeds: testing every claim takes at least {needed}, and there are {seeds}."
        ));
    }
    comparison::warnings(document, &paper.race);
    document.table(overview(paper));
    recomputed(document, paper);
    document.heading("The claims");
    paper.claims.iter().for_each(|claim| describe_claim(document, claim, &paper.methods));
    untried(document, paper);
    document.heading("Beyond the zebra");
    document.text(
        "All of this is about one pattern with two inputs. To see MAGrad on eight workloads, against AdaGrad, AdamW, Muon, SOAP \
         and Schedule-Free with everything tuned, choose \"Beyond the zebra\" in the page's Paper tab, or run magrad suite --paper.",
    );
    document.heading("What the paper leaves open");
    document.table(open_choices(options));
}

fn overview(paper: &Paper) -> Table {
    let row = |claim: &Claim| {
        let text = format!("{}{}", claim.claim, if claim.is_timing { " (on this machine)" } else { "" });
        vec![text.into(), Entry { ruling: Some(claim.verdict), ..claim.verdict.text().into() }]
    };
    Table::new("The claims at a glance", &["Claim", "Verdict"], paper.claims.iter().map(row)).prose()
}

fn open_choices(options: &Options) -> Table {
    let open = OPTIONS.iter().filter(|option| OPEN_CHOICES.contains(&option.key));
    let rows = open.map(|option| [option.label, option.key, options.text(option.key), option.help]);
    Table::new("The choices behind these results", &["Choice", "Option", "Here", "In the paper"], rows)
        .prose()
}

fn summary(paper: &Paper) -> String {
    // Every reader of a link must get the same count, so the claim that rests on a clock stands apart.
    let claims = || paper.claims.iter().filter(|claim| !claim.is_timing);
    let count = |ruling: Ruling| claims().filter(|claim| claim.verdict == ruling).count();
    let tally = [
        (Ruling::Holds, ["holds", "hold"]),
        (Ruling::DoesNotHold, ["does not hold", "do not hold"]),
        (Ruling::Inconclusive, ["is inconclusive", "are inconclusive"]),
    ];
    let phrase = |&(ruling, verbs): &(Ruling, [&str; 2])| {
        (count(ruling) > 0).then(|| format!("{} {}", count(ruling), verbs[usize::from(count(ruling) > 1)]))
    };
    let tally = listed(&tally.iter().filter_map(phrase).collect::<Vec<_>>());
    let tuned = comparison::begun(&paper.tuning.tuned);
    let tuned =
        tuned.map_or(String::new(), |tuned| format!(" With equal tuning: {}", tuned.verdict.sentence));
    format!(
        "Of the paper's {} claims about costs, {tally} ({}); its claim about time is counted apart. At its step sizes: {}{tuned}",
        claims().count(),
        seed_range(&paper.race.seeds),
        paper.race.verdict.sentence
    )
}

fn recomputed(document: &mut Document, paper: &Paper) {
    let (methods, seeds) = (&paper.methods, &paper.race.seeds);
    document.heading("The paper's results, recomputed");
    let description =
        "Figure 4.1: curved stripes of two classes, which narrow towards the top and the right.".into();
    let stripes = Picture { description, height: 280, content: Content::Other(Box::new(Stripes)) };
    let untargeted = Comparison { judge: paper.race.judge.with_target(None), ..paper.race.clone() };
    let [curves, dots] =
        [curves(&untargeted), dots(&paper.race)].map(|picture| Picture { height: 280, ..picture });
    document.pictures([stripes, curves, dots]);

    let cost_row = |method: &Method, step: u64, cost: Beside<Spread>| {
        let inside = if cost.is_inside() { "yes" } else { "no" };
        let ours = [Metric::Train.text(cost.ours.median), range(cost.ours, Metric::Train), inside.into()];
        [method.name.clone(), grouped(step), shortest(cost.printed)].into_iter().chain(ours)
    };
    let last_step = paper.race.racers[0].steps;
    let rows = methods.iter().flat_map(|method| {
        [cost_row(method, 1, method.first_cost), cost_row(method, last_step, method.last_cost)]
    });
    let columns = ["Method", "Step", "Printed", "Our median", "Our middle 90%", "Printed is inside"];
    document.table(Table::new(
        format!("Table 1: the cost of one batch, on {}", seed_range(seeds)),
        &columns,
        rows,
    ));
    if last_step != 10_000 {
        document.warning(format!(
            "The printed values are for 10,000 steps; these runs take {}.",
            grouped(last_step)
        ));
    }

    let time_row = |method: &Method| {
        let times = [method.mean_seconds, method.least_seconds]
            .map(|time| [shortest(time.printed), seconds(time.ours)]);
        [method.name.clone()].into_iter().chain(times.into_iter().flatten())
    };
    let columns = ["Method", "Printed average", "Our average", "Printed minimum", "Our minimum"];
    document.table(Table::new(
        "Table 2: seconds a run, in the authors' MATLAB and on this machine",
        &columns,
        methods.iter().map(time_row),
    ));

    document.pictures(methods.iter().zip(2..).map(|(method, figure)| {
        let title = format!("Figure {figure}: {}, seed {}", method.name, seeds[0]);
        Picture::chart(format!("{title}: cost by step."), 240, cost_trace(&title, method, methods))
    }));
    document.pictures(methods.iter().map(|method| {
        Picture::chart(
            format!("{}: r by step. The next table gives the numbers.", method.name),
            220,
            ratio_trace(method, methods),
        )
    }));
    let ratio_row = |method: &Method| {
        let means = [padded(method.mean_r, 5), padded(method.geometric_r, 6)];
        let noise = [method.early_swing, method.late_swing, method.late_noise].map(|value| padded(value, 2));
        [method.name.clone()].into_iter().chain(means).chain(noise)
    };
    let columns =
        ["Method", "Mean r", "Geometric mean r", "Early |r − 1|", "Late |r − 1|", "Late test noise"];
    document.table(Table::new(
        "Figures 2 to 4 in numbers: medians over the seeds",
        &columns,
        methods.iter().map(ratio_row),
    ));
    document.table(every_seed(&paper.race));
}

fn describe_claim(document: &mut Document, claim: &Claim, methods: &[Method]) {
    document.blocks.push(Block::Claim { text: claim.claim.into(), ruling: claim.verdict });
    let remark = remark(claim, methods).unwrap_or_default();
    document.text(format!("Statistic: {}. Window: {}.{remark}", claim.statistic, claim.window));
    let row = |part: &ClaimPart| {
        let (evidence, test) = (part.evidence, part.evidence.test);
        let (side, value, agreeing) = match part.threshold {
            Threshold::Below(value) => ("below", value, test.below),
            Threshold::Above(value) => ("above", value, test.above),
        };
        let digits = if claim.id == "mean_r" { 5 } else { 3 };
        [
            part.measure.to_owned(),
            format!("{side} {}", shortest(value)),
            padded(evidence.median, digits),
            interval(evidence.interval, |end| padded(end, digits)),
            format!("{agreeing} of {}", test.below + test.above + test.ties),
            p_value(evidence.p_holm),
            part.verdict.text().to_owned(),
        ]
    };
    let columns = ["Measure", "Claimed", "Median", "95% interval", "Seeds that agree", "p (Holm)", "Verdict"];
    document.table(Table::new(format!("Evidence: {}", claim.claim), &columns, claim.parts.iter().map(row)));
}

/// What a reader needs beside a verdict so as not to be misled by it.
fn remark(claim: &Claim, methods: &[Method]) -> Option<String> {
    let magrad = methods.last()?;
    match claim.id {
        "r_grows" if magrad.late_swing.is_finite() => {
            let [early, late] = [magrad.early_swing, magrad.late_swing].map(|swing| rounded(swing, 2));
            Some(format!(" For {} itself, the distance goes from {early} to {late}.", magrad.name))
        }
        "mean_r" if claim.verdict == Ruling::DoesNotHold && methods.iter().all(|method| method.geometric_r < 1.0) => Some(
            " This faults the test, not the methods: noise between batches lifts the mean of r, while its geometric mean is below 1 for all three."
                .into(),
        ),
        _ => None,
    }
}

fn untried(document: &mut Document, paper: &Paper) {
    for (title, comparison) in [
        ("Not in the paper: plain AdaGrad at the same step size", &paper.adagrad),
        ("Not in the paper: other readings of the formula", &paper.readings),
    ] {
        if !comparison.seeds.is_empty() {
            document.heading(title);
            document.text(&comparison.verdict.sentence);
            document.pictures([dots(comparison)]);
            document.table(standings(comparison));
            details(document, comparison);
        }
    }
    if paper.tuning.has_results() {
        document.heading("Not in the paper: equal tuning");
        let tuned = comparison::begun(&paper.tuning.tuned);
        tuned.inspect(|tuned| document.text(&tuned.verdict.sentence));
        document.pictures([tuning::sensitivity(&paper.tuning)].into_iter().chain(tuned.map(dots)));
        tuning::describe_best(document, &paper.tuning);
        document.table(tuning::every_value(&paper.tuning));
        tuned.inspect(|tuned| details(document, tuned));
    }
}

fn details(document: &mut Document, comparison: &Comparison) {
    let pairs = paired_differences(comparison);
    document.table(if pairs.rows.len() > 1 { pairs.folded() } else { pairs });
    document.table(every_seed(comparison));
}
