//! The type in which the cases of a match meet.
//!
//! It is the union of their own types, whatever is expected of the match. So `println(n match { case 0 => 1; … })`
//! boxes once, after the match, and a union that erases to less than the expected type costs a cast.

use crate::compiler::Span;
use crate::compiler::lower::patmat::{is_fallback, takes_everything};
use crate::compiler::tree::{Case, Tree, TreeKind};
use crate::compiler::types::{Type, TypeKind};

/// `whole` is the type that the typer gave the match at `span`.
pub fn result_type(whole: Type, cases: &[Case], span: Span) -> Type {
    // A partial function that is total gets no fallback.
    let cases = match cases {
        [own @ .., last] if is_fallback(last) && own.iter().any(takes_everything) => own,
        _ => cases,
    };
    let union = union(&cases.iter().map(|case| own_type(&case.body, span)).collect::<Vec<_>>());
    if whole.primitive().is_some() && !union.is_nothing() { whole } else { union.widen() }
}

/// The union of the branches' types. A path stands for itself, unless it begins inside `span`.
pub fn own_type(tree: &Tree, span: Span) -> Type {
    let of_all =
        |branches: &mut dyn Iterator<Item = &Tree>| union(&branches.map(|it| own_type(it, span)).collect::<Vec<_>>());
    let is_outside = |local: Span| local.start < span.start || local.start >= span.end;
    match &*tree.kind {
        TreeKind::Block(_, result) => own_type(result, span),
        TreeKind::If(_, then, otherwise) if !otherwise.is_empty() => of_all(&mut [then, otherwise].into_iter()),
        TreeKind::Match(inner) => of_all(&mut inner.cases.iter().map(|case| &case.body)),
        TreeKind::Try { body, catches, .. } => {
            of_all(&mut std::iter::once(body).chain(catches.iter().map(|it| &it.body)))
        }
        _ if tree.is_path()
            && tree.ty.conforms_to(Type::any_ref())
            && tree.symbol().and_then(|sym| sym.span()).is_none_or(is_outside) =>
        {
            tree.ty
        }
        _ => tree.ty.widen(),
    }
}

/// Up to three are joined from the left, and more by halves, which shows in the erasure.
fn union(types: &[Type]) -> Type {
    if let &[first, second, third] = types {
        by_halves(&[by_halves(&[first, second]), third])
    } else {
        by_halves(types)
    }
}

fn by_halves(types: &[Type]) -> Type {
    let (left, right) = match types {
        [] => return Type::nothing(),
        [only] => return *only,
        _ => types.split_at(types.len() / 2),
    };
    match (by_halves(left), by_halves(right)) {
        (left, right) if left.conforms_to(right) => right,
        (left, right) if right.conforms_to(left) => left,
        (left, right) => {
            let left = without_subtypes(left, right);
            Type::union(left, without_subtypes(right, left))
        }
    }
}

/// Drops the sides of a union that `other` takes in.
fn without_subtypes(ty: Type, other: Type) -> Type {
    match ty.kind() {
        TypeKind::Union(left, right) => Type::union(without_subtypes(left, other), without_subtypes(right, other)),
        _ if ty.conforms_to(other) => Type::nothing(),
        _ => ty,
    }
}
