//! The cost chart and the measure's chart on their canvases, and reading values off them.

use serde::{Deserialize, Serialize};
use tsify::Tsify;
use web_sys::HtmlCanvasElement;

use super::canvas;
use super::pace::Pace;
use super::stopwatch::Stopwatch;
use crate::experiment::Experiment;
use crate::number::{rounded, shortest};
use crate::plot::race::{CostView, cost_chart};
use crate::plot::view::ViewOptions;
use crate::plot::{Along, Chart, Frame, Theme, Timeline};
use crate::web::lab::session::Lab;

/// For each chart, how many times as long as it took to draw it rests while the race moves.
const REST_FACTOR: [f64; 2] = [4.0, 12.0];

#[derive(Clone, Copy, PartialEq, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum ChartName {
    Cost,
    /// The second chart, whose measure is r unless another is chosen.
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
        let (race, timeline) = (&lab.race, self.timeline(lab));
        let ViewOptions { costs, log, ref measure, .. } = lab.options;
        match name {
            ChartName::Cost => {
                let narrow = self.panels[0].canvas.as_ref().is_some_and(|canvas| canvas.client_width() < 560);
                cost_chart(
                    race,
                    &CostView { timeline, costs, log, target: lab.target(), ghosts: &lab.ghosts, narrow },
                )
            }
            ChartName::Ratio => lab.options.second_chart(race, measure.as_ref(), &timeline),
        }
    }

    fn timeline(&self, lab: &Lab) -> Timeline {
        let (mut timeline, steps) = (lab.options.timeline.clone(), lab.race.experiment().steps);
        timeline.until = (!lab.system.less_motion).then(|| lab.playback.window(steps));
        if let Along::Seconds(seconds) = &mut timeline.along {
            seconds.clone_from(&self.stopwatch.seconds);
        }
        timeline
    }

    /// The `view.zoom` for the part between two shares of the way across a chart; nothing for the whole race.
    pub fn range(&self, lab: &Lab, name: ChartName, shares: [f64; 2]) -> Option<String> {
        let (chart, frame) = self.panels[name as usize].shown.as_ref()?;
        let range = self.timeline(lab).zoom_to(&lab.race, shares.map(|share| frame.x.value(share)))?;
        let [from, to] = range.map(|end| if chart.x.whole { shortest(end) } else { rounded(end, 6) });
        (from != to).then(|| format!("{from},{to}"))
    }

    /// Times a racer if the cost chart needs that, and gives whether it did.
    pub fn time_racers(&mut self, lab: &Lab) -> bool {
        let needed = matches!(lab.options.timeline.along, Along::Seconds(_))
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
