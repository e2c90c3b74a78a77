//! A network's own landscape: the map of a plane of weights, beside the cost along a line.

use super::key::draw_heading;
use super::{Align, Axis, Chart, Figure, Heights, Ink, LandscapeMap, Note, Pen, Point, Series, Sheet, Trail};
use crate::problem::Window;
use crate::race::{ProjectedTrail, Through, WeightPlane};

/// The straight line, on the map and on its chart.
const LINE: Pen = Pen::new(Ink::Text, 1.2);

/// A [`WeightPlane`], drawn.
pub struct WeightPlaneFigure<'a> {
    /// It may be empty.
    pub title: &'a str,
    /// What is drawn.
    pub plane: &'a WeightPlane,
    /// Whether the plane's note stands beneath it, as it must where no text goes with the figure.
    pub with_note: bool,
}

impl Heights for WeightPlane {
    fn height(&self, at: Point) -> f64 {
        self.cost_at(at)
    }

    fn start(&self) -> Point {
        self.trails[self.through.racers()[0]].places[0]
    }

    fn axis_names(&self) -> [&str; 2] {
        match self.through {
            Through::Racers(_) => ["distance in weights", "distance across"],
            Through::Path(_) => ["first main direction", "second main direction"],
        }
    }

    /// Only the window was measured, so it is stretched to fit.
    fn shown(&self, window: Window, _: f64) -> Window {
        window
    }
}

impl Figure for WeightPlaneFigure<'_> {
    fn draw(&self, sheet: &Sheet) {
        let (sheet, em) = (draw_heading(sheet, self.title, &[]), sheet.theme.font());
        let mut area = sheet.area;
        if self.with_note {
            let note = sheet.regular().wrap(&self.plane.note(), area.width - em, 4);
            area.height -= note.height() + 0.4 * em;
            sheet.block(&note, [area.left + 0.5 * em, area.bottom()], Ink::Muted, Align::Left);
        }
        let trail =
            |it: &ProjectedTrail| Trail { label: it.caption(), points: it.places.clone(), diverged_at: None };
        let trails: Vec<Trail> = self.plane.trails.iter().map(trail).collect();
        let on_top = self.plane.through.racers()[0];
        let map = LandscapeMap {
            title: "",
            landscape: self.plane,
            window: self.plane.window,
            minima: &[],
            trails: &trails,
            on_top,
        };
        let area = map.draw_heading(&sheet.part(area)).area;
        let [left, right] =
            if area.width > 1.2 * area.height { area.cut_down(0.64) } else { area.cut_across(0.64) };
        let frame = map.draw_terrain(&sheet.part(left));
        sheet.line(&self.ends().map(|(at, _)| frame.pixel(at)), LINE.dashed());
        map.draw_race(&sheet.part(left), &frame);
        self.line_chart().draw(&sheet.part(right));
    }
}

impl WeightPlaneFigure<'_> {
    /// The line's two ends on the map, each with its ink.
    fn ends(&self) -> [(Point, Ink); 2] {
        let head = |racer: usize| {
            let places = &self.plane.trails[racer].places;
            (places[places.len() - 1], Ink::Racer(racer))
        };
        match self.plane.through {
            Through::Racers(pair) => pair.map(head),
            Through::Path(racer) => [(self.plane.start(), Ink::Text), head(racer)],
        }
    }

    fn line_chart(&self) -> Chart {
        let (costs, [from, to]) = (&self.plane.line, self.plane.line_ends());
        let last = costs.len() - 1;
        let line: Vec<Point> =
            costs.iter().enumerate().map(|(point, &cost)| [point as f64 / last as f64, cost]).collect();
        let mark = |(at, (_, ink))| Note { at, text: String::new(), ink };
        Chart {
            x: Axis {
                ticks: [(0.0, "0"), (0.5, "0.5"), (1.0, "1")].map(|(at, text)| (at, text.into())).into(),
                ..Axis::linear(&format!("straight from {from} to {to}")).between(-0.04, 1.04)
            },
            y: Axis::linear("cost"),
            notes: [line[0], line[last]].into_iter().zip(self.ends()).map(mark).collect(),
            series: vec![Series::line("", Pen { width: 2.0, ..LINE }, line)],
            ..Chart::default()
        }
    }
}
