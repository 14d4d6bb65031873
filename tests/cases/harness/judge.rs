//! Compares what we make of a case with its reference.

use mdbook_scala::book::guard::guarded;
use mdbook_scala::compiler::source::LineIndex;
use mdbook_scala::compiler::{Classpath, Diagnostic, Fault, Job, Source, Span, Target};
use mdbook_scala::views::{self, Compiled, View};
use similar::TextDiff;

use super::lesson::Case;
use super::reference::{ERROR, PRINT, SEPARATOR, class_lines};

pub fn compile(case: &Case, target: &'static Target) -> Result<Compiled, Vec<Diagnostic>> {
    let sources = &[Source { name: "Unit.scala".to_owned(), text: case.source.clone() }];
    guarded(|| views::compile(&Job { target, classpath: &Classpath::default(), sources, earlier: &[] }))
}

pub fn judge(case: &Case, target: &'static Target, reference: Option<Vec<&str>>) -> Result<(), String> {
    let reference = reference.ok_or("no reference: run `CASES=FILE cargo test --test cases -- --ignored record`")?;
    let result = compile(case, target);
    if let Some(construct) = case.value("unsupported") {
        let names_it = |it: &Diagnostic| it.fault == Fault::Unsupported && it.message.contains(construct);
        expect_first(case, result, names_it, &format!("not supported yet: {construct}"))
    } else if case.has("compile_fail", target) {
        let agrees = |it: &Diagnostic| {
            let start = format!("{ERROR}{}:", line(case, it));
            it.fault == Fault::Author && reference.iter().any(|error| error.starts_with(&start))
        };
        expect_first(case, result, agrees, &reference.join("\n"))
    } else {
        let compiled = result.map_err(|diagnostics| describe(case, &diagnostics))?;
        let (print, classes): (Vec<_>, Vec<_>) = reference.into_iter().partition(|line| line.starts_with(PRINT));
        same_classes(&classes.join("\n"), &class_lines(&compiled.classes).join("\n"))?;
        if case.has("lowered", target) { same_lowered(case, &print, &compiled) } else { Ok(()) }
    }
}

fn expect_first(
    case: &Case,
    result: Result<Compiled, Vec<Diagnostic>>,
    is_right: impl Fn(&Diagnostic) -> bool,
    expected: &str,
) -> Result<(), String> {
    match result {
        Err(diagnostics) if diagnostics.first().is_some_and(is_right) => Ok(()),
        Err(diagnostics) => Err(format!("expected {expected}\nbut got {}", describe(case, &diagnostics))),
        Ok(_) => Err(format!("expected {expected}\nbut it compiled")),
    }
}

fn same_classes(scalac: &str, ours: &str) -> Result<(), String> {
    let unfold = |text: &str| text.replace(SEPARATOR, "\n    ") + "\n";
    if scalac == ours { Ok(()) } else { Err(diff(&unfold(scalac), &unfold(ours))) }
}

fn same_lowered(case: &Case, print: &[&str], compiled: &Compiled) -> Result<(), String> {
    let render =
        || views::render(View::Lowered, compiled).map_err(|error| vec![Diagnostic::bug(Span::default(), error)]);
    let listing = guarded(render).map_err(|diagnostics| describe(case, &diagnostics))?;
    let scalac: String = print.iter().map(|line| format!("{}\n", &line[PRINT.len()..])).collect();
    let ours: String = listing.lines.iter().map(|line| format!("{}\n", line.text.trim())).collect();
    let visible = |text: &str| text.replace(char::is_whitespace, "");
    if visible(&scalac) == visible(&ours) { Ok(()) } else { Err(diff(&scalac, &ours)) }
}

fn diff(scalac: &str, ours: &str) -> String {
    TextDiff::from_lines(scalac, ours).unified_diff().header("scalac", "ours").to_string()
}

fn describe(case: &Case, diagnostics: &[Diagnostic]) -> String {
    let lines = diagnostics.iter().map(|it| format!("{:?} on line {}: {}\n", it.fault, line(case, it), it.message));
    lines.collect()
}

fn line(case: &Case, diagnostic: &Diagnostic) -> u32 {
    LineIndex::new(&case.source).line(diagnostic.span.point)
}
