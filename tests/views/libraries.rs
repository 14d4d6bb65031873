//! Both views of every class in the Scala library.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use mdbook_scala::classfile::{self, RawClass};
use mdbook_scala::compiler::Target;
use mdbook_scala::views::{self, Note, View};

use crate::jvm::{library, output};

fn libraries() -> impl Iterator<Item = (PathBuf, Vec<RawClass>)> {
    Target::ALL.into_iter().map(|target| {
        let jar = library(target.release);
        let classes = classfile::read_classes(&fs::read(&jar).unwrap()).unwrap();
        assert!(classes.len() > 2500);
        (jar, classes)
    })
}

/// A line of javap's without its pool number, and with one space before its comment.
fn without_pool_number(line: &str) -> String {
    let Some((code, comment)) = line.split_once(" // ") else { return line.to_owned() };
    let (instruction, operands) = code.split_once('#').unwrap_or((code, ""));
    let count = operands.split_once(',').map_or("", |(_, count)| count.trim());
    format!("{} // {comment}", format!("{instruction}{count}").trim_end())
}

#[test]
#[ignore = "needs a JDK and Maven"]
fn bytecode_is_what_javap_prints() {
    for (jar, classes) in libraries() {
        let mut javap = Command::new("javap");
        javap.args(["-J-Dfile.encoding=UTF-8", "-J-Dstdout.encoding=UTF-8", "-p", "-c", "-s", "-classpath"]).arg(jar);
        let expected = output(javap.args(classes.iter().map(|class| &class.name)));
        let expected: Vec<_> = expected.lines().filter(|line| !line.starts_with("Compiled from")).collect();
        let found = views::render_classes(View::Bytecode, &classes).unwrap();
        for (expected, found) in expected.iter().zip(&found.lines) {
            assert_eq!(without_pool_number(expected), without_pool_number(&found.text));
        }
        assert_eq!(expected.len(), found.lines.len());
    }
}

#[test]
#[ignore = "needs Maven"]
fn every_method_is_structured() {
    for (_, classes) in libraries() {
        let listing = views::render_classes(View::Java, &classes).unwrap();
        let members = listing.definitions.iter().filter(|it| it.member.is_some() && !it.class.is_empty());
        let count = |class: &RawClass| class.parse().map(|it| it.fields().len() + it.methods().len()).unwrap();
        assert_eq!(members.clone().count(), classes.iter().map(count).sum::<usize>());
        for member in members {
            let mut notes = listing.lines[member.lines.clone()].iter().flat_map(|line| &line.notes);
            assert!(notes.all(|note| *note != Note::Unstructured), "{member:?}");
        }
    }
}
