//! A racer's own batch, initialisation and activation.

use magrad::classroom::Assignment;
use magrad::experiment::{Experiment, Link};
use magrad::export::trained::write_npz;
use magrad::optimizer::OptimizerSpec;
use magrad::race::{Metric, Race, Recording, RunReport};
use rand::prelude::*;

fn experiment(link: &str) -> Experiment {
    Link::parse(link).unwrap().experiment
}

fn start(link: &str) -> Race {
    Race::new(experiment(link), Recording::Everything).unwrap()
}

#[test]
fn a_racer_runs_as_it_would_with_its_settings_for_the_whole_race() {
    let mut rng = rand::rngs::Xoshiro256PlusPlus::seed_from_u64(3);
    for case in 0..40 {
        let mut pick = |choices: &[&'static str]| *choices.choose(&mut rng).unwrap();
        let data =
            pick(&["problem=zebra", "problem=hills&samples=50", "problem=modular&modulus=7", "samples=700"]);
        let base = format!("{data}&hidden={}&steps=25&seed={case}", pick(&["6", "5,3", "none"]));
        let opt = pick(&["sgd", "adam", "lbfgs", "psgd", "schedule-free"]);
        let mut own = vec![
            pick(&["", "batch=1", "batch=7", "batch=600"]),
            pick(&["", "init=he", "init=xavier"]),
            pick(&["", "activation=relu", "activation=gelu", "activation=sine"]),
        ];
        own.retain(|setting| !setting.is_empty());
        let link = format!("{base}&opt=adam&opt={opt}:{}&opt=sgd:batch=3&opt=rmsprop", own.join(","));

        // It is cut into the smallest pieces and rewound, among racers that share the race's batches.
        let mut mixed = start(&Link::parse(&link).unwrap().to_fragment());
        for step in [20, 9, 25] {
            while !mixed.advance(step, 1) {}
        }
        let alone = [format!("opt={opt}&{}", own.join("&")), "opt=rmsprop".into()];
        for (place, settings) in [1, 3].into_iter().zip(alone) {
            let mut alone = start(&format!("{base}&{settings}"));
            alone.finish();
            let numbers = |race: &mut Race, place| {
                let report = RunReport {
                    label: String::new(),
                    opt: String::new(),
                    score: None,
                    ..race.run_report(place, true)
                };
                (report, race.racers()[place].history().tests().to_vec(), race.next_gradient(place))
            };
            assert_eq!(numbers(&mut mixed, place), numbers(&mut alone, 0), "{link}");
        }
    }
}

#[test]
fn its_predictions_come_from_its_own_network() {
    let predictions = |link: &str| {
        let mut race = start(&format!("hidden=4&steps=5&{link}"));
        race.finish();
        let mut bytes = std::io::Cursor::new(Vec::new());
        write_npz(&mut bytes, &race.link(), &race).unwrap();
        let mut file = zip::ZipArchive::new(bytes).unwrap();
        ["predictions.npy", "activation.npy"].map(|name| file.by_name(name).unwrap().crc32())
    };
    assert_eq!(predictions("opt=adam:activation=relu"), predictions("opt=adam&activation=relu"));
}

#[test]
fn labels_always_say_what_differs_and_an_own_batch_is_scored_by_test() {
    let race = start("opt=SGD:Batch=1e1&opt=adam:activation=ReLU,init=he&opt=rmsprop");
    assert_eq!(
        race.experiment().racer_labels(),
        ["SGD (batch=10)", "Adam (init=he, activation=relu)", "RMSProp"]
    );
    assert_eq!(race.judge().metric, Metric::Test);
    assert_eq!(start("opt=adam:init=he").judge().metric, Metric::Train);
    assert_eq!(start("samples=200&opt=sgd:batch=1").judge().metric, Metric::EarlyStopped);
}

#[test]
fn a_rules_own_parameter_comes_first() {
    let own = OptimizerSpec::parse("sgd:batch=5,init=he").unwrap();
    let mut typed = own.with_rule("param lr = 0.1\nparam batch = 2\nw = w - lr * g / batch").unwrap();
    typed.apply("batch=0.5").unwrap();
    assert_eq!((typed.get("batch"), typed.own().batch), (Some(0.5), None));
    assert_eq!(typed.to_string(), "custom:lr=0.1,batch=0.5,init=he");
}

#[test]
fn bad_own_settings_are_refused_with_the_cause() {
    for (link, expected) in [
        ("opt=sgd:batch=0", "batch: `0` is not allowed; it takes a whole number from 1"),
        ("opt=sgd:batch=2.5", "a whole number"),
        ("opt=sgd:activation=rellu", "Did you mean `relu`?"),
        ("opt=sgd:bach=1", "Did you mean `batch`?"),
        ("problem=ravine&opt=sgd:batch=1", "`batch=1` has no effect on a landscape"),
        ("opt=sgd:batch=1&edit=1@5:batch=2", "`batch` cannot change in mid-run"),
        ("opt=sgd&edit=1@5:init=he", "`init` cannot change in mid-run"),
    ] {
        let message = Link::parse(link).and_then(|link| link.experiment.validate()).unwrap_err().message;
        assert!(message.contains(expected), "{link}: {message}");
    }
}

#[test]
fn an_assignments_locks_hold_a_racers_own_settings() {
    let departures = |class: &str, handed: &str| {
        let link = Link::parse(&format!("opt=sgd:batch=1&opt=adam&{class}")).unwrap();
        Assignment::from_link(&link).unwrap().departures(&experiment(handed))
    };
    let locks = "class.lock=batch,activation";
    for allowed in ["opt=sgd:lr=1,batch=1&opt=adam:init=he", "opt=lion:batch=100"] {
        assert!(departures(locks, allowed).is_empty(), "{allowed}");
    }
    assert_eq!(departures(locks, "opt=sgd"), ["racer 1 has batch=100, not 1"]);
    assert_eq!(departures(locks, "opt=adam:batch=1"), ["racer 1 has batch=1, not 100"]);
    assert_eq!(departures("class.lock=setup", "opt=lion:init=he"), ["racer 1 has init=he, not paper"]);
    assert_eq!(
        departures(locks, "opt=custom:activation=relu&rule=w-=g"),
        ["racer 1 has activation=relu, not tanh"]
    );
}
