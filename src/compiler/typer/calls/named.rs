//! Matches arguments to parameters, by position and by name, and fills in defaults (specification, section 6.6.1).
//!
//! before: `make().paint(width = w(), colour = c())`
//! after:  `{ val qual$1 = make(); val x$1 = w(); val x$2 = c(); val x$3 = qual$1.paint$default$3; qual$1.paint(x$2, x$1, x$3) }`

use super::{Argument, Operand, callee_name, is_variadic};
use crate::compiler::constant::Constant;
use crate::compiler::diagnostic::Result;
use crate::compiler::name::Name;
use crate::compiler::symbols::{Flags, Sym, known_module, target};
use crate::compiler::syntax::ast::{Expr, ExprKind};
use crate::compiler::tree::{Tree, TreeKind};
use crate::compiler::typer::context::Context;
use crate::compiler::typer::infer::Solution;
use crate::compiler::typer::lookup::Namespace;
use crate::compiler::typer::purity::Hazard;
use crate::compiler::typer::{Head, Mode, Typed};
use crate::compiler::types::{Param, Type, TypeKind};
use crate::compiler::{Diagnostic, Span};

/// Which parameter each argument is for.
pub(super) struct Arrangement {
    pub positions: Vec<usize>,
    /// The parameters that got none.
    pub missing: Vec<usize>,
}

/// A call whose arguments have been typed.
pub(in crate::compiler::typer) struct Plan {
    /// The method again, if its operands had to move into `statements` for the defaults to use them.
    lifted: Option<Tree>,
    statements: Vec<Tree>,
    /// In the order of the parameters.
    args: Vec<Tree>,
    /// The order in which to evaluate them into locals, unless they can stay where they are.
    order: Option<Vec<usize>>,
    solution: Solution,
}

pub(super) fn arrange(params: &[Param], names: &[Option<Name>]) -> std::result::Result<Arrangement, String> {
    let mut positions: Vec<usize> = Vec::with_capacity(names.len());
    let mut is_in_order = true;
    for (index, name) in names.iter().enumerate() {
        let position = match name {
            Some(name) => params
                .iter()
                .position(|param| param.sym.name() == *name)
                .ok_or_else(|| format!("has no parameter `{}`", name.decode()))?,
            None if !is_in_order => return Err("cannot take a positional argument after a named one".to_owned()),
            None if index < params.len() || is_variadic(params) => index,
            None => return Err(format!("takes {} arguments, not {}", params.len(), names.len())),
        };
        if name.is_some() && positions.contains(&position) {
            return Err(format!("is given `{}` twice", params[position].sym.name().decode()));
        }
        is_in_order &= position == index;
        positions.push(position);
    }
    let required = params.len() - usize::from(is_variadic(params));
    Ok(Arrangement { missing: (0..required).filter(|position| !positions.contains(position)).collect(), positions })
}

/// An overriding method inherits the defaults.
pub(in crate::compiler::typer) fn has_default(method: Option<Sym>, param: Sym) -> bool {
    let inherits = |method: Sym| {
        let flat = |method: Sym| method.info().param_lists().into_iter().flatten();
        let index = flat(method).position(|own| own.sym == param);
        index.is_some_and(|index| {
            method
                .overridden()
                .into_iter()
                .any(|other| flat(other).nth(index).is_some_and(|param| param.sym.is(Flags::DEFAULT)))
        })
    };
    param.is(Flags::DEFAULT) || method.is_some_and(inherits)
}

