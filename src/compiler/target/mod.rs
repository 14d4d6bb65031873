//! The Scala releases that we reproduce, and every way in which they differ.
//!
//! A phase asks about the behaviour that it needs, never about a version number.

mod classes;
mod codegen;
mod front;
mod matching;
mod members;
mod scala_2_12;
mod scala_2_13;
mod scala_3;

pub use classes::*;
pub use codegen::*;
pub use front::*;
pub use matching::*;
pub use members::*;
pub use scala_2_12::SCALA_2_12;
pub use scala_2_13::SCALA_2_13;
pub use scala_3::SCALA_3;

#[derive(Debug, PartialEq, Eq)]
pub struct Target {
    /// The scalac release, such as `2.13.18`.
    pub release: &'static str,
    pub library: Library,
    pub syntax: Syntax,
    pub typing: Typing,
    pub checks: Checks,
    pub matching: Matching,
    pub members: Members,
    pub classes: Classes,
    pub codegen: Codegen,
}

impl Target {
    pub const ALL: [&Target; 3] = [&SCALA_2_12, &SCALA_2_13, &SCALA_3];
    pub const DEFAULT: &Target = &SCALA_2_13;
}
