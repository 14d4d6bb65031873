//! Chooses the interface that a lambda implements.
//!
//! `Int => Int` is a `JFunction1$mcII$sp`, whose abstract method needs no boxes. `String => Int` is a plain `Function1`.

use crate::compiler::lower::{erased, specialize};
use crate::compiler::symbols::{Sym, known_class};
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
        let (class, sam) = specialized(body).or_else(|| Some((class, class.term("apply")?)))?;
        Some(Self { class, sam, is_function: true })
    }

    pub fn is_serializable(&self) -> bool {
        self.is_function || self.class.is_subclass_of(known_class("java.io.Serializable"))
    }

    pub fn markers(&self) -> Vec<Sym> {
        self.is_function.then(|| known_class("scala.Serializable")).into_iter().collect()
    }

    /// The signatures, besides the abstract method's own, by which a caller may know it.
    pub fn other_signatures(&self, instantiated: Type) -> Vec<Type> {
        let overridden = if self.is_function { Vec::new() } else { self.sam.overridden() };
        let mut signatures = vec![self.sam.erased()];
        for signature in std::iter::once(instantiated).chain(overridden.into_iter().rev().map(Sym::erased)) {
            if !signatures.iter().any(|&known| erased::same_descriptor(known, signature)) {
                signatures.push(signature);
            }
        }
        signatures.split_off(1)
    }
}

fn specialized(body: Sym) -> Option<(Sym, Sym)> {
    let signature = erasure::marked_signature(body);
    let params: Vec<_> = signature.params().iter().map(|param| param.ty).collect();
    let is_primitive = params.iter().chain([&signature.result()]).all(|ty| ty.primitive().is_some());
    let sam = is_primitive.then(|| specialize::function_method(&params, signature.result()))??;
    Some((sam.owner(), sam))
}
