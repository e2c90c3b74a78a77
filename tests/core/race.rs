//! Same link, same bits, however the race is driven; and the history against sums taken by hand.

use magrad::experiment::{Experiment, Link};
use magrad::race::{Confirmation, EXACT_STEPS, MEASURES, Measure, Race, Recording, Report, Span};
use proptest::prelude::*;

use crate::formula::seeded;

const MIXED: &str =
    "steps=300&hidden=7&batch=130&opt=magrad&opt=psgd&opt=adam:schedule=cosine&opt=sgd:lr=1e38";

fn experiment(link: &str) -> Experiment {
    Link::parse(link).unwrap().experiment
}

fn race_at(experiment: Experiment, step: u64) -> Race {
    let mut race = Race::new(experiment, Recording::Everything).unwrap();
    race.advance_to(step);
    race
}

/// Everything that can be seen of a race.
fn picture(race: &mut Race) -> (Report, String) {
    let report = race.report(true);
    let histories = race.racers().iter().map(|racer| racer.history());
    let shown = histories.map(|it| {
        format!(
            "{:?}",
            (
                it.spans().collect::<Vec<_>>(),
                it.tests(),
                MEASURES.each_ref().map(|measure| it.readings(measure)),
                it.trail(),
                it.counts()
            )
        )
    });
    (report, shown.collect())
}

#[test]
fn chunk_size_and_recording_change_nothing() {
    let expected = race_at(experiment(MIXED), 300).report(true);
    for (budget, recording) in
        [(0, Recording::Everything), (77_777, Recording::Costs), (u64::MAX, Recording::Costs)]
    {
        let mut race = Race::new(experiment(MIXED), recording).unwrap();
        while !race.advance(300, budget) {
            race.score(1);
        }
        assert_eq!(race.report(true), expected);
    }
}

#[test]
fn threads_change_nothing() {
    let wide = || experiment(&MIXED.replace("hidden=7", "hidden=20,20"));
    let expected = picture(&mut race_at(wide(), 300));
    for (threads, budget) in [(2, 3_000_000), (7, u64::MAX)] {
        let mut race = Race::new(wide(), Recording::Everything).unwrap();
        race.use_threads(threads);
        while !race.advance(300, budget) {}
        assert_eq!(picture(&mut race), expected);
    }
}

#[test]
fn other_racers_change_nothing() {
    for link in [MIXED, "steps=50&hidden=5,6&batch=9&activation=relu&opt=sgd:lr=1e20&opt=adam"] {
        let together = race_at(experiment(link), 300).report(true);
        for (entry, expected) in experiment(link).racers.into_iter().zip(&together.runs) {
            assert_eq!(&race_at(experiment(link).solo(entry), 300).report(true).runs[0], expected);
        }
    }
}

#[test]
fn a_huge_step_pauses_part_way() {
    let mut race = Race::new(experiment("batch=65536&opt=sgd"), Recording::Costs).unwrap();
    let calls = (0..).take_while(|_| !race.advance(1, 1_000_000)).count();
    assert!(calls > 50, "{calls}");
}

/// Large enough that a tile pauses in each of its passes, in the update and in the score.
const LARGE: &str = "steps=3&hidden=600,600&batch=30&l2=0.001&opt=magrad-global&opt=adam";

#[test]
fn a_large_network_pauses_within_a_tile_and_can_be_disturbed_there() {
    let start = experiment(LARGE);
    let expected = picture(&mut race_at(start.clone(), 2));
    let mut race = race_at(start.clone(), 0);
    let mut calls = 0;
    while !race.advance(2, 0) {
        calls += 1;
        if calls % 23 == 0 {
            race.next_gradient(1);
            race.request_scores();
        }
    }
    assert!(calls > 100, "{calls}");
    assert!(picture(&mut race) == expected);
}

