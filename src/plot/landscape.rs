//! The racers' trails over a landscape's contour map.

use serde::{Deserialize, Serialize};

use super::clip::{inside, visible_runs};
use super::key::{Mark, draw_heading};
use super::layout::Layout;
use super::notes::FreeSpace;
use super::race::divergence;
use super::terrain::{Heights, Terrain, ground_colour};
use super::{Align, Axis, Chart, Figure, Frame, Image, Ink, Note, Pen, Point, Rect, Sheet, TextStyle};
use crate::number::{grouped, rounded, shortest};
use crate::problem::{Window, distance};
use crate::race::{Race, Racer};
use crate::sort::sort_by_number;

const TERRAIN_SIDE: usize = 320;
/// In pixels. A longer trail is a tangle, which dashes and dots would only thicken.
const LONGEST_TIDY_TRAIL: f64 = 5000.0;

/// One racer's path over a landscape.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Trail {
    /// The racer's name.
    pub label: String,
    /// From the start to where the racer is now.
    pub points: Vec<Point>,
    /// The step that the racer could not complete.
    pub diverged_at: Option<u64>,
}

impl Trail {
    /// One for each racer, in order.
    pub fn all_of(race: &Race) -> Vec<Self> {
        let trail = |(racer, label): (&Racer, _)| Self {
            label,
            points: Self::places(racer).map(|at| at.map(f64::from)).collect(),
            diverged_at: racer.diverged_at(),
        };
        race.racers().iter().zip(race.experiment().racer_labels()).map(trail).collect()
    }

    pub(crate) fn places(racer: &Racer) -> impl Iterator<Item = [f32; 2]> {
        let recorded = racer.history().trail().iter().filter(|point| point.step < racer.step());
        recorded.map(|point| point.at).chain(racer.weights().first_chunk().copied())
    }
}

/// A contour map of a cost over two coordinates, with the racers' trails on it.
pub struct LandscapeMap<'a> {
    /// Written above the map.
    pub title: &'a str,
    /// Gives the height at each point.
    pub landscape: &'a dyn Heights,
    /// The least that is shown: one axis grows to fill the sheet.
    pub window: Window,
    /// The lowest points, which are marked.
    pub minima: &'a [Point],
    /// In the racers' order, which gives each its colour.
    pub trails: &'a [Trail],
    /// The racer drawn over the others.
    pub on_top: usize,
}

impl Figure for LandscapeMap<'_> {
    fn draw(&self, sheet: &Sheet) {
        self.draw_race(sheet, &self.draw_ground(sheet));
    }
}

