//! Patterns, fixed training sets, tables' splits and landscapes.

use std::collections::HashSet;

use magrad::experiment::{Experiment, Link};
use magrad::network::Task;
use magrad::problem::{Dataset, Grid, LANDSCAPES, PATTERNS, Problem, ProblemKind, Subset, Table, Workspace};
use magrad::race::{Race, Recording};

fn problem(link: &str) -> Problem {
    Link::parse(link).unwrap().experiment.checked_problem().unwrap()
}

fn samples(link: &str, subset: Subset, len: usize) -> (Vec<f32>, Vec<f32>) {
    problem(link).learning().unwrap().samples(subset, len)
}

/// 100 rows: a row number, a constant and a far-off column; 70, 20 and 10 rows of three classes.
fn with_table(change: impl FnOnce(&mut Dataset)) -> Experiment {
    let mut dataset = Dataset {
        name: "rows".into(),
        features: ["row", "constant", "far"].map(Into::into).into(),
        label: "kind".into(),
        classes: ["a", "b", "c"].map(Into::into).into(),
        x: (0..100).flat_map(|row| [row as f32, 5.0, 1e6 + (row % 7) as f32]).collect(),
        y: (0..100).map(|row| f32::from(row >= 70) + f32::from(row >= 90)).collect(),
    };
    change(&mut dataset);
    let mut experiment = Link::parse("steps=300&hidden=8&opt=adam:lr=0.05").unwrap().experiment;
    (experiment.problem.kind, experiment.problem.table) =
        (ProblemKind::Table, Some(Table::new(dataset).unwrap()));
    experiment
}

#[test]
fn zebra_labels_follow_the_papers_formula() {
    for stripes in [1.0, 2.5] {
        let (x, y) = samples(&format!("stripes={stripes}"), Subset::Train, 100_000);
        for (point, &label) in x.chunks(2).zip(&y) {
            let level = stripes * (libm::pow(10.0, point[0].into()) - libm::pow(10.0, point[1].into()));
            let on_a_boundary = (level.abs().fract() - 0.5).abs() < 1e-5;
            assert!(on_a_boundary || f64::from(label) == level.round().rem_euclid(2.0), "{point:?}");
        }
    }
    let share = samples("", Subset::Train, 400_000).1.iter().sum::<f32>() / 400_000.0;
    assert!((share - 0.488).abs() < 0.003, "{share} of the square is class 1");
}

#[test]
fn the_typed_zebra_is_the_built_in_one() {
    let typed = "problem=formula&formula=mod(round(10^x1 - 10^x2), 2)";
    assert_eq!(samples(typed, Subset::Train, 50_000), samples("", Subset::Train, 50_000));
}

#[test]
fn a_typed_formula_says_what_kind_of_task_it_is() {
    let task =
        |formula: &str| problem(&format!("problem=formula&formula={formula}")).learning().unwrap().task();
    assert_eq!(
        ["x1 > x2", "floor(4*x1)", "x1*x2"].map(task),
        [Task::Classes(2), Task::Classes(4), Task::Regression]
    );
    for pattern in &PATTERNS {
        let stated = problem(&format!("problem={}", pattern.name)).learning().unwrap().task();
        assert_eq!(stated, task(&pattern.formula.replace('+', "%2B")), "{}", pattern.name);
    }
}

#[test]
fn test_points_are_never_trained_on() {
    let points = |subset, len| {
        samples("", subset, len).0.chunks(2).map(|x| [x[0].to_bits(), x[1].to_bits()]).collect::<HashSet<_>>()
    };
    assert_eq!(points(Subset::Test, usize::MAX).len(), 4096);
    assert!(points(Subset::Test, 4096).is_disjoint(&points(Subset::Train, 200_000)));
}

#[test]
fn each_epoch_visits_a_fixed_set_once_in_a_new_order() {
    let problem = problem("samples=50&batch=15");
    let batch = |step: u64| {
        let mut ids = [0; 15];
        problem.learning().unwrap().batch_ids(15 * (step - 1), &mut ids);
        ids
    };
    let ids: Vec<u64> = (1..=10).flat_map(batch).collect();
    for epoch in ids.chunks(50) {
        assert_eq!(epoch.iter().copied().collect::<HashSet<_>>(), (0..50).collect());
    }
    assert_ne!(ids[..50], ids[50..100]);
}

#[test]
fn a_batch_as_large_as_the_set_is_full_batch_descent() {
    let problem = problem("samples=300&batch=1000&hidden=5");
    let (weights, mut workspace) = (problem.initial_weights(), Workspace::default());
    let (cost, gradient) = problem.gradient(1, &weights, &mut workspace);
    assert_eq!(problem.gradient(2, &weights, &mut workspace), (cost, gradient));

    let learning = problem.learning().unwrap();
    let (x, y) = learning.samples(Subset::Train, usize::MAX);
    let probabilities = learning.probabilities(&weights, &x);
    let losses = probabilities.chunks(2).zip(&y).map(|(p, &label)| -libm::log(p[label as usize].into()));
    assert!((losses.sum::<f64>() / 300.0 - cost).abs() < 1e-6);
}

