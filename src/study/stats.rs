//! Rank-based statistics.
//!
//! A diverged run counts as `f64::INFINITY`: it ranks last and is never dropped. Ranks can take that; means cannot.

use serde::Serialize;

/// The largest accepted chance of declaring a difference where there is none.
pub const LEVEL: f64 = 0.05;

/// The median, and the range that holds the middle 90% of the values.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Spread {
    /// The middle value.
    pub median: f64,
    /// The 5th percentile.
    pub p05: f64,
    /// The 95th percentile.
    pub p95: f64,
}

impl Spread {
    /// NaN values are left out.
    pub fn of(values: impl IntoIterator<Item = f64>) -> Self {
        let sorted = sorted(values);
        Self { median: quantile(&sorted, 0.5), p05: quantile(&sorted, 0.05), p95: quantile(&sorted, 0.95) }
    }
}

/// A confidence interval. An infinite end means that the data set no bound on that side.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Interval {
    /// Its lower end.
    pub low: f64,
    /// Its upper end.
    pub high: f64,
}

/// How many values lie on each side of a threshold, and the chance of a split that uneven from a fair coin.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct SignTest {
    /// How many are under the threshold.
    pub below: usize,
    /// How many are over it.
    pub above: usize,
    /// How many equal it.
    pub ties: usize,
    /// The two-sided p-value.
    pub p: f64,
}

/// NaN stands for a value that does not exist, and is left out.
fn sorted(values: impl IntoIterator<Item = f64>) -> Vec<f64> {
    let mut values: Vec<f64> = values.into_iter().filter(|value| !value.is_nan()).collect();
    values.sort_by(f64::total_cmp);
    values
}

/// Interpolates between order statistics as NumPy does by default. NaN when there are no values.
fn quantile(sorted: &[f64], fraction: f64) -> f64 {
    let Some(last) = sorted.len().checked_sub(1) else { return f64::NAN };
    let position = fraction * last as f64;
    let (low, high) = (sorted[position.floor() as usize], sorted[position.ceil() as usize]);
    match (low.is_finite(), high.is_finite()) {
        (true, true) => low + (high - low) * position.fract(),
        (false, true) => low,
        (false, false) if low != high => 0.0,
        (_, false) => high,
    }
}

/// NaN values are left out, and the median of none is NaN.
pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    quantile(&sorted(values), 0.5)
}

/// The arithmetic mean.
pub(crate) fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// `a - b`, where two diverged runs tie.
pub(crate) fn difference(a: f64, b: f64) -> f64 {
    if a == b { 0.0 } else { a - b }
}

/// `a / b`, where two diverged runs, or two zeros, tie.
pub(crate) fn ratio(a: f64, b: f64) -> f64 {
    if a == b { 1.0 } else { a / b }
}

/// The chance of at most 0, 1, ... `tosses` heads from a fair coin.
fn chances_of_at_most(tosses: usize) -> impl Iterator<Item = f64> {
    // The counts pass f64's range near 1,000 tosses, so the halvings are applied as they grow.
    const HALVINGS_AT_ONCE: i32 = 512;
    let (mut ways, mut total, mut halvings_left) = (1.0, 0.0, tosses as i32);
    (0..=tosses).map(move |heads| {
        total += ways;
        ways = ways * (tosses - heads) as f64 / (heads + 1) as f64;
        if total > 1e200 {
            ways = libm::ldexp(ways, -HALVINGS_AT_ONCE);
            total = libm::ldexp(total, -HALVINGS_AT_ONCE);
            halvings_left -= HALVINGS_AT_ONCE;
        }
        libm::ldexp(total, -halvings_left)
    })
}

/// The exact two-sided test that the median is `threshold`. Ties count for neither side.
pub fn sign_test(values: &[f64], threshold: f64) -> SignTest {
    let below = values.iter().filter(|&&value| value < threshold).count();
    let above = values.iter().filter(|&&value| value > threshold).count();
    let tail = chances_of_at_most(below + above).nth(below.min(above)).unwrap_or(1.0);
    SignTest { below, above, ties: values.len() - below - above, p: (2.0 * tail).min(1.0) }
}

/// The pair of order statistics that holds the true median with a chance of at least 1 - [`LEVEL`].
pub fn median_interval(values: &[f64]) -> Interval {
    let sorted = sorted(values.iter().copied());
    match chances_of_at_most(sorted.len()).take_while(|&tail| tail <= LEVEL / 2.0).count() {
        0 => Interval { low: f64::NEG_INFINITY, high: f64::INFINITY },
        rank => Interval { low: sorted[rank - 1], high: sorted[sorted.len() - rank] },
    }
}

/// Holm's adjusted p-values: held against [`LEVEL`], they keep the chance of any false finding under it.
pub fn holm(p_values: &[f64]) -> Vec<f64> {
    let mut order: Vec<usize> = (0..p_values.len()).collect();
    order.sort_by(|&a, &b| p_values[a].total_cmp(&p_values[b]));
    let mut adjusted = vec![0.0; p_values.len()];
    let mut highest = 0.0_f64;
    for (rank, &index) in order.iter().enumerate() {
        highest = highest.max(p_values[index] * (p_values.len() - rank) as f64).min(1.0);
        adjusted[index] = highest;
    }
    adjusted
}

/// The fewest seeds on which a clean sweep is significant when `tests` are made together.
pub fn seeds_needed(tests: usize) -> usize {
    let clean_sweep = |seeds: usize| libm::ldexp(2.0, -(seeds as i32));
    (1..).find(|&seeds| clean_sweep(seeds) * tests as f64 <= LEVEL).unwrap_or(usize::MAX)
}

/// Everything said about one value per seed, held against a threshold.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Evidence {
    /// The median of the values.
    pub median: f64,
    /// Its 95% interval.
    pub interval: Interval,
    /// The sign test against the threshold.
    #[serde(flatten)]
    pub test: SignTest,
    /// The test's p-value, corrected for its family.
    pub p_holm: f64,
}

impl Evidence {
    /// Tests a family of (values, threshold) together.
    pub(crate) fn of_family(family: &[(Vec<f64>, f64)]) -> Vec<Self> {
        let tests: Vec<SignTest> =
            family.iter().map(|(values, threshold)| sign_test(values, *threshold)).collect();
        let adjusted = holm(&tests.iter().map(|test| test.p).collect::<Vec<_>>());
        let weigh = |(((values, _), test), p_holm): ((&(Vec<f64>, f64), SignTest), f64)| Self {
            median: median(values.iter().copied()),
            interval: median_interval(values),
            test,
            p_holm,
        };
        family.iter().zip(tests).zip(adjusted).map(weigh).collect()
    }

    /// Whether the corrected test puts the median under the threshold.
    pub(crate) fn is_clearly_below(&self) -> bool {
        self.p_holm <= LEVEL && self.test.below > self.test.above
    }

    /// Whether it puts it over.
    pub(crate) fn is_clearly_above(&self) -> bool {
        self.p_holm <= LEVEL && self.test.above > self.test.below
    }
}
