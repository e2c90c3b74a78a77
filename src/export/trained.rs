//! Trained weights and their predictions, as arrays for NumPy. docs/data.md lists them.

use super::npz::Npz;
use crate::experiment::Link;
use crate::network::Layer;
use crate::problem::{Learning, Part, Problem};
use crate::race::{Race, Racer};

/// Past this many probabilities, only the scored test rows are predicted.
const MAX_PREDICTED_VALUES: usize = 50_000_000;

/// Where each racer of a link stands.
#[derive(Clone, Debug)]
pub struct Trained {
    pub steps: Vec<i64>,
    /// One racer's after another's.
    pub weights: Vec<f32>,
}

impl Trained {
    pub fn of(race: &Race) -> Self {
        let weights: Vec<_> = race.racers().iter().map(Racer::weights).collect();
        Self { steps: Self::steps_of(race), weights: weights.concat() }
    }

    pub fn steps_of(race: &Race) -> Vec<i64> {
        race.racers().iter().map(|racer| racer.step() as i64).collect()
    }

    /// An `.npz` file. In every array that differs by racer, the first axis is the racer.
    pub fn to_npz(&self, link: &Link, problem: &Problem) -> Vec<u8> {
        let (names, labels): (Vec<_>, Vec<_>) =
            link.experiment.describe_racers().into_iter().map(|racer| (racer.opt, racer.label)).unzip();
        let mut npz = Npz::default();
        npz.text("link", &link.to_fragment());
        npz.texts("racers", &names);
        npz.texts("labels", &labels);
        npz.array("steps", &[names.len()], &self.steps);
        npz.array("weights", &[names.len(), Layer::weight_count(problem.layers())], &self.weights);
        if let Some(learning) = problem.learning() {
            npz.text("activation", &link.experiment.get("activation").unwrap_or_default());
            npz.texts("extra_features", &link.experiment.problem.features);
            self.add_layers(&mut npz, problem.layers());
            add_names_and_scaling(&mut npz, learning);
            self.add_predictions(&mut npz, learning);
        }
        npz.finish()
    }

    fn each_racer(&self) -> impl Iterator<Item = &[f32]> {
        self.weights.chunks_exact(self.weights.len() / self.steps.len())
    }

    /// Shaped as PyTorch's `Linear` holds them.
    fn add_layers(&self, npz: &mut Npz, layers: &[Layer]) {
        let racers = self.steps.len();
        for (number, layer) in (1..).zip(layers) {
            let units = || {
                self.each_racer().flat_map(|weights| weights[layer.range()].chunks_exact(layer.inputs + 1))
            };
            let matrix: Vec<f32> = units().flat_map(|unit| &unit[..layer.inputs]).copied().collect();
            let biases: Vec<f32> = units().map(|unit| unit[layer.inputs]).collect();
            npz.array(&format!("w{number}"), &[racers, layer.outputs, layer.inputs], &matrix);
            npz.array(&format!("b{number}"), &[racers, layer.outputs], &biases);
        }
    }

    fn add_predictions(&self, npz: &mut Npz, learning: &Learning) {
        let (racers, per_row) =
            (self.steps.len(), Some(learning.class_names().len()).filter(|&count| count > 0));
        let fits = |rows: usize| rows.saturating_mul(racers * per_row.unwrap_or(1)) <= MAX_PREDICTED_VALUES;
        let test_points;
        let (x, y, is_test) = if let Some(table) = learning.table().filter(|table| fits(table.y.len())) {
            let mut is_test = vec![false; table.y.len()];
            learning.rows(Part::Test).iter().for_each(|&row| is_test[row as usize] = true);
            (&table.x, &table.y, is_test)
        } else {
            test_points = learning.samples(Part::Test, usize::MAX);
            (&test_points.0, &test_points.1, vec![true; test_points.1.len()])
        };

        let rows = y.len();
        npz.array("x", &[rows, learning.scaling().0.len()], x);
        match per_row {
            Some(_) => npz.array("y", &[rows], &y.iter().map(|&class| class as i64).collect::<Vec<_>>()),
            None => npz.array("y", &[rows], y),
        }
        npz.array("is_test", &[rows], &is_test);
        let predictions: Vec<f32> =
            self.each_racer().flat_map(|weights| learning.probabilities(weights, x)).collect();
        npz.array(
            "predictions",
            &[racers, rows].into_iter().chain(per_row).collect::<Vec<_>>(),
            &predictions,
        );
    }
}

fn add_names_and_scaling(npz: &mut Npz, learning: &Learning) {
    match learning.table() {
        Some(table) => npz.texts("features", &table.features),
        None => npz.texts("features", &["x1", "x2"]),
    }
    npz.texts("classes", &learning.class_names());
    let (inputs, target) = learning.scaling();
    for (part, name) in ["mean", "scale"].into_iter().enumerate() {
        let values: Vec<f32> = inputs.iter().map(|scaling| scaling[part]).collect();
        npz.array(&format!("x_{name}"), &[values.len()], &values);
        npz.array(&format!("y_{name}"), &[], &[target[part]]);
    }
}
