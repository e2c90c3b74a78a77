//! An experiment as a link, with what is needed to confirm its replay.

use super::finding::{self, FoundLink};
use super::fragment::{self, EXTRA_PREFIXES, Pairs, take};
use super::packing::{pack_table, unpack_table};
use super::{Entry, Experiment, MAX_RACERS, MAX_STEPS, SETTINGS, whole_in};
use crate::number::{self, excerpt, shortest};
use crate::optimizer::OptimizerSpec;
use crate::problem::{ProblemKind, Table};
use crate::{ErrorKind, Result, refuse};

/// Goes up when a change to the arithmetic changes fingerprints, so that a replay can say why they differ.
pub const NUMERICS_REVISION: u32 = 1;

/// An experiment, with everything else that its link carries.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Link {
    /// What to run.
    pub experiment: Experiment,
    /// Where the race stood, if the link was copied from one.
    pub replay: Option<Replay>,
    /// Lower-case keys with one of the [`EXTRA_PREFIXES`], each once.
    pub extras: Vec<(String, String)>,
}

/// Where the race stood when the link was copied.
#[derive(Clone, Debug, PartialEq)]
pub struct Replay {
    /// The [`NUMERICS_REVISION`] that made the fingerprints.
    pub revision: u32,
    /// The steps that were done.
    pub step: u64,
    /// One for each racer, or none in a typed link.
    pub fingerprints: Vec<String>,
}

/// What reading a link may draw on, and let pass.
#[derive(Clone, Copy, Debug, Default)]
pub struct Reading<'a> {
    /// Tables that a link may name instead of carrying.
    pub tables: &'a [Table],
    /// "Run anyway": read a link that fails its check.
    pub despite_damage: bool,
}

impl From<Experiment> for Link {
    fn from(experiment: Experiment) -> Self {
        Self { experiment, replay: None, extras: Vec::new() }
    }
}

impl Link {
    /// Reads an address or its fragment, however mail or chat has wrapped it, and validates the experiment.
    pub fn parse(text: &str) -> Result<Self> {
        Self::parse_with(text, Reading::default())
    }

    /// Like [`Self::parse`], with tables at hand or despite damage.
    pub fn parse_with(text: &str, reading: Reading) -> Result<Self> {
        Self::parse_and_change(text, reading, |_| Ok(()))
    }

    /// Lets `change` override settings and add racers. The default racers join only if there are still none.
    pub fn parse_and_change(
        text: &str,
        reading: Reading,
        change: impl FnOnce(&mut Experiment) -> Result<()>,
    ) -> Result<Self> {
        Self::from_fragment(&finding::only_link(text, reading.despite_damage, is_valid)?, reading, change)
    }

    /// Every link in a text, in order, and the lines of the other web addresses in it.
    pub(crate) fn find_all(text: &str, most: usize) -> (Vec<FoundLink>, Vec<usize>) {
        finding::find_links(text, most, is_valid)
    }

    pub(crate) fn from_found(found: &FoundLink, reading: Reading) -> Result<Self> {
        Self::from_fragment(found.whole_fragment()?, reading, |_| Ok(()))
    }

