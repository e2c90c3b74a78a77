//! At any size, in either type and with any names, a figure's text stays on the sheet, clear of all other text.
//!
//! An SVG fixes each text's length, so these are the boxes that a reader sees. A browser test holds the lengths to
//! the real font's.

use std::sync::LazyLock;

use magrad::experiment::Link;
use magrad::plot::{
    Axis, Chart, Figure, Gallery, Guide, Ink, LandscapeMap, Note, Pen, Poster, Series, Theme, Trail, Unit,
    UnitMaps, WeightPlaneFigure, svg,
};
use magrad::problem::Relief;
use magrad::race::{Race, Recording, Survey, Through, WeightPlane};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

/// In generated names. Its digits are in no tick, so a part of it is a number that has been cut.
const NUMBER: &str = "7.31979e-13";

/// Each line of text, and its left, top, right and bottom in pixels.
fn texts(picture: &str) -> Vec<(&str, [f64; 4])> {
    fn measure(element: &str) -> (&str, [f64; 4]) {
        let (tag, rest) = element.split_once(">\n").unwrap();
        let attribute = |name| tag.split(&format!(" {name}=\"")).nth(1).unwrap().split('"').next().unwrap();
        let [x, y, length, size] =
            ["x", "y", "textLength", "font-size"].map(|name| attribute(name).parse::<f64>().unwrap() / 8.0);
        let anchor =
            ["start", "middle", "end"].iter().position(|&it| it == attribute("text-anchor")).unwrap();
        let before = length * anchor as f64 / 2.0;
        let corners = match tag.contains("rotate") {
            true => [x - size / 2.0, y + before - length, x + size / 2.0, y + before],
            false => [x - before, y - size / 2.0, x - before + length, y + size / 2.0],
        };
        (rest.lines().next().unwrap(), corners)
    }
    picture.split("<text").skip(1).map(measure).collect()
}

fn assert_legible(figure: &dyn Figure, size: [u32; 2], large: bool) -> Vec<String> {
    const SLACK: f64 = 0.3;
    let picture = svg(figure, size, Theme { large, ..Theme::default() });
    let (all, [width, height]) = (texts(&picture), size.map(f64::from));
    for (index, &(text, own @ [left, top, right, bottom])) in all.iter().enumerate() {
        let is_inside = left > -SLACK && top > -SLACK && right < width + SLACK && bottom < height + SLACK;
        assert!(is_inside, "{text:?} at {own:?} leaves a sheet of {size:?}");
        for (other, theirs) in &all[..index] {
            let shared = |axis: usize| own[axis + 2].min(theirs[axis + 2]) - own[axis].max(theirs[axis]);
            assert!(
                shared(0) < SLACK || shared(1) < SLACK,
                "{text:?} at {own:?} is over {other:?} at {theirs:?}"
            );
        }
        let rest = text.replace(NUMBER, "");
        let runs_into_ellipsis =
            rest.split('…').rev().skip(1).any(|it| it.ends_with(|c: char| c.is_ascii_digit()));
        assert!(
            !rest.contains("7.31") && !rest.contains("79e") && !runs_into_ellipsis,
            "{text:?} cuts a number"
        );
    }
    all.into_iter().map(|(text, _)| text.into()).collect()
}

fn finished(link: &str) -> Race {
    let mut race = Race::new(Link::parse(link).unwrap().experiment, Recording::Everything).unwrap();
    race.finish();
    race
}

fn words(most: usize) -> impl Strategy<Value = String> {
    let setting = prop::sample::select(&["lr", "(weight_decay", "beta"][..])
        .prop_map(|name| format!("{name}={NUMBER},"));
    let word = prop_oneof!["AdamW|SGD|after step", "[A-Za-z]{1,9}", "W{20}", "[最適化法]{1,12}", setting];
    prop::collection::vec(word, 1..=most).prop_map(|words| words.join(" "))
}