#[test]
fn an_edit_in_the_middle_of_an_update_takes_effect() {
    let mut edited = experiment(LARGE).solo(experiment(LARGE).racers[1].clone());
    let mut race = race_at(edited.clone(), 1);
    while race.nearest_stop() < 2 {
        race.advance(2, 0);
    }
    assert_eq!(race.step(), 1);
    assert_eq!(race.explain(0, 7), race_at(edited.clone(), 1).explain(0, 7));
    edited.racers[0].edit(1, "lr", 0.5).unwrap();
    race.revise(edited.clone()).unwrap();
    race.advance_to(2);
    assert!(picture(&mut race) == picture(&mut race_at(edited, 2)));
}

#[test]
fn a_slow_formula_counts_against_the_budget() {
    let steps_in_a_budget = |link: &str| {
        let mut race = Race::new(experiment(link), Recording::Costs).unwrap();
        race.advance(10_000, 1_000_000);
        race.step()
    };
    for (link, x) in [("hidden=none&features=", "x1"), ("problem=landscape&formula=y*", "x")] {
        let slow = format!("{}{x}{}", "atan2(".repeat(10), format!(",{x})").repeat(10));
        let [quick, slow] =
            [x, &slow].map(|formula| steps_in_a_budget(&format!("opt=sgd:lr=0&{link}{formula}")));
        assert!(quick > 10 * slow, "{link}: {quick} and {slow}");
    }
}

#[test]
fn stopping_a_replay_sends_no_racer_back_and_its_link_keeps_the_goal() {
    let mut race = Race::new(experiment("opt=sgd&opt=adam"), Recording::Costs).unwrap();
    race.advance_to(50);
    while race.racers()[0].step() == 50 {
        race.advance(100, 0);
    }
    let [ahead, behind] = [0, 1].map(|racer| race.racers()[racer].step());
    assert!(ahead <= 60 && behind == 50, "{ahead} and {behind}");
    assert_eq!(race.nearest_stop(), ahead);
    race.advance(100, 0);
    assert_eq!(race.nearest_stop(), ahead);
    let replay = race.link().replay.unwrap();
    assert_eq!((replay.step, replay.fingerprints.len()), (100, 0));
}

#[test]
fn a_divergence_is_explained_from_the_state_before_it() {
    let link = "problem=landscape&formula=x*1e19&steps=250&opt=adagrad:lr=0";
    let race = race_at(experiment(link), 250);
    // Squares of 1e38 add up past float32's 3.4e38 at the fourth step.
    assert_eq!(race.racers()[0].diverged_at(), Some(4));
    let lines = race.explain(0, 0).lines;
    assert!(lines.iter().any(|line| line.numbers.starts_with("3e38 +")), "{lines:?}");
}

#[test]
fn a_networks_fading_weights_stop_short_of_the_denormals_and_a_landscapes_do_not() {
    let weights = |link| race_at(experiment(link), 100).racers()[0].weights().to_vec();
    // With no signal to speak of, a decay of a half would leave 2^-100 of each weight.
    let faded = weights("hidden=5&opt=sgd:lr=1e-20,weight_decay=5e19");
    assert!(faded.iter().all(|weight| weight.abs() == 1e-12), "{faded:?}");
    assert!(faded.iter().any(|&weight| weight < 0.0));
    assert!(weights("hidden=5&init=zero&opt=sgd")[..20].iter().all(|&weight| weight == 0.0));
    assert_eq!(
        weights("problem=landscape&formula=x^2&start=1,0&opt=sgd:lr=0.25"),
        [libm::exp2f(-100.0), 0.0]
    );
}

#[test]
fn clipping_works_on_a_gradient_whose_square_overflows() {
    let race = race_at(experiment("problem=landscape&formula=x*1e25&start=0,0&opt=sgd:lr=1,clip=2"), 1);
    assert!((race.racers()[0].weights()[0] + 2.0).abs() < 1e-6);
}

