//! Bytes that cross to JavaScript in one copy.

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::problem::{Dataset, Table};

/// A `Uint8Array`. A plain `Vec<u8>` would cross as an array of numbers, one at a time.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct Bytes(
    #[serde(with = "serde_bytes")]
    #[cfg_attr(feature = "web", tsify(type = "Uint8Array"))]
    pub Vec<u8>,
);

impl Bytes {
    /// Reads what [`Dataset::to_bytes`] wrote. Without `packed`, a link can only name the table.
    pub fn into_table(self, packed: Option<Self>) -> Result<Table> {
        Table::with_packed(Dataset::from_bytes(&self.0)?, packed.map(|bytes| bytes.0))
    }
}
