//! The command line.

mod files;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::book::report::{Problem, Severity};
use crate::compiler::{Diagnostic, Fault, STACK_SIZE};

/// Shows what the Scala blocks of an mdBook compile to.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Print one view of a Scala block, a class file or a jar
    Show(files::Show),
    /// Write the class files that scalac would write
    Compile(files::Compile),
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
    match arguments.command {
        Command::Show(show) => show.run(),
        Command::Compile(compile) => compile.run(),
    }
}
