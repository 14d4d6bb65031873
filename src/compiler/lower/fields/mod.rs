//! Gives a home to the values that have none yet: those of traits, lazy values, and objects that are not static.
//!
//! before: `trait T { val x = 1 }; class C extends T`
//! after:
//! ```scala
//! trait T { def T$_setter_$x_=(x$1: Int); def x(): Int; T$_setter_$x_=(1) }
//! class C extends T { def x() = this.x; private[this] val x: Int; def T$_setter_$x_=(x$1: Int) = this.x = x$1 }
//! ```
//!
//! [`layout`] decides which members a class gains, whether it is being compiled or only inherited. The rest writes
//! their code.

mod layout;
mod lazy_handles;
mod lazy_locals;
mod lazy_members;
mod thread_unsafe;
mod wrappers;

use super::accessors::{only_value, setter_of};
use super::companions::early_objects;
use super::{Phase, declare, privacy};
use crate::compiler::Span;
use crate::compiler::diagnostic::{Diagnostic, Result};
use crate::compiler::name::FreshNames;
use crate::compiler::symbols::{Flags, Sym, target};
use crate::compiler::target::LazyValues;
use crate::compiler::tree::{Tree, TreeKind, Unit};
use crate::compiler::types::Type;
use layout::{Added, Layouts};
use lazy_members::new_object;

pub(super) const PHASE: Phase = Phase { name: "fields", run, leaves: |tree| !defines_accessor_as_value(tree) };

fn defines_accessor_as_value(tree: &Tree) -> bool {
    matches!(*tree.kind, TreeKind::ValDef(sym, _) if sym.is_method())
}

fn run(unit: &mut Unit) -> Result<()> {
    let Unit { trees, fresh, .. } = unit;
    let mut fields = Fields { layouts: Layouts::default(), fresh };
    let early = early_objects(trees);
    for mut tree in std::mem::take(trees) {
        fields.visit_in_turn(&mut tree, trees, &early)?;
        trees.push(tree);
    }
    Ok(())
}

struct Fields<'u> {
    layouts: Layouts,
    fresh: &'u mut FreshNames,
}

/// A class's new body.
#[derive(Default)]
struct Body {
    /// The static fields that hold handles, last first.
    handles: Vec<Tree>,
    /// What the constructor does as soon as its superclass is constructed.
    eager: Vec<Tree>,
    members: Vec<Tree>,
}

