//! Sharpness, a rule's names, the charts' axes and `--measure`.

use magrad::experiment::Link;
use magrad::optimizer::BUILTINS;
use magrad::plot::measure::{Lines, measure_chart};
use magrad::plot::race::{CostView, cost_chart};
use magrad::plot::{Along, Timeline};
use magrad::race::{Measure, Race, Recording};
use serde_json::Value;

use crate::command::magrad_in;

fn race(link: &str) -> Race {
    Race::new(Link::parse(link).unwrap().experiment, Recording::Everything).unwrap()
}

fn measured(link: &str, name: &str) -> (Race, Measure) {
    let mut race = race(link);
    let measure = Measure::find(name, &race.experiment().racers).unwrap();
    race.watch(&measure);
    race.finish();
    (race, measure)
}

/// The first racer's.
fn values(link: &str, name: &str) -> Vec<f64> {
    let (race, measure) = measured(link, name);
    race.racers()[0].history().readings(&measure).iter().map(|reading| reading.value).collect()
}

#[track_caller]
fn assert_close(found: &[f64], expected: &[f64]) {
    let is_close = |(found, expected): (&f64, &f64)| (found - expected).abs() <= 1e-3 * expected.abs() + 1e-9;
    assert!(
        found.len() == expected.len() && found.iter().zip(expected).all(is_close),
        "{found:?}, not {expected:?}"
    );
}

#[test]
fn sharpness_is_the_largest_eigenvalue_of_pytorchs_hessian() {
    let cases: Vec<Value> = serde_json::from_str(include_str!("../fixtures/sharpness.json")).unwrap();
    let number = |case: &Value, key: &str| case[key].as_f64().unwrap();
    assert!(cases.iter().any(|case| -number(case, "smallest") > number(case, "largest")));
    let last = |case: &Value| *values(case["link"].as_str().unwrap(), "sharpness").last().unwrap();
    let (found, expected): (Vec<_>, Vec<_>) =
        cases.iter().map(|it| (last(it), number(it, "largest"))).unzip();
    assert_close(&found, &expected);
}

#[test]
fn a_landscapes_sharpness_has_its_closed_form() {
    for (landscape, expected) in [
        ("ravine", 10.0),
        // The Hessian is [[802, -400], [-400, 200]].
        ("rosenbrock&start=1,1", 501.0 + libm::hypot(301.0, 400.0)),
        ("landscape&formula=x^2-50*y^2", 2.0),
        ("landscape&formula=-x^2-5*y^2", -2.0),
        ("landscape&formula=x-y", 0.0),
        ("landscape&formula=abs(x)%2B3*y^2&start=0,1", 6.0),
        ("landscape&formula=abs(x-1)%2B3*y^2&start=1.0000001,1", 6.0),
    ] {
        assert_close(
            &values(&format!("problem={landscape}&steps=1&opt=sgd:lr=0"), "sharpness"),
            &[expected; 2],
        );
    }
}

#[test]
fn full_batch_descent_rises_to_the_edge_of_stability_and_stays_there() {
    let link = "problem=formula&formula=sin(4*x1)*cos(3*x2)&samples=100&batch=100&hidden=32,32&steps=4000&opt=sgd:lr=0.1";
    let sharpness = values(link, "sharpness");
    assert!(sharpness[1] < 18.0, "{sharpness:?}");
    assert!(sharpness[sharpness.len() - 75..].iter().all(|it| (18.5..22.0).contains(it)), "{sharpness:?}");
}

#[test]
fn a_bound_is_where_a_quadratic_turns_unstable() {
    for opt in ["sgd", "sgd:weight_decay=3", "momentum", "momentum:momentum=0.5", "nesterov:weight_decay=2"] {
        let bound = values(&format!("problem=ravine&steps=1&opt={opt}"), "stability_bound")[0];
        let grows = |sharpness: f64| {
            let link = format!("problem=landscape&formula={sharpness}/2*x^2&start=1,0&steps=500&opt={opt}");
            *values(&link, "weight_norm").last().unwrap() > 1.0
        };
        assert!(grows(1.02 * bound) && !grows(0.98 * bound), "{opt}");
    }
}

