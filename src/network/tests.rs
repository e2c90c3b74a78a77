//! The vector network against a plain float64 one, whose gradient comes from finite differences.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::{Activation, Init, Layer, Network, Penalty, Task, Tile};
use crate::kernels::{matrix, weight_gradient};
use crate::pause::finish;
use crate::random::{self, Stream};

const ACTIVATIONS: [Activation; 6] = [
    Activation::Tanh,
    Activation::Relu,
    Activation::Sigmoid,
    Activation::Gelu,
    Activation::Sine,
    Activation::Linear,
];
const TASKS: [Task; 4] = [Task::Classes(2), Task::Classes(3), Task::Classes(6), Task::Regression];

fn activate(activation: Activation, z: f64) -> f64 {
    match activation {
        Activation::Tanh => libm::tanh(z),
        Activation::Relu => z.max(0.0),
        Activation::Sigmoid => 1.0 / (1.0 + libm::exp(-z)),
        Activation::Gelu => 0.5 * z * (1.0 + libm::erf(z / 2_f64.sqrt())),
        Activation::Sine => libm::sin(z),
        Activation::Linear => z,
    }
}

fn plain_loss(network: &Network, activation: Activation, weights: &[f64], x: &[f32], y: f32) -> f64 {
    let mut units: Vec<f64> = x.iter().copied().map(f64::from).collect();
    for (index, layer) in network.layers().iter().enumerate() {
        let inputs: Vec<f64> = units
            .iter()
            .map(|&z| if index == 0 { z } else { activate(activation, z) })
            .chain([1.0])
            .collect();
        let rows = weights[layer.range()].chunks(inputs.len());
        units = rows.map(|row| row.iter().zip(&inputs).map(|(w, x)| w * x).sum()).collect();
    }
    match network.task() {
        Task::Regression => libm::pow(units[0] - f64::from(y), 2.0),
        Task::Classes(2) => libm::log1p(libm::exp(units[0])) - f64::from(y) * units[0],
        Task::Classes(_) => libm::log(units.iter().copied().map(libm::exp).sum()) - units[y as usize],
    }
}

fn assert_matches_differences(
    weights: &[f32],
    cost: f64,
    gradient: &[f32],
    plain_cost: impl Fn(&[f64]) -> f64,
) {
    const NUDGE: f64 = 1e-7;
    let mut weights: Vec<f64> = weights.iter().copied().map(f64::from).collect();
    assert!(
        (cost - plain_cost(&weights)).abs() < 1e-5 * (1.0 + cost),
        "{cost} against {}",
        plain_cost(&weights)
    );
    for (at, &found) in gradient.iter().enumerate() {
        weights[at] += NUDGE;
        let above = plain_cost(&weights);
        weights[at] -= 2.0 * NUDGE;
        let expected = (above - plain_cost(&weights)) / (2.0 * NUDGE);
        weights[at] += NUDGE;
        assert!(
            (f64::from(found) - expected).abs() < 2e-5 * (1.0 + expected.abs()),
            "weight {at}: {found} against {expected}"
        );
    }
}

fn check(inputs: usize, hidden: &[usize], activation: Activation, task: Task, len: usize, seed: u64) {
    let network = Network::new(inputs, hidden, activation, task);
    let weights = finish(Init::Paper.weights(network.layers(), seed));
    let mut generator = random::stream(seed, Stream::TrainingPoints, 0);
    let mut normals = |count| {
        let mut values = vec![0.0; count];
        random::fill_normal(&mut generator, &mut values);
        values
    };
    let x: Vec<Vec<f32>> = (0..len).map(|_| normals(inputs).iter().map(|x| 2.0 * x).collect()).collect();
    let y: Vec<f32> = match task {
        Task::Classes(count) => (0..len).map(|sample| (sample % count) as f32).collect(),
        Task::Regression => normals(len),
    };

    let (mut tile, mut gradient) = (network.new_tile(), vec![0.0; weights.len()]);
    let add_gradient = |tile: &mut Tile, gradient: &mut [f32]| {
        finish(network.forward(&weights, tile));
        let loss = network.loss(tile, 1.0 / len as f32);
        finish(network.backward(&weights, tile, gradient));
        loss
    };
    // A diverged racer leaves NaN behind in the tile that racers share.
    tile.load(network.tile_len(), |rows, _| rows.fill(f32::NAN));
    add_gradient(&mut tile, &mut gradient.clone());
    tile.load(len, |rows, targets| {
        for (column, row) in rows.chunks_mut(rows.len() / inputs).enumerate() {
            row.iter_mut().zip(&x).for_each(|(value, sample)| *value = sample[column]);
        }
        targets.copy_from_slice(&y);
    });
    let cost = f64::from(add_gradient(&mut tile, &mut gradient)) / len as f64;

    assert_matches_differences(&weights, cost, &gradient, |weights| {
        x.iter().zip(&y).map(|(x, &y)| plain_loss(&network, activation, weights, x, y)).sum::<f64>()
            / len as f64
    });
}

