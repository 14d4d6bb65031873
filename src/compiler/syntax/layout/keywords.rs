//! Tells Scala 3's keywords from names. The soft ones count only where a name could not stand.

use crate::compiler::Diagnostic;
use crate::compiler::diagnostic::Result;
use crate::compiler::syntax::syntax_error;
use crate::compiler::syntax::token::{Gap, Kind, Token};

pub(super) fn recognise(tokens: &mut [Token]) -> Result<()> {
    // From the end, since a soft modifier is one only before another modifier or a definition.
    for index in (0..tokens.len() - 1).rev() {
        let (token, next) = (&tokens[index], &tokens[index + 1]);
        let previous = index.checked_sub(1).map(|previous| &tokens[previous]);
        if let Some(construct) = declined(previous, token, next) {
            return Err(Diagnostic::unsupported(token.span, construct));
        }
        let begins_statement =
            token.gap != Gap::SameLine || previous.is_none_or(|previous| matches!(previous.reserved(), "{" | ";"));
        let is_keyword = match token.text {
            "enum" | "given" | "export" | "then" | "?=>" | "=>>" => true,
            "extension" => begins_statement && matches!(next.reserved(), "(" | "["),
            "using" => {
                previous.is_some_and(|previous| previous.is("("))
                    && (next.can_begin_expression()
                        || begins_definition(next)
                        || matches!(next.reserved(), "@" | "=>" | "[" | "inline"))
            }
            _ if previous.is_some_and(|previous| matches!(previous.reserved(), "@" | ".")) => false,
            "as" => next.is_name() && is_in_context_bound(tokens, index),
            "inline" if next.is_name() && tokens.get(index + 2).is_some_and(|colon| colon.is(":")) => true,
            "inline" | "transparent" | "opaque" | "open" | "infix" => {
                begins_definition(next) && (next.gap == Gap::SameLine || begins_statement && token.text == "inline")
            }
            _ => false,
        };
        match token.kind {
            Kind::Name if is_keyword => tokens[index].kind = Kind::Reserved,
            Kind::Reserved if token.text == "forSome" && next.is("{") => {
                return Err(syntax_error(token.span, "in Scala 3, there is no `forSome`: use `?`"));
            }
            Kind::Reserved if token.text == "forSome" => tokens[index].kind = Kind::Name,
            _ => {}
        }
    }
    Ok(())
}

fn begins_definition(token: &Token) -> bool {
    token.modifier().is_some()
        || matches!(token.reserved(), "def" | "val" | "var" | "type" | "class" | "trait" | "object" | "enum")
}

fn declined(previous: Option<&Token>, token: &Token, next: &Token) -> Option<&'static str> {
    let is_adjacent = token.span.end == next.span.start;
    let is_in_list =
        previous.is_some_and(|previous| matches!(previous.reserved(), "(" | ",") || previous.is_plain("using"));
    Some(match token.text {
        _ if token.kind == Kind::Symbol => "quotes and splices",
        "$" if token.kind == Kind::Name && next.is("{") && is_adjacent => "quotes and splices",
        "experimental" if token.is_name() && next.is(".") => "experimental features",
        "erased" | "tracked" | "into"
            if token.kind == Kind::Name
                && (begins_definition(next) && next.gap == Gap::SameLine || is_in_list && next.is_name()) =>
        {
            "experimental features"
        }
        _ => return None,
    })
}

/// Whether this stands after the colon of `[A: Show]` or `[A: {Show, Eq}]`, and a name after it ends a bound.
fn is_in_context_bound(tokens: &[Token], index: usize) -> bool {
    let mut before = super::backwards(tokens, index).map(|at| tokens[at].reserved());
    tokens.get(index + 2).is_some_and(|after| matches!(after.reserved(), "," | "]" | "}" | ":"))
        && before.find(|word| matches!(*word, ":" | "[" | "(" | "=" | ";" | "import" | "export")) == Some(":")
        && before.find(|word| matches!(*word, "[" | "(" | "=" | ";" | "def" | "val")) == Some("[")
}
