//! The one way that the command writes: a file is replaced whole or not at all, and a failure harms nothing else.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use tempfile::NamedTempFile;

use super::interrupt::unfinished_files;
use super::io::STDIN;
use crate::{Error, Result, refuse};

const BUFFER_BYTES: usize = 1 << 16;
/// Far more than any system follows, so only a loop gets this far.
const MAX_SYMLINKS: usize = 256;

/// Whether a flag has named standard output as its file.
static STDOUT_IS_TAKEN: AtomicBool = AtomicBool::new(false);

/// Fails now, not after a long run, if an output cannot be written or would replace an input or another output.
pub fn check_outputs(outputs: &[&Option<PathBuf>], inputs: &[&Path]) -> Result<()> {
    // The shell may have connected standard input to a file.
    let inputs =
        inputs.iter().map(|&input| if input == Path::new(STDIN) { Path::new("/dev/stdin") } else { input });
    let mut earlier: Vec<(&Path, Destination)> = Vec::new();
    for path in outputs.iter().copied().flatten() {
        if path == Path::new("-") {
            refuse!("`-` is not a file name; for standard output, write /dev/stdout");
        }
        let failed = |error| cannot_write(&path.display().to_string(), &error);
        let destination = Destination::of(path).map_err(failed)?;
        let is_discarded = destination == Destination::Stream("/dev/null".into());
        let is_file = matches!(destination, Destination::File(_));
        if inputs.clone().any(|input| is_same_file(input, path)) {
            refuse!("this command already reads {}; name another file", path.display());
        }
        if earlier.iter().any(|other| is_same_file(other.0, path) || other.1 == destination && !is_discarded)
            || is_file && is_same_file(Path::new("/dev/stdout"), path)
        {
            refuse!("this command already writes {}; name another file", path.display());
        }
        // Opening and closing a named pipe just to try it would end its reader's input.
        if !is_pipe(path) {
            destination.open().map_err(failed)?;
        }
        STDOUT_IS_TAKEN.fetch_or(destination == Destination::Stdout, Ordering::Relaxed);
        earlier.push((path, destination));
    }
    Ok(())
}

/// Whether two names lead to one regular file, through any symbolic or hard links.
fn is_same_file(one: &Path, other: &Path) -> bool {
    one.is_file() && other.is_file() && same_file::is_same_file(one, other).unwrap_or(false)
}

