//! The float32 loops. Each is plain, branch-free code that the compiler turns into SIMD.

use super::program::{Base, Factor, Kernel, Place, Slot, Sum};
use super::scalar::{angle, choose};
use super::syntax::Op;
use crate::kernels;
use crate::random::{Draws, normal_from, unit_pair};

/// Fills `out`, which is a block of `place`. Returns false if that leaves state that is not finite.
#[inline(always)]
pub fn run<'a>(
    kernel: &Kernel,
    place: Place,
    out: &mut [f32],
    scalars: &[f64],
    read: impl Fn(Place) -> &'a [f32],
) -> bool {
    let scalar = |slot: Slot| scalars[slot] as f32;
    match *kernel {
        Kernel::Fill(slot) => out.fill(scalar(slot)),
        Kernel::Root(root) => {
            let (scale, offset) = (scalar(root.radicand.scale), scalar(root.offset));
            sweep::<false>(out, [read(root.radicand.vector); 3], move |_, a, _, _| {
                (scale * a).sqrt() + offset
            });
        }
        Kernel::Apply(op, scale, [a, b, c]) => apply(op, scalar(scale), out, [read(a), read(b), read(c)]),
        Kernel::Sum(ref sum) => {
            let (term, factor) = (read(sum.term.vector), read(sum.factor_vector()));
            let is_state = matches!(place, Place::State(_));
            return match sum.base {
                Base::Scalar(slot) => {
                    let (base, operands) = (scalar(slot), [term, term, factor]);
                    add_term(sum, scalars, is_state, out, operands, move |_, _| base)
                }
                Base::Vector(base) if base.vector == place => {
                    let (scale, operands) = (scalar(base.scale), [term, term, factor]);
                    add::<true>(sum, scalars, out, operands, move |old, _| scale * old)
                }
                Base::Vector(base) => {
                    let (scale, operands) = (scalar(base.scale), [read(base.vector), term, factor]);
                    add_term(sum, scalars, is_state, out, operands, move |_, a| scale * a)
                }
            };
        }
    }
    true
}

#[inline(always)]
fn add_term(
    sum: &Sum,
    scalars: &[f64],
    is_state: bool,
    out: &mut [f32],
    operands: [&[f32]; 3],
    base: impl Fn(f32, f32) -> f32,
) -> bool {
    if is_state {
        add::<true>(sum, scalars, out, operands, base)
    } else {
        add::<false>(sum, scalars, out, operands, base)
    }
}

#[inline(always)]
fn add<const STATE: bool>(
    sum: &Sum,
    scalars: &[f64],
    out: &mut [f32],
    operands: [&[f32]; 3],
    base: impl Fn(f32, f32) -> f32,
) -> bool {
    let scale = scalars[sum.term.scale] as f32;
    match sum.factor {
        Factor::One => sweep::<STATE>(out, operands, move |old, a, b, _| base(old, a) + scale * b),
        Factor::Times(_) => sweep::<STATE>(out, operands, move |old, a, b, c| base(old, a) + scale * b * c),
        Factor::Over(root) => {
            let (inner, offset) = (scalars[root.radicand.scale] as f32, scalars[root.offset] as f32);
            sweep::<STATE>(out, operands, move |old, a, b, c| {
                base(old, a) + scale * b / ((inner * c).sqrt() + offset)
            })
        }
    }
}

