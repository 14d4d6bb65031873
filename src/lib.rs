//! Shows what the Scala blocks of an mdBook compile to, with no JVM.
//!
//! Each module knows only those above it in this table.
//!
//! | Module | Job |
//! |---|---|
//! | [`text`] | Interns strings. |
//! | [`classfile`] | Reads and writes JVM class files. |
//! | [`compiler`] | Turns Scala into the class files that scalac would write. |
//! | [`views`] | Prints trees and class files for a reader. |
//! | [`page`] | Makes the panel that a reader sees under a block. |
//! | [`scalac`] | Runs a real scalac, for those who ask for one. |
//! | [`book`] | Finds the blocks of a book, compiles them in chapter scope and checks the results. |
//! | [`cli`] | The commands. |

pub mod book;
pub mod classfile;
pub mod cli;
pub mod compiler;
#[cfg(test)]
mod layers;
pub mod page;
pub mod scalac;
pub mod text;
pub mod views;
