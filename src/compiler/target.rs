//! The Scala releases that we reproduce, and every way in which they differ.
//!
//! A phase asks about the behaviour that it needs, never about a version number.

#[derive(Debug, PartialEq, Eq)]
pub struct Target {
    /// The scalac release, such as `2.13.18`.
    pub release: &'static str,
    pub syntax: Syntax,
    pub typing: Typing,
    pub checks: Checks,
    pub matching: Matching,
    pub members: Members,
    pub classes: Classes,
    pub codegen: Codegen,
}

/// What the parser accepts, and what it expands sugar into.
#[derive(Debug, PartialEq, Eq)]
pub struct Syntax {}

/// What the typer infers and inserts.
#[derive(Debug, PartialEq, Eq)]
pub struct Typing {}

/// What is rejected after typing.
#[derive(Debug, PartialEq, Eq)]
pub struct Checks {}

/// How case classes, matches and interpolated strings are expanded.
#[derive(Debug, PartialEq, Eq)]
pub struct Matching {}

/// How members are lowered, up to erasure.
#[derive(Debug, PartialEq, Eq)]
pub struct Members {}

/// How classes and functions are lowered, after erasure.
#[derive(Debug, PartialEq, Eq)]
pub struct Classes {}

/// Which instructions are chosen.
#[derive(Debug, PartialEq, Eq)]
pub struct Codegen {}

pub static SCALA_2_12: Target = Target {
    release: "2.12.21",
    // How source is read.
    syntax: Syntax {},
    // How it is typed.
    typing: Typing {},
    // What is then rejected.
    checks: Checks {},
    // How matches are expanded.
    matching: Matching {},
    // How members are lowered.
    members: Members {},
    // How classes are lowered.
    classes: Classes {},
    // How code is emitted.
    codegen: Codegen {},
};

pub static SCALA_2_13: Target = Target {
    release: "2.13.18",
    // How source is read.
    syntax: Syntax {},
    // How it is typed.
    typing: Typing {},
    // What is then rejected.
    checks: Checks {},
    // How matches are expanded.
    matching: Matching {},
    // How members are lowered.
    members: Members {},
    // How classes are lowered.
    classes: Classes {},
    // How code is emitted.
    codegen: Codegen {},
};

impl Target {
    pub const ALL: [&Target; 2] = [&SCALA_2_12, &SCALA_2_13];
    pub const DEFAULT: &Target = &SCALA_2_13;
}
