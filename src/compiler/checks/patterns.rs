//! What a pattern may test, and when it must match (specification, section 8.1).

use super::Report;

use super::type_tests::check_type_test;
use crate::compiler::symbols::Flags;
use crate::compiler::tree::{Function, Match, Pattern, PatternKind, TreeKind};
use crate::compiler::types::Type;

pub(super) fn check(pattern: &Pattern, report: &mut Report) {
    if let PatternKind::Typed { tested, .. } = *pattern.kind {
        check_type_test(tested, pattern.span, report);
    }
    pattern.subpatterns().iter().for_each(|part| check(part, report));
}

/// In Scala 3, a generator without `case` must match every element.
pub(super) fn check_generator(function: &Function, report: &mut Report) {
    if let ([element], TreeKind::Match(Match { cases, .. })) = (&function.params[..], &*function.body.kind)
        && element.is(Flags::IRREFUTABLE)
        && let Some(case) = cases.iter().find(|case| !is_irrefutable(&case.pattern, element.info()))
    {
        let error = report.error(
            "refutable-pattern",
            case.pattern.span,
            format!("this pattern does not match every `{}`", element.info()),
        );
        error.hint = Some("write `case` before it to skip the elements that do not match".to_owned());
    }
}

fn is_irrefutable(pattern: &Pattern, scrutinee: Type) -> bool {
    match &*pattern.kind {
        PatternKind::Wildcard | PatternKind::Rest => true,
        PatternKind::Bind(_, inner) => is_irrefutable(inner, scrutinee),
        PatternKind::Typed { tested, .. } => scrutinee.conforms_to(*tested),
        PatternKind::Value(value) => scrutinee.is_unit() || scrutinee.conforms_to(value.ty),
        PatternKind::Constructor { class, fields, args } => {
            scrutinee.derives_from(*class) && args.iter().zip(fields).all(|(arg, &field)| is_irrefutable(arg, field))
        }
        PatternKind::Extractor { call, scrutinee: input, .. } => {
            let may_fail = call.ty.is_class("scala.Option") || call.ty == Type::boolean();
            scrutinee.conforms_to(input.info()) && !may_fail
        }
        PatternKind::Alternatives(options) => options.iter().any(|option| is_irrefutable(option, scrutinee)),
    }
}
