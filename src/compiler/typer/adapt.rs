//! Makes an expression fit its place (specification, section 6.26).

use super::calls::Argument;
use super::context::Context;
use super::implicits::Wanted;
use super::infer::infer_expression;
use super::variables;
use super::{Head, Mode, Typed};
use crate::compiler::constant::Constant;
use crate::compiler::diagnostic::Result;
use crate::compiler::symbols::{Flags, Sym, known_class, known_module, target};
use crate::compiler::tree::{Tree, TreeKind};
use crate::compiler::types::{Primitive, Side, Type, TypeKind, TypeVar, copy_symbols, is_transparent};
use crate::compiler::{Diagnostic, Span};

impl Context {
    pub(super) fn adapt(&self, head: Head, mode: Mode, expected: Type) -> Result<Typed> {
        let typed = match head {
            Head::One(typed) => typed,
            Head::Overloaded(overloads) => self.choose_for_value(overloads, expected)?,
        };
        let typed = typed.instantiated();
        match typed.tree.ty.kind() {
            _ if typed.tree.ty.is_implicit_method() => {
                self.adapt(Head::One(self.supply_implicits(typed, expected)?), mode, expected)
            }
            TypeKind::Method { .. } => self.adapt_method(typed, mode, expected),
            _ if typed.tree.ty.as_context_function().is_some()
                && expected.as_context_function().is_none()
                && !matches!(*typed.tree.last_expression().kind, TreeKind::Function(_)) =>
            {
                self.adapt(Head::One(Typed { tree: typed.tree.select_named("apply"), ..typed }), mode, expected)
            }
            _ if typed.undetermined.is_empty() => {
                if matches!(*typed.tree.kind, TreeKind::TypeApply(..)) {
                    variables::expect_result(typed.tree.ty, expected);
                }
                Ok(self.convert(self.finished(typed.tree)?, expected)?.into())
            }
            _ if mode == Mode::Open && typed.tree.ty.conforms_to(expected) => Ok(typed),
            _ => Ok(self.convert(self.settle(typed, expected)?, expected)?.into()),
        }
    }

    /// Infers the type arguments that are still open.
    pub(super) fn settle(&self, mut typed: Typed, expected: Type) -> Result<Tree> {
        if typed.undetermined.is_empty() {
            return Ok(typed.tree);
        }
        let infer = |expected| infer_expression(&typed.undetermined, typed.tree.ty, expected);
        let solution = infer(expected).or_else(|| infer(Type::wildcard())).unwrap_or_default();
        self.require_bounds(&solution, typed.tree.span)?;
        typed.solve(&solution);
        self.finished(typed.tree)
    }

    /// A method that is not applied becomes a function if one is expected, and is otherwise called.
    fn adapt_method(&self, method: Typed, mode: Mode, expected: Type) -> Result<Typed> {
        let (arity, span) = (method.tree.ty.params().len(), method.tree.span);
        let function = variables::function_bound(expected);
        let is_constructor = method.tree.calls("<init>");
        let wants_function = match function.as_function() {
            Some((params, _)) => arity > 0 || params.is_empty(),
            None => {
                arity > 0
                    && (target().typing.adapts_functions && !expected.is_unit() || self.sam_of(expected).is_some())
            }
        };
        if wants_function && !is_constructor {
            return Ok(self.convert(self.eta_expand(method, function)?, expected)?.into());
        }
        let is_strict = |sym: Sym| {
            target().typing.requires_empty_parentheses
                && std::iter::once(sym).chain(sym.overridden()).all(|sym| sym.span().is_some())
        };
        if arity == 0 && (is_constructor || !method.tree.symbol().is_some_and(is_strict)) {
            return self.adapt(self.apply(Head::One(method), &Vec::<Argument>::new(), expected, span)?, mode, expected);
        }
        let name = method
            .tree
            .symbol()
            .map_or_else(String::new, |sym| if is_constructor { sym.owner() } else { sym }.name().decode());
        let error = Diagnostic::error("missing-arguments", span, format!("`{name}` needs an argument list"));
        Err(if is_constructor || arity == 0 {
            error
        } else {
            error.with_hint(format!("write `{name} _` to use it as a function"))
        })
    }

