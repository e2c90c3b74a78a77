//! Text on a chart that must not collide: names at the ends of lines, and notes.

use super::clip::inside;
use super::{Align, Frame, Ink, Note, Pen, Point, Rect, Series, Sheet, Type};

pub fn draw_end_labels(sheet: &Sheet, frame: &Frame, series: &[Series]) {
    let (plot, em) = (frame.plot, sheet.theme.font());
    let mut ends: Vec<(Point, &Series)> = Vec::new();
    for series in series.iter().filter(|series| !series.label.is_empty()) {
        let points = if series.line.is_empty() { &series.dots } else { &series.line };
        let mut places = points.iter().rev().map(|&point| frame.unit(point));
        if let Some(end) = places.find(|end| end.iter().all(|share| share.is_finite())) {
            let end = plot.at(end.map(|share| share.clamp(0.0, 1.0)));
            ends.insert(ends.partition_point(|(other, _)| other[1] <= end[1]), (end, series));
        }
    }
    let column = ends.iter().map(|(end, _)| end[0]).fold(plot.left, f64::max) + em;
    let wanted: Vec<f64> = ends.iter().map(|(end, _)| end[1]).collect();
    let rows = spread(&wanted, 1.15 * em, [plot.top, plot.bottom()]);
    for (&(end, series), row) in ends.iter().zip(rows) {
        let ink = series.pen.ink;
        if column - end[0] < 2.0 * em {
            sheet.line(&[[end[0] + 2.0, end[1]], [column - 3.0, row]], Pen::new(ink, 1.0).faded(0.45));
        }
        let text = sheet.fit(&series.label, (sheet.area.right() - column) / 1.05);
        sheet.text(&text, [column, row], Type::new(ink, Align::Left).bold());
    }
}

/// Moves ascending positions until they are `gap` apart and within `[first, last]`, sharing the shift.
fn spread(wanted: &[f64], gap: f64, [first, last]: [f64; 2]) -> Vec<f64> {
    let gap = gap.min((last - first) / (wanted.len() as f64 - 1.0).max(1.0));
    // Each cluster is (the position of its first label, how many it has).
    let mut clusters: Vec<(f64, f64)> = Vec::new();
    for &position in wanted {
        let (mut start, mut count) = (position, 1.0);
        loop {
            start = start.min(last - (count - 1.0) * gap).max(first);
            let Some((above, size)) = clusters.pop_if(|(above, size)| *above + *size * gap > start) else {
                break;
            };
            start = (above * size + (start - size * gap) * count) / (size + count);
            count += size;
        }
        clusters.push((start, count));
    }
    let positions = |(start, count): (f64, f64)| (0..count as u32).map(move |i| start + f64::from(i) * gap);
    clusters.into_iter().flat_map(positions).collect()
}

pub fn draw_notes(sheet: &Sheet, frame: &Frame, notes: &[Note]) {
    let (plot, em) = (frame.plot, sheet.theme.font());
    let mut taken: Vec<Rect> = Vec::new();
    for note in notes {
        let [x, y] = frame.unit(note.at);
        if y.is_nan() || !inside([x, 0.0]) {
            continue;
        }
        let [left, top] = plot.at([x, y.clamp(0.0, 1.0)]);
        // Notes stack away from the nearer edge.
        let inwards = if y > 0.5 { 1.0 } else { -1.0 };
        if inside([x, y]) {
            sheet.dot([left, top], 3.5, note.ink, 1.0);
        } else {
            let (tip, base, half) = (top - inwards * 0.6 * em, top + inwards * 0.1 * em, 0.4 * em);
            sheet.polygon(&[[left, tip], [left + half, base], [left - half, base]], note.ink, 1.0);
        }
        let text = sheet.fit(&note.text, sheet.area.right() - plot.left - em);
        let (width, height) = (sheet.text_width(&text), 1.25 * em);
        let fits_right = left + 0.7 * em + width < plot.right();
        let left = if fits_right { left + 0.7 * em } else { (left - 0.7 * em - width).max(plot.left + em) };
        let mut place = Rect { left, top: top - height / 2.0, width, height };
        while taken.iter().any(|other| overlap(other, &place)) {
            place.top += inwards * height;
        }
        if !text.is_empty() && (plot.top - em..plot.bottom()).contains(&place.top) {
            sheet.rect(place, Ink::Paper, 0.8);
            sheet.text(&text, place.at([0.0, 0.5]), Type::new(note.ink, Align::Left));
            taken.push(place);
        }
    }
}

fn overlap(a: &Rect, b: &Rect) -> bool {
    a.left < b.right() && b.left < a.right() && a.top + 0.5 < b.bottom() && b.top + 0.5 < a.bottom()
}
