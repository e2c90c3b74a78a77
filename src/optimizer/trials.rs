//! The record of one line search.

/// The step sizes that a method tried along its direction, on one step's batch.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Search {
    /// The cost at a step size of 0.
    pub cost: f64,
    /// How the cost changes with the step size there. It is negative, unless there is no way down.
    pub slope: f64,
    /// A trial falls enough if its cost is at most `cost + size * needed_slope`.
    pub needed_slope: f64,
    /// In the order tried. There are none if the gradient is zero.
    pub trials: Vec<Trial>,
    /// The step size found. It is 0 if no trial fell enough, and the racer stays where it is.
    pub size: f64,
}

/// One step size that a search tried.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Trial {
    /// What the direction was multiplied by.
    pub size: f64,
    /// The cost there.
    pub cost: f64,
    /// The slope there, if the search measures it.
    pub slope: Option<f64>,
    /// Whether it was accepted, or why not.
    pub finding: Finding,
}

/// What a search made of a trial.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Finding {
    /// It met every condition.
    Accepted,
    /// The cost did not fall enough, or not below that of an earlier trial.
    TooHigh,
    /// The cost fell enough, but is still falling steeply.
    TooShort,
    /// The cost fell enough, but is rising steeply again.
    TooLong,
    /// The cost or its slope overflowed.
    NotFinite,
}

impl Finding {
    /// A few words for a table of trials.
    pub fn words(self) -> &'static str {
        match self {
            Self::Accepted => "accepted",
            Self::TooHigh => "the cost is too high",
            Self::TooShort => "still falling steeply",
            Self::TooLong => "rising steeply again",
            Self::NotFinite => "not finite",
        }
    }
}
