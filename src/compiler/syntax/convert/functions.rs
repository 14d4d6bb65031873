//! Function literals, written out or with placeholders.
//!
//! before: `xs.map(_ + 1)`
//! after:  `xs.map(x$1 => x$1.+(1))`

use super::{Converter, build};
use crate::compiler::Diagnostic;
use crate::compiler::diagnostic::Result;
use crate::compiler::syntax::ast::*;
use crate::compiler::syntax::concrete::Concrete;
use crate::compiler::syntax::{needs_scala_2_13, syntax_error};

impl Converter<'_> {
    pub(super) fn placeholder(&mut self, node: &Concrete) -> Result<Expr> {
        if node.first != node.last {
            return Err(self.error(node, "`_*` belongs after `:` in an argument, or at the end of a pattern"));
        }
        let (name, span) = (self.fresh.next(self.rules.placeholder_prefix), self.span(node));
        self.placeholders.push(build::param(Modifiers::SYNTHETIC, name, None, span));
        Ok(build::ident(name, span))
    }

    /// Makes a function of an expression with placeholders. A placeholder alone is left to the next one out.
    pub(super) fn binding_placeholders(&mut self, convert: impl FnOnce(&mut Self) -> Result<Expr>) -> Result<Expr> {
        let outer = self.placeholders.len();
        let body = convert(self)?;
        let operand = if let ExprKind::Splat(sequence) = &*body.kind { sequence } else { &body };
        if self.placeholders.len() == outer || self.is_last_placeholder(operand) {
            return Ok(body);
        }
        let span = body.span;
        Ok(build::function(self.placeholders.split_off(outer), body, span))
    }

    /// No `_` reaches out of a statement, be it a value or a type.
    pub(super) fn confining_placeholders<T>(&mut self, convert: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let (values, types) = (self.placeholders.len(), self.wildcard_types.len());
        let converted = convert(self)?;
        if let Some(placeholder) = self.placeholders.get(values) {
            return Err(syntax_error(
                placeholder.span,
                "this `_` is not part of a larger expression, so it makes no function",
            ));
        }
        if let Some(Statement::Type(wildcard)) = self.wildcard_types.get(types) {
            return Err(syntax_error(wildcard.span, "as a type, `_` can only be an argument, as in `List[_]`"));
        }
        Ok(converted)
    }

    fn is_last_placeholder(&self, value: &Expr) -> bool {
        match &*value.kind {
            ExprKind::Ident(name) => self.placeholders.last().is_some_and(|last| last.kind.name == *name),
            ExprKind::Ascribe(value, _) | ExprKind::Annotated(value, _) => self.is_last_placeholder(value),
            _ => false,
        }
    }

    /// `_: T` types the parameter as well as its use.
    pub(super) fn give_placeholder_type(&mut self, value: &Expr, ty: &TypeExpr) {
        if self.is_last_placeholder(value)
            && let Some(last) = self.placeholders.last_mut()
        {
            *last = build::param(Modifiers::SYNTHETIC, last.kind.name, Some(ty.clone()), last.span);
        }
    }

    pub(super) fn lambda(&mut self, node: &Concrete) -> Result<Expr> {
        if let [type_params, first, ..] = &node.children[..]
            && type_params.rule == "type_parameters"
            && !self.rules.legacy_constructs
        {
            let rest = Concrete { first: first.first, children: node.children[1..].to_vec(), ..*node };
            let kind = ExprKind::Polymorphic(self.unbounded_by_evidence(type_params)?, self.lambda(&rest)?);
            return Ok(Node::new(kind, self.span(node)));
        }
        let params = self.lambda_params(node)?;
        let body = match &node.children[..] {
            [_, body] => self.expression(body)?,
            _ => return Err(self.unexpected(node)),
        };
        Ok(self.function(node, params, body))
    }

    /// The type parameters of a polymorphic function or of its type.
    pub(super) fn unbounded_by_evidence(&mut self, params: &Concrete) -> Result<Vec<Node<TypeDef>>> {
        match self.type_param_list(&params.children)? {
            list if list.evidence.is_empty() => Ok(list.params),
            _ => Err(Diagnostic::unsupported(self.span(params), "context bounds in a polymorphic function")),
        }
    }

    /// Whether this is just the `x =>` that begins a statement, whose body is the rest of the block.
    pub(super) fn is_header(&self, node: &Concrete) -> bool {
        node.rule == "lambda_expression" && self.last(node).is_arrow()
    }

    pub(super) fn function(&self, node: &Concrete, params: Vec<Node<ValDef>>, body: Expr) -> Expr {
        let mut span = self.span(node);
        span.end = span.end.max(body.span.end);
        span.point = self.tokens[node.children[0].last + usize::from(!self.is_header(node))].span.start;
        build::function(params, body, span)
    }

    pub(super) fn lambda_params(&mut self, node: &Concrete) -> Result<Vec<Node<ValDef>>> {
        let params = &node.children[0];
        if params.rule == "type_parameters" {
            return Err(Diagnostic::unsupported(
                self.span(params),
                "a polymorphic function whose body is the rest of a block",
            ));
        }
        let is_typed = params.children.first().is_some_and(|only| only.children.len() > 1);
        if is_typed && !self.first(params).is("(") {
            self.require_legacy(params, "a function's parameter needs parentheses if it has a type")?;
        }
        let is_implicit = self.first(node).is("implicit");
        if is_implicit && self.first(params).is("(") && (self.is_header(node) || params.children.len() != 1) {
            return Err(self.error(params, "only a single parameter without parentheses can be `implicit`"));
        }
        if is_implicit && self.first(params).is("_") && !self.rules.wildcard_is_a_pattern {
            return Err(needs_scala_2_13(self.span(params), "`implicit _ =>`"));
        }
        let modifiers = match self.tokens[params.last + usize::from(!self.last(params).is_arrow())].text {
            "?=>" => Modifiers::IMPLICIT | Modifiers::GIVEN,
            _ if is_implicit => Modifiers::IMPLICIT,
            _ => Modifiers::empty(),
        };
        match params.rule {
            "bindings" => self.each(&params.children, |this, param| this.binding(param, modifiers)),
            _ => Ok(vec![self.binding(params, modifiers)?]),
        }
    }

    fn binding(&mut self, node: &Concrete, modifiers: Modifiers) -> Result<Node<ValDef>> {
        let (name, modifiers) = match node.children.first().unwrap_or(node) {
            name if self.first(name).is("_") => {
                (self.fresh.next(self.rules.placeholder_prefix), modifiers | Modifiers::SYNTHETIC)
            }
            name => (self.name(name)?, modifiers),
        };
        Ok(build::param(modifiers, name, self.optional(node.children.get(1), Self::ty)?, self.span(node)))
    }
}
