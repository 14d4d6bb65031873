//! The snapshot files: one for each chapter, made to be read in a pull request.
//!
//! ```text
//! mdbook-scala snapshot, format 1
//!
//! === Scala 2.13.18: compiled
//! --- block
//!     class Point(val x: Int)
//! --- java
//!     public class Point {
//! ```

use std::fs;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

use crate::book::atomic::write_atomically;
use crate::book::outcome::{Outcome, Status};
use crate::book::spelling::name_of;

const HEADER: &str = "mdbook-scala snapshot, format ";
const FORMAT: &str = "1";
const EXTENSION: &str = "snap";
const ENTRY: &str = "=== Scala ";
const BLOCK: &str = "--- block\n";
const SECTION: &str = "--- ";

/// One block under one version. Nothing in it says where the block stands, so moving a block changes no entry.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// The release and the status.
    pub heading: String,
    pub block: String,
    /// All that the page shows of it.
    pub output: String,
}

impl Entry {
    /// There is none for a block that nobody expects to compile.
    pub fn new(block: &str, outcome: &Outcome) -> Option<Self> {
        let views = outcome.listings.iter().map(|(view, listing)| (name_of(view), listing.to_string()));
        let rejection = (outcome.status == Status::Rejected).then(|| ("error".to_owned(), outcome.rejection.clone()));
        let output =
            views.chain(rejection).map(|(name, text)| format!("{SECTION}{name}\n{}", indented(&text))).collect();
        let heading = format!("{}: {}", outcome.release, name_of(&outcome.status));
        (!matches!(outcome.status, Status::Ignored | Status::Fragment)).then(|| Self {
            heading,
            block: indented(block),
            output,
        })
    }

    pub fn release(&self) -> &str {
        self.heading.split(':').next().unwrap_or_default()
    }

    pub fn text(&self) -> String {
        format!("{ENTRY}{}\n{BLOCK}{}{}", self.heading, self.block, self.output)
    }

    fn parse(text: &str) -> Option<Self> {
        let (heading, rest) = text.split_once('\n')?;
        let rest = rest.strip_prefix(BLOCK)?;
        let sections =
            if rest.starts_with(SECTION) { Some(0) } else { rest.find(&format!("\n{SECTION}")).map(|at| at + 1) };
        let (block, output) = rest.split_at(sections.unwrap_or(rest.len()));
        Some(Self { heading: heading.to_owned(), block: block.to_owned(), output: output.to_owned() })
    }
}

/// Indentation keeps an author's text from looking like a heading. No line ends in a space that an editor would trim.
fn indented(text: &str) -> String {
    text.trim_end().lines().map(|line| format!("{}\n", format!("    {line}").trim_end())).collect()
}

pub struct Snapshot {
    pub path: PathBuf,
    pub entries: Vec<Entry>,
}

impl Snapshot {
    pub fn path_for(folder: &Path, chapter: &Path) -> PathBuf {
        let name = chapter.components().filter(|part| matches!(part, Component::Normal(_)));
        folder.join(name.collect::<PathBuf>()).with_added_extension(EXTENSION)
    }

    /// The files in `folder` that we wrote.
    pub fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
        let mut files = Vec::new();
        for entry in WalkDir::new(folder).sort_by_file_name().into_iter().filter(|_| folder.exists()) {
            let path = entry?.into_path();
            if path.is_file() && path.extension().is_some_and(|extension| extension == EXTENSION) && is_ours(&path)? {
                files.push(path);
            }
        }
        Ok(files)
    }

    pub fn read(path: PathBuf) -> Result<Self> {
        let text: String = fs::read_to_string(&path)?.lines().flat_map(|line| [line.trim_end(), "\n"]).collect();
        let separator = format!("\n\n{ENTRY}");
        let mut parts = text.split(&separator).map(str::trim_end);
        let format = parts.next().and_then(|head| head.split_once(HEADER)).map_or("", |(_, format)| format);
        let damaged = || format!("{} is damaged: `mdbook-scala check --bless` writes it again", path.display());
        ensure!(format.parse::<u32>().is_ok(), damaged());
        ensure!(
            format == FORMAT,
            "{} has format {format}, and this mdbook-scala reads format {FORMAT}",
            path.display()
        );
        let entries =
            parts.map(|part| Entry::parse(&format!("{part}\n"))).collect::<Option<_>>().with_context(damaged)?;
        Ok(Self { path, entries })
    }

    pub fn ensure_writable(&self) -> Result<()> {
        ensure!(
            !self.path.exists() || is_ours(&self.path)?,
            "{} is not a snapshot of ours: move it away",
            self.path.display()
        );
        Ok(())
    }

    pub fn write(&self) -> Result<()> {
        let entries = self.entries.iter().map(|entry| format!("\n{}", entry.text()));
        let text: String = std::iter::once(format!("{HEADER}{FORMAT}\n")).chain(entries).collect();
        if fs::read(&self.path).is_ok_and(|old| old == text.as_bytes()) {
            Ok(())
        } else {
            write_atomically(&self.path, &text)
        }
    }
}

fn is_ours(path: &Path) -> Result<bool> {
    let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').starts_with(HEADER))
}
