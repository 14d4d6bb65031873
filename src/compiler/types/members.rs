//! Finding the members of a type, and what their signatures mean there (specification, sections 3.4 and 5.1.3).

use super::{Type, TypeKind, Types, Work};
use crate::compiler::name::Name;
use crate::compiler::symbols::{Flags, Sym, SymKind, Syms, builtins, target, universe};

impl Type {
    /// The terms of this name: several, if it is overloaded. What is overridden is left out.
    pub fn members(self, name: impl Into<Name>) -> Syms {
        self.find_members(name.into(), false)
    }

    /// The first of [`Type::members`].
    pub fn member(self, name: impl Into<Name>) -> Option<Sym> {
        self.members(name).first().copied()
    }

    pub fn type_member(self, name: impl Into<Name>) -> Option<Sym> {
        self.find_members(name.into(), true).first().copied()
    }

    pub fn find_members(self, name: Name, is_type: bool) -> Syms {
        self.members_where(name, is_type, &|_| true)
    }

    /// What `admits` turns away hides nothing, so a private field leaves an inherited namesake in view.
    pub fn members_where(self, name: Name, is_type: bool, admits: &dyn Fn(Sym) -> bool) -> Syms {
        if let TypeKind::This(package) = self.kind()
            && package.is_package()
        {
            return package_members(package, name, is_type).into_iter().filter(|&sym| admits(sym)).collect();
        }
        let bound = self.class_bound();
        let mut candidates = Syms::new();
        let mut own_classes = Syms::new();
        bound.refinements(&mut |member| candidates.extend((member.name() == name).then_some(member)), &mut own_classes);
        let refined = candidates.len();
        for &class in bound.base_classes().iter() {
            let is_visible =
                |sym: &Sym| own_classes.contains(&class) || !sym.is(Flags::PRIVATE) && !sym.is_constructor();
            let declared = class.decls_named(name);
            if !declared.is_empty() {
                candidates.extend(declared.into_iter().filter(is_visible));
            }
        }
        if candidates.len() > 1 {
            let declared = &mut candidates[refined..];
            let is_redeclared =
                |sym: &Sym| !sym.is(Flags::DEFERRED) && self.is_redeclared(*sym, declared, &own_classes);
            let redeclared: Syms = declared.iter().copied().filter(is_redeclared).collect();
            declared.sort_by_key(|sym| sym.is(Flags::DEFERRED) || redeclared.contains(sym));
        }
        let mut members = Syms::new();
        for candidate in candidates.into_iter().filter(|&sym| sym.is_type() == is_type && admits(sym)) {
            let overrides =
                |member: &Sym| is_type || member.owner() != candidate.owner() && self.members_match(*member, candidate);
            // Thousands of overloads must run into the limit.
            Work::spend(members.len() as u64 / 16);
            if !members.iter().any(overrides) {
                members.push(candidate);
            }
        }
        members
    }

    /// Whether every path from `classes` up to `member` passes one of `namesakes` that declares it again.
    fn is_redeclared(self, member: Sym, namesakes: &[Sym], classes: &[Sym]) -> bool {
        let is_below = |class: Sym| class.is_subclass_of(member.owner());
        let redeclares = |other: &&Sym| {
            other.is(Flags::DEFERRED)
                && other.owner() != member.owner()
                && is_below(other.owner())
                && self.members_match(**other, member)
        };
        if !target().typing.redeclarations_hide_bodies || !namesakes.iter().any(|other| redeclares(&other)) {
            return false;
        }
        let mut closed: Syms = namesakes.iter().filter(redeclares).map(|other| other.owner()).collect();
        let mut open = Syms::from(classes);
        while let Some(class) = open.pop() {
            if is_below(class) && !closed.contains(&class) {
                closed.push(class);
                open.extend(class.parents().iter().filter_map(|parent| parent.class()));
            }
        }
        !closed.contains(&member.owner())
    }

    /// Visits the members of a compound type's refinements, and collects the classes that it names.
    pub fn refinements(self, visit: &mut dyn FnMut(Sym), classes: &mut Syms) {
        match self.class_bound().kind() {
            TypeKind::Ref { sym, .. } => classes.push(sym),
            TypeKind::Refined { parents, members } => {
                members.iter().copied().for_each(&mut *visit);
                Work::deeper(|| parents.iter().rev().for_each(|parent| parent.refinements(visit, classes)));
            }
            _ => {}
        }
    }

    /// Whether one of two members of this type would override the other.
    pub fn members_match(self, first: Sym, second: Sym) -> bool {
        if first.is_type() || second.is_type() {
            return first.is_type() && second.is_type();
        }
        let takes_nothing = |sym: Sym| !sym.is_method() || sym.is(Flags::STABLE);
        match (takes_nothing(first), takes_nothing(second)) {
            (true, true) => true,
            (true, false) => second.info().matches(Type::none()),
            (false, true) => first.info().matches(Type::none()),
            _ if first.info().params().len() != second.info().params().len() => false,
            _ => self.member_type(first).matches(self.member_type(second)),
        }
    }

