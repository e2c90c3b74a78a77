//! Links and experiment files written by a release still open whole, and replay to their fingerprints.
//!
//! `fixtures/v1` is from the first release, and `fixtures/v2` from the second.
//! Never rewrite these samples. If fingerprints must change, raise `NUMERICS_REVISION` and add new samples.

use magrad::classroom::{Assignment, Course};
use magrad::experiment::Link;
use magrad::export::experiment_file::ExperimentFile;
use magrad::race::{Confirmation, Race, Recording};
use magrad::study::Study;

fn assert_replays(link: Link) {
    let (text, replay) = (link.to_fragment(), link.replay.unwrap());
    let mut race = Race::new(link.experiment, Recording::Costs).unwrap();
    race.advance_to(replay.step);
    assert_eq!(race.confirm(&replay), Confirmation::Matches, "{text:.200}");
}

#[test]
fn links() {
    let lines: Vec<_> = include_str!("../fixtures/v1/links.txt").lines().collect();
    assert!(lines.len() >= 30);
    lines.into_iter().for_each(|line| assert_replays(Link::parse(line).unwrap()));
}

/// Seeded random settings, optimizers, rules and edits.
#[test]
fn random_links() {
    let lines: Vec<_> = include_str!("../fixtures/v1/random-links.txt").lines().collect();
    assert_eq!(lines.len(), 200);
    lines.into_iter().for_each(|line| assert_replays(Link::parse(line).unwrap()));
}

/// The optimizers, problems, settings and words of rules that came after 0.1.0.
#[test]
fn links_with_later_features() {
    let lines: Vec<_> = include_str!("../fixtures/v2/links.txt").lines().collect();
    assert_eq!(lines.len(), 11);
    lines.into_iter().for_each(|line| assert_replays(Link::parse(line).unwrap()));
}

#[test]
fn experiment_files() {
    let small = &include_bytes!("../fixtures/v1/small-table.magrad")[..];
    for (bytes, rows) in [(small, 40), (include_bytes!("../fixtures/v1/large-table.magrad"), 1500)] {
        let link = ExperimentFile::read(bytes).unwrap().open().unwrap();
        assert_eq!(link.experiment.problem.table.as_ref().unwrap().y.len(), rows);
        assert_replays(link);
    }
}

#[test]
fn studies_and_assignments() {
    let link = |text| Link::parse(text).unwrap();
    let studies = [include_str!("../fixtures/v1/studies.txt"), include_str!("../fixtures/v2/studies.txt")];
    for text in studies.into_iter().flat_map(str::lines) {
        assert_eq!(Study::from_link(link(text)).unwrap().link().to_fragment(), link(text).to_fragment());
    }
    let assignment =
        link("opt=adam&class.task=Beat it&class.goal=test_cost<0.25&class.lock=seed&class.hide=ratio");
    assert!(Assignment::from_link(&assignment).unwrap().fixed().contains(&"seed"));

    let students = link(
        "opt=adam&class.task=Beat it&class.start=W1tbImhpZGRlbiIsIjEwIl1dLCJ2PTEmb3B0PXNnZDpscj0wLjMiXQ",
    );
    let start = Assignment::from_link(&students).unwrap().experiment;
    assert_eq!(start, link("hidden=10&opt=sgd:lr=0.3").experiment);
}

#[test]
fn lessons_of_format_1() {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/v1/lessons")).unwrap();
    let texts: Vec<String> =
        files.map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap()).collect();
    assert_eq!(texts.len(), 8);
    for text in texts {
        let (file, course) =
            (serde_json::from_str::<serde_json::Value>(&text).unwrap(), Course::read(&text).unwrap());
        for (place, part) in course.lessons[0].parts.iter().enumerate() {
            let conclusion = part.run().unwrap();
            assert!(conclusion.holds, "{conclusion:?}");
            let (shown, paragraphs) = (conclusion.plain_explanation(), &file["parts"][place]["explanation"]);
            for paragraph in paragraphs.as_array().unwrap() {
                let mut between_gaps = paragraph.as_str().unwrap().split(['{', '}']).step_by(2);
                assert!(between_gaps.all(|words| shown.contains(words)), "{paragraph} became {shown}");
            }
        }
    }
}

#[test]
fn a_course_with_every_feature_as_a_file_and_a_link() {
    let course = Course::read(include_str!("../fixtures/v2/course.lesson.json")).unwrap();
    let link = Link::parse(include_str!("../fixtures/v2/course-link.txt")).unwrap();
    assert_eq!(Course::from_link(&link).unwrap(), course);
    let conclusions: Vec<_> =
        course.lessons.iter().flat_map(|it| &it.parts).map(|it| it.run().unwrap()).collect();
    assert_eq!(conclusions.len(), 4);
    assert!(conclusions.iter().all(|it| it.holds), "{conclusions:?}");
}