#[test]
fn an_edit_cannot_take_a_race_past_the_memory_limit() {
    let names: Vec<String> = (0..24).map(|line| format!("a{line}")).collect();
    let lines: String = names.iter().map(|name| format!("{name} = abs(p * g + {})\n", &name[1..])).collect();
    let rule = format!(
        "param lr = 1\nparam p = 0\n{lines}n = norm_all({0})\nw = w - lr * ({0}) / n",
        names.join(" + ")
    );
    let mut large = experiment("hidden=4096,4096&opt=sgd");
    large.racers[0].optimizer = magrad::optimizer::OptimizerSpec::from_rule(&rule).unwrap();
    large.validate().unwrap();
    large.racers[0].edit(1, "p", 1.0).unwrap();
    assert!(large.validate().unwrap_err().message.contains("1 GiB"));
}

#[test]
fn an_edit_applies_from_the_step_after_it() {
    let weights = |link: &str, step| race_at(experiment(link), step).racers()[0].weights().to_vec();
    let frozen = "opt=sgd&edit=1@40:lr=0";
    assert_eq!(weights(frozen, 90), weights("opt=sgd", 40));
    assert_eq!(weights("opt=adam&edit=1@0:lr=0.3", 20), weights("opt=adam:lr=0.3", 20));
    // The optimizer's state carries on, so an edit to the same value is no change.
    assert_eq!(weights("opt=adam&edit=1@10:lr=0.01", 20), weights("opt=adam", 20));
}

#[test]
fn revising_keeps_the_racers_that_did_not_change() {
    let mut race = race_at(experiment("opt=adam&opt=sgd&opt=magrad"), 100);
    race.revise(experiment("opt=magrad&opt=adam:lr=0.1&opt=sgd&edit=3@100:lr=1")).unwrap();
    assert_eq!(race.racers().iter().map(|racer| racer.step()).collect::<Vec<_>>(), [100, 0, 100]);

    let before = picture(&mut race);
    assert!(race.revise(Experiment { steps: 0, ..experiment("") }).is_err());
    assert_eq!(picture(&mut race), before);
}

#[test]
fn divergence_stops_one_racer_at_its_last_finite_weights() {
    // On x² this step size multiplies x by -3, so the cost 9^(t-1) first passes the largest float32 at t = 42.
    let mut race = race_at(experiment("problem=landscape&formula=x^2&steps=100&opt=sgd:lr=2&opt=sgd"), 100);
    let runs = race.report(true).runs;
    assert_eq!(
        (runs[0].diverged_at, runs[0].steps, runs[1].diverged_at, runs[1].steps),
        (Some(42), 41, None, 100)
    );
    assert!((f64::from(runs[0].weights.as_ref().unwrap()[0]) / libm::pow(-3.0, 41.0) - 1.0).abs() < 1e-5);
    race.advance_to(41);
    assert_eq!(race.racers()[0].diverged_at(), None);
}

#[test]
fn r_has_its_closed_form_and_a_zero_cost_does_not_poison_it() {
    // x halves at each step, so r is 1/4 until the cost underflows to 0.
    let race = race_at(experiment("problem=landscape&formula=x^2&steps=400&opt=sgd:lr=0.25"), 400);
    let summary = race.racers()[0].history().summary().unwrap();
    assert_eq!((summary.last_cost, summary.last_r, summary.mean_r), (0.0, None, Some(0.25)));
    assert!((summary.geometric_r.unwrap() - 0.25).abs() < 1e-12);

    let below_zero = race_at(experiment("problem=landscape&formula=x^2-9&opt=sgd"), 50);
    assert_eq!(below_zero.racers()[0].history().summary().unwrap().mean_r, None);
}

