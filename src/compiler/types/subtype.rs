//! Conformance and equivalence (specification, section 3.5).

use super::{Side, Type, TypeKind, TypeVar, Types, Variance, Work, attempt, copy_symbols, frozen};
use crate::compiler::symbols::{Builtin, Flags, Sym, SymKind, Syms, builtins, target};

impl Type {
    /// `self <: other`. Type variables in either are constrained to make it so.
    pub fn conforms_to(self, other: Type) -> bool {
        self == other || relate(self, other, conforms)
    }

    /// `self =:= other`.
    pub fn is_same(self, other: Type) -> bool {
        self == other || relate(self, other, equivalent)
    }

    /// Conforms, or is a number that widens to `other`.
    pub fn weakly_conforms_to(self, other: Type) -> bool {
        let number = |ty: Type| ty.primitive().filter(|primitive| primitive.is_numeric());
        match (self.dealias().kind(), other.dealias().kind()) {
            (TypeKind::Var { .. }, _) | (_, TypeKind::Var { .. }) if target().typing.widens_numbers_by_views => {
                return self.conforms_to(other);
            }
            (_, TypeKind::Var { var, args: [] })
                if let Some(number) = number(self).filter(|_| !self.is_singleton()) =>
            {
                var.add_number(number)
            }
            (TypeKind::Var { var, args: [] }, TypeKind::Ref { .. }) if let Some(number) = number(other) => {
                var.add_ceiling(number)
            }
            (_, TypeKind::Ref { .. }) if let Some((narrow, wide)) = number(self).zip(number(other)) => {
                return narrow.widens_to(wide);
            }
            _ => return self.conforms_to(other),
        }
        true
    }
}

fn relate(left: Type, right: Type, relation: fn(Type, Type) -> bool) -> bool {
    let test = || Work::deeper(|| relation(left, right)).unwrap_or(false);
    if left.has_variables() || right.has_variables() { attempt(test) } else { test() }
}

fn conforms(sub: Type, sup: Type) -> bool {
    use TypeKind::*;
    match (sub.kind(), sup.kind()) {
        (Error, _) | (_, Error) => true,
        (None, _) | (_, None) => false,
        (_, Wildcard { upper, .. }) => upper == Type::any() || sub.conforms_to(upper),
        (Wildcard { lower, .. }, _) => lower.conforms_to(sup),
        (Var { var, .. }, _) if var.solution().is_some() => sub.dealias().conforms_to(sup),
        (_, Var { var, .. }) if var.solution().is_some() => sub.conforms_to(sup.dealias()),
        (Var { var: own, args }, Var { var, args: others })
            if var.is_open() && (!own.is_open() || args.len() < others.len()) =>
        {
            constrain(own, args, sup, Variance::Contravariant)
        }
        (Var { var, args: [] }, Var { .. }) if var.is_open() && frozen(|| var.bound(Side::Upper, sup)) => true,
        (_, Var { var, args }) => constrain(var, args, sub, Variance::Covariant),
        (Var { var, args }, _) => sup.is_any() || constrain(var, args, sup, Variance::Contravariant),
        (ByName(sub), ByName(sup)) | (Repeated(sub), Repeated(sup)) => sub.conforms_to(sup),
        (ByName(_) | Repeated(_), _) | (_, ByName(_) | Repeated(_)) => sub == Type::nothing() || sup == Type::any(),
        (Bounds { lower, upper }, Bounds { lower: wider_lower, upper: wider_upper }) => {
            wider_lower.conforms_to(lower) && upper.conforms_to(wider_upper)
        }
        (Method { .. } | Nullary(_), _) | (_, Method { .. } | Nullary(_)) => signature_conforms(sub, sup),
        _ if sub == Type::nothing() || sup == Type::any() || sup == builtins().java_object => true,
        (Ref { .. }, Ref { .. }) if same_constructor_conforms(sub, sup) => true,
        (Ref { .. }, Ref { .. })
            if [sub, sup].iter().any(|ty| is_alias_of_open_constructor(*ty)) && share_an_alias(sub, sup) =>
        {
            true
        }
        _ if !sub.type_params().is_empty() || !sup.type_params().is_empty() => constructor_conforms(sub, sup),
        _ => match (sub.dealias(), sup.dealias()) {
            same if same == (sub, sup) => value_conforms(sub, sup),
            (sub, sup) => sub.conforms_to(sup),
        },
    }
}

