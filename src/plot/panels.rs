//! Figures side by side.

use super::{Figure, Rect, Sheet};

/// Several figures in an even grid, row by row.
pub struct Panels<'a> {
    pub figures: Vec<&'a dyn Figure>,
    pub columns: usize,
}

impl Figure for Panels<'_> {
    fn draw(&self, sheet: &Sheet) {
        let columns = self.columns.max(1);
        let rows = self.figures.len().div_ceil(columns);
        for (index, figure) in self.figures.iter().enumerate() {
            figure.draw(&sheet.part(sheet.area.cell(index, columns, rows)));
        }
    }
}

/// The columns and rows that give `count` squares the most room in `area`, each with `margins` beside and below it.
pub fn best_grid(area: Rect, count: usize, margins: [f64; 2]) -> (usize, usize, f64) {
    let grid = |columns: usize| {
        let rows = count.div_ceil(columns).max(1);
        let side = (area.width / columns as f64 - margins[0]).min(area.height / rows as f64 - margins[1]);
        (columns, rows, side.max(1.0))
    };
    (2..=count).map(grid).fold(grid(1), |best, next| if next.2 > best.2 { next } else { best })
}
