//! Leads from a chapter as we receive it back to the files that the author edits.
//!
//! mdBook has expanded `{{#include}}` by then, and other preprocessors may have changed lines. So we lay out the lines
//! of the chapter's file and of all that it includes, and align them with what we received.

use std::cell::OnceCell;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use similar::{Algorithm, DiffTag, capture_diff_slices};

use crate::book::mapped::lines_with_offsets;
use crate::book::report::{Document, Place};

/// As in mdBook.
const MAX_INCLUDE_DEPTH: usize = 10;

pub struct Origins<'a> {
    path: PathBuf,
    received: &'a str,
    /// For each received line, where its text ends and where that text is.
    lines: OnceCell<Vec<(usize, Place)>>,
}

impl<'a> Origins<'a> {
    pub fn new(path: &Path, received: &'a str) -> Self {
        Self { path: path.to_owned(), received, lines: OnceCell::new() }
    }

    pub fn place(&self, range: Range<usize>) -> Place {
        let lines = self.lines.get_or_init(|| self.align());
        let (end, line) = &lines[lines.partition_point(|(end, _)| *end < range.start).min(lines.len() - 1)];
        // Counting from the end of the line makes up for the indentation that an include gives to its first line.
        let start = line.range.end.saturating_sub(end.saturating_sub(range.start)).max(line.range.start);
        Place::new(&line.document, start..start + range.len())
    }

    fn align(&self) -> Vec<(usize, Place)> {
        let document = Document::read(&self.path).unwrap_or_else(|_| Document::new(&self.path, self.received));
        let mut written = vec![Place::new(&document, 0..0)];
        lay_out(&document, "", 0, &mut written);
        let received: Vec<(usize, &str)> = lines_with_offsets(self.received).collect();
        let old: Vec<&str> = written[1..].iter().map(|line| line.text().trim()).collect();
        let new: Vec<&str> = received.iter().map(|(_, line)| line.trim()).collect();
        let mut lines = Vec::with_capacity(new.len());
        for (tag, old, new) in capture_diff_slices(Algorithm::Myers, &old, &new).iter().map(|op| op.as_tag_tuple()) {
            for (index, (start, line)) in received[new].iter().enumerate() {
                let nearest = if tag == DiffTag::Insert { old.start } else { (old.start + index + 1).min(old.end) };
                lines.push((start + line.trim_end().len(), written[nearest].clone()));
            }
        }
        lines
    }
}

/// Adds the lines of `document` that an include's `selector` picks, with each include replaced by what it brings.
fn lay_out(document: &Arc<Document>, selector: &str, depth: usize, lines: &mut Vec<Place>) {
    let all: Vec<(usize, &str)> = lines_with_offsets(&document.text).collect();
    let picked = pick(&all, selector);
    for (start, line) in all.iter().take(picked.end).skip(picked.start) {
        match included_by(line, &document.path).filter(|_| depth < MAX_INCLUDE_DEPTH) {
            Some((included, selector)) => lay_out(&included, selector, depth + 1, lines),
            None => lines.push(Place::new(document, *start..start + line.trim_end().len())),
        }
    }
}

fn included_by<'a>(line: &'a str, including: &Path) -> Option<(Arc<Document>, &'a str)> {
    let (before, directive) = line.split_once("{{").filter(|(before, _)| !before.ends_with('\\'))?;
    let argument = directive.trim_start().strip_prefix("#include")?.split_once("}}")?.0.split_whitespace().next()?;
    let (path, selector) = argument.split_once(':').unwrap_or((argument, ""));
    let is_alone = !before.contains('`');
    Some((Document::read(&including.parent().filter(|_| is_alone)?.join(path)).ok()?, selector))
}

/// The indices of the lines that `2`, `2:`, `2:5`, `:5`, an anchor's name or nothing selects.
fn pick(lines: &[(usize, &str)], selector: &str) -> Range<usize> {
    let number = |text: &str| text.parse::<usize>().ok();
    let marked = |marker: &str| {
        let names = |rest: &str| {
            rest.trim_start().split(|c: char| !c.is_alphanumeric() && !"_-".contains(c)).next() == Some(selector)
        };
        lines.iter().position(|(_, line)| line.split_once(marker).is_some_and(|(_, rest)| names(rest)))
    };
    match (selector.split_once(':'), number(selector)) {
        (Some((first, last)), _) => number(first).unwrap_or(1).saturating_sub(1)..number(last).unwrap_or(lines.len()),
        _ if selector.is_empty() => 0..lines.len(),
        (None, Some(only)) => only.saturating_sub(1)..only,
        (None, None) => marked("ANCHOR:").map_or(0, |line| line + 1)..marked("ANCHOR_END:").unwrap_or(lines.len()),
    }
}
