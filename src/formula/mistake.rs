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
