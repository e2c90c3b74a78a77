//! The table of sums, with a hole wherever the answer is wrong.

use super::{Answer, DARK, WHITE, draw_cells};
use crate::plot::{Align, Ink, Sheet, TextStyle, ramp};
use crate::problem::{Learning, Subset};

pub struct Sums {
    modulus: usize,
    /// For each row of the table, whether training never sees it.
    is_held_out: Vec<bool>,
}

impl Sums {
    pub fn new(learning: &Learning) -> Self {
        let modulus = learning.class_names().len();
        let mut is_held_out = vec![true; modulus * modulus];
        learning.rows(Subset::Train).iter().for_each(|&row| is_held_out[row as usize] = false);
        Self { modulus, is_held_out }
    }

    pub fn draw(&self, sheet: &Sheet, answers: &[Answer]) {
        let (area, modulus) = (sheet.area, self.modulus);
        // The palest and darkest shades are left for the holes and the dots.
        let shade = |sum: usize| 0.3 + 0.5 * sum as f32 / (modulus - 1) as f32;
        let colours: Vec<_> = (0..modulus).map(|sum| ramp(shade(sum))).collect();
        let has_numbers = area.width / modulus as f64 >= 1.6 * sheet.theme.font();
        // A dot makes way for a number.
        let (centre, radius) = if has_numbers { (0.33, 0.08) } else { (0.0, 0.22) };
        draw_cells(sheet, area, modulus, |row, [x, y]| {
            let (x, y) = (x - centre, y + centre);
            match answers[row] {
                _ if self.is_held_out[row] && x * x + y * y < radius * radius => DARK,
                answer if answer.is_right() => colours[answer.truth],
                _ => WHITE,
            }
        });
        for (row, answer) in answers.iter().enumerate().filter(|_| has_numbers) {
            let ink = if answer.is_right() && shade(answer.truth) > 0.62 { WHITE } else { DARK };
            let middle = area.cell(row, modulus, modulus).at([0.5, 0.5]);
            sheet.text(&answer.given.to_string(), middle, TextStyle::new(Ink::Fixed(ink), Align::Centre));
        }
    }
}
