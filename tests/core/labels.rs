//! A racer has one description, and every output carries it.

use std::collections::BTreeSet;

use magrad::experiment::{Experiment, Link};
use magrad::export::steps::StepsCsv;
use magrad::optimizer::OptimizerSpec;
use magrad::race::{Race, Recording};

fn experiment(link: &str) -> Experiment {
    Link::parse(link).unwrap().experiment
}

#[test]
fn a_label_has_what_tells_namesakes_apart_and_the_changes_that_happen() {
    for (link, expected) in [
        ("opt=magrad&opt=adam&edit=2@200:lr=0.1", ["MAGrad", "Adam (lr=0.1 after step 200)"]),
        ("opt=adam&opt=adam", ["Adam #1", "Adam #2"]),
        ("opt=adam&opt=adam&edit=2@2000:lr=0.1", ["Adam", "Adam (lr=0.1 after step 2,000)"]),
        ("steps=200&opt=adam&opt=adam&edit=2@200:lr=0.1", ["Adam #1", "Adam #2"]),
        ("opt=sgd:lr=1&opt=sgd:lr=2&edit=2@5:clip=3", ["SGD (lr=1)", "SGD (lr=2, then clip=3 after step 5)"]),
        (
            "opt=adam&opt=sgd&edit=2@5:lr=3&edit=2@6:lr=2&edit=2@7:lr=1",
            ["Adam", "SGD (lr=3 after step 5, then 2 more changes)"],
        ),
    ] {
        assert_eq!(experiment(link).racer_labels(), expected, "{link}");
    }
}

#[test]
fn a_study_that_varies_a_parameter_leaves_out_its_changes() {
    let both = experiment("opt=adam:lr=1&opt=adam:lr=2&edit=2@5:lr=3&edit=2@9:beta1=0.5");
    assert_eq!(both.racer_labels_without(["lr"]), ["Adam", "Adam (beta1=0.5 after step 9)"]);
}

#[test]
fn no_title_can_take_a_twins_label() {
    let mut race = experiment("opt=adam&opt=adam");
    race.racers.push(OptimizerSpec::from_rule("# Adam #1\nparam lr = 1\nw = w - lr * g").unwrap().into());
    assert_eq!(race.racer_labels().into_iter().collect::<BTreeSet<_>>().len(), 3);
}

#[test]
fn files_carry_the_change_beside_the_starting_optimizer() {
    let mut race = Race::new(experiment("steps=3&opt=adam&edit=1@2:lr=0.1"), Recording::Costs).unwrap();
    let mut csv = StepsCsv::new(Vec::new(), &race).unwrap();
    csv.advance(&mut race, 3, u64::MAX).unwrap();
    let csv = String::from_utf8(csv.finish().unwrap()).unwrap();
    let row = csv.lines().last().unwrap();
    assert!(row.starts_with("3,1,adam:lr=0.01,") && row.ends_with(",Adam (lr=0.1 after step 2),"), "{row}");

    let json = serde_json::to_value(race.run_report(0, false)).unwrap();
    assert_eq!(json["opt"], "adam:lr=0.01");
    assert_eq!(json["label"], "Adam (lr=0.1 after step 2)");
    assert_eq!(json["edits"], serde_json::json!([{ "step": 2, "param": "lr", "value": 0.1 }]));
}
