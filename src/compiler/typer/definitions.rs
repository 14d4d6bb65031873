//! Types the bodies of definitions that the namer has entered.

use super::calls::Argument;
use super::context::Context;
use super::namer::{ClassPlan, Item, ItemKind, serializable};
use super::{Head, Mode};
use crate::compiler::diagnostic::Result;
use crate::compiler::symbols::{Builtin, Flags, Sym, known_class};
use crate::compiler::syntax::ast::{Expr, ExprKind, Modifiers, Statement};
use crate::compiler::tree::{Tree, TreeKind};
use crate::compiler::types::Type;
use crate::compiler::{Diagnostic, Span};

impl Item {
    pub(super) fn define(&self) -> Result<Tree> {
        let (context, span) = (&self.context, self.span);
        self.symbol().map_or(Ok(()), |sym| context.shared.completed(sym))?;
        match &self.kind {
            ItemKind::Expr(expr) if context.owner.is_class() => {
                context.owned_by(context.owner.statement_owner()).expr(expr, Type::wildcard())
            }
            ItemKind::Expr(expr) => context.expr(expr, Type::wildcard()),
            ItemKind::Import => context.define_import(span),
            ItemKind::Val(sym, value) => Ok(Tree::val_def(*sym, context.owned_by(*sym).body(value.as_ref())?, span)),
            ItemKind::Def(sym, Some(body)) if sym.is_constructor() => {
                Ok(Tree::def_def(*sym, context.auxiliary_constructor(*sym, body)?, span))
            }
            ItemKind::Def(sym, body) => {
                if sym.is(Flags::DEFAULT) && !sym.overridden().is_empty() {
                    sym.add_flags(Flags::OVERRIDE);
                }
                Ok(Tree::def_def(*sym, context.method_scope(*sym)?.body(body.as_ref())?, span))
            }
            ItemKind::Synthetic(sym, body) => Ok(Tree::def_def(*sym, body(*sym), span)),
            ItemKind::Type(sym) => Ok(Tree::new(TreeKind::TypeDef(*sym), Type::none(), span)),
            ItemKind::Class(class) => context.define_class(*class, span),
        }
    }
}

impl Context {
    /// Reports what is wrong with one definition and goes on to the next.
    pub(super) fn define_each(&self, items: &[Item]) -> Vec<Tree> {
        items.iter().filter_map(|item| item.define().map_err(|error| self.shared.report(error)).ok()).collect()
    }

    /// The right-hand side of this context's owner.
    fn body(&self, written: Option<&Expr>) -> Result<Tree> {
        let inferred = self.shared.bodies.borrow_mut().remove(&self.owner);
        match (inferred, written) {
            (Some(tree), _) => Ok(tree),
            (None, Some(written)) => self.expr(written, self.owner.info().final_result()),
            (None, None) => Ok(Tree::empty()),
        }
    }

    fn define_class(&self, class: Sym, span: Span) -> Result<Tree> {
        let plan = self.plan_of(class).expect("the namer has planned it");
        class.type_params().iter().try_for_each(|&param| self.shared.completed(param))?;
        if plan.syntax.template.body.iter().any(|statement| matches!(statement, Statement::Val(val) if val.kind.header.modifiers.contains(Modifiers::EARLY))) {
            return Err(self.unsupported(span, "early definitions"));
        }
        let is_serializable = |class: Sym| class.is_subclass_of(known_class("java.io.Serializable"));
        if class.is_module_class()
            && class.companion().is_some_and(is_serializable)
            && !class.parents().iter().any(|parent| parent.class() == serializable().class())
            && !is_serializable(class)
        {
            class.set_parents(&[class.parents(), &[serializable()]].concat());
        }
        let mut body = plan.fields.borrow().iter().map(Item::define).collect::<Result<Vec<_>>>()?;
        if !class.is_trait() {
            body.push(self.primary_constructor(class, &plan, span)?);
        }
        let members = plan
            .members
            .get()
            .ok_or_else(|| Diagnostic::error("cyclic", span, "this class's parents depend on its own body"))?;
        // Inside an expression an error must reach whoever may have a second plan.
        if class.owners().all(|owner| !owner.is_local()) {
            body.extend(self.define_each(members));
        } else {
            body.extend(members.iter().map(Item::define).collect::<Result<Vec<_>>>()?);
        }
        class.decls().into_iter().for_each(Sym::complete);
        Ok(Tree::class_def(class, body, span))
    }

    fn primary_constructor(&self, class: Sym, plan: &ClassPlan, span: Span) -> Result<Tree> {
        let constructor = class.constructors()[0];
        let context = self.method_scope(constructor)?;
        let parent = class.parents()[0];
        let written = plan.syntax.template.parents.first();
        let lists: Vec<_> =
            written.iter().flat_map(|parent| &parent.arguments).map(|list| Argument::all(list)).collect();
        let place = written.map_or(span, |parent| parent.class.span);
        let is_trait_first =
            class.parents().len() > plan.syntax.template.parents.len() + if class.is(Flags::CASE) { 2 } else { 0 };
        if is_trait_first && lists.iter().any(|list| !list.is_empty()) {
            return Err(Diagnostic::error("trait-arguments", place, "a trait does not take arguments"));
        }
        let parent = if parent.builtin() == Some(Builtin::AnyVal) { Type::object() } else { parent };
        let receiver = Tree::new(TreeKind::Super { class, mix: None }, parent, place);
        let call = context.apply_lists(context.constructors(receiver.into(), true, place)?, &lists, place)?;
        let call = context.adapt(call, Mode::Value, Type::wildcard())?.tree;
        Ok(Tree::def_def(constructor, Tree::block(vec![call], Tree::unit(span)), span))
    }

    /// The arguments of the leading `this(…)` cannot use the object, which does not exist yet.
    fn auxiliary_constructor(&self, constructor: Sym, body: &Expr) -> Result<Tree> {
        let malformed = || {
            Diagnostic::error(
                "misplaced-constructor-call",
                body.span,
                "a constructor must begin by calling an earlier one",
            )
        };
        let ExprKind::Block(statements, result) = &*body.kind else { return Err(malformed()) };
        let Some((Statement::Expr(call), rest)) = statements.split_first() else { return Err(malformed()) };
        let plan = self.plan_of(constructor.owner()).ok_or_else(malformed)?;
        let early = plan.outside.with_locals(constructor);
        constructor.info().param_lists().concat().iter().for_each(|param| _ = early.bind(param.sym));
        let call = early.adapt(early.constructor_call(call)?, Mode::Value, Type::wildcard())?.tree;
        let (_, innermost) = super::calls::split_block(call.clone());
        if innermost.symbol().is_none_or(|called| called.id() >= constructor.id()) {
            return Err(malformed());
        }
        let mut block = self.method_scope(constructor)?.block(rest, result, Mode::Value, Type::unit(), body.span)?.tree;
        if let TreeKind::Block(statements, _) = &mut *block.kind {
            statements.insert(0, call);
        }
        Ok(block)
    }

    fn constructor_call(&self, call: &Expr) -> Result<Head> {
        match &*call.kind {
            ExprKind::Apply(function, args) => {
                self.apply(self.constructor_call(function)?, &Argument::all(args), Type::wildcard(), call.span)
            }
            ExprKind::SelfConstructor => {
                self.constructors(Tree::this(self.owner.owner(), call.span).into(), false, call.span)
            }
            _ => self.head(call, Mode::Value, Type::wildcard()),
        }
    }
}
