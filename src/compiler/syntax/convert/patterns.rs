//! Patterns.

use super::operators::{Grammar, Operand, flatten};
use super::{Converter, build};
use crate::compiler::diagnostic::Result;
use crate::compiler::syntax::ast::*;
use crate::compiler::syntax::concrete::Concrete;
use crate::compiler::syntax::syntax_error;
use crate::compiler::syntax::token::{Kind, precedence};
use crate::compiler::{Diagnostic, Span};

impl Converter<'_> {
    /// The skeleton puts each pattern after `case` in parentheses.
    pub(super) fn case_pattern(&mut self, node: &Concrete) -> Result<Pattern> {
        match &self.pattern_list(&node.children, false)?[..] {
            [pattern] => Ok(pattern.clone()),
            [_, second, ..] => Err(syntax_error(second.span, "alternatives are separated by `|`, not by `,`")),
            [] => Err(self.error(node, "expected a pattern after `case`")),
        }
    }

    /// Tells the commas that were written from those that stand for `|`.
    fn pattern_list(&mut self, nodes: &[Concrete], allows_rest: bool) -> Result<Vec<Pattern>> {
        let tokens = self.tokens;
        let (mut patterns, mut starts) = (Vec::new(), Vec::new());
        for group in nodes.chunk_by(|_, next| tokens[next.first - 1].is_plain("|")) {
            let (first, last) = (&group[0], &group[group.len() - 1]);
            let mut alternatives = self.each(group, Self::pattern_or_rest)?;
            if !allows_rest || group.len() > 1 || nodes.last().is_some_and(|end| end.last != last.last) {
                alternatives.iter().try_for_each(reject_rest)?;
            }
            let span = Span { end: self.span(last).end, ..self.span(first) };
            starts.push(first.first);
            patterns.push(match group {
                [_] => alternatives.remove(0),
                _ => Node::new(PatternKind::Alternatives(alternatives), span),
            });
        }
        self.name_patterns(patterns, &starts)
    }

    pub(super) fn pattern(&mut self, node: &Concrete) -> Result<Pattern> {
        let pattern = self.pattern_or_rest(node)?;
        reject_rest(&pattern).map(|()| pattern)
    }

    fn pattern_or_rest(&mut self, node: &Concrete) -> Result<Pattern> {
        let (token, span) = (self.first(node), self.span(node));
        let kind = match node.rule {
            "wildcard" if node.first == node.last => PatternKind::Wildcard,
            "wildcard" => PatternKind::Rest,
            "identifier" if token.is_variable() => PatternKind::Bind(token.name(), build::wildcard(span)),
            "identifier" | "stable_identifier" => PatternKind::Value(self.open_expression(node)?),
            "integer_literal" if token.kind == Kind::Symbol => self.symbol_pattern(node)?,
            "integer_literal" => PatternKind::Value(self.literal(node)?),
            "unit" | "tuple_pattern" => return build::tuple_pattern(self.pattern_list(&node.children, false)?, span),
            "repeat_pattern" if token.is_variable() && !self.rules.legacy_constructs => {
                PatternKind::Bind(token.name(), Node::new(PatternKind::Rest, span))
            }
            "typed_pattern" => return self.typed_pattern(node),
            "infix_pattern" => return self.operator_pattern(node),
            "case_class_pattern" if token.kind == Kind::Interpolator => {
                let (interpolator, splices) = self.interpolator(node)?;
                PatternKind::Apply(interpolator, self.each(splices, Self::pattern)?)
            }
            "case_class_pattern" if node.child("type_arguments").is_some() && !self.rules.legacy_constructs => {
                return Err(Diagnostic::unsupported(span, "type arguments in a pattern"));
            }
            "case_class_pattern" => {
                PatternKind::Apply(self.path(&node.children[0])?, self.pattern_list(&node.children[1..], true)?)
            }
            _ => return Err(self.unexpected(node)),
        };
        Ok(Node::new(kind, span))
    }

    fn symbol_pattern(&mut self, node: &Concrete) -> Result<PatternKind> {
        let ExprKind::Apply(symbol, name) = &*self.literal(node)?.kind else { return Err(self.unexpected(node)) };
        let name = name.iter().map(|name| Node::new(PatternKind::Value(name.clone()), name.span));
        Ok(PatternKind::Apply(symbol.clone(), name.collect()))
    }

    fn typed_pattern(&mut self, node: &Concrete) -> Result<Pattern> {
        let (variable, ty, span) = (&node.children[0], self.part(node, "type")?, self.span(node));
        if matches!(ty.rule, "function_type" | "infix_type" | "existential_type") {
            return Err(self.error(ty, "in a pattern, this type needs parentheses"));
        }
        if ty.rule == "wildcard" && ty.first == ty.last {
            return Err(self.error(ty, "expected a type after `:`"));
        }
        let is_rest = ty.rule == "wildcard" && ty.first != ty.last && !self.rules.legacy_constructs;
        let typed =
            Node::new(if is_rest { PatternKind::Rest } else { PatternKind::Typed(self.pattern_type(ty)?) }, span);
        let name = self.first(variable);
        match variable.rule {
            "wildcard" => Ok(typed),
            "identifier"
                if name.is_variable() || name.kind == Kind::QuotedName && name.text.starts_with(char::is_lowercase) =>
            {
                Ok(Node::new(PatternKind::Bind(name.name(), typed), span))
            }
            _ if !self.rules.legacy_constructs => {
                Err(Diagnostic::unsupported(span, "a type after a pattern that is not a variable"))
            }
            _ => Err(self.error(variable, "only `_` or a name in lower case can be given a type in a pattern")),
        }
    }

    fn operator_pattern(&mut self, node: &Concrete) -> Result<Pattern> {
        let grammar = Grammar { precedence, operand: Self::pattern_operand, combine: Self::infix_pattern };
        match &flatten(node, "infix_pattern")[..] {
            [variable, at, rest @ ..] if self.first(at).is("@") => {
                let inner = value_of(self.associate(rest, &grammar)?)?;
                match variable.rule {
                    "wildcard" if self.rules.tuples_are_kept_whole && self.before(node) == "val" => {
                        Err(Diagnostic::unsupported(self.span(node), "a definition whose pattern begins with `_ @`"))
                    }
                    "wildcard" => Ok(inner),
                    _ => Ok(Node::new(PatternKind::Bind(self.name(variable)?, inner), self.span(node))),
                }
            }
            chain => value_of(self.associate(chain, &grammar)?),
        }
    }

    fn pattern_operand(&mut self, node: &Concrete) -> Result<Operand<Pattern>> {
        Ok(match node.rule {
            "unit" if !self.rules.unit_is_an_operand => Operand::Parenthesized(Vec::new(), self.span(node)),
            "tuple_pattern" => Operand::Parenthesized(self.pattern_list(&node.children, false)?, self.span(node)),
            _ => Operand::Plain(self.pattern_or_rest(node)?),
        })
    }

    fn infix_pattern(
        &mut self,
        left: Operand<Pattern>,
        operator: usize,
        _: Option<&Concrete>,
        right: Operand<Pattern>,
    ) -> Result<Operand<Pattern>> {
        let operator = &self.tokens[operator];
        let mut parts = vec![value_of(left)?];
        match right {
            Operand::Parenthesized(right, _) if !self.rules.tuples_are_kept_whole => parts.extend(right),
            right => parts.push(value_of(right)?),
        }
        parts.iter().try_for_each(reject_rest)?;
        let span = Span { start: parts[0].span.start, end: parts[parts.len() - 1].span.end, ..operator.span };
        Ok(Operand::Plain(Node::new(PatternKind::Apply(build::ident(operator.name(), operator.span), parts), span)))
    }
}

fn value_of(operand: Operand<Pattern>) -> Result<Pattern> {
    match operand {
        Operand::Plain(pattern) => Ok(pattern),
        Operand::Parenthesized(elements, span) => build::tuple_pattern(elements, span),
    }
}

fn reject_rest(pattern: &Pattern) -> Result<()> {
    match &*pattern.kind {
        PatternKind::Rest => Err(syntax_error(pattern.span, "`_*` can only be the last argument of an extractor")),
        PatternKind::Bind(_, inner) => reject_rest(inner),
        _ => Ok(()),
    }
}
