//! Chooses among the members that share a name (specification, section 6.26.3).

use super::applicable::{ArgumentType, Fit};
use super::specificity::Alternative;
use super::{Argument, Operand, formals_for, is_variadic};
use crate::compiler::diagnostic::Result;
use crate::compiler::symbols::{Sym, Syms, target};
use crate::compiler::syntax::ast::ExprKind;
use crate::compiler::typer::context::Context;
use crate::compiler::typer::functions::is_partial_function;
use crate::compiler::typer::infer::blurred;
use crate::compiler::typer::{Head, Mode, Overloads, Typed};
use crate::compiler::types::{Type, Types, frozen, lub};
use crate::compiler::{Diagnostic, Span};

/// The outcome for one argument list. It has the arguments too, if they had to be typed.
pub(super) enum Choice {
    One(Sym, Option<Vec<Argument>>),
    /// A later list must decide.
    Several(Syms, Vec<Argument>),
}

impl Overloads {
    pub(super) fn no_alternative(&self, args: &[ArgumentType], span: Span) -> Diagnostic {
        let types: Vec<_> = args.iter().map(|arg| arg.ty.widen().to_string()).collect();
        Diagnostic::error(
            "no-alternative",
            span,
            format!("no alternative of `{}` takes `({})`", self.name(), types.join(", ")),
        )
    }

    pub(super) fn signatures(&self) -> Vec<Alternative> {
        let prefix = self.qualifier.tree.prefix();
        let signature = |sym: Sym| match prefix.member_type(sym).applied_to(&self.type_args) {
            constructor if sym.is_constructor() && constructor.type_params().is_empty() => {
                Type::poly(&self.qualifier.undetermined, constructor)
            }
            signature => blurred(signature, &self.qualifier.undetermined),
        };
        let remaining = |sym: Sym| self.applied.iter().fold(signature(sym), |ty, _| super::sieve::after_first_list(ty));
        self.alternatives.iter().map(|&sym| (sym, remaining(sym))).collect()
    }

    pub(super) fn name(&self) -> String {
        let sym = self.alternatives[0];
        if sym.is_constructor() { sym.owner() } else { sym }.name().decode()
    }
}

impl Context {
    pub(super) fn pick(&self, overloads: Overloads, chosen: Sym) -> Result<Typed> {
        let Overloads { qualifier, type_args, applied, span, .. } = overloads;
        let method = Typed { tree: self.member(qualifier.tree, chosen, span)?, ..qualifier };
        let method = if type_args.is_empty() { method } else { self.with_type_arguments(method, &type_args, span)? };
        applied.iter().try_fold(method, |method, args| {
            match self.apply(Head::One(method), args, Type::wildcard(), span)? {
                Head::One(call) => Ok(call),
                Head::Overloaded(_) => {
                    Err(self.unsupported(span, "an overloaded value whose `apply` is overloaded too"))
                }
            }
        })
    }

    /// Chooses among the `unapply` methods of one object.
    pub(in crate::compiler::typer) fn choose_extractor(&self, overloads: &Overloads, scrutinee: Type) -> Result<Sym> {
        let strict = self.without_views();
        match &strict.applicable(
            &overloads.signatures(),
            &[ArgumentType::plain(scrutinee)],
            Type::wildcard(),
            Fit::Direct,
        )[..]
        {
            [] => {
                Err(self
                    .unsupported(overloads.span, "an overloaded extractor that takes no supertype of the scrutinee"))
            }
            applicable => strict.most_specific(applicable, overloads, overloads.span),
        }
    }

    /// Chooses for a name that is given no arguments.
    pub(in crate::compiler::typer) fn choose_for_value(&self, overloads: Overloads, expected: Type) -> Result<Typed> {
        let all = overloads.signatures();
        let fitting = |context: &Context| {
            let body = |ty: Type| if ty.type_params().is_empty() { ty } else { blurred(ty.result(), ty.type_params()) };
            all.iter().copied().filter(|(_, ty)| context.can_give(body(*ty), expected)).collect::<Vec<_>>()
        };
        let candidates = [self.without_views(), self.clone()].iter().map(fitting).find(|found| !found.is_empty());
        let candidates = candidates.unwrap_or(all);
        if !overloads.applied.is_empty() {
            let chosen = self.sift_without_more(&overloads, &candidates)?;
            return self.pick(overloads, chosen);
        }
        let mut values = candidates.iter().filter(|(_, ty)| ty.param_lists().is_empty());
        let only_value = values.next().filter(|_| values.next().is_none()).map(|(sym, _)| *sym);
        let chosen = self
            .without_views()
            .most_specific(&candidates, &overloads, overloads.span)
            .or_else(|error| only_value.ok_or(error))?;
        self.pick(overloads, chosen)
    }

