//! How far a study has got, and how long it will take.

use std::fmt;

use crate::number::grouped;

/// Multiply-adds a second on one core of an ordinary laptop. It only sets the guess made before a study starts.
const WORK_PER_SECOND: f64 = if cfg!(target_arch = "wasm32") { 2.5e10 } else { 5e10 };

/// A study expected to take longer than this asks before it starts.
const LONG_SECONDS: f64 = 300.0;

/// How far a study has got.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Progress {
    /// The runs that have finished.
    pub done: usize,
    /// It grows when a search has to go past its grid.
    pub total: usize,
    /// The part of the work that is done, from 0 to 1.
    pub share: f64,
    /// At the pace so far, once there is one.
    pub seconds_left: Option<f64>,
}

impl Progress {
    /// "12 of 80 runs", or "80 runs" at the end.
    pub fn counted(&self) -> String {
        let [done, total] = [self.done, self.total].map(|count| grouped(count as u64));
        if self.done == self.total { format!("{total} runs") } else { format!("{done} of {total} runs") }
    }
}

impl fmt::Display for Progress {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.counted())?;
        self.seconds_left.map_or(Ok(()), |seconds| write!(out, ", {} left", duration(seconds)))
    }
}

/// What is left of a study, judged before it runs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    /// How many runs.
    pub runs: usize,
    /// How long they take, on all its workers.
    pub seconds: f64,
}

impl Estimate {
    pub(crate) fn new(runs: usize, work: f64, workers: usize) -> Self {
        Self { runs, seconds: work / WORK_PER_SECOND / workers.min(runs).max(1) as f64 }
    }

    /// Whether the user should be asked first.
    pub fn is_long(&self) -> bool {
        self.seconds > LONG_SECONDS
    }
}

impl fmt::Display for Estimate {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} for {} runs", duration(self.seconds), grouped(self.runs as u64))
    }
}

fn duration(seconds: f64) -> String {
    let (unit, name) = match seconds {
        ..100.0 => (1.0, "s"),
        ..6000.0 => (60.0, "minutes"),
        ..200_000.0 => (3600.0, "hours"),
        _ => (86_400.0, "days"),
    };
    format!("about {} {name}", grouped((seconds / unit).round().max(1.0) as u64))
}
