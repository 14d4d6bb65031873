//! Names that are defined twice, and methods that the JVM could not tell apart.

use rustc_hash::FxHashSet;

use super::{Report, describe, describe_member};
use crate::compiler::symbols::{Flags, Sym, target};
use crate::compiler::tree::{DefDef, Tree, TreeKind};
use crate::compiler::types::{Type, erasure};

const CODE: &str = "double-definition";

pub(super) fn check_top_level(trees: &[Tree], report: &mut Report) {
    check_distinct(trees.iter().filter_map(Tree::defined), report);
    let packages: FxHashSet<_> = trees
        .iter()
        .filter_map(Tree::defined)
        .flat_map(Sym::owners)
        .filter(|owner| owner.is_package())
        .map(|package| (package.owner(), package.name()))
        .collect();
    let is_taken = |sym: &Sym| {
        packages.contains(&(sym.owner(), sym.name()))
            && (sym.is_module_class() || !target().checks.classes_share_names_with_packages)
    };
    let is_package_object = |class: &Sym| class.module().is_some_and(Sym::is_package_object);
    let members = trees.iter().filter_map(Tree::defined).filter(is_package_object).flat_map(Sym::decls);
    let members =
        members.filter(|member| member.is_term() && packages.contains(&(member.owner().owner(), member.name())));
    for sym in trees.iter().filter_map(Tree::defined).filter(is_taken).chain(members) {
        report.at(CODE, sym, format!("{} has the name of a package", describe(sym)));
    }
}

pub(super) fn check(tree: &Tree, report: &mut Report) {
    match &*tree.kind {
        TreeKind::Block(statements, _) => check_distinct(statements.iter().filter_map(Tree::defined), report),
        TreeKind::Function(function) => check_distinct(function.params.iter().copied(), report),
        TreeKind::DefDef(method) => {
            check_distinct(method.sym.type_params().iter().chain(method.params.iter().flatten()).copied(), report);
        }
        TreeKind::TypeDef(sym) => check_distinct(sym.type_params().iter().copied(), report),
        TreeKind::ClassDef(class, _) => {
            check_distinct(class.type_params().iter().copied(), report);
            check_distinct(
                class.decls().into_iter().filter(|member| member.is_type() && !member.is_module_class()),
                report,
            );
            check_companion_classes(*class, report);
            class
                .decls()
                .into_iter()
                .filter(|member| member.is_term())
                .for_each(|member| check_overloads(member, report));
        }
        _ => {}
    }
}

/// For places where nothing can be overloaded.
fn check_distinct(syms: impl Iterator<Item = Sym>, report: &mut Report) {
    let mut seen = FxHashSet::default();
    for sym in syms.filter(|sym| sym.name() != "_" && !sym.is(Flags::SYNTHETIC) && !sym.is_anonymous_class()) {
        let package = sym.is_top_level().then(|| sym.owner());
        if !seen.insert((package, sym.name(), sym.is_term() || sym.is_module_class())) {
            report_twice(sym, report);
        }
    }
}

fn report_twice(sym: Sym, report: &mut Report) {
    report.at(CODE, sym, format!("`{}` is already defined", sym.name().decode()));
}

