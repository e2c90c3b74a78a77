//! Says what was understood of a table, for the page's dialog and the command's notes alike.

use serde::Serialize;

use super::cells::KEEP;
use super::choices::{Choices, Role};
use super::column::{Column, Kind};
use super::selection::{Selection, Values};
use super::text::{is_missing, list, number_name, quote, tidy};
use super::{RawTable, Sheets};
use crate::Result;
use crate::number::grouped;

const SHOWN_ROWS: usize = 6;

#[derive(Clone, Debug, Serialize)]
pub struct Preview {
    pub sheets: Sheets,
    pub has_header: bool,
    pub choices: Choices,
    pub columns: Vec<ColumnPreview>,
    /// The numbers that the rows shown have in the file.
    pub row_numbers: Vec<u32>,
    /// What will be learnt, from how much; `None` when there is a fault.
    pub summary: Option<String>,
    /// Everything that was skipped, left out or assumed.
    pub notes: Vec<String>,
    /// Why these choices give no dataset.
    pub fault: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct ColumnPreview {
    pub name: String,
    pub kind: Kind,
    /// Such as "3 categories, 11 missing".
    pub description: String,
    /// The first rows as they were understood; `None` where a value is missing.
    pub cells: Vec<Option<String>>,
    pub has_fault: bool,
}

impl RawTable {
    pub fn preview(&self, choices: &Choices) -> Result<Preview> {
        self.check_choices(choices)?;
        let selection = self.select(choices);
        let mut notes = self.notes.clone();
        notes.extend(self.left_out(choices));
        notes.extend(self.assumptions(choices));
        notes.extend(self.blurred_columns(choices));
        if let Ok(selection) = &selection {
            notes.extend(self.dropped_rows(choices, selection));
            notes.extend(lone_classes(selection));
        }
        Ok(Preview {
            sheets: self.sheets.clone(),
            has_header: self.has_header,
            choices: choices.clone(),
            columns: (0..self.columns.len()).map(|index| self.column_preview(index, choices)).collect(),
            row_numbers: self.grid.rows.iter().take(SHOWN_ROWS).map(|row| row.number).collect(),
            summary: selection.as_ref().ok().map(|selection| self.summary(choices, selection)),
            notes,
            fault: selection.err().map(|fault| fault.message),
        })
    }

    fn column_preview(&self, index: usize, choices: &Choices) -> ColumnPreview {
        let column = &self.columns[index];
        let values = self.values(index, choices);
        let cell = |row: usize| match values {
            Ok(Some(Values::Numbers(values))) => {
                Some(values[row]).filter(|value| !value.is_nan()).map(number_name)
            }
            Ok(Some(Values::Categories(found))) => {
                found.codes[row].map(|code| found.names[usize::from(code)].clone())
            }
            _ => Some(tidy(self.cells(column).get(row))),
        };
        let mut description = match values {
            Ok(Some(Values::Numbers(_))) => Kind::Number.describe().to_owned(),
            Ok(Some(Values::Categories(found))) => counted(found.names.len(), "category", "categories"),
            _ => column.kind.describe().to_owned(),
        };
        if let missing @ 1.. = self.missing(index, choices) {
            description += &format!(", {} missing", grouped(missing as u64));
        }
        let cells = (0..self.grid.rows.len().min(SHOWN_ROWS)).map(cell).collect();
        ColumnPreview {
            name: column.name.clone(),
            kind: column.kind,
            description,
            cells,
            has_fault: values.is_err(),
        }
    }

    fn missing(&self, index: usize, choices: &Choices) -> usize {
        let column = &self.columns[index];
        match self.values(index, choices) {
            Ok(Some(Values::Numbers(_))) => column.all_numbers(self.cells(column)).missing,
            Ok(Some(Values::Categories(found))) => found.missing,
            _ => 0,
        }
    }

    fn summary(&self, choices: &Choices, selection: &Selection) -> String {
        let classes = selection.label.categories();
        let class = |&(name, rows): &(&str, usize)| format!("{} {}", quote(name), grouped(rows as u64));
        let task = match classes.len() {
            0 => "a number".to_owned(),
            count => format!("{count} classes: {}", list(classes.iter().map(class), 5)),
        };
        let label = quote(&self.columns[choices.label].name);
        let (inputs, rows) =
            (counted(selection.inputs(), "input", "inputs"), grouped(selection.rows.len() as u64));
        format!("Learning {label} ({task}) from {inputs} and {rows} rows.")
    }

