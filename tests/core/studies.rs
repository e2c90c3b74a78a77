//! Whole studies on short runs: their planning, their verdicts and their exports.

use std::collections::BTreeSet;

use magrad::experiment::{Entry, Experiment, Link};
use magrad::optimizer::Counts;
use magrad::plot::Theme;
use magrad::problem::PaintedPoint;
use magrad::race::{Metric, Race, Recording, RunReport, ScoreChoice};
use magrad::report::{self, Document};
use magrad::study::stats::median;
use magrad::study::{
    Comparison, Detail, Finding, Findings, Grid, HeatMap, Job, Opening, Paper, Ruling, Run, Standing, Study,
    Sweep,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

const SMALL: &str = "steps=120&hidden=8&batch=16";
/// From x = 1, SGD multiplies x by 1 - 2 lr at each step, so the best step size is exactly 0.5.
const BOWL: &str = "problem=landscape&formula=x^2&start=1,0&steps=5";

pub fn plan(link: &str) -> magrad::Result<Study> {
    Study::from_link(Link::parse(link)?)
}

/// With a clock that stands still, so that every result is repeatable.
pub fn outcome(study: &Study, job: &Job) -> Run {
    job.run(study.experiment(), || 0.0).unwrap()
}

/// Runs a study with each outcome passed through `alter`.
pub fn run_altered(link: &str, alter: impl Fn(&Job, &mut Run)) -> Study {
    let mut study = plan(link).unwrap();
    while let Some(job) = study.next_job() {
        let mut outcome = outcome(&study, &job);
        alter(&job, &mut outcome);
        study.record(job, outcome);
    }
    assert!(study.is_complete());
    study
}

pub fn run(link: &str) -> Study {
    run_altered(link, |_, _| {})
}

macro_rules! findings {
    ($($name:ident: $variant:ident -> $found:ty,)*) => {$(
        fn $name(study: &Study) -> $found {
            let Findings::$variant(found) = study.findings() else { panic!("another kind of study") };
            found
        }
    )*};
}

findings! {
    comparison: Compare -> Comparison,
    sweep: Sweep -> Box<Sweep>,
    heat_map: Map -> HeatMap,
    paper: Paper -> Box<Paper>,
}

pub fn race(study: &Study, opening: &Opening) -> Vec<RunReport> {
    let link = Link::parse(&study.race_link(opening).unwrap().to_fragment()).unwrap();
    let choice = ScoreChoice::from_link(&link).unwrap();
    let mut race = Race::judged(link.experiment, Recording::Everything, choice).unwrap();
    race.finish();
    race.report(false).runs
}

#[test]
fn results_do_not_depend_on_workers_order_or_stops() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(5);
    for link in [
        format!("{SMALL}&study.seeds=5"),
        format!(
            "{SMALL}&opt=adam&opt=sgd&study.kind=sweep&study.seeds=3&study.tuning-seeds=2&study.grid=0.001,0.004"
        ),
        format!(
            "{SMALL}&study.kind=map&study.seeds=2&study.against=batch&study.rows=4,8,16&study.grid=0.01,0.02"
        ),
        "problem=ravine&gradient-noise=1&steps=40&opt=adam&study.kind=sweep&study.score=to-target&study.seeds=2".into(),
        "study.kind=paper&study.steps=30&study.batch=8&study.seeds=2&study.tuning-seeds=1".into(),
        format!("{SMALL}&opt=adam&opt=sgd&study.kind=sweep&study.param=all&study.trials=4&study.seeds=2&study.tuning-seeds=1"),
        format!("{SMALL}&study.kind=over&study.rows=2,4&study.seeds=2"),
        "opt=sgd&study.kind=suite&study.workloads=noisy,ill-conditioned&study.trials=2&study.seeds=2".into(),
    ] {
        let alone = run(&link);
        let mut study = Study::from_link(alone.link()).unwrap();
        let mut running = Vec::new();
        while !study.is_complete() {
            running.extend(std::iter::from_fn(|| study.next_job()).take(7 - running.len()));
            let job = running.swap_remove(rng.random_range(0..running.len()));
            let sent = serde_json::to_string(&outcome(&study, &job)).unwrap();
            study.record(job, serde_json::from_str(&sent).unwrap());
            if rng.random_bool(0.05) {
                running.clear();
                study.begin();
                // A report can be made at any moment.
                assert!(Document::of(&study).svg(Theme::default()).starts_with("<svg"));
            }
        }
        assert_eq!(report::json(&study), report::json(&alone), "{link}");
    }
}

#[test]
fn each_seed_opens_as_the_race_that_was_scored() {
    let fresh = run(&format!("{SMALL}&seed=7&study.seeds=3&edit=2@50:lr=0.3"));
    let fixed = run(&format!("{SMALL}&seed=7&study.seeds=3&samples=40&study.score=test"));
    let (on_fresh, on_fixed) = (comparison(&fresh), comparison(&fixed));
    assert_eq!(on_fresh.seeds, [7, 8, 9]);
    let scores =
        |found: &Comparison| found.racers.iter().map(|racer| Some(racer.scores[2])).collect::<Vec<_>>();
    let last_100: Vec<_> = race(&fresh, &on_fresh.opening(9)).iter().map(|run| run.cost_last100).collect();
    let test_costs: Vec<_> = race(&fixed, &on_fixed.opening(9)).iter().map(|run| run.test_cost).collect();
    assert_eq!((scores(&on_fresh), scores(&on_fixed)), (last_100, test_costs));
}

