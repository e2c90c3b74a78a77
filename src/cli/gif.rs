//! `magrad run --gif`: the race as an animation.

use std::io::Write;
use std::path::PathBuf;

use crate::experiment::Link;
use crate::export::gif::{Gif, GifOptions};
use crate::export::terminal::printable;
use crate::plot::{Lettering, Parts};
use crate::race::Race;
use crate::{Error, Result};

use crate::cli::io::{CHUNK, path_ending_in, progress_bar};
use crate::cli::output::{note, write_file};

#[derive(clap::Args)]
#[command(next_help_heading = "Animation")]
pub struct GifFlags {
    /// Write the race as an animated GIF, drawn as the link's view.* keys ask
    #[arg(id = "gif", long, value_name = "FILE.gif")]
    #[arg(value_parser = |text: &str| path_ending_in("gif", text, "animations are GIF, so end the name with .gif"))]
    pub path: Option<PathBuf>,

    /// What it shows: all, or a list of cost, measure, charts (both), and maps or trails [default: cost, maps, and
    /// any measure that is asked for]
    #[arg(long, value_name = "PARTS", requires = "gif", value_parser = Parts::parse)]
    gif_show: Option<Parts>,

    /// Its pixels across and down, each from 240 to 1920 [default: 960x540]
    #[arg(long, value_name = "WxH", requires = "gif", value_parser = size)]
    gif_size: Option<[u32; 2]>,

    /// How many frames share its ten seconds, from 2 to 500 [default: 100]
    #[arg(long, value_name = "COUNT", requires = "gif")]
    gif_frames: Option<u32>,

    /// Its title [default: the problem and the seed]
    #[arg(long, value_name = "TEXT", requires = "gif")]
    gif_title: Option<String>,
}

fn size(text: &str) -> Result<[u32; 2]> {
    let sides = text.split_once(['x', 'X', '×', ',']);
    sides
        .and_then(|(width, height)| Some([width.trim().parse().ok()?, height.trim().parse().ok()?]))
        .ok_or_else(|| Error::new("it takes a width and a height in pixels, as in 960x540"))
}

impl GifFlags {
    /// The GIF, if one is asked for. Bad options are refused here, before the race is run.
    pub fn plan(&self, link: &Link) -> Result<Option<Gif>> {
        let usual = GifOptions::default();
        let options = GifOptions {
            parts: self.gif_show,
            size: self.gif_size.unwrap_or(usual.size),
            frames: self.gif_frames.unwrap_or(usual.frames),
            title: self.gif_title.clone(),
            ..usual
        };
        self.path.as_ref().map(|_| Gif::new(link, options, Lettering::default())).transpose()
    }

    pub fn write(&self, mut gif: Gif, race: &mut Race) -> Result<()> {
        let bar = progress_bar(100, "of the GIF");
        let written = write_file(&self.path, |out| {
            while let Some(part) = gif.next_part(race, CHUNK) {
                out.write_all(&part)?;
                bar.set_position((100.0 * gif.progress(race)) as u64);
            }
            Ok(())
        });
        bar.finish_and_clear();
        if let Some(warning) = gif.warning() {
            note(&printable(&format!("{warning} A GIF saved from the page can have any script.")));
        }
        written
    }
}
