//! Applies the user's choices: picks the rows, fills their gaps, and turns categories into inputs.

use super::cells::Values;
use super::choices::{Choices, Role};
use super::column::Column;
use super::copies::without_copies;
use super::text::quote;
use super::{MAX_CELLS, RawTable};
use crate::number::grouped;
use crate::problem::{Dataset, MAX_CLASSES, MAX_INPUTS};
use crate::{Result, refuse};

/// Enough for a truth table.
const FEWEST_ROWS: usize = 4;
/// The category of a gap.
const GAP: &str = "(missing)";

pub struct UsedColumn<'a> {
    pub column: &'a Column,
    pub values: &'a Values,
    /// The categories found in the kept rows: place in `values`, name, and how many rows.
    pub found: Vec<(usize, &'a str, usize)>,
}

impl<'a> UsedColumn<'a> {
    fn new(column: &'a Column, values: &'a Values, rows: &[usize]) -> Self {
        let mut found = Vec::new();
        if let Some(names) = &values.categories {
            let names = names.iter().map(String::as_str).chain([GAP]);
            found.extend(names.enumerate().map(|(place, name)| (place, name, 0)));
            let gap = found.len() as f32 - 1.0;
            // `min` passes over NaN, so a gap takes the last place.
            rows.iter().for_each(|&row| found[values.numbers[row].min(gap) as usize].2 += 1);
            found.retain(|&(_, _, rows)| rows > 0);
        }
        Self { column, values, found }
    }

    fn name(&self) -> String {
        format!("{}{}", self.column.name, self.values.conversion)
    }

    /// Two categories need one input; more get one each.
    fn input_names(&self) -> Vec<String> {
        let categories = self.found.iter().skip(usize::from(self.found.len() == 2));
        let names = categories.map(|(_, category, _)| format!("{}={category}", self.column.name));
        if self.found.is_empty() { vec![self.name()] } else { names.collect() }
    }

    /// For each of `rows`: its category's place among those found, or its number, with the median for a gap.
    fn filled(&self, rows: &[usize]) -> Vec<f32> {
        let numbers = rows.iter().map(|&row| self.values.numbers[row]);
        if let Some(&(last, ..)) = self.found.last() {
            let place = |it: f32| self.found.partition_point(|found| found.0 < it.min(last as f32) as usize);
            return numbers.map(|number| place(number) as f32).collect();
        }
        let mut present: Vec<_> = numbers.clone().filter(|number| !number.is_nan()).collect();
        let median = match present.len() {
            count if count == 0 || count == rows.len() => 0.0,
            count => *present.select_nth_unstable_by(count / 2, f32::total_cmp).1,
        };
        numbers.map(|number| if number.is_nan() { median } else { number }).collect()
    }
}

pub struct Selection<'a> {
    pub label: UsedColumn<'a>,
    pub features: Vec<UsedColumn<'a>>,
    pub inputs: Vec<String>,
    pub rows: Vec<usize>,
    /// How many rows were left out as copies.
    pub copies: usize,
}

impl RawTable {
    /// How column `index` is read, be it the label or a feature.
    pub(super) fn values(&self, index: usize, choices: &Choices) -> Result<Option<&Values>> {
        let (column, role) = (&self.columns[index], choices.roles[index]);
        let cells = self.cells(column);
        if index == choices.label && column.is_numeric && role != Role::Category {
            // A slip among numbered classes would otherwise become a class of its own.
            column.numbers(cells)?;
        }
        let label_role = if choices.regression { Role::Number } else { Role::Category };
        match if index == choices.label { label_role } else { role } {
            Role::Number => column.numbers(cells).map(Some),
            Role::Category => column.categories(cells).map(Some),
            Role::Unused => Ok(None),
        }
    }

    pub(super) fn check_choices(&self, choices: &Choices) -> Result<()> {
        if choices.label >= self.columns.len() || choices.roles.len() != self.columns.len() {
            refuse!("The choices are for a table with other columns.");
        }
        Ok(())
    }

