//! Hands the body of a `DelayedInit`, such as an `App`, to its `delayedInit` method.
//!
//! before: `object M extends App { println() }`
//! after:  `object M { def delayedEndpoint$M$1() = println(); def <init>() = delayedInit(new delayedInit$body(this)) }`

use super::parameters::store_field;
use crate::compiler::Span;
use crate::compiler::lower::{erased, privacy};
use crate::compiler::name::{FreshNames, Name};
use crate::compiler::symbols::{Flags, Sym, SymKind, known_class, target};
use crate::compiler::tree::{Tree, TreeKind};
use crate::compiler::types::Type;

const GENERATED: Flags = Flags::FINAL.union(Flags::SYNTHETIC);

pub(in crate::compiler::lower) fn delays_initialization(class: Sym) -> bool {
    target().classes.delays_initialization
        && !class.is_trait()
        && class.linearization().iter().any(|ancestor| ancestor.is_named("scala.DelayedInit"))
}

/// Some targets take a `new` at the start of the body for the call of the parent's constructor.
pub(super) fn is_delayed(statement: &Tree) -> bool {
    !(target().classes.leading_instantiations_run_at_once && statement.last_expression().calls("<init>"))
}

/// Only a constructor may assign a final field. Says whether any field is assigned.
pub(super) fn unfreeze_fields(statements: &[Tree]) -> bool {
    let assigned = statements.iter().filter_map(|statement| match &*statement.kind {
        TreeKind::Assign(target, _) => target.symbol(),
        _ => None,
    });
    assigned.inspect(|field| field.add_flags(Flags::MUTABLE)).count() > 0
}

/// Moves `statements` into a new member, and returns the call that takes their place.
pub(super) fn defer(class: Sym, statements: Vec<Tree>, members: &mut Vec<Tree>, fresh: &mut FreshNames) -> Tree {
    let span = class.span().unwrap_or_default();
    let name = fresh.next(&format!("delayedEndpoint${}$", privacy::qualified_name(class)));
    let endpoint = erased::method(class, name, GENERATED, &[], Type::unit());
    members.push(erased::define(endpoint, erased::block(statements, Tree::unit(span), span), span));

    let closure = class.enter(Sym::new(SymKind::Class, "delayedInit$body", class, GENERATED).at(span));
    closure.set_type_params(&[]);
    closure.set_parents(&[erased::class_type(known_class("scala.runtime.AbstractFunction0"))]);
    members.push(Tree::class_def(closure, closure_members(closure, endpoint, span), span));

    let body = erased::new_object(closure, vec![erased::this(class, span)], span);
    let hooks = Type::this(class).members("delayedInit").into_iter();
    let mut hooks =
        hooks.filter(|hook| hook.info().params().iter().map(|param| param.ty).eq([Type::by_name(Type::unit())]));
    let hook = hooks.next().or_else(|| known_class("scala.DelayedInit").term("delayedInit"));
    erased::call(erased::this(class, span), hook.expect("DelayedInit declares it"), vec![body])
}

fn closure_members(closure: Sym, endpoint: Sym, span: Span) -> Vec<Tree> {
    let this = || erased::this(closure, span);
    let (outer, outer_type) = (Name::new("$outer"), erased::class_type(endpoint.owner()));
    let field_flags = Flags::PARAM_ACCESSOR | Flags::PRIVATE | Flags::THIS_ONLY;
    let field = closure.enter(erased::value(outer, closure, field_flags, outer_type));

    let apply = erased::method(closure, "apply", Flags::FINAL, &[], Type::object());
    let run = erased::call(erased::select(this(), field), endpoint, Vec::new());

    let constructor = erased::method(closure, "<init>", Flags::empty(), &[(outer, outer_type)], this().ty);
    let store = store_field(this(), field, erased::ident(erased::params(constructor)[0], span));
    let parent_constructor = closure.superclass().expect("its parent was just set").constructors()[0];
    let super_call = erased::call(erased::inherited(closure, span), parent_constructor, Vec::new());
    vec![
        Tree::val_def(field, Tree::empty(), span),
        erased::define(apply, erased::block(vec![run], erased::boxed_unit(span), span), span),
        erased::define(constructor, erased::block(vec![store, super_call], Tree::unit(span), span), span),
    ]
}