/// From a small phone's chart up, in ordinary or large type.
fn sheets() -> impl Strategy<Value = ([u32; 2], bool)> {
    prop_oneof![([260..1400_u32, 150..800], Just(false)), ([320..1400_u32, 230..800], Just(true))]
}

fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 50,
        ..Config::default()
    }
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn a_chart_is_legible(
        (size, large) in sheets(),
        lines in prop::collection::vec((words(7), 0.0..1.2, prop::bool::weighted(0.1)), 1..25),
        notes in prop::collection::vec((words(6), [0.0..1.0, -0.5..2.0]), 0..10),
        [title, x_name, y_name] in [words(30), words(12), words(5)],
        [x_end, y_end] in [prop::sample::select(&[1.0, 1e7, 3e-9][..]), prop::sample::select(&[1.0, 5e7, -2e-3][..])],
        (reached, has_rows) in (0.0..=1.0, prop::bool::weighted(0.2)),
    ) {
        let line = |(index, (name, end, breaks_off)): (usize, &(String, f64, bool))| {
            let last = if *breaks_off { f64::NAN } else { end * y_end };
            let points = vec![[0.0, 0.0], [0.5 * reached * x_end, end * y_end], [reached * x_end, last]];
            Series::line(if has_rows { "" } else { name }, Pen::racer(index), points)
        };
        let row = |(index, (name, ..)): (usize, &(String, _, _))| (y_end * (index as f64 + 0.5) / lines.len() as f64, name.clone());
        let ticks = lines.iter().enumerate().filter(|_| has_rows).map(row).collect();
        let note = |(text, [x, y]): (String, [f64; 2])| Note { at: [x * x_end, y * y_end], text, ink: Ink::Text };
        let chart = Chart {
            title,
            x: Axis::linear(&x_name).between(0.0, x_end),
            y: Axis { ticks, ..Axis::linear(&y_name) }.between(y_end.min(0.0), y_end.max(0.0)),
            series: lines.iter().enumerate().map(line).collect(),
            notes: notes.into_iter().map(note).collect(),
            guides: vec![Guide::level(0.69 * y_end, "coin flip")],
            ..Chart::default()
        };
        assert_legible(&chart, size, large);
    }

    #[test]
    fn hidden_units_are_legible((size, large) in sheets(), count in 1..=128_usize, first in 1..4000_usize, title in words(20)) {
        let unit = |number| Unit { number, outputs: vec![-0.5], outgoing: 1.0 };
        let maps = UnitMaps { title, units: (first..first + count).map(unit).collect(), squares: None };
        let height = maps.height_for(size[0], Theme { large, ..Theme::default() });
        assert_legible(&maps, [size[0], height], large);
        assert_legible(&maps, [960, 540], large);
    }
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn a_plane_of_weights_is_legible((size, large) in sheets(), names in prop::collection::vec(words(6), 4), title in words(20)) {
        static PLANE: LazyLock<WeightPlane> = LazyLock::new(|| {
            Survey::new(&finished("steps=20&hidden=3&samples=20"), Through::Racers([0, 1])).unwrap().finish().unwrap()
        });
        let mut plane = PLANE.clone();
        plane.trails.iter_mut().zip(names).for_each(|(trail, name)| trail.label = name);
        assert_legible(&WeightPlaneFigure { title: &title, plane: &plane, with_note: true }, size, large);
    }

    #[test]
    fn a_landscape_is_legible(
        (size, large) in sheets(),
        problem in prop::sample::select(&["ravine", "landscape&formula=log(x)*y/70000&start=1,1"][..]),
        racers in prop::collection::vec((words(6), [-30.0..30.0, -30.0..30.0]), 1..=12),
        title in words(20),
    ) {
        let race = finished(&format!("steps=1&problem={problem}"));
        let landscape = race.problem().landscape().unwrap();
        let relief = Relief::of(race.experiment().problem.kind, landscape);
        let trail = |(label, end)| Trail { label, points: vec![[1.0, 0.0], end], diverged_at: None };
        let trails: &[Trail] = &racers.into_iter().map(trail).collect::<Vec<_>>();
        let window = relief.window_with_start(landscape);
        assert_legible(&LandscapeMap { title: &title, landscape, window, minima: &[], trails, on_top: 0 }, size, large);
    }
}

