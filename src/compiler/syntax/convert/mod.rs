//! Turns tree-sitter's tree into ours, expanding sugar on the way, and rejects what the target does not allow.
//!
//! Parts are converted in the order in which scalac reads them. That order numbers the invented names, and some of
//! those become fields.

mod build;
mod companions;
mod comprehensions;
mod control;
mod definitions;
mod enums;
mod expressions;
mod extensions;
mod functions;
mod givens;
mod modifiers;
mod named_tuples;
mod operators;
mod parameters;
mod patterns;
mod statements;
mod templates;
mod top_level;
mod types;
mod values;

pub use build::is_tuple_class;

use super::ast::{File, Node, Statement, ValDef};
use super::concrete::{Concrete, unexpected};
use super::syntax_error;
use super::token::Token;
use crate::compiler::diagnostic::Result;
use crate::compiler::name::{FreshNames, Name};
use crate::compiler::target::Syntax;
use crate::compiler::{Diagnostic, Span};

use values::Holders;

pub fn file(tree: &Concrete, tokens: &[Token], file_name: &str, rules: &Syntax) -> Result<File> {
    let mut converter = Converter {
        tokens,
        file_name,
        path: String::new(),
        holders: Holders::default(),
        rules,
        fresh: FreshNames::default(),
        placeholders: Vec::new(),
        wildcard_types: Vec::new(),
        class_evidence: Vec::new(),
        is_in_pattern: false,
    };
    let statements = converter.package_members(&tree.children, true)?;
    Ok(File { statements, fresh: converter.fresh, inline_ifs: Vec::new() })
}

struct Converter<'a> {
    tokens: &'a [Token<'a>],
    file_name: &'a str,
    rules: &'a Syntax,
    /// The enclosing packages, objects and classes, as Scala 3's messages spell them: `p.Outer$.`.
    path: String,
    holders: Holders,
    fresh: FreshNames,
    /// The parameters for the `_` that no expression has bound yet.
    placeholders: Vec<Node<ValDef>>,
    /// The declarations for the `_` that no type has bound yet.
    wildcard_types: Vec<Statement>,
    /// What the context bounds of the enclosing class ask of each of its constructors.
    class_evidence: Vec<parameters::Evidence>,
    is_in_pattern: bool,
}

impl<'a> Converter<'a> {
    fn first(&self, node: &Concrete) -> &'a Token<'a> {
        &self.tokens[node.first]
    }

    fn last(&self, node: &Concrete) -> &'a Token<'a> {
        &self.tokens[node.last]
    }

    /// The keyword or punctuation just before a node.
    fn before(&self, node: &Concrete) -> &'a str {
        self.tokens[..node.first].last().map_or("", Token::reserved)
    }

    fn span(&self, node: &Concrete) -> Span {
        Span { end: self.last(node).span.end, ..self.first(node).span }
    }

    /// The span of `node`, with its point at the start of `point`.
    fn span_at(&self, node: &Concrete, point: &Concrete) -> Span {
        Span { point: self.first(point).span.start, ..self.span(node) }
    }

    fn error(&self, node: &Concrete, message: impl Into<String>) -> Diagnostic {
        syntax_error(self.span(node), message)
    }

    fn unexpected(&self, node: &Concrete) -> Diagnostic {
        unexpected(self.first(node))
    }

    /// The child in a role that Scala 2 requires.
    fn part<'n>(&self, node: &'n Concrete, role: &str) -> Result<&'n Concrete> {
        node.child(role).ok_or_else(|| unexpected(&self.tokens[node.last + 1]))
    }

    fn only_child<'n>(&self, node: &'n Concrete) -> Result<&'n Concrete> {
        match &node.children[..] {
            [child] => Ok(child),
            children => Err(self.unexpected(children.get(1).unwrap_or(node))),
        }
    }

    fn name(&self, node: &Concrete) -> Result<Name> {
        let is_name = node.first == node.last && self.first(node).is_name();
        if is_name { Ok(self.first(node).name()) } else { Err(self.unexpected(node)) }
    }

    /// Rejects a construct of Scala 2 that Scala 3 has dropped.
    fn require_legacy(&self, node: &Concrete, message: &str) -> Result<()> {
        if self.rules.legacy_constructs { Ok(()) } else { Err(self.error(node, format!("in Scala 3, {message}"))) }
    }

    fn each<'n, T>(
        &mut self,
        nodes: impl IntoIterator<Item = &'n Concrete>,
        mut convert: impl FnMut(&mut Self, &'n Concrete) -> Result<T>,
    ) -> Result<Vec<T>> {
        nodes.into_iter().map(|node| convert(self, node)).collect()
    }

    fn optional<'n, T>(
        &mut self,
        node: Option<&'n Concrete>,
        convert: impl FnOnce(&mut Self, &'n Concrete) -> Result<T>,
    ) -> Result<Option<T>> {
        node.map(|node| convert(self, node)).transpose()
    }
}
