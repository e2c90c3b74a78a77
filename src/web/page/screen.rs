//! The live race with its canvases.

use serde::Deserialize;
use tsify::Tsify;
use web_sys::HtmlCanvasElement;

use super::charts::{ChartName, Charts};
use super::ground::Ground;
use super::maps::Maps;
use super::weight_plane::WeightPlanePanel;
use super::{canvas, pictures};
use crate::Result;
use crate::experiment::Experiment;
use crate::web::lab::command::{Command, Effect, View};
use crate::web::lab::draft::RacerId;
use crate::web::lab::inside::LayerChart;
use crate::web::lab::session::Lab;

#[derive(Default)]
pub struct Screen {
    pub lab: Lab,
    pub charts: Charts,
    pub maps: Maps,
    pub enlarged_maps: Maps,
    pub ground: Ground,
    pub weight_plane: WeightPlanePanel,
    /// When a frame last drew, in milliseconds.
    pub drawn_at: f64,
    /// When one last had the text brought up to date.
    pub refreshed_at: f64,
}

#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Picture {
    // These follow the race.
    Chart(ChartName),
    Target,
    Map(RacerId),
    EnlargedTarget,
    EnlargedMap(RacerId),
    Landscape,
    WeightPlane,

    // These are drawn once.
    Layer(LayerChart),
    /// The line search in a racer's next step.
    Search(RacerId),
    /// The target or the landscape of the built-in problem with this name, or else of the race's own.
    Thumbnail(Option<String>),
    /// The painting, with the brush's reach at a place.
    Easel(Option<[f64; 2]>),
}

impl Screen {
    pub fn run(&mut self, command: Command) -> Result<View> {
        let view = self.lab.run(command)?;
        if view.effect != Effect::Watched {
            self.maps.drop_unfinished();
            self.enlarged_maps.drop_unfinished();
        }
        if view.state.is_some() {
            self.charts.follow(&self.lab);
            self.maps.follow(&self.lab);
            self.enlarged_maps.follow(&self.lab);
        }
        self.mark_stale();
        Ok(view)
    }

    /// Has the next frame draw the charts and the landscape again. A map knows by itself which step it shows.
    pub fn mark_stale(&mut self) {
        self.charts.mark_stale();
        self.ground.pace.mark_stale();
    }

    pub fn draw(&mut self, canvas: HtmlCanvasElement, picture: Picture) -> Result<()> {
        match picture {
            Picture::Chart(name) => self.charts.attach(name, canvas),
            Picture::Target => self.maps.attach_target(canvas),
            Picture::Map(racer) => self.maps.attach(racer, canvas),
            Picture::EnlargedTarget => self.enlarged_maps.attach_target(canvas),
            Picture::EnlargedMap(racer) => self.enlarged_maps.attach(racer, canvas),
            Picture::WeightPlane => self.weight_plane.attach(canvas),
            Picture::Landscape => self.ground.attach(canvas),
            Picture::Layer(layer) => {
                let chart = self.lab.layer_chart(layer)?;
                canvas::draw(&canvas, self.lab.theme(), |sheet| chart.plot(sheet));
            }
            Picture::Search(racer) => {
                let chart = self.lab.search_chart(racer)?;
                canvas::draw(&canvas, self.lab.theme(), |sheet| chart.plot(sheet));
            }
            Picture::Thumbnail(None) => pictures::thumbnail(&canvas, self.lab.race.experiment())?,
            Picture::Thumbnail(Some(problem)) => {
                let mut experiment = Experiment::default();
                experiment.set("problem", &problem)?;
                pictures::thumbnail(&canvas, &experiment)?;
            }
            Picture::Easel(brush) => pictures::easel(&canvas, &self.lab.painter.painting, brush),
        }
        Ok(())
    }
}
