//! Memory is counted for a whole process, so this test has one to itself.

use std::alloc::System;

use magrad::experiment::Link;
use magrad::race::{Measure, Race, Recording};
use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

fn bytes_in_use() -> usize {
    let stats = ALLOCATOR.stats();
    stats.bytes_allocated - stats.bytes_deallocated
}

/// What a finished race holds, with every measure on.
fn bytes_after(steps: u64) -> usize {
    let before = bytes_in_use();
    let link = Link::parse(&format!("hidden=2&batch=1&steps={steps}&opt=momentum:lr=0.001")).unwrap();
    let mut race = Race::new(link.experiment, Recording::Everything).unwrap();
    let measures = Measure::offered(&race.experiment().racers);
    measures.iter().for_each(|measure| race.watch(measure));
    race.finish();
    for measure in &measures {
        assert_eq!(
            race.racers()[0].history().readings(measure).last().unwrap().step,
            steps,
            "{}",
            measure.name
        );
    }
    bytes_in_use() - before
}

#[test]
fn memory_stays_flat_over_a_million_steps_with_every_measure_on() {
    let [short, long] = [100_000, 1_000_000].map(bytes_after);
    assert!(long < short + short / 4 && long < 3_000_000, "{short} bytes, then {long}");
}