#[test]
fn the_verdict_is_one_plain_sentence() {
    let sentence = |link: &str| comparison(&run(link)).verdict.sentence;
    let circle = format!("{SMALL}&problem=circle");
    for (link, expected) in [
        (
            format!("{circle}&opt=sgd:lr=0&opt=adam:lr=0.1"),
            "Adam ends lowest in training cost: it beats the runner-up, SGD, on 20 of 20",
        ),
        (format!("{circle}&opt=adam:lr=0.1&opt=adam:lr=0.1"), "a tie between Adam #1 and Adam #2"),
        (format!("{circle}&opt=adam:lr=0.1&opt=adam:lr=0.10001"), "too small to matter"),
        (format!("{circle}&opt=sgd:lr=0&opt=sgd:lr=1e-6"), "No racer beats guessing"),
        (format!("{circle}&opt=sgd:lr=1e6&opt=adam:lr=1000"), "Every racer blew up"),
        (
            format!("{circle}&opt=sgd:lr=0&opt=adam:lr=0.1&study.score=accuracy"),
            "Adam has the highest test accuracy",
        ),
        (
            format!("{circle}&opt=sgd:lr=0&opt=adam:lr=0.1&study.score=to-target"),
            "Adam takes the fewest steps to",
        ),
        (
            format!("{circle}&opt=sgd:lr=0&opt=adam:lr=0.1&study.seeds=5"),
            "Too few seeds: ranking 2 racers by training cost takes at least 6",
        ),
        (format!("{circle}&opt=adam:lr=0.1"), "add a racer"),
        (format!("{BOWL}&opt=sgd:lr=1e30&opt=sgd:lr=1e20"), "Every run diverged"),
        (
            format!("{BOWL}&opt=sgd:lr=0.1&opt=sgd:lr=0.5"),
            "same result here, and SGD (lr=0.5) ends lowest in cost: 0, against 0.107",
        ),
        ("problem=saddle&steps=800&opt=sgd:lr=0.01&opt=adam:lr=0.1".into(), "a tie by cost: −1.00 for"),
    ] {
        assert!(sentence(&link).contains(expected), "{link}: {}", sentence(&link));
    }
}

#[test]
fn a_setting_that_the_schedule_ignores_is_not_varied() {
    for study in ["sweep&study.param=drop_by", "map&study.param=drop_by", "map&study.against=drop_every"] {
        let planned = |opt: &str| plan(&format!("{SMALL}&opt={opt}&study.kind={study}")).map(drop);
        assert!(planned("sgd").unwrap_err().message.contains("without `schedule=step`"), "{study}");
        assert_eq!(planned("sgd:schedule=step"), Ok(()), "{study}");
    }
}

#[test]
fn a_racer_that_ends_above_its_start_does_not_set_the_target() {
    // The heights after 9 steps are 0.81^9 = 0.1501 and 1.21^9.
    let study = run("problem=landscape&formula=x^2&start=1,0&steps=9&opt=sgd:lr=0.05&opt=sgd:lr=1.05");
    assert_eq!(comparison(&study).judge.target, Some(0.16));
}

#[test]
fn a_racer_that_barely_learns_does_not_set_the_target() {
    // The heights after 9 steps are 0.64^9 = 0.018, 0.81^9 = 0.1501 and 0.998^18 = 0.96.
    let study = run(
        "problem=landscape&formula=x^2&start=1,0&steps=9&opt=sgd:lr=0.1&opt=sgd:lr=0.05&opt=sgd:lr=0.001",
    );
    assert_eq!(comparison(&study).judge.target, Some(0.16));
}

#[test]
fn no_winner_comes_from_unequal_tuning() {
    let link = format!("{SMALL}&problem=circle&opt=adam:lr=0.1&opt=sgd&study.kind=sweep&study.param=beta1");
    let tuned = sweep(&run(&format!("{link}&study.seeds=8&study.tuning-seeds=1"))).tuned.unwrap();
    assert!(tuned.verdict.sentence.contains("the tuning was unequal: SGD had none"), "{:?}", tuned.verdict);
    assert_eq!((tuned.verdict.winner, tuned.pairs[0].finding), (None, Finding::UnequalTuning));
}

#[test]
fn applying_the_winners_says_which_mid_run_changes_go() {
    let study = run(&format!("{BOWL}&opt=adam&edit=1@2:lr=0.3,beta1=0.5&study.kind=sweep&study.seeds=2"));
    let found = sweep(&study);
    let applied = study.race_link(&found.winners(1).unwrap()).unwrap().experiment;
    assert_eq!(applied.racer_labels(), ["Adam (beta1=0.5 after step 2)"]);
    assert_eq!(found.best[0].name, applied.racer_labels()[0]);
    assert!(magrad::study::removed_by_winners(&found.best).unwrap().contains("lr=0.3 after step 2"));
    assert!(Document::of(&study).plain_text().contains("applying the winners removes it"));
}

