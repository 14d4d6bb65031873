//! Keeps each folder from knowing what the architecture says that it does not know.

use std::fs;
use std::path::Path;

use walkdir::WalkDir;

/// Each may use only those before it.
const LAYERS: [&str; 8] = ["text", "classfile", "compiler", "views", "page", "scalac", "book", "cli"];
const OUTSIDE: &str = "std::fs std::env std::process";

/// A path within `src`, and the modules that nothing under it may name.
const FORBIDDEN: [(&str, &str); 14] = [
    ("classfile", OUTSIDE),
    ("compiler", OUTSIDE),
    ("views", OUTSIDE),
    ("page", OUTSIDE),
    ("page", "crate::compiler crate::classfile"),
    ("views/java", "crate::compiler"),
    ("views/bytecode.rs", "crate::compiler"),
    ("compiler/syntax", "compiler::typer compiler::symbols compiler::types compiler::tree"),
    ("compiler/symbols", "compiler::syntax compiler::tree compiler::typer compiler::lower"),
    ("compiler/types", "compiler::syntax compiler::tree compiler::typer compiler::lower"),
    ("compiler/typer", "compiler::checks compiler::lower compiler::codegen"),
    ("compiler/checks", "compiler::inlining compiler::lower compiler::codegen"),
    ("compiler/lower", "compiler::typer compiler::checks compiler::codegen"),
    ("compiler/codegen", "compiler::syntax compiler::typer compiler::lower"),
];

/// The files under `path` that name `module`.
fn users(path: &str, module: &str) -> Vec<String> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let files = WalkDir::new(root.join(path)).into_iter().map(|entry| entry.unwrap().into_path());
    let names_it = |text: String| {
        let ends_there = |(at, _)| !text[at + module.len()..].starts_with(char::is_alphanumeric);
        text.match_indices(module).any(ends_there)
    };
    files
        .filter(|file| file.extension().is_some_and(|it| it == "rs") && names_it(fs::read_to_string(file).unwrap()))
        .map(|file| format!("{} uses {module}", file.strip_prefix(&root).unwrap().display()))
        .collect()
}

#[test]
fn no_import_runs_against_the_pipeline() {
    let mut found = Vec::new();
    for (index, layer) in LAYERS.into_iter().enumerate().skip(1) {
        found.extend(LAYERS[index + 1..].iter().flat_map(|later| users(layer, &format!("crate::{later}"))));
    }
    for (path, modules) in FORBIDDEN {
        found.extend(modules.split_whitespace().flat_map(|module| users(path, module)));
    }
    assert_eq!(found, [""; 0]);
    assert_eq!(users("compiler", "tree_sitter").len(), 1, "only the parser sees tree-sitter");
}
