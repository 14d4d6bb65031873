//! The signatures of classes and objects: members, parents and self types (specification, section 5.1).

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use super::defaults::as_method;
use super::early::{EarlyLocals, as_early};
use super::signatures::method_type;
use super::{Companions, Item, ItemKind};
use crate::compiler::diagnostic::Result;
use crate::compiler::name::Name;
use crate::compiler::symbols::{Builtin, Flags, Sym, SymKind, target};
use crate::compiler::syntax::ast::{
    self, ClassDef, Construction, Header, Modifiers, Node, ObjectDef, Statement, Template, TypeExprKind,
};
use crate::compiler::typer::Mode;
use crate::compiler::typer::calls::Argument;
use crate::compiler::typer::context::Context;
use crate::compiler::typer::sam::without_wildcard_arguments;
use crate::compiler::typer::variables::{Unbounded, force};
use crate::compiler::types::{Type, TypeKind, TypeVar};
use crate::compiler::{Diagnostic, Span};

/// A class between being named and being typed.
pub(in crate::compiler::typer) struct ClassPlan {
    /// An object is held as a class with no parameters.
    pub syntax: Rc<ClassDef>,
    /// Where the type parameters are in scope, but not the members.
    pub outside: Context,
    /// The members that hold the early definitions and the parameters.
    pub fields: RefCell<Vec<Item>>,
    pub early: OnceCell<EarlyLocals>,
    pub members: OnceCell<Vec<Item>>,
    /// What an anonymous class must be, where that can decide its parent.
    pub expected: Cell<Option<Type>>,
}

impl Context {
    pub(super) fn enter_class(&self, def: &Node<ClassDef>, companions: &mut Companions, items: &mut Vec<Item>) {
        let (syntax, span) = (&def.kind, def.span);
        let is_trait_of =
            |test| syntax.header.modifiers.contains(Modifiers::TRAIT) && syntax.template.body.iter().all(test);
        let mut flags = Flags::empty();
        flags.set(Flags::INTERFACE, is_trait_of(is_declaration as fn(&_) -> _) && syntax.params.is_empty());
        flags.set(Flags::NO_INITS, is_trait_of(is_inert));
        let class = self.declare(SymKind::Class, syntax.name, &syntax.header, flags, span);
        companions.add(self.bind(class));
        items.push(self.plan(class, syntax.clone(), span));
        if class.is(Flags::IMPLICIT) && !class.is(Flags::GIVEN) {
            let finality = if target().typing.has_givens { Flags::FINAL } else { class.flags() & Flags::FINAL };
            items.push(self.enter_factory(
                class,
                syntax.name,
                Flags::IMPLICIT | finality | (class.flags() & (Flags::PRIVATE | Flags::PROTECTED | Flags::THIS_ONLY)),
            ));
            if target().typing.implicit_classes_keep_defaults {
                self.enter_default_getters(&as_method(syntax), syntax.name, &mut companions.postponed);
            }
        }
        if needs_companion(syntax) && !companions.objects.contains_key(&syntax.name) {
            items.push(self.enter_synthetic_companion(syntax, span, companions));
        }
    }

    fn enter_synthetic_companion(&self, class: &ClassDef, span: Span, companions: &mut Companions) -> Item {
        let access = class.header.modifiers & (Modifiers::PRIVATE | Modifiers::PROTECTED | Modifiers::THIS);
        let header =
            Header { modifiers: access | Modifiers::SYNTHETIC, within: class.header.within, annotations: Vec::new() };
        self.enter_object(
            &Node::new(ObjectDef { header, name: class.name, template: Template::default() }, span),
            companions,
        )
    }

    /// A value class that extends `AnyVal` under another name shows that it needs a companion only once it has parents.
    pub(in crate::compiler::typer) fn enter_late_companion(&self, class: Sym) -> Option<Item> {
        let plan = self.plan_of(class).filter(|_| class.is_value_class() && class.companion().is_none())?;
        let mut companions = Companions::of(&[]);
        companions.add(class);
        Some(self.enter_synthetic_companion(&plan.syntax, class.span()?, &mut companions))
    }