/// The float32 twin of [`Op::value`], with the first operand scaled.
fn apply(op: Op, scale: f32, out: &mut [f32], operands: [&[f32]; 3]) {
    macro_rules! each {
        (|$a:ident, $b:pat_param, $c:pat_param| $value:expr) => {
            sweep::<false>(
                out,
                operands,
                #[inline(always)]
                move |_, $a, $b, $c| {
                    let $a = scale * $a;
                    $value
                },
            )
        };
    }
    let truth = |holds: bool| choose(holds, 1.0, 0.0);
    match op {
        Op::Or => each!(|a, b, _| truth((a != 0.0) | (b != 0.0))),
        Op::And => each!(|a, b, _| truth((a != 0.0) & (b != 0.0))),
        Op::Less => each!(|a, b, _| truth(a < b)),
        Op::LessOrEqual => each!(|a, b, _| truth(a <= b)),
        Op::Greater => each!(|a, b, _| truth(a > b)),
        Op::GreaterOrEqual => each!(|a, b, _| truth(a >= b)),
        Op::Equal => each!(|a, b, _| truth(a == b)),
        Op::NotEqual => each!(|a, b, _| truth(a != b)),
        Op::Divide => each!(|a, b, _| a / b),
        Op::Power => each!(|a, b, _| power(a, b)),
        Op::Abs => each!(|a, _, _| a.abs()),
        Op::Sign => each!(|a, _, _| truth(a > 0.0) - truth(a < 0.0)),
        Op::Exp => {
            let exp = std::hint::black_box(kernels::Exp::FIT);
            each!(|a, _, _| exp.of(a))
        }
        Op::Log => each!(|a, _, _| kernels::ln(a)),
        Op::Sin => each!(|a, _, _| kernels::sin(a)),
        Op::Cos => each!(|a, _, _| kernels::cos(a)),
        Op::Tan => each!(|a, _, _| kernels::sin(a) / kernels::cos(a)),
        Op::Tanh => each!(|a, _, _| kernels::tanh(a)),
        Op::Floor => each!(|a, _, _| a.floor()),
        Op::Ceil => each!(|a, _, _| a.ceil()),
        Op::Round => each!(|a, _, _| kernels::round(a)),
        Op::Min => each!(|a, b, _| kernels::at_most(a, b)),
        Op::Max => each!(|a, b, _| kernels::at_least(a, b)),
        Op::Mod => each!(|a, b, _| remainder(a, b.abs())),
        Op::Atan2 => each!(|a, b, _| angle(a.into(), b.into()) as f32),
        Op::If => each!(|a, b, c| choose(a != 0.0, b, c)),
        Op::Add | Op::Subtract | Op::Multiply | Op::Negate | Op::Sqrt | Op::Clamp => {
            unreachable!("compiled to other kernels")
        }
    };
}

/// The standard normal numbers of the weights from `first` on.
pub fn noise(draws: Draws, first: usize, out: &mut [f32]) {
    kernels::vectorized(
        #[inline(always)]
        move || {
            for (index, out) in out.iter_mut().enumerate() {
                *out = normal_from(unit_pair(draws.at((first + index) as u64)));
            }
        },
    );
}

#[inline(always)]
fn remainder(a: f32, modulus: f32) -> f32 {
    let rest = a - modulus * (a / modulus).floor();
    // A quotient that rounds up to a whole number leaves a rest just under zero.
    kernels::at_least(rest, 0.0)
}

#[inline(always)]
fn power(base: f32, exponent: f32) -> f32 {
    let size = choose(exponent == 0.0, 1.0, kernels::exp(exponent * kernels::ln(base.abs())));
    let half = 0.5 * exponent;
    let sign = choose(exponent.floor() != exponent, f32::NAN, choose(half.floor() == half, 1.0, -1.0));
    choose(base < 0.0, sign * size, size)
}

/// Sees each new value of the state, to flush tiny ones and to notice any that is not finite.
#[derive(Default)]
pub struct StateGuard {
    largest: kernels::Largest,
}

impl StateGuard {
    /// Flushes a tiny value, since a fading average would otherwise end among the slow denormals.
    #[inline(always)]
    pub fn flush_tiny(&mut self, value: f32) -> f32 {
        self.largest = self.largest.with(value);
        kernels::flush_tiny(value)
    }

    #[inline(always)]
    pub fn is_finite(&self) -> bool {
        self.largest.size().is_finite()
    }
}

/// Sets each element from its old value and the three operands.
#[inline(never)]
fn sweep<const STATE: bool>(
    out: &mut [f32],
    [a, b, c]: [&[f32]; 3],
    value: impl Fn(f32, f32, f32, f32) -> f32,
) -> bool {
    kernels::vectorized(
        #[inline(always)]
        move || {
            let length = out.len();
            let (a, b, c) = (&a[..length], &b[..length], &c[..length]);
            let mut guard = StateGuard::default();
            // Four zipped iterators would not always vectorise.
            for i in 0..length {
                let new = value(out[i], a[i], b[i], c[i]);
                out[i] = if STATE { guard.flush_tiny(new) } else { new };
            }
            guard.is_finite()
        },
    )
}
