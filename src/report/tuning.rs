//! The reports on a sweep and on a heat map.

use super::comparison;
use super::document::{Document, Entry, Picture, Table};
use super::wording::{interval, range, seed_range};
use crate::number::{rounded, shortest};
use crate::plot::study::{best_per_row, heat_map, sensitivity_curves};
use crate::study::{Best, Curve, HeatMap, Row, Sweep, Trial, cost_text, listed, padded, setting_label};

pub(super) fn describe_sweep(document: &mut Document, sweep: &Sweep) {
    document.method.push(sweep_method(sweep));
    match (&sweep.best[..], &sweep.tuned) {
        ([Best { name, value: Some(value), cost, tuning_cost: Some(_), .. }], _) if !cost.is_nan() => {
            let (label, value, cost) = (setting_label(&sweep.param), shortest(*value), cost_text(*cost));
            document
                .verdict(format!("The best {label} for {name} is {value} (median on fresh seeds: {cost})."));
        }
        (_, Some(tuned)) => comparison::verdict(document, tuned),
        (_, None) => {}
    }
    if sweep.has_results() {
        document.pictures([sensitivity(sweep)]);
    }
    describe_best(document, sweep);
    document.table(every_value(sweep));
    if let Some(tuned) = sweep.tuned.as_ref().filter(|tuned| !tuned.seeds.is_empty()) {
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
    let label = setting_label(&sweep.param);
    let row = |best: &Best| {
        let curve = sweep.curves.iter().find(|curve| curve.name == best.name);
        let [untuned, value] =
            [curve.map(|curve| curve.untuned), best.value].map(|value| value.map_or("–".into(), shortest));
        let tried = curve.map_or(0, |curve| curve.sensitivity.trials.len()).to_string();
        let value = if best.at_edge { format!("{value} (at the edge)") } else { value };
        let on_tuning_seeds = cost_text(best.tuning_cost.unwrap_or(f64::NAN));
        [best.name.clone(), untuned, value, tried, on_tuning_seeds, cost_text(best.cost)]
            .map(Entry::from)
            .into()
    };
    let columns = ["Racer", "Before", "Best", "Values tried", "Tuning seeds", "Fresh seeds"];
    document.table(Table::new(
        format!("The best {label}, and its median score"),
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
        format!("Every {label} tried diverged for {names}, so none was chosen.")
    });
    warn(|best| best.at_edge && best.tuning_cost.is_some(), &|names| {
        format!(
            "The best {label} for {names} is at the edge of the values tried, so a better one may lie beyond."
        )
    });
}

pub(super) fn every_value(sweep: &Sweep) -> Table {
    let row = |curve: &Curve, trial: &Trial| {
        let score = trial.score?;
        let race = format!("{} at {}", curve.name, shortest(trial.value));
        let diverged = format!("{} of {}", trial.diverged, sweep.tuning_seeds.len());
        let race = Entry::opening(race, trial.opening(sweep.tuning_seeds[0]));
        Some(vec![race, cost_text(score.median).into(), range(score).into(), diverged.into()])
    };
    let rows = sweep
        .curves
        .iter()
        .flat_map(|curve| curve.sensitivity.trials.iter().filter_map(move |trial| row(curve, trial)));
    Table::new("Every value tried", &["Race", "Median", "Middle 90%", "Diverged"], rows).folded()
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
        "Every racer starts on the same grid for its {label}. {rounds}The lowest median on {seeds} is chosen. \
         The results come from other seeds, since the choice flatters those. Mid-run edits to it are left out."
    )
}

pub(super) fn describe_map(document: &mut Document, map: &HeatMap, is_complete: bool) {
    let (param, against) = (setting_label(&map.param), setting_label(&map.against));
    if is_complete {
        document.verdict(power_law_sentence(map));
    }
    document.pictures([
        Picture::chart(
            format!("A heat map of {param} against {against}. The tables give the numbers."),
            360,
            heat_map(map),
        ),
        Picture::chart(
            format!("The best {param} of each row, with the fitted power law."),
            360,
            best_per_row(map),
        ),
    ]);
    let best = |row: &Row| {
        let (value, cost) = row.sensitivity.winner().filter(|_| row.sensitivity.is_whole())?;
        let in_fit = if row.sensitivity.at_edge { "no: at the edge" } else { "yes" };
        Some([shortest(row.value), shortest(value), cost_text(cost), in_fit.into()].map(Entry::from).into())
    };
    let columns = [
        &*map.against,
        &format!("Best {param}"),
        &format!("Median {}", map.metric.label()),
        "Inside the grid",
    ];
    document.table(Table::new("The best of each row", &columns, map.rows.iter().filter_map(best)));

    let cell = |trial: &Trial| {
        Entry::opening(
            cost_text(trial.score.map_or(f64::NAN, |score| score.median)),
            trial.opening(map.seeds[0]),
        )
    };
    let row = |row: &Row| {
        [shortest(row.value).into()].into_iter().chain(row.sensitivity.trials.iter().map(cell)).collect()
    };
    let values: Vec<String> =
        map.rows[0].sensitivity.trials.iter().map(|trial| shortest(trial.value)).collect();
    let columns: Vec<&str> = [&map.against].into_iter().chain(&values).map(String::as_str).collect();
    document
        .table(Table::new(format!("Every cell, by {param}"), &columns, map.rows.iter().map(row)).folded());

    document.method.extend([
        format!("Each cell is the median for {} on {}. {}", map.opt, seed_range(&map.seeds), map.metric.explanation()),
        "A run that diverges ranks last, and is never dropped. Cells are shaded by rank, and the best of each row is outlined.".into(),
        "The power law is a least-squares line through the best of each row, on logarithmic axes, with Student's 95% interval for \
         its slope. Rows whose best is at an edge are left out. A best is known only to the spacing of the grid.".into(),
    ]);
}

fn power_law_sentence(map: &HeatMap) -> String {
    let (param, against) = (setting_label(&map.param), setting_label(&map.against));
    let Some(law) = map.power_law else {
        if map.rows.iter().all(|row| row.sensitivity.winner().is_none()) {
            return "Every cell diverged, so no row has a best; try smaller step sizes.".into();
        }
        return format!(
            "No power law is fitted: that takes three positive rows whose best {param} is inside the grid."
        );
    };
    if law.exponent_interval.low == 0.0 && law.exponent_interval.high == 0.0 {
        let (name, best) = (&map.name, shortest(law.coefficient));
        return format!(
            "The best {param} for {name} is {best} at every {against} where it is inside the grid."
        );
    }
    let trend = match (law.exponent_interval.low > 0.0, law.exponent_interval.high < 0.0) {
        (true, _) => "rises with",
        (_, true) => "falls with",
        _ => "follows no clear power of",
    };
    format!(
        "The best {param} for {} {trend} {against}: the fit is {} × {}^{} (95% interval for the exponent: {}).",
        map.name,
        rounded(law.coefficient, 2),
        map.against,
        padded(law.exponent, 2),
        interval(law.exponent_interval, |end| padded(end, 2))
    )
}
