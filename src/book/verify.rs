//! Compares the embedded compiler with a real scalac on every block of a book.
//!
//! scalac's verdicts decide the chapter's scope, and the embedded compiler is given each of the very same files.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};

use super::Book;
use super::chapter::{Block, Chapter, Lane};
use super::config::EngineKind;
use super::engine::{Embedded, Engine, Verdict};
use super::report::{Problem, diff};
use super::scope::Attempt;
use super::version::ScalaVersion;
use crate::classfile::{RawClass, comparable};
use crate::compiler::{Fault, Source};
use crate::scalac::{self, Scalac};
use crate::views::Compiled;

/// Ordered from better to worse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum)]
pub enum Agreement {
    /// scalac rejects it, and we do not compile it.
    Invalid,
    Identical,
    /// It uses an earlier block that we could not compile.
    Blocked,
    Unsupported,
    FalseError,
    Crash,
    WrongAccept,
    WrongCode,
}

impl Agreement {
    /// Whether we told the author something untrue, or broke down.
    pub fn is_fault(self) -> bool {
        self >= Self::FalseError
    }
}

pub struct Finding {
    pub agreement: Agreement,
    pub is_valid: bool,
    pub problem: Option<Problem>,
}

pub fn verify(book: &Book) -> Result<Vec<Finding>> {
    let total = book.each_chapter(|_, chapter| Ok(chapter.blocks.len() as u64))?.iter().sum();
    let progress =
        ProgressBar::new(total).with_style(ProgressStyle::with_template("{wide_bar} {pos}/{len} blocks, {eta} left")?);
    let findings = book.each_chapter(|_, chapter| verify_chapter(book, chapter, &progress));
    progress.finish_and_clear();
    Ok(findings?.into_iter().flatten().collect())
}

fn verify_chapter(book: &Book, chapter: &Chapter<'_>, progress: &ProgressBar) -> Result<Vec<Finding>> {
    let mut lanes: BTreeMap<&str, Lane<Pair>> = BTreeMap::new();
    let mut findings = Vec::new();
    for (index, block) in chapter.blocks.iter().enumerate() {
        // A block that asks for a real scalac has nothing to be compared with.
        let is_ours = !block.attributes.ignore && block.attributes.engine != Some(EngineKind::Scalac);
        for version in block.versions(&book.config).filter(|_| is_ours) {
            let embedded = book.toolbox.embedded(version)?;
            let scalac = book.toolbox.scalac(&embedded.target.release.parse::<ScalaVersion>()?)?;
            let pair = || Lane::new(Pair { scalac, embedded, worst: RefCell::default() }, version);
            let lane = lanes.entry(version.line()).or_insert_with(pair);
            lane.catch_up(&chapter.blocks, index)?;
            lane.scope.engine.worst.take();
            let attempt = lane.compile(&chapter.blocks, index)?;
            findings.extend(finding(chapter, block, &attempt, lane.scope.engine.worst.take()));
        }
        progress.inc(1);
    }
    Ok(findings)
}

fn finding(
    chapter: &Chapter<'_>,
    block: &Block,
    attempt: &Attempt<Outputs>,
    worst: Option<Difference>,
) -> Option<Finding> {
    let is_valid = matches!(attempt, Attempt::Compiled(..));
    let difference = match (attempt, worst) {
        (Attempt::Fragment(_), _) => return None,
        (_, Some(fault)) if fault.agreement >= Agreement::Crash => fault,
        (Attempt::Compiled(_, outputs), _) => outputs.difference.clone(),
        (Attempt::Failed(..), _) => Difference::plain(Agreement::Invalid),
    };
    let place = match attempt {
        Attempt::Compiled(unit, _) => {
            unit.code.origin_of_span(difference.span).filter(|_| difference.agreement < Agreement::Crash)
        }
        _ => None,
    };
    let place = place.map_or_else(|| chapter.place_on_fence(block, ""), |range| chapter.place(range));
    let problem = (!difference.message.is_empty()).then(|| Problem::at(place, difference.message));
    Some(Finding { agreement: difference.agreement, is_valid, problem })
}

#[derive(Clone)]
struct Difference {
    agreement: Agreement,
    message: String,
    span: crate::compiler::Span,
}

impl Difference {
    fn plain(agreement: Agreement) -> Self {
        Self::new(agreement, String::new())
    }

    fn new(agreement: Agreement, message: String) -> Self {
        Self { agreement, message, span: Default::default() }
    }
}

struct Pair {
    scalac: Arc<Scalac>,
    embedded: Embedded,
    /// Among all the files that were tried for the present block.
    worst: RefCell<Option<Difference>>,
}

struct Outputs {
    theirs: scalac::Output,
    ours: Option<Compiled>,
    difference: Difference,
}

impl Engine for Pair {
    type Output = Outputs;

    fn compile(&self, source: &Source, earlier: &[&Outputs]) -> Result<Verdict<Outputs>> {
        let theirs = self.scalac.compile(source, &earlier.iter().map(|it| &it.theirs).collect::<Vec<_>>())?;
        let our_earlier: Option<Vec<&Compiled>> = earlier.iter().map(|it| it.ours.as_ref()).collect();
        let ours = our_earlier.map(|earlier| self.embedded.compile(std::slice::from_ref(source), earlier.into_iter()));
        let difference =
            ours.as_ref().map_or(Difference::plain(Agreement::Blocked), |ours| compare(&theirs, ours, source));
        if self.worst.borrow().as_ref().is_none_or(|worst| difference.agreement > worst.agreement) {
            self.worst.replace(Some(difference.clone()));
        }
        Ok(theirs.map(|theirs| Outputs { theirs, ours: ours.and_then(Result::ok), difference }))
    }

    fn has_own_parser(&self) -> bool {
        true
    }
}

fn compare(theirs: &Verdict<scalac::Output>, ours: &Verdict<Compiled>, source: &Source) -> Difference {
    let file = || format!("the file that both were given:\n{}", source.text.trim_end());
    match (theirs, ours) {
        (Ok(theirs), Ok(ours)) => match (describe(&theirs.classes), describe(&ours.classes)) {
            (theirs, ours) if theirs == ours => Difference::plain(Agreement::Identical),
            (theirs, ours) => {
                let lines = diff(&theirs, &ours, ["scalac", "mdbook-scala"]);
                Difference::new(Agreement::WrongCode, format!("the classes differ from scalac's\n{lines}\n{}", file()))
            }
        },
        (Err(errors), Ok(_)) => Difference::new(
            Agreement::WrongAccept,
            format!("we compile what scalac rejects: {}\n{}", errors[0].message, file()),
        ),
        (_, Err(errors)) => {
            let error = errors.iter().find(|error| error.fault != Fault::Author).unwrap_or(&errors[0]);
            let (agreement, message) = match error.fault {
                Fault::Bug => (Agreement::Crash, format!("{}\n{}", error.message, file())),
                _ if theirs.is_err() => return Difference::plain(Agreement::Invalid),
                Fault::Author => {
                    (Agreement::FalseError, format!("we reject what scalac compiles: {}\n{}", error.message, file()))
                }
                Fault::Unsupported | Fault::Limit => (Agreement::Unsupported, error.message.clone()),
            };
            Difference { agreement, message, span: error.span }
        }
    }
}

fn describe(classes: &[RawClass]) -> String {
    let by_name: BTreeMap<&String, &RawClass> = classes.iter().map(|class| (&class.name, class)).collect();
    by_name
        .values()
        .map(|class| comparable(class).unwrap_or_else(|error| format!("{}: {error}\n", class.name)))
        .collect()
}
