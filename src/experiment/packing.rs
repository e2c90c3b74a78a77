//! Painted points and tables as link text.

use base64ct::{Base64UrlUnpadded as Base64, Encoding};
use miniz_oxide::inflate::TINFLStatus;

use super::Experiment;
use crate::number::grouped;
use crate::problem::{
    Dataset, MAX_PAINTED_CLASSES, MAX_PAINTED_POINTS, MAX_UNPACKED_BYTES, PaintedPoint, ProblemKind, Table,
};
use crate::{Error, ErrorKind, Result, refuse};

/// Starts the name of a table that the link does not carry. Base64 has no full stop.
const BY_HASH: &str = "file.";

pub(super) fn pack_points(points: &[PaintedPoint]) -> String {
    Base64::encode_string(
        &points.iter().flat_map(|point| [point.x1, point.x2, point.class]).collect::<Vec<_>>(),
    )
}

pub(super) fn unpack_points(text: &str) -> Result<Vec<PaintedPoint>> {
    let bytes = Base64::decode_vec(text).map_err(|_| Error::new("the painted points are damaged"))?;
    let (points, rest) = bytes.as_chunks();
    if !rest.is_empty() || points.iter().any(|&[_, _, class]| class >= MAX_PAINTED_CLASSES) {
        refuse!("the painted points are damaged, or use more than {MAX_PAINTED_CLASSES} classes");
    }
    if points.len() > MAX_PAINTED_POINTS {
        refuse!("at most {} points can be painted", grouped(MAX_PAINTED_POINTS as u64));
    }
    Ok(points.iter().map(|&[x1, x2, class]| PaintedPoint { x1, x2, class }).collect())
}

/// Whether a link carries the table itself; if not, it names the table and needs an experiment file.
pub fn fits_in_link(table: &Table) -> bool {
    table.packed().is_some()
}

impl Experiment {
    /// The table that it learns from, if a link can only name that.
    pub fn table_outside_link(&self) -> Option<&Table> {
        let is_used = self.problem.kind == ProblemKind::Table;
        self.problem.table.as_ref().filter(|table| is_used && !fits_in_link(table))
    }
}

pub(super) fn pack_table(table: &Table) -> String {
    table.packed().map_or_else(|| hash_name(table), Base64::encode_string)
}

fn hash_name(table: &Table) -> String {
    format!("{BY_HASH}{:016x}", table.hash())
}

pub(super) fn unpack_table(text: &str, at_hand: &[Table]) -> Result<Table> {
    if text.starts_with(BY_HASH) {
        let message =
            "this link's table is too large to travel in a link; open the experiment file saved with it";
        let table = at_hand.iter().find(|table| hash_name(table) == text);
        return table.cloned().ok_or_else(|| Error::of(ErrorKind::NeedsFile, message));
    }
    let damaged = || Error::new("the link's table is damaged");
    let packed = Base64::decode_vec(text).map_err(|_| damaged())?;
    match miniz_oxide::inflate::decompress_to_vec_with_limit(&packed, MAX_UNPACKED_BYTES) {
        Ok(bytes) => Table::with_packed(Dataset::from_bytes(&bytes)?, Some(packed)),
        Err(error) if error.status == TINFLStatus::HasMoreOutput => {
            refuse!("the link's table unpacks to more than 1 MiB, the limit for a link")
        }
        Err(_) => Err(damaged()),
    }
}
