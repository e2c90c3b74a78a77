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
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// As one input. A date counts days.
    Number,
    /// As an input for each value.
    Category,
    /// Not at all.
    Unused,
}

/// What to learn, and from which columns.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct Choices {
    /// The column to predict, from 0.
    pub label: usize,
    /// Whether the label is a quantity rather than a class.
    pub regression: bool,
    /// Each column's role. If the label's is [`Role::Category`], its classes may mix numbers and words.
    pub roles: Vec<Role>,
}

impl RawTable {
    /// A column with a label's name, or else the last that could be one.
    pub fn likely_label(&self) -> usize {
        self.likely_label_without(&[])
    }

    /// The same, passing over the columns that are `dropped`.
    pub(crate) fn likely_label_without(&self, dropped: &[usize]) -> usize {
        let last = |test: &dyn Fn(&Column) -> bool| {
            (0..self.columns.len()).rfind(|index| !dropped.contains(index) && test(&self.columns[*index]))
        };
        let is_usable = |column: &Column| matches!(column.kind, Kind::Number | Kind::Category);
        // Such as remarks, or a few statistics beside the table. Rows with no label would be lost.
        let is_sparse = |column: &Column| 4 * self.filled_rows(column) < self.grid.rows.len();
        last(&|column| is_one_of(&words(&column.name).concat(), &LABEL_NAMES))
            .or_else(|| last(&|column| is_usable(column) && !is_sparse(column)))
            .or_else(|| last(&is_usable))
            .or_else(|| last(&|_| true))
            .unwrap_or(0)
    }

    /// The usual choices for predicting column `label`.
    pub fn choices(&self, label: usize) -> Choices {
        self.choices_without(label, &[])
    }

    /// The same, without the columns that are `dropped`. Dates are inputs if nothing else is.
    pub fn choices_without(&self, label: usize, dropped: &[usize]) -> Choices {
        let regression = self.columns.get(label).is_some_and(|column| self.is_quantity(column));
        // Where each class's rows stand together, a row's number would give its class away.
        let is_sorted =
            !regression && self.columns.get(label).is_some_and(|column| self.is_sorted_by(column));
        let roles = |is_last_resort: bool| -> Vec<Role> {
            let is_used = |index: usize| match self.columns[index].kind {
                Kind::Number | Kind::Category => true,
                Kind::RowNumber => is_last_resort || !is_sorted,
                Kind::Date => is_last_resort,
                Kind::Identifier | Kind::MixedNumbers | Kind::Constant => false,
            };
            let role = |index| {
                if is_used(index) && !dropped.contains(&index) {
                    self.role_if_used(index)
                } else {
                    Role::Unused
                }
            };
            (0..self.columns.len()).map(role).collect()
        };
        let has_input =
            roles(false).iter().enumerate().any(|(index, &role)| index != label && role != Role::Unused);
        Choices { label, regression, roles: roles(!has_input) }
    }

    /// The usual choices for another label, with the roles that the user had changed in `earlier`.
    pub(crate) fn choices_after(&self, earlier: &Choices, label: usize) -> Choices {
        let (usual, mut choices) = (self.choices(earlier.label), self.choices(label));
        let pairs = choices.roles.iter_mut().zip(earlier.roles.iter().zip(usual.roles));
        pairs.filter(|(_, (chosen, usual))| *chosen != usual).for_each(|(role, (&chosen, _))| *role = chosen);
        choices
    }

    /// The role of a column that the user asks for, though it might be left out.
    pub fn role_if_used(&self, column: usize) -> Role {
        let Column { kind, is_numeric, .. } = self.columns[column];
        if kind == Kind::Date || (is_numeric && kind != Kind::Category) {
            Role::Number
        } else {
            Role::Category
        }
    }

    fn is_quantity(&self, column: &Column) -> bool {
        let cells = self.cells(column);
        let count = column.category_count(cells);
        let are_whole =
            || column.all_numbers(cells).numbers.iter().all(|it| it.is_nan() || it.fract() == 0.0);
        (column.kind == Kind::Date || (column.is_numeric && column.kind != Kind::Category))
            && count > 2
            && !(count <= MOST_NUMBERED_CLASSES && 3 * count <= self.filled_rows(column) && are_whole())
    }

    fn filled_rows(&self, column: &Column) -> usize {
        let cells = self.cells(column);
        cells.iter().filter(|cell| !cells.is_missing_text(cell)).count()
    }

    /// Each class may stand in two blocks, as when rows were added later or two sorted files were joined.
    fn is_sorted_by(&self, column: &Column) -> bool {
        let Ok(values) = column.categories(self.cells(column)) else { return false };
        let mut runs: Vec<_> = values.numbers.iter().filter(|class| !class.is_nan()).collect();
        runs.dedup();
        runs.len() <= 2 * column.category_count(self.cells(column))
    }
}
