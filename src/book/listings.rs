//! The views of a compiled block, less all that chapter scope added to its file.

use super::engine::{Output, Verdict};
use super::guard::guarded;
use super::mapped::Mapped;
use super::scope::Unit;
use crate::classfile::RawClass;
use crate::compiler::name;
use crate::compiler::source::LineIndex;
use crate::compiler::{Diagnostic, Span};
use crate::views::{self, ELIDED, Line, Listing, Note, View};

pub struct Listings<'a> {
    unit: &'a Unit,
    output: &'a Output,
    /// For each line of the unit, the line of the block that it came from.
    block_lines: Vec<Option<u32>>,
}

impl<'a> Listings<'a> {
    /// `fenced` is the block as the reader sees it.
    pub fn new(unit: &'a Unit, output: &'a Output, fenced: &Mapped) -> Self {
        let index = LineIndex::new(fenced.text());
        let block_line = |(start, line): (usize, &str)| {
            let origin = (start..start + line.len()).find_map(|offset| unit.code.origin(offset))?;
            Some(index.line(fenced.offset_of(origin)? as u32))
        };
        Self { unit, output, block_lines: unit.code.lines().map(block_line).collect() }
    }

    /// A real scalac gives us class files, and no trees.
    pub fn has(&self, view: View) -> bool {
        matches!(view, View::Java | View::Bytecode) || self.output.embedded().is_some()
    }

    pub fn render(&self, view: View) -> Verdict<Listing> {
        let mut listing = guarded(|| {
            let listing = match self.output.embedded().filter(|_| matches!(view, View::Desugared | View::Lowered)) {
                Some(compiled) => views::render(view, compiled).map(|listing| self.tidy_trees(listing)),
                None => views::render_classes(view, &self.own_classes()),
            };
            listing.map_err(|error| vec![Diagnostic::bug(Span::default(), format_args!("{error:#}"))])
        })?;
        listing.lines.iter_mut().for_each(|line| line.source_line = self.block_line(line));
        Ok(listing)
    }

    fn block_line(&self, line: &Line) -> Option<u32> {
        *self.block_lines.get(line.source_line?.checked_sub(1)? as usize)?
    }

    /// The author's classes in the author's order, and then the wrapper.
    fn own_classes(&self) -> Vec<RawClass> {
        let mut classes: Vec<RawClass> =
            self.output.classes().iter().filter(|class| !self.is_borrowed(&class.name)).cloned().collect();
        classes.sort_by_cached_key(|class| belonging(&class.name, &self.unit.own_classes).unwrap_or(usize::MAX));
        classes
    }

    fn is_borrowed(&self, class: &str) -> bool {
        !self.unit.borrowed_classes.is_empty() && belonging(class, &self.unit.borrowed_classes).is_some()
    }

    fn tidy_trees(&self, mut listing: Listing) -> Listing {
        if self.unit.code.text().contains(ELIDED) {
            listing.lines.iter_mut().for_each(show_elision);
        }
        let is_ours = |line: &Line| line.text.starts_with("import ") && self.block_line(line).is_none();
        let mut keep: Vec<bool> = listing.lines.iter().map(|line| !is_ours(line)).collect();
        for borrowed in listing.definitions.iter().filter(|it| self.is_borrowed(&it.class)) {
            keep[borrowed.lines.clone()].fill(false);
        }
        if keep.contains(&false) { listing.retain(keep) } else { listing }
    }
}

/// Which of these top-level names a class is, or is nested in.
fn belonging(class: &str, names: &[String]) -> Option<usize> {
    let class = name::decode(class);
    names.iter().position(|name| {
        class.strip_prefix(name.as_str()).is_some_and(|rest| rest.is_empty() || rest.starts_with(['$', '.']))
    })
}

/// Puts `…` back where we had to give the compiler a body.
fn show_elision(line: &mut Line) {
    let Some((before, after)) = line.text.split_once(ELIDED) else { return };
    if let Some(start) = before.rfind("throw ") {
        line.text = format!("{}…{}", &before[..start], after.trim_start_matches("\")"));
        line.notes.push(Note::Elided);
    }
}
