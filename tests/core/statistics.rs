//! The statistics against SciPy (tests/fixtures/make_statistics.py), and their error rates on synthetic ties.

use magrad::race::{Judge, Race, Recording};
use magrad::study::stats::{LEVEL, Spread, holm, median_interval, seeds_needed, sign_test};
use magrad::study::{Pair, PowerLaw};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use serde_json::Value;

fn cases(name: &str) -> Vec<Value> {
    let mut fixture: Value = serde_json::from_str(include_str!("../fixtures/statistics.json")).unwrap();
    serde_json::from_value(fixture[name].take()).unwrap()
}

fn read<T: serde::de::DeserializeOwned>(case: &Value, key: &str) -> T {
    serde_json::from_value(case[key].clone()).unwrap()
}

#[track_caller]
fn assert_close(ours: &[f64], theirs: &[f64]) {
    assert_eq!(ours.len(), theirs.len());
    for (a, b) in ours.iter().zip(theirs) {
        assert!(a == b || (a - b).abs() <= 1e-9 * b.abs(), "{ours:?} against {theirs:?}");
    }
}

#[test]
fn quantiles_sign_tests_and_intervals_match_scipy() {
    for case in cases("samples") {
        let values: Vec<f64> = read(&case, "values");
        let (spread, interval) = (Spread::of(values.iter().copied()), median_interval(&values));
        assert_close(&[spread.p05, spread.median, spread.p95], &read::<Vec<f64>>(&case, "quantiles"));
        assert_close(&[sign_test(&values, 0.0).p], &[read(&case, "p")]);
        let [low, high]: [Option<f64>; 2] = read(&case, "interval");
        assert_eq!(
            [interval.low, interval.high],
            [low.unwrap_or(-f64::INFINITY), high.unwrap_or(f64::INFINITY)]
        );
    }
}

#[test]
fn the_sign_test_stays_exact_on_thousands_of_seeds() {
    for case in cases("splits") {
        let values = [vec![-1.0; read(&case, "below")], vec![1.0; read(&case, "above")]].concat();
        assert_close(&[sign_test(&values, 0.0).p], &[read(&case, "p")]);
    }
}

#[test]
fn holm_matches_closed_testing() {
    for case in cases("families") {
        assert_close(&holm(&read::<Vec<f64>>(&case, "p")), &read::<Vec<f64>>(&case, "adjusted"));
    }
}

#[test]
fn power_laws_match_scipy() {
    for case in cases("power_laws") {
        let law = PowerLaw::fit(read::<Vec<(f64, f64)>>(&case, "points")).unwrap();
        assert_close(
            &[law.coefficient, law.exponent],
            &[read(&case, "coefficient"), read(&case, "exponent")],
        );
        assert_close(
            &[law.exponent_interval.low, law.exponent_interval.high],
            &read::<Vec<f64>>(&case, "interval"),
        );
    }
    assert_eq!(PowerLaw::fit([(1.0, 2.0), (2.0, 3.0), (0.0, 1.0)]), None);
}

#[test]
fn diverged_runs_rank_last_and_are_counted() {
    const DIVERGED: f64 = f64::INFINITY;
    let spread = Spread::of([0.1, DIVERGED, 0.3, DIVERGED, 0.2]);
    assert_eq!([spread.median, spread.p95], [0.3, DIVERGED]);

    // The first racer is far better whenever it survives, which is seldom.
    let fragile = [vec![0.0; 3], vec![DIVERGED; 17]].concat();
    let steady = [vec![1.0; 19], vec![DIVERGED]].concat();
    let pair = Pair::family(&judge(), &[&fragile, &steady], &[(0, 1)])[0];
    let test = pair.difference.test;
    assert_eq!((test.below, test.above, test.ties, pair.winner), (3, 16, 1, Some(1)));
}

#[test]
fn a_verdict_needs_enough_seeds() {
    // 2/2^6 is the first two-sided p under 0.05, and 2/2^8 the first under 0.05/6.
    assert_eq!([seeds_needed(1), seeds_needed(6)], [6, 8]);
}

fn judge() -> Judge {
    Race::new(Default::default(), Recording::Costs).unwrap().judge()
}

/// The share of seeded studies in which any pair has a winner, when the first racer is `lead` better than the rest.
fn winner_rate(racers: usize, seeds: usize, lead: f64) -> f64 {
    const STUDIES: usize = 4000;
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(11);
    let judge = judge();
    let mut study = || {
        let luck: Vec<f64> = (0..seeds).map(|_| rng.random::<f64>() * 5.0).collect();
        // Rounding makes exact ties, and one run in twenty diverges.
        let mut score = |luck: f64| match rng.random::<f64>() {
            ..0.05 => f64::INFINITY,
            noise => ((luck + noise) * 100.0).round(),
        };
        let mut racer =
            |index| luck.iter().map(|luck| score(if index == 0 { luck - lead } else { *luck })).collect();
        let scores: Vec<Vec<f64>> = (0..racers).map(&mut racer).collect();
        Pair::family(&judge, &scores.iter().map(Vec::as_slice).collect::<Vec<_>>(), &Pair::all_among(racers))
            .iter()
            .any(|pair| pair.winner.is_some())
    };
    (0..STUDIES).filter(|_| study()).count() as f64 / STUDIES as f64
}

#[test]
fn equal_racers_get_a_false_winner_no_more_often_than_the_level() {
    for (racers, seeds) in [(2, 6), (2, 20), (3, 20), (4, 20), (4, 50), (12, 20)] {
        let rate = winner_rate(racers, seeds, 0.0);
        assert!(rate <= LEVEL, "{racers} racers on {seeds} seeds: {rate}");
    }
}

#[test]
fn a_real_lead_is_found() {
    assert!(winner_rate(4, 20, 0.7) > 0.9);
}
