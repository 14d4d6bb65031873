//! Which primitives stand for which type parameters, and what that makes a member be called.

use crate::compiler::name::Name;
use crate::compiler::symbols::{AnnotationArg, Sym};
use crate::compiler::tree::Copier;
use crate::compiler::types::{Primitive, Type, TypeKind};

/// A primitive for each of some `@specialized` type parameters.
#[derive(Clone, Default)]
pub(super) struct Choice(pub Vec<(Sym, Primitive)>);

impl Choice {
    /// Every choice for `params`, with the last varying fastest. For no parameters there is none.
    pub fn all(params: &[Sym]) -> Vec<Self> {
        let extend = |choices: Vec<Self>, &param: &Sym| {
            let longer =
                |choice: Self| options(param).into_iter().map(move |option| choice.and(&Self(vec![(param, option)])));
            choices.into_iter().flat_map(longer).collect()
        };
        if params.is_empty() { Vec::new() } else { params.iter().fold(vec![Self::default()], extend) }
    }

    /// The choice that makes `generic` into `actual`. It may name primitives that were not asked for.
    pub fn between(generic: Type, actual: Type) -> Self {
        let mut choice = Self::default();
        choice.unify(generic, actual);
        choice
    }

    fn unify(&mut self, generic: Type, actual: Type) {
        match generic.dealias().kind() {
            TypeKind::Ref { sym, .. } if is_specialized(sym) => {
                self.0.extend(actual.primitive().map(|found| (sym, found)))
            }
            TypeKind::Ref { args, .. } => {
                args.iter().zip(actual.args()).for_each(|(&ours, &theirs)| self.unify(ours, theirs))
            }
            TypeKind::ByName(result) | TypeKind::Nullary(result) => {
                self.unify(result, actual.final_result().value_type())
            }
            TypeKind::Poly { result, .. } => {
                self.unify(result, if actual.type_params().is_empty() { actual } else { actual.result() })
            }
            TypeKind::Method { params, result } => {
                params.iter().zip(actual.params()).for_each(|(ours, theirs)| self.unify(ours.ty, theirs.ty));
                self.unify(result, actual.result());
            }
            _ => {}
        }
    }

    pub fn and(&self, other: &Self) -> Self {
        Self([&self.0[..], &other.0[..]].concat())
    }

    pub fn get(&self, param: Sym) -> Option<Primitive> {
        self.0.iter().find(|(own, _)| *own == param).map(|(_, primitive)| *primitive)
    }

    /// Keeps to `params`. There is a variant only if it gives all of them a primitive that was asked for, or none any.
    pub fn restricted_to(&self, params: &[Sym]) -> Option<Self> {
        let chosen: Vec<_> = params.iter().filter_map(|&param| Some((param, self.get(param)?))).collect();
        let is_whole =
            chosen.len() == params.len() && chosen.iter().all(|(param, found)| options(*param).contains(found));
        (chosen.is_empty() || is_whole).then_some(Self(chosen))
    }

    pub fn copier(&self) -> Copier {
        let mut copier = Copier::default();
        self.0.iter().for_each(|&(param, primitive)| copier.substitute(param, primitive.ty()));
        copier
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// `apply` gives `apply$m…c…$sp`: the method's letters, then the class's, each in the order of the parameters' names.
    pub fn rename(&self, name: Name) -> Name {
        let mut sorted = self.0.clone();
        sorted.sort_by_key(|(param, _)| param.name());
        let letters = |of_class| {
            let own = sorted.iter().filter(|(param, _)| param.owner().is_class() == of_class);
            own.map(|(_, primitive)| primitive.letter()).collect::<String>()
        };
        // The setter through which a trait initializes a `val` is named after that alone.
        let name = name.rsplit("$_setter_$").next().unwrap_or(&name);
        let stem = name.strip_suffix("_$eq").unwrap_or(name);
        format!("{stem}$m{}c{}$sp{}", letters(false), letters(true), &name[stem.len()..]).into()
    }
}

pub(super) fn is_specialized(param: Sym) -> bool {
    param.is_abstract_type() && param.annotation("scala.specialized").is_some()
}

/// The `@specialized` type parameters of a class or a method.
pub(super) fn specialized_params(sym: Sym) -> Vec<Sym> {
    sym.type_params().iter().copied().filter(|&param| is_specialized(param)).collect()
}

/// Those `@specialized` parameters of `owner` that `member` would gain by.
pub(super) fn relevant_params(owner: Sym, member: Sym) -> Vec<Sym> {
    let mut params = specialized_params(owner);
    params.retain(|&param| {
        would_unbox(param, member.info()) && member.annotation("scala.annotation.unspecialized").is_none()
    });
    params
}

/// True of `T`, `Array[T]` and `T => Int`, but not of `List[T]`.
fn would_unbox(param: Sym, ty: Type) -> bool {
    let holds = |part: &Type| would_unbox(param, *part);
    match ty.dealias().kind() {
        TypeKind::Ref { sym, .. } if sym == param => true,
        TypeKind::Ref { sym, args, .. } => {
            let mut places = sym.type_params().iter().zip(args);
            places.any(|(&place, arg)| (ty.array_element().is_some() || is_specialized(place)) && holds(arg))
        }
        TypeKind::Method { params, result } => params.iter().any(|own| holds(&own.ty)) || holds(&result),
        TypeKind::Poly { params, result } => params.iter().any(|own| holds(&own.info())) || holds(&result),
        TypeKind::Nullary(part) | TypeKind::ByName(part) | TypeKind::Existential { body: part, .. } => holds(&part),
        TypeKind::Bounds { lower, upper } => holds(&lower) || holds(&upper),
        TypeKind::Refined { parents, .. } => parents.iter().any(holds),
        _ => false,
    }
}

/// In the order of their names.
fn options(param: Sym) -> Vec<Primitive> {
    let mut options: Vec<_> = requested(param).into_iter().flatten().collect();
    options.sort_by_key(|primitive| primitive.name());
    options
}

/// What the annotation lists. `None` stands for anything but a primitive, such as `AnyRef`.
pub(super) fn requested(param: Sym) -> Vec<Option<Primitive>> {
    let args = param.annotation("scala.specialized").map_or(&[][..], |annotation| annotation.args);
    if args.is_empty() {
        return Primitive::ALL.map(Some).to_vec();
    }
    let listed = |arg: &AnnotationArg| {
        let AnnotationArg::Reference(sym) = *arg else { return vec![None] };
        // `Int`, or a `Specializable.Group` whose type argument is a tuple.
        let ty = sym.info().final_result();
        let group = ty.args().first().and_then(|members| members.as_tuple());
        group.unwrap_or(&[ty]).iter().map(|&member| named_primitive(member)).collect()
    };
    args.iter().flat_map(listed).collect()
}

/// `Int` and `Int.type` both name `Int`.
fn named_primitive(ty: Type) -> Option<Primitive> {
    ty.primitive().or_else(|| ty.class()?.companion()?.primitive())
}