#[test]
fn a_mid_run_change_is_in_every_label_and_file() {
    let study = run(&format!("{SMALL}&opt=magrad&opt=adam&edit=2@20:lr=0.1&study.seeds=2"));
    let document = Document::of(&study);
    for file in
        [report::csv(&study), report::json(&study), document.markdown(""), document.svg(Theme::default())]
    {
        assert!(file.contains("after step 20"), "{file}");
    }
    assert!(document.plain_text().contains("adam:lr=0.01, then lr=0.1 after step 20"));
}

#[test]
fn a_target_is_reached_at_the_step_that_the_closed_form_gives() {
    // The height is 0.25^step - 2, which first falls to -1.99 at step 4.
    let link =
        "problem=landscape&formula=x^2-2&start=1,0&steps=9&opt=sgd:lr=0.25&opt=sgd:lr=0&study.target=-1.99";
    let study = run(link);
    let steps: Vec<f64> =
        comparison(&study).racers.iter().map(|racer| racer.to_target.unwrap().steps).collect();
    assert_eq!(steps, [4.0, f64::INFINITY]);
    assert!(Document::of(&study).plain_text().contains("not reached"));
}

#[test]
fn racers_can_be_given_equal_gradients_or_equal_seconds() {
    let steps = |count: &str| {
        let link = format!("{SMALL}&opt=adam&opt=psgd&study.seeds=2&study.count={count}");
        let study = run_altered(&link, |job, outcome| outcome.seconds = [1.0, 4.0][job.entrant.racer]);
        comparison(&study).racers.iter().map(|racer| racer.steps).collect::<Vec<_>>()
    };
    assert_eq!([steps("steps"), steps("gradients"), steps("seconds")], [[120, 120], [120, 60], [120, 30]]);
}

#[test]
fn a_budget_of_gradients_is_what_a_run_really_spends() {
    let racers =
        "opt=adam&opt=lbfgs:c2=0.3&opt=newton:damping=30&opt=lbfgs:c2=0.3,schedule=cosine&opt=line-search";
    let study =
        run(&format!("hidden=5&samples=60&batch=20&steps=150&{racers}&study.seeds=4&study.count=gradients"));
    let found = comparison(&study);
    let charged = |counts: Counts| counts.gradients as f64 + counts.costs as f64 / 3.0;
    let mut lengths = Vec::new();
    for (row, &seed) in found.seeds.iter().enumerate() {
        let link = study.race_link(&found.opening(seed)).unwrap();
        let mut race = Race::new(link.experiment.clone(), Recording::Costs).unwrap();
        race.finish();
        let runs = race.report(false).runs;
        for (run, racer) in runs.iter().zip(&found.racers) {
            assert_eq!(run.score, Some(racer.scores[row]), "{} on seed {seed}", run.label);
            assert!((120.0..=150.0).contains(&charged(run.counts)), "{}: {:?}", run.label, run.counts);
        }
        // Without a schedule a longer run begins in the same way, so one more step must go over.
        let longer = Entry { stop: Some(runs[1].steps + 1), ..link.experiment.racers[1].clone() };
        let mut race = Race::new(link.experiment.solo(longer), Recording::Timing).unwrap();
        race.finish();
        assert!(race.racers()[0].history().counts().gradients > 150);
        lengths.push(runs[1].steps);
    }
    assert!(lengths.iter().any(|&length| length != lengths[0]), "{lengths:?}");
    assert!(
        found.racers.iter().all(|racer| (120.0..=150.0).contains(&racer.curve.last().unwrap().gradients))
    );
}

#[test]
fn a_study_keeps_a_racers_own_batch_unless_it_varies_the_batch() {
    let base = "hidden=4&steps=30&study.seeds=2";
    let own = run(&format!("{base}&opt=sgd:batch=2&opt=sgd"));
    let whole_race = run(&format!("{base}&batch=2&opt=sgd&study.score=test"));
    assert_eq!(comparison(&own).racers[0].scores, comparison(&whole_race).racers[0].scores);
    assert!(Document::of(&own).plain_text().contains("SGD (batch=2)"));

    let map = run(&format!(
        "{base}&opt=sgd:batch=2&study.kind=map&study.against=batch&study.rows=4,8&study.grid=0.1,1"
    ));
    for (job, run) in map.runs() {
        assert_eq!(
            run.report.counts.examples,
            run.report.steps * job.entrant.changes["batch"].parse::<u64>().unwrap()
        );
    }
}

