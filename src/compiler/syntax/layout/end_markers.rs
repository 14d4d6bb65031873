//! `end` must name the statement that begins above it, at its own indentation.

use super::Layout;
use super::indentation::width_at;
use crate::compiler::diagnostic::Result;
use crate::compiler::syntax::syntax_error;
use crate::compiler::syntax::token::{Gap, Token};

impl Layout<'_, '_> {
    /// A marker with nothing at its own indentation is let pass.
    pub(super) fn check_end_marker(&self) -> Result<()> {
        let (width, word) = (width_at(self.text, self.token()), self.next());
        let starts = (0..self.index).rev().filter(|&index| index == 0 || self.tokens[index].gap != Gap::SameLine);
        let mut lines = starts.map(|index| (index, width_at(self.text, &self.tokens[index])));
        let found = lines.find(|&(index, own)| own < width || own == width && !continues(&self.tokens[index..]));
        let Some((start, _)) = found.filter(|&(_, own)| own == width) else { return Ok(()) };
        let statement = &self.tokens[start..self.index];
        let first_line = statement.iter().skip(1).take_while(|token| token.gap == Gap::SameLine).count() + 1;
        let candidates =
            if word.is_name() && !word.is_plain("extension") { &statement[..first_line] } else { statement };
        if !statement[0].is_plain("end") && candidates.iter().any(|token| token.text == word.text) {
            return Ok(());
        }
        Err(syntax_error(word.span, format!("`end {}` does not match the statement that it ends", word.text)))
    }
}

/// Whether a line carries on the statement before it.
fn continues(line: &[Token]) -> bool {
    let is_case = line[0].is("case") && !matches!(line[1].reserved(), "class" | "object");
    let words =
        ["then", "else", "do", "yield", "catch", "finally", "match", "extends", "with", "=", ":", ".", "(", "{", ";"];
    is_case || line[0].is_closer() || line[0].is_plain("derives") || words.contains(&line[0].reserved())
}
