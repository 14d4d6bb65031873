//! A lazy member that takes no lock. Its field holds the value, or the state of its computation.
//!
//! before: `lazy val x: Int = f()`
//! after:
//! ```scala
//! @volatile private var x$lzy1: Object
//! def x() = { val result = x$lzy1; if (result.isInstanceOf[Int]) unbox(result) else … unbox(x$lzyINIT1()) }
//! private def x$lzyINIT1(): Object = while (true) { … compareAndSet(this, null, Evaluating) … f() … }
//! ```
//!
//! The thread that swaps in `Evaluating` computes the value. Any other swaps in a latch, `Waiting`, and waits on it.

use crate::compiler::Span;
use crate::compiler::lower::declare::{self, PRIVATE_THIS};
use crate::compiler::name::FreshNames;
use crate::compiler::symbols::{Flags, Sym, known_class, known_module};
use crate::compiler::tree::{Tree, TreeKind};
use crate::compiler::types::{Type, erasure};

use super::lazy_members::new_object;
use super::wrappers::{stored, wrapped};

/// The static field that holds the handle, and then the other members.
pub(super) fn lazy_value(getter: Sym, value: Tree, fresh: &mut FreshNames, span: Span) -> (Tree, [Tree; 3]) {
    let members = Members::declare(getter, fresh, span);
    let (Members { field, handle, init, .. }, ty) = (members, getter.info().final_result());
    let others = [
        Tree::val_def(field, Tree::empty(), span),
        declare::uncurried(getter, wrapped(members.read(getter), ty), span),
        declare::uncurried(init, members.initialize(stored(value, ty)), span),
    ];
    (Tree::val_def(handle, members.find_handle(), span), others)
}

#[derive(Clone, Copy)]
struct Members {
    class: Sym,
    field: Sym,
    handle: Sym,
    init: Sym,
    span: Span,
}

impl Members {
    fn declare(getter: Sym, fresh: &mut FreshNames, span: Span) -> Self {
        let (class, origin) = (getter.owner(), getter.flags() & Flags::MIXED_IN);
        let name = fresh.next(&getter.name().append("$lzy"));
        let field = declare::value(name, class, PRIVATE_THIS | Flags::MUTABLE | Flags::LAZY | origin, Type::object());
        declare::make_volatile(field, getter.annotation("scala.transient").is_some());
        let handle_type = Type::known("java.lang.invoke.VarHandle", &[]);
        let handle = declare::value(name.append("$lzyHandle"), class, Flags::PRIVATE | Flags::STATIC, handle_type);
        let name = fresh.next(&getter.name().append("$lzyINIT"));
        let init = declare::method(name, class, Flags::PRIVATE | origin, &[], Type::object());
        for member in [field, init].into_iter().filter(|_| !origin.is_empty()) {
            member.set_alias(getter.alias().expect("the trait's accessor"));
        }
        Self { class, field: class.enter(field), handle: class.enter(handle), init: class.enter(init), span }
    }

    fn find_handle(&self) -> Tree {
        let (span, name) = (self.span, self.field.name());
        let lookup = Tree::call_static("java.lang.invoke.MethodHandles", "lookup", Vec::new(), span);
        let classes = [self.class.own_type(), Type::object()].map(|ty| Tree::class_of(ty, span));
        let [owner, content] = classes;
        lookup.call("findVarHandle", vec![owner, Tree::string(&name, span), content])
    }

    fn read(&self, getter: Sym) -> Tree {
        let (ty, span) = (erasure::erase(getter.info().final_result()), self.span);
        let local = declare::value("result", getter, Flags::SYNTHETIC, Type::object());
        let result = || Tree::ident(local, span);
        let control = known_class("scala.runtime.LazyVals.LazyValControlState").own_type();
        let is_value = match ty.class().is_some_and(|class| control.derives_from(class)) {
            true => result().is_not_null().and(result().is_instance_of(control).negated().apply(Vec::new())),
            false => result().is_instance_of(ty),
        };
        let computed = self.own(self.init).apply(Vec::new()).cast(ty);
        let unknown =
            Tree::if_else(result().is_identical_to(self.state("NullValue")), Tree::null(span).cast(ty), computed, ty);
        let definition = Tree::val_def(local, self.own(self.field), span);
        Tree::block(vec![definition], Tree::if_else(is_value, result().cast(ty), unknown, ty))
    }

