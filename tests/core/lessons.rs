//! Every built-in lesson, run for real: its claims hold, and its text has every number it asks for.

use std::fs;

use magrad::classroom::Course;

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
