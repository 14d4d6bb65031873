//! Respells tokens as the one line of text that tree-sitter reads.
//!
//! tree-sitter's grammar is Scala 3's: it goes by indentation, knows soft keywords and guesses where a statement
//! ends. The skeleton gives it no occasion to. Every name is `a`, every literal is `0`, and the specification's rules
//! for line breaks (section 1.2) have become semicolons. Names and values are read from the tokens afterwards.
//!
//! | Written | Skeleton | Why |
//! |---|---|---|
//! | `x + -y * 2` | `a a ! a a 0` | Operators form one flat chain, which we group ourselves. |
//! | `x match { … }` | `a a { … }` | It ends such a chain. |
//! | `{ x => p; q }` | `{ ; ( a ) => 0 ; a ; a }` | The rest of the block is the body, or else `x` names `this`. |
//! | `case x @ P \| Q =>` | `case ( a a a , a ) =>` | A comma binds as loosely as the bar must. |
//! | `s"x$y"` | `a ( 0 , a , 0 )` | The string is already taken apart. |
//! | `new C(1)(2)` | `new a ( 0 ) with a ( 0 )` | Both lists belong to the constructor. |
//! | `(using T)` | `( a : a )` | What the layout marked as Scala 3 takes the nearest older form. |
//! | `extends { … } with T` | `extends a ( { … } ) with a` | Early definitions are no type. |

mod regions;
mod state;
mod statements;

use super::token::{Gap, Kind, Token};
use super::{MAX_NESTING, too_deep};
use crate::compiler::diagnostic::Result;
use state::{After, Enclosure, Head, Reading, Region};

#[derive(Default)]
pub struct Skeleton {
    pub text: String,
    pub words: Vec<Word>,
    /// The first token of each statement at the top level.
    pub statement_starts: Vec<usize>,
}

/// A word of the skeleton, and the tokens that it stands for.
pub struct Word {
    pub offset: usize,
    pub first: usize,
    pub last: usize,
}

pub fn build(tokens: &[Token]) -> Result<Skeleton> {
    let region = Region::new(Enclosure::File, Reading::Code);
    let mut speller =
        Speller { tokens, index: 0, after: After::Start, region, outer: Vec::new(), out: Skeleton::default() };
    while speller.token().kind != Kind::EndOfFile {
        speller.separate_statements();
        speller.begin_statement();
        speller.spell();
        if speller.region.branches > MAX_NESTING {
            return Err(too_deep(speller.token().span));
        }
        speller.index += 1;
    }
    Ok(speller.out)
}

struct Speller<'a> {
    tokens: &'a [Token<'a>],
    index: usize,
    after: After,
    region: Region,
    outer: Vec<Region>,
    out: Skeleton,
}

impl<'a> Speller<'a> {
    fn token(&self) -> &'a Token<'a> {
        &self.tokens[self.index]
    }

    fn next(&self) -> &'a Token<'a> {
        &self.tokens[self.index + 1]
    }

    /// Before the first token comes the end of the file.
    fn back(&self, distance: usize) -> &'a Token<'a> {
        &self.tokens[self.index.checked_sub(distance).unwrap_or(self.tokens.len() - 1)]
    }

    fn follows_operand(&self) -> bool {
        matches!(self.after, After::Operand | After::Body)
    }

    fn write(&mut self, words: &str) {
        self.out.words.push(Word { offset: self.out.text.len(), first: self.index, last: self.index });
        self.out.text.push_str(words);
        self.out.text.push(' ');
    }

    fn write_then(&mut self, words: &str, after: After) {
        self.write(words);
        self.after = after;
    }

    /// Writes one operand for all the tokens up to `last`.
    fn write_through(&mut self, word: &str, last: usize) {
        self.write_then(word, After::Operand);
        self.index = last;
        if let Some(word) = self.out.words.last_mut() {
            word.last = last;
        }
    }

    fn semicolon(&mut self) {
        if !self.out.text.is_empty() && !self.out.text.ends_with("; ") {
            self.write(";");
        }
        self.after = After::Start;
        self.region.head = Head::Other;
        self.region.branches = 0;
    }

