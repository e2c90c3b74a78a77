//! The elementary functions against libm's float64 ones, and the random streams against their distributions.

use magrad::random::{self, Draws, Shuffle, Stream};
use magrad::{kernels, number};
use proptest::prelude::*;

use crate::formula::seeded;

/// What a job gives on each turn, when it pauses as often as it can.
pub fn in_smallest_turns<T>(mut job: impl FnMut(&mut kernels::Pieces) -> T) -> Vec<T> {
    let (mut pieces, mut results) = (kernels::Pieces::default(), Vec::new());
    while results.is_empty() || pieces.is_paused() {
        pieces.begin_turn(1);
        results.push(job(&mut pieces));
    }
    assert!(results.len() > 1, "it never paused");
    results
}

fn normal_cdf(x: f32) -> f32 {
    kernels::Rise::NORMAL_CDF.of(x)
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
        ("tanh", 2e-6, worst(sweep(-20.0, 20.0), |x, exact| of(kernels::tanh(x)) - libm::tanh(exact))),
        ("near tanh", 2e-6, {
            let (near, reach) = (kernels::NearTanh::FIT, kernels::NearTanh::REACH);
            worst(sweep(-reach, reach), |x, exact| of(near.finish(near.scale * x)) - libm::tanh(exact))
        }),
        (
            "small tanh",
            1e-6,
            worst(sweep(1e-20, 1e-3), |x, exact| of(kernels::tanh(x)) / libm::tanh(exact) - 1.0),
        ),
        ("exp", 2e-7, worst(sweep(-86.0, 88.7), |x, exact| of(kernels::exp(x)) / libm::exp(exact) - 1.0)),
        ("ln", 4e-7, worst(positive(), |x, exact| of(kernels::ln(x)) / libm::log(exact) - 1.0)),
        (
            "ln_1p",
            4e-7,
            worst(sweep(1e-12, 1.0), |x, exact| of(kernels::ln_1p_unit(x)) / libm::log1p(exact) - 1.0),
        ),
        ("sin", 3e-7, worst(sweep(-1e4, 1e4), |x, exact| of(kernels::sin(x)) - libm::sin(exact))),
        ("cos", 3e-7, worst(sweep(-1e4, 1e4), |x, exact| of(kernels::cos(x)) - libm::cos(exact))),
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
                of(kernels::Rise::GELU_SLOPE.of(x))
                    - 0.5 * libm::erfc(-exact / 2_f64.sqrt())
                    - exact * density
            }),
        ),
    ];
    for (name, stated, found) in errors {
        assert!(found < stated, "{name} is off by {found}");
    }
    assert!(sweep(0.0, 20.0).all(|x| kernels::tanh(x) <= 1.0 && kernels::tanh(-x) == -kernels::tanh(x)));
}

#[test]
fn special_values_pass_through() {
    for function in
        [kernels::tanh, kernels::exp, kernels::ln, kernels::sin, kernels::cos, normal_cdf, kernels::round]
    {
        assert!(function(f32::NAN).is_nan() && function(-f32::NAN).is_nan());
    }
    assert_eq!(
        [-200.0, 0.0, 89.0, f32::INFINITY].map(kernels::exp),
        [0.0, 1.0, f32::INFINITY, f32::INFINITY]
    );
    assert_eq!([0.0, 1.0, f32::INFINITY].map(kernels::ln), [f32::NEG_INFINITY, 0.0, f32::INFINITY]);
    assert!(kernels::ln(-1.0).is_nan());
    assert!([1e9, -3e20, f32::MAX].iter().all(|&x| kernels::sin(x).abs() <= 1.000_001));
    assert_eq!(
        [0.5, -0.5, 2.5, -2.5, 0.499_999_97, 8_388_609.0].map(kernels::round),
        [1.0, -1.0, 3.0, -3.0, 0.0, 8_388_609.0]
    );
}

