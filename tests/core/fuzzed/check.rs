//! What must hold for any input at all. The fuzzer and the tests of its kept inputs share this.

use magrad::experiment::{Experiment, Link, Reading};
use magrad::export::experiment_file::ExperimentFile;
use magrad::export::pytorch::optimizer_class;
use magrad::formula::{Formula, Scratch};
use magrad::import::{RawTable, ReadOptions};
use magrad::network::Layer;
use magrad::optimizer::{OptimizerSpec, Rule};
use magrad::problem::{ProblemKind, Table};
use magrad::race::{Race, Recording};
use magrad::study::Study;

/// The first byte picks the parser for the rest. Nothing means that the input was refused.
pub fn check(input: &[u8]) -> Option<()> {
    let (parser, bytes) = input.split_first()?;
    let text = String::from_utf8_lossy(bytes);
    match parser {
        b'L' => link(Link::parse_with(&text, Reading { despite_damage: true, ..Reading::default() }).ok()?),
        b'R' => rule(&text),
        b'F' => formula(&text),
        b'T' => table(bytes),
        b'E' => link(ExperimentFile::read(bytes).ok()?.open().ok()?),
        _ => None,
    }
}

fn link(link: Link) -> Option<()> {
    let written = link.to_fragment();
    let table: Vec<Table> = link.experiment.problem.table.iter().cloned().collect();
    let read_back = Link::parse_with(&written, Reading { tables: &table, despite_damage: false });
    assert_eq!(read_back.expect("a written link opens").to_fragment(), written);
    drop(magrad::classroom::Assignment::from_link(&link));
    drop(Study::from_link(link.clone()));
    run(link.experiment)
}

fn rule(text: &str) -> Option<()> {
    let printed = Rule::parse(text).ok()?.to_string();
    match Rule::parse(&printed) {
        Ok(again) => assert_eq!(again.to_string(), printed),
        // Printing spells out `-=`, brackets and a missing `lr`, which can carry a rule past a limit on its size.
        Err(mistake) => {
            let limits = ["longer than the limit", "operations.", " deep.", "parameters.", "assignments."];
            assert!(limits.iter().any(|limit| mistake.message.contains(limit)), "{mistake:?} in\n{printed}");
        }
    }
    let optimizer = OptimizerSpec::from_rule(text).ok()?;
    drop(optimizer_class(&optimizer, 100));
    link(Link::parse("hidden=3&batch=2").ok()?.experiment.solo(optimizer).into())
}

fn formula(text: &str) -> Option<()> {
    let formula = Formula::parse(text, &["x", "y"]).ok()?;
    formula.evaluate(&[&[-1.5, 0.0, 1e30], &[2.0, 0.0, -3.0]], &mut [0.0; 3], &mut Scratch::default());
    formula.value_and_gradient([0.5, -2.0]);
    Some(())
}

fn table(bytes: &[u8]) -> Option<()> {
    let table = RawTable::read("fuzzed", bytes, ReadOptions::default()).ok()?;
    let preview =
        table.preview(&table.choices(table.likely_label())).ok().filter(|preview| preview.fault.is_none())?;
    let dataset =
        table.dataset(&preview.choices).and_then(Table::new).expect("a preview with no fault gives a table");
    let mut experiment = Link::parse("hidden=3&batch=2&opt=sgd").ok()?.experiment;
    (experiment.problem.kind, experiment.problem.table) = (ProblemKind::Table, Some(dataset));
    link(experiment.into())
}

/// A few steps forwards and one back, unless the experiment is too large to be quick.
fn run(experiment: Experiment) -> Option<()> {
    if Layer::weight_count(experiment.checked_problem().expect("it was validated").layers()) < 500 {
        let mut race = Race::new(experiment, Recording::Costs).expect("it was validated");
        for step in [3, 1] {
            race.advance(step, 500_000);
        }
        assert!(race.racers().iter().all(|racer| racer.weights().iter().all(|weight| weight.is_finite())));
    }
    Some(())
}