/// Compares two ordinary types, neither an alias.
fn value_conforms(sub: Type, sup: Type) -> bool {
    use TypeKind::*;
    match (sub.kind(), sup.kind()) {
        (Union(left, right), _) => left.conforms_to(sup) && right.conforms_to(sup),
        (Ref { .. }, Ref { .. }) if sup.as_tuple().is_some() && sub.is_cons() => {
            sub.class().and_then(|cons| sup.base_type(cons)).is_some_and(|consed| sub.conforms_to(consed))
        }
        (_, Union(left, right)) if any_holds(&[left, right], sub, |side| sub.conforms_to(side)) => true,
        (Ref { sym, .. }, Ref { sym: matchable, .. })
            if sym.is_class() && matchable.is(Flags::BUILTIN) && matchable.name() == "Matchable" =>
        {
            !sub.is_any()
        }
        (Refined { parents, members: [] }, Union(..)) if parents.iter().any(|it| it.alternatives().len() > 1) => {
            sub.distributed().conforms_to(sup)
        }
        (_, Refined { parents, members }) => {
            parents.iter().all(|&parent| sub.conforms_to(parent))
                && members.iter().all(|&member| has_member(sub, member))
        }
        (Existential { body, .. }, _) => body.conforms_to(sup),
        (_, Existential { quantified, body }) => exists_instance(sub, quantified, body),
        (_, This(_) | Single { .. } | Constant(_)) if is_same_value(sub, sup) => true,
        (_, Ref { sym, .. }) if sym.builtin() == Some(Builtin::Singleton) && sub.is_singleton() => true,
        (_, Ref { sym, .. }) if sym.is_abstract_type() && conforms_to_lower_bound(sub, sup) => true,
        (Ref { sym, .. }, _) if sym.builtin() == Some(Builtin::Null) => is_nullable(sup),
        (Ref { sym, .. }, _) if sym.is_abstract_type() => sub.upper_bound().conforms_to(sup),
        (This(_) | Single { .. } | Constant(_), _) => sub.underlying() != sub && sub.underlying().conforms_to(sup),
        (Refined { parents, .. }, _) if any_holds(parents, sup, |parent| parent.conforms_to(sup)) => true,
        (Ref { .. } | Refined { .. }, Ref { sym, .. }) if sym.is_class() => {
            sub.base_type(sym).is_some_and(|base| base != sub && (base == sup || same_constructor_conforms(base, sup)))
        }
        _ => false,
    }
}

/// An option that holds as things stand is better than one that would bound an open variable.
fn any_holds(options: &[Type], other: Type, holds: impl Fn(Type) -> bool) -> bool {
    let any = || options.iter().any(|&option| holds(option));
    let is_open = target().typing.defers_inference && options.iter().chain([&other]).any(|ty| ty.has_variables());
    is_open && frozen(any) || any()
}

fn conforms_to_lower_bound(sub: Type, sup: Type) -> bool {
    let lower = sup.bounds_of().0;
    !lower.is_nothing() && sub.conforms_to(lower)
}

fn is_nullable(ty: Type) -> bool {
    match ty.kind() {
        TypeKind::Ref { sym, .. } if sym.is_class() => {
            let is_value = sym.linearization().iter().any(|class| class.builtin() == Some(Builtin::AnyVal));
            !is_value && !sym.is_module_class() && sym.builtin() != Some(Builtin::Nothing)
        }
        TypeKind::Single { .. } => Type::null().conforms_to(ty.widen()),
        _ => false,
    }
}

