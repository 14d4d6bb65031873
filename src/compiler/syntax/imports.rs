//! Reads import clauses, whose grammar is too flat to need a tree.

use std::ops::Range;

use super::ast::Selector;
use super::concrete::unexpected;
use super::syntax_error;
use super::token::{Token, same_depth};
use crate::compiler::Diagnostic;
use crate::compiler::diagnostic::Result;

pub struct Clause {
    /// The tokens before the last dot.
    pub qualifier: Range<usize>,
    pub last: usize,
    pub selectors: Vec<Selector>,
    pub has_wildcard: bool,
    /// The bytes of each `given` selector, with its type if it has one.
    pub givens: Vec<Range<usize>>,
}

/// `range` holds all that follows the keyword.
pub fn clauses(tokens: &[Token], range: Range<usize>) -> Result<Vec<Clause>> {
    let indices: Vec<usize> = same_depth(tokens, range.start).take_while(|&index| index < range.end).collect();
    let clause = |indices: &[usize]| {
        let selector = indices
            .iter()
            .position(|&index| tokens[index].is("given"))
            .or_else(|| indices.iter().rposition(|&index| tokens[index].is(".")).map(|dot| dot + 1));
        match selector.filter(|&at| (2..indices.len()).contains(&at)) {
            Some(at) => clause(tokens, indices[0]..indices[at - 1], &indices[at..]),
            None if indices.iter().any(|&index| tokens[index].is("as")) => {
                Err(Diagnostic::unsupported(tokens[range.start].span, "renaming a simple name"))
            }
            None => Err(syntax_error(tokens[range.start].span, "an import needs a dot, as in `import a.b`")),
        }
    };
    indices.split(|&index| tokens[index].is(",")).map(clause).collect()
}

/// `outer` holds the tokens after the last dot that are in no brackets.
fn clause(tokens: &[Token], qualifier: Range<usize>, outer: &[usize]) -> Result<Clause> {
    let last = tokens[outer[outer.len() - 1]].partner;
    let indices = if tokens[outer[0]].is("{") { same_depth(tokens, outer[0] + 1).collect() } else { outer.to_vec() };
    let selectors: Vec<Token> = indices.into_iter().map(|index| tokens[index]).collect();
    let mut clause = Clause { qualifier, last, selectors: Vec::new(), has_wildcard: false, givens: Vec::new() };
    for selector in selectors.split(|token| token.is(",")) {
        let (name, visible_as) = match selector {
            [] => continue,
            [given, ..] if given.is("given") => {
                let end = selector[selector.len() - 1].partner;
                clause.givens.push(given.span.start as usize..tokens[end].span.end as usize);
                continue;
            }
            [first, ..] if clause.has_wildcard => {
                return Err(syntax_error(first.span, "`_` must be the last selector"));
            }
            [wildcard] if wildcard.is("_") => {
                clause.has_wildcard = true;
                continue;
            }
            [name] if name.is_name() => (name, Some(name.name())),
            [name, arrow, alias] if name.is_name() && matches!(arrow.reserved(), "=>" | "as") => {
                (name, alias.is_name().then(|| alias.name()))
            }
            [_, second, ..] | [second] => return Err(unexpected(second)),
        };
        if clause.selectors.iter().any(|earlier| {
            earlier.name == name.name()
                && (earlier.visible_as == visible_as || visible_as.and(earlier.visible_as).is_none())
        }) {
            return Err(syntax_error(name.span, format!("`{}` is imported twice", name.text)));
        }
        clause.selectors.push(Selector { name: name.name(), visible_as, span: name.span });
    }
    Ok(clause)
}
