//! Messages for the author, in rustc's style.

use std::io::{IsTerminal, stderr};
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use crate::compiler::Diagnostic;

/// A file as its author sees it.
#[derive(Debug, PartialEq, Eq)]
pub struct Document {
    pub path: PathBuf,
    pub text: String,
}

impl Document {
    pub fn new(path: impl Into<PathBuf>, text: impl Into<String>) -> Arc<Self> {
        Arc::new(Self { path: path.into(), text: text.into() })
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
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
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
    Note,
}

#[derive(Clone, Debug, PartialEq, Eq)]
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

    pub fn from_diagnostic(diagnostic: &Diagnostic, place: Place) -> Self {
        let Diagnostic { code, message, hint, .. } = diagnostic;
        Self { code: Some(code), message: message.clone(), place: Some(place), hint: hint.clone() }
    }

    pub fn print(&self, severity: Severity) {
        let coloured = stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none();
        let renderer = if coloured { Renderer::styled() } else { Renderer::plain() };
        eprintln!("{}\n", renderer.render(&[self.group(severity)]));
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
            let source = Snippet::source(&document.text).path(document.path.to_string_lossy());
            source.annotation(AnnotationKind::Primary.span(range.clone()))
        });
        Group::with_title(self.code.into_iter().fold(title, |title, code| title.id(code)))
            .elements(snippet)
            .elements(details.map(|details| Level::NOTE.message(details)))
            .elements(self.hint.as_ref().map(|hint| Level::HELP.message(hint)))
    }
}
