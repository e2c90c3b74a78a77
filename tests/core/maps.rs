//! Painting, and what the maps of a network show.

use magrad::experiment::Link;
use magrad::plot::{Scene, UnitMaps};
use magrad::problem::{
    BRUSH_RADIUS, MAX_PAINTED_POINTS, PaintedPoint, Painting, Problem, ProblemKind, ProblemSpec, Tool,
};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

fn problem(link: &str) -> Problem {
    Link::parse(link).unwrap().experiment.checked_problem().unwrap()
}

fn stroke(painting: &mut Painting, tool: Tool, from: [f64; 2], to: [f64; 2]) {
    painting.press(tool, from).and_then(|()| painting.drag(to)).unwrap();
}

#[test]
fn a_spray_follows_the_stroke_and_the_eraser_takes_only_what_it_passes() {
    let mut painting = Painting::default();
    stroke(&mut painting, Tool::Class(1), [0.1, 0.5], [0.9, 0.5]);
    let places = |painting: &Painting| painting.points().iter().map(|it| it.place()).collect::<Vec<_>>();
    let sprayed = places(&painting);
    assert!(sprayed.len() > 50 && sprayed.iter().all(|[_, y]| (y - 0.5).abs() < BRUSH_RADIUS as f32 + 0.004));

    stroke(&mut painting, Tool::Eraser, [0.5, 0.0], [0.5, 1.0]);
    let beyond =
        |places: &[[f32; 2]], reach: f32| places.iter().filter(|[x, _]| (x - 0.5).abs() > reach).count();
    let kept = places(&painting);
    assert_eq!(beyond(&kept, 0.048), kept.len());
    assert_eq!(beyond(&kept, 0.051), beyond(&sprayed, 0.051));
}

#[test]
fn a_full_painting_refuses_more_and_keeps_what_it_has() {
    let mut painting = Painting::new(vec![PaintedPoint::near([0.1, 0.1], 0); MAX_PAINTED_POINTS - 3]);
    let error =
        painting.press(Tool::Class(1), [0.2, 0.5]).and_then(|()| painting.drag([0.8, 0.5])).unwrap_err();
    assert!(error.message.contains("at most 4,000 points"), "{error}");
    assert_eq!(painting.points().len(), MAX_PAINTED_POINTS);
}

proptest! {
    #![proptest_config(Config { cases: 100, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn undo_walks_back_through_every_change(
        strokes in prop::collection::vec((0..6_u8, [-0.5..1.5, -0.5..1.5], [-1e9..1e9, 0.0..1.0]), 0..10),
    ) {
        let (mut painting, mut states) = (Painting::default(), vec![Vec::new()]);
        for (action, from, to) in strokes {
            match action {
                4 => stroke(&mut painting, Tool::Eraser, from, to),
                5 => painting.clear(),
                class => stroke(&mut painting, Tool::Class(class), from, to),
            }
            states.push(painting.points().to_vec());
        }
        states.dedup();
        while let Some(state) = states.pop() {
            prop_assert_eq!(painting.points(), state);
            prop_assert_eq!(painting.can_undo(), !states.is_empty());
            painting.undo();
        }
    }
}

#[test]
fn the_target_shows_points_whenever_they_tell_more_than_its_colours() {
    let counts = |problem: Problem| {
        let scene = Scene::new(problem.learning().unwrap(), [0, 1], 32);
        [scene.target().points.len(), scene.over(scene.target().image).points.len()]
    };
    assert_eq!(counts(problem("")), [0, 0]);
    assert_eq!(counts(problem("samples=40")), [40, 40]);
    assert_eq!(counts(problem("noise=0.2")), [300, 0]);
    assert_eq!(counts(problem("problem=moons")), [300, 0]);
    let points = vec![PaintedPoint::near([0.5, 0.5], 1); 1000];
    let painted = ProblemSpec { kind: ProblemKind::Painted, points, ..ProblemSpec::default() };
    assert_eq!(counts(Problem::new(&painted, 1).unwrap()), [1000, 300]);
}

#[test]
fn a_units_map_is_its_own_activation() {
    let problem = problem("problem=blobs&hidden=2");
    let hidden = [[1.0, 0.0, 0.0], [0.5, -2.0, 0.25]];
    let outputs = [[0.0, 3.0, 9.0], [1.0, 0.0, 9.0], [0.0, -4.0, 9.0]];
    let weights = [hidden.as_flattened(), outputs.as_flattened()].concat();
    let maps = UnitMaps::new(problem.learning().unwrap(), [0, 1], &weights, 0, 1..128).unwrap();
    let [unit] = &maps.units[..] else { panic!("only the second unit was asked for") };
    assert_eq!((unit.number, unit.outgoing), (2, 5.0));
    let side = unit.outputs.len().isqrt();
    let input = |place: usize| 12_f64.sqrt() * ((place as f64 + 0.5) / side as f64 - 0.5);
    for (pixel, &output) in unit.outputs.iter().enumerate() {
        let expected = libm::tanh(0.5 * input(pixel % side) + 2.0 * input(pixel / side) + 0.25);
        assert!((f64::from(output) - expected).abs() < 1e-4, "pixel {pixel}");
    }
    assert!(UnitMaps::new(problem.learning().unwrap(), [0, 1], &weights, 1, 0..1).is_err());
}
