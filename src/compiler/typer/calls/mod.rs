//! Applications (specification, sections 6.6 and 6.8).

mod applicable;
mod arguments;
mod named;
mod open_arguments;
mod overloads;
mod sieve;
mod specificity;

use std::rc::Rc;

use super::assignments::is_assignment_operator;
use super::context::Context;
use super::implicits::Wanted;

use super::type_exprs::wrong_type_argument_count;
use super::{Head, Mode, Overloads, Typed};
use crate::compiler::diagnostic::Result;
use crate::compiler::name::Name;
use crate::compiler::symbols::{Flags, Sym, known_class, target};
use crate::compiler::syntax::ast::{Construction, Expr, ExprKind, TypeExpr};
use crate::compiler::tree::{Tree, TreeKind};
use crate::compiler::types::{Moment, Param, Type, TypeKind, Types, Work};
use crate::compiler::{Diagnostic, Span};
pub(super) use applicable::ArgumentType;
pub(super) use named::{default_getter_name, has_default, is_stabilizer, split_block};
use overloads::Choice;

#[derive(Clone)]
pub(super) struct Argument {
    pub value: Operand,
    pub name: Option<Name>,
    /// Written `xs: _*`.
    pub is_splat: bool,
    /// In a list that begins with `using`.
    pub is_using: bool,
    pub span: Span,
}

type Deferred = dyn Fn(&Context, Mode, Type) -> Result<Typed>;

#[derive(Clone)]
pub(super) enum Operand {
    Written(Expr),
    Typed(Typed),
    /// Made by the typer, once the expected type is known.
    Deferred(Rc<Deferred>),
}

impl Argument {
    fn new(value: Operand, span: Span) -> Self {
        Self { value, name: None, is_splat: false, is_using: false, span }
    }

    pub fn of(expr: &Expr) -> Self {
        match &*expr.kind {
            ExprKind::NamedArgument(name, value) => Self { name: Some(*name), ..Self::of(value) },
            ExprKind::Splat(sequence) => Self { is_splat: true, ..Self::of(sequence) },
            _ => Self::new(Operand::Written(expr.clone()), expr.span),
        }
    }

    pub fn all(exprs: &[Expr]) -> Vec<Self> {
        exprs.iter().map(Self::of).collect()
    }

    pub fn using(exprs: &[Expr]) -> Vec<Self> {
        exprs.iter().map(|expr| Self { is_using: true, ..Self::of(expr) }).collect()
    }

    pub fn lists(written: &Construction) -> Vec<Vec<Self>> {
        let list = |(index, exprs): (usize, &Vec<Expr>)| {
            if written.using_lists.contains(&index) { Self::using(exprs) } else { Self::all(exprs) }
        };
        written.arguments.iter().enumerate().map(list).collect()
    }

    pub fn typed(tree: Tree) -> Self {
        let span = tree.span;
        Self::new(Operand::Typed(tree.into()), span)
    }

    pub fn deferred(span: Span, make: impl Fn(&Context, Mode, Type) -> Result<Typed> + 'static) -> Self {
        Self::new(Operand::Deferred(Rc::new(make)), span)
    }
}

/// Why a call failed, and its receiver and member name if a view might help.
type Failure = (Diagnostic, Option<(Typed, Name)>);

