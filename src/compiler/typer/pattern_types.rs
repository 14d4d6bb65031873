//! What a match tells us of type parameters (specification, section 8.3).
//!
//! Matching an `Option[Int]` with `Some(x)` shows that `Some`'s parameter is `Int`. Matching an `Expr[T]` with
//! `IntLiteral(n)`, which extends `Expr[Int]`, shows that `T` is `Int` for the rest of that case.

use super::infer::{Inference, Solution};
use crate::compiler::diagnostic::Result;
use crate::compiler::symbols::{Builtin, Flags, Sym, SymKind, target};
use crate::compiler::types::{Type, TypeKind, TypeVar, Types, Variance, attempt, glb, lub, probe};
use crate::compiler::{Diagnostic, Span};

/// Bounds of methods' type parameters that hold within one case. Dropping this restores the declared ones.
#[derive(Default)]
pub(super) struct Narrowing {
    outer: Vec<(Sym, Option<Type>)>,
}

impl Drop for Narrowing {
    fn drop(&mut self) {
        self.outer.drain(..).rev().for_each(|(param, bounds)| param.set_narrowed(bounds));
    }
}

impl Narrowing {
    /// Chooses the widest arguments for `params` with which `pattern` can match a `scrutinee`.
    /// What is widest goes by how the parameters occur in `guide`.
    pub fn instantiate(
        &mut self,
        (pattern, guide): (Type, Type),
        params: &[Sym],
        scrutinee: Type,
        span: Span,
    ) -> Result<Type> {
        // In Scala 3 each pattern has its own idea of what the wildcards in the scrutinee stand for.
        if target().typing.casts_where_narrowed && !params.is_empty() && has_only_wildcards(scrutinee) {
            return self.leave_open(pattern, params, Type::any(), span);
        }
        let (inference, scrutinee) = (Inference::new(params), relevant_part(scrutinee, pattern));
        if attempt(|| inference.open(pattern).conforms_to(as_seen_by(pattern, opened(scrutinee)))) {
            let is_unknown =
                |var: &TypeVar| !var.is_constrained() && pattern.variance_in(var.origin()) == Variance::Invariant;
            for var in inference.vars.iter().filter(|var| target().typing.casts_where_narrowed && is_unknown(var)) {
                var.origin().add_flags(Flags::EXISTENTIAL);
                var.set_solution(var.origin().type_constructor());
            }
            let is_contravariant = |index: usize| guide.variance_in(params[index]) == Variance::Contravariant;
            if attempt(|| TypeVar::solve(&inference.vars, |index| !is_contravariant(index))) {
                let solution = Solution {
                    params: params.to_vec(),
                    args: inference.vars.iter().map(|var| var.ty().solved()).collect(),
                };
                if solution.is_within_bounds() {
                    return Ok(solution.apply(pattern));
                }
            }
        }
        self.leave_open(pattern, params, scrutinee, span)
    }

    /// Keeps `params` as unknown types, with the bounds that a match implies.
    pub fn leave_open(&mut self, pattern: Type, params: &[Sym], scrutinee: Type, span: Span) -> Result<Type> {
        params.iter().for_each(|param| param.add_flags(Flags::EXISTENTIAL));
        self.bound_variables(pattern, params, scrutinee, span)?;
        let known = |param: &Sym| match param.info().bounds_of() {
            (lower, upper) if lower == upper => upper,
            _ => param.type_constructor(),
        };
        Ok(pattern.substitute(params, &params.iter().map(known).collect::<Types>()))
    }

