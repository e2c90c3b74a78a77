//! Digits, MNIST-1D and modular sums; the held-out share; the ravine's condition number.

use std::collections::HashSet;

use magrad::experiment::Link;
use magrad::problem::{Problem, Score, Subset};
use magrad::race::{Race, Recording};

fn problem(link: &str) -> Problem {
    Link::parse(link).unwrap().experiment.checked_problem().unwrap()
}

fn samples(link: &str, subset: Subset, len: usize) -> (Vec<f32>, Vec<f32>) {
    problem(link).learning().unwrap().samples(subset, len)
}

fn race(link: &str) -> Race {
    Race::new(Link::parse(link).unwrap().experiment, Recording::Timing).unwrap()
}

fn score_at(race: &mut Race, step: u64) -> Score {
    race.advance_to(step);
    race.score(0).unwrap()
}

fn mean(values: impl Iterator<Item = f32>) -> f64 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + f64::from(value), count + 1.0));
    sum / count
}

#[test]
fn the_digits_are_scikit_learns() {
    let problem = problem("problem=digits");
    let table = problem.learning().unwrap().table().unwrap();
    // From `sklearn.datasets.load_digits`.
    let counts = (0..10).map(|digit| table.y.iter().filter(|&&label| label == digit as f32).count());
    assert_eq!(counts.collect::<Vec<_>>(), [178, 182, 177, 183, 181, 182, 181, 179, 174, 180]);
    assert_eq!(table.x.iter().sum::<f32>(), 561_718.0);
    assert_eq!(table.row(0)[..8], [0.0, 0.0, 5.0, 13.0, 9.0, 1.0, 0.0, 0.0]);
    assert_eq!(table.row(1796)[56..], [0.0, 1.0, 8.0, 12.0, 14.0, 12.0, 1.0, 0.0]);
    assert_eq!(table.y[1796], 8.0);
}

#[test]
fn every_sum_is_trained_on_or_held_out_once() {
    let mut pairs = HashSet::new();
    for subset in [Subset::Train, Subset::Test] {
        let (x, y) = samples("problem=modular&modulus=7", subset, usize::MAX);
        for (inputs, sum) in x.chunks(14).zip(y) {
            let hot: Vec<usize> = (0..14).filter(|&column| inputs[column] != 0.0).collect();
            let [a, b] = hot[..] else { panic!("{inputs:?} is not two one-hot numbers") };
            assert_eq!(sum as usize, (a + (b - 7)) % 7);
            assert!(pairs.insert([a, b]));
        }
    }
    assert_eq!(pairs.len(), 49);
}

#[test]
fn signals_have_the_statistics_of_the_authors_own() {
    #[derive(serde::Deserialize)]
    struct Reference {
        variance_by_position: Vec<f64>,
        mean_by_class_and_position: Vec<Vec<f64>>,
        moments_by_class: Vec<Vec<f64>>,
    }
    let reference: Reference = serde_json::from_str(include_str!("../fixtures/mnist1d.json")).unwrap();
    let (x, y) = samples("problem=mnist1d", Subset::Train, 100_000);
    for (at, expected) in reference.variance_by_position.into_iter().enumerate() {
        let variance = mean(x.chunks(40).map(|signal| signal[at] * signal[at]));
        let centre = mean(x.chunks(40).map(|signal| signal[at]));
        assert!(((variance - centre * centre) / expected - 1.0).abs() < 0.03, "variance at {at}");
    }
    for class in 0..10 {
        let signals: Vec<&[f32]> =
            x.chunks(40).zip(&y).filter(|(_, label)| **label == class as f32).map(|it| it.0).collect();
        assert!(signals.len().abs_diff(10_000) < 400);
        for (at, expected) in reference.mean_by_class_and_position[class].iter().enumerate() {
            let found = mean(signals.iter().map(|signal| signal[at]));
            assert!((found - expected).abs() < 0.06, "the mean of {class} at {at}: {found}, not {expected}");
        }
        let slopes: Vec<Vec<f32>> =
            signals.iter().map(|signal| signal.windows(2).map(|pair| pair[1] - pair[0]).collect()).collect();
        let lagged = |lag| mean(slopes.iter().flat_map(|it| it.iter().zip(&it[lag..]).map(|(a, b)| a * b)));
        let cubed = mean(slopes.iter().flatten().map(|slope| slope * slope * slope));
        for (found, expected) in (0..8).map(lagged).chain([cubed]).zip(&reference.moments_by_class[class]) {
            let allowed = 0.004 + 0.02 * expected.abs();
            assert!((found - expected).abs() < allowed, "a moment of {class}: {found}, not {expected}");
        }
    }
}

#[test]
fn a_signal_depends_on_its_seed_and_number_alone() {
    let fresh = samples("problem=mnist1d", Subset::Train, 300);
    let fixed = problem("problem=mnist1d&samples=300");
    for _made_then_kept in 0..2 {
        assert_eq!(fixed.learning().unwrap().samples(Subset::Train, usize::MAX), fresh);
    }
    assert_ne!(samples("problem=mnist1d&seed=2", Subset::Train, 300).0, fresh.0);
    let tested = samples("problem=mnist1d", Subset::Test, usize::MAX).0;
    assert!(tested.chunks(40).all(|signal| fresh.0.chunks(40).all(|trained| trained != signal)));
}

