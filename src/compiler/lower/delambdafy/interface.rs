//! Chooses the interface that a lambda implements.
//!
//! `Int => Int` is a `JFunction1$mcII$sp`, whose abstract method needs no boxes. `String => Int` is a plain `Function1`.

use crate::compiler::lower::{erased, specialize};
use crate::compiler::symbols::{Sym, known_class, target};
use crate::compiler::tree::Function;
use crate::compiler::types::{Type, erasure};

pub(super) struct Interface {
    pub class: Sym,
    pub sam: Sym,
    /// A `FunctionN`, as opposed to any other type with a single abstract method.
    is_function: bool,
}

impl Interface {
    pub fn of(function: &Function, ty: Type, body: Sym) -> Option<Self> {
        let class = ty.class()?;
        if let Some(sam) = function.sam {
            return Some(Self { class, sam, is_function: false });
        }
        let may_specialize = !target().classes.bridges_closures_early;
        Some(match may_specialize.then(|| specialized_method(body)).flatten() {
            Some(sam) => Self { class: sam.owner(), sam, is_function: true },
            None => Self { class, sam: class.term("apply")?, is_function: true },
        })
    }

    /// The signature of the method that implements it, less what is captured, and with any box that the JVM adds.
    pub fn instantiated(&self, signature: Type, arity: usize) -> Type {
        let gives_object = self.sam.erased().result().primitive().is_none();
        let boxed = signature.result().primitive().filter(|_| gives_object).map(erasure::box_class);
        Type::method_with(&signature.params()[signature.params().len() - arity..], boxed.unwrap_or(signature.result()))
    }

    pub fn is_serializable(&self) -> bool {
        self.is_function || self.class.is_subclass_of(known_class("java.io.Serializable"))
    }

    pub fn markers(&self) -> Vec<Sym> {
        self.is_function.then(|| known_class("scala.Serializable")).into_iter().collect()
    }

    /// The signatures, besides the abstract method's own, by which a caller may know it.
    pub fn other_signatures(&self, instantiated: Type) -> Vec<Type> {
        let mut overridden = if self.is_function { Vec::new() } else { self.sam.overridden() };
        if target().members.bridges_are_reversed {
            overridden.reverse();
        }
        let mut signatures = vec![self.sam.erased()];
        for signature in std::iter::once(instantiated).chain(overridden.into_iter().map(Sym::erased)) {
            if !signatures.iter().any(|&known| erased::same_descriptor(known, signature)) {
                signatures.push(signature);
            }
        }
        signatures.split_off(1)
    }
}

/// The abstract method of the specialized interface for this body, if there is one.
pub(in crate::compiler::lower) fn specialized_method(body: Sym) -> Option<Sym> {
    let signature = erasure::marked_signature(body);
    let params: Vec<_> = signature.params().iter().map(|param| param.ty).collect();
    let is_primitive = params.iter().chain([&signature.result()]).all(|ty| ty.primitive().is_some());
    is_primitive.then(|| specialize::function_method(&params, signature.result()))?
}