    /// Rewrites what the compiler itself evaluates: constants, `classOf`, and arrays of an unknown element type.
    fn finished(&self, tree: Tree) -> Result<Tree> {
        let span = tree.span;
        Ok(match &*tree.kind {
            _ if super::structural::is_call(&tree) => self.structural_call(&tree)?,
            _ if tree.ty.awaits_reduction() || tree.ty.is_computed() && tree.ty.simplified() != tree.ty => {
                tree.with_reduced_type()
            }
            _ if let Some(method) =
                tree.symbol().filter(|it| it.is(Flags::INLINE) && it.is_method() && !it.is_getter()) =>
            {
                self.inline_call(tree, method)?
            }
            TreeKind::Select(..)
                if tree.is_path()
                    && let TypeKind::Single { sym, .. } = tree.ty.underlying().kind()
                    && sym.is(Flags::JAVA_ENUM)
                    && target().typing.inlines_java_enum_aliases =>
            {
                Tree::reference(sym, span)
            }
            TreeKind::Select(_, member)
                if !target().syntax.literal_types
                    && is_literal(tree.ty)
                    && !is_literal(member.info().final_result()) =>
            {
                return Err(self.unsupported(span, "a method whose result has the type of a literal argument"));
            }
            TreeKind::Ident(_) | TreeKind::Select(..) => match (tree.constant_value(), tree.receiver()) {
                (Some(value), receiver) if receiver.is_none_or(Tree::is_safe_to_inline) && !keeps_its_name(&tree) => {
                    Tree::literal(value, span)
                }
                _ => tree,
            },
            TreeKind::TypeApply(method, args)
                if method
                    .symbol()
                    .is_some_and(|sym| sym.name() == "classOf" && sym.is_named("scala.Predef.classOf")) =>
            {
                variables::force(args[0], variables::Unbounded::Least);
                if args[0].class().is_none() {
                    return Err(Diagnostic::error(
                        "not-a-class",
                        span,
                        format!("`classOf` needs a class, and `{}` is not one", args[0]),
                    ));
                }
                Tree::class_of(args[0], span)
            }
            TreeKind::Apply(constructor, args)
                if constructor.calls("<init>")
                    && let Some(element) = tree.ty.array_element() =>
            {
                let core = std::iter::successors(Some(element), |ty| ty.array_element()).last().and_then(Type::symbol);
                if !core.is_some_and(|sym| sym.is_abstract_type()) {
                    return Ok(tree);
                }
                let tag = self.implicit_value(known_class("scala.reflect.ClassTag").applied_to(&[element]), span)?;
                match target().typing.wraps_array_tags {
                    true => Tree::ident(known_module("scala.runtime.Arrays"), span)
                        .select_named("newGenericArray")
                        .apply_types(&[element])
                        .apply(args.clone())
                        .apply(vec![tag]),
                    false => tag.select_named("newArray").apply(args.clone()),
                }
            }
            _ => tree,
        })
    }

    /// The value conversions, and then views.
    pub(super) fn convert(&self, mut tree: Tree, expected: Type) -> Result<Tree> {
        let span = tree.span;
        if variables::conforms_widely(tree.ty, expected) {
            if target().typing.casts_where_narrowed
                && !tree.names_itself()
                && crate::compiler::types::probe(|| {
                    super::pattern_types::needs_narrowing(tree.ty.solved(), expected.solved())
                })
            {
                return Ok(tree.cast(expected));
            }
            return Ok(tree);
        }
        if expected.is_unit() {
            return Ok(Tree::block(vec![tree], Tree::unit(span)));
        }
        tree.reveal_class();
        if let Some(number) = variables::number_for(expected).filter(|&number| !tree.ty.conforms_to(number)) {
            return self.convert(self.convert(tree, number)?, expected);
        }
        let is_call = matches!(*tree.kind, TreeKind::Apply(..) | TreeKind::Block(..));
        if is_call
            && is_literal(expected)
            && target().checks.declines_accidents
            && tree.ty.conforms_to(expected.widen())
        {
            return Err(self.unsupported(span, "working out a literal type for a call"));
        }
        let number = if expected.is_wildcard() { expected.bounds_of().0 } else { expected };
        if let Some((from, to)) = tree.ty.primitive().zip(number.primitive().filter(|_| !expected.is_singleton())) {
            let operation = || {
                tree.receiver()?
                    .constant()?
                    .fold_unary(tree.symbol().filter(|it| it.name().starts_with("unary_"))?.name())
            };
            let converted = tree.constant().or_else(operation).and_then(|value| value.convert(to));
            match converted {
                Some(value) => return Ok(Tree::literal(value, span)),
                None if from.widens_to(to) && number == expected && !target().typing.widens_numbers_by_views => {
                    return Ok(tree.select_named(format!("to{}", to.name())));
                }
                None => {}
            }
        }
        if let Some(tuple) = super::tuples::wants_plain_tuple(tree.ty, expected) {
            return Ok(super::tuples::without_names(tree, tuple));
        }
        if variables::function_bound(expected).as_function().is_some() && is_case_companion(&tree) {
            return Ok(self.adapt(self.select(tree.into(), "apply".into(), span)?, Mode::Value, expected)?.tree);
        }
        let tree = match self.as_sam(tree, expected) {
            Ok(converted) => return Ok(converted),
            Err(tree) => tree,
        };
        // `null` is an `Integer`, yet it must not be unboxed.
        if self.allows_views
            && !(tree.ty.is_null() && expected.primitive().is_some())
            && let Some(view) = self.find_view(tree.ty, &Wanted::Type(expected), span)?
        {
            return Ok(self.without_views().adapt(Head::One(view.applied_to(tree)), Mode::Value, expected)?.tree);
        }
        self.view_of_wider_literal(&tree, expected).ok_or_else(|| mismatch(tree.ty, expected, span))
    }

