//! Least upper and greatest lower bounds (specification, section 3.5.2).
//!
//! The bound of `Some[Int]` and `None.type` is found among their common ancestors. `Option` is one, and its argument
//! is covariant, so it becomes the bound of `Int` and `Nothing`. True bounds can be infinite, so the depth is limited.

use std::cmp::Reverse;

use super::{Primitive, Type, TypeKind, Types, Variance, backtracking, probe};
use crate::compiler::symbols::{Flags, Sym, SymKind, target};

/// Where unions exist, this is the union itself unless the types share a class that says something.
pub fn lub(types: &[Type]) -> Type {
    if !target().typing.has_union_types || types.len() < 2 {
        return join(types);
    }
    // What is still open may be bounded to make two of them one: `Set(1)` and `Set.empty` are both a `Set[Int]`.
    if let [first, rest @ ..] = types
        && types.iter().any(|ty| ty.has_variables())
    {
        let merge = |all: Type, &next: &Type| {
            if next.conforms_to(all) { Some(all) } else { all.conforms_to(next).then_some(next) }
        };
        if let Some(merged) = backtracking(|| rest.iter().try_fold(*first, merge), Option::is_some) {
            return merged;
        }
    }
    let alternatives: Types = types.iter().flat_map(|ty| ty.alternatives()).collect();
    if let [only] = *essential(types, |ty, other| ty.conforms_to(other)) {
        return only;
    }
    let alternatives: Types = alternatives.iter().map(|ty| ty.widen()).collect();
    let joined = join(&alternatives);
    let parents = match joined.kind() {
        TypeKind::Refined { parents, .. } => parents,
        _ => &[joined],
    };
    let is_mute = |parent: &Type| parent.class().is_some_and(is_transparent);
    if parents.iter().all(is_mute) {
        return union_of(&alternatives);
    }
    let is_dropped = |parent: &Type| is_mute(parent) && parent.class().is_some_and(Sym::is_trait);
    Type::intersection(&parents.iter().copied().filter(|parent| !is_dropped(parent)).collect::<Types>())
}

pub fn union_of(types: &[Type]) -> Type {
    essential(types, |ty, other| ty.conforms_to(other)).into_iter().fold(Type::nothing(), Type::union)
}

/// Classes that nearly everything has, and that inference therefore leaves out.
pub fn is_transparent(class: Sym) -> bool {
    const COMMON: [&str; 9] = [
        "scala.Any",
        "scala.AnyVal",
        "scala.Matchable",
        "scala.Product",
        "java.lang.Object",
        "java.lang.Comparable",
        "java.io.Serializable",
        "java.lang.constant.Constable",
        "java.lang.constant.ConstantDesc",
    ];
    class.is(Flags::TRANSPARENT) || COMMON.iter().any(|name| class.is_named(name))
}

/// The classes that all these types share: what the members of their union are looked up in.
pub fn join(types: &[Type]) -> Type {
    least_upper(types, depth_for(types))
}

pub fn glb(types: &[Type]) -> Type {
    greatest_lower(types, depth_for(types))
}

/// Like [`lub`], but numbers widen to the widest of them.
pub fn weak_lub(types: &[Type]) -> Type {
    let numbers: Option<Vec<Primitive>> =
        types.iter().map(|ty| ty.primitive().filter(|number| number.is_numeric())).collect();
    numbers
        .and_then(|numbers| numbers.into_iter().reduce(Primitive::weak_lub))
        .map_or_else(|| lub(types), Primitive::ty)
}

fn depth_for(types: &[Type]) -> u32 {
    fn depth(ty: Type) -> u32 {
        1 + ty.args().iter().map(|&arg| depth(arg)).max().unwrap_or(0)
    }
    if types.len() < 2 { 0 } else { types.iter().map(|&ty| depth(ty)).max().unwrap_or(0).max(2) }
}