#[test]
fn a_sweep_extends_and_refines_with_the_same_budget_for_all() {
    let study =
        run(&format!("{BOWL}&opt=sgd&opt=adagrad&study.kind=sweep&study.grid=0.001..0.01&study.seeds=2"));
    let found = sweep(&study);
    let (best, sgd) = (&found.best[0], &found.curves[0].sensitivity);
    assert!((0.35..0.65).contains(&best.lr.unwrap()) && !best.at_edge, "{best:?}");
    assert_eq!(sgd.trials.len(), found.curves[1].sensitivity.trials.len());
    for curve in &found.curves {
        let best = curve.sensitivity.best.unwrap();
        assert!(
            curve.sensitivity.trials[best - 1..=best + 1]
                .windows(2)
                .all(|pair| pair[1].value <= 2.0 * pair[0].value)
        );
    }
    let tuning: BTreeSet<u64> =
        study.runs().filter(|(job, _)| study.is_tuning(job)).map(|(job, _)| job.seed).collect();
    assert_eq!(tuning.len(), 7);
    assert!(found.tuned.unwrap().seeds.iter().all(|seed| !tuning.contains(seed)));
}

#[test]
fn a_best_at_the_edge_is_flagged() {
    let study = run(&format!("{BOWL}&opt=sgd&study.kind=sweep&study.grid=0.01,0.1&study.refine=no"));
    let best = &sweep(&study).best[0];
    assert_eq!((best.lr, best.at_edge), (Some(0.1), true));
    assert!(Document::of(&study).plain_text().contains("at the edge of the values tried"));

    let hopeless = run(&format!("{BOWL}&opt=sgd&study.kind=sweep&study.grid=1e25,1e30&study.refine=no"));
    assert!(
        Document::of(&hopeless).plain_text().contains("Every step size tried blew up or diverged for SGD")
    );
    assert_eq!(sweep(&hopeless).winners(1), None);
    let text = Document::of(&hopeless).plain_text();
    let mut rows = text.lines().map(|line| line.split_whitespace().take(4).collect::<Vec<_>>());
    assert!(rows.any(|cells| cells == ["SGD", "0.1", "–", "2"]), "{text}");
    assert!(!sweep(&hopeless).best[0].at_edge);
}

#[test]
fn any_parameter_of_a_typed_rule_can_be_swept() {
    let rule = "param lr = 0.1%0Aparam gain = 1%0Aw = w - lr * gain * g".replace(' ', "%20");
    let found =
        sweep(&run(&format!("{BOWL}&rule={rule}&opt=adam&study.kind=sweep&study.param=gain&study.seeds=2")));
    assert!((3.5..6.5).contains(&found.best[0].value.unwrap()), "{:?}", found.best);
    assert_eq!((found.best[0].lr, found.best[1].value), (Some(0.1), None));

    let rates =
        sweep(&run(&format!("{SMALL}&opt=momentum&study.kind=sweep&study.param=momentum&study.seeds=2")));
    assert!(rates.curves[0].sensitivity.trials.iter().all(|trial| (0.0..1.0).contains(&trial.value)));
}

/// A heat map against `batch` whose scores are rewritten so that the best step size is `best(batch)`.
fn map_with_best(grid: &str, best: fn(f64) -> f64) -> Study {
    let link = format!(
        "steps=1&hidden=1&opt=sgd&study.kind=map&study.against=batch&study.rows=1,2,4,8&study.grid={grid}&study.seeds=2"
    );
    run_altered(&link, |job, run| {
        let [lr, batch] = ["lr", "batch"].map(|name| job.entrant.changes[name].parse::<f64>().unwrap());
        run.report.score = Some(0.1 + 0.1 * libm::log(lr / best(batch)).abs());
    })
}

#[test]
fn a_heat_map_recovers_a_known_power_law() {
    // The columns must grow to find the best of every row.
    let study = map_with_best("0.0625,0.125,0.25", |batch| 0.5 / batch);
    let law = heat_map(&study).power_law.unwrap();
    assert_eq!(law.points, 4);
    assert!((law.exponent + 1.0).abs() < 1e-9 && (law.coefficient - 0.5).abs() < 1e-9, "{law:?}");
    assert!(Document::of(&study).headline().contains("falls with batch size"));

    let mut unfinished = Study::from_link(study.link()).unwrap();
    for _ in 0..3 * 3 * 2 {
        let job = unfinished.next_job().unwrap();
        let mut run = outcome(&unfinished, &job);
        run.report.score = Some(if job.entrant.changes["lr"] == "0.125" { 0.1 } else { 0.2 });
        unfinished.record(job, run);
    }
    assert_eq!(heat_map(&unfinished).power_law, None);
}

#[test]
fn a_best_that_never_moves_has_no_trend() {
    let study = map_with_best("0.1,0.47,0.9", |_| 0.47);
    assert_eq!(heat_map(&study).power_law.map(|law| law.exponent), Some(0.0));
    assert!(Document::of(&study).headline().contains("is 0.47 at every"));
}

#[test]
fn a_heat_map_against_anything_but_data_names_its_best_cell() {
    let options =
        "study.kind=map&study.against=momentum&study.rows=0,0.3,0.6,0.9&study.grid=0.1,0.5,0.9&study.seeds=2";
    let study = run(&format!("{BOWL}&opt=momentum&{options}"));
    assert_eq!(heat_map(&study).power_law, None);
    let document = Document::of(&study);
    assert!(
        document.headline().contains("step size 0.5 with momentum 0, at a median of 0."),
        "{}",
        document.headline()
    );
}

