//! The time of one update: each built-in, a typed copy of it, and Adam as a hand-fused loop.
//!
//! Prints one JSON line for each measurement.

use std::hint::black_box;
use std::time::{Duration, Instant};

use magrad::network::Layer;
use magrad::optimizer::{BUILTINS, OptimizerSpec, Step};

const NETWORKS: [&[usize]; 4] = [&[2, 8, 1], &[2, 100, 1], &[2, 256, 256, 1], &[2, 1000, 1000, 1]];
const PAPERS_NETWORK: &[usize] = NETWORKS[1];

type Update = Box<dyn FnMut(&Step, &mut [f32]) -> bool>;

fn from_spec(spec: &OptimizerSpec, layers: &[Layer]) -> Update {
    let mut optimizer = spec.build(layers, 1, u64::MAX);
    // PSGD's second gradient: that of a bowl.
    let bowl = |at: &[f32], gradient: &mut [f32]| {
        gradient.copy_from_slice(at);
        0.0
    };
    Box::new(move |step, next| optimizer.update_on(step, bowl, next).is_ok())
}

/// One pass that does all that the rule does, flushing and checking its state included.
fn fused_adam(layers: &[Layer]) -> Update {
    let count = Layer::weight_count(layers);
    let (mut means, mut squares) = (vec![0.0_f32; count], vec![0.0_f32; count]);
    let mut filled = [0.0_f64; 2];
    Box::new(move |step, next| {
        let [lr, beta1, beta2, eps] = black_box([0.01, 0.9, 0.999, 1e-8]);
        // 1 - beta^t, kept up from step to step.
        filled = [beta1 * filled[0] + (1.0 - beta1), beta2 * filled[1] + (1.0 - beta2)];
        let (scale, inner) = (lr / filled[0], 1.0 / filled[1]);
        let [scale, inner, beta1, beta2, eps] = [scale, inner, beta1, beta2, eps].map(|value| value as f32);
        let states = means.iter_mut().zip(&mut squares);
        let elements = next.iter_mut().zip(step.weights).zip(step.gradient).zip(states);
        let flush_tiny = |x: f32| if x.abs() < 1e-32 { 0.0 } else { x };
        fearless_simd::dispatch!(fearless_simd::Level::new(), _simd => {
            let mut largest = 0;
            for (((next, w), g), (m, v)) in elements {
                let (mean, square) = (beta1 * *m + (1.0 - beta1) * g, beta2 * *v + (1.0 - beta2) * g * g);
                largest = largest.max(mean.abs().to_bits()).max(square.abs().to_bits());
                let (mean, square) = (flush_tiny(mean), flush_tiny(square));
                (*m, *v, *next) = (mean, square, w - scale * mean / ((inner * square).sqrt() + eps));
            }
            largest < f32::INFINITY.to_bits()
        })
    })
}

/// Microseconds per update, the best of several rounds. The contenders take turns, so that a busy
/// moment falls on all of them.
fn microseconds<const N: usize>(layers: &[Layer], mut updates: [Update; N]) -> [f64; N] {
    let count = Layer::weight_count(layers);
    let wave = |rate: f32| (0..count).map(|index| libm::sinf(rate * index as f32 + 1.0)).collect::<Vec<_>>();
    let (weights, mut next) = (wave(1.0), wave(0.0));
    let mut step = Step { t: 0, weights: &weights, cost: 0.0, gradient: &weights };
    let (mut best, between_clock_reads) = ([f64::INFINITY; N], 1 + 20_000 / count as u64);
    for _ in 0..9 {
        for (update, best) in updates.iter_mut().zip(&mut best) {
            let (start, first) = (Instant::now(), step.t);
            while start.elapsed() < Duration::from_millis(3) {
                for _ in 0..between_clock_reads {
                    step.t += 1;
                    assert!(update(black_box(&step), black_box(&mut next)), "the state overflowed");
                }
            }
            *best = best.min(start.elapsed().as_secs_f64() * 1e6 / (step.t - first) as f64);
        }
    }
    best
}

fn report(name: &str, layers: &[Layer], us: f64, against: Option<(&str, f64)>) {
    let mut line = serde_json::json!({ "name": name, "weights": Layer::weight_count(layers), "us": us });
    if let Some((other, other_us)) = against {
        line["against"] = other.into();
        line["against_us"] = other_us.into();
        line["ratio"] = (us / other_us).into();
    }
    println!("{line}");
}

fn main() -> magrad::Result<()> {
    for widths in NETWORKS {
        let layers = Layer::stack(widths);
        let adam = from_spec(&OptimizerSpec::parse("adam")?, &layers);
        let [rule, fused] = microseconds(&layers, [adam, fused_adam(&layers)]);
        report("adam rule", &layers, rule, Some(("fused loop", fused)));
    }
    let layers = Layer::stack(PAPERS_NETWORK);
    for builtin in &BUILTINS {
        let spec = OptimizerSpec::parse(builtin.name)?;
        if let Some(text) = spec.rule_text() {
            let contenders = [&OptimizerSpec::from_rule(text)?, &spec].map(|spec| from_spec(spec, &layers));
            let [typed, built_in] = microseconds(&layers, contenders);
            report(&format!("typed {}", builtin.name), &layers, typed, Some(("built-in", built_in)));
        } else {
            report(builtin.name, &layers, microseconds(&layers, [from_spec(&spec, &layers)])[0], None);
        }
    }
    Ok(())
}