/// Whether two singleton types must denote one value. An object's class has one value too.
fn is_same_value(left: Type, right: Type) -> bool {
    let (left, right) = (innermost_singleton(left), innermost_singleton(right));
    match (left.kind(), right.kind()) {
        (TypeKind::Single { prefix, sym }, TypeKind::Single { prefix: other_prefix, sym: other }) => {
            is_same_member(sym, other) && prefix.is_same(other_prefix)
        }
        _ => left == right && left.is_singleton(),
    }
}

fn innermost_singleton(ty: Type) -> Type {
    match ty.kind() {
        TypeKind::Ref { prefix, sym, .. } if let Some(module) = sym.module() => Type::single(prefix, module),
        TypeKind::This(class) if let Some(module) = class.module() => Type::single(module.own_prefix(), module),
        TypeKind::Single { sym, .. } if !sym.is_module() => {
            let under = ty.underlying().dealias();
            let inner = Work::deeper(|| innermost_singleton(under)).unwrap_or(under);
            if inner.is_singleton() { inner } else { ty }
        }
        _ => ty,
    }
}

/// Members of one name in one prefix override one another.
fn is_same_member(left: Sym, right: Sym) -> bool {
    let is_overridable = |sym: Sym| {
        sym.owner().is_class()
            && !sym.is_class()
            && sym.kind() != SymKind::TypeParam
            && !sym.is(Flags::PRIVATE | Flags::EXISTENTIAL)
    };
    left == right || left.name() == right.name() && is_overridable(left) && is_overridable(right)
}

fn same_constructor_conforms(sub: Type, sup: Type) -> bool {
    let (TypeKind::Ref { prefix, sym, args }, TypeKind::Ref { prefix: sup_prefix, sym: sup_sym, args: sup_args }) =
        (sub.kind(), sup.kind())
    else {
        return false;
    };
    is_same_member(sym, sup_sym)
        && (sym.kind() != SymKind::Alias || args.is_empty())
        && attempt(|| {
            (sym.is(Flags::JAVA) || prefix.conforms_to(sup_prefix))
                && arguments_conform(args, sup_args, sym.type_params())
        })
}

/// Expanding such an alias would lose track of the variable.
fn is_alias_of_open_constructor(ty: Type) -> bool {
    let is_open = |arg: &Type| arg.open_variable().is_some() && !arg.type_params().is_empty();
    ty.has_variables()
        && matches!(ty.kind(), TypeKind::Ref { sym, args, .. } if sym.kind() == SymKind::Alias && args.iter().any(is_open))
}

/// Whether both expand, step by step, through one alias with the same arguments.
fn share_an_alias(sub: Type, sup: Type) -> bool {
    let as_alias = |ty: Type| match ty.kind() {
        TypeKind::Ref { prefix, sym, args } if sym.kind() == SymKind::Alias => Some((prefix, sym, args)),
        _ => None,
    };
    let steps = |ty| {
        std::iter::successors(as_alias(ty), move |&(prefix, sym, args)| {
            as_alias(prefix.member_type(sym).applied_to(args))
        })
        .take(100)
    };
    steps(sub).any(|(_, ours, args)| {
        steps(sup).any(|(_, theirs, others)| ours == theirs && attempt(|| all_same(args, others)))
    })
}

fn arguments_conform(subs: &[Type], sups: &[Type], params: &[Sym]) -> bool {
    subs.len() == sups.len()
        && subs.iter().zip(sups).zip(params).all(|((&sub, &sup), &param)| match Variance::of(param) {
            Variance::Covariant => sub.conforms_to(sup),
            Variance::Contravariant => sup.conforms_to(sub),
            _ => sup.conforms_to(sub) && sub.conforms_to(sup),
        })
}

