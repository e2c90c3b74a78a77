//! A lesson's data file: questions, the experiments that answer them, and explanations with gaps for the results.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use crate::experiment::{Experiment, Link};
use crate::formula::{Formula, Scratch};
use crate::number::{grouped, rounded};
use crate::{Error, Result, refuse};

/// A lesson file: predictions for a class to make, each settled by an experiment.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(deny_unknown_fields)]
pub struct Lesson {
    /// The heading, in the list of lessons and above each part.
    pub title: String,
    /// What it teaches, in a line for the list of lessons.
    pub summary: String,
    /// In the order in which they are taken.
    pub parts: Vec<LessonPart>,
    /// Something to try alone afterwards.
    pub next: String,
}

/// One prediction, one experiment, one explanation.
#[derive(Clone, Debug, Deserialize)]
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
    #[serde(default)]
    pub seeds: Option<u64>,
    /// Puts the r chart first, on a screen with room for one chart.
    #[serde(default)]
    pub about_r: bool,
    /// Names for results: JSON pointers into what the command prints with `--json`.
    pub numbers: BTreeMap<String, String>,
    /// Formulas of the numbers, which `min:`, `max:` or `sum:` in front takes over the seeds, and `first:` on the seed
    /// that the screen shows.
    #[serde(default)]
    pub derived: BTreeMap<String, String>,
    /// Comparisons that must hold on every seed for the answer and the explanation to be true.
    pub claims: Vec<String>,
    /// Paragraphs with `{name}`, `{name:DIGITS}`, `{name:%}` or `{name:list}` where a number goes.
    pub explanation: Vec<String>,
}

impl Lesson {
    /// Reads a lesson file, and checks each of its parts.
    pub fn parse(json: &str) -> Result<Self> {
        let lesson: Self = serde_json::from_str(json).map_err(|error| Error::new(error.to_string()))?;
        for part in &lesson.parts {
            if !(1..=part.choices.len()).contains(&part.answer) {
                refuse!("`answer` must be from 1 to {}, the number of choices", part.choices.len());
            }
            if part.claims.is_empty() {
                refuse!("a part needs at least one claim, so that its answer is checked");
            }
            part.links()?;
        }
        Ok(lesson)
    }
}

impl LessonPart {
    /// What to run, one link a seed.
    pub fn links(&self) -> Result<Vec<Link>> {
        let link = Link::parse(&self.link)?;
        let on_seed = |later: u64| {
            let mut link = link.clone();
            link.experiment.seed += later;
            link
        };
        Ok((0..self.seeds.unwrap_or(1).max(1)).map(on_seed).collect())
    }

    /// Whether `opened` names the part but brings no race, so that the part's own should be loaded.
    pub(crate) fn is_missing_from(&self, opened: &Link) -> Result<bool> {
        Ok(opened.experiment == Experiment::default()
            && Link::parse(&self.link)?.experiment != opened.experiment)
    }

    /// The explanation with its numbers in place, from the results of [`Self::links`]. Refuses if a claim is false.
    pub fn explain(&self, results: &[Value]) -> Result<Vec<String>> {
        let mut numbers = Numbers { columns: BTreeMap::new(), seeds: results.len() };
        for (name, pointer) in &self.numbers {
            let column: Option<Vec<f64>> =
                results.iter().map(|result| result.pointer(pointer)?.as_f64()).collect();
            let Some(column) = column.filter(|column| !column.is_empty()) else {
                refuse!("`{name}`: the results have no number at {pointer}");
            };
            numbers.columns.insert(name, column);
        }
        let derived =
            self.derived.iter().map(|(name, formula)| Ok((name.as_str(), numbers.evaluate(formula)?)));
        let derived: Vec<_> = derived.collect::<Result<_>>()?;
        numbers.columns.extend(derived);
        for claim in &self.claims {
            if numbers.evaluate(claim)?.iter().any(|&truth| truth != 1.0) {
                refuse!("these results do not bear out the lesson, which claims that {claim}");
            }
        }
        self.explanation.iter().map(|paragraph| numbers.fill(paragraph)).collect()
    }
}

/// Each name's value on each seed.
struct Numbers<'a> {
    columns: BTreeMap<&'a str, Vec<f64>>,
    seeds: usize,
}

impl Numbers<'_> {
    fn evaluate(&self, text: &str) -> Result<Vec<f64>> {
        let (statistic, formula) = text.split_once(':').unwrap_or(("", text));
        let names: Vec<&str> = self.columns.keys().copied().collect();
        let columns: Vec<Vec<f32>> =
            self.columns.values().map(|column| column.iter().map(|&value| value as f32).collect()).collect();
        let columns: Vec<&[f32]> = columns.iter().map(Vec::as_slice).collect();
        let mut values = vec![0.0; self.seeds];
        let formula = Formula::parse(formula, &names).map_err(|error| error.within(text))?;
        formula.evaluate(&columns, &mut values, &mut Scratch::default());
        let values = values.into_iter().map(f64::from);
        let over_seeds = match statistic {
            "" => return Ok(values.collect()),
            "first" => values.take(1).sum(),
            "min" => values.fold(f64::INFINITY, f64::min),
            "max" => values.fold(f64::NEG_INFINITY, f64::max),
            "sum" => values.sum(),
            _ => refuse!("{text}: `{statistic}` is not one of first, min, max, sum"),
        };
        Ok(vec![over_seeds; self.seeds])
    }

    fn fill(&self, paragraph: &str) -> Result<String> {
        let mut pieces = paragraph.split('{');
        let mut filled = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let Some((gap, rest)) = piece.split_once('}') else {
                refuse!("`{{{piece}` has no closing brace")
            };
            filled += &(self.show(gap)? + rest);
        }
        Ok(filled)
    }

    fn show(&self, gap: &str) -> Result<String> {
        let (name, format) = gap.split_once(':').unwrap_or((gap, "3"));
        let Some(column) = self.columns.get(name) else {
            refuse!("the explanation uses `{name}`, which is not defined")
        };
        Ok(match (format, format.parse()) {
            ("%", _) => format!("{:.0}%", 100.0 * column[0]),
            ("list", _) => column.iter().map(|value| format!("{value:.2}")).collect::<Vec<_>>().join(", "),
            (_, Ok(digits @ 1..=15)) => {
                let text = rounded(column[0], digits);
                text.parse().map_or(text, grouped)
            }
            _ => refuse!("`{{{gap}}}`: after the colon comes a number of digits, % or list"),
        })
    }
}
