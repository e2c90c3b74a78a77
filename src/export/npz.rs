//! NumPy's `.npz` format: a zip of `.npy` arrays. None needs `allow_pickle`.

use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

/// A type that NumPy has too.
pub trait Element: bytemuck::NoUninit {
    const DTYPE: &str;
}

impl Element for f32 {
    const DTYPE: &str = "<f4";
}

impl Element for i64 {
    const DTYPE: &str = "<i8";
}

impl Element for bool {
    const DTYPE: &str = "|b1";
}

pub struct Npz(ZipWriter<Cursor<Vec<u8>>>);

impl Default for Npz {
    fn default() -> Self {
        Self(ZipWriter::new(Cursor::default()))
    }
}

impl Npz {
    /// Adds a row-major array; an empty `shape` is a scalar.
    pub fn array<T: Element>(&mut self, name: &str, shape: &[usize], values: &[T]) {
        assert_eq!(shape.iter().product::<usize>(), values.len(), "the shape of {name}");
        self.add(name, T::DTYPE, shape, bytemuck::cast_slice(values));
    }

    pub fn text(&mut self, name: &str, text: &str) {
        self.add_texts(name, &[], &[text]);
    }

    pub fn texts(&mut self, name: &str, texts: &[impl AsRef<str>]) {
        self.add_texts(name, &[texts.len()], texts);
    }

    pub fn finish(self) -> Vec<u8> {
        self.0.finish().expect("memory takes any write").into_inner()
    }

    /// NumPy's strings are UTF-32, padded to one length.
    fn add_texts(&mut self, name: &str, shape: &[usize], texts: &[impl AsRef<str>]) {
        let width = texts.iter().map(|text| text.as_ref().chars().count()).max().unwrap_or(0).max(1);
        let padded =
            texts.iter().flat_map(|text| text.as_ref().chars().chain(std::iter::repeat('\0')).take(width));
        let bytes: Vec<u8> = padded.flat_map(|letter| u32::from(letter).to_le_bytes()).collect();
        self.add(name, &format!("<U{width}"), shape, &bytes);
    }

    fn add(&mut self, name: &str, dtype: &str, shape: &[usize], data: &[u8]) {
        const MAGIC: &[u8] = b"\x93NUMPY\x01\x00";
        const BEFORE_HEADER: usize = MAGIC.len() + size_of::<u16>();
        let shape: String = shape.iter().map(|length| format!("{length},")).collect();
        let header = format!("{{'descr': '{dtype}', 'fortran_order': False, 'shape': ({shape})}}");
        // The data starts on a multiple of 64 bytes, after a line end.
        let length = (BEFORE_HEADER + header.len() + 1).next_multiple_of(64) - BEFORE_HEADER;
        let header = format!("{header:0$}\n", length - 1);

        let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
        self.0.start_file(format!("{name}.npy"), stored).expect("each array has its own name");
        for part in [MAGIC, &(length as u16).to_le_bytes(), header.as_bytes(), data] {
            self.0.write_all(part).expect("memory takes any write");
        }
    }
}