impl Context {
    pub(super) fn application(
        &self,
        function: &Expr,
        args: &[Expr],
        mode: Mode,
        expected: Type,
        span: Span,
    ) -> Result<Head> {
        if target().typing.has_creator_applications
            && let Some(class) = self.created_class(function)
        {
            self.require_unshadowed(function)?;
            return self.apply(self.instantiation(&class, function.span)?, &Argument::all(args), expected, span);
        }
        let callee = match &*function.kind {
            ExprKind::Select(qualifier, name) => {
                let (qualifier, args) = (self.qualifier(qualifier, *name)?, Argument::all(args));
                if super::tuples::could_be_named_arguments(&qualifier.tree, *name, &args, span) {
                    return Err(self.unsupported(span, "named arguments after an infix operator"));
                }
                if self.is_dynamic(&qualifier.tree, *name) {
                    return self.dynamic_call(qualifier, *name, &args, expected, span);
                }
                if is_assignment_operator(*name)
                    && qualifier.tree.ty.member(*name).is_none()
                    && !self.has_view(qualifier.tree.ty, &Wanted::Member(*name))
                    && let Some(assignment) = self.compound_assignment(qualifier.tree.clone(), *name, &args, span)
                {
                    return assignment;
                }
                return self.select_and_apply(qualifier, *name, function.span, &args, expected, span);
            }
            // `(z /: xs)(f)` has its first operand in a block around the call.
            ExprKind::Block(statements, result) if !statements.is_empty() && !target().typing.stores_only_effects => {
                let call = Expr::new(ExprKind::Apply(result.clone(), args.to_vec()), span);
                return self.block(statements, &call, mode, expected, span).map(Head::One);
            }
            _ => self.callee(function)?,
        };
        self.apply_or_convert(callee, &Argument::all(args), expected, span)
    }

    fn callee(&self, function: &Expr) -> Result<Head> {
        let start = Moment::now();
        let mut head = self.head(function, Mode::Open, Type::wildcard())?;
        if let Head::One(typed) = &mut head {
            typed.tree.solve_variables_since(start);
        }
        Ok(head)
    }

    /// `f(using x)` passes what would otherwise be searched for.
    pub(super) fn using_application(&self, function: &Expr, args: &[Expr], expected: Type, span: Span) -> Result<Head> {
        let callee = match self.created_class(function) {
            Some(class) => self.instantiation(&class, function.span)?,
            None => match &*function.kind {
                // A context function would be given its arguments before `apply` could be selected from it.
                ExprKind::Select(value, name)
                    if *name == "apply"
                        && let Head::One(value) = self.callee(value)?
                        && value.tree.ty.as_context_function().is_some() =>
                {
                    Head::One(value)
                }
                _ => self.callee(function)?,
            },
        };
        let args = Argument::using(args);
        self.apply(callee, &args, expected, span)
    }

    pub(super) fn select_and_apply(
        &self,
        qualifier: Typed,
        name: Name,
        place: Span,
        args: &[Argument],
        expected: Type,
        span: Span,
    ) -> Result<Head> {
        let is_converted = qualifier.undetermined.is_empty() && qualifier.tree.ty.member(name).is_none();
        if !is_converted {
            return self.apply_or_convert(self.select(qualifier, name, place)?, args, expected, span);
        }
        // If several views have the member, the arguments may tell them apart.
        match self.select(qualifier.tree.hole().with_type(qualifier.tree.ty).into(), name, place) {
            // What one view has given is not converted by another.
            Ok(callee) if qualifier.tree.is_value() && !target().typing.has_givens => {
                self.apply(callee.filled_with(qualifier.tree), args, expected, span)
            }
            Ok(callee) if qualifier.tree.is_value() => {
                self.apply_or_convert(callee.filled_with(qualifier.tree), args, expected, span)
            }
            Err(error) if error.code == "ambiguous-implicit" => {
                self.apply_through_view((error, Some((qualifier, name))), args, expected, span)
            }
            _ => self.apply_or_convert(self.select(qualifier, name, place)?, args, expected, span),
        }
    }

    /// A constructor's argument lists. Writing none is the same as writing `()`.
    pub(super) fn apply_lists(&self, callee: Head, lists: &[Vec<Argument>], span: Span) -> Result<Head> {
        let lists = if lists.is_empty() { &[Vec::new()] } else { lists };
        lists.iter().try_fold(callee, |callee, args| self.apply(callee, args, Type::wildcard(), span))
    }

