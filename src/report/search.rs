//! The report on a joint search.

use super::document::{Document, Entry, Picture, Table};
use super::tuning::{describe_winners, verdict, warn_of_left_out};
use super::wording::seed_range;
use crate::number::shortest;
use crate::plot::study::best_by_trials;
use crate::study::{Attempt, Best, JointSweep, Search, Study};

/// More would swamp the page; the CSV and JSON files hold every trial.
const MOST_TRIAL_ROWS: usize = 100;

/// `choice` says how one of the trials is chosen.
pub(super) fn method(trials: usize, choice: &str) -> String {
    format!(
        "Every racer first tries the same number of powers of ten for its step size, if that is tuned and its rule states \
         no range. It then gets {trials} trials from a scrambled Halton sequence, within a factor of 10 of the best of those; \
         the first trial changes nothing else. {choice} The results come from other seeds, since \
         the choice flatters those."
    )
}

pub(super) fn describe(document: &mut Document, sweep: &JointSweep, study: &Study) {
    let choice = format!("The best median on {} is chosen.", seed_range(&sweep.tuning_seeds));
    document.method.push(method(sweep.trials, &choice));
    verdict(document, &sweep.best, &sweep.tuned, study, |Best { name, opt, .. }| {
        format!("The best of {} trials for {name} is {opt}", sweep.trials)
    });
    if sweep.searches.iter().any(|search| !search.trials.is_empty()) {
        let description =
            "Each racer's best score against the number of trials. The tables of trials give the numbers.";
        document.pictures([Picture::chart(description, 340, best_by_trials(sweep))]);
    }
    document.table(best_trials(sweep));
    for search in sweep.searches.iter().filter(|_| sweep.tuned.is_some()) {
        if search.best.is_none() {
            document
                .warning(format!("Every trial blew up or diverged for {}, so none was chosen.", search.name));
        } else if search.at_edge {
            let name = &search.name;
            document.warning(format!(
                "The best step size for {name} is at the edge of those tried, so a better one may lie beyond."
            ));
        }
    }
    warn_of_left_out(document, &sweep.best);
    document.table(ranges(sweep));
    sweep.searches.iter().for_each(|search| document.table(every_trial(sweep, search)));
    describe_winners(document, &sweep.tuned);
}

fn best_trials(sweep: &JointSweep) -> Table {
    let metric = sweep.judge.metric;
    let row = |best: &Best| {
        let search = sweep.searches.iter().find(|search| search.name == best.name);
        let first = search.and_then(|search| search.trials.first()).map(|trial| trial.score);
        let [first, chosen, fresh] =
            [first, best.tuning_cost, Some(best.cost)].map(|it| metric.text(it.unwrap_or(f64::NAN)));
        [best.name.clone(), first, chosen, fresh, best.opt.clone()]
    };
    let columns = ["Racer", "First trial", "Best trial", "Fresh seeds", "Settings"];
    Table::new(
        format!("The best trial, and its median {}", sweep.judge.label()),
        &columns,
        sweep.best.iter().map(row),
    )
}

fn ranges(sweep: &JointSweep) -> Table {
    let row = |search: &Search| {
        let range =
            |(name, ends): (&String, &[f64; 2])| format!("{name} {}", ends.map(shortest).join(" to "));
        [search.name.clone(), search.ranges.iter().map(range).collect::<Vec<_>>().join(", ")]
    };
    Table::new("The ranges searched", &["Racer", "Ranges"], sweep.searches.iter().map(row)).prose().folded()
}

fn every_trial(sweep: &JointSweep, search: &Search) -> Table {
    let metric = sweep.judge.metric;
    let row = |(number, trial): (usize, &Attempt)| {
        let values: Vec<String> = trial.values.iter().map(|(name, text)| format!("{name}={text}")).collect();
        let race = Entry::opening(format!("Trial {number}"), trial.opening.clone());
        let [score, best] = [trial.score, trial.best_so_far].map(|score| metric.text(score).into());
        [race, score, best, values.join(",").into()]
    };
    let which = if search.trials.len() > MOST_TRIAL_ROWS {
        format!("The first {MOST_TRIAL_ROWS} trials")
    } else {
        "Every trial".into()
    };
    let rows = (1..=MOST_TRIAL_ROWS).zip(&search.trials).map(row);
    Table::new(format!("{which} of {}", search.name), &["Race", "Median", "Best so far", "Settings"], rows)
        .folded()
}
