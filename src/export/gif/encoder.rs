//! Pictures into GIF frames. A frame holds only the pixels that a viewer would see change, in colours of its own.

use std::collections::HashMap;
use std::mem::take;

use gif::{DisposalMethod, Frame, Repeat};

use crate::plot::{Image, Rgb};

/// How far a pixel's red, green or blue may drift, of 255, before the pixel is written again.
const DRIFT: u8 = 8;
/// The same for the last frame, which stays to be looked at.
const LAST_DRIFT: u8 = 2;
/// The index that leaves a pixel as it is. The other 255 are colours.
const UNCHANGED: u8 = 0;

pub struct Encoder {
    /// Gone once the file has ended.
    file: Option<gif::Encoder<Vec<u8>>>,
    /// What a viewer has on screen.
    shown: Vec<Option<Rgb>>,
    paper: Rgb,
}

impl Encoder {
    pub fn new([width, height]: [u32; 2], paper: Rgb) -> Self {
        let mut file = gif::Encoder::new(Vec::new(), width as u16, height as u16, &paper)
            .expect("memory takes any write");
        file.set_repeat(Repeat::Infinite).expect("memory takes any write");
        Self { file: Some(file), shown: vec![None; (width * height) as usize], paper }
    }

    /// The file's bytes up to the end of one more frame, which stays for `delay` hundredths of a second.
    pub fn add(&mut self, picture: &Image, delay: u16) -> Vec<u8> {
        take(self.write(picture, delay, DRIFT).get_mut())
    }

    /// The same for the last frame, with the end of the file.
    pub fn end_with(&mut self, picture: &Image, delay: u16) -> Vec<u8> {
        self.write(picture, delay, LAST_DRIFT);
        self.file.take().and_then(|file| file.into_inner().ok()).expect("memory takes any write")
    }

    fn write(&mut self, picture: &Image, delay: u16, drift: u8) -> &mut gif::Encoder<Vec<u8>> {
        let frame = Frame { delay, dispose: DisposalMethod::Keep, ..self.changes(picture, drift) };
        let file = self.file.as_mut().expect("no frame follows the last");
        file.write_frame(&frame).expect("memory takes any write");
        file
    }

    fn changes(&mut self, picture: &Image, drift: u8) -> Frame<'static> {
        // Blank paper must be exact, or a label that moves would leave a stain.
        let paper = self.paper;
        let will_do = |shown: Rgb, wanted: Rgb| {
            if wanted == paper { shown == paper } else { distance(shown, wanted) <= drift }
        };
        let stale: Vec<usize> = (0..self.shown.len())
            .filter(|&at| !self.shown[at].is_some_and(|shown| will_do(shown, picture.pixels[at])))
            .collect();
        let palette = Palette::of(stale.iter().map(|&at| picture.pixels[at]), paper, drift / 2);

        let columns = || stale.iter().map(|at| at % picture.width);
        let (left, right) = (columns().min().unwrap_or(0), columns().max().unwrap_or(0));
        let [top, bottom] = [stale.first(), stale.last()].map(|at| at.map_or(0, |at| at / picture.width));
        let (width, height) = (right - left + 1, bottom - top + 1);
        let mut indices = vec![UNCHANGED; width * height];
        for &at in &stale {
            let index = palette.indices[&picture.pixels[at]];
            indices[(at / picture.width - top) * width + at % picture.width - left] = index;
            self.shown[at] = Some(palette.colours[usize::from(index)]);
        }
        let colours = palette.colours.as_flattened();
        let frame =
            Frame::from_palette_pixels(width as u16, height as u16, indices, colours, Some(UNCHANGED));
        Frame { left: left as u16, top: top as u16, ..frame }
    }
}

fn distance(one: Rgb, other: Rgb) -> u8 {
    (0..3).map(|channel| one[channel].abs_diff(other[channel])).fold(0, u8::max)
}

fn squared_distance(one: Rgb, other: Rgb) -> u32 {
    (0..3).map(|channel| u32::from(one[channel].abs_diff(other[channel])).pow(2)).sum()
}

struct Palette {
    /// The first stands in for [`UNCHANGED`].
    colours: Vec<Rgb>,
    /// For each colour that was asked for, the nearest that it has.
    indices: HashMap<Rgb, u8>,
}

impl Palette {
    /// Takes colours from the commonest down, each unless one within `close` is taken. The rare ones, at the edges of
    /// lines and letters, must lie further apart if there are too many. A general quantiser averages, and would tint the
    /// flat colours by which racers and classes are known.
    fn of(pixels: impl Iterator<Item = Rgb>, paper: Rgb, close: u8) -> Self {
        const COMMON: usize = 128;
        let mut counts: HashMap<Rgb, usize> = HashMap::new();
        pixels.for_each(|pixel| *counts.entry(pixel).or_default() += 1);
        let mut wanted: Vec<(usize, Rgb)> =
            counts.into_iter().map(|(colour, count)| (count, colour)).collect();
        wanted.sort_unstable_by(|a, b| b.cmp(a));
        let within = |far: u8| {
            let mut colours = vec![paper; 2];
            for &(_, colour) in &wanted {
                let reach = if colours.len() < COMMON { close } else { far };
                if colours.iter().all(|&taken| distance(taken, colour) > reach) {
                    colours.push(colour);
                }
                if colours.len() > 256 {
                    return None;
                }
            }
            Some(colours)
        };
        let colours = (close..=u8::MAX).find_map(within).expect("at the furthest reach, one colour serves");
        let nearest =
            |colour| (1..colours.len()).min_by_key(|&index| squared_distance(colours[index], colour));
        let indices =
            wanted.iter().map(|&(_, colour)| (colour, nearest(colour).unwrap_or(1) as u8)).collect();
        Self { colours, indices }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PAPER: Rgb = [255; 3];

    #[test]
    fn a_slow_fade_never_drifts_further_than_allowed_and_leaves_clean_paper() {
        let mut encoder = Encoder::new([16, 16], PAPER);
        for time in (0..=60_usize).rev() {
            let pixels = (0..256).map(|at| [255 - (time * at / 64) as u8, 255 - time as u8, 255]).collect();
            let picture = Image { width: 16, height: 16, pixels };
            encoder.add(&picture, 10);
            let drifts = encoder
                .shown
                .iter()
                .zip(picture.pixels)
                .map(|(shown, wanted)| distance(shown.unwrap(), wanted));
            assert!(drifts.max() <= Some(if time == 0 { 0 } else { DRIFT }), "at {time}");
        }
    }

    #[test]
    fn among_too_many_colours_the_common_ones_stay_exact() {
        let racer = [207, 63, 18];
        let rare = (0..4096_u32).map(|at| [at, at / 16, at / 256].map(|part| (part % 16 * 17) as u8));
        let palette = Palette::of(rare.chain([racer; 2]), PAPER, 0);
        assert!(palette.colours.len() <= 256);
        assert_eq!(palette.colours[usize::from(palette.indices[&racer])], racer);
    }
}
