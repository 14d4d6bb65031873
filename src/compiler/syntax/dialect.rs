//! Recognises Scala 3 in code that Scala 2 rejects, to suggest the right `version`.

use super::token::{Gap, Kind, Token};
use crate::compiler::Diagnostic;

pub fn suggest_version(error: Diagnostic, tokens: &[Token]) -> Diagnostic {
    let mut pairs = tokens.windows(2).enumerate();
    match pairs.find_map(|(index, pair)| scala_3_construct(&pair[0], &pair[1], index == 0)) {
        Some(construct) if error.code == "syntax" && error.hint.is_none() => error.with_hint(format!(
            "{construct} is Scala 3: set `version = \"3\"` in book.toml, or `version=3` on the block"
        )),
        _ => error,
    }
}

fn scala_3_construct(token: &Token, next: &Token, is_first: bool) -> Option<String> {
    let begins_line = is_first || token.gap != Gap::SameLine;
    let ends_line = next.gap != Gap::SameLine;
    let is_soft_keyword = token.kind == Kind::Name
        && match token.text {
            "enum" | "given" | "export" | "end" => begins_line && !ends_line && (next.is_name() || next.is("[")),
            "extension" => begins_line && matches!(next.reserved(), "(" | "["),
            "inline" | "opaque" | "open" | "transparent" | "infix" => {
                matches!(next.reserved(), "def" | "val" | "type" | "class" | "trait")
            }
            "using" | "derives" => next.is_name(),
            "then" | "=>>" | "?=>" => true,
            _ => false,
        };
    if is_soft_keyword {
        return Some(format!("`{}`", token.text));
    }
    let opens_indentation = matches!(token.reserved(), ":" | "match" | "for" | "catch") && ends_line && !next.is("{");
    opens_indentation.then(|| "indentation in place of braces".to_owned())
}
