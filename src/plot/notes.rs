//! Text inside a plot. Each piece goes in the nearest free place, and is left out if there is none.

use super::clip::{clip, inside};
use super::font::Block;
use super::{Align, Frame, Guide, Ink, Note, Pen, Point, Rect, Sheet};
use crate::sort::sort_by_number;

/// A plot and the strip above it, with what has been written there so far.
pub struct FreeSpace<'a> {
    sheet: &'a Sheet<'a>,
    frame: &'a Frame,
    bounds: Rect,
    taken: Vec<Rect>,
    /// In pixels. Text covers one only if it has nowhere else to go.
    lines: Vec<Vec<Point>>,
}

impl<'a> FreeSpace<'a> {
    /// Around the `lines` that are drawn and the `names` at their ends.
    pub fn new(sheet: &'a Sheet<'a>, frame: &'a Frame, lines: Vec<Vec<Point>>, names: &[Rect]) -> Self {
        let (plot, em) = (frame.plot, sheet.theme.font());
        let (inset, strip) = (0.2 * em, 1.3 * em);
        let bounds = Rect {
            left: plot.left + inset,
            top: plot.top - strip,
            width: plot.width - 2.0 * inset,
            height: plot.height + strip,
        };
        Self { sheet, frame, bounds, lines, taken: names.iter().map(|&name| widened(name, em)).collect() }
    }

