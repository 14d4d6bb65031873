//! Drops the statements of a block that can have no effect. Those of a class stay.
//!
//! before: `{ 1; x; Point(1, 2); f() }`, where `Point` is a case class with no statements
//! after:  `{ f() }`

use smallvec::SmallVec;

use super::Phase;
use crate::compiler::diagnostic::Result;
use crate::compiler::symbols::{Flags, Sym, permanently, target};
use crate::compiler::tree::{Purity, Tree, TreeKind, Unit};

pub(super) const PHASE: Phase = Phase { name: "purestats", run, leaves: |_| true };

fn run(unit: &mut Unit) -> Result<()> {
    if target().members.drops_pure_statements {
        unit.trees.iter_mut().for_each(drop_pure);
    }
    Ok(())
}

/// Notes, for later compilations too, the classes whose own constructor runs no code. It looks at the typer's tree.
pub(super) fn mark_classes(unit: &Unit) {
    let is_inert = |member: &Tree| match &*member.kind {
        TreeKind::ValDef(_, value) => value.is_empty(),
        TreeKind::DefDef(method) if method.sym.is_primary_constructor() => {
            !method.body.any(&mut |call| !call.arguments().is_empty())
        }
        kind => member.defined().is_some() || matches!(kind, TreeKind::Import(_) | TreeKind::Empty),
    };
    let is_written_object =
        |member: &Tree| member.defined().is_some_and(|it| it.is_module_class() && !it.is(Flags::SYNTHETIC));
    for tree in &unit.trees {
        tree.walk(&mut |tree| match &*tree.kind {
            TreeKind::ClassDef(class, body)
                if !class.is_trait() && body.iter().all(|it| is_inert(it) && !is_written_object(it)) =>
            {
                permanently(|| class.add_flags(Flags::NO_INITS));
            }
            _ => {}
        });
    }
}

pub(super) fn has_no_inits(class: Sym) -> bool {
    let is_inert = |class: &Sym| class.is(Flags::NO_INITS | Flags::INTERFACE) || class.builtin().is_some();
    class.linearization().iter().all(is_inert)
}

/// For a tree that is not yet erased.
pub(super) fn is_pure_at(tree: &Tree, owner: Sym) -> bool {
    Purity { owner, runs_nothing: &has_no_inits }.holds(tree)
}

fn drop_pure(tree: &mut Tree) {
    if tree.defined().is_some_and(|sym| sym.is(Flags::BRIDGE)) {
        return;
    }
    tree.for_each_child_mut(&mut drop_pure);
    if let TreeKind::Block(statements, _) = &mut *tree.kind {
        *statements = std::mem::take(statements).into_iter().flat_map(effects_of).collect();
    }
}

/// What is left of a statement. An ascribed block, as inlining makes, loses a result that is of no use.
fn effects_of(mut statement: Tree) -> SmallVec<[Tree; 1]> {
    if let TreeKind::Typed(block) = &mut *statement.kind
        && let TreeKind::Block(statements, result) = &mut *block.kind
        && is_pure(result)
    {
        return std::mem::take(statements).into();
    }
    if is_pure(&statement) { SmallVec::new() } else { SmallVec::from_buf([statement]) }
}

/// For an erased tree. A getter is by now a method like any other.
pub(super) fn is_pure(tree: &Tree) -> bool {
    match &*tree.kind {
        TreeKind::Empty | TreeKind::This(_) | TreeKind::Super { .. } | TreeKind::Literal(_) => true,
        TreeKind::ClassOf(_) | TreeKind::Function(_) | TreeKind::New => true,
        TreeKind::Ident(sym) => is_pure_reference(*sym),
        TreeKind::Select(qualifier, sym) => is_pure_reference(*sym) && is_pure(qualifier),
        TreeKind::Typed(value) => is_pure(value),
        TreeKind::Apply(function, args) => {
            let is_factory = |it: Sym| it.is(Flags::CASE) && it.name() == "apply" && it.span().is_some();
            function.symbol().is_some_and(is_factory) && creates_inert(function, args)
                || tree.builds_library_value()
                    && tree.ty.class().is_some_and(|class| class.owner().is_named("scala"))
                    && function.receiver().is_some_and(|it| !matches!(*it.kind, TreeKind::Apply(..)))
                    && args.iter().all(is_pure)
        }
        TreeKind::Block(statements, result) => {
            statements.iter().all(is_pure_definition) && (is_pure(result) || is_inert_anonymous(result))
        }
        _ => false,
    }
}

fn creates_inert(function: &Tree, args: &[Tree]) -> bool {
    function.symbol().and_then(|it| it.erased().result().class()).is_some_and(has_no_inits)
        && function.receiver().is_some_and(is_pure)
        && args.iter().all(is_pure)
}

/// It counts only as the value of the block that defines its class.
fn is_inert_anonymous(tree: &Tree) -> bool {
    match &*tree.kind {
        TreeKind::Typed(inner) => is_inert_anonymous(inner),
        TreeKind::Apply(function, args) => {
            function.symbol().is_some_and(|it| it.is_constructor() && it.owner().is_anonymous_class())
                && creates_inert(function, args)
        }
        _ => false,
    }
}

fn is_pure_reference(sym: Sym) -> bool {
    match sym.is_module() {
        true => sym.is(Flags::JAVA) || has_no_inits(sym.module_class()),
        false => sym.is_package() || sym.is_constructor() || !sym.is_method() && !sym.is(Flags::MUTABLE | Flags::LAZY),
    }
}

fn is_pure_definition(statement: &Tree) -> bool {
    match &*statement.kind {
        TreeKind::ValDef(sym, value) => !sym.is(Flags::MUTABLE) && is_pure(value),
        _ => statement.defined().is_some(),
    }
}
