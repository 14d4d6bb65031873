//! Turns a method into a function (specification, section 6.26.5).

use super::calls::Argument;
use super::context::Context;
use super::functions::{Parameter, with_expected_result};
use super::infer::{as_value, infer_expression, retract_nothings};
use super::purity::Hazard;
use super::variables;
use super::{Head, Mode, Typed};
use crate::compiler::Diagnostic;
use crate::compiler::diagnostic::Result;
use crate::compiler::symbols::{Flags, Sym, target};
use crate::compiler::syntax::ast::Expr;
use crate::compiler::tree::{Tree, TreeKind};
use crate::compiler::types::{Moment, Param, Type, TypeKind};

impl Context {
    /// `f _`.
    pub(super) fn method_value(&self, method: &Expr, expected: Type) -> Result<Tree> {
        let typed = match self.head(method, Mode::Open, Type::wildcard())? {
            Head::One(typed) => typed,
            Head::Overloaded(overloads) => self.choose_for_value(overloads, expected)?,
        };
        let typed = typed.instantiated();
        let is_delayed = |sym: Sym| {
            sym.is_method() && !(sym.is(Flags::ACCESSOR) && sym.is_local())
                || matches!(sym.info().kind(), TypeKind::ByName(_))
        };
        match typed.tree.ty.kind() {
            TypeKind::Method { .. } if !typed.tree.ty.is_implicit_method() => {
                Ok(super::functions::total_where_partial(self.eta_expand(typed, expected)?, expected))
            }
            _ if target().typing.adapts_functions => match self
                .adapt(Head::One(typed), Mode::Value, Type::wildcard())?
                .tree
            {
                function if function.ty.as_function().is_some() => Ok(function),
                _ => Err(Diagnostic::error("not-a-method", method.span, "`_` must follow a method with parameters")),
            },
            _ if typed.tree.ty.is_implicit_method()
                || typed.tree.symbol().is_some_and(is_delayed) && !matches!(*typed.tree.kind, TreeKind::Apply(..)) =>
            {
                self.thunk(self.adapt(Head::One(typed), Mode::Value, Type::wildcard())?.tree)
            }
            _ => Err(Diagnostic::error("not-a-method", method.span, "`_` must follow a method")),
        }
    }

    /// `a.f(b)` becomes `{ val x = a; val y = b; z => x.f(y)(z) }`.
    pub(super) fn eta_expand(&self, mut method: Typed, expected: Type) -> Result<Tree> {
        let span = method.tree.span;
        let takes_tuple = self.expects_tuple_of(method.tree.ty.params().len(), expected);
        let signature = self
            .expected_signature(expected)
            .filter(|(params, _)| takes_tuple || params.len() == method.tree.ty.params().len());
        if !method.undetermined.is_empty() {
            let (params, ty) = (method.undetermined.clone(), method.tree.ty);
            let wanted = signature.map_or_else(Type::wildcard, |(params, result)| {
                Type::function(params, if result.is_unit() { Type::wildcard() } else { result })
            });
            let solution = infer_expression(&params, as_value(ty), wanted)
                .or_else(|| infer_expression(&params, as_value(ty), Type::wildcard()))
                .unwrap_or_default();
            let is_in_parameters = |param: &Sym| ty.params().iter().any(|formal| formal.ty.mentions(&[*param]));
            let mut kept = retract_nothings(solution, None);
            // An expected `(=> A) => B` cannot make a type argument of `=> A`.
            kept.args.iter_mut().for_each(|arg| *arg = arg.value_type());
            for param in params
                .into_iter()
                .filter(is_in_parameters)
                .filter(|param| !kept.params.contains(param))
                .collect::<Vec<_>>()
            {
                kept.params.push(param);
                kept.args.push(Type::nothing());
            }
            if kept.params.len() == method.undetermined.len() {
                self.require_bounds(&kept, span)?;
            }
            method.solve(&kept);
        }
        let mut statements = Vec::new();
        if let TreeKind::Block(lifted, call) = &mut *method.tree.kind {
            statements = std::mem::take(lifted);
            method.tree = call.take();
        }
        self.lift_operands(&mut method.tree, &mut statements)?;
        let formals = method.tree.ty.params();
        let is_repeated = |ty: Type| matches!(ty.kind(), TypeKind::Repeated(_));

        let is_known = !method.tree.ty.solved().has_variables() && expected.solved().has_variables();
        let parameter = |(index, formal): (usize, &Param)| {
            let ty = match signature {
                _ if is_repeated(formal.ty) => formal.ty.value_type(),
                _ if variables::are_open() && !matches!(formal.ty.kind(), TypeKind::ByName(_)) => {
                    let known = signature.map(|(params, _)| params[index]).filter(|_| !is_known);
                    self.parameter_type(known, expected, || Some(formal.ty)).unwrap_or(formal.ty)
                }

                _ => formal.ty,
            };
            Parameter { name: formal.sym.name(), ty, flags: Flags::SYNTHETIC, span }
        };
        let result = signature.map_or_else(Type::wildcard, |(_, result)| result);
        let params: Vec<Parameter> = match signature {
            Some((&[ty], _)) if takes_tuple => {
                vec![Parameter { name: "x$1".into(), ty, flags: Flags::SYNTHETIC, span }]
            }
            _ => formals.iter().enumerate().map(parameter).collect(),
        };
        let function = self.function(&params, span, |inner, params| {
            method.tree.change_owner(self.owner, inner.owner);
            let mut elements = Vec::new();
            let mut pass = |(index, formal): (usize, &Param)| {
                let value = match takes_tuple {
                    true => {
                        let element = inner.select(
                            Tree::ident(params[0], span).into(),
                            format!("_{}", index + 1).into(),
                            span,
                        )?;
                        let element = inner.adapt(element, Mode::Value, Type::wildcard())?.tree;
                        inner.hold(formal.sym.name(), Flags::empty(), element, &mut elements)
                    }
                    false => Tree::ident(params[index], span),
                };
                Ok(Argument { is_splat: is_repeated(formal.ty), ..Argument::typed(value) })
            };
            let args = formals.iter().enumerate().map(&mut pass).collect::<Result<Vec<_>>>()?;
            Ok(Tree::block(elements, inner.expanded_call(method, &args, result)?))
        })?;
        Ok(Tree::block(statements, with_expected_result(function, expected)))
    }

