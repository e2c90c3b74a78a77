//! A length and step sizes that suit a newly picked problem. The defaults were made for the paper's network, and
//! on a landscape most of them crawl or overflow. A squared error is steep enough to overflow some too.

use super::presets::{PRESET_KEYS, preset};
use super::{Race, Recording};
use crate::Result;
use crate::experiment::{Entry, Experiment};
use crate::network::Task;
use crate::number::{parse, rounded};
use crate::optimizer::OptimizerSpec;
use crate::problem::{Problem, ProblemKind, ProblemSpec, Relief, Window, distance};

const LANDSCAPE_STEPS: u64 = 500;
/// A trail is easy to follow if no step, and not its whole length, is more than this share of the map's width.
const LONGEST_STEP: f64 = 0.2;
const LONGEST_TRAIL: f64 = 2.0;
/// How many step sizes with such a trail are compared, from the largest down.
const COMPARED: usize = 8;
/// A step size that is too large for a regression multiplies its cost by more than `BLOW_UP` within these steps.
const TRIAL_STEPS: u64 = 100;
const BLOW_UP: f64 = 10.0;
/// Enough of a table to try step sizes on.
const TRIAL_ROWS: usize = 2000;
/// The shares of its usual step size that a racer tries on a regression.
const SHARES: [f64; 11] = [1.5, 1.0, 0.5, 0.2, 0.1, 0.05, 0.02, 0.01, 1e-3, 1e-4, 1e-5];

/// Gives `after` the steps, network and step sizes that suit its problem, wherever `before` still had the defaults
/// or the ones that suited its own. What a user has chosen stays.
pub fn apply_problem_defaults(before: &Experiment, after: &mut Experiment) -> Result<()> {
    let (old, new) = (Trial::of(before)?, Trial::of(after)?);
    for key in PRESET_KEYS {
        let suited = |trial: &Option<Trial>| match trial {
            Some(Trial::Preset(preset)) => preset.get(key),
            Some(Trial::Landscape(descent)) if key == "steps" => descent.race.get(key),
            _ => Experiment::default().get(key),
        };
        if [suited(&None)?, suited(&old)?].contains(&after.get(key)?) {
            after.set(key, &suited(&new)?)?;
        }
    }
    for racer in after.racers.iter_mut().filter(|racer| racer.optimizer.builtin().is_some()) {
        let usual = OptimizerSpec::parse(racer.optimizer.name())?;
        let suited = |trial: &Option<Trial>| -> Entry {
            trial.as_ref().and_then(|it| it.tuned(&usual)).unwrap_or_else(|| usual.clone()).into()
        };
        if *racer == suited(&None) || *racer == suited(&old) {
            *racer = suited(&new);
        }
    }
    Ok(())
}

/// Where step sizes are tried. It leaves out the settings that a user adjusts after picking a problem, so that they do
/// not change what counts as untouched.
enum Trial {
    Landscape(Descent),
    /// On the default network.
    Regression(Experiment),
    /// They have been tried already.
    Preset(Experiment),
}

impl Trial {
    fn of(experiment: &Experiment) -> Result<Option<Self>> {
        let spec = &experiment.problem;
        Ok(match experiment.checked_problem()? {
            Problem::Landscape(landscape) => {
                Some(Self::Landscape(Descent::new(spec, Relief::of(spec.kind, &landscape).window)))
            }
            Problem::Learning(learning) if learning.task() == Task::Regression => {
                let table = spec.table.as_ref().map(|table| table.thinned(TRIAL_ROWS)).transpose()?;
                let formula = spec.formula.clone();
                let problem = ProblemSpec { kind: spec.kind, formula, table, ..ProblemSpec::default() };
                Some(Self::Regression(Experiment { steps: TRIAL_STEPS, problem, ..Experiment::default() }))
            }
            Problem::Learning(_) => preset(spec.kind)?.map(Self::Preset),
        })
    }

