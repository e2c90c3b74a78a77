//! Charts tell the truth about awkward data, and never hang or panic on it.

use magrad::experiment::Link;
use magrad::export::chart::chart_csv;
use magrad::export::steps::StepsCsv;
use magrad::plot::measure::{Lines, measure_chart};
use magrad::plot::race::{CostView, Costs, cost_chart, ratio_chart};
use magrad::plot::{
    Axis, Chart, Guide, Image, Ink, Map, Note, Pen, Series, Theme, Timeline, contours, extent, svg,
};
use magrad::race::{Measure, Race, Recording};
use magrad::report::Document;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

const SIZE: [u32; 2] = [600, 300];

fn chart_of(y: Axis, line: Vec<[f64; 2]>) -> Chart {
    Chart { y, series: vec![Series::line("only", Pen::racer(0), line)], ..Chart::default() }
}

#[test]
fn a_lone_racers_bound_is_not_taken_for_part_of_its_name() {
    let experiment = Link::parse("problem=ravine&steps=5&opt=sgd").unwrap().experiment;
    let (mut race, measure) =
        (Race::new(experiment, Recording::Costs).unwrap(), Measure::named("sharpness").unwrap());
    race.watch(measure);
    race.finish();
    let chart = measure_chart(&race, measure, Lines::Racers, &Timeline::default());
    let picture = svg(&chart, SIZE, Theme::default());
    let is_bold = |name: &str| {
        let mut elements = picture.split("<text");
        elements.find(|it| it.contains(&format!("\n{name}\n"))).unwrap().contains("font-weight=\"bold\"")
    };
    assert_eq!(["SGD", "stability bound"].map(is_bold), [true, false]);
}

fn chart_of_measure(race: &Race, name: &str, zoom: Option<[f64; 2]>) -> Chart {
    let timeline = Timeline { zoom, ..Timeline::default() };
    measure_chart(race, Measure::named(name).unwrap(), Lines::Racers, &timeline)
}

#[test]
fn accuracy_runs_from_0_to_100_percent_until_it_is_zoomed() {
    let mut race = finished("problem=circle&hidden=8&steps=300&opt=adam:lr=0.1");
    let [low, high] = chart_of_measure(&race, "accuracy", Some([200.0, 300.0])).y.range.unwrap();
    assert!(low > 0.5 && high <= 1.0, "{low} to {high}");
    for step in [300, 0] {
        race.advance_to(step);
        let chart = chart_of_measure(&race, "accuracy", None);
        assert_eq!(["\n0%\n", "\n100%\n"].map(|tick| written_at(&chart, tick).len()), [1, 1], "{step}");
        let percent: f64 = chart.read(0.0).unwrap().values[0].2.strip_suffix('%').unwrap().parse().unwrap();
        assert!((percent - 100.0 * chart.series[0].line[0][1]).abs() < 0.01);
    }
}

#[test]
fn a_constant_is_not_magnified() {
    let mut race = finished("hidden=4&steps=5&opt=sgd:lr=0");
    race.watch(Measure::named("weight_norm").unwrap());
    race.finish();
    let [low, high] = chart_of_measure(&race, "weight_norm", None).y.range.unwrap();
    assert!(high > 1.1 * low, "{low} to {high}");
}

#[test]
fn r_has_a_log_scale_only_when_it_leaps_a_hundredfold() {
    let axis = |link| ratio_chart(&finished(link), 0, &Timeline::default()).y;
    assert!(!axis("steps=4&opt=magrad").log, "the paper's spike");
    let wide = axis("problem=circle&hidden=32&steps=1000&batch=1&opt=sgd:lr=0.2");
    assert!(wide.log && wide.range.unwrap()[0] < 0.01, "{wide:?}");
}

#[test]
fn a_studys_charts_say_what_they_average_and_show_accuracy_as_its_tables_do() {
    let picture = |score: &str| {
        let link = format!("steps=20&hidden=4&opt=sgd&opt=adam&study.seeds=2&study.score={score}");
        Document::of(&crate::studies::run(&link)).svg(Theme::default())
    };
    for (score, is_mean) in [("train", true), ("accuracy", false)] {
        let picture = picture(score);
        assert_eq!(picture.contains("last 100 steps"), is_mean, "{score}");
        assert_eq!(picture.contains("%\n</text>"), !is_mean, "{score}");
    }
}

