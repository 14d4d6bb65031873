//! Recognises the last `map` of a `for` that only gives back what it is given.
//!
//! before: `for (x <- xs) yield x`
//! after:  `xs`

use super::patmat::own_type;
use crate::compiler::constant::Constant;
use crate::compiler::symbols::{Flags, known_class, target};
use crate::compiler::tree::{Pattern, PatternKind, Tree, TreeKind};

/// What can stand for `call`, which must have the same type.
pub fn source(call: &Tree) -> Option<&Tree> {
    if !call.calls("map") || !target().members.drops_trivial_yield {
        return None;
    }
    let (mapped, mapping) = operands(call)?;
    // Unlike a function that an author passes, that of a `for` begins with `map`. Code inlined from another file
    // has one span throughout.
    let is_of_a_for =
        mapping.span.start <= call.callee().span.start && mapping.any(&mut |part| part.span != mapping.span);
    let is_source = |it: &&Tree| {
        is_of_a_for && mapping.span.start < it.span.start && own_type(it, it.span).widen().is_same(call.ty)
    };
    [mapped].into_iter().chain(unconverted(mapped)).find(is_source).filter(|_| is_identity(mapping))
}

/// What an implicit conversion was applied to.
fn unconverted(view: &Tree) -> Option<&Tree> {
    let is_view = view.symbol().is_some_and(|it| {
        it.is(Flags::IMPLICIT) || it.owner().is_class() && it.owner().is_subclass_of(known_class("scala.Conversion"))
    });
    view.arguments().first().copied().filter(|_| is_view)
}

/// The receiver of `map`, which an extension method has as its argument, and the function.
fn operands(call: &Tree) -> Option<(&Tree, &Tree)> {
    match &*call.kind {
        TreeKind::Apply(function, _) if function.ty.is_implicit_method() => operands(function),
        TreeKind::Apply(function, args) => Some((extended(function).or(function.receiver())?, args.first()?)),
        _ => None,
    }
}

fn extended(function: &Tree) -> Option<&Tree> {
    match &*function.kind {
        TreeKind::Apply(inner, args) if !inner.ty.is_implicit_method() => args.first(),
        TreeKind::Apply(inner, _) | TreeKind::TypeApply(inner, _) => extended(inner),
        _ => None,
    }
}

fn is_identity(mapping: &Tree) -> bool {
    let TreeKind::Function(function) = &*mapping.kind else { return false };
    match &*function.body.kind {
        TreeKind::Ident(result) => function.params == [*result],
        TreeKind::Literal(value) => *value == Constant::Unit,
        TreeKind::Match(matched) => matches!(&matched.cases[..], [case] if rebuilds(&case.pattern, &case.body)),
        _ => false,
    }
}

/// Whether `value` is the tuple of variables that `pattern` takes apart.
fn rebuilds(pattern: &Pattern, value: &Tree) -> bool {
    match *pattern.kind {
        _ if value.constant() == Some(Constant::Unit) => pattern.ty.is_unit(),
        PatternKind::Bind(variable, _) => matches!(*value.kind, TreeKind::Ident(used) if used == variable),
        _ if pattern.ty.as_tuple().is_some() && value.calls("apply") && value.ty.as_tuple().is_some() => {
            let (parts, items) = (pattern.subpatterns(), value.arguments());
            parts.len() == items.len() && parts.iter().zip(items).all(|(part, item)| rebuilds(part, item))
        }
        _ => false,
    }
}
