//! Measures our speed as ratios, all in one run: `cargo bench [-- RELEASE... BOOK...]`. Needs a JVM, Maven and mdBook.

mod blocks;
mod commands;
mod measure;
mod scalac;

use std::fs::File;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use serde_json::json;

use measure::{Cost, Scratch, best, best_of, once};
use scalac::Scalac;

const BINARY: &str = env!("CARGO_BIN_EXE_mdbook-scala");
const PROJECT: &str = env!("CARGO_MANIFEST_DIR");
const RELEASES: [&str; 3] = ["2.13.18", "2.12.21", "3.9.0"];
const BLOCKS: usize = 500;

fn main() -> Result<()> {
    let arguments = std::env::args().skip(1).filter(|it| !it.starts_with("--"));
    let (named, books): (Vec<String>, Vec<String>) = arguments.partition(|it| RELEASES.contains(&it.as_str()));
    let releases = RELEASES.into_iter().filter(|release| named.is_empty() || named.iter().any(|it| it == release));
    let scalacs = releases.map(Scalac::fetch).collect::<Result<Vec<_>>>()?;
    let books = if books.is_empty() { vec![PROJECT.to_owned()] } else { books };

    println!("| Work | Result | Seconds |\n|---|---|---|");
    scaling(scalacs[0].release)?;
    books.iter().try_for_each(|book| real_book(book.as_ref()))?;
    scalacs.iter().try_for_each(|scalac| one_block(scalac).and_then(|()| many_blocks(scalac)))?;
    println!("\n| Command | Scala | Small, seconds | Large, seconds | Large, MB |\n|---|---|---|---|---|");
    scalacs.iter().try_for_each(commands::rows)
}

fn row(work: &str, result: &str, ours: f64, other: f64) {
    println!("| {work} | {result} | {ours:.4} against {other:.3} |");
}

fn many_blocks(scalac: &Scalac) -> Result<()> {
    let Cost { seconds, cpu_seconds, megabytes, .. } = preprocess(scalac.release, &blocks::chapters(BLOCKS / 10, 10))?;
    let theirs = scalac.warm((0..BLOCKS).map(blocks::block))?;
    for (work, ours) in [
        (format!("{BLOCKS} blocks with all views, against warm scalac {}", scalac.release), seconds),
        ("The same, by our CPU time".into(), cpu_seconds),
    ] {
        row(&work, &format!("{:.1} times as fast", theirs / ours), ours, theirs);
    }
    println!("| The same, our peak memory | {megabytes:.0} MB | |");
    Ok(())
}

fn one_block(scalac: &Scalac) -> Result<()> {
    let scratch = Scratch::new()?;
    let file = scratch.write("One.scala", &blocks::block(0))?;
    let theirs = scalac.cold(&file)?;
    for (name, options) in [("compile", ["-d".as_ref(), scratch.path()]), ("show", ["--view", "java"].map(Path::new))] {
        let ours = best(Command::new(BINARY).arg(name).arg(&file).args(options).args(["--scala", scalac.release]))?;
        let work = format!("`{name}` of one block, against cold scalac {}", scalac.release);
        row(&work, &format!("{:.0} times as fast", theirs / ours.seconds), ours.seconds, theirs);
    }
    Ok(())
}

fn real_book(book: &Path) -> Result<()> {
    let site = Scratch::new()?;
    let build = |key: &str, value: &str| {
        let variable = format!("MDBOOK_PREPROCESSOR__SCALA__{key}");
        best(Command::new("mdbook").arg("build").arg(book).arg("-d").arg(site.path()).env(variable, value))
    };
    let (with_us, without) = (build("COMMAND", &format!("'{BINARY}'"))?.seconds, build("RENDERERS", "[]")?.seconds);
    let name = book.file_name().unwrap_or_default().display();
    let work = format!("`mdbook build` of {name}, against the same without us");
    row(&work, &format!("{:.2} times as long", with_us / without), with_us, without);
    Ok(())
}

fn scaling(release: &str) -> Result<()> {
    let scale = |name: &str, input: fn(usize) -> Vec<String>| {
        let (small, large) = (preprocess(release, &input(1))?, preprocess(release, &input(10))?);
        let (time, memory) = (large.seconds / small.seconds, large.megabytes / small.megabytes);
        let result = format!("{time:.1} times the time, {memory:.1} the memory");
        row(&format!("Ten times the {name}"), &result, large.seconds, small.seconds);
        anyhow::Ok(())
    };
    scale("chapters", |factor| blocks::chapters(10 * factor, 10))?;
    scale("blocks in a chapter", |factor| blocks::chapters(1, 50 * factor))?;
    scale("members in a block", |factor| blocks::wide_class(100 * factor))
}

/// The whole process, as mdBook runs it.
fn preprocess(release: &str, chapters: &[String]) -> Result<Cost> {
    let scratch = Scratch::new()?;
    let item = |(index, text)| json!({ "Chapter": { "content": text, "source_path": format!("{index}.md") } });
    let config = json!({ "preprocessor": { "scala": { "version": release } } });
    let context = json!({ "root": scratch.path(), "config": config, "renderer": "html", "mdbook_version": "0.5.4" });
    let request = json!([context, { "items": chapters.iter().enumerate().map(item).collect::<Vec<_>>() }]);
    let request = scratch.write("request.json", &request.to_string())?;
    let cost = best_of(|| once(Command::new(BINARY).stdin(File::open(&request)?)))?;
    // Declining a block would be quick too.
    let log = &cost.log;
    ensure!(log.lines().count() == 1 && log.ends_with(" compiled)\n"), "not every block compiles:\n{log}");
    Ok(cost)
}
