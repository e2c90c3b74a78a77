//! Landscapes as the user sees them: minima, views, trails, and the step sizes that suit them.

use std::f64::consts::PI;

use magrad::experiment::{Experiment, Link};
use magrad::plot::{Figure, Frame, Ink, LandscapeMap, Poster, Sheet, Terrain, Theme, Trail, svg};
use magrad::problem::{LANDSCAPES, Relief, Window, distance};
use magrad::race::{Race, Recording, apply_problem_defaults};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

fn experiment(link: &str) -> Experiment {
    Link::parse(link).unwrap().experiment
}

fn finished(experiment: Experiment) -> Race {
    let mut race = Race::new(experiment, Recording::Everything).unwrap();
    race.finish();
    race
}

fn typed(formula: &str) -> Experiment {
    let mut typed = Experiment::default();
    typed.set_all([("problem", "landscape"), ("formula", formula)]).unwrap();
    typed
}

fn relief(experiment: &Experiment) -> Relief {
    Relief::of(experiment.problem.kind, experiment.checked_problem().unwrap().landscape().unwrap())
}

fn assert_minima(formula: &str, expected: &[[f64; 2]]) {
    let Relief { window, minima } = relief(&typed(formula));
    assert_eq!(minima.len(), expected.len(), "{formula}: {minima:?}");
    for &minimum in expected {
        assert!(minima.iter().any(|&found| distance(found, minimum) < 1e-4), "{formula}: {minima:?}");
        assert!(window.holds(minimum), "{formula}: {window:?}");
    }
}

#[test]
fn the_search_finds_the_published_minima_of_every_named_landscape() {
    LANDSCAPES.iter().for_each(|named| assert_minima(named.formula, named.minima));
}

#[test]
fn the_search_finds_far_and_pointed_minima() {
    assert_minima("(x - 300)^2 + (y + 50)^2", &[[300.0, -50.0]]);
    assert_minima("abs(x - 1) + 2*abs(y + 2)", &[[1.0, -2.0]]);
    assert_minima("x - log(x) + y^2", &[[1.0, 0.0]]);
    assert_minima("cos(x) + y^2", &[[PI, 0.0], [-PI, 0.0]]);
}

#[test]
fn no_minimum_is_marked_where_there_is_none() {
    for formula in ["x^2 - y^2", "x + y", "exp(x) + y^2", "1/x + y^2", "x^3 + y^2", "7"] {
        assert_minima(formula, &[]);
    }
}

#[test]
fn a_bowls_contours_are_circles_at_their_stated_heights() {
    let problem = typed("x^2 + y^2").checked_problem().unwrap();
    let terrain =
        Terrain::new(problem.landscape().unwrap(), Window { centre: [0.0; 2], size: [4.0; 2] }, 200);
    assert!(terrain.levels.len() >= 10 && terrain.contours.len() >= terrain.levels.len());
    for &point in terrain.contours.iter().flatten() {
        let radius = 4.0 * distance(point, [0.5; 2]);
        assert!(terrain.levels.iter().any(|level| (level.sqrt() - radius).abs() < 2e-3), "radius {radius}");
    }
}

/// A map that remembers where it was drawn.
struct Located<'a>(LandscapeMap<'a>, std::cell::Cell<Option<Frame>>);

impl Figure for Located<'_> {
    fn draw(&self, sheet: &Sheet) {
        let frame = self.0.draw_ground(sheet);
        self.0.draw_race(sheet, &frame);
        self.1.set(Some(frame));
    }
}

/// The race's map as SVG, its frame, and the first racer's trail in pixels.
fn drawn(race: &Race) -> (String, Frame, Vec<Vec<[f64; 2]>>) {
    let (landscape, relief) = (race.problem().landscape().unwrap(), relief(race.experiment()));
    let (window, trails) = (relief.window_with_start(landscape), &Trail::all_of(race));
    let map = LandscapeMap { title: "", landscape, window, minima: &relief.minima, trails, on_top: 0 };
    let located = Located(map, None.into());
    let text = svg(&located, [900, 500], Theme::default());
    let colour = Theme::default().hex(Ink::Racer(0)).to_uppercase();
    let pixels = |units: &str| units.parse::<f64>().unwrap() / magrad::plot::UNITS_PER_PIXEL;
    let point = |pair: &str| pair.split_once(',').map(|(x, y)| [pixels(x), pixels(y)]).unwrap();
    // Only the unbroken line beneath the dashes is faded.
    let is_faded_line = |line: &&str| line.starts_with("<polyline") && line.contains("opacity=\"0.");
    let lines = text.lines().filter(is_faded_line).filter(|line| line.contains(&colour));
    let stretches =
        lines.map(|line| line.split('"').nth_back(1).unwrap().split_whitespace().map(point).collect());
    (text.clone(), located.1.get().unwrap(), stretches.collect())
}

#[test]
fn a_trail_is_drawn_where_the_racer_went_and_to_one_scale() {
    let (_, frame, stretches) = drawn(&finished(experiment("problem=ravine&steps=8&opt=sgd:lr=0.15")));
    // On (x² + 100y²)/20, each step multiplies x by 1 − lr/10 and y by 1 − 10 lr.
    let expected = (0..=8).map(|step| [-4.0 * libm::pow(0.985, step.into()), libm::pow(-0.5, step.into())]);
    assert_eq!(stretches.iter().map(Vec::len).collect::<Vec<_>>(), [9]);
    for (&pixel, place) in stretches[0].iter().zip(expected) {
        assert!(distance(pixel, frame.pixel(place)) < 0.3, "{pixel:?} is not at {place:?}");
    }
    let unit_length = |to| distance(frame.pixel([0.0; 2]), frame.pixel(to));
    assert!((unit_length([1.0, 0.0]) / unit_length([0.0, 1.0]) - 1.0).abs() < 0.02);
}

