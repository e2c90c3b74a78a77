//! Which part of a landscape is worth looking at, and where its minima are.

use serde::{Deserialize, Serialize};

use super::{Landscape, ProblemKind};
use crate::sort::sort_by_number;

type Point = [f64; 2];

/// A rectangle of a landscape.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Window {
    /// Its middle.
    pub centre: Point,
    /// Its width and height.
    pub size: Point,
}

impl Window {
    const fn square(side: f64) -> Self {
        Self { centre: [0.0; 2], size: [side; 2] }
    }

    fn between(ranges: [[f64; 2]; 2]) -> Self {
        Self {
            centre: ranges.map(|[low, high]| (low + high) / 2.0),
            size: ranges.map(|[low, high]| high - low),
        }
    }

    /// The least that holds all the points.
    pub(crate) fn around(points: impl Iterator<Item = Point>) -> Self {
        let widen = |ranges: [[f64; 2]; 2], at: Point| {
            [0, 1].map(|axis| [ranges[axis][0].min(at[axis]), ranges[axis][1].max(at[axis])])
        };
        Self::between(points.fold([[f64::INFINITY, f64::NEG_INFINITY]; 2], widen))
    }

    /// Its two ends along x (axis 0) or y (axis 1).
    pub fn range(self, axis: usize) -> [f64; 2] {
        [-0.5, 0.5].map(|side| self.centre[axis] + side * self.size[axis])
    }

    /// Whether `point` is inside or on its edge.
    pub fn holds(self, point: Point) -> bool {
        (0..2).all(|axis| (point[axis] - self.centre[axis]).abs() <= self.size[axis] / 2.0)
    }

    /// Grown, if `point` is outside, to hold it with a margin on every side.
    pub(crate) fn including(self, point: Point) -> Self {
        if self.holds(point) {
            return self;
        }
        let corners = [0, 1].map(|end| [self.range(0)[end], self.range(1)[end]]);
        let tight = Self::around(corners.into_iter().chain([point]));
        tight.scaled(1.25, tight.centre)
    }

    /// Grown along one axis until it is `aspect` times as wide as high, so that angles are drawn true.
    pub(crate) fn shaped(self, aspect: f64) -> Self {
        let [width, height] = self.size;
        Self { size: [width.max(height * aspect), height.max(width / aspect)], ..self }
    }

    /// `factor` times as large, about a new centre.
    pub(crate) fn scaled(self, factor: f64, centre: Point) -> Self {
        Self { centre, size: self.size.map(|length| length * factor) }
    }

    /// The centres of `side` × `side` cells, top row first.
    pub fn cells(self, side: usize) -> impl Iterator<Item = Point> {
        let offset = move |place: usize| (place as f64 + 0.5) / side as f64 - 0.5;
        let ([x, y], [width, height]) = (self.centre, self.size);
        (0..side * side).map(move |cell| [x + offset(cell % side) * width, y - offset(cell / side) * height])
    }
}

/// What a map of a landscape shows.
#[derive(Clone, Debug, PartialEq)]
pub struct Relief {
    /// It does not depend on the start, so the map holds still while the start moves.
    pub window: Window,
    /// The lowest minima: known for a named landscape, and searched for on a typed one.
    pub minima: Vec<Point>,
}

impl Relief {
    /// Looks up a named landscape, and searches a typed one.
    pub fn of(kind: ProblemKind, landscape: &Landscape) -> Self {
        if let ProblemKind::Landscape(named) = kind {
            return Self { window: Window::between(named.view), minima: named.minima.to_vec() };
        }
        let height = |at| Some(landscape.height(at)).filter(|it| it.is_finite()).unwrap_or(f64::INFINITY);
        let minima = lowest_minima(&height);
        // A little room past each minimum shows a racer that overshoots it.
        let beyond = minima.iter().map(|minimum| minimum.map(|value| 1.2 * value));
        let least = Window::square(if minima.is_empty() { 8.0 } else { 4.0 });
        Self { window: beyond.fold(least, Window::including), minima }
    }