    fn spell(&mut self) {
        match self.token().kind {
            Kind::Reserved => self.reserved(),
            Kind::Name | Kind::QuotedName => self.name(),
            Kind::Interpolator => self.open("a (", Region::new(Enclosure::List, self.region.reading)),
            Kind::Text(_) => self.interpolated_text(),
            Kind::InterpolationEnd => self.close(")"),
            _ => self.write_then("0", After::Operand),
        }
    }

    fn interpolated_text(&mut self) {
        if self.back(1).kind != Kind::Interpolator {
            self.write(",");
        }
        self.write_then(if self.next().kind == Kind::InterpolationEnd { "0" } else { "0 ," }, After::Keyword);
    }

    fn name(&mut self) {
        let (token, next) = (self.token(), self.next());
        let is_sign = token.is_plain("+") || token.is_plain("-");
        let is_variance = self.region.enclosure == Enclosure::Types
            && (self.after == After::Start || self.region.head == Head::Prefix)
            && (next.is_name() || next.is("_"));
        let begins_pattern = self.region.enclosure == Enclosure::List
            && self.region.reading == Reading::Pattern
            && self.after == After::Start;
        if begins_pattern && next.is("=") {
            // The grammar is shown a named pattern without its name.
            self.index += 1;
        } else if is_sign && is_variance {
            self.write_through(if next.is("_") { "_" } else { "a" }, self.index + 1);
        } else if self.follows_operand() && self.region.head != Head::Prefix {
            self.operator();
        } else if token.is_plain("-") && next.kind == Kind::Number && self.can_be_prefix() {
            self.write_through("0", self.index + 1);
        } else if (is_sign || token.is_plain("!") || token.is_plain("~")) && self.can_be_prefix() {
            self.write_then(if self.region.reading == Reading::Code { "!" } else { "a" }, After::Keyword);
        } else {
            self.write_then("a", After::Operand);
        }
    }

    fn can_be_prefix(&self) -> bool {
        let is_named_here = matches!(self.back(1).reserved(), "." | "def" | "class" | "object" | "trait" | "new");
        !is_named_here && self.next().can_begin_operand() && self.next().gap == Gap::SameLine
    }

    fn operator(&mut self) {
        let (token, next) = (self.token(), self.next());
        self.leave_parents();
        if token.is_plain("|") && self.region.reading != Reading::Code {
            self.region.reading = Reading::Pattern;
            self.write_then(if next.can_begin_operand() { "," } else { ", ," }, After::Keyword);
        } else if token.is_plain("*") && matches!(next.reserved(), ")" | "," | "=") {
            self.write_then("*", After::Operand);
        } else if next.is("[") {
            // The type arguments of an operator become an operand between two copies of it.
            self.write("a");
            self.write("a");
            self.index += 1;
            let region = Region::new(Enclosure::Types, Reading::Code);
            self.open("[", Region { closer: Some("] a"), after_close: After::Operator, ..region });
        } else {
            self.write_then("a", After::Operator);
        }
    }

    fn leave_parents(&mut self) {
        if self.region.head == Head::Parents {
            self.region.head = Head::Other;
        }
    }

