//! The pipeline, from sources to class files.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use super::exports::{self, Exports};
use super::source::LineIndex;
use super::symbols::Journal;
use super::syntax::ast;
use super::tree::Unit;
use super::types::Work;
use super::{Classpath, Diagnostic, Source, Span, Target, checks, codegen, inlining, library, lower, syntax, typer};
use crate::classfile::RawClass;

/// The stack that a thread needs to compile anything within the limits.
pub const STACK_SIZE: usize = 256 << 20;

/// The steps that the type checker may take in any job, and how many more for each byte of source.
const WORK_LIMIT: u64 = 1_000_000;
const WORK_PER_BYTE: u64 = 100;

/// What to compile.
pub struct Job<'a> {
    pub target: &'static Target,
    pub classpath: &'a Classpath,
    pub sources: &'a [Source],
    /// Earlier compilations on this thread, seen as scalac sees classes on its classpath.
    /// Where two define the same top-level name, the later one wins.
    pub earlier: &'a [&'a Exports],
}

impl Job<'_> {
    fn inline_bodies(&self) -> Vec<&inlining::Bodies> {
        self.earlier.iter().map(|exports| &exports.inline_bodies).collect()
    }
}

pub struct Compiled {
    /// In source order.
    pub classes: Vec<RawClass>,
    pub exports: Exports,
}

type Outcome<T> = Result<T, Vec<Diagnostic>>;

/// Is shown each unit after each phase, with the phase's name. Symbols are only right for that tree during the call.
pub type Watcher<'a> = dyn FnMut(&str, &Unit) + 'a;

/// The name under which a [`Watcher`] is shown a unit that has been typed and checked.
pub const TYPER: &str = "typer";

pub fn compile(job: &Job<'_>, watch: &mut Watcher<'_>) -> Outcome<Compiled> {
    let files = parse(job)?;
    let size: usize = job.sources.iter().map(|source| source.text.len()).sum();
    Work::allow(WORK_LIMIT + WORK_PER_BYTE * size as u64);
    let universe = library::universe_for(job.target, job.classpath);
    job.earlier.iter().flat_map(|exports| &exports.symbols).for_each(|&sym| universe.publish(sym));
    let outcome = catch_unwind(AssertUnwindSafe(|| {
        type_check(job, files).and_then(|(units, sites)| translate(job, units, &sites, watch))
    }));
    let first_error = outcome.as_ref().ok().and_then(|outcome| outcome.as_ref().err()?.first());
    let span = first_error.map_or_else(Span::default, |error| error.span);
    // Either of these makes every other answer unreliable, and may be all that is behind a panic.
    match library::take_problem() {
        Some(problem) => Err(vec![Diagnostic::unsupported(span, problem)]),
        None if Work::is_exhausted() => Err(vec![Work::refusal(span)]),
        None => outcome.unwrap_or_else(|panic| resume_unwind(panic)),
    }
}

fn parse(job: &Job<'_>) -> Outcome<Vec<ast::File>> {
    let parse = |(file, source): (u32, &Source)| syntax::parse(source, file, job.target).map_err(|error| vec![error]);
    (0..).zip(job.sources).map(parse).collect()
}

fn type_check(job: &Job<'_>, files: Vec<ast::File>) -> Outcome<(Vec<Unit>, typer::CallSites)> {
    let (typed, sites) = typer::type_files(&files, &job.inline_bodies())?;
    let unit = |((source, file), trees): ((&Source, ast::File), _)| Unit {
        target: job.target,
        file_name: source.name.clone(),
        lines: LineIndex::new(&source.text).into(),
        trees,
        fresh: file.fresh,
        inline_ifs: file.inline_ifs,
        forwarded: Default::default(),
    };
    let units: Vec<Unit> = job.sources.iter().zip(files).zip(typed).map(unit).collect();
    let errors: Vec<Diagnostic> = units.iter().flat_map(checks::check).collect();
    if errors.is_empty() { Ok((units, sites)) } else { Err(errors) }
}

fn translate(
    job: &Job<'_>,
    mut units: Vec<Unit>,
    sites: &typer::CallSites,
    watch: &mut Watcher<'_>,
) -> Outcome<Compiled> {
    let (symbols, inert_traits) = (exports::top_level(&units), exports::inert_traits(&units));
    units.iter().for_each(|unit| watch(TYPER, unit));
    let exports = Exports {
        symbols,
        inline_bodies: inlining::run(&mut units, &job.inline_bodies(), sites).map_err(|error| vec![error])?,
    };
    let mut classes = Vec::new();
    for mut unit in units {
        let _journal = Journal::open();
        lower::run(&mut unit, watch).map_err(|error| vec![error])?;
        classes.extend(codegen::generate(&unit).map_err(|error| vec![error])?);
    }
    inert_traits.into_iter().for_each(|(class, flags)| class.add_flags(flags));
    Ok(Compiled { classes, exports })
}