    fn left_out(&self, choices: &Choices) -> impl Iterator<Item = String> {
        use Kind::{Constant, Date, HugeNumbers, Identifier, MixedNumbers, MostlyEmpty};
        [Identifier, MixedNumbers, HugeNumbers, Date, Constant, MostlyEmpty].into_iter().filter_map(|kind| {
            let columns = self.columns.iter().zip(&choices.roles).enumerate();
            let unused = columns.filter(|&(index, (column, &role))| {
                column.kind == kind && role == Role::Unused && index != choices.label
            });
            let names: Vec<_> = unused.map(|(_, (column, _))| self.name_with_misfit(column)).collect();
            (!names.is_empty())
                .then(|| format!("Left out ({}): {}.", kind.describe(), list(names.into_iter(), 10)))
        })
    }

    fn name_with_misfit(&self, column: &Column) -> String {
        let (name, cells) = (quote(&column.name), self.cells(column));
        match column.first_misfit(cells) {
            Some(row) => {
                format!("{name} with {} in row {}", quote(cells.get(row)), self.grid.rows[row].number)
            }
            None => name,
        }
    }

    /// The first cell of a column that is taken as missing though it is not empty.
    fn marker(&self, index: usize, choices: &Choices) -> Option<&str> {
        let (values, cells) = (self.values(index, choices).ok()??, self.cells(&self.columns[index]));
        let absent = (0..self.grid.rows.len()).filter(|&row| !values.is_present(row));
        absent.map(|row| cells.as_written(row)).find(|cell| !cell.is_empty())
    }

    fn assumptions(&self, choices: &Choices) -> Option<String> {
        let remark = |index: usize| {
            let column = &self.columns[index];
            let remark = match self.values(index, choices).ok()?? {
                Values::Numbers(_) => column.notation.remark.as_ref(),
                Values::Categories(found) => found.merged.as_ref(),
            };
            Some(format!("{} in {}", remark?, quote(&column.name)))
        };
        let remarks: Vec<_> = (0..self.columns.len()).filter_map(remark).collect();
        (!remarks.is_empty()).then(|| list(remarks.into_iter(), 5) + ".")
    }

    /// Large values that differ only in their last digits, as timestamps do.
    fn blurred_columns(&self, choices: &Choices) -> Option<String> {
        let is_blurred = |&index: &usize| {
            let Ok(Some(Values::Numbers(values))) = self.values(index, choices) else { return false };
            let mut present = values.iter().filter(|value| !value.is_nan());
            let first = present.next().copied().unwrap_or(0.0);
            self.columns[index].kind == Kind::Number
                && present.all(|value| (value - first).abs() < 1e-5 * first.abs())
        };
        let blurred = (0..self.columns.len()).filter(is_blurred);
        let names: Vec<_> = blurred.map(|index| quote(&self.columns[index].name)).collect();
        let advice = "float32 keeps 7 digits, so subtract what the values share";
        (!names.is_empty()).then(|| format!("Detail is lost in {}: {advice}.", list(names.into_iter(), 5)))
    }

    fn dropped_rows(&self, choices: &Choices, selection: &Selection) -> Option<String> {
        let all = self.grid.rows.len();
        let first = (0..all).find(|&row| selection.rows.get(row) != Some(&row))?;
        let mut gaps: Vec<_> =
            (0..self.columns.len()).map(|index| (self.missing(index, choices), index)).collect();
        gaps.retain(|&(missing, _)| missing > 0);
        gaps.sort_by_key(|&(missing, _)| std::cmp::Reverse(missing));
        let gap = |&(missing, index): &(usize, usize)| {
            let marker = self.marker(index, choices).map(|marker| format!(" such as {}", quote(marker)));
            let name = quote(&self.columns[index].name);
            format!("{} in {name}{}", grouped(missing as u64), marker.unwrap_or_default())
        };
        let in_text = gaps.iter().filter(|&&(_, index)| !self.columns[index].is_numeric);
        let marker =
            in_text.filter_map(|&(_, index)| self.marker(index, choices)).find(|cell| is_missing(cell));
        let advice = marker.map(|marker| {
            format!(" If `{marker}` is a category, give `{KEEP}{marker}` as what counts as missing.")
        });
        Some(format!(
            "Dropped for missing values: {} of {} rows, the first being row {} ({}).{}",
            grouped((all - selection.rows.len()) as u64),
            grouped(all as u64),
            self.grid.rows[first].number,
            list(gaps.iter().map(gap), 3),
            advice.unwrap_or_default()
        ))
    }
}

/// A class of one row is often a misspelling of another.
fn lone_classes(selection: &Selection) -> Option<String> {
    let classes = selection.label.categories().into_iter();
    let lone: Vec<_> = classes.filter(|&(_, rows)| rows == 1).map(|(name, _)| quote(name)).collect();
    (!lone.is_empty())
        .then(|| format!("Only one row has class {}; check the spelling.", list(lone.into_iter(), 5)))
}

fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{} {}", grouped(count as u64), if count == 1 { one } else { many })
}
