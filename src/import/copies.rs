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

    let mut seen = HashSet::with_capacity(rows.len());
    let hashed = rows.iter().copied().zip(hashes);
    let (distinct, hashes): (Vec<_>, Vec<_>) = hashed.filter(|&(_, hash)| seen.insert(hash)).unzip();
    let chances: Vec<_> = columns.iter().map(|column| chance_of_a_match(column, &distinct)).collect();
    let pairs = rows.len() as f64 * rows.len() as f64 / 2.0;
    let by_chance = pairs * chances.iter().product::<f64>();
    if CERTAINTY * by_chance >= (rows.len() - distinct.len()) as f64 {
        return None;
    }

    // Fillers come together, as in the rows of idle customers, so only a row's other values can show it to be a copy.
    let fillers: Vec<_> = columns.iter().map(|column| Filler::of(column, rows, &distinct)).collect();
    let is_ordinary = |row: usize| {
        let (mut chance, mut has_filler) = (1.0, false);
        for ((column, filler), usual_chance) in columns.iter().zip(&fillers).zip(&chances) {
            match filler {
                Some(filler) if filler.value.total_cmp(&column[row]).is_eq() => has_filler = true,
                Some(filler) => chance *= filler.chance_of_another_match,
                None => chance *= usual_chance,
            }
        }
        has_filler && CERTAINTY * chance * rows.len() as f64 >= 1.0
    };
    let mut firsts = distinct.iter().peekable();
    let is_kept = |row: &usize| firsts.next_if_eq(&row).is_some() || is_ordinary(*row);
    let kept: Vec<usize> = rows.iter().copied().filter(is_kept).collect();
    let too_many_for_chance = (rows.len() - kept.len()) as f64 / CERTAINTY;
    if by_chance >= too_many_for_chance {
        return None;
    }
    // Columns that go together match more often than that. Then many rows also match in all columns but one.
    let unusual: Vec<_> = distinct.into_iter().zip(hashes).filter(|&(row, _)| !is_ordinary(row)).collect();
    let mut expected = 0.0;
    for (column, chance) in chances.iter().enumerate() {
        seen.clear();
        let rest = unusual.iter().map(|&(row, all)| all ^ hash(column, row));
        expected +=
            chance.max(LEAST_CHANCE_GIVEN_THE_REST) * rest.filter(|&rest| !seen.insert(rest)).count() as f64;
        if expected >= too_many_for_chance {
            return None;
        }
    }
    Some(kept)
}

/// A value that stands for "none" or "as usual" in a column, such as 0, -999 or a gap.
struct Filler {
    value: f32,
    /// How often a row matches one of the column's other values.
    chance_of_another_match: f64,
}

impl Filler {
    fn of(column: &[f32], rows: &[usize], distinct: &[usize]) -> Option<Self> {
        let values = sorted_sample(column, rows);
        let mut runs: Vec<_> = values.chunk_by(|a, b| a.total_cmp(b).is_eq()).collect();
        runs.sort_unstable_by_key(|run| run.len());
        let [.., next, commonest] = runs[..] else { return None };
        (commonest.len() > FILLER_LEAD * next.len()).then(|| {
            let value = commonest[0];
            let is_other = |row: &usize| value.total_cmp(&column[*row]).is_ne();
            let others: Vec<usize> = distinct.iter().copied().filter(is_other).collect();
            let share = 1.0 - commonest.len() as f64 / values.len() as f64;
            Self { value, chance_of_another_match: share * chance_of_a_match(column, &others) }
        })
    }
}

fn sorted_sample(column: &[f32], rows: &[usize]) -> Vec<f32> {
    let sample = rows.iter().step_by(rows.len().div_ceil(SAMPLE_ROWS));
    let mut values: Vec<_> = sample.map(|&row| column[row]).collect();
    values.sort_unstable_by(f32::total_cmp);
    values
}

/// How often two rows have the same value, and at least one in as many values as the column has room for.
fn chance_of_a_match(column: &[f32], rows: &[usize]) -> f64 {
    let values = sorted_sample(column, rows);
    let pairs = |values: &[f32]| (values.len() * (values.len() - 1)) as f64;
    let matches: f64 = values.chunk_by(|a, b| a.total_cmp(b).is_eq()).map(pairs).sum();
    let steps =
        values.windows(2).map(|pair| f64::from(pair[1]) - f64::from(pair[0])).filter(|&step| step > 0.0);
    let room = 1.0 + steps.clone().sum::<f64>() / steps.fold(f64::INFINITY, f64::min);
    (matches / pairs(&values)).max(1.0 / room)
}
