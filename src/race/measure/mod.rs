//! Measures: numbers that are observed along a run, and never change it.
//!
//! To add one, write its observer in a file beside this one, and give it a row in [`MEASURES`].

mod moment;
mod norms;
mod ratio;
mod test_score;

pub(super) use moment::Moment;
pub use moment::Reading;

use crate::number::excerpt;
use crate::pause::Task;
use crate::{Result, refuse, suggestion};

/// Something that a race can record for each racer: see [`super::Race::watch`].
#[derive(Debug)]
pub struct Measure {
    /// As written in flags, links, CSV and JSON.
    pub name: &'static str,
    /// As written on a chart.
    pub title: &'static str,
    pub(super) pace: Pace,
    /// Whether [`super::Recording::Everything`] records it unasked.
    pub(super) is_usual: bool,
    /// Gives nothing where the measure does not exist, as with a regression's accuracy.
    pub(super) observe: for<'a> fn(&'a mut Moment) -> Task<'a, Option<Reading>>,
}

/// At which steps a measure is taken. Both include the first and the last.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Pace {
    /// Every early step, then fewer and fewer: at most about 800 in all.
    Often,
    /// With the test curve, for a measure that takes longer than a step.
    WithTests,
}

/// Every measure.
pub static MEASURES: [Measure; 7] = [
    Measure {
        name: "r",
        title: "ratio of successive costs",
        pace: Pace::Often,
        is_usual: false,
        observe: |moment| Box::pin(ratio::observe(moment)),
    },
    Measure {
        name: "test_cost",
        title: "test cost",
        pace: Pace::WithTests,
        is_usual: true,
        observe: |moment| Box::pin(test_score::cost(moment)),
    },
    Measure {
        name: "accuracy",
        title: "test accuracy",
        pace: Pace::WithTests,
        is_usual: true,
        observe: |moment| Box::pin(test_score::accuracy(moment)),
    },
    Measure {
        name: "gradient_norm",
        title: "gradient norm",
        pace: Pace::Often,
        is_usual: true,
        observe: |moment| Box::pin(norms::gradient(moment)),
    },
    Measure {
        name: "weight_norm",
        title: "weight norm",
        pace: Pace::Often,
        is_usual: false,
        observe: |moment| Box::pin(norms::weights(moment)),
    },
    Measure {
        name: "update_norm",
        title: "update norm",
        pace: Pace::Often,
        is_usual: false,
        observe: |moment| Box::pin(norms::update(moment)),
    },
    Measure {
        name: "effective_step_size",
        title: "effective step size",
        pace: Pace::Often,
        is_usual: true,
        observe: |moment| Box::pin(norms::effective_step_size(moment)),
    },
];

impl Measure {
    /// Refuses an unknown name with the list of measures.
    pub fn named(name: &str) -> Result<&'static Self> {
        let Some(measure) = MEASURES.iter().find(|measure| measure.name.eq_ignore_ascii_case(name)) else {
            let names: Vec<&str> = MEASURES.iter().map(|measure| measure.name).collect();
            let near = suggestion(name, names.iter().copied());
            refuse!("Unknown measure `{}`.{near} The measures are {}.", excerpt(name), names.join(", "));
        };
        Ok(measure)
    }
}

impl PartialEq for Measure {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}
