//! What the outputs mean: losses, their derivatives, and predictions.

use std::hint::{black_box, select_unpredictable};

use super::{MAX_TILE, Tile};
use crate::kernels::{Exp, at_least, ln, pad, sum, vectorized, zero_if};

/// What a network learns, which sets its loss.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Task {
    /// Cross-entropy in nats, on one logit for two classes and a softmax for more.
    Classes(usize),
    /// Squared error.
    Regression,
}

/// A network's answer for one sample.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Prediction {
    /// The likeliest class, or the regression's value.
    pub value: f32,
    /// That class's probability; 1 for a regression.
    pub confidence: f32,
}

impl Task {
    /// The units in the last layer.
    pub fn outputs(self) -> usize {
        match self {
            Self::Classes(count) if count > 2 => count,
            _ => 1,
        }
    }

    /// The sum of the losses after a forward pass. The outputs become `scale` times its derivatives.
    #[inline(never)]
    pub(crate) fn loss(self, tile: &mut Tile, scale: f32) -> f32 {
        let len = tile.len();
        let (outputs, targets, losses) = tile.outputs_targets_and_losses();
        vectorized(
            #[inline(always)]
            || match self {
                Self::Classes(2) => logistic(outputs, targets, losses, scale),
                Self::Classes(_) => softmax(outputs, targets, losses, scale),
                Self::Regression => squared_error(outputs, targets, losses, scale),
            },
        );
        for deltas in outputs.chunks_exact_mut(targets.len()) {
            pad(deltas, len, 0.0);
        }
        sum(&losses[..len])
    }

    /// How many samples are given their true class, after a forward pass.
    pub(crate) fn correct(self, tile: &Tile) -> usize {
        let labels = &tile.targets[..tile.len()];
        if self.outputs() == 1 {
            let logits = tile.outputs().next().unwrap_or_default();
            logits.iter().zip(labels).filter(|&(&logit, &label)| f32::from(logit > 0.0) == label).count()
        } else {
            Highest::of(tile.outputs())
                .class
                .iter()
                .zip(labels)
                .filter(|(class, label)| class == label)
                .count()
        }
    }

    /// Appends each sample's prediction after a forward pass.
    pub(crate) fn predict(self, tile: &Tile, predictions: &mut Vec<Prediction>) {
        let first = tile.outputs().next().unwrap_or_default();
        match self {
            Self::Regression => {
                predictions.extend(first.iter().map(|&value| Prediction { value, confidence: 1.0 }))
            }
            Self::Classes(2) => predictions.extend(first.iter().map(|&logit| Prediction {
                value: f32::from(logit > 0.0),
                confidence: Exp::FIT.sigmoid(logit.abs()),
            })),
            Self::Classes(_) => {
                let softmax = Softmax::of(tile.outputs());
                predictions.extend((0..tile.len()).map(|sample| Prediction {
                    value: softmax.highest.class[sample],
                    confidence: 1.0 / softmax.total[sample],
                }));
            }
        }
    }

    /// Appends each sample's probability of every class (or its value, for a regression) after a forward pass.
    pub(crate) fn probabilities(self, tile: &Tile, values: &mut Vec<f32>) {
        let first = tile.outputs().next().unwrap_or_default();
        match self {
            Self::Regression => values.extend(first),
            Self::Classes(2) => {
                values.extend(first.iter().flat_map(|&logit| [-logit, logit].map(|z| Exp::FIT.sigmoid(z))))
            }
            Self::Classes(_) => {
                let softmax = Softmax::of(tile.outputs());
                for sample in 0..tile.len() {
                    values.extend(tile.outputs().map(|logits| softmax.probability(sample, logits[sample])));
                }
            }
        }
    }
}

/// exp(x) for x ≤ 0, cut to 0 before its square would be denormal.
#[inline(always)]
fn odds(exp: &Exp, x: f32) -> f32 {
    zero_if(x < -36.0, exp.finish(exp.start(x)))
}

