//! A race at any of its steps, on axes that hold still from the first to the last.

use super::key::Heading;
use super::race::{CostView, cost_chart_on, race_title};
use super::view::{Breakdown, ViewOptions};
use super::{
    Align, Axis, Chart, Figure, Frame, Gallery, Ink, LandscapeMap, Rect, Series, Sheet, TextStyle, Trail,
};
use crate::number::{excerpt, grouped};
use crate::problem::{Problem, Relief};
use crate::race::{Measure, Race};
use crate::{Result, refuse, suggestion};

/// The multiply-adds that one racer's map may take in one frame: about 15 ms.
const MAP_WORK: u64 = 300_000_000;

/// What an animation shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Parts {
    cost: bool,
    measures: bool,
    maps: bool,
}

impl Parts {
    /// Reads a list such as `cost,maps`. `charts` is `cost,measure`, and on a landscape the `maps` are the `trails`.
    pub fn parse(list: &str) -> Result<Self> {
        const NAMES: [&str; 6] = ["all", "charts", "cost", "measure", "maps", "trails"];
        let names: Vec<String> = list.split(',').map(|name| name.trim().to_lowercase()).collect();
        if let Some(name) = names.iter().find(|name| !NAMES.contains(&name.as_str())) {
            refuse!("`{}` is not one of {}.{}", excerpt(name), NAMES.join(", "), suggestion(name, NAMES));
        }
        let has =
            |wanted: [&str; 2]| names.iter().any(|name| name == "all" || wanted.contains(&name.as_str()));
        Ok(Self {
            cost: has(["cost", "charts"]),
            measures: has(["measure", "charts"]),
            maps: has(["maps", "trails"]),
        })
    }

    /// The cost and the maps, and the charts of `measures` if there are any to show.
    pub(crate) fn usual(measures: bool) -> Self {
        Self { cost: true, measures, maps: true }
    }

    /// The least width and height at which they can be read, in ems.
    pub(crate) fn least_size(self) -> [f64; 2] {
        if self.maps && (self.cost || self.measures) { [36.0, 27.0] } else { [20.0, 15.0] }
    }

    /// Whether there is a chart of r or of another measure.
    pub(crate) fn has_measures(self) -> bool {
        self.measures
    }
}

/// What every frame of one race shares.
pub(crate) struct Film {
    title: String,
    view: ViewOptions,
    /// Each chart as it ends.
    charts: Vec<(Subject, Chart)>,
    stage: Option<Stage>,
    /// The widest that the step counter gets.
    counter: String,
}

enum Subject {
    Cost,
    /// r, unless there is another.
    Measure(Option<Measure>),
}

enum Stage {
    Maps(Box<Gallery>),
    /// With where the ground was drawn.
    Landscape(Relief, Option<Frame>),
}

impl Film {
    /// The film of a race that stands at its last frame, for a sheet of `size` pixels.
    pub fn new(race: &Race, view: ViewOptions, parts: Parts, title: Option<&str>, size: [u32; 2]) -> Self {
        let mut measures: Vec<_> =
            race.watched().iter().map(|it| Some(it.clone()).filter(|it| it.name != "r")).collect();
        if measures.is_empty() {
            measures.push(None);
        }
        let measures = measures.into_iter().filter(|_| parts.measures).map(Subject::Measure);
        let subjects: Vec<Subject> =
            parts.cost.then_some(Subject::Cost).into_iter().chain(measures).collect();
        let stage = parts.maps.then(|| match race.problem() {
            Problem::Learning(learning) => {
                // No map is wider than its even share of the area that they have.
                let count = view.enlarged.map_or(race.racers().len(), |_| 1) as u32 + 1;
                let side = (size[0] * size[1] / count / if subjects.is_empty() { 1 } else { 2 }).isqrt();
                let columns = learning.map_inputs(view.plane, view.maps);
                Stage::Maps(Box::new(Gallery::with_detail(learning, columns, side as usize, MAP_WORK)))
            }
            Problem::Landscape(it) => Stage::Landscape(Relief::of(race.experiment().problem.kind, it), None),
        });
        let title = title.map_or_else(|| race_title(race), String::from);
        let counter = counter(race).replace(|letter: char| letter.is_ascii_digit(), "4");
        let mut film = Self { title, view, charts: Vec::new(), stage, counter };
        film.charts = subjects.into_iter().map(|subject| film.ending(race, subject)).collect();
        film
    }

    /// Draws what is the same in every frame. It comes before [`Self::draw_step`].
    pub fn draw_backdrop(&mut self, sheet: &Sheet, race: &Race) {
        self.heading(sheet).draw(sheet);
        let (_, stage) = self.places(sheet, race);
        let frame = self.with_landscape(race, |map| map.draw_ground(&sheet.part(stage)));
        if let Some(Stage::Landscape(_, ground)) = &mut self.stage {
            *ground = frame;
        }
    }

