//! The network, length and step sizes that the page gives each problem beyond the plane when it is picked.
//!
//! They make a race worth watching. A link or the command runs exactly what it says, so they can change freely.

use crate::Result;
use crate::experiment::{Experiment, Link};
use crate::problem::ProblemKind;

/// The settings that follow the problem, for as long as the user leaves them alone.
pub(crate) const PRESET_KEYS: [&str; 5] = ["steps", "hidden", "activation", "batch", "l2"];

/// These have the paper's step size of 1 by default, which is too large for each of these problems.
const MAGRAD_FAMILY: [&str; 6] =
    ["magrad", "magrad-global", "magrad-norm", "magrad-history", "magrad-momentum", "adagrad"];

/// Its racers are the optimizers whose default step sizes do not suit it.
pub(super) fn preset(kind: ProblemKind) -> Result<Option<Experiment>> {
    let (link, family_step_size) = match kind {
        ProblemKind::Digits => (
            "steps=1000&hidden=64&activation=relu&opt=adam:lr=0.003&opt=rmsprop:lr=0.003&opt=sgd:lr=0.3",
            0.1,
        ),
        ProblemKind::Mnist1d => ("steps=3000&hidden=100,100&activation=relu&opt=sgd:lr=0.5", 0.1),
        // Grokking needs weight decay. As a penalty in the cost it is the same for every optimizer.
        ProblemKind::Modular => {
            ("steps=2000&hidden=128&activation=relu&batch=1000&l2=0.001&opt=sgd:lr=5", 0.5)
        }
        _ => return Ok(None),
    };
    let family = MAGRAD_FAMILY.map(|name| format!("&opt={name}:lr={family_step_size}")).concat();
    Ok(Some(Link::parse(&format!("{link}{family}"))?.experiment))
}
