//! Finds fenced code with the parser that mdBook uses.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use crate::book::mapped::Mapped;

#[derive(Debug)]
pub struct Fence {
    /// From the first backtick or tilde to the last. It has the `> ` of all lines but the first.
    pub range: Range<usize>,
    /// What follows the opening backticks.
    pub info: String,
    /// Without the prefixes of lists and quotes, and with plain line feeds.
    pub code: Mapped,
    /// Whether a closing line ends it, and not just the end of its container.
    pub is_closed: bool,
}

/// The extensions of mdBook that decide what a fence can be nested in.
pub const EXTENSIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_DEFINITION_LIST)
    .union(Options::ENABLE_GFM);

pub fn fences(chapter: &str) -> Vec<Fence> {
    let mut events = Parser::new_ext(chapter, EXTENSIONS).into_offset_iter();
    let mut fences = Vec::new();
    while let Some((event, range)) = events.next() {
        let Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) = event else { continue };
        let mut code = Mapped::default();
        let mut code_end = chapter[range.clone()].find('\n').map_or(range.end, |newline| range.start + newline + 1);
        for (event, piece) in events.by_ref().take_while(|(event, _)| *event != Event::End(TagEnd::CodeBlock)) {
            if let Event::Text(text) = event {
                code.push_from(&text, Some(piece.start));
                code_end = piece.end;
            }
        }
        let is_closed = chapter.get(code_end..range.end).is_some_and(|rest| rest.contains(['`', '~']));
        let end = if is_closed { range.end } else { chapter[..code_end].trim_end_matches(['\r', '\n']).len() };
        fences.push(Fence { range: range.start..end, info: info.into_string(), code, is_closed });
    }
    fences
}
