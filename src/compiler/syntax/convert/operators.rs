//! Groups flat chains of operators, and turns operations into calls.
//!
//! before: `a + b * c :: d`
//! after:  `{ val rassoc$1 = a.+(b.*(c)); d.::(rassoc$1) }`

use super::expressions::named_argument;
use super::{Converter, build};
use crate::compiler::diagnostic::Result;
use crate::compiler::syntax::ast::*;
use crate::compiler::syntax::concrete::{Concrete, refusal, unexpected};
use crate::compiler::syntax::syntax_error;
use crate::compiler::syntax::token::{Token, precedence};
use crate::compiler::{Diagnostic, Span};

/// Operands with the operators between them, as they were written.
pub(super) fn flatten<'n>(node: &'n Concrete, rule: &str) -> Vec<&'n Concrete> {
    let (mut chain, mut pending) = (Vec::new(), vec![node]);
    while let Some(node) = pending.pop() {
        if node.rule == rule { pending.extend(node.children.iter().rev()) } else { chain.push(node) }
    }
    chain
}

/// Something with an operator on either side: parentheses mean a tuple on the left, and arguments on the right.
pub(super) enum Operand<T> {
    Plain(T),
    Parenthesized(Vec<T>, Span),
}

/// The rules by which one kind of chain is grouped.
pub(super) struct Grammar<'a, T> {
    pub precedence: fn(&str) -> u8,
    pub operand: fn(&mut Converter<'a>, &Concrete) -> Result<T>,
    pub combine: fn(&mut Converter<'a>, T, usize, Option<&Concrete>, T) -> Result<T>,
}

struct Pending<'n, T> {
    left: T,
    operator: usize,
    type_arguments: Option<&'n Concrete>,
}

fn is_right_associative(operator: &Token) -> bool {
    operator.text.ends_with(':')
}

impl<'a> Converter<'a> {
    /// Dijkstra's shunting yard, which combines operands at the same moments as scalac does.
    pub(super) fn associate<T>(&mut self, chain: &[&Concrete], grammar: &Grammar<'a, T>) -> Result<T> {
        let mut stack: Vec<Pending<T>> = Vec::new();
        let mut right = (grammar.operand)(self, chain[0])?;
        let mut rest = &chain[1..];
        loop {
            let next = rest.first().map(|operator| self.first(operator));
            while let Some(top) = stack.pop() {
                if !self.binds_first(top.operator, next, grammar.precedence)? {
                    stack.push(top);
                    break;
                }
                right = (grammar.combine)(self, top.left, top.operator, top.type_arguments, right)?;
            }
            let (operator, type_arguments, operand, tail) = match rest {
                [operator, copy, _, operand, tail @ ..] if copy.first == operator.first => {
                    (operator.first, copy.child("type_arguments"), operand, tail)
                }
                [operator, operand, tail @ ..] => (operator.first, None, operand, tail),
                _ => return Ok(right),
            };
            if !self.tokens[operator].is_name() {
                return Err(refusal(self.tokens, operator));
            }
            stack.push(Pending { left: right, operator, type_arguments });
            (right, rest) = ((grammar.operand)(self, operand)?, tail);
        }
    }

    fn binds_first(&self, earlier: usize, later: Option<&Token>, precedence: fn(&str) -> u8) -> Result<bool> {
        let (earlier, Some(later)) = (&self.tokens[earlier], later) else { return Ok(true) };
        let order = precedence(earlier.text).cmp(&precedence(later.text));
        if order.is_eq() && is_right_associative(earlier) != is_right_associative(later) {
            let message =
                format!("`{}` and `{}` bind equally but group in opposite directions", earlier.text, later.text);
            return Err(syntax_error(later.span, message).with_hint("add parentheses"));
        }
        Ok(order.is_gt() || order.is_eq() && !is_right_associative(later))
    }

    /// A chain of infix operations, which may end in a postfix operator or in `match`.
    pub(super) fn operations(&mut self, node: &Concrete) -> Result<Expr> {
        if let ("postfix_expression", [operand, operator]) = (node.rule, &node.children[..]) {
            let operand = self.open_expression(operand)?;
            return self.postfix_operation(operand, operator.first);
        }
        let chain = flatten(node, "infix_expression");
        if let Some(keyword) = chain.iter().step_by(2).find(|operand| self.first(operand).is("match")) {
            return Err(Diagnostic::unsupported(self.span(keyword), "a postfix operator before `match`"));
        }
        self.infix_operations(&chain)
    }

