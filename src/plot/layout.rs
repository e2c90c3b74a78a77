//! Divides a sheet between a chart's plot and the text around it, and writes that text.

use super::font::{Block, LINE_HEIGHT};
use super::key::{Heading, Mark};
use super::labels::EndLabels;
use super::{Align, Chart, Frame, Ink, Pen, Rect, Series, Sheet, TextStyle};

/// Above the plot, for notes on what is off the scale. Lengths are in ems.
const STRIP: f64 = 1.4;
/// Below the plot, for its ticks.
const TICK_ROW: f64 = 2.0;
/// At the left, for the upright name of the axis.
const AXIS_NAME: f64 = 1.5;
/// The least that names at the lines' ends should leave across, for the plot and its upright axis.
const NARROWEST: f64 = 15.0;

pub struct Layout {
    pub frame: Frame,
    /// Nothing if the lines are named in the heading's key.
    pub end_labels: Option<EndLabels>,
    heading: Heading,
    x_name: Block,
    x_ticks: Vec<(f64, String)>,
    y_ticks: Vec<(f64, Block)>,
}

impl Layout {
    pub fn new(chart: &Chart, sheet: &Sheet) -> Self {
        let (area, em) = (sheet.area, sheet.theme.font());
        let points = || {
            let corners = chart.cells.iter().flat_map(|cell| cell.corners);
            chart.series.iter().flat_map(Series::points).chain(corners)
        };
        let has_dots = chart.series.iter().any(|series| !series.dots.is_empty());
        let x = chart.x.scale(&mut points().map(|[x, _]| x), if has_dots { 0.03 } else { 0.0 });
        let y = chart.y.scale(&mut points().map(|[_, y]| y), if chart.cells.is_empty() { 0.05 } else { 0.0 });

        let x_name = sheet.regular().wrap(&chart.x.label, area.width - em, 2);
        let bottom = area.bottom() - TICK_ROW * em - x_name.height();
        let (heading, end_labels) = name_lines(chart, sheet, bottom - area.top - STRIP * em);
        let top = area.top + heading.height() + STRIP * em;
        let height = (bottom - top).max(1.0);

        let y_ticks = tick_blocks(sheet, &chart.y.ticks(y, (height / (2.4 * em)) as usize), height);
        // A floor under the ticks' width stops the plot from jittering while a race changes them.
        let tick_room = y_ticks.iter().map(|(_, text)| text.width()).fold(2.3 * em, f64::max);
        let left =
            area.left + tick_room + 0.9 * em + if chart.y.label.is_empty() { 0.0 } else { AXIS_NAME * em };
        let label_room = end_labels.as_ref().map_or(0.0, EndLabels::width) + 1.3 * em;
        let width = (area.right() - left - label_room.max(2.0 * em)).max(1.0);
        let x_ticks = chart.x.ticks(x, (width / (5.5 * em)) as usize);
        let frame = Frame { plot: Rect { left, top, width, height }, x, y };
        Self { frame, end_labels, heading, x_name, x_ticks, y_ticks }
    }

    /// Draws the heading, the grid and both axes. A tick's text is left out if it would touch the one before.
    pub fn draw(&self, chart: &Chart, sheet: &Sheet) {
        let (area, plot, em) = (sheet.area, self.frame.plot, sheet.theme.font());
        let (grid, rule) = (Pen::new(Ink::Grid, 1.0), Pen::new(Ink::Muted, 1.0).faded(0.6));
        let centred = TextStyle::new(Ink::Muted, Align::Centre);
        let mut written = Rect::default();
        for (value, text) in &self.y_ticks {
            let [_, y] = plot.at([0.0, self.frame.y.share(*value)]);
            if chart.backdrop.is_none() {
                sheet.line(&[[plot.left, y], [plot.right(), y]], grid);
            }
            let row = Rect { top: y - text.height() / 2.0, height: text.height(), ..area };
            if !row.overlaps(&written) {
                sheet.block(text, [plot.left - 0.6 * em, row.top], Ink::Muted, Align::Right);
                written = row;
            }
        }
        let mut taken = area.left;
        for (value, text) in &self.x_ticks {
            let [x, y] = plot.at([self.frame.x.share(*value), 0.0]);
            sheet.line(&[[x, y], [x, y + 0.3 * em]], rule);
            let half = sheet.regular().width(text) / 2.0;
            let x = x.min(area.right() - half);
            if x - half >= taken {
                sheet.text(text, [x, y + 1.2 * em], centred);
                taken = x + half + 0.4 * em;
            }
        }
        sheet.line(&[plot.at([0.0, 0.0]), plot.at([1.0, 0.0])], rule);

        let ([middle_x, middle_y], half) = (plot.at([0.5, 0.5]), self.x_name.width() / 2.0);
        let at = [middle_x.min(area.right() - half).max(area.left + half), plot.bottom() + 1.9 * em];
        sheet.block(&self.x_name, at, Ink::Muted, Align::Centre);
        // A short axis gives up a remark such as "(log scale)" before its name is cut.
        let (name, room) = (chart.y.label.as_str(), plot.height + 1.2 * em);
        let without_remark = name.split_once(" (").filter(|_| sheet.regular().width(name) > room);
        for name in sheet.regular().wrap(without_remark.map_or(name, |(name, _)| name), room, 1).lines {
            sheet.text(&name, [area.left + 0.9 * em, middle_y], TextStyle { upright: true, ..centred });
        }
        self.heading.draw(sheet);
    }
}

/// Lines are named at their ends, unless only a key has room for the names and leaves room for the plot.
/// `height` is for heading and plot.
fn name_lines(chart: &Chart, sheet: &Sheet, height: f64) -> (Heading, Option<EndLabels>) {
    let title = Heading::new(sheet, &chart.title, &[]);
    let at_ends = EndLabels::new(sheet, &chart.series, height - title.height());
    let leaves_room =
        |labels: &EndLabels| sheet.area.width - labels.width() >= NARROWEST * sheet.theme.font();
    if at_ends.as_ref().is_some_and(|labels| labels.are_whole() && leaves_room(labels)) {
        return (title, at_ends);
    }
    let named = chart.series.iter().filter(|series| !series.label.is_empty());
    let key: Vec<_> = named.map(|series| (Mark::Line(series.pen), series.label.clone())).collect();
    let with_key = Heading::new(sheet, &chart.title, &key);
    if with_key.has_whole_key() || at_ends.is_none() { (with_key, None) } else { (title, at_ends) }
}

/// The upright axis's ticks, which may be names, in as many lines as their spacing allows.
fn tick_blocks(sheet: &Sheet, ticks: &[(f64, String)], height: f64) -> Vec<(f64, Block)> {
    let names: Vec<&str> = ticks.iter().map(|(_, text)| text.as_str()).collect();
    let lines = (height / ticks.len() as f64 / (LINE_HEIGHT * sheet.theme.font())).clamp(1.0, 3.0) as usize;
    let block = |text| sheet.regular().wrap_name(text, &names, 0.35 * sheet.area.width, lines);
    ticks.iter().map(|(value, text)| (*value, block(text))).collect()
}
