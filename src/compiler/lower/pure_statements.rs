//! Drops the statements of a block that can have no effect. Those of a class stay.
//!
//! before: `{ 1; x; Point(1, 2); f() }`, where `Point` is a case class with no statements
//! after:  `{ f() }`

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
        statements.retain(|statement| !is_pure(statement));
    }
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
            let creates_inert = |apply: Sym| apply.erased().result().class().is_some_and(has_no_inits);
            let is_factory =
                |method: &Sym| method.is(Flags::CASE) && method.name() == "apply" && method.span().is_some();
            let is_anonymous = |method: &Sym| method.is_constructor() && method.owner().is_anonymous_class();
            function.symbol().filter(|it| is_factory(it) || is_anonymous(it)).is_some_and(creates_inert)
                && function.receiver().is_some_and(is_pure)
                && args.iter().all(is_pure)
        }
        TreeKind::Block(statements, result) => statements.iter().all(is_pure_definition) && is_pure(result),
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
