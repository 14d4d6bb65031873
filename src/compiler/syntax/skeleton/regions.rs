//! Entering and leaving brackets, and the stretch from `case` to `=>`.

use super::Speller;
use super::state::{After, Enclosure, Head, Reading, Region};
use crate::compiler::syntax::token::Kind;

impl Speller<'_> {
    pub(super) fn case(&mut self) {
        if !self.is_case_clause() {
            self.keyword("final");
        } else if matches!(self.region.enclosure, Enclosure::Enumerators { .. }) {
            self.after = After::Keyword;
        } else {
            self.write("case");
            self.region.head = Head::Other;
            self.open("(", Region { closer: Some(")"), ..Region::new(Enclosure::Case, Reading::Pattern) });
        }
    }

    pub(super) fn end_case_pattern(&mut self) {
        if let Some(closer) = self.region.closer.take() {
            self.index -= 1;
            self.write(closer);
            self.index += 1;
        }
    }

    pub(super) fn arrow(&mut self) {
        if self.region.enclosure == Enclosure::Case {
            self.end_case_pattern();
            self.close("=>");
            self.region.branches = 0;
            self.after = After::Start;
        } else if let Some((_, words)) = self.region.header_arrow.filter(|&(arrow, _)| arrow == self.index) {
            self.write(words);
            self.semicolon();
        } else {
            self.write_then("=>", After::Keyword);
        }
    }

    pub(super) fn open_parenthesis(&mut self) {
        let mut region = Region::new(Enclosure::List, Reading::Code);
        match self.back(1).reserved() {
            "for" => region.enclosure = Enclosure::Enumerators { has_braces: false },
            ")" if self.region.head == Head::Parents => self.write("with a"),
            _ if self.region.reading == Reading::Pattern => region.reading = Reading::Pattern,
            _ => {}
        }
        if self.after == After::Control {
            region.after_close = After::Condition;
        }
        let is_signature = matches!(self.region.head, Head::Signature | Head::Declaration);
        region.may_omit_names = is_signature && self.next().is("using");
        let is_call = self.after == After::Operand && !is_signature;
        let is_using = is_call && self.next().is_plain("using") && self.tokens[self.index + 2].can_begin_expression();
        self.open("(", region);
        if is_using || self.next().is("using") || is_signature && self.next().is("implicit") {
            self.index += 1;
        }
    }

    pub(super) fn open_brace(&mut self) {
        let (before, head) = (self.back(1), self.region.head);
        let mut region = Region::new(Enclosure::Block, Reading::Code);
        let (mut opener, following) = ("{", self.tokens[self.token().partner + 1].reserved());
        if self.after != After::Operand || head != Head::Other {
            region.after_close = After::Body;
        }
        if before.is("for") {
            (region.enclosure, region.after_close) = (Enclosure::Enumerators { has_braces: true }, After::Condition);
        } else if head == Head::Import {
            (region.enclosure, region.head) = (Enclosure::List, Head::Import);
        } else if matches!(before.kind, Kind::Text(_)) && self.region.reading == Reading::Pattern {
            (opener, region) = ("(", Region { closer: Some(")"), ..Region::new(Enclosure::List, Reading::Pattern) });
        } else if before.is("catch") && matches!(following, "else" | "catch") {
            // Only this tells tree-sitter that the `try` is over.
            region.closer = Some("} finally 0");
        } else if matches!(before.reserved(), "new" | "extends") && following == "with" {
            (opener, region.closer) = ("a ( {", Some("} )"));
        } else {
            self.leave_parents();
        }
        self.open(opener, region);
    }

    pub(super) fn open(&mut self, words: &str, region: Region) {
        self.write_then(words, After::Start);
        self.outer.push(std::mem::replace(&mut self.region, region));
    }

    pub(super) fn close(&mut self, word: &str) {
        self.write_then(self.region.closer.unwrap_or(word), self.region.after_close);
        if let Some(outer) = self.outer.pop() {
            self.region = outer;
        }
    }
}
