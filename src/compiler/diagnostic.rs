//! Why a source did not compile.

use super::Span;

/// Whose problem it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// scalac rejects this too.
    Author,
    /// This may be valid Scala, but we cannot match scalac on it yet.
    Unsupported,
    /// The input is past a stated limit.
    Limit,
    /// We broke one of our own invariants.
    Bug,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub fault: Fault,
    /// A stable name for the kind of problem, such as `type-mismatch`.
    pub code: &'static str,
    pub span: Span,
    pub message: String,
    pub hint: Option<String>,
}

pub type Result<T> = std::result::Result<T, Diagnostic>;

impl Diagnostic {
    pub fn error(code: &'static str, span: Span, message: impl Into<String>) -> Self {
        Self { fault: Fault::Author, code, span, message: message.into(), hint: None }
    }

    /// `construct` names a piece of the language, such as "XML literals".
    pub fn unsupported(span: Span, construct: impl std::fmt::Display) -> Self {
        Self {
            fault: Fault::Unsupported,
            ..Self::error("unsupported", span, format!("not supported yet: {construct}"))
        }
    }

    pub fn limit(span: Span, message: impl Into<String>) -> Self {
        Self { fault: Fault::Limit, ..Self::error("limit", span, message) }
    }

    pub fn bug(span: Span, message: impl std::fmt::Display) -> Self {
        Self { fault: Fault::Bug, ..Self::error("bug", span, format!("this is a bug in mdbook-scala: {message}")) }
    }

    pub fn with_hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }
}
