//! Text on a chart that must not collide: names at the ends of lines, and notes.

use super::clip::inside;
use super::{Align, Frame, Guide, Ink, Note, Pen, Point, Rect, Series, Sheet, Type};

/// Gives the places that the labels took.
pub fn draw_end_labels(sheet: &Sheet, frame: &Frame, all: &[Series]) -> Vec<Rect> {
    let (plot, em) = (frame.plot, sheet.theme.font());
    let mut ends: Vec<(Point, &Series)> = Vec::new();
    for series in all.iter().filter(|series| !series.label.is_empty()) {
        let points = if series.line.is_empty() { &series.dots } else { &series.line };
        let mut places = points.iter().rev().map(|&point| frame.unit(point));
        if let Some(end) = places.find(|end| end[0].is_finite() && !end[1].is_nan()) {
            let end = plot.at(end.map(|share| share.clamp(0.0, 1.0)));
            ends.insert(ends.partition_point(|(other, _)| other[1] <= end[1]), (end, series));
        }
    }
    let column = ends.iter().map(|(end, _)| end[0]).fold(plot.left, f64::max) + em;
    let wanted: Vec<f64> = ends.iter().map(|(end, _)| end[1]).collect();
    let rows = spread(&wanted, 1.15 * em, [plot.top, plot.bottom()]);
    let mut taken = Vec::new();
    for (&(end, series), row) in ends.iter().zip(rows) {
        let ink = series.pen.ink;
        if column - end[0] < 2.0 * em {
            sheet.line(&[[end[0] + 2.0, end[1]], [column - 3.0, row]], Pen::new(ink, 1.0).faded(0.45));
        }
        let text = fit_label(sheet, &series.label, all, (sheet.area.right() - column) / 1.05);
        let place =
            Rect { left: column, top: row - 0.5 * em, width: 1.05 * sheet.text_width(&text), height: em };
        write(sheet, &text, place, Type::new(ink, Align::Left).bold());
        taken.push(place);
    }
    taken
}

/// Cuts a label that is too wide in the middle, to keep the word that tells it from its nearest namesake.
fn fit_label(sheet: &Sheet, label: &str, all: &[Series], width: f64) -> String {
    let mut start = 0;
    for other in all.iter().filter(|other| other.label != label && sheet.text_width(label) > width) {
        let shared = label.bytes().zip(other.label.bytes()).take_while(|(own, theirs)| own == theirs);
        for (end, (byte, _)) in (1..).zip(shared) {
            if matches!(byte, b' ' | b'=' | b'(' | b'-') {
                start = start.max(end);
            }
        }
    }
    let Some(tail) = label.get(start..).filter(|_| start > 0) else { return sheet.fit(label, width) };
    let tail = sheet.fit(tail.strip_suffix(")").unwrap_or(tail), width - sheet.theme.font());
    sheet.fit(label, width - sheet.text_width(&tail)) + &tail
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

/// Names a level guide at its end, on the side that the lines leave free, unless that place is `taken`.
pub fn draw_guide_label(sheet: &Sheet, frame: &Frame, guide: &Guide, series: &[Series], taken: &[Rect]) {
    let Some([_, [x, y]]) = guide.ends(frame).filter(|_| !guide.label.is_empty()) else { return };
    let (em, width) = (sheet.theme.font(), sheet.text_width(&guide.label));
    let above = Rect { left: x - 0.3 * em - width, top: y - 1.25 * em, width, height: em };
    let below = Rect { top: y + 0.25 * em, ..above };
    let is_crossed = |place: &Rect| {
        let mut pixels = series.iter().flat_map(|series| &series.line).map(|&point| frame.pixel(point));
        pixels.any(|[left, top]| overlap(place, &Rect { left, top, ..Rect::default() }))
    };
    let place = if is_crossed(&above) && !is_crossed(&below) { below } else { above };
    if !taken.iter().any(|other| overlap(other, &place)) {
        write(sheet, &guide.label, place, Type::new(Ink::Muted, Align::Left));
    }
}

/// Marks each note's point, and writes its text in the nearest place that is not `taken`, if there is one.
pub fn draw_notes(sheet: &Sheet, frame: &Frame, notes: &[Note], mut taken: Vec<Rect>) {
    let (plot, em) = (frame.plot, sheet.theme.font());
    for note in notes {
        let [x, y] = frame.unit(note.at);
        if y.is_nan() || !inside([x, 0.0]) {
            continue;
        }
        let [left, mut row] = plot.at([x, y.clamp(0.0, 1.0)]);
        let inwards = if y > 0.5 { 1.0 } else { -1.0 };
        if inside([x, y]) {
            sheet.dot([left, row], 3.5, note.ink, 1.0);
        } else {
            let (tip, half) = (row - inwards * 0.7 * em, 0.4 * em);
            sheet.polygon(&[[left, tip], [left + half, row], [left - half, row]], note.ink, 1.0);
            // Above the plot there is a strip for this, and below it are the ticks.
            row -= 0.7 * em;
        }
        let text = sheet.fit(&note.text, sheet.area.right() - plot.left - em);
        let (width, height) = (sheet.text_width(&text), 1.2 * em);
        let fits_right = left + 0.7 * em + width < plot.right();
        let left = if fits_right { left + 0.7 * em } else { (left - 0.7 * em - width).max(plot.left + em) };
        let first = Rect { left, top: row - height / 2.0, width, height };

        // A note on a point stays beside it. One at an edge may slide along that, but keeps clear of the curves.
        let (rows, slides) = if inside([x, y]) { (6, 1) } else { (2, 200) };
        let place = |index: i32| Rect {
            left: first.left + f64::from(index % slides) * em,
            top: first.top + f64::from(index / slides) * inwards * height,
            ..first
        };
        let is_free = |place: &Rect| {
            place.right() <= sheet.area.right() + 0.5 && !taken.iter().any(|other| overlap(other, place))
        };
        if let Some(place) = (0..rows * slides).map(place).find(is_free).filter(|_| !text.is_empty()) {
            write(sheet, &text, place, Type::new(note.ink, Align::Left));
            taken.push(place);
        }
    }
}

/// Writes over whatever lines are there.
fn write(sheet: &Sheet, text: &str, place: Rect, set: Type) {
    sheet.rect(place, Ink::Paper, 0.8);
    sheet.text(text, place.at([0.0, 0.5]), set);
}

fn overlap(a: &Rect, b: &Rect) -> bool {
    a.left < b.right() && b.left < a.right() && a.top + 0.5 < b.bottom() && b.top + 0.5 < a.bottom()
}
