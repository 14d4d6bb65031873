//! One listing, as the script receives it.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt::{self, Formatter};

use serde::Serialize;

use super::folds::{self, Plumbing};
use super::{Data, json};
use crate::views::{Line, Listing};

pub(super) struct Pane<'a> {
    /// Named only where two targets are compared.
    pub release: Option<&'a str>,
    pub rows: Vec<Row<'a>>,
}

pub(super) struct Row<'a> {
    pub line: &'a Line,
    /// The folded definition that this row belongs to.
    pub plumbing: Option<Plumbing<'a>>,
    /// Whether the compared target lacks this row.
    pub differs: bool,
}

/// The type `Marks` of `listing.js`.
#[derive(Serialize)]
struct Marks {
    source: Vec<u32>,
    notes: BTreeMap<usize, Vec<usize>>,
    folds: Vec<folds::Fold>,
    differs: Vec<usize>,
}

impl<'a> Pane<'a> {
    pub fn new(listing: &'a Listing, wrapper: Option<&str>) -> Self {
        Self { release: None, rows: folds::arrange(listing, wrapper) }
    }

    fn marks(&self) -> Marks {
        let rows = || self.rows.iter().enumerate();
        let notes = |row: &Row<'_>| row.line.notes.iter().map(|&note| note as usize).collect();
        Marks {
            source: self.rows.iter().map(|row| row.line.source_line.unwrap_or(0)).collect(),
            notes: rows().filter(|(_, row)| !row.line.notes.is_empty()).map(|(at, row)| (at, notes(row))).collect(),
            folds: folds::runs(&self.rows),
            differs: rows().filter(|(_, row)| row.differs).map(|(at, _)| at).collect(),
        }
    }
}

impl Row<'_> {
    /// A name in backticks can hold a tab, which would end the row.
    fn text(&self) -> Cow<'_, str> {
        let text = &self.line.text;
        if text.contains('\t') { text.replace('\t', " ").into() } else { text.into() }
    }

    pub fn is_blank(&self) -> bool {
        self.line.text.trim_ascii_end().is_empty()
    }
}

impl Pane<'_> {
    /// Only the first view is ever shown without the script. The others have tabs between their rows, since an
    /// escaped line break costs mdBook as much as a whole row.
    pub fn write(&self, f: &mut Formatter<'_>, is_first_view: bool) -> fmt::Result {
        if let Some(release) = self.release {
            write!(f, "<div class='ms-release'{}></div>", Data("release", release))?;
        }
        let text = self.rows.iter().map(Row::text).collect::<Vec<_>>().join(if is_first_view { "\n" } else { "\t" });
        write!(f, "<div class='ms-pane'{}{}></div>", Data("text", &text), Data("marks", &json(&self.marks())?))
    }
}
