//! Rejects typed programs that break a rule which typing alone does not notice. Nothing here changes the tree.

mod abstract_members;
mod accidents;
mod annotations;
mod bounds;
mod bridges;
mod constructors;
mod duplicates;
mod escapes;
mod features;
mod forward_references;
mod inheritance;
mod overriding;
mod patterns;
mod references;
mod refinements;
mod statics;
mod super_calls;
mod type_tests;
mod value_classes;
mod variance;

use rustc_hash::FxHashSet;

use super::symbols::{Flags, Sym, SymKind, target};
use super::tree::{Match, Tree, TreeKind, Unit};
use super::{Diagnostic, Span};

/// The errors, in source order.
pub fn check(unit: &Unit) -> Vec<Diagnostic> {
    let mut report = Report::default();
    // Other checks erase types, which takes a value class to be well formed.
    for tree in &unit.trees {
        tree.walk(&mut |tree| {
            if let TreeKind::ClassDef(class, body) = &*tree.kind {
                value_classes::check(*class, body, &mut report);
            }
        });
    }
    if !report.errors.is_empty() {
        return report.errors;
    }
    let top_level: FxHashSet<Sym> = unit.trees.iter().filter_map(Tree::defined).collect();
    duplicates::check_top_level(&unit.trees, &mut report);
    features::check(unit, &mut report);
    super_calls::check(unit, &mut report);
    for tree in &unit.trees {
        tree.walk(&mut |tree| check_tree(tree, &top_level, &mut report));
        forward_references::check(tree, &mut report);
    }
    report.errors.sort_by_key(|error| error.span.point);
    report.errors.dedup_by_key(|error| error.span.point);
    report.errors
}

fn check_tree(tree: &Tree, top_level: &FxHashSet<Sym>, report: &mut Report) {
    tree.defined().into_iter().for_each(|sym| annotations::check(sym, report));
    if target().checks.experimental_definitions {
        features::check_experimental(tree, report);
    }
    if target().checks.implicits_need_types {
        tree.defined().into_iter().for_each(|sym| check_implicit(sym, report));
    }
    if target().checks.declines_accidents {
        accidents::check(tree, report);
    }
    bounds::check(tree, report);
    duplicates::check(tree, report);
    references::check(tree, report);
    type_tests::check(tree, report);
    if let TreeKind::Match(Match { selector, cases, .. }) = &*tree.kind
        && !target().typing.has_sound_existentials
    {
        cases.iter().for_each(|case| patterns::decline_leaks(selector.ty.widen(), case, report));
    }
    match &*tree.kind {
        TreeKind::ClassDef(class, body) => check_class(*class, body, top_level, report),
        TreeKind::DefDef(method) if method.sym.is_constructor() => constructors::check(method, report),
        TreeKind::DefDef(method) => duplicates::check_inferred_overload(method, report),
        TreeKind::ValDef(variable, _)
            if variable.is(Flags::DEFAULT_INIT)
                && matches!(
                    variable.info().value_type().dealias().kind(),
                    crate::compiler::types::TypeKind::Constant(_)
                ) =>
        {
            report.at("type-mismatch", *variable, "`_` is not a value of a literal type");
        }
        TreeKind::Function(function) => patterns::check_generator(function, report),
        TreeKind::Match(Match { cases, .. }) | TreeKind::Try { catches: cases, .. } => {
            cases.iter().for_each(|case| patterns::check(&case.pattern, report));
        }
        _ => {}
    }
}

fn check_implicit(sym: Sym, report: &mut Report) {
    let is_needed = || (sym.is_method() || !sym.is_local()) && sym.overridden().is_empty();
    if sym.flags().contains(Flags::IMPLICIT | Flags::INFERRED)
        && !sym.is(Flags::GIVEN | Flags::SYNTHETIC)
        && is_needed()
    {
        report.at("missing-type", sym, format!("implicit {} needs a written type", describe(sym)));
    }
}

fn check_class(class: Sym, body: &[Tree], top_level: &FxHashSet<Sym>, report: &mut Report) {
    let known = report.errors.len();
    inheritance::check(class, top_level, report);
    // With illegal parents, what follows would only report the consequences.
    if report.errors.len() == known {
        overriding::check(class, report);
        abstract_members::check(class, report);
    }
    if target().checks.fields_cannot_hide_variables {
        constructors::check_fields(class, body, report);
    }
    statics::check(class, body, report);
    variance::check(class, body, report);
    escapes::check(class, report);
}

#[derive(Default)]
struct Report {
    errors: Vec<Diagnostic>,
}

impl Report {
    fn error(&mut self, code: &'static str, span: Span, message: impl Into<String>) -> &mut Diagnostic {
        self.errors.push_mut(Diagnostic::error(code, span, message))
    }

    fn decline(&mut self, sym: Sym, construct: &str) {
        self.errors.push(Diagnostic::unsupported(name_span(sym), construct));
    }

    /// An error at the name of a definition.
    fn at(&mut self, code: &'static str, sym: Sym, message: impl Into<String>) -> &mut Diagnostic {
        self.error(code, name_span(sym), message)
    }
}

fn name_span(sym: Sym) -> Span {
    let span = sym.owners().find_map(Sym::span).unwrap_or_default();
    let length = if sym.is_anonymous_class() { "new".len() } else { sym.name().decode().len() };
    Span { start: span.point, end: (span.point + length as u32).min(span.end).max(span.point), ..span }
}

/// Such as ``method `f` ``.
fn describe(sym: Sym) -> String {
    let kind = match sym.kind() {
        _ if sym.is_anonymous_class() => return "this anonymous class".to_owned(),
        _ if sym.is_constructor() => return "the constructor".to_owned(),
        _ if sym.is_module() || sym.is_module_class() => "object",
        _ if sym.is_trait() => "trait",
        SymKind::Class => "class",
        _ if sym.is_type() => "type",
        _ if sym.is(Flags::MUTABLE) => "variable",
        SymKind::Method if !sym.is_getter() => "method",
        _ => "value",
    };
    format!("{kind} `{}`", sym.name().decode())
}

/// Such as ``method `f` of class `C` ``.
fn describe_member(member: Sym) -> String {
    format!("{} of {}", describe(member), describe(member.owner()))
}