    /// Where numbers widen by views, a literal can still widen on its way into another view.
    fn view_of_wider_literal(&self, tree: &Tree, expected: Type) -> Option<Tree> {
        let value = tree.constant().filter(|_| self.allows_views && target().typing.widens_numbers_by_views)?;
        let own = tree.ty.primitive().filter(|own| own.is_numeric())?;
        let next = [Primitive::Int, Primitive::Long, Primitive::Double]
            .into_iter()
            .find(|&to| to != own && own.widens_to(to))?;
        self.convert(Tree::literal(value.convert(next)?, tree.span), expected)
            .ok()
            .filter(|view| view.constant().is_none())
    }
}

impl Typed {
    /// Applies a generic method to new undetermined parameters.
    pub(super) fn instantiated(mut self) -> Self {
        if let TypeKind::Poly { params, .. } = self.tree.ty.kind() {
            if variables::are_open() {
                self.tree = self.tree.apply_types_inside(&TypeVar::open_for(params));
                return self;
            }
            let params = copy_symbols(params);
            self.tree = self.tree.apply_types_inside(&Type::references(&params));
            self.undetermined.extend(params);
        }
        self
    }
}

impl Tree {
    /// A method may stand at the end of the block that evaluates its receiver.
    pub(super) fn apply_types_inside(self, args: &[Type]) -> Tree {
        let (statements, method) = super::calls::split_block(self);
        Tree::block(statements, method.apply_types(args))
    }

    /// The value of a literal, or of a path with a literal type.
    pub(super) fn literal_value(&self) -> Option<Constant> {
        match self.ty.underlying().kind() {
            TypeKind::Constant(value) if self.is_path() && !target().typing.inlines_declared_literals => Some(value),
            _ => self.constant(),
        }
    }

    /// The value of a reference to a constant, or of an operator on one.
    fn constant_value(&self) -> Option<Constant> {
        if let TreeKind::Select(operand, operator) = &*self.kind
            && let Some(value) = operand.constant().filter(|_| target().syntax.folds_unary_operations)
        {
            return value.fold_unary(operator.name());
        }
        let ty = if matches!(self.ty.kind(), TypeKind::Single { .. }) { self.ty.underlying() } else { self.ty };
        match ty.kind() {
            TypeKind::Constant(value)
                if !self.symbol()?.is(Flags::LAZY | Flags::MUTABLE | Flags::PARAM) && self.symbol()?.is_stable() =>
            {
                Some(value)
            }
            _ => None,
        }
    }
}

fn is_literal(ty: Type) -> bool {
    matches!(ty.kind(), TypeKind::Constant(_))
}

/// Whether it refers to a `val` that was declared with a literal type, on a target that reads those.
fn keeps_its_name(reference: &Tree) -> bool {
    let is_declared = |sym: Sym| sym.span().is_some() && !sym.is(Flags::INFERRED);
    !target().typing.inlines_declared_literals && reference.symbol().is_some_and(is_declared)
}

/// Where the companion of a case class is no function, its `apply` stands in for it.
fn is_case_companion(tree: &Tree) -> bool {
    let companion =
        tree.symbol().filter(|sym| sym.is_module() && target().typing.case_classes_are_their_own_extractors);
    companion.and_then(|object| object.module_class().companion()).is_some_and(|class| class.is(Flags::CASE))
}

pub(super) fn mismatch(found: Type, expected: Type, span: Span) -> Diagnostic {
    let bounds = expected.open_variable().map(|var| var.proper_bounds(Side::Upper)).unwrap_or_default();
    let expected = bounds.last().copied().unwrap_or(expected);
    let is_ours = &mut |part: Type| matches!(part.kind(), TypeKind::Single { sym, .. } if sym.is_local() && sym.is(Flags::ARTIFACT));
    if target().checks.declines_accidents
        && (expected.any_open_part(is_ours) || expected.is_singleton() && found.any_open_part(is_ours))
    {
        return Diagnostic::unsupported(span, "a type that depends on a value with no name");
    }
    if expected.as_function().is_some_and(|(_, result)| result.is_singleton()) && target().checks.declines_accidents {
        return Diagnostic::unsupported(span, "a method as a function with a singleton result");
    }
    let found = if expected.is_singleton() { found } else { found.widen() };
    Diagnostic::error("type-mismatch", span, format!("expected `{expected}`, found `{found}`"))
}

/// `Shape.Circle(1)` is a `Shape`, where that will do.
pub(super) fn enum_of(call: &Tree) -> Option<Type> {
    let method =
        call.symbol().filter(|method| method.is(Flags::SYNTHETIC) && matches!(*call.kind, TreeKind::Apply(..)))?;
    let case = call.ty.class().filter(|class| {
        class.flags().contains(Flags::ENUM | Flags::CASE) && matches!(method.name().as_str(), "apply" | "copy")
    })?;
    let parents = case.parents().iter().filter_map(|parent| parent.class()).filter(|&parent| !is_transparent(parent));
    Some(Type::intersection(&parents.filter_map(|parent| call.ty.base_type(parent)).collect::<Vec<_>>()))
}
