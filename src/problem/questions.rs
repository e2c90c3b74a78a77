//! Rows to put to a network, for problems that no plane through their inputs can show.

use std::ops::Range;

use super::{Dataset, Learning, ProblemKind, Subset, Table};
use crate::network::{Task, Tile};
use crate::sort::sort_by_number;

/// Among this many samples of ten classes, each class all but surely has ten.
pub(crate) const ENOUGH_OF_EACH_CLASS: usize = 400;

/// Some rows of a table of classes, in the order in which they are shown.
#[derive(Clone, Debug)]
pub(crate) struct Questions {
    pub table: Table,
    pub rows: Vec<u32>,
}

impl Questions {
    pub fn inputs(&self, place: usize) -> &[f32] {
        self.table.row(self.rows[place] as usize)
    }

    /// The true class of each.
    pub fn classes(&self) -> impl Iterator<Item = usize> {
        self.rows.iter().map(|&row| self.table.y[row as usize] as usize)
    }

    /// The first `most` when the classes take turns: one of each class, then a second of each, and so on.
    pub fn taking_turns(self, most: usize) -> Self {
        let mut seen = vec![0; self.table.classes.len()];
        let turn = |(class, &row): (usize, &u32)| {
            seen[class] += 1;
            (seen[class] * seen.len() + class, row)
        };
        let mut turns: Vec<_> = self.classes().zip(&self.rows).map(turn).collect();
        sort_by_number(&mut turns, |&(turn, _)| turn as f64);
        Self { rows: turns.into_iter().take(most).map(|(_, row)| row).collect(), ..self }
    }
}

impl Learning {
    /// Which problem this is.
    pub fn kind(&self) -> ProblemKind {
        self.data.kind
    }

    /// The subset whose answers are shown: the test set, if there is one.
    pub(crate) fn shown_subset(&self) -> Subset {
        if self.test_len() > 0 { Subset::Test } else { Subset::Train }
    }

    /// The first `most` samples of [`Self::shown_subset`], with true labels. Nothing for a regression.
    pub(crate) fn questions(&self, most: usize) -> Option<Questions> {
        let Task::Classes(_) = self.task() else { return None };
        if let Some(table) = self.table() {
            let rows = self.rows(self.shown_subset()).iter().copied().take(most).collect();
            return Some(Questions { table: table.clone(), rows });
        }
        let (x, y) = self.samples(Subset::Test, most);
        let (rows, features, classes) =
            ((0..y.len() as u32).collect(), self.input_names(), self.class_names());
        let dataset = Dataset { name: String::new(), features, label: String::new(), classes, x, y };
        Some(Questions { table: Table::with_packed(dataset, None).ok()?, rows })
    }

    /// Every row of the table, in its own order.
    pub(crate) fn all_rows(&self) -> Option<Questions> {
        self.table()
            .map(|table| Questions { table: table.clone(), rows: (0..table.y.len() as u32).collect() })
    }

    /// What hidden units are shown on where no plane means anything, as the rows of a square picture, with a
    /// description: the table of sums, or a row of examples for each class.
    pub(crate) fn unit_questions(&self) -> Option<(Questions, &'static str)> {
        let mut questions = match self.kind() {
            ProblemKind::Modular => return Some((self.all_rows()?, "a runs down each square, and b across")),
            ProblemKind::Digits => self.all_rows()?,
            ProblemKind::Mnist1d => self.questions(ENOUGH_OF_EACH_CLASS)?,
            _ => return None,
        };
        let count = questions.table.classes.len();
        let of_class = |class| {
            let members = questions.rows.iter().zip(questions.classes()).filter(move |(_, it)| *it == class);
            members.map(|(&row, _)| row).take(count)
        };
        questions.rows = (0..count).flat_map(of_class).collect();
        Some((questions, "each row of a square is ten examples of one class, from 0 at the top"))
    }

    /// The class that a network with these weights gives each of the questions at `places`.
    pub(crate) fn classify(
        &self,
        weights: &[f32],
        questions: &Questions,
        places: Range<usize>,
    ) -> Vec<usize> {
        let mut predictions = Vec::with_capacity(places.len());
        self.each_question(weights, questions, places, |tile| self.task().predict(tile, &mut predictions));
        predictions.into_iter().map(|prediction| prediction.value as usize).collect()
    }

    /// The output of each of the given `units` of hidden layer `layer` (from 0), for every question.
    pub(crate) fn unit_outputs(
        &self,
        weights: &[f32],
        questions: &Questions,
        layer: usize,
        units: Range<usize>,
    ) -> Vec<Vec<f32>> {
        let mut outputs = vec![Vec::new(); units.len()];
        self.each_question(weights, questions, 0..questions.rows.len(), |tile| {
            for (unit, values) in outputs.iter_mut().zip(tile.units(layer + 1).skip(units.start)) {
                unit.extend(values);
            }
        });
        outputs
    }

    fn each_question(
        &self,
        weights: &[f32],
        questions: &Questions,
        places: Range<usize>,
        visit: impl FnMut(&Tile),
    ) {
        let value_of = |sample, column| questions.inputs(places.start + sample)[column];
        self.forward_each(weights, places.len(), value_of, visit);
    }
}