#[test]
fn noise_changes_its_share_of_training_labels_and_no_test_label() {
    let (clean, noisy) = ("problem=blobs", "problem=blobs&noise=0.2");
    let (before, after) = (samples(clean, Subset::Train, 20_000).1, samples(noisy, Subset::Train, 20_000).1);
    let changed = before.iter().zip(&after).filter(|(before, after)| before != after).count();
    assert!((3800..4200).contains(&changed), "{changed}");
    assert_eq!(samples(clean, Subset::Test, 4096), samples(noisy, Subset::Test, 4096));
}

#[test]
fn every_pattern_can_be_learnt() {
    for pattern in &PATTERNS[1..] {
        let link =
            format!("problem={}&hidden=24,24&steps=3000&opt=adam:lr=0.02,schedule=cosine", pattern.name);
        let mut race = Race::new(Link::parse(&link).unwrap().experiment, Recording::Costs).unwrap();
        race.finish();
        let score = race.score(0).unwrap();
        assert!(
            score.accuracy.map_or(score.cost < 0.02, |accuracy| accuracy > 0.95),
            "{}: {score:?}",
            pattern.name
        );
    }
}

#[test]
fn an_extra_feature_lets_a_linear_model_learn_the_circle() {
    let accuracy = |features: &str| {
        let link = format!("problem=circle&hidden=none&steps=1000&opt=adam:lr=0.1&features={features}");
        let mut race = Race::new(Link::parse(&link).unwrap().experiment, Recording::Costs).unwrap();
        race.finish();
        race.score(0).unwrap().accuracy.unwrap()
    };
    assert!(accuracy("") < 0.7 && accuracy("x1^2;x2^2") > 0.98);
}

#[test]
fn maps_put_x2_upwards() {
    let problem = problem("problem=formula&formula=(x1 > 0.5) + 2*(x2 > 0.5)");
    let learning = problem.learning().unwrap();
    assert_eq!(
        learning.target_map(&learning.plane([0, 1]), &Grid::whole(2, 2)),
        Some(vec![2.0, 3.0, 0.0, 1.0])
    );
}

#[test]
fn a_table_is_split_by_class_before_it_is_scaled() {
    let problem = with_table(|_| {}).checked_problem().unwrap();
    let learning = problem.learning().unwrap();
    let (train, test) = (learning.rows(Subset::Train), learning.rows(Subset::Test));
    let held_out =
        [0..70, 70..90, 90..100].map(|class| test.iter().filter(|&row| class.contains(row)).count());
    assert_eq!(held_out, [14, 4, 2]);
    assert_eq!(train.iter().chain(test).copied().collect::<HashSet<_>>(), (0..100).collect());

    let mean = train.iter().sum::<u32>() as f32 / 80.0;
    let spread =
        (train.iter().map(|&row| (row as f32 - mean) * (row as f32 - mean)).sum::<f32>() / 80.0).sqrt();
    let [found_mean, factor] = learning.scaling().0[0];
    assert!((found_mean - mean).abs() < 1e-4 && (factor * spread - 1.0).abs() < 1e-5);

    let outlier = with_table(|dataset| dataset.x[3 * test[0] as usize] = 1e9).checked_problem().unwrap();
    assert_eq!(outlier.learning().unwrap().scaling(), learning.scaling());
}

#[test]
fn a_constant_column_does_no_harm() {
    let mut race = Race::new(with_table(|_| {}), Recording::Costs).unwrap();
    race.finish();
    let accuracy = race.score(0).unwrap().accuracy.unwrap();
    assert!(accuracy >= 0.9, "{accuracy}");
    let confusion = race.problem().learning().unwrap().confusion(race.racers()[0].weights());
    assert_eq!(confusion.iter().map(|row| row.iter().sum()).collect::<Vec<u32>>(), [14, 4, 2]);
    assert_eq!(f64::from((0..3).map(|class| confusion[class][class]).sum::<u32>()) / 20.0, accuracy);
}

#[test]
fn landscapes_have_their_known_minima() {
    for (named, lowest) in LANDSCAPES.iter().zip([0.0, 0.0, 0.0, 0.0, -1.0, 0.0]) {
        let problem = problem(&format!("problem={}", named.name));
        for &minimum in named.minima {
            assert!((problem.landscape().unwrap().height(minimum) - lowest).abs() < 1e-9, "{}", named.name);
        }
    }
    let (cost, gradient) = problem("problem=rosenbrock").gradient(1, &[-1.2, 1.0], &mut Workspace::default());
    assert!(
        (cost - 24.2).abs() < 1e-4 && (gradient[0] + 215.6).abs() < 1e-3 && (gradient[1] + 88.0).abs() < 1e-3
    );
}

#[test]
fn gradient_noise_has_its_standard_deviation() {
    let problem = problem("problem=ravine&gradient-noise=3");
    let noise = (1..=5000).flat_map(|step| problem.gradient(step, &[0.0, 0.0], &mut Workspace::default()).1);
    let variance = noise.map(|part| part * part).sum::<f32>() / 10_000.0;
    assert!((variance - 9.0).abs() < 0.5, "{variance}");
}
