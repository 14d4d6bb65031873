//! Keeps local names out of the types that leave their scope (specification, section 6.11).
//!
//! `{ class C extends A { def f = 1 }; new C }` has the type `A { def f: Int }`.

use super::type_exprs::refinement_class;
use crate::compiler::symbols::{Flags, Sym, SymKind, target};
use crate::compiler::tree::{Tree, TreeKind};
use crate::compiler::types::{Type, TypeKind, Variance, Work};

/// A supertype of `ty` that mentions none of `locals`.
pub(super) fn avoiding(ty: Type, locals: &[Sym]) -> Type {
    if !ty.mentions(locals) {
        return ty;
    }
    let mut avoider = Avoider { locals, unknowns: Vec::new(), open: Vec::new() };
    let ty = avoider.avoid(ty, Variance::Covariant);
    Type::existential(&avoider.unknowns, ty)
}

impl Tree {
    /// Whether Scala 3 gives it a type that names it: it is a path, or a member of one that takes no arguments.
    pub(super) fn names_itself(&self) -> bool {
        self.ty.is_singleton() || matches!(&*self.kind, TreeKind::Select(path, _) if path.is_path())
    }

    /// In Scala 3 `xs.head` has a type that names `xs`, so it is ascribed a plain one as it leaves the scope of `xs`.
    /// That decides what a generic result is cast to.
    pub(super) fn leaving(self, locals: &[Sym]) -> Tree {
        let TreeKind::Select(path, member) = &*self.kind else { return self };
        let is_local = &mut |part: &Tree| part.symbol().is_some_and(|sym| locals.contains(&sym));
        if target().typing.defers_inference && !member.info().is_closed() && path.is_path() && path.any(is_local) {
            let ty = avoiding(self.ty.widen(), locals);
            return self.ascribed(ty);
        }
        self
    }
}

struct Avoider<'a> {
    locals: &'a [Sym],
    /// What stands for a local type where its supertype will not do.
    unknowns: Vec<Sym>,
    /// The classes being replaced, whose members may mention them again.
    open: Vec<Sym>,
}

impl Avoider<'_> {
    fn avoid(&mut self, ty: Type, variance: Variance) -> Type {
        if !ty.mentions(self.locals) {
            return ty;
        }
        let wider = match ty.kind() {
            TypeKind::Single { .. } | TypeKind::This(_) => ty.underlying(),
            TypeKind::Ref { sym, .. } if sym.kind() == SymKind::Alias && ty.dealias() != ty => {
                return self.avoid(ty.dealias(), variance);
            }
            TypeKind::Ref { sym, .. } if sym.is_class() && self.locals.contains(&sym) => {
                return self.replace_class(ty, sym, variance);
            }
            TypeKind::Ref { sym, prefix, .. }
                if sym.is_abstract_type() && (self.locals.contains(&sym) || prefix.mentions(self.locals)) =>
            {
                ty.upper_bound()
            }
            TypeKind::Ref { prefix, sym, args } => {
                let prefix = self.avoid(prefix, Variance::Covariant);
                return Type::reference(prefix, sym, args)
                    .map_places(&mut |part, place| self.avoid(part, variance.then(place.variance())));
            }
            _ => return ty.map_places(&mut |part, place| self.avoid(part, variance.then(place.variance()))),
        };
        let wider = Work::deeper(|| self.avoid(wider, Variance::Covariant)).unwrap_or_else(Type::error);
        self.below(wider, variance)
    }

    fn replace_class(&mut self, ty: Type, class: Sym, variance: Variance) -> Type {
        if self.open.contains(&class) {
            return self.below(Type::any_ref(), variance);
        }
        self.open.push(class);
        let wider = self.avoid(outline(ty, class), Variance::Covariant);
        self.open.pop();
        self.below(wider, variance)
    }

    /// Something known only to conform to `upper`.
    fn below(&mut self, upper: Type, variance: Variance) -> Type {
        if variance == Variance::Covariant {
            return upper;
        }
        let unknown = Sym::new(SymKind::AbstractType, "_", self.locals[0].owner(), Flags::EXISTENTIAL);
        self.unknowns.push(unknown.with_info(Type::bounds(Type::nothing(), upper)));
        unknown.type_constructor()
    }
}

/// A class's parents, refined by the public members that it adds or narrows.
fn outline(ty: Type, class: Sym) -> Type {
    let parents: Vec<Type> = class.parents().iter().map(|parent| parent.seen_from(ty, class)).collect();
    let is_implied =
        parents.len() > 1 && parents[1].conforms_to(parents[0]) && !target().typing.infers_structural_types;
    let parents = &parents[usize::from(is_implied)..];
    let is_structural = target().typing.infers_structural_types
        || class.linearization().iter().any(|class| class.is_named("scala.Selectable"));
    let this = Type::this(class);
    let tells_more = |member: &Sym| match member.overridden().first() {
        Some(&inherited) => !this.member_type(inherited).value_type().conforms_to(member.info().value_type()),
        None => true,
    };
    let owner = refinement_class(class.owner(), parents);
    let declare = |member: Sym| {
        let kind = if member.is_module() { SymKind::Method } else { member.kind() };
        let flags = member.flags() & (Flags::STABLE | Flags::ACCESSOR | Flags::IMPLICIT | Flags::MUTABLE);
        let info = without_own_aliases(member.info(), class)
            .substitute_this(class, Type::this(owner))
            .substitute(class.type_params(), ty.args());
        let flags = if member.is_term() { flags | Flags::DEFERRED } else { flags };
        owner.enter(Sym::new(kind, member.name(), owner, flags).with_info(info))
    };
    let members: Vec<Sym> = class
        .decls()
        .into_iter()
        .filter(|member| can_refine(*member) && (member.is_type() || is_structural))
        .filter(tells_more)
        .map(declare)
        .collect();
    Type::refined(parents, &members)
}

/// They would outlive their class.
fn without_own_aliases(ty: Type, class: Sym) -> Type {
    match ty.kind() {
        _ if ty.is_closed() => ty,
        TypeKind::Ref { sym, .. } if sym.owner() == class && ty.dealias() != ty => {
            Work::deeper(|| without_own_aliases(ty.dealias(), class)).unwrap_or(ty)
        }
        _ => ty.map_parts(|part| without_own_aliases(part, class)),
    }
}

/// Whether a member could be declared in a refinement.
pub(super) fn can_refine(member: Sym) -> bool {
    let is_public = !member.is(Flags::PRIVATE | Flags::PROTECTED) && member.within().is_none();
    is_public && !member.is_constructor() && !member.is_class() && !member.is_module()
}
