//! Messages for the author, in rustc's style.

use std::collections::BTreeMap;
use std::io::{self, IsTerminal};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{env, fs};

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use similar::TextDiff;

use super::mapped::line_start;
use super::spelling::name_of;
use crate::compiler::Diagnostic;
use crate::compiler::source::LineIndex;

/// A diff is cut off after this many lines.
const MAX_DIFF_LINES: usize = 80;

/// A file as its author sees it.
#[derive(Debug)]
pub struct Document {
    /// Empty for text that is no file.
    pub path: PathBuf,
    pub text: String,
    lines: LineIndex,
}

impl Document {
    pub fn new(path: impl Into<PathBuf>, text: &str) -> Arc<Self> {
        let text = text.trim_start_matches('\u{feff}');
        Arc::new(Self { path: path.into(), text: text.to_owned(), lines: LineIndex::new(text) })
    }

    pub fn read(path: &Path) -> io::Result<Arc<Self>> {
        Ok(Self::new(path, &fs::read_to_string(path)?))
    }
}

#[derive(Clone, Debug)]
pub struct Place {
    pub document: Arc<Document>,
    pub range: Range<usize>,
}

impl Place {
    /// Cuts `range` down to its first line, and to whole characters of the document.
    pub fn new(document: &Arc<Document>, range: Range<usize>) -> Self {
        let text = &document.text;
        let start = text.floor_char_boundary(range.start);
        let end = text.floor_char_boundary(range.end).max(start);
        let end = text[start..end].find(['\r', '\n']).map_or(end, |length| start + length);
        Self { document: Arc::clone(document), range: start..end }
    }

    pub fn text(&self) -> &str {
        &self.document.text[self.range.clone()]
    }

    /// Counted from 1.
    pub fn line(&self) -> u32 {
        self.document.lines.line(self.range.start as u32)
    }

    /// Counted from 1, in characters.
    pub fn column(&self) -> usize {
        let text = &self.document.text;
        text[line_start(text, self.range.start)..self.range.start].chars().count() + 1
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
    Note,
}

#[derive(Clone, Debug)]
pub struct Problem {
    pub code: Option<&'static str>,
    pub message: String,
    pub place: Option<Place>,
    pub hint: Option<String>,
}

impl Problem {
    pub fn new(message: impl Into<String>) -> Self {
        Self { code: None, message: message.into(), place: None, hint: None }
    }

    pub fn at(place: Place, message: impl Into<String>) -> Self {
        Self { place: Some(place), ..Self::new(message) }
    }

    pub fn from_diagnostic(diagnostic: &Diagnostic, place: Place) -> Self {
        let Diagnostic { code, message, hint, .. } = diagnostic;
        Self { code: Some(code), message: message.clone(), place: Some(place), hint: hint.clone() }
    }

    pub fn print(&self, severity: Severity) {
        let coloured = io::stderr().is_terminal() && env::var_os("NO_COLOR").is_none();
        let renderer = if coloured { Renderer::styled() } else { Renderer::plain() };
        eprintln!("{}\n", renderer.render(&[self.group(severity)]));
    }

    pub fn to_plain_text(&self) -> String {
        Renderer::plain().render(&[self.group(Severity::Error)])
    }

    fn group(&self, severity: Severity) -> Group<'_> {
        let level = match severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Note => Level::NOTE,
        };
        let (headline, details) = self.message.split_once('\n').unzip();
        let title = level.primary_title(headline.unwrap_or(&self.message));
        let snippet = self.place.as_ref().map(|Place { document, range }| {
            let path = Some(portable(&document.path)).filter(|path| !path.is_empty());
            let source = Snippet::source(&document.text).path(path);
            source.annotation(AnnotationKind::Primary.span(range.clone()))
        });
        Group::with_title(self.code.into_iter().fold(title, |title, code| title.id(code)))
            .elements(snippet)
            .elements(details.map(|details| Level::NOTE.message(details)))
            .elements(self.hint.as_ref().map(|hint| Level::HELP.message(hint)))
    }
}

/// From the current folder where that is possible, and with `/` on every platform.
pub fn portable(path: &Path) -> String {
    let relative = env::current_dir().ok().and_then(|here| path.strip_prefix(here).ok()).unwrap_or(path);
    let plain: PathBuf = relative.strip_prefix(".").unwrap_or(relative).components().collect();
    plain.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

pub fn diff(old: &str, new: &str, [old_name, new_name]: [&str; 2]) -> String {
    let unified = TextDiff::from_lines(old, new).unified_diff().header(old_name, new_name).to_string();
    let mut lines = unified.lines();
    let shown = lines.by_ref().take(MAX_DIFF_LINES).collect::<Vec<_>>().join("\n");
    match lines.count() {
        0 => shown,
        more => format!("{shown}\n(and {more} more lines)"),
    }
}

/// Such as "12 blocks (9 compiled, 3 fragment)".
pub fn tally<T: clap::ValueEnum + Ord>(kinds: impl Iterator<Item = T>) -> String {
    let mut counts: BTreeMap<T, usize> = BTreeMap::new();
    kinds.for_each(|kind| *counts.entry(kind).or_default() += 1);
    let parts: Vec<String> = counts.iter().map(|(kind, count)| format!("{count} {}", name_of(kind))).collect();
    match counts.values().sum::<usize>() {
        0 => "no Scala blocks".to_owned(),
        1 => format!("1 block ({})", parts.join(", ")),
        total => format!("{total} blocks ({})", parts.join(", ")),
    }
}
