//! What the user decides about a table, and the first guess at it.

use super::RawTable;
use super::column::{Column, Kind};
use super::text::{is_one_of, words};

const LABEL_NAMES: [&str; 8] =
    ["label", "class", "target", "species", "outcome", "diagnosis", "survived", "variety"];
/// Whole numbers with more values than this are a quantity.
const MOST_NUMBERED_CLASSES: usize = 20;

/// How a column is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    Number,
    Category,
    Unused,
}

#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Choices {
    pub label: usize,
    /// Whether the label is a quantity rather than a class.
    pub regression: bool,
    /// Each column's role as a feature. The label's is ignored.
    pub roles: Vec<Role>,
}

impl RawTable {
    /// A column with a label's name, or else the last that could be one.
    pub fn likely_label(&self) -> usize {
        self.likely_label_without(&[])
    }

    /// The same, passing over the columns that are `dropped`.
    pub fn likely_label_without(&self, dropped: &[usize]) -> usize {
        let last = |test: &dyn Fn(&Column) -> bool| {
            (0..self.columns.len()).rfind(|index| !dropped.contains(index) && test(&self.columns[*index]))
        };
        let is_usable = |column: &Column| matches!(column.kind, Kind::Number | Kind::Category);
        last(&|column| is_one_of(&words(&column.name).concat(), &LABEL_NAMES))
            .or_else(|| last(&is_usable))
            .or_else(|| last(&|_| true))
            .unwrap_or(0)
    }

    /// The usual choices for predicting column `label`.
    pub fn choices(&self, label: usize) -> Choices {
        let role = |column: &Column| match column.kind {
            Kind::Number => Role::Number,
            Kind::Category => Role::Category,
            _ => Role::Unused,
        };
        let regression = self.columns.get(label).is_some_and(|column| self.is_quantity(column));
        Choices { label, regression, roles: self.columns.iter().map(role).collect() }
    }

    /// The role of a column that the user asks for, though it would be left out.
    pub fn role_if_used(&self, column: usize) -> Role {
        if self.columns[column].is_numeric { Role::Number } else { Role::Category }
    }

    fn is_quantity(&self, column: &Column) -> bool {
        if !column.is_numeric {
            return false;
        }
        let cells = self.cells(column);
        let is_whole =
            || column.all_numbers(cells).values.iter().all(|value| value.is_nan() || value.fract() == 0.0);
        let most_classes = MOST_NUMBERED_CLASSES.min(self.grid.rows.len() / 3);
        let count = column.category_count(cells).unwrap_or(usize::MAX);
        count > 2 && !(count <= most_classes && is_whole())
    }
}
