//! The experiment, described for the page's controls.

use std::collections::BTreeMap;

use serde::Serialize;

use super::draft::RacerId;
use super::measuring::MeasureState;
use super::session::{Lab, Stage};
use crate::Result;
use crate::experiment::{
    Description, Entry, Experiment, Kind, Link, MAX_RACERS, SETTINGS, Setting, fits_in_link,
};
use crate::network::Layer;
use crate::number::{grouped, shortest};
use crate::optimizer::{Param, SHAPES};
use crate::plot::view::CHART_OPTIONS;
use crate::plot::{Ink, Pen, Theme};
use crate::problem::{Learning, ProblemKind};
use crate::race::listed;

#[derive(Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct State {
    /// The link to the experiment with its extras, but with no step.
    pub link: String,
    /// The link to the experiment alone.
    experiment_link: String,
    /// What someone who copies the link should know about it.
    link_note: &'static str,
    pub settings: BTreeMap<&'static str, String>,
    pub extras: BTreeMap<String, String>,
    /// The settings that apply to this problem.
    controls: Vec<Field>,
    chart_options: Vec<Field>,
    pub measure: MeasureState,
    pub theme: Theme,
    question: String,
    job: String,
    /// What the racers have in common, and what they do not, for the empty chart.
    pub invitation: [String; 2],
    cost_meaning: &'static str,
    /// Each colour of the maps, after its meaning.
    legend: Vec<(String, String)>,
    /// How to read the cards' pictures, if they are not maps.
    board: Option<String>,
    /// Whose work the problem is.
    credit: Option<&'static str>,
    landscape: Option<LandscapeState>,
    table: Option<TableState>,
    has_classes: bool,
    layers: Vec<LayerShape>,
    weight_count: usize,
    pub racers: Vec<RacerState>,
    /// Whether another racer can be added.
    has_room: bool,
}

/// A setting or a parameter, as a control.
#[derive(Default, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Field {
    name: String,
    /// Whether `name` is the key of one of the race's settings.
    is_setting: bool,
    label: String,
    help: String,
    value: String,
    /// Each choice's value and title; empty when the value is typed.
    choices: Vec<(&'static str, &'static str)>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
struct LandscapeState {
    /// Empty if it is typed, and so is in its own field.
    formula: String,
    start: String,
}

#[derive(Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
struct TableState {
    /// Tells one table from another.
    hash: String,
    summary: String,
    inputs: Vec<String>,
    /// The two inputs that the maps show.
    pair: [usize; 2],
    fits_in_link: bool,
}

#[derive(Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
struct LayerShape {
    inputs: usize,
    outputs: usize,
    /// The place of its first weight among all of them.
    start: usize,
}

#[derive(Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct RacerState {
    pub id: RacerId,
    /// Tells it from every other racer.
    pub label: String,
    /// The optimizer's name in a link, or `custom`.
    pub name: &'static str,
    /// The optimizer's title, and its place if it has a twin.
    pub title: String,
    /// Each `name=value` that it starts with: the step size, then whatever is not at its default.
    settings: Vec<String>,
    /// What it runs that its name and its step size do not say.
    pub details: String,
    has_edits: bool,
    pub colour: String,
    pub dash: Option<[f64; 2]>,
    rule: Option<String>,
    about: &'static str,
    source: &'static str,
}

