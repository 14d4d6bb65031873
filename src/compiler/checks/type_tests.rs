//! Type tests that have no class behind them.

use super::Report;
use crate::compiler::Span;
use crate::compiler::symbols::{Builtin, target};
use crate::compiler::tree::{Tree, TreeKind};
use crate::compiler::types::Type;

pub(super) fn check(tree: &Tree, report: &mut Report) {
    let TreeKind::TypeApply(function, args) = &*tree.kind else { return };
    // `x.isInstanceOf` with no type at all is inferred, and passes.
    if tree.span == function.span || !function.symbol().is_some_and(|method| method.is_named("scala.Any.isInstanceOf"))
    {
        return;
    }
    let is_primitive = tree.receiver().is_some_and(|value| value.ty.primitive().is_some());
    if is_primitive && args[0].conforms_to(Type::any_ref()) && !target().checks.primitives_are_boxed_for_tests {
        report.error("type-test", tree.span, format!("a primitive value cannot be tested for the class `{}`", args[0]));
    }
    check_type_test(args[0], tree.span, report);
}

pub(super) fn check_type_test(tested: Type, span: Span, report: &mut Report) {
    let is_untestable = matches!(tested.builtin(), Some(Builtin::Nothing | Builtin::Null | Builtin::AnyVal));
    if is_untestable && !tested.dealias().is_singleton() {
        report.error("type-test", span, format!("no value can be tested for the type `{tested}`"));
    }
}
