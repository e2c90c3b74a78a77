//! The network's own landscape, kept up to date with the race.

use serde::Serialize;

use crate::race::{ProjectedTrail, Race, Survey, Through, WeightPlane};

#[derive(Default)]
pub struct WeightPlaneView {
    /// The newest plane, which stays on screen while the next is measured.
    pub plane: Option<WeightPlane>,
    /// The step that the survey or the refusal is of.
    step: Option<u64>,
    survey: Option<Survey>,
    refusal: Option<String>,
    is_cancelled: bool,
}

/// What the page says about the plane.
#[derive(Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct WeightPlaneStatus {
    /// From 0 to 1, while a plane is being measured.
    pub progress: Option<f64>,
    pub is_cancelled: bool,
    /// Why there is no plane.
    pub refusal: Option<String>,
    /// With a plane: what its line shows, its note, and its key for a reader who cannot see it.
    pub text: Option<[String; 3]>,
}

impl WeightPlaneView {
    /// Nothing is measured until this is replaced.
    pub fn cancelled() -> Self {
        Self { is_cancelled: true, ..Self::default() }
    }

    /// Begins again if the race is at another step. A playing race always is, so there a survey may finish first.
    pub fn follow(&mut self, race: &Race, through: Through, playing: bool) {
        if self.is_cancelled || self.step == Some(race.step()) || (playing && self.survey.is_some()) {
            return;
        }
        (self.step, self.survey) = (Some(race.step()), None);
        match Survey::new(race, through) {
            Ok(survey) => self.survey = Some(survey),
            Err(error) => (self.plane, self.refusal) = (None, Some(error.message)),
        }
    }

    pub fn is_measuring(&self) -> bool {
        self.survey.is_some()
    }

    /// Does about `budget` multiply-adds of the survey, and gives whether that finished it.
    pub fn advance(&mut self, budget: u64) -> bool {
        let Some(result) = self.survey.as_mut().and_then(|survey| survey.advance(budget)) else {
            return false;
        };
        self.refusal = result.as_ref().err().map(|error| error.message.clone());
        (self.plane, self.survey) = (result.ok(), None);
        true
    }

    pub fn status(&self) -> WeightPlaneStatus {
        let key = |plane: &WeightPlane| {
            plane.trails.iter().map(ProjectedTrail::caption).collect::<Vec<_>>().join("; ")
        };
        WeightPlaneStatus {
            progress: self.survey.as_ref().map(Survey::progress),
            is_cancelled: self.is_cancelled,
            refusal: self.refusal.clone().filter(|_| self.survey.is_none()),
            text: self.plane.as_ref().map(|plane| [plane.line_sentence(), plane.note(), key(plane)]),
        }
    }
}
