//! Times each racer's step on this device, for the cost chart against seconds.
//!
//! In the race the racers share batches and take turns, so each is timed alone instead.

use crate::experiment::{Entry, MAX_STEPS};
use crate::race::{Race, Recording};
use crate::web::js::now;
use crate::web::lab::session::SLICE;

const LAP_MS: f64 = 12.0;
/// The fastest lap counts: the others include the compiler's warm-up and other tabs.
const LAPS: u32 = 4;

#[derive(Default)]
pub struct Stopwatch {
    /// For the first racers, seconds a step.
    pub seconds: Vec<f64>,
    trial: Option<Trial>,
}

struct Trial {
    race: Race,
    laps: u32,
    best: f64,
    lap_ms: f64,
    lap_start: u64,
}

impl Stopwatch {
    /// Runs about one lap for the first racer that lacks a time.
    pub fn run(&mut self, race: &Race) {
        if self.trial.is_none() {
            self.trial = Trial::new(race, self.seconds.len());
        }
        let Some(trial) = &mut self.trial else { return self.seconds.push(f64::NAN) };
        trial.run_lap();
        if trial.laps >= LAPS {
            self.seconds.push(trial.best);
            self.trial = None;
        }
    }
}

impl Trial {
    fn new(race: &Race, racer: usize) -> Option<Self> {
        let mut optimizer = race.racers()[racer].entry().optimizer.clone();
        // The same arithmetic, with no way to diverge.
        optimizer.set("lr", 0.0).ok()?;
        let mut alone = race.experiment().solo(Entry::from(optimizer));
        alone.steps = MAX_STEPS;
        let race = Race::new(alone, Recording::Timing).ok()?;
        Some(Self { race, laps: 0, best: f64::NAN, lap_ms: 0.0, lap_start: 0 })
    }

    fn run_lap(&mut self) {
        let (start, mut ended) = (now(), false);
        while !ended && now() - start < LAP_MS {
            ended = self.race.advance(MAX_STEPS, SLICE);
        }
        self.lap_ms += now() - start;
        let step = self.race.racers()[0].step();
        if step > self.lap_start {
            self.best = self.best.min(self.lap_ms / 1000.0 / (step - self.lap_start) as f64);
            (self.laps, self.lap_ms, self.lap_start) = (self.laps + 1, 0.0, step);
        }
        if ended {
            self.laps = LAPS;
        }
    }
}
