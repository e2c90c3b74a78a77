//! Whether maps can show a problem, and which two of a table's inputs to draw first.

use super::{Dataset, Learning, ProblemKind};

const SAMPLE_ROWS: usize = 2000;
/// With more inputs than this held at their means, the answer hardly changes across a map.
const MOST_MAPPED_INPUTS: usize = 32;

impl Learning {
    /// The two input columns for the maps, or nothing where a [`Board`](crate::plot::Board) shows the answers.
    ///
    /// A table of classes can have either, and `maps` chooses. By default it has maps unless they would be blank.
    pub fn map_inputs(&self, wanted: Option<[usize; 2]>, maps: Option<bool>) -> Option<[usize; 2]> {
        let has_maps = match (self.kind(), self.table()) {
            (ProblemKind::Digits | ProblemKind::Mnist1d | ProblemKind::Modular, _) => false,
            (ProblemKind::Table, Some(table)) if !table.classes.is_empty() => {
                maps.unwrap_or_else(|| wanted.is_some() || table.suits_maps())
            }
            _ => true,
        };
        has_maps.then(|| self.pair(wanted))
    }

    /// The two input columns for the maps: those `wanted`, if there are such, or else the most informative.
    pub fn pair(&self, wanted: Option<[usize; 2]>) -> [usize; 2] {
        let Some(table) = self.table().filter(|_| !self.data.on_unit_square) else { return [0, 1] };
        let inputs = table.features.len();
        match wanted {
            Some(pair) if pair.iter().all(|&column| column < inputs) => pair,
            _ if inputs <= 2 => [0, inputs - 1],
            _ => table.most_informative_pair(),
        }
    }
}

impl Dataset {
    /// Categories alone put every row on a corner of the map.
    fn suits_maps(&self) -> bool {
        let inputs = self.features.len();
        inputs <= MOST_MAPPED_INPUTS && (0..inputs).any(|column| has_three_values(&self.sampled(column)))
    }

    /// Enough rows to judge an input by.
    fn sampled_rows(&self) -> impl Iterator<Item = usize> {
        (0..self.y.len()).step_by(self.y.len().div_ceil(SAMPLE_ROWS))
    }

    fn sampled(&self, column: usize) -> Vec<f64> {
        self.sampled_rows().map(|row| self.row(row)[column].into()).collect()
    }

    /// The two inputs that each explain most of the label. Two-valued inputs come last: they draw as two lines.
    fn most_informative_pair(&self) -> [usize; 2] {
        let labels: Vec<f64> = self.sampled_rows().map(|row| self.y[row].into()).collect();
        let merit = |column: usize| {
            let values = self.sampled(column);
            let share = self.explained_share(&values, &labels);
            f64::from(has_three_values(&values)) + if share.is_finite() { share } else { 0.0 }
        };
        let mut merits: Vec<f64> = (0..self.features.len()).map(merit).collect();
        [(); 2].map(|()| {
            let best = (0..merits.len())
                .fold(0, |best, column| if merits[column] > merits[best] { column } else { best });
            merits[best] = -1.0;
            best
        })
    }

    /// The share of an input's variance that lies between the classes, or along a line through a regression.
    fn explained_share(&self, values: &[f64], labels: &[f64]) -> f64 {
        let centred = |numbers: &[f64]| {
            let mean = numbers.iter().sum::<f64>() / numbers.len() as f64;
            numbers.iter().map(|number| number - mean).collect::<Vec<_>>()
        };
        let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
        let values = centred(values);
        if self.classes.is_empty() {
            let labels = centred(labels);
            let together = dot(&values, &labels);
            return together * together / (dot(&values, &values) * dot(&labels, &labels));
        }
        let mut classes = vec![(0.0, 0.0_f64); self.classes.len()];
        for (value, &label) in values.iter().zip(labels) {
            let (sum, count) = &mut classes[label as usize];
            (*sum, *count) = (*sum + value, *count + 1.0);
        }
        classes.iter().map(|(sum, count)| sum * sum / count.max(1.0)).sum::<f64>() / dot(&values, &values)
    }
}

fn has_three_values(values: &[f64]) -> bool {
    let mut others = values.iter().filter(|&&value| value != values[0]);
    others.next().is_some_and(|second| others.any(|third| third != second))
}
