//! Planes against closed forms and NumPy, and what a survey costs.

use std::sync::Arc;

use super::geometry::Basis;
use super::{Survey, Through, WeightPlane};
use crate::experiment::Link;
use crate::pause::{TURN, finish};
use crate::problem::Subset;
use crate::race::racer::Path;
use crate::race::{Race, Recording};

const PAIR: Through = Through::Racers([0, 1]);

fn race_at(link: &str, step: u64) -> Race {
    let mut race = Race::new(Link::parse(link).unwrap().experiment, Recording::Everything).unwrap();
    race.advance_to(step);
    race
}

fn plane(race: &Race, through: Through) -> WeightPlane {
    Survey::new(race, through).unwrap().finish().unwrap()
}

fn assert_close(found: impl IntoIterator<Item = f64>, expected: impl IntoIterator<Item = f64>) {
    let (found, expected) = (Vec::from_iter(found), Vec::from_iter(expected));
    let is_close = found.iter().zip(&expected).all(|(a, b)| (a - b).abs() <= 2e-5 * (1.0 + b.abs()));
    assert!(is_close && found.len() == expected.len(), "{found:?} against {expected:?}");
}

#[test]
fn both_planes_match_numpy() {
    let fixture: serde_json::Value =
        serde_json::from_str(include_str!("../../../tests/fixtures/weight_plane.json")).unwrap();
    let race = race_at(fixture["link"].as_str().unwrap(), 12);
    for (name, through) in [("racers", PAIR), ("path", Through::Path(2))] {
        let plane = plane(&race, through);
        let expected = |key| serde_json::from_value::<Vec<f64>>(fixture[name][key].clone()).unwrap();
        let (trails, half) = (plane.trails.iter(), plane.costs.len() / 2);
        assert_close(trails.clone().flat_map(|it| [it.places[0], it.places[12]]).flatten(), expected("ends"));
        assert_close(trails.map(|it| it.share.unwrap()), expected("shares"));
        assert_close(
            plane.costs.iter().step_by(half).flat_map(|row| row.iter().step_by(half)).copied(),
            expected("costs"),
        );
        assert_close(plane.line.iter().step_by(16).copied(), expected("line"));
    }
}

#[test]
fn the_main_directions_of_an_ellipse_are_its_axes() {
    let point = |turn: u32| {
        let (sin, cos) = libm::sincos(std::f64::consts::TAU * f64::from(turn) / 16.0);
        let wobble = 0.1 * (cos * cos - sin * sin);
        Arc::new([7.0 + 3.0 * cos, wobble, 2.0 * sin - 1.0, 4.0 * cos].map(|it| it as f32).to_vec())
    };
    let basis = finish(Basis::along(&Vec::from_iter((1..=16).map(point)))).unwrap();
    // The half-axes are 5 and 2, and the path ends on the long one.
    assert_close(
        [4, 8, 16].into_iter().flat_map(|turn| basis.place_of(&point(turn))).map(f64::abs),
        [5.0, 2.0, 10.0, 0.0, 0.0, 0.0],
    );
}

#[test]
fn a_linear_fit_has_its_squared_error_along_the_line_and_under_each_racer() {
    let race = race_at(
        "problem=formula&formula=x1*x2%2Bx1&hidden=none&samples=300&steps=20&opt=adam&opt=sgd:lr=0.1",
        20,
    );
    let (plane, learning) = (plane(&race, PAIR), race.problem().learning().unwrap());
    let ((x, y), (scales, _)) = (learning.samples(Subset::Train, 300), learning.scaling());
    let [a, b] = [0, 1].map(|racer| race.racers()[racer].weights());
    let cost = |share: f32| {
        let w = [0, 1, 2].map(|at| a[at] + share * (b[at] - a[at]));
        let answer = |row: &[f32]| {
            w[2] + (0..2).map(|at| w[at] * (row[at] - scales[at][0]) * scales[at][1]).sum::<f32>()
        };
        x.chunks(2).zip(&y).map(|(row, y)| f64::from(answer(row) - y)).map(|error| error * error).sum::<f64>()
            / 300.0
    };
    assert_close(plane.line.clone(), (0..=64_u8).map(|point| cost(f32::from(point) / 64.0)));
    // Between grid points h apart, a quadratic is overestimated by at most h² / 8 times its curvature, here below 3.
    let most_error: f64 =
        plane.window.size.iter().map(|size| 3.0 / 8.0 * (size / 64.0) * (size / 64.0)).sum();
    for (trail, cost) in plane.trails.iter().zip([cost(0.0), cost(1.0)]) {
        let error = plane.cost_at(trail.places[20]) - cost;
        assert!((-1e-5..most_error).contains(&error), "{error} against {most_error}");
    }
    assert!(
        plane.line_sentence().ends_with("at any of the 65 points tried, which is what one basin would give.")
    );
}

