//! Conditionals, loops, `try` and lists of cases.

use super::{Converter, build};
use crate::compiler::Diagnostic;
use crate::compiler::diagnostic::Result;
use crate::compiler::name::Name;
use crate::compiler::syntax::ast::*;
use crate::compiler::syntax::concrete::Concrete;

impl Converter<'_> {
    pub(super) fn conditional(&mut self, node: &Concrete) -> Result<Expr> {
        let condition = self.condition(node)?;
        let (consequence, alternative) = (self.part(node, "consequence")?, node.child("alternative"));
        if alternative.is_some() && ends_in_open_conditional(consequence) {
            return Err(Diagnostic::unsupported(self.span(node), "an `else` after two `if` without braces"));
        }
        let kind =
            ExprKind::If(condition, self.expression(consequence)?, self.optional(alternative, Self::expression)?);
        Ok(Node::new(kind, self.span(node)))
    }

    fn condition(&mut self, node: &Concrete) -> Result<Expr> {
        match self.part(node, "condition")? {
            condition if condition.rule == "parenthesized_expression" => self.open_expression(condition),
            condition => Err(self.error(condition, "a condition needs parentheses")),
        }
    }

    pub(super) fn while_loop(&mut self, node: &Concrete) -> Result<Expr> {
        let body = self.part(node, "body")?;
        let kind = if node.rule == "do_while_expression" {
            ExprKind::While { body: self.expression(body)?, condition: self.condition(node)?, tests_first: false }
        } else if self.before(body) == "do" {
            return Err(self.error(node, "`while … do` is Scala 3"));
        } else {
            ExprKind::While { condition: self.condition(node)?, body: self.expression(body)?, tests_first: true }
        };
        Ok(Node::new(kind, self.span(node)))
    }

    pub(super) fn cases(&mut self, node: &Concrete) -> Result<Vec<Case>> {
        if node.rule != "case_block" || node.children.is_empty() {
            return Err(self.error(node, "expected `{ case … }`"));
        }
        self.each(&node.children, Self::case)
    }

    fn case(&mut self, node: &Concrete) -> Result<Case> {
        let pattern = self.case_pattern(&node.children[0])?;
        let guard = self.optional(node.child_of_rule("guard"), Self::guard)?;
        let statements = &node.children[1 + usize::from(guard.is_some())..];
        let mut span = self.span(node);
        span.start = statements.first().map_or(span.end, |first| self.span(first).start);
        span.point = span.start.min(span.end - 1);
        Ok(Case { pattern, guard, body: self.block(statements, span)? })
    }

    pub(super) fn guard(&mut self, node: &Concrete) -> Result<Expr> {
        let condition = self.only_child(node)?;
        if condition.child("operator").is_some_and(|operator| self.first(operator).is("match")) {
            return Err(self.error(condition, "a `match` in a guard needs parentheses"));
        }
        self.open_expression(condition)
    }

    pub(super) fn try_expression(&mut self, node: &Concrete) -> Result<Expr> {
        let body = self.expression(self.part(node, "body")?)?;
        let catches = self.optional(node.child_of_rule("catch_clause"), Self::catches)?.unwrap_or_default();
        let clause = node.child_of_rule("finally_clause").filter(|clause| self.first(clause).is("finally"));
        let finalizer = clause.and_then(|clause| clause.children.first());
        let finalizer = self.optional(finalizer, Self::expression)?;
        Ok(Node::new(ExprKind::Try { body, catches, finalizer }, self.span(node)))
    }

    fn catches(&mut self, clause: &Concrete) -> Result<Vec<Case>> {
        if self.tokens[clause.first + 1].is("case") {
            return Err(self.error(clause, "the cases after `catch` need braces"));
        }
        match self.only_child(clause)? {
            cases if cases.rule == "case_block" || cases.rule == "block" && cases.children.is_empty() => {
                self.cases(cases)
            }
            handler => {
                let handler = self.expression(handler)?;
                if self.rules.total_catch_handlers && matches!(*handler.kind, ExprKind::Function(..)) {
                    return Err(Diagnostic::unsupported(handler.span, "a total function after `catch`"));
                }
                Ok(vec![self.handler_case(handler)])
            }
        }
    }

    /// `case x: Throwable => val catchExpr$1 = handler; if (catchExpr$1.isDefinedAt(x)) catchExpr$1(x) else throw x`
    fn handler_case(&mut self, handler: Expr) -> Case {
        let span = handler.span;
        let name = if self.rules.total_catch_handlers { Name::new("x$0") } else { self.fresh.next("x$") };
        let throwable = if self.rules.legacy_constructs {
            Node::new(PatternKind::Typed(build::scala_type("Throwable", span)), span)
        } else {
            build::wildcard(span)
        };
        let pattern = Node::new(PatternKind::Bind(name, throwable), span);
        let thrown = || build::ident(name, span);
        let holder = if self.rules.tuples_are_kept_whole { self.holder() } else { self.fresh.next("catchExpr$") };
        let ask = |method: &str| build::call(build::ident(holder, span), method, vec![thrown()], span);
        let rethrow = Node::new(ExprKind::Throw(thrown()), span);
        let choice = Node::new(ExprKind::If(ask("isDefinedAt"), ask("apply"), Some(rethrow)), span);
        let definition = build::val(build::header(Modifiers::ARTIFACT), holder, None, handler, span);
        build::case(pattern, build::block(vec![definition], choice, span))
    }
}

/// Whether an `else` after this expression would belong to an `if` inside it.
fn ends_in_open_conditional(node: &Concrete) -> bool {
    let tail = node.children.last().filter(|child| child.last == node.last);
    node.rule == "if_expression" && node.child("alternative").is_none() || tail.is_some_and(ends_in_open_conditional)
}