    /// Whether two signatures have the same parameters, whatever their results.
    pub fn matches(self, other: Type) -> bool {
        match (self.kind(), other.kind()) {
            (TypeKind::Method { params: ours, result }, TypeKind::Method { params: theirs, result: their_result }) => {
                let syms = |params: &[super::Param]| params.iter().map(|param| param.sym).collect::<Syms>();
                ours.len() == theirs.len()
                    && ours.iter().zip(theirs).all(|(our, their)| our.ty.is_same_parameter(their.ty))
                    && result.matches(their_result.rename(&syms(theirs), &syms(ours)))
            }
            (TypeKind::Poly { params: ours, result }, TypeKind::Poly { params: theirs, result: their_result }) => {
                ours.len() == theirs.len() && result.matches(their_result.rename(theirs, ours))
            }
            (TypeKind::Poly { .. }, _) | (_, TypeKind::Poly { .. }) => false,
            (TypeKind::Method { params, result }, _) => params.is_empty() && result.matches(other.value_type()),
            (_, TypeKind::Method { .. }) => other.matches(self),
            _ => true,
        }
    }

    /// Java's `Object` stands for either `Any` or `AnyRef`.
    pub(super) fn is_same_parameter(self, other: Type) -> bool {
        let is_java_top = |java: Type, scala: Type| java == builtins().java_object && scala.is_any();
        self.is_same(other) || is_java_top(self, other) || is_java_top(other, self)
    }

    /// The signature of a member, with this type's arguments in place of its class's parameters.
    pub fn member_type(self, member: Sym) -> Type {
        member.info().seen_from(self, member.owner())
    }

    /// Rewrites a type written inside `class` as it appears through a value of type `prefix`.
    pub fn seen_from(self, prefix: Type, class: Sym) -> Type {
        if self.is_closed() || prefix.is_none() || !class.is_class() || prefix.kind() == TypeKind::This(class) {
            return self;
        }
        match self.kind() {
            TypeKind::This(this) => this_seen_from(this, prefix, class).unwrap_or(self),
            TypeKind::Ref { sym, args, .. } if sym.kind() == SymKind::TypeParam && sym.owner().is_class() => {
                let args: Types = args.iter().map(|arg| arg.seen_from(prefix, class)).collect();
                argument_seen_from(sym, prefix, class).unwrap_or_else(|| sym.type_constructor()).applied_to(&args)
            }
            _ => self.map_parts(|part| part.seen_from(prefix, class)),
        }
    }

    /// What overrides `member` in this type.
    pub(super) fn rebind(self, member: Sym) -> Sym {
        if member.is_class() || member.is_effectively_final() {
            return member;
        }
        let namesakes = self.find_members(member.name(), member.is_type());
        namesakes.into_iter().find(|sym| sym.is_type() || sym.is_stable()).unwrap_or(member)
    }
}

impl Sym {
    /// The member of `class` itself that this one overrides, or is overridden by, as seen from `site`.
    pub fn matching_in(self, class: Sym, site: Type) -> Option<Sym> {
        let namesakes = class.decls_named(self.name()).into_iter();
        namesakes.filter(|other| !other.is(Flags::PRIVATE)).find(|&other| site.members_match(self, other))
    }

    /// All that this member overrides, nearest first.
    pub fn overridden(self) -> Vec<Sym> {
        let class = self.owner();
        if !class.is_class() || self.is_constructor() {
            return Vec::new();
        }
        class.linearization()[1..]
            .iter()
            .filter_map(|&ancestor| self.matching_in(ancestor, Type::this(class)))
            .collect()
    }
}

fn package_members(package: Sym, name: Name, is_type: bool) -> Syms {
    let mut members = package.decls_named(name);
    members.retain(|sym| sym.is_type() == is_type);
    if members.is_empty() && !package.is_root() {
        let objects = universe().package_objects(package);
        let mut found = objects
            .iter()
            .map(|object| Type::this(object.module_class()).members_where(name, is_type, &is_package_member));
        return found.find(|members| !members.is_empty()).unwrap_or_default();
    }
    members
}

/// What every object inherits is not a member of the package.
fn is_package_member(sym: Sym) -> bool {
    sym.owner().builtin().is_none()
}

/// Steps from a class and its prefix to the enclosing class and that one's prefix.
fn enclosing_levels(prefix: Type, class: Sym) -> impl Iterator<Item = (Type, Sym)> {
    std::iter::successors(Some((prefix, class)), |&(prefix, class)| {
        let outer = Some(class.owner()).filter(|owner| owner.is_class() && !owner.is_static_owner())?;
        Some((prefix.base_type(class).map_or(prefix, Type::prefix), outer))
    })
}

fn this_seen_from(this: Sym, prefix: Type, class: Sym) -> Option<Type> {
    if this == class && this.is(Flags::REFINEMENT) {
        return Some(prefix);
    }
    let mut levels = enclosing_levels(prefix, class);
    levels.find(|(prefix, class)| class.is_subclass_of(this) && prefix.derives_from(this)).map(|(prefix, _)| prefix)
}

fn argument_seen_from(param: Sym, prefix: Type, class: Sym) -> Option<Type> {
    let owner = param.owner();
    let index = owner.type_params().iter().position(|&other| other == param)?;
    let mut levels = enclosing_levels(prefix, class).filter(|(_, class)| *class == owner);
    levels.find_map(|(prefix, _)| prefix.base_type(owner))?.args().get(index).copied()
}
