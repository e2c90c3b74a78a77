//! How many threads a command works on.

use std::num::NonZero;

#[derive(clap::Args)]
pub struct Threads {
    /// How many threads to work on. The results do not depend on it [default: one for each core]
    #[arg(long, visible_alias = "workers", value_name = "COUNT", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl Threads {
    pub fn count(&self) -> usize {
        self.threads.map_or_else(cores, usize::from)
    }
}

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, NonZero::get)
}
