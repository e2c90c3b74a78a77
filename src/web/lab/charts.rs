//! The cost and r charts on their canvases, and reading values off them.

use magrad::experiment::Link;
use magrad::number::excerpt;
use magrad::plot::race::{Along, CostView, Costs, Ghost, cost_chart, ratio_chart};
use magrad::plot::{Chart, Frame, Ink, Theme};
use magrad::web::{canvas, json};
use magrad::{Result, refuse};
use serde::Serialize;
use wasm_bindgen::prelude::wasm_bindgen;
use web_sys::HtmlCanvasElement;

use crate::frame::now;
use crate::session::{Lab, change, with};
use crate::stopwatch::Stopwatch;

/// While the race moves, a chart rests this many times as long as it took to draw.
const REST_FACTOR: [f64; 2] = [4.0, 12.0];

/// What the link's `view.*` keys ask of the charts and maps.
#[derive(Clone, Debug, Default)]
pub struct ViewOptions {
    along: Along,
    costs: Costs,
    log: Option<bool>,
    /// The two input columns of the maps, from 0.
    pub plane: Option<[usize; 2]>,
}

impl ViewOptions {
    pub fn of(link: &Link) -> Result<Self> {
        let choice = |key: &str, names: [&str; 3]| -> Result<usize> {
            let Some(given) = link.extra(key) else { return Ok(0) };
            match names.iter().position(|&name| name == given) {
                Some(place) => Ok(place),
                None => refuse!("{key}: `{}` is not one of {}", excerpt(given), names.join(", ")),
            }
        };
        let column = |text: &str| text.parse::<usize>().ok()?.checked_sub(1);
        let columns = |text: &str| text.split_once(',').and_then(|(x, y)| Some([column(x)?, column(y)?]));
        let plane = match link.extra("view.pair").map(columns) {
            Some(None) => refuse!("view.pair: it takes two column numbers from 1, as in 1,3"),
            plane => plane.flatten(),
        };
        let along = [Along::Steps, Along::Gradients, Along::Seconds(Vec::new())];
        Ok(Self {
            along: along[choice("view.x", ["steps", "gradients", "seconds"])?].clone(),
            costs: [Costs::Training, Costs::Test, Costs::Both]
                [choice("view.cost", ["train", "test", "both"])?],
            log: [None, Some(false), Some(true)][choice("view.scale", ["auto", "linear", "log"])?],
            plane,
        })
    }
}

#[derive(Default)]
pub struct Charts {
    /// The race or the view has changed since the last frame.
    pub stale: bool,
    /// The racer whose r is shown.
    pub selected: usize,
    ghosts: Vec<Ghost>,
    stopwatch: Stopwatch,
    /// The cost's, then r's.
    panels: [Panel; 2],
}

#[derive(Default)]
struct Panel {
    canvas: Option<HtmlCanvasElement>,
    stale: bool,
    rests_until: f64,
    shown: Option<(Chart, Frame)>,
}

impl Charts {
    /// Follows an edit. Each new ghost replaces its racer's last; with `None`, all the ghosts go.
    pub fn revise(&mut self, ghosts: Option<Vec<Ghost>>, racers: usize) {
        let is_kept =
            |old: &Ghost| ghosts.as_ref().is_some_and(|new| new.iter().all(|it| it.racer != old.racer));
        self.ghosts.retain(is_kept);
        self.ghosts.extend(ghosts.unwrap_or_default());
        self.selected = self.selected.min(racers - 1);
        self.stopwatch = Stopwatch::default();
    }

    fn shown(&self, name: &str) -> Option<&(Chart, Frame)> {
        self.panels[usize::from(name == "ratio")].shown.as_ref()
    }
}

impl Lab {
    /// The "cost" or the "ratio" chart, as the page shows it.
    pub fn chart(&self, name: &str) -> Chart {
        let until = self.playback.window(self.race.experiment().steps);
        if name == "ratio" {
            return ratio_chart(&self.race, self.charts.selected, until);
        }
        let along = match self.view.along.clone() {
            Along::Seconds(_) => Along::Seconds(self.charts.stopwatch.seconds.clone()),
            along => along,
        };
        let ViewOptions { costs, log, .. } = self.view;
        let narrow = self.charts.panels[0].canvas.as_ref().is_some_and(|canvas| canvas.client_width() < 560);
        cost_chart(
            &self.race,
            &CostView { along, costs, log, until: Some(until), ghosts: &self.charts.ghosts, narrow },
        )
    }

