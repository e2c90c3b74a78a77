//! Preconditioned SGD with Kronecker factors (Li, arXiv 1512.04202).
//!
//! A layer's gradient G becomes LᵀL G RᵀR, with L and R upper triangular. At each step a random
//! nudge dW to the weights changes the gradient by dG, and L and R move down the slope of
//! |A|² + |B|², where A = L dG Rᵀ and B = L⁻ᵀ dW R⁻¹. At the minimum the preconditioner gives
//! changes of gradient the size of the changes of weights that cause them, as a Newton step does.

use super::method::Code;
use super::rule_optimizer::{RuleOptimizer, operand};
use super::triangular::{Matrix, Triangular};
use super::{ExplainedLine, Hyperparameters, Needs, Objective, Optimizer, Setup, Step, Stop};
use crate::kernels::all_finite;
use crate::network::Layer;
use crate::pause::{finish, spend};
use crate::random::{self, Stream};
use crate::{Result, refuse};

pub(super) const CODE: Code = Code {
    build: |setup| Box::new(Psgd::new(setup)),
    needs,
    gradients_per_step: 2,
    ends_in_rule: true,
    searches: false,
};

/// The most inputs or outputs that a layer may have. Work grows with the cube of this.
pub const MAX_PSGD_WIDTH: usize = 256;

/// √ε for float32. A smaller nudge drowns in rounding, and a larger one leaves the local curvature.
const NUDGE: f32 = 3.452_67e-4;

/// The least curvature assumed. Without it, the factors grow for ever where the cost is flat.
const DAMPING: f32 = 1e-6;

#[derive(Clone)]
struct Psgd {
    seed: u64,
    fit_rate: f32,
    factors: Vec<Factors>,
    /// Takes the step along the preconditioned gradient, with any schedule and clipping.
    descent: RuleOptimizer,
    nudged: Vec<f32>,
    nudged_gradient: Vec<f32>,
    direction: Vec<f32>,
    work: [Matrix; 5],
}

#[derive(Clone)]
struct Factors {
    layer: Layer,
    left: Triangular,
    right: Triangular,
}

impl Psgd {
    fn new(setup: &Setup) -> Self {
        let &Setup { params, layers, seed, .. } = setup;
        let factors = |&layer: &Layer| Factors {
            layer,
            left: Triangular::identity(layer.outputs),
            right: Triangular::identity(layer.inputs + 1),
        };
        let zeros = vec![0.0; Layer::weight_count(layers)];
        Self {
            seed,
            fit_rate: params.get("fit_rate") as f32,
            factors: layers.iter().map(factors).collect(),
            descent: RuleOptimizer::new(setup),
            nudged: zeros.clone(),
            nudged_gradient: zeros.clone(),
            direction: zeros,
            work: Default::default(),
        }
    }

    /// Fits the factors to the change of gradient that a random nudge makes, then sets `direction`.
    async fn precondition(&mut self, step: &Step<'_>, objective: &mut Objective<'_>) {
        random::fill_normal(&mut random::stream(self.seed, Stream::Optimizer, step.t), &mut self.nudged);
        self.nudged
            .iter_mut()
            .zip(step.weights)
            .for_each(|(nudged, weight)| *nudged = weight + NUDGE * *nudged);
        objective.gradient(&self.nudged, &mut self.nudged_gradient).await;
        for factors in &mut self.factors {
            let (layer, third) = (factors.layer, layer_work(&factors.layer) / 3);
            spend(third).await;
            factors.measure(step, [&self.nudged, &self.nudged_gradient], &mut self.work);
            spend(third).await;
            factors.fit(self.fit_rate, &mut self.work);
            spend(third).await;
            factors.apply(step.gradient, &mut self.direction[layer.range()], &mut self.work);
        }
    }
}

impl Factors {
    fn load(&self, matrix: &mut Matrix, value: impl Fn(usize) -> f32) {
        let Layer { inputs, outputs, start, .. } = self.layer;
        matrix.fill(outputs, inputs + 1, |row, column| value(start + row * (inputs + 1) + column));
    }

