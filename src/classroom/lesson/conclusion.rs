//! What a part's results come to: whether its claims hold, and its explanation with the numbers in place.

use std::collections::BTreeMap;

use serde::Serialize;

use super::gaps::{Shown, render_with_gaps};
use super::model::LessonPart;
use super::names::words;
use super::quantity::{Found, Values};
use super::text::{TextNode, plain_text};
use crate::formula::{Formula, Scratch};
use crate::number::{excerpt, grouped, rounded};
use crate::{Result, refuse, suggestion};

/// A part, held against its results.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct Conclusion {
    /// Whether every number exists and every claim holds. If not, the answer and the explanation are not true.
    pub holds: bool,
    /// Each number that exists, as text, on the first seed.
    pub numbers: BTreeMap<String, String>,
    /// Each number that does not, with the reason.
    pub missing: BTreeMap<String, String>,
    /// In the part's order.
    pub claims: Vec<ClaimCheck>,
    /// With its gaps filled. It is empty if they cannot be.
    pub explanation: Vec<TextNode>,
}

/// One claim, held against the results.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct ClaimCheck {
    /// As the lesson has it.
    pub claim: String,
    /// Whether it is true on every seed.
    pub holds: bool,
    /// The numbers in it, on the first seed where it is false, or else on the first.
    pub evidence: String,
}

impl Conclusion {
    /// The explanation without its styles, and with formulas as they were typed.
    pub fn plain_explanation(&self) -> String {
        plain_text(&self.explanation)
    }
}

impl LessonPart {
    pub(super) fn names(&self) -> impl Iterator<Item = &String> {
        self.numbers.keys().chain(self.derived.keys())
    }

    pub(super) fn whole_explanation(&self) -> String {
        self.explanation.join("\n\n")
    }

    /// `seeds` has its numbers on each seed. It makes what it can of a part that has faults.
    pub(crate) fn conclude(&self, seeds: &[Values]) -> Conclusion {
        let (mut numbers, mut missing) =
            (Numbers { columns: BTreeMap::new(), seeds: seeds.len().max(1) }, BTreeMap::new());
        for name in self.numbers.keys() {
            let mut on_seed = |seed: usize| {
                let reason = match seeds.get(seed).and_then(|values| values.0.get(name)) {
                    Some(&Found::Number(value)) => return value,
                    Some(Found::Missing(reason)) => reason,
                    None => "it has yet to be worked out",
                };
                missing
                    .entry(name.clone())
                    .or_insert_with(|| format!("{reason}{}", numbers.naming_seed(seed)));
                f64::NAN
            };
            let column = (0..numbers.seeds).map(&mut on_seed).collect();
            numbers.columns.insert(name, column);
        }
        let derived: Vec<_> =
            self.derived.iter().map(|(name, formula)| (name, numbers.evaluate(formula))).collect();
        for (name, column) in derived {
            let column = column.unwrap_or_else(|_| vec![f64::NAN; numbers.seeds]);
            if column.iter().any(|value| value.is_nan()) {
                missing.insert(name.clone(), "its formula has no value".into());
            }
            numbers.columns.insert(name, column);
        }

        let claims: Vec<_> = self.claims.iter().map(|claim| numbers.check(claim)).collect();
        let explanation = numbers.explain(&self.whole_explanation());
        let existing = numbers.columns.iter().filter(|(name, _)| !missing.contains_key(**name));
        Conclusion {
            holds: missing.is_empty() && explanation.is_ok() && claims.iter().all(|claim| claim.holds),
            numbers: existing.map(|(&name, column)| (name.into(), significant(column[0], 4))).collect(),
            missing,
            claims,
            explanation: explanation.unwrap_or_default(),
        }
    }
}

/// Each name's value on each seed. One that does not exist is NaN.
pub(super) struct Numbers<'a> {
    columns: BTreeMap<&'a str, Vec<f64>>,
    seeds: usize,
}

impl<'a> Numbers<'a> {
    /// For finding the mistakes in formulas and gaps before there are results.
    pub fn stand_ins(names: impl Iterator<Item = &'a String>) -> Self {
        Self { columns: names.map(|name| (name.as_str(), vec![1.0])).collect(), seeds: 1 }
    }