    /// If a member does not take these arguments, a view of its receiver may have one that does (section 7.3).
    pub(super) fn apply_or_convert(&self, callee: Head, args: &[Argument], expected: Type, span: Span) -> Result<Head> {
        if let Head::One(value) = &callee
            && args.is_empty()
            && drops_java_parentheses(&value.tree)
        {
            return Ok(callee);
        }
        let is_about_the_call =
            |error: &Diagnostic| error.span == span || args.iter().any(|arg| ends_together(arg.span, error.span));
        match self.try_apply(self.callee_for(callee, args, span)?, args, expected, span) {
            Ok(call) => Ok(call),
            Err(failure) if is_about_the_call(&failure.0) => self.apply_through_view(*failure, args, expected, span),
            Err(failure) => Err(failure.0),
        }
    }

    fn apply_through_view(
        &self,
        (error, member): Failure,
        args: &[Argument],
        expected: Type,
        span: Span,
    ) -> Result<Head> {
        let Some((receiver, name)) = member.filter(|_| self.allows_views) else {
            return Err(error);
        };
        let Ok(typed) = args.iter().map(|arg| self.pretyped(arg, Type::wildcard())).collect::<Result<Vec<_>>>() else {
            return Err(error);
        };
        let receiver = self.settle(receiver, Type::wildcard())?;
        if target().typing.has_givens
            && let Some(method) = self.extension(&receiver, name, span)?
        {
            return self.apply(method.filled_with(receiver), args, expected, span).map_err(|_| error);
        }
        let types: Vec<_> = typed.iter().map(ArgumentType::of).collect();
        let view = match self.find_view(receiver.ty, &Wanted::Method(name, &types, expected), span)? {
            None if expected != Type::wildcard() => {
                self.find_view(receiver.ty, &Wanted::Method(name, &types, Type::wildcard()), span)?
            }
            view => view,
        };
        self.apply(self.select_directly(view.ok_or(error)?.applied_to(receiver), name, span)?, &typed, expected, span)
    }

    /// Only arguments marked `using` are for a `using` list. Before any others, such a list is searched for.
    fn callee_for(&self, head: Head, args: &[Argument], span: Span) -> Result<Head> {
        let is_using = args.first().is_some_and(|arg| arg.is_using);
        let head = match head {
            Head::One(generic) if is_using => Head::One(generic.instantiated()),
            head => head,
        };
        let head = match head {
            Head::One(value) if is_using && value.tree.ty.as_context_function().is_some() => {
                Head::One(Typed { tree: value.tree.select_named("apply"), ..value })
            }
            head => self.as_callee(head, span)?,
        };
        let Head::One(method) = head else { return Ok(head) };
        let takes_givens = method.tree.ty.params().first().is_some_and(|param| param.sym.is(Flags::GIVEN));
        match (is_using, method.tree.ty.is_implicit_method()) {
            (false, true)
                if takes_givens
                    && !(args.is_empty() && method.tree.calls("<init>") && !method.tree.ty.result().is_method()) =>
            {
                self.callee_for(Head::One(self.supply_implicits(method, Type::wildcard())?), args, span)
            }
            (true, false) if method.tree.calls("<init>") && method.tree.ty.params().is_empty() => {
                self.callee_for(self.apply(Head::One(method), &[], Type::wildcard(), span)?, args, span)
            }
            (true, false) => Err(Diagnostic::error(
                "argument-list",
                span,
                format!("`{}` does not take `using` arguments here", callee_name(&method.tree)),
            )),
            _ => Ok(Head::One(method)),
        }
    }

    /// Makes something that takes arguments out of a head, adding `.apply` to a value.
    pub(super) fn as_callee(&self, head: Head, span: Span) -> Result<Head> {
        let Head::One(typed) = head else { return Ok(head) };
        let typed = typed.instantiated();
        if typed.tree.ty.is_method() {
            return Ok(Head::One(typed));
        }
        match self.select_apply(typed, span)? {
            Head::One(apply) if !apply.tree.ty.is_method() => {
                Work::deeper(|| self.as_callee(Head::One(apply), span)).unwrap_or_else(|| Err(Work::refusal(span)))
            }
            Head::One(apply) => Ok(Head::One(apply.instantiated())),
            overloaded => Ok(overloaded),
        }
    }

