//! Reads the errors that scalac prints.
//!
//! ```text
//! /tmp/Block.scala:2: error: not found: value y        -- [E006] Not Found Error: /tmp/Block.scala:2:8 ---
//! val x = y                                            2 |val x = y
//!         ^                                              |        ^
//!                                                        |        Not found: y
//! ```

use crate::compiler::{Diagnostic, Source, Span};

const CODE: &str = "scalac";

pub(super) fn errors(log: &str, source: &Source) -> Vec<Diagnostic> {
    // Scala 3 colours some words even when it is told not to.
    let log = anstream::adapter::strip_str(log).to_string();
    let lines: Vec<&str> = log.lines().collect();
    let marker = format!("{}:", source.name);
    let headed =
        lines.iter().enumerate().filter_map(|(index, line)| Some((line.split_once(&marker)?.1, &lines[index + 1..])));
    let found = headed.filter_map(|(head, body)| scala_2_error(head, body).or_else(|| scala_3_error(head, body)));
    let errors: Vec<Diagnostic> = found
        .map(|(line, column, message)| Diagnostic::error(CODE, span(&source.text, line, column), message))
        .collect();
    if errors.is_empty() {
        return vec![Diagnostic::error(CODE, Span::default(), lines.first().copied().unwrap_or("scalac failed"))];
    }
    errors
}

/// The line counted from 1, the column from 0, and the message.
type Found = (usize, usize, String);

fn scala_2_error(head: &str, body: &[&str]) -> Option<Found> {
    let (line, headline) = head.split_once(": error: ")?;
    let caret = body.iter().position(|line| line.trim() == "^")?;
    let message = [&[headline], &body[..caret.saturating_sub(1)]].concat().join("\n");
    Some((line.parse().ok()?, body[caret].find('^')?, message))
}

fn scala_3_error(head: &str, body: &[&str]) -> Option<Found> {
    let (line, column) = head.trim_end_matches([' ', '-']).split_once(':')?;
    let boxed =
        body.iter().take_while(|line| !line.starts_with("--")).filter_map(|line| line.trim_start().strip_prefix('|'));
    let said = boxed
        .map(str::trim)
        .filter(|text| !text.trim_matches('^').is_empty() && !text.starts_with("longer explanation"));
    Some((line.parse().ok()?, column.parse().ok()?, said.collect::<Vec<_>>().join("\n")))
}

fn span(text: &str, line: usize, column: usize) -> Span {
    let start: usize = text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
    let point = text[start..].char_indices().nth(column).map_or(text.len(), |(offset, _)| start + offset) as u32;
    Span { file: 0, start: point, end: point + 1, point }
}
