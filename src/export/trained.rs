//! Trained weights and their predictions, as arrays for NumPy. docs/data.md lists them.

use std::io::{self, Write};

use super::npz::Npz;
use crate::experiment::Link;
use crate::network::Layer;
use crate::problem::{Learning, OwnSettings, Problem, Subset};
use crate::race::{Race, Racer};

/// Past this many probabilities, only the scored test rows are predicted.
const MAX_PREDICTED_VALUES: usize = 50_000_000;

/// Where each racer of a link stands.
#[derive(Clone, Debug)]
pub struct Trained {
    /// The steps that each racer has taken.
    pub steps: Vec<i64>,
    /// One racer's after another's.
    pub weights: Vec<f32>,
}

impl Trained {
    /// A copy of the race's weights, to send to another thread.
    pub fn of(race: &Race) -> Self {
        let weights: Vec<_> = race.racers().iter().map(Racer::weights).collect();
        Self { steps: Self::steps_of(race), weights: weights.concat() }
    }

    /// [`Self::steps`] alone, without copying the weights.
    pub(crate) fn steps_of(race: &Race) -> Vec<i64> {
        race.racers().iter().map(|racer| racer.step() as i64).collect()
    }

    /// The file that [`write_npz`] streams, in memory.
    pub fn to_npz(&self, link: &Link, problem: &Problem) -> Vec<u8> {
        let racers: Vec<_> = self.weights.chunks_exact(self.weights.len() / self.steps.len()).collect();
        let mut bytes = Vec::new();
        write_arrays(&mut bytes, link, problem, &self.steps, &racers).expect("memory takes any write");
        bytes
    }
}

/// Streams a race's `.npz` file. In every array that differs by racer, the first axis is the racer.
pub fn write_npz(out: impl Write, link: &Link, race: &Race) -> io::Result<()> {
    let racers: Vec<_> = race.racers().iter().map(Racer::weights).collect();
    write_arrays(out, link, race.problem(), &Trained::steps_of(race), &racers)
}

/// `racers` holds each racer's weights.
fn write_arrays(
    out: impl Write,
    link: &Link,
    problem: &Problem,
    steps: &[i64],
    racers: &[&[f32]],
) -> io::Result<()> {
    let (names, labels): (Vec<_>, Vec<_>) =
        link.experiment.describe_racers().into_iter().map(|racer| (racer.opt, racer.label)).unzip();
    let mut npz = Npz::new(out);
    npz.text("link", &link.to_fragment())?;
    npz.texts("racers", &names)?;
    npz.texts("labels", &labels)?;
    npz.array("steps", &[racers.len()], steps)?;
    npz.array_in_pieces("weights", &[racers.len(), Layer::weight_count(problem.layers())], racers)?;
    if let Some(learning) = problem.learning() {
        let own: Vec<OwnSettings> =
            link.experiment.racers.iter().map(|entry| entry.optimizer.own()).collect();
        let usual = link.experiment.get("activation").unwrap_or_default();
        let activations: Vec<_> =
            own.iter().map(|own| own.get("activation").unwrap_or_else(|| usual.clone())).collect();
        match &activations[..] {
            [first, rest @ ..] if rest.iter().all(|other| other == first) => npz.text("activation", first)?,
            _ => npz.texts("activation", &activations)?,
        }
        npz.texts("extra_features", &link.experiment.problem.features)?;
        add_layers(&mut npz, problem.layers(), racers)?;
        add_names_and_scaling(&mut npz, learning)?;
        add_predictions(&mut npz, learning, racers, &own)?;
    }
    npz.finish()
}

/// Shaped as PyTorch's `Linear` holds them.
fn add_layers(npz: &mut Npz<impl Write>, layers: &[Layer], racers: &[&[f32]]) -> io::Result<()> {
    for (number, layer) in (1..).zip(layers) {
        let units =
            || racers.iter().flat_map(|weights| weights[layer.range()].chunks_exact(layer.inputs + 1));
        let shape = [racers.len(), layer.outputs, layer.inputs];
        npz.array_in_pieces(&format!("w{number}"), &shape, units().map(|unit| &unit[..layer.inputs]))?;
        npz.array_in_pieces(&format!("b{number}"), &shape[..2], units().map(|unit| &unit[layer.inputs..]))?;
    }
    Ok(())
}

fn add_predictions(
    npz: &mut Npz<impl Write>,
    learning: &Learning,
    racers: &[&[f32]],
    own: &[OwnSettings],
) -> io::Result<()> {
    let per_row = Some(learning.class_names().len()).filter(|&count| count > 0);
    let fits = |rows: usize| rows.saturating_mul(racers.len() * per_row.unwrap_or(1)) <= MAX_PREDICTED_VALUES;
    let test_points;
    let (x, y, is_test) = if let Some(table) = learning.table().filter(|table| fits(table.y.len())) {
        let mut is_test = vec![false; table.y.len()];
        learning.rows(Subset::Test).iter().for_each(|&row| is_test[row as usize] = true);
        (&table.x, &table.y, is_test)
    } else {
        test_points = learning.samples(Subset::Test, usize::MAX);
        (&test_points.0, &test_points.1, vec![true; test_points.1.len()])
    };

    let rows = y.len();
    npz.array("x", &[rows, learning.scaling().0.len()], x)?;
    match per_row {
        Some(_) => npz.array("y", &[rows], &y.iter().map(|&class| class as i64).collect::<Vec<_>>())?,
        None => npz.array("y", &[rows], y)?,
    }
    npz.array("is_test", &[rows], &is_test)?;
    let shape: Vec<_> = [racers.len(), rows].into_iter().chain(per_row).collect();
    npz.array_in_pieces(
        "predictions",
        &shape,
        racers.iter().zip(own).map(|(weights, &own)| learning.with(own).probabilities(weights, x)),
    )
}

fn add_names_and_scaling(npz: &mut Npz<impl Write>, learning: &Learning) -> io::Result<()> {
    npz.texts("features", &learning.input_names())?;
    npz.texts("classes", &learning.class_names())?;
    let (inputs, target) = learning.scaling();
    for (part, name) in ["mean", "scale"].into_iter().enumerate() {
        let values: Vec<f32> = inputs.iter().map(|scaling| scaling[part]).collect();
        npz.array(&format!("x_{name}"), &[values.len()], &values)?;
        npz.array(&format!("y_{name}"), &[], &[target[part]])?;
    }
    Ok(())
}
