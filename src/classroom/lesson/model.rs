//! What a lesson file holds. All text is Markdown with `$…$` formulas, but for titles, summaries and groups.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::quantity::Quantity;

/// Lessons in the order in which they are taken. A file of one lesson is read as a course with no title.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(deny_unknown_fields)]
pub struct Course {
    /// The heading over the list of lessons.
    pub title: String,
    /// A line under that heading.
    pub summary: String,
    /// At least one.
    pub lessons: Vec<Lesson>,
}

/// Predictions for a class to make, each settled by an experiment.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(deny_unknown_fields)]
pub struct Lesson {
    /// The heading, in the list of lessons and above each part.
    pub title: String,
    /// What it teaches, in a line for the list of lessons.
    pub summary: String,
    /// In the list, neighbours with the same group stand under it as their heading.
    pub group: String,
    /// A language tag such as `de` or `pt-BR`, or nothing.
    pub language: String,
    /// Which way its text runs.
    pub direction: Direction,
    /// In the order in which they are taken.
    pub parts: Vec<LessonPart>,
    /// Something to try alone afterwards.
    pub next: String,
}

/// Which way text runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    /// As the first letter of each text does.
    #[default]
    Auto,
    /// Left to right.
    Ltr,
    /// Right to left.
    Rtl,
}

/// One prediction, one experiment, one explanation.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(deny_unknown_fields)]
pub struct LessonPart {
    /// What the student is told before the question.
    pub setting: String,
    /// What the student predicts before anything runs.
    pub question: String,
    /// The predictions on offer.
    pub choices: Vec<String>,
    /// The choice that the experiment bears out, counted from 1.
    pub answer: usize,
    /// A race, or with `study.kind` a study.
    pub link: String,
    /// Runs a race on this many seeds, counting up from the link's.
    pub seeds: u32,
    /// Makes r the main chart: the wider one, and the first on a screen with room for one.
    pub about_r: bool,
    /// Names for results.
    pub numbers: BTreeMap<String, Quantity>,
    /// Formulas of the numbers. `min:`, `max:`, `mean:` or `sum:` in front takes one over the seeds, and `first:` on
    /// the seed that the screen shows.
    pub derived: BTreeMap<String, String>,
    /// Comparisons that must hold on every seed for the answer and the explanation to be true.
    pub claims: Vec<String>,
    /// Paragraphs with `{name}`, `{name:DIGITS}`, `{name:%}` or `{name:list}` where a number goes.
    pub explanation: Vec<String>,
}
