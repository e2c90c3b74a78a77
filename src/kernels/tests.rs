//! The elementary functions against libm's float64 ones, and the reductions against float64 sums.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn normal_cdf(x: f32) -> f32 {
    Rise::NORMAL_CDF.of(x)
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
                of(Rise::GELU_SLOPE.of(x)) - 0.5 * libm::erfc(-exact / 2_f64.sqrt()) - exact * density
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

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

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
