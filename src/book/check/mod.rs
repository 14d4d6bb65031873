//! The CI check: does the book still compile to what was recorded, and to what its excerpts say?

mod compare;
mod snapshot;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Serialize;

use super::chapter::Chapter;
use super::config::is_within;
use super::evaluation::{Evaluation, Remarks};
use super::outcome::Status;
use super::report::{Place, Problem, Severity, diff, portable};
use super::{Book, ChapterText};
use compare::{Filed, Pairing};
use snapshot::{Entry, Snapshot};

const BLESS_HINT: &str = "if this is as it should be, record it with `mdbook-scala check --bless`";

#[derive(Clone, Copy, Default, clap::Args)]
pub struct Options {
    /// Record the present state, blocks that do not compile included
    #[arg(long)]
    pub bless: bool,
    /// Allow no block that does not compile, even a recorded one
    #[arg(long)]
    pub strict: bool,
}

/// One block under one version.
#[derive(Serialize)]
pub struct Row {
    pub path: String,
    pub line: u32,
    pub scala: String,
    pub status: Status,
    pub message: String,
    #[serde(skip)]
    place: Place,
    #[serde(skip)]
    problems: Vec<Problem>,
    #[serde(skip)]
    entry: Option<Entry>,
}

#[derive(Default)]
pub struct Report {
    pub rows: Vec<Row>,
    pub problems: Vec<(Severity, Problem)>,
}

impl Report {
    pub fn errors(&self) -> usize {
        self.problems.iter().filter(|(severity, _)| *severity == Severity::Error).count()
    }

    fn add(&mut self, severity: Severity, problems: impl IntoIterator<Item = Problem>) {
        self.problems.extend(problems.into_iter().map(|problem| (severity, problem)));
    }
}

struct Checked {
    snapshot: PathBuf,
    rows: Vec<Row>,
    remarks: Remarks,
}

/// Fills `report` as far as it gets, even when it ends in an error.
pub fn check(book: &Book, options: Options, report: &mut Report) -> Result<()> {
    let folder = &book.config.snapshot_folder;
    ensure_safe_folder(book)?;
    let mut chapters = book.each_chapter(|source, chapter| check_chapter(book, source, chapter))?;
    let notices: BTreeSet<String> =
        chapters.iter_mut().flat_map(|it| std::mem::take(&mut it.remarks.notices)).collect();
    report.add(Severity::Note, notices.into_iter().map(Problem::new));
    let (mut present, mut rows) = (Vec::new(), Vec::new());
    for Checked { snapshot, rows: own, remarks } in chapters {
        report.add(Severity::Warning, remarks.warnings);
        report.add(Severity::Error, remarks.mistakes);
        present.push(Snapshot { path: snapshot, entries: own.iter().filter_map(|row| row.entry.clone()).collect() });
        rows.extend(own);
    }
    let failing = rows.iter().filter(|row| options.strict && row.status.is_failure());
    report.add(Severity::Error, failing.flat_map(|row| row.problems.clone()));
    report.rows = rows;
    let files = Snapshot::files_in(folder)?;
    if options.bless { bless(&present, &files, report) } else { compare(&present, files, options, report) }
}

fn ensure_safe_folder(book: &Book) -> Result<()> {
    let config = &book.config;
    // With the whole root as its source folder, a book has no other place.
    let is_watched =
        is_within(&config.snapshot_folder, &config.source_folder) && !is_within(&config.root, &config.source_folder);
    ensure!(
        !is_watched && !is_within(&config.snapshot_folder, &config.build_folder),
        "book.toml: `snapshots` must be outside the source folder, which mdBook publishes, and the build folder, which it empties"
    );
    Ok(())
}

fn check_chapter(book: &Book, source: &ChapterText, chapter: &Chapter<'_>) -> Result<Checked> {
    let mut evaluation = Evaluation::new(chapter, &book.config, &book.toolbox);
    let mut rows = Vec::new();
    for (index, block) in chapter.blocks.iter().enumerate() {
        let place = chapter.place_on_fence(block, "");
        let path = portable(place.document.path.strip_prefix(&book.config.source_folder).unwrap_or(&source.path));
        for outcome in evaluation.block(index)? {
            let (entry, message) = (Entry::new(block.fence.code.text(), &outcome), outcome.message().to_owned());
            let (scala, status, problems) = (outcome.release, outcome.status, outcome.problems);
            rows.push(Row {
                path: path.clone(),
                line: place.line(),
                scala,
                status,
                message,
                place: place.clone(),
                problems,
                entry,
            });
        }
    }
    Ok(Checked {
        snapshot: Snapshot::path_for(&book.config.snapshot_folder, &source.path),
        rows,
        remarks: evaluation.remarks,
    })
}

