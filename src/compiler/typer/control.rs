//! Blocks, conditionals, `try` and `return`.

use super::context::Context;
use super::escape::{avoiding, can_refine};
use super::namer::Item;
use super::purity::Hazard;
use super::{Head, Mode, Typed};
use crate::compiler::constant::Constant;
use crate::compiler::diagnostic::Result;
use crate::compiler::symbols::{Flags, Sym, known_class, target};
use crate::compiler::syntax::ast::{self, Expr, ExprKind, Modifiers, Statement};
use crate::compiler::tree::{Tree, TreeKind};
use crate::compiler::types::{Primitive, Type, TypeKind, backtracking, frozen, lub, union_of, weak_lub};
use crate::compiler::{Diagnostic, Span};

impl Context {
    pub(super) fn block(
        &self,
        statements: &[Statement],
        result: &Expr,
        mode: Mode,
        expected: Type,
        span: Span,
    ) -> Result<Typed> {
        if target().typing.stores_only_effects
            && let Some(call) = self.right_associative_call(statements, result, mode, expected)?
        {
            return Ok(call);
        }
        let inner = self.with_locals(self.owner);
        let items = inner.enter_all(statements);
        if let [Statement::Class(_)] = statements
            && let Some(class) = items[0].symbol().filter(|_| target().typing.infers_structural_types)
            && (class.is_anonymous_class() || is_instantiation(result))
        {
            hide_unreachable_members(class, expected);
        }
        if let Some(class) = items
            .first()
            .and_then(Item::symbol)
            .filter(|class| class.is_anonymous_class() && target().typing.defers_inference)
        {
            self.plan_of(class).expect("the namer has planned it").expected.set(Some(expected));
        }
        let mut trees = items.iter().map(Item::define).collect::<Result<Vec<_>>>()?;
        super::namer::place_default_getters(&mut trees);
        // A class of this block must not become the bound of a variable outside it.
        let has_class = expected.has_variables()
            && statements.iter().any(|it| matches!(it, Statement::Class(_) | Statement::Object(_)));
        let expected = if has_class { expected.without_variables() } else { expected };
        let written = result;
        let mut result = items.last().map_or(&inner, |last| &last.context).typed(result, mode, expected)?;
        if let [Statement::Val(operand)] = statements
            && operand.kind.header.modifiers.contains(Modifiers::RIGHT_OPERAND)
            && target().typing.inlines_right_operands
        {
            inline_operand(&mut trees, &mut result.tree);
        }
        if target().typing.folds_pure_blocks
            && result.tree.constant().is_some_and(|value| value != Constant::Unit)
            && is_written_plainly(statements, written, &trees)
            && !defines_twice(&trees)
        {
            return Ok(result);
        }
        let locals: Vec<Sym> =
            items.iter().filter_map(Item::symbol).flat_map(|sym| [Some(sym), sym.module()]).flatten().collect();
        let own = if expected.is_singleton() { result.tree.ty } else { result.tree.ty.without_constant() };
        let ty = Some(avoiding(own, &locals))
            .filter(|ty| *ty == own || expected.has_wildcards() || ty.conforms_to(expected));
        if !target().typing.infers_structural_types && locals.first().is_some_and(|class| class.is_anonymous_class()) {
            result.tree = result.tree.ascribed(ty.unwrap_or(expected));
        }
        let tree = Tree::new(TreeKind::Block(trees, result.tree.leaving(&locals)), ty.unwrap_or(expected), span);
        Ok(Typed { tree, ..result })
    }

    /// Types `a :: b` as the call `b.::(a)`, and only then moves `a` to the front if it must be.
    fn right_associative_call(
        &self,
        statements: &[Statement],
        call: &Expr,
        mode: Mode,
        expected: Type,
    ) -> Result<Option<Typed>> {
        let [Statement::Val(operand)] = statements else { return Ok(None) };
        let Some(value) =
            operand.kind.value.as_ref().filter(|_| operand.kind.header.modifiers.contains(Modifiers::RIGHT_OPERAND))
        else {
            return Ok(None);
        };
        let ExprKind::Apply(method, _) = &*call.kind else { return Ok(None) };

        let mut typed = match self.application(method, std::slice::from_ref(value), mode, expected, call.span)? {
            Head::One(typed) => typed,
            overloaded => self.adapt(overloaded, mode, expected)?,
        };
        let mut hoisted = Vec::new();
        if let TreeKind::Apply(function, args) = &mut *typed.tree.kind
            && let ([param], [arg]) = (function.ty.params(), &mut args[..])
            && !matches!(param.ty.kind(), TypeKind::ByName(_))
        {
            self.hoist(arg, Hazard::Moved, Some(param.sym.name()), ("", Flags::empty()), &mut hoisted);
        }
        let takes_more = mode == Mode::Open && typed.tree.ty.is_method();
        let typed = if takes_more { typed } else { self.adapt(Head::One(typed), mode, expected)? };
        Ok(Some(Typed { tree: Tree::block(hoisted, typed.tree), ..typed }))
    }

