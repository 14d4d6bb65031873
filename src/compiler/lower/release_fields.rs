//! Lets go of what only a lazy val's initializer needs, once it has run.
//!
//! before: `class C(text: String) { lazy val size = text.length }`
//! after:  `def size$lzycompute() = { synchronized { … text.length … }; text = null; size }`

use rustc_hash::FxHashMap;

use super::privacy::field_named;
use super::{Phase, erased};
use crate::compiler::diagnostic::Result;
use crate::compiler::symbols::{Flags, Sym};
use crate::compiler::tree::{DefDef, Tree, TreeKind, Unit};

pub(super) const PHASE: Phase = Phase { name: "releasefields", run, leaves: |_| true };

fn run(unit: &mut Unit) -> Result<()> {
    super::for_each_class(unit, &mut |class, members| {
        if members.iter().filter_map(Tree::defined).any(computes_lazy_val) {
            let readers = sole_readers(class, members);
            members.iter_mut().for_each(|member| release_in(member, &readers));
        }
        Ok(())
    })
}

fn computes_lazy_val(method: Sym) -> bool {
    let lazy_val = method.name().strip_suffix("$lzycompute").and_then(|name| field_named(method.owner(), name.into()));
    lazy_val.is_some_and(|field| field.annotation("scala.transient").is_none())
}

/// The private fields that are read in just one place, each with the method that reads it.
fn sole_readers(class: Sym, members: &[Tree]) -> Vec<(Sym, Sym)> {
    let mut readers: FxHashMap<Sym, Option<Sym>> = FxHashMap::default();
    for member in members {
        let TreeKind::DefDef(DefDef { sym: reader, body, .. }) = &*member.kind else { continue };
        for_each_read(body, &mut |read| {
            let is_own_getter = reader.is_getter() && reader.name() == read.name();
            if read.owner() == class && is_releasable(read) && !is_own_getter {
                readers.entry(read).and_modify(|sole| *sole = None).or_insert(Some(*reader));
            }
        });
    }
    let field_and_reader = |(read, reader): (Sym, Option<Sym>)| Some((field_named(class, read.name())?, reader?));
    let mut sole: Vec<_> = readers.into_iter().filter_map(field_and_reader).collect();
    let order = class.decls();
    sole.sort_by_key(|(field, _)| order.iter().position(|member| member == field));
    sole
}

fn for_each_read(tree: &Tree, visit: &mut impl FnMut(Sym)) {
    match &*tree.kind {
        TreeKind::Assign(_, value) => return for_each_read(value, visit),
        TreeKind::Select(_, member) => visit(*member),
        _ => {}
    }
    tree.for_each_child(&mut |child| for_each_read(child, visit));
}

fn is_releasable(member: Sym) -> bool {
    member.is(Flags::PRIVATE)
        && !member.is(Flags::LAZY)
        && (!member.is_method() || member.is_getter())
        && member.erased().final_result().primitive().is_none()
}

fn release_in(member: &mut Tree, readers: &[(Sym, Sym)]) {
    let TreeKind::DefDef(DefDef { sym, body, .. }) = &mut *member.kind else { return };
    let TreeKind::Block(statements, _) = &mut *body.kind else { return };
    for &(field, _) in readers.iter().filter(|(_, reader)| reader == sym && computes_lazy_val(*reader)) {
        field.add_flags(Flags::MUTABLE);
        statements.push(erased::select(erased::this(field.owner(), body.span), field).assign(Tree::null(body.span)));
    }
}
