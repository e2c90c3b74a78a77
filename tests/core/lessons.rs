//! Every built-in lesson, run for real: its claims hold, and its text has every number it asks for.

use std::fs;

use magrad::classroom::Course;
use magrad::experiment::Link;
use magrad::race::{Metric, Race, Recording, ScoreChoice};

#[test]
fn every_lesson_is_borne_out_by_its_experiments() {
    let files: Vec<_> = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/www/lessons")).unwrap().collect();
    assert!(files.len() >= 16);
    let mut faults = Vec::new();
    for path in files.into_iter().map(|file| file.unwrap().path()) {
        let course = Course::read(&fs::read_to_string(&path).unwrap())
            .unwrap_or_else(|error| panic!("{path:?}: {error}"));
        for part in &course.lessons[0].parts {
            let conclusion = part.run().unwrap();
            if !conclusion.holds {
                faults.push(format!("{path:?}: {:?} {:?}", conclusion.missing, conclusion.claims));
            }
        }
    }
    assert_eq!(faults, [""; 0]);
}

/// A fixed training set is scored so by default, and the cards would then show numbers that the text never mentions.
#[test]
fn a_race_is_scored_by_early_stopping_only_where_the_text_quotes_those_scores() {
    for file in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/www/lessons")).unwrap() {
        let lesson: serde_json::Value =
            serde_json::from_slice(&fs::read(file.unwrap().path()).unwrap()).unwrap();
        for part in lesson["parts"].as_array().unwrap() {
            let link = Link::parse(part["link"].as_str().unwrap()).unwrap();
            if link.extra("study.kind").is_some() {
                continue;
            }
            let choice = ScoreChoice::from_link(&link).unwrap();
            let race = Race::judged(link.experiment, Recording::Costs, choice).unwrap();
            let is_quoted = |racer| part["numbers"].to_string().contains(&format!("/runs/{racer}/score"));
            let are_quoted = (0..race.racers().len()).all(is_quoted);
            assert!(race.judge().metric != Metric::EarlyStopped || are_quoted, "{}", part["question"]);
        }
    }
}
