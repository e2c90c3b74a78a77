//! The elementary functions against libm's float64 ones, the reductions against float64 sums, and a layer's products
//! against plain loops.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn rise(curve: Rise, x: f32) -> f32 {
    curve.finish(curve.start(x))
}

fn normal_cdf(x: f32) -> f32 {
    rise(Rise::NORMAL_CDF, x)
}

fn sweep(low: f32, high: f32) -> impl Iterator<Item = f32> {
    (0..=200_000).map(move |at| low + (high - low) * at as f32 / 200_000.0)
}

fn worst(xs: impl Iterator<Item = f32>, error: impl Fn(f32, f64) -> f64) -> f64 {
    xs.map(|x| error(x, x.into()).abs()).max_by(f64::total_cmp).unwrap()
}

#[test]
fn functions_keep_their_stated_errors() {
    let of = f64::from;
    let positive = || sweep(-103.0, 88.0).map(libm::expf).chain(sweep(0.5, 2.0)).filter(|&x| x != 1.0);
    let errors = [
        ("tanh", 2e-6, worst(sweep(-20.0, 20.0), |x, exact| of(tanh(x)) - libm::tanh(exact))),
        ("near tanh", 2e-6, {
            let (near, reach) = (NearTanh::FIT, NearTanh::REACH);
            worst(sweep(-reach, reach), |x, exact| of(near.finish(near.scale * x)) - libm::tanh(exact))
        }),
        ("small tanh", 1e-6, worst(sweep(1e-20, 1e-3), |x, exact| of(tanh(x)) / libm::tanh(exact) - 1.0)),
        ("exp", 2e-7, worst(sweep(-86.0, 88.7), |x, exact| of(exp(x)) / libm::exp(exact) - 1.0)),
        ("ln", 4e-7, worst(positive(), |x, exact| of(ln(x)) / libm::log(exact) - 1.0)),
        (
            "ln_1p",
            4e-7,
            worst(sweep(1e-12, 1.0), |x, exact| of(Exp::FIT.ln_1p_unit(x)) / libm::log1p(exact) - 1.0),
        ),
        ("sin", 3e-7, worst(sweep(-1e4, 1e4), |x, exact| of(sin(x)) - libm::sin(exact))),
        ("cos", 3e-7, worst(sweep(-1e4, 1e4), |x, exact| of(cos(x)) - libm::cos(exact))),
        (
            "normal_cdf",
            5e-7,
            worst(sweep(-9.0, 9.0), |x, exact| of(normal_cdf(x)) - 0.5 * libm::erfc(-exact / 2_f64.sqrt())),
        ),
        (
            "GELU's slope",
            5e-7,
            worst(sweep(-9.0, 9.0), |x, exact| {
                let density = libm::exp(-0.5 * exact * exact) / std::f64::consts::TAU.sqrt();
                of(rise(Rise::GELU_SLOPE, x)) - 0.5 * libm::erfc(-exact / 2_f64.sqrt()) - exact * density
            }),
        ),
    ];
    for (name, stated, found) in errors {
        assert!(found < stated, "{name} is off by {found}");
    }
    assert!(sweep(0.0, 20.0).all(|x| tanh(x) <= 1.0 && tanh(-x) == -tanh(x)));
}

#[test]
fn special_values_pass_through() {
    for function in [tanh, exp, ln, sin, cos, normal_cdf, round] {
        assert!(function(f32::NAN).is_nan() && function(-f32::NAN).is_nan());
    }
    assert_eq!([-200.0, 0.0, 89.0, f32::INFINITY].map(exp), [0.0, 1.0, f32::INFINITY, f32::INFINITY]);
    assert_eq!([0.0, 1.0, f32::INFINITY].map(ln), [f32::NEG_INFINITY, 0.0, f32::INFINITY]);
    assert!(ln(-1.0).is_nan());
    assert!([1e9, -3e20, f32::MAX].iter().all(|&x| sin(x).abs() <= 1.000_001));
    assert_eq!(
        [0.5, -0.5, 2.5, -2.5, 0.499_999_97, 8_388_609.0].map(round),
        [1.0, -1.0, 3.0, -3.0, 0.0, 8_388_609.0]
    );
}

/// Rows of `len` scattered values, each padded with zeros.
fn scattered_rows(count: usize, len: usize, seed: usize) -> Vec<f32> {
    let width = len.next_multiple_of(LANES);
    let value = |at: usize| if at % width < len { libm::sin((seed + at * at) as f64) as f32 } else { 0.0 };
    (0..count * width).map(value).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_layers_products_have_the_bits_of_plain_loops(inputs in 1..40_usize, units in 1..20_usize, len in 1..=MAX_TILE) {
        let (width, stride) = (len.next_multiple_of(LANES), inputs + 1);
        let (x, deltas) = (scattered_rows(inputs, len, 1), scattered_rows(units, len, 2));
        let weights = &scattered_rows(1, units * stride, 3)[..units * stride];

        let mut sums = vec![f32::NAN; units * width];
        matrix::forward(weights, &x, &mut sums, width);
        for (at, &found) in sums.iter().enumerate() {
            let row = &weights[at / width * stride..];
            prop_assert_eq!(found, (0..inputs).fold(row[inputs], |sum, k| sum + row[k] * x[k * width + at % width]));
        }

        let mut slopes = x.clone();
        matrix::backward(weights, &deltas, (0, &mut slopes), width);
        for (at, &found) in slopes.iter().enumerate() {
            let term = |unit| weights[unit * stride + at / width] * deltas[unit * width + at % width];
            prop_assert_eq!(found, (0..units).map(term).sum::<f32>() * x[at]);
        }

        let mut gradient = weights.to_vec();
        weight_gradient::add(&deltas, &x, &mut gradient, len);
        for (at, &found) in gradient.iter().enumerate() {
            // The bias's input, after the last row, is 1.
            let input = |sample| x.get(at % stride * width + sample).unwrap_or(&1.0);
            let term = |sample| deltas[at / stride * width + sample] * input(sample);
            let lane = |first| (first..len).step_by(LANES).map(term).sum::<f32>();
            let [a, b, c, d, e, f, g, h] = std::array::from_fn(lane);
            prop_assert_eq!(found, weights[at] + (((a + e) + (c + g)) + ((b + f) + (d + h))));
        }
    }

    #[test]
    fn reductions_match_float64(mut values in prop::collection::vec(-1.0..1.0_f32, 1..2500), place: prop::sample::Index) {
        let exact = |term: fn(f64) -> f64| values.iter().map(|&value| term(value.into())).sum::<f64>();
        prop_assert!((f64::from(sum(&values)) - exact(|x| x)).abs() < 1e-4);
        prop_assert!((f64::from(dot(&values, &values)) - exact(|x| x * x)).abs() < 1e-3);
        prop_assert!(all_finite(&values));
        *place.get_mut(&mut values) = f32::NEG_INFINITY;
        prop_assert!(!all_finite(&values));
    }
}
