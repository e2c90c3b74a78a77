//! The `magrad` command: a thin shell that gives the library files, threads and a clock.

mod flags;
mod io;
mod run;
mod source;

use std::process::ExitCode;

use clap::Parser;

/// Race optimizers on the same network, from the same weights, on the same batches.
#[derive(Parser)]
#[command(name = "magrad", version)]
enum Command {
    /// Run one race and report each racer's cost, ratio r and fingerprint
    Run(run::Run),
}

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Run(command) => command.run(),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("magrad: {}", io::printable(&error.message));
            ExitCode::from(2)
        }
    }
}
