//! Every step of a race as CSV. History keeps long runs only in buckets, so rows are written as the race runs.

use std::io::{self, Write};

use super::csv::CsvWriter;
use crate::experiment::Description;
use crate::race::{Measure, Race};

const COLUMNS: [&str; 9] =
    ["step", "racer", "opt", "cost", "r", "mean_r", "geometric_r", "label", "test_cost"];

/// Runs a race, and writes its rows to `W`.
pub struct StepsCsv<W: Write> {
    writer: CsvWriter<W>,
    racers: Vec<Description>,
    measures: Vec<Measure>,
}

impl<W: Write> StepsCsv<W> {
    /// Writes the header. Rows have the test cost, and each watched measure, at the steps where `race` records them.
    pub fn new(out: W, race: &Race) -> io::Result<Self> {
        let column = |measure: &Measure| Some((measure.column_beside(&COLUMNS)?, measure.clone()));
        let (names, measures): (Vec<_>, Vec<_>) = race.watched().iter().filter_map(column).unzip();
        let header: Vec<String> = COLUMNS.map(String::from).into_iter().chain(names).collect();
        Ok(Self {
            writer: CsvWriter::new(out, &header)?,
            racers: race.experiment().describe_racers(),
            measures,
        })
    }

    /// [`Race::advance`], with a row for each step that each racer takes. It always completes a step.
    pub fn advance(&mut self, race: &mut Race, step: u64, budget: u64) -> io::Result<bool> {
        let step_work: u64 = (0..self.racers.len()).map(|racer| race.step_work(racer)).sum();
        let last = step.min(race.experiment().steps);
        for next in (race.step() + 1..=last).take((budget / step_work).clamp(1, u32::MAX.into()) as usize) {
            race.advance_to(next);
            for (number, (racer, Description { label, opt, .. })) in
                (1_u32..).zip(race.racers().iter().zip(&self.racers))
            {
                if let Some(now) = racer.history().summary().filter(|_| racer.step() == next) {
                    let (cost, r) = (now.last_cost as f32, now.last_r.map(|r| r as f32));
                    let [mean_r, geometric_r] = [now.mean_r, now.geometric_r].map(Into::into);
                    let test = racer.history().tests().last().filter(|test| test.step == next);
                    let mut row = vec![
                        next.into(),
                        number.into(),
                        opt.into(),
                        cost.into(),
                        r.into(),
                        mean_r,
                        geometric_r,
                        label.into(),
                        test.map(|test| test.score.cost).filter(|cost| cost.is_finite()).into(),
                    ];
                    for measure in &self.measures {
                        let reading = racer.history().readings(measure).last().filter(|it| it.step == next);
                        row.push(reading.map(|it| it.value).filter(|value| value.is_finite()).into());
                    }
                    self.writer.row(&row)?;
                }
            }
        }
        Ok(race.step() >= last)
    }

    /// Flushes the rows, and gives the writer back.
    pub fn finish(self) -> io::Result<W> {
        self.writer.finish()
    }
}
