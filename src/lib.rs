//! Optimizers race on the same network, from the same weights, on the same batches, to the same bits everywhere.
//!
//! An [`experiment::Experiment`] says what to run and a [`race::Race`] runs it. A [`study::Study`] runs many.
//!
//! ```
//! use magrad::experiment::Link;
//! use magrad::race::{Race, Recording};
//!
//! let link = Link::parse("seed=7&steps=2000&opt=magrad&opt=sgd:lr=0.1")?;
//! let mut race = Race::new(link.experiment, Recording::Costs)?;
//! race.finish();
//! let report = race.report(false);
//! assert!(report.runs[0].test_cost < report.runs[1].test_cost);
//! println!("index.html#{}", report.link);
//! # Ok::<(), magrad::Error>(())
//! ```

#![warn(missing_docs)]
// Some private items serve only the page, so unused code is looked for in the build that has the page.
#![cfg_attr(not(feature = "web"), allow(dead_code, unused_imports))]

mod error;

// Each module uses only those above it.
pub mod number;

mod sort;

pub mod pause;

mod kernels;

pub mod random;

pub mod formula;

pub mod network;

pub mod problem;

pub mod optimizer;

pub mod experiment;

pub mod race;

pub mod study;

pub mod plot;

#[cfg(feature = "tables")]
pub mod import;

pub mod export;

pub mod report;

pub mod classroom;

#[cfg(any(feature = "web", test))]
#[doc(hidden)]
pub mod web;

#[cfg(feature = "cli")]
#[doc(hidden)]
#[warn(dead_code, unused_imports)]
pub mod cli;

pub(crate) use error::place_among;
pub use error::{Error, ErrorKind, Result, Span, suggestion};
