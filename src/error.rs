//! The one error type: a sentence for the user that names the cause.

use std::fmt;

/// The result of anything that checks its input.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, for a caller that does more than show the message.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ErrorKind {
    /// A value, or a combination of values, is not allowed.
    Invalid,
    /// A rule or a formula has a mistake. [`Error::span`] says where.
    Mistake,
    /// A link fails its check; it can still be run on request.
    Damaged,
    /// A link refers to a table that is kept in an experiment file.
    NeedsFile,
    /// The page's own module, which leaves the digits out of the first screen, has yet to be given them.
    NeedsDigits,
}

/// A run of characters on one line of typed text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct Span {
    /// Counted from 1.
    pub line: usize,
    /// Counted from 1, in Unicode characters.
    pub column: usize,
    /// In Unicode characters.
    pub length: usize,
}

/// Why some input was refused.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Error {
    /// What a caller can match.
    pub kind: ErrorKind,
    /// A sentence for the user that names the cause.
    pub message: String,
    /// Where the fault is in a rule or a formula.
    pub span: Option<Span>,
}

impl Error {
    /// An error of the kind [`ErrorKind::Invalid`].
    pub fn new(message: impl Into<String>) -> Self {
        Self::of(ErrorKind::Invalid, message)
    }

    /// An error of any kind, with no span.
    #[cold]
    pub fn of(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), span: None }
    }

    #[doc(hidden)]
    #[cold]
    #[inline(never)]
    pub fn formatted(message: fmt::Arguments) -> Self {
        Self::new(message.to_string())
    }

    /// Says where the fault is: "`place`: message".
    #[cold]
    pub fn within(self, place: &str) -> Self {
        Self { message: format!("{place}: {}", self.message), ..self }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// Returns early with a formatted [`Error`].
#[macro_export]
macro_rules! refuse {
    ($($message:tt)*) => {
        return Err($crate::Error::formatted(format_args!($($message)*)).into())
    };
}

/// " Did you mean `x`?" when a known name is a slip of the keys away from `typed`, else nothing.
pub fn suggestion<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    const LONGEST_NAME: usize = 64;
    if typed.len() > LONGEST_NAME {
        return String::new();
    }
    let typed = typed.to_ascii_lowercase();
    known
        .into_iter()
        .map(|name| (strsim::osa_distance(&typed, &name.to_ascii_lowercase()), name))
        .filter(|&(distance, _)| distance <= (typed.len() + 1) / 3)
        // Of names equally near, one that was typed in full and then overrun is the likelier.
        .min_by_key(|&(distance, name)| (distance, !typed.starts_with(name)))
        .map_or_else(String::new, |(_, name)| format!(" Did you mean `{name}`?"))
}

/// The place of `typed` among `names`. Any other text is refused with the list of them.
pub(crate) fn place_among(typed: &str, names: &[&str]) -> Result<usize> {
    names.iter().position(|&name| name == typed).ok_or_else(|| {
        let hint = suggestion(typed, names.iter().copied());
        Error::new(format!("`{}` is not one of {}.{hint}", crate::number::excerpt(typed), names.join(", ")))
    })
}
