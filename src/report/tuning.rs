//! The reports on a sweep and on a heat map.

use super::comparison;
use super::document::{Document, Entry, Picture, Table};
use super::wording::{interval, range, seed_range};
use crate::number::{rounded, shortest};
use crate::plot::study::{best_per_row, heat_map, sensitivity_curves};
use crate::race::{listed, padded};
use crate::study::{Best, Comparison, Curve, HeatMap, PowerLaw, Row, Study, Sweep, Trial, setting_label};

pub(super) fn describe_sweep(document: &mut Document, sweep: &Sweep, study: &Study) {
    document.method.push(sweep_method(sweep));
    match (&sweep.best[..], &sweep.tuned) {
        (
            [Best { name, value: Some(value), cost, tuning_cost: Some(_), .. }],
            Some(tuned @ Comparison { judge, .. }),
        ) if judge.beats_guessing(*cost) => {
            let (label, value, cost) =
                (setting_label(&sweep.param), shortest(*value), judge.metric.text(*cost));
            document.verdict(format!(
                "The best {label} for {name} is {value} (median {} on fresh seeds: {cost}).{}",
                judge.label(),
                study.scope()
            ));
            comparison::warnings(document, tuned);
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
            .map(Entry::from)
            .into()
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
    for best in sweep.best.iter().filter(|best| !best.left_out.is_empty()) {
        let applying = if best.tuning_cost.is_some() {
            ", and applying the winners removes it from the race"
        } else {
            ""
        };
        let (name, edits) =
            (&best.name, listed(&best.left_out.iter().map(ToString::to_string).collect::<Vec<_>>()));
        document.warning(format!("The sweep leaves out {name}'s mid-run change ({edits}){applying}."));
    }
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

pub(super) fn describe_map(document: &mut Document, map: &HeatMap, study: &Study) {
    let (param, against, metric) = (setting_label(&map.param), setting_label(&map.against), map.judge.metric);
    if study.is_complete() {
        document.verdict(map_sentence(map) + study.scope());
    }
    document.pictures([
        Picture::chart(
            format!("A heat map of {param} against {against}. The tables give the numbers."),
            360,
            heat_map(map),
        ),
        Picture::chart(
            format!("The best {param} of each row. The next table gives the numbers."),
            360,
            best_per_row(map),
        ),
    ]);
    let best = |row: &Row| {
        let (value, score) = row.sensitivity.winner().filter(|_| row.sensitivity.is_whole())?;
        let doubt = match row.point_of_fit() {
            Some(_) => "–",
            None if row.sensitivity.best_trial()?.beats_guessing => "at the edge of the grid",
            None => "no better than guessing",
        };
        Some([shortest(row.value), shortest(value), metric.text(score), doubt.into()].map(Entry::from).into())
    };
    let columns =
        [&*map.against, &format!("Best {param}"), &format!("Median {}", map.judge.label()), "Caveat"];
    document.table(Table::new("The best of each row", &columns, map.rows.iter().filter_map(best)));

    let row = |row: &Row| {
        let cell = |trial: &Trial| {
            let text = metric.text(trial.score.map_or(f64::NAN, |score| score.median));
            Entry::opening(text, row.sensitivity.opening(trial, map.seeds[0]))
        };
        [shortest(row.value).into()].into_iter().chain(row.sensitivity.trials.iter().map(cell)).collect()
    };
    let values: Vec<String> =
        map.rows[0].sensitivity.trials.iter().map(|trial| shortest(trial.value)).collect();
    let columns: Vec<&str> = [&map.against].into_iter().chain(&values).map(String::as_str).collect();
    document
        .table(Table::new(format!("Every cell, by {param}"), &columns, map.rows.iter().map(row)).folded());

    let (opt, seeds) = (&map.opt, seed_range(&map.seeds));
    document.method.extend([
        format!(
            "Each cell is the median on {seeds} for {opt}, with its column's {param} and its row's {against}. {}",
            map.judge.explanation()
        ),
        "A run that diverges ranks last, and is never dropped. Cells are shaded by rank, and the best of each row is outlined.".into(),
    ]);
    if map.power_law.is_some() {
        document.method.push(
            "The power law is a least-squares line through the best of each row, on logarithmic axes, with Student's 95% interval for \
             its slope. Rows with a caveat are left out. A best is known only to the spacing of the grid.".into(),
        );
    }
}

fn map_sentence(map: &HeatMap) -> String {
    let (param, against, judge) = (setting_label(&map.param), setting_label(&map.against), &map.judge);
    let Some((row, best, score)) =
        map.best_cell().and_then(|(row, best)| Some((row, best, best.score?.median)))
    else {
        return match judge.metric.needs_target() {
            true => judge.nobody_beats_guessing(judge.metric.worst()),
            false => "Every cell blew up or diverged, so no row has a best; try smaller step sizes.".into(),
        };
    };
    let (label, text) = (judge.label(), judge.metric.text(score));
    if !best.beats_guessing {
        return format!(
            "No cell beats guessing, so none is the best: by {label}, the nearest has a median of {text}."
        );
    }
    if let Some(law) = map.power_law {
        return power_law_sentence(map, law);
    }
    let cells = map.rows.iter().flat_map(|row| &row.sensitivity.trials).filter(|cell| cell.is_sound);
    let level =
        match cells.filter_map(|cell| cell.score).filter(|cell| !judge.beats(score, cell.median)).count() {
            ..=1 => String::new(),
            2 => "; one other cell ties with it".into(),
            count => format!("; {} other cells tie with it", count - 1),
        };
    let no_law = match map.asks_for_power_law() {
        true => format!(" A power law takes three positive rows whose best {param} is inside the grid."),
        false => String::new(),
    };
    let [across, down] = [best.value, row.value].map(shortest);
    format!(
        "By {label}, the best cell for {} is {param} {across} with {against} {down}, at a median of {text}{level}.{no_law}",
        map.name
    )
}

fn power_law_sentence(map: &HeatMap, law: PowerLaw) -> String {
    let (param, against, label) = (setting_label(&map.param), setting_label(&map.against), map.judge.label());
    if law.exponent_interval.low == 0.0 && law.exponent_interval.high == 0.0 {
        let (name, best) = (&map.name, shortest(law.coefficient));
        return format!(
            "By {label}, the best {param} for {name} is {best} at every {against} where it is inside the grid."
        );
    }
    let trend = match (law.exponent_interval.low > 0.0, law.exponent_interval.high < 0.0) {
        (true, _) => "rises with",
        (_, true) => "falls with",
        _ => "follows no clear power of",
    };
    format!(
        "By {label}, the best {param} for {} {trend} {against}: the fit is {} × {}^{} (95% interval for the exponent: {}).",
        map.name,
        rounded(law.coefficient, 2),
        map.against,
        padded(law.exponent, 2),
        interval(law.exponent_interval, |end| padded(end, 2))
    )
}
