//! The UCI optical digits (E. Alpaydin and C. Kaynak, CC BY 4.0): the 1,797 images that scikit-learn ships.

use std::sync::OnceLock;

use super::{Dataset, Table};
use crate::{Error, ErrorKind, Result};

/// The pixels along each side of an image.
const SIDE: usize = 8;
/// The value of a pixel that is all ink.
pub(crate) const FULL_INK: f32 = 16.0;

/// The digits as tools/pack_digits.py wrote them. Only a program that names this carries them.
pub const PACKED_DIGITS: &[u8] = include_bytes!("digits.bin");

static TABLE: OnceLock<Result<Table>> = OnceLock::new();

/// Gives [`PACKED_DIGITS`] to one of the page's modules. Every other program has them already.
pub fn supply_digits(packed: &[u8]) {
    TABLE.get_or_init(|| unpack(packed));
}

pub(super) fn table() -> Result<Table> {
    #[cfg(not(all(target_arch = "wasm32", feature = "web")))]
    supply_digits(PACKED_DIGITS);
    TABLE
        .get()
        .cloned()
        .unwrap_or_else(|| Err(Error::of(ErrorKind::NeedsDigits, "the digits have not loaded")))
}

fn unpack(packed: &[u8]) -> Result<Table> {
    let bytes = miniz_oxide::inflate::decompress_to_vec_zlib(packed)
        .map_err(|_| Error::new("the file of digits is damaged"))?;
    let (labels, pixels) = bytes.split_at(bytes.len() / (1 + SIDE * SIDE));
    let dataset = Dataset {
        name: "digits".into(),
        features: (0..SIDE * SIDE).map(|at| format!("pixel_{}_{}", at / SIDE, at % SIDE)).collect(),
        label: "digit".into(),
        classes: (0..10).map(|digit| digit.to_string()).collect(),
        x: pixels.iter().map(|&pixel| pixel.into()).collect(),
        y: labels.iter().map(|&label| label.into()).collect(),
    };
    Table::with_packed(dataset, None)
}
