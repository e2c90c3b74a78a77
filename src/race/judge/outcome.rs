//! Whether a run went well, blew up or diverged.

use serde::{Deserialize, Serialize};

use crate::number::grouped;
use crate::optimizer::Stop;
use crate::race::Racer;

/// A run has blown up when its recent cost is this many times the cost that it began with.
const BLOW_UP: f64 = 10.0;
/// A bold optimizer, such as MAGrad, spikes to thousands of times its first cost and is back by this step.
const OPENING_STEPS: u64 = 100;
/// A run that ends this many times above its first cost has blown up however short it is: it has no steps left to return.
const FINAL_BLOW_UP: f64 = 100.0;

/// How a run stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// Nothing has gone wrong, though it may have learnt nothing.
    #[default]
    Ok,
    /// Its cost is finite, but far above where it began.
    BlewUp,
    /// Its cost, weights or state stopped being finite.
    Diverged,
}

impl Outcome {
    /// `usual_cost` is the size of an untrained cost, since one small batch can begin near zero by luck.
    pub(super) fn of(racer: &Racer, usual_cost: f64) -> Self {
        if racer.diverged_at().is_some() {
            return Self::Diverged;
        }
        let Some(summary) = racer.history().summary() else { return Self::Ok };
        let step = racer.step();
        // Early on, the last 100 costs would still hold a spike that has passed.
        let recent = if step < 2 * OPENING_STEPS {
            let later_half = &racer.history().costs()[step as usize / 2..];
            later_half.iter().copied().map(f64::from).sum::<f64>() / later_half.len() as f64
        } else {
            summary.cost_last100
        };
        let earliness = (OPENING_STEPS as f64 / step as f64).max(1.0);
        let spike = BLOW_UP * earliness * earliness * earliness;
        let allowed = if racer.is_finished() { spike.min(FINAL_BLOW_UP) } else { spike };
        let rise = (recent - summary.first_cost) / summary.first_cost.abs().max(usual_cost);
        if 1.0 + rise > allowed { Self::BlewUp } else { Self::Ok }
    }

    /// As JSON and CSV spell it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Ok => "ok",
            Self::BlewUp => "blew_up",
            Self::Diverged => "diverged",
        }
    }

    /// A word or two to put after a racer's name; nothing if all is well.
    pub fn words(self) -> Option<&'static str> {
        match self {
            Self::Ok => None,
            Self::BlewUp => Some("blew up"),
            Self::Diverged => Some("diverged"),
        }
    }

    /// What happened to `racer` and what to do about it, for its card, its line or its row.
    pub fn advice(self, racer: &Racer) -> Option<String> {
        let what = match (self, racer.diverged_at()) {
            (Self::Ok, _) => return racer.warning().map(Into::into),
            (_, Some(step)) if let Some(Stop::Because(reason)) = racer.stop() => {
                return Some(format!("Stopped at step {}. {reason}", grouped(step)));
            }
            (_, Some(step)) => format!("Diverged at step {}", grouped(step)),
            (_, None) => "Blew up".into(),
        };
        let remedy = racer.warning().and_then(|warning| warning.split_once(": "));
        Some(format!("{what}: {}", remedy.map_or("try a smaller step size", |(_, remedy)| remedy)))
    }
}