fn is_pipe(path: &Path) -> bool {
    cfg_select! {
        unix => path.metadata().is_ok_and(|found| std::os::unix::fs::FileTypeExt::is_fifo(&found.file_type())),
        _ => path.to_string_lossy().starts_with(r"\\.\pipe\"),
    }
}

/// Writes what `contents` streams to the file that a flag names, if the flag was given.
pub fn write_file(
    path: &Option<PathBuf>,
    contents: impl FnOnce(&mut Output) -> io::Result<()>,
) -> Result<()> {
    path.as_deref().map_or(Ok(()), |path| Output::create(path).fill(contents))
}

/// [`write_file`] for contents that are made in one piece.
pub fn write_text(path: &Option<PathBuf>, text: impl FnOnce() -> String) -> Result<()> {
    write_file(path, |out| out.write_all(text().as_bytes()))
}

/// Prints a line of results.
pub fn print(text: &str) -> Result<()> {
    Output::for_results().fill(|out| writeln!(out, "{text}"))
}

/// Prints results as JSON, without holding the text in memory.
pub fn print_json(value: &impl serde::Serialize) -> Result<()> {
    Output::for_results().fill(|out| {
        serde_json::to_writer_pretty(&mut *out, value)?;
        writeln!(out)
    })
}

/// Says a line on standard error. Unlike `eprintln!`, it does not panic when nobody is listening.
pub fn note(text: &str) {
    writeln!(io::stderr(), "{text}").ok();
}

/// Joins the outcomes of outputs that have all been tried, and names each one that failed.
pub fn all_written(outcomes: impl IntoIterator<Item = Result<()>>) -> Result<()> {
    let failures: Vec<_> = outcomes.into_iter().filter_map(Result::err).map(|error| error.message).collect();
    if failures.is_empty() { Ok(()) } else { Err(Error::new(failures.join("; "))) }
}

fn cannot_write(name: &str, error: &io::Error) -> Error {
    Error::new(format!("cannot write {name}: {error}"))
}

/// An output being written. A file takes its place at [`Self::finish`], and dropping it leaves the old one.
///
/// Writes always succeed, so that the work that feeds it goes on: the first failure is kept for `finish`.
pub struct Output {
    name: String,
    /// Whether the reader may stop early, as `head` does, without that being a failure.
    is_standard_stream: bool,
    writer: io::Result<BufWriter<Box<dyn Sink>>>,
}

impl Output {
    /// Starts the output for a flag's path.
    pub fn create(path: &Path) -> Self {
        Self::new(path.display().to_string(), Destination::of(path))
    }

    /// Printed results make way for a file on standard output, which they would otherwise damage.
    fn for_results() -> Self {
        let is_taken = STDOUT_IS_TAKEN.load(Ordering::Relaxed);
        Self::new("the results".into(), Ok(if is_taken { Destination::Stderr } else { Destination::Stdout }))
    }

    fn new(name: String, destination: io::Result<Destination>) -> Self {
        let is_standard_stream = matches!(destination, Ok(Destination::Stdout | Destination::Stderr));
        let sink = destination.and_then(|destination| destination.open());
        Self {
            name,
            is_standard_stream,
            writer: sink.map(|sink| BufWriter::with_capacity(BUFFER_BYTES, sink)),
        }
    }

    fn fill(mut self, contents: impl FnOnce(&mut Self) -> io::Result<()>) -> Result<()> {
        contents(&mut self).map_err(|error| cannot_write(&self.name, &error))?;
        self.finish()
    }

    /// Puts the file in place, or says why it could not be written.
    pub fn finish(self) -> Result<()> {
        match self.writer.and_then(|writer| writer.into_inner()?.commit()) {
            Err(error) if error.kind() == ErrorKind::BrokenPipe && self.is_standard_stream => Ok(()),
            outcome => outcome.map_err(|error| cannot_write(&self.name, &error)),
        }
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if let Ok(writer) = &mut self.writer
            && let Err(error) = writer.write_all(bytes)
        {
            self.writer = Err(error);
        }
        Ok(bytes.len())
    }

    /// Left to [`Self::finish`].
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Where a path leads, after its symbolic links.
#[derive(PartialEq)]
enum Destination {
    /// A regular file, which may not exist yet.
    File(PathBuf),
    /// A pipe, a device or a descriptor from the shell. It cannot be replaced, only written to.
    Stream(PathBuf),
    Stdout,
    Stderr,
}

impl Destination {
    fn of(path: &Path) -> io::Result<Self> {
        if path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator) {
            return Err(ErrorKind::IsADirectory.into());
        }
        let descriptors = fs::canonicalize("/dev/fd").ok();
        let mut path = std::path::absolute(path)?;
        // `canonicalize` alone would fail on a link to a new file, and see through /dev/stdout to the shell's file.
        for _ in 0..MAX_SYMLINKS {
            let (folder, name) = path.parent().zip(path.file_name()).ok_or(ErrorKind::NotFound)?;
            let folder = folder.canonicalize()?;
            let place = folder.join(name);
            if Some(&folder) == descriptors.as_ref() {
                return match name.to_str() {
                    Some("1") => Ok(Self::Stdout),
                    Some("2") => Ok(Self::Stderr),
                    _ => place.metadata().map(|_| Self::Stream(place)),
                };
            }
            match place.symlink_metadata() {
                Ok(found) if found.is_symlink() => path = folder.join(place.read_link()?),
                Ok(found) if !found.is_file() => return Ok(Self::Stream(place)),
                Err(error) if error.kind() != ErrorKind::NotFound => return Err(error),
                _ => return Ok(Self::File(place)),
            }
        }
        Err(io::Error::other("its symbolic links form a loop"))
    }

    fn open(&self) -> io::Result<Box<dyn Sink>> {
        Ok(match self {
            Self::File(path) => Box::new(Replacement::of(path)?),
            Self::Stream(path) => Box::new(File::options().append(true).open(path)?),
            Self::Stdout => Box::new(io::stdout()),
            Self::Stderr => Box::new(io::stderr()),
        })
    }
}

/// A writer that is told when its contents are complete.
trait Sink: Write {
    fn commit(mut self: Box<Self>) -> io::Result<()> {
        self.flush()
    }
}

impl Sink for File {}
impl Sink for io::Stdout {}
impl Sink for io::Stderr {}

/// A temporary file beside `target`, since only a rename within one file system is a single step.
struct Replacement {
    temporary: NamedTempFile,
    target: PathBuf,
}

impl Replacement {
    fn of(target: &Path) -> io::Result<Self> {
        // A rename would replace even a read-only file, so ask whether this one may be written.
        let old = match File::options().append(true).open(target) {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            opened => Some(opened?.metadata()?),
        };
        let temporary = {
            let mut unfinished = unfinished_files();
            let folder = target.parent().expect("a destination's path is absolute");
            // `File::create_new` gives a new file the usual permissions, where tempfile's own are private.
            let made =
                tempfile::Builder::new().prefix(".magrad-").make_in(folder, |path| File::create_new(path))?;
            unfinished.push(made.path().to_owned());
            made
        };
        if let Some(old) = old {
            #[cfg(unix)]
            {
                use std::os::unix::fs::{MetadataExt, fchown};
                // Each is kept where the system allows it: only root may give a file to another user.
                fchown(&temporary, None, Some(old.gid())).ok();
                fchown(&temporary, Some(old.uid()), None).ok();
            }
            temporary.as_file().set_permissions(old.permissions())?;
        }
        Ok(Self { temporary, target: target.to_owned() })
    }
}

impl Write for Replacement {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.temporary.as_file().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.temporary.as_file().sync_all()
    }
}

impl Sink for Replacement {
    fn commit(mut self: Box<Self>) -> io::Result<()> {
        self.flush()?;
        self.temporary.persist(&self.target)?;
        Ok(())
    }
}
