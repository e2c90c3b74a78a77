//! The confusion matrix: a row for each true class, and a column for each answer.

use super::{Answer, DARK, PALE, RIGHT, WHITE, WRONG, draw_cells};
use crate::plot::{Align, Ink, Rect, Sheet, TextStyle, mix};

/// The target's matrix names the classes, and a racer's counts its answers, as far as there is room.
pub fn draw(sheet: &Sheet, classes: &[String], answers: &[Answer], is_target: bool) {
    let (area, count, font) = (sheet.area, classes.len(), sheet.regular());
    let (mut counts, mut totals) = (vec![0_u32; count * count], vec![0_u32; count]);
    for answer in answers {
        counts[answer.truth * count + answer.given] += 1;
        totals[answer.truth] += 1;
    }
    // The square root keeps a few mistakes in sight.
    let strength = |cell: usize| (counts[cell] as f32 / totals[cell / count].max(1) as f32).sqrt();
    let colour =
        |cell: usize| mix(PALE, if cell / count == cell % count { RIGHT } else { WRONG }, strength(cell));
    let colours: Vec<_> = (0..counts.len()).map(colour).collect();
    let side = area.width / count as f64;
    let edge = if side < 6.0 { 0.5 } else { 0.5 - 0.5 / side as f32 };
    draw_cells(
        sheet,
        area,
        count,
        |cell, [x, y]| if x.abs().max(y.abs()) > edge { WHITE } else { colours[cell] },
    );

    if side < 1.1 * font.size {
        return;
    }
    let ink = |cell: usize| Ink::Fixed(if strength(cell) > 0.7 { WHITE } else { DARK });
    let widest = font.width(&totals.iter().max().unwrap_or(&0).to_string());
    for cell in (0..counts.len()).filter(|&cell| counts[cell] > 0 && widest < side) {
        let middle = area.cell(cell, count, count).at([0.5, 0.5]);
        sheet.text(&counts[cell].to_string(), middle, TextStyle::new(ink(cell), Align::Centre));
    }
    let names: Vec<&str> = classes.iter().map(String::as_str).collect();
    for (class, name) in names.iter().enumerate().filter(|_| is_target) {
        // Each name goes in the wider of the empty stretches beside the diagonal.
        let (cell, margin): (Rect, _) = (area.cell(class * (count + 1), count, count), 0.25 * font.size);
        let (room, x, align) = if 2 * class < count {
            (area.right() - cell.right(), cell.right() + margin, Align::Left)
        } else {
            (cell.left - area.left, cell.left - margin, Align::Right)
        };
        let lines = (side / (1.2 * font.size)).clamp(1.0, 3.0) as usize;
        let block = font.wrap_name(name, &names, room - 1.5 * margin, lines);
        sheet.block(&block, [x, cell.top + (side - block.height()) / 2.0], Ink::Fixed(DARK), align);
    }
}
