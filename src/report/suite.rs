//! The report on the suite.

use super::document::{Document, Entry, Picture, Table};
use super::search;
use super::wording::{seconds, seed_range};
use crate::number::{grouped, shortest};
use crate::plot::study::{performance_profile, targets_by_trials};
use crate::problem::ProblemKind;
use crate::race::Metric;
use crate::study::{Contest, Count, Effort, FINALISTS, Overall, Suite};

pub(super) fn describe(document: &mut Document, suite: &Suite) {
    document.method.extend(method(suite));
    if suite.workloads.is_empty() {
        return;
    }
    document.verdict(&suite.verdict.sentence);
    for contest in &suite.workloads {
        for (name, reason) in contest.racers.iter().filter_map(|it| Some((&it.name, it.reason.as_ref()?))) {
            document.warning(format!("{}: {name} ranks last. {reason}", contest.title));
        }
    }
    let caption = format!("Median {} to reach the target, with the rank in brackets", suite.count.name());
    let mut table = by_workload(suite, caption, |racer| {
        format!("{} ({})", effort(racer, suite.count), shortest(racer.rank))
    });
    let summary = |title: &str, text: &dyn Fn(&Overall) -> String| {
        [title.to_owned()].into_iter().chain(suite.racers.iter().map(text)).map(Entry::from).collect()
    };
    table.rows.push(summary("Targets reached", &|it| {
        format!("{} of {}", it.targets_reached, suite.workloads.len())
    }));
    table.rows.push(summary("Mean rank", &|it| format!("{:.2}", it.mean_rank)));
    document.table(table);
    document.pictures([
        Picture::chart(
            "The performance profile of each racer. The table above gives the numbers.",
            320,
            performance_profile(suite),
        ),
        Picture::chart(
            "How many targets each racer has reached, against the number of trials.",
            320,
            targets_by_trials(suite),
        ),
    ]);
    let lowest = |racer: &Effort| {
        if racer.opening.is_some() { Metric::Test.text(racer.lowest_test_cost) } else { "–".into() }
    };
    document.table(by_workload(suite, "The median of each run's lowest test cost".into(), lowest).folded());
    document.table(
        by_workload(suite, "The settings that were chosen".into(), |racer| racer.opt.replace(',', ", "))
            .prose()
            .folded(),
    );
    let row = |contest: &Contest| {
        let [target, guessing] =
            [shortest(contest.judge.target.unwrap_or(f64::NAN)), Metric::Test.text(contest.judge.guessing)];
        [
            contest.title.to_owned(),
            grouped(contest.budget),
            target,
            guessing,
            contest.settings.replace('&', ", "),
        ]
    };
    let columns = ["Workload", "Budget", "Target", "Guessing", "Settings"];
    document.table(Table::new("The workloads", &columns, suite.workloads.iter().map(row)).prose().folded());
}

/// A row for each workload and a column for each racer. Each cell opens as its race.
fn by_workload(suite: &Suite, caption: String, text: impl Fn(&Effort) -> String) -> Table {
    let cell = |racer: &Effort| Entry { opens: racer.opening.clone(), ..text(racer).into() };
    let row = |contest: &Contest| {
        [contest.title.into()].into_iter().chain(contest.racers.iter().map(cell)).collect::<Vec<_>>()
    };
    let columns: Vec<&str> =
        ["Workload"].into_iter().chain(suite.racers.iter().map(|it| &*it.name)).collect();
    Table::new(caption, &columns, suite.workloads.iter().map(row))
}

fn effort(racer: &Effort, count: Count) -> String {
    match (&racer.opening, &racer.reason) {
        (None, _) => "cannot run".into(),
        (_, Some(_)) => "failed".into(),
        _ if count == Count::Seconds && racer.effort.is_finite() => seconds(racer.effort),
        _ => Metric::ToTarget.text(racer.effort),
    }
}

fn method(suite: &Suite) -> Vec<String> {
    let budget = match suite.count {
        Count::Steps => "Every run gets the workload's budget in steps.",
        Count::Gradients => {
            "Every run gets the workload's budget in gradient evaluations, with three evaluations of the cost alone counted as one. Other work, such as a matrix's, is not charged."
        }
        Count::Seconds => {
            "Every run gets the steps that fit in the time of the fastest racer, so the results depend on the machine."
        }
    };
    let choice = format!(
        "The best {} on {} run again on {}, where the one that least often blows up or diverges is chosen, or among equals \
         the one with the best median.",
        FINALISTS.min(suite.trials),
        seed_range(&suite.tuning_seeds),
        seed_range(&suite.playoff_seeds)
    );
    let steps = [
        format!(
            "Each workload fixes a problem, a network of at most a few thousand weights, a batch size, a budget and a target \
             for the test cost. {budget} A racer's own batch, initialisation, activation and mid-run changes are left out."
        ),
        format!(
            "On each workload, all of a racer's parameters are tuned, with its warm-up and schedule. {} Of trials that miss \
             the target, the one that comes nearest is the best.",
            search::method(suite.trials, &choice)
        ),
        format!(
            "Efforts are medians on {}, and a cell opens as the seed in the middle. One racer ranks above another if a sign \
             test on those seeds says so at the 5% level: by effort or, where one misses the target, by the lowest test cost. \
             Otherwise they share their places. A racer that cannot run, or blows up or diverges on half of the seeds, is last.",
            seed_range(&suite.seeds)
        ),
        "A winner has the best mean rank, and ranks above each rival on more workloads than luck explains, by a sign test at \
         the 5% level with Holm's correction."
            .into(),
    ];
    let credits = [ProblemKind::Digits, ProblemKind::Mnist1d].into_iter().filter_map(ProblemKind::credit);
    steps.into_iter().chain(credits.map(String::from)).collect()
}
