//! Finds the cases in the Markdown lessons.

use std::path::{Path, PathBuf};
use std::{env, fs};

use mdbook_scala::compiler::Target;
use mdbook_scala::compiler::source::LineIndex;
use mdbook_scala::compiler::target::SCALA_3;
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};
use sha2::{Digest, Sha256};
use walkdir::WalkDir;

pub fn is_scala_3(target: &Target) -> bool {
    target.release == SCALA_3.release
}

pub struct Lesson {
    pub path: PathBuf,
    pub cases: Vec<Case>,
}

pub struct Case {
    /// The file, the fence's line and the heading above it.
    pub name: String,
    pub heading: String,
    pub source: String,
    attributes: Vec<(String, String)>,
    /// Whether the lesson is in a folder named `scala3`.
    is_on_scala_3: bool,
}

/// The lessons that have a case whose name contains the text of `CASES`.
pub fn selected() -> Vec<Lesson> {
    let paths = WalkDir::new("tests/cases").sort_by_file_name().into_iter().map(|entry| entry.unwrap().into_path());
    let lessons = paths.filter(|path| path.extension().is_some_and(|it| it == "md") && !path.ends_with("README.md"));
    let lessons: Vec<_> = lessons.map(|path| Lesson::read(&path)).filter(|it| it.selected().next().is_some()).collect();
    assert!(!lessons.is_empty(), "CASES selects no case");
    lessons
}

impl Lesson {
    fn read(path: &Path) -> Self {
        let text = fs::read_to_string(path).unwrap();
        let lines = LineIndex::new(&text);
        let (mut cases, mut heading) = (Vec::new(), "");
        let is_on_scala_3 = path.iter().any(|part| part == "scala3");
        let mut events = Parser::new(&text).into_offset_iter();
        while let Some((event, range)) = events.next() {
            match event {
                Event::Start(Tag::Heading { .. }) => heading = text[range].trim_start_matches('#').trim(),
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) if info.starts_with("scala") => {
                    let name = format!("{}:{} {heading}", path.display(), lines.line(range.start as u32));
                    let texts = events.by_ref().map_while(|(event, _)| match event {
                        Event::Text(text) => Some(text.into_string()),
                        _ => None,
                    });
                    let attributes = attributes(&info["scala".len()..], &name);
                    cases.push(Case {
                        name,
                        heading: heading.to_owned(),
                        source: texts.collect(),
                        attributes,
                        is_on_scala_3,
                    });
                }
                _ => {}
            }
        }
        Self { path: path.to_owned(), cases }
    }

    pub fn selected(&self) -> impl Iterator<Item = &Case> {
        let filter = env::var("CASES").unwrap_or_default();
        self.cases.iter().filter(move |case| case.name.contains(&filter))
    }
}

fn attributes(info: &str, name: &str) -> Vec<(String, String)> {
    let attributes = info.split(',').map(str::trim).filter(|it| !it.is_empty()).map(|attribute| {
        let (key, value) = attribute.split_once('=').unwrap_or((attribute, ""));
        let names_a_target =
            value.split('+').all(|version| Target::ALL.iter().any(|it| it.release.starts_with(version)));
        let is_known =
            key == "unsupported" || ["only", "also", "compile_fail", "lowered"].contains(&key) && names_a_target;
        assert!(is_known, "{name}: unknown attribute `{attribute}`");
        (key.to_owned(), value.to_owned())
    });
    attributes.collect()
}

impl Case {
    pub fn targets(&self) -> impl Iterator<Item = &'static Target> {
        Target::ALL.into_iter().filter(|target| match self.value("only") {
            Some(_) => self.has("only", target),
            None => is_scala_3(target) == self.is_on_scala_3 || self.has("also", target),
        })
    }

    pub fn value(&self, key: &str) -> Option<&str> {
        self.attributes.iter().find(|(it, _)| it == key).map(|(_, value)| value.as_str())
    }

    /// Whether the attribute is there, for all targets or for this one.
    pub fn has(&self, key: &str, target: &Target) -> bool {
        self.value(key).is_some_and(|versions| versions.split('+').any(|version| target.release.starts_with(version)))
    }

    /// Changes with everything that the reference depends on.
    pub fn fingerprint(&self) -> String {
        let mut hash = Sha256::new_with_prefix(&self.source);
        self.attributes.iter().for_each(|(key, value)| hash.update(format!(",{key}={value}")));
        hash.finalize()[..4].iter().map(|byte| format!("{byte:02x}")).collect()
    }
}