    /// Gives the pattern's own type variables, and the scrutinee's, the bounds that a match implies.
    pub fn bound_variables(&mut self, pattern: Type, variables: &[Sym], scrutinee: Type, span: Span) -> Result<()> {
        let scrutinee = opened(scrutinee);
        let own = Inference::new(variables);
        let is_consistent = |var: &TypeVar| {
            !target().typing.casts_where_narrowed
                || var
                    .lower_bounds()
                    .iter()
                    .all(|lower| var.upper_bounds().iter().all(|&upper| probe(|| lower.conforms_to(upper))))
        };
        if !attempt(|| own.open(pattern).conforms_to(scrutinee) && own.vars.iter().all(is_consistent)) {
            let outer_params = method_parameters_in(scrutinee);
            let outer = Inference::new(&outer_params);
            if !can_overlap(pattern, scrutinee, &own, &outer) {
                let are_related = pattern
                    .class()
                    .zip(scrutinee.class())
                    .is_some_and(|(a, b)| a.is_subclass_of(b) || b.is_subclass_of(a));
                if target().typing.casts_where_narrowed && (are_related || scrutinee.primitive().is_some()) {
                    return Err(Diagnostic::unsupported(span, "a pattern that can never match"));
                }
                let message = format!("a `{scrutinee}` can never be a `{pattern}`");
                return Err(Diagnostic::error("impossible-pattern", span, message));
            }
            for var in &outer.vars {
                let param = var.origin();
                self.outer.push((param, param.narrowed()));
                param.set_narrowed(tightened(*var).or(param.narrowed()));
            }
        }
        for var in own.vars {
            let variable = var.origin();
            match tightened(var) {
                Some(bounds)
                    if target().typing.restores_pattern_variables && variable.kind() == SymKind::AbstractType =>
                {
                    self.outer.push((variable, variable.narrowed()));
                    variable.set_narrowed(Some(bounds));
                }
                Some(bounds) => variable.set_info(bounds),
                None => {}
            }
        }
        Ok(())
    }
}

/// The class or compound type of a scrutinee, with what `forSome` hides set free.
fn opened(scrutinee: Type) -> Type {
    if scrutinee.alternatives().len() > 1 { Type::any() } else { scrutinee.class_bound() }
}

fn has_only_wildcards(ty: Type) -> bool {
    let is_wildcard =
        |arg: &Type| arg.symbol().is_some_and(|it| it.is(Flags::EXISTENTIAL) && it.info() == Type::unbounded());
    matches!(ty.dealias().kind(), TypeKind::Existential { .. }) && ty.args().iter().all(is_wildcard)
}

/// A `Seq[A]` that is a `List` need not be a `List[A]`. Scala 3 trusts it to be only for a final or a case class.
fn as_seen_by(pattern: Type, scrutinee: Type) -> Type {
    let is_open = |class: Sym| !class.is(Flags::FINAL | Flags::CASE) && scrutinee.class() != Some(class);
    match scrutinee.class().filter(|_| target().typing.has_union_types && pattern.class().is_some_and(is_open)) {
        Some(class) if class.type_params().len() == scrutinee.args().len() => {
            let widest = |(&param, &arg)| match Variance::of(param) {
                Variance::Covariant if param.type_params().is_empty() => Type::any(),
                _ => arg,
            };
            let args: Types = class.type_params().iter().zip(scrutinee.args()).map(widest).collect();
            Type::reference(scrutinee.plain().prefix(), class, &args)
        }
        _ => scrutinee,
    }
}

/// The one alternative of a union that a class's pattern can match, if there is only one.
fn relevant_part(scrutinee: Type, pattern: Type) -> Type {
    let Some(tested) = pattern.class() else { return scrutinee };
    let is_apart = |class: Sym| {
        !class.is_subclass_of(tested) && !tested.is_subclass_of(class) && (!class.is_trait() || tested.is(Flags::FINAL))
    };
    let mut parts = scrutinee.alternatives().into_iter().filter(|part| !part.class().is_some_and(is_apart));
    parts.next().filter(|_| parts.next().is_none()).unwrap_or(scrutinee)
}

pub(super) fn method_parameters_in(ty: Type) -> Vec<Sym> {
    let mut params = Vec::new();
    ty.any_open_part(&mut |part| {
        if let TypeKind::Ref { sym, .. } = part.kind()
            && (sym.kind() == SymKind::TypeParam && (sym.is_local() || target().typing.casts_where_narrowed)
                || sym.is(Flags::EXISTENTIAL))
            && (sym.type_params().is_empty() || !sym.is(Flags::EXISTENTIAL))
            && !params.contains(&sym)
        {
            params.push(sym);
        }
        false
    });
    params
}