/// With m the logit of the wrong class: loss = ln(1 + e^m), and its derivative by m is sigmoid(m).
#[inline(always)]
fn logistic(logits: &mut [f32], labels: &[f32], losses: &mut [f32], scale: f32) {
    let (exp, one) = black_box((Exp::FIT, 1.0));
    // Two short loops overlap better than one long chain of exp and ln.
    for (logit, loss) in logits.iter().zip(&mut *losses) {
        *loss = odds(&exp, -logit.abs());
    }
    for ((logit, &label), loss) in logits.iter_mut().zip(labels).zip(losses) {
        let (sign, odds) = (one - (label + label), *loss);
        let wrong = sign * *logit;
        *loss = at_least(wrong, 0.0) + exp.ln_1p_unit(odds);
        *logit = sign * scale * (if wrong < 0.0 { odds } else { one } / (one + odds));
    }
}

/// loss = -ln(probability of the label); each logit's derivative is its probability, less 1 for the label.
#[inline(always)]
fn softmax(logits: &mut [f32], labels: &[f32], losses: &mut [f32], scale: f32) {
    let width = labels.len().min(MAX_TILE);
    let (labels, losses) = (&labels[..width], &mut losses[..width]);
    let highest = Highest::of(logits.chunks_exact(width)).logit;
    let (exp, mut totals) = (black_box(Exp::FIT), [0.0; MAX_TILE]);
    for (class, logits) in logits.chunks_exact_mut(width).enumerate() {
        for sample in 0..width {
            logits[sample] -= highest[sample];
            losses[sample] =
                select_unpredictable(labels[sample] == class as f32, logits[sample], losses[sample]);
        }
    }
    logits.iter_mut().for_each(|logit| *logit = odds(&exp, *logit));
    for odds in logits.chunks_exact(width) {
        totals.iter_mut().zip(odds).for_each(|(total, odds)| *total += odds);
    }
    for (loss, &total) in losses.iter_mut().zip(&totals) {
        *loss = ln(total) - *loss;
    }
    for (class, odds) in logits.chunks_exact_mut(width).enumerate() {
        for sample in 0..width {
            odds[sample] =
                scale * (odds[sample] / totals[sample] - f32::from(labels[sample] == class as f32));
        }
    }
}

#[inline(always)]
fn squared_error(outputs: &mut [f32], targets: &[f32], losses: &mut [f32], scale: f32) {
    for ((output, target), loss) in outputs.iter_mut().zip(targets).zip(losses) {
        let error = *output - target;
        *loss = error * error;
        *output = 2.0 * scale * error;
    }
}

/// Each sample's highest logit, and its class.
struct Highest {
    logit: [f32; MAX_TILE],
    class: [f32; MAX_TILE],
}

impl Highest {
    #[inline(always)]
    fn of<'a>(classes: impl Iterator<Item = &'a [f32]>) -> Self {
        let mut best = Self { logit: [f32::NEG_INFINITY; MAX_TILE], class: [0.0; MAX_TILE] };
        for (class, logits) in classes.enumerate() {
            for ((highest, likeliest), &logit) in best.logit.iter_mut().zip(&mut best.class).zip(logits) {
                *likeliest = if *highest < logit { class as f32 } else { *likeliest };
                *highest = at_least(*highest, logit);
            }
        }
        best
    }
}

/// Each sample's total of exp(logit - highest).
struct Softmax {
    highest: Highest,
    total: [f32; MAX_TILE],
}

impl Softmax {
    fn of<'a>(classes: impl Iterator<Item = &'a [f32]> + Clone) -> Self {
        let highest = Highest::of(classes.clone());
        let (exp, mut total) = (black_box(Exp::FIT), [0.0; MAX_TILE]);
        for logits in classes {
            for ((total, highest), logit) in total.iter_mut().zip(&highest.logit).zip(logits) {
                *total += odds(&exp, logit - highest);
            }
        }
        Self { highest, total }
    }

    fn probability(&self, sample: usize, logit: f32) -> f32 {
        odds(&Exp::FIT, logit - self.highest.logit[sample]) / self.total[sample]
    }
}