    pub(super) fn conditional(
        &self,
        condition: &Expr,
        then: &Expr,
        otherwise: Option<&Expr>,
        expected: Type,
        span: Span,
    ) -> Result<Tree> {
        let condition = self.expr(condition, Type::boolean())?;
        let expected =
            if lacks_last_else(otherwise) && target().typing.missing_else_is_unit { Type::unit() } else { expected };
        let branches = || {
            Ok(vec![
                self.expr(then, expected)?,
                match otherwise {
                    Some(otherwise) => self.expr(otherwise, expected)?,
                    None => self.convert(Tree::unit(span), expected)?,
                },
            ])
        };
        let [mut then, mut otherwise] =
            self.harmonized(expected, branches, |tree| tree)?.try_into().expect("there are two branches");
        let common = then.ty.widen();
        let ty = match expected.has_wildcards() && frozen(|| common.is_same(otherwise.ty.widen())) {
            true => common,
            false => self.join(&mut [&mut then, &mut otherwise], expected)?,
        };
        Ok(Tree::if_else(condition, then, otherwise, ty).at(span))
    }

    /// Types some alternatives. If they are numbers that are to bound a variable, it learns only what they all become.
    pub(super) fn harmonized<T>(
        &self,
        expected: Type,
        type_all: impl FnOnce() -> Result<Vec<T>>,
        value: fn(&mut T) -> &mut Tree,
    ) -> Result<Vec<T>> {
        if expected.open_variable().is_none() {
            return type_all();
        }
        let first_try =
            || type_all().map(|mut all| (harmonize(&mut all.iter_mut().map(value).collect::<Vec<_>>()), all));
        let (has_changed, mut all) = backtracking(first_try, |outcome| matches!(outcome, Ok((false, _))))?;
        for tree in all.iter_mut().map(value).filter(|_| has_changed) {
            *tree = self.convert(tree.take(), expected)?;
        }
        Ok(all)
    }

    /// The type of several branches. Numbers are widened to the widest of them.
    pub(super) fn join(&self, branches: &mut [&mut Tree], expected: Type) -> Result<Type> {
        if !expected.has_wildcards() {
            return Ok(expected);
        }
        if target().typing.widens_numbers_by_views {
            harmonize(branches);
            return Ok(lub(&branches.iter().map(|branch| branch.ty.widen().repacked()).collect::<Vec<_>>()));
        }
        let ty = weak_lub(&branches.iter().map(|branch| branch.ty.widen().repacked()).collect::<Vec<_>>());
        if ty.primitive().is_some() {
            for branch in branches {
                **branch = self.convert(branch.take(), ty)?;
            }
        }
        Ok(ty)
    }

    pub(super) fn try_expression(
        &self,
        body: &Expr,
        catches: &[ast::Case],
        finalizer: Option<&Expr>,
        expected: Type,
        span: Span,
    ) -> Result<Tree> {
        let mut body = self.expr(body, expected)?;
        let mut catches = self.cases(catches, Type::known("java.lang.Throwable", &[]), expected)?;
        let finalizer = finalizer.map_or(Ok(Tree::empty()), |finalizer| self.expr(finalizer, Type::unit()))?;
        let mut branches: Vec<_> =
            std::iter::once(&mut body).chain(catches.iter_mut().map(|case| &mut case.body)).collect();
        let ty = self.join(&mut branches, expected)?;
        Ok(Tree::new(TreeKind::Try { body, catches, finalizer }, ty, span))
    }

    pub(super) fn return_expression(&self, value: Option<&Expr>, span: Span) -> Result<Tree> {
        let misplaced = |message: &str| Diagnostic::error("misplaced-return", span, message);
        let method = self
            .owner
            .owners()
            .take_while(|owner| !owner.is_class())
            .find(|owner| owner.is_method() && !owner.is(Flags::ACCESSOR));
        let method = method
            .filter(|method| !method.is_constructor())
            .ok_or_else(|| misplaced("`return` can only be used in a method"))?;
        if method.is(Flags::INFERRED) {
            return Err(misplaced("a method with a `return` needs a result type"));
        }
        let result = method.info().final_result();
        let value = value.map_or_else(|| self.convert(Tree::unit(span), result), |value| self.expr(value, result))?;
        Ok(Tree::new(TreeKind::Return { method, value }, Type::nothing(), span))
    }
}

/// `new C` or `new C(…)`.
fn is_instantiation(expr: &Expr) -> bool {
    match &*expr.kind {
        ExprKind::Apply(function, _) => matches!(*function.kind, ExprKind::New(_)),
        kind => matches!(kind, ExprKind::New(_)),
    }
}

