//! The UCI optical digits (E. Alpaydin and C. Kaynak, CC BY 4.0): the 1,797 images that scikit-learn ships.

use std::sync::OnceLock;

use super::{Dataset, Table};
use crate::{Error, Result};

/// The pixels along each side of an image.
const SIDE: usize = 8;

static TABLE: OnceLock<Result<Table>> = OnceLock::new();

pub(super) fn table() -> Result<Table> {
    TABLE.get_or_init(|| unpack(include_bytes!("digits.bin"))).clone()
}

/// Reads what tools/pack_digits.py wrote.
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