    fn select_apply(&self, value: Typed, span: Span) -> Result<Head> {
        let mut value = self.adapt(Head::One(value), Mode::Open, Type::wildcard())?;
        value.tree.reveal_class();
        let (ty, place) = (value.tree.ty.widen(), value.tree.span);
        self.select(value, Name::new("apply"), place).map_err(|error| match error.code {
            "not-a-member" => Diagnostic::error("not-a-function", span, format!("`{ty}` does not take arguments")),
            _ => error,
        })
    }

    pub(super) fn apply(&self, callee: Head, args: &[Argument], expected: Type, span: Span) -> Result<Head> {
        self.try_apply(self.callee_for(callee, args, span)?, args, expected, span).map_err(|failure| failure.0)
    }

    /// A failure gives the receiver back, since it may be too long a chain to copy beforehand.
    fn try_apply(
        &self,
        callee: Head,
        args: &[Argument],
        expected: Type,
        span: Span,
    ) -> std::result::Result<Head, Box<Failure>> {
        let fail = |error| Box::new((error, None));
        let method = match callee {
            Head::One(method)
                if args.is_empty()
                    && method.tree.ty.is_implicit_method()
                    && method.tree.calls("<init>")
                    && target().typing.has_givens =>
            {
                return Ok(Head::One(method));
            }
            Head::One(method) => method,
            Head::Overloaded(mut overloads) => {
                return match self.choose_for_call(&overloads, args, expected, span) {
                    Ok(Choice::Several(alternatives, typed)) => {
                        overloads.applied.push(typed);
                        Ok(Head::Overloaded(Overloads { alternatives, ..overloads }))
                    }
                    Err(error) if !overloads.applied.is_empty() => Err(fail(error)),
                    Ok(Choice::One(chosen, typed)) => {
                        let callee = self
                            .pick(overloads, chosen)
                            .and_then(|method| self.callee_for(Head::One(method), args, span))
                            .map_err(fail)?;
                        self.try_apply(callee, typed.as_deref().unwrap_or(args), expected, span)
                    }
                    Err(error) => Err(Box::new((error, convertible(overloads.qualifier, overloads.alternatives[0])))),
                };
            }
        };
        match self.plan_call(&method, args, expected, span) {
            Ok(plan) => self.complete_call(method, plan, span).map(Head::One).map_err(fail),
            Err(error) => Err(Box::new((error, into_receiver(method)))),
        }
    }

    pub(super) fn type_application(&self, function: &Expr, args: &[TypeExpr], span: Span) -> Result<Head> {
        let head = match self.head(function, Mode::Open, Type::wildcard())? {
            Head::One(value)
                if value.tree.calls("selectDynamic") && matches!(*value.tree.kind, TreeKind::Apply(..)) =>
            {
                return Err(self.unsupported(span, "type arguments for a `Dynamic` member"));
            }
            Head::One(value) if !value.tree.ty.is_method() => self.select_apply(value, span)?,
            head => head,
        };
        let type_args = args.iter().map(|arg| self.type_of_any_kind(arg)).collect::<Result<Vec<_>>>()?;
        match head {
            Head::One(ref typed)
                if typed.tree.ty.type_params().len() != args.len()
                    && target().typing.has_givens
                    && let TreeKind::Select(receiver, member) = &*typed.tree.kind
                    && let Some(Head::One(extension)) = self.extension(receiver, member.name(), span)? =>
            {
                self.with_type_arguments(extension.filled_with(receiver.clone()), &type_args, span).map(Head::One)
            }
            Head::One(typed) => self.with_type_arguments(typed, &type_args, span).map(Head::One),
            Head::Overloaded(overloads) if !overloads.applied.is_empty() => {
                Err(self
                    .unsupported(span, "type arguments for extension methods that differ only after their receiver"))
            }
            Head::Overloaded(mut overloads) => {
                overloads.alternatives.retain(|sym| sym.info().type_params().len() == args.len());
                let overloads = Overloads { type_args, span, ..overloads };
                match *overloads.alternatives {
                    [] => Err(Diagnostic::error(
                        "type-argument-count",
                        span,
                        format!("no alternative takes {} type arguments", args.len()),
                    )),
                    [only] => self.pick(overloads, only).map(Head::One),
                    _ => Ok(Head::Overloaded(overloads)),
                }
            }
        }
    }