    /// Where a map first looks.
    pub fn window_with_start(&self, landscape: &Landscape) -> Window {
        self.window.including(landscape.start().map(f64::from))
    }
}

/// Descends from the deepest hollows of a grid near the origin, and keeps the minima that tie for lowest.
fn lowest_minima(height: &impl Fn(Point) -> f64) -> Vec<Point> {
    const SEARCHED: Window = Window::square(12.0);
    const SIDE: usize = 64;
    const DESCENTS: usize = 24;
    let cell = SEARCHED.size[0] / SIDE as f64;
    let grid: Vec<(Point, f64)> = SEARCHED.cells(SIDE).map(|at| (at, height(at))).collect();
    let is_hollow = |&place: &usize| {
        let near = |line: usize| line.saturating_sub(1)..SIDE.min(line + 2);
        let mut around = near(place / SIDE).flat_map(|row| near(place % SIDE).map(move |it| row * SIDE + it));
        grid[place].1.is_finite() && around.all(|other| grid[other].1 >= grid[place].1)
    };
    let mut hollows: Vec<_> = (0..grid.len()).filter(is_hollow).map(|place| grid[place]).collect();
    sort_by_number(&mut hollows, |&(_, height)| height);

    let ends = hollows.iter().take(DESCENTS).filter_map(|&(from, _)| descend(height, from, cell));
    let found: Vec<(Point, f64)> = ends.filter(|&end| is_strict_minimum(height, end)).collect();
    let lowest = found.iter().map(|end| end.1).fold(f64::INFINITY, f64::min);
    let mut minima: Vec<Point> = Vec::new();
    for &(at, _) in found.iter().filter(|end| end.1 - lowest <= 1e-6 * (1.0 + lowest.abs())) {
        if minima.iter().all(|&known| distance(known, at) > neighbourhood(at)) {
            minima.push(at);
        }
    }
    minima
}

fn neighbourhood(at: Point) -> f64 {
    1e-3 * (1.0 + distance(at, [0.0; 2]))
}

fn is_strict_minimum(height: &impl Fn(Point) -> f64, (at, level): (Point, f64)) -> bool {
    let around = Window { centre: at, size: [3.0 * neighbourhood(at); 2] };
    around.cells(3).map(height).filter(|other| other.is_finite() && *other > level).count() == 8
}

/// Nelder and Mead's triangle, which needs no gradient and so copes with `abs`. Nothing if it never settles.
fn descend(height: &impl Fn(Point) -> f64, [x, y]: Point, size: f64) -> Option<(Point, f64)> {
    const MOVES: usize = 400;
    let corner = |at| (at, height(at));
    let towards = |from: Point, to: Point, share: f64| [0, 1].map(|i| from[i] + share * (to[i] - from[i]));
    let mut corners = [[x, y], [x + size, y], [x, y + size]].map(corner);
    for _ in 0..MOVES {
        sort_by_number(&mut corners, |&(_, height)| height);
        let [best, middle, worst] = corners;
        if distance(best.0, worst.0).max(distance(best.0, middle.0)) < 1e-6 * neighbourhood(best.0) {
            return Some(best);
        }
        let through = |share| corner(towards(worst.0, towards(best.0, middle.0, 0.5), share));
        let reflected = through(2.0);
        let other = through(if reflected.1 < best.1 { 3.0 } else { 0.5 });
        corners = if reflected.1 < middle.1 {
            [best, middle, if reflected.1 < best.1 && other.1 < reflected.1 { other } else { reflected }]
        } else if other.1 < worst.1 {
            [best, middle, other]
        } else {
            corners.map(|(at, _)| corner(towards(best.0, at, 0.5)))
        };
    }
    None
}

/// In a straight line.
pub fn distance(from: Point, to: Point) -> f64 {
    let [across, up] = [to[0] - from[0], to[1] - from[1]];
    (across * across + up * up).sqrt()
}
