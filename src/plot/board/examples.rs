//! Digits or signals in a grid, each beside the answer that it was given.

use super::{Answer, DARK, PALE, RIGHT, WHITE, WRONG, draw_cells};
use crate::plot::{Align, Ink, Pen, Point, Rect, Sheet, TextStyle, extent, mix};
use crate::problem::{FULL_INK, Questions};

/// As many as the largest grid holds.
pub const MOST: usize = 20;
const MOST_ROWS: f64 = 5.0;
/// Between two examples, in pixels.
const GAP: f64 = 3.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Look {
    Image,
    Signal,
}

pub fn draw(sheet: &Sheet, look: Look, questions: &Questions, answers: &[Answer]) {
    let (area, em) = (sheet.area, sheet.theme.font());
    // A thumbnail has room for the examples alone.
    let has_answers = area.width >= 5.0 * em;
    let rows = (area.height / (2.9 * em)).round().clamp(2.0, MOST_ROWS) as usize;
    let columns = match look {
        Look::Image => rows - usize::from(has_answers),
        Look::Signal => rows / 2,
    };
    let spaced = Rect { width: area.width + GAP, height: area.height + GAP, ..area };
    for (place, &answer) in answers.iter().take(rows * columns).enumerate() {
        let cell = spaced.cell(place, columns, rows);
        let cell = Rect { width: cell.width - GAP, height: cell.height - GAP, ..cell };
        let picture = Rect { width: cell.width - if has_answers { 1.2 * em } else { 0.0 }, ..cell };
        match look {
            Look::Image => draw_image(sheet, picture, questions.inputs(place)),
            Look::Signal => draw_signal(sheet, picture, questions.inputs(place)),
        }
        if has_answers {
            let tag = Rect { left: picture.right(), width: cell.width - picture.width, ..cell };
            draw_answer(sheet, tag, &questions.table.classes[answer.given], answer.is_right());
        }
    }
}

fn draw_image(sheet: &Sheet, area: Rect, pixels: &[f32]) {
    // An SVG puts images beneath all shapes, so the ground goes around the image and not under it.
    let square = Rect { top: area.top + 2.0, height: area.height - 4.0, ..area }.centred_square();
    let margins = [
        Rect { width: square.left - area.left, ..area },
        Rect { left: square.right(), width: area.right() - square.right(), ..area },
        Rect { height: square.top - area.top, ..area },
        Rect { top: square.bottom(), height: area.bottom() - square.bottom(), ..area },
    ];
    draw_cells(sheet, square, pixels.len().isqrt(), |pixel, _| mix(PALE, DARK, pixels[pixel] / FULL_INK));
    margins.into_iter().for_each(|margin| sheet.rect(margin, Ink::Fixed(PALE), 1.0));
}

/// Each signal has its own scale, to fill the little room that there is.
fn draw_signal(sheet: &Sheet, area: Rect, values: &[f32]) {
    let [low, high] = extent(values.iter().map(|&value| f64::from(value))).unwrap_or_default();
    let point = |(at, &value): (usize, &f32)| {
        let (across, up) = (at as f64 / (values.len() - 1) as f64, (f64::from(value) - low) / (high - low));
        area.at([0.06 + 0.88 * across, 0.14 + 0.72 * up])
    };
    sheet.rect(area, Ink::Fixed(PALE), 1.0);
    sheet
        .line(&values.iter().enumerate().map(point).collect::<Vec<Point>>(), Pen::new(Ink::Fixed(DARK), 1.1));
}

/// A wrong answer is light on dark and has a cross, so it shows without colour.
fn draw_answer(sheet: &Sheet, tag: Rect, class: &str, is_right: bool) {
    let ([x, y], em) = (tag.at([0.5, 0.5]), sheet.theme.font());
    if is_right {
        sheet.rect(tag, Ink::Fixed(PALE), 1.0);
        return sheet.text(class, [x, y], TextStyle::new(Ink::Fixed(RIGHT), Align::Centre).bold());
    }
    sheet.rect(tag, Ink::Fixed(WRONG), 1.0);
    sheet.text(class, [x, y - 0.4 * em], TextStyle::new(Ink::Fixed(WHITE), Align::Centre).bold());
    let (centre, arm) = (y + 0.55 * em, 0.22 * em);
    for rise in [-arm, arm] {
        sheet.line(&[[x - arm, centre - rise], [x + arm, centre + rise]], Pen::new(Ink::Fixed(WHITE), 1.3));
    }
}
