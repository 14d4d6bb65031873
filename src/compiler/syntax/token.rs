//! The words of Scala source, and what the grammar says about each on its own.

use unicode_general_category::GeneralCategory::{DecimalNumber, MathSymbol, OtherSymbol};
use unicode_general_category::get_general_category;

use super::ast::Modifiers;
use crate::compiler::Span;
use crate::compiler::constant::Constant;
use crate::compiler::name::Name;
use crate::text::Text;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// A keyword or a piece of punctuation, in its ASCII spelling.
    Reserved,
    Name,
    /// A name in backticks.
    QuotedName,
    /// Its value depends on a sign before it, so it stays text.
    Number,
    Literal(Constant),
    /// `'name`.
    Symbol,
    /// The `s"` of an interpolated string. Texts and splices alternate after it.
    Interpolator,
    Text(Text),
    InterpolationEnd,
    EndOfFile,
}

/// What separates a token from the one before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gap {
    SameLine,
    LineBreak,
    BlankLine,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    /// A name comes without its backticks or its quote.
    pub text: &'a str,
    pub span: Span,
    pub gap: Gap,
    /// For a bracket, the index of its partner. For any other token, its own index.
    pub partner: usize,
}

impl<'a> Token<'a> {
    /// The keyword or punctuation that this is, or else nothing.
    pub fn reserved(&self) -> &'a str {
        if self.kind == Kind::Reserved { self.text } else { "" }
    }

    pub fn is(&self, reserved: &str) -> bool {
        self.kind == Kind::Reserved && self.text == reserved
    }

    pub fn is_name(&self) -> bool {
        matches!(self.kind, Kind::Name | Kind::QuotedName)
    }

    /// Whether this is the given name, without backticks.
    pub fn is_plain(&self, name: &str) -> bool {
        self.kind == Kind::Name && self.text == name
    }

    pub fn name(&self) -> Name {
        Name::encode(self.text)
    }

    /// Whether a pattern of this name alone binds a variable.
    pub fn is_variable(&self) -> bool {
        self.kind == Kind::Name
            && self.text.starts_with(|first: char| first == '_' || first.is_lowercase() && !first.is_numeric())
    }

    pub fn is_arrow(&self) -> bool {
        matches!(self.reserved(), "=>" | "?=>")
    }

    pub fn is_opener(&self) -> bool {
        self.kind == Kind::Interpolator || matches!(self.reserved(), "(" | "[" | "{")
    }

    pub fn is_closer(&self) -> bool {
        self.kind == Kind::InterpolationEnd || matches!(self.reserved(), ")" | "]" | "}")
    }

    pub fn modifier(&self) -> Option<Modifiers> {
        Some(match self.reserved() {
            "private" => Modifiers::PRIVATE,
            "protected" => Modifiers::PROTECTED,
            "abstract" => Modifiers::ABSTRACT,
            "final" => Modifiers::FINAL,
            "sealed" => Modifiers::SEALED,
            "override" => Modifiers::OVERRIDE,
            "implicit" => Modifiers::IMPLICIT,
            "lazy" => Modifiers::LAZY,
            "case" => Modifiers::CASE,
            "given" => Modifiers::IMPLICIT | Modifiers::GIVEN,
            "inline" => Modifiers::INLINE,
            "transparent" => Modifiers::TRANSPARENT,
            "opaque" => Modifiers::OPAQUE,
            "open" => Modifiers::OPEN,
            "infix" => Modifiers::INFIX,
            _ => return None,
        })
    }

    pub fn can_end_statement(&self) -> bool {
        self.kind != Kind::Reserved
            || matches!(self.text, "this" | "return" | "type" | "given" | "_" | ")" | "]" | "}" | "...")
    }

    /// `case` counts as able to, though it is only before `class` and `object`.
    pub fn can_begin_statement(&self) -> bool {
        let is_word = matches!(
            self.reserved(),
            "catch" | "else" | "extends" | "finally" | "forSome" | "match" | "then" | "derives"
        );
        let is_infix = matches!(
            self.reserved(),
            "with" | "yield" | ":" | "=" | "=>" | "?=>" | "=>>" | "<-" | "<:" | "<%" | ">:" | "#"
        );
        let is_punctuation = matches!(self.reserved(), "," | "." | ";" | "[");
        !(is_word || is_infix || is_punctuation || self.is_closer() || self.kind == Kind::EndOfFile)
    }

    pub fn can_begin_operand(&self) -> bool {
        match self.kind {
            Kind::Reserved => matches!(self.text, "this" | "super" | "new" | "_" | "(" | "{" | "..."),
            Kind::Text(_) | Kind::InterpolationEnd | Kind::EndOfFile => false,
            _ => true,
        }
    }

    pub fn can_begin_expression(&self) -> bool {
        self.can_begin_operand()
            || matches!(self.reserved(), "if" | "for" | "try" | "while" | "do" | "return" | "throw")
    }
}

