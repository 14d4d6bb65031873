//! The `inline` methods of the library that mean something to the compiler itself. The others have bodies in TASTy.

use super::arguments::Bindings;
use super::boundary;
use crate::compiler::constant::Constant;
use crate::compiler::diagnostic::{Diagnostic, Result};
use crate::compiler::symbols::Sym;
use crate::compiler::tree::Tree;

pub fn is_intrinsic(method: Sym) -> bool {
    method.owner().is_named(boundary::OBJECT)
        || method.enclosing_package().is_named("scala.compiletime") && method.name() != "asMatchable"
        || method.enclosing_package().is_named("scala.compiletime.testing")
}

pub fn expand(call: &Tree, method: Sym, bindings: &mut Bindings) -> Result<Tree> {
    let span = call.span;
    match (method.name().as_str(), &call.arguments()[..]) {
        _ if !is_intrinsic(method) => Err(refusal(call, method)),
        ("apply", [_]) => boundary::expand(call, bindings.owner),
        ("constValue", []) => match call.ty.literal_value() {
            Some(value) => Ok(Tree::literal(value, span)),
            None => Err(Diagnostic::unsupported(span, "`constValue` of a type that is not a literal")),
        },
        ("error", [message]) => match message.constant() {
            Some(Constant::String(message)) => Err(Diagnostic::error("inline", span, message.to_string())),
            _ => Err(Diagnostic::unsupported(span, "`compiletime.error` with a computed message")),
        },
        _ => Err(refusal(call, method)),
    }
}

fn refusal(call: &Tree, method: Sym) -> Diagnostic {
    Diagnostic::unsupported(call.span, format!("the library's `inline` method `{}`", method.name().decode()))
}
