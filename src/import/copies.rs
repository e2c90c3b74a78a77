//! Rows that are exact copies. One on each side of the test split would let a network pass by memory.

use std::collections::HashSet;

use crate::random::mix;

/// Copies are put down to chance unless there are this many times more than chance would give.
const CERTAINTY: f64 = 10.0;
/// The other columns can narrow one down, as a start time does an end time.
const LEAST_CHANCE_GIVEN_THE_REST: f64 = 0.01;
/// A column's commonest value is a filler if it is over this many times as common as the next.
const FILLER_LEAD: usize = 3;
const SAMPLE_ROWS: usize = 10_000;

/// `rows` without those that repeat an earlier one, unless rows of these `columns` could well be equal by chance.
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

    let is_ordinary = ordinary_rows(columns, rows);
    let mut seen = HashSet::with_capacity(rows.len());
    let unusual: Vec<_> = rows.iter().copied().zip(hashes).filter(|&(row, _)| !is_ordinary(row)).collect();
    let (distinct, copies): (Vec<_>, Vec<_>) = unusual.iter().partition(|(_, hash)| seen.insert(*hash));
    copies.first()?;
    // One table in ten would have a lone copy at that level of chance, so it takes ten times the certainty.
    let too_many_for_chance = (copies.len() as f64 - 1.0).max(1.0 / CERTAINTY) / CERTAINTY;

    // The copies count here, since real values heap, as wages do at round sums. So one column alone proves nothing.
    let unusual: Vec<usize> = unusual.iter().map(|&(row, _)| row).collect();
    let chances: Vec<_> =
        columns.iter().map(|column| chance_of_a_match(&sorted_sample(column, &unusual))).collect();
    let pairs = unusual.len() as f64 * unusual.len() as f64 / 2.0;
    if pairs * chances.iter().product::<f64>() >= too_many_for_chance {
        return None;
    }
    // Columns that go together match more often than that. Then many rows also match in all columns but one.
    let mut expected = 0.0;
    for (column, chance) in chances.iter().enumerate() {
        seen.clear();
        let rest = distinct.iter().map(|&&(row, all)| all ^ hash(column, row));
        expected +=
            chance.max(LEAST_CHANCE_GIVEN_THE_REST) * rest.filter(|&rest| !seen.insert(rest)).count() as f64;
        if expected >= too_many_for_chance {
            return None;
        }
    }
    let mut copies = copies.iter().map(|&&(row, _)| row).peekable();
    Some(rows.iter().copied().filter(|row| copies.next_if_eq(row).is_none()).collect())
}

/// A test for rows that are mostly fillers: values such as 0, -999 or a gap, which stand for "none" or "as usual".
///
/// Fillers come together, as in the rows of idle customers, so only a row's other values can show it to be a copy.
fn ordinary_rows(columns: &[&[f32]], rows: &[usize]) -> impl Fn(usize) -> bool {
    let filler_and_chance = |column: &&[f32]| {
        let mut values = sorted_sample(column, rows);
        let (all, filler) = (values.len(), filler(&values).map(f32::to_bits));
        values.retain(|value| Some(value.to_bits()) != filler);
        (filler, chance_of_a_match(&values) * values.len() as f64 / all as f64)
    };
    let surveys: Vec<_> = columns.iter().map(filler_and_chance).collect();
    move |row| {
        let (mut chance, mut has_filler) = (1.0, false);
        for (column, &(filler, chance_of_another)) in columns.iter().zip(&surveys) {
            if Some(column[row].to_bits()) == filler {
                has_filler = true;
            } else {
                chance *= chance_of_another;
            }
        }
        has_filler && CERTAINTY * chance * rows.len() as f64 >= 1.0
    }
}

fn sorted_sample(column: &[f32], rows: &[usize]) -> Vec<f32> {
    let sample = rows.iter().step_by(rows.len().div_ceil(SAMPLE_ROWS));
    let mut values: Vec<_> = sample.map(|&row| column[row]).collect();
    values.sort_unstable_by(f32::total_cmp);
    values
}

fn runs(sorted: &[f32]) -> impl Iterator<Item = &[f32]> {
    sorted.chunk_by(|a, b| a.total_cmp(b).is_eq())
}

fn filler(sorted: &[f32]) -> Option<f32> {
    let mut runs: Vec<_> = runs(sorted).collect();
    runs.sort_unstable_by_key(|run| run.len());
    let [.., next, commonest] = runs[..] else { return None };
    (commonest.len() > FILLER_LEAD * next.len()).then_some(commonest[0])
}

/// How often two rows have the same value, and at least one in as many values as the column has room for.
fn chance_of_a_match(sorted: &[f32]) -> f64 {
    let pairs = |values: &[f32]| (values.len() * (values.len() - 1)) as f64;
    let steps =
        sorted.windows(2).map(|pair| f64::from(pair[1]) - f64::from(pair[0])).filter(|&step| step > 0.0);
    let room = 1.0 + steps.clone().sum::<f64>() / steps.fold(f64::INFINITY, f64::min);
    (runs(sorted).map(pairs).sum::<f64>() / pairs(sorted)).max(1.0 / room)
}
