//! Keeps lines inside the unit square. plotters would clamp them, into a false flat line along the edge.

use super::Point;

pub fn inside(point: Point) -> bool {
    point.iter().all(|share| (-1e-9..=1.0 + 1e-9).contains(share))
}

/// The stretches of a line that lie inside. A point that is not finite breaks the line.
pub fn visible_runs(points: &[Point]) -> Vec<Vec<Point>> {
    let mut runs: Vec<Vec<Point>> = Vec::new();
    let mut joined = false;
    for pair in points.windows(2) {
        let segment = clip(pair[0], pair[1]);
        match (segment, runs.last_mut()) {
            (Some([_, to]), Some(run)) if joined => run.push(to),
            (Some(ends), _) => runs.push(ends.to_vec()),
            (None, _) => {}
        }
        joined = segment.is_some() && inside(pair[1]);
    }
    runs
}

/// An outline cut off at the top and the bottom, with a corner wherever it crosses them so that its slopes stay true.
pub fn cropped(outline: impl Iterator<Item = Point>) -> Vec<Point> {
    const FAR: f64 = 1e6;
    let mut corners = Vec::new();
    let mut previous: Option<Point> = None;
    // A value at or below zero on a logarithmic axis is NaN, and lies below everything.
    for [x, y] in outline.map(|[x, y]| [x, if y.is_nan() { -FAR } else { y.clamp(-FAR, FAR) }]) {
        if let Some([from_x, from_y]) = previous.replace([x, y]) {
            let edges = if from_y < y { [0.0, 1.0] } else { [1.0, 0.0] };
            for edge in edges.into_iter().filter(|&edge| (from_y < edge) != (y < edge)) {
                corners.push([from_x + (x - from_x) * (edge - from_y) / (y - from_y), edge]);
            }
        }
        corners.push([x, y.clamp(0.0, 1.0)]);
    }
    corners
}

/// Moves each end along the segment to the edge that it lies beyond.
pub fn clip(from: Point, to: Point) -> Option<[Point; 2]> {
    let mut ends = [from, to];
    if !ends.as_flattened().iter().all(|share| share.is_finite()) {
        return None;
    }
    for axis in 0..2 {
        if ends.iter().all(|end| end[axis] < -1e-9) || ends.iter().all(|end| end[axis] > 1.0 + 1e-9) {
            return None;
        }
        for end in 0..2 {
            let (moved, anchor) = (ends[end], ends[1 - end]);
            let edge = moved[axis].clamp(0.0, 1.0);
            if edge != moved[axis] && moved[axis] != anchor[axis] {
                let share = (edge - anchor[axis]) / (moved[axis] - anchor[axis]);
                ends[end][1 - axis] = anchor[1 - axis] + share * (moved[1 - axis] - anchor[1 - axis]);
                ends[end][axis] = edge;
            }
        }
    }
    ends.iter().all(|&end| inside(end)).then_some(ends)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_cropped_outline_keeps_its_slope() {
        assert_eq!(
            super::cropped([[0.0, 0.0], [1.0, 4.0]].into_iter()),
            [[0.0, 0.0], [0.25, 1.0], [1.0, 1.0]]
        );
    }
}
