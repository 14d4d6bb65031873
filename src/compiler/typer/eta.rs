//! Turns a method into a function (specification, section 6.26.5).

use super::calls::Argument;
use super::context::Context;
use super::functions::Parameter;
use super::infer::{as_value, infer_expression, retract_nothings};
use super::purity::Hazard;
use super::variables;
use super::{Head, Mode, Typed};
use crate::compiler::Diagnostic;
use crate::compiler::diagnostic::Result;
use crate::compiler::symbols::{Flags, Sym, target};
use crate::compiler::syntax::ast::Expr;
use crate::compiler::tree::{Tree, TreeKind};
use crate::compiler::types::{Param, Type, TypeKind};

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
        if self.expects_tuple_of(method.tree.ty.params().len(), expected) {
            return Err(self.unsupported(span, "a method of several parameters as a function of a tuple"));
        }
        let signature =
            self.expected_signature(expected).filter(|(params, _)| params.len() == method.tree.ty.params().len());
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
        let is_dictated = target().typing.functions_take_expected_result && !expected.has_wildcards();
        let is_known = !method.tree.ty.solved().has_variables() && expected.solved().has_variables();
        let parameter = |(index, formal): (usize, &Param)| {
            let ty = match signature {
                _ if is_repeated(formal.ty) => formal.ty.value_type(),
                _ if variables::are_open() && !matches!(formal.ty.kind(), TypeKind::ByName(_)) => {
                    let known = signature.map(|(params, _)| params[index]).filter(|_| is_dictated && !is_known);
                    self.parameter_type(known, expected, || Some(formal.ty)).unwrap_or(formal.ty)
                }
                Some((expected, _)) if is_dictated && !matches!(formal.ty.kind(), TypeKind::ByName(_)) => {
                    expected[index]
                }
                _ => formal.ty,
            };
            Parameter { name: formal.sym.name(), ty, flags: Flags::SYNTHETIC, span }
        };
        let result = signature.map_or_else(Type::wildcard, |(_, result)| result);
        let function =
            self.function(&formals.iter().enumerate().map(parameter).collect::<Vec<_>>(), span, |inner, params| {
                method.tree.change_owner(self.owner, inner.owner);
                let pass = |(&param, formal): (&Sym, &Param)| Argument {
                    is_splat: is_repeated(formal.ty),
                    ..Argument::typed(Tree::ident(param, span))
                };
                match inner.apply(
                    Head::One(method),
                    &params.iter().zip(formals).map(pass).collect::<Vec<_>>(),
                    result,
                    span,
                )? {
                    Head::One(rest) if rest.tree.ty.is_method() && !rest.tree.ty.is_implicit_method() => {
                        inner.convert(inner.eta_expand(rest, result)?, result)
                    }
                    call => Ok(inner.adapt(call, Mode::Value, result)?.tree),
                }
            })?;
        Ok(Tree::block(statements, function))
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
