//! The reader's page: the panel under a block. It knows listings, and nothing of Markdown or of the compiler.
//!
//! A panel is an empty element whose attributes hold the text. mdBook neither highlights nor indexes attributes, so
//! builds stay quick and the search index does not grow. The styles show the first view as it is, and the script
//! turns it into tabs.

mod assets;
mod compare;
mod folds;
mod pane;
#[cfg(test)]
mod tests;

pub use assets::assets;

use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};

use crate::views::{Listing, View};
use pane::Pane;

/// What stands under a block. It displays as HTML on a single line, which must directly follow the block.
pub enum Panel<'a> {
    Views(Views<'a>),
    /// The error of a `compile_fail` block, as plain text.
    Rejected {
        release: &'a str,
        error: &'a str,
    },
    /// Why a block has no views, as plain text. This is for the author's eyes, under `mdbook serve`.
    Skipped {
        reason: &'a str,
    },
}

pub struct Views<'a> {
    pub main: Output<'a>,
    /// The target of `compare=`.
    pub compared: Option<Output<'a>>,
    /// The name of the object that we put around the block's loose statements.
    pub wrapper: Option<&'a str>,
    /// Whether the panel starts closed.
    pub collapsed: bool,
}

/// What one target made of a block.
#[derive(Clone, Copy)]
pub struct Output<'a> {
    /// Such as `2.13.18`.
    pub release: &'a str,
    /// In the order of the tabs. Each `source_line` counts in the block as the author wrote it, hidden lines included.
    pub listings: &'a [(View, Listing)],
}

impl Display for Panel<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Views(views) => views.fmt(f),
            Self::Rejected { release, error } => {
                message(f, "ms-rejected", &format!("Does not compile · Scala {release}"), error)
            }
            Self::Skipped { reason } => message(f, "ms-skipped", "No views · shown only under mdbook serve", reason),
        }
    }
}

fn message(f: &mut Formatter<'_>, kind: &str, title: &str, text: &str) -> fmt::Result {
    write!(f, "<div class='mdbook-scala {kind}'{}>", Data("title", title))?;
    write!(f, "<div class='ms-message'{}></div></div>", Data("text", text.trim_end()))
}

impl Display for Views<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let also = self.compared.map(|compared| format!(" and {}", compared.release)).unwrap_or_default();
        let title = format!("After compilation · Scala {}{also}", self.main.release);
        write!(f, "<div class='mdbook-scala'{}{}", Data("title", &title), Data("notes", &json(&self.notes())?))?;
        if let Some(wrapper) = self.wrapper {
            Data("wrapper", wrapper).fmt(f)?;
        }
        f.write_str(if self.collapsed { " data-collapsed>" } else { ">" })?;
        for (index, (view, listing)) in self.main.listings.iter().enumerate() {
            write!(f, "<div class='ms-view'{}>", Data("view", &format!("{view:?}")))?;
            self.panes(*view, listing).iter().try_for_each(|pane| pane.write(f, index == 0))?;
            f.write_str("</div>")?;
        }
        f.write_str("</div>")
    }
}

impl<'a> Views<'a> {
    fn panes(&self, view: View, listing: &'a Listing) -> Vec<Pane<'a>> {
        let mut main = Pane::new(listing, self.wrapper);
        let Some((release, other)) = self.compared.and_then(|it| Some((it.release, it.listing(view)?))) else {
            return vec![main];
        };
        let mut other = Pane::new(other, self.wrapper);
        compare::mark_differences(view, &mut main.rows, &mut other.rows);
        (main.release, other.release) = (Some(self.main.release), Some(release));
        // The older release comes first, as in a diff.
        if self.main.release <= release { vec![main, other] } else { vec![other, main] }
    }

    /// The wording of each note that the listings refer to by number.
    fn notes(&self) -> BTreeMap<usize, [&'static str; 2]> {
        let listings = self.compared.iter().chain([&self.main]).flat_map(|output| output.listings);
        let notes = listings.flat_map(|(_, listing)| &listing.lines).flat_map(|line| &line.notes);
        notes.map(|&note| (note as usize, [note.title(), note.text()])).collect()
    }
}

impl<'a> Output<'a> {
    fn listing(self, view: View) -> Option<&'a Listing> {
        self.listings.iter().find(|(it, _)| *it == view).map(|(_, listing)| listing)
    }
}

/// A `data-` attribute. Line breaks are escaped too, since Markdown ends raw HTML at a blank line.
struct Data<'a>(&'static str, &'a str);

impl Display for Data<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let value = html_escape::encode_single_quoted_attribute(self.1).replace('\n', "&#10;").replace('\r', "&#13;");
        write!(f, " data-{}='{value}'", self.0)
    }
}

fn json(value: &impl serde::Serialize) -> Result<String, fmt::Error> {
    serde_json::to_string(value).map_err(|_| fmt::Error)
}
