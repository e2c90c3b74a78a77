//! What a race offers a method of one's own, and the measures that observe it.

use magrad::experiment::{Experiment, Link};
use magrad::optimizer::{
    Counts, Hyperparameters, Method, Needs, Objective, Optimizer, OptimizerSpec, Step, Stop,
};
use magrad::race::{MEASURES, Measure, Race, Recording};

/// SGD that also asks for `t % 3` costs at step t, offers half its weights, and gives up at step `last`.
#[derive(Clone)]
struct Probe {
    lr: f32,
    last: u64,
    halves: Vec<f32>,
}

static PROBE: Method = Method::new(
    "probe",
    "# Probe\nparam lr = 0.1\nparam last = 1000",
    |setup| Box::new(Probe { lr: 0.0, last: setup.params.get("last") as u64, halves: Vec::new() }),
    |_, _| Ok(Needs::default()),
);

impl Optimizer for Probe {
    async fn step(&mut self, step: &Step<'_>, f: &mut Objective<'_>, next: &mut [f32]) -> Result<(), Stop> {
        for _ in 0..step.t % 3 {
            assert_eq!(f.cost(step.weights).await, step.cost);
        }
        assert_eq!((f.gradient(step.weights, next).await, &*next), (step.cost, step.gradient));
        next.iter_mut().zip(step.weights).for_each(|(next, w)| *next = w - self.lr * *next);
        self.halves = next.iter().map(|w| w / 2.0).collect();
        if step.t == self.last { Err(Stop::Because("Enough.".into())) } else { Ok(()) }
    }

    fn retune(&mut self, params: Hyperparameters) {
        self.lr = params.get("lr") as f32;
    }

    fn output(&self) -> Option<&[f32]> {
        (!self.halves.is_empty()).then_some(&self.halves)
    }
}

fn experiment(link: &str) -> Experiment {
    Link::parse(link).unwrap().experiment
}

fn race_with_probe(link: &str, settings: &str) -> Race {
    let (mut experiment, mut probe) = (experiment(link), OptimizerSpec::of(&PROBE).unwrap());
    probe.apply(settings).unwrap();
    experiment.racers.push(probe.into());
    Race::new(experiment, Recording::Everything).unwrap()
}

#[test]
fn an_own_method_trains_on_its_weights_and_shows_its_output() {
    for problem in ["hidden=5,4&batch=130&l2=0.01", "problem=ravine&gradient-noise=1"] {
        let mut race = race_with_probe(&format!("{problem}&steps=300&opt=sgd:lr=0.1"), "");
        for step in [300, 100, 1] {
            race.advance_to(step);
            let [sgd, probe] = race.racers() else { unreachable!() };
            assert_eq!(probe.training_weights(), sgd.weights());
            assert!(probe.weights().iter().zip(sgd.weights()).all(|(half, whole)| *half == whole / 2.0));
            assert_ne!(race.score(0), race.score(1));
        }
    }
}

#[test]
fn evaluations_are_counted_as_they_happen() {
    let mut race = race_with_probe("hidden=3&batch=7&steps=300&opt=psgd", "");
    let expected = |steps: u64| {
        let costs = (1..=steps).map(|t| t % 3).sum();
        Counts { gradients: 2 * steps, costs, examples: 7 * (2 * steps + costs) }
    };
    for step in [300, 101] {
        race.advance_to(step);
        let [psgd, probe] = [0, 1].map(|racer| race.racers()[racer].history());
        assert_eq!(psgd.counts(), Counts { gradients: 2 * step, costs: 0, examples: 14 * step });
        assert_eq!((probe.counts(), probe.counts_at(14)), (expected(step), expected(14)));
    }
    let mut race = Race::new(experiment("problem=ravine&opt=psgd"), Recording::Costs).unwrap();
    race.finish();
    assert_eq!(race.racers()[0].history().counts_at(1234).gradients, 2468);
}

#[test]
fn a_stopped_racer_keeps_its_reason_and_its_last_good_output() {
    let [mut stopped, mut whole] =
        ["last=8", ""].map(|last| race_with_probe("hidden=3&steps=5000&opt=sgd", last));
    stopped.advance_to(20);
    whole.advance_to(7);
    stopped.request_scores();
    stopped.advance_to(20);
    let racer = &stopped.racers()[1];
    assert_eq!((racer.diverged_at(), racer.stop()), (Some(8), Some(&Stop::Because("Enough.".into()))));
    assert_eq!((racer.weights(), stopped.step()), (whole.racers()[1].weights(), 20));
    assert_eq!(stopped.score(1), whole.score(1));
}