#[test]
fn every_activation_and_loss_at_several_depths() {
    for hidden in [&[][..], &[9], &[5, 4], &[3; 8]] {
        for activation in ACTIVATIONS {
            for task in TASKS {
                check(2, hidden, activation, task, 11, 1);
                check(5, hidden, activation, task, 11, 2);
            }
        }
    }
}

#[test]
fn the_papers_network() {
    check(2, &[100], Activation::Tanh, Task::Classes(2), 100, 3);
}

#[test]
fn a_shallow_networks_fused_pass_has_the_bits_of_separate_ones() {
    let kinds = ACTIVATIONS.into_iter().flat_map(|activation| [2, 3].map(|classes| (activation, classes)));
    // The paper's network has its own order of sums.
    for (activation, classes) in kinds.filter(|&kind| kind != (Activation::Tanh, 2)) {
        let network = Network::new(2, &[13], activation, Task::Classes(classes));
        let (weights, last) = (finish(Init::Paper.weights(network.layers(), 4)), network.layers()[1].range());
        for len in [1, 5, 8, 100, 120] {
            let mut tile = network.new_tile();
            tile.load(len, |rows, _| {
                random::fill_normal(&mut random::stream(4, Stream::TrainingPoints, 0), rows)
            });
            finish(network.forward(&weights, &mut tile));
            network.loss(&mut tile, 1.0);

            let (mut expected, mut deltas) = (vec![0.0; weights.len()], tile.rows(1).to_vec());
            weight_gradient::add(tile.rows(2), tile.rows(1), &mut expected[last.clone()], len);
            activation.slopes(&mut deltas, tile.kept_sums(1));
            matrix::backward(&weights[last.clone()], tile.rows(2), (0, &mut deltas), tile.width());
            weight_gradient::add(&deltas, tile.rows(0), &mut expected, len);

            let mut found = vec![0.0; weights.len()];
            finish(network.backward(&weights, &mut tile, &mut found));
            assert_eq!(found, expected, "{activation:?}, {classes} classes, {len} samples");
        }
    }
}

#[test]
fn penalties_leave_biases_alone() {
    let layers = Layer::stack(&[11, 3, 2]);
    let (weights, penalty) = (finish(Init::Paper.weights(&layers, 5)), Penalty { l1: 0.3, l2: 0.7 });
    let mut gradient = vec![0.0; weights.len()];
    let cost = finish(penalty.add(&layers, &weights, Some(&mut gradient)));
    assert_matches_differences(&weights, cost, &gradient, |weights| {
        let rows = weights[..36].chunks(12).chain(weights[36..].chunks(4));
        rows.flat_map(|row| &row[..row.len() - 1]).map(|w| 0.3 * w.abs() + 0.35 * w * w).sum()
    });
}

#[test]
fn initial_weights_have_their_variance() {
    let layers = Layer::stack(&[60, 500]);
    let variance = |values: Vec<f32>| values.iter().map(|w| w * w).sum::<f32>() / values.len() as f32;
    for (init, of_weights, of_biases) in [
        (Init::Paper, 1.0 / 61.0, 1.0 / 61.0),
        (Init::Xavier, 2.0 / 560.0, 0.0),
        (Init::He, 2.0 / 60.0, 0.0),
        (Init::Zero, 0.0, 0.0),
    ] {
        let all = finish(init.weights(&layers, 1));
        let weights = variance(all.chunks(61).flat_map(|row| &row[..60]).copied().collect());
        let biases = variance(all.chunks(61).map(|row| row[60]).collect());
        assert!((weights - of_weights).abs() <= 0.03 * of_weights, "{init:?}: {weights}");
        assert!((biases - of_biases).abs() <= 0.25 * of_biases, "{init:?}: {biases}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 120, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn awkward_shapes(
        inputs in select(&[1, 2, 2, 2, 3, 4, 7][..]),
        hidden in prop::collection::vec(1..11_usize, 0..3),
        activation in prop_oneof![Just(Activation::Tanh), select(&ACTIVATIONS[..])],
        task in select(&TASKS[..]),
        len in 1..=120_usize,
        seed: u64,
    ) {
        check(inputs, &hidden, activation, task, len, seed);
    }
}