    pub fn evaluate(&self, text: &str) -> Result<Vec<f64>> {
        let (statistic, formula) = text.split_once(':').unwrap_or(("", text));
        let names: Vec<&str> = self.columns.keys().copied().collect();
        let columns: Vec<Vec<f32>> =
            self.columns.values().map(|column| column.iter().map(|&value| value as f32).collect()).collect();
        let columns: Vec<&[f32]> = columns.iter().map(Vec::as_slice).collect();
        let mut values = vec![0.0; self.seeds];
        Formula::parse(formula, &names)?.evaluate(&columns, &mut values, &mut Scratch::default());
        let values = values.into_iter().map(f64::from);
        let over_seeds = match statistic.trim() {
            "" => return Ok(values.collect()),
            "first" => values.take(1).sum(),
            "min" => values.fold(f64::INFINITY, f64::min),
            "max" => values.fold(f64::NEG_INFINITY, f64::max),
            "sum" => values.sum(),
            "mean" => values.sum::<f64>() / self.seeds as f64,
            other => refuse!("`{}` is not one of first, min, max, mean, sum", excerpt(other)),
        };
        Ok(vec![over_seeds; self.seeds])
    }

    fn check(&self, claim: &str) -> ClaimCheck {
        let used = self.columns.iter().filter(|(name, _)| words(claim).any(|word| word == **name));
        let truths = self.evaluate(claim).unwrap_or_else(|_| vec![0.0]);
        let is_false =
            |&seed: &usize| truths[seed] != 1.0 || used.clone().any(|(_, column)| column[seed].is_nan());
        let false_on = (0..truths.len()).find(is_false);
        let seed = false_on.unwrap_or(0);
        // One seed is no evidence on a statistic of them all.
        let (shown, run) = match claim.split_once(':') {
            Some((statistic, _)) if statistic.trim() != "first" => (0..self.seeds, String::new()),
            _ => (seed..seed + 1, self.naming_seed(seed)),
        };
        let text =
            |values: &[f64]| values.iter().map(|&it| significant(it, 4)).collect::<Vec<_>>().join(" / ");
        let values: Vec<String> =
            used.map(|(name, it)| format!("{name} = {}", text(&it[shown.clone()]))).collect();
        ClaimCheck { claim: claim.into(), holds: false_on.is_none(), evidence: values.join(", ") + &run }
    }

    fn naming_seed(&self, seed: usize) -> String {
        if self.seeds > 1 { format!(" (run {} of {})", seed + 1, self.seeds) } else { String::new() }
    }

    pub fn explain(&self, markdown: &str) -> Result<Vec<TextNode>> {
        render_with_gaps(markdown, |gap| self.show(gap))
    }

    fn show(&self, gap: &str) -> Result<Shown> {
        let (name, format) = gap.split_once(':').unwrap_or((gap, "3"));
        let Some(column) = self.columns.get(name) else {
            let near = suggestion(name, self.columns.keys().copied());
            refuse!("no number is called `{}`.{near} For a plain brace, write `\\{{`.", excerpt(name))
        };
        let if_finite =
            |value: f64, text: String| if value.is_finite() { text } else { significant(value, 1) };
        Ok(Shown(match (format, format.parse()) {
            ("%", _) => vec![if_finite(column[0], format!("{:.0}%", 100.0 * column[0]))],
            ("list", _) => column.iter().map(|&value| if_finite(value, format!("{value:.2}"))).collect(),
            (_, Ok(digits @ 1..=15)) => vec![significant(column[0], digits)],
            _ => refuse!("`{{{}}}`: after the colon comes a number of digits, % or list", excerpt(gap)),
        }))
    }
}

/// `value` to at most so many significant digits, with separators in a large whole number.
pub(super) fn significant(value: f64, digits: usize) -> String {
    match value {
        f64::INFINITY => "∞".into(),
        f64::NEG_INFINITY => "-∞".into(),
        _ if value.is_nan() => "?".into(),
        _ => {
            let text = rounded(value, digits);
            text.parse().map_or(text, grouped)
        }
    }
}
