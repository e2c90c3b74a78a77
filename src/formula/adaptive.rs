//! Runs the usual ending of an adaptive rule as one loop, with the same bits as its separate passes:
//!
//! ```text
//! m = a * m + b * g           (optional)
//! v = c * v + d * g^2         (or any scalar in place of c * v)
//! w = e * w + f * m / (sqrt(h * v) + eps)
//! ```
//!
//! The root and the division are slow, and in one loop the rest is done while waiting for them.

use super::loops::StateGuard;
use super::program::{AdaptiveStep, Base, Factor, Instruction, Kernel, NOTHING, Place, Scaled, Slot, Sum};
use crate::kernels;

/// Replaces the last instructions with one, if they have the shape above.
pub fn fuse(instructions: &mut Vec<Instruction>) {
    if let Some(fused) = recognise(instructions) {
        instructions.truncate(instructions.len() - 2 - usize::from(fused.mean.is_some()));
        instructions.push(Instruction::AdaptiveStep(fused));
    }
}

fn recognise(instructions: &[Instruction]) -> Option<AdaptiveStep> {
    let mut sums = instructions.iter().rev().map(|instruction| match *instruction {
        Instruction::Write(place, Kernel::Sum(sum)) => Some((place, sum)),
        _ => None,
    });
    let (Place::Output, Sum { base: Base::Vector(weights), term, factor: Factor::Over(root) }) =
        sums.next()??
    else {
        return None;
    };
    let (v @ Place::State(squares), Sum { base, term: gradient, factor: Factor::Times(g) }) =
        sums.next()??
    else {
        return None;
    };
    let (keep, add) = match base {
        Base::Scalar(slot) => (NOTHING, slot),
        Base::Vector(Scaled { scale, vector }) => (vector == v).then_some((scale, NOTHING))?,
    };
    let mean = match sums.next().flatten() {
        _ if term.vector == g => None,
        Some((m @ Place::State(means), Sum { base: Base::Vector(old), term: new, factor: Factor::One }))
            if [old.vector, new.vector, term.vector] == [m, g, m] && m != v =>
        {
            Some((means, [old.scale, new.scale]))
        }
        _ => return None,
    };
    let inputs = [weights.vector, g];
    let reads_state = inputs.iter().any(|input| matches!(input, Place::State(_)));
    let fits = gradient.vector == g && root.radicand.vector == v && !reads_state;
    fits.then_some(AdaptiveStep {
        inputs,
        mean,
        square: (squares, [keep, add, gradient.scale]),
        step: [weights.scale, term.scale, root.radicand.scale, root.offset],
    })
}

impl AdaptiveStep {
    /// `m` is not used without a mean. Returns whether the state is still finite.
    #[inline(never)]
    pub fn run(
        &self,
        scalars: &[f64],
        inputs: [&[f32]; 2],
        states: [&mut [f32]; 2],
        out: &mut [f32],
    ) -> bool {
        match self.mean {
            Some((_, mean)) => self.sweep::<true>(mean, scalars, inputs, states, out),
            None => self.sweep::<false>([NOTHING; 2], scalars, inputs, states, out),
        }
    }

    #[inline(always)]
    fn sweep<const MEAN: bool>(
        &self,
        mean: [Slot; 2],
        scalars: &[f64],
        [w, g]: [&[f32]; 2],
        [m, v]: [&mut [f32]; 2],
        out: &mut [f32],
    ) -> bool {
        kernels::vectorized(
            #[inline(always)]
            move || {
                let scalar = |slot: Slot| scalars[slot] as f32;
                let [keep_m, into_m] = mean.map(scalar);
                let [keep_v, add_v, into_v] = self.square.1.map(scalar);
                let [keep_w, scale, inner, offset] = self.step.map(scalar);
                let length = out.len();
                let (w, g, v) = (&w[..length], &g[..length], &mut v[..length]);
                let m = if MEAN { &mut m[..length] } else { m };
                let mut guard = StateGuard::default();
                for i in 0..length {
                    let (w, g) = (w[i], g[i]);
                    let direction = if MEAN { guard.flush_tiny(keep_m * m[i] + into_m * g) } else { g };
                    let square = guard.flush_tiny(keep_v * v[i] + add_v + into_v * g * g);
                    if MEAN {
                        m[i] = direction;
                    }
                    v[i] = square;
                    out[i] = keep_w * w + scale * direction / ((inner * square).sqrt() + offset);
                }
                guard.is_finite()
            },
        )
    }
}
