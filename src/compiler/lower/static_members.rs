//! Makes static the members of an object that Java sees as such: the values of an enum, and what is `@static`.
//!
//! before: `object Color { val Red = …; def Red() = this.Red }; Color.Red()`
//! after:  `object Color { static val Red = … }; Color.Red`
//!
//! A `@static` member also moves to the companion class.

use super::privacy::{field_named, property_name};
use super::{Phase, erased};
use crate::compiler::diagnostic::{Diagnostic, Result};
use crate::compiler::symbols::{Flags, Sym, target};
use crate::compiler::tree::{Tree, TreeKind, Unit};

pub(super) const PHASE: Phase = Phase { name: "staticmembers", run, leaves: |_| true };

fn run(unit: &mut Unit) -> Result<()> {
    if !target().classes.has_static_members {
        return Ok(());
    }
    let mut moved = Vec::new();
    super::for_each_class(unit, &mut |class, members| {
        for member in members.iter_mut() {
            use_all_directly(
                member,
                member.defined().is_some_and(|sym| sym.is(Flags::SYNTHETIC) && !sym.is_constructor()),
            );
        }
        take_statics(class, members, &mut moved)
    })?;
    super::for_each_class(unit, &mut |class, members| {
        members.extend(moved.extract_if(.., |member| member.defined().is_some_and(|sym| sym.owner() == class)));
        Ok(())
    })
}

fn take_statics(class: Sym, members: &mut Vec<Tree>, moved: &mut Vec<Tree>) -> Result<()> {
    for member in members.iter().filter_map(Tree::defined).filter(|&member| is_static(member)).collect::<Vec<_>>() {
        if member.is_getter() {
            field_behind(member);
            class.remove(member);
            members.retain(|other| other.defined() != Some(member));
        } else {
            make_static(member);
        }
    }
    for member in
        members.extract_if(.., |member| member.defined().is_some_and(|sym| sym.is_term() && sym.owner() != class))
    {
        let mut defines_code = false;
        member.for_each_child(&mut |body| {
            defines_code = body.any(&mut |part| part.defined().is_some_and(|it| it.is_class() || it.is_method()))
        });

        if defines_code {
            return Err(Diagnostic::unsupported(member.span, "a function or a class inside a `@static` member"));
        }
        moved.push(member);
    }
    Ok(())
}

fn is_static(member: Sym) -> bool {
    let is_enum_value = member.flags().contains(Flags::ENUM | Flags::CASE) && member.is_getter();
    let is_annotated = |sym: Sym| sym.is_term() && sym.annotation("scala.annotation.static").is_some();
    let sets_static =
        || member.is_setter() && member.owner().decls_named(property_name(member)).into_iter().any(is_annotated);
    member.owner().is_class() && (is_enum_value && member.is_static() || is_annotated(member) || sets_static())
}

/// Says which class holds the member from now on.
fn make_static(member: Sym) -> Sym {
    let object = member.owner();
    if let Some(class) = object.companion().filter(|_| object.is_module_class() && !member.is(Flags::ENUM)) {
        object.remove(member);
        member.set_owner(class);
        class.enter(member);
    }
    member.add_flags(Flags::STATIC);
    member.owner()
}

/// The field of a getter or a setter, which a library's signatures do not list.
fn field_behind(accessor: Sym) -> Sym {
    let (owner, name) = (accessor.owner(), property_name(accessor));
    let moved = || field_named(owner.companion()?, name).filter(|field| field.is(Flags::STATIC));
    let declare = || {
        let signature = accessor.erased();
        let ty = signature.params().first().map_or(signature.result(), |value| value.ty);
        owner.enter(erased::value(name, owner, Flags::empty(), ty))
    };
    let field = field_named(owner, name).or_else(moved).unwrap_or_else(declare);
    if !accessor.is(Flags::PRIVATE) {
        field.remove_flags(Flags::PRIVATE | Flags::THIS_ONLY);
    }
    field.add_flags(accessor.flags() & Flags::ENUM);
    make_static(field);
    field
}

/// A class inside has its own turn.
fn use_all_directly(tree: &mut Tree, is_generated: bool) {
    if !matches!(*tree.kind, TreeKind::ClassDef(..)) {
        tree.for_each_child_mut(&mut |child| use_all_directly(child, is_generated));
        use_directly(tree, is_generated);
    }
}

/// `is_generated` says that a `this` here counts as written, which scalac evaluates and drops.
fn use_directly(call: &mut Tree, is_generated: bool) {
    let span = call.span;
    let TreeKind::Apply(function, args) = &mut *call.kind else { return };
    let is_imported = |local: &Tree| matches!(*local.kind, TreeKind::Ident(_)) && local.span == function.span;
    let is_unwritten =
        (function.selects_from_implicit_this() || function.receiver().is_some_and(is_imported)) && !is_generated;
    let TreeKind::Select(receiver, member) = &mut *function.kind else { return };
    if !is_static(*member) {
        return;
    }
    let (receiver, member, mut args) = (receiver.take(), *member, std::mem::take(args));
    let target = if member.is(Flags::ACCESSOR) { field_behind(member) } else { member };
    let selection = erased::select(erased::this(make_static(target), span), target);
    let direct = match args.pop_if(|_| member.is_setter()) {
        Some(value) => selection.assign(value),
        None if target.is_method() => erased::apply(selection, args),
        None => selection,
    };
    let is_object = receiver.symbol().is_some_and(|object| object.is_module() && object.is_static());
    *call = if is_object || is_unwritten { direct } else { Tree::block(vec![receiver], direct) };
}
