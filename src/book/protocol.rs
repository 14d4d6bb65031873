//! mdBook's preprocessor protocol.
//!
//! The book stays plain JSON, so that 0.4 and 0.5 each get back the shape that they sent.

use std::path::Path;

use anyhow::{Context, Result};
use semver::{Version, VersionReq};
use serde::Deserialize;
use serde_json::Value;

use super::config::Config;
use super::preprocess::preprocess;
use super::report::{Problem, Severity};
use super::{Book, ChapterText};

const KNOWN_MDBOOKS: &str = ">=0.4, <0.6";

#[derive(Deserialize)]
pub struct Request {
    root: Box<Path>,
    config: Value,
    renderer: String,
    mdbook_version: String,
}

/// `mdbook test` looks for Rust alone, so there is nothing that we could add for it.
pub fn supports(renderer: &str) -> bool {
    renderer != "test"
}

pub fn respond(request: &Request, mut book: Value) -> Result<Value> {
    let known = VersionReq::parse(KNOWN_MDBOOKS)?;
    let version = Version::parse(&request.mdbook_version).context("cannot read mdBook's version")?;
    if !known.matches(&Version::new(version.major, version.minor, version.patch)) {
        Problem::new(format!("mdbook-scala is made for mdBook 0.4 and 0.5, and this is {version}"))
            .print(Severity::Warning);
    }
    let config = Config::new(&request.root, &request.config)?;
    let mut chapters = Vec::new();
    let items = if book.get("sections").is_some() { "sections" } else { "items" };
    collect_chapters(book.get_mut(items).context("mdBook sent no chapters")?, &mut chapters);
    let (contents, chapters): (Vec<&mut String>, _) = chapters.into_iter().unzip();
    let texts = preprocess(&Book::new(config, chapters)?, &request.renderer)?;
    contents.into_iter().zip(texts).for_each(|(content, text)| *content = text);
    Ok(book)
}

/// Takes the text of each chapter, and keeps the place to put it back. A draft has no path.
fn collect_chapters<'a>(items: &'a mut Value, chapters: &mut Vec<(&'a mut String, ChapterText)>) {
    for chapter in
        items.as_array_mut().into_iter().flatten().filter_map(|item| item.get_mut("Chapter")?.as_object_mut())
    {
        let path = ["source_path", "path"].iter().find_map(|key| Some(chapter.get(*key)?.as_str()?.into()));
        let (mut content, mut sub_items) = (None, None);
        for (key, value) in chapter {
            match (key.as_str(), value) {
                ("content", Value::String(text)) => content = Some(text),
                ("sub_items", items) => sub_items = Some(items),
                _ => {}
            }
        }
        if let Some((content, path)) = content.zip(path) {
            let text = std::mem::take(content);
            chapters.push((content, ChapterText { path, text }));
        }
        sub_items.into_iter().for_each(|items| collect_chapters(items, chapters));
    }
}
