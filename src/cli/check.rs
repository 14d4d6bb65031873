//! `check`, and the three ways to print its report.

use anyhow::Result;
use clap::{Args, ValueEnum};
use serde_json::{Value, json};

use super::books::Root;
use super::{Exit, print};
use crate::book::Book;
use crate::book::check::{Options, Report, check};
use crate::book::report::{Problem, Severity, portable, tally};

#[derive(Args)]
pub struct Check {
    #[command(flatten)]
    root: Root,
    #[command(flatten)]
    options: Options,
    #[arg(long, value_enum, default_value = "human")]
    format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// Messages in rustc's style
    Human,
    /// A row for each block and version
    Json,
    /// Annotations for GitHub Actions
    Github,
}

impl Check {
    pub(super) fn run(self) -> Result<Exit> {
        let mut report = Report::default();
        let result = Book::load(&self.root.path, |_| {}).and_then(|book| check(&book, self.options, &mut report));
        match self.format {
            Format::Human => report.problems.iter().for_each(|(severity, problem)| problem.print(*severity)),
            Format::Json => _ = print(format_args!("{:#}\n", to_json(&report)))?,
            Format::Github => _ = print(report.problems.iter().map(annotation).collect::<String>())?,
        }
        result?;
        let blocks = tally(report.rows.iter().map(|row| row.status));
        if report.errors() == 0 {
            eprintln!("check passed: {blocks}");
            return Ok(Exit::Success);
        }
        eprintln!("check failed: {blocks}; problems: {}", report.errors());
        Ok(Exit::Failure)
    }
}

fn to_json(report: &Report) -> Value {
    let problem = |(severity, problem): &(Severity, Problem)| {
        let place = problem.place.as_ref();
        json!({
            "severity": severity,
            "file": place.map(|place| portable(&place.document.path)),
            "line": place.map(|place| place.line()),
            "column": place.map(|place| place.column()),
            "message": problem.message,
        })
    };
    json!({ "blocks": report.rows, "problems": report.problems.iter().map(problem).collect::<Value>() })
}

/// A workflow command. Its escapes keep an author's text from starting another one.
fn annotation((severity, problem): &(Severity, Problem)) -> String {
    let escape = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
    let command = match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Note => "notice",
    };
    let place = problem.place.as_ref().map(|place| {
        let file = escape(&portable(&place.document.path)).replace(':', "%3A").replace(',', "%2C");
        format!(" file={file},line={},col={}", place.line(), place.column())
    });
    let hint = problem.hint.as_ref().map(|hint| format!("\n{hint}")).unwrap_or_default();
    format!("::{command}{}::{}\n", place.unwrap_or_default(), escape(&format!("{}{hint}", problem.message)))
}