fn attribute<'a>(element: &'a str, name: &str) -> &'a str {
    element.split(&format!(" {name}=\"")).nth(1).and_then(|rest| rest.split('"').next()).unwrap()
}

/// The stretches drawn with racer 0's full pen, in the SVG's own units.
fn stretches(chart: &Chart) -> Vec<Vec<[i32; 2]>> {
    let colour = Theme::default().hex(Ink::Racer(0)).to_uppercase();
    let point = |pair: &str| pair.split_once(',').map(|(x, y)| [x, y].map(|n| n.parse().unwrap())).unwrap();
    svg(chart, SIZE, Theme::default())
        .lines()
        .filter(|line| line.starts_with("<polyline") && line.contains(&colour))
        .filter(|line| attribute(line, "opacity") == "1")
        .map(|line| attribute(line, "points").split_whitespace().map(point).collect())
        .collect()
}

#[test]
fn a_spike_leaves_the_chart_instead_of_running_along_its_edge() {
    let line = vec![[0.0, 0.5], [1.0, 1e30], [2.0, 30.0], [3.0, 0.5], [4.0, 0.4]];
    let drawn = stretches(&chart_of(Axis::linear("cost").between(0.0, 1.0), line));
    assert_eq!(drawn.iter().map(Vec::len).collect::<Vec<_>>(), [2, 3]);
    assert_eq!(drawn[0][1][1], drawn[1][0][1], "both stretches meet the top edge");
}

#[test]
fn values_with_no_place_on_the_axis_break_the_line() {
    for hole in [f64::NAN, f64::INFINITY, 0.0, -1.0] {
        let line = vec![[0.0, 1.0], [1.0, 2.0], [2.0, hole], [3.0, 4.0], [4.0, 8.0]];
        assert_eq!(stretches(&chart_of(Axis::log("cost"), line)).len(), 2, "{hole}");
    }
}

#[test]
fn labels_of_lines_that_end_together_are_kept_apart() {
    let series = (0..12).map(|i| Series::line("twin", Pen::racer(i), vec![[0.0, 1.0], [1.0, 0.0]])).collect();
    let text = svg(&Chart { series, ..Chart::default() }, SIZE, Theme::default());
    let labels = text.split("<text").filter(|element| element.contains("twin"));
    let rows: Vec<f64> = labels.map(|element| attribute(element, "y").parse().unwrap()).collect();
    let font: f64 = attribute(&text, "font-size").parse().unwrap();
    assert_eq!(rows.len(), 12);
    assert!(rows.windows(2).all(|pair| pair[1] - pair[0] >= font), "{rows:?}");
}

#[test]
fn a_small_chart_keeps_what_tells_labels_apart_and_overprints_no_ticks() {
    let line = |lr| Series::line(&format!("Momentum (lr={lr})"), Pen::racer(0), vec![[0.0, 0.0], [1.0, 9.0]]);
    let chart = Chart { series: ["0.1", "0.19", "0.21"].map(line).into(), ..Chart::default() };
    let text = svg(&chart, [260, 70], Theme::default());
    assert!(["…0.1\n", "…0.19\n", "…0.21\n"].iter().all(|end| text.contains(end)), "{text}");
    let ticks = text.split("<text").skip(1).filter(|element| attribute(element, "text-anchor") == "end");
    let rows: Vec<f64> = ticks.map(|element| attribute(element, "y").parse().unwrap()).collect();
    assert!(rows.len() > 1 && rows.windows(2).all(|pair| pair[0] - pair[1] >= 8.0 * 11.0), "{rows:?}");
}

