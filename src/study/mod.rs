//! Many races: seeds, sweeps, their statistics, and the paper's claims.
//!
//! A [`Study`] runs nothing itself. It hands out [`Job`]s and takes their outcomes, so threads, Web Workers and
//! this loop all get the same results:
//!
//! ```
//! use magrad::experiment::Link;
//! use magrad::study::{Findings, Study};
//!
//! let link = Link::parse("steps=200&opt=adam:lr=0.1&opt=sgd:lr=0&study.kind=compare&study.seeds=8")?;
//! let mut study = Study::from_link(link)?;
//! let start = std::time::Instant::now();
//! while let Some(job) = study.next_job() {
//!     let outcome = job.run(study.experiment(), || start.elapsed().as_secs_f64())?;
//!     study.record(job, outcome);
//! }
//! let Findings::Compare(comparison) = study.findings() else { unreachable!() };
//! assert_eq!(comparison.verdict.winner, Some(0));
//! # Ok::<(), magrad::Error>(())
//! ```

pub mod stats;

mod compare;
mod digits;
mod entrant;
mod field;
mod fit;
mod grid;
mod heat_map;
mod job;
mod metric;
mod options;
mod paper;
mod progress;
mod runner;
mod sensitivity;
mod survey;
mod sweep;
mod verdict;

pub use compare::{Arrival, Comparison, Count, CurvePoint, Pair, Standing};
pub use digits::{cost_text, padded};
pub use entrant::{Entrant, Opening};
pub use field::{choices, setting_label};
pub use fit::PowerLaw;
pub use grid::{Grid, Scale};
pub use heat_map::{HeatMap, Row};
pub use job::{Detail, Job, Outcome, WORK_PER_CALL};
pub use metric::Metric;
pub use options::{Kind, MOST_SEEDS, OPTIONS, Options, StudyOption};
pub use paper::{
    Beside, CITATION, Claim, Course, Method, OPEN_CHOICES, PAPER_SETTINGS, Paper, Part, Ruling, Stretch,
    Threshold,
};
pub use progress::{Estimate, Progress};
pub use runner::{Findings, Study};
pub use sensitivity::{Sensitivity, Trial};
pub use sweep::{Best, Curve, Sweep};
pub use verdict::{Verdict, listed};