/// Type constructors and generic methods conform if they do for the same arguments.
fn constructor_conforms(sub: Type, sup: Type) -> bool {
    let (params, sup_params) = (sub.type_params(), sup.type_params());
    if params.len() != sup_params.len() {
        return sub.is_nothing() || sup.is_any();
    }
    let is_method = sub.result().is_method();
    let args = Type::references(if is_method { sup_params } else { params });
    let has_wider_bounds =
        |(ours, theirs): (&Sym, &Sym)| theirs.info().conforms_to(ours.info().substitute(params, &args));
    (!is_method || params.iter().zip(sup_params).all(has_wider_bounds))
        && sub.applied_to(&args).conforms_to(sup.applied_to(&args))
}

fn signature_conforms(sub: Type, sup: Type) -> bool {
    match (sub.kind(), sup.kind()) {
        (TypeKind::Method { params, result }, TypeKind::Method { params: sup_params, result: sup_result }) => {
            let syms = |params: &[super::Param]| params.iter().map(|param| param.sym).collect::<Syms>();
            params.len() == sup_params.len()
                && params.iter().zip(sup_params).all(|(ours, theirs)| ours.ty.is_same_parameter(theirs.ty))
                && result.conforms_to(sup_result.rename(&syms(sup_params), &syms(params)))
        }
        (TypeKind::Nullary(result), TypeKind::Nullary(sup_result)) => result.conforms_to(sup_result),
        _ => false,
    }
}

/// Whether `ty` has what a refinement declares.
fn has_member(ty: Type, declared: Sym) -> bool {
    let wanted = ty.member_type(declared);
    let fits = |member: Sym| match member.kind() {
        _ if member.is(Flags::PRIVATE | Flags::PROTECTED) => false,
        _ if member.is_type() => {
            let actual = Type::reference(ty, member, &[]);
            let (lower, upper) = wanted.bounds_of();
            lower.conforms_to(actual) && actual.conforms_to(upper)
        }
        _ if declared.is_stable() && !member.is_stable() => false,
        _ => ty.member_type(member).value_type().conforms_to(wanted.value_type()),
    };
    ty.is_nothing() || ty.is_null() || ty.find_members(declared.name(), declared.is_type()).into_iter().any(fits)
}

/// `sub <: body forSome { quantified }`.
fn exists_instance(sub: Type, quantified: &[Sym], body: Type) -> bool {
    if sub.widen().has_variables() {
        // Choosing a witness now would decide the variables too early.
        let unknown = |sym: &Sym| {
            let (lower, upper) =
                sym.info().substitute(quantified, &Types::from_elem(Type::wildcard(), quantified.len())).bounds_of();
            Type::new(TypeKind::Wildcard { lower, upper })
        };
        return sub.conforms_to(body.substitute(quantified, &quantified.iter().map(unknown).collect::<Types>()));
    }
    let (vars, types) = TypeVar::fresh_for(quantified);
    let is_within_bounds = |(sym, &ty): (&Sym, &Type)| {
        let (lower, upper) = sym.info().substitute(quantified, &types).bounds_of();
        lower.conforms_to(ty) && ty.conforms_to(upper)
    };
    attempt(|| {
        sub.conforms_to(body.substitute(quantified, &types))
            && TypeVar::solve(&vars, |_| false)
            && quantified.iter().zip(&types).all(is_within_bounds)
    })
}

/// Records that `bound` is below (covariant), above (contravariant) or equal to `var[args]`.
fn constrain(var: TypeVar, args: &[Type], bound: Type, side: Variance) -> bool {
    if args.is_empty() {
        let has_other_kind =
            var.origin().type_params().len() != bound.type_params().len() && !bound.is_any() && !bound.is_nothing();
        match side {
            _ if has_other_kind => return false,
            _ if var.is_open() => {
                return match side {
                    Variance::Covariant => var.bound(Side::Lower, bound),
                    Variance::Contravariant => var.bound(Side::Upper, bound),
                    _ => var.bound(Side::Upper, bound) && bound.conforms_to(var.ty()),
                };
            }
            Variance::Covariant => var.add_lower(bound),
            Variance::Contravariant => var.add_upper(bound),
            _ => return var.equate(bound),
        }
        return true;
    }
    if bound.is_nothing() && side == Variance::Covariant {
        return true;
    }
    if let (TypeKind::Union(left, right), Variance::Covariant) = (bound.plain().kind(), side) {
        return constrain(var, args, left, side) && constrain(var, args, right, side);
    }
    let unify = |ty: Type| attempt(|| unify_application(var, args, ty, side));
    if unify(bound.widen()) || unify(bound.plain()) {
        return true;
    }
    side == Variance::Covariant && ancestors_to_unify(var, bound).into_iter().any(unify)
}

