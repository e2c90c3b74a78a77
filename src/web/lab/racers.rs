//! Edits to the racers.

use super::draft::{Draft, RacerId};
use crate::Result;
use crate::classroom::Assignment;
use crate::experiment::Entry;
use crate::number::{self, rounded};
use crate::optimizer::OptimizerSpec;

impl Draft {
    pub fn add_racer(&mut self, optimizer: &str) -> Result<()> {
        self.push(self.suited_racer(OptimizerSpec::parse(optimizer)?)?);
        self.restore_locked();
        Ok(())
    }

    pub fn duplicate(&mut self, racer: RacerId) -> Result<()> {
        self.entry(racer).cloned().map(|twin| self.push(twin))
    }

    pub fn remove(&mut self, racer: RacerId) -> Result<()> {
        let place = self.place_of(racer)?;
        self.ids.remove(place);
        self.link.experiment.racers.remove(place);
        self.earlier_optimizers.retain(|(owner, _)| *owner != racer);
        Ok(())
    }

    /// An optimizer that the racer has had comes back as it was set, so that going through a list loses nothing.
    pub fn set_optimizer(&mut self, racer: RacerId, name: &str) -> Result<()> {
        let left = self.entry(racer)?.clone();
        let own = left.optimizer.own();
        let is_own =
            |(owner, entry): &(RacerId, Entry), name| *owner == racer && entry.optimizer.name() == name;
        self.earlier_optimizers.retain(|earlier| !is_own(earlier, left.optimizer.name()));
        self.earlier_optimizers.push((racer, left));
        *self.entry(racer)? = match self.earlier_optimizers.iter().find(|earlier| is_own(earlier, name)) {
            Some((_, entry)) => entry.clone(),
            None => self.suited_racer(OptimizerSpec::parse(name)?.with_own(own)?)?,
        };
        self.restore_locked();
        Ok(())
    }

    /// An assignment's locks may forbid a fresh optimizer's defaults, and leave no way to change them.
    fn restore_locked(&mut self) {
        if let Ok(assignment) = Assignment::from_link(&self.link) {
            assignment.restore_locked(&mut self.link.experiment);
        }
    }

    /// Sets parameters for the whole race, or for the steps after step `after`.
    pub fn tune(&mut self, racer: RacerId, values: &[(String, String)], after: Option<u64>) -> Result<()> {
        let entry = self.entry(racer)?;
        values.iter().try_for_each(|(name, text)| {
            after.map_or(Ok(()), |_| entry.optimizer.check_mid_run(name))?;
            if entry.optimizer.get(name).is_none() {
                return entry.optimizer.apply(&format!("{name}={text}"));
            }
            let value = number::parse_alone(text).map_err(|error| error.within(name))?;
            match after {
                Some(step) => entry.edit(step, name, value),
                None => entry.optimizer.set(name, value),
            }
        })
    }

    /// Replaces the step size in force at `step`: the latest mid-run change to it, or else the racer's first.
    pub fn set_step_size(&mut self, racer: RacerId, step: u64, size: &str) -> Result<()> {
        let latest = self.entry(racer)?.edits.iter().rfind(|edit| edit.param == "lr" && edit.step <= step);
        let after = latest.map(|edit| edit.step);
        self.tune(racer, &[("lr".into(), size.into())], after)
    }

    /// Rewrites a racer's rule or, with `as_rival`, adds the rewritten racer beside the rest.
    pub fn set_rule(&mut self, racer: RacerId, text: &str, as_rival: bool) -> Result<()> {
        let mut entry = self.entry(racer)?.clone();
        entry.optimizer = entry.optimizer.with_rule(text)?;
        entry.edits.retain(|edit| entry.optimizer.get(&edit.param).is_some());
        if as_rival {
            self.push(entry);
        } else {
            *self.entry(racer)? = entry;
        }
        Ok(())
    }
}

/// The next of 1, 2, 5, 10 and so on, above or below a step size.
pub fn next_rung(size: &str, up: bool) -> Result<String> {
    const AFTER_ZERO: &str = "0.001";
    let value = number::parse_alone(size).map_err(|error| error.within("lr"))?;
    if value <= 0.0 {
        return Ok(if up { AFTER_ZERO } else { "0" }.into());
    }
    let decade = libm::exp10(libm::log10(value).floor());
    let mut rungs = [0.5, 1.0, 2.0, 5.0, 10.0, 20.0].into_iter().map(|digit| rounded(digit * decade, 1));
    let is_beyond =
        |rung: &String| number::parse(rung).is_ok_and(|it| if up { it > value } else { it < value });
    Ok(if up { rungs.find(is_beyond) } else { rungs.rfind(is_beyond) }.unwrap_or_else(|| size.into()))
}