#[test]
fn a_guide_is_named_on_the_side_that_the_lines_leave_free() {
    for (level, label_is_above) in [(0.47, true), (0.53, false)] {
        let line = (0..100).map(|step| [step.into(), level]).collect();
        let guides = vec![Guide::level(0.5, "coin flip")];
        let chart = Chart { guides, ..chart_of(Axis::linear("cost").between(0.0, 1.0), line) };
        let text = svg(&chart, SIZE, Theme::default());
        let label = text.split("<text").find(|element| element.contains("coin flip")).unwrap();
        let below_line = attribute(label, "y").parse::<i32>().unwrap() - stretches(&chart)[0][0][1];
        assert!(below_line.abs() > 8 * 12 && (below_line < 0) == label_is_above, "{level}: {below_line}");
    }
}

#[test]
fn text_stays_text() {
    let chart = Chart { title: "<script>&\u{1}".into(), ..Chart::default() };
    let text = svg(&chart, SIZE, Theme::default());
    assert!(text.contains("&lt;script&gt;&amp;") && !text.contains('\u{1}'));
}

#[test]
fn a_map_is_one_embedded_image() {
    let image = Image { width: 2, height: 1, pixels: vec![[0, 0, 0], [255, 255, 255]] };
    let text = svg(&Map { image: &image, outlines: &[], points: &[] }, SIZE, Theme::default());
    assert_eq!(text.matches("data:image/png;base64,iVBOR").count(), 1);
}

#[test]
fn the_contour_of_a_cone_is_one_closed_circle() {
    let side = 40;
    let radius = |[x, y]: [f64; 2]| libm::hypot(x - 0.4, y - 0.6);
    let centre = |index: usize| (index as f64 + 0.5) / side as f64;
    let values: Vec<f32> =
        (0..side * side).map(|i| radius([centre(i % side), 1.0 - centre(i / side)]) as f32).collect();
    let lines = contours(&values, side, 0.3);
    assert_eq!(lines.len(), 1);
    assert_eq!(lines[0].first(), lines[0].last());
    assert!(lines[0].iter().all(|&point| (radius(point) - 0.3).abs() < 1e-3));
}

fn finished(link: &str) -> Race {
    let mut race = Race::new(Link::parse(link).unwrap().experiment, Recording::Everything).unwrap();
    race.finish();
    race
}

#[test]
fn a_spike_or_a_runaway_is_labelled_and_does_not_flatten_the_rest() {
    for (link, words) in [
        ("steps=500", "MAGrad peaks at"),
        ("problem=landscape&formula=x^2-y^2&steps=100&opt=sgd:lr=0.1&opt=adam:lr=0.01", "SGD falls to -"),
        ("problem=landscape&formula=x^2&steps=3000&opt=sgd:lr=1.01&opt=adam:lr=0.0001", "SGD diverges"),
    ] {
        let chart = cost_chart(&finished(link), &CostView::default());
        let [bottom, top] = chart.y.range.unwrap();
        assert!(bottom > -10.0 && top < 10.0, "{link}: {bottom} to {top}");
        assert!(chart.notes.iter().any(|note| note.text.starts_with(words)), "{link}: {:?}", chart.notes);
    }
}

#[test]
fn a_log_scale_that_is_asked_for_holds_the_spike() {
    let chart =
        cost_chart(&finished("steps=10&opt=magrad"), &CostView { log: Some(true), ..CostView::default() });
    assert!(chart.y.range.unwrap()[1] > 24.0 && chart.notes.is_empty(), "{:?}", chart.y);
}

#[test]
fn a_line_that_ends_at_zero_is_named_at_the_bottom_of_a_log_scale() {
    let row_of_name = |end: f64| {
        let mut chart = chart_of(Axis::log("cost").between(1e-3, 1.0), vec![[0.0, 1.0], [1.0, end]]);
        chart.series[0].label = "racer".into();
        let picture = svg(&chart, SIZE, Theme::default());
        let tag = picture[..picture.find("racer").unwrap()].rsplit("<text").next().unwrap();
        tag.split(" y=\"").nth(1).unwrap().split('"').next().unwrap().to_owned()
    };
    assert_eq!(row_of_name(0.0), row_of_name(1e-9));
    assert_ne!(row_of_name(0.0), row_of_name(1.0));
}