#[test]
fn a_long_history_is_bounded_and_agrees_with_every_step() {
    const STEPS: u64 = 100_003;
    let link = format!("problem=ravine&gradient-noise=1&steps={STEPS}&opt=sgd");
    let mut race = race_at(experiment(&link), 0);
    let cost_at = |step| {
        race.advance_to(step);
        race.racers()[0].history().summary().unwrap().last_cost
    };
    let costs: Vec<f64> = (1..=STEPS).map(cost_at).collect();
    let history = race.racers()[0].history();
    let (spans, summary): (Vec<Span>, _) = (history.spans().collect(), history.summary().unwrap());
    assert!(spans.len() as u64 <= EXACT_STEPS + 4096 && history.trail().len() <= spans.len() + 1);
    assert!(
        history.tests().len() <= 240 && MEASURES.iter().all(|measure| history.readings(measure).len() <= 800)
    );
    assert!(
        spans.windows(2).all(|pair| pair[1].first == pair[0].last + 1) && spans.last().unwrap().last == STEPS
    );

    let close = |found: f64, expected: f64| {
        assert!((found / expected - 1.0).abs() < 1e-9, "{found} against {expected}")
    };
    let mean = |values: &[f64]| values.iter().sum::<f64>() / values.len() as f64;
    for span in &spans {
        let own = &costs[span.first as usize - 1..span.last as usize];
        close(span.cost.mean(), mean(own));
        close(span.cost.max, own.iter().copied().fold(0.0, f64::max));
    }
    close(summary.cost_last100, mean(&costs[costs.len() - 100..]));
    close(summary.mean_r.unwrap(), mean(&costs.windows(2).map(|pair| pair[1] / pair[0]).collect::<Vec<_>>()));
    close(
        summary.geometric_r.unwrap(),
        libm::pow(costs[costs.len() - 1] / costs[0], 1.0 / (STEPS - 1) as f64),
    );

    for step in [50_001, 16_385, 99_999] {
        race.advance_to(step);
        assert!(picture(&mut race) == picture(&mut race_at(experiment(&link), step)), "step {step}");
    }
}

#[test]
fn plain_sgd_has_its_step_size_as_effective_step_size() {
    let race = race_at(experiment("hidden=6,6&opt=sgd:lr=0.5"), 30);
    let readings = race.racers()[0].history().readings(Measure::named("effective_step_size").unwrap());
    let sizes: Vec<_> = readings.iter().flat_map(|reading| &reading.layers).collect();
    assert_eq!(sizes.len(), 90);
    assert!(sizes.iter().all(|&size| (size - 0.5).abs() < 1e-3));
}

#[test]
fn a_copied_link_confirms_its_replay_and_only_its_own() {
    let link = Link::parse(&race_at(experiment(MIXED), 123).link().to_fragment()).unwrap();
    let mut replay = link.replay.unwrap();
    assert_eq!(race_at(link.experiment.clone(), replay.step).confirm(&replay), Confirmation::Matches);
    let other = race_at(Experiment { seed: 2, ..link.experiment }, replay.step);
    assert_eq!(other.confirm(&replay), Confirmation::Differs(vec![0, 1, 2, 3]));
    replay.revision = 0;
    assert_eq!(other.confirm(&replay), Confirmation::OtherRevision(0));
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn any_wandering_ends_where_a_straight_run_does(
        moves in prop::collection::vec((0..=300_u64, 0..3_000_000_u64, prop::option::of((0..4_usize, 0..=300_u64, 0.0..0.5))), 1..8),
        last in 0..=300_u64,
    ) {
        let mut race = race_at(experiment(MIXED), 0);
        for (step, budget, edit) in moves {
            // Half of the moves arrive, and the rest are left part of the way through a step.
            race.advance(step, if budget % 2 == 0 { u64::MAX } else { budget });
            let mut edited = race.experiment().clone();
            match edit {
                Some((racer, from, lr)) => edited.racers[racer].edit(if from % 3 == 0 { race.step() } else { from }, "lr", lr).unwrap(),
                None => drop(edited.racers[step as usize % 4].edits.pop()),
            }
            race.revise(edited).unwrap();
        }
        race.advance_to(last);
        let mut straight = race_at(experiment(&race.link().to_fragment()), last);
        prop_assert!(picture(&mut race) == picture(&mut straight));
    }
}
