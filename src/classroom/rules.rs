//! Whether a student's experiment keeps to what the assignment fixed.

use super::Assignment;
use crate::experiment::{Entry, Experiment, Kind, SETTINGS};
use crate::number::excerpt;
use crate::optimizer::OptimizerSpec;
use crate::problem::{OwnSettings, ProblemKind};

impl Assignment {
    /// Each way in which `handed` changes something fixed, in words.
    pub fn departures(&self, handed: &Experiment) -> Vec<String> {
        let (fixed, own) = (self.fixed(), &self.experiment);
        let mut found = Vec::new();
        for setting in
            SETTINGS.iter().filter(|setting| fixed.contains(&setting.key) && setting.applies(handed))
        {
            let (theirs, ours) = (setting.get(handed), setting.get(own));
            let shown = |text: &str| if text.is_empty() { "unset".into() } else { excerpt(text) };
            match setting.kind {
                _ if theirs == ours => {}
                Kind::Packed => found.push(format!("{} are not the assignment's", setting.key)),
                _ => found.push(format!("{} is {}, not {}", setting.key, shown(&theirs), shown(&ours))),
            }
        }
        let both_tables =
            [own, handed].iter().all(|experiment| experiment.problem.kind == ProblemKind::Table);
        if fixed.contains(&"problem") && both_tables && handed.problem.table != own.problem.table {
            found.push("the table is not the assignment's".into());
        }
        if fixed.contains(&"racers") && handed.racers.len() != own.racers.len() {
            found.push(format!("the number of racers is {}, not {}", handed.racers.len(), own.racers.len()));
            return found;
        }
        for (place, racer) in handed.racers.iter().enumerate() {
            // With the optimizers fixed each racer has one model; otherwise it may follow any.
            let models =
                if fixed.contains(&"optimizer") { &own.racers[place..=place] } else { &own.racers[..] };
            found.extend(
                racer_departure(racer, models, own, &fixed).map(|what| format!("racer {} {what}", place + 1)),
            );
        }
        found
    }

    /// Choosing an optimizer gives it its defaults, which the locks may forbid and leave no way to change.
    /// This gives each such racer the assignment's values and mid-run changes back, and says whether there was any.
    pub fn restore_locked(&self, handed: &mut Experiment) -> bool {
        let (fixed, models, mut any) = (self.fixed(), &self.experiment.racers, false);
        for (place, racer) in handed.racers.iter_mut().enumerate() {
            let is_fresh = with_defaults(racer).as_ref() == Some(racer);
            let mut nearest_first = models.get(place).into_iter().chain(models);
            if is_fresh
                && racer_departure(racer, models, &self.experiment, &fixed).is_some()
                && let Some(model) = nearest_first.find(|it| it.optimizer.name() == racer.optimizer.name())
            {
                (*racer, any) = (model.clone(), true);
            }
        }
        any
    }
}

/// A built-in optimizer as the page gives it.
fn with_defaults(racer: &Entry) -> Option<Entry> {
    OptimizerSpec::parse(racer.optimizer.name()).ok().map(Entry::from)
}

fn racer_departure(racer: &Entry, models: &[Entry], race: &Experiment, fixed: &[&str]) -> Option<String> {
    let optimizer = &racer.optimizer;
    if fixed.contains(&"steps") && racer.stop.is_some() && models.iter().all(|model| model.stop != racer.stop)
    {
        return Some("stops early".into());
    }
    let same_method = |other: &OptimizerSpec| {
        (other.name(), other.custom_rule()) == (optimizer.name(), optimizer.custom_rule())
    };
    let mut allowed: Vec<Entry> =
        models.iter().filter(|model| same_method(&model.optimizer)).cloned().collect();
    if allowed.is_empty() {
        if fixed.contains(&"optimizer") {
            return Some(format!("is not the assignment's {}", models[0].optimizer.title()));
        }
        let Some(fresh) = with_defaults(racer) else {
            let own_setting = other_setting(racer, &mut vec![optimizer.without_own().into()], race, fixed);
            return fixed.contains(&"rule").then(|| "has a rule of its own".into()).or(own_setting);
        };
        // The assignment gives this optimizer no values, so the locks hold it to its defaults.
        allowed.push(fresh);
    }

    if let Some(departure) = other_setting(racer, &mut allowed, race, fixed) {
        return Some(departure);
    }
    let (lr_is_fixed, params_are_fixed) = (fixed.contains(&"lr"), fixed.contains(&"params"));
    let mut none_left = |is_fixed: bool, agrees: &dyn Fn(&Entry) -> bool| {
        allowed.retain(|model| !is_fixed || agrees(model));
        allowed.is_empty()
    };
    if none_left(lr_is_fixed, &|model| model.optimizer.get("lr") == optimizer.get("lr")) {
        Some("has another step size".into())
    } else if none_left(params_are_fixed, &|model| {
        apart_from_lr(&model.optimizer) == apart_from_lr(optimizer)
    }) {
        Some("has other parameters".into())
    } else if none_left(lr_is_fixed || params_are_fixed, &|model| model.edits == racer.edits) {
        Some("has other changes in mid-run".into())
    } else {
        None
    }
}

/// A lock on a setting holds a racer's own value of it too. This keeps the models that agree, and says if none does.
fn other_setting(
    racer: &Entry,
    models: &mut Vec<Entry>,
    race: &Experiment,
    fixed: &[&str],
) -> Option<String> {
    OwnSettings::KEYS.into_iter().filter(|key| fixed.contains(key)).find_map(|key| {
        let value = |entry: &Entry| entry.optimizer.own().get(key).or_else(|| race.get(key).ok());
        let (theirs, ours) = (value(racer)?, value(models.first()?)?);
        models.retain(|model| value(model).as_ref() == Some(&theirs));
        models.is_empty().then(|| format!("has {key}={theirs}, not {ours}"))
    })
}

fn apart_from_lr(optimizer: &OptimizerSpec) -> OptimizerSpec {
    let mut levelled = optimizer.clone();
    levelled.set("lr", 0.0).expect("every optimizer takes a step size of 0");
    levelled
}
