//! The spellings that differ between Scala 2 and Scala 3.

use crate::compiler::Target;

pub(super) struct Notation {
    pub wildcard_type: &'static str,
    pub wildcard_import: &'static str,
    pub rename: &'static str,
    pub intersection: &'static str,
    pub splat: &'static str,
    /// What begins a list of implicit arguments.
    pub using: &'static str,
    /// Whether source can call `f$default$1`, and the setter of a private variable.
    pub calls_generated_members: bool,
    /// What stands before a type function's parameters, after them, and after its body.
    pub type_lambda: [&'static str; 3],
}

const SCALA_2: Notation = Notation {
    wildcard_type: "_",
    wildcard_import: "_",
    rename: "=>",
    intersection: " with ",
    splat: ": _*",
    using: "",
    calls_generated_members: true,
    type_lambda: ["({ type L", " = ", " })#L"],
};

const SCALA_3: Notation = Notation {
    wildcard_type: "?",
    wildcard_import: "*",
    rename: "as",
    intersection: " & ",
    splat: "*",
    using: "using ",
    calls_generated_members: false,
    type_lambda: ["", " =>> ", ""],
};

impl Notation {
    pub fn of(target: &Target) -> &'static Self {
        if target.syntax.legacy_constructs { &SCALA_2 } else { &SCALA_3 }
    }
}
