//! Adds our table to book.toml.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use toml_edit::{DocumentMut, InlineTable, Item, Table, Value};

use super::Book;
use super::atomic::write_atomically;
use super::evaluation::Evaluation;
use super::load::manifest;
use super::outcome::Status;
use super::version::{LINES, ScalaVersion};

/// Says what it did.
pub fn init(root: &Path) -> Result<String> {
    let path = manifest(root);
    ensure!(path.exists(), "there is no {}\n`mdbook init` makes a new book", path.display());
    let text = fs::read_to_string(&path).with_context(|| format!("cannot read {}", path.display()))?;
    let mut document: DocumentMut = text.parse().with_context(|| format!("cannot read {}", path.display()))?;
    if document.get("preprocessor").and_then(|all| all.get("scala")).is_some() {
        return Ok(format!("{} has [preprocessor.scala] already", path.display()));
    }
    let (version, compiled, total) = best_version(root)?;
    add_table(&mut document, &version).context("`preprocessor` in book.toml is not a table")?;
    let mut written = document.to_string();
    if text.contains("\r\n") {
        written = written.replace("\r\n", "\n").replace('\n', "\r\n");
    }
    write_atomically(&path.canonicalize()?, &written)?;
    let score = if total == 0 { String::new() } else { format!(": {compiled} of {total} blocks compile") };
    Ok(format!("added [preprocessor.scala] to {}, with version {version}{score}", path.display()))
}

/// With how many blocks it compiles, and of how many. The default wins a tie.
fn best_version(root: &Path) -> Result<(ScalaVersion, usize, usize)> {
    let mut book = Book::load(root, |config| config.views.clear())?;
    let mut scores = Vec::new();
    for line in LINES {
        book.config.version = line.parse()?;
        let statuses = book.each_chapter(|_, chapter| {
            let mut evaluation = Evaluation::new(chapter, &book.config, &book.toolbox);
            (0..chapter.blocks.len()).map(|index| Ok(evaluation.block(index)?[0].status)).collect::<Result<Vec<_>>>()
        })?;
        let statuses = statuses.concat();
        let compiled = statuses.iter().filter(|status| **status == Status::Compiled).count();
        scores.push((book.config.version.clone(), compiled, statuses.len()));
    }
    let best = scores.into_iter().max_by_key(|(version, compiled, _)| (*compiled, *version == ScalaVersion::default()));
    best.context("there are no Scala versions")
}

fn add_table(document: &mut DocumentMut, version: &ScalaVersion) -> Option<()> {
    let mut implicit = Table::new();
    implicit.set_implicit(true);
    let all = document.entry("preprocessor").or_insert(Item::Table(implicit));
    let ours = InlineTable::from_iter([("version", Value::from(version.to_string()))]);
    let ours = if all.is_table() { Item::Table(ours.into_table()) } else { ours.into() };
    all.as_table_like_mut()?.insert("scala", ours);
    Some(())
}