    /// Times a racer if the cost chart needs that, and gives whether it did.
    pub fn time_racers(&mut self) -> bool {
        let stopwatch = &mut self.charts.stopwatch;
        let needed = matches!(self.view.along, Along::Seconds(_))
            && stopwatch.seconds.len() < self.race.racers().len();
        if needed {
            stopwatch.run(&self.race);
            self.charts.stale = true;
        }
        needed
    }

    pub fn draw_charts(&mut self, moving: bool) {
        let stale = std::mem::take(&mut self.charts.stale) || moving;
        for (index, name) in ["cost", "ratio"].into_iter().enumerate() {
            let (start, panel) = (now(), &mut self.charts.panels[index]);
            panel.stale |= stale;
            let Some(canvas) =
                panel.canvas.clone().filter(|_| panel.stale && !(moving && start < panel.rests_until))
            else {
                continue;
            };
            let shown = canvas::draw(&canvas, self.theme, |sheet| {
                let chart = self.chart(name);
                let frame = chart.plot(sheet);
                (chart, frame)
            });
            let rests_until = now() + REST_FACTOR[index] * (now() - start);
            // One drawn in motion is drawn again at rest, for whatever came in the frames between.
            self.charts.panels[index] = Panel { canvas: Some(canvas), stale: moving, rests_until, shown };
        }
    }
}

#[wasm_bindgen]
pub fn attach_charts(cost: HtmlCanvasElement, ratio: HtmlCanvasElement) {
    change(|lab| {
        lab.charts.panels =
            [cost, ratio].map(|canvas| Panel { canvas: Some(canvas), stale: true, ..Panel::default() });
    });
}

/// Draws everything again, as after a resize.
#[wasm_bindgen]
pub fn redraw() {
    change(|lab| {
        lab.charts.stale = true;
        lab.maps.forget_all();
    });
}

#[wasm_bindgen]
pub fn set_theme(dark: bool, large: bool) {
    let theme = Theme { dark, large };
    if with(|lab| std::mem::replace(&mut lab.theme, theme)) != theme {
        redraw();
    }
}

/// Chooses the racer whose r is shown.
#[wasm_bindgen]
pub fn select(racer: usize) {
    change(|lab| {
        lab.charts.selected = racer.min(lab.race.racers().len() - 1);
        lab.charts.stale = true;
    });
}

/// How far across a chart's plot a pixel is, from 0 to 1.
#[wasm_bindgen]
pub fn chart_share(name: &str, x: f64) -> Option<f64> {
    with(|lab| {
        lab.charts.shown(name).map(|(_, frame)| ((x - frame.plot.left) / frame.plot.width).clamp(0.0, 1.0))
    })
}

#[derive(Serialize)]
struct Reading {
    x: f64,
    top: f64,
    height: f64,
    heading: String,
    values: Vec<Value>,
}

#[derive(Serialize)]
struct Value {
    name: String,
    value: String,
    racer: Option<usize>,
}

/// The plotted values nearest to `share` of the way across a chart, as JSON; null if it has none.
#[wasm_bindgen]
pub fn read_chart(name: &str, share: f64) -> String {
    with(|lab| {
        json(&lab.charts.shown(name).and_then(|(chart, frame)| read(chart, frame, frame.x.value(share))))
    })
}

fn read(chart: &Chart, frame: &Frame, wanted: f64) -> Option<Reading> {
    let reading = chart.read(wanted)?;
    let value = |(name, ink, value)| Value {
        name,
        value,
        racer: if let Ink::Racer(racer) = ink { Some(racer) } else { None },
    };
    Some(Reading {
        x: frame.pixel([reading.x, 0.0])[0],
        top: frame.plot.top,
        height: frame.plot.height,
        heading: reading.heading,
        values: reading.values.into_iter().map(value).collect(),
    })
}
