//! Lets a function literal implement a type with a single abstract method (specification, section 6.26.2).

use super::context::Context;
use super::functions::MOST_PARAMETERS;
use super::infer::{Inference, as_value};
use super::variables::{Unbounded, force};
use crate::compiler::symbols::{Flags, Sym};
use crate::compiler::tree::{Tree, TreeKind};
use crate::compiler::types::{Type, TypeKind, Types, Variance, attempt};

/// The single abstract method of a type, and the function type that can implement it.
pub(super) struct Sam {
    pub method: Sym,
    pub function: Type,
}

impl Context {
    pub(super) fn sam_of(&self, ty: Type) -> Option<Sam> {
        let class = ty
            .class()
            .filter(|class| class.is(Flags::ABSTRACT | Flags::TRAIT) && !class.is(Flags::FINAL | Flags::SEALED))?;
        let is_constructible =
            |constructor: &Sym| constructor.info().params().is_empty() && !constructor.is(Flags::PRIVATE);
        if ty.as_function().is_some() || !class.is_trait() && !class.constructors().iter().any(is_constructible) {
            return None;
        }
        let method = self.shared.searches.single_abstract_method(class)?;
        let signature = without_wildcard_arguments(ty).member_type(method);
        let is_plain = matches!(signature.kind(), TypeKind::Method { params, result } if params.len() <= MOST_PARAMETERS && !result.is_method());
        (is_plain && !signature.is_implicit_method() && class.own_type().conforms_to(class.self_type()))
            .then(|| Sam { method, function: as_value(signature) })
    }

    /// Makes a function literal implement `expected`, or gives the tree back.
    pub(super) fn as_sam(&self, mut tree: Tree, expected: Type) -> std::result::Result<Tree, Tree> {
        let found = tree.ty;
        let converted = match &mut *tree.kind {
            TreeKind::Function(function) if function.sam.is_none() => {
                self.sam_instance(found, expected).map(|(ty, method)| {
                    function.sam = Some(method);
                    ty
                })
            }
            TreeKind::Block(_, result) => {
                let outcome = self.as_sam(result.take(), expected);
                let ty = outcome.as_ref().ok().map(|function| function.ty);
                *result = outcome.unwrap_or_else(|unchanged| unchanged);
                ty
            }
            _ => None,
        };
        match converted {
            Some(ty) => Ok(tree.with_type(ty)),
            None => Err(tree),
        }
    }

    /// Infers whatever `expected` leaves open from the type of the function.
    fn sam_instance(&self, function: Type, expected: Type) -> Option<(Type, Sym)> {
        let Sam { method, .. } = self.sam_of(expected)?;
        let mut ty = without_wildcard_arguments(expected);
        if ty.has_wildcards() {
            let class = ty.class()?;
            let inference = Inference::new(class.type_params());
            let generic = Type::reference(ty.prefix(), class, &Type::references(class.type_params()));
            let required = as_value(generic.member_type(method));
            if !inference.open(generic).conforms_to(ty) || !function.conforms_to(inference.open(required)) {
                return None;
            }
            ty = inference.solve(&[required]).apply(generic);
        }
        let fits = attempt(|| function.conforms_to(as_value(ty.member_type(method))) && ty.conforms_to(expected));
        (fits && force(ty, Unbounded::Least)).then(|| (ty.solved(), method))
    }
}

/// A function can implement `Comparator[_ >: T]` as a `Comparator[T]`.
pub(super) fn without_wildcard_arguments(ty: Type) -> Type {
    let TypeKind::Existential { quantified, body } = ty.dealias().kind() else { return ty };
    let bound = |sym: &Sym| match sym.info().bounds_of() {
        (lower, upper) if lower.is_nothing() && body.variance_in(*sym) != Variance::Contravariant => upper,
        (lower, _) => lower,
    };
    body.substitute(quantified, &quantified.iter().map(bound).collect::<Types>())
}