impl LandscapeMap<'_> {
    /// Draws what stays the same while a race runs, and tells where the data went.
    pub fn draw_ground(&self, sheet: &Sheet) -> Frame {
        self.draw_terrain(&self.draw_heading(sheet))
    }

    /// Writes the title and the key, and gives the sheet below them.
    pub(super) fn draw_heading<'s>(&self, sheet: &Sheet<'s>) -> Sheet<'s> {
        let racers = self
            .trails
            .iter()
            .enumerate()
            .map(|(index, it)| (Mark::Line(Pen::racer(index)), it.label.clone()));
        let minimum = (!self.minima.is_empty()).then(|| (Mark::Cross, "minimum".into()));
        let key: Vec<_> = racers.chain([(Mark::Ring, "start".into())]).chain(minimum).collect();
        draw_heading(sheet, self.title, &key)
    }

    /// Draws the axes, the shades, the contours and their scale.
    pub(super) fn draw_terrain(&self, whole: &Sheet) -> Frame {
        let (area, theme, names) = (whole.area, whole.theme, self.landscape.axis_names());
        let axes = |window: Window| {
            let axis = |axis| Axis { range: Some(window.range(axis)), ..Axis::linear(names[axis]) };
            Chart { x: axis(0), y: axis(1), ..Chart::default() }
        };
        let beside_scale = |number_width: f64| {
            let sheet = whole.part(Rect { width: area.width - number_width, ..area });
            let room = Layout::new(&axes(self.window), &sheet).frame.plot;
            let window = self.landscape.shown(self.window, room.width / room.height);
            (sheet, window, Terrain::new(self.landscape, window, TERRAIN_SIDE))
        };
        // The scale's numbers come from the terrain, whose shape depends on the room that they leave.
        let usual = 3.4 * theme.font();
        let first = beside_scale(usual);
        let widths = first.2.levels.iter().map(|&level| whole.regular().width(&level_text(level)));
        let needed = widths.fold(usual, f64::max);
        let (sheet, window, terrain) = if needed > usual { beside_scale(needed) } else { first };
        let backdrop = Some(terrain.image(theme, |shade| ground_colour(theme, shade)));
        let frame = Chart { backdrop, ..axes(window) }.plot(&sheet);
        for contour in &terrain.contours {
            let line = thinned(contour.iter().map(|&point| frame.plot.at(point)), 2.5);
            sheet.line(&line, Pen::new(Ink::Muted, 0.75).faded(0.45));
        }
        draw_scale(whole, frame.plot, &terrain);
        frame
    }

    /// Draws the trails, the start and the minima over a map that is already in `frame`.
    pub fn draw_race(&self, sheet: &Sheet, frame: &Frame) {
        let mut order: Vec<_> = self.trails.iter().enumerate().rev().collect();
        sort_by_number(&mut order, |&(index, _)| f64::from(index == self.on_top));
        let notes: Vec<Note> =
            order.iter().filter_map(|&(index, it)| draw_trail(sheet, frame, index, it)).collect();
        let place = |at: Point| Some(frame.unit(at)).filter(|&it| inside(it)).map(|it| frame.plot.at(it));
        for (index, trail) in order {
            if let Some(head) = trail.points.last().copied().and_then(place) {
                sheet.dot(head, 6.0, Ink::Paper, 1.0);
                sheet.dot(head, 4.8, Ink::Racer(index), 1.0);
            }
        }
        self.minima.iter().copied().filter_map(place).for_each(|at| Mark::Cross.draw(sheet, at));
        place(self.landscape.start()).inspect(|&at| Mark::Ring.draw(sheet, at));
        FreeSpace::new(sheet, frame, Vec::new(), &[]).draw_notes(&notes);
    }

    /// What the map shows, for a reader who cannot see it.
    pub(crate) fn description(&self) -> String {
        let point = |at: Point| {
            // What is left of a search's last digits would read as a tiny number.
            let [x, y] = at.map(|value| rounded(if value.abs() < 1e-6 { 0.0 } else { value }, 3));
            format!("({x}, {y})")
        };
        let minima: Vec<String> = self.minima.iter().copied().map(point).collect();
        let lowest = match minima.as_slice() {
            [] => "No minimum was found.".into(),
            all => format!("The lowest ground is at {}.", all.join(" and ")),
        };
        let racers = self.trails.iter().filter_map(|trail| match trail.diverged_at {
            Some(step) => Some(format!("{} diverged at step {}.", trail.label, grouped(step))),
            None => Some(format!("{} is at {}.", trail.label, point(*trail.points.last()?))),
        });
        let start = format!("The start is {}.", point(self.landscape.start()));
        [start, lowest].into_iter().chain(racers).collect::<Vec<_>>().join(" ")
    }
}

