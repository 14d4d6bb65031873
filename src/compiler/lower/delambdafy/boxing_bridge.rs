//! Adds an `$adapted` method where a lambda's body and its interface disagree about boxes.
//!
//! The JVM would box and unbox by itself, but by Java's rules: it cannot unbox `null` to 0, make a `BoxedUnit`, or wrap
//! a value class.

use crate::compiler::Span;
use crate::compiler::lower::erased;
use crate::compiler::lower::erasure::converted;
use crate::compiler::symbols::Sym;
use crate::compiler::tree::Tree;
use crate::compiler::types::{Type, TypeKind, erasure};

pub(super) fn if_needed(body: Sym, sam: Sym, span: Span) -> Option<Tree> {
    let (ours, theirs) = (erasure::marked_signature(body), erasure::marked_signature(sam));
    let param_types = || ours.params().iter().zip(theirs.params()).map(|(our, their)| (our.ty, their.ty));
    let result_fits = theirs.result().is_unit() || fits(ours.result(), theirs.result());
    if result_fits && param_types().all(|(our, their)| fits(our, their)) {
        return None;
    }
    let mut params: Vec<_> = body.erased().params().iter().map(|param| (param.sym.name(), param.ty)).collect();
    let captures = params.len() - ours.params().len();
    let declared = param_types().zip(sam.erased().params());
    for (param, ((our, their), declared)) in params[captures..].iter_mut().zip(declared) {
        if !fits(our, their) {
            param.1 = declared.ty;
        }
    }
    let result = if fits(ours.result(), theirs.result()) { body } else { sam }.erased().result();
    let bridge = erased::method(body.owner(), body.name().append("$adapted"), body.flags(), &params, result);

    let mut args = erased::idents(&erased::params(bridge), span);
    for (arg, (our, their)) in
        args[captures..].iter_mut().zip(param_types()).filter(|(_, (our, their))| !fits(*our, *their))
    {
        *arg = converted(arg.take().with_type(their), our);
    }
    let call = erased::call(erased::this(body.owner(), span), body, args);
    let call = if result_fits { call } else { converted(call.with_type(ours.result()), theirs.result()) };
    Some(erased::define(bridge, call, span))
}

/// Whether the JVM can pass from one type to the other with at most a cast.
fn fits(ours: Type, theirs: Type) -> bool {
    let is_reference = |ty: Type| !matches!(ty.kind(), TypeKind::ErasedValue { .. }) && ty.primitive().is_none();
    ours == theirs || is_reference(ours) && is_reference(theirs)
}
