//! Which two of a table's inputs to draw first.

use super::{Dataset, Learning};

const SAMPLE_ROWS: usize = 2000;

impl Learning {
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
    /// The two inputs that each explain most of the label. Two-valued inputs come last: they draw as two lines.
    fn most_informative_pair(&self) -> [usize; 2] {
        let rows: Vec<usize> = (0..self.y.len()).step_by(self.y.len().div_ceil(SAMPLE_ROWS)).collect();
        let labels: Vec<f64> = rows.iter().map(|&row| self.y[row].into()).collect();
        let merit = |column: usize| {
            let values: Vec<f64> = rows.iter().map(|&row| self.row(row)[column].into()).collect();
            let mut others = values.iter().filter(|&&value| value != values[0]);
            let has_three_values = others.next().is_some_and(|second| others.any(|third| third != second));
            let share = self.explained_share(&values, &labels);
            f64::from(has_three_values) + if share.is_finite() { share } else { 0.0 }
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
