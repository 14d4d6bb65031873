//! What a pattern may bind and test (specification, section 8.1).

use super::Report;
use super::duplicates::check_distinct;
use super::expressions::check_type_test;
use crate::compiler::tree::{Pattern, PatternKind};

pub(super) fn check(pattern: &Pattern, report: &mut Report) {
    check_parts(pattern, report);
    check_distinct(pattern.variables().into_iter(), report);
}

fn check_parts(pattern: &Pattern, report: &mut Report) {
    match &*pattern.kind {
        PatternKind::Alternatives(_) => {
            for variable in pattern.variables() {
                report.at("illegal-pattern", variable, "a pattern with `|` cannot bind variables");
            }
        }
        PatternKind::Typed { tested, .. } => check_type_test(*tested, pattern.span, report),
        _ => {}
    }
    pattern.subpatterns().iter().for_each(|part| check_parts(part, report));
}