#[test]
fn a_heat_maps_method_says_what_ran() {
    let study =
        plan("hidden=16,16&opt=adam:beta1=0.8&edit=1@9:lr=1,eps=0.1&study.kind=map&study.against=hidden")
            .unwrap();
    let method = Document::of(&study).method.join(" ");
    assert!(
        method.contains("one hidden layer") && method.contains("adam:beta1=0.8, then eps=0.1 after step 9,"),
        "{method}"
    );
    assert!(!method.contains("16,16") && !method.contains("lr="), "{method}");
}

#[test]
fn a_heat_map_over_the_training_set_scores_every_row_on_test_points() {
    let study = run(&format!(
        "{SMALL}&study.kind=map&study.rows=0,50&study.grid=0.1,1&study.seeds=3&study.refine=no"
    ));
    let map = heat_map(&study);
    let cell = &map.rows[0].sensitivity.trials[1];
    let mut costs: Vec<f64> = (1..=3)
        .map(|seed| race(&study, &map.rows[0].sensitivity.opening(cell, seed))[0].score.unwrap())
        .collect();
    costs.sort_by(f64::total_cmp);
    assert_eq!((map.judge.metric, cell.score.unwrap().median), (Metric::EarlyStopped, costs[1]));
}

#[test]
fn a_dense_map_fills_in_from_coarse_to_fine_and_zooms() {
    // SGD with a weight decay of d multiplies x by 1 - lr (2 + d) at each step.
    let options = "study.kind=map&study.against=weight_decay&study.grid=0.1..2:65&study.rows=0.1..2:33";
    let mut study = plan(&format!("{BOWL}&opt=sgd&{options}")).unwrap();
    assert_eq!(study.estimate(1).runs, 65 * 33);
    for _ in 0..3 * 2 {
        let job = study.next_job().unwrap();
        study.record(job.clone(), outcome(&study, &job));
    }
    let coarse = heat_map(&study);
    assert!((0..65).all(|column| (0..33).all(|row| coarse.nearest_finished(column, row).is_some())));

    let zoom: String =
        coarse.zoomed(64, 16).iter().map(|(key, text)| format!("&study.{key}={text}")).collect();
    let closer = run(&format!("{BOWL}&opt=sgd&study.kind=map&study.against=weight_decay{zoom}"));
    let map = heat_map(&closer);
    assert_eq!((map.columns().len(), map.rows.len(), map.columns()[64].value), (65, 33, 2.0));
    assert_eq!(map.columns()[0].value, coarse.columns()[47].value);
    for row in &map.rows {
        for cell in &row.sensitivity.trials {
            let expected = libm::pow(1.0 - cell.value * (2.0 + row.value), 10.0);
            assert!((cell.score.unwrap().median / expected - 1.0).abs() < 1e-4, "{cell:?}");
        }
    }
    let document = Document::of(&closer);
    assert!(document.markdown("").len() < 20_000 && document.svg(Theme::default()).contains("<image"));
}

#[test]
fn the_score_against_one_setting_has_each_racers_training_and_test_cost() {
    let study =
        run(&format!("{SMALL}&samples=32&opt=adam&opt=sgd&study.kind=over&study.rows=2..8&study.seeds=1"));
    let Findings::Over(trend) = study.findings() else { panic!("another kind of study") };
    let trials = &trend.curves[1].sensitivity.trials;
    assert_eq!(trials.iter().map(|trial| trial.value).collect::<Vec<_>>(), [2.0, 3.0, 4.0, 6.0, 8.0]);
    let link = Link::parse("steps=120&batch=16&samples=32&hidden=6&opt=sgd").unwrap();
    let mut race = Race::new(link.experiment, Recording::Costs).unwrap();
    race.finish();
    let alone = &race.report(false).runs[0];
    let found = [trials[3].training_cost, trials[3].score].map(|score| Some(score?.median));
    assert_eq!(found, [alone.cost_last100, alone.test_cost]);
}

#[test]
fn default_rows_stay_within_the_data() {
    let map = heat_map(&plan("samples=64&study.kind=map&study.against=batch").unwrap());
    assert_eq!(map.rows.iter().map(|row| row.value).collect::<Vec<_>>(), [2.0, 4.0, 8.0, 16.0, 32.0, 64.0]);
}

const SHORT_PAPER: &str = "study.kind=paper&study.steps=100&study.batch=8&study.seeds=8&study.tuning-seeds=1";

#[test]
fn every_claim_can_hold_fail_or_be_inconclusive() {
    // Outcomes are rewritten to be as the paper says, or the opposite, seed by seed.
    let rulings = |as_claimed: fn(u64) -> bool| {
        let study = run_altered(SHORT_PAPER, |job, outcome| {
            let Some(measurements) = &mut outcome.measurements else { return };
            let (holds, is_magrad) = (as_claimed(job.seed), job.entrant.racer == 0);
            let pick = |claimed: f64, opposite: f64| Some(if holds { claimed } else { opposite });
            let magrad_lower = if is_magrad { pick(0.1, 0.9) } else { Some(0.5) };
            (outcome.report.score, measurements.late_noise) = (magrad_lower, magrad_lower);
            (measurements.early_peak, measurements.recovered_cost) = (pick(30.0, 0.01), Some(0.01));
            (measurements.early_swing, measurements.late_swing) = (Some(0.1), pick(0.2, 0.05));
            outcome.report.mean_r = pick(0.99, 1.01);
            outcome.seconds = if is_magrad && !holds { 2.0 } else { 1.0 };
        });
        paper(&study).claims.iter().map(|claim| claim.verdict).collect::<Vec<_>>()
    };
    assert_eq!(rulings(|_| true), [Ruling::Holds; 6]);
    assert_eq!(rulings(|_| false), [Ruling::DoesNotHold; 6]);
    assert_eq!(rulings(|seed| seed % 2 == 0), [Ruling::Inconclusive; 6]);
}

