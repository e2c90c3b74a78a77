//! Level lines of a grid of values, by marching squares.

use super::Point;

/// The lines on which a square grid crosses `level`, in the unit square.
/// `values` has `side` rows, top row first, sampled at the centres of their cells.
pub fn contours(values: &[f32], side: usize, level: f32) -> Vec<Vec<Point>> {
    // Edge 2i joins sample i to the one on its right, and edge 2i + 1 to the one below.
    const NONE: u32 = u32::MAX;
    let mut next = vec![NONE; 2 * values.len()];
    let mut entered = vec![false; next.len()];
    for cell in (0..values.len().saturating_sub(side)).filter(|cell| cell % side + 1 < side) {
        let above = [cell, cell + 1, cell + side + 1, cell + side].map(|corner| values[corner] > level);
        let edges = [2 * cell, 2 * cell + 3, 2 * (cell + side), 2 * cell + 1];
        // Going clockwise, a line enters where the values rise and leaves where they next fall.
        for rise in (0..4).filter(|&i| !above[i] && above[(i + 1) % 4]) {
            if let Some(fall) = (rise + 1..rise + 4).find(|i| !above[(i + 1) % 4]) {
                next[edges[rise]] = edges[fall % 4] as u32;
                entered[edges[fall % 4]] = true;
            }
        }
    }

    let crossing = |edge: usize| {
        let (from, down) = (edge / 2, edge % 2 == 1);
        let to = from + if down { side } else { 1 };
        let share = f64::from((level - values[from]) / (values[to] - values[from]));
        let share = if share.is_finite() { share } else { 0.5 };
        let (column, row) = ((from % side) as f64 + 0.5, (from / side) as f64 + 0.5);
        let (x, y) = if down { (column, row + share) } else { (column + share, row) };
        [x / side as f64, 1.0 - y / side as f64]
    };
    // Open lines first, from their loose ends; what then remains is loops.
    let mut lines = Vec::new();
    for start in (0..next.len()).filter(|&edge| !entered[edge]).chain(0..next.len()) {
        if next[start] == NONE {
            continue;
        }
        let (mut line, mut edge) = (vec![crossing(start)], start);
        while next[edge] != NONE {
            edge = std::mem::replace(&mut next[edge], NONE) as usize;
            line.push(crossing(edge));
        }
        lines.push(line);
    }
    lines
}

/// Fewer points along the same course, with the staircase of a two-valued grid smoothed away.
pub fn smoothed(line: &[Point]) -> Vec<Point> {
    const GROUP: usize = 6;
    let [first, middle @ .., last] = line else { return line.to_vec() };
    if middle.len() < 4 * GROUP {
        return line.to_vec();
    }
    let centre = |group: &[Point]| {
        [0, 1].map(|axis| group.iter().map(|point| point[axis]).sum::<f64>() / group.len() as f64)
    };
    [*first].into_iter().chain(middle.chunks(GROUP).map(centre)).chain([*last]).collect()
}
