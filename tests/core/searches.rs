//! The methods with a line search, against PyTorch, Optax and NumPy.

use std::collections::BTreeMap;

use magrad::experiment::Link;
use magrad::network::Layer;
use magrad::optimizer::{Finding, OptimizerSpec, Step};
use magrad::plot::race::{CostView, cost_chart};
use magrad::plot::{Along, Timeline};
use magrad::race::{Race, Recording};

use crate::optimizers::{WIDTHS, first_weights, network};

const NAMES: [&str; 3] = ["line-search", "lbfgs", "newton"];

fn start(link: &str) -> Race {
    Race::new(Link::parse(link).unwrap().experiment, Recording::Everything).unwrap()
}

fn finished(link: &str) -> Race {
    let mut race = start(link);
    race.finish();
    race
}

#[test]
fn each_follows_its_reference() {
    let fixture: BTreeMap<String, BTreeMap<u64, Vec<f32>>> =
        serde_json::from_str(include_str!("../fixtures/searches.json")).unwrap();
    let mut gaps = Vec::new();
    for (text, expected) in &fixture {
        let (spec, steps) = (OptimizerSpec::parse(text).unwrap(), *expected.keys().last().unwrap());
        let (mut optimizer, mut weights) = (spec.build(&Layer::stack(&WIDTHS), 1, steps), first_weights());
        for t in 1..=steps {
            let mut batch = network(if spec.name() == "lbfgs" { 1 } else { t });
            let (before, mut gradient) = (weights.clone(), weights.clone());
            let step = Step { t, weights: &before, cost: batch(&before, &mut gradient), gradient: &gradient };
            optimizer.update_on(&step, batch, &mut weights).unwrap();
            let Some(expected) = expected.get(&t) else { continue };
            let gap =
                weights.iter().zip(expected).map(|(a, b)| (a - b).abs()).max_by(f32::total_cmp).unwrap();
            gaps.push((gap, text, t));
        }
    }
    assert!(gaps.iter().all(|gap| gap.0 < 3e-4), "{gaps:?}");
    assert!(NAMES.iter().all(|name| fixture.keys().any(|text| text.starts_with(name))));
}

#[test]
fn curvature_reaches_rosenbrocks_minimum_and_stays() {
    for (name, steps) in [("lbfgs", 79), ("newton", 49)] {
        let mut race = start(&format!("problem=rosenbrock&steps=300&opt={name}"));
        for step in [steps, 300] {
            race.advance_to(step);
            let place = race.racers()[0].weights();
            assert!(place.iter().all(|at| (at - 1.0).abs() < 1e-5), "{name} is at {place:?} at step {step}");
        }
    }
}

#[test]
fn without_noise_the_cost_never_rises_whatever_the_step_size() {
    let problems = [
        "problem=beale",
        "problem=saddle",
        "problem=rastrigin",
        "problem=ravine&condition=1e6",
        "problem=landscape&formula=abs(x)%2Babs(y)",
        "problem=landscape&formula=x-log(x)%2By^2&start=5,1",
        "hidden=5,3&samples=20&activation=relu",
    ];
    for problem in problems {
        for opt in NAMES.iter().flat_map(|name| [name.to_string(), format!("{name}:lr=1000")]) {
            let race = finished(&format!("{problem}&steps=60&opt={opt}"));
            let (racer, case) = (&race.racers()[0], format!("{opt} on {problem}"));
            let costs = racer.history().costs();
            assert_eq!((racer.stop(), racer.warning()), (None, None), "{case}");
            assert!(costs.is_sorted_by(|a, b| a >= b) && costs[59] < costs[0], "{case}: {costs:?}");
        }
    }
}

#[test]
fn a_step_keeps_to_its_stated_evaluations() {
    for (opt, most_gradients, most_costs) in [
        ("line-search:lr=1e9,shrink=0.9", 1, 25),
        ("lbfgs:lr=1e12,c2=0", 26, 0),
        ("newton:lr=1e12,iterations=3", 7, 25),
    ] {
        let counts = finished(&format!("hidden=5,3&steps=1&opt={opt}")).racers()[0].history().counts();
        assert!(counts.gradients <= most_gradients && counts.costs <= most_costs, "{opt}: {counts:?}");
        assert!(counts.costs == 25 || counts.gradients > 10, "{opt} was not pushed: {counts:?}");
        assert_eq!(counts.examples, 100 * (counts.gradients + counts.costs));
    }
}

