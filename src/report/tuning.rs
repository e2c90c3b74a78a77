//! The report on a sweep of one parameter.

use super::comparison;
use super::document::{Document, Entry, Picture, Table};
use super::wording::{range, seed_range};
use crate::experiment::Edit;
use crate::number::shortest;
use crate::plot::study::sensitivity_curves;
use crate::race::listed;
use crate::study::{Best, Comparison, Curve, Study, Sweep, Trial, setting_label};

pub(super) fn describe_sweep(document: &mut Document, sweep: &Sweep, study: &Study) {
    document.method.push(sweep_method(sweep));
    verdict(document, &sweep.best, &sweep.tuned, study, |Best { name, value, .. }| {
        let value = shortest(value.unwrap_or(f64::NAN));
        format!("The best {} for {name} is {value}", setting_label(&sweep.param))
    });
    if sweep.has_results() {
        document.pictures([sensitivity(sweep)]);
    }
    describe_best(document, sweep);
    document.table(every_value(sweep));
    describe_winners(document, &sweep.tuned);
}

/// Who wins a sweep of either kind or, where there is only one racer, the `choice` that was made for it.
pub(super) fn verdict(
    document: &mut Document,
    best: &[Best],
    tuned: &Option<Comparison>,
    study: &Study,
    choice: impl Fn(&Best) -> String,
) {
    let Some(tuned) = comparison::begun(tuned) else { return };
    match best {
        [only] if only.tuning_cost.is_some() && tuned.judge.beats_guessing(only.cost) => {
            let (label, cost, scope) =
                (tuned.judge.label(), tuned.judge.metric.text(only.cost), study.scope());
            document.verdict(format!("{} (median {label} on fresh seeds: {cost}).{scope}", choice(only)));
            comparison::warnings(document, tuned);
        }
        _ => comparison::verdict(document, tuned),
    }
}

pub(super) fn describe_winners(document: &mut Document, tuned: &Option<Comparison>) {
    if let Some(tuned) = comparison::begun(tuned) {
        document.heading("The winners on fresh seeds");
        comparison::describe(document, tuned);
    }
}

pub(super) fn sensitivity(sweep: &Sweep) -> Picture {
    let description =
        "Each racer's score against the swept value. The table of every value tried gives the numbers.";
    Picture::chart(description, 340, sensitivity_curves(sweep))
}

/// The winners, and whatever casts doubt on them.
pub(super) fn describe_best(document: &mut Document, sweep: &Sweep) {
    let (label, metric) = (setting_label(&sweep.param), sweep.judge.metric);
    let row = |best: &Best| {
        let curve = sweep.curves.iter().find(|curve| curve.name == best.name);
        let [untuned, value] =
            [curve.map(|curve| curve.untuned), best.value].map(|value| value.map_or("–".into(), shortest));
        let tried = curve.map_or(0, |curve| curve.sensitivity.trials.len()).to_string();
        let value = if best.at_edge { format!("{value} (at the edge)") } else { value };
        let value = if best.tuning_cost.is_some() { value } else { "–".into() };
        let on_tuning_seeds = metric.text(best.tuning_cost.unwrap_or(f64::NAN));
        [best.name.clone(), untuned, value, tried, on_tuning_seeds, metric.text(best.cost)]
    };
    let columns = ["Racer", "Before", "Best", "Values tried", "Tuning seeds", "Fresh seeds"];
    document.table(Table::new(
        format!("The best {label}, and its median {}", sweep.judge.label()),
        &columns,
        sweep.best.iter().map(row),
    ));

    let mut warn = |applies: fn(&Best) -> bool, sentence: &dyn Fn(String) -> String| {
        let names: Vec<&str> =
            sweep.best.iter().filter(|best| applies(best)).map(|best| &*best.name).collect();
        if !names.is_empty() {
            document.warning(sentence(listed(&names)));
        }
    };
    warn(|best| best.value.is_none(), &|names| format!("There is no {label} to tune for {names}."));
    warn(|best| best.value.is_some() && best.tuning_cost.is_none(), &|names| {
        let missed = if metric.needs_target() { "missed the target" } else { "blew up or diverged" };
        format!("Every {label} tried {missed} for {names}, so none was chosen.")
    });
    warn(|best| best.at_edge, &|names| {
        format!(
            "The best {label} for {names} is at the edge of the values tried, so a better one may lie beyond."
        )
    });
    warn_of_left_out(document, &sweep.best);
}

pub(super) fn warn_of_left_out(document: &mut Document, best: &[Best]) {
    for best in best.iter().filter(|best| !best.left_out.is_empty()) {
        let applying = if best.tuning_cost.is_some() {
            ", and applying the winners removes it from the race"
        } else {
            ""
        };
        document.warning(format!("{}{applying}.", leaves_out(&best.name, &best.left_out)));
    }
}

/// The same for a study that chooses no value.
pub(super) fn warn_of_dropped_edits(document: &mut Document, study: &Study, racer: usize, name: &str) {
    let mut edits = study.experiment().racers[racer].edits.clone();
    edits.retain(|edit| study.options().varied().contains(&&*edit.param));
    if !edits.is_empty() {
        document.warning(leaves_out(name, &edits) + ".");
    }
}

fn leaves_out(name: &str, edits: &[Edit]) -> String {
    let edits = listed(&edits.iter().map(ToString::to_string).collect::<Vec<_>>());
    format!("The sweep leaves out {name}'s mid-run change ({edits})")
}

pub(super) fn every_value(sweep: &Sweep) -> Table {
    let row = |curve: &Curve, trial: &Trial| {
        let score = trial.score?;
        let race = format!("{} at {}", curve.name, shortest(trial.value));
        let diverged = format!("{} of {}", trial.failures.total(), sweep.tuning_seeds.len());
        let race = Entry::opening(race, curve.sensitivity.opening(trial, sweep.tuning_seeds[0]));
        let metric = sweep.judge.metric;
        Some(vec![race, metric.text(score.median).into(), range(score, metric).into(), diverged.into()])
    };
    let rows = sweep
        .curves
        .iter()
        .flat_map(|curve| curve.sensitivity.trials.iter().filter_map(move |trial| row(curve, trial)));
    Table::new("Every value tried", &["Race", "Median", "Middle 90%", "Blew up or diverged"], rows).folded()
}

pub(super) fn sweep_method(sweep: &Sweep) -> String {
    let (label, seeds) = (setting_label(&sweep.param), seed_range(&sweep.tuning_seeds));
    let rounds = match sweep.refined {
        true => {
            "Then, round by round, each gets two more values: past the edge if its best lies there, and otherwise beside \
                 its best, until no best has a neighbour more than a factor of 2 away. "
        }
        false => "",
    };
    format!(
        "Every racer starts on the same grid for its {label}. {rounds}The best median on {seeds} is chosen. \
         The results come from other seeds, since the choice flatters those. Mid-run edits to it are left out."
    )
}
