//! What is made from a copy of the racers' weights, and can take seconds on a large network.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::experiment::{Experiment, Link};
use crate::export::trained::Trained;
use crate::number::rounded;
use crate::plot::{Gallery, UNITS_PER_PAGE, Unit, UnitMaps};
use crate::problem::{Learning, Problem};
use crate::web::bytes::Bytes;
use crate::web::lab::networks::Networks;
use crate::web::look::Look;
use crate::{Result, refuse};

fn learning_of(experiment: &Experiment) -> Result<Box<Learning>> {
    let Problem::Learning(learning) = experiment.checked_problem()? else {
        refuse!("a landscape has no network");
    };
    Ok(learning)
}

/// The same with a racer's own activation.
fn learning_at(experiment: &Experiment, place: usize) -> Result<Learning> {
    let own = experiment.racers.get(place).map(|entry| entry.optimizer.own());
    Ok(learning_of(experiment)?.with(own.unwrap_or_default()))
}

pub fn npz(link: &Link, networks: &Networks) -> Result<Bytes> {
    let steps = networks.racers.iter().map(|racer| racer.step as i64).collect();
    let weights = networks.racers.iter().flat_map(|racer| racer.weights()).collect();
    Ok(Bytes(Trained { steps, weights }.to_npz(link, &link.experiment.checked_problem()?)))
}

pub fn maps(
    experiment: &Experiment,
    networks: &Networks,
    only: Option<usize>,
    look: &Look,
) -> Result<String> {
    let learning = learning_of(experiment)?;
    let mut gallery = Gallery::new(&learning, networks.columns);
    gallery.title.clone_from(&look.title);
    gallery.add_target();
    for (place, (racer, label)) in networks.racers.iter().zip(experiment.racer_labels()).enumerate() {
        if only.is_none_or(|only| only == place) {
            let learning = learning.with(experiment.racers[place].optimizer.own());
            gallery.add_racer(&learning, place, &label, &racer.weights(), racer.has_diverged);
        }
    }
    Ok(look.svg(&gallery))
}

/// As many of a hidden layer's units as are shown at once.
#[derive(Serialize, Deserialize, Tsify)]
pub struct UnitPage {
    name: String,
    layer: usize,
    first: usize,
}

pub fn unit_pages(widths: &[usize]) -> Vec<UnitPage> {
    let pages_of = |(layer, &width): (usize, &usize)| {
        (0..width).step_by(UNITS_PER_PAGE).map(move |first| {
            let name =
                format!("Layer {}, units {} to {}", layer + 1, first + 1, width.min(first + UNITS_PER_PAGE));
            UnitPage { name, layer, first }
        })
    };
    widths.iter().enumerate().flat_map(pages_of).collect()
}

#[derive(Serialize, Tsify)]
pub struct UnitPicture {
    svg: String,
    /// The same as a table.
    rows: Vec<[String; 4]>,
}

pub fn units(
    experiment: &Experiment,
    networks: &Networks,
    place: usize,
    page: &UnitPage,
    mut look: Look,
) -> Result<UnitPicture> {
    let (weights, units) = (networks.weights_at(place)?, page.first..page.first + UNITS_PER_PAGE);
    let learning = learning_at(experiment, place)?;
    let mut maps = UnitMaps::new(&learning, learning.pair(networks.columns), &weights, page.layer, units)?;
    maps.title.clone_from(&look.title);
    if look.height == 0 {
        look.height = maps.height_for(look.width, look.theme);
    }
    let row = |unit: &Unit| {
        let [low, high] =
            unit.range().map_or(["none".into(), "none".into()], |it| it.map(|end| rounded(end, 3)));
        [unit.number.to_string(), low, high, rounded(unit.outgoing, 3)]
    };
    Ok(UnitPicture { svg: look.svg(&maps), rows: maps.units.iter().map(row).collect() })
}

#[derive(Serialize, Tsify)]
pub struct Confusion {
    classes: Vec<String>,
    /// The test points, counted by true class and then by predicted class.
    counts: Vec<Vec<u32>>,
}

pub fn confusion(experiment: &Experiment, networks: &Networks, place: usize) -> Result<Confusion> {
    let learning = learning_at(experiment, place)?;
    Ok(Confusion {
        classes: learning.class_names(),
        counts: learning.confusion(&networks.weights_at(place)?),
    })
}
