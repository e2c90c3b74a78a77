//! The pictures that stand in for maps: examples, the table of sums and the confusion matrix.

use magrad::experiment::{Experiment, Link};
use magrad::plot::{Board, Poster, Theme, UnitMaps, svg};
use magrad::problem::{Dataset, ProblemKind, Subset, Table};
use magrad::race::{Race, Recording};

fn finished(experiment: Experiment) -> Race {
    let mut race = Race::new(experiment, Recording::Everything).unwrap();
    race.finish();
    race
}

fn experiment(link: &str) -> Experiment {
    Link::parse(link).unwrap().experiment
}

/// 200 rows of two classes, with `inputs` inputs that each take `values` values.
fn with_table(inputs: usize, values: usize) -> Experiment {
    let dataset = Dataset {
        name: "rows".into(),
        features: (0..inputs).map(|input| format!("input {input}")).collect(),
        label: "kind".into(),
        classes: ["safe", "<deadly>"].map(Into::into).into(),
        x: (0..200)
            .flat_map(|row| (0..inputs).map(move |input| (row / (input + 1) % values) as f32))
            .collect(),
        y: (0..200).map(|row| f32::from(row % 4 == 0)).collect(),
    };
    let mut experiment = experiment("steps=20&hidden=4&opt=adam");
    (experiment.problem.kind, experiment.problem.table) = (ProblemKind::Table, Table::new(dataset).ok());
    experiment
}

/// The first racer's board as SVG, or the target's, with the text that it shows.
fn drawn(race: &Race, is_target: bool) -> (String, Vec<String>) {
    let learning = race.problem().learning().unwrap();
    let board = Board::new(learning).unwrap();
    let answers = board.answer(learning, race.racers()[0].weights(), 0..board.question_count());
    let picture = svg(&board.filled((!is_target).then_some(&answers)), [200, 200], Theme::default());
    let text = |element: &str| element.split(['>', '<']).nth(1).unwrap().trim().to_owned();
    let texts = picture.split("<text").skip(1).map(text).collect();
    (picture, texts)
}

#[test]
fn examples_show_the_networks_answers_and_cross_out_the_wrong_ones() {
    for (problem, shown, signals) in [("digits", 20, 0), ("mnist1d", 10, 10)] {
        let race = finished(experiment(&format!("problem={problem}&steps=5&hidden=16&opt=adam")));
        let learning = race.problem().learning().unwrap();
        let (x, y) = learning.samples(Subset::Test, 400);
        let of_class =
            |class: usize| x.chunks(x.len() / y.len()).zip(&y).filter(move |it| *it.1 == class as f32);
        let (x, labels): (Vec<&[f32]>, Vec<f32>) = (0..shown)
            .map(|place| of_class(place % 10).nth(place / 10).map(|(x, &y)| (x, y)).unwrap())
            .unzip();
        let x = x.concat();
        let likeliest = |row: &[f32]| (0..10).max_by(|&a, &b| row[a].total_cmp(&row[b])).unwrap().to_string();
        let answers: Vec<_> =
            learning.probabilities(race.racers()[0].weights(), &x).chunks(10).map(likeliest).collect();
        let labels: Vec<_> = labels.iter().map(f32::to_string).collect();
        let wrong = answers.iter().zip(&labels).filter(|(answer, label)| answer != label).count();
        assert!(wrong > 0);
        for (is_target, expected, crosses) in [(true, labels, 0), (false, answers, wrong)] {
            let (picture, texts) = drawn(&race, is_target);
            assert_eq!(texts, expected);
            assert_eq!(picture.matches("<polyline").count(), signals + 2 * crosses);
        }
    }
}

#[test]
fn a_figure_of_the_digits_credits_them() {
    let race = finished(experiment("problem=digits&steps=1&opt=sgd"));
    assert!(svg(&Poster(&race), Poster(&race).size(), Theme::default()).contains("CC BY 4.0"));
}

#[test]
fn a_small_table_of_sums_is_written_out() {
    let (_, texts) = drawn(&finished(experiment("problem=modular&modulus=3&steps=1&opt=sgd")), true);
    assert_eq!(texts.concat(), "012120201");
}

#[test]
fn a_confusion_matrix_counts_the_test_rows() {
    let race = finished(with_table(3, 2));
    assert_eq!(drawn(&race, true).1, ["30", "10", "safe", "&lt;deadly&gt;"]);
    let counts = race.problem().learning().unwrap().confusion(race.racers()[0].weights()).concat();
    let written: Vec<_> = counts.iter().filter(|&&count| count > 0).map(u32::to_string).collect();
    assert_eq!(drawn(&race, false).1, written);
}

#[test]
fn a_table_has_maps_unless_they_would_be_blank_or_the_reader_chooses() {
    for (inputs, values, has_maps) in [(3, 9, true), (3, 2, false), (40, 9, false)] {
        let race = finished(with_table(inputs, values));
        let learning = race.problem().learning().unwrap();
        assert_eq!(learning.map_inputs(None, None).is_some(), has_maps);
        assert_eq!(learning.map_inputs(Some([2, 1]), None), Some([2, 1]));
        assert_eq!(learning.map_inputs(Some([2, 1]), Some(false)), None);
        let poster = svg(&Poster(&race), Poster(&race).size(), Theme::default());
        assert_eq!(poster.contains("true class"), !has_maps);
    }
}

#[test]
fn without_a_test_set_a_board_says_that_it_shows_training_rows() {
    let race = finished(experiment("problem=digits&test-share=0&steps=1&opt=sgd"));
    assert!(Board::new(race.problem().learning().unwrap()).unwrap().explanation().contains("training"));
    assert_eq!(drawn(&race, false).1.len(), 20);
}

#[test]
fn hidden_units_are_shown_on_sums_or_on_examples_of_each_class() {
    for (problem, side) in [("modular&modulus=5", 5), ("digits", 10), ("mnist1d", 10)] {
        let race =
            finished(experiment(&format!("problem={problem}&steps=1&hidden=3&activation=linear&opt=sgd")));
        let maps =
            UnitMaps::new(race.problem().learning().unwrap(), [0, 1], race.racers()[0].weights(), 0, 0..3);
        let outputs = &maps.unwrap().units[2].outputs;
        assert_eq!(outputs.len(), side * side);
        if side == 5 {
            // A linear unit adds a term for `a` to a term for `b`.
            assert!((outputs[0] + outputs[5 + 3] - outputs[3] - outputs[5]).abs() < 1e-5);
        }
    }
}