impl Context {
    pub(in crate::compiler::typer) fn plan_call(
        &self,
        method: &Typed,
        args: &[Argument],
        expected: Type,
        span: Span,
    ) -> Result<Plan> {
        let params = method.tree.ty.params();
        let is_lifted = matches!(&*method.tree.kind, TreeKind::Block(locals, _) if !locals.iter().all(is_stabilizer));
        let sym = innermost(&method.tree).symbol();
        if let Some(assignments) = as_assignments(params, args) {
            return self.plan_call(method, &assignments, expected, span);
        }
        let names: Vec<_> = args.iter().map(|arg| arg.name).collect();
        let is_using = args.iter().any(|arg| arg.is_using);
        let arrangement = arrange(params, &names).and_then(|arrangement| {
            match arrangement.missing.iter().find(|&&index| !is_using && !has_default(sym, params[index].sym)) {
                Some(&index) => Err(format!("needs an argument for `{}`", params[index].sym.name().decode())),
                None => Ok(arrangement),
            }
        });
        let Arrangement { mut positions, missing } = match arrangement {
            Ok(arrangement) => arrangement,
            Err(problem) => {
                let tupled =
                    tupled(params, args, span).and_then(|tuple| self.plan_call(method, &[tuple], expected, span).ok());
                return tupled.ok_or_else(|| {
                    Diagnostic::error(
                        "argument-list",
                        span,
                        format!("`{}` {problem}", callee_name(innermost(&method.tree))),
                    )
                });
            }
        };
        positions.extend(&missing);
        let (is_in_order, sparing) = (positions.is_sorted(), target().typing.stores_only_effects);
        if is_in_order && missing.is_empty() {
            let (args, solution) = self.typed_arguments(method, args, expected, span)?;
            let order = (is_lifted && !sparing).then_some(positions);
            return Ok(Plan { lifted: None, statements: Vec::new(), args, order, solution });
        }

        let (mut statements, mut lifted) = split_block(method.tree.clone());
        let is_lifted_early = sparing && !missing.is_empty() || !sparing && statements.is_empty();
        if is_lifted_early {
            self.lift_parts(&mut lifted, &mut statements)?;
        }
        let defaults = missing
            .iter()
            .map(|&index| match has_default(sym, params[index].sym) {
                true => self.default_argument(&lifted, index, span).map(Argument::typed),
                false => {
                    Ok(Argument::deferred(span, move |context, _, ty| Ok(context.implicit_value(ty, span)?.into())))
                }
            })
            .collect::<Result<Vec<_>>>()?;
        let mut sorted: Vec<_> = positions.iter().zip(args.iter().chain(&defaults)).collect();
        sorted.sort_by_key(|(position, _)| **position);
        let sorted: Vec<Argument> = sorted.into_iter().map(|(_, arg)| arg.clone()).collect();
        let (args, solution) = self.typed_arguments(method, &sorted, expected, span)?;
        let has_effect = |&index: &usize| self.needs_local(&args[index], Hazard::Moved);
        let stores = match sparing {
            true => {
                !is_in_order
                    && positions
                        .iter()
                        .filter(|&index| !missing.contains(index) || !has_default(sym, params[*index].sym))
                        .any(has_effect)
            }
            false => !is_in_order || !statements.is_empty(),
        };
        if sparing && stores && !is_lifted_early {
            self.lift_parts(&mut lifted, &mut statements)?;
        }
        statements.iter_mut().for_each(|statement| solution.apply_to_tree(statement));
        let order = stores.then_some(positions);
        Ok(Plan { lifted: Some(lifted), statements, args, order, solution })
    }

    pub(in crate::compiler::typer) fn complete_call(&self, mut method: Typed, plan: Plan, span: Span) -> Result<Typed> {
        let Plan { lifted, mut statements, mut args, order, solution } = plan;
        if let Some(lifted) = lifted {
            method.tree = lifted;
        }
        method.solve(&solution);
        let (earlier, function) = split_block(method.tree);
        statements.extend(earlier);
        if target().typing.checks_equality
            && let (TreeKind::Select(left, operator), [right]) = (&*function.kind, &args[..])
            && operator.is(Flags::BUILTIN)
            && matches!(operator.name().as_str(), "$eq$eq" | "$bang$eq")
        {
            self.require_comparable(left.ty, right.ty, span)?;
        }
        if let Some(order) = order {
            self.lift_arguments(&function, &mut args, &order, &mut statements)?;
        }
        Ok(Typed { tree: Tree::block(statements, simplified(function, args, span)).at(span), ..method })
    }

    /// Moves the receiver and the earlier arguments into locals, for the defaults to be given them too.
    fn lift_parts(&self, method: &mut Tree, statements: &mut Vec<Tree>) -> Result<()> {
        match &mut *method.kind {
            TreeKind::Select(_, member) if !member.is_constructor() => {
                let hazard = hazard_of(*member);
                // A path is written again, even if it leads through a lazy value.
                let hazard = if method.receiver().is_some_and(Tree::is_path) { Hazard::Moved } else { hazard };
                self.hoist_receiver(method, hazard, ("qual$", Flags::ARTIFACT), statements);
            }
            TreeKind::TypeApply(function, _) => self.lift_parts(function, statements)?,
            TreeKind::Apply(function, args) => {
                self.lift_parts(function, statements)?;
                if target().typing.stores_only_effects {
                    gather_repeated(function.ty.params(), args, method.span);
                }
                let order: Vec<usize> = (0..args.len()).collect();
                self.lift_arguments(function, args, &order, statements)?;
            }
            _ => {}
        }
        Ok(())
    }

