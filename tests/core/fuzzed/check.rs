//! What must hold for any input at all. The fuzzer and the tests of its kept inputs share this.

use magrad::classroom::{Assignment, Course, Marking};
use magrad::experiment::{Experiment, Link, Reading};
use magrad::export::experiment_file::ExperimentFile;
use magrad::export::pytorch::optimizer_class;
use magrad::formula::{Formula, Scratch};
use magrad::import::{RawTable, ReadOptions};
use magrad::network::Layer;
use magrad::optimizer::{Objective, OptimizerSpec, Rule, Step, Values};
use magrad::pause::finish;
use magrad::problem::{ProblemKind, Table};
use magrad::race::{Race, Recording};
use magrad::study::Study;

/// The first byte picks the parser for the rest. Nothing means that the input was refused.
pub fn check(input: &[u8]) -> Option<()> {
    let (parser, bytes) = input.split_first()?;
    let text = String::from_utf8_lossy(bytes);
    match parser {
        b'L' => link(Link::parse_with(&text, Reading { despite_damage: true, ..Reading::default() }).ok()?),
        b'H' => hand_ins(&text),
        b'R' => rule(&text),
        b'F' => formula(&text),
        b'T' => table(bytes),
        b'E' => link(ExperimentFile::read(bytes).ok()?.open().ok()?),
        b'C' => course(&text),
        _ => None,
    }
}

fn link(link: Link) -> Option<()> {
    let written = link.to_fragment();
    let table: Vec<Table> = link.experiment.problem.table.iter().cloned().collect();
    let read_back = Link::parse_with(&written, Reading { tables: &table, despite_damage: false });
    assert_eq!(read_back.expect("a written link opens").to_fragment(), written);
    drop(Assignment::from_link(&link));
    drop(Study::from_link(link.clone()));
    run(link.experiment)
}

/// Links among other text, however mail has wrapped them.
fn hand_ins(text: &str) -> Option<()> {
    let task = Link::parse("problem=ravine&steps=100&opt=sgd&class.goal=last_cost<0.05").unwrap();
    let marking = Marking::new(Assignment::from_link(&task).unwrap(), text).ok()?;
    marking.jobs().iter().for_each(|job| drop(Link::parse(job).expect("a hand-in's race opens")));
    drop((marking.summary(), marking.passed_over(), marking.csv()));
    (!marking.jobs().is_empty()).then_some(())
}

fn course(text: &str) -> Option<()> {
    let course = Course::read(text).ok()?;
    assert_eq!(Course::read(&course.write()).expect("a written course opens"), course);
    Some(())
}

fn rule(text: &str) -> Option<()> {
    let rule = Rule::parse(text).ok()?;
    assert_eq!(Rule::parse(&rule.to_string()).as_ref(), Ok(&rule), "a printed rule reads back:\n{rule}");
    let plain = OptimizerSpec::from_rule(text).unwrap();
    let mut scheduled = plain.clone();
    scheduled.apply("schedule=cosine,warmup=2,clip=1").unwrap();
    drop(optimizer_class(&scheduled, 100));
    for (spec, widths) in [(&plain, &[2, 9, 3, 1][..]), (&scheduled, &[1, 2])] {
        step_and_inspect(&rule, spec, &Layer::stack(widths));
    }
    let link = Link::from(Link::parse("problem=ravine").unwrap().experiment.solo(plain));
    assert_eq!(Link::parse(&link.to_fragment()).as_ref(), Ok(&link));
    run(link.experiment)
}

/// Takes some steps down a bowl, with a mid-run change. Each is first explained, and rehearsed for one of the names.
fn step_and_inspect(rule: &Rule, spec: &OptimizerSpec, layers: &[Layer]) -> Option<()> {
    let mut bowl = |weights: &[f32], gradient: &mut [f32]| {
        gradient.copy_from_slice(weights);
        weights.iter().map(|&weight| f64::from(weight * weight) / 2.0).sum()
    };
    spec.state_bytes(layers, Values::Any).ok()?;
    let (mut optimizer, count) = (spec.build(layers, 1, 3), Layer::weight_count(layers));
    let mut weights: Vec<f32> = (0..count).map(|place| (place % 7) as f32 / 4.0 - 0.6).collect();
    for (t, name) in (1..=3).zip(rule.names().collect::<Vec<_>>().into_iter().rev().cycle()) {
        let (mut gradient, mut next) = (vec![0.0; count], vec![0.0; count]);
        let step = Step { t, weights: &weights, cost: bowl(&weights, &mut gradient), gradient: &gradient };
        optimizer.explain(&step, &mut Objective::of(&mut bowl), count / t as usize - 1);
        finish(optimizer.assigned(name, &step, &mut Objective::of(&mut bowl), layers));
        optimizer.update_on(&step, bowl, &mut next).ok()?;
        weights = next;
        let mut changed = spec.clone();
        rule.params().for_each(|(name, ..)| drop(changed.set(name, (t - 1) as f64)));
        optimizer.set_params(&changed);
    }
    Some(())
}

fn formula(text: &str) -> Option<()> {
    let formula = Formula::parse(text, &["x", "y"]).ok()?;
    let read_back = Formula::parse(&formula.to_string(), &["x", "y"]).expect("a printed formula reads back");
    assert_eq!(read_back.expr(), formula.expr());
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
