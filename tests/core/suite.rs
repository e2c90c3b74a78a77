//! Joint tuning and the suite, with few trials, seeds and workloads.

use magrad::experiment::Link;
use magrad::network::Layer;
use magrad::race::{Metric, Outcome};
use magrad::report::Document;
use magrad::study::{Contest, Detail, Findings, Job, JointSweep, Run, Study, Suite, WORKLOADS};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::studies::{outcome, plan, race, run};

/// The built-in Momentum under another name, with its step multiplied by `factor`.
fn copy(factor: &str) -> String {
    let declarations = "param lr = 0.1\nparam momentum = 0.9\nparam weight_decay = 0\nstate v = 0";
    rule(&format!(
        "# Copy\n{declarations}\nv = momentum * v + (g + weight_decay * w)\nw = w - {factor} * lr * v"
    ))
}

fn rule(text: &str) -> String {
    format!("rule={}", text.replace('+', "%2B").replace('\n', "%0A").replace('#', "%23").replace(' ', "%20"))
}

fn joint(link: &str) -> Box<JointSweep> {
    let Findings::Joint(found) = run(&format!("{link}&study.kind=sweep")).findings() else {
        panic!("no joint search")
    };
    found
}

fn suite(study: &Study) -> Suite {
    let Findings::Suite(found) = study.findings() else { panic!("no suite") };
    found
}

#[test]
fn a_joint_search_finds_its_own_range_of_step_sizes() {
    let settings = "problem=blobs&hidden=4&batch=8&steps=60&study.param=all&study.trials=12&study.seeds=8";
    for factor in ["100", "0.01", "1e7", "1e-7"] {
        let found = joint(&format!("{settings}&study.tuning-seeds=1&opt=momentum&{}", copy(factor)));
        let [own, scaled] = [0, 1].map(|racer| found.best[racer].lr.unwrap());
        assert!((own / scaled / factor.parse::<f64>().unwrap() - 1.0).abs() < 1e-9, "{:?}", found.best);
        assert!(found.tuned.unwrap().verdict.sentence.starts_with("It is a tie"), "{factor}");
    }
}

#[test]
fn a_joint_search_names_no_winner_by_where_its_trials_fell() {
    let verdict = |seed: u64, rival: &str| {
        let settings = "problem=spiral&hidden=16&batch=32&steps=200&study.param=all&study.tuning-seeds=1";
        joint(&format!("{settings}&seed={seed}&opt=momentum&{rival}")).tuned.unwrap().verdict
    };
    // These factors move the copy's trials between the original's.
    let copies =
        [(1, "3"), (1, "0.5"), (101, "30"), (101, "0.2")].map(|(seed, factor)| verdict(seed, &copy(factor)));
    assert!(copies.iter().all(|verdict| verdict.winner.is_none()), "{copies:?}");
    assert!(copies.iter().any(|verdict| verdict.sentence.contains("another search")), "{copies:?}");
    assert_eq!(verdict(1, &copy("0")).winner, Some(0));
}

#[test]
fn a_racer_that_equal_gradients_leave_few_steps_is_scored_where_it_ends() {
    let score = |racers: &str, count: &str, steps: u64| {
        plan(&format!("steps={steps}&{racers}&study.kind=compare&study.count={count}")).unwrap().metric()
    };
    assert_eq!(score("opt=rmsprop&opt=newton", "gradients", 2000), Metric::Test);
    assert_eq!(score("opt=rmsprop&opt=soap", "seconds", 2000), Metric::Test);
    assert_eq!(score("opt=rmsprop&opt=newton", "steps", 2000), Metric::Train);
    assert_eq!(score("opt=rmsprop&opt=adam", "gradients", 200), Metric::Train);
    assert_eq!(score("opt=rmsprop&opt=psgd", "gradients", 10_000), Metric::Train);
}

#[test]
fn a_study_gives_the_reason_why_a_racer_stopped() {
    let racers = format!("opt=adam&{}", rule("w = w - lr * matrix_power(g @ transpose(w), 2) @ g"));
    let comparison = run(&format!("hidden=3&steps=5&{racers}&study.kind=compare&study.seeds=2"));
    assert!(Document::of(&comparison).plain_text().contains("is not symmetric"));
    let found =
        suite(&run(&format!("{racers}&study.kind=suite&study.workloads=noisy&study.trials=2&study.seeds=2")));
    assert!(found.workloads[0].racers[1].reason.as_ref().unwrap().contains("is not symmetric"));
}