proptest! {
    #![proptest_config(seeded(6))]

    #[test]
    fn saved_maps_are_legible(names in prop::collection::vec(words(7), 1..=12), title in words(20)) {
        let race = finished("steps=1&problem=blobs&hidden=2&opt=sgd");
        let learning = race.problem().learning().unwrap();
        let mut gallery = Gallery::new(learning, Some([0, 1]));
        gallery.title = title;
        gallery.add_target();
        for (index, name) in names.iter().enumerate() {
            gallery.add_racer(learning, index, name, race.racers()[0].weights(), false);
        }
        assert_legible(&gallery, [960, 540], true);
        assert_legible(&gallery, [640, 400], false);
    }
}

#[test]
fn a_poster_names_its_racers_in_full() {
    let race = finished(
        "steps=60&hidden=2&opt=adamw:beta2=0.98,weight_decay=0.25&opt=adamw&opt=sgd:lr=0.215&opt=sgd:lr=1e38\
         &edit=1@20:lr=0.003",
    );
    let poster = Poster(&race);
    let written = assert_legible(&poster, poster.size(), false).join(" ");
    assert!(!written.contains('…'), "{written}");
}

#[test]
fn names_too_long_for_the_margin_go_in_a_key_and_a_long_title_wraps() {
    let name = |lr| format!("MAGrad with momentum (momentum=0.95, weight_decay=0.001, lr={lr})");
    let line = |lr| Series::line(&name(lr), Pen::racer(0), vec![[0.0, 0.0], [1.0, 1.0]]);
    let title = "r = cost / previous cost for MAGrad with momentum. Zebra stripes, seed 123456, step 10,000";
    let chart = Chart { title: title.into(), series: [0.21, 0.215].map(line).into(), ..Chart::default() };
    let written = assert_legible(&chart, [360, 300], false).join(" ");
    assert!([title, &name(0.21), &name(0.215)].iter().all(|text| written.contains(text)), "{written}");
}

#[test]
fn a_note_keeps_off_the_line_and_away_from_its_name() {
    // The note is at the middle of a straight line, which either goes on or ends there.
    for (slope, end) in [(0.4, 1.0), (-0.4, 1.0), (0.4, 0.5), (-0.4, 0.5)] {
        let point = |x: f64| [x, 0.5 + slope * (x - 0.5)];
        let chart = Chart {
            x: Axis::default().between(0.0, 1.0),
            y: Axis::default().between(0.0, 1.0),
            series: vec![Series::line(
                "SGD (lr=0.3 after step 1,500)",
                Pen::racer(0),
                vec![point(0.0), point(end)],
            )],
            notes: vec![Note { at: point(0.5), text: "weight_decay=1".into(), ink: Ink::Text }],
            ..Chart::default()
        };
        let picture = svg(&chart, [500, 400], Theme::default());
        let all = texts(&picture);
        let place = |start| all.iter().find(|(text, _)| text.starts_with(start)).unwrap().1;
        let ([left, top, right, bottom], name) = (place("weight"), place("SGD"));
        assert!(right + 8.0 < name[0] || bottom < name[1] || top > name[3], "{slope} {end}");

        let colour = Theme::default().hex(Ink::Racer(0)).to_uppercase();
        let line = picture.lines().find(|it| it.starts_with("<polyline") && it.contains(&colour)).unwrap();
        let points = line.split("points=\"").nth(1).unwrap().split([' ', ',']);
        let ends: Vec<f64> = points.take(4).map(|it| it.parse::<f64>().unwrap() / 8.0).collect();
        for share in (0..=200).map(|it| f64::from(it) / 200.0) {
            let [x, y] = [0, 1].map(|axis| ends[axis] + share * (ends[axis + 2] - ends[axis]));
            assert!(x < left || x > right || y < top || y > bottom, "{slope} {end}: over {x}, {y}");
        }
    }
}