impl State {
    pub fn of(lab: &Lab) -> Self {
        let (experiment, problem, theme) = (lab.race.experiment(), lab.race.problem(), lab.theme());
        let (extras, learning) = (lab.current.extras(), problem.learning());
        let (keys, board) = match &lab.stage {
            Stage::Maps(scene) => (scene.legend.clone(), None),
            Stage::Boards(board) => (board.legend(), Some(board.explanation())),
            Stage::Landscape(_) => (Vec::new(), None),
        };
        let shape =
            |layer: &Layer| LayerShape { inputs: layer.inputs, outputs: layer.outputs, start: layer.start };
        let racers = experiment.describe_racers().into_iter().enumerate();
        Self {
            link: Link { extras: extras.clone(), ..experiment.clone().into() }.to_fragment(),
            experiment_link: Link::from(experiment.clone()).to_fragment(),
            link_note: link_note(lab),
            settings: SETTINGS.iter().map(|setting| (setting.key, setting.get(experiment))).collect(),
            extras: extras.into_iter().collect(),
            controls: controls(experiment),
            chart_options: chart_options(&lab.current.link),
            measure: MeasureState::of(lab),
            theme,
            question: question(experiment),
            job: learning.map_or_else(|| experiment.problem.kind.names().1.into(), |it| job(experiment, it)),
            invitation: invitation(experiment),
            cost_meaning: match learning {
                Some(_) => "How wrong the network is. Lower is better.",
                None => "The height of the landscape. Lower is better.",
            },
            legend: keys.iter().map(|(meaning, ink)| (meaning.clone(), theme.hex(*ink))).collect(),
            board,
            credit: experiment.problem.kind.credit(),
            landscape: problem.landscape().map(|landscape| LandscapeState {
                formula: if let ProblemKind::Landscape(_) = experiment.problem.kind {
                    experiment.problem.height_formula()
                } else {
                    String::new()
                },
                start: landscape.start().map(|value| value.to_string()).join(","),
            }),
            table: table_state(lab),
            has_classes: learning.is_some_and(|learning| !learning.class_names().is_empty()),
            layers: problem.layers().iter().map(shape).collect(),
            weight_count: Layer::weight_count(problem.layers()),
            racers: racers.map(|(place, description)| racer_state(lab, place, description)).collect(),
            has_room: experiment.racers.len() < MAX_RACERS,
        }
    }
}

/// A racer's parameters: those that it starts with, or those in force after step `after`.
pub fn parameters(lab: &Lab, racer: RacerId, after: Option<u64>) -> Result<Vec<Field>> {
    let field = |name: &str, help: &str, value, choices| Field {
        name: name.into(),
        is_setting: false,
        label: name.into(),
        help: help.into(),
        value,
        choices,
    };
    let number = |param: Param| field(param.name, param.help, shortest(param.value), Vec::new());
    let entry = &lab.race.experiment().racers[lab.current.place_of(racer)?];
    let optimizer = after.map_or_else(|| entry.optimizer.clone(), |step| entry.optimizer_at(step));
    let mut fields: Vec<Field> = optimizer.params().map(number).collect();
    if after.is_none() {
        let (help, shape) = ("How the step size falls over the race.", optimizer.schedule().shape());
        fields.push(field("schedule", help, shape.into(), SHAPES.into()));
    }
    fields.extend(optimizer.schedule().params().map(number));
    for key in optimizer.own_keys().into_iter().filter(|_| after.is_none()) {
        let (setting, experiment) = (Setting::named(key)?, lab.race.experiment());
        let choices = match setting.kind {
            Kind::Choice(choices) => [("", "As in Setup")].into_iter().chain(choices()).collect(),
            _ => Vec::new(),
        };
        let hint = if choices.is_empty() { "Leave it empty for" } else { "Setup has" };
        let help = format!("For this racer alone. {hint} {}.", setting.get(experiment));
        if setting.applies(experiment) {
            let value = optimizer.own().get(key).unwrap_or_default();
            fields.push(Field { is_setting: true, ..field(key, &help, value, choices) });
        }
    }
    Ok(fields)
}

fn controls(experiment: &Experiment) -> Vec<Field> {
    let typed = SETTINGS
        .iter()
        .filter(|setting| setting.applies(experiment) && !matches!(setting.kind, Kind::Packed));
    let field = |setting: &Setting| Field {
        name: setting.key.into(),
        is_setting: true,
        label: setting.label.into(),
        help: format!("{}.", setting.help),
        value: setting.get(experiment),
        choices: if let Kind::Choice(choices) = setting.kind { choices() } else { Vec::new() },
    };
    typed.map(field).collect()
}

fn chart_options(link: &Link) -> Vec<Field> {
    let field = |&(key, choices): &(&str, &[(&'static str, &'static str)])| Field {
        name: key.into(),
        value: link.extra(key).unwrap_or(choices[0].0).into(),
        choices: choices.into(),
        ..Field::default()
    };
    CHART_OPTIONS.iter().map(field).collect()
}

