//! The table of sums modulo a number. A network learns its training rows by heart long before it finds the rule.

use super::{Dataset, Table};
use crate::Result;

/// Row `a * modulus + b` has `a` and `b` one-hot, and the class `(a + b) % modulus`.
pub(super) fn table(modulus: usize) -> Result<Table> {
    let (mut x, mut y) = (vec![0.0; modulus * modulus * 2 * modulus], Vec::new());
    for (row, inputs) in x.chunks_exact_mut(2 * modulus).enumerate() {
        let (a, b) = (row / modulus, row % modulus);
        (inputs[a], inputs[modulus + b]) = (1.0, 1.0);
        y.push(((a + b) % modulus) as f32);
    }
    let one_hot = |term| (0..modulus).map(move |value| format!("{term}={value}"));
    let dataset = Dataset {
        name: "modular".into(),
        features: one_hot("a").chain(one_hot("b")).collect(),
        label: format!("(a + b) mod {modulus}"),
        classes: (0..modulus).map(|sum| sum.to_string()).collect(),
        x,
        y,
    };
    Table::with_packed(dataset, None)
}