    fn tuned(&self, usual: &OptimizerSpec) -> Option<OptimizerSpec> {
        match self {
            _ if usual.has_line_search() => None,
            Self::Landscape(descent) => descent.tuned(usual),
            Self::Regression(trial) => calmed(trial, usual),
            Self::Preset(preset) => preset
                .racers
                .iter()
                .map(|racer| &racer.optimizer)
                .find(|it| it.name() == usual.name())
                .cloned(),
        }
    }
}

/// One share below the largest that does not blow up, since another seed or a longer run meets steeper ground.
fn calmed(trial: &Experiment, usual: &OptimizerSpec) -> Option<OptimizerSpec> {
    let scaled = |share: f64| {
        let mut optimizer = usual.clone();
        optimizer.set("lr", parse(&rounded(usual.get("lr")? * share, 3)).ok()?).ok()?;
        Some(optimizer)
    };
    let is_calm = |share: f64| {
        let mut race = Race::new(trial.solo(scaled(share)?), Recording::Timing).ok()?;
        race.advance_to(trial.steps);
        let summary = race.racers()[0].history().summary()?;
        Some(race.racers()[0].diverged_at().is_none() && summary.last_cost < BLOW_UP * summary.first_cost)
    };
    scaled(*SHARES.get(1 + SHARES.iter().position(|&share| is_calm(share) == Some(true))?)?)
}

/// A landscape from a fixed start, in its usual shape and without noise.
struct Descent {
    race: Experiment,
    window: Window,
}

impl Descent {
    fn new(spec: &ProblemSpec, window: Window) -> Self {
        // A typed landscape's usual start may be its minimum, where any step size would do.
        let slope = [0, 1].map(|axis| window.centre[axis] + [0.31, 0.23][axis] * window.size[axis]);
        let start = (spec.kind == ProblemKind::TypedLandscape).then_some(slope);
        let problem =
            ProblemSpec { start, kind: spec.kind, formula: spec.formula.clone(), ..ProblemSpec::default() };
        let mut race = Experiment { steps: LANDSCAPE_STEPS, problem, ..Experiment::default() };
        if race.validate().is_err() {
            race.problem.start = spec.start;
        }
        Self { race, window }
    }

    /// Every optimizer gets the same search: the step size that ends lowest, of those with a tidy trail.
    fn tuned(&self, usual: &OptimizerSpec) -> Option<OptimizerSpec> {
        let sizes = (-12..=2).rev().flat_map(|power| [7.0, 5.0, 3.0, 2.0, 1.5, 1.0].map(|it| (it, power)));
        let tidy = sizes.filter_map(|(digits, power)| {
            let mut optimizer = usual.clone();
            optimizer.set("lr", parse(&format!("{digits}e{power}")).ok()?).ok()?;
            Some((self.share_of_cost_left(&optimizer)?, optimizer))
        });
        // Once a racer arrives anyway, a smaller step leaves more to watch.
        let better = |best: (f64, _), next: (f64, _)| if next.0 < best.0 + 1e-9 { next } else { best };
        tidy.take(COMPARED).reduce(better).map(|(_, optimizer)| optimizer)
    }

    /// The cost over the last 100 steps, in units of the first cost; nothing if the trail is not tidy.
    fn share_of_cost_left(&self, optimizer: &OptimizerSpec) -> Option<f64> {
        let mut race = Race::new(self.race.solo(optimizer.clone()), Recording::Timing).ok()?;
        let place = |race: &Race| [0, 1].map(|axis| f64::from(race.racers()[0].weights()[axis]));
        let (width, mut trail) = (self.window.size[0].max(self.window.size[1]), 0.0);
        for step in 1..=self.race.steps {
            let from = place(&race);
            race.advance_to(step);
            let moved = distance(from, place(&race)) / width;
            trail += moved;
            if moved > LONGEST_STEP || trail > LONGEST_TRAIL || race.racers()[0].diverged_at().is_some() {
                return None;
            }
        }
        let summary = race.racers()[0].history().summary()?;
        Some(summary.cost_last100 / (summary.first_cost.abs() + f64::EPSILON))
    }
}