    pub(super) fn select(&self, choices: &Choices) -> Result<Selection<'_>> {
        self.check_choices(choices)?;
        let mut used = Vec::new();
        for index in (0..self.columns.len()).filter(|&index| index != choices.label).chain([choices.label]) {
            used.extend(self.values(index, choices)?.map(|values| (&self.columns[index], values)));
        }
        let all = self.grid.rows.len();
        if all < FEWEST_ROWS {
            refuse!("At least {FEWEST_ROWS} rows are needed, and the table has {all}.");
        }
        let mut rows: Vec<usize> = (0..all).collect();
        for (column, values) in used.iter().rev().take(if self.options.drop_gaps { used.len() } else { 1 }) {
            rows.retain(|&row| !values.numbers[row].is_nan());
            if rows.len() < FEWEST_ROWS {
                let (name, gaps) =
                    (quote(&column.name), values.numbers.iter().filter(|it| it.is_nan()).count());
                refuse!(
                    "Column {name} is missing {gaps} of its {all} values, and fewer than {FEWEST_ROWS} rows are left."
                );
            }
        }
        let labelled = rows.len();
        if !self.options.keep_copies {
            // A copy has a row number of its own, and is a copy all the same.
            let counts_up = |numbers: &[f32]| numbers.windows(2).all(|pair| pair[1] == pair[0] + 1.0);
            let mut columns: Vec<_> = used.iter().map(|(_, values)| &values.numbers[..]).collect();
            let labels = columns.pop();
            if !columns.iter().all(|numbers| counts_up(numbers)) {
                columns.retain(|numbers| !counts_up(numbers));
            }
            columns.extend(labels);
            let distinct = without_copies(&columns, &rows);
            rows = distinct.filter(|distinct| distinct.len() >= FEWEST_ROWS).unwrap_or(rows);
        }

        let mut features: Vec<_> =
            used.iter().map(|(column, values)| UsedColumn::new(column, values, &rows)).collect();
        let label = features.pop().expect("the label is always in use");
        let inputs: Vec<_> = features.iter().flat_map(UsedColumn::input_names).collect();
        let (name, count) = (quote(&label.column.name), inputs.len());
        if let [(_, only, _)] = label.found[..] {
            refuse!("Column {name} has one class, {}, in every usable row; a label needs two.", quote(only));
        }
        if label.found.len() > MAX_CLASSES {
            refuse!("Column {name} has {} classes, and the limit is {MAX_CLASSES}.", label.found.len());
        }
        if count == 0 {
            refuse!("No column is left to learn {name} from. Choose at least one feature.");
        }
        if count > MAX_INPUTS {
            refuse!(
                "The features make {count} inputs, counting each category, and the limit is {MAX_INPUTS}."
            );
        }
        if rows.len().saturating_mul(count) > MAX_CELLS {
            let (rows, limit) = (grouped(rows.len() as u64), MAX_CELLS / 1_000_000);
            refuse!(
                "{rows} rows of {count} inputs, counting each category, pass the limit of {limit} million values."
            );
        }
        Ok(Selection { label, features, inputs, copies: labelled - rows.len(), rows })
    }

    /// The rows as numbers. They are unscaled: scaling is fitted after the test rows are split off.
    pub fn dataset(&self, choices: &Choices) -> Result<Dataset> {
        let Selection { label, features, inputs, rows, .. } = self.select(choices)?;
        let (mut x, mut start) = (vec![0.0; rows.len() * inputs.len()], 0);
        for feature in &features {
            let width = feature.input_names().len();
            for (row, value) in x.chunks_exact_mut(inputs.len()).zip(feature.filled(&rows)) {
                if width == feature.found.len() {
                    row[start + value as usize] = 1.0
                } else {
                    row[start] = value
                }
            }
            start += width;
        }
        let classes = label.found.iter().map(|&(_, name, _)| name.to_owned()).collect();
        Ok(Dataset {
            name: self.name.clone(),
            features: inputs,
            label: label.name(),
            classes,
            x,
            y: label.filled(&rows),
        })
    }
}
