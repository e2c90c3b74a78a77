//! Numbers as text, and the random streams against their distributions.

use magrad::number;
use magrad::random::{self, Draws, Shuffle, Stream};
use proptest::prelude::*;

use crate::formula::seeded;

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
    fn the_shortest_text_reads_back(value in prop::num::f64::NORMAL) {
        prop_assert_eq!(number::parse(&number::shortest(value)), Ok(value));
    }
}
