//! The built-in optimizers, schedules and clipping, against PyTorch, Optax and NumPy.

use std::collections::BTreeMap;

use magrad::network::Layer;
use magrad::optimizer::{AnyOptimizer, BUILTINS, ExplainedLine, Objective, OptimizerSpec, Step, Stop};

pub const WIDTHS: [usize; 4] = [3, 3, 5, 5];
const STEPS: u64 = 100;
const BATCH: u64 = 12;

/// The cost and gradient of `tests/fixtures/tanh_network.py` on the batch of step `t`, in float64.
pub fn network(t: u64) -> impl FnMut(&[f32], &mut [f32]) -> f64 + Send {
    move |weights, gradient| {
        let (layers, mut cost, mut slopes) = (Layer::stack(&WIDTHS), 0.0, vec![0.0; weights.len()]);
        let place =
            |layer: &Layer, unit: usize, input: usize| layer.start + unit * (layer.inputs + 1) + input;
        for sample in t * BATCH..(t + 1) * BATCH {
            let x = [0.0, 1.0, 2.0].map(|axis| 1.5 * libm::sin(sample as f64 * (1.3 + 0.9 * axis)));
            let (mut values, mut inputs) = (x.to_vec(), Vec::new());
            for layer in &layers {
                values.push(1.0);
                let sum = |unit| {
                    (0..)
                        .zip(&values)
                        .map(|(at, value)| f64::from(weights[place(layer, unit, at)]) * value)
                        .sum()
                };
                let sums = (0..layer.outputs).map(sum);
                let outputs = if Some(layer) == layers.last() {
                    sums.collect()
                } else {
                    sums.map(libm::tanh).collect()
                };
                inputs.push(std::mem::replace(&mut values, outputs));
            }
            let label = |output: f64| libm::sin((output + 1.0) * 0.7 * x[0] + x[1] * x[2] + output);
            let mut deltas: Vec<f64> =
                (0..).zip(values).map(|(output, value)| value - label(output.into())).collect();
            cost += 0.5 * deltas.iter().map(|error| error * error).sum::<f64>();
            for (layer, inputs) in layers.iter().zip(inputs).rev() {
                let mut below = vec![0.0; inputs.len()];
                for (unit, delta) in deltas[..layer.outputs].iter().enumerate() {
                    for (at, input) in inputs.iter().enumerate() {
                        slopes[place(layer, unit, at)] += delta * input;
                        below[at] +=
                            delta * f64::from(weights[place(layer, unit, at)]) * (1.0 - input * input);
                    }
                }
                deltas = below;
            }
        }
        gradient.iter_mut().zip(slopes).for_each(|(mean, sum)| *mean = (sum / BATCH as f64) as f32);
        cost / BATCH as f64
    }
}

pub fn first_weights() -> Vec<f32> {
    let count = Layer::weight_count(&Layer::stack(&WIDTHS));
    (0..count).map(|i| (0.7 * libm::sin(1.0 + (i * i) as f64)) as f32).collect()
}

struct Run {
    optimizer: Box<dyn AnyOptimizer>,
    weights: Vec<f32>,
}

impl Run {
    fn new(spec: &OptimizerSpec) -> Self {
        Self { optimizer: spec.build(&Layer::stack(&WIDTHS), 1, STEPS), weights: first_weights() }
    }

    fn with_step<T>(&mut self, t: u64, act: impl FnOnce(&mut Box<dyn AnyOptimizer>, &Step) -> T) -> T {
        let mut gradient = self.weights.clone();
        let cost = network(t)(&self.weights, &mut gradient);
        act(&mut self.optimizer, &Step { t, weights: &self.weights, cost, gradient: &gradient })
    }

    /// Gives the weights to test.
    fn advance(&mut self, t: u64) -> Vec<f32> {
        let mut next = self.weights.clone();
        // A typed rule may well diverge, which then shows in the weights.
        drop(self.with_step(t, |optimizer, step| optimizer.update_on(step, network(t), &mut next)));
        self.weights = next;
        self.optimizer.output().unwrap_or(&self.weights).to_vec()
    }
}

fn explain(optimizer: &dyn AnyOptimizer, step: &Step, weight: usize) -> Vec<ExplainedLine> {
    optimizer.explain(step, &mut Objective::of(&mut network(step.t)), weight)
}

/// The weights after each step.
pub fn trajectory(spec: &OptimizerSpec) -> Vec<Vec<f32>> {
    let mut run = Run::new(spec);
    (1..=STEPS).map(|t| run.advance(t)).collect()
}

fn spec(text: &str) -> OptimizerSpec {
    OptimizerSpec::parse(text).unwrap()
}