/// Whether one value could have both types. The variables learn what that would take.
fn can_overlap(pattern: Type, scrutinee: Type, own: &Inference<'_>, outer: &Inference<'_>) -> bool {
    if pattern.builtin() == Some(Builtin::Singleton) {
        return true;
    }
    let (tested, scrutinee) = (own.open(pattern), outer.open(scrutinee));
    let equates = || {
        tested.class().zip(scrutinee.class()).is_some_and(|(_, class)| {
            tested.base_type(class).is_some_and(|base| {
                class.type_params().iter().all(|&param| Variance::of(param) == Variance::Invariant)
                    && scrutinee.is_same(base)
            })
        })
    };
    if target().typing.casts_where_narrowed && equates()
        || tested.conforms_to(scrutinee)
        || scrutinee.conforms_to(tested)
    {
        return true;
    }
    let is_closed = |ty: Type, other: Type| {
        ty.class().is_some_and(|class| {
            class.is(Flags::FINAL | Flags::MODULE) && other.class().is_some_and(|other| !class.is_subclass_of(other))
        })
    };
    let is_bottom = |ty: Type| matches!(ty.builtin(), Some(Builtin::Null | Builtin::Nothing));
    if (is_closed(tested, scrutinee) || is_closed(scrutinee, tested))
        && !is_bottom(scrutinee)
        && !tested.class().zip(scrutinee.class()).is_some_and(|(a, b)| a.is_subclass_of(b) || b.is_subclass_of(a))
    {
        return false;
    }
    tested.base_classes().iter().filter(|class| !class.type_params().is_empty()).all(|&class| {
        let Some((ours, theirs)) = tested.base_type(class).zip(scrutinee.base_type(class)) else { return true };
        class.type_params().iter().zip(ours.args().iter().zip(theirs.args())).all(|(&param, (&ours, &theirs))| {
            let variance = Variance::of(param);
            let agree = match variance {
                Variance::Covariant => ours.conforms_to(theirs),
                Variance::Contravariant => theirs.conforms_to(ours),
                _ => ours.is_same(theirs),
            };
            // Only invariant arguments that are fully known can rule a match out.
            agree || variance != Variance::Invariant || !ours.is_closed() || !theirs.is_closed()
        })
    })
}

/// A parameter's bounds with what its variable has learnt, if the two agree.
fn tightened(var: TypeVar) -> Option<Type> {
    let param = var.origin();
    if !var.is_constrained() {
        return None;
    }
    if !param.type_params().is_empty() {
        let only =
            var.solution().or_else(|| var.lower_bounds().into_iter().find(|it| var.upper_bounds().contains(it)))?;
        return (only.is_closed() && !param.is(Flags::EXISTENTIAL)).then(|| Type::bounds(only, only));
    }
    let (declared_lower, declared_upper) = param.type_constructor().bounds_of();
    let known = |bounds: Types, declared: Type| -> Types {
        let learnt =
            var.solution().into_iter().chain(bounds).map(as_parameters).filter(|bound| !bound.mentions(&[param]));
        learnt.filter(|bound| !leads_back(*bound, param)).chain([declared]).collect()
    };
    let (lower, upper) =
        (lub(&known(var.lower_bounds(), declared_lower)), glb(&known(var.upper_bounds(), declared_upper)));
    // Where the match itself relates two type parameters, bounds that seem to disagree do agree.
    let are_related = || {
        target().typing.casts_where_narrowed
            && [lower, upper].iter().all(|it| it.symbol().is_some_and(Sym::is_abstract_type))
    };
    (lower.conforms_to(upper) || are_related()).then(|| Type::bounds(lower, upper))
}

/// Whether `bound` is a type parameter that is already bounded by `param`.
fn leads_back(bound: Type, param: Sym) -> bool {
    bound
        .symbol()
        .is_some_and(|other| other.is_abstract_type() && other.narrowed().unwrap_or(other.info()).mentions(&[param]))
}

/// Turns variables back into the parameters that they stand for.
fn as_parameters(ty: Type) -> Type {
    match ty.kind() {
        TypeKind::Var { var, args } => var.origin().type_constructor().applied_to(args).map_parts(as_parameters),
        _ if ty.has_variables() => ty.map_parts(as_parameters),
        _ => ty,
    }
}

/// Whether `found` conforms to `expected` only within the present case.
pub(super) fn needs_narrowing(found: Type, expected: Type) -> bool {
    let params = [found.widen(), expected].into_iter().flat_map(method_parameters_in);
    let narrowed: Vec<_> = params.filter_map(|param| Some((param, Some(param.narrowed()?)))).collect();
    if narrowed.is_empty() || expected.has_wildcards() {
        return false;
    }
    narrowed.iter().for_each(|(param, _)| param.set_narrowed(None));
    let _restore = Narrowing { outer: narrowed };
    !found.conforms_to(expected)
}
