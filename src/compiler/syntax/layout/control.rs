//! `if … then`, `while … do` and `for … do` get their brackets back.

use super::{Delimiter, Layout, Part, Region};
use crate::compiler::diagnostic::Result;
use crate::compiler::syntax::syntax_error;
use crate::compiler::syntax::token::{Gap, is_operator_character, same_depth};

impl Layout<'_, '_> {
    pub(super) fn control(&mut self) {
        let keyword = self.token().text;
        let begins_enumerator = self.previous().can_end_statement() || self.previous().is(";");
        let is_guard = keyword == "if"
            && (self.region.part == Part::Pattern || self.region.holds_enumerators && begins_enumerator);
        self.region.has_branches |= keyword == "if" && !is_guard;
        self.copy();
        if is_guard {
            self.region.part = if self.region.holds_enumerators { Part::Expression } else { Part::Pattern };
            self.guard = Some(self.out.len());
        } else if keyword == "for" && !self.has_bracketed_enumerators() {
            self.add("{");
            self.enter(Region::new(Delimiter::Enumerators));
        } else if keyword != "for" && self.has_open_condition(if keyword == "if" { "then" } else { "do" }) {
            self.add("(");
            self.enter(Region::new(Delimiter::Condition));
            self.may_indent = true;
        }
    }

    /// Whether the previous token is the `if` of a guard.
    pub(super) fn is_in_guard(&self) -> bool {
        self.guard == Some(self.out.len())
    }

    /// In `for (a, b) <- pairs` the parentheses are a pattern's.
    fn has_bracketed_enumerators(&self) -> bool {
        let has_generator = || same_depth(self.tokens, self.index + 2).any(|index| self.tokens[index].is("<-"));
        self.next().is("{") || self.next().is("(") && has_generator()
    }

    /// Whether the condition runs on to `terminator`, and does not end with its first pair of parentheses.
    fn has_open_condition(&self, terminator: &str) -> bool {
        let ends_search = |&index: &usize| {
            let (token, previous) = (&self.tokens[index], &self.tokens[index - 1]);
            let is_operator = |text: &str| text.ends_with(is_operator_character);
            let is_new_line = token.gap != Gap::SameLine
                && token.can_begin_statement()
                && !is_operator(token.text)
                && !is_operator(previous.text);
            is_new_line || !(token.can_begin_operand() || matches!(token.reserved(), "." | "[" | "match"))
        };
        let end = || same_depth(self.tokens, self.index + 1).skip(1).find(ends_search);
        !self.next().is("(") || end().is_some_and(|end| self.tokens[end].is(terminator))
    }

    /// `then`, `do` or `yield`.
    pub(super) fn end_of_head(&mut self) -> Result<()> {
        let token = self.token();
        let follows_brackets = !token.is("then") && self.enumerators_end == Some(self.out.len());
        if !follows_brackets {
            while self.region.is_indented() {
                self.outdent();
            }
            match self.region.delimiter {
                Delimiter::Condition if !token.is("yield") => self.add(")"),
                Delimiter::Enumerators if !token.is("then") => self.add("}"),
                _ if token.is("do") => return Err(syntax_error(token.span, "Scala 3 has no `do … while` loop")),
                _ => return Err(syntax_error(token.span, format!("`{}` was not expected here", token.text))),
            }
            self.leave();
        }
        if token.is("yield") {
            self.copy();
        }
        self.may_indent = true;
        Ok(())
    }

    /// `else`, `catch` or `finally`, which ends the blocks that it cannot belong to.
    pub(super) fn further_branch(&mut self) {
        while self.region.is_indented() && !self.region.has_branches {
            self.outdent();
        }
        self.copy();
        self.may_indent = true;
    }
}