#[test]
fn every_rule_follows_its_reference_for_100_steps() {
    let fixture: BTreeMap<String, BTreeMap<usize, Vec<f32>>> =
        serde_json::from_str(include_str!("../fixtures/optimizers.json")).unwrap();
    for (text, expected) in &fixture {
        let found = trajectory(&spec(text));
        for (step, expected) in expected {
            let gap = found[step - 1].iter().zip(expected).map(|(a, b)| (a - b).abs()).max_by(f32::total_cmp);
            assert!(gap.unwrap() < 2e-5, "{text} is {gap:?} away at step {step}");
        }
        assert_eq!(&spec(text).to_string(), text);
    }
    for rule in BUILTINS.iter().filter(|builtin| spec(builtin.name).rule_text().is_some()) {
        assert!(fixture.keys().any(|text| spec(text).name() == rule.name), "{} has no reference", rule.name);
    }
}

#[test]
fn explaining_retuning_and_snapshots_leave_a_run_as_it_was() {
    for builtin in &BUILTINS {
        let spec = spec(&format!("{}:schedule=cosine,warmup=3,clip=2", builtin.name));
        let mut run = Run::new(&spec);
        for (t, expected) in (1..=12).zip(trajectory(&spec)) {
            let lines = run.with_step(t, |optimizer, step| explain(&**optimizer, step, 20));
            run.optimizer = run.optimizer.snapshot();
            run.optimizer.set_params(&spec);
            assert_eq!(run.advance(t), expected, "{spec} at step {t}");
            assert_eq!(lines.last().unwrap().value as f32, expected[20], "{spec} at step {t}");
        }
    }
}

#[test]
fn a_retuned_optimizer_keeps_its_state() {
    let mut optimizer = spec("momentum:lr=1,momentum=0.5").build(&Layer::stack(&[1, 1]), 0, 2);
    let (step, mut next) = (Step { t: 1, weights: &[0.0, 8.0], gradient: &[4.0, 0.0], cost: 0.0 }, [0.0; 2]);
    optimizer.update(&step, &mut next).unwrap();
    optimizer.set_params(&spec("momentum:lr=0.5,momentum=0.25,weight_decay=1"));
    optimizer.update(&Step { t: 2, ..step }, &mut next).unwrap();
    assert_eq!(next, [-0.5 * (0.25 * 4.0 + 4.0), 8.0 - 0.5 * 8.0]);
}

#[test]
fn a_step_is_explained_with_its_own_numbers() {
    let mut optimizer = spec("magrad:lr=0.5,eps=0").build(&Layer::stack(&[1, 1]), 0, 2);
    let step = Step { t: 1, weights: &[1.0, 2.0], gradient: &[-3.0, 3.0], cost: 0.0 };
    optimizer.update(&step, &mut [0.0; 2]).unwrap();
    let lines = explain(&*optimizer, &Step { t: 2, gradient: &[-4.0, 1.0], ..step }, 0);
    let shown: Vec<_> =
        lines.iter().map(|line| format!("{} = {} = {:.1}", line.name, line.numbers, line.value)).collect();
    assert_eq!(shown, ["v = 9 + (-4)^2 = 25.0", "w = 1 - 0.5 * (-4) / (sqrt(25) + 0) = 1.4"]);
}

#[test]
fn state_that_overflows_is_reported_and_state_that_fades_reaches_zero() {
    let layers = Layer::stack(&[1, 1]);
    let step = Step { t: 1, weights: &[0.0; 2], gradient: &[1e30, 1.0], cost: 0.0 };
    for name in ["adagrad", "adam", "magrad"] {
        assert_eq!(
            spec(name).build(&layers, 0, 1).update(&step, &mut [0.0; 2]),
            Err(Stop::NotFinite),
            "{name}"
        );
    }
    let (mut fading, mut next) = (spec("momentum:lr=1").build(&layers, 0, 1), [1.0; 2]);
    fading.update(&step, &mut next).unwrap();
    for t in 2..2000 {
        fading.update(&Step { t, gradient: &[0.0; 2], ..step }, &mut next).unwrap();
    }
    assert_eq!(next, [0.0; 2]);
}

#[test]
fn bad_settings_are_named_and_change_nothing() {
    for (text, expected) in [
        ("adma", "Unknown optimizer `adma`. Did you mean `adam`? The optimizers are sgd, "),
        ("custom:lr=1", "needs its `rule` next"),
        ("adam:beta=0.5", "Adam has no parameter `beta`. Did you mean `beta1`? It has lr, "),
        ("adam:lr=fast", "lr: `fast` is not a finite number"),
        ("adam:lr=inf", "not a finite number"),
        ("adam:lr=0,1", "Write decimals with a point"),
        ("adam:lr=-1", "`lr` must be a finite number from 0 up, not -1"),
        ("adam:beta2=1", "at least 0 and less than 1"),
        ("adam:warmup=2.5", "a whole number of steps"),
        ("adam:schedule=cosin", "Did you mean `cosine`?"),
    ] {
        let message = OptimizerSpec::parse(text).unwrap_err().message;
        assert!(message.contains(expected), "{text}: {message}");
    }
    let mut adam = spec("adam");
    assert!(adam.apply("lr=5,beta1=2").is_err());
    assert_eq!(adam, spec("adam"));
}
