//! The `inline` methods of the library that mean something to the compiler itself. The others have bodies in TASTy.

use super::boundary;
use super::expand::type_args;
use crate::compiler::Span;
use crate::compiler::constant::Constant;
use crate::compiler::diagnostic::{Diagnostic, Result};
use crate::compiler::symbols::{Sym, known_class, known_module};
use crate::compiler::tree::Tree;
use crate::compiler::types::Type;

pub fn is_intrinsic(method: Sym) -> bool {
    method.owner().is_named(boundary::OBJECT)
        || method.enclosing_package().is_named("scala.compiletime") && method.name() != "asMatchable"
        || method.enclosing_package().is_named("scala.compiletime.testing")
}

pub fn expand(call: &Tree, method: Sym, owner: Sym, summon: &dyn Fn(Type) -> Result<Tree>) -> Result<Tree> {
    let (span, asked) = (call.span, type_args(call).first().copied().unwrap_or(call.ty));
    let summoned = |ty: Type| summon(ty).inspect(|given| given.give_locals_to(owner));
    match (method.name().as_str(), &call.arguments()[..]) {
        _ if !is_intrinsic(method) => Err(refusal(call, method)),
        ("summonInline", []) => summoned(asked),
        ("summonAll", []) => tuple_of(call, &summoned),
        ("constValue", []) => constant(asked, span),
        ("constValueTuple", []) => tuple_of(call, &|ty| constant(ty, span)),
        ("constValueOpt", []) => Ok(optional_constant(asked, span)),
        ("error", [message]) => match message.foreseen_value() {
            Some(Constant::String(message)) => Err(Diagnostic::error("inline", span, message.to_string())),
            _ => Err(Diagnostic::unsupported(span, "`compiletime.error` with a computed message")),
        },
        _ => Err(refusal(call, method)),
    }
}

fn constant(ty: Type, span: Span) -> Result<Tree> {
    match ty.literal_value() {
        Some(value) => Ok(Tree::literal(value, span)),
        None if ty.class().is_some() && !ty.is_unit() => {
            Err(Diagnostic::error("inline", span, format!("`{ty}` is not a literal type")))
        }
        None => Err(Diagnostic::unsupported(span, "`constValue` of a type that is not a literal")),
    }
}

fn optional_constant(ty: Type, span: Span) -> Tree {
    let Some(value) = ty.literal_value() else { return Tree::ident(known_module("scala.None"), span) };
    let some = known_class("scala.Some");
    Tree::construct(some.applied_to(&[ty]), some.constructors()[0], span).apply(vec![Tree::literal(value, span)])
}

/// A tuple with a value for each element of the call's type.
fn tuple_of(call: &Tree, value: &dyn Fn(Type) -> Result<Tree>) -> Result<Tree> {
    let types = call.ty.tuple_elements().filter(|types| (1..=22).contains(&types.len()));
    let types =
        types.ok_or_else(|| Diagnostic::unsupported(call.span, "making a tuple that is empty or of unknown length"))?;
    let factory = Tree::ident(known_module(&format!("scala.Tuple{}", types.len())), call.span).select_named("apply");
    Ok(factory.apply_types(&types).apply(types.iter().map(|&ty| value(ty)).collect::<Result<_>>()?).ascribed(call.ty))
}

fn refusal(call: &Tree, method: Sym) -> Diagnostic {
    Diagnostic::unsupported(call.span, format!("the library's `inline` method `{}`", method.name().decode()))
}
