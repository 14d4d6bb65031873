//! Types the bodies of definitions that the namer has entered.

use super::calls::Argument;
use super::context::Context;
use super::namer::{ClassPlan, Item, ItemKind, serializable};
use super::{Head, Mode};
use crate::compiler::diagnostic::Result;
use crate::compiler::symbols::{Builtin, Flags, Sym, known_class, target};
use crate::compiler::syntax::ast::{Expr, ExprKind, Modifiers, Statement};
use crate::compiler::tree::{Tree, TreeKind};
use crate::compiler::types::Type;
use crate::compiler::{Diagnostic, Span};

impl Item {
    pub(super) fn define(&self) -> Result<Tree> {
        self.context.looking(|| self.typed())
    }

    fn typed(&self) -> Result<Tree> {
        let (context, span) = (&self.context, self.span);
        self.symbol().map_or(Ok(()), |sym| context.shared.completed(sym))?;
        match &self.kind {
            ItemKind::Expr(expr) if context.owner.is_class() => {
                context.owned_by(context.owner.statement_owner()).statement(expr)
            }
            ItemKind::Expr(expr) => context.statement(expr),
            ItemKind::Export(_) => Err(Diagnostic::error(
                "misplaced-export",
                span,
                "`export` can only stand in a class or at the top level",
            )),
            ItemKind::Import => context.define_import(span),
            ItemKind::Val(sym, value) => Ok(Tree::val_def(*sym, context.owned_by(*sym).body(value.as_ref())?, span)),
            ItemKind::Def(sym, Some(body)) if sym.is_constructor() => {
                Ok(Tree::def_def(*sym, context.auxiliary_constructor(*sym, body)?, span))
            }
            ItemKind::Def(sym, body) => {
                if sym.is(Flags::DEFAULT) && !sym.overridden().is_empty() {
                    sym.add_flags(Flags::OVERRIDE);
                }
                let definition = Tree::def_def(*sym, context.method_scope(*sym)?.body(body.as_ref())?, span);
                if sym.is(Flags::INLINE) {
                    context.remember_inline(&definition);
                }
                Ok(definition)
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
        let define = |item: &Item| item.define().map_err(|error| self.shared.report(error)).ok();
        let mut trees = Vec::new();
        for item in items {
            trees.extend(define(item));
            if let ItemKind::Class(class) = item.kind {
                trees.extend(item.context.enter_late_companion(class).as_ref().and_then(define));
            }
        }
        trees
    }

    /// A method that lacks arguments would become a function, which a statement would only throw away.
    fn statement(&self, expr: &Expr) -> Result<Tree> {
        let tree = self.expr(expr, Type::wildcard())?;
        let is_call = matches!(
            *expr.kind,
            ExprKind::Ident(_) | ExprKind::Select(..) | ExprKind::Apply(..) | ExprKind::TypeApply(..)
        );
        if is_call && matches!(*tree.last_expression().kind, TreeKind::Function(_)) {
            return Err(Diagnostic::error("missing-arguments", expr.span, "this method needs an argument list"));
        }
        Ok(tree)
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
        if class.is_trait() && plan.syntax.template.body.iter().any(|statement| matches!(statement, Statement::Val(val) if val.kind.header.modifiers.contains(Modifiers::EARLY))) {
            return Err(self.unsupported(span, "early definitions in a trait"));
        }
        let is_serializable = |class: Sym| class.is_subclass_of(known_class("java.io.Serializable"));
        if class.is_module_class()
            && !target().typing.case_classes_are_their_own_extractors
            && class.companion().is_some_and(is_serializable)
            && !class.parents().iter().any(|parent| parent.class() == serializable().class())
            && !is_serializable(class)
        {
            class.set_parents(&[class.parents(), &[serializable()]].concat());
        }
        let mut body = plan.fields.borrow().iter().map(Item::define).collect::<Result<Vec<_>>>()?;
        if !class.is_trait() {
            body.push(self.primary_constructor(class, &plan, span)?);
        } else if let Some(&constructor) = class.constructors().first() {
            self.shared.completed(constructor)?;
            body.push(Tree::def_def(constructor, Tree::unit(span), span));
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
        super::namer::place_default_getters(&mut body);
        Ok(Tree::class_def(class, body, span))
    }

    fn primary_constructor(&self, class: Sym, plan: &ClassPlan, span: Span) -> Result<Tree> {
        let constructor = class.constructors()[0];
        let early = plan.early_locals(class)?;
        let context = &early.scope;
        let written = &plan.syntax.template.parents;
        let written_for = |parent: Type| {
            written.iter().find(|written| {
                plan.outside.type_of_any_kind(&written.class).is_ok_and(|ty| ty.class_bound().class() == parent.class())
            })
        };
        let mut calls = early.items.iter().map(Item::define).collect::<Result<Vec<_>>>()?;
        for parent in constructed_parents(class, span)? {
            let own = written_for(parent);
            let place = own.map_or(span, |own| own.class.span);
            let lists: Vec<_> = own.iter().flat_map(|own| Argument::lists(own)).collect();
            let mix = parent.class().filter(|parent| parent.is_trait());
            if class.is(Flags::ENUM) && parent.is_class("java.lang.Enum") {
                calls.push(self.java_enum_call(class, parent, !lists.is_empty(), place)?);
            } else if mix.is_none_or(|mix| takes_arguments(mix) && class.mixins().contains(&mix)) {
                let parent = if parent.builtin() == Some(Builtin::AnyVal) { Type::object() } else { parent };
                let receiver = Tree::new(TreeKind::Super { class, mix }, parent, place);
                let call = context.apply_lists(context.constructors(receiver.into(), true, place)?, &lists, place)?;
                calls.push(context.adapt(call, Mode::Value, Type::wildcard())?.tree);
            } else if lists.iter().any(|list| !list.is_empty()) {
                return Err(trait_arguments(place));
            }
        }
        if let Some(first) = written.first().filter(|first| {
            !target().typing.has_trait_parameters
                && written_for(class.parents()[0]).is_none()
                && first.arguments.iter().any(|list| !list.is_empty())
        }) {
            return Err(trait_arguments(first.class.span));
        }
        Ok(Tree::def_def(constructor, Tree::block(calls, Tree::unit(span)), span))
    }

    /// Lowering supplies the real name and ordinal.
    fn java_enum_call(&self, class: Sym, parent: Type, has_arguments: bool, span: Span) -> Result<Tree> {
        let has_class_case = class.children().iter().any(|case| case.is(Flags::CASE) && !case.is_anonymous_class());
        if has_arguments || has_class_case || !class.is_static() {
            return Err(self.unsupported(span, "this kind of `enum` that extends Java's `Enum`"));
        }
        let receiver = Tree::new(TreeKind::Super { class, mix: None }, parent, span);
        Ok(receiver.call("<init>", vec![Tree::string("", span), Tree::int(0, span)]))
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
            ExprKind::Using(function, args) => {
                self.apply(self.constructor_call(function)?, &Argument::using(args), Type::wildcard(), call.span)
            }
            ExprKind::SelfConstructor => {
                self.constructors(Tree::this(self.owner.owner(), call.span).into(), false, call.span)
            }
            _ => self.head(call, Mode::Value, Type::wildcard()),
        }
    }
}

/// The parents whose constructors a class may call. A trait that only needs givens does not have to be named.
fn constructed_parents(class: Sym, span: Span) -> Result<Vec<Type>> {
    if !target().typing.has_trait_parameters {
        return Ok(vec![class.parents()[0]]);
    }
    let mut parents = class.parents().to_vec();
    let is_indirect = |mixin: &&Sym| class.parents().iter().all(|parent| parent.class() != Some(**mixin));
    for &mixin in class.mixins().iter().filter(|&&mixin| takes_arguments(mixin)).filter(is_indirect) {
        if !mixin.constructors()[0].info().param_lists().concat().iter().all(|param| param.sym.is(Flags::IMPLICIT)) {
            let message =
                format!("this class must extend `{}` itself, to give it its arguments", mixin.name().decode());
            return Err(Diagnostic::error("trait-arguments", span, message));
        }
        parents.extend(class.own_type().base_type(mixin));
    }
    Ok(parents)
}

fn takes_arguments(mixin: Sym) -> bool {
    mixin.constructors().first().is_some_and(|constructor| !constructor.info().param_lists().concat().is_empty())
}

fn trait_arguments(span: Span) -> Diagnostic {
    Diagnostic::error("trait-arguments", span, "this trait does not take arguments here")
}
