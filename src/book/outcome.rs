//! What becomes of each block of a chapter.

use serde::Serialize;

use super::report::Problem;
use crate::views::{Listing, View};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Compiled,
    Ignored,
    Fragment,
    /// It failed, as its author declared.
    Rejected,
    Error,
    Unsupported,
}

impl Status {
    pub fn is_failure(self) -> bool {
        matches!(self, Self::Error | Self::Unsupported)
    }
}

/// One block under one version.
pub struct Outcome {
    /// Such as `2.13.18`.
    pub release: String,
    pub status: Status,
    /// Why it did not compile.
    pub problems: Vec<Problem>,
    pub listings: Vec<(View, Listing)>,
    pub wrapper: Option<String>,
    /// The errors of a rejected block, as the reader sees them.
    pub rejection: String,
}

impl Outcome {
    pub(super) fn new(release: &str, status: Status, problems: Vec<Problem>) -> Self {
        Self {
            release: release.to_owned(),
            status,
            problems,
            listings: Vec::new(),
            wrapper: None,
            rejection: String::new(),
        }
    }

    pub fn message(&self) -> &str {
        self.problems.first().map_or("", |problem| &problem.message)
    }
}
