//! Applies the user's choices: keeps the complete rows, and turns categories into inputs.

use super::cells::Categories;
use super::choices::{Choices, Role};
use super::column::Column;
use super::text::quote;
use super::{MAX_CELLS, RawTable};
use crate::number::grouped;
use crate::problem::{Dataset, MAX_CLASSES, MAX_INPUTS};
use crate::{Result, refuse};

/// Enough for a truth table, though so few leave no row to test on.
const FEWEST_ROWS: usize = 4;

#[derive(Clone, Copy)]
pub enum Values<'a> {
    Numbers(&'a [f32]),
    Categories(&'a Categories),
}

impl Values<'_> {
    pub fn is_present(self, row: usize) -> bool {
        match self {
            Self::Numbers(values) => !values[row].is_nan(),
            Self::Categories(categories) => categories.codes[row].is_some(),
        }
    }
}

/// A column in use.
pub struct Part<'a> {
    column: &'a Column,
    values: Values<'a>,
    /// The categories found in the kept rows: code, and how many rows.
    found: Vec<(usize, usize)>,
}

impl<'a> Part<'a> {
    fn new(column: &'a Column, values: Values<'a>, rows: &[usize]) -> Self {
        let mut counts = Vec::new();
        if let Values::Categories(categories) = values {
            counts = vec![0; categories.names.len()];
            rows.iter()
                .filter_map(|&row| categories.codes[row])
                .for_each(|code| counts[usize::from(code)] += 1);
        }
        Self {
            column,
            values,
            found: counts.into_iter().enumerate().filter(|&(_, count)| count > 0).collect(),
        }
    }

    /// Each category in the kept rows, and how many rows it has.
    pub fn categories(&self) -> Vec<(&'a str, usize)> {
        let Values::Categories(categories) = self.values else { return Vec::new() };
        self.found.iter().map(|&(code, count)| (categories.names[code].as_str(), count)).collect()
    }

    /// Two categories need one input; more get one each.
    fn skipped_categories(&self) -> usize {
        usize::from(self.found.len() == 2)
    }

    fn inputs(&self) -> usize {
        (self.found.len() - self.skipped_categories()).max(1)
    }

    fn input_names(&self) -> Vec<String> {
        let name = &self.column.name;
        match self.values {
            Values::Numbers(_) => vec![name.clone()],
            Values::Categories(_) => {
                let categories = self.categories().into_iter().skip(self.skipped_categories());
                categories.map(|(category, _)| format!("{name}={category}")).collect()
            }
        }
    }

    /// For each kept row: its number, or its category's place among those found.
    fn each(&self, rows: &[usize]) -> Vec<f32> {
        match self.values {
            Values::Numbers(values) => rows.iter().map(|&row| values[row]).collect(),
            Values::Categories(categories) => {
                let mut places = vec![0.0; categories.names.len()];
                self.found.iter().enumerate().for_each(|(place, &(code, _))| places[code] = place as f32);
                rows.iter()
                    .filter_map(|&row| categories.codes[row])
                    .map(|code| places[usize::from(code)])
                    .collect()
            }
        }
    }
}

pub struct Selection<'a> {
    pub label: Part<'a>,
    features: Vec<Part<'a>>,
    /// The rows with a value in every column in use.
    pub rows: Vec<usize>,
}

impl Selection<'_> {
    pub fn inputs(&self) -> usize {
        self.features.iter().map(Part::inputs).sum()
    }

    fn check(&self) -> Result<()> {
        let (label, classes) = (quote(&self.label.column.name), self.label.categories());
        if let [(only, _)] = classes[..] {
            refuse!("Column {label} has one class, {}, in every usable row; a label needs two.", quote(only));
        }
        if classes.len() > MAX_CLASSES {
            refuse!("Column {label} has {} classes, and the limit is {MAX_CLASSES}.", classes.len());
        }
        let inputs = self.inputs();
        if inputs > MAX_INPUTS {
            refuse!(
                "The features make {inputs} inputs, counting each category, and the limit is {MAX_INPUTS}."
            );
        }
        if self.rows.len().saturating_mul(inputs) > MAX_CELLS {
            let (rows, limit) = (grouped(self.rows.len() as u64), MAX_CELLS / 1_000_000);
            refuse!(
                "{rows} rows of {inputs} inputs, counting each category, pass the limit of {limit} million values."
            );
        }
        Ok(())
    }
}

impl RawTable {
    /// How column `index` is read, be it the label or a feature.
    pub(super) fn values(&self, index: usize, choices: &Choices) -> Result<Option<Values<'_>>> {
        let column = &self.columns[index];
        let cells = self.cells(column);
        let label_role = if choices.regression { Role::Number } else { Role::Category };
        Ok(match if index == choices.label { label_role } else { choices.roles[index] } {
            Role::Number => Some(Values::Numbers(column.numbers(cells)?)),
            Role::Category => {
                // A slip among numbered classes would otherwise become a class of its own.
                if index == choices.label && column.is_numeric {
                    column.numbers(cells)?;
                }
                Some(Values::Categories(column.categories(cells)?))
            }
            Role::Unused => None,
        })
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
        let mut rows: Vec<usize> = (0..all).collect();
        used.iter().for_each(|(_, values)| rows.retain(|&row| values.is_present(row)));
        if all < FEWEST_ROWS {
            refuse!("At least {FEWEST_ROWS} rows are needed, and the table has {all}.");
        }
        if rows.len() < FEWEST_ROWS {
            let missing = |values: Values| (0..all).filter(|&row| !values.is_present(row)).count();
            let emptiest = used.iter().map(|(column, values)| (missing(*values), &column.name)).max();
            let (count, name) = emptiest.expect("the label is always in use");
            let cause = format!("Column {} is missing {count} of its {all} values", quote(name));
            refuse!("{cause}, and fewer than {FEWEST_ROWS} rows are complete.");
        }

        let mut features: Vec<_> =
            used.into_iter().map(|(column, values)| Part::new(column, values, &rows)).collect();
        let label = features.pop().expect("the label is always in use");
        if features.is_empty() {
            refuse!(
                "No column is left to learn {} from. Choose at least one feature.",
                quote(&label.column.name)
            );
        }
        let selection = Selection { label, features, rows };
        selection.check()?;
        Ok(selection)
    }

    /// The complete rows as numbers. They are unscaled: scaling is fitted after the test rows are split off.
    pub fn dataset(&self, choices: &Choices) -> Result<Dataset> {
        let selection = self.select(choices)?;
        let (inputs, Selection { label, features, rows }) = (selection.inputs(), selection);
        let mut x = vec![0.0; rows.len() * inputs];
        let mut start = 0;
        for part in &features {
            let is_one_hot = matches!(part.values, Values::Categories(_)) && part.skipped_categories() == 0;
            for (row, value) in x.chunks_exact_mut(inputs).zip(part.each(&rows)) {
                if is_one_hot { row[start + value as usize] = 1.0 } else { row[start] = value }
            }
            start += part.inputs();
        }
        Ok(Dataset {
            name: self.name.clone(),
            features: features.iter().flat_map(Part::input_names).collect(),
            label: label.column.name.clone(),
            classes: label.categories().into_iter().map(|(name, _)| name.to_owned()).collect(),
            x,
            y: label.each(&rows),
        })
    }
}
