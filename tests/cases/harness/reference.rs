//! What real scalac made of a lesson, in a `.ref` file beside it.
//!
//! A case opens with `== FINGERPRINT HEADING`. Each line after that starts with the releases that it holds for, or with
//! `*` for all, and gives a class, a member with its instructions, an error, or a line of `scalac -print`.

use std::collections::HashMap;
use std::fmt::Write;
use std::fs;

use mdbook_scala::classfile::{RawClass, comparable};
use mdbook_scala::compiler::Target;
use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::lesson::{Case, Lesson};

/// Starts a line with one of scalac's errors; its line number follows.
pub const ERROR: &str = "error on line ";
/// Starts a line of `scalac -print`.
pub const PRINT: &str = "print ";
/// Stands between the instructions of a method.
pub const SEPARATOR: &str = " | ";

/// The lines that each release gives for one case.
pub type Answer = Vec<(&'static str, Vec<String>)>;

/// The text of each case, by its fingerprint.
pub struct Reference(HashMap<String, String>);

impl Reference {
    pub fn read(lesson: &Lesson) -> Self {
        let text = fs::read_to_string(lesson.path.with_extension("ref")).unwrap_or_default();
        let sections = text.split("\n== ").skip(1).filter_map(|section| {
            let (header, body) = section.split_once('\n')?;
            Some((header.split(' ').next()?.to_owned(), body.to_owned()))
        });
        Self(sections.collect())
    }

    pub fn write(&self, lesson: &Lesson) {
        let mut text = "Recorded from real scalac. Do not edit.\n".to_owned();
        for case in &lesson.cases {
            if let Some(body) = self.0.get(&case.fingerprint()) {
                write!(text, "\n== {} {}\n{body}", case.fingerprint(), case.heading).unwrap();
            }
        }
        fs::write(lesson.path.with_extension("ref"), text).unwrap();
    }

    pub fn get(&self, case: &Case, target: &Target) -> Option<Vec<&str>> {
        let lines = self.0.get(&case.fingerprint())?.lines().filter_map(|line| line.split_once(' '));
        let holds = |releases: &str| releases == "*" || releases.split(',').any(|release| release == target.release);
        Some(lines.filter(|(releases, _)| holds(releases)).map(|(_, line)| line).collect())
    }

    pub fn set(&mut self, case: &Case, answer: Answer) {
        let merged = answer.iter().fold(Vec::new(), |merged, (release, lines)| merge(merged, release, lines));
        let lines = merged.into_iter().map(|(releases, line)| match releases.len() == answer.len() {
            true => format!("* {line}\n"),
            false => format!("{} {line}\n", releases.join(",")),
        });
        self.0.insert(case.fingerprint(), lines.collect());
    }
}

type Merged<'a> = Vec<(Vec<&'a str>, &'a str)>;

/// Adds one release's lines, sharing those that are already there.
fn merge<'a>(merged: Merged<'a>, release: &'a str, lines: &'a [String]) -> Merged<'a> {
    let old: Vec<_> = merged.iter().map(|(_, line)| *line).collect();
    let new: Vec<_> = lines.iter().map(String::as_str).collect();
    let mut result = Merged::new();
    for change in capture_diff_slices(Algorithm::Patience, &old, &new) {
        let start = result.len();
        result.extend_from_slice(&merged[change.old_range()]);
        match change.tag() {
            DiffTag::Equal => result[start..].iter_mut().for_each(|(releases, _)| releases.push(release)),
            _ => result.extend(new[change.new_range()].iter().map(|&line| (vec![release], line))),
        }
    }
    result
}

/// A line for each class and for each member.
pub fn class_lines(classes: &[RawClass]) -> Vec<String> {
    let mut sorted: Vec<_> = classes.iter().collect();
    sorted.sort_by_key(|class| &class.name);
    let texts = sorted.into_iter().map(|class| comparable(class).unwrap_or_else(|error| format!("{error}\n")));
    let text = texts.collect::<String>().replace("\n   ", SEPARATOR).replace("\n  ", SEPARATOR);
    text.lines().map(str::to_owned).collect()
}
