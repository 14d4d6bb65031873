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
use super::wrappers::{stored, wrapped};
use crate::compiler::Span;
use crate::compiler::lower::declare;
use crate::compiler::name::{FreshNames, Name};
use crate::compiler::symbols::{Flags, Sym, target};
use crate::compiler::target::LazyValues;
use crate::compiler::tree::{Tree, TreeKind};
use crate::compiler::types::{Type, erasure};

/// Adds `statement` to `block`, with whatever it needs.
pub(super) fn expand(statement: Tree, fresh: &mut FreshNames, block: &mut Vec<Tree>) {
    let span = statement.span;
    match *statement.kind {
        TreeKind::ValDef(sym, value) if sym.is(Flags::LAZY) => block.extend(held(sym, value, fresh, span)),
        TreeKind::ClassDef(class, _) if let Some(module) = class.module() => {
            module.add_flags(Flags::MODULE);
            let definitions = held(module, new_object(module.info(), span), fresh, span);
            match target().members.lazy_values {
                LazyValues::Bitmap => block.extend([statement].into_iter().chain(definitions)),
                LazyValues::Handle => block.extend(definitions.into_iter().chain([statement])),
            }
        }
        _ => block.push(statement),
    }
}

/// Those of the holder, and of the method that fills it.
fn names(sym: Sym, fresh: &mut FreshNames) -> [Name; 2] {
    let name = sym.name();
    match target().members.lazy_values {
        LazyValues::Bitmap => {
            [if sym.is_module() { "$module" } else { "$lzy" }, "$lzycompute"].map(|it| name.append(it))
        }
        LazyValues::Handle => ["$lzy", "$lzyINIT"].map(|suffix| fresh.next(&name.append(suffix))),
    }
}

fn held(sym: Sym, value: Tree, fresh: &mut FreshNames, span: Span) -> [Tree; 3] {
    let (owner, [holder_name, compute_name]) = (sym.owner(), names(sym, fresh));
    let is_erased = target().members.lazy_values == LazyValues::Handle;
    let declared = sym.info();
    let ty = if is_erased { erasure::erase(declared) } else { declared };
    let is_wrapper = is_erased && ty != erasure::boxed(declared);
    let holder_type = match ty.primitive() {
        Some(primitive) => Type::known(&format!("scala.runtime.Lazy{}", primitive.name()), &[]),
        None => Type::known("scala.runtime.LazyRef", &[ty]),
    };
    let origin = if is_erased { Flags::SYNTHETIC } else { Flags::ARTIFACT };
    let holder = declare::value(holder_name, owner, Flags::LAZY | origin, holder_type).at(span);
    let compute = declare::method(compute_name, owner, origin, &[], ty).at(span);
    sym.become_method();
    sym.remove_flags(Flags::STABLE);
    value.give_locals_to(compute);

    let call = |name, args| Tree::ident(holder, span).call(name, args);
    let unless_known = |otherwise| {
        let known = if ty.is_unit() { Tree::unit(span) } else { call("value", Vec::new()) };
        let choice = Tree::if_else(call("initialized", Vec::new()), known, otherwise, ty);
        if is_erased && ty.primitive().is_none() { choice.with_type(Type::object()).cast(ty) } else { choice }
    };
    let initialize = if ty.is_unit() {
        Tree::block(vec![value], call("initialize", Vec::new()))
    } else {
        call(
            "initialize",
            vec![match () {
                () if is_wrapper => stored(value, declared),
                () if is_erased => value.ascribed(ty),
                () => value,
            }],
        )
    };
    let read = unless_known(Tree::ident(compute, span).apply(Vec::new()));
    [
        Tree::val_def(holder, new_object(holder_type, span), span),
        declare::uncurried(compute, synchronized(Tree::ident(holder, span), unless_known(initialize)), span),
        declare::uncurried(sym, if is_wrapper { wrapped(read, declared) } else { read }, span),
    ]
}
