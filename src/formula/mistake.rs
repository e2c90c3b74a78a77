//! A fault in typed text, and where it is.

use crate::Error;

/// A run of characters on one line. Lines and columns count from 1, in Unicode characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Span {
    pub line: usize,
    pub column: usize,
    pub length: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Mistake {
    pub span: Span,
    pub message: String,
}

impl Span {
    pub(crate) fn mistake<T>(self, message: impl Into<String>) -> Result<T, Mistake> {
        Err(Mistake { span: self, message: message.into() })
    }
}

impl From<Mistake> for Error {
    fn from(Mistake { span, message }: Mistake) -> Self {
        Self::new(format!("line {}, column {}: {message}", span.line, span.column))
    }
}
