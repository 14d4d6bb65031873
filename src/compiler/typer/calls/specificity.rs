//! Which of two overloads or implicits is to be preferred (specification, section 6.26.3).

use std::cmp::Ordering;

use super::applicable::{ArgumentType, Fit};
use super::is_variadic;
use crate::compiler::symbols::{Flags, Sym, target};
use crate::compiler::typer::context::Context;
use crate::compiler::types::{Param, Type, TypeKind, TypeVar, Types, Variance, probe};

/// A member, and its type where it is used.
pub(in crate::compiler::typer) type Alternative = (Sym, Type);

/// Which of two values is the better.
#[derive(Clone, Copy)]
enum Values {
    Narrower,
    /// As if no type parameter were contravariant, so that an `Ord[Int]` beats an `Ord[Any]`.
    NarrowerArguments,
    Wider,
}

impl Context {
    /// An extension method and an ordinary one always tie.
    pub(in crate::compiler::typer) fn is_more_specific(&self, first: Alternative, second: Alternative) -> bool {
        first.0.is(Flags::EXTENSION) == second.0.is(Flags::EXTENSION)
            && self.compare(first, second, |_| Values::Narrower).is_gt()
    }

    /// A given claims to win by a more general type, an `implicit` by a more specific one
    /// (reference, "Changes in Implicit Resolution").
    pub(in crate::compiler::typer) fn compare_givens(&self, first: Alternative, second: Alternative) -> Ordering {
        let values = |sym: Sym| if sym.is(Flags::GIVEN) { Values::Wider } else { Values::NarrowerArguments };
        let declared = |(sym, ty): Alternative| (sym, as_declared(ty));
        self.compare(declared(first), declared(second), values)
    }

    /// Scala 3 breaks a tie in favour of having no implicit parameters, and then of having more specific ones.
    fn compare(
        &self,
        (first, ours): Alternative,
        (second, theirs): Alternative,
        values: fn(Sym) -> Values,
    ) -> Ordering {
        let by = |ours: Type, theirs: Type| {
            let weight = |sym, ty, other, other_type| {
                u8::from(self.is_as_good(ty, other_type, values(sym))) + u8::from(is_defined_lower(sym, other))
            };
            weight(first, ours, second, theirs).cmp(&weight(second, theirs, first, ours))
        };
        let (our_rest, their_rest) = (without_implicit_lists(ours), without_implicit_lists(theirs));
        by(our_rest, their_rest).then_with(|| match (our_rest != ours, their_rest != theirs) {
            _ if !target().typing.has_givens => Ordering::Equal,
            (true, true) => by(ours, theirs),
            (we_need_more, they_need_more) => they_need_more.cmp(&we_need_more),
        })
    }

    fn is_as_good(&self, ty: Type, other: Type, values: Values) -> bool {
        let ((params, ty), (other_params, other_body)) = (split(ty), split(other));
        match (ty.kind(), other_body.kind()) {
            (TypeKind::Method { params: formals @ [_, ..], .. }, _) => {
                let argument = |formal: &Param| match formal.ty.kind() {
                    TypeKind::Repeated(element) => ArgumentType::plain(element),
                    TypeKind::ByName(value) if target().typing.has_givens => ArgumentType::plain(value),
                    _ => ArgumentType::plain(formal.ty),
                };
                let args: Vec<_> = formals.iter().map(argument).collect();
                other_body.is_method()
                    && (!is_variadic(formals) || is_variadic(other_body.params()))
                    && self.fit(None, other, &args, Type::wildcard()).is_some_and(|fit| fit != Fit::Tupled)
            }
            (_, TypeKind::Method { .. }) => true,
            _ if !target().typing.has_givens => ty.hiding(params).conforms_to(other_body.hiding(other_params)),
            _ => probe(|| values.prefer(ty, other_body.substitute(other_params, &TypeVar::open_for(other_params)))),
        }
    }
}

impl Values {
    fn prefer(self, ty: Type, other: Type) -> bool {
        match self {
            Self::Narrower => ty.weakly_conforms_to(other),
            Self::NarrowerArguments => as_covariant(ty).weakly_conforms_to(as_covariant(other)),
            Self::Wider => other.weakly_conforms_to(ty),
        }
    }
}

/// Turns each contravariant argument round, by making it the parameter of a function.
fn as_covariant(ty: Type) -> Type {
    ty.dealias().map_places(&mut |part, place| match place.variance() {
        Variance::Covariant => as_covariant(part),
        Variance::Contravariant => Type::function(&[part], Type::unit()),
        _ => part,
    })
}

/// A given with a body has a class of its own, but competes as the type that its author wrote.
fn as_declared(signature: Type) -> Type {
    let is_given = |class: &Sym| class.module().unwrap_or(*class).is(Flags::GIVEN);
    match signature.kind() {
        TypeKind::Poly { params, result } => Type::poly(params, as_declared(result)),
        TypeKind::Method { params, result } => Type::method_with(params, as_declared(result)),
        TypeKind::Nullary(result) => Type::nullary(as_declared(result)),
        _ => signature.class().filter(is_given).map_or(signature, |class| {
            let parents = class.parents().iter().map(|parent| parent.seen_from(signature, class));
            crate::compiler::types::glb(&parents.collect::<Types>())
        }),
    }
}

/// A signature's type parameters, and the rest of it.
fn split(signature: Type) -> (&'static [Sym], Type) {
    match signature.kind() {
        TypeKind::Poly { params, result } => (params, result.value_type()),
        _ => (&[], signature.value_type()),
    }
}

fn without_implicit_lists(signature: Type) -> Type {
    match signature.kind() {
        TypeKind::Poly { params, result } => Type::poly(params, without_implicit_lists(result)),
        _ if signature.is_implicit_method() => without_implicit_lists(signature.result()),
        _ => signature,
    }
}

/// Whether one member's class, or that class's companion, derives from the other's.
fn is_defined_lower(sym: Sym, other: Sym) -> bool {
    let (class, other) = (sym.owner(), other.owner());
    let as_class = |class: Sym| class.companion().filter(|_| class.is_module_class()).unwrap_or(class);
    let derives = |sub: Sym, sup: Sym| sub != sup && sub.is_subclass_of(sup);
    class.is_class()
        && other.is_class()
        && (derives(class, other) || derives(as_class(class), other) || derives(as_class(class), as_class(other)))
}
