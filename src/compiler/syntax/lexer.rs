//! Cuts source into tokens and pairs its brackets (chapter 1 of the specification).

use super::literals::{self, Escapes};
use super::token::{Gap, Kind, Token, is_digit, is_letter, is_reserved, name_length};
use super::{MAX_NESTING, MAX_SOURCE_BYTES, syntax_error, too_deep};
use crate::compiler::constant::Constant;
use crate::compiler::diagnostic::Result;
use crate::compiler::target::Syntax;
use crate::compiler::{Diagnostic, Span};

const TRIPLE_QUOTE: &str = "\"\"\"";

/// The last token is always [`Kind::EndOfFile`].
pub fn tokenize<'a>(text: &'a str, file: u32, rules: &Syntax) -> Result<Vec<Token<'a>>> {
    if text.len() > MAX_SOURCE_BYTES {
        let message = format!("the source is longer than the limit of {MAX_SOURCE_BYTES} bytes");
        return Err(Diagnostic::limit(Span { file, ..Span::default() }, message));
    }
    let offset = text.len() - text.trim_start_matches('\u{feff}').len();
    let mut lexer = Lexer { text, file, rules, offset, gap: Gap::SameLine, tokens: Vec::new(), open: Vec::new() };
    lexer.read_until_depth(None)?;
    lexer.push(Kind::EndOfFile, 0)?;
    Ok(lexer.tokens)
}

struct Lexer<'a, 'r> {
    text: &'a str,
    file: u32,
    rules: &'r Syntax,
    offset: usize,
    gap: Gap,
    tokens: Vec<Token<'a>>,
    /// The brackets that are still open.
    open: Vec<usize>,
}

