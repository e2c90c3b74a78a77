//! What a learning problem's maps share: the plane, the true boundaries, the points and the colours.

use super::{Image, Ink, Map, Point, Rgb, Theme, contours, extent, mix, ramp, smoothed};
use crate::network::{Prediction, Task};
use crate::number::rounded;
use crate::problem::{Grid, Learning, MAX_PAINTED_POINTS, Plane, Subset};

/// More points than this hide the map beneath them.
const MOST_POINTS: usize = 300;
const MOST_CLASSES_NAMED: usize = 6;
/// Boundaries with more corners than this are too dense to see anything through.
const MOST_OUTLINE_POINTS: usize = 6000;

/// Where no class is likelier than another.
const UNSURE: Rgb = [176, 178, 176];
/// Under points that have no true regions.
pub const BLANK: Rgb = [226, 229, 234];

/// Narrow enough for a key beside a map: `0.31`, `630k`, `1.2M`.
fn short(value: f64) -> String {
    match value.abs() {
        1e4..1e6 => format!("{}k", rounded(value / 1e3, 2)),
        1e6..1e9 => format!("{}M", rounded(value / 1e6, 2)),
        _ => rounded(value, 2),
    }
}

/// What all the maps of one problem share: the plane, the true boundaries and the samples.
pub struct Scene {
    /// The two inputs that the maps run over.
    pub plane: Plane,
    /// Each colour, after its meaning.
    pub legend: Vec<(String, Ink)>,
    task: Task,
    /// The labels at the two ends of a regression's colours.
    range: [f64; 2],
    target: Image,
    outlines: Vec<Vec<Point>>,
    /// The target shows them all, and a prediction the first `trained_on`.
    points: Vec<(Point, Ink)>,
    trained_on: usize,
}

impl Scene {
    /// The scene over two input columns, with a target `side` pixels across.
    pub fn new(learning: &Learning, columns: [usize; 2], side: usize) -> Self {
        let plane = learning.plane(columns);
        let labels = learning.target_map(&plane, &Grid::whole(side, side));
        // Whoever painted points expects to see them all, the held-out ones too.
        let most = if learning.is_painted() { [MAX_PAINTED_POINTS; 2] } else { [MOST_POINTS, 0] };
        let mut samples = learning.plane_points(&plane, Subset::Train, most[0]);
        let trained_on = learning.train_len().unwrap_or(0).min(MOST_POINTS);
        samples.extend(learning.plane_points(&plane, Subset::Test, most[1]));
        let known = labels.iter().flatten().copied().chain(samples.iter().map(|sample| sample.target));
        let mut scene = Self {
            plane,
            legend: Vec::new(),
            task: learning.task(),
            range: extent(known.map(f64::from)).unwrap_or([0.0, 1.0]),
            target: Image { width: 1, height: 1, pixels: vec![BLANK] },
            outlines: Vec::new(),
            points: Vec::new(),
            trained_on,
        };
        scene.legend = scene.legend_of(learning.class_names());
        let sure = |scene: &Self, value| scene.colour(Prediction { value, confidence: 1.0 });
        if let Some(labels) = labels {
            let pixels = labels.iter().map(|&label| sure(&scene, label)).collect();
            scene.target = Image { width: side, height: side, pixels };
            scene.outlines = scene.boundaries(&labels, side);
        }
        if !learning.target_map_shows_every_label() {
            let ink = |target| Ink::Fixed(sure(&scene, target));
            scene.points = samples.iter().map(|point| (point.at.map(f64::from), ink(point.target))).collect();
        }
        scene
    }

    /// The right answers, under the samples.
    pub fn target(&self) -> Map<'_> {
        Map { image: &self.target, outlines: &[], points: &self.points }
    }

    /// A prediction, under the true boundaries and the training points.
    pub fn over<'a>(&'a self, image: &'a Image) -> Map<'a> {
        Map { image, outlines: &self.outlines, points: &self.points[..self.trained_on] }
    }

    /// What a network with these weights says, over some rows of a grid.
    pub(crate) fn prediction(&self, learning: &Learning, weights: &[f32], grid: &Grid) -> Image {
        let predictions = learning.prediction_map(weights, &self.plane, grid);
        let pixels = predictions.into_iter().map(|prediction| self.colour(prediction)).collect();
        Image { width: grid.width, height: grid.rows.len(), pixels }
    }

    /// A class's colour, fading to grey as its probability falls to chance; or a value's place on the ramp.
    pub(crate) fn colour(&self, Prediction { value, confidence }: Prediction) -> Rgb {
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

    fn legend_of(&self, mut classes: Vec<String>) -> Vec<(String, Ink)> {
        if self.task == Task::Regression {
            let [low, high] = self.range;
            let level = |share: f32| (short(low + f64::from(share) * (high - low)), Ink::Fixed(ramp(share)));
            return [1.0, 0.5, 0.0].map(level).into();
        }
        let unnamed = classes.drain(classes.len().min(MOST_CLASSES_NAMED)..).len();
        let mut legend: Vec<_> = classes.into_iter().zip((0..).map(Ink::Class)).collect();
        if unnamed > 0 {
            legend.push((format!("{unnamed} more"), Ink::Paper));
        }
        legend.push(("unsure".into(), Ink::Fixed(UNSURE)));
        legend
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