    fn from_fragment(
        text: &str,
        reading: Reading,
        change: impl FnOnce(&mut Experiment) -> Result<()>,
    ) -> Result<Self> {
        let mut pairs = fragment::read(text, reading.despite_damage)?;
        let racers = take_all(&mut pairs, |key| key == "opt" || key == "rule");
        let edits = take_all(&mut pairs, |key| key == "edit");
        let stops = take_all(&mut pairs, |key| key == "stop");
        check_each_once(&pairs)?;
        let extras = take_all(&mut pairs, |key| EXTRA_PREFIXES.iter().any(|prefix| key.starts_with(prefix)));
        let replay = read_replay(&mut pairs)?;

        let mut experiment = Experiment::without_racers();
        experiment.racers = read_racers(&racers)?;
        if let Some(text) = take(&mut pairs, "table") {
            experiment.problem.table = Some(unpack_table(&text, reading.tables)?);
            experiment.problem.kind = ProblemKind::Table;
        }
        experiment.set_all(pairs.iter().map(|(key, value)| (key.as_str(), value.as_str())))?;

        for (_, text) in &edits {
            experiment.add_edit(text)?;
        }
        for (_, text) in &stops {
            experiment.add_stop(text).map_err(|error| error.within(&format!("stop `{}`", excerpt(text))))?;
        }

        let as_written = experiment.clone();
        change(&mut experiment)?;
        let replay = replay.filter(|_| experiment == as_written);
        experiment.ensure_racers();
        experiment.validate()?;
        if let Some(late) = replay.as_ref().filter(|replay| replay.step > experiment.steps) {
            refuse!("at: step {} is past the last step, {}", late.step, experiment.steps);
        }
        Ok(Self { experiment, replay, extras })
    }

    /// The text after `#`. Defaults are left out: within `v=1` they never change.
    pub fn to_fragment(&self) -> String {
        let (experiment, mut pairs) = (&self.experiment, Pairs::new());
        let mut add = |key: &str, value: String| pairs.push((key.into(), value));
        for setting in SETTINGS.iter().filter(|setting| setting.applies(experiment)) {
            if setting.key == "seed" || !setting.is_default(experiment) {
                add(setting.key, setting.get(experiment));
            }
        }
        if let (ProblemKind::Table, Some(table)) = (experiment.problem.kind, &experiment.problem.table) {
            add("table", pack_table(table));
        }
        for (key, value) in &self.extras {
            add(&key.to_ascii_lowercase(), value.clone());
        }
        for (number, Entry { optimizer, edits, stop }) in (1..).zip(&experiment.racers) {
            add("opt", optimizer.to_string());
            if let Some(rule) = optimizer.custom_rule() {
                add("rule", rule.into());
            }
            if let Some(steps) = stop {
                add("stop", format!("{number}@{steps}"));
            }
            for edit in edits {
                add("edit", format!("{number}@{}:{}={}", edit.step, edit.param, shortest(edit.value)));
            }
        }
        add("rev", self.replay.as_ref().map_or(NUMERICS_REVISION, |replay| replay.revision).to_string());
        if let Some(replay) = &self.replay {
            add("at", replay.step.to_string());
            if !replay.fingerprints.is_empty() {
                add("fp", replay.fingerprints.join(","));
            }
        }
        fragment::write(&pairs)
    }

    /// The value of one of the extras.
    pub fn extra(&self, key: &str) -> Option<&str> {
        self.extras.iter().find(|extra| extra.0 == key).map(|extra| extra.1.as_str())
    }

    /// Sets an extra, or with `None` removes it.
    pub fn set_extra(&mut self, key: &str, value: Option<&str>) {
        self.extras.retain(|extra| extra.0 != key);
        self.extras.extend(value.map(|value| (key.into(), value.into())));
    }
}

impl Experiment {
    fn ensure_racers(&mut self) {
        if self.racers.is_empty() {
            self.racers = Self::default_racers();
        }
    }

    /// Reads `RACER@STEPS`, with racers numbered from 1.
    fn add_stop(&mut self, text: &str) -> Result<()> {
        self.ensure_racers();
        let Some((racer, steps)) = text.split_once('@') else {
            refuse!("it takes RACER@STEPS, as in 2@1000")
        };
        let racer = whole_in(racer, 1..=self.racers.len() as u64)?;
        self.racers[racer as usize - 1].stop = Some(whole_in(steps, 1..=MAX_STEPS)?);
        Ok(())
    }

