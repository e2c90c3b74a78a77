//! Views of the live race's networks: their maps, their hidden units and their mistakes.

use magrad::experiment::Experiment;
use magrad::network::Layer;
use magrad::number::rounded;
use magrad::plot::{Gallery, UNITS_PER_PAGE, Unit, UnitMaps};
use magrad::problem::{Learning, Problem};
use magrad::web::json;
use magrad::{Error, Result, refuse};
use serde::Deserialize;
use serde_json::json;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::{TableBytes, from_json, read_link};
use magrad::web::Look;

/// The networks of the live race at one moment.
struct Snapshot {
    experiment: Experiment,
    learning: Box<Learning>,
    /// The two inputs of the maps, if the cards have maps.
    columns: Option<[usize; 2]>,
    /// Each racer's, one after another.
    weights: Vec<f32>,
}

impl Snapshot {
    fn new(link: &str, dataset: TableBytes, columns: &[usize], weights: Vec<f32>) -> Result<Self> {
        let experiment = read_link(link, dataset)?.experiment;
        let Problem::Learning(learning) = experiment.checked_problem()? else {
            refuse!("a landscape has no network");
        };
        Ok(Self { columns: columns.first_chunk().copied(), experiment, learning, weights })
    }

    fn weights_of(&self, racer: usize) -> Result<&[f32]> {
        let mut each = self.weights.chunks_exact(Layer::weight_count(self.learning.network().layers()));
        each.nth(racer).ok_or_else(|| Error::new("that racer has been removed"))
    }
}

/// One racer's map or, without `only`, the target's and every racer's.
#[wasm_bindgen]
pub fn maps_svg(
    link: &str,
    dataset: TableBytes,
    columns: &[usize],
    weights: Vec<f32>,
    diverged: &[usize],
    only: Option<usize>,
    look: &str,
) -> Result<String> {
    let (race, look): (_, Look) = (Snapshot::new(link, dataset, columns, weights)?, from_json(look)?);
    let mut gallery = Gallery::new(&race.learning, race.columns);
    gallery.title.clone_from(&look.title);
    gallery.add_target();
    for (index, label) in race.experiment.racer_labels().iter().enumerate() {
        if only.is_none_or(|only| only == index) {
            gallery.add_racer(
                &race.learning,
                index,
                label,
                race.weights_of(index)?,
                diverged.contains(&index),
            );
        }
    }
    Ok(look.svg(&gallery))
}

/// The pages in which hidden layers of these widths are shown, as JSON: each one's name, layer and first unit.
#[wasm_bindgen]
pub fn unit_pages(widths: &[usize]) -> String {
    let pages_of = |(layer, &width): (usize, &usize)| {
        (0..width).step_by(UNITS_PER_PAGE).map(move |first| {
            let name =
                format!("Layer {}, units {} to {}", layer + 1, first + 1, width.min(first + UNITS_PER_PAGE));
            json!({ "name": name, "layer": layer, "first": first })
        })
    };
    json(&widths.iter().enumerate().flat_map(pages_of).collect::<Vec<_>>())
}

#[derive(Deserialize)]
struct UnitPage {
    racer: usize,
    layer: usize,
    first: usize,
}

/// One page of a racer's hidden units, as JSON: the SVG, and a table's rows. A height of 0 is as much as they need.
#[wasm_bindgen]
pub fn units_svg(
    link: &str,
    dataset: TableBytes,
    columns: &[usize],
    weights: Vec<f32>,
    page: &str,
    look: &str,
) -> Result<String> {
    let (race, mut look): (_, Look) = (Snapshot::new(link, dataset, columns, weights)?, from_json(look)?);
    let UnitPage { racer, layer, first } = from_json(page)?;
    let (weights, units) = (race.weights_of(racer)?, first..first + UNITS_PER_PAGE);
    let mut maps = UnitMaps::new(&race.learning, race.learning.pair(race.columns), weights, layer, units)?;
    maps.title.clone_from(&look.title);
    if look.height == 0 {
        look.height = maps.height_for(look.width, look.theme);
    }
    let row = |unit: &Unit| {
        let [low, high] =
            unit.range().map_or(["none".into(), "none".into()], |it| it.map(|end| rounded(end, 3)));
        [unit.number.to_string(), low, high, rounded(unit.outgoing, 3)]
    };
    Ok(json(&json!({ "svg": look.svg(&maps), "rows": maps.units.iter().map(row).collect::<Vec<_>>() })))
}

/// As JSON: the classes, and a racer's test points counted by true class, then by predicted class.
#[wasm_bindgen]
pub fn confusion(
    link: &str,
    dataset: TableBytes,
    columns: &[usize],
    weights: Vec<f32>,
    racer: usize,
) -> Result<String> {
    let race = Snapshot::new(link, dataset, columns, weights)?;
    Ok(json(&(race.learning.class_names(), race.learning.confusion(race.weights_of(racer)?))))
}
