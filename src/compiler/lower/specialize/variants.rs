//! The symbols of specialised members and classes, which no signature lists: they follow from the annotations.

use super::Specializer;
use super::choice::{Choice, relevant_params, specialized_params};
use crate::compiler::name::Name;
use crate::compiler::symbols::{Flags, Sym, SymKind};
use crate::compiler::tree::Copier;
use crate::compiler::types::{Type, TypeKind, Types, copy_symbols};

impl Specializer {
    /// The variant of `member` for a choice. For an empty one, that is `member` itself.
    pub(super) fn variant(&mut self, member: Sym, choice: &Choice) -> Sym {
        if choice.is_empty() {
            return member;
        }
        let name = choice.rename(member.name());
        *self.variants.entry((member, name)).or_insert_with(|| {
            let variant = copy_member(member, name, member.owner(), choice.copier());
            if choice.0.iter().any(|(param, _)| param.owner().is_class()) {
                variant.remove_flags(Flags::FINAL);
            }
            // No class forwards to these.
            if member.owner().is_trait() && member.is(Flags::ACCESSOR) && !member.is(Flags::LAZY) {
                variant.add_flags(Flags::ACCESSOR);
            }
            variant
        })
    }

    /// Enters each variant of the class's methods after its original, once.
    pub(super) fn declare_variants(&mut self, class: Sym) {
        if !self.declared.insert(class) || self.generics.contains_key(&class) {
            return;
        }
        let mut end = 0;
        for original in class.decls() {
            end += 1;
            for choice in choices(original) {
                let variant = self.variant(original, &choice);
                self.origins.insert(variant, (original, choice));
                class.insert(end, variant);
                end += 1;
            }
        }
    }

    /// `Tuple2[Int, Int]` gives `Tuple2$mcII$sp`.
    pub(super) fn specialized_type(&mut self, ty: Type) -> Option<Type> {
        let class = ty.class().filter(|_| !ty.args().is_empty())?;
        let params = specialized_params(class);
        let choice = Choice::between(class.own_type(), ty).restricted_to(&params).filter(|choice| {
            !choice.is_empty() && !ty.args().iter().any(|arg| matches!(arg.kind(), TypeKind::Constant(_)))
        })?;
        let others = class.type_params().iter().zip(ty.args()).filter(|(param, _)| !params.contains(param));
        Some(self.subclass(class, &choice).applied_to(&others.map(|(_, arg)| *arg).collect::<Types>()))
    }

    pub(super) fn subclass(&mut self, generic: Sym, choice: &Choice) -> Sym {
        let name = choice.rename(generic.name());
        if let Some(&known) = self.variants.get(&(generic, name)) {
            return known;
        }
        let class = Sym::new(SymKind::Class, name, generic.owner(), generic.flags() - Flags::CASE);
        class.set_annotations(generic.annotations());
        self.variants.insert((generic, name), class);
        self.generics.insert(class, (generic, choice.clone()));

        let kept: Vec<_> = generic.type_params().iter().copied().filter(|&param| choice.get(param).is_none()).collect();
        let own_params = copy_symbols(&kept);
        own_params.iter().for_each(|param| param.set_owner(class));
        class.set_type_params(&own_params);
        let copier = class_copier(generic, class, choice);
        own_params.iter().zip(&kept).for_each(|(own, original)| own.set_info(copier.ty(original.info())));
        let traits = generic.parents().iter().rev().filter(|parent| parent.class().is_some_and(Sym::is_trait));
        let traits =
            traits.filter(|parent| !parent.is_closed()).filter_map(|&parent| self.specialized_type(copier.ty(parent)));
        let base = generic.parents().first().copied().filter(|_| generic.is_trait());
        class.set_parents(&base.into_iter().chain([copier.ty(generic.own_type())]).chain(traits).collect::<Types>());
        class
    }

    /// What a specialised subclass declares in place of its generic class's `member`.
    pub(super) fn in_subclass(&mut self, member: Sym, class: Sym) -> Sym {
        let (generic, choice) = &self.generics[&class];
        *self
            .overriders
            .entry((member, class))
            .or_insert_with(|| copy_member(member, member.name(), class, class_copier(*generic, class, choice)))
    }
}

/// A method has a variant for each choice of its own parameters, and each of those one for each of its class's.
fn choices(member: Sym) -> Vec<Choice> {
    if !member.is_method() || member.is_constructor() {
        return Vec::new();
    }
    let or_none = |owner| std::iter::once(Choice::default()).chain(Choice::all(&relevant_params(owner, member)));
    let pairs =
        or_none(member).flat_map(|of_method| or_none(member.owner()).map(move |of_class| of_method.and(&of_class)));
    pairs.skip(1).collect()
}

/// Carries types from a generic class into one of its specialised subclasses.
pub(super) fn class_copier(generic: Sym, subclass: Sym, choice: &Choice) -> Copier {
    let mut copier = Copier::default();
    let mut kept = subclass.type_params().iter().map(|param| param.type_constructor());
    for &param in generic.type_params() {
        let argument = choice.get(param).map(|primitive| primitive.ty()).or_else(|| kept.next());
        copier.substitute(param, argument.expect("each parameter is chosen or kept"));
    }
    copier.move_this(generic, subclass);
    copier
}

pub(super) fn copy_member(member: Sym, name: Name, owner: Sym, mut copier: Copier) -> Sym {
    let kept = Flags::SYNCHRONIZED
        | Flags::PROTECTED
        | Flags::FINAL
        | Flags::SYNTHETIC
        | Flags::ARTIFACT
        | Flags::PRIVATE
        | Flags::STABLE;
    let flags = if member.is_method() { member.flags() & kept } else { member.flags() - Flags::SPECIALIZED };
    let copy = Sym::new(member.kind(), name, owner, flags);
    copy.set_annotations(member.annotations());
    copy.with_info(copy_signature(member.info(), copy, &mut copier))
}

/// Gives the signature parameters of its own, less the type parameters that are chosen.
fn copy_signature(signature: Type, owner: Sym, copier: &mut Copier) -> Type {
    let own = |originals: Vec<Sym>, copier: &mut Copier| {
        let copies = copier.copy_symbols(&originals);
        copies.iter().for_each(|copy| copy.set_owner(owner));
        copies
    };
    match signature.kind() {
        TypeKind::Poly { params, result } => {
            let params = own(params.iter().copied().filter(|&param| !copier.replaces(param)).collect(), copier);
            Type::poly(&params, copy_signature(result, owner, copier))
        }
        TypeKind::Method { params, result } => {
            let copies = own(params.iter().map(|param| param.sym).collect(), copier);
            copies.iter().zip(params).for_each(|(copy, param)| copy.set_info(copier.ty(param.ty)));
            Type::method(&copies, copy_signature(result, owner, copier))
        }
        _ => copier.ty(signature),
    }
}
