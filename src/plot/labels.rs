//! Names at the ends of a chart's lines.

use super::font::Block;
use super::{Align, Dash, Frame, Note, Pen, Point, Rect, Series, Sheet};
use crate::sort::sort_by_number;

/// How far the column may reach above and below the plot, in ems.
const OVERHANG: f64 = 0.55;

/// The lines' names, measured for a column beside the plot.
pub struct EndLabels {
    /// One for each series, empty if it has no name.
    blocks: Vec<Block>,
}

impl EndLabels {
    /// With as many lines to a name as a plot of this `height` allows; nothing if one each is too many.
    pub fn new(sheet: &Sheet, series: &[Series], height: f64) -> Option<Self> {
        let em = sheet.theme.font();
        let width = (0.28 * sheet.area.width).min(14.0 * em);
        let names: Vec<&str> = series.iter().map(|series| series.label.as_str()).collect();
        // A line that is dashed as a guide is, to read the others against, is named as plainly as one.
        let font =
            |series: &Series| if series.pen.dash == Dash::Even { sheet.regular() } else { sheet.bold() };
        let wrapped = |lines| Self {
            blocks: series.iter().map(|it| font(it).wrap_name(&it.label, &names, width, lines)).collect(),
        };
        let fits = |it: &Self| it.blocks.iter().map(room_for).sum::<f64>() <= height + 2.0 * OVERHANG * em;
        (1..=3).rev().map(wrapped).find(fits)
    }

    pub fn width(&self) -> f64 {
        self.blocks.iter().map(Block::width).fold(0.0, f64::max)
    }

    pub fn are_whole(&self) -> bool {
        self.blocks.iter().all(|block| block.is_whole)
    }

    /// Writes the names of the lines that are still going, just past the furthest.
    ///
    /// Gives the places that they took, and notes for lines that break off early or end off the scale.
    pub fn draw(&self, sheet: &Sheet, frame: &Frame, all: &[Series]) -> (Vec<Rect>, Vec<Note>) {
        let (plot, em) = (frame.plot, sheet.theme.font());
        let (mut ends, mut notes) = (Vec::<(Point, &Series, &Block)>::new(), Vec::new());
        for (series, block) in
            all.iter().zip(&self.blocks).filter(|(it, _)| !it.label.is_empty() && !it.stopped)
        {
            let points = if series.line.is_empty() { &series.dots } else { &series.line };
            let Some(last) = points.iter().rposition(|point| point.iter().all(|it| it.is_finite())) else {
                continue;
            };
            let (at, ink) = (points[last], series.pen.ink);
            if last + 1 < points.len() {
                notes.push(Note { at, text: series.label.clone(), ink });
                continue;
            }
            // A logarithmic axis has no place for a negative number, which belongs below all the rest.
            let end = frame.unit(at).map(|share| if share.is_nan() { 0.0 } else { share });
            notes.extend((end[1] > 1.0).then(|| Note { at, text: String::new(), ink }));
            ends.push((plot.at(end.map(|share| share.clamp(0.0, 1.0))), series, block));
        }
        sort_by_number(&mut ends, |(end, ..)| end[1]);

        let left = ends.iter().map(|(end, ..)| end[0]).fold(plot.left, f64::max) + em;
        let wanted = ends.iter().map(|(end, _, block)| (end[1] - room_for(block) / 2.0, room_for(block)));
        let tops = spread(wanted, [plot.top - OVERHANG * em, plot.bottom() + OVERHANG * em]);
        let mut taken = Vec::new();
        for (&(end, series, block), top) in ends.iter().zip(tops) {
            let top = top + (room_for(block) - block.height()) / 2.0;
            let place = Rect { left, top, width: block.width(), height: block.height() };
            if left - end[0] < 2.0 * em {
                let leader = [[end[0] + 2.0, end[1]], [left - 3.0, top + place.height / 2.0]];
                sheet.line(&leader, Pen::new(series.pen.ink, 1.0).faded(0.45));
            }
            sheet.clear(place);
            sheet.block(block, [left, top], series.pen.ink, Align::Left);
            taken.push(place);
        }
        (taken, notes)
    }
}

/// The height that a name takes in the column. One of several lines needs a margin, to show where it ends.
fn room_for(name: &Block) -> f64 {
    name.height() + if name.lines.len() > 1 { 0.6 * name.font.size } else { 0.0 }
}

/// Moves boxes, each a `(top, height)` and given in order, until none overlap and all are within
/// `[first, last]`. Neighbours that collide share the shift. Gives their tops.
fn spread(wanted: impl Iterator<Item = (f64, f64)>, [first, last]: [f64; 2]) -> Vec<f64> {
    // Each stack of touching boxes is its top, and their heights.
    let mut stacks: Vec<(f64, Vec<f64>)> = Vec::new();
    let total = |heights: &[f64]| heights.iter().sum::<f64>();
    for (mut top, height) in wanted {
        let mut heights = vec![height];
        loop {
            top = top.min(last - total(&heights)).max(first);
            let Some((above, mut upper)) = stacks.pop_if(|(above, upper)| *above + total(upper) > top) else {
                break;
            };
            let share = heights.len() as f64 / (upper.len() + heights.len()) as f64;
            top = above + share * (top - total(&upper) - above);
            upper.append(&mut heights);
            heights = upper;
        }
        stacks.push((top, heights));
    }
    let tops = |(top, heights): &(f64, Vec<f64>)| {
        (0..heights.len()).map(|index| top + total(&heights[..index])).collect::<Vec<_>>()
    };
    stacks.iter().flat_map(tops).collect()
}
