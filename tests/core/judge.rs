//! A single race's scores, outcomes and sentence.

use magrad::experiment::Link;
use magrad::problem::{PaintedPoint, ProblemKind, Subset};
use magrad::race::{Metric, Outcome, Race, Recording, RunReport, ScoreChoice};

const OVERFITS: &str = "problem=circle&samples=100&noise=0.2&hidden=16,16&steps=600";

fn start(link: &str, recording: Recording) -> magrad::Result<Race> {
    let link = Link::parse(link)?;
    Race::judged(link.experiment.clone(), recording, ScoreChoice::from_link(&link)?)
}

fn finished(link: &str) -> Race {
    let mut race = start(link, Recording::Costs).unwrap();
    race.finish();
    race
}

#[test]
fn the_usual_score_follows_the_problem_and_one_that_it_lacks_is_refused() {
    let metric = |link| start(link, Recording::Costs).map(|race| race.judge().metric);
    assert_eq!(metric(""), Ok(Metric::Train));
    assert_eq!(metric("samples=50"), Ok(Metric::EarlyStopped));
    assert_eq!(metric("problem=ravine"), Ok(Metric::Test));
    assert!(metric("problem=hills&study.score=accuracy").unwrap_err().message.contains("needs classes"));
    assert!(metric("study.score=tset").unwrap_err().message.contains("not one of train, test"));
}

#[test]
fn a_score_is_the_same_whatever_is_recorded_and_after_going_back() {
    for score in Metric::NAMES {
        let link =
            format!("problem=circle&samples=60&hidden=4&steps=130&opt=adam&opt=sgd&study.score={score}");
        let mut page = start(&link, Recording::Everything).unwrap();
        [130, 17, 130].into_iter().for_each(|step| page.advance_to(step));
        let report = finished(&link).report(false);
        assert!(report.runs[0].score.is_some(), "{score}");
        assert_eq!((page.assess(0).score, page.verdict()), (report.runs[0].score, report.verdict));
    }
}

#[test]
fn the_halves_of_the_test_cost_are_those_of_the_even_and_odd_points() {
    let mut race = finished("problem=blobs&samples=50&hidden=5&steps=30&opt=adam");
    let halves = race.score(0).unwrap().halves;
    let learning = race.problem().learning().unwrap();
    let (x, y) = learning.samples(Subset::Test, usize::MAX);
    let chances = learning.probabilities(race.racers()[0].weights(), &x);
    for (half, cost) in halves.into_iter().enumerate() {
        let loss = |point: usize| -libm::log(chances[3 * point + y[point] as usize].into());
        let expected = (half..y.len()).step_by(2).map(loss).sum::<f64>() / 2048.0;
        assert!((cost - expected).abs() < 1e-5, "{cost} against {expected}");
    }
}

#[test]
fn a_racer_that_never_moves_does_not_win_because_the_other_overfits() {
    let race = finished(&format!("{OVERFITS}&opt=adam:lr=0.03&opt=sgd:lr=0"));
    assert_eq!(race.verdict().winner, Some(0));
    assert!(race.verdict().sentence.contains("early-stopped test cost"));
    assert!(race.overfitting().unwrap().starts_with("Adam overfits"));

    let verdict =
        finished(&format!("{OVERFITS}&opt=adam:lr=0.03&opt=sgd:lr=0&study.score=test")).report(false).verdict;
    assert!(
        verdict.winner.is_none() && verdict.sentence.starts_with("No racer beats guessing"),
        "{verdict:?}"
    );
}

#[test]
fn a_training_cost_that_holds_a_penalty_or_noise_is_not_taken_to_show_that_nothing_was_learnt() {
    for (setting, cause) in [("l1=0.2", "the penalty"), ("noise=0.48", "the label noise")] {
        let sentence = finished(&format!("problem=moons&steps=300&opt=adam&{setting}")).verdict().sentence;
        assert!(sentence.contains(&format!("includes {cause}, so")), "{sentence}");
    }
}

#[test]
fn lucky_first_weights_do_not_lead_by_training_cost() {
    let mut lucky = 0;
    for (seed, data) in (1..=12).zip(["batch=100", "batch=3", "samples=30", "noise=0.1"].into_iter().cycle())
    {
        let link = format!("seed={seed}&problem=moons&hidden=8&steps=120&study.score=train&{data}");
        for recording in [Recording::Costs, Recording::Everything] {
            let mut race = start(&format!("{link}&opt=sgd:lr=1e-6&opt=sgd:lr=1e6"), recording).unwrap();
            race.finish();
            lucky += usize::from(race.judge().beats_guessing(race.assess(0).score.unwrap()));
            assert_eq!(race.verdict().winner, None, "{link}");
        }
        assert_eq!(finished(&format!("{link}&opt=sgd:lr=0&opt=adam")).verdict().winner, Some(1), "{link}");
    }
    assert!(lucky > 0);
}

