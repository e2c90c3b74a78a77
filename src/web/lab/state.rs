//! The experiment, described for the page's controls. The types are mirrored in www/types.d.ts.

use magrad::experiment::{Entry, Experiment, Kind, MAX_RACERS, SETTINGS};
use magrad::number::{grouped, shortest};
use magrad::optimizer::{BUILTINS, Param, SHAPES};
use magrad::plot::{Ink, Pen, Theme};
use magrad::problem::{Learning, ProblemKind};
use magrad::web::json;
use serde::Serialize;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::session::{Lab, with};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct State {
    settings: Vec<(String, String)>,
    controls: Vec<Field>,
    landscape: bool,
    question: String,
    job: String,
    cost_meaning: &'static str,
    legend: Vec<(String, String)>,
    racers: Vec<RacerState>,
    can_add: bool,
}

/// A setting or a parameter, as a control.
#[derive(Serialize)]
struct Field {
    name: String,
    label: String,
    help: String,
    value: String,
    choices: Vec<(&'static str, &'static str)>,
}

#[derive(Serialize)]
struct RacerState {
    label: String,
    title: String,
    name: &'static str,
    opt: String,
    lr: String,
    colour: String,
    dash: Option<[f64; 2]>,
    rule: Option<String>,
    about: &'static str,
    source: &'static str,
    edits: Vec<String>,
}

#[wasm_bindgen]
pub fn state() -> String {
    with(|lab| {
        let legend = legend(lab);
        let (experiment, learning) = (lab.race.experiment(), lab.race.problem().learning());
        let racers = experiment.racers.iter().zip(experiment.racer_labels()).enumerate();
        json(&State {
            settings: SETTINGS.iter().map(|setting| (setting.key.into(), setting.get(experiment))).collect(),
            controls: controls(experiment),
            landscape: learning.is_none(),
            question: question(experiment),
            job: learning.map_or_else(|| experiment.problem.kind.names().1.into(), |it| job(experiment, it)),
            cost_meaning: match learning {
                Some(_) => "How wrong the network is. Lower is better.",
                None => "The height of the landscape. Lower is better.",
            },
            legend,
            racers: racers
                .map(|(index, (entry, label))| racer_state(index, entry, label, lab.theme))
                .collect(),
            can_add: experiment.racers.len() < MAX_RACERS,
        })
    })
}

/// Each built-in optimizer's name and title, as JSON.
#[wasm_bindgen]
pub fn optimizers() -> String {
    json(&BUILTINS.iter().map(|builtin| (builtin.name, builtin.title())).collect::<Vec<_>>())
}

/// A racer's parameters as JSON fields: those it starts with or, with `from_here`, those now in force.
#[wasm_bindgen]
pub fn parameters(racer: usize, from_here: bool) -> String {
    let field = |name: &str, help: &str, value, choices| Field {
        name: name.into(),
        label: name.into(),
        help: help.into(),
        value,
        choices,
    };
    let number = |param: Param| field(param.name, param.help, shortest(param.value), Vec::new());
    with(|lab| {
        let entry = &lab.race.experiment().racers[racer];
        let optimizer =
            if from_here { entry.optimizer_at(lab.playback.goal) } else { entry.optimizer.clone() };
        let mut fields: Vec<Field> = optimizer.params().map(number).collect();
        if !from_here {
            let (help, shape) = ("How the step size falls over the race.", optimizer.schedule().shape());
            fields.push(field("schedule", help, shape.into(), SHAPES.into()));
        }
        fields.extend(optimizer.schedule().params().map(number));
        json(&fields)
    })
}

fn controls(experiment: &Experiment) -> Vec<Field> {
    let typed = SETTINGS
        .iter()
        .filter(|setting| setting.applies(experiment) && !matches!(setting.kind, Kind::Packed));
    let field = |setting: &magrad::experiment::Setting| Field {
        name: setting.key.into(),
        label: setting.label.into(),
        help: format!("{}.", setting.help),
        value: setting.get(experiment),
        choices: if let Kind::Choice(choices) = setting.kind { choices() } else { Vec::new() },
    };
    typed.map(field).collect()
}

fn racer_state(
    index: usize,
    Entry { optimizer, edits, .. }: &Entry,
    label: String,
    theme: Theme,
) -> RacerState {
    let edits =
        edits.iter().map(|it| format!("{} {} after step {}", it.param, shortest(it.value), grouped(it.step)));
    RacerState {
        label,
        title: optimizer.title(),
        name: optimizer.name(),
        opt: optimizer.to_string(),
        lr: optimizer.get("lr").map(shortest).unwrap_or_default(),
        colour: theme.hex(Ink::Racer(index)),
        dash: Pen::racer(index).dash,
        rule: optimizer.rule_text().map(Into::into),
        about: optimizer.builtin().map_or("", |builtin| builtin.explanation),
        source: optimizer.builtin().map_or("", |builtin| builtin.source),
        edits: edits.collect(),
    }
}

fn question(experiment: &Experiment) -> String {
    let subject = match experiment.problem.kind {
        kind if kind.is_landscape() => "gets to the bottom",
        ProblemKind::Pattern(pattern) if pattern.is_striped() => "learns the stripes",
        ProblemKind::Painted => "learns your points",
        ProblemKind::Table => "learns your table",
        _ => "learns the pattern",
    };
    format!("Which optimizer {subject}?")
}

fn job(experiment: &Experiment, learning: &Learning) -> String {
    let layers = learning.network().layers();
    let widths = [layers[0].inputs].into_iter().chain(layers.iter().map(|layer| layer.outputs));
    let shape = widths.map(|width| width.to_string()).collect::<Vec<_>>().join("–");
    let batch = experiment.problem.batch.min(learning.train_len().unwrap_or(usize::MAX));
    let points = match learning.train_len() {
        None => format!("{} fresh points", grouped(batch as u64)),
        Some(len) if len == batch => format!("all {} points", grouped(len as u64)),
        Some(len) => format!("{} of {} points", grouped(batch as u64), grouped(len as u64)),
    };
    format!("A {shape} network; each batch is {points}.")
}

/// The meaning and the colour of each key to the maps.
fn legend(lab: &mut Lab) -> Vec<(String, String)> {
    let (theme, keys) = (lab.theme, lab.scene().map_or(&[][..], |scene| &scene.legend));
    keys.iter().map(|(meaning, ink)| (meaning.clone(), theme.hex(*ink))).collect()
}