#[test]
fn the_papers_summary_does_not_depend_on_the_clock() {
    let timed = |magrad: f64| {
        let study = run_altered(SHORT_PAPER, |job, run| {
            run.seconds = if job.entrant.racer == 0 { magrad } else { 1.0 }
        });
        (Document::of(&study).headline().to_owned(), paper(&study))
    };
    let ((idle, found), (busy, delayed)) = (timed(1.0), timed(3.0));
    assert_eq!((found.claims[5].verdict, delayed.claims[5].verdict), (Ruling::Holds, Ruling::DoesNotHold));
    assert_eq!(idle, busy);
    // Eight seeds can pass the correction for MAGrad's six rivals, but not one for all 21 pairs.
    let pairs = found.tuning.tuned.unwrap().pairs;
    assert!(pairs.len() == 6 && pairs.iter().all(|pair| pair.finding != Finding::TooFewSeeds));
}

#[test]
fn no_claim_holds_on_a_run_too_short_to_show_it() {
    let study = run("study.kind=paper&study.steps=1&study.batch=8&study.seeds=8&study.tuning-seeds=1");
    assert!(paper(&study).claims.iter().all(|claim| claim.is_timing || claim.verdict != Ruling::Holds));
    assert!(!Document::of(&study).plain_text().contains("NaN"));
}

#[test]
fn the_claims_measure_their_stated_windows() {
    let mut study = plan(&format!("{SHORT_PAPER}&study.reading=magrad-norm")).unwrap();
    let job = study.next_job().unwrap();
    let Run { report, measurements: Some(measurements), .. } = outcome(&study, &job) else {
        panic!("nothing measured")
    };
    assert_eq!(report.opt, "magrad-norm:lr=1");

    let mut race = Race::new(
        Link::parse("steps=100&batch=8&opt=magrad-norm:lr=1").unwrap().experiment,
        Recording::Everything,
    )
    .unwrap();
    race.finish();
    let costs: Vec<f64> = race.racers()[0].history().costs().iter().map(|&cost| cost.into()).collect();
    let swing = |costs: &[f64]| {
        costs.windows(2).map(|pair| (pair[1] / pair[0] - 1.0).abs()).sum::<f64>() / (costs.len() - 1) as f64
    };
    let peak = costs[..10].iter().copied().fold(0.0, f64::max);
    for (ours, expected) in [
        (measurements.early_peak, peak),
        (measurements.recovered_cost, costs[..10].iter().sum::<f64>() / 10.0),
        (measurements.early_swing, swing(&costs[..10])),
        (measurements.late_swing, swing(&costs[89..])),
    ] {
        assert!((ours.unwrap() / expected - 1.0).abs() < 1e-6, "{ours:?} against {expected}");
    }
}

#[test]
fn bad_options_are_explained() {
    for (options, expected) in [
        ("seeds=1", "one seed cannot tell"),
        ("seeds=0", "whole number from 2 to 1,000"),
        ("seeds=1e9", "whole number from 2 to 1,000"),
        ("sedes=5", "Did you mean `seeds`?"),
        ("kind=race", "not one of compare"),
        ("score=best", "not one of train, test"),
        ("score=accuracy&problem=hills", "needs classes"),
        ("kind=paper&study.score=accuracy", "about costs"),
        ("count=laps", "not one of steps"),
        ("kind=sweep&study.grid=", "the grid is empty"),
        ("kind=sweep&study.grid=10..0.1", "reversed: 10 comes before 0.1"),
        ("kind=sweep&study.grid=0.01...1", "two dots"),
        ("kind=map&problem=painted&points=AAAA__8B", "needs test points"),
        ("kind=sweep&study.grid=0.1", "at least two values"),
        ("kind=sweep&study.grid=0.1..1:5000", "2 to 64 values"),
        ("kind=sweep&study.grid=-1,1", "`lr` must be"),
        ("kind=sweep&study.param=bta1", "Did you mean `beta1`?"),
        ("kind=map&study.against=lr", "two different settings"),
        ("kind=map&study.against=activation", "not a number that can be varied"),
        ("kind=map&study.racer=9", "from 1 to 4"),
        ("kind=map&study.rows=10,1e12", "samples"),
        ("kind=map&samples=50&study.against=batch&study.rows=10,100", "only 50 training points"),
        ("kind=paper&study.decay=2", "decay"),
        ("kind=sweep&study.param=lr,bta2", "Did you mean `beta2`?"),
        ("kind=sweep&study.param=all&study.trials=0", "whole number from 1 to 1,000"),
        ("kind=sweep&study.param=all&study.grid=1,2", "takes no grid"),
        ("kind=sweep&study.param=lr,drop_by", "without `schedule=step`"),
        ("kind=suite&study.workloads=digts", "Did you mean `digits`?"),
        ("kind=over&study.over=beta2", "not a number that can be varied"),
        ("kind=map&study.grid=0.1..1:257", "2 to 256 values"),
    ] {
        let message = plan(&format!("study.{options}")).err().expect(options).message;
        assert!(message.contains(expected), "{options}: {message}");
    }
}

