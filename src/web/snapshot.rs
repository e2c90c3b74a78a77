//! A copy of what a figure of the live race shows. A worker saves it, so the page's module needs no code for files.

use serde::{Deserialize, Serialize};

use super::bytes::Bytes;
use super::look::Look;
use crate::experiment::Link;
use crate::export::chart::chart_csv;
use crate::plot::{Chart, LandscapeMap, Point, Trail, WeightPlaneFigure};
use crate::problem::Window;
use crate::race::WeightPlane;
use crate::{Error, Result, refuse};

#[derive(Serialize, Deserialize)]
pub enum Snapshot {
    Chart(Box<Chart>),
    Landscape { link: String, window: Window, minima: Vec<Point>, trails: Vec<Trail>, on_top: usize },
    WeightPlane(WeightPlane),
}

impl Snapshot {
    pub fn to_bytes(&self) -> Bytes {
        Bytes(postcard::to_allocvec(self).expect("every list knows its length"))
    }

    pub fn from_bytes(bytes: &Bytes) -> Result<Self> {
        postcard::from_bytes(&bytes.0).map_err(|error| Error::new(error.to_string()))
    }

    pub fn svg(self, look: &Look) -> Result<String> {
        let title = &look.title;
        Ok(match self {
            Self::Chart(chart) => look.svg(&Chart { title: title.clone(), ..*chart }),
            Self::Landscape { link, window, minima, trails, on_top } => {
                let problem = Link::parse(&link)?.experiment.checked_problem()?;
                let Some(landscape) = problem.landscape() else { refuse!("this problem is not a landscape") };
                look.svg(&LandscapeMap { title, landscape, window, minima: &minima, trails: &trails, on_top })
            }
            Self::WeightPlane(plane) => {
                look.svg(&WeightPlaneFigure { title, plane: &plane, with_note: true })
            }
        })
    }

    pub fn csv(&self) -> Result<String> {
        let Self::Chart(chart) = self else { refuse!("only a chart's numbers can be saved") };
        Ok(chart_csv(chart))
    }
}
