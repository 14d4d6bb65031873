//! Gives each trait with any code an `$init$` method, which the class that mixes it in calls.
//!
//! before: `trait T { println() }; class C extends T`
//! after:  `trait T { def $init$() = (); println() }; class C extends T { def <init>() = { super.<init>(); super.$init$() } }`
//!
//! The method is a trait's constructor: [`super::constructors`] moves the trait's statements into it.

use super::{Phase, erased, privacy};
use crate::compiler::diagnostic::Result;
use crate::compiler::symbols::{Flags, Sym, target};
use crate::compiler::tree::{DefDef, Tree, TreeKind, Unit};
use crate::compiler::types::Type;

pub(super) const PHASE: Phase = Phase { name: "traitinit", run, leaves: |_| true };

const NAME: &str = "$init$";

fn run(unit: &mut Unit) -> Result<()> {
    super::for_each_class(unit, &mut |class, body| {
        // A trait's parameters are stored by the class that passes them.
        body.retain(|member| !class.is_trait() || !member.defined().is_some_and(Sym::is_constructor));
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
    let exemption = if target().classes.concrete_traits_initialize { Flags::INTERFACE } else { Flags::NO_INITS };
    class.term(NAME).or_else(|| (!class.is(exemption) && class.span().is_some()).then(declare))
}

/// A class's constructor or a trait's `$init$`.
pub(super) fn is_initializer(method: Sym) -> bool {
    method.is_constructor() || method.name() == NAME
}

fn call_initializers(class: Sym, constructor: &mut Tree) {
    let TreeKind::DefDef(DefDef { body, .. }) = &mut *constructor.kind else { return };
    let TreeKind::Block(statements, _) = &mut *body.kind else { return };
    let mut trait_calls: Vec<_> = statements.extract_if(.., |call| constructed_trait(call).is_some()).collect();
    for &mixin in class.mixins().iter().rev() {
        let calls = trait_calls.extract_if(.., |call| constructed_trait(call) == Some(mixin));
        statements.extend(calls.map(|call| store_arguments(class, mixin, call)));
        let init = primary_constructor(mixin);
        statements.extend(init.map(|init| erased::call(erased::inherited(class, body.span), init, Vec::new())));
    }
}

/// The `T` of `super[T].<init>(…)`, which may follow the locals of named arguments.
fn constructed_trait(call: &Tree) -> Option<Sym> {
    match &*call.kind {
        TreeKind::Block(_, call) => constructed_trait(call),
        _ => Some(call.symbol().filter(|sym| sym.is_constructor())?.owner()).filter(|owner| owner.is_trait()),
    }
}

fn store_arguments(class: Sym, mixin: Sym, call: Tree) -> Tree {
    let span = call.span;
    match *call.kind {
        TreeKind::Block(locals, call) => erased::block(locals, store_arguments(class, mixin, call), span),
        TreeKind::Apply(_, args) => {
            // An outer instance is not a parameter that the author wrote.
            let getters = mixin.param_accessors();
            let written = args.len().saturating_sub(getters.len());
            let stores =
                getters.into_iter().zip(args.into_iter().skip(written)).map(
                    |(getter, arg)| match privacy::field_named(class, getter.name())
                        .filter(|field| field.is(Flags::MIXED_IN))
                    {
                        Some(field) => erased::select(erased::this(class, span), field).assign(arg),
                        None => arg,
                    },
                );
            erased::block(stores.collect(), Tree::unit(span), span)
        }
        _ => call,
    }
}
