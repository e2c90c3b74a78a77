//! Text on a raster, from the outlines of Inter that `tools/pack_letters.py` has packed.

use std::collections::{BTreeMap, BTreeSet};

use plotters_backend::text_anchor::HPos;
use plotters_backend::{BackendTextStyle, FontStyle, FontTransform};
use tiny_skia::{ColorU8, FillRule, PathBuilder, Pixmap, Rect, Transform};

use super::{paint, pixels, pixmap_of, stretch};
use crate::plot::font::Font;

/// The outlines' units to an em.
const EM: f32 = 1000.0;
/// From the middle of a line down to its baseline, in ems.
const BASELINE: f32 = 0.35;

/// A letter's advance, and its strokes.
type Letter = (f32, Vec<Vec<f32>>);

/// A line of text as the coverage of each pixel, with the middle of the line halfway down.
pub struct Stencil {
    pub width: usize,
    pub coverage: Vec<u8>,
}

/// Sets a line at a size in pixels, in bold or not.
type Typesetter = fn(&str, f32, bool) -> Option<Stencil>;

/// The letters that a GIF is written in: Inter's Latin, Greek and Cyrillic, and common symbols.
pub struct Lettering {
    /// Regular, and bold.
    weights: [BTreeMap<char, Letter>; 2],
    other_scripts: Typesetter,
    unwritten: BTreeSet<String>,
}

impl Default for Lettering {
    fn default() -> Self {
        Self::unpack(include_bytes!("inter.bin"), |_, _, _| None)
    }
}

impl Lettering {
    /// Reads inter.bin. A line that has other letters goes to `other_scripts`.
    pub(crate) fn unpack(packed: &[u8], other_scripts: Typesetter) -> Self {
        let json = miniz_oxide::inflate::decompress_to_vec_zlib(packed).expect("inter.bin is a zlib stream");
        let weights = serde_json::from_slice(&json).expect("inter.bin holds two weights");
        Self { weights, other_scripts, unwritten: BTreeSet::new() }
    }

    /// The lines so far in which a `?` stands for a letter that is lacking.
    pub(crate) fn unwritten(&self) -> impl Iterator<Item = &str> {
        self.unwritten.iter().map(String::as_str)
    }

    /// Writes one line, narrowed if need be to the room that the layout measured for it.
    pub(super) fn write(
        &mut self,
        pixmap: &mut Pixmap,
        text: &str,
        style: &impl BackendTextStyle,
        [x, y]: [f32; 2],
    ) {
        let font = Font { size: style.size(), bold: matches!(style.style(), FontStyle::Bold) };
        let (size, room, letters) =
            (pixels(font.size), pixels(font.width(text)), &self.weights[usize::from(font.bold)]);
        let turn =
            if matches!(style.transform(), FontTransform::Rotate270) { [0.0, -1.0] } else { [1.0, 0.0] };
        // On whole pixels, the tops and feet of letters are sharp.
        let to_place = Transform::from_row(turn[0], turn[1], -turn[1], turn[0], x.round(), y.round());
        let start = |width: f32| match style.anchor().h_pos {
            HPos::Left => 0.0,
            HPos::Center => -width / 2.0,
            HPos::Right => -width,
        };

        if !text.chars().all(|letter| letters.contains_key(&letter)) {
            if let Some(picture) =
                (self.other_scripts)(text, size, font.bold).and_then(|it| inked(&it, style))
            {
                let (width, height) = (room.min(picture.width() as f32), picture.height() as f32);
                let place = Rect::from_xywh(start(width).round(), -height / 2.0, width, height);
                return place.into_iter().for_each(|place| stretch(pixmap, &picture, place, to_place));
            }
            self.unwritten.insert(text.into());
        }
        let (outline, advance) = outline(text.chars().map(|it| letters.get(&it).unwrap_or(&letters[&'?'])));
        let width = room.min(advance * size / EM);
        let to_line = Transform::from_row(
            width / advance,
            0.0,
            0.0,
            -size / EM,
            start(width),
            (BASELINE * size).round(),
        );
        if let Some(path) = outline.finish() {
            pixmap.fill_path(
                &path,
                &paint(style.color()),
                FillRule::Winding,
                to_place.pre_concat(to_line),
                None,
            );
        }
    }
}

/// Letters side by side, and how far they reach.
fn outline<'a>(letters: impl Iterator<Item = &'a Letter>) -> (PathBuilder, f32) {
    let (mut path, mut left, mut is_open) = (PathBuilder::new(), 0.0, false);
    for (advance, strokes) in letters {
        for stroke in strokes {
            match stroke[..] {
                [x, y] if is_open => path.line_to(left + x, y),
                [x, y] => path.move_to(left + x, y),
                [control_x, control_y, x, y] => path.quad_to(left + control_x, control_y, left + x, y),
                _ => path.close(),
            }
            is_open = !stroke.is_empty();
        }
        left += advance;
    }
    (path, left)
}

fn inked(Stencil { width, coverage }: &Stencil, style: &impl BackendTextStyle) -> Option<Pixmap> {
    let (red, green, blue) = style.color().rgb;
    let colours = coverage.iter().map(|&alpha| ColorU8::from_rgba(red, green, blue, alpha));
    pixmap_of([*width, coverage.len().checked_div(*width)?], colours)
}