    /// The body of the function that a method becomes.
    fn expanded_call(&self, method: Typed, args: &[Argument], result: Type) -> Result<Tree> {
        let (start, span) = (Moment::now(), method.tree.span);
        if result.as_context_function().is_some() {
            return self.context_function(result, span, |inner, result| {
                method.tree.change_owner(self.owner, inner.owner);
                inner.expanded_call(method, args, result)
            });
        }
        let call = match variables::are_open() {
            true => self.apply_or_convert(Head::One(method), args, result, span)?,
            false => self.apply(Head::One(method), args, result, span)?,
        };
        let mut call = match call {
            Head::One(rest) if rest.tree.ty.is_method() && !rest.tree.ty.is_implicit_method() => {
                self.convert(self.eta_expand(rest, variables::function_bound(result))?, result)?
            }
            call => self.adapt(call, Mode::Value, result)?.tree,
        };
        call.solve_variables_since(start);
        Ok(call)
    }

    /// What a method has been given so far is evaluated now, not at each call.
    fn lift_operands(&self, method: &mut Tree, statements: &mut Vec<Tree>) -> Result<()> {
        let lift = |operand: &mut Tree, param, statements: &mut Vec<Tree>| {
            self.hoist(
                operand,
                Hazard::Moved,
                param,
                (&format!("eta${}$", statements.len()), Flags::SYNTHETIC),
                statements,
            );
        };
        match &mut *method.kind {
            TreeKind::Select(..) => self.hoist_receiver(
                method,
                Hazard::Moved,
                (&format!("eta${}$", statements.len()), Flags::SYNTHETIC),
                statements,
            ),
            TreeKind::TypeApply(function, _) => self.lift_operands(function, statements)?,
            TreeKind::Apply(function, args) => {
                let receiver_first = target().typing.evaluates_eta_receiver_first;
                if receiver_first {
                    self.lift_operands(function, statements)?;
                }
                for (index, arg) in args.iter_mut().enumerate() {
                    let param = function.ty.params().get(index);
                    if !param.is_some_and(|param| matches!(param.ty.kind(), TypeKind::ByName(_))) {
                        lift(arg, param.map(|param| param.sym.name()), statements);
                    } else if !target().typing.stores_only_effects && !arg.is_safe_to_inline() && !is_passed_on(arg) {
                        let mut thunk = self.thunk(arg.take())?;
                        lift(&mut thunk, None, statements);
                        *arg = thunk.select_named("apply").apply(Vec::new());
                    }
                }
                if !receiver_first {
                    self.lift_operands(function, statements)?;
                }
            }
            _ => {}
        }
        Ok(())
    }
}

/// A parameter of the function that an earlier list of the same method became.
fn is_passed_on(arg: &Tree) -> bool {
    matches!(*arg.kind, TreeKind::Ident(param) if param.flags().contains(Flags::PARAM | Flags::SYNTHETIC))
}
