//! The report on the score against one setting.

use super::document::{Document, Entry, Picture, Table};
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
    let best = |curve: &Curve| {
        let best = curve.sensitivity.best_trial().filter(|best| best.beats_guessing)?;
        Some(format!(
            "{} for {} ({})",
            shortest(best.value),
            curve.name,
            judge.metric.text(best.score?.median)
        ))
    };
    let bests: Vec<String> = trend.curves.iter().filter_map(best).collect();
    let idle: Vec<&str> = trend.curves.iter().filter(|it| best(it).is_none()).map(|it| &*it.name).collect();
    let label = judge.label();
    match (&bests[..], &idle[..]) {
        ([], _) => format!("By {label}, no racer beats guessing at any {setting} tried."),
        (_, []) => format!("Untuned, the {setting} with the best median {label} is {}.", listed(&bests)),
        _ => format!(
            "Untuned, the {setting} with the best median {label} is {}; none beats guessing for {}.",
            listed(&bests),
            listed(&idle)
        ),
    }
}