    /// Marks each note's point and writes its text. Earlier notes get the better places.
    pub fn draw_notes<'n>(&mut self, notes: impl IntoIterator<Item = &'n Note>) {
        let marked: Vec<_> = notes.into_iter().filter_map(|note| Some((note, self.mark(note)?))).collect();
        // Notes at the edges only add to the picture, so together they may not hide much of it.
        let mut room_at_edges = 0.25 * self.bounds.width * self.bounds.height;
        for (note, at) in marked.into_iter().filter(|(note, _)| !note.text.is_empty()) {
            let is_on_point = inside(self.frame.unit(note.at));
            let room = if is_on_point { f64::INFINITY } else { room_at_edges };
            // A note gives up its advice, which follows a colon, before it is left out. It is never cut.
            let texts = [note.text.as_str()].into_iter().chain(note.text.split_once(": ").map(|it| it.0));
            let mut blocks = texts.map(|text| self.sheet.regular().wrap(text, self.bounds.width, 3));
            let Some(block) = blocks.find(|it| it.is_whole && it.width() * it.height() <= room) else {
                continue;
            };
            let Some(place) = self.clearest(self.places_around(&block, at, is_on_point)) else { continue };
            room_at_edges -= if is_on_point { 0.0 } else { place.width * place.height };
            let near = place.nearest_to(at);
            if is_on_point && (near[0] - at[0]).abs() + (near[1] - at[1]).abs() > 1.5 * block.font.size {
                self.sheet.line(&[at, near], Pen::new(note.ink, 1.0).faded(0.45));
            }
            self.write(&block, place, note.ink);
        }
    }

    /// Names a level guide as near to its end as there is room, on the side that the lines leave free.
    pub fn draw_guide_label(&mut self, guide: &Guide) {
        let Some([_, [x, y]]) = guide.ends(self.frame).filter(|_| !guide.label.is_empty()) else { return };
        let block = self.sheet.regular().wrap(&guide.label, self.bounds.width, 1);
        let beside = |side: f64| {
            let row = y + side * 0.75 * block.font.size;
            self.nearest(&block, [x, row], 1e3).filter(|place| (place.at([0.5; 2])[1] - row).abs() < 1.0)
        };
        if let Some(place) = self.clearest([-1.0, 1.0].into_iter().filter_map(beside)) {
            self.write(&block, place, Ink::Muted);
        }
    }

    /// Free places for a note on each side of its mark, and then further and further from it.
    fn places_around(&self, block: &Block, [x, y]: Point, is_on_point: bool) -> impl Iterator<Item = Rect> {
        let em = block.font.size;
        let tries = [0.0, 1.0, 2.0, 3.0].into_iter().flat_map(move |further| {
            // A note on a point goes above or below it, off the line that runs through.
            // One at an edge would rather slide along it than come in among the curves.
            let [across, up] = if is_on_point { [0.3, 0.9 + 1.2 * further] } else { [3.0 * further, 0.0] };
            let lefts = [x + across * em, x - across * em - block.width()];
            lefts.into_iter().flat_map(move |left| [[left, y - up * em], [left, y + up * em]])
        });
        tries.filter_map(move |at| self.nearest(block, at, if is_on_point { 1.0 } else { 12.0 }))
    }

    /// The first of `places` that no line crosses or, failing that, the first.
    fn clearest(&self, places: impl Iterator<Item = Rect>) -> Option<Rect> {
        let is_clear = |place: &Rect| {
            let unit = |[x, y]: Point| [(x - place.left) / place.width, (y - place.top) / place.height];
            let mut segments = self.lines.iter().flat_map(|line| line.windows(2));
            segments.all(|ends| clip(unit(ends[0]), unit(ends[1])).is_none())
        };
        let mut places = places.peekable();
        let first = places.peek().copied();
        places.find(is_clear).or(first)
    }

    /// Draws a dot, or an arrow at the edge for a point off the scale. Gives the pixel that its text belongs beside.
    fn mark(&mut self, note: &Note) -> Option<Point> {
        let ([across, up], em) = (self.frame.unit(note.at), self.sheet.theme.font());
        if up.is_nan() || !inside([across, 0.0]) {
            return None;
        }
        let ([x, y], half) = (self.frame.plot.at([across, up.clamp(0.0, 1.0)]), 0.4 * em);
        let row = if inside([across, up]) {
            self.sheet.dot([x, y], 3.5, note.ink, 1.0);
            y
        } else {
            // Above the plot there is a strip for the arrow, and below it are the ticks.
            let (base, tip) = if up > 0.5 { (y, y - 0.7 * em) } else { (y - 0.7 * em, y) };
            self.sheet.polygon(&[[x, tip], [x + half, base], [x - half, base]], note.ink, 1.0);
            y - 0.7 * em
        };
        self.taken.push(Rect {
            left: x - 1.6 * half,
            top: row - half,
            width: 3.2 * half,
            height: 2.0 * half,
        });
        Some([x, row])
    }

    /// The free place for `block` that is nearest to a pixel, when a move up or down counts `stiffness` times.
    fn nearest(&self, block: &Block, [x, y]: Point, stiffness: f64) -> Option<Rect> {
        let (bounds, width, height) = (self.bounds, block.width(), block.height());
        if height > bounds.height {
            return None;
        }
        // The best place either is level with the pixel, or touches something that is in the way. Likewise across.
        let wanted = y - height / 2.0;
        let tops = self.taken.iter().flat_map(|other| [other.bottom(), other.top - height]).chain([wanted]);
        let mut tops: Vec<f64> = tops.map(|top| top.min(bounds.bottom() - height).max(bounds.top)).collect();
        sort_by_number(&mut tops, |top| (top - wanted).abs());
        tops.dedup();

        let mut best: Option<(f64, Rect)> = None;
        for top in tops {
            let rise = stiffness * (top - wanted).abs();
            if best.is_some_and(|(distance, _)| distance <= rise) {
                break;
            }
            let row = Rect { top, height, ..bounds };
            let neighbours: Vec<&Rect> = self.taken.iter().filter(|other| other.overlaps(&row)).collect();
            let lefts = neighbours.iter().flat_map(|other| [other.right(), other.left - width]);
            for left in [x].into_iter().chain(lefts) {
                let place = Rect { left: left.min(bounds.right() - width).max(bounds.left), width, ..row };
                // Whole pixels, so that rounding does not choose between the two sides of a mark.
                let distance = rise + (place.nearest_to([x, y])[0] - x).abs().round();
                if best.is_none_or(|(least, _)| distance < least)
                    && !neighbours.iter().any(|it| it.overlaps(&place))
                {
                    best = Some((distance, place));
                }
            }
        }
        best.map(|(_, place)| place)
    }

    fn write(&mut self, block: &Block, place: Rect, ink: Ink) {
        self.sheet.clear(place);
        self.sheet.block(block, [place.left, place.top], ink, Align::Left);
        // Without a wide gap, two notes on one row read as one.
        self.taken.push(widened(place, 1.5 * block.font.size));
    }
}

fn widened(place: Rect, gap: f64) -> Rect {
    Rect { left: place.left - gap, width: place.width + 2.0 * gap, ..place }
}