/// Drops each type that another makes redundant. Of two equivalent types the first stays.
fn essential(types: &[Type], is_redundant_beside: impl Fn(Type, Type) -> bool) -> Types {
    let is_redundant = |ty, other| probe(|| is_redundant_beside(ty, other));
    let mut kept = Types::new();
    for &ty in types {
        if !kept.iter().any(|&other| is_redundant(ty, other)) {
            kept.retain(|other| !is_redundant(*other, ty));
            kept.push(ty);
        }
    }
    kept
}

fn least_upper(types: &[Type], depth: u32) -> Type {
    if let [only] = types {
        return *only;
    }
    let types = essential(types, |ty, other| ty.conforms_to(other));
    match *types {
        [] => Type::nothing(),
        [only] => only,
        _ if types.iter().any(|ty| ty.is_singleton()) => {
            let wider: Types = types.iter().map(|ty| ty.underlying()).collect();
            super::Work::deeper(|| least_upper(&wider, depth)).unwrap_or_else(Type::error)
        }
        [first, ..] if !first.type_params().is_empty() => {
            let args = Type::references(first.type_params());
            let applied: Types = types.iter().map(|ty| ty.applied_to(&args)).collect();
            Type::poly(first.type_params(), least_upper(&applied, depth))
        }
        _ => common_ancestors(&types, depth),
    }
}

fn common_ancestors(types: &[Type], depth: u32) -> Type {
    let mut opened = Vec::new();
    for ty in types {
        if let TypeKind::Existential { quantified, .. } = ty.dealias().kind() {
            opened.extend(quantified);
        }
    }
    let shared_abstract =
        abstract_ancestors(types[0]).find(|&bound| types.iter().all(|ty| probe(|| ty.conforms_to(bound))));
    if let Some(bound) = shared_abstract {
        return bound;
    }
    let inhabited: Types = types.iter().copied().filter(|ty| !ty.is_null()).collect();
    let mut classes = inhabited[0].base_classes().to_vec();
    classes.retain(|&class| inhabited.iter().all(|ty| ty.derives_from(class)));
    if inhabited.len() < types.len() {
        classes.retain(|class| Type::null().conforms_to(class.own_type()));
    }
    let has_unions = target().typing.has_union_types;
    if !has_unions {
        classes.sort_by_cached_key(|&class| (Reverse(class.linearization().len()), seniority(class)));
    }

    let mut parents = Types::new();
    for class in classes {
        if !parents.iter().any(|parent| parent.derives_from(class)) {
            let instances: Option<Types> = inhabited.iter().map(|ty| ty.base_type(class)).collect();
            parents.extend(instances.and_then(|instances| merge_instances(&instances, Variance::Covariant, depth)));
        }
    }
    if has_unions {
        parents.reverse();
    }
    Type::intersection(&parents).hiding(&opened)
}

fn abstract_ancestors(ty: Type) -> impl Iterator<Item = Type> {
    let is_abstract = |ty: &Type| ty.symbol().is_some_and(Sym::is_abstract_type);
    std::iter::successors(Some(ty.dealias()), |ty| Some(ty.upper_bound().dealias())).take_while(is_abstract).take(64)
}

/// Among equally deep classes, scalac lists first the one that it met first: the libraries', then the source's.
fn seniority(class: Sym) -> (bool, u32, usize, String) {
    let package = class.enclosing_package();
    let package_rank = ["scala", "java.lang", "java.io"].iter().position(|name| package.is_named(name)).unwrap_or(3);
    match class.span() {
        Some(_) => (true, class.id(), 0, String::new()),
        None => (false, 0, package_rank, class.full_name(".")),
    }
}

