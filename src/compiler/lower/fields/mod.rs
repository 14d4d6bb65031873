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
mod lazy_locals;
mod lazy_members;

use super::accessors::setter_of;
use super::{Phase, declare, privacy};
use crate::compiler::Span;
use crate::compiler::diagnostic::Result;
use crate::compiler::symbols::{Flags, Sym};
use crate::compiler::tree::{Tree, TreeKind, Unit};
use layout::{Added, Layout, Layouts};

pub(super) const PHASE: Phase = Phase { name: "fields", run, leaves: |tree| !defines_accessor_as_value(tree) };

fn defines_accessor_as_value(tree: &Tree) -> bool {
    matches!(*tree.kind, TreeKind::ValDef(sym, _) if sym.is_method())
}

fn run(unit: &mut Unit) -> Result<()> {
    let mut layouts = Layouts::default();
    let mut visit = |tree: &mut Tree| match &mut *tree.kind {
        TreeKind::ClassDef(class, body) => *body = complete(layouts.of(*class), std::mem::take(body), tree.span),
        TreeKind::Block(statements, _) => lazy_locals::expand(statements),
        _ => {}
    };
    unit.trees.iter_mut().for_each(|tree| tree.rewrite(&mut visit));
    Ok(())
}

fn complete(layout: &Layout, members: Vec<Tree>, span: Span) -> Vec<Tree> {
    let mut body: Vec<Tree> = layout.added.iter().flat_map(|added| define(layout, added, span)).collect();
    for member in members {
        match *member.kind {
            TreeKind::ValDef(sym, value) if sym.is_method() => body.extend(expand(layout, sym, value, member.span)),
            _ => body.push(member),
        }
    }
    body
}

fn expand(layout: &Layout, getter: Sym, value: Tree, span: Span) -> Vec<Tree> {
    let (class, ty) = (getter.owner(), getter.info().final_result());
    if getter.is(Flags::LAZY) {
        return match class.is_trait() {
            true => vec![declare::uncurried(getter, value.ascribed(ty), span)],
            false => lazy_members::lazy_value(getter, &layout.lazy_values[&getter], value, span),
        };
    }
    let mut trees = vec![declare::uncurried(getter, Tree::empty(), span)];
    if !value.is_empty() {
        let setter = setter_of(getter).or_else(|| class.term(privacy::trait_setter_name(class, getter.name())));
        value.give_locals_to(class.statement_owner());
        let is_effect = ty.is_unit() && !value.is_safe_to_inline();
        let value =
            if is_effect { Tree::block(vec![value.ascribed(ty)], Tree::unit(span)) } else { value.ascribed(ty) };
        trees.push(Tree::this(class, span).select(setter.expect("a setter")).apply(vec![value]));
    }
    trees
}

fn define(layout: &Layout, added: &Added, span: Span) -> Vec<Tree> {
    let own = |member: Sym| Tree::this(member.owner(), span).select(member);
    let method = |sym, body| vec![declare::uncurried(sym, body, span)];
    match *added {
        Added::Field(field) => vec![Tree::val_def(field, Tree::empty(), span)],
        Added::Abstract(sym) => method(sym, Tree::empty()),
        Added::Getter { getter, source } => method(getter, own(source).ascribed(getter.info().final_result())),
        Added::Setter { setter, field: None } => method(setter, Tree::unit(span)),
        Added::Setter { setter, field: Some(field) } => {
            method(setter, own(field).assign(declare::only_param(setter, span).ascribed(field.info())))
        }
        Added::Object { getter, field } => method(getter, lazy_members::object(getter, field, span)),
        Added::Lazy { getter, inherited } => {
            let computation = declare::inherited(getter.owner(), Some(inherited.owner()), span).select(inherited);
            let value = computation.apply(Vec::new()).ascribed(getter.info().final_result());
            lazy_members::lazy_value(getter, &layout.lazy_values[&getter], value, span)
        }
    }
}
