//! Makes the one instance of each static object, when the JVM initializes its class.
//!
//! before: `object O { val x; def <init>() = { super.<init>(); x = 1 } }`
//! after:  `object O { static val MODULE$; static val x; static def <clinit>() = { MODULE$ = new O; x = 1 } }`

use super::constructors::is_constructor_call;
use super::{Phase, erased};
use crate::compiler::diagnostic::Result;
use crate::compiler::symbols::{Flags, Sym, SymKind, target};
use crate::compiler::target::ObjectInit;
use crate::compiler::tree::{DefDef, Tree, TreeKind, Unit};
use crate::compiler::types::Type;

pub(super) const PHASE: Phase = Phase { name: "staticobjects", run, leaves: |_| true };

fn run(unit: &mut Unit) -> Result<()> {
    super::for_each_class(unit, &mut |class, body| {
        if class.is_static_owner() {
            instantiate(class, body);
        }
        Ok(())
    })
}

fn instantiate(class: Sym, body: &mut Vec<Tree>) {
    let span = class.span().unwrap_or_default();
    let Some(constructor) = body.iter_mut().find_map(constructor_statements) else { return };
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
        ObjectInit::InStaticInitializer => {
            let fields = class.decls().into_iter().filter(|member| member.kind() == SymKind::Value);
            fields.for_each(|field| field.add_flags(Flags::STATIC));
            std::iter::once(publish(new)).chain(constructor.drain(after_super..)).collect()
        }
    };
    class.insert(0, instance);
    let initializer = erased::method(class, "<clinit>", Flags::STATIC, &[], Type::unit());
    let initializer = erased::define(initializer, erased::block(statements, Tree::unit(span), span), span);
    body.splice(0..0, [Tree::val_def(instance, Tree::empty(), span), initializer]);
}

fn constructor_statements(member: &mut Tree) -> Option<&mut Vec<Tree>> {
    let TreeKind::DefDef(DefDef { sym, body, .. }) = &mut *member.kind else { return None };
    match &mut *body.kind {
        TreeKind::Block(statements, _) if sym.is_constructor() => Some(statements),
        _ => None,
    }
}
