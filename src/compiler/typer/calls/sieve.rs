//! Scala 3's choice among overloads (reference, "Changes in Overload Resolution").
//!
//! The alternatives go through one sieve after another: the shapes of the arguments, their types, specificity, and
//! then the later argument lists. The arguments are typed without the help of a parameter only if shapes do not decide.

use super::Argument;
use super::applicable::{ArgumentType, Fit};
use super::overloads::{Choice, needs_parameter_types, shape_of, through_apply};
use super::specificity::Alternative;
use crate::compiler::diagnostic::Result;
use crate::compiler::symbols::{Flags, Sym};
use crate::compiler::typer::Overloads;
use crate::compiler::typer::context::Context;
use crate::compiler::typer::functions::is_partial_function;
use crate::compiler::types::{Type, TypeKind, backtracking};
use crate::compiler::{Diagnostic, Span};

impl Context {
    pub(super) fn sift(&self, overloads: &Overloads, args: &[Argument], expected: Type, span: Span) -> Result<Choice> {
        let strict = self.without_views();
        let mut all: Vec<_> = overloads.signatures().into_iter().map(through_apply).collect();
        let shapes: Vec<_> = args.iter().map(shape_of).collect();
        // Arguments become a tuple only if every alternative takes one argument.
        let takes_many =
            |&(sym, ty): &Alternative| self.fit(Some(sym), ty, &shapes, Type::wildcard()) != Some(Fit::Tupled);
        if args.len() > 1 && all.iter().any(|(_, ty)| ty.params().len() != 1) {
            all.retain(takes_many);
        }
        let candidates = match strict.applicable(&all, &shapes, Type::wildcard(), Fit::WithDefaults) {
            only if only.len() == 1 => return Ok(Choice::One(only[0].0, None)),
            none if none.is_empty() => all,
            several => several,
        };
        let typed =
            (0..args.len()).map(|index| self.typed_alone(&candidates, args, index)).collect::<Result<Vec<_>>>()?;
        let types: Vec<_> = typed.iter().map(ArgumentType::of).collect();
        let mut best = self.best_for(&candidates, &types);
        if best.is_empty() {
            return Err(overloads.no_alternative(&types, span));
        }
        // The expected type has a say only if the arguments' own choice cannot meet it.
        if expected != Type::wildcard() {
            let meeting = |among: &[Alternative]| self.applicable(among, &shapes, expected, Fit::Tupled);
            let others = || match meeting(&candidates) {
                only if only.len() == 1 => only,
                several => self.best_for(&several, &types),
            };
            best = Some(meeting(&best))
                .filter(|it| !it.is_empty())
                .or_else(|| Some(others()).filter(|it| !it.is_empty()))
                .unwrap_or(best);
        }
        if best.len() > 1 && best.iter().any(|&(_, ty)| after_first_list(ty).is_method()) {
            return Ok(Choice::Several(best.iter().map(|(sym, _)| *sym).collect(), typed));
        }
        if best.len() > 1 {
            best = self.applicable(&best, &shapes, Type::wildcard(), Fit::Direct);
        }
        Ok(Choice::One(strict.most_specific(&best, overloads, span)?, Some(typed)))
    }

    /// Those that take the arguments, without views if any can, and that no other such is more specific than.
    fn best_for(&self, candidates: &[Alternative], args: &[ArgumentType]) -> Vec<Alternative> {
        let strict = self.without_views();
        let mut applicable = [&strict, self]
            .into_iter()
            .map(|context| context.applicable(candidates, args, Type::wildcard(), Fit::WithDefaults));
        strict.unbeaten(&applicable.find(|found| !found.is_empty()).unwrap_or_default())
    }

    /// With no more arguments to come, an alternative that needs none is chosen over those that do.
    pub(super) fn sift_without_more(&self, overloads: &Overloads, candidates: &[Alternative]) -> Result<Sym> {
        let is_complete = |(_, ty): &&Alternative| {
            ty.param_lists().iter().all(|list| list.first().is_some_and(|it| it.sym.is(Flags::IMPLICIT)))
        };
        match (candidates, &candidates.iter().filter(is_complete).collect::<Vec<_>>()[..]) {
            ([(only, _)], _) | (_, [(only, _)]) => Ok(*only),
            _ => Err(Diagnostic::error(
                "ambiguous-overload",
                overloads.span,
                format!("`{}` is ambiguous: several alternatives take these arguments", overloads.name()),
            )),
        }
    }

    /// An argument is told only the parameters of a function, and only if the alternatives agree on them. A function
    /// that cannot do without them stays untyped, and counts by its shape.
    fn typed_alone(&self, candidates: &[Alternative], args: &[Argument], index: usize) -> Result<Argument> {
        let arg = &args[index];
        let common = self.common_expectation(candidates, args, index);
        let function = match (common.class(), common.args()) {
            (Some(class), [params @ .., _]) if common.as_function().is_some() || is_partial_function(common) => {
                let is_known = !params.iter().any(|param| param.has_wildcards());
                is_known.then(|| class.applied_to(&[params, &[Type::wildcard()]].concat()))
            }
            _ => None,
        };
        match function.and_then(|function| backtracking(|| self.pretyped(arg, function).ok(), Option::is_some)) {
            Some(typed) => Ok(typed),
            None if needs_parameter_types(arg) => Ok(arg.clone()),
            None => self.pretyped(arg, Type::wildcard()),
        }
    }

    fn unbeaten(&self, alternatives: &[Alternative]) -> Vec<Alternative> {
        let is_beaten = |one: &Alternative| {
            alternatives.iter().any(|other| other.0 != one.0 && self.is_more_specific(*other, *one))
        };
        let best: Vec<_> = alternatives.iter().copied().filter(|one| !is_beaten(one)).collect();
        if best.is_empty() { alternatives.to_vec() } else { best }
    }
}

/// What is left of a signature once it has been given one list, and the `using` lists before that.
pub(super) fn after_first_list(signature: Type) -> Type {
    match signature.kind() {
        TypeKind::Poly { params, result } => match after_first_list(result) {
            rest if let TypeKind::Poly { params: later, result } = rest.kind() => {
                Type::poly(&[params, later].concat(), result)
            }
            rest if rest.is_method() => Type::poly(params, rest),
            rest => crate::compiler::typer::infer::blurred(rest, params),
        },
        TypeKind::Method { params: [first, ..], result } if first.sym.is(Flags::GIVEN) && result.is_method() => {
            after_first_list(result)
        }
        _ => signature.result(),
    }
}
