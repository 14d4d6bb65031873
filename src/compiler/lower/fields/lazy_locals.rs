//! A local lazy value, or a local object, lives in a holder that is also its lock.
//!
//! before: `lazy val x = f()`
//! after:
//! ```scala
//! val x$lzy = new LazyInt
//! def x$lzycompute() = x$lzy.synchronized { if (x$lzy.initialized) x$lzy.value else x$lzy.initialize(f()) }
//! def x() = if (x$lzy.initialized) x$lzy.value else x$lzycompute()
//! ```

use super::lazy_members::{new_object, synchronized};
use crate::compiler::Span;
use crate::compiler::lower::declare;
use crate::compiler::symbols::{Flags, Sym};
use crate::compiler::tree::{Tree, TreeKind};
use crate::compiler::types::Type;

pub(super) fn expand(statements: &mut Vec<Tree>) {
    let is_lazy = |statement: &Tree| statement.defined().is_some_and(|sym| sym.is(Flags::LAZY | Flags::MODULE));
    if !statements.iter().any(is_lazy) {
        return;
    }
    for statement in std::mem::take(statements) {
        let span = statement.span;
        match *statement.kind {
            TreeKind::ValDef(sym, value) if sym.is(Flags::LAZY) => statements.extend(held(sym, "$lzy", value, span)),
            TreeKind::ClassDef(class, _) if let Some(module) = class.module() => {
                statements.push(statement);
                module.add_flags(Flags::MODULE);
                statements.extend(held(module, "$module", new_object(module.info(), span), span));
            }
            _ => statements.push(statement),
        }
    }
}

fn held(sym: Sym, suffix: &str, value: Tree, span: Span) -> [Tree; 3] {
    let (ty, owner) = (sym.info(), sym.owner());
    let holder_type = match ty.primitive() {
        Some(primitive) => Type::known(&format!("scala.runtime.Lazy{}", primitive.name()), &[]),
        None => Type::known("scala.runtime.LazyRef", &[ty]),
    };
    let holder = declare::value(sym.name().append(suffix), owner, Flags::LAZY | Flags::ARTIFACT, holder_type).at(span);
    let compute = declare::method(sym.name().append("$lzycompute"), owner, Flags::ARTIFACT, &[], ty).at(span);
    sym.become_method();
    sym.remove_flags(Flags::STABLE);
    value.give_locals_to(compute);

    let call = |name, args| Tree::ident(holder, span).call(name, args);
    let unless_known = |otherwise| {
        let known = if ty.is_unit() { Tree::unit(span) } else { call("value", Vec::new()) };
        Tree::if_else(call("initialized", Vec::new()), known, otherwise, ty)
    };
    let initialize = if ty.is_unit() {
        Tree::block(vec![value], call("initialize", Vec::new()))
    } else {
        call("initialize", vec![value])
    };
    [
        Tree::val_def(holder, new_object(holder_type, span), span),
        declare::uncurried(compute, synchronized(Tree::ident(holder, span), unless_known(initialize)), span),
        declare::uncurried(sym, unless_known(Tree::ident(compute, span).apply(Vec::new())), span),
    ]
}