#[test]
fn a_rise_is_reported_without_a_claim_about_basins() {
    let plane = plane(&race_at("hidden=2&samples=8&steps=3&opt=adam&opt=sgd", 3), PAIR);
    let sentence = |line: &[f64]| WeightPlane { line: line.into(), ..plane.clone() }.line_sentence();
    assert_eq!(
        sentence(&[0.2, 0.9, 0.3]),
        "On the straight line from Adam (0.2) to SGD (0.3), the cost rises to 0.9. A curved path between them may stay lower."
    );
    assert!(sentence(&[0.2, f64::NAN, 0.3]).ends_with("too large to compute."));
}

#[test]
fn a_path_is_the_same_from_checkpoints_as_from_a_replay_and_stays_short() {
    let link = "hidden=2&batch=2&steps=20000&opt=adam&edit=1@30:lr=0.05";
    let race = race_at(link, 19_990);
    let mut path = Path::of(&race.racers()[0], race.experiment());
    assert!(path.len() <= 65 && path.replay_work() <= 8 * 160 * race.step_work(0));
    let (mut replay, mut count) = (race_at(link, 0), 0);
    while let Some(point) = finish(path.next()) {
        while replay.racers()[0].weights() != *point {
            assert!(replay.step() < 19_990, "point {count} is not on the racer's way");
            replay.advance_to(replay.step() + 1);
        }
        count += 1;
    }
    assert!(count > 55 && replay.step() == 19_990);
}

#[test]
fn a_survey_keeps_to_its_budget_and_leaves_the_race_alone() {
    let link = "hidden=150,150&samples=16&steps=12&opt=adam&opt=sgd";
    let (mut race, whole) = (race_at(link, 8), race_at(link, 12));
    let expected = plane(&race, Through::Path(0));
    let (mut survey, mut before) = (Survey::new(&race, Through::Path(0)).unwrap(), 0.0);
    race.finish();
    let found = loop {
        let Some(result) = survey.advance(TURN) else {
            assert!((before..before + 0.03).contains(&survey.progress()));
            before = survey.progress();
            continue;
        };
        break result.unwrap();
    };
    assert!(found == expected && before > 0.9);
    assert_eq!(race.link().to_fragment(), whole.link().to_fragment());
}

#[test]
fn a_race_with_no_plane_says_why() {
    for (link, step, through, reason) in [
        ("hidden=2", 0, PAIR, "have not left the start"),
        ("hidden=2&opt=adam&opt=adam", 5, PAIR, "Adam #1 and Adam #2 have the same weights"),
        ("hidden=2&opt=sgd:lr=0.1&opt=sgd:lr=0.2", 1, PAIR, "lie on one line"),
        ("hidden=2", 1, Through::Path(1), "Adam has not left a straight line"),
        ("hidden=2&opt=sgd:lr=1e-30", 9, Through::Path(0), "has not left a straight line"),
        ("hidden=2&opt=adam", 5, PAIR, "no racer 2"),
        ("hidden=2&activation=relu&opt=adam&opt=sgd:lr=1e38", 50, PAIR, "SGD diverged at step"),
        ("problem=ravine", 5, PAIR, "only two weights"),
        ("hidden=600,600&opt=sgd", 0, Through::Path(0), "up to 300,000 weights, and this one has 363,001"),
    ] {
        let message =
            Survey::new(&race_at(link, step), through).and_then(Survey::finish).unwrap_err().message;
        assert!(message.contains(reason), "{link}: {message}");
    }
}

#[test]
fn a_racer_that_diverged_or_has_another_activation_is_left_out() {
    let link =
        "hidden=2&activation=relu&samples=50&opt=adam&opt=sgd&opt=sgd:lr=1e38&opt=rmsprop:activation=tanh";
    let race = race_at(link, 50);
    let plane = plane(&race, PAIR);
    assert!(plane.trails[2..].iter().all(|trail| trail.places.is_empty()));
    let (note, other) = (plane.note(), &plane.trails[3].label);
    let expected =
        format!("it diverged. {other} is left out: it has another activation, and so another landscape.");
    assert!(note.ends_with(&expected) && other.starts_with("RMSProp"), "{note}");
    let refusal = Survey::new(&race, Through::Racers([0, 3])).err().unwrap();
    assert!(refusal.message.contains("another activation"));
}

#[test]
fn a_racers_own_settings_give_the_plane_that_the_races_would() {
    let plane_of = |link: &str| {
        let plane = plane(&race_at(&format!("hidden=3&samples=40&steps=20&{link}"), 20), Through::Path(0));
        (plane.costs, plane.line, plane.trails[0].places.clone())
    };
    assert!(
        plane_of("opt=adam:batch=3,init=he,activation=relu")
            == plane_of("batch=3&init=he&activation=relu&opt=adam")
    );
}