    fn with_type_arguments(&self, method: Typed, args: &[Type], span: Span) -> Result<Typed> {
        let params = if method.tree.ty.is_method() { method.tree.ty.type_params() } else { &[] };
        if params.len() != args.len() {
            return Err(wrong_type_argument_count(
                &format!("`{}`", callee_name(&method.tree)),
                params.len(),
                args.len(),
                span,
            ));
        }
        for (param, arg) in params.iter().zip(args) {
            if param.type_params().len() != arg.type_params().len() && !arg.is_any() && !arg.is_nothing() {
                return Err(Diagnostic::error(
                    "wrong-kind",
                    span,
                    format!("`{arg}` does not take the type parameters that `{}` does", param.name()),
                ));
            }
        }
        Ok(Typed { tree: method.tree.apply_types_inside(args).at(span), ..method })
    }
}

/// The type that each of `count` arguments must have.
fn formals_for(params: &[Param], count: usize) -> Types {
    let formal = |index: usize| match params[index.min(params.len() - 1)].ty.kind() {
        TypeKind::Repeated(ty) | TypeKind::ByName(ty) => ty.value_type(),
        _ => params[index].ty,
    };
    (0..count).map(formal).collect()
}

fn is_variadic(params: &[Param]) -> bool {
    params.last().is_some_and(|last| matches!(last.ty.kind(), TypeKind::Repeated(_)))
}

fn takes_splat(params: &[Param], index: usize, count: usize) -> bool {
    is_variadic(params) && count == params.len() && index + 1 == count
}

/// For `xs: _*`, the type of an element.
fn argument_type(tree: &Tree) -> Type {
    match *tree.kind {
        TreeKind::Splat(_) => element_type(tree.ty),
        _ => tree.ty,
    }
}

fn element_type(sequence: Type) -> Type {
    let of_sequence = || sequence.base_type(known_class("scala.collection.Seq"))?.args().first().copied();
    sequence.array_element().or_else(of_sequence).unwrap_or_else(Type::nothing)
}

fn callee_name(method: &Tree) -> String {
    let sym = method.symbol().map(|sym| if sym.is_constructor() { sym.owner() } else { sym });
    sym.map_or_else(|| method.ty.to_string(), |sym| sym.name().decode())
}

/// Whether `inner` is the argument at `outer`, or what that argument ends in.
fn ends_together(outer: Span, inner: Span) -> bool {
    const CLOSING_BRACE: u32 = 2;
    outer.start <= inner.start && inner.end <= outer.end && inner.end + CLOSING_BRACE >= outer.end
}

fn into_receiver(method: Typed) -> Option<(Typed, Name)> {
    match *method.tree.kind {
        TreeKind::TypeApply(tree, _) => into_receiver(Typed { tree, ..method }),
        TreeKind::Select(tree, member) => convertible(Typed { tree, ..method }, member),
        _ => None,
    }
}

fn convertible(receiver: Typed, member: Sym) -> Option<(Typed, Name)> {
    (receiver.tree.is_value() && !member.is_constructor()).then(|| (receiver, member.name()))
}

/// `BigInt.intValue` is declared without the `()` of the Java method that it overrides, yet may be called with them.
fn drops_java_parentheses(value: &Tree) -> bool {
    matches!(*value.kind, TreeKind::Select(_, member) if !value.ty.is_method() && member.is_method() && member.overridden().iter().any(|it| it.owner().is(Flags::JAVA)))
}
