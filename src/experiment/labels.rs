//! The one description of a racer, for every label, table and file.

use super::{Edit, Entry, Experiment};
use crate::number::grouped;
use crate::problem::OwnSettings;

/// A label spells out this many mid-run changes, and counts the rest.
const CHANGES_IN_A_LABEL: usize = 2;

/// What a racer is called, and what it runs.
///
/// ```
/// use magrad::experiment::Experiment;
///
/// let mut experiment = Experiment::default();
/// experiment.racers[1].edit(200, "lr", 0.1)?;
/// let adam = &experiment.describe_racers()[1];
/// assert_eq!(adam.label, "Adam (lr=0.1 after step 200)");
/// assert_eq!(adam.recipe(), "adam:lr=0.01, then lr=0.1 after step 200");
/// # Ok::<(), magrad::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Description {
    /// Its title, whatever tells it from others of that title, and its mid-run changes. No two in a race are the same.
    pub label: String,
    /// The optimizer that it starts with, as a link spells it.
    pub opt: String,
    /// The mid-run changes that the race is long enough to reach.
    pub edits: Vec<Edit>,
    /// Its last step, if that comes before the race's.
    pub stop: Option<u64>,
    /// What it has in place of the race's settings. `opt` and `label` both name them.
    pub own: OwnSettings,
}

impl Description {
    /// All that it runs, for a person to read: `opt`, then every change.
    pub fn recipe(&self) -> String {
        let parts: Vec<String> = [self.opt.clone()]
            .into_iter()
            .chain(self.edits.iter().map(Edit::to_string))
            .chain(self.ending())
            .collect();
        parts.join(", then ")
    }

    /// The [recipe](Self::recipe) without the starting values of the `varied` parameters.
    pub(crate) fn recipe_without(&self, varied: &[&str]) -> String {
        let is_fixed = |own: &&str| own.split_once('=').is_none_or(|(name, _)| !varied.contains(&name));
        let name = self.opt.split(':').next().unwrap_or_default();
        let fixed = self.settings().filter(is_fixed).collect::<Vec<_>>().join(",");
        let opt = if fixed.is_empty() { name.to_owned() } else { format!("{name}:{fixed}") };
        Self { opt, ..self.clone() }.recipe()
    }

    fn ending(&self) -> Option<String> {
        self.stop.map(|step| format!("stops at step {}", grouped(step)))
    }

    /// Each `name=value` that it starts with.
    fn settings(&self) -> impl Iterator<Item = &str> {
        self.opt.split([':', ',']).skip(1)
    }
}

impl Experiment {
    /// Each racer's description, in order.
    pub fn describe_racers(&self) -> Vec<Description> {
        self.describe_racers_without(None)
    }

    /// The same for a study that sets the `varied` parameters itself, and so overrides their mid-run changes.
    pub(crate) fn describe_racers_without<'a>(
        &self,
        varied: impl IntoIterator<Item = &'a str>,
    ) -> Vec<Description> {
        let varied: Vec<&str> = varied.into_iter().collect();
        let happens = |edit: &Edit, steps: u64| edit.step < steps && !varied.contains(&edit.param.as_str());
        let titled = |entry: &Entry| Description {
            label: entry.optimizer.title(),
            opt: entry.optimizer.to_string(),
            edits: entry
                .edits
                .iter()
                .filter(|edit| happens(edit, entry.steps(self.steps)))
                .cloned()
                .collect(),
            stop: entry.stop.filter(|&stop| stop < self.steps),
            own: entry.optimizer.own(),
        };
        let racers: Vec<Description> = self.racers.iter().map(titled).collect();
        let labels = numbered(racers.iter().map(|racer| label(racer, &racers, &varied)).collect());
        racers.into_iter().zip(labels).map(|(racer, label)| Description { label, ..racer }).collect()
    }

    /// Each racer's [`Description::label`].
    pub fn racer_labels(&self) -> Vec<String> {
        self.racer_labels_without(None)
    }

    /// The same for a study that sets the `varied` parameters itself, which then tell no racers apart.
    pub fn racer_labels_without<'a>(&self, varied: impl IntoIterator<Item = &'a str>) -> Vec<String> {
        self.describe_racers_without(varied).into_iter().map(|racer| racer.label).collect()
    }
}

/// `SGD (lr=10, then lr=1 after step 50)`, from descriptions whose labels are still bare titles.
fn label(racer: &Description, all: &[Description], varied: &[&str]) -> String {
    let namesakes = || all.iter().filter(|other| other.label == racer.label);
    let is_shared = |own: &str| namesakes().all(|other| other.settings().any(|theirs| theirs == own));
    let is_varied = |own: &str| own.split_once('=').is_some_and(|(name, _)| varied.contains(&name));
    // A reader takes it that racers meet the same problem, so one that does not always says so.
    let needs_saying = |own: &str| !is_shared(own) || racer.own.texts().any(|text| text == own);
    let distinctive: Vec<&str> =
        racer.settings().filter(|own| needs_saying(own) && !is_varied(own)).collect();

    let mut stages = vec![distinctive.join(", ")];
    match &racer.edits[..] {
        [first, rest @ ..] if rest.len() >= CHANGES_IN_A_LABEL => {
            stages.extend([first.to_string(), format!("{} more changes", rest.len())]);
        }
        few => stages.extend(few.iter().map(Edit::to_string)),
    }
    stages.extend(racer.ending());
    stages.retain(|stage| !stage.is_empty());
    if stages.is_empty() {
        racer.label.clone()
    } else {
        format!("{} ({})", racer.label, stages.join(", then "))
    }
}

/// Gives twins their places in the race: `Adam #1` and `Adam #3`.
fn numbered(mut labels: Vec<String>) -> Vec<String> {
    // One round is enough, unless a typed rule's title is itself something like `Adam #1`.
    loop {
        let has_twin = |label: &String| labels.iter().filter(|&other| other == label).count() > 1;
        let twins: Vec<usize> = (0..labels.len()).filter(|&racer| has_twin(&labels[racer])).collect();
        if twins.is_empty() {
            return labels;
        }
        for racer in twins {
            labels[racer] += &format!(" #{}", racer + 1);
        }
    }
}
