//! Every step of a race as CSV. History keeps long runs only in buckets, so rows are written as the race runs.

use std::io::{self, Write};

use super::csv::CsvWriter;
use crate::race::Race;

pub struct StepsCsv<W: Write> {
    writer: CsvWriter<W>,
    /// Each racer's optimizer, as text.
    names: Vec<String>,
}

impl<W: Write> StepsCsv<W> {
    pub fn new(out: W, race: &Race) -> io::Result<Self> {
        Ok(Self {
            writer: CsvWriter::new(out, &["step", "racer", "opt", "cost", "r", "mean_r", "geometric_r"])?,
            names: race.racers().iter().map(|racer| racer.entry().optimizer.to_string()).collect(),
        })
    }

    /// [`Race::advance`], with a row for each step that each racer takes. It always completes a step.
    pub fn advance(&mut self, race: &mut Race, step: u64, budget: u64) -> io::Result<bool> {
        let step_work: u64 = (0..self.names.len()).map(|racer| race.step_work(racer)).sum();
        let last = step.min(race.experiment().steps);
        for next in (race.step() + 1..=last).take((budget / step_work).clamp(1, u32::MAX.into()) as usize) {
            race.advance_to(next);
            for (number, (racer, name)) in (1_u32..).zip(race.racers().iter().zip(&self.names)) {
                if let Some(now) = racer.history().summary().filter(|_| racer.step() == next) {
                    let (cost, r) = (now.last_cost as f32, now.last_r.map(|r| r as f32));
                    let [mean_r, geometric_r] = [now.mean_r, now.geometric_r].map(Into::into);
                    self.writer.row(&[
                        next.into(),
                        number.into(),
                        name.into(),
                        cost.into(),
                        r.into(),
                        mean_r,
                        geometric_r,
                    ])?;
                }
            }
        }
        Ok(race.step() >= last)
    }

    pub fn finish(self) -> io::Result<W> {
        self.writer.finish()
    }
}