    fn lift_arguments(
        &self,
        function: &Tree,
        args: &mut [Tree],
        order: &[usize],
        statements: &mut Vec<Tree>,
    ) -> Result<()> {
        let params = function.ty.params();
        for &index in order {
            let param = params[index.min(params.len() - 1)];
            if target().typing.stores_only_effects {
                if !matches!(param.ty.as_passed().kind(), TypeKind::ByName(_)) {
                    let hazard = function.symbol().map_or(Hazard::Moved, hazard_of);
                    self.hoist(&mut args[index], hazard, Some(param.sym.name()), ("", Flags::empty()), statements);
                }
                continue;
            }
            let mut arg = args[index].take();
            let hold = |value, statements: &mut _| self.hold(self.fresh_name("x$"), Flags::ARTIFACT, value, statements);
            args[index] = match param.ty.kind() {
                TypeKind::ByName(_) => hold(self.thunk(arg)?, statements).select_named("apply").apply(Vec::new()),
                _ if let TreeKind::Splat(sequence) = &mut *arg.kind => {
                    *sequence = hold(sequence.take(), statements);
                    arg
                }
                TypeKind::Repeated(_) if args.len() == params.len() && order.last() != Some(&index) => {
                    return Err(self.unsupported(arg.span, "a repeated argument before a named or default one"));
                }
                _ if arg.constant().is_some_and(|value| !matches!(value, Constant::Null | Constant::Unit))
                    && target().typing.inlines_constant_arguments =>
                {
                    hold(arg.clone(), statements);
                    arg
                }
                _ => hold(arg, statements),
            };
        }
        Ok(())
    }

    /// The call of `f$default$n`, with the type arguments and the earlier argument lists of the call of `f`.
    pub(in crate::compiler::typer) fn default_argument(&self, call: &Tree, index: usize, span: Span) -> Result<Tree> {
        let (mut lists, mut type_args, mut callee) = (Vec::new(), &[][..], call);
        while let TreeKind::Apply(function, _) | TreeKind::TypeApply(function, _) = &*callee.kind {
            match &*callee.kind {
                TreeKind::Apply(_, args) => lists.insert(0, (function.ty.params().len(), args)),
                TreeKind::TypeApply(_, args) if type_args.is_empty() => type_args = args,
                TreeKind::TypeApply(..) => {
                    return Err(self.unsupported(span, "default arguments after two type parameter lists"));
                }
                _ => {}
            }
            callee = function;
        }
        let method = callee.symbol().expect("only a method has defaults");
        // TASTy marks a case class's `apply` only as synthetic.
        let is_factory = method.is(Flags::CASE) || method.is(Flags::SYNTHETIC) && method.name() == "apply";
        let shares_constructor_defaults = is_factory && target().typing.case_classes_are_their_own_extractors;
        let name = default_getter_name(
            if shares_constructor_defaults { Name::new("<init>") } else { method.name() },
            lists.iter().map(|(count, _)| count).sum::<usize>() + index,
        );
        let getter = match callee.receiver() {
            Some(instance) if method.is_constructor() => {
                type_args = instance.ty.base_type(method.owner()).map_or(&[], Type::args);
                let companion = method.owner().companion_module().and_then(|module| {
                    let is_inside =
                        !module.is_static() && !module.is_local() && self.owner.is_inside(module.module_class());
                    match is_inside && target().typing.companions_reach_defaults_directly {
                        true => Some(Tree::this(module.module_class(), span)),
                        false => self.reference_through(instance.ty.prefix(), module, span),
                    }
                });
                let companion = companion
                    .ok_or_else(|| self.unsupported(span, "default arguments of this inner class's constructor"))?;
                match companion.ty.member(name) {
                    // A subclass may use it, although it does not extend the companion.
                    Some(getter) if getter.is(Flags::PROTECTED) => Head::One(companion.select(getter).into()),
                    _ => self.select_directly(companion.into(), name, span)?,
                }
            }
            // With a span of its own, a `this` counts as written.
            Some(receiver) => {
                self.select_directly(receiver.copied_to(Span { end: span.start, ..span }).into(), name, span)?
            }
            None => self.identifier(name, Namespace::Terms, span)?,
        };
        let Head::One(Typed { tree: getter, .. }) = getter else {
            return Err(self.unsupported(span, "overloaded default arguments"));
        };
        Ok(lists.into_iter().fold(getter.apply_types(type_args), |getter, (_, args)| getter.apply(args.clone())))
    }
}

