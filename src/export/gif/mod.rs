//! A race as an animated GIF.
//!
//! ```
//! use magrad::experiment::Link;
//! use magrad::export::gif::{Gif, GifOptions};
//! use magrad::plot::Lettering;
//! use magrad::race::{Race, Recording};
//!
//! let link = Link::parse("problem=rosenbrock&steps=20&view.theme=dark")?;
//! let mut gif = Gif::new(&link, GifOptions { frames: 5, ..GifOptions::default() }, Lettering::default())?;
//! let (mut race, mut file) = (Race::new(link.experiment, Recording::Everything)?, Vec::new());
//! while let Some(part) = gif.next_part(&mut race, u64::MAX) {
//!     file.extend(part);
//! }
//! assert!(file.starts_with(b"GIF89a"));
//! # Ok::<(), magrad::Error>(())
//! ```

mod encoder;
mod pace;

use std::ops::RangeInclusive;

use crate::experiment::Link;
use crate::number::{excerpt, grouped};
use crate::plot::raster::Raster;
use crate::plot::view::{ViewOptions, palette_of};
use crate::plot::{Along, Film, Ink, Lettering, Parts, Theme};
use crate::race::Race;
use crate::{Result, refuse};
use encoder::Encoder;
use pace::Pace;

/// The pixels that a GIF may have across, and down.
pub const SIDES: RangeInclusive<u32> = 240..=1920;
/// How many frames may be asked for. With more, each would last less than browsers allow.
pub const FRAMES: RangeInclusive<u32> = 2..=500;

/// What a link's `view.*` keys leave open.
#[derive(Clone, Debug)]
pub struct GifOptions {
    /// By default the cost, the maps, and any measure that the link shows or the race watches.
    pub parts: Option<Parts>,
    /// The width and height in pixels, each within [`SIDES`].
    pub size: [u32; 2],
    /// Within [`FRAMES`]. A race of fewer steps has a frame for each.
    pub frames: u32,
    /// By default, the problem and the seed.
    pub title: Option<String>,
    /// By default, the link's.
    pub theme: Option<Theme>,
    /// The step to end at; by default the last.
    pub until: Option<u64>,
}

impl Default for GifOptions {
    fn default() -> Self {
        Self { parts: None, size: [960, 540], frames: 100, title: None, theme: None, until: None }
    }
}

/// Writes a GIF a frame at a time. The race first runs to its end, which settles the axes, and then goes back.
pub struct Gif {
    options: GifOptions,
    view: ViewOptions,
    theme: Theme,
    lettering: Lettering,
    /// Nothing until the race has reached its end.
    reel: Option<Reel>,
}

struct Reel {
    film: Film,
    backdrop: Raster,
    pace: Pace,
    written: usize,
    encoder: Encoder,
}

impl Gif {
    /// Checks the options and the link's `view.*` keys, and does no other work.
    pub fn new(link: &Link, options: GifOptions, lettering: Lettering) -> Result<Self> {
        let within = |limits: RangeInclusive<u32>, value: u32, what: &str| -> Result<()> {
            if !limits.contains(&value) {
                let [least, most, value] =
                    [*limits.start(), *limits.end(), value].map(|it| grouped(it.into()));
                refuse!("a GIF has {least} to {most} {what}, not {value}");
            }
            Ok(())
        };
        options.size.iter().try_for_each(|&side| within(SIDES, side, "pixels on each side"))?;
        within(FRAMES, options.frames, "frames")?;
        let mut view = ViewOptions::of(link)?;
        view.timeline.until = Some(options.until.unwrap_or(u64::MAX).clamp(1, link.experiment.steps));
        let linked = Theme { dark: view.dark == Some(true), large: view.large, palette: palette_of(link) };
        let theme = options.theme.unwrap_or(linked);
        let [width, height] =
            options.parts.unwrap_or(Parts::usual(false)).least_size().map(|ems| (ems * theme.font()) as u32);
        if options.size[0] < width || options.size[1] < height {
            refuse!("what this GIF shows needs at least {width}x{height} pixels at its size of type");
        }
        // Seconds belong to one device, and the same link should give the same GIF on any.
        if matches!(view.timeline.along, Along::Seconds(_)) {
            (view.timeline.along, view.timeline.zoom) = (Along::Steps, None);
        }
        Ok(Self { theme, options, view, lettering, reel: None })
    }

    /// Moves `race` by about `budget` multiply-adds, and gives the file's next bytes, which may be none. After the
    /// last it gives nothing.
    ///
    /// The race must be the link's, with [`Recording::Everything`](crate::race::Recording::Everything). Each measure
    /// that it watches gets a chart.
    pub fn next_part(&mut self, race: &mut Race, budget: u64) -> Option<Vec<u8>> {
        let Some(reel) = &mut self.reel else {
            self.view
                .measure
                .iter()
                .filter(|_| self.options.parts.is_none_or(Parts::has_measures))
                .for_each(|it| race.watch(it));
            if race.advance(self.last_step(), budget) {
                self.reel = Some(self.reel_of(race));
            }
            return Some(Vec::new());
        };
        if !race.advance(*reel.pace.steps.get(reel.written)?, budget) {
            return Some(Vec::new());
        }
        let mut picture = reel.backdrop.clone();
        picture.draw(&mut self.lettering, |sheet| reel.film.draw_step(sheet, race));
        reel.written += 1;
        Some(match reel.written < reel.pace.steps.len() {
            true => reel.encoder.add(&picture.image(), reel.pace.delay()),
            false => reel.encoder.end_with(&picture.image(), pace::REST),
        })
    }

    /// How much is done, from 0 to 1. Running the race counts for a third.
    pub fn progress(&self, race: &Race) -> f64 {
        match &self.reel {
            None => race.step() as f64 / self.last_step() as f64 / 3.0,
            Some(reel) => (1.0 + 2.0 * reel.written as f64 / reel.pace.steps.len() as f64) / 3.0,
        }
    }

    /// Names the text so far that has letters which the font lacks, if there is any.
    pub fn warning(&self) -> Option<String> {
        const MOST_NAMED: usize = 5;
        let texts: Vec<String> =
            self.lettering.unwritten().map(|text| format!("`{}`", excerpt(text))).collect();
        let others = if texts.len() > MOST_NAMED { " and others" } else { "" };
        let named = texts[..texts.len().min(MOST_NAMED)].join(", ");
        (!texts.is_empty())
            .then(|| format!("The GIF has a ? for each letter of {named}{others} that its font lacks."))
    }

    fn last_step(&self) -> u64 {
        self.view.timeline.until.expect("`new` sets it")
    }

    fn reel_of(&mut self, race: &Race) -> Reel {
        let GifOptions { parts, size, frames, ref title, .. } = self.options;
        let parts = parts.unwrap_or(Parts::usual(!race.watched().is_empty()));
        let mut film = Film::new(race, self.view.clone(), parts, title.as_deref(), size);
        let mut backdrop = Raster::new(size, self.theme);
        backdrop.draw(&mut self.lettering, |sheet| film.draw_backdrop(sheet, race));
        let (pace, encoder) =
            (Pace::of(race, &self.view.timeline, frames), Encoder::new(size, self.theme.rgb(Ink::Paper)));
        Reel { film, backdrop, pace, written: 0, encoder }
    }
}
