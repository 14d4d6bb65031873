//! Which way subtyping runs at each place in a type (specification, section 4.5).

use super::{Type, TypeKind};
use crate::compiler::symbols::{Flags, Sym};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variance {
    /// Of what does not occur at all.
    Bivariant,
    Covariant,
    Contravariant,
    Invariant,
}

impl Variance {
    /// As a type parameter declares it.
    pub fn of(param: Sym) -> Self {
        match param.flags() {
            flags if flags.contains(Flags::COVARIANT) => Self::Covariant,
            flags if flags.contains(Flags::CONTRAVARIANT) => Self::Contravariant,
            _ => Self::Invariant,
        }
    }

    /// The variance of an `inner` place within a place of this variance.
    pub fn then(self, inner: Self) -> Self {
        match (self, inner) {
            (Self::Bivariant, _) | (_, Self::Bivariant) => Self::Bivariant,
            (Self::Invariant, _) | (_, Self::Invariant) => Self::Invariant,
            _ if self == inner => Self::Covariant,
            _ => Self::Contravariant,
        }
    }

    /// The variance of what occurs in both places.
    pub fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::Bivariant, only) | (only, Self::Bivariant) => only,
            _ if self == other => self,
            _ => Self::Invariant,
        }
    }
}

impl Type {
    /// How this type changes when `param` does.
    pub fn variance_in(self, param: Sym) -> Variance {
        if !self.mentions(&[param]) {
            return Variance::Bivariant;
        }
        let ty = self.dealias();
        let is_here = matches!(ty.kind(), TypeKind::Ref { sym, .. } if sym == param);
        let mut variance = if is_here { Variance::Covariant } else { Variance::Bivariant };
        ty.for_each_place(&mut |part, place| variance = variance.and(place.variance().then(part.variance_in(param))));
        variance
    }
}