/// Makes one sequence of repeated arguments, so that a local can hold them.
fn gather_repeated(params: &[Param], args: &mut Vec<Tree>, span: Span) {
    let Some(TypeKind::Repeated(element)) = params.last().map(|last| last.ty.as_passed().kind()) else { return };
    if !args.last().is_some_and(|last| matches!(*last.kind, TreeKind::Splat(_))) {
        let sequence = Tree::sequence(element, args.split_off(params.len() - 1), span);
        args.push(Tree::new(TreeKind::Splat(sequence), element, span));
    }
}

/// `index` counts from 0 across all the parameter lists.
pub(in crate::compiler::typer) fn default_getter_name(method: Name, index: usize) -> Name {
    let method = if method == "<init>" { "$lessinit$greater" } else { method.as_str() };
    format!("{method}$default${}", index + 1).into()
}

/// Where `x` is no parameter, `f(x = 1)` may pass the result of an assignment.
fn as_assignments(params: &[Param], args: &[Argument]) -> Option<Vec<Argument>> {
    let is_foreign = |arg: &Argument| arg.name.is_some_and(|name| params.iter().all(|param| param.sym.name() != name));
    let convert = |arg: &Argument| match (&arg.value, arg.name) {
        (Operand::Written(value), Some(name)) if is_foreign(arg) => Argument::of(&Expr::new(
            ExprKind::Assign(Expr::new(ExprKind::Ident(name), arg.span), value.clone()),
            arg.span,
        )),
        _ => Argument { name: arg.name.filter(|_| !is_foreign(arg)), ..arg.clone() },
    };
    (target().typing.has_assignment_arguments && args.iter().any(is_foreign))
        .then(|| args.iter().map(convert).collect())
}

/// Several arguments for one parameter become a tuple, and none become `()`.
fn tupled(params: &[Param], args: &[Argument], span: Span) -> Option<Argument> {
    if params.len() != 1
        || args.len() == 1
        || args.len() > 22
        || args.iter().any(|arg| arg.name.is_some() || arg.is_splat)
    {
        return None;
    }
    let args = args.to_vec();
    Some(Argument::deferred(span, move |context, mode: Mode, expected| {
        let tuple = match args.len() {
            0 => Tree::unit(span).into(),
            count => context.apply(
                Tree::ident(known_module(&format!("scala.Tuple{count}")), span).into(),
                &args,
                expected,
                span,
            )?,
        };
        context.adapt(tuple, mode, expected)
    }))
}

/// A method that has been given named arguments stands at the end of the block that evaluates them.
fn innermost(method: &Tree) -> &Tree {
    match &*method.kind {
        TreeKind::Block(_, call) => call,
        _ => method,
    }
}

pub(in crate::compiler::typer) fn split_block(method: Tree) -> (Vec<Tree>, Tree) {
    match *method.kind {
        TreeKind::Block(statements, call) => (statements, call),
        _ => (Vec::new(), method),
    }
}

/// Builds a call, folding constants.
fn simplified(function: Tree, args: Vec<Tree>, span: Span) -> Tree {
    if let (TreeKind::Select(left, operator), [right]) = (&*function.kind, &args[..]) {
        let folded = left
            .literal_value()
            .zip(right.literal_value())
            .and_then(|(left, right)| left.fold_binary(operator.name(), right));
        if let Some(value) = folded {
            return Tree::literal(value, span);
        }
    }
    function.apply(args).at(span)
}

/// The defaults of a method are given its earlier operands too.
fn hazard_of(method: Sym) -> Hazard {
    let has_defaults = method.info().param_lists().concat().iter().any(|param| has_default(Some(method), param.sym));
    if has_defaults { Hazard::Repeated } else { Hazard::Moved }
}

pub(in crate::compiler::typer) fn is_stabilizer(statement: &Tree) -> bool {
    statement.defined().is_some_and(|local| local.name().starts_with("stabilizer$"))
}
