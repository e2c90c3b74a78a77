//! Times the Rust API, and measures a race's memory. Prints one JSON line a measurement.

use std::alloc::System;
use std::hint::black_box;
use std::time::Instant;

use magrad::Result;
use magrad::experiment::Link;
use magrad::export::steps::StepsCsv;
use magrad::plot::{Poster, Theme, svg};
use magrad::problem::Grid;
use magrad::race::{Race, Recording};
use serde_json::json;
use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

fn race(link: &str, recording: Recording) -> Result<Race> {
    Race::new(Link::parse(link)?.experiment, recording)
}

fn time<T>(name: &str, link: &str, work: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = black_box(work());
    println!(
        "{}",
        json!({ "name": name, "link": link, "ms": (start.elapsed().as_secs_f64() * 1e5).round() / 100.0 })
    );
    result
}

fn features(link: &str) -> Result<()> {
    let mut quick = race(link, Recording::Costs)?;
    time("race", link, || quick.finish());
    let mut race = race(link, Recording::Everything)?;
    time("race with charts and checkpoints", link, || race.finish());
    time("plot", link, || svg(&Poster(&race), Poster(&race).size(), Theme::default()));
    let learning = race.problem().learning().expect("a network");
    let (plane, grid) = (learning.plane([0, 1]), Grid::whole(256, 256));
    time("256 x 256 map", link, || learning.prediction_map(race.racers()[0].weights(), &plane, &grid));
    let steps = race.experiment().steps;
    time("100 scrubs", link, || {
        (0..100).for_each(|turn| race.advance_to(turn * 7919 % 10_000 * steps / 10_000))
    });
    race.advance_to(0);
    let mut csv = StepsCsv::new(std::io::sink(), &race).expect("a sink takes anything");
    time("per-step CSV", link, || csv.advance(&mut race, steps, u64::MAX).expect("a sink takes anything"));
    Ok(())
}

/// Late steps are where denormal numbers and growing memory would show.
fn long_run(link: &str) -> Result<()> {
    let mut race = race(link, Recording::Everything)?;
    let steps = race.experiment().steps;
    for step in [steps / 100, steps / 10, steps] {
        let (from, start) = (race.step(), Instant::now());
        race.advance_to(step);
        let us = (start.elapsed().as_secs_f64() * 1e8 / (step - from) as f64).round() / 100.0;
        let stats = ALLOCATOR.stats();
        let kilobytes = (stats.bytes_allocated - stats.bytes_deallocated) / 1000;
        println!(
            "{}",
            json!({ "name": "long run", "link": link, "step": step, "us": us, "kilobytes": kilobytes })
        );
    }
    Ok(())
}

fn main() -> Result<()> {
    ["steps=10000", "steps=100000", "hidden=1000"].into_iter().try_for_each(features)?;
    long_run("steps=10000000&opt=adam")?;
    long_run("steps=1000000&activation=relu&opt=momentum:lr=0.5")
}