    pub(super) fn enter_object(&self, def: &Node<ObjectDef>, companions: &mut Companions) -> Item {
        let ObjectDef { header, name, template } = (*def.kind).clone();
        let module = self.bind(self.declare(SymKind::Module, name, &header, Flags::empty(), def.span));
        companions.add(module);
        let syntax = ClassDef {
            header,
            name,
            type_params: Vec::new(),
            constructor: Header::default(),
            params: Vec::new(),
            template,
        };
        self.plan(module.module_class(), Rc::new(syntax), def.span)
    }

    fn plan(&self, class: Sym, syntax: Rc<ClassDef>, span: Span) -> Item {
        let outside = self.with_locals(class);
        class.set_type_params(&outside.enter_type_params(&syntax.type_params));
        let plan = Rc::new(ClassPlan {
            syntax,
            outside,
            fields: RefCell::default(),
            early: OnceCell::new(),
            members: OnceCell::new(),
            expected: Cell::new(None),
        });
        self.shared.classes.borrow_mut().insert(class, plan.clone());
        class.lazily(move |class| plan.outside.looking(|| plan.complete(class, span)));
        self.item(ItemKind::Class(class), span)
    }

    pub(in crate::compiler::typer) fn plan_of(&self, class: Sym) -> Option<Rc<ClassPlan>> {
        self.shared.classes.borrow().get(&class).cloned()
    }
}

impl ClassPlan {
    /// Members are entered first, so that a parent may mention them.
    fn complete(self: &Rc<Self>, class: Sym, span: Span) {
        let template = &self.syntax.template;
        let alias = template.self_def.as_ref().map(|own| own.kind.name).filter(|name| *name != "_");
        let inside = self.outside.with_members(class, alias);
        if !class.is_trait() {
            self.enter_early_members(&inside);
        }
        if !class.is_trait() || !self.syntax.params.is_empty() {
            self.enter_constructor(&inside, span);
        }
        let members = inside.enter_all(&template.body[template.body.iter().map_while(as_early).count()..]);
        let signed = self.parents(class, span).and_then(|parents| {
            class.set_parents(&parents);
            self.sign(class)
        });
        if let Err(error) = signed {
            self.outside.shared.record_failure(class, error);
            class.set_parents(&[Type::any_ref()]);
        }
        let mut members = members
            .into_iter()
            .flat_map(|item| match &item.kind {
                ItemKind::Export(export) => item.context.enter_forwarders(export).unwrap_or_else(|error| {
                    inside.shared.record_failure(class, error);
                    Vec::new()
                }),
                _ => vec![item],
            })
            .collect();
        inside.enter_synthetic_members(self, &mut members, span);
        self.members.get_or_init(|| members);
    }

    fn sign(&self, class: Sym) -> Result<()> {
        class
            .parents()
            .iter()
            .filter_map(|parent| parent.class())
            .filter(|parent| (parent.is(Flags::SEALED) || parent.is_in_block()) && parent.span().is_some())
            .for_each(|parent| parent.add_child(class));
        if let Some(written) = self.syntax.template.self_def.as_ref().and_then(|own| own.kind.ty.as_ref()) {
            let declared = self.outside.proper_type(written)?;
            class.set_self_type(if declared.class() == Some(class) {
                declared
            } else {
                Type::intersection(&[class.own_type(), declared])
            });
        }
        self.outside.annotate(class, &self.syntax.header.annotations)?;
        if let Some(module) = class.module() {
            module.set_annotations(class.annotations());
        }
        Ok(())
    }

    fn enter_constructor(&self, inside: &Context, span: Span) {
        let class = inside.owner;
        let constructor =
            inside.declare(SymKind::Method, Name::new("<init>"), &self.syntax.constructor, Flags::empty(), span);
        for (list, params) in self.syntax.params.iter().enumerate() {
            for param in params {
                self.fields.borrow_mut().push(inside.enter_param_accessor(
                    constructor,
                    param,
                    class.is(Flags::CASE) && list == 0,
                ));
            }
        }
        let syntax = self.syntax.clone();
        class.enter(self.outside.sign_later(constructor, move |outside, constructor| {
            let inner = outside.with_locals(constructor);
            constructor.set_info(method_type(&inner.enter_params(&syntax.params, true)?, class.own_type()));
            outside.shared.method_scopes.borrow_mut().insert(constructor, inner);
            outside.annotate(constructor, &syntax.constructor.annotations)
        }));
    }