    /// Adds `RACER@STEP:param=value,...`, with racers numbered from 1, and gives its step.
    pub fn add_edit(&mut self, text: &str) -> Result<u64> {
        self.ensure_racers();
        let mut add = || {
            let Some(((racer, step), changes)) =
                text.split_once(':').and_then(|(place, changes)| Some((place.split_once('@')?, changes)))
            else {
                refuse!("it takes RACER@STEP:param=value, as in 1@5000:lr=0.03");
            };
            let racer =
                whole_in(racer, 1..=self.racers.len() as u64).map_err(|error| error.within("the racer"))?;
            let step = whole_in(step, 0..=MAX_STEPS).map_err(|error| error.within("the step"))?;
            changes.split(',').try_for_each(|change| {
                let (param, value) = change.split_once('=').unwrap_or((change, ""));
                let entry = &mut self.racers[racer as usize - 1];
                entry.optimizer.check_mid_run(param.trim())?;
                entry.edit(step, param.trim(), number::parse(value)?)
            })?;
            Ok(step)
        };
        add().map_err(|error: crate::Error| error.within(&format!("edit `{}`", excerpt(text))))
    }
}

/// Whether a fragment would open, given its table.
fn is_valid(fragment: &str) -> bool {
    let link = Link::from_fragment(fragment, Reading::default(), |_| Ok(()));
    link.err().is_none_or(|error| error.kind == ErrorKind::NeedsFile)
}

fn take_all(pairs: &mut Pairs, wanted: impl Fn(&str) -> bool) -> Pairs {
    pairs.extract_if(.., |pair| wanted(&pair.0)).collect()
}

fn check_each_once(pairs: &Pairs) -> Result<()> {
    const MAX_KEYS: usize = 100;
    if pairs.len() > MAX_KEYS {
        refuse!("a link takes at most {MAX_KEYS} keys besides its racers");
    }
    for (place, (key, _)) in pairs.iter().enumerate() {
        if pairs[..place].iter().any(|earlier| earlier.0 == *key) {
            refuse!("`{}` is given twice", excerpt(key));
        }
    }
    Ok(())
}

fn read_replay(pairs: &mut Pairs) -> Result<Option<Replay>> {
    let mut whole = |key: &str, max: u64| {
        let value = take(pairs, key).map(|text| whole_in(&text, 0..=max));
        value.transpose().map_err(|error| error.within(key))
    };
    let revision = whole("rev", u32::MAX.into())?.map_or(NUMERICS_REVISION, |revision| revision as u32);
    let step = whole("at", MAX_STEPS)?;
    let fingerprints = take(pairs, "fp").unwrap_or_default().to_ascii_lowercase();
    if !fingerprints.chars().all(|letter| letter == ',' || letter.is_ascii_hexdigit()) {
        refuse!("fp: `{}` is not a list of fingerprints", excerpt(&fingerprints));
    }
    let fingerprints = fingerprints.split(',').filter(|part| !part.is_empty()).map(Into::into).collect();
    Ok(step.map(|step| Replay { revision, step, fingerprints }))
}

/// Each `opt` is a racer, and so is each `rule`, but `opt=custom:...` and the `rule` after it are one.
fn read_racers(pairs: &Pairs) -> Result<Vec<Entry>> {
    let (mut racers, mut pairs) = (Vec::new(), pairs.iter().peekable());
    while let Some((key, text)) = pairs.next() {
        if racers.len() == MAX_RACERS {
            refuse!("a race takes at most {MAX_RACERS} racers");
        }
        let from_rule = |text| OptimizerSpec::from_rule(text).map_err(|error| error.within("rule"));
        let optimizer = if key == "rule" {
            from_rule(text)?
        } else if let Some(settings) = OptimizerSpec::custom_settings(text)
            && let Some((_, rule)) = pairs.next_if(|pair| pair.0 == "rule")
        {
            let mut optimizer = from_rule(rule)?;
            optimizer.apply(settings)?;
            optimizer
        } else {
            OptimizerSpec::parse(text)?
        };
        racers.push(optimizer.into());
    }
    Ok(racers)
}
