//! Finds the class parameters that need no field, because a superclass keeps the same value in a `val`.
//!
//! In `class B(x: Int) extends A(x)`, where `A(val y: Int)`, reading `x` is calling `super.y`.

use crate::compiler::Span;
use crate::compiler::lower::declare;
use crate::compiler::symbols::{Flags, Sym, permanently, target};
use crate::compiler::tree::{DefDef, Tree, TreeKind, Unit};
use crate::compiler::types::TypeKind;

pub(super) fn record(unit: &Unit) {
    let mut constructors = Vec::new();
    for tree in &unit.trees {
        tree.walk(&mut |tree| match &*tree.kind {
            TreeKind::DefDef(method) if method.sym.is_primary_constructor() => constructors.push(method),
            _ => {}
        });
    }
    constructors.sort_by_key(|constructor| constructor.sym.owner().linearization().len());
    permanently(|| constructors.into_iter().for_each(|constructor| _ = record_class(constructor)));
}

/// `super.y`, if `holder` only repeats `y`.
pub(in crate::compiler::lower) fn inherited_value(class: Sym, holder: Sym, span: Span) -> Option<Tree> {
    Some(declare::inherited(class, None, span).select(holder.alias()?))
}

fn record_class(constructor: &DefDef) -> Option<()> {
    let TreeKind::Block(statements, _) = &*constructor.body.kind else { return None };
    let call = statements.first()?;
    let inherited = call.symbol().filter(|callee| callee.is_primary_constructor() && !callee.is(Flags::JAVA))?;
    let params = inherited.info().param_lists().concat();
    for (param, arg) in params.iter().zip(call.arguments()) {
        if let TreeKind::Ident(passed) = *arg.kind
            && constructor.params.iter().flatten().any(|&own| own == passed)
            && !matches!(param.ty.kind(), TypeKind::Repeated(_))
            && let Some(alias) = keeper(inherited.owner(), param.sym)
            && alias.within().is_none_or(|boundary| alias.is(Flags::PROTECTED) || constructor.sym.is_inside(boundary))
            && let Some(own) = constant_holder(constructor.sym.owner(), passed)
            && (!target().members.forwards_only_namesakes
                || own.is(Flags::PRIVATE) && passed.name() == param.sym.name())
        {
            own.set_alias(alias);
        }
    }
    Some(())
}

/// The `val` through which subclasses can read a parameter of `class`.
fn keeper(class: Sym, param: Sym) -> Option<Sym> {
    let holder = constant_holder(class, param)?;
    let keeper = holder.alias().or(holder.is_method().then_some(holder))?;
    let mut namesakes = class.linearization().iter().flat_map(|ancestor| ancestor.decls_named(keeper.name()));
    namesakes.find(|member| member.is_term() && !member.is(Flags::PRIVATE)).filter(|&visible| visible == keeper)
}

fn constant_holder(class: Sym, param: Sym) -> Option<Sym> {
    let holder = class.decls_named(param.name()).into_iter().find(|member| member.is(Flags::PARAM_ACCESSOR))?;
    holder.is_stable().then_some(holder)
}