fn check_overloads(member: Sym, report: &mut Report) {
    let class = member.owner();
    let this = Type::this(class);
    let earlier = class.decls_named(member.name()).into_iter().take_while(|&other| other != member);
    for other in earlier.filter(|other| other.is_term() && member.name() != "_") {
        let is_plain_param = |sym: Sym| sym.is(Flags::PARAM_ACCESSOR) && !sym.is_method();
        let is_written_method = |sym: Sym| sym.is_method() && !sym.is(Flags::ACCESSOR);
        if is_plain_param(other) && is_written_method(member) || is_plain_param(member) && is_written_method(other) {
            continue;
        }

        let differs_by_bounds = || {
            target().checks.overloads_differ_by_bounds
                && !member.info().type_params().is_empty()
                && !erases_alike(member, other)
        };
        if this.members_match(member, other) && !differs_by_bounds() && !is_renamed(member) && !is_renamed(other) {
            report_twice(member, report);
        } else if is_dynamic_call(member) && member.type_params().len() == other.type_params().len() {
            report.at(CODE, member, "overloads of `applyDynamic` must differ in their number of type parameters");
        } else if has_defaults(member) && has_defaults(other) {
            report.at(CODE, member, format!("only one overload of {} can have default arguments", describe(member)));
        } else if erases_alike(member, other) {
            report.at(
                CODE,
                member,
                format!("two overloads of {} have the same signature after erasure", describe(member)),
            );
        }
    }
    if member.is_method() && !member.is_constructor() && !member.is(Flags::SYNTHETIC) && !member.is(Flags::THIS_ONLY) {
        check_inherited_overloads(member, report);
    }
}

fn check_inherited_overloads(member: Sym, report: &mut Report) {
    let class = member.owner();
    let inherited = class.linearization()[1..].iter().flat_map(|ancestor| ancestor.decls_named(member.name()));
    let mut overloads = inherited.filter(|&other| {
        other.is_method()
            && !other.is(Flags::PRIVATE | Flags::BUILTIN | Flags::ARTIFACT)
            && !Type::this(class).members_match(member, other)
    });
    if let Some(other) = overloads.find(|&other| erases_alike(member, other)) {
        let (ours, theirs) = (describe(member), describe_member(other));
        report.at(CODE, member, format!("{ours} does not override {theirs}, yet has the same signature after erasure"));
    }
}

/// Both `class A { class B }` and `object A { class B }` would write `A$B.class`.
fn check_companion_classes(class: Sym, report: &mut Report) {
    let Some(companion) = class.companion().filter(|_| !class.is_module_class()) else { return };
    let has_class_file = |member: Sym| member.is_class() || member.is_module();
    for member in class.decls().into_iter().filter(|&member| has_class_file(member)) {
        if companion.decls_named(member.name()).iter().any(|other| other.kind() == member.kind()) {
            report.at(CODE, member, format!("{} is defined in both a class and its companion", describe(member)));
        }
    }
}

/// To choose among overloads takes the signatures of them all, so one that is being inferred must not call another.
pub(super) fn check_inferred_overload(method: &DefDef, report: &mut Report) {
    let sym = method.sym;
    if !sym.is(Flags::INFERRED)
        || sym.is_local()
        || sym.is(Flags::SYNTHETIC)
        || !target().checks.overloads_need_all_signatures
    {
        return;
    }
    let is_overload = &mut |tree: &Tree| matches!(&*tree.kind, TreeKind::Select(receiver, callee) if callee.name() == sym.name() && receiver.ty.members(sym.name()).contains(&sym));
    if method.body.any(is_overload) && sym.overridden().is_empty() {
        report.at(
            "cyclic",
            sym,
            format!("{} calls another overload of itself, so it needs a result type", describe(sym)),
        );
    }
}

fn is_dynamic_call(method: Sym) -> bool {
    let is_dynamic = || method.owner().linearization().iter().any(|class| class.is_named("scala.Dynamic"));
    method.name() == "applyDynamic" && target().checks.dynamic_overloads_are_restricted && is_dynamic()
}

fn is_renamed(method: Sym) -> bool {
    method.annotation("scala.annotation.targetName").is_some()
}

fn has_defaults(method: Sym) -> bool {
    method.info().param_lists().into_iter().flatten().any(|param| param.sym.is(Flags::DEFAULT))
}

pub(super) fn erases_alike(first: Sym, second: Sym) -> bool {
    let descriptor = |method: Sym| {
        let erased = erasure::signature(method);
        erased.params().iter().map(|param| param.ty).chain([erased.final_result()])
    };

    first.is_method()
        && second.is_method()
        && !is_renamed(first)
        && !is_renamed(second)
        && descriptor(first).eq(descriptor(second))
}
