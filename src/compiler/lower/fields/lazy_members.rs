//! A lazy member checks whether it has been computed, takes its object's lock, and checks again.
//!
//! before: `lazy val x = f()`
//! after:
//! ```scala
//! private def x$lzycompute() = { synchronized { if (!bitmap$0) { this.x = f(); bitmap$0 = true } }; this.x }
//! def x() = if (!bitmap$0) x$lzycompute() else this.x
//! ```

use super::layout::LazyValue;
use crate::compiler::Span;
use crate::compiler::constant::Constant;
use crate::compiler::lower::declare;
use crate::compiler::symbols::{Flags, Sym, target};
use crate::compiler::tree::Tree;
use crate::compiler::types::{Primitive, Type};

pub(super) fn lazy_value(getter: Sym, storage: &LazyValue, value: Tree, span: Span) -> Vec<Tree> {
    let &LazyValue { field, compute, flag } = storage;
    let (bitmap, bit) = flag.expect("every lazy value has a bit");
    let (flag, ty) = (Bit { bitmap, bit, span }, field.info());
    let read = || if ty.is_unit() { Tree::unit(span) } else { own(field, span) };
    value.give_locals_to(compute);
    let store = if ty.is_unit() { value } else { own(field, span).assign(value.ascribed(ty)) };
    let locked =
        synchronized(Tree::this(getter.owner(), span), when(flag.is_clear(), Tree::block(vec![store], flag.set())));
    let checked = Tree::if_else(flag.is_clear(), own(compute, span).apply(Vec::new()), read(), ty);
    let checked = if target().members.ascribes_lazy_getters { checked.ascribed(ty) } else { checked };
    vec![
        declare::uncurried(compute, Tree::block(vec![locked], read()), span),
        declare::uncurried(getter, checked, span),
    ]
}

/// An object needs no bit, since it is never null.
pub(super) fn object(getter: Sym, field: Sym, span: Span) -> Tree {
    let is_missing = || own(field, span).is_identical_to(Tree::null(span));
    let store = own(field, span).assign(new_object(field.info(), span));
    let locked = synchronized(Tree::this(getter.owner(), span), when(is_missing(), store));
    let compute = declare::method(getter.name().append("$lzycompute"), getter, Flags::empty(), &[], Type::unit());
    let ensure = when(is_missing(), Tree::ident(compute, span).apply(Vec::new()));
    Tree::block(
        vec![declare::uncurried(compute.at(span), locked, span), ensure],
        own(field, span).ascribed(field.info()),
    )
}

pub(super) fn new_object(ty: Type, span: Span) -> Tree {
    Tree::construct(ty, ty.class().expect("an object's class").constructors()[0], span).apply(Vec::new())
}

pub(super) fn synchronized(lock: Tree, body: Tree) -> Tree {
    let method = Type::object().member("synchronized").expect("a builtin method");
    lock.select(method).apply_types(&[body.ty]).apply(vec![body])
}

fn when(condition: Tree, action: Tree) -> Tree {
    Tree::if_else(condition, action, Tree::empty(), Type::unit())
}

fn own(member: Sym, span: Span) -> Tree {
    Tree::this(member.owner(), span).select(member)
}

struct Bit {
    bitmap: Sym,
    bit: usize,
    span: Span,
}

impl Bit {
    fn is_clear(&self) -> Tree {
        match self.bitmap.info().primitive() {
            Some(Primitive::Boolean) => own(self.bitmap, self.span).negated().apply(Vec::new()),
            Some(Primitive::Long) => self.masked("$amp").is_equal_to(Tree::literal(Constant::Long(0), self.span)),
            _ => self.masked("$amp").is_equal_to(Tree::int(0, self.span)),
        }
    }

    fn set(&self) -> Tree {
        let is_single = self.bitmap.info() == Type::boolean();
        own(self.bitmap, self.span).assign(if is_single { Tree::boolean(true, self.span) } else { self.masked("$bar") })
    }

    fn masked(&self, operator: &str) -> Tree {
        let primitive = self.bitmap.info().primitive();
        let mask = match primitive {
            Some(Primitive::Long) => Constant::Long(1 << self.bit),
            _ => Constant::Int(1 << self.bit),
        };
        let result = own(self.bitmap, self.span).call(operator, vec![Tree::literal(mask, self.span)]);
        if primitive == Some(Primitive::Byte) { result.call("toByte", Vec::new()) } else { result }
    }
}
