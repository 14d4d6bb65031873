//! A `@threadUnsafe` lazy member only checks a flag.
//!
//! before: `@threadUnsafe lazy val x = f()`
//! after:  `def x() = { if (!xbitmap$1) { x$lzy1 = f(); xbitmap$1 = true }; x$lzy1 }`

use crate::compiler::Span;
use crate::compiler::lower::declare::{self, PRIVATE_THIS};
use crate::compiler::name::FreshNames;
use crate::compiler::symbols::{Flags, Sym};
use crate::compiler::tree::Tree;
use crate::compiler::types::Type;

pub(super) fn lazy_value(getter: Sym, value: Tree, fresh: &mut FreshNames, span: Span) -> [Tree; 3] {
    let (class, ty) = (getter.owner(), getter.info().final_result());
    let [field, flag] = [("$lzy", ty), ("bitmap$", Type::boolean())].map(|(suffix, ty)| {
        let flags = PRIVATE_THIS | Flags::MUTABLE | Flags::LAZY | Flags::ERASED | (getter.flags() & Flags::MIXED_IN);
        let field = declare::value(fresh.next(&getter.name().append(suffix)), class, flags, ty);

        getter.alias().into_iter().for_each(|inherited| field.set_alias(inherited));
        class.enter(field)
    });
    field.set_annotations(getter.annotation("scala.transient").copied().as_slice());
    let own = |member| Tree::this(class, span).select(member);
    let compute =
        Tree::block(vec![own(field).assign(value), own(flag).assign(Tree::boolean(true, span))], Tree::unit(span));
    let ensure = Tree::if_else(own(flag).negated().apply(Vec::new()), compute, Tree::unit(span), Type::unit());
    [
        Tree::val_def(field, Tree::empty(), span),
        Tree::val_def(flag, Tree::empty(), span),
        declare::uncurried(getter, Tree::block(vec![ensure], own(field)), span),
    ]
}
