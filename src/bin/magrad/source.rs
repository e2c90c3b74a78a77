//! Where a subcommand's experiment comes from: a link, and flags on top of it.

use magrad::Result;
use magrad::experiment::{Link, Reading};

use crate::flags::Flags;

#[derive(clap::Args)]
pub struct Source {
    /// A link from the page, or its part after `#`; quote it, since it holds `&`
    link: Option<String>,

    /// Run a link that fails its check
    #[arg(long)]
    anyway: bool,

    #[command(flatten)]
    flags: Flags,
}

impl Source {
    pub fn link(&self) -> Result<Link> {
        let reading = Reading { despite_damage: self.anyway, ..Reading::default() };
        Link::parse_and_change(self.link.as_deref().unwrap_or_default(), reading, |experiment| {
            self.flags.apply(experiment)
        })
    }
}