#[test]
fn the_gradient_axis_ends_at_what_each_racer_spent() {
    let race = finished("hidden=5&steps=90&opt=lbfgs:c2=0.2&opt=newton&opt=sgd&stop=2@4");
    let timeline = Timeline { along: Along::Gradients, ..Timeline::default() };
    let chart = cost_chart(&race, &CostView { timeline, ..CostView::default() });
    let spent: Vec<f64> = race.racers().iter().map(|it| it.history().counts().gradients as f64).collect();
    let ends: Vec<f64> = chart.series.iter().map(|series| series.line.last().unwrap()[0]).collect();
    assert_eq!((ends, chart.x.range), (spent.clone(), Some([0.0, spent[0]])));
    assert!(spent[0] > 180.0 && spent[2] == 90.0, "{spent:?}");
}

#[test]
fn a_search_is_explained_as_its_trials() {
    // Along the gradient (8, 0) of 4x² at x = 1, a step of size s costs 4 (1 - 8s)².
    let race = start("problem=landscape&formula=4*x^2&start=1,0&opt=line-search:lr=0.75,c1=0.25");
    let lines = race.explain(0, 0).lines;
    let search = lines.iter().find_map(|line| line.search.as_ref()).unwrap();
    let trials: Vec<_> = search.trials.iter().map(|trial| (trial.size, trial.cost, trial.finding)).collect();
    let (no, yes) = (Finding::TooHigh, Finding::Accepted);
    assert_eq!(trials, [(0.75, 100.0, no), (0.375, 16.0, no), (0.1875, 1.0, yes)]);
    assert_eq!((search.cost, search.slope, search.needed_slope, search.size), (4.0, -64.0, -16.0, 0.1875));
    assert_eq!(lines.last().unwrap().value, -0.5);
}

#[test]
fn a_schedule_shortens_the_step_that_was_found() {
    for name in NAMES {
        let moved = |settings: &str| {
            let race = finished(&format!("problem=himmelblau&start=0,0&steps=1&opt={name}:{settings}"));
            race.racers()[0].weights()[0]
        };
        assert!(moved("") != 0.0 && moved("warmup=4") == moved("") / 4.0, "{name}");
    }
}

#[test]
fn edits_and_pauses_give_the_bits_of_a_straight_run() {
    let link = "hidden=30,20&batch=300&steps=12&opt=lbfgs&opt=newton:iterations=3&opt=line-search";
    let edited = format!("{link}&edit=1@6:history=2&edit=2@6:damping=5&edit=3@6:lr=0.001");
    let fingerprints = |race: &Race| race.racers().iter().map(|it| it.fingerprint()).collect::<Vec<_>>();
    let mut race = finished(link);
    let unedited = fingerprints(&race);
    race.revise(Link::parse(&edited).unwrap().experiment).unwrap();
    while !race.advance(12, 1) {}
    assert_eq!(fingerprints(&race), fingerprints(&finished(&edited)));
    assert!(fingerprints(&race).iter().zip(&unedited).all(|(edited, plain)| edited != plain));
}

#[test]
fn a_long_history_counts_towards_the_memory_limit() {
    let check = |racer: &str| Link::parse(&format!("hidden=1500,1500&{racer}"))?.experiment.validate();
    assert!(check("opt=lbfgs:history=5").is_ok());
    for racer in ["opt=lbfgs:history=100", "opt=lbfgs:history=5&edit=1@10:history=100"] {
        assert!(check(racer).unwrap_err().message.contains("MiB of memory"), "{racer}");
    }
    assert!(check("opt=lbfgs:history=101").unwrap_err().message.contains("from 1 to 100"));
}

#[test]
fn they_say_when_noise_defeats_them() {
    for name in NAMES {
        let warning = |problem: &str| {
            let mut race = finished(&format!("{problem}&steps=150&opt={name}"));
            let report = race.run_report(0, false);
            let advice = report.outcome.advice(&race.racers()[0]);
            assert_eq!(advice.is_some(), report.warning.is_some(), "{name} on {problem}");
            race.advance_to(0);
            assert_eq!(race.racers()[0].warning(), None);
            report.warning.unwrap_or_default()
        };
        assert!(warning("hidden=8&batch=2").contains("batch noise"), "{name}");
        assert!(warning("problem=ravine&gradient-noise=3").contains("gradient noise"), "{name}");
        assert_eq!(warning("hidden=8&batch=500"), "", "{name}");
    }
}