#[test]
fn a_joint_search_nears_the_best_that_the_closed_form_gives() {
    // One step from x = 1 ends at (1 - 2 lr gain)², so the best trial has the product nearest to a half.
    let rule = rule(
        "param lr = 0.1\nparam gain = 1  # tune 2..8\nparam idle = 3  # tune off\nw = w - lr * gain * g",
    );
    let found = joint(&format!(
        "problem=landscape&formula=x^2&start=1,0&steps=1&{rule}&study.param=all&study.seeds=2"
    ));
    let search = &found.searches[0];
    assert_eq!(
        (search.trials.len(), search.ranges["gain"], search.ranges.get("idle")),
        (40, [2.0, 8.0], None)
    );
    let mut lowest = f64::INFINITY;
    for trial in &search.trials[1..] {
        let [lr, gain] = ["lr", "gain"].map(|name| trial.values[name].parse::<f64>().unwrap());
        let height = (1.0 - 2.0 * lr * gain) * (1.0 - 2.0 * lr * gain);
        assert!(
            (2.0..=8.0).contains(&gain) && (trial.score - height).abs() < 1e-5 * (1.0 + height),
            "{trial:?}"
        );
        lowest = lowest.min(trial.score);
    }
    assert!(search.trials.is_sorted_by(|a, b| a.best_so_far >= b.best_so_far));
    assert!(lowest < 0.05 && found.best[0].cost <= lowest, "{:?}", found.best);
}

