//! The numbers in a race's or a study's results, in tables with plain names, for an author to point at.

use serde::Serialize;
use serde_json::Value;

use super::conclusion::significant;
use super::quantity::{COST, Quantity};
use crate::number::rounded;
use crate::race::{Measure, Race};

/// The lists that become tables, by their keys in the results.
const LISTS: [(&str, &str); 11] = [
    ("runs", "Each racer"),
    ("racers", "Each racer"),
    ("pairs", "Each pair"),
    ("best", "The best settings"),
    ("curves", ""),
    ("rows", ""),
    ("trials", "Each value tried"),
    ("workloads", ""),
    ("claims", "The paper’s claims"),
    ("parts", ""),
    ("methods", "The paper’s tables"),
];

/// The objects that hold further lists.
const SECTIONS: [(&str, &str); 5] = [
    ("tuned", "After tuning"),
    ("race", "The paper’s race"),
    ("adagrad", "Against AdaGrad"),
    ("readings", "The readings of the formula"),
    ("tuning", "Equal tuning"),
];

/// What is offered of each item in a list: its pointer, any word that is looked for there, and its title.
/// Times are left out, since they differ from one reader to the next.
#[rustfmt::skip]
const FIELDS: [(&str, &str, &str); 40] = [
    ("/score", "", "score"), ("/score/median", "", "median score"),
    ("/score/p05", "", "5th percentile"), ("/score/p95", "", "95th percentile"),
    ("/training_cost/median", "", "training cost"), ("/cost", "", "median score"), ("/lr", "", "step size"),
    ("/first_cost", "", "first cost"), ("/last_cost", "", "last cost"), ("/cost_last100", "", "mean of last 100 costs"),
    ("/peak_cost", "", "highest cost"), ("/peak_step", "", "step of highest cost"),
    ("/test_cost", "", "test cost"), ("/test_accuracy", "", "test accuracy"),
    ("/mean_r", "", "mean r"), ("/geometric_r", "", "geometric mean r"), ("/gradients", "", "gradients used"),
    ("/outcome", "diverged", "diverged"), ("/outcome", "blew_up", "blew up"), ("/diverged_at", "", "step of divergence"),
    ("/diverged", "", "runs that diverged"), ("/blew_up", "", "runs that blew up"),
    ("/overfit_after", "", "step before overfitting"), ("/to_target/steps", "", "steps to target"),
    ("/median", "", "median difference"), ("/below", "", "seeds with first lower"), ("/above", "", "seeds with first higher"),
    ("/p_holm", "", "p"), ("/finding", "better", "has a winner"),
    ("/mean_rank", "", "mean rank"), ("/targets_reached", "", "targets reached"),
    ("/rank", "", "rank"), ("/effort", "", "effort"), ("/lowest_test_cost", "", "lowest test cost"),
    ("/verdict", "holds", "holds"), ("/evidence/median", "", "median"),
    ("/first_cost/ours/median", "", "median first cost"), ("/last_cost/ours/median", "", "median last cost"),
    ("/guessing", "", "score of guessing"), ("/power_law/exponent", "", "exponent of the power law"),
];

/// A table of numbers.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct Sheet {
    pub title: String,
    pub columns: Vec<String>,
    /// Each with its heading.
    pub rows: Vec<(String, Vec<Option<Offer>>)>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct Offer {
    pub quantity: Quantity,
    /// Whose number it is, and which.
    pub label: String,
    pub value: String,
}

/// Every table in the results of a race or a study.
pub fn sheets(results: &Value) -> Vec<Sheet> {
    let mut sheets = Vec::new();
    add_lists(results, "", &[], &mut sheets);
    sheets.extend(sheet(results, "The whole study".into(), "", &[(String::new(), "study".into())]));
    sheets
}

/// Adds the lists in the object at `path`. `within` has the titles of all that it lies in.
fn add_lists(results: &Value, path: &str, within: &[String], sheets: &mut Vec<Sheet>) {
    let Some(object) = results.pointer(path) else { return };
    let deeper = |title: &str| [within, &[title.to_owned()]].concat();
    // A study's single runs are too many to point at.
    let is_left_out = |key: &str| key == "runs" && results["study"].is_string();
    for (key, title) in LISTS.into_iter().filter(|(key, _)| !is_left_out(key)) {
        let items = object[key].as_array().into_iter().flatten().enumerate();
        let items: Vec<_> = items
            .map(|(place, item)| (format!("{path}/{key}/{place}"), label(results, object, key, item)))
            .collect();
        let title = if title.is_empty() { within.join(" · ") } else { deeper(title).join(" · ") };
        sheets.extend(sheet(results, title, within.last().map_or("", String::as_str), &items));
        for (path, label) in &items {
            add_lists(results, path, &deeper(label), sheets);
        }
    }
    for (key, title) in SECTIONS {
        add_lists(results, &format!("{path}/{key}"), &deeper(title), sheets);
    }
}

