//! The library's `inline` methods that programs commonly call. Their expansions are written out here; a call of any
//! other is declined.

use super::arguments::Bindings;
use super::boundary;
use crate::compiler::constant::Constant;
use crate::compiler::diagnostic::{Diagnostic, Result};
use crate::compiler::name::{FreshNames, Name};
use crate::compiler::symbols::Sym;
use crate::compiler::tree::{Tree, TreeKind};
use crate::compiler::types::{Type, TypeKind};

const RUNTIME: &str = "scala.runtime.Scala3RunTime";

pub fn expand(call: &Tree, method: Sym, bindings: &mut Bindings, fresh: &mut FreshNames) -> Result<Tree> {
    let (args, span) = (call.arguments(), call.span);
    let fail_if = |condition, failure, args| {
        // Code from the library has a real `else`, which is jumped over.
        let otherwise = Tree::new(TreeKind::Block(Vec::new(), Tree::unit(span)), Type::unit(), span);
        Tree::if_else(condition, Tree::call_static(RUNTIME, failure, args, span), otherwise, Type::unit())
    };
    let mut only_argument = |bindings: &mut Bindings| {
        let param = method.info().params()[0];
        bindings.argument(param.sym, param.ty, args[0].clone(), fresh)?;
        Ok(bindings.value_of(param.sym).expect("it was just bound").clone())
    };
    match (method.owner().full_name(".").as_str(), method.name().as_str(), &args[..]) {
        ("scala.Predef", "summon", [_]) | ("scala.Predef", "runtimeChecked", [_]) => only_argument(bindings),
        ("scala.Predef", "assert", [holds, ..])
            if holds.constant().is_none() && holds.foreseen_value() == Some(Constant::Boolean(true)) =>
        {
            Ok(Tree::block(vec![(*holds).clone().negated()], Tree::unit(span)))
        }
        ("scala.Predef", "assert", [holds, message @ ..]) => {
            Ok(fail_if((*holds).clone().negated(), "assertFailed", message.iter().copied().cloned().collect()))
        }
        ("scala.Predef", "nn", [_]) => {
            let value = only_argument(bindings)?;
            let is_null = value.clone().cast(Type::any()).is_equal_to(Tree::null(span));
            Ok(Tree::block(vec![fail_if(is_null, "nnFail", Vec::new())], value.cast(call.ty)))
        }
        (boundary::OBJECT, "apply", [_]) => boundary::expand(call, bindings.owner),
        ("scala.Tuple", "$times$colon", [_]) => {
            let tail = call.receiver().expect("a member").clone();
            bindings.evaluate(method.owner(), Name::new("Tuple_this"), tail);
            let tail = bindings.value_of(method.owner()).expect("it was just bound").clone();
            let head = only_argument(bindings)?;
            Ok(Tree::call_static("scala.runtime.Tuples", "cons", vec![head, tail], span).cast(call.ty))
        }
        (owner, "constValue", []) if owner.starts_with("scala.compiletime") => match call.ty.dealias().kind() {
            TypeKind::Constant(value) => Ok(Tree::literal(value, span)),
            _ => Err(Diagnostic::unsupported(span, "`constValue` of a type that is not a literal")),
        },
        (owner, "error", [message]) if owner.starts_with("scala.compiletime") => match message.constant() {
            Some(Constant::String(message)) => Err(Diagnostic::error("inline", span, message.to_string())),
            _ => Err(Diagnostic::unsupported(span, "`compiletime.error` with a computed message")),
        },
        _ => Err(Diagnostic::unsupported(span, format!("the library's `inline` method `{}`", method.name().decode()))),
    }
}