fn racer_state(lab: &Lab, place: usize, description: Description) -> RacerState {
    let (id, entry, theme) = (lab.current.ids[place], &lab.race.experiment().racers[place], lab.theme());
    let Entry { optimizer, edits, .. } = entry;
    // Twins are told apart by their places, as in the verdict.
    let twin_number = format!(" #{}", place + 1);
    let title = optimizer.title() + if description.label.ends_with(&twin_number) { &twin_number } else { "" };
    // The card's box has the step size in force, so the first needs saying only where it changes.
    let recipe = Description { opt: description.opt.replace(',', ", "), ..description.clone() }.recipe();
    let parts = recipe.split([':', ',']).skip(if description.edits.is_empty() { 2 } else { 1 });
    RacerState {
        id,
        name: optimizer.name(),
        title,
        settings: description.opt.split([':', ',']).skip(1).map(Into::into).collect(),
        details: parts.collect::<Vec<_>>().join(",").trim().into(),
        has_edits: !edits.is_empty(),
        label: description.label,
        colour: theme.hex(Ink::Racer(place)),
        dash: theme.dash(Pen::racer(place)),
        rule: optimizer.rule_text().map(Into::into),
        about: optimizer.builtin().map_or("", |builtin| builtin.explanation),
        source: optimizer.builtin().map_or("", |builtin| builtin.source),
    }
}

fn table_state(lab: &Lab) -> Option<TableState> {
    let table = lab.table()?;
    let [rows, inputs] = [table.y.len(), table.features.len()].map(|count| grouped(count as u64));
    Some(TableState {
        hash: format!("{:016x}", table.hash()),
        summary: format!("{}: {rows} rows, predicting {} from {inputs} inputs", table.name, table.label),
        inputs: table.features.clone(),
        pair: lab.race.problem().learning()?.pair(lab.options.plane),
        fits_in_link: fits_in_link(table),
    })
}

fn link_note(lab: &Lab) -> &'static str {
    match (lab.race.experiment().problem.kind, lab.table()) {
        (ProblemKind::Painted, _) => "It carries your painted points.",
        (_, Some(table)) if fits_in_link(table) => {
            "It carries your table: anyone with the link can read the data."
        }
        (_, Some(_)) => "Your table is too large for a link, so save an experiment file and send that too.",
        _ => "It replays this race exactly.",
    }
}

fn question(experiment: &Experiment) -> String {
    let subject = match experiment.problem.kind {
        kind if kind.is_landscape() => "gets to the bottom",
        ProblemKind::Pattern(pattern) if pattern.is_striped() => "learns the stripes",
        ProblemKind::Painted => "learns your points",
        ProblemKind::Table => "learns your table",
        ProblemKind::Digits => "learns to read digits",
        ProblemKind::Mnist1d => "finds the shape in the noise",
        ProblemKind::Modular => "works out how to add",
        _ => "learns the pattern",
    };
    format!("Which optimizer {subject}?")
}

fn invitation(experiment: &Experiment) -> [String; 2] {
    let own = experiment.own_keys();
    let things = [("activation", "network"), ("init", "start"), ("batch", "batches")];
    let same: Vec<&str> =
        things.iter().filter(|thing| !own.contains(&thing.0)).map(|thing| thing.1).collect();
    let same = if same.is_empty() { "data".into() } else { same.join(", same ") };
    let differs = match &own[..] {
        [] => "Only the optimizer differs.".into(),
        keys => format!("Some racers have their own {}: see their cards.", listed(keys)),
    };
    [format!("Same {same}."), format!("{differs} Press Race.")]
}

fn job(experiment: &Experiment, learning: &Learning) -> String {
    let layers = learning.network().layers();
    let widths = [layers[0].inputs].into_iter().chain(layers.iter().map(|layer| layer.outputs));
    let shape = widths.map(|width| width.to_string()).collect::<Vec<_>>().join("–");
    if experiment.racers.iter().all(|racer| racer.optimizer.own().batch.is_some()) {
        return format!("A {shape} network; each racer’s batch is on its card.");
    }
    let batch = experiment.problem.batch.min(learning.train_len().unwrap_or(usize::MAX));
    let points = match learning.train_len() {
        None if batch == 1 => "1 fresh point".into(),
        None => format!("{} fresh points", grouped(batch as u64)),
        Some(len) if len == batch => format!("all {} points", grouped(len as u64)),
        Some(len) => format!("{} of {} points", grouped(batch as u64), grouped(len as u64)),
    };
    let exception =
        if experiment.own_keys().contains(&"batch") { ", unless a card says otherwise" } else { "" };
    format!("A {shape} network; each batch is {points}{exception}.")
}
