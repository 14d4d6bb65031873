//! Gives every tree its type on the JVM, with a cast, a box or an unbox wherever that is not the type expected.
//!
//! before: `def first(xs: List[Int]): Int = xs.head`
//! after:  `def first(xs: List): Int = Int.unbox(xs.head())`
//!
//! The tree is typed afresh from the erased signatures, so a conversion appears only where something needs it:
//! `println(xs.head)` has none.

mod adapt;
mod bridges;
mod casts;
mod context_bridges;
mod intrinsics;
mod selection;
pub(super) mod unmark;

use rustc_hash::FxHashMap;

pub(super) use selection::{may_have_target_names, use_target_name};

pub(super) use adapt::is_unboxing_holder;

use super::Phase;
use crate::compiler::Span;
use crate::compiler::diagnostic::{Diagnostic, Result};
use crate::compiler::name::FreshNames;
use crate::compiler::symbols::{Sym, target, universe};
use crate::compiler::tree::{Case, DefDef, Pattern, PatternKind, Tree, TreeKind, Unit};
use crate::compiler::types::{Param, Type, erasure};

pub(super) const PHASE: Phase = Phase { name: "erasure", run, leaves: |_| true };

fn run(unit: &mut Unit) -> Result<()> {
    let Unit { trees, fresh, .. } = unit;
    let mut eraser = Eraser { fresh, owner: universe().root, signatures: FxHashMap::default() };
    trees.iter_mut().try_for_each(|tree| eraser.erase(tree))
}

/// Converts an erased tree to `expected`, for the phases that follow. Either type may be a marked value class.
pub(super) fn converted(tree: Tree, expected: Type) -> Tree {
    let mut tree = adapt::to(tree, expected);
    tree.rewrite(&mut unmark::node);
    tree
}

struct Eraser<'u> {
    fresh: &'u mut FreshNames,
    owner: Sym,
    signatures: FxHashMap<Sym, Type>,
}