fn bless(present: &[Snapshot], files: &[PathBuf], report: &mut Report) -> Result<()> {
    let kept: Vec<&Snapshot> = present.iter().filter(|snapshot| !snapshot.entries.is_empty()).collect();
    kept.iter().try_for_each(|snapshot| snapshot.ensure_writable())?;
    // Removing comes first, since a chapter renamed in its case alone may have the same file as before.
    for stale in files.iter().filter(|file| !kept.iter().any(|snapshot| snapshot.path == **file)) {
        fs::remove_file(stale).with_context(|| format!("cannot remove {}", stale.display()))?;
    }
    kept.iter().try_for_each(|snapshot| snapshot.write())?;
    let recorded: usize = kept.iter().map(|snapshot| snapshot.entries.len()).sum();
    let failing = report.rows.iter().filter(|row| row.status.is_failure()).count();
    report
        .add(Severity::Note, [Problem::new(format!("blocks recorded: {recorded}, of which {failing} do not compile"))]);
    Ok(())
}

fn compare(present: &[Snapshot], files: Vec<PathBuf>, options: Options, report: &mut Report) -> Result<()> {
    let recorded = files.into_iter().map(Snapshot::read).collect::<Result<Vec<_>>>()?;
    let (now, before) = (filed(present), filed(&recorded));
    let pairing = Pairing::new(&now, &before);
    let (mut errors, mut unrecorded) = (Vec::new(), 0);
    for (index, (row, (_, entry))) in report.rows.iter().filter(|row| row.entry.is_some()).zip(&now).enumerate() {
        match pairing.recorded_for(index) {
            _ if row.status.is_failure() && options.strict => {}
            Some(old) if row.status.is_failure() && old == *entry => {}
            _ if row.status.is_failure() => errors.extend(row.problems.iter().cloned()),
            Some(old) if (&old.heading, &old.output) != (&entry.heading, &entry.output) => {
                errors.push(changed(row, old, entry))
            }
            Some(_) => {}
            None => unrecorded += 1,
        }
    }
    let is_orphan = |path: &Path| !present.iter().any(|snapshot| snapshot.path == path);
    let orphans = recorded.iter().filter(|snapshot| is_orphan(&snapshot.path));
    errors.extend(orphans.map(|snapshot| stale(&snapshot.path, "its chapter is no longer in the book")));
    let lost = pairing.stale().filter(|(path, _)| !is_orphan(path));
    errors.extend(
        lost.map(|(path, entry)| stale(path, &format!("it records a block that is gone\n{}", entry.block.trim_end()))),
    );
    report.add(Severity::Error, errors);
    let note = format!("blocks that are not recorded yet: {unrecorded}; `mdbook-scala check --bless` records them");
    report.add(Severity::Warning, (unrecorded > 0).then(|| Problem::new(note)));
    Ok(())
}

fn filed(snapshots: &[Snapshot]) -> Vec<Filed<'_>> {
    snapshots.iter().flat_map(|snapshot| snapshot.entries.iter().map(|entry| (&*snapshot.path, entry))).collect()
}

fn changed(row: &Row, old: &Entry, new: &Entry) -> Problem {
    let lines = diff(&old.text(), &new.text(), ["recorded", "now"]);
    let problem = Problem::at(row.place.clone(), format!("the output of this block has changed\n{lines}"));
    Problem { code: Some("changed"), hint: Some(BLESS_HINT.to_owned()), ..problem }
}

fn stale(path: &Path, why: &str) -> Problem {
    let problem = Problem::new(format!("the snapshot {} is stale: {why}", portable(path)));
    Problem { code: Some("stale"), hint: Some(BLESS_HINT.to_owned()), ..problem }
}
