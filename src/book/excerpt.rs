//! Checks an author's shortened listing against the real one.
//!
//! Both are read as tokens, so layout and comments do not count. An excerpt may start and end anywhere, and `...`
//! stands for any tokens. Brackets that pair up in the excerpt must pair up in the listing, which keeps the `...` of
//! `class A { ... int f() ... }` from reaching into the next class.

use std::ops::Range;

use crate::views::View;

/// In the Bytecode view, a comment that starts with one of these is an instruction's operand.
const OPERAND_KINDS: [&str; 10] =
    ["Method", "InterfaceMethod", "Field", "InvokeDynamic", "class", "String", "int", "long", "float", "double"];

const LINES_SHOWN: usize = 5;

pub struct Mismatch {
    /// The excerpt's first line that cannot be matched.
    pub line: Range<usize>,
    /// The lines of the listing around the one most like it.
    pub nearest: String,
}

pub fn is_blank(excerpt: &str, view: View) -> bool {
    tokens(excerpt, view).iter().all(|token| is_gap(token))
}

pub fn mismatch(excerpt: &str, listing: &str, view: View) -> Option<Mismatch> {
    let real = Tokens::new(listing, view);
    let is_found = |end: usize| {
        let wanted = Tokens::new(&excerpt[..end], view);
        let everywhere = (0..=real.texts.len()).collect();
        !real.ends_of(&wanted, 0..wanted.texts.len(), everywhere, real.texts.len()).is_empty()
    };
    if is_found(excerpt.len()) {
        return None;
    }
    let (start, line) =
        super::mapped::lines_with_offsets(excerpt).find(|(start, line)| !is_found(start + line.len()))?;
    let start = start + line.len() - line.trim_start().len();
    Some(Mismatch { line: start..start + line.trim().len(), nearest: nearest_lines(line, listing) })
}

fn nearest_lines(wanted: &str, listing: &str) -> String {
    let lines: Vec<&str> = listing.lines().collect();
    let likeness = lines.iter().map(|line| strsim::sorensen_dice(wanted, line)).enumerate().rev();
    let best = likeness.max_by(|(_, a), (_, b)| a.total_cmp(b)).map_or(0, |(index, _)| index);
    lines.into_iter().skip(best.saturating_sub(1)).take(LINES_SHOWN).collect::<Vec<_>>().join("\n")
}

struct Tokens<'a> {
    texts: Vec<&'a str>,
    /// For each opening bracket, the index of the one that closes it.
    partners: Vec<Option<usize>>,
}

impl<'a> Tokens<'a> {
    fn new(text: &'a str, view: View) -> Self {
        let texts = tokens(text, view);
        let mut partners = vec![None; texts.len()];
        let (mut braces, mut parentheses) = (Vec::new(), Vec::new());
        for (index, text) in texts.iter().enumerate() {
            let open = if matches!(*text, "{" | "}") { &mut braces } else { &mut parentheses };
            match *text {
                "{" | "(" => open.push(index),
                "}" | ")" => open.pop().into_iter().for_each(|opening| partners[opening] = Some(index)),
                _ => {}
            }
        }
        Self { texts, partners }
    }

    /// Where the `part` of `wanted` can end, when it starts at one of `positions` and stays before `limit`.
    fn ends_of(&self, wanted: &Tokens<'_>, part: Range<usize>, mut positions: Vec<usize>, limit: usize) -> Vec<usize> {
        let mut index = part.start;
        while let Some(&first) = positions.iter().min().filter(|_| index < part.end) {
            let text = wanted.texts[index];
            let starts = positions.iter().copied().filter(|&at| at < limit && self.texts[at] == text);
            let closing = wanted.partners[index].filter(|&closing| closing < part.end);
            positions = match closing {
                _ if is_gap(text) => (first..=limit).collect(),
                Some(closing) => {
                    starts.filter_map(|at| self.end_of_group(wanted, index + 1..closing, at, limit)).collect()
                }
                None => starts.map(|at| at + 1).collect(),
            };
            index = closing.unwrap_or(index) + 1;
        }
        positions
    }

    fn end_of_group(&self, wanted: &Tokens<'_>, inside: Range<usize>, opening: usize, limit: usize) -> Option<usize> {
        let closing = self.partners[opening].filter(|&closing| closing < limit)?;
        self.ends_of(wanted, inside, vec![opening + 1], closing).contains(&closing).then_some(closing + 1)
    }
}

fn is_gap(token: &str) -> bool {
    matches!(token, "..." | "…")
}

fn tokens(text: &str, view: View) -> Vec<&str> {
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    while !rest.is_empty() {
        let ignored = ignored_length(rest, view);
        let length = ignored.unwrap_or_else(|| token_length(rest));
        tokens.extend(ignored.is_none().then_some(&rest[..length]));
        rest = rest[length..].trim_start();
    }
    tokens
}

/// The length of a comment at the start of `text`, or of what javap prints and the Bytecode view leaves out.
fn ignored_length(text: &str, view: View) -> Option<usize> {
    let is_bytecode = view == View::Bytecode;
    if let Some(comment) = text.strip_prefix("//") {
        let is_operand =
            is_bytecode && comment.split_whitespace().next().is_some_and(|word| OPERAND_KINDS.contains(&word));
        return Some(if is_operand { 2 } else { text.find('\n').unwrap_or(text.len()) });
    }
    if let Some(comment) = text.strip_prefix("/*") {
        return Some(comment.find("*/").map_or(text.len(), |end| end + 4));
    }
    let after_pool_number =
        text.strip_prefix('#').filter(|_| is_bytecode)?.trim_start_matches(|c: char| c.is_ascii_digit());
    Some(text.len() - after_pool_number.len())
}

fn token_length(text: &str) -> usize {
    let word = text.len() - text.trim_start_matches(|c: char| c.is_alphanumeric() || matches!(c, '_' | '$')).len();
    match text.chars().next() {
        _ if word > 0 => word,
        _ if text.starts_with("...") || text.starts_with("'\"'") => 3,
        Some('"') => string_length(text).unwrap_or(1),
        other => other.map_or(0, char::len_utf8),
    }
}

fn string_length(text: &str) -> Option<usize> {
    let mut escaped = true;
    let closes = |c: char| {
        !std::mem::replace(&mut escaped, false) && {
            escaped = c == '\\';
            c == '"'
        }
    };
    text.lines().next()?.find(closes).map(|quote| quote + 1)
}
