//! Well-typed expressions that could not be run: some uses of `super`, and type tests with no class behind them.

use super::{Report, describe, describe_member};
use crate::compiler::Span;
use crate::compiler::symbols::{Builtin, Flags, Sym, target};
use crate::compiler::tree::{Tree, TreeKind};
use crate::compiler::types::Type;

pub(super) fn check(tree: &Tree, report: &mut Report) {
    match &*tree.kind {
        TreeKind::Select(qualifier, member) => {
            if let TreeKind::Super { class, mix } = *qualifier.kind
                && let Some(message) = illegal_super(class, mix, *member)
            {
                report.error("illegal-super", tree.span, message);
            }
        }
        TreeKind::TypeApply(function, args)
            if function.symbol().is_some_and(|method| method.is_named("scala.Any.isInstanceOf")) =>
        {
            let is_primitive = tree.receiver().is_some_and(|value| value.ty.primitive().is_some());
            if is_primitive && args[0].conforms_to(Type::any_ref()) && !target().checks.primitives_are_boxed_for_tests {
                report.error(
                    "type-test",
                    tree.span,
                    format!("a primitive value cannot be tested for the class `{}`", args[0]),
                );
            }
            // `x.isInstanceOf` with no type at all is inferred, and passes.
            if tree.span != function.span {
                check_type_test(args[0], tree.span, report);
            }
        }
        _ => {}
    }
}

fn illegal_super(class: Sym, mix: Option<Sym>, member: Sym) -> Option<String> {
    let is_stacked =
        || member.matching_in(class, Type::this(class)).is_some_and(|own| own.is(Flags::ABSTRACT_OVERRIDE));
    if member.is(Flags::ACCESSOR) && !member.is_setter() || !member.is_method() && !member.is(Flags::JAVA) {
        Some(format!("`super` can select only a method, and not {}", describe(member)))
    } else if member.is(Flags::BUILTIN)
        && member.is(Flags::FINAL)
        && !matches!(member.name().as_str(), "eq" | "ne" | "synchronized")
    {
        Some(format!("{} cannot be called on `super`", describe(member)))
    } else if class.is_trait() && mix.is_some_and(|parent| !parent.is_trait()) {
        Some("a trait cannot name a class in `super[…]`".to_owned())
    } else if member.is(Flags::DEFERRED) && !member.is(Flags::BUILTIN) && (mix.is_some() || !is_stacked()) {
        Some(format!(
            "{} is abstract, so only an `abstract override` of it can call it on `super`",
            describe_member(member)
        ))
    } else {
        None
    }
}

pub(super) fn check_type_test(tested: Type, span: Span, report: &mut Report) {
    let is_untestable = matches!(tested.builtin(), Some(Builtin::Nothing | Builtin::Null | Builtin::AnyVal));
    if is_untestable && !tested.dealias().is_singleton() {
        report.error("type-test", span, format!("no value can be tested for the type `{tested}`"));
    }
}
