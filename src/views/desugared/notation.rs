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
    type_lambda: ["({ type L", " = ", " })#L"],
};

const SCALA_3: Notation = Notation {
    wildcard_type: "?",
    wildcard_import: "*",
    rename: "as",
    intersection: " & ",
    splat: "*",
    using: "using ",
    type_lambda: ["", " =>> ", ""],
};

impl Notation {
    pub fn of(target: &Target) -> &'static Self {
        if target.syntax.legacy_constructs { &SCALA_2 } else { &SCALA_3 }
    }
}
