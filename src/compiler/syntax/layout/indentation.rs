//! What the start of a line means: a new statement, the rest of the last one, or the start or end of a block.

use super::{Delimiter, Layout, Part, Region};
use crate::compiler::diagnostic::Result;
use crate::compiler::syntax::syntax_error;
use crate::compiler::syntax::token::{Gap, Kind, Token, is_operator_character};

/// The indentation of the line that a token is on.
pub(super) fn width_at(text: &str, token: &Token) -> usize {
    margin_at(text, token).len()
}

fn margin_at<'a>(text: &'a str, token: &Token) -> &'a str {
    let line = text[..token.span.start as usize].rsplit('\n').next().unwrap_or_default();
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

impl Layout<'_, '_> {
    /// The token before this one in the source, or at first the end of the file.
    pub(super) fn written_before(&self) -> &Token<'_> {
        &self.tokens[self.index.checked_sub(1).unwrap_or(self.tokens.len() - 1)]
    }

    /// Whether the tokens before this one are `new` and its parents.
    fn follows_new(&self) -> bool {
        let precedes_name = |at: usize| matches!(self.tokens[at].reserved(), "new" | "." | "with");
        let is_in_parents = |&at: &usize| {
            matches!(self.tokens[at].reserved(), ")" | "]" | "." | "with")
                || self.tokens[at].kind == Kind::Name && at.checked_sub(1).is_some_and(precedes_name)
        };
        let start = super::backwards(self.tokens, self.index).skip(1).find(|at| !is_in_parents(at));
        start.is_some_and(|at| self.tokens[at].is("new"))
    }

    pub(super) fn current_width(&self) -> usize {
        self.region.width.or_else(|| self.outer.iter().rev().find_map(|region| region.width)).unwrap_or_default()
    }

    /// Opens or closes blocks, and returns what the line break before this token now counts as.
    pub(super) fn begin_line(&mut self) -> Result<Gap> {
        let (token, width) = (self.token(), width_at(self.text, self.token()));
        let is_in_parentheses = matches!(self.region.delimiter, Delimiter::Parentheses | Delimiter::Condition);
        if self.region.width.is_none() {
            let is_first = self.out.len() == self.region.start && self.region.delimiter != Delimiter::Condition;
            self.region.width = Some(if is_in_parentheses && !is_first { self.current_width() } else { width });
        }
        self.compare_margins()?;
        if self.indent(width) {
            return Ok(token.gap);
        }
        let is_operator = self.is_leading_operator();
        self.outdent_to(width, is_operator)?;
        let is_argument = width > self.current_width()
            && token.is_opener()
            && token.kind != Kind::Interpolator
            && token.gap == Gap::LineBreak;
        if is_operator || is_argument {
            return Ok(Gap::SameLine);
        }
        let is_definition = !matches!(self.region.part, Part::Expression | Part::Import);
        let is_body = token.is("{") && (is_definition || token.gap == Gap::LineBreak && self.follows_new());
        let continues_signature =
            token.is("(") && is_definition || token.is_plain("derives") || self.region.part == Part::Pattern;
        if self.previous().can_end_statement()
            && token.can_begin_statement()
            && !is_body
            && !continues_signature
            && !is_in_parentheses
        {
            self.region.part = self.region.first_part;
        }
        Ok(match () {
            () if token.is_plain("derives") => Gap::SameLine,
            () if token.is("{") && !is_body && self.written_before().can_end_statement() => Gap::BlankLine,
            () => token.gap,
        })
    }

    /// Tabs and spaces have no common measure, so of two margins one must begin with the other.
    fn compare_margins(&mut self) -> Result<()> {
        let margin = margin_at(self.text, self.token());
        let is_first_line = self.out.len() == self.region.start;
        if let Some(known) = self.margins.get(&self.current_width()).filter(|_| !is_first_line)
            && !margin.starts_with(known)
            && !known.starts_with(margin)
        {
            let message = "this line and its block are indented with different mixtures of tabs and spaces";
            return Err(syntax_error(self.token().span, message));
        }
        self.margins.insert(margin.len(), margin);
        Ok(())
    }

    /// A line that ends a block must line up with an earlier one, unless it goes on with a dot or an operator.
    fn outdent_to(&mut self, width: usize, is_operator: bool) -> Result<()> {
        let mut has_outdented = false;
        while self.ends_region(width, is_operator) {
            has_outdented |= self.region.delimiter == Delimiter::Indentation;
            self.outdent();
        }
        let (token, own) = (self.token(), self.current_width());
        let is_strict = matches!(self.region.delimiter, Delimiter::File | Delimiter::Indentation);
        if width < own && matches!(self.region.delimiter, Delimiter::File | Delimiter::Braces) {
            self.region.width = Some(width);
        } else if width > own && !self.region.deeper_widths.contains(&width) {
            if has_outdented && is_strict && token.can_begin_statement() && !is_operator && !token.is_opener() {
                return Err(syntax_error(token.span, "this line's indentation matches that of no line before it"));
            }
            self.region.deeper_widths.push(width);
        }
        Ok(())
    }

    fn indent(&mut self, width: usize) -> bool {
        let (token, current) = (self.token(), self.current_width());
        let is_flush = width == current && token.is("case") && matches!(self.previous().reserved(), "match" | "catch");
        let continues_head =
            matches!(token.reserved(), "do" | "yield") || token.is("(") && self.region.part == Part::Extension;
        if !(self.may_indent && (width > current || is_flush)) || continues_head || token.is_closer() {
            return false;
        }
        let is_type = matches!(self.region.part, Part::Type | Part::Signature) || self.follows_self_type();
        let delimiter = if is_flush { Delimiter::FlushCases } else { Delimiter::Indentation };
        match is_type {
            true => self.enter(Region {
                width: Some(width),
                first_part: self.region.part,
                body_of: self.region.body_of,
                ..Region::new(Delimiter::SilentIndentation)
            }),
            false => self.open_body(delimiter, width),
        }
        true
    }

    fn follows_self_type(&self) -> bool {
        let statement = &self.out[self.region.start..];
        let is_header = statement.len() == 2 || statement.get(1).is_some_and(|second| second.is(":"));
        let is_one_line = || statement[1..].iter().all(|token| token.gap == Gap::SameLine);
        self.region.body_of != Part::Expression && self.previous().is("=>") && is_header && is_one_line()
    }

    pub(super) fn open_body(&mut self, delimiter: Delimiter, width: usize) {
        let body_of = std::mem::replace(&mut self.region.part, Part::Expression);
        self.add("{");
        self.enter(Region { width: Some(width), body_of, ..Region::new(delimiter) });
    }

    fn ends_region(&self, width: usize, is_operator: bool) -> bool {
        let (token, own) = (self.token(), self.current_width());
        let awaits_more = matches!(
            self.written_before().reserved(),
            "then" | "else" | "do" | "catch" | "finally" | "yield" | "match"
        );
        let outer = self.outer.iter().rev().find_map(|region| region.width).unwrap_or_default();
        match self.region.delimiter {
            _ if awaits_more || is_operator && width > outer && self.region.delimiter == Delimiter::Indentation => {
                false
            }
            Delimiter::FlushCases => width < own || width == own && !token.is("case"),
            Delimiter::RestOfLine => width <= own && !token.is_closer(),
            _ => self.region.is_indented() && width < own,
        }
    }

    pub(super) fn outdent(&mut self) {
        if self.leave().delimiter != Delimiter::SilentIndentation {
            self.add("}");
        }
    }

    /// An operator that begins a line, with a space and an operand after it, continues the line before.
    fn is_leading_operator(&self) -> bool {
        let (token, next) = (self.token(), self.next());
        let is_operator =
            token.kind == Kind::QuotedName || token.kind == Kind::Name && token.text.ends_with(is_operator_character);
        let is_spaced = next.span.start > token.span.end;
        let is_operand = next.can_begin_expression()
            && !(next.kind == Kind::Name
                && next.text.starts_with(is_operator_character)
                && !matches!(next.text, "-" | "+" | "!" | "~"));
        is_operator
            && is_spaced
            && is_operand
            && token.gap == Gap::LineBreak
            && self.written_before().can_end_statement()
    }

    /// A colon at the end of a line, or before `x =>` at the end of one, stands for a brace.
    pub(super) fn colon(&mut self) {
        let is_type_colon = matches!(self.region.part, Part::Signature | Part::Type | Part::Pattern);
        let is_self_type = self.region.start + 1 == self.out.len()
            && (self.region.body_of != Part::Expression || self.region.delimiter == Delimiter::Braces);
        let arrow = Some(self.next().partner + 1).filter(|&arrow| {
            self.next().gap == Gap::SameLine
                && self.tokens.get(arrow).is_some_and(|arrow| matches!(arrow.reserved(), "=>" | "?=>"))
        });
        let first = &self.tokens[arrow.filter(|_| !is_self_type).unwrap_or(self.index) + 1];
        if is_type_colon || first.gap == Gap::SameLine {
            return self.copy();
        }
        match width_at(self.text, first) {
            width if width > self.current_width() && first.kind != Kind::EndOfFile => {
                self.open_body(Delimiter::Indentation, width)
            }
            _ if first.is_plain("end") && self.region.part != Part::Expression => {}
            _ => self.copy(),
        }
    }

    pub(super) fn is_end_marker(&self) -> bool {
        let (token, name) = (self.token(), self.next());
        let is_name = name.is_name()
            || matches!(
                name.reserved(),
                "if" | "while" | "for" | "match" | "try" | "new" | "this" | "val" | "given" | "extension"
            );
        let ends_line = || {
            Some(&self.tokens[self.index + 2])
                .is_some_and(|after| after.gap != Gap::SameLine || after.kind == Kind::EndOfFile)
        };
        token.is_plain("end") && token.gap != Gap::SameLine && name.gap == Gap::SameLine && is_name && ends_line()
    }

    /// The marker counts as part of the statement that it ends.
    pub(super) fn end_marker(&mut self) {
        self.index += 1;
        let end = self.token().span.end;
        self.out.iter_mut().next_back().into_iter().for_each(|last| last.span.end = end);
    }
}