#[test]
fn the_step_size_and_its_bound_follow_schedules_and_edits() {
    let link = "problem=ravine&steps=4&opt=sgd:lr=0.1,schedule=linear&edit=1@2:lr=0.04";
    assert_close(&values(link, "lr"), &[0.1, 0.075, 0.02, 0.01]);
    assert_close(&values(link, "stability_bound"), &[20.0, 20.0, 2.0 / 0.075, 100.0, 200.0]);
    assert_close(&values("steps=2&hidden=2&opt=psgd:lr=0.03", "lr"), &[0.03; 2]);
}

#[test]
fn a_rules_names_have_the_values_of_their_step() {
    // The gradient is (3, 4) everywhere, whose root mean square is 5 / √2.
    let slope = "problem=landscape&formula=3*x%2B4*y&steps=3";
    let size = 5.0 / 2_f64.sqrt();
    assert_close(&values(&format!("{slope}&opt=momentum"), "m"), &[size, 1.9 * size, 2.71 * size]);
    assert_close(&values(&format!("{slope}&opt=adam"), "m_hat"), &[size; 3]);
    let typed = format!("{slope}&opt=custom&rule=param lr = 1%0Ar = -t * mean(g)%0Aw = w - lr * g");
    assert_close(&values(&typed, "rule.r"), &[-3.5, -7.0, -10.5]);
}

#[test]
fn no_measure_changes_any_optimizers_run() {
    for method in BUILTINS.iter() {
        let link = format!("hidden=3,2&samples=16&batch=8&steps=12&opt={}", method.name);
        let [mut plain, mut watched] = [race(&link), race(&link)];
        watched.advance_to(5);
        let measures = Measure::offered(&watched.experiment().racers);
        measures.iter().for_each(|measure| watched.watch(measure));
        while !watched.advance(12, 0) {}
        plain.finish();
        let racer = &watched.racers()[0];
        for measure in measures.iter().filter(|measure| watched.left_out(measure).is_none()) {
            let last = racer.history().readings(measure).last().map(|reading| reading.step);
            assert_eq!(last, Some(racer.step()), "{} of {}", measure.name, method.name);
        }
        measures.iter().for_each(|measure| watched.unwatch(measure));
        assert_eq!(watched.report(true), plain.report(true), "{}", method.name);
        assert_eq!(watched.racers()[0].history().counts(), plain.racers()[0].history().counts());
    }
}

#[test]
fn turning_measures_on_and_off_leaves_no_gap() {
    let link = "hidden=3&samples=16&batch=8&steps=500&opt=adam&opt=sgd";
    let expected = ["m", "sharpness", "update_norm"].map(|name| measured(link, name));
    let mut race = race(link);
    for turn in 0..60 {
        let measure = &expected[turn * turn % 7 % 3].1;
        if race.watched().contains(measure) {
            race.unwatch(measure)
        } else {
            race.watch(measure)
        }
        race.advance(turn as u64 * 137 % 500, turn as u64 % 5 * 1_000_000);
    }
    expected.iter().for_each(|(_, measure)| race.watch(measure));
    race.finish();
    for (straight, measure) in &expected {
        for (racer, other) in race.racers().iter().zip(straight.racers()) {
            assert_eq!(racer.history().readings(measure), other.history().readings(measure));
            assert_eq!(racer.history().tests(), other.history().tests());
        }
    }
}

#[test]
fn sharpness_pauses_and_can_be_given_up() {
    let (mut race, sharpness) = (race("hidden=128,128&opt=sgd"), Measure::named("sharpness").unwrap());
    race.advance_to(0);
    race.watch(sharpness);
    assert!((0..200).all(|_| !race.advance(0, 0)) && race.is_measuring());
    race.unwatch(sharpness);
    assert!((0..5).any(|_| race.advance(0, 0)));
}

