//! Tries one candidate: first on its signature alone, then as if the author had written it.

use super::candidates::Candidate;
use super::{Found, Goal, Wanted};
use crate::compiler::Span;
use crate::compiler::diagnostic::Result;
use crate::compiler::name::Name;
use crate::compiler::symbols::{Flags, Sym, known_class, target};
use crate::compiler::tree::{Tree, TreeKind};
use crate::compiler::typer::calls::Argument;
use crate::compiler::typer::context::Context;
use crate::compiler::typer::extensions::receiver_of;
use crate::compiler::typer::infer::{Inference, Solution, as_value, blurred, retract_nothings};
use crate::compiler::typer::variables;
use crate::compiler::typer::{Head, Mode, Typed};
use crate::compiler::types::{Moment, Type, TypeKind, Work, probe};

impl Context {
    /// A quick test on signatures alone.
    pub(super) fn could_give(&self, candidate: &Candidate, goal: Goal<'_>, vague: Type) -> bool {
        let declared = candidate.sym.info();
        let is_conversion = declared
            .param_lists()
            .first()
            .is_some_and(|params| params.first().is_none_or(|first| !first.sym.is(Flags::IMPLICIT)));
        let signature = || match candidate.ty() {
            generic if generic.is_method() && !generic.type_params().is_empty() => {
                blurred(generic.result(), generic.type_params())
            }
            ty => ty,
        };
        match goal {
            Goal::Value { .. } if is_conversion && vague.as_function().is_none() => {
                declared.params().is_empty() && signature().final_result().conforms_to(vague)
            }
            Goal::Value { .. } => {
                (is_conversion || could_derive(declared.final_result(), vague))
                    && probe(|| as_value(signature()).conforms_to(vague))
            }
            Goal::Extension { name, .. } => {
                !is_conversion && declared.final_result().members(name).iter().any(|member| member.is(Flags::EXTENSION))
            }
            Goal::View { from, to } if is_conversion => {
                let [param] = declared.params() else { return false };
                let formal = param.ty.value_type();
                (formal.primitive().is_some() && from.primitive().is_some() || could_derive(from, formal))
                    && self.could_be(declared.final_result(), to, true)
                    && {
                        let signature = signature();
                        from.weakly_conforms_to(signature.params()[0].ty.value_type())
                            && self.could_be(signature.final_result(), to, false)
                    }
            }
            Goal::View { from, to } => {
                let function = known_class("scala.Function1");
                let is_identity =
                    candidate.sym.name() == "$conforms" && candidate.sym.is_named("scala.Predef.$conforms");
                let converts = |ty: Type| {
                    ["scala.Conversion", "scala.$less$colon$less"]
                        .iter()
                        .any(|class| ty.derives_from(known_class(class)))
                };
                !is_identity && (!target().typing.has_givens || converts(declared.final_result())) && declared.final_result().derives_from(function) && signature().final_result().base_type(function).is_some_and(|function| {
                    matches!(*function.args(), [param, result] if from.conforms_to(param) && self.could_be(result, to, false))
                })
            }
        }
    }

    /// With `is_rough`, only classes are compared.
    fn could_be(&self, result: Type, wanted: &Wanted<'_>, is_rough: bool) -> bool {
        match *wanted {
            Wanted::Type(ty) if is_rough => could_derive(result, ty),
            Wanted::Type(ty) => result.conforms_to(ty),
            Wanted::Member(name) | Wanted::Method(name, ..) => {
                result.class().is_none() || result.member(name).is_some()
            }
        }
    }

    /// Tries a candidate, unless it is already being tried for a type no more complex (section 7.2).
    /// The only error is an ambiguity among its own arguments.
    pub(super) fn guarded(
        &self,
        candidate: &Candidate,
        goal: Goal<'_>,
        vague: Type,
        span: Span,
    ) -> Result<Option<Found>> {
        let open = &self.shared.searches.open;
        let core = match goal {
            Goal::Value { .. } => vague,
            Goal::View { from, .. } | Goal::Extension { receiver: from, .. } => {
                Type::function(&[from.widen().without_variables()], vague)
            }
        };
        if open.borrow().iter().any(|&(sym, earlier)| sym == candidate.sym && dominates(core, earlier))
            || !Work::spend(50)
        {
            self.shared.searches.has_diverged.set(true);
            return Ok(None);
        }
        open.borrow_mut().push((candidate.sym, core));
        let found = self.refer_to(candidate, span).and_then(|reference| match goal {
            Goal::Value { ty, .. } if variables::are_open() => self.as_given(reference, ty).map(Some),
            Goal::Value { ty, undetermined } => Ok(self.as_argument(reference, ty, undetermined, vague)),
            Goal::View { from, to: to @ Wanted::Type(ty) } if variables::are_open() => {
                Ok(self.as_view(reference, from, to, *ty))
            }
            Goal::View { from, to } => Ok(self.as_view(reference, from, to, vague)),
            Goal::Extension { receiver, name } => Ok(self.as_extension_holder(reference, receiver, name)),
        });
        open.borrow_mut().pop();
        found.or_else(|error| if error.code == "ambiguous-implicit" { Err(error) } else { Ok(None) })
    }

    fn as_given(&self, reference: Tree, ty: Type) -> Result<Found> {
        let start = Moment::now();
        let mut typed = self.adapt(reference.into(), Mode::Value, if ty.is_unit() { Type::wildcard() } else { ty })?;
        typed.tree.solve_variables_since(start);
        Ok(Found { typed, solution: Solution::default() })
    }