#[test]
fn an_own_method_refuses_what_it_would_ignore() {
    for setting in ["schedule=cosine", "clip=1"] {
        let message = OptimizerSpec::of(&PROBE).unwrap().apply(setting).unwrap_err().message;
        assert!(message.ends_with("It has lr, last, batch, init, activation."), "{message}");
    }
    static TWIN: Method = Method::new("Adam", "", |_| unreachable!(), |_, _| unreachable!());
    assert!(OptimizerSpec::of(&TWIN).unwrap_err().message.contains("is taken"));
}

#[test]
fn measures_have_their_closed_forms() {
    // On x² + y² this step size halves the point, which starts 5 from the origin.
    let link = "problem=landscape&formula=x^2%2By^2&start=3,4&steps=3&opt=sgd:lr=0.25";
    let mut race = Race::new(experiment(link), Recording::Costs).unwrap();
    MEASURES.iter().for_each(|measure| race.watch(measure));
    race.finish();
    for (name, expected) in [
        ("r", &[0.25, 0.25][..]),
        ("test_cost", &[25.0, 6.25, 1.5625, 0.390_625]),
        ("accuracy", &[]),
        ("gradient_norm", &[10.0, 5.0, 2.5]),
        ("weight_norm", &[5.0, 2.5, 1.25, 0.625]),
        ("update_norm", &[2.5, 1.25, 0.625]),
        ("effective_step_size", &[0.25; 3]),
        ("lr", &[0.25; 3]),
        ("stability_bound", &[8.0; 4]),
    ] {
        let readings = race.racers()[0].history().readings(Measure::named(name).unwrap());
        assert_eq!(readings.iter().map(|reading| reading.value).collect::<Vec<_>>(), expected, "{name}");
        assert!(readings.last().is_none_or(|reading| reading.step == 3));
    }
    assert!(Measure::named("acuracy").unwrap_err().message.contains("Did you mean `accuracy`?"));
}

#[test]
fn a_measure_chosen_in_mid_race_is_filled_in_and_changes_nothing() {
    let link = "hidden=4,3&steps=3000&batch=8&opt=adam&opt=psgd";
    let [mut plain, mut early, mut late] =
        [(); 3].map(|()| Race::new(experiment(link), Recording::Everything).unwrap());
    late.advance_to(2000);
    late.advance_to(1500);
    for race in [&mut early, &mut late] {
        MEASURES.iter().for_each(|measure| race.watch(measure));
    }
    [&mut plain, &mut early, &mut late].into_iter().for_each(Race::finish);
    for measure in MEASURES.iter().filter(|measure| measure.name != "stability_bound") {
        let [early, late] = [&early, &late].map(|race| race.racers()[1].history().readings(measure));
        assert!(early == late && early.len() > 100, "{}", measure.name);
    }
    MEASURES.iter().for_each(|measure| late.unwatch(measure));
    assert_eq!(late.report(true), plain.report(true));
}

#[test]
fn a_large_networks_first_weights_are_made_within_the_budget() {
    let mut race = Race::new(experiment("hidden=1024,1024&opt=sgd"), Recording::Costs).unwrap();
    let calls = (0..).take_while(|_| !race.racers()[0].is_ready() && !race.advance(0, 0)).count();
    assert!(calls > 50, "{calls}");
    let unstarted = Race::new(race.experiment().clone(), Recording::Costs).unwrap();
    assert!(unstarted.racers()[0].weights() == race.racers()[0].weights());
}

/// The fingerprints are those of release 0.1.0, which cut the same work in other places.
#[test]
fn where_a_pass_is_cut_changes_no_bit() {
    for (link, expected) in [
        ("steps=3&hidden=600,600&batch=30&l2=0.001&opt=magrad-global", "a28c3e25d3e5"),
        ("steps=2&hidden=1100,1100&batch=50&activation=gelu&l1=0.001&opt=adam:clip=1", "f93c0b98416b"),
        ("steps=2&hidden=4000&opt=sgd", "a6a3f6ef3696"),
        ("steps=2&hidden=256,256&batch=130&opt=psgd", "beb7341f8b22"),
    ] {
        let mut race = Race::new(experiment(link), Recording::Costs).unwrap();
        race.finish();
        assert_eq!(race.racers()[0].fingerprint(), expected, "{link}");
    }
}
