//! Gathers a class's initializers and statements into its primary constructor.
//!
//! before: `class C(a: Int, b: Int) { val sum = a + b; def f = b }`
//! after:  `class C { val b; val sum; def f = b; def <init>(a: Int, b: Int) = { this.b = b; super.<init>(); sum = a + b } }`

mod delayed_init;
mod omission;
mod parameters;
mod private_values;

pub(super) use delayed_init::delays_initialization;
use rustc_hash::FxHashSet;

use super::accessors::constant_of;
use super::trait_init::primary_constructor;
use super::{Phase, erased};
use crate::compiler::diagnostic::Result;
use crate::compiler::name::FreshNames;
use crate::compiler::symbols::{Flags, Sym, target};
use crate::compiler::target::{Fence, Lifting, MemberOrder};
use crate::compiler::tree::{DefDef, Tree, TreeKind, Unit};
use parameters::Parameters;

pub(super) const EARLY_PHASE: Phase =
    Phase { name: "earlyconstructors", run: |unit| run_if(Lifting::AfterConstructors, unit), leaves: |_| true };

pub(super) const PHASE: Phase =
    Phase { name: "constructors", run: |unit| run_if(Lifting::BeforeConstructors, unit), leaves: classes_only_declare };

fn run_if(lifting: Lifting, unit: &mut Unit) -> Result<()> {
    let mut gather = |tree: &mut Tree| {
        if let TreeKind::ClassDef(class, body) = &mut *tree.kind
            && let Some(parts) = Parts::take(*class, body)
        {
            *body = parts.assemble(&mut unit.fresh);
        }
    };
    if target().classes.lifting == lifting {
        unit.trees.iter_mut().for_each(|class| class.rewrite(&mut gather));
    }
    Ok(())
}

/// `super.<init>(…)` or `this.<init>(…)`.
pub(super) fn is_constructor_call(tree: &Tree) -> bool {
    tree.calls("<init>") && tree.receiver().is_some_and(|receiver| !matches!(*receiver.kind, TreeKind::New))
}

/// A class's body, sorted by where each part goes.
struct Parts {
    class: Sym,
    constructor: Sym,
    primary: Tree,
    members: Vec<Tree>,
    /// What runs after the parents' constructors.
    statements: Vec<Tree>,
    /// The private fields that only the constructor uses, if the target looks for them.
    needless: FxHashSet<Sym>,
}

impl Parts {
    fn take(class: Sym, body: &mut Vec<Tree>) -> Option<Self> {
        let constructor = primary_constructor(class)?;
        let needless = match target().classes.demotes_private_values {
            true => private_values::needless_fields(class, body),
            false => FxHashSet::default(),
        };
        let primary = body.remove(body.iter().position(|member| member.defined() == Some(constructor))?);
        let mut parts = Self { class, constructor, primary, members: Vec::new(), statements: Vec::new(), needless };
        body.drain(..).for_each(|member| parts.sort(member));
        Some(parts)
    }

    fn sort(&mut self, mut member: Tree) {
        match &mut *member.kind {
            TreeKind::Empty => {}
            TreeKind::ValDef(field, value) if self.needless.contains(field) => {
                self.demote(*field, value.take(), member)
            }
            TreeKind::ValDef(field, value) if !value.is_empty() && !has_static_initializer(*field) => {
                let target = erased::select(erased::this(self.class, member.span), *field);
                self.add_statement(target.assign(value.take()));
                self.members.push(member);
            }
            TreeKind::ClassDef(object, _) if target().classes.objects_have_fields && object.is_static_owner() => {
                self.members.extend([field_for_object(*object), member]);
            }
            TreeKind::DefDef(_) | TreeKind::ValDef(..) | TreeKind::ClassDef(..) => self.members.push(member),
            _ => self.add_statement(member),
        }
    }

    fn add_statement(&mut self, statement: Tree) {
        if target().classes.lifting == Lifting::AfterConstructors {
            statement.give_locals_to(self.constructor);
        }
        self.statements.push(statement);
    }

    /// In a field that becomes a local, even a lambda inside another local is named after the constructor.
    fn adopt_methods(&self, tree: &Tree) {
        match &*tree.kind {
            TreeKind::DefDef(method) => method.sym.set_owner(self.constructor),
            TreeKind::ClassDef(..) => {}
            _ => tree.for_each_child(&mut |child| self.adopt_methods(child)),
        }
    }

