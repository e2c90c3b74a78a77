//! Endless data on the unit square: where points fall, and the formula that labels them.

use std::f32::consts::PI;

use super::{ProblemKind, ProblemSpec};
use crate::formula::{Formula, Scratch};
use crate::kernels::{at_least, at_most, cos, sin, vectorized};
use crate::network::Task;
use crate::random::{Draws, normal_from, unit_pair};
use crate::{Result, refuse};

/// A formula whose values are all whole numbers below this gives classes.
const MAX_FORMULA_CLASSES: usize = 10;

/// A built-in way to place and label points in the unit square.
#[derive(Debug, PartialEq)]
pub struct NamedPattern {
    /// As written in links.
    pub name: &'static str,
    /// As the page shows it.
    pub title: &'static str,
    /// The label of the point (`x1`, `x2`).
    pub formula: &'static str,
    scatter: Scatter,
    task: Task,
}

const fn pattern(
    name: &'static str,
    title: &'static str,
    scatter: Scatter,
    formula: &'static str,
) -> NamedPattern {
    NamedPattern { name, title, formula, scatter, task: Task::Classes(2) }
}

/// Every built-in pattern; the paper's is first.
pub static PATTERNS: [NamedPattern; 9] = [
    pattern("zebra", "Zebra stripes", Scatter::Even, "mod(round(10^x1 - 10^x2), 2)"),
    pattern("circle", "Circle", Scatter::Even, "(x1 - 0.5)^2 + (x2 - 0.5)^2 < 0.5/pi"),
    pattern("xor", "XOR", Scatter::Even, "(x1 - 0.5) * (x2 - 0.5) < 0"),
    // Clouds are labelled by the nearest centre or curve, so that every pattern has true boundaries to draw.
    pattern(
        "blobs",
        "Three blobs",
        Scatter::Blobs,
        "((x1 - 0.5)^2 + (x2 - 0.73)^2 > (abs(x1 - 0.5) - 0.23)^2 + (x2 - 0.33)^2) * (1 + (x1 > 0.5))",
    )
    .for_task(Task::Classes(3)),
    pattern(
        "spiral",
        "Spiral",
        Scatter::Spiral,
        "(x2 - 0.5) * cos(20 * sqrt((x1 - 0.5)^2 + (x2 - 0.5)^2)) > (x1 - 0.5) * sin(20 * sqrt((x1 - 0.5)^2 + (x2 - 0.5)^2))",
    ),
    pattern(
        "moons",
        "Moons",
        Scatter::Moons,
        "(sqrt((x1 - 0.36)^2 + max(x2 - 0.43, 0)^2) - 0.28)^2 + min(x2 - 0.43, 0)^2 \
         > (sqrt((x1 - 0.64)^2 + min(x2 - 0.57, 0)^2) - 0.28)^2 + max(x2 - 0.57, 0)^2",
    ),
    pattern("checkerboard", "Checkerboard", Scatter::Even, "mod(floor(4*x1) + floor(4*x2), 2)"),
    pattern("hills", "Hills", Scatter::Even, "sin(2*pi*x1) * sin(2*pi*x2)").for_task(Task::Regression),
    pattern("ripple", "Ripple", Scatter::Even, "cos(18 * sqrt((x1 - 0.5)^2 + (x2 - 0.5)^2))")
        .for_task(Task::Regression),
];

impl NamedPattern {
    const fn for_task(self, task: Task) -> Self {
        Self { task, ..self }
    }

