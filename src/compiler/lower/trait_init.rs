//! Gives each trait with any code an `$init$` method, which the class that mixes it in calls.
//!
//! before: `trait T { println() }; class C extends T`
//! after:  `trait T { def $init$() = (); println() }; class C extends T { def <init>() = { super.<init>(); super.$init$() } }`
//!
//! The method is a trait's constructor: [`super::constructors`] moves the trait's statements into it.

use super::{Phase, erased};
use crate::compiler::diagnostic::Result;
use crate::compiler::symbols::{Flags, Sym};
use crate::compiler::tree::{DefDef, Tree, TreeKind, Unit};
use crate::compiler::types::Type;

pub(super) const PHASE: Phase = Phase { name: "traitinit", run, leaves: |_| true };

const NAME: &str = "$init$";

fn run(unit: &mut Unit) -> Result<()> {
    super::for_each_class(unit, &mut |class, body| {
        match primary_constructor(class) {
            Some(init) if class.is_trait() => {
                let span = class.span().unwrap_or_default();
                body.insert(0, erased::define(init, erased::block(Vec::new(), Tree::unit(span), span), span));
            }
            Some(constructor) => {
                let definition = body.iter_mut().find(|member| member.defined() == Some(constructor));
                definition.into_iter().for_each(|definition| call_initializers(class, definition));
            }
            None => {}
        }
        Ok(())
    })
}

/// For a trait, its `$init$`, which is made when first asked for.
pub(super) fn primary_constructor(class: Sym) -> Option<Sym> {
    if !class.is_trait() {
        return class.constructors().first().copied();
    }
    let declare = || erased::method(class, NAME, Flags::empty(), &[], Type::unit());
    class.term(NAME).or_else(|| (!class.is(Flags::INTERFACE) && class.span().is_some()).then(declare))
}

/// A class's constructor or a trait's `$init$`.
pub(super) fn is_initializer(method: Sym) -> bool {
    method.is_constructor() || method.name() == NAME
}

fn call_initializers(class: Sym, constructor: &mut Tree) {
    let TreeKind::DefDef(DefDef { body, .. }) = &mut *constructor.kind else { return };
    let TreeKind::Block(statements, _) = &mut *body.kind else { return };
    let initializers = class.mixins().iter().rev().filter_map(|&mixin| primary_constructor(mixin));
    statements.extend(initializers.map(|init| erased::call(erased::inherited(class, body.span), init, Vec::new())));
}
