//! The report on a heat map.

use super::document::{Document, Entry, Picture, Table};
use super::tuning::warn_of_dropped_edits;
use super::wording::{interval, seed_range};
use crate::number::{padded, rounded, shortest};
use crate::plot::study::{best_per_row, heat_map};
use crate::study::{HeatMap, PowerLaw, Row, Study, Trial, setting_label};

/// The table of a dense map's cells has at most this many on a side; the CSV and JSON files hold them all.
const TABLE_SIDE: usize = 16;

pub(super) fn describe(document: &mut Document, map: &HeatMap, study: &Study) {
    let (param, against, metric) = (setting_label(&map.param), setting_label(&map.against), map.judge.metric);
    if study.is_complete() {
        document.verdict(map_sentence(map) + study.scope());
    }
    warn_of_dropped_edits(document, study, map.racer, &map.name);
    let height = if map.is_dense() { 500 } else { 380 };
    document.pictures([
        Picture::chart(
            format!("A heat map of {param} against {against}. The tables give the numbers."),
            height,
            heat_map(map),
        ),
        Picture::chart(
            format!("The best {param} of each row. The next table gives the numbers."),
            height,
            best_per_row(map),
        ),
    ]);
    let best = |row: &Row| {
        let winner = row.sensitivity.winner().map(|(value, score)| [shortest(value), metric.text(score)]);
        let [value, score] = winner.unwrap_or(["–", "–"].map(String::from));
        [shortest(row.value), value, score, row.caveat().unwrap_or("–").into()]
    };
    let finished = map.rows.iter().filter(|row| row.sensitivity.is_whole());
    let columns =
        [&*map.against, &format!("Best {param}"), &format!("Median {}", map.judge.label()), "Caveat"];
    let bests = Table::new("The best of each row", &columns, finished.map(best));
    document.table(if map.is_dense() { bests.folded() } else { bests });

    let stride = |side: usize| if map.is_dense() { side.div_ceil(TABLE_SIDE) } else { 1 };
    let (across, down) = (stride(map.columns().len()), stride(map.rows.len()));
    let row = |row: &Row| {
        let cell = |trial: &Trial| {
            let text = metric.text(trial.score.map_or(f64::NAN, |score| score.median));
            Entry::opening(text, row.sensitivity.opening(trial, map.seeds[0]))
        };
        [shortest(row.value).into()]
            .into_iter()
            .chain(row.sensitivity.trials.iter().step_by(across).map(cell))
            .collect::<Vec<Entry>>()
    };
    let values: Vec<String> =
        map.columns().iter().step_by(across).map(|trial| shortest(trial.value)).collect();
    let columns: Vec<&str> = [&map.against].into_iter().chain(&values).map(String::as_str).collect();
    let which = if map.is_dense() { "Evenly spaced cells" } else { "Every cell" };
    document.table(
        Table::new(format!("{which}, by {param}"), &columns, map.rows.iter().step_by(down).map(row)).folded(),
    );

    let (opt, seeds) = (&map.opt, seed_range(&map.seeds));
    document.method.extend([
        format!(
            "Each cell is the median on {seeds} for {opt}, with its column's {param} and its row's {against}. {}",
            map.judge.explanation()
        ),
        "A run that diverges ranks last, and is never dropped. Cells are shaded by rank, and the key gives the best score, the quartiles and the worst. Where there is room, the best of each row is outlined.".into(),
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
        true => {
            format!(" A power law takes three positive rows whose best {param} beats both edges of the grid.")
        }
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
