//! A table as numbers, and the bytes it is stored as.

use std::sync::Arc;

use xxhash_rust::xxh64::Xxh64;

use crate::kernels::all_finite;
use crate::network::Task;
use crate::number::grouped;
use crate::{Error, Result, refuse};

/// The most inputs that a network takes.
pub const MAX_INPUTS: usize = 1024;
/// The most classes that a label has.
pub const MAX_CLASSES: usize = 256;
/// What a link's table may unpack to.
pub const MAX_UNPACKED_BYTES: usize = 1 << 20;
/// As base64 this is 32,000 characters, and every browser takes an address of that length.
const MAX_PACKED_BYTES: usize = 24_000;

/// A table as numbers, with no gaps.
#[derive(Clone, Debug, PartialEq)]
pub struct Dataset {
    /// The file's name.
    pub name: String,
    /// Each input's name.
    pub features: Vec<String>,
    /// The name of what is predicted.
    pub label: String,
    /// Empty for a regression.
    pub classes: Vec<String>,
    /// Row-major and unscaled, with categories one-hot.
    pub x: Vec<f32>,
    /// Each row's value, or the index of its class.
    pub y: Vec<f32>,
}

impl Dataset {
    /// Classification or regression.
    pub fn task(&self) -> Task {
        if self.classes.is_empty() { Task::Regression } else { Task::Classes(self.classes.len()) }
    }

    /// One row's inputs.
    pub fn row(&self, index: usize) -> &[f32] {
        &self.x[index * self.features.len()..][..self.features.len()]
    }

    /// The fields in order, in postcard's format. The numbers are copied in bulk, which postcard does not do.
    pub fn to_bytes(&self) -> Vec<u8> {
        const HAS_ROOM: &str = "a vector always has room";
        let room = Vec::with_capacity(4 * (self.x.len() + self.y.len()) + (1 << 16));
        let names = (&self.name, &self.features, &self.label, &self.classes);
        let mut bytes = postcard::to_extend(&names, room).expect(HAS_ROOM);
        for values in [&self.x, &self.y] {
            bytes = postcard::to_extend(&values.len(), bytes).expect(HAS_ROOM);
            bytes.extend_from_slice(bytemuck::cast_slice(values));
        }
        bytes
    }

    /// [`Self::to_bytes`] deflated, if that is small enough to travel in a link.
    pub(crate) fn packed(&self) -> Option<Vec<u8>> {
        (4 * self.x.len() <= MAX_UNPACKED_BYTES)
            .then(|| self.to_bytes())
            .filter(|bytes| bytes.len() <= MAX_UNPACKED_BYTES)
            .map(|bytes| miniz_oxide::deflate::compress_to_vec(&bytes, 6))
            .filter(|packed| packed.len() <= MAX_PACKED_BYTES)
    }

    /// Reads and checks what [`Self::to_bytes`] wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let read = || {
            let ((name, features, label, classes), rest) = postcard::take_from_bytes(bytes).ok()?;
            let (x, rest) = take_values(rest)?;
            Some(Self { name, features, label, classes, x, y: take_values(rest)?.0 })
        };
        let dataset = read().ok_or_else(|| Error::new("the stored table is damaged or cut short"))?;
        dataset.check()?;
        Ok(dataset)
    }

    fn check(&self) -> Result<()> {
        let (features, classes) = (self.features.len(), self.classes.len());
        if !(1..=MAX_INPUTS).contains(&features) {
            refuse!("the table has {features} inputs; 1 to {} are allowed", grouped(MAX_INPUTS as u64));
        }
        if classes == 1 || classes > MAX_CLASSES {
            refuse!("the table's label needs 2 to {MAX_CLASSES} classes, and has {classes}");
        }
        if self.y.is_empty() || self.y.len().checked_mul(features) != Some(self.x.len()) {
            refuse!("the table needs at least one row, and a value for every input in each");
        }
        if !all_finite(&self.x) || !all_finite(&self.y) {
            refuse!("the table holds a value that is not a finite 32-bit number");
        }
        if classes > 0 && !self.y.iter().all(|&y| y.fract() == 0.0 && (0.0..classes as f32).contains(&y)) {
            refuse!("the table holds a label that is none of its {classes} classes");
        }
        Ok(())
    }
}

/// A count and that many numbers, then the bytes after them.
fn take_values(bytes: &[u8]) -> Option<(Vec<f32>, &[u8])> {
    let (count, rest) = postcard::take_from_bytes::<usize>(bytes).ok()?;
    let (stored, rest) = rest.split_at_checked(count.checked_mul(4)?)?;
    let mut values = vec![0.0; count];
    bytemuck::cast_slice_mut(&mut values).copy_from_slice(stored);
    Some((values, rest))
}

/// A checked [`Dataset`] that is cheap to clone and to compare.
#[derive(Clone, Debug)]
pub struct Table {
    dataset: Arc<Dataset>,
    hash: u64,
    packed: Option<Arc<[u8]>>,
}

impl Table {
    /// Checks a dataset, and packs it if it fits in a link.
    pub fn new(dataset: Dataset) -> Result<Self> {
        let packed = dataset.packed();
        Self::with_packed(dataset, packed)
    }

    /// For a caller that already has [`Dataset::packed`]; with `None`, a link can only name the table.
    pub(crate) fn with_packed(dataset: Dataset, packed: Option<Vec<u8>>) -> Result<Self> {
        dataset.check()?;
        let mut hasher = Xxh64::new(0);
        for text in
            [&dataset.name, &dataset.label].into_iter().chain(&dataset.features).chain(&dataset.classes)
        {
            hasher.update(text.as_bytes());
            hasher.update(&[0xff]);
        }
        hasher.update(bytemuck::cast_slice(&dataset.x));
        hasher.update(bytemuck::cast_slice(&dataset.y));
        Ok(Self { dataset: Arc::new(dataset), hash: hasher.digest(), packed: packed.map(Arc::from) })
    }

    /// At most `most` rows, evenly spaced.
    pub fn thinned(&self, most: usize) -> Result<Self> {
        let (mut x, mut y) = (Vec::new(), Vec::new());
        for row in (0..self.y.len()).step_by(self.y.len().div_ceil(most)) {
            x.extend_from_slice(self.row(row));
            y.push(self.y[row]);
        }
        let Dataset { name, features, label, classes, .. } = &**self;
        let (name, features, label, classes) =
            (name.clone(), features.clone(), label.clone(), classes.clone());
        Self::with_packed(Dataset { name, features, label, classes, x, y }, None)
    }

    /// The bytes that a link carries, if the table is small enough.
    pub(crate) fn packed(&self) -> Option<&[u8]> {
        self.packed.as_deref()
    }

    /// Names the table in a link that is too small to carry it.
    pub(crate) fn hash(&self) -> u64 {
        self.hash
    }
}

impl std::ops::Deref for Table {
    type Target = Dataset;

    fn deref(&self) -> &Dataset {
        &self.dataset
    }
}

impl PartialEq for Table {
    fn eq(&self, other: &Self) -> bool {
        self.hash == other.hash
    }
}