/// What the expected type gives no way to call becomes private.
fn hide_unreachable_members(class: Sym, expected: Type) {
    if expected == Type::wildcard() {
        return;
    }
    for member in class.decls() {
        if member.is_term()
            && (can_refine(member) || member.is_module() && !member.is(Flags::PROTECTED))
            && expected.member(member.name()).is_none()
            && member.overridden().is_empty()
        {
            member.add_flags(Flags::PRIVATE | Flags::HIDDEN);
        }
    }
}

/// The left operand of `a #:: b` goes back into the call if it is passed by name, or is a constant.
fn inline_operand(statements: &mut Vec<Tree>, call: &mut Tree) {
    let [Tree { kind, .. }] = &mut statements[..] else { return };
    let TreeKind::ValDef(operand, value) = &mut **kind else { return };
    let is_by_name = call
        .symbol()
        .and_then(|method| method.info().params().first())
        .is_some_and(|param| matches!(param.ty.kind(), TypeKind::ByName(_)));
    if is_by_name || value.constant().is_some() {
        value.change_owner(*operand, operand.owner());
        let place = value.span;
        call.rewrite(&mut |tree| match &*tree.kind {
            TreeKind::Ident(sym) if sym == operand => *tree = value.take(),
            TreeKind::Select(number, widening) if number.span == place => {
                if let Some(widened) = number.constant().and_then(|number| number.fold_unary(widening.name())) {
                    *tree = Tree::literal(widened, place);
                }
            }
            _ => {}
        });
        statements.clear();
    }
}

/// `Int` literals take the type of the other numbers, if those all have one type. Returns whether any did.
pub(super) fn harmonize(numbers: &mut [&mut Tree]) -> bool {
    let is_int_literal = |tree: &Tree| matches!(tree.constant(), Some(Constant::Int(_)));
    let mut others = numbers.iter().filter(|tree| !is_int_literal(tree)).map(|tree| tree.ty.primitive());
    let Some(common) =
        others.next().flatten().filter(|first| first.is_numeric() && others.all(|other| other == Some(*first)))
    else {
        return false;
    };
    let mut has_changed = false;
    for tree in numbers.iter_mut().filter(|tree| is_int_literal(tree)) {
        let is_exact = |value: &Constant| value.cast(Primitive::Int) == tree.constant();
        if let Some(value) = tree.constant().and_then(|value| value.convert(common)).filter(is_exact) {
            **tree = Tree::literal(value, tree.span);
            has_changed = common != Primitive::Int;
        }
    }
    has_changed
}

/// scalac looks for effects in a block as it was written, where `1 + 2` is a call and a member's name alone is unknown.
fn is_written_plainly(statements: &[Statement], result: &Expr, trees: &[Tree]) -> bool {
    let is_call = |statement: &Statement| matches!(statement, Statement::Val(val) if val.kind.value.as_ref().is_some_and(|it| matches!(*it.kind, ExprKind::Apply(..))));
    let is_completed =
        &mut |tree: &Tree| matches!(&*tree.kind, TreeKind::Select(qualifier, _) if qualifier.span == tree.span);
    let is_pure = |tree: &Tree| match tree.defined() {
        // It is an error, for the checks to report.
        Some(sym) if sym.is_value_class() => false,
        Some(sym) if sym.is_module_class() => sym.is(Flags::SYNTHETIC),
        _ => tree.is_pure_definition() && !(matches!(*tree.kind, TreeKind::ValDef(..)) && tree.any(is_completed)),
    };
    matches!(*result.kind, ExprKind::Literal(_)) && !statements.iter().any(is_call) && trees.iter().all(is_pure)
}

/// Such a block must stay, for the checks to report it.
fn defines_twice(statements: &[Tree]) -> bool {
    let mut names = rustc_hash::FxHashSet::default();
    !statements
        .iter()
        .filter_map(Tree::defined)
        .all(|sym| names.insert((sym.name(), sym.is_type() && !sym.is_module_class())))
}

impl Tree {
    /// A member of `if c then List(1) else Vector(2)` is selected from the union of the two, not from their join.
    /// Returns whether this is such a choice between collections.
    pub(super) fn keep_union(&mut self) -> bool {
        if let TreeKind::If(_, then, otherwise) = &*self.kind
            && target().typing.has_union_types
            && !self.ty.has_variables()
            && [then, otherwise].iter().all(|it| {
                it.ty.class().is_some()
                    && !self.ty.conforms_to(it.ty.widen())
                    && it.ty.derives_from(known_class("scala.collection.IterableOps"))
            })
        {
            self.ty = union_of(&[then.ty.widen(), otherwise.ty.widen()]);
            return true;
        }
        false
    }
}

/// Whether a chain of `else if` ends without an `else`.
fn lacks_last_else(otherwise: Option<&Expr>) -> bool {
    otherwise.is_none_or(|next| matches!(&*next.kind, ExprKind::If(_, _, last) if lacks_last_else(last.as_ref())))
}
