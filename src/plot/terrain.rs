//! A landscape's heights over a window, as shades and contour lines.

use super::{Image, Ink, Point, Rgb, Theme, contours, mix, ramp};
use crate::number::{parse, rounded};
use crate::problem::{Landscape, Window};
use crate::sort::sort_by_number;

const LEVELS: usize = 12;
/// Contours with more corners than this are too dense to see anything through.
const MOST_CORNERS: usize = 80_000;

/// What a contour map shows: a landscape problem, or a plane through a network's weights.
pub trait Heights {
    /// The cost at a place.
    fn height(&self, at: Point) -> f64;
    /// Where the race began.
    fn start(&self) -> Point;
    /// Across, and up.
    fn axis_names(&self) -> [&str; 2];
    /// What to show for `window` on a map that is `aspect` times as wide as high.
    fn shown(&self, window: Window, aspect: f64) -> Window;
}

impl Heights for Landscape {
    fn height(&self, at: Point) -> f64 {
        Landscape::height(self, at)
    }

    fn start(&self) -> Point {
        Landscape::start(self).map(f64::from)
    }

    fn axis_names(&self) -> [&str; 2] {
        ["x", "y"]
    }

    fn shown(&self, window: Window, aspect: f64) -> Window {
        window.shaped(aspect)
    }
}

/// A landscape's heights on a square grid, as shades and contours.
pub struct Terrain {
    side: usize,
    /// From 0 at the lowest height to 1 at the highest; NaN where the formula has no finite value.
    shades: Vec<f32>,
    /// The heights of the contours, rising.
    pub levels: Vec<f64>,
    /// Lines of equal height.
    pub contours: Vec<Vec<Point>>,
}

impl Terrain {
    /// Samples `window` at `side` by `side` points.
    pub fn new(landscape: &dyn Heights, window: Window, side: usize) -> Self {
        let heights: Vec<f64> = window.cells(side).map(|at| landscape.height(at)).collect();
        let rungs = rungs(&heights);
        let shades = heights.iter().map(|&height| shade(&rungs, height)).collect();
        let [low, levels @ .., high] = &rungs[..] else {
            return Self { side, shades, levels: Vec::new(), contours: Vec::new() };
        };
        // Measured from the lowest point, heights keep their precision in float32.
        let above =
            |height: f64| if height.is_finite() { ((height - low) / (high - low)) as f32 } else { f32::MAX };
        let field: Vec<f32> = heights.iter().map(|&height| above(height)).collect();
        let mut lines: Vec<_> =
            levels.iter().flat_map(|&level| contours(&field, side, above(level))).collect();
        if lines.iter().map(Vec::len).sum::<usize>() > MOST_CORNERS {
            lines.clear();
        }
        Self { side, shades, levels: levels.to_vec(), contours: lines }
    }

    pub(crate) fn has_gaps(&self) -> bool {
        self.shades.iter().any(|shade| shade.is_nan())
    }

    /// `colour` turns a shade into a pixel. Where there is no height, the picture is hatched.
    pub(crate) fn image(&self, theme: Theme, colour: impl Fn(f32) -> Rgb) -> Image {
        let hatch = [Ink::Paper, Ink::Muted].map(|ink| mix(theme.rgb(Ink::Paper), theme.rgb(ink), 0.5));
        let pixel = |(cell, &shade): (usize, &f32)| {
            let is_on_hatch = (cell / self.side + cell % self.side).is_multiple_of(6);
            if shade.is_nan() { hatch[usize::from(is_on_hatch)] } else { colour(shade) }
        };
        Image {
            width: self.side,
            height: self.side,
            pixels: self.shades.iter().enumerate().map(pixel).collect(),
        }
    }
}

/// Close to the paper's colour, most of all in the valleys, so that every racer's trail stands out.
pub fn ground_colour(theme: Theme, shade: f32) -> Rgb {
    let (tint, strength) =
        if theme.dark { (0.9 - 0.5 * shade, 0.05 + 0.35 * shade) } else { (0.8 * shade, 0.42) };
    mix(theme.rgb(Ink::Paper), ramp(tint), strength)
}

/// The lowest height, the contours' and the highest. They are set by the share of the ground below them, so a
/// narrow valley shows whether its walls rise to 10 or to a million.
fn rungs(heights: &[f64]) -> Vec<f64> {
    const SAMPLE_EVERY: usize = 7;
    let mut sample: Vec<f64> =
        heights.iter().step_by(SAMPLE_EVERY).copied().filter(|it| it.is_finite()).collect();
    sort_by_number(&mut sample, |&height| height);
    let Some(last) = sample.len().checked_sub(1) else { return Vec::new() };
    let rung = |index: usize| {
        let share = libm::pow(index as f64 / (LEVELS + 1) as f64, 2.2);
        sample[(share * last as f64) as usize]
    };
    let mut rungs = vec![sample[0]];
    for index in 1..=LEVELS {
        let (exact, room) = (rung(index), (rung(index + 1) - rung(index)).min(rung(index) - rung(index - 1)));
        let mut tidy = (1..16).filter_map(|digits| parse(&rounded(exact, digits)).ok());
        rungs.push(tidy.find(|level| (level - exact).abs() <= 0.25 * room).unwrap_or(exact));
    }
    rungs.push(sample[last]);
    rungs.dedup();
    rungs
}

fn shade(rungs: &[f64], height: f64) -> f32 {
    if !height.is_finite() {
        return f32::NAN;
    }
    if rungs.len() < 2 {
        return 0.0;
    }
    let above = rungs.partition_point(|&rung| rung < height).clamp(1, rungs.len() - 1);
    let within = (height - rungs[above - 1]) / (rungs[above] - rungs[above - 1]);
    (((above - 1) as f64 + within.clamp(0.0, 1.0)) / (rungs.len() - 1) as f64) as f32
}
