//! Says what was understood of a table, for the page's dialog and the command's notes alike.

use serde::Serialize;

use super::cells::{KEEP, Values};
use super::choices::{Choices, Role};
use super::column::{Column, Kind};
use super::selection::{Selection, UsedColumn};
use super::text::{is_missing, list, number_name, quote, tidy};
use super::{RawTable, Sheets};
use crate::Result;
use crate::number::{counted, grouped};
use crate::problem::{ProblemSpec, held_out};

const SHOWN_ROWS: usize = 6;

/// What a set of choices makes of a table.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct Preview {
    /// A workbook's sheets.
    pub sheets: Sheets,
    /// Whether a row names the columns.
    pub has_header: bool,
    /// The choices that are previewed.
    pub choices: Choices,
    /// Every column, in use or not.
    pub columns: Vec<ColumnPreview>,
    /// The numbers that the rows shown have in the file.
    pub row_numbers: Vec<u32>,
    /// What will be learnt, from how much; `None` when there is a fault.
    pub summary: Option<String>,
    /// Everything that was skipped, left out, filled or assumed.
    pub notes: Vec<String>,
    /// Why these choices give no dataset.
    pub fault: Option<String>,
}

/// One column of a [`Preview`].
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct ColumnPreview {
    /// Distinct from the other columns' names.
    pub name: String,
    /// What it holds.
    pub kind: Kind,
    /// Such as "3 categories, 11 missing".
    pub description: String,
    /// The first rows as they were understood; `None` where a value is missing.
    pub cells: Vec<Option<String>>,
    /// Whether it cannot be read in its role.
    pub has_fault: bool,
}

impl RawTable {
    /// What `choices` would give. A fault in the data is part of the preview, not an error.
    pub fn preview(&self, choices: &Choices) -> Result<Preview> {
        self.check_choices(choices)?;
        let selection = self.select(choices);
        let mut notes = self.notes.clone();
        notes.extend(self.left_out(choices));
        if let Ok(selection) = &selection {
            notes.extend(self.remarks(selection).into_iter().flatten());
        }
        Ok(Preview {
            sheets: self.sheets.clone(),
            has_header: self.has_header,
            choices: choices.clone(),
            columns: (0..self.columns.len()).map(|index| self.column_preview(index, choices)).collect(),
            row_numbers: self.grid.rows.iter().take(SHOWN_ROWS).map(|row| row.number).collect(),
            summary: selection.as_ref().ok().map(summary),
            notes,
            fault: selection.err().map(|fault| fault.message),
        })
    }

