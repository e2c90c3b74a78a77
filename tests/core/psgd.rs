//! PSGD against a direct float64 transcription of Li's equations.

use magrad::experiment::Link;
use magrad::network::Layer;
use magrad::optimizer::{MAX_PSGD_WIDTH, OptimizerSpec, Step};
use magrad::race::{Race, Recording};

type Matrix = Vec<Vec<f64>>;

fn matrix(rows: usize, columns: usize, entry: impl Fn(usize, usize) -> f64) -> Matrix {
    (0..rows).map(|i| (0..columns).map(|j| entry(i, j)).collect()).collect()
}

fn transposed(a: &Matrix) -> Matrix {
    matrix(a[0].len(), a.len(), |i, j| a[j][i])
}

fn product(factors: &[&Matrix]) -> Matrix {
    factors[1..].iter().fold(factors[0].clone(), |a, b| {
        matrix(a.len(), b[0].len(), |i, j| (0..b.len()).map(|k| a[i][k] * b[k][j]).sum())
    })
}

fn upper_inverse(q: &Matrix) -> Matrix {
    let mut inverse = matrix(q.len(), q.len(), |_, _| 0.0);
    for i in (0..q.len()).rev() {
        let later = |j: usize| (i + 1..q.len()).map(|k| q[i][k] * inverse[k][j]).sum::<f64>();
        inverse[i] = (0..q.len()).map(|j| (f64::from(i == j) - later(j)) / q[i][i]).collect();
    }
    inverse
}

/// Q - rate · triu(AAᵀ - BBᵀ) Q / max |AAᵀ - BBᵀ|
fn descended(q: &Matrix, a: &Matrix, b: &Matrix, rate: f64) -> Matrix {
    let (aa, bb) = (product(&[a, &transposed(a)]), product(&[b, &transposed(b)]));
    let slope = matrix(q.len(), q.len(), |i, j| if j >= i { aa[i][j] - bb[i][j] } else { 0.0 });
    let largest = slope.iter().flatten().fold(0.0, |most: f64, entry| most.max(entry.abs()));
    let change = product(&[&slope, q]);
    matrix(q.len(), q.len(), |i, j| q[i][j] - rate / largest * change[i][j])
}

/// The gradient of a bowl whose neighbouring weights are coupled. It is steep at first and then flat.
fn gradient(weights: &[f32]) -> Vec<f32> {
    let at = |index: usize| weights.get(index).copied().unwrap_or(0.0);
    let slope = |i: usize| (3.0 + (i % 5) as f32) * at(i) + at(i + 1) + at(i.wrapping_sub(1));
    (0..weights.len()).map(|i| slope(i) / (1 + i / 25) as f32).collect()
}

#[test]
fn psgd_follows_the_equations() {
    let layers = Layer::stack(&[2, 19, 9, 1]);
    let mut psgd = OptimizerSpec::parse("psgd:lr=0.05,fit_rate=0.1").unwrap().build(&layers, 3, 30);
    let identity = |size| matrix(size, size, |i, j| f64::from(i == j));
    let mut factors: Vec<_> =
        layers.iter().map(|layer| (identity(layer.outputs), identity(layer.inputs + 1))).collect();
    let weights: Vec<f32> = (0..Layer::weight_count(&layers)).map(|i| libm::sinf(i as f32)).collect();
    let (mut probe, mut next) = (Vec::new(), weights.clone());
    for t in 1..=30 {
        let step = Step { t, weights: &weights, cost: 0.0, gradient: &gradient(&weights) };
        let bowl = |at: &[f32], slopes: &mut [f32]| {
            slopes.copy_from_slice(&gradient(at));
            probe = at.to_vec();
            0.0
        };
        psgd.update_on(&step, bowl, &mut next).unwrap();
        let (gradient, probe_gradient) = (step.gradient, &gradient(&probe));

        for (layer, (left, right)) in layers.iter().zip(&mut factors) {
            let columns = layer.inputs + 1;
            let difference = |a: &[f32], b: &[f32]| {
                let (a, b) = (&a[layer.range()], &b[layer.range()]);
                matrix(layer.outputs, columns, |i, j| {
                    f64::from(a[i * columns + j]) - f64::from(b[i * columns + j])
                })
            };
            let (nudge, change) = (difference(&probe, &weights), difference(probe_gradient, gradient));
            if t == 1 {
                let length = |m: &Matrix| m.iter().flatten().map(|x| x * x).sum::<f64>().sqrt();
                let scale = (length(&nudge) / length(&change)).min(1.0).sqrt();
                *left = matrix(layer.outputs, layer.outputs, |i, j| scale * left[i][j]);
            }
            let a = product(&[left, &change, &transposed(right)]);
            let b = product(&[&transposed(&upper_inverse(left)), &nudge, &upper_inverse(right)]);
            (*left, *right) =
                (descended(left, &a, &b, 0.1), descended(right, &transposed(&a), &transposed(&b), 0.1));
            let g = difference(gradient, &vec![0.0; weights.len()]);
            let direction = product(&[&transposed(left), left, &g, &transposed(right), right]);
            for (found, expected) in
                difference(&weights, &next).iter().flatten().zip(direction.iter().flatten())
            {
                assert!((found - 0.05 * expected).abs() < 2e-5, "step {t}: {found}, not {}", 0.05 * expected);
            }
        }
    }
}

#[test]
fn psgd_stays_finite_where_the_cost_is_flat() {
    let mut psgd = OptimizerSpec::parse("psgd").unwrap().build(&Layer::stack(&[2, 2]), 0, 30_000);
    let (weights, zeros, mut next) = ([0.5; 6], [0.0; 6], [0.0; 6]);
    for t in 1..=30_000 {
        let flat = |_: &[f32], slopes: &mut [f32]| {
            slopes.fill(0.0);
            0.0
        };
        psgd.update_on(&Step { t, weights: &weights, cost: 0.0, gradient: &zeros }, flat, &mut next).unwrap();
    }
    assert_eq!(next, weights);
}

#[test]
fn psgd_refuses_a_layer_past_its_limit() {
    let psgd = OptimizerSpec::parse("psgd").unwrap();
    assert!(
        psgd.state_bytes(&Layer::stack(&[2, MAX_PSGD_WIDTH, 1]), magrad::optimizer::Values::Current).is_ok()
    );
    let message = psgd
        .state_bytes(&Layer::stack(&[2, MAX_PSGD_WIDTH + 1, 1]), magrad::optimizer::Values::Current)
        .unwrap_err()
        .message;
    assert!(message.contains("at most 256 inputs or units in a layer, not 257"), "{message}");
}

fn final_cost(link: &str) -> f64 {
    let mut race = Race::new(Link::parse(link).unwrap().experiment, Recording::Costs).unwrap();
    race.finish();
    assert_eq!(race.racers()[0].diverged_at(), None, "{link}");
    race.run_report(0, false).cost_last100.unwrap()
}

/// Li's own method, in float64, ends the zebra problem at 0.25.
#[test]
fn psgd_learns_the_zebra_and_descends_a_steep_valley() {
    let zebra = final_cost("opt=psgd");
    assert!((0.23..0.28).contains(&zebra), "{zebra}");
    assert!(final_cost("problem=rosenbrock&start=-1.2,1&steps=3000&opt=psgd") < 1e-6);
}
