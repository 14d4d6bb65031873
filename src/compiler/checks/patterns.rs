//! What a pattern may test, and when it must match (specification, section 8.1).

use super::Report;

use super::type_tests::check_type_test;
use crate::compiler::diagnostic::Diagnostic;
use crate::compiler::symbols::{Builtin, Flags, target};
use crate::compiler::tree::{Case, Function, Match, Pattern, PatternKind, Tree, TreeKind};
use crate::compiler::types::{Type, TypeKind};

pub(super) fn check(pattern: &Pattern, report: &mut Report) {
    if let PatternKind::Typed { tested, .. } = *pattern.kind {
        check_type_test(tested, pattern.span, report);
        if tested.builtin() == Some(Builtin::Singleton) && target().checks.declines_accidents {
            report.errors.push(Diagnostic::unsupported(pattern.span, "a test for `Singleton`"));
        }
    }
    if matches!(&*pattern.kind, PatternKind::Extractor { args, .. } if args.len() > 22)
        && target().checks.extractors_have_22_parts
    {
        report.error("pattern-count", pattern.span, "an extractor's pattern can have at most 22 parts");
    }
    let is_default = |tree: &Tree| tree.symbol().is_some_and(|getter| getter.is_method() && getter.is(Flags::DEFAULT));
    if matches!(&*pattern.kind, PatternKind::Extractor { call, .. } if call.arguments().into_iter().any(is_default))
        && target().typing.has_givens
    {
        report.errors.push(Diagnostic::unsupported(pattern.span, "a default argument of an extractor"));
    }
    pattern.subpatterns().iter().for_each(|part| check(part, report));
}

/// Some targets let what a pattern shows of a type leak out of its case. That changes the code, in ways that we do not follow.
pub(super) fn decline_leaks(scrutinee: Type, case: &Case, report: &mut Report) {
    let is_unknown = |ty: &Type| ty.symbol().is_some_and(|it| it.is_abstract_type() && it.is_local());
    let pattern = if let PatternKind::Bind(_, inner) = &*case.pattern.kind { inner } else { &case.pattern };
    let construct = match &*pattern.kind {
        PatternKind::Extractor { scrutinee: input, call, .. } => {
            match scrutinee.class().map(|class| input.info().base_type(class)) {
                Some(Some(base)) => base
                    .args()
                    .iter()
                    .zip(scrutinee.args())
                    .any(|(own, theirs)| own.is_closed() && is_unknown(theirs))
                    .then_some("an extractor that fixes a type parameter of the scrutinee"),
                _ => (is_generic(call) && are_unrelated(scrutinee, input.info()))
                    .then_some("a generic extractor that can never match"),
            }
        }

        PatternKind::Typed { tested, .. } => {
            let is_refined = matches!(scrutinee.plain().kind(), TypeKind::Refined { members: [_, ..], .. });
            (tested.is_singleton() && is_refined && !tested.conforms_to(scrutinee))
                .then_some("a singleton pattern for a refined type")
        }
        _ => None,
    };
    report.errors.extend(construct.map(|construct| Diagnostic::unsupported(pattern.span, construct)));
}

fn is_generic(call: &Tree) -> bool {
    call.symbol().is_some_and(|method| !method.type_params().is_empty())
}

/// Two classes, not traits, of which neither extends the other.
fn are_unrelated(first: Type, second: Type) -> bool {
    first.class().zip(second.class()).is_some_and(|(first, second)| {
        !first.is_trait() && !second.is_trait() && !first.is_subclass_of(second) && !second.is_subclass_of(first)
    })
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
