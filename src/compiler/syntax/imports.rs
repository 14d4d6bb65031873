//! Reads import clauses, whose grammar is too flat to need a tree.

use std::ops::Range;

use super::ast::Selector;
use super::concrete::unexpected;
use super::syntax_error;
use super::token::{Token, same_depth};
use crate::compiler::diagnostic::Result;

pub struct Clause {
    /// The tokens before the last dot.
    pub qualifier: Range<usize>,
    pub last: usize,
    pub selectors: Vec<Selector>,
    pub has_wildcard: bool,
}

/// `range` holds all that follows the keyword.
pub fn clauses(tokens: &[Token], range: Range<usize>) -> Result<Vec<Clause>> {
    let indices: Vec<usize> = same_depth(tokens, range.start).take_while(|&index| index < range.end).collect();
    let clause = |indices: &[usize]| match *indices {
        [first, .., dot, last] if tokens[dot].is(".") => clause(tokens, first..dot, last),
        _ => Err(syntax_error(tokens[range.start].span, "an import needs a dot, as in `import a.b`")),
    };
    indices.split(|&index| tokens[index].is(",")).map(clause).collect()
}

fn clause(tokens: &[Token], qualifier: Range<usize>, start: usize) -> Result<Clause> {
    let last = tokens[start].partner;
    let selectors = if tokens[start].is("{") { &tokens[start + 1..last] } else { &tokens[start..=last] };
    let mut clause = Clause { qualifier, last, selectors: Vec::new(), has_wildcard: false };
    for selector in selectors.split(|token| token.is(",")) {
        let (name, visible_as) = match selector {
            [] => continue,
            [first, ..] if clause.has_wildcard => {
                return Err(syntax_error(first.span, "`_` must be the last selector"));
            }
            [wildcard] if wildcard.is("_") => {
                clause.has_wildcard = true;
                continue;
            }
            [name] if name.is_name() => (name, Some(name.name())),
            [name, arrow, alias] if name.is_name() && arrow.is("=>") => (name, alias.is_name().then(|| alias.name())),
            [_, second, ..] | [second] => return Err(unexpected(second)),
        };
        if clause.selectors.iter().any(|earlier| earlier.name == name.name() && earlier.visible_as == visible_as) {
            return Err(syntax_error(name.span, format!("`{}` is imported twice", name.text)));
        }
        clause.selectors.push(Selector { name: name.name(), visible_as, span: name.span });
    }
    Ok(clause)
}
