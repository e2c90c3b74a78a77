//! The `magrad` command: a thin shell that gives the library files, threads and a clock.

// These macros panic on a closed pipe; `output::print` and `output::note` do not.
#![deny(clippy::print_stdout, clippy::print_stderr)]

mod check;
mod cores;
mod flags;
mod gif;
mod interrupt;
mod io;
mod lesson;
mod optimizers;
mod output;
mod run;
mod source;
mod study;
mod table;

use std::process::ExitCode;

use crate::export::terminal::printable;
use crate::{Error, Result};
use clap::Parser;

/// Race optimizers on the same network, from the same weights, on the same batches.
#[derive(Parser)]
#[command(name = "magrad", version)]
enum Command {
    /// Run one race and report each racer's cost, ratio r and fingerprint
    Run(run::Run),
    /// Race on many seeds, and say which optimizer wins, if any
    Compare(study::Compare),
    /// Tune every racer equally; with --over or --against, draw the score against one setting or two
    Sweep(study::Sweep),
    /// Tune every racer in full on eight small workloads, and rank them
    Suite(study::Suite),
    /// Recompute the MAGrad paper's results and test its claims
    Paper(study::Paper),
    /// Show how a CSV, TSV or xlsx file is read
    Table(table::ShowTable),
    /// Replay a class's hand-ins and hold each to its assignment
    Check(check::Check),
    /// Run a lesson or a course, and check its claims; exits 1 if one is false
    Lesson(lesson::Lessons),
    /// List the built-in optimizers, or print one's rule
    Optimizers(optimizers::Optimizers),
    /// Print an optimizer or a rule as a PyTorch class
    Pytorch(optimizers::Pytorch),
}

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    match run(Command::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            output::note(&format!("magrad: {}", printable(&error.message)));
            ExitCode::from(2)
        }
    }
}

fn run(command: Command) -> Result<()> {
    interrupt::listen().map_err(|error| Error::new(format!("cannot listen for Ctrl-C: {error}")))?;
    match command {
        Command::Run(command) => command.run(),
        Command::Compare(command) => command.run(),
        Command::Sweep(command) => command.run(),
        Command::Suite(command) => command.run(),
        Command::Paper(command) => command.run(),
        Command::Table(command) => command.run(),
        Command::Check(command) => command.run(),
        Command::Lesson(command) => command.run(),
        Command::Optimizers(command) => command.run(),
        Command::Pytorch(command) => command.run(),
    }
}
