//! What a joint search may try for one racer, and the quasi-random trials that fill that space.

use super::entrant::Entrant;
use super::grid::{Scale, round};
use crate::Result;
use crate::optimizer::{OptimizerSpec, Param, Schedule};
use crate::random::{Draws, Shuffle, Stream};

/// What `--param` takes for all of a racer's own parameters, its warm-up and its schedule.
pub(super) const ALL: &str = "all";

const SHAPES: [&str; 4] = ["cosine", "constant", "linear", "wsd"];
/// As a share of the run.
const LONGEST_WARMUP: f64 = 0.2;
/// Where a range is our guess, this share of the trials keeps the racer's own value, which its author chose.
const SHARE_KEPT: f64 = 1.0 / 3.0;

/// One thing that the trials vary.
#[derive(Clone, Debug)]
enum Dimension {
    /// From a tenth to ten times a step size that the search must first find.
    StepSize,
    Schedule,
    Range {
        name: String,
        scale: Scale,
        ends: [f64; 2],
        is_whole: bool,
        kept: Option<f64>,
    },
}

#[derive(Clone, Debug)]
pub(super) struct Space(Vec<Dimension>);

impl Space {
    /// Over those of `names` that the optimizer has, in a run of `steps`. It rests on the parameters' names and values
    /// alone, so a typed copy of a built-in method gets the same trials.
    pub fn of(optimizer: &OptimizerSpec, names: &[&str], steps: u64) -> Result<Self> {
        let (is_all, mut dimensions) = (names.contains(&ALL), Vec::new());
        for param in optimizer.params().filter(|param| is_all || names.contains(&param.name)) {
            let is_named = names.contains(&param.name);
            let dimension = match param.stated_range()? {
                Some([low, high]) if low == high && !is_named => None,
                Some(ends) if ends[0] < ends[1] => Some(Dimension::stated(&param, ends)),
                _ if param.name == "lr" => Some(Dimension::StepSize),
                _ => Dimension::guessed(&param, steps, is_named),
            };
            // The first dimensions are filled most evenly, and the step size matters most.
            let place = if param.name == "lr" { 0 } else { dimensions.len() };
            dimensions.splice(place..place, dimension);
        }
        if optimizer.takes_schedule() {
            let is_wanted =
                |name: &str| names.contains(&name) || (is_all && [Schedule::KEY, "warmup"].contains(&name));
            let settings = optimizer.schedule().params().filter(|param| is_wanted(param.name));
            let settings = settings.filter_map(|param| Dimension::guessed(&param, steps, true));
            let after_step_size = usize::from(matches!(dimensions.first(), Some(Dimension::StepSize)));
            let shape = is_wanted(Schedule::KEY).then_some(Dimension::Schedule);
            dimensions.splice(after_step_size..after_step_size, shape.into_iter().chain(settings));
        }
        Ok(Self(dimensions))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether the range of step sizes has to be found by trying.
    pub fn needs_step_size(&self) -> bool {
        self.0.iter().any(|dimension| matches!(dimension, Dimension::StepSize))
    }

    /// Each numeric range, with its name.
    pub fn ranges(&self, step_size: f64) -> impl Iterator<Item = (&str, [f64; 2])> {
        self.0.iter().filter_map(move |dimension| match dimension {
            Dimension::StepSize => Some(("lr", [0.1, 10.0].map(|factor| round(factor * step_size, 3)))),
            Dimension::Schedule => None,
            Dimension::Range { name, ends, .. } => Some((name.as_str(), *ends)),
        })
    }

    /// Trial `number`, from 0, around the `step_size` that was found. The first changes nothing else.
    pub fn trial(&self, entrant: &Entrant, step_size: f64, number: usize) -> Entrant {
        let mut trial = entrant.clone();
        for (dimension, base) in self.0.iter().zip(primes()) {
            let share = halton(number as u32, base);
            trial = match dimension {
                Dimension::StepSize if number == 0 => trial.with("lr", step_size),
                _ if number == 0 => trial,
                Dimension::StepSize => trial.with("lr", round(step_size * libm::exp10(2.0 * share - 1.0), 3)),
                Dimension::Schedule => {
                    trial.with_text(Schedule::KEY, SHAPES[(share * SHAPES.len() as f64) as usize])
                }
                Dimension::Range { name, kept: Some(kept), .. } if share < SHARE_KEPT => {
                    trial.with(name, *kept)
                }
                Dimension::Range { name, scale, ends, is_whole, kept } => {
                    let share =
                        if kept.is_some() { (share - SHARE_KEPT) / (1.0 - SHARE_KEPT) } else { share };
                    let [from, to] = ends.map(|end| scale.position(end));
                    let value = scale.value(from + share * (to - from), 3).clamp(ends[0], ends[1]);
                    trial.with(name, if *is_whole { value.round() } else { value })
                }
            };
        }
        trial
    }
}

impl Dimension {
    fn stated(param: &Param, ends @ [low, high]: [f64; 2]) -> Self {
        let scale = match () {
            _ if low >= 0.0 && (0.9..1.0).contains(&high) => Scale::NearOne,
            _ if low > 0.0 => Scale::Log,
            _ => Scale::Linear,
        };
        Self::Range { name: param.name.into(), scale, ends, is_whole: param.allowed.is_whole(), kept: None }
    }

