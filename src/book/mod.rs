//! Everything about books: finding blocks, compiling them in their chapter's scope, and checking the results.

pub mod guard;
pub mod report;
pub mod version;