    /// Finds A and B, and their transposes.
    fn measure(
        &mut self,
        step: &Step,
        [nudged, nudged_gradient]: [&[f32]; 2],
        [a, b, a_t, b_t, _]: &mut [Matrix; 5],
    ) {
        // Only the product of the factors matters, so keep either from drifting out of range.
        let imbalance = (self.left.largest_diagonal() / self.right.largest_diagonal()).sqrt();
        if !(0.5..2.0).contains(&imbalance) {
            self.left.scale(1.0 / imbalance);
            self.right.scale(imbalance);
        }

        // The nudge is measured after rounding, since that is what changed the gradient.
        let nudge = |index: usize| (nudged[index] - step.weights[index]) / NUDGE;
        let change = |index: usize| (nudged_gradient[index] - step.gradient[index]) / NUDGE;
        if step.t == 1 {
            // The factors move slowly, so on a steep cost a start as plain SGD would overflow first.
            let squares = |of: &dyn Fn(usize) -> f32| {
                self.layer.range().map(|index| of(index) * of(index)).sum::<f32>()
            };
            let curvature = (squares(&change) / squares(&nudge)).sqrt();
            self.left.scale(1.0 / curvature.max(1.0).sqrt());
        }
        self.load(a, |index| change(index) + DAMPING * nudge(index));
        self.right.multiply_transposed(a);
        a_t.transpose(a);
        self.left.multiply_transposed(a_t);
        a.transpose(a_t);

        self.load(b, nudge);
        self.right.divide(b);
        b_t.transpose(b);
        self.left.divide(b_t);
        b.transpose(b_t);
    }

    fn fit(&mut self, rate: f32, [a, b, a_t, b_t, totals]: &mut [Matrix; 5]) {
        self.left.descend(a_t, b_t, rate, totals);
        self.right.descend(a, b, rate, totals);
    }

    fn apply(&self, gradient: &[f32], direction: &mut [f32], [g, _, g_t, ..]: &mut [Matrix; 5]) {
        self.load(g, |index| gradient[index]);
        self.right.multiply_transposed(g);
        self.right.multiply(g);
        g_t.transpose(g);
        self.left.multiply_transposed(g_t);
        self.left.multiply(g_t);
        for (row, values) in direction.chunks_exact_mut(self.layer.inputs + 1).enumerate() {
            values.iter_mut().enumerate().for_each(|(column, value)| *value = g_t.at(column, row));
        }
    }
}

impl Optimizer for Psgd {
    async fn step(
        &mut self,
        step: &Step<'_>,
        objective: &mut Objective<'_>,
        next: &mut [f32],
    ) -> Result<(), Stop> {
        self.precondition(step, objective).await;
        // A factor that is not finite spoils the direction, so that is all there is to check.
        Stop::unless_finite(all_finite(&self.direction))?;
        self.descent.step(&Step { gradient: &self.direction, ..*step }, objective, next).await
    }

    fn retune(&mut self, params: Hyperparameters) {
        self.fit_rate = params.get("fit_rate") as f32;
        self.descent.retune(params);
    }

    fn explain(&self, step: &Step, objective: &mut Objective, weight: usize) -> Vec<ExplainedLine> {
        let mut copy = self.clone();
        finish(copy.precondition(step, objective));
        let preconditioned = copy.direction.get(weight).map(|&value| ExplainedLine {
            name: "g".into(),
            formula: "precondition(g)".into(),
            numbers: format!("precondition({})", operand(step.gradient[weight].into())),
            value: value.into(),
            note: "LᵀL G RᵀR, which mixes the gradients of the whole layer".into(),
            ..ExplainedLine::default()
        });
        let descent = self.descent.explain(&Step { gradient: &copy.direction, ..*step }, objective, weight);
        preconditioned.into_iter().chain(descent).collect()
    }
}

fn needs(_: Hyperparameters, layers: &[Layer]) -> Result<Needs> {
    let mut bytes = 3 * 4 * Layer::weight_count(layers) as u64;
    for layer in layers {
        let (rows, columns, width) = (layer.outputs, layer.inputs + 1, layer.inputs.max(layer.outputs));
        if width > MAX_PSGD_WIDTH {
            refuse!(
                "PSGD's work grows with the cube of a layer's width, so it takes at most {MAX_PSGD_WIDTH} \
                 inputs or units in a layer, not {width}."
            );
        }
        let working = 5 * (Matrix::bytes(rows, columns) + Matrix::bytes(columns, rows));
        bytes += Matrix::bytes(rows, rows) + Matrix::bytes(columns, columns) + working;
    }
    Ok(Needs { bytes, work: layers.iter().map(|layer| layer_work(layer) as u64).sum() })
}

/// Ten half-matrix products on each side, and the rest as a cost per weight.
fn layer_work(layer: &Layer) -> usize {
    layer.range().len() * (5 * (layer.inputs + layer.outputs) + 1000)
}