    /// Draws the race as it stands, over the backdrop.
    pub fn draw_step(&mut self, sheet: &Sheet, race: &Race) {
        sheet.text(&counter(race), self.counter_place(sheet), TextStyle::new(Ink::Text, Align::Left));
        let (places, stage) = self.places(sheet, race);
        for ((subject, ending), place) in self.charts.iter().zip(places) {
            let mut chart = self.chart(race, subject, Some(&ending.y));
            // A line that has yet to begin keeps the room for its name, so that the plot keeps its width.
            let to_come = ending.series.iter().skip(chart.series.len());
            chart.series.extend(to_come.map(|series| Series::line(&series.label, series.pen, Vec::new())));
            Chart { title: ending.title.clone(), x: ending.x.clone(), y: ending.y.clone(), ..chart }
                .draw(&sheet.part(place));
        }
        match &mut self.stage {
            Some(Stage::Maps(gallery)) => {
                gallery.show_race(race, self.view.enlarged);
                gallery.draw(&sheet.part(stage));
            }
            &mut Some(Stage::Landscape(_, Some(frame))) => {
                self.with_landscape(race, |map| map.draw_race(&sheet.part(stage), &frame));
            }
            _ => {}
        }
    }

    fn chart(&self, race: &Race, subject: &Subject, axis: Option<&Axis>) -> Chart {
        let ViewOptions { ref timeline, costs, log, .. } = self.view;
        match subject {
            Subject::Cost => {
                let (timeline, target) = (timeline.clone(), self.view.target_in(race));
                cost_chart_on(race, &CostView { timeline, costs, log, target, ..CostView::default() }, axis)
            }
            Subject::Measure(measure) => self.view.second_chart(race, measure.as_ref(), timeline),
        }
    }

    /// A chart at the last frame, with a title where its lines do not say whose they are.
    fn ending(&self, race: &Race, subject: Subject) -> (Subject, Chart) {
        let (mut chart, label) =
            (self.chart(race, &subject, None), &race.experiment().racer_labels()[self.view.selected]);
        match &subject {
            Subject::Cost => {}
            Subject::Measure(None) => chart.title = format!("r of {label}"),
            Subject::Measure(Some(measure)) => {
                chart.title = race.left_out(measure).unwrap_or_default();
                match self.view.breakdown {
                    Breakdown::Layer if measure.has_layers => chart.title.clone_from(label),
                    // This chart shows one moment, so its last axis would not hold the earlier ones.
                    Breakdown::Depth if measure.has_layers => {
                        let readings =
                            race.racers().iter().flat_map(|racer| racer.history().readings(measure));
                        let lines: Vec<Vec<f64>> = readings.map(|reading| reading.layers.to_vec()).collect();
                        chart.y = Axis::fitted(&measure.title, &lines, None);
                    }
                    _ => {}
                }
            }
        }
        (subject, chart)
    }

    fn with_landscape<R>(&self, race: &Race, use_map: impl FnOnce(LandscapeMap) -> R) -> Option<R> {
        let (Some(Stage::Landscape(relief, _)), Some(landscape)) = (&self.stage, race.problem().landscape())
        else {
            return None;
        };
        let (window, trails) = (relief.window_with_start(landscape), &Trail::all_of(race));
        Some(use_map(LandscapeMap {
            title: "",
            landscape,
            window,
            minima: &relief.minima,
            trails,
            on_top: self.view.selected,
        }))
    }

    fn heading(&self, sheet: &Sheet) -> Heading {
        let width = self.counter_place(sheet)[0] - sheet.area.left;
        Heading::new(&sheet.part(Rect { width, ..sheet.area }), &self.title, &[])
    }

    /// At the right of the title's first line.
    fn counter_place(&self, sheet: &Sheet) -> [f64; 2] {
        let em = sheet.theme.font();
        [sheet.area.right() - sheet.regular().width(&self.counter) - em, sheet.area.top + 1.1 * em]
    }

    /// Where each chart goes, and where the maps do: below the charts, or to their left if it is a landscape.
    fn places(&self, sheet: &Sheet, race: &Race) -> (Vec<Rect>, Rect) {
        let heading = self.heading(sheet).height();
        let [_, body] = sheet.area.cut_across(heading.max(2.0 * sheet.theme.font()) / sheet.area.height);
        let [charts, stage] = match self.stage {
            _ if self.charts.is_empty() => [body; 2],
            None => [body; 2],
            Some(Stage::Landscape(..)) if body.width > 1.3 * body.height => {
                let [stage, charts] = body.cut_down(0.55);
                [charts, stage]
            }
            Some(Stage::Maps(_)) if race.racers().len() <= 5 => body.cut_across(0.53),
            Some(_) => body.cut_across(0.45),
        };
        let count = self.charts.len();
        let columns = ((count as f64 * charts.width / charts.height / 1.6).sqrt().round() as usize)
            .clamp(1, count.max(1));
        let places = match (count, columns) {
            (2, 2) => charts.cut_down(0.58).into(),
            _ => (0..count).map(|index| charts.cell(index, columns, count.div_ceil(columns))).collect(),
        };
        (places, stage)
    }
}

fn counter(race: &Race) -> String {
    format!("step {}", grouped(race.step()))
}
