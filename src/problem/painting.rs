//! Painting points with a brush and an eraser, stroke by stroke.

use std::f64::consts::TAU;

use super::{MAX_PAINTED_CLASSES, MAX_PAINTED_POINTS, PaintedPoint, distance};
use crate::number::grouped;
use crate::random::{Draws, Stream, unit_pair};
use crate::{Result, refuse};

/// How far the spray and the eraser reach, as a share of the square's side.
pub const BRUSH_RADIUS: f64 = 0.05;
/// The brush leaves a point each time that it has moved this far.
const SPACING: f64 = 0.008;
const UNDO_DEPTH: usize = 200;

/// What a stroke does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    /// Adds points of this class.
    Class(u8),
    /// Removes points.
    Eraser,
}

/// Places are in the unit square, with y upwards.
#[derive(Clone, Debug, Default)]
pub struct Painting {
    points: Vec<PaintedPoint>,
    earlier: Vec<Vec<PaintedPoint>>,
    /// The tool in use, and where it last touched.
    stroke: Option<(Tool, [f64; 2])>,
    stroke_has_changes: bool,
    sprayed: u64,
}

impl Painting {
    /// Starts from these points.
    pub fn new(points: Vec<PaintedPoint>) -> Self {
        Self { points, ..Self::default() }
    }

    /// The points as they stand.
    pub fn points(&self) -> &[PaintedPoint] {
        &self.points
    }

    /// Begins a stroke: one point exactly at `at`, or one dab of the eraser.
    pub fn press(&mut self, tool: Tool, at: [f64; 2]) -> Result<()> {
        if matches!(tool, Tool::Class(class) if class >= MAX_PAINTED_CLASSES) {
            refuse!("a painting has at most {MAX_PAINTED_CLASSES} classes");
        }
        (self.stroke, self.stroke_has_changes) = (Some((tool, nearby(at))), false);
        self.touch(tool, at)
    }

    /// Carries the stroke on in a straight line, so that a fast hand leaves no gaps.
    pub fn drag(&mut self, to: [f64; 2]) -> Result<()> {
        let to = nearby(to);
        while let Some((tool, from)) = self.stroke.filter(|stroke| distance(stroke.1, to) >= SPACING) {
            let share = SPACING / distance(from, to);
            let at = [0, 1].map(|axis| from[axis] + share * (to[axis] - from[axis]));
            self.stroke = Some((tool, at));
            let place = if tool == Tool::Eraser { at } else { self.scattered(at) };
            self.touch(tool, place)?;
        }
        Ok(())
    }

    /// Removes every point.
    pub fn clear(&mut self) {
        (self.stroke, self.stroke_has_changes) = (None, false);
        if !self.points.is_empty() {
            self.changing().clear();
        }
    }

    /// Whether there is a change to take back.
    pub fn can_undo(&self) -> bool {
        !self.earlier.is_empty()
    }

    /// Takes back the last stroke that changed anything, or a clearing.
    pub fn undo(&mut self) {
        self.stroke = None;
        if let Some(points) = self.earlier.pop() {
            self.points = points;
        }
    }

    fn touch(&mut self, tool: Tool, at: [f64; 2]) -> Result<()> {
        let is_reached = |point: &PaintedPoint| distance(point.place().map(f64::from), at) <= BRUSH_RADIUS;
        match tool {
            Tool::Eraser if self.points.iter().any(is_reached) => {
                self.changing().retain(|it| !is_reached(it))
            }
            Tool::Class(class) if at.iter().all(|share| (0.0..=1.0).contains(share)) => {
                if self.points.len() >= MAX_PAINTED_POINTS {
                    let limit = grouped(MAX_PAINTED_POINTS as u64);
                    refuse!("a painting has at most {limit} points; erase some to paint more");
                }
                self.changing().push(PaintedPoint::near(at.map(|share| share as f32), class));
            }
            _ => {}
        }
        Ok(())
    }

    /// The points, kept for an undo before a stroke first changes them.
    fn changing(&mut self) -> &mut Vec<PaintedPoint> {
        if !std::mem::replace(&mut self.stroke_has_changes, true) {
            self.earlier.push(self.points.clone());
            self.earlier.drain(..self.earlier.len().saturating_sub(UNDO_DEPTH));
        }
        &mut self.points
    }

    fn scattered(&mut self, [x, y]: [f64; 2]) -> [f64; 2] {
        self.sprayed += 1;
        let [reach, turn] = unit_pair(Draws::new(0, Stream::TestPoints).at(self.sprayed)).map(f64::from);
        let (radius, angle) = (BRUSH_RADIUS * reach.sqrt(), TAU * turn);
        [x + radius * libm::cos(angle), y + radius * libm::sin(angle)]
    }
}

/// A pointer may go anywhere, but a stroke's work must stay bounded.
fn nearby(at: [f64; 2]) -> [f64; 2] {
    at.map(|share| share.clamp(-1.0, 2.0))
}
