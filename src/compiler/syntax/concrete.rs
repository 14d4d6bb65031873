//! Runs tree-sitter over a skeleton. No other file sees its types.

use std::cell::RefCell;
use std::sync::{Arc, LazyLock, Mutex};

use tree_sitter::{Language, Parser, TreeCursor};

use super::skeleton::{Skeleton, Word};
use super::token::{Kind, Token};
use super::{MAX_NESTING, syntax_error, too_deep};
use crate::compiler::Diagnostic;
use crate::compiler::diagnostic::Result;

static SCALA: LazyLock<Language> = LazyLock::new(|| tree_sitter_scala::LANGUAGE.into());

thread_local! {
    static PARSER: RefCell<Parser> = RefCell::new(new_parser());
}

/// A rule of tree-sitter's grammar, over a range of tokens. Keywords and punctuation have no nodes.
#[derive(Clone, Debug)]
pub struct Concrete {
    pub rule: &'static str,
    /// The part that it plays in its parent, or nothing.
    pub role: &'static str,
    pub first: usize,
    pub last: usize,
    pub children: Vec<Concrete>,
}

impl Concrete {
    pub fn child(&self, role: &str) -> Option<&Concrete> {
        self.children.iter().find(|child| child.role == role)
    }

    pub fn children_of_rule(&self, rule: &'static str) -> impl Iterator<Item = &Concrete> {
        self.children.iter().filter(move |child| child.rule == rule)
    }

    pub fn child_of_rule(&self, rule: &'static str) -> Option<&Concrete> {
        self.children_of_rule(rule).next()
    }
}

pub fn parse(skeleton: &Skeleton, tokens: &[Token]) -> Result<Concrete> {
    let tree = PARSER.with_borrow_mut(|parser| parser.parse(&skeleton.text, None));
    match tree.filter(|tree| !tree.root_node().has_error()) {
        Some(tree) => copy(&mut tree.walk(), &skeleton.words, tokens, 0),
        None => {
            let offset = first_error(&skeleton.text).filter(|&offset| offset < skeleton.text.len());
            let word = offset.and_then(|offset| word_at(&skeleton.words, offset));
            Err(refusal(tokens, word.map_or(tokens.len() - 1, |word| word.first)))
        }
    }
}

/// Blames the author, except in the few places where tree-sitter's grammar is known to fall short.
pub fn refusal(tokens: &[Token], index: usize) -> Diagnostic {
    let is_loop_body = |pair: &[Token]| pair[0].is_closer() && pair[1].is("do");
    let construct = match tokens[index].reserved() {
        "=>" | "forSome" if tokens[index.saturating_sub(1)].is("}") => "a structural type here, without parentheses",
        "[" if tokens[index.saturating_sub(1)].is("<:") => "a wildcard bounded by a type lambda",
        "while" if tokens[..index].windows(2).any(is_loop_body) => "`do` as the body of `for`, without braces",
        _ => return unexpected(&tokens[index]),
    };
    Diagnostic::unsupported(tokens[index].span, construct)
}

pub fn unexpected(token: &Token) -> Diagnostic {
    match token.kind {
        Kind::EndOfFile => syntax_error(token.span, "the code ends too early"),
        _ => syntax_error(token.span, format!("`{}` was not expected here", token.text)),
    }
}

fn new_parser() -> Parser {
    let mut parser = Parser::new();
    parser.set_language(&SCALA).expect("the grammar is pinned to a version that this tree-sitter reads");
    parser
}

fn word_at(words: &[Word], offset: usize) -> Option<&Word> {
    words[..words.partition_point(|word| word.offset <= offset)].last()
}

fn copy(cursor: &mut TreeCursor, words: &[Word], tokens: &[Token], depth: usize) -> Result<Concrete> {
    let node = cursor.node();
    let first = word_at(words, node.start_byte()).map_or(0, |word| word.first);
    if depth > MAX_NESTING {
        return Err(too_deep(tokens[first].span));
    }
    let mut concrete = Concrete {
        rule: SCALA.node_kind_for_id(node.kind_id()).unwrap_or_default(),
        role: cursor.field_id().and_then(|field| SCALA.field_name_for_id(field.get())).unwrap_or_default(),
        first,
        last: word_at(words, node.end_byte().saturating_sub(1)).map_or(0, |word| word.last),
        children: Vec::new(),
    };
    if cursor.goto_first_child() {
        loop {
            if cursor.node().is_named() {
                concrete.children.push(copy(cursor, words, tokens, depth + 1)?);
            }
            if !cursor.goto_next_sibling() {
                break;
            }
        }
        cursor.goto_parent();
    }
    Ok(concrete)
}

/// The offset of the first word that no reading of the text can take.
///
/// An error node shows what recovery gave up, which may be the whole file. Only the log shows where it began.
fn first_error(text: &str) -> Option<usize> {
    let progress = Arc::new(Mutex::new((0, false)));
    let shared = Arc::clone(&progress);
    let mut parser = new_parser();
    parser.set_logger(Some(Box::new(move |_, line| {
        let Ok(mut progress) = shared.lock() else { return };
        let (furthest, is_stuck) = &mut *progress;
        *is_stuck |= line.starts_with("resume version");
        let column = line.strip_prefix("process version").and_then(|rest| rest.rsplit(':').next()?.parse().ok());
        if let Some(column) = column.filter(|_| !*is_stuck) {
            *furthest = usize::max(*furthest, column);
        }
    })));
    parser.parse(text, None);
    let (end_of_last_word, _) = *progress.lock().ok()?;
    Some(end_of_last_word + 1)
}