    fn as_argument(&self, reference: Tree, ty: Type, undetermined: &[Sym], vague: Type) -> Option<Found> {
        let candidate = Typed::from(reference).instantiated();
        if !has_fitting_constructors(&candidate, vague) {
            return None;
        }
        let typed = self
            .adapt(Head::One(candidate), Mode::Value, if vague.is_unit() { Type::wildcard() } else { vague })
            .ok()?;
        let inference = Inference::new(undetermined);
        if !typed.tree.ty.conforms_to(inference.open(ty)) {
            return None;
        }
        let is_decided: Vec<bool> = inference.vars.iter().map(|var| var.is_constrained()).collect();
        let all = inference.solve(&[ty]);
        let (params, args) = all
            .params
            .iter()
            .zip(&all.args)
            .zip(is_decided)
            .filter(|(_, is_decided)| *is_decided)
            .map(|(pair, _)| pair)
            .unzip::<&Sym, &Type, Vec<Sym>, Vec<Type>>();
        let solution = retract_nothings(Solution { params, args: args.into() }, None);
        let is_whole = solution.params.len() == undetermined.len();
        (inference.is_consistent() && (!is_whole || solution.is_within_bounds())).then(|| Found { typed, solution })
    }

    /// The receiver decides the given's type arguments, before the given's own givens are searched for.
    fn as_extension_holder(&self, reference: Tree, receiver: Type, name: Name) -> Option<Found> {
        let holder = Typed::from(reference).instantiated();
        let instance = holder.tree.ty.final_result();

        let extends_receiver = |method: Sym| {
            let signature = instance.member_type(method);
            let formal = receiver_of(signature).filter(|_| method.is(Flags::EXTENSION));
            formal.is_some_and(|formal| {
                self.owned_by(self.owner).is_compatible(receiver.widen(), blurred(formal.ty, signature.type_params()))
            })
        };
        if !instance.members(name).into_iter().any(extends_receiver) {
            return None;
        }

        Some(Found {
            typed: self.adapt(Head::One(holder), Mode::Open, Type::wildcard()).ok()?,
            solution: Solution::default(),
        })
    }

    fn as_view(&self, reference: Tree, from: Type, to: &Wanted<'_>, vague: Type) -> Option<Found> {
        let span = reference.span;
        let view = match reference.ty.is_method()
            && !reference.ty.params().first().is_some_and(|param| param.sym.is(Flags::IMPLICIT))
        {
            true => reference.into(),
            false => Head::One(self.adapt(reference.into(), Mode::Open, Type::function(&[from.widen()], vague)).ok()?),
        };
        let hole = Tree::new(TreeKind::Empty, from, span);
        let typed =
            self.adapt(self.apply(view, &[Argument::typed(hole)], vague, span).ok()?, Mode::Open, vague).ok()?;
        let result = typed.tree.ty;
        let members = |name| result.members(name).into_iter().filter(|&member| self.can_access(member, result, false));
        let fits = match *to {
            Wanted::Type(_) => true,
            Wanted::Member(name) => members(name).next().is_some(),
            Wanted::Method(name, args, expected) => {
                let lenient = self.owned_by(self.owner);
                members(name).any(|member| {
                    lenient
                        .fit(Some(member), blurred(result.member_type(member), &typed.undetermined), args, expected)
                        .is_some()
                })
            }
        };
        fits.then(|| Found { typed, solution: Solution::default() })
    }
}

/// A signature with `CC[T]` in it looks like any type, so it is put to the test before its own arguments are searched for.
fn has_fitting_constructors(candidate: &Typed, wanted: Type) -> bool {
    let params = &candidate.undetermined;
    let is_within_bound = |(param, &arg): (&Sym, &Type)| {
        param.type_params().is_empty() || param.info().mentions(params) || arg.conforms_to(param.info().upper_bound())
    };
    params.iter().all(|param| param.type_params().is_empty())
        || crate::compiler::typer::infer::infer_expression(params, candidate.tree.ty, wanted)
            .is_some_and(|solution| params.iter().zip(&solution.args).all(is_within_bound))
}

/// False only if the classes alone show that `sub` cannot conform to `sup`.
fn could_derive(sub: Type, sup: Type) -> bool {
    match (sub.class(), sup.class()) {
        (Some(class), Some(ancestor)) => {
            sub.derives_from(ancestor) || class.builtin().is_some() || ancestor.builtin().is_some()
        }
        _ => true,
    }
}

/// Whether searching for `ty` inside a search for `earlier` is getting no closer to an end.
fn dominates(ty: Type, earlier: Type) -> bool {
    fn complexity(ty: Type) -> usize {
        match ty.plain().kind() {
            _ if !Work::spend(1) => 0,
            TypeKind::Refined { parents, .. } => parents.iter().map(|&parent| complexity(parent)).sum(),
            _ => 1 + ty.args().iter().map(|&arg| complexity(arg)).sum::<usize>(),
        }
    }
    let is_growing = || {
        complexity(ty) > complexity(earlier)
            && (!target().syntax.by_name_implicits || constructors(ty) == constructors(earlier))
    };
    let is_same =
        || target().typing.has_givens && !ty.has_wildcards() && !earlier.has_wildcards() && ty.is_same(earlier);
    ty.symbol() == earlier.symbol() && (ty == earlier || is_same() || is_growing())
}

/// Where implicits can be recursive, a type that brings in a new class counts as progress.
fn constructors(ty: Type) -> rustc_hash::FxHashSet<Sym> {
    let parts = match ty.plain().kind() {
        _ if !Work::spend(1) => &[],
        TypeKind::Refined { parents, .. } => parents,
        _ => ty.args(),
    };
    parts.iter().flat_map(|&part| constructors(part)).chain(ty.class()).collect()
}