/// Draws the stretches that lie on the map. If the racer is no longer to be seen, gives a note where it left.
fn draw_trail(sheet: &Sheet, frame: &Frame, index: usize, trail: &Trail) -> Option<Note> {
    let (ink, units) = (Ink::Racer(index), trail.points.iter().map(|&at| frame.unit(at)).collect::<Vec<_>>());
    let runs = visible_runs(&units);
    let lines: Vec<_> =
        runs.iter().map(|run| thinned(run.iter().map(|&at| frame.plot.at(at)), 1.0)).collect();
    let length: f64 = lines.iter().flat_map(|line| line.windows(2)).map(|it| distance(it[0], it[1])).sum();
    let is_tidy = length < LONGEST_TIDY_TRAIL;
    // The longer a tangle, the fainter, so that other trails show through it.
    let opacity = (4.0 * LONGEST_TIDY_TRAIL / length).clamp(0.15, 0.7);
    for line in &lines {
        sheet.line(line, Pen::new(ink, if is_tidy { 1.0 } else { 0.5 }).faded(opacity));
        if is_tidy {
            sheet.line(line, Pen::racer(index));
        }
    }
    // Where steps are long enough to tell apart, each gets a dot.
    for step in units.windows(2).filter(|step| is_tidy && inside(step[1])) {
        if distance(frame.plot.at(step[0]), frame.plot.at(step[1])) > 7.0 * sheet.theme.weight() {
            sheet.dot(frame.plot.at(step[1]), 2.2, ink, 1.0);
        }
    }

    let head = *units.last()?;
    let text = match trail.diverged_at {
        Some(step) => divergence(&trail.label, step),
        None if inside(head) => return None,
        None => format!("{}, off the map", trail.label),
    };
    let [x, y] =
        runs.last().and_then(|run| run.last()).unwrap_or(&head).map(|share| share.clamp(0.002, 0.998));
    Some(Note { at: [frame.x.value(x), frame.y.value(y)], text, ink })
}

/// Leaves out each point that is within `gap` pixels of the last one kept, apart from the end.
fn thinned(points: impl ExactSizeIterator<Item = Point>, gap: f64) -> Vec<Point> {
    let (count, mut kept) = (points.len(), Vec::<Point>::new());
    for (number, point) in (1..).zip(points) {
        if number == count || kept.last().is_none_or(|&last| distance(last, point) >= gap) {
            kept.push(point);
        }
    }
    kept
}

/// The shades as a bar beside the plot, with the contours' heights.
fn draw_scale(sheet: &Sheet, plot: Rect, terrain: &Terrain) {
    const SHADES: usize = 64;
    let (em, levels) = (sheet.theme.font(), &terrain.levels);
    if terrain.has_gaps() {
        // On the row of the axis's name, to the right of that.
        let [right, top] = [sheet.area.right() - 0.3 * em, plot.bottom() + 1.9 * em];
        let text = sheet.regular().wrap("hatched: no value", right - plot.at([0.5; 2])[0] - em, 1);
        sheet.block(&text, [right, top], Ink::Muted, Align::Right);
    }
    if levels.is_empty() || plot.height < 3.0 * em {
        return;
    }
    let bar = Rect {
        left: plot.right() + 0.7 * em,
        top: plot.top + 1.4 * em,
        width: 0.7 * em,
        height: plot.height - 1.4 * em,
    };
    let pixels = (0..SHADES).rev().map(|it| ground_colour(sheet.theme, it as f32 / SHADES as f32)).collect();
    sheet.image(bar, &Image { width: 1, height: SHADES, pixels });
    let set = TextStyle::new(Ink::Muted, Align::Left);
    sheet.text("cost", [bar.left, plot.top + 0.5 * em], set);
    let stride = (1.6 * em * (levels.len() + 1) as f64 / bar.height).ceil().max(1.0) as usize;
    for (number, &level) in (1_u32..).zip(levels).step_by(stride) {
        let [x, y] = bar.at([1.0, f64::from(number) / (levels.len() + 1) as f64]);
        sheet.line(&[[bar.left, y], [x, y]], Pen::new(Ink::Muted, 0.75));
        let text = level_text(level);
        if x + 0.3 * em + sheet.regular().width(&text) <= sheet.area.right() {
            sheet.text(&text, [x + 0.3 * em, y], set);
        }
    }
}

fn level_text(level: f64) -> String {
    if level.abs() < 1e5 { shortest(level) } else { format!("{level:e}") }
}