    /// A range around the parameter's value. Unless it `is_named`, one whose range cannot be guessed is left alone, and
    /// so is a whole number, which usually buys quality with time.
    fn guessed(param: &Param, steps: u64, is_named: bool) -> Option<Self> {
        let (value, is_whole) = (param.value, param.allowed.is_whole());
        let (scale, ends) = match param.name {
            "warmup" => (Scale::Linear, [0.0, (LONGEST_WARMUP * steps as f64).ceil()]),
            "weight_decay" if value == 0.0 => (Scale::Log, [1e-6, 1e-2]),
            "clip" if value == 0.0 => (Scale::Log, [0.1, 10.0]),
            _ if (0.8..1.0).contains(&value) => {
                (Scale::NearOne, [(1.0 - 100.0 * (1.0 - value)).max(0.5), 1.0 - (1.0 - value) / 10.0])
            }
            _ if value == 0.0 && param.is_usually_a_fraction() => (Scale::NearOne, [0.5, 0.99]),
            _ if !is_named && (is_whole || value == 0.0) => return None,
            _ if is_whole && value == 0.0 => (Scale::Linear, [1.0, steps.max(2) as f64]),
            _ if is_whole => (Scale::Log, [(value / 4.0).ceil(), 4.0 * value]),
            _ if value == 0.0 => (Scale::Log, [1e-4, 1.0]),
            _ if value < 0.0 => (Scale::Linear, [2.0 * value, value / 2.0]),
            _ if value < 1.0 && param.is_usually_a_fraction() => {
                (Scale::Log, [value / 10.0, (10.0 * value).min(0.95)])
            }
            _ => (Scale::Log, [value / 10.0, 10.0 * value]),
        };
        let ends = ends.map(|end| round(end.min(param.allowed.most()), 12));
        Some(Self::Range { name: param.name.into(), scale, ends, is_whole, kept: Some(value) })
    }
}

fn primes() -> impl Iterator<Item = u32> {
    (2..).filter(|&number: &u32| (2..number).all(|divisor| !number.is_multiple_of(divisor)))
}

/// Term `number` of a Halton sequence, from 0 up to 1. Its digits are shuffled, or large bases would rise together.
fn halton(mut number: u32, base: u32) -> f64 {
    let digits = Shuffle::new(Draws::new(base.into(), Stream::Trials), base).order();
    let (mut share, mut unit) = (0.0, 1.0);
    while unit > 1e-6 {
        unit /= f64::from(base);
        share += unit * f64::from(digits[(number % base) as usize]);
        number /= base;
    }
    share
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_trials_put_one_in_every_stratum() {
        for (base, count) in [(2, 32), (3, 27), (7, 49), (37, 37)] {
            let stratum = |number| (halton(number, base) * f64::from(count) + 1e-9) as u32;
            let mut strata: Vec<u32> = (0..count).map(stratum).collect();
            strata.sort_unstable();
            assert_eq!(strata, (0..count).collect::<Vec<_>>(), "base {base}");
        }
    }
}