#[test]
fn samples_and_noise_change_the_training_set_alone() {
    for name in ["digits", "mnist1d", "modular"] {
        let [clean, noisy] = [0.0, 0.25].map(|noise| format!("problem={name}&samples=400&noise={noise}"));
        let [(x, y), (noisy_x, noisy_y)] = [&clean, &noisy].map(|it| samples(it, Subset::Train, usize::MAX));
        assert_eq!((y.len(), x), (400, noisy_x));
        let wrong = y.iter().zip(noisy_y).filter(|(label, noisy)| *label != noisy).count();
        assert!((70..130).contains(&wrong), "{name}: {wrong} wrong labels");
        let whole = samples(&format!("problem={name}"), Subset::Test, usize::MAX);
        assert_eq!(samples(&noisy, Subset::Test, usize::MAX), whole);
    }
}

#[test]
fn the_test_share_of_each_class_is_held_out() {
    // Each of the 20 sums has 20 rows.
    for (share, per_class) in [(0.0, 0), (0.02, 0), (0.03, 1), (0.2, 4), (0.5, 10), (0.95, 19)] {
        let problem = problem(&format!("problem=modular&modulus=20&test-share={share}"));
        let learning = problem.learning().unwrap();
        let (table, held_out) = (learning.table().unwrap(), learning.rows(Subset::Test));
        for sum in 0..20 {
            let rows = held_out.iter().filter(|&&row| table.y[row as usize] == sum as f32);
            assert_eq!(rows.count(), per_class, "at a share of {share}");
        }
        assert_eq!((learning.test_len(), learning.train_len()), (20 * per_class, Some(400 - 20 * per_class)));
    }
    let few = problem("problem=modular&modulus=3&test-share=0.95");
    assert_eq!(few.learning().unwrap().train_len(), Some(3), "each class keeps a row to train on");
}

#[test]
fn a_setting_of_another_problem_is_refused() {
    for (link, said) in [
        ("problem=mnist1d&test-share=0.5", "it is for painted, digits, modular, table"),
        ("problem=digits&modulus=5", "it is for modular"),
        ("problem=beale&condition=5", "it is for ravine"),
        ("problem=modular&modulus=2", "from 3 to 128"),
        ("problem=digits&test-share=20", "from 0 to 0.95"),
    ] {
        let message = Link::parse(link).unwrap_err().message;
        assert!(message.contains(said), "{message}");
    }
}

#[test]
fn the_condition_number_is_the_ratio_of_the_ravines_curvatures() {
    for (link, expected) in
        [("", 100.0), ("&condition=1", 1.0), ("&condition=2.5", 2.5), ("&condition=1e6", 1e6)]
    {
        let problem = problem(&format!("problem=ravine{link}"));
        let height = |at| problem.landscape().unwrap().height(at);
        assert!((height([0.0, 1.0]) / height([1.0, 0.0]) / expected - 1.0).abs() < 1e-12);
    }
}

/// The authors report 32% for a linear model, and 68% for two hidden layers.
#[test]
fn mnist1d_needs_hidden_layers() {
    let accuracy = |network: &str| {
        let link = format!("problem=mnist1d&samples=4000&activation=relu&opt=adam:lr=0.01&hidden={network}");
        score_at(&mut race(&link), 2000).accuracy.unwrap()
    };
    let (linear, deep) = (accuracy("none"), accuracy("100,100"));
    assert!((0.28..0.35).contains(&linear) && (0.58..0.72).contains(&deep), "{linear} and {deep}");
}

#[test]
fn noisy_digits_show_double_descent() {
    let [narrow, fitting, wide] = [2, 6, 64].map(|width| {
        let link =
            format!("problem=digits&samples=300&noise=0.2&batch=300&activation=relu&opt=adam&hidden={width}");
        score_at(&mut race(&link), 3000).cost
    });
    assert!(fitting > 1.5 * narrow && narrow > wide, "{narrow}, {fitting}, {wide}");
}

#[test]
fn modular_sums_are_grokked_only_with_weight_decay() {
    let link = "problem=modular&hidden=128&activation=relu&batch=1000&opt=adamw:lr=0.01,beta2=0.98";
    let [mut decayed, mut plain] = [1, 0].map(|decay| race(&format!("{link},weight_decay={decay}")));
    assert!(score_at(&mut decayed, 100).accuracy.unwrap() < 0.05);
    assert!(decayed.racers()[0].history().summary().unwrap().last_cost < 0.1, "the training rows are learnt");
    assert!(score_at(&mut decayed, 1000).accuracy.unwrap() > 0.95);
    assert!(score_at(&mut plain, 1000).accuracy.unwrap() < 0.05);
}