    pub(super) fn choose_for_call(
        &self,
        overloads: &Overloads,
        args: &[Argument],
        expected: Type,
        span: Span,
    ) -> Result<Choice> {
        if target().typing.defers_inference {
            return self.sift(overloads, args, expected, span);
        }
        let strict = self.without_views();
        let all: Vec<_> = overloads.signatures().into_iter().map(through_apply).collect();
        let shapes: Vec<_> = args.iter().map(shape_of).collect();
        let mut candidates = strict.applicable(&all, &shapes, Type::wildcard(), Fit::WithDefaults);
        if candidates.len() > 1 && expected != Type::wildcard() {
            candidates = Some(self.applicable(&candidates, &shapes, expected, Fit::WithDefaults))
                .filter(|fitting| !fitting.is_empty())
                .unwrap_or(candidates);
        }
        match *candidates {
            [(only, _)] => return Ok(Choice::One(only, None)),
            [] => candidates = all,
            _ => {}
        }

        let pretype = |(index, arg): (usize, &Argument)| match self.common_expectation(&candidates, args, index) {
            function if function.has_wildcards() && !function.is_wildcard() && !needs_parameter_types(arg) => self
                .pretyped(arg, Type::wildcard())
                .ok()
                .filter(|_| !is_reference(arg))
                .map_or_else(|| self.pretyped(arg, function).or_else(|_| self.pretyped(arg, Type::wildcard())), Ok),
            expected => self.pretyped(arg, expected),
        };
        let typed = args.iter().enumerate().map(pretype).collect::<Result<Vec<_>>>()?;
        let types: Vec<_> = typed.iter().map(ArgumentType::of).collect();

        for context in [&strict, self] {
            for expected in [expected, Type::wildcard()] {
                let applicable = context.applicable(&candidates, &types, expected, Fit::Direct);
                if !applicable.is_empty() {
                    return Ok(Choice::One(strict.most_specific(&applicable, overloads, span)?, Some(typed)));
                }
            }
        }
        let is_operator = overloads.alternatives.iter().any(|sym| sym.is(crate::compiler::symbols::Flags::BUILTIN));
        if is_operator && args.iter().any(|arg| arg.name.is_some()) {
            return Err(self.unsupported(span, "an assignment as an operand"));
        }
        Err(overloads.no_alternative(&types, span))
    }

    /// The alternatives that fit best. All that fit at least as well as `good_enough` count as equal.
    pub(super) fn applicable(
        &self,
        alternatives: &[Alternative],
        args: &[ArgumentType],
        expected: Type,
        good_enough: Fit,
    ) -> Vec<Alternative> {
        let fits: Vec<_> = alternatives
            .iter()
            .map(|&(sym, ty)| self.fit(Some(sym), ty, args, expected).map(|fit| fit.max(good_enough)))
            .collect();
        let best = fits.iter().flatten().min();
        alternatives
            .iter()
            .zip(&fits)
            .filter(|(_, fit)| fit.is_some() && fit.as_ref() == best)
            .map(|(alternative, _)| *alternative)
            .collect()
    }

    pub(super) fn most_specific(&self, candidates: &[Alternative], overloads: &Overloads, span: Span) -> Result<Sym> {
        let best =
            candidates.iter().copied().reduce(|best, next| if self.is_more_specific(next, best) { next } else { best });
        let best = best.expect("there is a candidate");
        match candidates.iter().find(|other| other.0 != best.0 && !self.is_more_specific(best, **other)) {
            None => Ok(best.0),
            Some(_) if target().typing.defers_inference && candidates.iter().any(|(sym, _)| !sym.is_method()) => {
                Err(self.unsupported(span, "a value and a method that their first argument list does not tell apart"))
            }
            Some((_, rival)) => Err(Diagnostic::error(
                "ambiguous-overload",
                span,
                format!("`{}` is ambiguous: both `{}` and `{rival}` fit", overloads.name(), best.1),
            )),
        }
    }

    /// Types an argument before the method is known.
    pub(super) fn pretyped(&self, arg: &Argument, expected: Type) -> Result<Argument> {
        let typed = self.argument(&Argument { is_splat: false, ..arg.clone() }, Mode::Open, expected)?;
        Ok(Argument { value: Operand::Typed(typed), ..arg.clone() })
    }

