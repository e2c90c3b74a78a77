//! Every lesson, run for real: its claims hold, and its text has every number it asks for.

use std::fs;

use magrad::classroom::{Lesson, LessonPart};
use magrad::experiment::Link;
use magrad::race::{Race, Recording, ScoreChoice};
use magrad::report;
use magrad::study::Study;
use serde_json::{Value, json};

fn run(link: Link) -> Value {
    if link.extra("study.kind").is_none() {
        let choice = ScoreChoice::from_link(&link).unwrap();
        let mut race = Race::judged(link.experiment, Recording::Costs, choice).unwrap();
        race.finish();
        return serde_json::to_value(race.report(false)).unwrap();
    }
    let mut study = Study::from_link(link).unwrap();
    while let Some(job) = study.next_job() {
        let outcome = job.run(study.experiment(), || 0.0).unwrap();
        study.record(job, outcome);
    }
    serde_json::from_str(&report::json(&study)).unwrap()
}

#[test]
fn every_lesson_is_borne_out_by_its_experiments() {
    let files: Vec<_> = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/www/lessons")).unwrap().collect();
    assert!(files.len() >= 8);
    let mut faults = Vec::new();
    for path in files.into_iter().map(|file| file.unwrap().path()) {
        let lesson = Lesson::parse(&fs::read_to_string(&path).unwrap())
            .unwrap_or_else(|error| panic!("{path:?}: {error}"));
        for part in lesson.parts {
            let results: Vec<_> = part.links().unwrap().into_iter().map(run).collect();
            match part.explain(&results) {
                Ok(text) => println!("{}\n{}\n{}\n", part.question, results[0]["verdict"], text.join("\n")),
                Err(error) => faults.push(format!("{path:?}: {error}")),
            }
        }
    }
    assert_eq!(faults, [""; 0]);
}

fn part(claim: &str, explanation: &str) -> LessonPart {
    let part = json!({
        "setting": "", "question": "", "choices": ["a"], "answer": 1, "link": "seed=7", "seeds": 3,
        "numbers": { "cost": "/cost" }, "derived": { "worst": "max: cost", "low": "sum: cost < 0.3" },
        "claims": [claim], "explanation": [explanation],
    });
    serde_json::from_value(part).unwrap()
}

fn results() -> [Value; 3] {
    [0.123_456, 0.5, 0.25].map(|cost| json!({ "cost": cost }))
}

#[test]
fn gaps_are_filled_from_the_results() {
    let part = part("cost < 1", "{cost} {cost:5} {cost:%} <{cost:list}> {worst} {low}");
    assert_eq!(part.explain(&results()).unwrap(), ["0.123 0.12346 12% <0.12, 0.50, 0.25> 0.5 2"]);
    assert_eq!(part.links().unwrap().iter().map(|link| link.experiment.seed).collect::<Vec<_>>(), [7, 8, 9]);
}

#[test]
fn a_false_claim_or_a_missing_number_is_refused() {
    let refusal = |claim, text, results: &[Value]| part(claim, text).explain(results).unwrap_err().message;
    assert!(refusal("cost < 0.4", "", &results()).contains("claims that cost < 0.4"), "false on one seed");
    assert!(refusal("cost < 1", "{typo}", &results()).contains("`typo`"));
    assert!(refusal("cost < 1", "{cost", &results()).contains("closing brace"));
    assert!(refusal("cost < 1", "", &[json!({ "cost": null })]).contains("no number at /cost"));
}