impl<'a> Lexer<'a, '_> {
    fn rest(&self) -> &'a str {
        &self.text[self.offset..]
    }

    fn span(&self, length: usize) -> Span {
        let start = self.offset as u32;
        Span { file: self.file, start, end: start + length as u32, point: start }
    }

    fn error(&self, message: impl Into<String>) -> Diagnostic {
        syntax_error(self.span(self.rest().chars().next().map_or(0, char::len_utf8)), message)
    }

    /// Reads to the end of the text, or until only `depth` brackets are open.
    fn read_until_depth(&mut self, depth: Option<usize>) -> Result<()> {
        while Some(self.open.len()) != depth {
            self.skip_space()?;
            let Some(first) = self.rest().chars().next() else {
                let unclosed = self.open.last().map(|&index| &self.tokens[index]);
                return unclosed.map_or(Ok(()), |open| {
                    Err(syntax_error(open.span, format!("this `{}` is never closed", open.text)))
                });
            };
            self.token(first)?;
        }
        Ok(())
    }

    fn skip_space(&mut self) -> Result<()> {
        let start = self.offset;
        loop {
            let rest = self.rest().trim_start_matches([' ', '\t', '\r', '\n', '\x0c']);
            self.offset = self.text.len() - rest.len();
            if rest.starts_with("//") {
                self.offset += rest.find(['\n', '\r']).unwrap_or(rest.len());
            } else if rest.starts_with("/*") {
                self.offset += comment_length(rest).ok_or_else(|| self.error("this comment is never closed"))?;
            } else {
                self.gap = gap_of(&self.text[start..self.offset]);
                return Ok(());
            }
        }
    }

    fn token(&mut self, first: char) -> Result<()> {
        let rest = self.rest();
        match first {
            '0'..='9' => self.push(Kind::Number, literals::number_length(rest)),
            '.' if rest[1..].starts_with(|digit: char| digit.is_ascii_digit()) => {
                self.push(Kind::Number, literals::number_length(rest))
            }
            '.' if rest.starts_with("...") => {
                self.push_as(Kind::Reserved, rest.len() - rest.trim_start_matches('.').len(), "...")
            }
            '…' => self.push_as(Kind::Reserved, first.len_utf8(), "..."),
            '(' | ')' | '[' | ']' | '{' | '}' | ',' | ';' | '.' => self.push(Kind::Reserved, 1),
            '"' => self.string(),
            '\'' => self.character_or_symbol(),
            '`' => self.quoted_name(),
            '<' if self.is_at_xml() => Err(Diagnostic::unsupported(self.span(1), "XML literals")),
            '\\' if self.rules.unicode_escapes_everywhere && rest.starts_with("\\u") => {
                Err(Diagnostic::unsupported(self.span(2), "Unicode escapes outside literals"))
            }
            _ => self.word(first),
        }
    }

    fn push(&mut self, kind: Kind, length: usize) -> Result<()> {
        self.push_as(kind, length, &self.rest()[..length])
    }

    fn push_as(&mut self, kind: Kind, length: usize, text: &'a str) -> Result<()> {
        let index = self.tokens.len();
        let gap = std::mem::replace(&mut self.gap, Gap::SameLine);
        let mut token = Token { kind, text, span: self.span(length), gap, partner: index };
        if token.is_opener() {
            self.open.push(index);
        } else if token.is_closer() {
            token.partner = self.close(&token)?;
        }
        if self.open.len() > MAX_NESTING {
            return Err(too_deep(token.span));
        }
        self.tokens.push(token);
        self.offset += length;
        Ok(())
    }

    fn close(&mut self, closer: &Token) -> Result<usize> {
        let index = self.open.pop().ok_or_else(|| self.error(format!("this `{}` closes nothing", closer.text)))?;
        let opener = self.tokens[index].reserved();
        if !matches!((opener, closer.reserved()), ("(", ")") | ("[", "]") | ("{", "}") | ("", "")) {
            return Err(self.error(format!("found `{}` while a `{opener}` is still open", closer.text)));
        }
        self.tokens[index].partner = closer.partner;
        Ok(index)
    }

    fn is_at_xml(&self) -> bool {
        let follows_space = self.text[..self.offset].chars().next_back().is_none_or(|last| " \t\n{(>".contains(last));
        follows_space && self.rest()[1..].starts_with(|next: char| next.is_alphabetic() || "_!?".contains(next))
    }

    fn word(&mut self, first: char) -> Result<()> {
        let length = name_length(self.rest());
        match &self.rest()[..length] {
            "" => Err(self.error(format!("the character {first:?} (U+{:04X}) is not allowed here", first as u32))),
            "true" => self.push(Kind::Literal(Constant::Boolean(true)), length),
            "false" => self.push(Kind::Literal(Constant::Boolean(false)), length),
            "null" => self.push(Kind::Literal(Constant::Null), length),
            "⇒" => self.push_as(Kind::Reserved, length, "=>"),
            "←" => self.push_as(Kind::Reserved, length, "<-"),
            word if is_reserved(word) => self.push(Kind::Reserved, length),
            _ if is_letter(first) && self.rest()[length..].starts_with('"') => self.interpolation(length),
            _ => self.push(Kind::Name, length),
        }
    }

    fn quoted_name(&mut self) -> Result<()> {
        let rest = &self.rest()[1..];
        match rest.find(['`', '\n']).filter(|&end| rest[end..].starts_with('`')) {
            None => Err(self.error("this quoted name is never closed")),
            Some(0) => Err(self.error("a quoted name cannot be empty")),
            Some(end) if rest[..end].contains('\\') => {
                Err(Diagnostic::unsupported(self.span(end), "escapes in quoted names"))
            }
            Some(end) => self.push_as(Kind::QuotedName, end + 2, &rest[..end]),
        }
    }

    fn character_or_symbol(&mut self) -> Result<()> {
        let rest = &self.rest()[1..];
        let first = rest.chars().next().map_or(0, char::len_utf8);
        let name = name_length(rest);
        if self.rules.optional_braces && rest.starts_with(['{', '[']) && !rest[1..].starts_with('\'') {
            return Err(Diagnostic::unsupported(self.span(2), "quotes and splices"));
        }
        if name > 0 && !rest.starts_with('\\') && !rest[first..].starts_with('\'') {
            return self.push_as(Kind::Symbol, 1 + name, &rest[..name]);
        }
        let end = if rest.starts_with('\\') { literals::quoted_length(rest, '\'') } else { Some(first) };
        let end = end.filter(|&end| rest[end..].starts_with('\''));
        let end = end.ok_or_else(|| self.error("this character literal is never closed"))?;
        match literals::unescape(&rest[..end], Escapes::All, self.rules, self.span(end + 2))?[..] {
            [unit] => self.push(Kind::Literal(Constant::Char(unit)), end + 2),
            _ => Err(self.error("a character literal holds exactly one character")),
        }
    }

    fn string(&mut self) -> Result<()> {
        let (quote, escapes, length) = match self.rest().strip_prefix(TRIPLE_QUOTE) {
            Some(rest) => (3, Escapes::Unicode, rest.find(TRIPLE_QUOTE).map(|end| end + extra_quotes(&rest[end..]))),
            None => (1, Escapes::All, literals::quoted_length(&self.rest()[1..], '"')),
        };
        let length = length.ok_or_else(|| self.error("this string is never closed"))?;
        let whole = length + 2 * quote;
        let value = literals::string(&self.rest()[quote..quote + length], escapes, self.rules, self.span(whole))?;
        self.push(Kind::Literal(Constant::String(value)), whole)
    }

    fn interpolation(&mut self, name: usize) -> Result<()> {
        let quote = if self.rest()[name..].starts_with(TRIPLE_QUOTE) { TRIPLE_QUOTE } else { "\"" };
        self.push_as(Kind::Interpolator, name + quote.len(), &self.rest()[..name])?;
        loop {
            self.interpolated_text(quote)?;
            if self.rest().starts_with(quote) {
                return self.push(Kind::InterpolationEnd, quote.len());
            }
            self.splice()?;
        }
    }

    /// Reads up to a splice or the closing quote. Escapes are the interpolator's business.
    fn interpolated_text(&mut self, quote: &str) -> Result<()> {
        let (mut text, mut rest) = (String::new(), self.rest());
        let can_escape_quote = self.rules.escaped_quotes_in_interpolations;
        let is_one_line = quote.len() == 1;
        loop {
            let (skipped, kept) = match rest.as_bytes() {
                [b'$', b'$', ..] => (1, 1),
                [b'$', b'"', ..] if can_escape_quote => (1, 1),
                [b'\\', b'"' | b'\\', ..] if can_escape_quote && is_one_line => (0, 2),
                [b'$', ..] => break,
                _ if rest.starts_with(quote) && (is_one_line || extra_quotes(rest) == 0) => break,
                _ => match rest.chars().next().filter(|&next| next != '\n' || !is_one_line) {
                    Some(next) => (0, next.len_utf8()),
                    None => return Err(self.error("this string is never closed")),
                },
            };
            text.push_str(&rest[skipped..skipped + kept]);
            rest = &rest[skipped + kept..];
        }
        let length = self.rest().len() - rest.len();
        let escapes = if self.rules.unicode_escapes_everywhere { Escapes::Unicode } else { Escapes::None };
        self.push(Kind::Text(literals::string(&text, escapes, self.rules, self.span(length))?), length)
    }

    fn splice(&mut self) -> Result<()> {
        self.offset += 1;
        let rest = self.rest();
        if rest.starts_with('{') {
            let depth = self.open.len();
            self.push(Kind::Reserved, 1)?;
            return self.read_until_depth(Some(depth));
        }
        let length = rest.find(|letter| letter == '$' || !is_letter(letter) && !is_digit(letter)).unwrap_or(rest.len());
        match &rest[..length] {
            "this" | "_" => self.push(Kind::Reserved, length),
            name if name
                .starts_with(|first: char| first.is_alphabetic() || first == '_' && self.rules.optional_braces)
                && !is_reserved(name) =>
            {
                self.push(Kind::Name, length)
            }
            _ => Err(self.error("expected a name or `{` after `$`").with_hint("write `$$` for a dollar sign")),
        }
    }
}

/// Of a run of quotes, only the last three close a multi-line string.
fn extra_quotes(text: &str) -> usize {
    text.len() - text.trim_start_matches('"').len() - TRIPLE_QUOTE.len()
}

fn comment_length(text: &str) -> Option<usize> {
    let (mut depth, mut offset) = (1, 2);
    while depth > 0 {
        match text.as_bytes().get(offset..offset + 2)? {
            b"/*" => (depth, offset) = (depth + 1, offset + 2),
            b"*/" => (depth, offset) = (depth - 1, offset + 2),
            _ => offset += 1,
        }
    }
    Some(offset)
}

fn gap_of(space: &str) -> Gap {
    let Some((_, after_first_break)) = space.split_once(['\n', '\x0c']) else { return Gap::SameLine };
    let has_blank_line =
        after_first_break.split_inclusive('\n').any(|line| line.ends_with('\n') && line.trim().is_empty());
    if has_blank_line { Gap::BlankLine } else { Gap::LineBreak }
}