    /// What all the alternatives agree on for one argument: the parameters of a function, at least.
    pub(super) fn common_expectation(&self, alternatives: &[Alternative], args: &[Argument], index: usize) -> Type {
        let formal = |&(_, ty): &Alternative| {
            let params = ty.params();
            let position = args[index]
                .name
                .map_or(Some(index), |name| params.iter().position(|param| param.sym.name() == name))?;
            (position < params.len() || is_variadic(params))
                .then(|| blurred(formals_for(params, position + 1)[position], ty.type_params()))
        };
        let Some(formals) =
            alternatives.iter().map(formal).collect::<Option<Types>>().filter(|_| !args[index].is_splat)
        else {
            return Type::wildcard();
        };
        let is_literal = matches!(&args[index].value, Operand::Written(expr) if matches!(*expr.kind, ExprKind::Function(..) | ExprKind::Cases(_)));
        if target().typing.expects_across_overloads && !is_literal && formals.iter().all(|formal| *formal == formals[0])
        {
            // A number widens to a mere hint only through the library's conversion.
            let is_hint =
                formals[0].primitive().is_some_and(|it| it.is_numeric()) && !target().typing.widens_numbers_by_views;
            return if is_hint {
                Type::new(crate::compiler::types::TypeKind::Wildcard { lower: formals[0], upper: formals[0] })
            } else {
                formals[0]
            };
        }
        let signatures: Vec<_> =
            formals.iter().filter_map(|&formal| self.expected_signature(formal)).map(|(params, _)| params).collect();
        let mut signatures = signatures;
        let is_function_everywhere = signatures.len() == formals.len();
        if signatures.iter().any(|params| params.len() == 1) && needs_parameter_types(&args[index]) {
            signatures.retain(|params| params.len() == 1);
        }
        let Some(first) =
            signatures.first().filter(|first| signatures.iter().all(|params| params.len() == first.len()))
        else {
            return Type::wildcard();
        };
        if !(is_literal
            || is_function_everywhere && (target().typing.expects_across_overloads || target().typing.defers_inference))
        {
            return Type::wildcard();
        }
        let common = |position: usize| match signatures.iter().map(|params| params[position]).collect::<Types>() {
            column if column.iter().any(|ty| ty.has_wildcards()) => Type::wildcard(),
            column if target().typing.defers_inference && !frozen(|| column.iter().all(|ty| ty.is_same(column[0]))) => {
                Type::wildcard()
            }
            column => lub(&column),
        };
        let params: Types = (0..first.len()).map(common).collect();
        let has_cases =
            matches!(&args[index].value, Operand::Written(expr) if matches!(*expr.kind, ExprKind::Cases(_)));
        match *params {
            [param] if has_cases && formals.iter().any(|formal| is_partial_function(*formal)) => {
                Type::known("scala.PartialFunction", &[param, Type::wildcard()])
            }
            _ => Type::function(&params, Type::wildcard()),
        }
    }
}

/// A typed argument is as good as a shape, but must not rule out a view.
pub(super) fn shape_of(arg: &Argument) -> ArgumentType {
    match arg.value {
        Operand::Typed(_) => ArgumentType { ty: Type::nothing(), ..ArgumentType::of(arg) },
        _ => ArgumentType::of(arg),
    }
}

/// A value among the alternatives competes as its `apply` method.
pub(super) fn through_apply((sym, ty): Alternative) -> Alternative {
    let value = if ty.param_lists().is_empty() { ty.final_result() } else { return (sym, ty) };
    match *value.members("apply") {
        [apply] => (sym, blurred(value.member_type(apply), ty.type_params())),
        _ => (sym, ty),
    }
}

pub(super) fn needs_parameter_types(arg: &Argument) -> bool {
    match &arg.value {
        Operand::Written(expr) if let ExprKind::Function(params, _) = &*expr.kind => {
            params.iter().any(|param| param.kind.ty.is_none())
        }
        Operand::Written(expr) => matches!(*expr.kind, ExprKind::Cases(_)),
        _ => false,
    }
}

/// A name may be that of a method, which is to become a function.
fn is_reference(arg: &Argument) -> bool {
    matches!(&arg.value, Operand::Written(expr) if matches!(*expr.kind, ExprKind::Ident(_) | ExprKind::Select(..) | ExprKind::MethodValue(_)))
}