impl Fields<'_> {
    fn visit(&mut self, tree: &mut Tree) -> Result<()> {
        match &mut *tree.kind {
            TreeKind::ClassDef(class, members) => *members = self.class(*class, std::mem::take(members), tree.span)?,
            TreeKind::Block(statements, result) => {
                let early = early_objects(statements);
                for mut statement in std::mem::take(statements) {
                    self.visit_in_turn(&mut statement, statements, &early)?;
                    lazy_locals::expand(statement, self.fresh, statements);
                }
                self.visit(result)?;
            }
            _ => tree.try_each_child_mut(&mut |child| self.visit(child))?,
        }
        Ok(())
    }

    /// An `early` object waits among the statements that are `done` until its class has been numbered.
    fn visit_in_turn(&mut self, statement: &mut Tree, done: &mut [Tree], early: &[Sym]) -> Result<()> {
        let defined = statement.defined().filter(|sym| sym.is_class());
        if defined.is_some_and(|object| early.contains(&object)) {
            return Ok(());
        }
        self.visit(statement)?;
        let waiting = defined.and_then(Sym::companion).filter(|object| early.contains(object));
        let object = waiting.and_then(|object| done.iter_mut().find(|earlier| earlier.defined() == Some(object)));
        object.map_or(Ok(()), |object| self.visit(object))
    }

    fn class(&mut self, class: Sym, members: Vec<Tree>, span: Span) -> Result<Vec<Tree>> {
        let added = self.layouts.of(class).added.clone();
        let mut body = Body::default();
        let early = early_objects(&members);
        for mut member in members {
            if let Some(getter) =
                member.defined().and_then(Sym::module).filter(|it| it.is_method() && it.is(Flags::LAZY))
            {
                self.lazy_value(getter, new_object(getter.info().final_result(), member.span), member.span, &mut body)?;
            }
            self.visit_in_turn(&mut member, &mut body.members, &early)?;
            match *member.kind {
                TreeKind::ValDef(getter, value) if getter.is_method() && getter.is(Flags::LAZY) => {
                    self.lazy_value(getter, value, member.span, &mut body)?;
                }
                TreeKind::ValDef(getter, value) if getter.is_method() => {
                    body.members.extend(trait_value(getter, value, member.span))
                }
                _ => body.members.push(member),
            }
        }
        let mut own = std::mem::take(&mut body.members);
        run_first(std::mem::take(&mut body.eager), &mut own);
        added.into_iter().try_for_each(|added| self.define(added, span, &mut body))?;
        Ok(body.handles.into_iter().rev().chain(body.members).chain(own).collect())
    }

    fn lazy_value(&mut self, getter: Sym, value: Tree, span: Span, body: &mut Body) -> Result<()> {
        let class = getter.owner();
        match target().members.lazy_values {
            _ if class.is_trait() => body.members.push(declare::uncurried(getter, ascribed(value, getter), span)),
            LazyValues::Bitmap => {
                let storage = &self.layouts.of(class).lazy_values[&getter];
                body.members.extend(lazy_members::lazy_value(getter, storage, value, span));
            }
            LazyValues::Handle if getter.is(Flags::DEFERRED) => {
                return Err(Diagnostic::unsupported(span, "an abstract `lazy val` in a class"));
            }
            LazyValues::Handle
                if getter.flags().contains(Flags::MODULE | Flags::SYNTHETIC) && !getter.is(Flags::MIXED_IN) =>
            {
                self.eager_companion(getter, value, span, body);
            }

            LazyValues::Handle if getter.annotation("scala.annotation.threadUnsafe").is_some() => {
                body.members.extend(thread_unsafe::lazy_value(getter, value, self.fresh, span));
            }
            LazyValues::Handle => {
                let (handle, members) = lazy_handles::lazy_value(getter, value, self.fresh, span);
                body.handles.push(handle);
                body.members.extend(members);
            }
        }
        Ok(())
    }

    /// A companion that nobody wrote runs no code, so it need not wait.
    fn eager_companion(&mut self, getter: Sym, value: Tree, span: Span, body: &mut Body) {
        let (class, name) = (getter.owner(), self.fresh.next(&getter.name().append("$lzy")));
        let field = class.enter(declare::value(name, class, Flags::empty(), value.ty));
        let stored = || Tree::this(class, span).select(field);
        body.eager.push(stored().assign(value));
        body.members.extend([Tree::val_def(field, Tree::empty(), span), declare::uncurried(getter, stored(), span)]);
    }

    fn define(&mut self, added: Added, span: Span, body: &mut Body) -> Result<()> {
        let own = |member: Sym| Tree::this(member.owner(), span).select(member);
        let method = |sym, body| declare::uncurried(sym, body, span);
        body.members.push(match added {
            Added::Field(field) => Tree::val_def(field, Tree::empty(), span),
            Added::Abstract(sym) => method(sym, Tree::empty()),
            Added::Getter { getter, source: None } => method(getter, only_value(getter, span).expect("a known value")),
            Added::Getter { getter, source: Some(source) } => method(getter, ascribed(own(source), getter)),
            Added::Setter { setter, field: None } => method(setter, Tree::unit(span)),
            Added::Setter { setter, field: Some(field) } => {
                method(setter, own(field).assign(ascribed(declare::only_param(setter, span), field)))
            }
            Added::Object { getter, field } => method(getter, lazy_members::object(getter, field, span)),
            Added::Lazy { getter, inherited } if inherited.is(Flags::MODULE) => {
                let ty = Type::this(getter.owner()).member_type(inherited).final_result();
                return self.lazy_value(getter, new_object(ty, span), span, body);
            }
            Added::Lazy { getter, inherited } => {
                let computation = declare::inherited(getter.owner(), Some(inherited.owner()), span).select(inherited);
                return self.lazy_value(getter, ascribed(computation.apply(Vec::new()), getter), span, body);
            }
        });
        Ok(())
    }
}

/// Adds to the primary constructor, where the traits are not yet initialized.
fn run_first(eager: Vec<Tree>, members: &mut [Tree]) {
    let constructor = members.iter_mut().find(|member| member.defined().is_some_and(Sym::is_constructor));
    if let Some(TreeKind::DefDef(constructor)) = constructor.map(|it| &mut *it.kind)
        && let TreeKind::Block(statements, _) = &mut *constructor.body.kind
    {
        statements.extend(eager);
    }
}

/// An abstract getter, and the statement that hands the value to the class.
fn trait_value(getter: Sym, value: Tree, span: Span) -> Vec<Tree> {
    let mut trees = vec![declare::uncurried(getter, Tree::empty(), span)];
    if !value.is_empty() {
        let class = getter.owner();
        let setter = setter_of(getter).or_else(|| class.term(privacy::trait_setter_name(class, getter.name())));
        value.give_locals_to(class.statement_owner());
        let is_effect = getter.erased().result().is_unit() && !value.is_safe_to_inline();
        let is_null_array = value.ty.is_null() && getter.erased().result().array_element().is_some();
        let value = if is_null_array && target().members.mixes_in_erased_accessors {
            value.with_type(Type::any_ref()).cast(getter.info().final_result())
        } else {
            ascribed(value, getter)
        };
        let value = if is_effect { Tree::block(vec![value], Tree::unit(span)) } else { value };
        trees.push(Tree::this(class, span).select(setter.expect("a setter")).apply(vec![value]));
    }
    trees
}

/// Gives a value the type of the member that holds it, on the targets that do.
fn ascribed(value: Tree, member: Sym) -> Tree {
    if target().members.ascribes_stored_values { value.ascribed(member.info().final_result()) } else { value }
}
