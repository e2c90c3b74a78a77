//! The paper's job against the spread that an independent float32 prototype gave over 100 seeds.

use magrad::experiment::Link;
use magrad::race::{Race, Recording, Summary};

/// Each racer with the 5% and 95% points of its mean cost over the last 100 steps, and its median mean r.
const EXPECTED: [(&str, [f64; 2], f64); 5] = [
    ("magrad", [0.297, 0.326], 1.0128),
    ("adam", [0.376, 0.394], 1.0052),
    ("rmsprop", [0.406, 0.424], 1.0045),
    ("adagrad", [0.304, 0.329], 1.0116),
    ("sgd", [0.562, 0.608], 1.0009),
];

#[test]
fn medians_over_twenty_seeds() {
    for (opt, [low, high], mean_r) in EXPECTED {
        let run = |seed| {
            let experiment = Link::parse(&format!("seed={seed}&opt={opt}")).unwrap().experiment;
            let mut race = Race::new(experiment, Recording::Costs).unwrap();
            race.finish();
            race.racers()[0].history().summary().unwrap()
        };
        let runs: Vec<Summary> = (1..=20).map(run).collect();
        let median = |of: fn(&Summary) -> f64| {
            let mut values: Vec<f64> = runs.iter().map(of).collect();
            values.sort_by(f64::total_cmp);
            (values[9] + values[10]) / 2.0
        };
        let (cost, r) = (median(|run| run.cost_last100), median(|run| run.mean_r.unwrap()));
        println!("{opt}: last 100 {cost:.4}, mean r {r:.4}");
        assert!((low..=high).contains(&cost), "{opt} ends at {cost}");
        assert!((r - mean_r).abs() < 0.001, "{opt} has a mean r of {r}");
        assert!((0.683..=0.820).contains(&median(|run| run.first_cost)));
        if opt == "magrad" {
            assert!((19.0..=38.0).contains(&median(|run| run.peak_cost)));
        }
    }
}
