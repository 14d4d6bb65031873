//! One block with no book around it.

use anyhow::Result;

use super::engine::{Compiler, Embedded, Verdict};
use super::listings::Listings;
use super::mapped::Mapped;
use super::scope::{Attempt, Scope};
use super::snippet::scala_in;
use crate::compiler::{Diagnostic, Span};
use crate::views::{Listing, View};

/// The spans of the errors count in `text`.
pub fn show(embedded: Embedded, text: &str, view: View) -> Result<Verdict<Listing>> {
    let (fenced, target) = (Mapped::new(text, 0), embedded.target);
    Ok(match Scope::new(Compiler::Embedded(embedded), target).add(&scala_in(&fenced, None))? {
        Attempt::Compiled(unit, output) => Listings::new(&unit, &output, &fenced).render(view),
        Attempt::Failed(unit, errors) => Err(errors.into_iter().map(|error| in_block(error, &unit.code)).collect()),
        Attempt::Fragment(reason) => {
            Err(vec![Diagnostic::error("fragment", Span::default(), format!("this is a fragment: {reason}"))])
        }
    })
}

fn in_block(error: Diagnostic, unit: &Mapped) -> Diagnostic {
    let range = unit.origin_of_span(error.span).unwrap_or_default();
    let (start, end) = (range.start as u32, range.end as u32);
    Diagnostic { span: Span { file: 0, start, end, point: start }, ..error }
}
