//! The command line.

mod books;
mod check;
mod files;

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::book::protocol;
use crate::book::report::{Problem, Severity};
use crate::compiler::{Diagnostic, Fault, STACK_SIZE};

/// Shows what the Scala blocks of an mdBook compile to.
///
/// With no command, it is the preprocessor that mdBook runs for `[preprocessor.scala]` in book.toml.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Add [preprocessor.scala] to book.toml, with the version under which most of the book compiles
    Init(books::Root),
    /// Build the book, with no need for mdbook
    Build(books::Root),
    /// Fail if the book no longer compiles to what was recorded, or to what its excerpts say
    Check(check::Check),
    /// Compare every block with a real scalac
    Verify(books::Verify),
    /// Print one view of a Scala block, a class file or a jar
    Show(files::Show),
    /// Write the class files that scalac would write
    Compile(files::Compile),
    /// Tell mdBook whether to run us for a back end
    Supports { renderer: String },
}

/// The exit statuses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Exit {
    Success = 0,
    /// Errors in the Scala, or a failed check.
    Failure = 1,
    /// Bad usage or configuration.
    Usage = 2,
    /// Unsupported Scala, or input past a limit.
    Declined = 3,
    Bug = 101,
}

impl Exit {
    /// The author is blamed only when all else is in order, since a gap of ours can cause further errors.
    fn after(diagnostics: &[Diagnostic]) -> Self {
        let statuses = diagnostics.iter().map(|diagnostic| match diagnostic.fault {
            Fault::Author => Self::Failure,
            Fault::Unsupported | Fault::Limit => Self::Declined,
            Fault::Bug => Self::Bug,
        });
        statuses.max().unwrap_or(Self::Bug)
    }
}

pub fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let worker = std::thread::Builder::new().stack_size(STACK_SIZE).spawn(|| run(arguments));
    let result = worker.map_err(anyhow::Error::from).and_then(|worker| worker.join().unwrap_or(Ok(Exit::Bug)));
    let exit = result.unwrap_or_else(|error| {
        Problem::new(format!("{error:#}")).print(Severity::Error);
        Exit::Usage
    });
    ExitCode::from(exit as u8)
}

fn run(arguments: Arguments) -> anyhow::Result<Exit> {
    // mdBook's library logs its warnings, such as an include that is not found.
    let log = tracing_subscriber::fmt().without_time().with_target(false).with_writer(io::stderr);
    log.init();
    match arguments.command {
        None => books::preprocess(),
        Some(Command::Supports { renderer }) => {
            Ok(if protocol::supports(&renderer) { Exit::Success } else { Exit::Failure })
        }
        Some(Command::Init(root)) => books::init(&root.path),
        Some(Command::Build(root)) => books::build(&root.path),
        Some(Command::Check(check)) => check.run(),
        Some(Command::Verify(verify)) => verify.run(),
        Some(Command::Show(show)) => show.run(),
        Some(Command::Compile(compile)) => compile.run(),
    }
}

/// A reader that stops early, such as `head`, is no failure.
fn print(text: impl std::fmt::Display) -> anyhow::Result<Exit> {
    let mut output = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    match write!(output, "{text}").and_then(|()| output.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(Exit::Success),
    }
}
