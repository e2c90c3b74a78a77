//! Rows that are exact copies. One on each side of the test split would let a network pass by memory.

use std::collections::HashSet;

use crate::random::mix;

/// Copies are put down to chance unless there are this many times more than chance would give.
const CERTAINTY: f64 = 10.0;
/// The other columns can narrow one down, as a start time does an end time.
const LEAST_CHANCE_GIVEN_THE_REST: f64 = 0.01;
const SAMPLE_ROWS: usize = 10_000;

/// The first of each set of equal `rows`, unless rows of these `columns` could well be equal by chance.
pub fn without_copies(columns: &[&[f32]], rows: &[usize]) -> Option<Vec<usize>> {
    // A column at a time, which is the order in which they lie in memory.
    let hash =
        |column: usize, row: usize| mix((column as u64) << 32 | u64::from(columns[column][row].to_bits()));
    let mut hashes = vec![0; rows.len()];
    for column in 0..columns.len() {
        hashes.iter_mut().zip(rows).for_each(|(all, &row)| *all ^= hash(column, row));
    }
    // Most tables have no copies, which sorting shows several times sooner than a set.
    let mut sorted = hashes.clone();
    sorted.sort_unstable();
    sorted.windows(2).find(|pair| pair[0] == pair[1])?;

    let mut seen = HashSet::with_capacity(rows.len());
    let hashed = rows.iter().copied().zip(hashes);
    let (distinct, hashes): (Vec<_>, Vec<_>) = hashed.filter(|&(_, hash)| seen.insert(hash)).unzip();
    let too_many_for_chance = (rows.len() - distinct.len()) as f64 / CERTAINTY;

    let chances: Vec<_> = columns.iter().map(|column| chance_of_a_match(column, &distinct)).collect();
    let pairs = rows.len() as f64 * rows.len() as f64 / 2.0;
    if pairs * chances.iter().product::<f64>() >= too_many_for_chance {
        return None;
    }
    // Columns that go together match more often than that. Then many rows also match in all columns but one.
    let mut expected = 0.0;
    for (column, chance) in chances.iter().enumerate() {
        seen.clear();
        let rest = distinct.iter().zip(&hashes).map(|(&row, all)| all ^ hash(column, row));
        expected +=
            chance.max(LEAST_CHANCE_GIVEN_THE_REST) * rest.filter(|&rest| !seen.insert(rest)).count() as f64;
        if expected >= too_many_for_chance {
            return None;
        }
    }
    Some(distinct)
}

/// How often two rows have the same value, and at least one in as many values as the column has room for.
fn chance_of_a_match(column: &[f32], rows: &[usize]) -> f64 {
    let sample = rows.iter().step_by(rows.len().div_ceil(SAMPLE_ROWS));
    let mut values: Vec<_> = sample.map(|&row| f64::from(column[row])).collect();
    values.sort_unstable_by(f64::total_cmp);
    let pairs = |values: &[f64]| (values.len() * (values.len() - 1)) as f64;
    let matches: f64 = values.chunk_by(|a, b| a.total_cmp(b).is_eq()).map(pairs).sum();
    let steps = values.windows(2).map(|pair| pair[1] - pair[0]).filter(|&step| step > 0.0);
    let room = 1.0 + steps.clone().sum::<f64>() / steps.fold(f64::INFINITY, f64::min);
    (matches / pairs(&values)).max(1.0 / room)
}
