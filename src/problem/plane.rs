//! Maps: the target and the network's answers over a plane through the inputs.

use std::ops::Range;

use super::data::Source;
use super::{Learning, Subset};
use crate::formula::Scratch;
use crate::kernels::{at_least, at_most};
use crate::network::{Prediction, Tile};

/// Two input columns, in their own units. Every other column is held at its mean over the training rows.
#[derive(Clone, Debug, PartialEq)]
pub struct Plane {
    /// The columns along and up the map.
    pub columns: [usize; 2],
    /// Their names.
    pub names: [String; 2],
    /// The least and greatest value drawn of each.
    pub ranges: [[f32; 2]; 2],
    held: Vec<f32>,
}

/// Some rows of a `width` × `height` picture of a plane. Row 0 is the top.
#[derive(Clone, Debug, PartialEq)]
pub struct Grid {
    /// Of the whole picture, in pixels.
    pub width: usize,
    /// Of the whole picture, in pixels.
    pub height: usize,
    /// The rows wanted.
    pub rows: Range<usize>,
}

impl Grid {
    /// Every row.
    pub fn whole(width: usize, height: usize) -> Self {
        Self { width, height, rows: 0..height }
    }

    fn len(&self) -> usize {
        self.width * self.rows.len()
    }
}

/// A sample on a plane: `at` runs from 0 to 1 rightwards and upwards.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PlanePoint {
    /// Its place on the map.
    pub at: [f32; 2],
    /// Its class or value.
    pub target: f32,
}

impl Plane {
    /// The value of `column` at the centre of the grid's pixel numbered `pixel`.
    fn value(&self, grid: &Grid, pixel: usize, column: usize) -> f32 {
        let (share, [low, high]) = if column == self.columns[0] {
            (((pixel % grid.width) as f32 + 0.5) / grid.width as f32, self.ranges[0])
        } else if column == self.columns[1] {
            (1.0 - ((grid.rows.start + pixel / grid.width) as f32 + 0.5) / grid.height as f32, self.ranges[1])
        } else {
            return self.held[column];
        };
        low + share * (high - low)
    }
}

impl Learning {
    /// The plane of two columns; a column past the last means the last.
    pub fn plane(&self, columns: [usize; 2]) -> Plane {
        let columns = columns.map(|column| column.min(self.data.columns() - 1));
        let held = (0..self.data.columns()).map(|column| self.data.input_scale(column).mean).collect();
        let Some(table) = self.table().filter(|_| !self.data.on_unit_square) else {
            return Plane {
                columns,
                names: columns.map(|column| format!("x{}", column + 1)),
                ranges: [[0.0, 1.0]; 2],
                held,
            };
        };
        let range = |column: usize| {
            let values = table.x[column..].iter().step_by(table.features.len());
            let (low, high) =
                values.fold((f32::MAX, f32::MIN), |(low, high), &x| (at_most(x, low), at_least(x, high)));
            let margin = if high > low { 0.05 * (high - low) } else { at_least(low.abs(), 1.0) };
            [low - margin, high + margin]
        };
        Plane {
            columns,
            names: columns.map(|column| table.features[column].clone()),
            ranges: columns.map(range),
            held,
        }
    }

    /// The side, up to `most` pixels, of a map that takes about `work` multiply-adds.
    pub(crate) fn affordable_side(&self, work: u64, most: usize) -> usize {
        const SMALLEST: usize = 16;
        ((work / self.sample_work()).isqrt() as usize).clamp(SMALLEST, most)
    }

    /// Whether the data are painted points.
    pub(crate) fn is_painted(&self) -> bool {
        self.table().is_some() && self.data.on_unit_square
    }

    /// Whether drawing samples would add nothing: fresh points fall evenly on the target's map, and take its labels.
    pub(crate) fn target_map_shows_every_label(&self) -> bool {
        let is_even = matches!(&self.data.source, Source::Pattern(pattern) if pattern.is_even());
        is_even && self.train_len().is_none() && self.data.noise == 0.0
    }

    /// The true label at each pixel, where a formula gives one.
    pub fn target_map(&self, plane: &Plane, grid: &Grid) -> Option<Vec<f32>> {
        let Source::Pattern(pattern) = &self.data.source else { return None };
        let [x1, x2] = [0, 1]
            .map(|column| (0..grid.len()).map(|pixel| plane.value(grid, pixel, column)).collect::<Vec<_>>());
        let mut labels = vec![0.0; grid.len()];
        pattern.label(&x1, &x2, &mut labels, &mut Scratch::default());
        Some(labels)
    }

    /// The network's answer at each pixel; a regression's is in the label's units.
    pub fn prediction_map(&self, weights: &[f32], plane: &Plane, grid: &Grid) -> Vec<Prediction> {
        let mut predictions = Vec::with_capacity(grid.len());
        self.each_pixel(weights, plane, grid, |tile| self.task().predict(tile, &mut predictions));
        let scale = self.data.target_scale();
        predictions.iter_mut().for_each(|prediction| prediction.value = scale.undo(prediction.value));
        predictions
    }

    /// A map for each of the given `units` of hidden layer `layer` (from 0).
    pub(crate) fn unit_maps(
        &self,
        weights: &[f32],
        plane: &Plane,
        grid: &Grid,
        layer: usize,
        units: Range<usize>,
    ) -> Vec<Vec<f32>> {
        let mut maps = vec![Vec::new(); units.len()];
        self.each_pixel(weights, plane, grid, |tile| {
            maps.iter_mut()
                .zip(tile.units(layer + 1).skip(units.start))
                .for_each(|(map, values)| map.extend(values));
        });
        maps
    }

    /// Up to `limit` samples of a subset, placed on the plane.
    pub(crate) fn plane_points(&self, plane: &Plane, subset: Subset, limit: usize) -> Vec<PlanePoint> {
        let (x, y) = self.samples(subset, limit);
        let share = |row: &[f32], axis: usize| {
            let [low, high] = plane.ranges[axis];
            (row[plane.columns[axis]] - low) / (high - low)
        };
        let rows = x.chunks_exact(self.data.columns());
        rows.zip(y).map(|(row, target)| PlanePoint { at: [share(row, 0), share(row, 1)], target }).collect()
    }

    fn each_pixel(&self, weights: &[f32], plane: &Plane, grid: &Grid, visit: impl FnMut(&Tile)) {
        self.forward_each(weights, grid.len(), |pixel, column| plane.value(grid, pixel, column), visit);
    }
}