    /// A parameter needs no local, and nor does a `Unit` that is never set.
    fn demote(&mut self, field: Sym, value: Tree, Tree { span, .. }: Tree) {
        self.class.remove(field);
        if !field.is(Flags::PARAM_ACCESSOR) && (!value.is_empty() || field.is(Flags::MUTABLE)) {
            field.set_owner(self.constructor);
            value.give_locals_to(self.constructor);
            self.adopt_methods(&value);
            let value = if value.is_empty() { Tree::zero(field.erased(), span) } else { value };
            self.statements.push(Tree::val_def(field, value, span));
        }
    }

    fn assemble(self, fresh: &mut FreshNames) -> Vec<Tree> {
        let Self { class, constructor, mut primary, mut members, mut statements, needless } = self;
        let TreeKind::DefDef(DefDef { params, body, .. }) = &mut *primary.kind else { return members };
        let parameters = Parameters { class, params: params.concat() };
        let mut needs_fence = assigns_fields_late(class, &members);
        if !delays_initialization(class) {
            statements.iter_mut().chain([&mut *body]).for_each(|statement| parameters.read_directly(statement));
            if target().classes.demotes_private_values {
                statements.iter_mut().for_each(|statement| private_values::use_locals(statement, &needless));
            } else if omission::drop_unused(class, &mut members, &statements)
                && class.is_local()
                && !statements.iter().chain([&*body]).any(parameters::mentions_outer)
            {
                constructor.add_flags(Flags::IGNORES_OUTER);
            }
        } else if let Some(first) = statements.iter().position(delayed_init::is_delayed) {
            let delayed = statements.split_off(first);
            needs_fence |= delayed_init::unfreeze_fields(&delayed);
            statements.push(delayed_init::defer(class, delayed, &mut members, fresh));
        }
        if needs_fence && target().classes.fence != Fence::Never {
            let statics = erased::library_object("scala.runtime.Statics", body.span);
            statements.push(erased::call_named(statics, "releaseFence", Vec::new()));
        }
        if let TreeKind::Block(own_statements, _) = &mut *body.kind {
            parameters::store_early_definitions(class, own_statements, &members);
            own_statements.splice(0..0, parameters.stores(&members));
            own_statements.append(&mut statements);
        }
        in_order(primary, members)
    }
}

fn in_order(primary: Tree, mut members: Vec<Tree>) -> Vec<Tree> {
    members.insert(0, primary);
    if target().classes.member_order == MemberOrder::ConstructorsLast {
        members.sort_by_key(|member| member.defined().is_some_and(super::trait_init::is_initializer));
    }
    members
}

/// The cases of an enum are static too, but are made in their turn, by their object's constructor.
fn has_static_initializer(field: Sym) -> bool {
    field.is(Flags::STATIC) && !(field.is(Flags::ENUM) && field.owner().is_module_class())
}

/// Nothing ever assigns this field.
fn field_for_object(object: Sym) -> Tree {
    let flags = Flags::STATIC | (object.module().unwrap_or(object).flags() & Flags::PRIVATE);
    let field = erased::value(object.name(), object.owner(), flags, erased::class_type(object));
    Tree::val_def(object.owner().enter(field), Tree::empty(), object.span().unwrap_or_default())
}

/// Whether a trait's setter assigns one of the class's `val`s, which then cannot be a final field.
fn assigns_fields_late(class: Sym, members: &[Tree]) -> bool {
    let counts_overrides = target().classes.fence == Fence::Always;
    let stores_for_trait = |member: &Tree| {
        let getter =
            member.defined().and_then(|setter| setter.name().as_str().split_once("$_setter_$")?.1.strip_suffix("_$eq"));
        getter.is_some_and(|getter| {
            class.decls_named(getter.into()).iter().any(|own| {
                own.is(Flags::MIXED_IN)
                    || counts_overrides
                        && own.is(Flags::STABLE)
                        && !own.is(Flags::PARAM_ACCESSOR)
                        && constant_of(*own).is_none()
            })
        })
    };
    let captures = |mixin: &Sym| mixin.is_local() && mixin.param_accessors().iter().any(|it| it.is(Flags::ERASED));
    let is_exempt = class.is_trait() || class.is_static_owner() && target().classes.fence != Fence::Always;
    !is_exempt && (members.iter().any(stores_for_trait) || class.mixins().iter().any(captures))
}

fn classes_only_declare(tree: &Tree) -> bool {
    let only_declares = |member: &Tree| match &*member.kind {
        TreeKind::ValDef(field, value) => value.is_empty() || has_static_initializer(*field),
        _ => member.defined().is_some(),
    };
    !matches!(&*tree.kind, TreeKind::ClassDef(_, members) if !members.iter().all(only_declares))
}
