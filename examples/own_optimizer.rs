//! Races a method written here, in Rust, against two built-in ones: `cargo run --example own_optimizer`.

use magrad::experiment::Link;
use magrad::optimizer::{Hyperparameters, Method, Needs, Objective, Optimizer, OptimizerSpec, Step, Stop};
use magrad::race::{Race, Recording};

static BACKTRACKING: Method = Method::new(
    "backtracking",
    "# Backtracking
     param lr = 4  # The step size to try first.",
    |setup| Box::new(Backtracking::new(setup.params)),
    |_params, _layers| Ok(Needs::default()),
);

/// Gradient descent that halves its step until the cost falls by enough (Armijo's condition).
#[derive(Clone)]
struct Backtracking {
    first_size: f32,
}

impl Backtracking {
    fn new(params: Hyperparameters) -> Self {
        Self { first_size: params.get("lr") as f32 }
    }
}

impl Optimizer for Backtracking {
    async fn step(&mut self, step: &Step<'_>, f: &mut Objective<'_>, next: &mut [f32]) -> Result<(), Stop> {
        let slope: f32 = step.gradient.iter().map(|g| g * g).sum();
        let mut size = self.first_size;
        for _ in 0..40 {
            for ((next, w), g) in next.iter_mut().zip(step.weights).zip(step.gradient) {
                *next = w - size * g;
            }
            if f.cost(next).await <= step.cost - f64::from(1e-4 * size * slope) {
                return Ok(());
            }
            size /= 2.0;
        }
        Err(Stop::Because("No step along the gradient lowers the cost.".into()))
    }

    fn retune(&mut self, params: Hyperparameters) {
        *self = Self::new(params);
    }
}

fn main() -> magrad::Result<()> {
    let mut experiment = Link::parse("steps=4000&opt=sgd&opt=adam")?.experiment;
    experiment.racers.push(OptimizerSpec::of(&BACKTRACKING)?.into());

    let mut race = Race::new(experiment, Recording::Costs)?;
    race.finish();
    for racer in race.racers() {
        let (title, history) = (racer.entry().optimizer.title(), racer.history());
        let cost = history.summary().map_or(f64::NAN, |summary| summary.cost_last100);
        let counts = history.counts();
        println!(
            "{title:<12}  cost {cost:.3}  from {} gradients and {} costs",
            counts.gradients, counts.costs
        );
        if let Some(stop) = racer.stop() {
            println!("It stopped after step {}. {stop}", racer.step());
        }
    }
    Ok(())
}
