//! What the page can ask about the live race: things too large or too slow to be in every view.

use serde::Deserialize;
use tsify::Tsify;

use super::charts::{ChartName, Readout};
use super::screen::Screen;
use crate::experiment::Link;
use crate::export::experiment_file::ExperimentFile;
use crate::formula::Mistake;
use crate::optimizer::Rule;
use crate::plot::LandscapeMap;
use crate::web::bytes::Bytes;
use crate::web::js::{calls, json};
use crate::web::lab::draft::RacerId;
use crate::web::lab::inside::{Explanation, LayerChart};
use crate::web::lab::methods::MethodGroup;
use crate::web::lab::networks::Networks;
use crate::web::lab::painter::Easel;
use crate::web::lab::state::{Field, parameters};
use crate::web::snapshot::Snapshot;
use crate::{Error, Result};

calls! {
    Question -> Answer, given screen: Screen;

    /// The link with its step, and with fingerprints if every racer stands there.
    Link {} -> String = screen.lab.link().to_fragment();
    /// The same, or nothing while it would lack its fingerprints.
    ExactLink {} -> Option<String> = screen.lab.exact_link();
    /// What `magrad run --json` prints, at the current step.
    Report { weights: bool } -> String = json(&screen.lab.report(weights)?);
    Parameters { racer: RacerId, after: Option<u64> } -> Vec<Field> = parameters(&screen.lab, racer, after)?;
    Methods { racer: Option<RacerId>, query: String } -> Vec<MethodGroup> = screen.lab.methods(racer, &query)?;
    FirstMistake { rule: String } -> Option<Mistake> = Rule::parse(&rule).err();

    ChartShare { chart: ChartName, x: f64 } -> Option<f64> = screen.charts.share(chart, x);
    ChartRange { chart: ChartName, from: f64, to: f64 } -> Option<String> = screen.charts.range(&screen.lab, chart, [from, to]);
    ReadChart { chart: ChartName, share: f64 } -> Option<Readout> = screen.charts.read(chart, share, screen.lab.theme());
    DescribeLandscape {} -> Option<String> = screen.lab.with_landscape_map(|map| map.description());
    /// What a figure shows, for a worker to save.
    Snapshot { subject: Subject } -> Bytes = snapshot(screen, subject)?.to_bytes();
    Easel {} -> Easel = screen.lab.painter.easel();

    SteepestWeight { racer: RacerId } -> usize = screen.lab.steepest_weight(racer)?;
    ExplainStep { racer: RacerId, weight: usize } -> Explanation = screen.lab.explain_step(racer, weight)?;
    LayerReadings { layer: usize } -> Vec<[String; 3]> = screen.lab.layer_readings(layer);

    Networks {} -> Networks = Networks::of(&screen.lab);
    HasTableFor { link: String } -> bool = screen.lab.table_named_by(&link).is_some();
    TableNamedBy { link: String } -> Option<Bytes> = screen.lab.table_named_by(&link).map(|it| Bytes(it.to_bytes()));
    /// Whether a file of `size` bytes that begins with `start` is an experiment file. One too large is refused.
    IsExperimentFile { start: Bytes, size: u64 } -> bool = is_experiment_file(&start.0, size)?;
}

/// What a figure shows.
#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Subject {
    Chart(ChartName),
    Layer(LayerChart),
    Landscape,
    WeightPlane,
}

fn snapshot(Screen { lab, charts, .. }: &Screen, subject: Subject) -> Result<Snapshot> {
    let landscape = |LandscapeMap { window, minima, trails, on_top, .. }: LandscapeMap| {
        let link = Link::from(lab.race.experiment().clone()).to_fragment();
        Snapshot::Landscape { link, window, minima: minima.into(), trails: trails.into(), on_top }
    };
    match subject {
        Subject::Chart(name) => Some(Snapshot::Chart(charts.chart(lab, name).into())),
        Subject::Layer(layer) => Some(Snapshot::Chart(lab.layer_chart(layer)?.into())),
        Subject::Landscape => lab.with_landscape_map(landscape),
        Subject::WeightPlane => lab.weight_plane.plane.clone().map(Snapshot::WeightPlane),
    }
    .ok_or_else(|| Error::new("there is no landscape to save"))
}

fn is_experiment_file(start: &[u8], size: u64) -> Result<bool> {
    if ExperimentFile::is_signed(start) { ExperimentFile::check_size(size).map(|()| true) } else { Ok(false) }
}