    fn parents(&self, class: Sym, span: Span) -> Result<Vec<Type>> {
        let written = &self.syntax.template.parents;
        let mut parents = written.iter().map(|parent| self.parent(class, parent)).collect::<Result<Vec<_>>>()?;
        parents.extend(written.is_empty().then(|| self.expected_parent()).flatten());
        if parents.is_empty() {
            parents = self.outside.parents_of_synthetic_companion(class)?.unwrap_or_else(|| vec![Type::any_ref()]);
        }
        // The first parent is always a class: that of the first trait, if none is written.
        while let Some(first) = parents[0].class().filter(|first| first.is_trait()) {
            let inherited =
                first.parents().first().map_or_else(Type::any_ref, |parent| parent.seen_from(parents[0], first));
            parents.insert(0, if inherited.is_any() { Type::any_ref() } else { inherited });
        }
        if class.is(Flags::CASE) {
            for added in [Type::known("scala.Product", &[]), serializable()] {
                if parents.iter().all(|parent| parent.class() != added.class()) {
                    parents.push(added);
                }
            }
        }
        if parents[0].is_any() && !class.is_trait() {
            return Err(Diagnostic::error("not-a-class", span, "only a trait can extend `Any`"));
        }
        Ok(parents)
    }

    /// `val s: Shape = new { … }` extends `Shape`.
    fn expected_parent(&self) -> Option<Type> {
        let expected =
            self.expected.get().filter(|ty| !ty.has_wildcards() && force(*ty, Unbounded::Greatest))?.solved();
        let class = expected.class().filter(|class| class.builtin().is_none() && !class.is(Flags::FINAL))?;
        Some(without_wildcard_arguments(expected).dealias()).filter(|ty| ty.class() == Some(class))
    }

    fn parent(&self, class: Sym, written: &Construction) -> Result<Type> {
        let span = written.class.span;
        let mut ty = self.outside.type_of_any_kind(&written.class)?;
        let parent = self.outside.class_named_by(ty.applied_to(&Type::references(ty.type_params())), span)?;
        if !parent.has_parents() || parent.linearization().iter().any(|ancestor| !ancestor.has_parents()) {
            return Err(Diagnostic::error("cyclic", span, format!("`{}` inherits from itself", class.name().decode())));
        }
        self.outside.shared.completed(parent)?;
        if parent.builtin() == Some(Builtin::AnyVal)
            && matches!(ty.kind(), TypeKind::Ref { sym, .. } if sym != parent)
            && target().checks.any_val_must_be_spelled_out
        {
            return Err(Diagnostic::error(
                "value-class",
                span,
                "a value class must extend `AnyVal` itself, not an alias of it",
            ));
        }
        if !ty.type_params().is_empty() {
            ty = match class.is_trait() || parent.is_trait() && written.arguments.is_empty() {
                _ if let Some(expected) = self.expected.get().filter(|_| written.arguments.is_empty()) => {
                    let applied = ty.applied_to(&TypeVar::open_for(ty.type_params()));
                    applied.conforms_to(expected);
                    force(applied, Unbounded::Least);
                    applied.solved()
                }
                true => self.outside.proper_type(&written.class)?,
                false => self.infer_parent(class, ty, written)?,
            };
        }
        Ok(if parent.builtin() == Some(Builtin::Object) { ty } else { ty.dealias() })
    }

    /// `class IntBox extends Box(1)` extends `Box[Int]`.
    fn infer_parent(&self, class: Sym, constructor: Type, written: &Construction) -> Result<Type> {
        let span = written.class.span;
        let context = self.outside.method_scope(class.constructors()[0])?;
        let instance = context.blank_instance(constructor, span);
        let lists = Argument::lists(written);
        let call = context.apply_lists(context.constructors(instance, true, span)?, &lists, span)?;
        Ok(context.adapt(call, Mode::Value, Type::wildcard())?.tree.forced().ty)
    }
}

impl Context {
    /// Where a method's parameters are in scope.
    pub(in crate::compiler::typer) fn method_scope(&self, method: Sym) -> Result<Context> {
        self.shared.completed(method)?;
        let scope = self.shared.method_scopes.borrow().get(&method).cloned();
        scope.ok_or_else(|| {
            Diagnostic::error("cyclic", method.span().unwrap_or_default(), "this signature depends on itself")
        })
    }

