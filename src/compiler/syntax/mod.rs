//! Reads Scala source into a tree without sugar. Only this module knows tree-sitter.
//!
//! ```text
//! text ─lexer, layout─► tokens ─skeleton─► one line without names ─concrete─► tree-sitter's tree ─convert─► ast
//! ```

pub mod ast;
mod concrete;
mod convert;
mod dialect;
mod imports;
mod layout;
mod lexer;
pub(crate) mod literals;
pub mod outline;
mod skeleton;
#[cfg(test)]
mod tests;
pub(crate) mod token;

pub use convert::is_tuple_class;
pub use outline::{Outline, outline};

use super::diagnostic::Result;
use super::{Diagnostic, Source, Span, Target};

pub const MAX_SOURCE_BYTES: usize = 256 << 10;
/// Each bracket, each operator or call of a chain, each `else if` and each generator is one level.
pub const MAX_NESTING: usize = 500;

/// Parses a whole file. `file` is its index among the job's sources.
pub fn parse(source: &Source, file: u32, target: &Target) -> Result<ast::File> {
    let (tokens, inline_ifs) = tokens(&source.text, file, target)?;
    if let Some(elision) = tokens.iter().find(|token| token.is("...")) {
        return Err(Diagnostic::error("elision", elision.span, "`...` is not Scala"));
    }
    let tree = concrete::parse(&skeleton::build(&tokens)?, &tokens);
    tree.and_then(|tree| convert::file(&tree, &tokens, &source.name, &target.syntax))
        .map(|file| ast::File { inline_ifs, ..file })
        .map_err(|error| if target.syntax.optional_braces { error } else { dialect::suggest_version(error, &tokens) })
}

/// Also gives the places of the `if`s that were `inline if`.
fn tokens<'a>(text: &'a str, file: u32, target: &Target) -> Result<(Vec<token::Token<'a>>, Vec<Span>)> {
    let tokens = lexer::tokenize(text, file, &target.syntax)?;
    if !target.syntax.optional_braces {
        return Ok((tokens, Vec::new()));
    }
    let marked = (0..tokens.len()).filter(|&index| layout::marks_inline_choice(&tokens, index));
    let inline_ifs = marked.map(|index| tokens[index + 1].span).collect();
    Ok((layout::with_braces(text, tokens)?, inline_ifs))
}

fn syntax_error(span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error("syntax", span, message)
}

fn needs_scala_2_13(span: Span, construct: &str) -> Diagnostic {
    syntax_error(span, format!("{construct} needs Scala 2.13"))
        .with_hint("set `version = \"2.13\"` in book.toml, or `version=2.13` on the block")
}

fn too_deep(span: Span) -> Diagnostic {
    Diagnostic::limit(span, format!("the code is nested deeper than the limit of {MAX_NESTING} levels"))
}
