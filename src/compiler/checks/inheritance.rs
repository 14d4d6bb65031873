//! Which parents a class may have (specification, sections 5.1 to 5.3).

use rustc_hash::FxHashSet;

use super::{Report, describe};
use crate::compiler::symbols::{Builtin, Flags, Sym, target};
use crate::compiler::types::{Type, TypeKind};

const CODE: &str = "illegal-inheritance";

pub(super) fn check(class: Sym, top_level: &FxHashSet<Sym>, report: &mut Report) {
    let parents = class.parents();

    let each_parent = (0..parents.len()).find_map(|index| illegal_parent(class, index, top_level));
    if let Some(message) = each_parent
        .or_else(|| endless_ancestry(class))
        .or_else(|| case_ancestor(class))
        .or_else(|| conflicting_instances(class))
    {
        report.at(CODE, class, message);
    }
}

/// `class C[T] extends A[C[List[T]]]` leads to `C[List[List[T]]]`, and so on without end.
fn endless_ancestry(class: Sym) -> Option<String> {
    let grows = |(&param, &arg): (&Sym, &Type)| arg.class().is_some() && arg.mentions(&[param]);
    let is_larger = &mut |part: Type| matches!(part.kind(), TypeKind::Ref { sym, args, .. } if sym == class && class.type_params().iter().zip(args).any(grows));
    (target().checks.ancestries_are_finite && class.parents().iter().any(|parent| parent.any_open_part(is_larger)))
        .then(|| format!("the parents of {} name it with ever larger type arguments", describe(class)))
}

fn illegal_parent(class: Sym, index: usize, top_level: &FxHashSet<Sym>) -> Option<String> {
    let ty = class.parents()[index];
    let parent = match ty.dealias().kind() {
        TypeKind::Ref { sym, .. } if sym.is_class() && !sym.is_module_class() => sym,
        _ => return Some(format!("`{ty}` is not a class or a trait, so it cannot be a parent")),
    };
    // A trait's superclass, and the parents that every case class has, are not the author's doing.
    let is_implied = index == 0 && class.parents().get(1).and_then(|next| next.class()?.superclass()) == Some(parent);
    let is_repeated = class.parents()[..index].iter().any(|earlier| earlier.class() == Some(parent));
    let is_in_this_file = parent.owners().any(|owner| top_level.contains(&owner));
    let problem = if parent.is(Flags::FINAL) {
        "is final, so it cannot be extended"
    } else if parent.is(Flags::SEALED) && !is_in_this_file && !is_implied {
        "is sealed, so it can be extended only in its own file"
    } else if parent.is(Flags::ENUM)
        && !(class.is(Flags::ENUM) && (class.is(Flags::CASE) || class.is_anonymous_class()))
        && !is_implied
    {
        "is an enum, so only its own cases can extend it"
    } else if index > 0 && !parent.is_trait() {
        "is not a trait, so it cannot be mixed in"
    } else if is_repeated && !class.is(Flags::CASE) {
        "is inherited twice"
    } else if parent.builtin() == Some(Builtin::Any) && !class.is_trait() {
        "can be extended only by a trait"
    } else if parent.builtin() == Some(Builtin::AnyVal) && (class.is_trait() || class.is_module_class()) {
        "can be extended only by a class"
    } else {
        return wrong_superclass(class, parent).filter(|_| index > 0).or_else(|| unmet_self_type(class, ty, parent));
    };
    Some(format!("{} {problem}", describe(parent)))
}

fn wrong_superclass(class: Sym, mixin: Sym) -> Option<String> {
    let (superclass, required) = (class.superclass()?, mixin.superclass()?);
    let is_added_to_case_class =
        class.is(Flags::CASE) && required.builtin() == Some(Builtin::Object) && class.is_value_class();
    (!superclass.is_subclass_of(required) && !is_added_to_case_class).then(|| {
        let (mixin, required, superclass) = (describe(mixin), describe(required), describe(superclass));
        format!("{mixin} extends {required}, so it cannot be mixed into a subclass of {superclass}")
    })
}

fn unmet_self_type(class: Sym, ty: Type, parent: Sym) -> Option<String> {
    if parent.self_type() == parent.own_type() {
        return None;
    }
    let required = parent.self_type().seen_from(ty, parent);
    let is_met = class.self_type().conforms_to(required)
        || Type::this(class).conforms_to(parent.self_type().seen_from(Type::this(class), parent));
    (!is_met)
        .then(|| format!("{} can only be part of a `{required}`, which {} is not", describe(parent), describe(class)))
}

fn case_ancestor(class: Sym) -> Option<String> {
    let ancestor =
        class.linearization()[1..].iter().find(|ancestor| class.is(Flags::CASE) && ancestor.is(Flags::CASE))?;
    Some(format!("a case class or object cannot inherit from the case {}", describe(*ancestor)))
}

/// Of all the instances of a generic ancestor that the parents bring, one must conform to the rest.
fn conflicting_instances(class: Sym) -> Option<String> {
    let parents = class.parents();
    let mut shared = parents.iter().skip(1).flat_map(|parent| parent.base_classes().into_owned());
    shared.find_map(|ancestor| {
        let generic = Some(ancestor).filter(|ancestor| !ancestor.type_params().is_empty())?;
        let instances: Vec<Type> = parents.iter().filter_map(|parent| parent.base_type(generic)).collect();
        let is_least = |least: &Type| instances.iter().all(|other| least.conforms_to(*other));
        let other = instances.iter().find(|other| !instances[0].conforms_to(**other))?;
        (!instances.iter().any(is_least))
            .then(|| format!("{} cannot be both a `{}` and a `{other}`", describe(class), instances[0]))
    })
}
