//! Literals, paths, calls, assignments and ascriptions.

use super::{Converter, build};
use crate::compiler::constant::Constant;
use crate::compiler::diagnostic::Result;
use crate::compiler::name::Name;
use crate::compiler::syntax::ast::*;
use crate::compiler::syntax::concrete::{Concrete, unexpected};
use crate::compiler::syntax::token::Kind;
use crate::compiler::syntax::{literals, syntax_error};
use crate::compiler::{Diagnostic, Span};

impl Converter<'_> {
    /// An `Expr` of the grammar, which binds the placeholders inside it.
    pub(super) fn expression(&mut self, node: &Concrete) -> Result<Expr> {
        self.binding_placeholders(|this| this.open_expression(node))
    }

    /// An expression whose placeholders belong to the one around it.
    pub(super) fn open_expression(&mut self, node: &Concrete) -> Result<Expr> {
        let span = self.span(node);
        match node.rule {
            "identifier" | "operator_identifier" | "field_expression" | "stable_identifier" => self.value_path(node),
            "integer_literal" => self.literal(node),
            "wildcard" => self.placeholder(node),
            "parenthesized_expression" | "tuple_expression" if self.is_named_tuple(node) => self.named_tuple(node),
            "unit" | "parenthesized_expression" | "tuple_expression" => build::tuple(self.elements(node)?, span),
            "call_expression"
                if self.first(node).kind == Kind::Interpolator && self.first(node).partner == node.last =>
            {
                self.interpolation(node)
            }
            "call_expression" => self.call(node),
            "generic_function" => self.type_application(node),
            "method_value" => Ok(Node::new(ExprKind::MethodValue(self.open_expression(&node.children[0])?), span)),
            "prefix_expression" => self.prefix_operation(node),
            "infix_expression" | "postfix_expression" => self.operations(node),
            "assignment_expression" => self.assignment(node),
            "ascription_expression" => self.ascription(node),
            "instance_expression" => self.instance(node),
            "lambda_expression" => self.lambda(node),
            "block" => self.written_block(node, span),
            "case_block" if node.children.is_empty() => self.written_block(node, span),
            "case_block" => Ok(Node::new(ExprKind::Cases(self.cases(node)?), span)),
            "if_expression" => self.conditional(node),
            "while_expression" | "do_while_expression" => self.while_loop(node),
            "for_expression" => self.comprehension(node),
            "try_expression" => self.try_expression(node),
            "throw_expression" => Ok(Node::new(ExprKind::Throw(self.expression(self.only_child(node)?)?), span)),
            "return_expression" => {
                Ok(Node::new(ExprKind::Return(self.optional(node.children.first(), Self::expression)?), span))
            }
            "macro_body" => Err(Diagnostic::unsupported(span, "macro definitions")),
            _ => Err(self.unexpected(node)),
        }
    }

    /// What stands in parentheses.
    pub(super) fn elements(&mut self, node: &Concrete) -> Result<Vec<Expr>> {
        self.each(&node.children, Self::expression)
    }

    pub(super) fn literal(&self, node: &Concrete) -> Result<Expr> {
        let (token, span) = (self.last(node), self.span(node));
        let value = match token.kind {
            Kind::Literal(value) => value,
            Kind::Number => literals::number(token.text, node.first != node.last, self.rules, span)?,
            Kind::Text(text) => Constant::String(text),
            Kind::Symbol => {
                let name = build::literal(Constant::String(token.text.into()), span);
                return Ok(build::apply(build::scala_term("Symbol", span), vec![name], span));
            }
            _ => return Err(self.unexpected(node)),
        };
        Ok(build::literal(value, span))
    }

    fn value_path(&mut self, node: &Concrete) -> Result<Expr> {
        let path = self.path(node)?;
        match *path.kind {
            ExprKind::Super { .. } => Err(self.error(node, "`super` must be followed by `.` and a name")),
            _ => Ok(path),
        }
    }

    /// A name or a selection, which may end in `this` or `super`.
    pub(super) fn path(&mut self, node: &Concrete) -> Result<Expr> {
        match (node.rule, &node.children[..]) {
            ("field_expression" | "stable_identifier" | "stable_type_identifier", [qualifier, name]) => {
                let qualifier = self.path(qualifier)?;
                self.path_step(Some(qualifier), name.first, self.span_at(node, name))
            }
            ("identifier" | "operator_identifier" | "type_identifier", _) => {
                self.path_step(None, node.first, self.span(node))
            }
            ("method_value", _) => Err(unexpected(&self.tokens[node.last + 1])),
            _ => self.open_expression(node),
        }
    }

    /// Extends a path with the token at `index`.
    pub(super) fn path_step(&self, qualifier: Option<Expr>, index: usize, span: Span) -> Result<Expr> {
        let token = &self.tokens[index];
        let class = || match qualifier.as_ref().map(|qualifier| &*qualifier.kind) {
            None => Ok(None),
            Some(ExprKind::Ident(class)) => Ok(Some(*class)),
            Some(_) => Err(unexpected(token)),
        };
        let kind = match token.reserved() {
            "this" => ExprKind::This(class()?),
            "super" => {
                let mix = self.tokens[index + 1].is("[").then(|| self.tokens[index + 2].name());
                ExprKind::Super { class: class()?, mix }
            }
            _ if !token.is_name() => return Err(unexpected(token)),
            _ => qualifier.map_or(ExprKind::Ident(token.name()), |qualifier| ExprKind::Select(qualifier, token.name())),
        };
        Ok(Node::new(kind, span))
    }

    fn call(&mut self, node: &Concrete) -> Result<Expr> {
        let (function, arguments) = (self.part(node, "function")?, self.part(node, "arguments")?);
        if let ([scrutinee, _], true) = (&function.children[..], self.last(function).is("match")) {
            return Ok(Node::new(
                ExprKind::Match(self.open_expression(scrutinee)?, self.cases(arguments)?),
                self.span(node),
            ));
        }
        let function = self.callee(function)?;
        Ok(build::application(
            function,
            self.arguments(arguments)?,
            self.is_using(arguments),
            self.span_at(node, arguments),
        ))
    }

    pub(super) fn is_using(&self, arguments: &Concrete) -> bool {
        self.tokens[arguments.first + 1].is("using")
    }

    fn callee(&mut self, node: &Concrete) -> Result<Expr> {
        match node.rule {
            "block" | "case_block" | "instance_expression" if self.rules.legacy_constructs => {
                Err(unexpected(&self.tokens[node.last + 1]))
            }
            _ => self.open_expression(node),
        }
    }

    pub(super) fn arguments(&mut self, node: &Concrete) -> Result<Vec<Expr>> {
        if node.rule != "arguments" {
            return Ok(vec![self.open_expression(node)?]);
        }
        self.each(&node.children, |this, argument| {
            let value = this.binding_placeholders(|this| match argument.rule {
                "vararg" => this.splat(argument),
                _ => this.open_expression(argument),
            })?;
            Ok(if this.first(argument).is_name() { named_argument(value) } else { value })
        })
    }

    /// `f(a*)`, which is a postfix operation in Scala 2.
    fn splat(&mut self, node: &Concrete) -> Result<Expr> {
        let operand = self.open_expression(self.only_child(node)?)?;
        self.postfix_operation(operand, node.last)
    }

    fn type_application(&mut self, node: &Concrete) -> Result<Expr> {
        let function = self.callee(self.part(node, "function")?)?;
        let arguments = self.each(&self.part(node, "type_arguments")?.children, Self::ty)?;
        let span = Span { point: function.span.point, ..self.span(node) };
        Ok(Node::new(ExprKind::TypeApply(function, arguments), span))
    }

    fn interpolation(&mut self, node: &Concrete) -> Result<Expr> {
        let (interpolator, splices) = self.interpolator(node)?;
        Ok(build::apply(interpolator, self.each(splices, Self::expression)?, self.span(node)))
    }

    /// For `s"a${b}c"`, gives `StringContext("a", "c").s` and the splices.
    pub(super) fn interpolator<'n>(&mut self, node: &'n Concrete) -> Result<(Expr, Vec<&'n Concrete>)> {
        let span = self.span(node);
        let pieces = node.child("arguments").map_or(&node.children[1..], |arguments| &arguments.children);
        let texts = self.each(pieces.iter().step_by(2), |this, text| this.literal(text))?;
        let class = if self.rules.legacy_constructs {
            build::ident(Name::new("StringContext"), span)
        } else {
            build::scala_term("StringContext", span)
        };
        let context = build::apply(class, texts, span);
        Ok((build::select(context, self.first(node).name(), span), pieces.iter().skip(1).step_by(2).collect()))
    }

    fn assignment(&mut self, node: &Concrete) -> Result<Expr> {
        let left = self.part(node, "left")?;
        let equals = &self.tokens[left.last + 1];
        let span = Span { point: equals.span.start, ..self.span(node) };
        let target = self.open_expression(left)?;
        let value = self.expression(self.part(node, "right")?)?;
        match &*target.kind {
            ExprKind::Ident(_) | ExprKind::Select(..) => Ok(Node::new(ExprKind::Assign(target, value), span)),
            ExprKind::Apply(function, arguments) => {
                let arguments = arguments.iter().cloned().chain([value]).collect();
                Ok(build::call(function.clone(), "update", arguments, span))
            }
            _ => Err(syntax_error(target.span, "only a name or a call can stand to the left of `=`")),
        }
    }

    fn ascription(&mut self, node: &Concrete) -> Result<Expr> {
        let (operand, rest) = (&node.children[0], &node.children[1..]);
        let span = Span { point: self.tokens[operand.last + 1].span.start, ..self.span(node) };
        let value = self.open_expression(operand)?;
        if rest[0].rule == "annotation" {
            let annotations = self.each(rest, Self::annotation)?.into_iter();
            return Ok(
                annotations.fold(value, |value, annotation| Node::new(ExprKind::Annotated(value, annotation), span))
            );
        }
        if self.first(&rest[0]).is("_") && self.last(node).is_plain("*") {
            return Ok(Node::new(ExprKind::Splat(value), span));
        }
        // `e: A => B` may come as a list of types with arrows between them.
        let types = self.each(rest, Self::ty)?.into_iter().rev();
        let ty = types.reduce(|result, param| build::function_type(vec![param], result, span));
        let ty = ty.ok_or_else(|| self.unexpected(node))?;
        self.give_placeholder_type(&value, &ty);
        Ok(Node::new(ExprKind::Ascribe(value, ty), span))
    }
}

pub(super) fn named_argument(argument: Expr) -> Expr {
    if let ExprKind::Assign(target, value) = &*argument.kind
        && let ExprKind::Ident(name) = *target.kind
    {
        return Node::new(ExprKind::NamedArgument(name, value.clone()), argument.span);
    }
    argument
}
