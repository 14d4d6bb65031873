//! Values, methods and types outside any class go into an object named after their file.
//!
//! before: `def twice(n: Int) = 2 * n`, in `Maths.scala`
//! after:  `object Maths$package { def twice(n: Int) = 2 * n }`

use super::build;
use crate::compiler::Span;
use crate::compiler::name::Name;
use crate::compiler::syntax::ast::*;

pub(super) fn wrap(statements: Vec<Statement>, file_name: &str) -> Vec<Statement> {
    let aliases: Vec<Name> = statements
        .iter()
        .filter_map(|statement| if let Statement::Type(def) = statement { Some(def.kind.name) } else { None })
        .collect();
    let implicit = Modifiers::IMPLICIT | Modifiers::GIVEN;
    let span_if_loose = |statement: &Statement| match statement {
        Statement::Val(Node { span, .. })
        | Statement::Def(Node { span, .. })
        | Statement::Type(Node { span, .. })
        | Statement::Export(Node { span, .. }) => Some(*span),
        Statement::Class(class) => class.kind.header.modifiers.intersects(implicit).then_some(class.span),
        Statement::Object(object) => (object.kind.header.modifiers.intersects(implicit)
            || aliases.contains(&object.kind.name))
        .then_some(object.span),
        _ => None,
    };
    let Some(first) = statements.iter().find_map(span_if_loose) else { return statements };
    let span = Span { end: statements.iter().rev().find_map(span_if_loose).unwrap_or(first).end, ..first };
    // Each import must reach the definitions after it on both sides.
    let is_import = |statement: &Statement| matches!(statement, Statement::Import(_));
    let body = statements
        .iter()
        .filter(|statement| is_import(statement) || span_if_loose(statement).is_some())
        .cloned()
        .collect();
    let stem = file_name.rsplit_once('.').map_or(file_name, |(stem, _)| stem);
    let (header, name) = (build::header(Modifiers::SYNTHETIC), Name::encode(stem).append("$package"));
    let object = ObjectDef { header, name, template: Template { body, ..Template::default() } };
    let others = statements.iter().filter(|statement| span_if_loose(statement).is_none()).cloned();
    others.chain([Statement::Object(Node::new(object, span))]).collect()
}
