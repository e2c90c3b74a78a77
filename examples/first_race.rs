//! Races MAGrad against a rule of our own, and cuts its step size half-way: `cargo run --example first_race`.

use magrad::experiment::Link;
use magrad::optimizer::OptimizerSpec;
use magrad::race::{Race, Recording};

const SIGN_DESCENT: &str = "# Sign descent
param lr = 0.01
w = w - lr * sign(g)";

fn main() -> magrad::Result<()> {
    let mut experiment = Link::parse("seed=7&steps=4000&opt=magrad")?.experiment;
    experiment.racers.push(OptimizerSpec::from_rule(SIGN_DESCENT)?.into());
    experiment.racers[1].edit(2000, "lr", 0.002)?;

    let mut race = Race::new(experiment, Recording::Costs)?;
    for step in [10, 2000, 4000] {
        race.advance_to(step);
        for racer in race.racers() {
            let cost = racer.history().summary().map_or(f64::NAN, |summary| summary.cost_last100);
            println!("step {step:>4}  {:<12}  cost {cost:.3}", racer.entry().optimizer.title());
        }
    }
    println!("Replay it in the page: index.html#{}", race.link().to_fragment());
    Ok(())
}