#[test]
fn normals_have_the_normal_moments() {
    let mut generator = random::stream(3, Stream::Optimizer, 0);
    let mut draws = vec![0.0; 200_000];
    random::fill_normal(&mut generator, &mut draws);
    let draws: Vec<f64> = draws.into_iter().map(f64::from).collect();
    let moment = |power| draws.iter().map(|&x| libm::pow(x, power)).sum::<f64>() / draws.len() as f64;
    // Four standard errors of each moment.
    for (power, expected, tolerance) in
        [(1.0, 0.0, 0.009), (2.0, 1.0, 0.013), (3.0, 0.0, 0.035), (4.0, 3.0, 0.09)]
    {
        assert!((moment(power) - expected).abs() < tolerance, "moment {power} is {}", moment(power));
    }
}

#[test]
fn a_shuffle_puts_every_item_in_every_place_equally_often() {
    const ROUNDS: u64 = 4000;
    for len in [2, 5, 21, 100, 150] {
        let mut counts = vec![0.0; len * len];
        for round in 0..ROUNDS {
            let shuffle = Shuffle::new(Draws::new(round, Stream::EpochOrder), len as u32);
            shuffle
                .order()
                .into_iter()
                .enumerate()
                .for_each(|(place, item)| counts[place * len + item as usize] += 1.0);
        }
        let (expected, cells) = (ROUNDS as f64 / len as f64, (len * (len - 1)) as f64);
        let chi_squared: f64 =
            counts.iter().map(|count| (count - expected) * (count - expected) / expected).sum();
        assert!(chi_squared < cells + 5.0 * (2.0 * cells).sqrt(), "{len} items: {chi_squared}");
    }
}

#[test]
fn a_decimal_comma_is_read_unless_it_could_separate_thousands() {
    assert_eq!(
        ["0,1", "-0,001", "2,5e-3", ",5"].map(|text| number::parse_alone(text).unwrap()),
        [0.1, -0.001, 0.0025, 0.5]
    );
    for text in ["1,000", "1,000,000", "1,000.5", "1,2,3", "1,000e3"] {
        assert!(number::parse_alone(text).unwrap_err().message.contains("decimal point"), "{text}");
    }
}

#[test]
fn numbers_are_written_as_people_read_them() {
    assert_eq!([0.01, 1e-8, 250.0, 1e12].map(number::shortest), ["0.01", "1e-8", "250", "1e12"]);
    assert_eq!([0.31149, 27.349, 999.96].map(|value| number::rounded(value, 3)), ["0.311", "27.3", "1000"]);
    assert_eq!([7, 1000, 10_002_030].map(number::grouped), ["7", "1,000", "10,002,030"]);
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_shuffle_is_a_permutation(seed: u64, len in 1..700_u32) {
        let shuffle = Shuffle::new(Draws::new(seed, Stream::EpochOrder), len);
        let mut items: Vec<u32> = shuffle.order();
        items.sort_unstable();
        prop_assert!(items.into_iter().eq(0..len));
    }

    #[test]
    fn reductions_match_float64(mut values in prop::collection::vec(-1.0..1.0_f32, 1..2500), place: prop::sample::Index) {
        let exact = |term: fn(f64) -> f64| values.iter().map(|&value| term(value.into())).sum::<f64>();
        prop_assert!((f64::from(kernels::sum(&values)) - exact(|x| x)).abs() < 1e-4);
        prop_assert!((f64::from(kernels::dot(&values, &values)) - exact(|x| x * x)).abs() < 1e-3);
        prop_assert!(kernels::all_finite(&values));
        *place.get_mut(&mut values) = f32::NEG_INFINITY;
        prop_assert!(!kernels::all_finite(&values));
    }

    #[test]
    fn the_shortest_text_reads_back(value in prop::num::f64::NORMAL) {
        prop_assert_eq!(number::parse(&number::shortest(value)), Ok(value));
    }
}
