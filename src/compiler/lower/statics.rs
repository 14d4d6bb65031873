//! Writes each class's static initializer, which is also where a static object's one instance is made.
//!
//! before: `object O { val x; def <init>() = { super.<init>(); x = 1 } }`
//! after:  `object O { static val MODULE$; static val x; static def <clinit>() = { MODULE$ = new O; x = 1 } }`

use super::constructors::is_constructor_call;
use super::{Phase, erased};
use crate::compiler::diagnostic::Result;
use crate::compiler::symbols::{Flags, Sym, SymKind, target};
use crate::compiler::target::{MemberOrder, ObjectInit};
use crate::compiler::tree::{DefDef, Tree, TreeKind, Unit};
use crate::compiler::types::Type;

pub(super) const PHASE: Phase = Phase { name: "statics", run, leaves: fields_have_no_value };

fn run(unit: &mut Unit) -> Result<()> {
    super::for_each_class(unit, &mut |class, body| {
        if target().classes.member_order == MemberOrder::ConstructorFirst {
            order_fields_as_defined(class, body);
        }
        let mut statements: Vec<_> = body.iter_mut().filter_map(take_initializer).collect();
        let access = if statements.is_empty() { Flags::empty() } else { Flags::PRIVATE };
        if class.is_static_owner() {
            statements.extend(instantiate(class, body));
        }
        if !statements.is_empty() {
            add_initializer(class, access, statements, body);
        }
        Ok(())
    })
}

fn add_initializer(class: Sym, access: Flags, statements: Vec<Tree>, body: &mut Vec<Tree>) {
    let span = class.span().unwrap_or_default();
    let initializer = erased::method(class, "<clinit>", Flags::STATIC | access, &[], Type::unit());
    let place = usize::from(body.first().and_then(Tree::defined).is_some_and(Sym::is_constructor));
    let place = if target().classes.member_order == MemberOrder::ConstructorFirst { place } else { 0 };
    body.insert(place, erased::define(initializer, erased::block(statements, Tree::unit(span), span), span));
}

/// Captured variables come first, and then those that the static initializer assigns, unless they have moved here from the companion.
fn order_fields_as_defined(class: Sym, body: &[Tree]) {
    let field = |member: &Tree| match &*member.kind {
        TreeKind::ValDef(field, value) => {
            Some((value.is_empty() || field.annotation("scala.annotation.static").is_some(), *field))
        }
        _ => None,
    };
    let mut fields: Vec<_> = body.iter().filter_map(field).collect();
    let is_captured = |field: Sym| field.flags().contains(Flags::PARAM_ACCESSOR | Flags::ERASED);
    fields.sort_by_key(|&(is_assigned_elsewhere, field)| (!is_captured(field), is_assigned_elsewhere));
    for (_, field) in fields {
        class.remove(field);
        class.enter(field);
    }
}

fn take_initializer(member: &mut Tree) -> Option<Tree> {
    let TreeKind::ValDef(field, value) = &mut *member.kind else { return None };
    (!value.is_empty()).then(|| erased::select(erased::this(field.owner(), member.span), *field).assign(value.take()))
}

/// Adds `MODULE$`, and returns what the static initializer must do.
fn instantiate(class: Sym, body: &mut Vec<Tree>) -> Vec<Tree> {
    let span = class.span().unwrap_or_default();
    let Some(constructor) = body.iter_mut().find_map(constructor_statements) else { return Vec::new() };
    let super_call = constructor.iter().position(|statement| statement.any(&mut is_constructor_call));
    let after_super = super_call.map_or(0, |index| index + 1);

    let instance = erased::value("MODULE$", class, Flags::STATIC, erased::class_type(class));
    let publish = |value| erased::select(erased::this(class, span), instance).assign(value);
    let new = erased::new_object(class, Vec::new(), span);
    let statements = match target().classes.object_init {
        ObjectInit::InConstructor => {
            instance.add_flags(Flags::MUTABLE);
            constructor.insert(after_super, publish(erased::this(class, span)));
            vec![new]
        }
        ObjectInit::InStaticInitializer { lazy_fields_too } => {
            let fields = class.decls().into_iter().filter(|member| member.kind() == SymKind::Value);
            fields.filter(|field| lazy_fields_too || !field.is(Flags::LAZY)).for_each(|it| it.add_flags(Flags::STATIC));
            std::iter::once(publish(new)).chain(constructor.drain(after_super..)).collect()
        }
    };
    class.insert(0, instance);
    body.push(Tree::val_def(instance, Tree::empty(), span));
    statements
}

fn constructor_statements(member: &mut Tree) -> Option<&mut Vec<Tree>> {
    let TreeKind::DefDef(DefDef { sym, body, .. }) = &mut *member.kind else { return None };
    match &mut *body.kind {
        TreeKind::Block(statements, _) if sym.is_constructor() => Some(statements),
        _ => None,
    }
}

fn fields_have_no_value(tree: &Tree) -> bool {
    !matches!(&*tree.kind, TreeKind::ValDef(sym, value) if !sym.is_local() && sym.is(Flags::STATIC) && !value.is_empty())
}