/// The indices from `start` on, leaving out all that is inside brackets and the closing ones.
pub fn same_depth<'a>(tokens: &'a [Token], start: usize) -> impl Iterator<Item = usize> + 'a {
    let is_inside = |&index: &usize| !tokens[index].is_closer() && tokens[index].kind != Kind::EndOfFile;
    std::iter::successors(Some(start).filter(is_inside), move |&index| {
        Some(tokens[index].partner + 1).filter(is_inside)
    })
}

#[rustfmt::skip] // A table.
pub fn is_reserved(word: &str) -> bool {
    matches!(
        word,
        "abstract" | "case" | "catch" | "class" | "def" | "do" | "else" | "extends" | "final" | "finally" | "for"
            | "forSome" | "if" | "implicit" | "import" | "lazy" | "macro" | "match" | "new" | "object" | "override"
            | "package" | "private" | "protected" | "return" | "sealed" | "super" | "this" | "throw" | "trait" | "try"
            | "type" | "val" | "var" | "while" | "with" | "yield" | "true" | "false" | "null"
            | "_" | ":" | "=" | "=>" | "<-" | "<:" | "<%" | ">:" | "#" | "@"
    )
}

pub fn is_letter(letter: char) -> bool {
    letter == '$' || letter == '_' || letter.is_alphabetic()
}

/// Of any script, but not `²` or `½`.
pub fn is_digit(letter: char) -> bool {
    letter.is_ascii_digit() || !letter.is_ascii() && get_general_category(letter) == DecimalNumber
}

pub fn is_operator_character(letter: char) -> bool {
    if letter.is_ascii() {
        return "!#%&*+-/:<=>?@\\^|~".contains(letter);
    }
    matches!(get_general_category(letter), MathSymbol | OtherSymbol)
}

/// The length in bytes of the name or keyword that `text` begins with.
pub fn name_length(text: &str) -> usize {
    let is_word = text.starts_with(is_letter);
    let ends_word = |letter: char| !is_letter(letter) && !is_digit(letter);
    let word = if is_word { text.find(ends_word).unwrap_or(text.len()) } else { 0 };
    if is_word && (word == 1 || !text[..word].ends_with('_')) {
        return word;
    }
    let is_comment = |offset: usize| text[offset..].starts_with("//") || text[offset..].starts_with("/*");
    let mut letters = text.char_indices().skip_while(|&(offset, _)| offset < word);
    letters
        .find(|&(offset, letter)| !is_operator_character(letter) || is_comment(offset))
        .map_or(text.len(), |end| end.0)
}

/// How tightly an infix operator binds: assignments least, then letters, then by first character.
pub fn precedence(operator: &str) -> u8 {
    let is_assignment = operator.ends_with('=')
        && !operator.starts_with('=')
        && operator.starts_with(is_operator_character)
        && !matches!(operator, "<=" | ">=" | "!=");
    match operator.chars().next() {
        _ if is_assignment => 0,
        Some(first) if is_letter(first) => 1,
        Some('|') => 2,
        Some('^') => 3,
        Some('&') => 4,
        Some('=' | '!') => 5,
        Some('<' | '>') => 6,
        Some(':') => 7,
        Some('+' | '-') => 8,
        Some('*' | '/' | '%') => 9,
        _ => 10,
    }
}
