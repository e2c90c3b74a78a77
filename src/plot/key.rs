//! A figure's title, and the key that names what cannot be named where it is drawn.

use super::font::{Block, LINE_HEIGHT};
use super::{Align, Figure, Ink, Pen, Point, Rect, Sheet};

/// Beside the title and the key, in ems.
const MARGIN: f64 = 0.5;
/// Between the key's rows, in ems.
const ROW_GAP: f64 = 0.3;

/// What a key explains.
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

/// A title and a key, measured. They take no more of a sheet than leaves room for the figure.
pub struct Heading {
    title: Block,
    key: Key,
}

impl Heading {
    /// Either may be empty.
    pub fn new(sheet: &Sheet, title: &str, key: &[(Mark, String)]) -> Self {
        let (area, em) = (sheet.area, sheet.theme.font());
        let lines = (0.25 * area.height / (LINE_HEIGHT * em)).clamp(1.0, 4.0) as usize;
        let title = sheet.bold().wrap(title, area.width - 2.0 * MARGIN * em, lines);
        let mut heading = Self { title, key: Key::default() };
        let room = (0.4 * area.height).min(area.height - heading.height() - 9.0 * em);
        heading.key = Key::within(sheet, key, room.max(1.5 * em));
        heading
    }

    pub fn height(&self) -> f64 {
        let padding = if self.title.lines.is_empty() { 0.0 } else { 0.8 * self.title.font.size };
        self.title.height() + padding + self.key.height
    }

    /// Whether the key names everything in full.
    pub fn has_whole_key(&self) -> bool {
        let entries = &self.key.entries;
        !entries.is_empty() && entries.iter().all(|entry| entry.mark.is_some() && entry.text.is_whole)
    }

    pub fn draw(&self, sheet: &Sheet) {
        let (area, em) = (sheet.area, sheet.theme.font());
        let (left, top) = (area.left + MARGIN * em, area.top + self.height() - self.key.height);
        sheet.block(&self.title, [left, area.top + 0.5 * em], Ink::Text, Align::Left);
        for KeyEntry { mark, text, offset: [x, y] } in &self.key.entries {
            let indent = mark.map_or(0.0, Mark::ems) * em;
            mark.inspect(|mark| mark.draw(sheet, [left + x + indent / 2.0 - 0.2 * em, top + y + 0.55 * em]));
            let ink = if let Some(Mark::Line(pen)) = mark { pen.ink } else { Ink::Muted };
            sheet.block(text, [left + x + indent, top + y], ink, Align::Left);
        }
    }
}

#[derive(Default)]
struct Key {
    entries: Vec<KeyEntry>,
    height: f64,
}

struct KeyEntry {
    /// The count of entries that were left out has none.
    mark: Option<Mark>,
    text: Block,
    offset: Point,
}

impl Key {
    /// The fullest key that is at most `height` high: names are shortened first, and then the last are left out.
    fn within(sheet: &Sheet, key: &[(Mark, String)], height: f64) -> Self {
        let em = sheet.theme.font();
        let width = sheet.area.width - 2.0 * MARGIN * em;
        let names: Vec<&str> = key.iter().map(|(_, name)| name.as_str()).collect();
        let arranged = |shown: usize, columns: usize, lines: usize| {
            let room = (width + em) / columns as f64 - 1.01 * em;
            let entry = |(mark, name): &(Mark, String)| {
                (Some(*mark), sheet.regular().wrap_name(name, &names, room - mark.ems() * em, lines))
            };
            let more = (shown < key.len()).then(|| format!("and {} more", key.len() - shown));
            let more = more.map(|text| (None, sheet.regular().wrap(&text, width, 1)));
            Self::in_rows(key[..shown].iter().map(entry).chain(more), width, em)
        };
        let most_columns = (width / (10.0 * em)).max(1.0) as usize;
        let wrapped = [(key.len(), 1, 3)];
        let shortened = (1..=most_columns).map(|columns| (key.len(), columns, 1));
        let partial = (1..key.len()).rev().map(|shown| (shown, most_columns, 1));
        let attempts = wrapped.into_iter().chain(shortened).chain(partial);
        let mut keys = attempts.map(|(shown, columns, lines)| arranged(shown, columns, lines));
        keys.find(|key| key.height <= height).unwrap_or_default()
    }

    fn in_rows(entries: impl Iterator<Item = (Option<Mark>, Block)>, width: f64, em: f64) -> Self {
        let (mut key, [mut left, mut top]) = (Self::default(), [0.0, ROW_GAP * em]);
        for (mark, text) in entries {
            let length = mark.map_or(0.0, Mark::ems) * em + text.width();
            if left > 0.0 && left + length > width {
                (left, top) = (0.0, key.height + ROW_GAP * em);
            }
            key.height = key.height.max(top + text.height());
            key.entries.push(KeyEntry { mark, text, offset: [left, top] });
            left += length + em;
        }
        key
    }
}

/// Writes a [`Heading`], and gives the sheet below it.
pub fn draw_heading<'a>(sheet: &Sheet<'a>, title: &str, key: &[(Mark, String)]) -> Sheet<'a> {
    let (heading, area) = (Heading::new(sheet, title, key), sheet.area);
    heading.draw(sheet);
    sheet.part(Rect {
        top: area.top + heading.height(),
        height: (area.height - heading.height()).max(1.0),
        ..area
    })
}

/// A figure under a title.
pub struct Titled<'a>(pub &'a str, pub &'a dyn Figure);

impl Figure for Titled<'_> {
    fn draw(&self, sheet: &Sheet) {
        self.1.draw(&draw_heading(sheet, self.0, &[]));
    }
}