#[test]
fn a_diverging_trail_leaves_the_map_and_says_so() {
    let (text, frame, stretches) = drawn(&finished(experiment("problem=ravine&steps=500&opt=sgd:lr=0.25")));
    let is_on_edge = |[_, y]: [f64; 2]| (y - frame.plot.top).abs().min((y - frame.plot.bottom()).abs()) < 0.3;
    assert!(stretches.len() > 2, "it crosses the map again and again");
    for pair in stretches.iter().flat_map(|stretch| stretch.windows(2)) {
        let runs_along_edge = is_on_edge(pair[0]) && (pair[0][1] - pair[1][1]).abs() < 0.3;
        assert!(!runs_along_edge, "{pair:?}");
    }
    assert!(text.contains("SGD diverges, step "));
    let (text, ..) = drawn(&finished(experiment("problem=ravine&steps=20&opt=sgd:lr=0.25")));
    assert!(text.contains("SGD, off the map"));
}

#[test]
fn the_poster_of_a_landscape_has_its_map_and_marks_where_it_has_no_value() {
    let mut race = typed("(x < 1) + sqrt(x + 1) + y^2");
    race.steps = 20;
    let race = finished(race);
    let text = svg(&Poster(&race), Poster(&race).size(), Theme::default());
    assert!(text.contains("<image") && text.contains("\nstart\n") && text.contains("hatched: no value"));
}

fn picked(before: &Experiment, problem: &str) -> Experiment {
    let mut after = before.clone();
    after.set("problem", problem).unwrap();
    apply_problem_defaults(before, &mut after).unwrap();
    after
}

#[test]
fn on_a_picked_landscape_every_default_racer_descends_in_view() {
    for named in &LANDSCAPES {
        let race = finished(picked(&Experiment::default(), named.name));
        let (landscape, window) = (race.problem().landscape().unwrap(), relief(race.experiment()).window);
        let above_floor = |at| landscape.height(at) - landscape.height(named.minima[0]);
        for Trail { label, points, diverged_at } in Trail::all_of(&race) {
            let left = above_floor(*points.last().unwrap()) / above_floor(named.start);
            assert!(diverged_at.is_none() && left < 0.5, "{label} on {}: {left} is left", named.name);
            assert!(points.iter().all(|&at| window.holds(at)), "{label} leaves {}", named.name);
        }
    }
}

#[test]
fn on_a_picked_regression_no_default_racer_blows_up() {
    for problem in ["hills", "ripple"] {
        let suited = picked(&Experiment::default(), problem);
        assert_eq!(suited.steps, Experiment::default().steps);
        assert_eq!(picked(&suited, "zebra").racers, Experiment::default_racers());
        for racer in finished(suited).racers() {
            let summary = racer.history().summary().unwrap();
            let learns = racer.diverged_at().is_none() && summary.cost_last100 < summary.first_cost;
            assert!(learns, "{problem}: {} to {}", summary.first_cost, summary.cost_last100);
        }
    }
}

#[test]
fn picking_keeps_what_the_user_chose_and_going_back_restores_the_defaults() {
    let mut toured = Experiment::default();
    for problem in ["rosenbrock", "saddle", "beale"] {
        toured = picked(&toured, problem);
        toured.set("gradient-noise", "3").unwrap();
    }
    let back = picked(&toured, "zebra");
    assert_eq!((back.steps, back.racers), (10_000, Experiment::default_racers()));

    let own = experiment("steps=777&opt=sgd:lr=0.3&opt=adam:beta1=0.5&opt=sgd&edit=3@5:lr=1&opt=sgd");
    let after = picked(&own, "rosenbrock");
    assert_eq!((after.steps, &after.racers[..3]), (777, &own.racers[..3]));
    assert_ne!(after.racers[3], own.racers[3]);
}

#[test]
fn a_typed_landscape_is_suited_whatever_its_scale() {
    for formula in ["1e6 * (x^2 + 3*y^2)", "1e-3 * (x^2 + 3*y^2)"] {
        let mut after = typed(formula);
        apply_problem_defaults(&Experiment::default(), &mut after).unwrap();
        for Trail { label, points, .. } in Trail::all_of(&finished(after)) {
            assert!(distance(*points.last().unwrap(), [0.0; 2]) < 0.1, "{label} on {formula}");
        }
    }
}

proptest! {
    #![proptest_config(Config { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_start_is_on_the_map_and_any_trail_stays_on_it(
        formula in prop::sample::select(&["abs(x) + abs(y)", "sin(x*y)", "1/x + y", "floor(x) - y", "0"][..]),
        start in [-6.0..30.0_f64, -6.0..30.0_f64],
        lr in -3.0..20.0_f64,
    ) {
        let mut race = Experiment { steps: 30, ..typed(formula) };
        race.problem.start = Some([libm::exp10(start[0]), -libm::exp10(start[1])]);
        race.racers[0].optimizer.set("lr", libm::exp10(lr)).unwrap();
        prop_assume!(race.validate().is_ok());
        let (text, frame, stretches) = drawn(&finished(race.clone()));
        let start = race.problem.start.into_iter().map(|at| frame.pixel(at));
        for [x, y] in stretches.into_iter().flatten().chain(start) {
            prop_assert!((frame.plot.left - 1.0..frame.plot.right() + 1.0).contains(&x));
            prop_assert!((frame.plot.top - 1.0..frame.plot.bottom() + 1.0).contains(&y));
        }
        prop_assert!(text.lines().all(|line| line.starts_with("<image") || !line.contains("NaN")));
    }
}