    fn initialize(&self, value: Tree) -> Tree {
        let (current, definition) = self.local("current", Flags::empty(), self.own(self.field));
        let claim = self.swap(Tree::null(self.span), self.state("Evaluating"));
        let is_unset = current.clone().is_identical_to(Tree::null(self.span));
        let step = Tree::if_else(is_unset, self.only_if(claim, self.compute(value)), self.wait(&current), Type::unit());
        let body = Tree::block(vec![definition], step);
        Tree::new(TreeKind::While { condition: Tree::empty(), body, tests_first: true }, Type::nothing(), self.span)
    }

    fn compute(&self, value: Tree) -> Tree {
        let null = || Tree::null(self.span);
        let (stored, stored_definition) = self.local("result", Flags::MUTABLE, null());
        let (computed, computed_definition) = self.local("resultNullable", Flags::MUTABLE, null());
        value.give_locals_to(self.init);
        let store = |content| stored.clone().assign(content);
        let is_null = computed.clone().is_identical_to(null());
        let encode = Tree::if_else(is_null, store(self.state("NullValue")), store(computed.clone()), Type::unit());
        let body = Tree::block(vec![computed.clone().assign(value), encode], Tree::unit(self.span));
        let attempt = TreeKind::Try { body, catches: Vec::new(), finalizer: self.publish(&stored) };
        let statements = vec![stored_definition, computed_definition, Tree::new(attempt, Type::unit(), self.span)];
        Tree::block(statements, self.give(computed))
    }

    /// If the field no longer holds `Evaluating`, other threads are waiting.
    fn publish(&self, stored: &Tree) -> Tree {
        let (lock, definition) = self.local("lock", Flags::empty(), self.own(self.field).cast(waiting()));
        let replace = self.swap(lock.clone(), stored.clone());
        let release = Tree::block(vec![definition, replace], lock.call("countDown", Vec::new()));
        self.only_if(self.swap(self.state("Evaluating"), stored.clone()).negated().apply(Vec::new()), release)
    }

    fn wait(&self, current: &Tree) -> Tree {
        let (span, unit, current) = (self.span, Type::unit(), || current.clone());
        let control = known_class("scala.runtime.LazyVals.LazyValControlState").own_type();
        let install = Tree::block(vec![self.swap(current(), new_object(waiting(), span))], Tree::unit(span));
        let block = current().cast(waiting()).call("await", Vec::new());
        let latched = Tree::if_else(current().is_instance_of(waiting()), block, self.give(Tree::null(span)), unit);
        let pending = Tree::if_else(current().is_identical_to(self.state("Evaluating")), install, latched, unit);
        Tree::if_else(current().is_instance_of(control), pending, self.give(current()), unit)
    }

    /// `compareAndSet` takes the signature of each call.
    fn swap(&self, expected: Tree, replacement: Tree) -> Tree {
        let handles = known_class("java.lang.invoke.VarHandle");
        let method = declare::method("compareAndSet", handles, Flags::FINAL, &[Type::object(); 3], Type::boolean());
        self.own(self.handle).select(method).apply(vec![Tree::this(self.class, self.span), expected, replacement])
    }

    fn only_if(&self, condition: Tree, action: Tree) -> Tree {
        Tree::if_else(condition, action, Tree::unit(self.span), Type::unit())
    }

    /// A reference to a new local, and its definition.
    fn local(&self, name: &str, flags: Flags, value: Tree) -> (Tree, Tree) {
        let ty = if value.ty == waiting() { value.ty } else { Type::object() };
        let local = declare::value(name, self.init, flags | Flags::SYNTHETIC, ty);
        (Tree::ident(local, self.span), Tree::val_def(local, value, self.span))
    }

    fn give(&self, value: Tree) -> Tree {
        Tree::new(TreeKind::Return { method: self.init, value }, Type::nothing(), self.span)
    }

    fn own(&self, member: Sym) -> Tree {
        Tree::this(self.class, self.span).select(member)
    }

    fn state(&self, name: &str) -> Tree {
        Tree::reference(known_module(&format!("scala.runtime.LazyVals.{name}")), self.span)
    }
}

fn waiting() -> Type {
    Type::known("scala.runtime.LazyVals.Waiting", &[])
}
