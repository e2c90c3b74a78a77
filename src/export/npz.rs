//! NumPy's `.npz` format: a zip of `.npy` arrays. None needs `allow_pickle`.

use std::io::{self, Write};

use zip::write::{SimpleFileOptions, StreamWriter};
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

/// Streams arrays to a writer, which may be a pipe.
pub struct Npz<W: Write>(ZipWriter<StreamWriter<W>>);

impl<W: Write> Npz<W> {
    pub fn new(out: W) -> Self {
        Self(ZipWriter::new_stream(out))
    }

    /// Adds a row-major array; an empty `shape` is a scalar.
    pub fn array<T: Element>(&mut self, name: &str, shape: &[usize], values: &[T]) -> io::Result<()> {
        self.array_in_pieces(name, shape, [values])
    }

    /// Adds the array that `pieces` make end to end, without joining them in memory.
    pub fn array_in_pieces<T: Element>(
        &mut self,
        name: &str,
        shape: &[usize],
        pieces: impl IntoIterator<Item = impl AsRef<[T]>>,
    ) -> io::Result<()> {
        self.start(name, T::DTYPE, shape)?;
        let mut written = 0;
        for piece in pieces {
            self.0.write_all(bytemuck::cast_slice(piece.as_ref()))?;
            written += piece.as_ref().len();
        }
        assert_eq!(shape.iter().product::<usize>(), written, "the shape of {name}");
        Ok(())
    }

    pub fn text(&mut self, name: &str, text: &str) -> io::Result<()> {
        self.add_texts(name, &[], &[text])
    }

    pub fn texts(&mut self, name: &str, texts: &[impl AsRef<str>]) -> io::Result<()> {
        self.add_texts(name, &[texts.len()], texts)
    }

    pub fn finish(self) -> io::Result<()> {
        self.0.finish()?;
        Ok(())
    }

    /// NumPy's strings are UTF-32, padded to one length.
    fn add_texts(&mut self, name: &str, shape: &[usize], texts: &[impl AsRef<str>]) -> io::Result<()> {
        let width = texts.iter().map(|text| text.as_ref().chars().count()).max().unwrap_or(0).max(1);
        self.start(name, &format!("<U{width}"), shape)?;
        texts.iter().try_for_each(|text| {
            let padded = text.as_ref().chars().chain(std::iter::repeat('\0')).take(width);
            self.0.write_all(&padded.flat_map(|letter| u32::from(letter).to_le_bytes()).collect::<Vec<_>>())
        })
    }

    /// Writes an array's header; its data comes next.
    fn start(&mut self, name: &str, dtype: &str, shape: &[usize]) -> io::Result<()> {
        const MAGIC: &[u8] = b"\x93NUMPY\x01\x00";
        const BEFORE_HEADER: usize = MAGIC.len() + size_of::<u16>();
        let shape: String = shape.iter().map(|length| format!("{length},")).collect();
        let header = format!("{{'descr': '{dtype}', 'fortran_order': False, 'shape': ({shape})}}");
        // The data starts on a multiple of 64 bytes, after a line end.
        let length = (BEFORE_HEADER + header.len() + 1).next_multiple_of(64) - BEFORE_HEADER;
        let header = format!("{header:0$}\n", length - 1);

        let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
        self.0.start_file(format!("{name}.npy"), stored)?;
        self.0.write_all(&[MAGIC, &(length as u16).to_le_bytes(), header.as_bytes()].concat())
    }
}