#[test]
fn only_a_large_study_asks_first() {
    let is_long = |link: &str| plan(link).unwrap().estimate(2).is_long();
    assert!(!is_long("study.kind=paper") && !is_long("study.kind=sweep") && !is_long("study.kind=map"));
    assert!(is_long("steps=200000&study.seeds=1,000"));
    let scored_often = "hidden=512,512&steps=100&batch=10&study.seeds=200";
    assert!(!is_long(scored_often) && is_long(&format!("{scored_often}&samples=100")));
    assert!(is_long("hidden=4096,4096&steps=1&batch=1&opt=sgd&study.seeds=1000"));
}

#[test]
fn a_huge_study_makes_its_jobs_as_they_are_needed() {
    let axes = "study.against=batch&study.rows=100..10000:64&study.grid=0.001..1:64";
    let mut study = plan(&format!("steps=10000000&study.kind=map&{axes}&study.seeds=1000")).unwrap();
    assert_eq!(study.estimate(2).runs, 64 * 64 * 1000);
    let seeds: Vec<u64> =
        std::iter::from_fn(|| study.next_job()).skip(999).take(2).map(|job| job.seed).collect();
    assert_eq!(seeds, [1000, 1]);
}

#[test]
fn a_stopped_study_reports_its_paired_seeds_and_says_so() {
    let mut study = plan(SMALL).unwrap();
    for done in 0..9 {
        assert_eq!(Document::of(&study).plain_text().contains("Finished so far"), (1..4).contains(&done));
        let job = study.next_job().unwrap();
        let outcome = outcome(&study, &job);
        study.record(job, outcome);
    }
    assert_eq!(comparison(&study).seeds, [1, 2]);
    assert_eq!(study.progress(9.0).counted(), "9 of 80 runs");
    assert!((study.progress(9.0).seconds_left.unwrap() - 71.0).abs() < 5.0);
    assert!(Document::of(&study).headline().starts_with("Provisional."));
    assert_eq!(report::csv(&study).lines().count(), 1 + 9);
}

#[test]
fn a_rules_name_stays_text_in_every_export() {
    let rule = "%23 =1|<b>*x*</b>%0Aparam lr = 0.1%0Aw = w - lr * g".replace(' ', "%20");
    let study = run(&format!("{SMALL}&rule={rule}&opt=sgd:lr=1e38&study.seeds=2"));
    let document = Document::of(&study);
    assert!(report::csv(&study).contains("\n'=1|<b>"));
    assert!(document.markdown("#link").contains(r"=1\|\<b\>\*x\*"));
    let svg = document.svg(Theme::default());
    assert!(svg.contains("&lt;b&gt;") && !svg.contains("<b>"));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_grid_that_is_accepted_rises(text in r"-?[0-9]\.?[0-9]?(e-?[0-9]{1,3})?(\.\.|,)-?[0-9]{1,3}(e-?[0-9]{1,3})?([:,][0-9]{1,2})?") {
        if let Ok(Grid { values, .. }) = Grid::parse(&text) {
            prop_assert!((2..=64).contains(&values.len()) && values.iter().all(|value| value.is_finite()));
            prop_assert!(values.is_sorted_by(|a, b| a < b), "{values:?}");
        }
    }
}