impl Eraser<'_> {
    fn erase(&mut self, tree: &mut Tree) -> Result<()> {
        self.retype(tree, None)
    }

    fn erase_to(&mut self, tree: &mut Tree, expected: Type) -> Result<()> {
        self.retype(tree, Some(expected))
    }

    fn signature(&mut self, sym: Sym) -> Type {
        *self.signatures.entry(sym).or_insert_with(|| erasure::marked_signature(sym))
    }

    /// Works from the outside in, so the trees inside still have Scala's types when a tree is looked at.
    fn retype(&mut self, tree: &mut Tree, expected: Option<Type>) -> Result<()> {
        self.replace_intrinsic(tree)?;
        let owner = self.owner;
        self.owner = tree.owner_inside(owner);
        self.assign_type(tree, expected)?;
        self.owner = owner;
        if let Some(expected) = expected.filter(|&expected| expected != tree.ty && !tree.is_empty()) {
            *tree = adapt::to(tree.take(), expected);
            // Unboxing may have added a local.
            if let TreeKind::Block(statements, _) = &*tree.kind
                && let Some(holder) = statements.first().and_then(Tree::defined).filter(|&it| is_unboxing_holder(it))
            {
                holder.set_owner(owner);
            }
        }
        Ok(())
    }

    fn assign_type(&mut self, tree: &mut Tree, expected: Option<Type>) -> Result<()> {
        let (original, span) = (tree.ty, tree.span);
        let own_type = || target().members.branches_keep_their_type.then(|| erasure::marked_result(original));
        tree.ty = match &mut *tree.kind {
            TreeKind::Ident(_) | TreeKind::Select(..) | TreeKind::Apply(..) | TreeKind::TypeApply(..) => {
                return self.reference(tree);
            }
            TreeKind::Empty => Type::none(),
            TreeKind::Literal(value) => Type::constant(*value).without_constant(),
            TreeKind::ClassOf(ty) => {
                *ty = if ty.is_unit() { Type::unit() } else { erasure::boxed(*ty) };
                erasure::boxed(original)
            }
            TreeKind::This(class) => class.type_constructor(),
            TreeKind::Super { class, mix } => mix.or(class.superclass()).map_or(Type::object(), erased_class),
            TreeKind::New => erasure::boxed(original),
            TreeKind::Typed(value)
                if original.is_unit()
                    && value.last_expression().ty.is_nothing()
                    && target().members.branches_keep_their_type =>
            {
                *tree = value.take();
                return self.assign_type(tree, expected);
            }
            TreeKind::Typed(value) if original.is_unit() && target().members.branches_keep_their_type => {
                self.giving(value, Type::unit())?
            }
            TreeKind::Typed(value) => self.giving(value, erasure::marked(original))?,
            TreeKind::Assign(target, value) => {
                self.erase(target)?;
                self.erase_to(value, target.ty)?;
                Type::unit()
            }
            TreeKind::Block(statements, result) => {
                statements.iter_mut().try_for_each(|statement| self.erase(statement))?;
                // What ends in a label, as a match or a loop does, is converted as a whole.
                let ends_in_label = matches!(*result.kind, TreeKind::Label { .. });
                self.retype(result, expected.filter(|_| !ends_in_label))?;
                result.ty
            }
            TreeKind::If(condition, then, otherwise) => {
                self.erase_to(condition, Type::boolean())?;
                let expected = if otherwise.is_empty() { Some(Type::unit()) } else { expected.or_else(own_type) };
                self.branches(&mut [then, otherwise], expected)?
            }
            TreeKind::While { condition, body, .. } => {
                self.erase_to(condition, Type::boolean())?;
                self.erase_to(body, Type::unit())?;
                if condition.is_empty() { Type::nothing() } else { Type::unit() }
            }
            TreeKind::Switch(selector, arms) => {
                self.erase(selector)?;
                self.branches(
                    &mut arms.iter_mut().map(|(_, body)| body).collect::<Vec<_>>(),
                    expected.or_else(own_type),
                )?
            }
            TreeKind::Try { body, catches, finalizer } => {
                self.attempt(body, catches, finalizer, expected.or_else(own_type))?
            }
            TreeKind::Throw(exception) => {
                self.erase_to(exception, Type::known("java.lang.Throwable", &[]))?;
                Type::nothing()
            }
            TreeKind::Return { method, value } => {
                let result = self.signature(*method).result();
                self.erase_to(value, result)?;
                Type::nothing()
            }
            TreeKind::Function(function) => {
                self.erase(&mut function.body)?;
                erasure::boxed(original)
            }
            TreeKind::ArrayValue { element, items } => {
                *element = erasure::boxed(*element);
                items.iter_mut().try_for_each(|item| self.erase_to(item, *element))?;
                Type::array(*element)
            }
            TreeKind::Label { sym, body, .. } => {
                // Where a jump has the type `Nothing`, the label's tree has that of its value.
                let result = Some(self.signature(*sym).result()).filter(|result| !result.is_nothing());
                self.giving(body, result.unwrap_or_else(|| erasure::marked_result(original)))?
            }
            TreeKind::ValDef(sym, value) => {
                let ty = self.signature(*sym);
                self.erase_to(value, ty)?;
                Type::none()
            }
            TreeKind::DefDef(method) => self.method(method)?,
            TreeKind::ClassDef(class, body) => self.class(*class, body, span)?,
            _ => return Err(Diagnostic::bug(span, "a tree that should be gone has reached erasure")),
        };
        Ok(())
    }

    fn giving(&mut self, tree: &mut Tree, ty: Type) -> Result<Type> {
        self.erase_to(tree, ty).map(|()| ty)
    }

    /// With nothing expected of them, branches meet at the nearest class that they share.
    fn branches(&mut self, branches: &mut [&mut Tree], expected: Option<Type>) -> Result<Type> {
        branches.iter_mut().try_for_each(|branch| self.retype(branch, expected))?;
        if target().members.branches_keep_their_type {
            let types = branches.iter().map(|branch| if branch.is_empty() { Type::unit() } else { branch.ty });
            return Ok(types.reduce(erasure::union).unwrap_or_else(Type::nothing));
        }
        Ok(expected.unwrap_or_else(|| {
            let common = adapt::common_type(branches.iter().map(|branch| branch.ty));
            let converted = branches.iter_mut().filter(|branch| !(branch.ty.is_null() && common.is_unit()));
            converted.for_each(|branch| **branch = adapt::to(branch.take(), common));
            common
        }))
    }

    fn attempt(
        &mut self,
        body: &mut Tree,
        catches: &mut [Case],
        finalizer: &mut Tree,
        expected: Option<Type>,
    ) -> Result<Type> {
        catches.iter_mut().for_each(|case| erase_pattern(&mut case.pattern));
        let mut branches: Vec<_> = std::iter::once(body).chain(catches.iter_mut().map(|case| &mut case.body)).collect();
        let ty = self.branches(&mut branches, expected)?;
        self.erase_to(finalizer, Type::unit())?;
        Ok(ty)
    }

    fn method(&mut self, method: &mut DefDef) -> Result<Type> {
        selection::use_target_name(method.sym);
        let signature = self.signature(method.sym);
        let result = if method.sym.is_constructor() { Type::unit() } else { signature.result() };
        self.erase_to(&mut method.body, result)?;
        let params = method.params[0].iter().zip(signature.params());
        let params: Vec<_> = params.map(|(&sym, declared)| Param { sym, ty: declared.ty }).collect();
        method.sym.set_erased(erasure::unmarked(Type::method_with(&params, signature.result())));
        Ok(Type::none())
    }

    fn class(&mut self, class: Sym, body: &mut Vec<Tree>, span: Span) -> Result<Type> {
        body.iter_mut().try_for_each(|member| self.erase(member))?;
        if !class.is_trait() {
            let bridges = self.bridges(class, body, span)?;
            body.extend(bridges);
        }
        Ok(Type::none())
    }
}

fn erased_class(class: Sym) -> Type {
    erasure::boxed(class.type_constructor())
}

fn erase_pattern(pattern: &mut Pattern) {
    pattern.ty = erasure::boxed(pattern.ty);
    if let PatternKind::Typed { tested, .. } = &mut *pattern.kind {
        *tested = erasure::boxed(*tested);
    }
    pattern.subpatterns_mut().iter_mut().for_each(erase_pattern);
}