#[test]
fn a_band_holds_every_cost_and_the_mean_of_r_is_the_race_s() {
    let race = finished("steps=5001&hidden=4&batch=8&opt=adam");
    let history = race.racers()[0].history();
    let band = &cost_chart(&race, &CostView::default()).series[0].band;
    let drawn = extent(band.iter().flat_map(|&[_, low, high]| [low, high]));
    assert_eq!(drawn, extent(history.costs().iter().map(|&cost| cost.into())));

    let ratios: Vec<f64> = history.costs().windows(2).map(|pair| f64::from(pair[1] / pair[0])).collect();
    let [step, mean] = *ratio_chart(&race, 0, &Timeline::until(5001)).series[1].line.last().unwrap();
    assert_eq!(step, 5001.0);
    assert!((mean - ratios.iter().sum::<f64>() / 5000.0).abs() < 1e-6);
}

/// The `x` at which `words` are written, in pixels.
fn written_at(chart: &Chart, words: &str) -> Vec<f64> {
    let picture = svg(chart, SIZE, Theme::default());
    let elements = picture.split("<text").filter(|element| element.contains(words));
    elements.map(|element| attribute(element, "x").parse::<f64>().unwrap() / 8.0).collect()
}

#[test]
fn a_racer_that_stops_is_named_there_and_not_among_the_finishers() {
    let race = finished("problem=landscape&formula=x^2&steps=3000&opt=sgd:lr=1.1&opt=adam:lr=0.0001");
    let mut broken_off = chart_of(Axis::default(), vec![[0.0, 1.0], [1.0, 2.0], [9.0, f64::INFINITY]]);
    broken_off.series[0].label = "SGD".into();
    broken_off.series.push(Series::line("Adam", Pen::racer(1), vec![[0.0, 1.0], [9.0, 0.5]]));
    for chart in [cost_chart(&race, &CostView::default()), broken_off] {
        let (stopped, finisher) = (written_at(&chart, "SGD"), written_at(&chart, "Adam"));
        assert!(stopped.len() == 1 && stopped[0] < 200.0 && finisher[0] > 500.0, "{stopped:?} {finisher:?}");
    }
    assert!(ratio_chart(&race, 0, &Timeline::until(3000)).notes[0].text.starts_with("SGD diverges"));
}

#[test]
fn a_wild_racer_sets_the_scale_only_when_it_is_alone() {
    let top = |racers: &str| {
        let chart = cost_chart(&finished(&format!("steps=400&{racers}")), &CostView::default());
        (chart.y.range.unwrap()[1], chart.series.last().unwrap().line.last().unwrap()[1], chart.notes)
    };
    let (beside_others, end, notes) = top("opt=sgd:lr=1&opt=sgd:lr=10");
    assert!(beside_others < 1.5 && end > 1.5, "{beside_others} {end}");
    assert!(notes.iter().any(|note| note.text.starts_with("SGD (lr=10)") && !note.text.contains("peaks")));
    let (alone, end, _) = top("opt=sgd:lr=1000000");
    assert!(alone > end, "{alone} {end}");
}

#[test]
fn a_racer_that_blew_up_is_explained_in_the_judges_words() {
    for (racers, name) in [("opt=magrad&opt=adam:lr=100", "Adam"), ("opt=sgd:lr=1000000", "SGD")] {
        let race = finished(&format!("steps=300&{racers}"));
        for costs in [Costs::Training, Costs::Test, Costs::Both] {
            let picture =
                svg(&cost_chart(&race, &CostView { costs, ..CostView::default() }), SIZE, Theme::default());
            assert!(
                picture.contains(&format!("{name} blew up: try a smaller step size")),
                "{racers} {costs:?}"
            );
            assert!(!picture.contains(&format!("{name} peaks")) && !picture.contains("MAGrad blew"));
        }
    }
}

#[test]
fn on_a_phone_a_blow_up_is_explained_before_any_peak() {
    let race = finished(&format!("steps=200&{}opt=adam:lr=100", "opt=magrad&".repeat(7)));
    let picture = svg(&cost_chart(&race, &CostView::default()), [360, 200], Theme::default());
    assert!(picture.contains("Adam blew up") && picture.matches("peaks at").count() < 5, "{picture}");
}

