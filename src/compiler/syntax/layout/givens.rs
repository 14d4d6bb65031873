//! Rewrites the head of a `given`, in either of its notations, as that of a method or a class.
//!
//! | Written | Becomes |
//! |---|---|
//! | `given [T] => Ord[T] => Ord[List[T]] = …` | `given def [T](using Ord[T]): Ord[List[T]] = …` |
//! | `given ord[T](using Ord[T]): Ord[List[T]] with …` | `given class ord[T](using Ord[T]) extends Ord[List[T]] { … }` |
//!
//! An anonymous given gets an empty name.

use std::ops::Range;

use super::indentation::width_at;
use super::{Delimiter, Layout, Part};
use crate::compiler::diagnostic::Result;
use crate::compiler::syntax::token::{Gap, Kind, Token, same_depth};

impl Layout<'_, '_> {
    pub(super) fn given(&mut self) -> Result<()> {
        if self.region.part == Part::Pattern
            || self.region.holds_enumerators
            || self.region.delimiter == Delimiter::Parentheses
        {
            return Err(self.unsupported("`given` in a pattern"));
        }
        let outer: Vec<usize> =
            same_depth(self.tokens, self.index + 1).take_while(|&index| !self.ends_head(index)).collect();
        let end = outer.last().map_or(self.index, |&last| self.tokens[last].partner) + 1;
        let colon = outer.iter().copied().find(|&index| self.tokens[index].is(":"));
        let start = colon.unwrap_or(self.index) + 1;
        let arrows: Vec<usize> =
            outer.iter().copied().filter(|&index| index >= start && self.tokens[index].is("=>")).collect();
        let is_named = colon.is_some() && self.next().is_name();
        let has_body = matches!(self.tokens[end].reserved(), "with" | ":" | "{");
        let is_class = has_body
            || !self.tokens[end].is("=")
                && (!is_named || self.tokens[end - 1].is(")") || outer.iter().any(|&index| self.tokens[index].is(",")));
        self.copy();
        self.add(if is_class { "class" } else { "def" });
        if !is_named {
            self.add_token(Kind::QuotedName, "");
        }
        self.copy_range(self.index + 1..colon.unwrap_or(start));
        let starts = std::iter::once(start).chain(arrows.iter().map(|arrow| arrow + 1));
        starts.zip(&arrows).for_each(|(start, &arrow)| self.condition(start..arrow));
        self.add(if is_class { "extends" } else { ":" });
        self.copy_range(arrows.last().map_or(start, |arrow| arrow + 1)..end);
        self.index = end - 1;
        self.region.part = if is_class { Part::Template } else { Part::Signature };
        self.skip_with();
        Ok(())
    }

    fn ends_head(&self, index: usize) -> bool {
        let (token, next) = (&self.tokens[index], &self.tokens[index + 1]);
        let is_name_colon = index == self.index + 2 && self.next().is_variable()
            || self.tokens[index - 1].is(")") && self.precedes_type(index + 1);
        match token.reserved() {
            "=" | "{" | ";" => true,
            "with" => next.gap != Gap::SameLine || next.is("{"),
            ":" => next.gap != Gap::SameLine && !is_name_colon,
            _ => {
                token.gap != Gap::SameLine
                    && token.can_begin_statement()
                    && self.tokens[index - 1].can_end_statement()
                    && !token.is("(")
            }
        }
    }

    /// Whether the line from `start` reads `Type =` or `Type with`, and so is no body.
    fn precedes_type(&self, start: usize) -> bool {
        let mut line = same_depth(self.tokens, start)
            .take_while(|&index| index == start || self.tokens[index].gap == Gap::SameLine);
        self.tokens[start].is_name() && line.any(|index| matches!(self.tokens[index].reserved(), "=" | "with"))
    }

    fn copy_range(&mut self, range: Range<usize>) {
        let mut follows_bound = false;
        for token in &self.tokens[range] {
            follows_bound |= token.is(":");
            let kind = if follows_bound && token.is_plain("as") { Kind::Reserved } else { token.kind };
            self.out.push(Token { kind, gap: if token.is_closer() { token.gap } else { Gap::SameLine }, ..*token });
        }
    }

    /// What stands before a `=>`: type parameters, or one `using` list.
    fn condition(&mut self, range: Range<usize>) {
        let first = &self.tokens[range.start];
        let is_bracketed = first.is_opener() && first.partner + 1 == range.end;
        if first.is("[") || is_bracketed && range.len() == 2 {
            return self.copy_range(range);
        }
        self.add("(");
        self.add("using");
        self.copy_range(if is_bracketed { range.start + 1..range.end - 1 } else { range });
        self.add(")");
    }

    fn skip_with(&mut self) {
        if self.next().is("with") {
            self.index += 1;
            let width = width_at(self.text, self.next());
            if !self.next().is("{") && width > self.current_width() {
                self.open_body(Delimiter::Indentation, width);
            }
        }
    }
}
