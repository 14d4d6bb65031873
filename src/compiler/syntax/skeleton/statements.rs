//! Where statements begin and end.

use super::Speller;
use super::state::{After, Enclosure, Head, Reading};
use crate::compiler::syntax::token::{Gap, Token, same_depth};

impl Speller<'_> {
    pub(super) fn separate_statements(&mut self) {
        let token = self.token();
        let is_enumerator = matches!(self.region.enclosure, Enclosure::Enumerators { .. });
        let is_guard = is_enumerator && token.is("if") && self.follows_operand();
        if is_guard || token.gap != Gap::SameLine && self.line_break_separates() && !self.line_break_is_optional() {
            self.semicolon();
        }
    }

    fn line_break_separates(&self) -> bool {
        use Enclosure::{Block, Enumerators, File};
        let is_enabled = matches!(self.region.enclosure, File | Block | Enumerators { has_braces: true });
        let is_clause = self.is_case_clause() && self.region.enclosure == Block;
        is_enabled && self.back(1).can_end_statement() && self.token().can_begin_statement() && !is_clause
    }

    /// The places where the grammar skips a line break.
    fn line_break_is_optional(&self) -> bool {
        let (token, head) = (self.token(), self.region.head);
        let continues = match self.after {
            After::Operator => token.can_begin_expression(),
            After::Operand if token.is("{") => head != Head::Import,
            After::Operand => token.is("(") && head == Head::Signature,
            _ => false,
        };
        continues && token.gap == Gap::LineBreak
            || self.after == After::Condition
            || head == Head::Prefix
            || self.back(1).is("type") && self.after == After::Keyword
            || self.ends_do_loop(token)
    }

    pub(super) fn ends_do_loop(&self, token: &Token) -> bool {
        token.is("while") && self.region.open_loops > 0 && (self.follows_operand() || self.back(1).is(";"))
    }

    pub(super) fn is_case_clause(&self) -> bool {
        self.token().is("case") && !matches!(self.next().reserved(), "class" | "object")
    }

    pub(super) fn begin_statement(&mut self) {
        let token = self.token();
        if self.after != After::Start || token.is(";") {
            return;
        }
        let is_prefix = token.is("@") || token.modifier().is_some() && !self.is_case_clause();
        if is_prefix && self.region.head != Head::Import {
            self.region.head = Head::Prefix;
        }
        if self.region.may_omit_names
            && !is_prefix
            && !matches!(token.reserved(), "val" | "var")
            && !self.next().is(":")
        {
            self.write("a :");
        }
        match self.region.enclosure {
            Enclosure::File => self.out.statement_starts.push(self.index),
            Enclosure::Block => self.begin_header(),
            Enclosure::Enumerators { .. } => self.region.reading = Reading::Pattern,
            _ => {}
        }
    }

    /// Makes `x: T =>`, at the start of a statement, into a statement of its own.
    fn begin_header(&mut self) {
        let start = self.index + usize::from(self.token().is("implicit"));
        let Some(arrow) = header_arrow(self.tokens, start) else { return };
        self.semicolon();
        if start > self.index {
            self.write("implicit");
            self.index = start;
        }
        let has_parentheses = self.token().is("(");
        if !has_parentheses {
            self.write("(");
        }
        self.region.header_arrow = Some((arrow, if has_parentheses { "=> 0" } else { ") => 0" }));
    }
}

/// Finds the arrow of `x =>`, `x: T =>` or `(…) =>`.
fn header_arrow(tokens: &[Token], start: usize) -> Option<usize> {
    let first = &tokens[start];
    if !first.is_name() && !matches!(first.reserved(), "_" | "this" | "(") {
        return None;
    }
    let mut rest = same_depth(tokens, start).skip(1);
    let second = rest.next()?;
    let continues_type = |&index: &usize| {
        let token = &tokens[index];
        let is_new_statement =
            token.gap != Gap::SameLine && token.can_begin_statement() && tokens[index - 1].can_end_statement();
        let is_part = token.can_begin_operand()
            || matches!(token.reserved(), "[" | "." | "#" | "@" | "with" | "type" | "forSome");
        is_part && !is_new_statement
    };
    let is_typed = tokens[second].is(":") && !first.is("(");
    let end = if is_typed { rest.find(|index| !continues_type(index))? } else { second };
    tokens[end].is_arrow().then_some(end)
}
