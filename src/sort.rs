//! Sorting by a number.

/// Puts the least `number` first, in the order of [`f64::total_cmp`]. Equal items keep their order.
///
/// All callers share one compiled sort, where each `sort_by` would add its own to the page's download.
pub fn sort_by_number<T>(items: &mut [T], number: impl Fn(&T) -> f64) {
    items.sort_by_cached_key(|item| {
        let bits = number(item).to_bits();
        if bits >> 63 == 1 { !bits } else { bits | 1 << 63 }
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_the_standard_stable_sort() {
        let sizes = [1.0, f64::NAN, 0.0, f64::INFINITY, 1e-310, 1.0, 2.5, 0.0];
        let numbers = sizes.map(|size| [size, -size]).concat();
        let [mut ours, mut standard] = [(); 2].map(|()| Vec::from_iter(0..numbers.len()));
        sort_by_number(&mut ours, |&place| numbers[place]);
        standard.sort_by(|&a, &b| numbers[a].total_cmp(&numbers[b]));
        assert_eq!(ours, standard);
    }
}