    /// Only Scala 3 lets a `match` follow another.
    fn infix_operations(&mut self, chain: &[&Concrete]) -> Result<Expr> {
        let grammar = Grammar { precedence, operand: Self::operand, combine: Self::infix_operation };
        let [scrutinee @ .., keyword, cases] = chain else { return value_of(self.associate(chain, &grammar)?) };
        if !self.first(keyword).is("match") {
            return value_of(self.associate(chain, &grammar)?);
        }
        let span = Span { start: self.span(chain[0]).start, end: self.span(cases).end, ..self.span(keyword) };
        let scrutinee = if self.rules.legacy_constructs {
            value_of(self.associate(scrutinee, &grammar)?)?
        } else {
            self.infix_operations(scrutinee)?
        };
        Ok(Node::new(ExprKind::Match(scrutinee, self.cases(cases)?), span))
    }

    fn operand(&mut self, node: &Concrete) -> Result<Operand<Expr>> {
        Ok(match node.rule {
            "unit" if self.rules.unit_is_an_operand => Operand::Plain(build::unit(self.span(node))),
            "unit" | "parenthesized_expression" | "tuple_expression" if !self.is_named_tuple(node) => {
                Operand::Parenthesized(self.elements(node)?, self.span(node))
            }
            _ => Operand::Plain(self.open_expression(node)?),
        })
    }

    fn infix_operation(
        &mut self,
        left: Operand<Expr>,
        operator: usize,
        type_arguments: Option<&Concrete>,
        right: Operand<Expr>,
    ) -> Result<Operand<Expr>> {
        let operator = &self.tokens[operator];
        let span = Span { start: span_of(&left).start, end: span_of(&right).end, ..operator.span };
        let type_arguments = self.optional(type_arguments, |this, node| this.each(&node.children, Self::ty))?;
        let method = |receiver| {
            let method = build::select(receiver, operator.name(), span);
            type_arguments.into_iter().fold(method, |method, types| Node::new(ExprKind::TypeApply(method, types), span))
        };
        let left = value_of(left)?;
        if !is_right_associative(operator) {
            let arguments = match right {
                Operand::Plain(argument) => vec![argument],
                Operand::Parenthesized(arguments, _) => arguments.into_iter().map(named_argument).collect(),
            };
            return Ok(Operand::Plain(build::apply(method(left), arguments, span)));
        }
        // The left operand is an argument, yet it is evaluated first.
        let (name, left_span) = (self.fresh.next(self.rules.right_operand_prefix), left.span);
        let header = build::header(Modifiers::SYNTHETIC | Modifiers::ARTIFACT | Modifiers::RIGHT_OPERAND);
        let call = build::apply(method(value_of(right)?), vec![build::ident(name, left_span)], span);
        Ok(Operand::Plain(build::block(vec![build::val(header, name, None, left, left_span)], call, span)))
    }

    pub(super) fn prefix_operation(&mut self, node: &Concrete) -> Result<Expr> {
        let operand = self.open_expression(self.only_child(node)?)?;
        Ok(build::select(operand, format!("unary_{}", self.first(node).name()), self.span(node)))
    }

    pub(super) fn postfix_operation(&mut self, operand: Expr, operator: usize) -> Result<Expr> {
        let operator = &self.tokens[operator];
        if !operator.is_name() {
            return Err(unexpected(operator));
        }
        if operator.is_plain("*") && !self.rules.legacy_constructs {
            let span = Span { end: operator.span.end, ..operand.span };
            return Ok(Node::new(ExprKind::Splat(operand), span));
        }
        if self.rules.postfix_needs_import && !self.enables_postfix_operators() {
            let message = format!("`{}` is used as a postfix operator, which is switched off", operator.text);
            return Err(
                syntax_error(operator.span, message).with_hint("add a dot, or `import scala.language.postfixOps`")
            );
        }
        let span = Span { start: operand.span.start, ..operator.span };
        Ok(build::select(operand, operator.name(), span))
    }

    fn enables_postfix_operators(&self) -> bool {
        let imports_all = |words: &[Token]| words[0].is_plain("language") && words[2].is("_");
        self.tokens.iter().any(|token| token.is_plain("postfixOps")) || self.tokens.windows(3).any(imports_all)
    }
}

fn span_of(operand: &Operand<Expr>) -> Span {
    match operand {
        Operand::Plain(Node { span, .. }) | Operand::Parenthesized(_, span) => *span,
    }
}

fn value_of(operand: Operand<Expr>) -> Result<Expr> {
    match operand {
        Operand::Plain(value) => Ok(value),
        Operand::Parenthesized(elements, span) => build::tuple(elements, span),
    }
}
