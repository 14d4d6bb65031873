//! The commands that work on a whole book.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;
use mdbook_driver::MDBook;
use mdbook_preprocessor::{Preprocessor, PreprocessorContext, book};
use serde_json::{from_value, to_value};

use super::{Exit, print};
use crate::book::report::{Severity, tally};
use crate::book::verify::{Agreement, verify};
use crate::book::{Book, init, protocol};

#[derive(Args)]
pub struct Root {
    /// The folder that has book.toml
    #[arg(value_name = "BOOK", default_value = ".")]
    pub path: PathBuf,
}

#[derive(Args)]
pub struct Verify {
    #[command(flatten)]
    root: Root,
    /// A Scala installation or a folder of compiler jars, ahead of those in book.toml; may be repeated
    #[arg(long, value_name = "FOLDER")]
    scalac: Vec<PathBuf>,
}

pub(super) fn preprocess() -> Result<Exit> {
    ensure!(
        !io::stdin().is_terminal(),
        "with no command, this waits for mdBook to send a book: see `mdbook-scala --help`"
    );
    let (request, book) =
        serde_json::from_str(&io::read_to_string(io::stdin())?).context("cannot read the book that mdBook sent")?;
    let book = protocol::respond(&request, book)?;
    let mut output = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    serde_json::to_writer(&mut output, &book)?;
    output.flush()?;
    Ok(Exit::Success)
}

pub(super) fn init(root: &Path) -> Result<Exit> {
    print(format_args!("{}\n", init::init(root)?))
}

pub(super) fn build(root: &Path) -> Result<Exit> {
    let mut book = MDBook::load(root)?;
    book.with_preprocessor(InProcess).build()?;
    Ok(Exit::Success)
}

/// Takes the place of the `mdbook-scala` command, which need not be on PATH.
struct InProcess;

impl Preprocessor for InProcess {
    fn name(&self) -> &str {
        "scala"
    }

    fn run(&self, context: &PreprocessorContext, book: book::Book) -> Result<book::Book> {
        Ok(from_value(protocol::respond(&from_value(to_value(context)?)?, to_value(book)?)?)?)
    }
}

impl Verify {
    pub(super) fn run(self) -> Result<Exit> {
        let findings = verify(&Book::load(&self.root.path, |config| drop(config.scalac.splice(0..0, self.scalac)))?)?;
        for finding in &findings {
            let severity = if finding.agreement.is_fault() { Severity::Error } else { Severity::Warning };
            finding.problem.iter().for_each(|problem| problem.print(severity));
        }
        let valid = findings.iter().filter(|finding| finding.is_valid).count();
        let identical = findings.iter().filter(|finding| finding.agreement == Agreement::Identical).count();
        let all = tally(findings.iter().map(|finding| finding.agreement));
        print(format_args!("{identical} of the {valid} blocks that scalac compiles are identical\n{all}\n"))?;
        Ok(match findings.iter().map(|finding| finding.agreement).max() {
            Some(worst) if worst.is_fault() => Exit::Failure,
            Some(Agreement::Unsupported | Agreement::Blocked) => Exit::Declined,
            _ => Exit::Success,
        })
    }
}
