//! Bytes that cross to JavaScript in one copy.

use serde::{Deserialize, Serialize};

/// A `Uint8Array`. A plain `Vec<u8>` would cross as an array of numbers, one at a time.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct Bytes(
    #[serde(with = "serde_bytes")]
    #[cfg_attr(feature = "web", tsify(type = "Uint8Array"))]
    pub Vec<u8>,
);