/// The parents, then the other ancestors from the most derived on. Those within the variable's bound come first.
fn ancestors_to_unify(var: TypeVar, ty: Type) -> Types {
    let parents = ty.class().map_or(&[][..], Sym::parents);
    let mut classes = ty.base_classes().to_vec();
    classes.sort_by_key(|&class| {
        (
            parents.iter().position(|parent| parent.class() == Some(class)).unwrap_or(usize::MAX),
            std::cmp::Reverse(class.linearization().len()),
        )
    });
    let mut ancestors: Types = classes.into_iter().filter_map(|class| ty.base_type(class)).collect();
    let param = var.origin();
    let is_within_bound = |ancestor: &Type| {
        let constructor = ancestor.class().map_or(*ancestor, Sym::type_constructor);
        constructor.conforms_to(param.info().upper_bound().substitute(&[param], &[constructor]))
    };
    ancestors.sort_by_cached_key(|ancestor| !is_within_bound(ancestor));
    ancestors
}

/// Matches `var[args]` with a type such as `Either[E, A]`, whose first arguments may go into the constructor.
fn unify_application(var: TypeVar, args: &[Type], ty: Type, side: Variance) -> bool {
    let (constructor, actual) = match ty.kind() {
        TypeKind::Ref { prefix, sym, args } => (Type::reference(prefix, sym, &[]), args),
        TypeKind::Var { var, args } => (var.ty(), args),
        TypeKind::Existential { body, .. } => return unify_application(var, args, body, side),
        _ => return false,
    };
    let (fixed, varying) = match actual.len().checked_sub(args.len()) {
        Some(extra) if extra == 0 || target().typing.unifies_partially => actual.split_at(extra),
        _ => return false,
    };
    let constructor = if fixed.is_empty() {
        constructor
    } else {
        let params = copy_symbols(&constructor.type_params()[fixed.len()..]);
        Type::poly(&params, constructor.applied_to(&[fixed, &Type::references(&params)].concat()))
    };
    let params = match constructor.kind() {
        TypeKind::Ref { sym, .. } if var.is_open() => sym.type_params(),
        _ => var.origin().type_params(),
    };
    (constructor == var.ty() || constrain(var, &[], constructor, side))
        && match side {
            Variance::Covariant => arguments_conform(varying, args, params),
            Variance::Contravariant => arguments_conform(args, varying, params),
            _ => all_same(args, varying),
        }
}

fn equivalent(left: Type, right: Type) -> bool {
    use TypeKind::*;
    match (left.kind(), right.kind()) {
        (Error, _) | (_, Error) => true,
        (Wildcard { lower, upper }, _) => lower.conforms_to(right) && right.conforms_to(upper),
        (_, Wildcard { .. }) => equivalent(right, left),
        (Var { var, .. }, _) if var.solution().is_some() => left.dealias().is_same(right),
        (Var { var, args }, _) => constrain(var, args, right, Variance::Invariant),
        (_, Var { .. }) => equivalent(right, left),
        (Ref { prefix, sym, args }, Ref { prefix: other_prefix, sym: other, args: other_args })
            if sym.is_class() && other.is_class() =>
        {
            sym == other && (sym.is(Flags::JAVA) || prefix.is_same(other_prefix)) && all_same(args, other_args)
        }
        _ => left.conforms_to(right) && right.conforms_to(left),
    }
}

fn all_same(left: &[Type], right: &[Type]) -> bool {
    left.len() == right.len() && left.iter().zip(right).all(|(left, &right)| left.is_same(right))
}