/// The upper (covariant) or lower (contravariant) bound of several instances of one class.
pub(super) fn merge_instances(instances: &[Type], direction: Variance, depth: u32) -> Option<Type> {
    let first = instances[0];
    let TypeKind::Ref { sym: class, .. } = first.kind() else { return None };
    if instances.iter().all(|&instance| instance == first) {
        return Some(first);
    }
    let prefixes: Types = instances.iter().map(|instance| instance.prefix()).collect();
    let prefix = if direction == Variance::Covariant { least_upper(&prefixes, depth) } else { prefixes[0] };
    let mut unknowns = Vec::new();
    let mut args = Types::new();
    for (index, &param) in class.type_params().iter().enumerate() {
        let column: Types =
            instances.iter().map(|instance| instance.args().get(index).copied()).collect::<Option<_>>()?;
        args.push(match (direction.then(Variance::of(param)), depth.checked_sub(1)) {
            _ if column.iter().all(|arg| {
                backtracking(|| arg.is_same(column[0]), |&same| same && target().typing.defers_inference)
            }) =>
            {
                column[0]
            }
            (Variance::Covariant, _) if target().typing.has_union_types => union_of(&column),
            (Variance::Covariant, Some(depth)) => least_upper(&column, depth),
            (Variance::Covariant, None) => Type::any(),
            (Variance::Contravariant, Some(depth)) => greatest_lower(&column, depth),
            (Variance::Contravariant, None) => Type::nothing(),
            (_, _) if direction == Variance::Contravariant => return None,
            (_, None) if !target().typing.has_union_types => return None,
            _ if !param.type_params().is_empty() => {
                let unknown = Sym::new(SymKind::AbstractType, "_", param, Flags::EXISTENTIAL);
                unknowns.push(unknown.with_info(Type::poly(param.type_params(), Type::unbounded())));
                unknown.type_constructor()
            }
            (_, depth) => {
                let upper = |depth| {
                    if target().typing.has_union_types { union_of(&column) } else { least_upper(&column, depth) }
                };
                let bounds = |depth| Type::bounds(greatest_lower(&column, depth), upper(depth));
                let unknown = Sym::new(SymKind::AbstractType, "_", param, Flags::EXISTENTIAL);
                unknowns.push(unknown.with_info(depth.map_or_else(Type::unbounded, bounds)));
                unknown.type_constructor()
            }
        });
    }
    Some(Type::existential(&unknowns, Type::reference(prefix, class, &args)))
}

fn greatest_lower(types: &[Type], depth: u32) -> Type {
    let types = essential(types, |ty, other| other.conforms_to(ty));
    if types.len() < 2 {
        return Type::intersection(&types);
    }
    let (mut parents, mut refinements) = (Types::new(), Vec::new());
    for ty in types {
        match ty.dealias().kind() {
            TypeKind::Refined { parents: own, members } => {
                parents.extend_from_slice(own);
                refinements.extend(members);
            }
            _ => parents.push(ty),
        }
    }
    let mut merged = Types::new();
    for parent in essential(&parents, |ty, other| other.conforms_to(ty)) {
        match merged.iter_mut().find(|other| other.class().is_some() && other.class() == parent.class()) {
            Some(other) => {
                match merge_instances(&[other.dealias(), parent.dealias()], Variance::Contravariant, depth) {
                    Some(both) => *other = both,
                    None => merged.push(parent),
                }
            }
            None => merged.push(parent),
        }
    }
    Type::refined(&merged, &refinements)
}

impl Type {
    /// Has `A & B | A & C` for each `A & (B | C)`.
    pub fn distributed(self) -> Type {
        match self.kind() {
            TypeKind::Refined { parents, members: [] }
                if let Some(index) = parents.iter().position(|parent| parent.alternatives().len() > 1) =>
            {
                let with =
                    |side: Type| Type::intersection(&[&parents[..index], &[side], &parents[index + 1..]].concat());
                let sides = parents[index].alternatives().into_iter().map(|side| with(side).distributed());
                sides.fold(Type::nothing(), Type::union)
            }
            TypeKind::Ref { args: [], .. } => self,
            _ => self.map_parts(Type::distributed),
        }
    }
}