/// What to call an item of the list `key` in `parent`.
fn label(results: &Value, parent: &Value, key: &str, item: &Value) -> String {
    let racer = |place: &Value| parent["racers"][place.as_u64()? as usize]["name"].as_str();
    let named = ["label", "title", "name", "claim", "measure"].iter().find_map(|key| item[key].as_str());
    let varied = if key == "rows" { &["against"][..] } else { &["over", "param"] };
    let varied = varied.iter().find_map(|key| results[key].as_str()).unwrap_or("lr");
    match (named, racer(&item["first"]).zip(racer(&item["second"])), item["value"].as_f64()) {
        (Some(name), ..) => name.into(),
        (_, Some((first, second)), _) => format!("{first} against {second}"),
        (.., value) => format!("{varied} {}", value.map_or_else(String::new, |value| rounded(value, 4))),
    }
}

/// The longer side runs down the page. Nothing if the items have no numbers.
fn sheet(results: &Value, title: String, owner: &str, items: &[(String, String)]) -> Option<Sheet> {
    let offer = |(path, label): &(String, String), (field, word, title): (&str, &str, &str)| {
        let path = format!("{path}{field}");
        let (quantity, is_word) = match word {
            "" => (Quantity::Pointer(path), false),
            _ if results.pointer(&path)?.is_string() => (Quantity::Is { path, is: word.into() }, true),
            _ => return None,
        };
        let value = quantity.read(results).ok()?;
        let value =
            if is_word { ["no (0)", "yes (1)"][value as usize].into() } else { significant(value, 4) };
        Some(Offer { quantity, label: format!("{owner} {label}: {title}").trim_start().into(), value })
    };
    let by_field =
        FIELDS.map(|field| (field.2.to_owned(), Vec::from_iter(items.iter().map(|it| offer(it, field)))));
    let mut rows: Vec<_> =
        by_field.into_iter().filter(|(_, cells)| cells.iter().any(Option::is_some)).collect();
    let mut columns: Vec<String> = items.iter().map(|(_, label)| label.clone()).collect();
    if rows.is_empty() {
        return None;
    }
    if columns.len() > rows.len() {
        let by_item =
            |(place, label): (usize, String)| (label, rows.iter().map(|row| row.1[place].clone()).collect());
        (rows, columns) = (
            columns.into_iter().enumerate().map(by_item).collect(),
            rows.iter().map(|row| row.0.clone()).collect(),
        );
    }
    Some(Sheet { title, columns, rows })
}

/// A measure that can be read along a race.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct MeasureOffer {
    pub name: String,
    pub title: String,
    /// How many layers it has a value for.
    pub layers: usize,
}

/// The measures that some racer has.
pub fn measure_offers(race: &Race) -> Vec<MeasureOffer> {
    let (racers, problem) = (&race.experiment().racers, race.problem());
    let exists =
        |measure: &Measure| racers.iter().any(|it| measure.why_missing(problem, &it.optimizer).is_none());
    let offer = |measure: Measure| MeasureOffer {
        name: measure.column_beside(&[COST]).unwrap_or_default(),
        layers: if measure.has_layers { problem.layers().len() } else { 0 },
        title: measure.title.into(),
    };
    let cost = MeasureOffer { name: COST.into(), title: "training cost".into(), layers: 0 };
    [cost].into_iter().chain(Measure::offered(racers).into_iter().filter(exists).map(offer)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::experiment::Link;
    use crate::report;
    use crate::study::Study;

    #[test]
    fn every_kind_of_study_offers_numbers_by_name() {
        let race = "problem=circle&hidden=2&steps=5&opt=sgd&opt=adam&study.seeds=2&study.kind=";
        for (kind, expected) in [
            ("compare", "SGD against Adam: median difference"),
            ("sweep&study.tuning-seeds=1", "After tuning Adam: median score"),
            ("sweep&study.param=all&study.trials=8&study.tuning-seeds=1", "Adam: step size"),
            ("over&study.rows=2,4", "Adam hidden 4: training cost"),
            ("map&study.against=batch&study.rows=4,8&study.grid=0.1,1", "batch 8 lr 0.1: median score"),
            ("suite&study.workloads=noisy&study.trials=3", "Adam: mean rank"),
            ("paper&study.steps=20&study.batch=4&study.tuning-seeds=1", "MAGrad: median last cost"),
        ] {
            let mut study = Study::from_link(Link::parse(&format!("{race}{kind}")).unwrap()).unwrap();
            while let Some(job) = study.next_job() {
                let run = job.run(study.experiment(), || 0.0).unwrap();
                study.record(job, run);
            }
            let sheets = sheets(&serde_json::from_str(&report::json(&study)).unwrap());
            let rows = sheets.iter().flat_map(|sheet| &sheet.rows);
            let labels: Vec<&str> =
                rows.flat_map(|row| row.1.iter().flatten()).map(|it| &*it.label).collect();
            assert!(labels.contains(&expected), "{kind}: {labels:?}");
        }
    }
}