    fn reserved(&mut self) {
        let (word, next) = (self.token().text, self.next());
        match word {
            "(" => self.open_parenthesis(),
            "{" => self.open_brace(),
            "[" => self.open(word, Region::new(Enclosure::Types, Reading::Code)),
            ")" | "]" | "}" => self.close(word),
            ";" if next.is("else") || self.region.open_loops > 0 && next.is("while") => {}
            ";" => self.semicolon(),
            "," => self.comma(),
            "=>" | "?=>" => self.arrow(),
            "enum" | "enum case" => self.keyword("class"),
            "extension" => self.keyword("def a"),
            "export" => self.keyword("import"),
            "derives" => self.keyword(if self.region.head == Head::Parents { "with" } else { "extends" }),
            "given" if self.region.head == Head::Import => {
                self.write_then(word, if next.gap == Gap::SameLine { After::Keyword } else { After::Operand })
            }
            "as" => self.write_then(word, After::Keyword),
            "inline" if self.region.enclosure == Enclosure::List => {}
            "given" | "inline" | "transparent" | "opaque" | "open" | "infix" => self.keyword("final"),
            "match" if self.back(1).is(".") => self.write_then("a", After::Operand),
            "case" => self.case(),
            "val" if self.after == After::Start && self.region.reading == Reading::Pattern => {
                self.after = After::Keyword
            }
            "super" if next.is("[") => self.write_through("a", next.partner),
            "_" if next.is_plain("*") && self.ends_list(self.index + 2) => self.write_through("_", self.index + 1),
            "_" if !self.back(1).is("implicit") => self.write_then(word, After::Operand),
            "_" | "this" | "super" | "..." => self.write_then("a", After::Operand),
            "type" if self.back(1).is(".") => self.write_then(word, After::Operand),
            "@" if self.region.reading == Reading::Pattern => self.write_then("a", After::Keyword),
            "match" => self.keyword("a"),
            "<:" if self.region.head == Head::Declaration => self.keyword("extends"),
            _ => self.keyword(word),
        }
    }

    fn ends_list(&self, index: usize) -> bool {
        self.tokens[index + usize::from(self.tokens[index].is(","))].is_closer()
    }

    fn keyword(&mut self, word: &str) {
        let is_in_list = matches!(self.region.enclosure, Enclosure::List | Enclosure::Case);
        self.region.head = self.head_after(word);
        self.region.reading = match (word, self.region.reading) {
            ("val" | "var", _) if !is_in_list => Reading::Pattern,
            (":", Reading::Pattern) if is_in_list => Reading::PatternType,
            (":" | "=" | "<-" | "if", _) => Reading::Code,
            (_, unchanged) => unchanged,
        };
        let is_guard = word == "if" && self.is_at_guard();
        let ends_do_loop = self.ends_do_loop(self.token());
        match word {
            "do" => self.region.open_loops += 1,
            "while" if ends_do_loop => self.region.open_loops -= 1,
            "if" if is_guard => self.end_case_pattern(),
            "if" => self.region.branches += 1,
            _ => {}
        }
        let has_body = matches!(word, "if" | "while" | "for") && !is_guard && !ends_do_loop;
        self.write_then(word, if has_body { After::Control } else { After::Keyword });
    }

    fn is_at_guard(&self) -> bool {
        match self.region.enclosure {
            Enclosure::Enumerators { .. } => self.after == After::Start,
            enclosure => enclosure == Enclosure::Case,
        }
    }

    fn head_after(&self, keyword: &str) -> Head {
        match (keyword, self.region.head) {
            ("def" | "def a" | "class", _) => Head::Signature,
            ("trait" | "object" | "package", _) | (":", Head::Signature) => Head::Declaration,
            ("new" | "extends", _) => Head::Parents,
            ("import", _) => Head::Import,
            (".", Head::Parents) if self.back(1).is_closer() => Head::Other,
            ("." | "#" | "@" | "with", unchanged) => unchanged,
            (_, unchanged) if self.token().modifier().is_some() => unchanged,
            _ => Head::Other,
        }
    }

    fn comma(&mut self) {
        let is_in_list = matches!(self.region.enclosure, Enclosure::List | Enclosure::Types);
        if self.region.head == Head::Parents && !is_in_list {
            return self.keyword("with");
        }
        let is_trailing = is_in_list && self.next().is_closer() && self.next().gap != Gap::SameLine;
        if self.region.enclosure == Enclosure::List && self.region.reading == Reading::PatternType {
            self.region.reading = Reading::Pattern;
        }
        if self.region.head != Head::Import {
            self.region.head = Head::Other;
        }
        if !is_trailing {
            // No rule takes two commas, whereas tree-sitter would pass over one.
            let comma = if self.next().is_closer() { ", ," } else { "," };
            self.write_then(comma, if is_in_list { After::Start } else { After::Keyword });
        }
    }
}
