//! Many races: seeds, sweeps, their statistics, and the paper's claims.
//!
//! A [`Study`] runs nothing itself. It hands out [`Job`]s and takes their results, so threads, Web Workers and
//! this loop all get the same results:
//!
//! ```
//! use magrad::experiment::Link;
//! use magrad::study::{Findings, Study};
//!
//! let link = Link::parse("problem=circle&steps=200&opt=adam:lr=0.1&opt=sgd:lr=0&study.kind=compare&study.seeds=8")?;
//! let mut study = Study::from_link(link)?;
//! let start = std::time::Instant::now();
//! while let Some(job) = study.next_job() {
//!     let run = job.run(study.experiment(), || start.elapsed().as_secs_f64())?;
//!     study.record(job, run);
//! }
//! let Findings::Compare(comparison) = study.findings() else { unreachable!() };
//! assert_eq!(comparison.verdict.winner, Some(0));
//! # Ok::<(), magrad::Error>(())
//! ```

pub mod stats;

mod compare;
mod entrant;
mod fit;
mod grid;
mod heat_map;
mod job;
mod luck;
mod measurements;
mod options;
mod pair;
mod paper;
mod progress;
mod run_log;
mod runner;
mod search;
mod sensitivity;
mod space;
mod standing;
mod subject;
mod suite;
mod sweep;
mod terms;
mod trend;
mod verdict;
mod winners;
mod workload;

pub use compare::Comparison;
pub use entrant::{Entrant, Opening};
pub use fit::PowerLaw;
pub use grid::{Grid, Scale};
pub use heat_map::{HeatMap, Row};
pub(crate) use job::WORK_PER_CALL;
pub use job::{Detail, Failures, Job, Run};
pub use measurements::{Measurements, Stretch};
pub use options::{Kind, OPTIONS, Options, StudyOption};
pub use pair::{Finding, Pair};
pub use paper::{Beside, Claim, ClaimPart, Method, PAPER_SETTINGS, Paper, Ruling, Threshold};
pub(crate) use paper::{CITATION, OPEN_CHOICES};
pub use progress::{Estimate, Progress};
pub use runner::{Findings, Study};
pub(crate) use search::FINALISTS;
pub use search::{Attempt, JointSweep, Search};
pub use sensitivity::{Sensitivity, Trial};
pub use standing::{Arrival, CurvePoint, Standing};
pub(crate) use subject::{choices, setting_label};
pub use suite::{Contest, Effort, Overall, Suite};
pub use sweep::{Curve, Sweep};
pub use terms::Count;
pub use trend::Trend;
pub(crate) use winners::race_of_winners;
pub use winners::{Best, removed_by_winners};
pub use workload::{WORKLOADS, Workload};