#[test]
fn a_mid_run_change_is_marked_once_the_racer_reaches_it() {
    let mut race = finished("steps=400&hidden=4&opt=adam&edit=1@200:lr=0.1&edit=1@200:beta1=0.5");
    for chart in [cost_chart(&race, &CostView::default()), ratio_chart(&race, 0, &Timeline::until(400))] {
        assert!(chart.notes.iter().any(|note| note.at[0] == 200.0 && note.text == "lr=0.1, beta1=0.5"));
    }
    race.advance_to(199);
    assert!(cost_chart(&race, &CostView::default()).notes.is_empty());
}

#[test]
fn a_reading_names_the_steps_that_it_averages() {
    let race = finished("steps=4000&hidden=4&batch=8&opt=adam");
    let costs = race.racers()[0].history().costs();
    let chart = cost_chart(&race, &CostView { costs: Costs::Both, ..CostView::default() });
    assert_eq!(chart.read(3.0).unwrap().heading, "step 3");
    let reading = chart.read(2064.0).unwrap();
    assert_eq!(reading.heading, "mean over steps 2,049 to 2,080");
    let mean = costs[2048..2080].iter().sum::<f32>() / 32.0;
    assert!((reading.values[0].2.parse::<f32>().unwrap() - mean).abs() < 1e-4, "{reading:?}");
    assert!(reading.values[1].2.ends_with(" (step 2,080)"), "{reading:?}");

    let reading = ratio_chart(&race, 0, &Timeline::until(4000)).read(2064.0).unwrap();
    assert_eq!(reading.heading, "steps 2,049 to 2,080");
    assert!(reading.values[1].2.ends_with(" (mean over steps 2 to 2,080)"), "{reading:?}");
}

#[test]
fn both_csv_files_hold_the_test_cost_that_is_drawn() {
    let mut race = finished("problem=circle&samples=50&steps=300&opt=adam&opt=sgd");
    let chart = cost_chart(&race, &CostView { costs: Costs::Test, ..CostView::default() });
    let drawn: Vec<_> = chart
        .series
        .iter()
        .flat_map(|it| it.line.iter().map(|&[step, cost]| (it.label.clone(), step, cost)))
        .collect();
    let read = |csv: &[u8], [name, step, cost]: [usize; 3]| -> Vec<(String, f64, f64)> {
        let rows = csv::Reader::from_reader(csv).into_records().map(Result::unwrap);
        rows.filter_map(|row| Some((row[name].into(), row[step].parse().ok()?, row[cost].parse().ok()?)))
            .collect()
    };
    assert_eq!(read(chart_csv(&chart).as_bytes(), [0, 4, 5]), drawn);

    race.advance_to(0);
    let mut steps = StepsCsv::new(Vec::new(), &race).unwrap();
    steps.advance(&mut race, 300, u64::MAX).unwrap();
    let mut rows = read(&steps.finish().unwrap(), [7, 0, 8]);
    rows.sort_by(|a, b| a.0.cmp(&b.0));
    assert_eq!(rows, drawn.into_iter().filter(|&(_, step, _)| step > 0.0).collect::<Vec<_>>());
}

fn any_number() -> impl Strategy<Value = f64> {
    prop_oneof![proptest::num::f64::ANY, -2.0..2.0, Just(0.0), Just(1.0), Just(1.0 + 1e-8), Just(f64::MAX)]
}

proptest! {
    #![proptest_config(Config { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_data_stays_on_the_sheet(
        line in prop::collection::vec([any_number(), any_number()], 0..6),
        range in prop::option::of([any_number(), any_number()]),
        log: bool,
    ) {
        let mut chart = chart_of(Axis { log, range, ..Axis::default() }, line.clone());
        chart.series[0].band = line.iter().map(|&[x, y]| [x, y, 1.0]).collect();
        chart.notes = line.iter().map(|&at| Note { at, text: "note".into(), ink: Ink::Text }).collect();
        for [x, y] in stretches(&chart).concat() {
            prop_assert!((1..8 * 600).contains(&x) && (1..8 * 300).contains(&y));
        }
    }
}
