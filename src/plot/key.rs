//! A figure's heading and key, for pictures that have no line ends to write names at.

use super::{Align, Figure, Ink, Pen, Point, Rect, Sheet, Type};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mark {
    Line(Pen),
    Swatch(Ink),
    Ring,
    Cross,
}

impl Mark {
    pub fn draw(self, sheet: &Sheet, [x, y]: Point) {
        let em = sheet.theme.font();
        match self {
            Self::Line(pen) => sheet.line(&[[x - 0.9 * em, y], [x + 0.9 * em, y]], pen),
            Self::Swatch(ink) => {
                let square =
                    |side: f64| Rect { left: x - side / 2.0, top: y - side / 2.0, width: side, height: side };
                sheet.rect(square(em), Ink::Muted, 0.4);
                sheet.rect(square(em - 2.0), ink, 1.0);
            }
            Self::Ring => {
                sheet.dot([x, y], 6.0, Ink::Text, 1.0);
                sheet.dot([x, y], 3.8, Ink::Paper, 1.0);
            }
            Self::Cross => {
                for rise in [-0.45 * em, 0.45 * em] {
                    let ends = [[x - 0.45 * em, y - rise], [x + 0.45 * em, y + rise]];
                    sheet.line(&ends, Pen::new(Ink::Text, 1.6));
                }
            }
        }
    }

    fn ems(self) -> f64 {
        if matches!(self, Self::Line(_)) { 2.6 } else { 1.7 }
    }
}

/// Writes `title`, unless it is empty, and the key in as many rows as it takes. Gives the sheet below them.
pub fn draw_heading<'a>(sheet: &Sheet<'a>, title: &str, key: &[(Mark, String)]) -> Sheet<'a> {
    let (area, em) = (sheet.area, sheet.theme.font());
    let (margin, row) = (area.left + 0.6 * em, 1.5 * em);
    let mut top = area.top;
    if !title.is_empty() {
        let title = sheet.fit(title, (area.width - em) / 1.05);
        sheet.text(&title, [margin, top + 1.1 * em], Type::default().bold());
        top += 2.1 * em;
    }
    let mut left = margin;
    for (mark, meaning) in key {
        let meaning = sheet.fit(meaning, area.width - 4.0 * em);
        let (indent, width) = (mark.ems() * em, sheet.text_width(&meaning));
        if left + indent + width > area.right() {
            (left, top) = (margin, top + row);
        }
        mark.draw(sheet, [left + indent / 2.0 - 0.2 * em, top + row / 2.0]);
        let ink = if let Mark::Line(pen) = mark { pen.ink } else { Ink::Muted };
        sheet.text(&meaning, [left + indent, top + row / 2.0], Type::new(ink, Align::Left));
        left += indent + width + em;
    }
    top += if key.is_empty() { 0.0 } else { row };
    sheet.part(Rect { top, height: (area.bottom() - top).max(1.0), ..area })
}

/// A figure under a title.
pub struct Titled<'a>(pub &'a str, pub &'a dyn Figure);

impl Figure for Titled<'_> {
    fn draw(&self, sheet: &Sheet) {
        self.1.draw(&draw_heading(sheet, self.0, &[]));
    }
}
