//! Builds a short list of objects from its cells, with no array in between.
//!
//! before: `List.apply(wrapRefArray(Array[String]{"a", "b"}))`
//! after:  `new ::("a", new ::("b", Nil))`

use super::array_literals::needs_known_class;
use super::{NIL, is_object, repeated_items};
use crate::compiler::lower::erased;
use crate::compiler::symbols::{known_class, target};
use crate::compiler::target::Literals;
use crate::compiler::tree::{Tree, TreeKind};

/// Each waiting cell takes room on the stack, so a list and those around it must together be shorter than this.
pub(super) const BUDGET: usize = 8;

const FACTORIES: [&str; 5] = [
    "scala.collection.immutable.List",
    "scala.collection.immutable.Seq",
    "scala.collection.Seq",
    "scala.package.List",
    "scala.package.Seq",
];

/// Rewrites a list that is short enough, and gives what it takes from the budget of those inside it.
pub(super) fn expand(tree: &mut Tree, budget: usize) -> Option<usize> {
    let uncast =
        erased::cast_operand(tree).filter(|_| target().classes.literals == Literals::ObjectsAndPrimitiveArrays);
    let items = items(uncast.unwrap_or(tree))?;
    if items.len() >= budget && !(items.is_empty() && needs_known_class()) {
        return needs_known_class().then_some(items.len());
    }
    if items.is_empty() && uncast.is_some() {
        return None;
    }
    let (length, span) = (items.len(), tree.span);
    let cell = known_class("scala.collection.immutable.$colon$colon");
    let prepend = |tail, item: &Tree| erased::new_object(cell, vec![erased::boxed(item.clone()), tail], span);
    let list = items.iter().rfold(erased::library_object(NIL, span), prepend);
    *tree = if needs_known_class() { erased::cast(list, tree.ty) } else { list };
    Some(length)
}

/// `Seq.empty` is `Nil`.
pub(super) fn empty_sequence(call: &Tree) -> Option<Tree> {
    let is_call = matches!(*call.kind, TreeKind::Apply(..)) && call.calls("empty");
    let is_empty = is_call && is_object(call.receiver()?, &["scala.collection.Seq", "scala.collection.immutable.Seq"]);
    (is_empty && target().classes.empty_seq_is_nil).then(|| erased::library_object(NIL, call.span))
}

fn items(tree: &Tree) -> Option<&[Tree]> {
    let TreeKind::Apply(function, args) = &*tree.kind else { return None };
    let [sequence] = &args[..] else { return None };
    if !function.calls("apply") || !is_object(function.receiver()?, &FACTORIES) {
        return None;
    }
    let is_eligible = match target().classes.literals {
        Literals::KnownClasses => !sequence.calls("genericWrapArray"),
        _ => sequence.calls("wrapRefArray"),
    };
    repeated_items(sequence).filter(|items| items.is_empty() || is_eligible)
}