    fn column_preview(&self, index: usize, choices: &Choices) -> ColumnPreview {
        let (column, values) = (&self.columns[index], self.values(index, choices));
        let cell = |row: usize| match values {
            Ok(Some(values)) if values.numbers[row].is_nan() => None,
            Ok(Some(Values { categories: Some(names), numbers, .. })) => {
                Some(names[numbers[row] as usize].clone())
            }
            Ok(Some(values)) if column.kind != Kind::Date => Some(number_name(values.numbers[row])),
            _ => Some(tidy(self.cells(column).get(row))),
        };
        let mut description = match values {
            Ok(Some(Values { categories: Some(names), .. })) => {
                counted(names.len() as u64, "category", "categories")
            }
            Ok(Some(_)) if column.kind != Kind::Date => Kind::Number.describe().to_owned(),
            _ => column.kind.describe().to_owned(),
        };
        if let Ok(Some(values)) = values
            && let gaps @ 1.. = values.numbers.iter().filter(|number| number.is_nan()).count()
        {
            description += &format!(", {} missing", grouped(gaps as u64));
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

    fn left_out(&self, choices: &Choices) -> impl Iterator<Item = String> {
        let name = |column: &Column| {
            let (name, cells) = (quote(&column.name), self.cells(column));
            match (column.kind == Kind::MixedNumbers).then(|| column.all_numbers(cells).misfits.first()) {
                Some(Some(&row)) => {
                    format!("{name} with {} in row {}", quote(cells.get(row)), self.grid.rows[row].number)
                }
                _ => name,
            }
        };
        [Kind::Identifier, Kind::RowNumber, Kind::MixedNumbers, Kind::Date, Kind::Constant]
            .into_iter()
            .filter_map(move |kind| {
                let is_unused =
                    |&index: &usize| choices.roles[index] == Role::Unused && index != choices.label;
                let unused = (0..self.columns.len()).filter(is_unused).map(|index| &self.columns[index]);
                note(
                    &format!("Left out ({}): ", kind.describe()),
                    unused.filter(|it| it.kind == kind).map(name),
                )
            })
    }

    /// How many of `rows` have a gap in a column, with the first that is not an empty cell.
    fn gaps(&self, used: &UsedColumn, rows: impl Iterator<Item = usize>) -> Option<(String, Option<&str>)> {
        let gaps = rows.filter(|&row| used.values.numbers[row].is_nan());
        let cells: Vec<_> = gaps.map(|row| self.cells(used.column).as_written(row)).collect();
        let marker = cells.iter().copied().find(|cell| !cell.is_empty());
        let example = marker.map(|marker| format!(" such as {}", quote(marker))).unwrap_or_default();
        let text = format!("{} in {}{example}", grouped(cells.len() as u64), quote(&used.column.name));
        (!cells.is_empty()).then_some((text, marker))
    }

    fn remarks(&self, Selection { label, features, rows, copies, .. }: &Selection) -> [Option<String>; 7] {
        let (all, used) = (self.grid.rows.len(), || features.iter().chain([label]));
        let readings = used().flat_map(|UsedColumn { column, values, .. }| {
            let of_numbers = column.notation.remark.iter().filter(|_| values.categories.is_none());
            of_numbers.chain(&values.remark).map(|remark| format!("{remark} in {}", quote(&column.name)))
        });
        let causes = used().filter(|&it| self.options.drop_gaps || std::ptr::eq(it, label));
        let dropped = format!(
            "Dropped for missing values, {} of {} rows: ",
            grouped((all - rows.len() - copies) as u64),
            grouped(all as u64)
        );
        let marker = self
            .gaps(label, 0..all)
            .and_then(|gaps| gaps.1)
            .filter(|it| !label.column.is_numeric && is_missing(it));
        let filled = |are_numbers: bool| {
            let columns = features.iter().filter(move |feature| feature.found.is_empty() == are_numbers);
            columns.filter_map(|feature| Some(self.gaps(feature, rows.iter().copied())?.0))
        };
        [
            note("", readings),
            note(&dropped, causes.filter_map(|used| Some(self.gaps(used, 0..all)?.0))),
            marker.map(|marker| {
                format!("If `{marker}` is a class, give `{KEEP}{marker}` as what counts as missing.")
            }),
            note("Gaps filled with the column's median: ", filled(true)),
            note("Gaps kept as a category of their own: ", filled(false)),
            (*copies > 0).then(|| {
                format!(
                    "Left out (exact copies, which would leak into the test rows): {}.",
                    counted(*copies as u64, "row", "rows")
                )
            }),
            note(
                "Check the spelling of each class that has one row: ",
                label.found.iter().filter(|it| it.2 == 1).map(|it| quote(it.1)),
            ),
        ]
    }
}

fn summary(Selection { label, inputs, rows, .. }: &Selection) -> String {
    let classes =
        label.found.iter().map(|&(_, name, rows)| format!("{} {}", quote(name), grouped(rows as u64)));
    let share = ProblemSpec::default().test_share;
    let (task, tested) = match label.found.len() {
        0 => ("a number".to_owned(), held_out(rows.len(), share)),
        count => (
            format!("{count} classes: {}", list(classes, 5)),
            label.found.iter().map(|it| held_out(it.2, share)).sum(),
        ),
    };
    let tested = match tested {
        0 => "They are too few to hold any out, so there is no test score".to_owned(),
        count => format!("By default, {} held out for testing", counted(count as u64, "row is", "rows are")),
    };
    let (inputs, rows) = (counted(inputs.len() as u64, "input", "inputs"), grouped(rows.len() as u64));
    format!("Learning {} ({task}) from {inputs} and {rows} rows. {tested}.", quote(&label.column.name))
}

/// A sentence that lists `items`, if there are any.
fn note(start: &str, items: impl Iterator<Item = String>) -> Option<String> {
    let items: Vec<_> = items.collect();
    (!items.is_empty()).then(|| format!("{start}{}.", list(items.into_iter(), 10)))
}
