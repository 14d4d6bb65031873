//! Reads Scala source into a tree without sugar. Only this module knows tree-sitter.

pub mod ast;

use super::diagnostic::Result;
use super::{Diagnostic, Span, Target};

/// Parses a whole file. `file` is its index among the job's sources.
pub fn parse(_text: &str, _file: u32, _target: &Target) -> Result<ast::File> {
    Err(Diagnostic::unsupported(Span::default(), "parsing"))
}
