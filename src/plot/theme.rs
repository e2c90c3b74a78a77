//! Colours and sizes. Figures name an [`Ink`], so the same figure suits every theme.

use serde::{Deserialize, Serialize};

/// Red, green and blue, from 0 to 255.
pub type Rgb = [u8; 3];

/// The colours and sizes that a figure is drawn in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct Theme {
    /// Light ink on dark paper.
    pub dark: bool,
    /// Large type and thick lines, for a projector or a slide.
    pub large: bool,
    /// Which colour and dashes each racer has.
    pub palette: Palette,
}

/// For each place in a race, one of the twelve racers' colours. By default they go in order; in the page a racer
/// keeps its colour when another is removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct Palette(pub [u8; 12]);

impl Default for Palette {
    fn default() -> Self {
        Self(std::array::from_fn(|place| place as u8))
    }
}

impl Palette {
    fn colour_at(self, place: usize) -> usize {
        usize::from(self.0[place % self.0.len()]) % self.0.len()
    }
}

/// A colour named by its purpose, which a [`Theme`] turns into an [`Rgb`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ink {
    /// For titles and labels.
    #[default]
    Text,
    /// For what should not draw the eye.
    Muted,
    /// For the faint lines behind the data.
    Grid,
    /// The background.
    Paper,
    /// The colour of the racer at this place.
    Racer(usize),
    /// The colour of the class with this number.
    Class(usize),
    /// The same in every theme.
    Fixed(Rgb),
}

// Each reads as text on its theme's paper. The first four also differ for colour-blind readers.
const RACERS_LIGHT: [u32; 12] = [
    0xcf3f12, 0x0b66d4, 0x00805c, 0x8a3fb8, 0x9a6700, 0x007c99, 0xc42b7c, 0x5c7a00, 0x4b4fd6, 0x8a4b2d,
    0x566273, 0xa3162e,
];
const RACERS_DARK: [u32; 12] = [
    0xff8a5c, 0x62aeff, 0x35cf9e, 0xcf9bf5, 0xf0bf45, 0x4fd0ea, 0xff85bf, 0xb0d14f, 0xa3a6ff, 0xd9a585,
    0xb4bfcf, 0xff7a88,
];

// Dustier than the racers, so that a class is never mistaken for one. The first two differ in lightness.
const CLASSES: [u32; 10] =
    [0xf7e6bd, 0x54709e, 0xc9797d, 0x8fc4ad, 0x7d5f8c, 0xb7d3ee, 0xa3914f, 0x3f7570, 0xe9bfd9, 0x8a8f98];

/// Dash and gap in line widths, so that racers differ without colour too.
const DASHES: [Option<[f64; 2]>; 5] =
    [None, Some([4.0, 2.6]), Some([0.4, 2.0]), Some([9.0, 3.0]), Some([1.8, 2.2])];

impl Theme {
    pub(crate) fn rgb(self, ink: Ink) -> Rgb {
        let pick = |light: u32, dark: u32| if self.dark { dark } else { light };
        let [_, red, green, blue] = match ink {
            Ink::Text => pick(0x1b2230, 0xe9edf4),
            Ink::Muted => pick(0x5b6577, 0xa0abbd),
            Ink::Grid => pick(0xe8ebf0, 0x2a3140),
            Ink::Paper => pick(0xffffff, 0x191e28),
            Ink::Racer(place) => {
                let index = self.palette.colour_at(place);
                pick(RACERS_LIGHT[index], RACERS_DARK[index])
            }
            Ink::Class(index) => CLASSES[index % CLASSES.len()],
            Ink::Fixed(rgb) => return rgb,
        }
        .to_be_bytes();
        [red, green, blue]
    }

    /// `#rrggbb`, for CSS and SVG.
    pub fn hex(self, ink: Ink) -> String {
        let [red, green, blue] = self.rgb(ink);
        format!("#{red:02x}{green:02x}{blue:02x}")
    }

    /// A pen's dash and gap in line widths, unless its line is unbroken.
    pub(crate) fn dash(self, pen: Pen) -> Option<[f64; 2]> {
        match (pen.dash, pen.ink) {
            (Dash::Racer, Ink::Racer(place)) => DASHES[self.palette.colour_at(place) % DASHES.len()],
            (Dash::Even, _) => Some([3.0, 4.0]),
            _ => None,
        }
    }

    /// The height of ordinary text, in pixels.
    pub(crate) fn font(self) -> f64 {
        if self.large { 18.0 } else { 12.0 }
    }

    /// What every line width and dot radius is multiplied by.
    pub(crate) fn weight(self) -> f64 {
        if self.large { 1.8 } else { 1.0 }
    }
}

/// How a line is broken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Dash {
    /// Not at all.
    Solid,
    /// Into short dashes, as a guide is.
    Even,
    /// Into the pattern of the racer whose ink it has.
    Racer,
}

/// How a line is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pen {
    /// The line's colour.
    pub ink: Ink,
    /// From 0, unseen, to 1, solid.
    pub opacity: f64,
    /// In pixels, before a large theme thickens it.
    pub width: f64,
    /// Tells lines apart where colour cannot.
    pub dash: Dash,
}

impl Pen {
    pub(crate) const fn new(ink: Ink, width: f64) -> Self {
        Self { ink, opacity: 1.0, width, dash: Dash::Solid }
    }

    /// The colour and dashes by which racer `index` is known everywhere.
    pub fn racer(index: usize) -> Self {
        Self { dash: Dash::Racer, ..Self::new(Ink::Racer(index), 2.0) }
    }

    pub(crate) const fn faded(self, opacity: f64) -> Self {
        Self { opacity, ..self }
    }

    pub(crate) const fn dashed(self) -> Self {
        Self { dash: Dash::Even, ..self }
    }
}

impl Default for Pen {
    fn default() -> Self {
        Self::new(Ink::Text, 2.0)
    }
}

/// `from` at 0, `to` at 1.
pub fn mix(from: Rgb, to: Rgb, share: f32) -> Rgb {
    let share = if share.is_nan() { 0.5 } else { share.clamp(0.0, 1.0) };
    std::array::from_fn(|i| (f32::from(from[i]) * (1.0 - share) + f32::from(to[i]) * share + 0.5) as u8)
}

/// A scale for amounts, from pale at 0 to dark at 1; lightness alone carries it.
pub fn ramp(share: f32) -> Rgb {
    const STOPS: [Rgb; 5] = [[253, 243, 214], [196, 214, 178], [116, 168, 174], [74, 110, 158], [42, 51, 98]];
    let position = share.clamp(0.0, 1.0) * (STOPS.len() - 1) as f32;
    let below = (position as usize).min(STOPS.len() - 2);
    mix(STOPS[below], STOPS[below + 1], position - below as f32)
}