#[test]
fn lucky_first_weights_do_not_lead_without_test_rows_either() {
    let mut lucky = 0;
    for seed in 1..=12 {
        let rows =
            |index: u8| PaintedPoint { x1: index * 6, x2: index % 7 * 30, class: u8::from(index < 20) };
        let mut experiment = Link::parse(&format!(
            "seed={seed}&hidden=4&batch=5&steps=120&opt=sgd:lr=0&opt=sgd:lr=0,init=zero&opt=adam"
        ))
        .unwrap()
        .experiment;
        (experiment.problem.kind, experiment.problem.points) =
            (ProblemKind::Painted, (0..40).map(rows).collect());
        experiment.problem.test_share = 0.0;
        for winner in [Some(2), None] {
            let mut race = Race::new(experiment.clone(), Recording::Costs).unwrap();
            race.finish();
            lucky += usize::from(race.judge().beats_guessing(race.assess(0).score.unwrap()));
            assert_eq!(race.verdict().winner, winner, "seed {seed}");
            experiment.racers.pop();
        }
    }
    assert!(lucky > 0);
}

#[test]
fn the_word_on_overfitting_is_true_while_the_test_cost_comes_down_again() {
    let race = finished("problem=modular&modulus=7&hidden=16&steps=100&opt=adam&edit=1@80:weight_decay=0.1");
    let costs: Vec<f64> = race.racers()[0].history().tests().iter().map(|test| test.score.cost).collect();
    assert!(matches!(costs[..], [first, .., before, last] if first < last && last < before), "{costs:?}");
    assert!(race.overfitting().unwrap().ends_with("is well above its lowest, which came near step 0."));
}

#[test]
fn a_test_cost_that_ends_on_a_bounce_is_not_overfitting() {
    let race = finished("samples=1000&opt=sgd:batch=1");
    let history = race.racers()[0].history();
    let costs: Vec<f64> = history.tests().iter().map(|test| test.score.cost).collect();
    let lowest = costs.iter().copied().fold(f64::INFINITY, f64::min);
    assert!(costs[costs.len() - 1] > 1.1 * lowest && history.summary().unwrap().cost_last100 < lowest);
    assert_eq!(race.overfitting(), None);
}

#[test]
fn a_default_target_is_not_so_low_that_it_times_rounding() {
    let judge = start("problem=ravine&study.score=to-target", Recording::Costs).unwrap().judge();
    let target = judge.target_among([0.0, 4e-91].into_iter()).unwrap();
    assert!((1e-7..2e-7).contains(&target), "{target}");
}

#[test]
fn guessing_scores_what_the_shares_of_the_classes_give() {
    let guessing = |link| start(link, Recording::Costs).unwrap().judge().guessing;
    let entropy = -0.25 * libm::log(0.25) - 0.75 * libm::log(0.75);
    assert!((guessing("problem=formula&formula=x1<0.25") - entropy).abs() < 0.02);
    assert!((guessing("problem=formula&formula=x1<0.25&study.score=accuracy") - 0.75).abs() < 0.02);
    assert!((guessing("problem=hills") - 0.25).abs() < 0.02);
    assert!((guessing("problem=rosenbrock") - 24.2).abs() < 1e-4);
}

#[test]
fn a_lasting_rise_is_a_blow_up_and_a_passing_spike_is_not() {
    let race = finished("steps=200&opt=adam:lr=100&opt=sgd:lr=1000000&opt=magrad");
    let outcomes = [0, 1, 2].map(|racer| race.assess(racer).outcome);
    assert_eq!(outcomes, [Outcome::BlewUp, Outcome::BlewUp, Outcome::Ok]);
    assert_eq!(outcomes[0].advice(&race.racers()[0]).unwrap(), "Blew up: try a smaller step size");
    for problem in ["problem=zebra", "problem=hills", "batch=1", "activation=relu&hidden=64,64"] {
        let mut race = start(&format!("{problem}&opt=magrad"), Recording::Costs).unwrap();
        for step in 1..250 {
            race.advance_to(step);
            assert_eq!(race.assess(0).outcome, Outcome::Ok, "{problem} at {step}");
        }
    }
}

#[test]
fn a_short_race_that_ends_far_above_its_start_has_blown_up() {
    for steps in [5, 10, 20, 40] {
        let race = finished(&format!("steps={steps}&opt=sgd:lr=100&opt=magrad"));
        assert_eq!([0, 1].map(|racer| race.assess(racer).outcome), [Outcome::BlewUp, Outcome::Ok], "{steps}");
    }
}

#[test]
fn a_lead_too_small_to_matter_is_a_tie() {
    let verdict = finished("problem=circle&hidden=8&steps=300&opt=adam&opt=adam:lr=0.01001").verdict();
    assert!(verdict.winner.is_none() && verdict.sentence.contains("are level"), "{verdict:?}");
    assert_eq!(Metric::Test.texts_apart([0.49712, 0.497]), ["0.4971", "0.4970"]);
}

#[test]
fn a_racer_with_its_own_stop_runs_as_it_would_in_a_race_of_that_length() {
    let racer = "hidden=4&samples=40&opt=adam:schedule=cosine";
    let report = finished(&format!("steps=90&{racer}&opt=sgd&stop=1@40")).report(false);
    let alone = finished(&format!("steps=40&{racer}")).report(false).runs.remove(0);
    assert_eq!(report.runs[0], RunReport { label: "Adam (stops at step 40)".into(), ..alone });
    assert_eq!(report.runs[1].steps, 90);
    let link = Link::parse(&report.link).unwrap();
    assert_eq!((link.experiment.racers[0].stop, link.replay.unwrap().fingerprints.len()), (Some(40), 2));
}
