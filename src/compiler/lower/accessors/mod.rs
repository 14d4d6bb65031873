//! Spells out the field, the getter and the setter that a member `val` or `var` stands for.
//!
//! before: `class C { var x = 1 }`
//! after:  `class C { private[this] var x = 1; def x = this.x; def x_=(x$1: Int) = this.x = x$1 }`
//!
//! A lazy value and a trait's value wait for [`super::fields`].

mod limits;
mod private_fields;

use super::super_accessors::aliases;
use super::{Phase, declare, privacy};
use crate::compiler::Span;
use crate::compiler::constant::Constant;
use crate::compiler::diagnostic::{Diagnostic, Result};
use crate::compiler::name::Name;
use crate::compiler::symbols::{Flags, Sym, target};
use crate::compiler::tree::{Tree, TreeKind, Unit};
use crate::compiler::types::{TypeKind, erasure};

pub(super) const PHASE: Phase = Phase { name: "accessors", run, leaves: |_| true };

fn run(unit: &mut Unit) -> Result<()> {
    if target().members.private_values_need_no_getter {
        private_fields::drop_accessors(unit);
    }
    super::for_each_class(unit, &mut |class, body| {
        for member in std::mem::take(body) {
            match *member.kind {
                TreeKind::ValDef(sym, value) if let Some(construct) = limits::declined(sym, &value) => {
                    return Err(Diagnostic::unsupported(member.span, construct));
                }
                TreeKind::ValDef(sym, value) if is_uninitialized(&value) => {
                    expand(class, sym, Tree::empty(), member.span, body)
                }
                TreeKind::ValDef(sym, value) => expand(class, sym, value, member.span, body),
                _ => body.push(member),
            }
        }
        body.iter_mut().for_each(read_field_directly);
        Ok(())
    })
}

fn is_uninitialized(value: &Tree) -> bool {
    value
        .symbol()
        .is_some_and(|it| it.name() == "uninitialized" && it.enclosing_package().is_named("scala.compiletime"))
}

/// What a getter gives without reading a field, if its type has at most one value.
pub(super) fn only_value(getter: Sym, span: Span) -> Option<Tree> {
    let ty = getter.info().final_result();
    match () {
        () if !target().members.boxes_unit_values || getter.annotation("scala.volatile").is_some() => None,
        () if erasure::erase(ty) == erasure::boxed_unit() => Some(Tree::unit(span)),
        () if erasure::erase(ty).is_nothing() => Some(Tree::null(span).throw()),
        () => erasure::erase(ty).is_null().then(|| Tree::null(span)),
    }
}

/// Gives a getter its `@targetName` before other names are made from it.
pub(super) fn name_for_jvm(getter: Sym) {
    if target().members.target_names_cover_values && getter.is_getter() {
        super::erasure::use_target_name(getter);
    }
}

/// `private def x$accessor = super.x`, in place of a class parameter.
fn forward_to_superclass(class: Sym, holder: Sym, span: Span) -> Option<Tree> {
    let inherited =
        aliases::inherited_value(class, holder, span).filter(|_| target().members.forwards_only_namesakes)?;
    let ty = holder.info().value_type();
    if !holder.is_method() {
        holder.become_method();
    }
    holder.remove_flags(Flags::ACCESSOR);
    holder.set_name(holder.name().append("$accessor"));
    Some(Tree::def_def(holder, inherited.cast(ty), span))
}

fn expand(class: Sym, sym: Sym, value: Tree, span: Span, body: &mut Vec<Tree>) {
    name_for_jvm(sym);
    let keeps_field = !sym.is_method() && target().members.private_values_need_no_getter;
    if let Some(forwarder) = forward_to_superclass(class, sym, span) {
        body.push(forwarder);
    } else if let Some(constant) = constant_of(sym).filter(|_| !keeps_field) {
        if !value.is_safe_to_inline() {
            value.give_locals_to(class.statement_owner());
            body.push(value);
        }
        match sym.is_method() {
            true => body.push(Tree::def_def(sym, Tree::literal(constant, span), span)),
            false => _ = class.remove(sym),
        }
    } else if !sym.is_method() || sym.is(Flags::LAZY) {
        body.push(Tree::val_def(sym, value, span));
    } else if class.is_trait() || sym.is(Flags::DEFERRED) {
        body.push(if sym.is(Flags::DEFERRED) {
            Tree::def_def(sym, value, span)
        } else {
            Tree::val_def(sym, value, span)
        });
        body.extend(setter_of(sym).map(|setter| Tree::def_def(setter, Tree::empty(), span)));
    } else {
        with_field(class, sym, value, span, body);
    }
}

/// The public twin of a case class's hidden getter is a copy of it, and does not call it.
fn read_field_directly(member: &mut Tree) {
    if let TreeKind::DefDef(method) = &mut *member.kind
        && method.sym.is(Flags::CASE_ACCESSOR)
        && let TreeKind::Select(_, getter) = &mut *method.body.kind
        && getter.owner() == method.sym.owner()
    {
        *getter = privacy::field_named(getter.owner(), getter.name()).unwrap_or(*getter);
    }
}

/// The value of a `final val` that needs no field. On some targets, one whose literal type is written out does.
pub(super) fn constant_of(member: Sym) -> Option<Constant> {
    let is_declared = target().members.declared_constants_need_no_field && member.is(Flags::FINAL);
    let may_be_constant = member.is(Flags::INFERRED) || member.span().is_none() || is_declared;
    match member.info().value_type().kind() {
        TypeKind::Constant(value) if may_be_constant && !member.is(Flags::LAZY | Flags::MUTABLE) => Some(value),
        _ => None,
    }
}

fn with_field(class: Sym, getter: Sym, value: Tree, span: Span, body: &mut Vec<Tree>) {
    let field = declare_field(class, getter).at(span);
    if only_value(getter, span).is_some() {
        field.remove_flags(Flags::MUTABLE);
    }
    let stored = || Tree::this(class, span).select(field);
    value.give_locals_to(field);
    body.push(Tree::val_def(field, value, span));
    let inherited = aliases::inherited_value(class, getter, span).map(|value| value.cast(field.info()));
    body.push(Tree::def_def(getter, inherited.or_else(|| only_value(getter, span)).unwrap_or_else(stored), span));
    let store = |setter| match only_value(getter, span) {
        Some(_) => Tree::unit(span),
        None => stored().assign(declare::only_param(setter, span)),
    };
    body.extend(setter_of(getter).map(|setter| Tree::def_def(setter, store(setter), span)));
}

fn declare_field(class: Sym, getter: Sym) -> Sym {
    let shared = Flags::MUTABLE | Flags::FINAL | Flags::PARAM_ACCESSOR | Flags::EARLY | Flags::DEFAULT_INIT;
    let flags = (getter.flags() & (shared | Flags::CASE_ACCESSOR | Flags::EXPANDED_NAME | Flags::SYNTHETIC))
        | declare::PRIVATE_THIS;
    let written = getter
        .name()
        .as_str()
        .rsplit("$$")
        .next()
        .filter(|_| getter.is(Flags::EXPANDED_NAME) && target().members.private_values_need_no_getter);
    let field = declare::value(written.map_or(getter.name(), Name::new), class, flags, getter.info().result());
    field.set_annotations(getter.annotations());
    class.enter_after(getter, field)
}

pub(super) fn setter_of(getter: Sym) -> Option<Sym> {
    let mut namesakes = getter.owner().decls_named(getter.name().setter()).into_iter();
    namesakes.find(|setter| setter.is(Flags::ACCESSOR))
}