    fn enter_param_accessor(&self, constructor: Sym, param: &Node<ast::ValDef>, is_case_field: bool) -> Item {
        let is_member = is_case_field || param.kind.header.modifiers.contains(Modifiers::MEMBER);
        let mut flags = Flags::PARAM_ACCESSOR;
        flags.set(Flags::CASE_ACCESSOR, is_case_field);
        flags.set(Flags::PRIVATE | Flags::THIS_ONLY, !is_member);
        let field = self.declare_val(param, flags);
        self.sign_later(field, move |context, field| {
            context.require_signature(constructor, field.span().unwrap_or_default())?;
            let (class, params) = (field.owner(), constructor.info().param_lists().concat());
            let param =
                params.iter().find(|param| param.sym.name() == field.name()).expect("each field has its parameter");
            let ty = if matches!(param.ty.as_passed().kind(), TypeKind::Repeated(_)) {
                param.ty.value_type()
            } else {
                param.ty.as_passed()
            };
            let (from, to): (Vec<_>, Vec<_>) = params
                .iter()
                .filter_map(|param| Some((param.sym, Type::single(Type::this(class), class.term(param.sym.name())?))))
                .unzip();
            field.set_value_type(ty.substitute(&from, &to));
            field.set_annotations(param.sym.annotations());
            Ok(())
        });
        self.item(ItemKind::Val(field, None), param.span)
    }

    fn enter_synthetic_members(&self, plan: &ClassPlan, members: &mut Vec<Item>, span: Span) {
        let class = self.owner;
        let companion =
            class.companion().filter(|_| class.is_module_class()).and_then(|class| Some((class, self.plan_of(class)?)));
        if let Some((companion, plan)) = companion {
            let enter_defaults = |members: &mut Vec<Item>| {
                let mut defaults = Vec::new();
                self.enter_constructor_defaults(&plan.syntax, &mut defaults);
                members.splice(0..0, defaults);
            };
            let case_members_lead = target().typing.case_classes_are_their_own_extractors;
            if case_members_lead {
                enter_defaults(members);
            }
            if companion.is(Flags::CASE) {
                self.enter_case_companion_members(companion, &plan.syntax, members, span);
            }
            if !case_members_lead {
                enter_defaults(members);
            }
        }
        self.enter_bean_accessors(plan, members);
        if class.is(Flags::CASE) && !class.is_module_class() {
            // All that an enum's case has so far is its `ordinal`, which follows `copy`.
            let ordinal = if class.is(Flags::ENUM) { std::mem::take(members) } else { Vec::new() };
            self.enter_copy(&plan.syntax, members, span);
            members.extend(ordinal);
            self.enter_selectors(members, span);
        }
    }
}

/// The trait that marks a class as serializable.
pub(in crate::compiler::typer) fn serializable() -> Type {
    Type::known(target().typing.serializable, &[])
}

fn needs_companion(class: &ClassDef) -> bool {
    let has_default = |params: &ast::ParamLists| params.iter().flatten().any(|param| param.kind.value.is_some());
    let is_constructor_with_default = |statement: &Statement| matches!(statement, Statement::Def(def) if def.kind.name == "<init>" && has_default(&def.kind.params));
    let is_any_val = |parent: &Construction| matches!(*parent.class.kind, TypeExprKind::Ident { name, .. } | TypeExprKind::Select(_, name) if name == "AnyVal");
    class.header.modifiers.contains(Modifiers::CASE)
        || has_default(&class.params)
        || class.template.body.iter().any(is_constructor_with_default)
        || class.template.parents.first().is_some_and(is_any_val)
}

fn is_inert(statement: &Statement) -> bool {
    match statement {
        Statement::Def(def) => !def.kind.header.modifiers.contains(Modifiers::EXTENSION),
        Statement::Class(_) => true,
        Statement::Object(companion) => companion.kind.header.modifiers.contains(Modifiers::SYNTHETIC),
        _ => is_declaration(statement),
    }
}

/// Whether a trait with only such statements is a plain interface.
fn is_declaration(statement: &Statement) -> bool {
    match statement {
        Statement::Import(_) | Statement::Type(_) => true,
        Statement::Def(def) => def.kind.body.is_none() && !def.kind.header.modifiers.contains(Modifiers::EXTENSION),
        Statement::Val(val) => val.kind.value.is_none() && !val.kind.header.modifiers.contains(Modifiers::DEFAULT_INIT),
        _ => false,
    }
}