#[test]
fn charts_show_bounds_layers_and_depth() {
    let link = "hidden=4,3&samples=16&steps=50&opt=sgd&opt=adam";
    let lines = |name, lines| {
        let (race, measure) = measured(link, name);
        measure_chart(&race, &measure, lines, &Timeline::default()).series
    };
    let labels = |name, kind| lines(name, kind).into_iter().map(|series| series.label).collect::<Vec<_>>();
    assert_eq!(labels("sharpness", Lines::Depth), ["SGD", "Adam", "SGD stability bound"]);
    assert_eq!(labels("v", Lines::Racers), ["Adam"]);
    assert_eq!(labels("weight_norm", Lines::Layers(1)), ["layer 1", "layer 2", "layer 3"]);
    let squares: f64 = lines("weight_norm", Lines::Depth)[0].line.iter().map(|[_, norm]| norm * norm).sum();
    assert_close(&[squares.sqrt()], &values(link, "weight_norm")[50..]);
}

#[test]
fn an_axis_counts_examples_and_a_zoom_shows_single_steps() {
    let mut race = race("hidden=3&batch=8&steps=2000&opt=sgd&opt=sam");
    race.finish();
    let chart = |timeline| cost_chart(&race, &CostView { timeline, ..CostView::default() });
    let examples = chart(Timeline { along: Along::Examples, log: true, ..Timeline::default() });
    assert_eq!((examples.x.range, examples.x.log), (Some([8.0, 32_000.0]), true));
    assert_eq!(examples.series[0].line.last().unwrap()[0], 16_000.0);

    let zoomed = chart(Timeline { zoom: Some([1000.0, 1050.0]), ..Timeline::default() });
    let costs = race.racers()[0].history().costs();
    let expected: Vec<_> = (1000..=1050).map(|step| [step as f64, f64::from(costs[step - 1])]).collect();
    assert_eq!(zoomed.series[0].line, expected);
    assert_eq!(
        chart(Timeline { zoom: Some([3000.0, 4000.0]), ..Timeline::default() }).x.range,
        Some([0.0, 2000.0])
    );
}

#[test]
fn the_command_writes_measures_to_every_output() {
    let folder = tempfile::tempdir().unwrap();
    let run = |flags: &str| {
        magrad_in(folder.path(), &format!("run problem=ravine&steps=333&opt=sgd&opt=adam {flags}"))
    };
    let (code, printed, notes) =
        run("--measure sharpness,v,r,accuracy --json --csv steps.csv --plot race.svg");
    assert_eq!(code, 0, "{notes}");
    assert!(notes.contains("SGD is left out of v") && notes.contains("No racer has accuracy"), "{notes}");
    let report: Value = serde_json::from_str(&printed).unwrap();
    let names =
        |run: usize| report["runs"][run]["measures"].as_object().unwrap().keys().cloned().collect::<Vec<_>>();
    assert_eq!([names(0).join(","), names(1).join(",")], ["r,sharpness", "r,sharpness,v"]);
    let last = report["runs"][1]["measures"]["v"].as_array().unwrap().last().unwrap();
    assert_eq!(last[0], 333);

    let read = |name| std::fs::read_to_string(folder.path().join(name)).unwrap();
    let csv = read("steps.csv");
    assert!(csv.lines().next().unwrap().ends_with("label,test_cost,sharpness,v,accuracy"));
    assert_eq!(csv.lines().last().unwrap().rsplit(',').nth(1).unwrap().parse().ok(), last[1].as_f64());
    assert!(read("race.svg").contains("SGD stability"));
    assert!(run("--measure lr").1.contains("Last lr") && !run("--json").1.contains("measures"));

    let (code, _, refusal) = run("--measure sharpnes");
    assert!(code == 2 && refusal.contains("Did you mean `sharpness`?") && refusal.contains("update_norm"));
    assert!(refusal.contains("m_hat"), "{refusal}");
}
