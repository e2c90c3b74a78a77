//! What a learning problem's maps share: the plane, the true boundaries, the points and the colours.

use super::{Image, Ink, Map, Point, Rgb, Theme, contours, extent, mix, ramp, smoothed};
use crate::network::{Prediction, Task};
use crate::problem::{Grid, Learning, Part, Plane};

/// More points than this hide the map beneath them.
const MOST_POINTS: usize = 300;
/// Boundaries with more corners than this are too dense to see anything through.
const MOST_OUTLINE_POINTS: usize = 6000;

/// Where no class is likelier than another.
pub const UNSURE: Rgb = [176, 178, 176];
const BLANK: Rgb = [226, 229, 234];

pub struct Scene {
    pub plane: Plane,
    pub task: Task,
    /// The labels at the two ends of a regression's colours.
    pub range: [f64; 2],
    target: Image,
    outlines: Vec<Vec<Point>>,
    points: Vec<(Point, Ink)>,
}

impl Scene {
    /// The scene over two input columns, with a target `side` pixels across.
    pub fn new(learning: &Learning, columns: [usize; 2], side: usize) -> Self {
        let plane = learning.plane(columns);
        let labels = learning.target_map(&plane, &Grid::whole(side, side));
        let samples = learning.plane_points(&plane, Part::Train, MOST_POINTS);
        let known = labels.iter().flatten().copied().chain(samples.iter().map(|sample| sample.target));
        let mut scene = Self {
            plane,
            task: learning.task(),
            range: extent(known.map(f64::from)).unwrap_or([0.0, 1.0]),
            target: Image { width: 1, height: 1, pixels: vec![BLANK] },
            outlines: Vec::new(),
            points: Vec::new(),
        };
        let sure = |scene: &Self, value| scene.colour(Prediction { value, confidence: 1.0 });
        if let Some(labels) = labels {
            let pixels = labels.iter().map(|&label| sure(&scene, label)).collect();
            scene.target = Image { width: side, height: side, pixels };
            scene.outlines = scene.boundaries(&labels, side);
        }
        if learning.train_len().is_some() {
            let ink = |target| Ink::Fixed(sure(&scene, target));
            scene.points = samples.iter().map(|point| (point.at.map(f64::from), ink(point.target))).collect();
        }
        scene
    }

    pub fn target(&self) -> Map<'_> {
        Map { outlines: &[], ..self.over(&self.target) }
    }

    /// A prediction, under the true boundaries and the training points.
    pub fn over<'a>(&'a self, image: &'a Image) -> Map<'a> {
        Map { image, outlines: &self.outlines, points: &self.points }
    }

    /// What a network with these weights says, over some rows of a grid.
    pub fn prediction(&self, learning: &Learning, weights: &[f32], grid: &Grid) -> Image {
        let predictions = learning.prediction_map(weights, &self.plane, grid);
        let pixels = predictions.into_iter().map(|prediction| self.colour(prediction)).collect();
        Image { width: grid.width, height: grid.rows.len(), pixels }
    }

    /// A class's colour, fading to grey as its probability falls to chance; or a value's place on the ramp.
    pub fn colour(&self, Prediction { value, confidence }: Prediction) -> Rgb {
        match self.task {
            Task::Classes(count) => {
                let chance = 1.0 / count as f32;
                let class = Theme::default().rgb(Ink::Class(value as usize));
                mix(UNSURE, class, (confidence - chance) / (1.0 - chance))
            }
            Task::Regression => {
                let [low, high] = self.range;
                ramp(((f64::from(value) - low) / (high - low)) as f32)
            }
        }
    }

    fn boundaries(&self, labels: &[f32], side: usize) -> Vec<Vec<Point>> {
        let [low, high] = self.range;
        let lines: Vec<Vec<Point>> = match self.task {
            Task::Classes(count) => (1..count)
                .map(|class| labels.iter().map(|&label| f32::from(label == class as f32)).collect::<Vec<_>>())
                .flat_map(|members| contours(&members, side, 0.5))
                .collect(),
            Task::Regression => [0.2, 0.4, 0.6, 0.8]
                .into_iter()
                .flat_map(|share| contours(labels, side, (low + share * (high - low)) as f32))
                .collect(),
        };
        let lines: Vec<_> = lines.iter().map(|line| smoothed(line)).collect();
        if lines.iter().map(Vec::len).sum::<usize>() <= MOST_OUTLINE_POINTS { lines } else { Vec::new() }
    }
}