/// A small study of any kind, problem, score and count, with racers from the useless to the wild.
fn random_study(rng: &mut Xoshiro256PlusPlus) -> String {
    let mut pick = |choices: &[&'static str]| choices[rng.random_range(0..choices.len())];
    let problem = pick(&[
        "problem=circle&hidden=4&batch=8",
        "problem=moons&hidden=3&batch=8&samples=24&noise=0.2",
        "problem=hills&hidden=4&batch=8&samples=40",
        "problem=blobs&hidden=none&batch=4",
        "problem=painted&points=PAINTED&hidden=3&batch=8",
        "problem=ravine&gradient-noise=0.3",
        "problem=saddle",
    ]);
    let mut link = format!("{problem}&steps={}&seed={}", pick(&["9", "24", "40"]), pick(&["1", "30", "500"]));
    for _ in 0..pick(&["xx", "xx", "xxx"]).len() {
        let method = pick(&["sgd", "adam", "magrad", "psgd", "momentum"]);
        let schedule = pick(&["", "", ",schedule=cosine"]);
        link +=
            &format!("&opt={method}:lr={}{schedule}", pick(&["0", "0.003", "0.1", "0.1001", "0.5", "300"]));
    }
    let kind = pick(&[
        "compare",
        "compare",
        "compare&edit=2@5:lr=0.2",
        "sweep&study.grid=0.01,0.3&study.tuning-seeds=1",
        "sweep&study.param=momentum&study.grid=0,0.9&study.tuning-seeds=1",
        "sweep&study.param=all&study.trials=8&study.tuning-seeds=1",
        "sweep&study.param=lr,beta2,momentum,warmup&study.trials=9&study.tuning-seeds=1",
        "over&study.over=steps&study.rows=5,12",
        "map&study.against=steps&study.rows=5,12&study.grid=0.01,0.3&study.refine=no",
    ]);
    let score = pick(&["", "", "train", "test", "early-stopped", "accuracy", "to-target"]);
    let count = pick(&["steps", "gradients", "seconds"]);
    format!("{link}&study.kind={kind}&study.score={score}&study.count={count}&study.seeds=8")
}

/// Checks a named winner against the raw runs, and says whether there was one.
fn check_winner(link: &str, study: &Study, found: &Comparison) -> bool {
    let Some(winner) = found.verdict.winner else { return false };
    let (metric, best, sentence) = (study.metric(), &found.racers[winner], &found.verdict.sentence);
    let is_better = |a: f64, b: f64| if metric == Metric::Accuracy { a > b } else { a < b };
    let guesses = study.runs().filter(|(job, _)| !study.is_tuning(job)).map(|(_, run)| run.guessing);
    let reached =
        if metric == Metric::ToTarget { found.judge.target.unwrap() } else { median(best.scores.clone()) };
    assert!(is_better(reached, median(guesses)), "{link}: {sentence}");

    let tries = |racer| {
        let own = study.runs().filter(|(job, _)| job.entrant.racer == racer && job.detail == Detail::Final);
        own.count()
    };
    let mut rivals = found.racers.iter().filter(|racer| racer.name != best.name);
    for rival in rivals.clone() {
        assert!(is_better(median(best.scores.clone()), median(rival.scores.clone())), "{link}: {sentence}");
        assert_eq!(tries(rival.entrant.racer), tries(winner), "{link}");
    }
    let is_quoted = |rival: &Standing| {
        let [own, theirs] = metric.texts_apart([best.score.median, rival.score.median]);
        own != theirs
            && sentence.replace(", against", " against").contains(&format!("{own} against {theirs}"))
    };
    assert!(rivals.any(is_quoted) && sentence.contains(&found.judge.label()), "{link}: {sentence}");
    true
}

#[test]
fn in_any_study_a_winner_has_earned_it_and_a_seed_opens_to_its_scores() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(8);
    let mut painted = Experiment::default();
    let point = |_| PaintedPoint::near([rng.random(), rng.random()], rng.random_range(0..2));
    painted.problem.points = (0..60).map(point).collect();
    let (mut winners, mut opened) = (0, 0);
    for _ in 0..90 {
        let link = random_study(&mut rng).replace("PAINTED", &painted.get("points").unwrap());
        // Some combinations are refused, such as accuracy on a regression.
        if plan(&link).is_err() {
            continue;
        }
        let study = run_altered(&link, |job, run| run.seconds = [1.0, 1.7, 3.1][job.entrant.racer]);
        let metric = study.metric();
        let scores = |opening: &Opening| -> Vec<f64> {
            race(&study, opening).iter().map(|run| run.score.unwrap_or(metric.worst())).collect()
        };
        let (comparison, curves, seeds) = match study.findings() {
            Findings::Compare(found) => (Some(found), Vec::new(), Vec::new()),
            Findings::Sweep(found) => {
                (found.tuned, found.curves.into_iter().map(|it| it.sensitivity).collect(), found.tuning_seeds)
            }
            Findings::Map(found) => {
                (None, found.rows.into_iter().map(|it| it.sensitivity).collect(), found.seeds)
            }
            Findings::Joint(found) => {
                for trial in found.searches.iter().filter_map(|search| search.trials.last()) {
                    assert_eq!(scores(&trial.opening), [trial.score], "{link}");
                }
                (found.tuned, Vec::new(), Vec::new())
            }
            Findings::Over(found) => {
                (None, found.curves.into_iter().map(|it| it.sensitivity).collect(), found.seeds)
            }
            // tests/core/suite.rs does the same for random suites.
            Findings::Paper(_) | Findings::Suite(_) => unreachable!(),
        };
        if let Some(found) = comparison {
            winners += usize::from(check_winner(&link, &study, &found));
            let row = rng.random_range(0..found.seeds.len());
            let expected: Vec<f64> = found.racers.iter().map(|racer| racer.scores[row]).collect();
            assert_eq!(scores(&found.opening(found.seeds[row])), expected, "{link}");
        }
        if let Some(curve) = curves.last() {
            let trial = &curve.trials[rng.random_range(0..curve.trials.len())];
            let each = seeds.iter().flat_map(|&seed| scores(&curve.opening(trial, seed)));
            assert_eq!(median(each), trial.score.unwrap().median, "{link}");
        }
        assert!(!Document::of(&study).plain_text().contains("NaN"), "{link}");
        opened += 1;
    }
    assert!(winners >= 5 && opened >= 40, "{winners} winners in {opened} studies");
}
