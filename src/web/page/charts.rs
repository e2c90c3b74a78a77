//! The cost and r charts on their canvases, and reading values off them.

use serde::{Deserialize, Serialize};
use tsify::Tsify;
use web_sys::HtmlCanvasElement;

use super::canvas;
use super::pace::Pace;
use super::stopwatch::Stopwatch;
use crate::experiment::Experiment;
use crate::plot::race::{Along, CostView, cost_chart, ratio_chart};
use crate::plot::{Chart, Frame, Theme};
use crate::web::lab::options::ViewOptions;
use crate::web::lab::session::Lab;

/// For each chart, how many times as long as it took to draw it rests while the race moves.
const REST_FACTOR: [f64; 2] = [4.0, 12.0];

#[derive(Clone, Copy, PartialEq, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum ChartName {
    Cost,
    Ratio,
}

#[derive(Default)]
pub struct Charts {
    stopwatch: Stopwatch,
    /// The experiment that the stopwatch has timed.
    timed: Experiment,
    panels: [Panel; 2],
}

#[derive(Default)]
struct Panel {
    canvas: Option<HtmlCanvasElement>,
    pace: Pace,
    shown: Option<(Chart, Frame)>,
}

impl Charts {
    pub fn attach(&mut self, name: ChartName, canvas: HtmlCanvasElement) {
        let panel = &mut self.panels[name as usize];
        (panel.canvas, panel.pace) = (Some(canvas), Pace::default());
    }

    pub fn follow(&mut self, lab: &Lab) {
        if self.timed != *lab.race.experiment() {
            (self.stopwatch, self.timed) = (Stopwatch::default(), lab.race.experiment().clone());
        }
    }

    pub fn mark_stale(&mut self) {
        self.panels.iter_mut().for_each(|panel| panel.pace.mark_stale());
    }

    /// A chart as the page shows it.
    pub fn chart(&self, lab: &Lab, name: ChartName) -> Chart {
        let steps = lab.race.experiment().steps;
        let until = if lab.system.less_motion { steps } else { lab.playback.window(steps) };
        if name == ChartName::Ratio {
            return ratio_chart(&lab.race, lab.selected_place(), until);
        }
        let along = match lab.options.along.clone() {
            Along::Seconds(_) => Along::Seconds(self.stopwatch.seconds.clone()),
            along => along,
        };
        let ViewOptions { costs, log, .. } = lab.options;
        let narrow = self.panels[0].canvas.as_ref().is_some_and(|canvas| canvas.client_width() < 560);
        cost_chart(
            &lab.race,
            &CostView { along, costs, log, until: Some(until), ghosts: &lab.ghosts, narrow },
        )
    }

    /// Times a racer if the cost chart needs that, and gives whether it did.
    pub fn time_racers(&mut self, lab: &Lab) -> bool {
        let needed = matches!(lab.options.along, Along::Seconds(_))
            && self.stopwatch.seconds.len() < lab.race.racers().len();
        if needed {
            self.stopwatch.run(&lab.race);
            self.mark_stale();
        }
        needed
    }

    pub fn draw(&mut self, lab: &Lab, moving: bool) {
        for name in [ChartName::Cost, ChartName::Ratio] {
            let index = name as usize;
            let Some(canvas) = self.panels[index].canvas.clone() else { continue };
            let mut pace = std::mem::take(&mut self.panels[index].pace);
            pace.draw(moving, REST_FACTOR[index], || {
                self.panels[index].shown = canvas::draw(&canvas, lab.theme(), |sheet| {
                    let chart = self.chart(lab, name);
                    let frame = chart.plot(sheet);
                    (chart, frame)
                });
            });
            self.panels[index].pace = pace;
        }
    }

    /// How far across a chart's plot a pixel is, from 0 to 1.
    pub fn share(&self, name: ChartName, x: f64) -> Option<f64> {
        let (_, frame) = self.panels[name as usize].shown.as_ref()?;
        Some(((x - frame.plot.left) / frame.plot.width).clamp(0.0, 1.0))
    }

    /// The plotted values nearest to `share` of the way across a chart, if it has any.
    pub fn read(&self, name: ChartName, share: f64, theme: Theme) -> Option<Readout> {
        let (chart, frame) = self.panels[name as usize].shown.as_ref()?;
        let reading = chart.read(frame.x.value(share))?;
        let value = |(name, ink, value)| ReadValue { name, value, colour: theme.hex(ink) };
        Some(Readout {
            x: frame.pixel([reading.x, 0.0])[0],
            top: frame.plot.top,
            height: frame.plot.height,
            heading: reading.heading,
            values: reading.values.into_iter().map(value).collect(),
        })
    }
}

/// A chart's values at one place, and the pixels of the line that marks it.
#[derive(Serialize, Tsify)]
pub struct Readout {
    x: f64,
    top: f64,
    height: f64,
    heading: String,
    values: Vec<ReadValue>,
}

#[derive(Serialize, Tsify)]
struct ReadValue {
    name: String,
    value: String,
    colour: String,
}