    /// Whether the `stripes` setting applies to it.
    pub(crate) fn is_striped(&self) -> bool {
        self == &PATTERNS[0]
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Scatter {
    Even,
    Blobs,
    Spiral,
    Moons,
}

#[derive(Debug)]
pub(super) struct Pattern {
    pub label: Formula,
    scatter: Scatter,
    pub task: Task,
}

impl Pattern {
    pub fn new(spec: &ProblemSpec) -> Result<Self> {
        let (text, scatter) = match spec.kind {
            ProblemKind::Pattern(named) if named.is_striped() && spec.stripes != 1.0 => {
                (format!("mod(round({} * (10^x1 - 10^x2)), 2)", spec.stripes), named.scatter)
            }
            ProblemKind::Pattern(named) => (named.formula.to_owned(), named.scatter),
            _ if spec.formula.is_empty() => {
                refuse!("`problem=formula` needs a `formula` of x1 and x2, such as {}", PATTERNS[0].formula)
            }
            _ => (spec.formula.clone(), Scatter::Even),
        };
        let label = Formula::parse(&text, &["x1", "x2"]).map_err(|error| error.within("formula"))?;
        let task = match spec.kind {
            ProblemKind::Pattern(named) if text == named.formula => named.task,
            _ => task_of(&label)?,
        };
        Ok(Self { label, scatter, task })
    }

    pub fn is_even(&self) -> bool {
        self.scatter == Scatter::Even
    }

    /// Places the points numbered `ids` of the stream `draws`.
    #[inline(never)]
    pub fn place(&self, draws: Draws, ids: &[u64], x1: &mut [f32], x2: &mut [f32]) {
        vectorized(
            #[inline(always)]
            || {
                draws.fill_unit_pairs(ids, x1, x2);
                match self.scatter {
                    Scatter::Even => {}
                    Scatter::Blobs => gather(draws, ids, x1, x2, 0.085, blob_centre),
                    Scatter::Spiral => gather(draws, ids, x1, x2, 0.012, spiral_arm),
                    Scatter::Moons => gather(draws, ids, x1, x2, 0.035, moon_arc),
                }
            },
        );
    }

    pub fn label(&self, x1: &[f32], x2: &[f32], labels: &mut [f32], scratch: &mut Scratch) {
        self.label.evaluate(&[x1, x2], labels, scratch);
        // A typed formula may misbehave between the points that `task_of` tried.
        match self.task {
            Task::Classes(count) => {
                let last = (count - 1) as f32;
                labels
                    .iter_mut()
                    .for_each(|label| *label = if *label > 0.0 { at_most(*label, last) } else { 0.0 });
            }
            Task::Regression => {
                labels.iter_mut().for_each(|label| *label = if label.is_finite() { *label } else { 0.0 })
            }
        }
    }
}

/// Tries the formula across the square, to see whether it gives classes or values.
fn task_of(label: &Formula) -> Result<Task> {
    const TRIALS: u64 = 4096;
    let draws = Draws::new(0, crate::random::Stream::TestPoints);
    let (x1, x2): (Vec<f32>, Vec<f32>) =
        (0..TRIALS).map(|id| <(_, _)>::from(unit_pair(draws.at(id)))).unzip();
    let mut labels = vec![0.0; x1.len()];
    label.evaluate(&[&x1, &x2], &mut labels, &mut Scratch::default());
    if let Some(at) = labels.iter().position(|label| !label.is_finite()) {
        refuse!("formula: it has no finite value at x1 = {}, x2 = {}; both run from 0 to 1", x1[at], x2[at]);
    }
    if labels.iter().all(|&label| label == labels[0]) {
        refuse!(
            "formula: it is {} everywhere, so there is nothing to learn; x1 and x2 run from 0 to 1",
            labels[0]
        );
    }
    let is_class = |label: &f32| label.fract() == 0.0 && (0.0..MAX_FORMULA_CLASSES as f32).contains(label);
    let highest = labels.iter().fold(1.0, |highest, &label| at_least(label, highest));
    Ok(if labels.iter().all(is_class) { Task::Classes(highest as usize + 1) } else { Task::Regression })
}

/// Turns uniform pairs into points around `centre(pair)`, blurred by a normal of standard deviation `blur`.
#[inline(always)]
fn gather(
    draws: Draws,
    ids: &[u64],
    x1: &mut [f32],
    x2: &mut [f32],
    blur: f32,
    centre: impl Fn(f32, f32) -> [f32; 2],
) {
    // The offsets are drawn first, since a loop over floats alone vectorises better.
    let (mut radii, mut angles) = (vec![0.0; ids.len()], vec![0.0; ids.len()]);
    draws.branch(u64::MAX).fill_unit_pairs(ids, &mut radii, &mut angles);
    for (((x1, x2), &radius), &angle) in x1.iter_mut().zip(x2).zip(&radii).zip(&angles) {
        let [centre1, centre2] = centre(*x1, *x2);
        *x1 = at_least(at_most(centre1 + blur * normal_from([radius, angle]), 1.0), 0.0);
        *x2 = at_least(at_most(centre2 + blur * normal_from([radius, angle + 0.25]), 1.0), 0.0);
    }
}

#[inline(always)]
fn blob_centre(which: f32, _: f32) -> [f32; 2] {
    let side = if which < 2.0 / 3.0 { 0.27 } else { 0.73 };
    if which < 1.0 / 3.0 { [0.5, 0.73] } else { [side, 0.33] }
}

#[inline(always)]
fn spiral_arm(which: f32, along: f32) -> [f32; 2] {
    let radius = 0.47 * along.sqrt();
    let angle = 20.0 * radius + if which < 0.5 { PI / 2.0 } else { -PI / 2.0 };
    [0.5 + radius * cos(angle), 0.5 + radius * sin(angle)]
}

#[inline(always)]
fn moon_arc(which: f32, along: f32) -> [f32; 2] {
    let side = if which < 0.5 { 1.0 } else { -1.0 };
    [0.5 + side * (0.28 * cos(PI * along) - 0.14), 0.5 + side * (0.28 * sin(PI * along) - 0.07)]
}
