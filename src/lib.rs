//! Shows what the Scala blocks of an mdBook compile to, with no JVM.
//!
//! Each module knows only those above it in this table.
//!
//! | Module | Job |
//! |---|---|
//! | [`classfile`] | Reads and writes JVM class files. |
//! | [`compiler`] | Turns Scala into the class files that scalac would write. |
//! | [`views`] | Prints trees and class files for a reader. |

pub mod classfile;
pub mod compiler;
pub mod views;
