//! Names that look like values and are not.

use super::Report;
use crate::compiler::symbols::{Builtin, Flags};
use crate::compiler::tree::{Tree, TreeKind};

const CODE: &str = "not-a-value";
const COMPILE_TIME_ONLY: &str = "scala.annotation.compileTimeOnly";

pub(super) fn check(tree: &Tree, report: &mut Report) {
    match &*tree.kind {
        TreeKind::Ident(sym)
            if sym.is_module() && sym.is_named("scala.Unit") && sym.annotation(COMPILE_TIME_ONLY).is_some() =>
        {
            report.error(CODE, tree.span, "`Unit` is a type, and its one value is written `()`");
        }
        TreeKind::Select(qualifier, member)
            if matches!(member.owner().builtin(), Some(Builtin::Any | Builtin::Object)) =>
        {
            if let Some(class) = qualifier.symbol().filter(|sym| sym.is_module() && sym.is(Flags::JAVA)) {
                report.error(
                    CODE,
                    qualifier.span,
                    format!("the Java class `{}` is not a value", class.name().decode()),
                );
            }
        }
        TreeKind::Select(_, member) if member.is(Flags::BEAN) && member.overridden().is_empty() => {
            report.error(
                "not-a-member",
                tree.span,
                format!("`{}` comes from `@BeanProperty`, and only Java can call it", member.name()),
            );
        }
        _ => {}
    }
}
