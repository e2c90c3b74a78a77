//! The racers' networks at one moment, for a worker to draw or to save.

use serde::{Deserialize, Serialize};

use super::session::{Lab, Stage};
use crate::race::Racer;
use crate::web::bytes::Bytes;
use crate::{Error, Result};

#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct Networks {
    /// The two inputs that the maps show, if the cards have maps.
    pub columns: Option<[usize; 2]>,
    pub racers: Vec<RacerNetwork>,
}

#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct RacerNetwork {
    pub step: u64,
    pub has_diverged: bool,
    weights: Bytes,
}

impl Networks {
    pub fn of(lab: &Lab) -> Self {
        let network = |racer: &Racer| RacerNetwork {
            step: racer.step(),
            has_diverged: racer.diverged_at().is_some(),
            weights: Bytes(bytemuck::cast_slice(racer.weights()).to_vec()),
        };
        let columns = if let Stage::Maps(scene) = &lab.stage { Some(scene.plane.columns) } else { None };
        Self { columns, racers: lab.race.racers().iter().map(network).collect() }
    }

    pub fn weights_at(&self, place: usize) -> Result<Vec<f32>> {
        self.racers
            .get(place)
            .map(RacerNetwork::weights)
            .ok_or_else(|| Error::new("that racer has been removed"))
    }
}

impl RacerNetwork {
    pub fn weights(&self) -> Vec<f32> {
        self.weights.0.as_chunks().0.iter().copied().map(f32::from_ne_bytes).collect()
    }
}