#[test]
fn a_range_that_a_rule_misstates_is_explained() {
    for (comment, expected) in [
        ("tune 1..0.1", "is no range for `lr`"),
        ("tune 0.1 to 1", "Join two numbers with `..`"),
        ("tune -1..1", "`lr` must be"),
    ] {
        let rule = rule(&format!("param lr = 0.1  # {comment}\nw = w - lr * g"));
        let message = plan(&format!("{rule}&study.kind=suite")).err().unwrap().message;
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn every_built_in_method_can_take_every_trial() {
    for method in magrad::optimizer::BUILTINS.iter() {
        let found = joint(&format!(
            "problem=ravine&steps=3&opt={}&study.param=all&study.seeds=2&study.tuning-seeds=1",
            method.name
        ));
        assert_eq!(found.searches[0].trials.len(), 40, "{}", method.name);
    }
}

#[test]
fn a_rescaled_copy_ties_and_a_frozen_racer_is_last() {
    let racers = format!("opt=momentum&{}&{}", copy("100"), copy("0"));
    let study = run(&format!(
        "{racers}&study.kind=suite&study.workloads=noisy,ill-conditioned&study.trials=8&study.seeds=7"
    ));
    let found = suite(&study);
    assert_eq!(found.racers.iter().map(|racer| racer.mean_rank).collect::<Vec<_>>(), [1.5, 1.5, 3.0]);
    assert_eq!(found.verdict.winner, None);
    let runs_of = |racer| study.runs().filter(|(job, _)| job.entrant.racer == racer).count();
    assert_eq!([runs_of(1), runs_of(2)], [runs_of(0); 2]);
    for racer in found.workloads.iter().flat_map(|contest| &contest.racers) {
        let opened = &race(&study, racer.opening.as_ref().unwrap())[0];
        assert_eq!((&opened.opt, opened.score.unwrap_or(f64::INFINITY)), (&racer.opt, racer.effort));
    }
}

#[test]
fn effort_is_in_gradients_unless_steps_are_asked_for() {
    let twice =
        rule("param lr = 0.1\nparam weight_decay = 0\nw = w - lr * (gradient_at(w) + weight_decay * w)");
    let most_steps = |count: &str| {
        let mut study = plan(&format!("{twice}&study.kind=suite&study.workloads=noisy{count}")).unwrap();
        let job = study.next_job().unwrap();
        outcome(&study, &job).steps
    };
    assert_eq!(
        [most_steps(""), most_steps("&study.count=steps")],
        [WORKLOADS[0].budget / 2, WORKLOADS[0].budget]
    );
}

#[test]
fn each_budget_is_what_its_procedure_gives() {
    for workload in WORKLOADS {
        let experiment = Link::parse(workload.settings).unwrap().experiment;
        let weights = Layer::weight_count(experiment.checked_problem().unwrap().layers());
        let steps = (200_000_000 / (weights * experiment.problem.batch) as u64).min(4000);
        assert_eq!(workload.budget, steps - steps % 10_u64.pow(steps.ilog10()), "{}", workload.name);
    }
}

/// A whole suite in which nothing is trained: `step` says when each run arrives, and `None` that it diverges.
fn staged(link: &str, mut step: impl FnMut(&Job) -> Option<f64>) -> Study {
    let mut short = plan("problem=circle&hidden=1&batch=1&steps=1&opt=sgd").unwrap();
    let model = short.next_job().map(|job| outcome(&short, &job)).unwrap();
    let mut study = plan(&format!("{link}&study.kind=suite&study.count=steps")).unwrap();
    while let Some(job) = study.next_job() {
        let (step, mut run) = (step(&job), Run { seed: job.seed, lowest_test: Some(0.001), ..model.clone() });
        run.report.score = step.filter(|step| step.is_finite());
        run.report.outcome = if step.is_some() { Outcome::Ok } else { Outcome::Diverged };
        study.record(job, run);
    }
    assert!(study.is_complete());
    study
}

#[test]
fn a_racer_that_diverges_ranks_last_with_the_reason() {
    let study = staged("opt=adam&opt=sgd&opt=lion&study.trials=8", |job| {
        [Some(10.0), None, Some(f64::INFINITY)][job.entrant.racer]
    });
    let found = suite(&study);
    assert_eq!(found.racers.iter().map(|racer| racer.mean_rank).collect::<Vec<_>>(), [1.0, 3.0, 2.0]);
    assert!(found.verdict.winner == Some(0) && found.verdict.sentence.contains("8 small workloads"));
    assert!(Document::of(&study).plain_text().contains("SGD diverged on 15 of 15 seeds"));
}

#[test]
fn a_trial_that_is_lucky_on_the_tuning_seed_is_not_chosen() {
    // A larger step arrives sooner, but one past 0.6 diverges on every other seed, though not on the tuning seed.
    let rule = rule("param lr = 0.1  # tune 0.1..1\nw = w - lr * g");
    let study = staged(&format!("{rule}&study.workloads=noisy&study.trials=12"), |job| {
        let lr: f64 = job.entrant.changes.get("lr").map_or(0.1, |lr| lr.parse().unwrap());
        (lr <= 0.6 || job.seed % 2 == 1).then_some((100.0 / lr).round())
    });
    let Contest { racers, searches, .. } = &suite(&study).workloads[0];
    let scores = searches[0].trials.iter().map(|trial| trial.score);
    let (lucky, safe): (Vec<f64>, Vec<f64>) = scores.partition(|&steps| steps < 100.0 / 0.6);
    assert!(!lucky.is_empty());
    assert_eq!(racers[0].efforts, [safe.into_iter().fold(f64::INFINITY, f64::min); 15]);
}

#[test]
fn a_racer_too_large_for_a_workload_ranks_last_with_the_reason() {
    let lines: String = (0..60)
        .map(|_| "\na = eigenvectors(eigenvectors(eigenvectors(eigenvectors(eigenvectors(a)))))")
        .collect();
    let heavy = rule(&format!("param lr = 0.1\na = g @ transpose(g){lines}\nw = w - lr * a @ g"));
    let study =
        staged(&format!("hidden=2&{heavy}&opt=sgd&study.workloads=zebra&study.trials=2"), |_| Some(5.0));
    let racer = &suite(&study).workloads[0].racers[0];
    assert!(racer.rank == 2.0 && racer.reason.as_ref().unwrap().contains("would take too long"), "{racer:?}");
}

#[test]
fn in_any_suite_a_winner_has_earned_it() {
    let (mut rng, mut winners) = (Xoshiro256PlusPlus::seed_from_u64(2), 0);
    for _ in 0..24 {
        let (trials, seeds) = ([3, 8, 8, 8][rng.random_range(0..4)], [3, 9, 9, 9][rng.random_range(0..4)]);
        let paces: [f64; 3] =
            std::array::from_fn(|_| [20.0, 100.0, 101.0, 900.0, 900.0][rng.random_range(0..5)]);
        let link = format!("opt=adam&opt=sgd&opt=lion&study.trials={trials}&study.seeds={seeds}");
        let study = staged(&link, |job| {
            let step = (paces[job.entrant.racer] * rng.random_range(0.7..1.4)).round();
            (job.detail == Detail::Final || rng.random_bool(0.99)).then_some(if step > 1000.0 {
                f64::INFINITY
            } else {
                step
            })
        });
        let found = suite(&study);
        for contest in &found.workloads {
            assert_eq!(contest.racers.iter().map(|racer| racer.rank).sum::<f64>(), 6.0, "{link}");
        }
        assert_eq!(study.caveat().is_some(), trials == 3 || seeds == 3);
        assert!(!Document::of(&study).plain_text().contains("NaN"), "{link}");
        let Some(winner) = found.verdict.winner else { continue };
        let is_far_slower = |rival: usize| rival == winner || paces[rival] > 2.0 * paces[winner];
        assert!(study.caveat().is_none() && (0..3).all(is_far_slower), "{paces:?}: {:?}", found.verdict);
        assert!(found.verdict.sentence.contains(&format!("{:.2}", found.racers[winner].mean_rank)));
        winners += 1;
    }
    assert!(winners >= 3, "{winners}");
}
