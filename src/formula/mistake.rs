//! A fault in typed text, and where it is.

pub use crate::Span;
use crate::{Error, ErrorKind};

/// A fault in a rule or formula.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct Mistake {
    /// Where it is.
    pub span: Span,
    /// Its cause and, where there is one, its cure.
    pub message: String,
}

impl Mistake {
    /// A formula is typed in a box with no line or column numbers, so the place is given by what comes before it.
    pub(super) fn in_formula(self, formula: &str) -> Error {
        const MOST_QUOTED: usize = 24;
        let Self { span, message } = self;
        let line = formula.lines().nth(span.line - 1).unwrap_or_default();
        let before: String = line.chars().take(span.column - 1).collect();
        let before = before.trim();
        let error = Error { kind: ErrorKind::Mistake, message, span: Some(span) };
        match before.char_indices().nth_back(MOST_QUOTED) {
            _ if before.is_empty() => error,
            None => error.within(&format!("after `{before}`")),
            Some((cut, _)) => {
                let whole_words =
                    before[cut..].trim_start_matches(|it: char| it.is_alphanumeric() || it == '.');
                error.within(&format!("after `…{whole_words}`"))
            }
        }
    }
}

impl Span {
    pub(crate) fn mistake<T>(self, message: impl Into<String>) -> Result<T, Mistake> {
        Err(Mistake { span: self, message: message.into() })
    }
}

impl From<Mistake> for Error {
    fn from(Mistake { span, message }: Mistake) -> Self {
        let message = format!("line {}, column {}: {message}", span.line, span.column);
        Self { kind: ErrorKind::Mistake, message, span: Some(span) }
    }
}
