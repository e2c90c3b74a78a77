//! The report on the score against one setting.

use super::document::{Document, Entry, Picture, Table};
use super::tuning::warn_of_dropped_edits;
use super::wording::seed_range;
use crate::number::shortest;
use crate::plot::study::against_setting;
use crate::race::{Metric, listed};
use crate::study::stats::Spread;
use crate::study::{Curve, Study, Trend, Trial, setting_label};

pub(super) fn describe(document: &mut Document, trend: &Trend, study: &Study) {
    let setting = setting_label(&trend.over);
    document.method.push(format!(
        "Each point is the median on {}, and each band the middle 90%. {} The training cost is the mean of the last 100 \
         batches. The racers are not tuned, so their settings may suit one {setting} better than another.",
        seed_range(&trend.seeds),
        trend.judge.explanation()
    ));
    if trend.curves.iter().all(|curve| curve.sensitivity.best.is_none()) {
        return;
    }
    if study.is_complete() {
        document.verdict(sentence(trend) + study.scope());
    }
    for Curve { racer, name, sensitivity, .. } in &trend.curves {
        if let Some(shortfall) = sensitivity.shortfall().filter(|_| sensitivity.is_whole()) {
            document.warning(format!("{name} has no best {setting}: {shortfall}."));
        }
        warn_of_dropped_edits(document, study, *racer, name);
    }
    type Read = fn(&Trial) -> Option<Spread>;
    let training: (String, Metric, Read) =
        ("training cost".into(), Metric::Train, |trial| trial.training_cost);
    let score: (String, Metric, Read) = (trend.judge.label(), trend.judge.metric, |trial| trial.score);
    let shown = if score.1 == Metric::Train { vec![score] } else { vec![training, score] };
    document.pictures(shown.iter().map(|(label, metric, read)| {
        let description = format!("Each racer's {label} against {setting}. The tables give the numbers.");
        Picture::chart(description, 340, against_setting(trend, label, *metric, *read))
    }));
    let names = trend.curves.iter().map(|curve| &*curve.name);
    let columns: Vec<&str> = [&*trend.over].into_iter().chain(names).collect();
    for (label, metric, read) in shown.iter().rev() {
        let row = |(place, first): (usize, &Trial)| {
            let cell = |curve: &Curve| {
                let trial = &curve.sensitivity.trials[place];
                let text = metric.text(read(trial).map_or(f64::NAN, |score| score.median));
                Entry::opening(text, curve.sensitivity.opening(trial, trend.seeds[0]))
            };
            [shortest(first.value).into()]
                .into_iter()
                .chain(trend.curves.iter().map(cell))
                .collect::<Vec<_>>()
        };
        let rows = trend.curves[0].sensitivity.trials.iter().enumerate().map(row);
        document.table(Table::new(format!("The median {label}"), &columns, rows));
    }
}

/// It names no winner, since nobody was tuned.
fn sentence(trend: &Trend) -> String {
    let (judge, setting) = (&trend.judge, setting_label(&trend.over));
    let best = |Curve { name, sensitivity, .. }: &Curve| {
        let (value, score) = sensitivity.winner().filter(|_| sensitivity.shortfall().is_none())?;
        let ties = match sensitivity.trials.iter().filter(|trial| trial.is_level_with_best).count() {
            ..=1 => String::new(),
            2 => ", tied with one other value".into(),
            count => format!(", tied with {} other values", count - 1),
        };
        Some(format!("{} for {name} ({}{ties})", shortest(value), judge.metric.text(score)))
    };
    let bests: Vec<String> = trend.curves.iter().filter_map(best).collect();
    let scores = trend.curves.iter().filter_map(|curve| Some(curve.sensitivity.winner()?.1));
    let nearest = scores.min_by(|&a, &b| judge.metric.badness(a).total_cmp(&judge.metric.badness(b)));
    let label = judge.label();
    match nearest {
        None => format!("By {label}, no racer has a best {setting}."),
        _ if !bests.is_empty() => {
            format!("Untuned, the {setting} with the best median {label} is {}.", listed(&bests))
        }
        Some(nearest) if judge.metric.needs_target() => judge.nobody_beats_guessing(nearest),
        Some(_) => format!("By {label}, no racer beats guessing at any {setting} tried."),
    }
}
