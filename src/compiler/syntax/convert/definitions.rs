//! Methods, auxiliary constructors and type members.

use super::extensions::Receiver;
use super::modifiers::Place;
use super::parameters::TypeParams;
use super::{Converter, build};
use crate::compiler::diagnostic::Result;
use crate::compiler::name::Name;
use crate::compiler::syntax::ast::*;
use crate::compiler::syntax::concrete::Concrete;
use crate::compiler::syntax::syntax_error;
use crate::compiler::{Diagnostic, Span};

impl Converter<'_> {
    pub(super) fn method(&mut self, node: &Concrete, place: Place) -> Result<Statement> {
        let (method, span) = self.method_of(&Receiver::default(), node, place)?;
        Ok(Statement::Def(Node::new(method, span)))
    }

    /// The receiver's lists and bounds come before the method's own.
    pub(super) fn method_of(&mut self, receiver: &Receiver, node: &Concrete, place: Place) -> Result<(DefDef, Span)> {
        let header = self.header(node, place)?;
        let written = self.part(node, "name")?;
        let span = self.span_at(node, written);
        if self.first(written).is("this") {
            return Ok((self.auxiliary_constructor(node, header, place)?, span));
        }
        let leading = node.children.iter().take_while(|child| child.rule != "parameters").count();
        let generics = self.type_params(&node.children[..leading])?;
        let later_type_params = self.later_type_params(receiver, &node.children[leading..])?;
        let mut all_params = generics.params.iter().chain(later_type_params.iter().flat_map(|(_, params)| params));
        if let Some(variant) = all_params.find(|param| !param.kind.header.modifiers.is_empty()) {
            return Err(syntax_error(variant.span, "a method's type parameter cannot have a variance"));
        }
        let own = self.written_lists(node, receiver.params.iter().flatten().count())?;
        let evidence = [&receiver.generics.evidence[..], &generics.evidence].concat();
        let params = self.with_evidence([receiver.params.clone(), own].concat(), &evidence);
        let (result, body) = self.result_and_body(node)?;
        let (name, type_params) = (self.name(written)?, generics.params);
        Ok((DefDef { header, name, type_params, params, later_type_params, result, body }, span))
    }

    /// `clauses` begins with a method's first list of value parameters.
    fn later_type_params(
        &mut self,
        receiver: &Receiver,
        clauses: &[Concrete],
    ) -> Result<Option<(usize, Vec<Node<TypeDef>>)>> {
        let Some(position) = clauses.iter().position(|clause| clause.rule == "type_parameters") else {
            return Ok(None);
        };
        let late = &clauses[position];
        if self.rules.legacy_constructs {
            return Err(self.error(late, "type parameters must follow the method's name"));
        }
        let TypeParams { params, evidence } = self.type_param_list(&late.children)?;
        let has_more = clauses[position + 1..].iter().any(|clause| clause.rule == "type_parameters");
        if has_more || !evidence.is_empty() || !receiver.params.is_empty() {
            return Err(Diagnostic::unsupported(self.span(late), "these type parameters after value parameters"));
        }
        Ok(Some((position, params)))
    }

    /// In `def f: T { … }` the braces refine `T`, though tree-sitter takes them for a body.
    pub(super) fn has_refined_result(&self, method: &Concrete) -> bool {
        method.child("return_type").is_some() && method.child("body").is_some_and(|body| self.before(body) != "=")
    }

    fn result_and_body(&mut self, node: &Concrete) -> Result<(Option<TypeExpr>, Option<Expr>)> {
        let result = self.optional(node.child("return_type"), Self::ty)?;
        let body = node.child("body");
        if let Some(refinement) = body.filter(|_| self.has_refined_result(node)) {
            let members = self.statements(&refinement.children, Place::Refinement);
            let members =
                members.map_err(|error| error.with_hint("a method with a result type needs `=` before its body"))?;
            let refined = TypeExprKind::Compound(result.into_iter().collect(), members);
            return Ok((Some(Node::new(refined, self.span(refinement))), None));
        }
        let is_procedure = body.is_none_or(|body| self.before(body) != "=");
        if is_procedure && result.is_none() {
            self.require_legacy(self.part(node, "name")?, "a method needs `=` before its body, or else a result type")?;
        }
        let result = result.or_else(|| is_procedure.then(|| build::scala_type("Unit", self.span(node))));
        Ok((result, self.optional(body, Self::expression)?))
    }

    fn auxiliary_constructor(&mut self, node: &Concrete, header: Header, place: Place) -> Result<DefDef> {
        let is_plain = node.child("return_type").is_none() && node.child_of_rule("type_parameters").is_none();
        let has_params =
            node.child_of_rule("parameters").is_some_and(|list| !self.tokens[list.first + 1].is("implicit"));
        if place != Place::Class {
            return Err(self.error(node, "only a class can have constructors"));
        }
        if !is_plain || !has_params || header.modifiers.intersects(Modifiers::IMPLICIT | Modifiers::OVERRIDE) {
            return Err(self.error(node, "a constructor is written `def this(parameters) = this(arguments)`"));
        }
        let params = self.param_lists(node, &self.class_evidence.clone())?;
        let body = self.part(node, "body")?;
        if self.before(body) != "=" {
            self.require_legacy(body, "a constructor needs `=` before its body")?;
        }
        let statements = if body.rule == "block" { &body.children } else { std::slice::from_ref(body) };
        let (call, rest) = statements.split_first().unwrap_or((body, &[]));
        let mut call = self.self_call(call)?;
        let implicits = params
            .last()
            .filter(|list| list.iter().any(|param| param.kind.header.modifiers.contains(Modifiers::IMPLICIT)));
        if let Some(implicits) = implicits.filter(|_| self.rules.constructors_pass_implicits_on) {
            let span = call.span;
            call =
                build::apply(call, implicits.iter().map(|param| build::ident(param.kind.name, span)).collect(), span);
        }
        let statements = [vec![Statement::Expr(call)], self.statements(rest, Place::Block)?].concat();
        let body = build::block(statements, build::unit(self.span(body)), self.span(body));
        Ok(DefDef {
            header,
            name: Name::new("<init>"),
            type_params: Vec::new(),
            params,
            later_type_params: None,
            result: None,
            body: Some(body),
        })
    }

    fn self_call(&mut self, node: &Concrete) -> Result<Expr> {
        let ("call_expression", [function, arguments]) = (node.rule, &node.children[..]) else {
            return Err(self.error(node, "a constructor must begin by calling another one, as `this(…)`"));
        };
        let function = match function.rule {
            "identifier" if self.first(function).is("this") => {
                Node::new(ExprKind::SelfConstructor, self.span(function))
            }
            _ => self.self_call(function)?,
        };
        Ok(build::application(function, self.arguments(arguments)?, self.is_using(arguments), self.span(node)))
    }

    pub(super) fn type_member(&mut self, node: &Concrete, place: Place) -> Result<Statement> {
        let header = self.header(node, place)?;
        let written = self.part(node, "name")?;
        let type_params = self.plain_type_params(&node.children)?;
        let bounds = self.bounds(&node.children)?;
        let alias = self.optional(node.child("type"), Self::ty)?;
        if node.child_of_rule("context_bound").is_some()
            || alias.is_some() && node.child("bound").is_some() && !header.modifiers.contains(Modifiers::OPAQUE)
        {
            return Err(self.error(node, "a type member has either `<:` and `>:` bounds or a definition"));
        }
        if place == Place::Existential && alias.is_some() {
            return Err(self.error(node, "`forSome` takes only abstract types"));
        }
        let definition = TypeDef { header, name: self.name(written)?, type_params, bounds, alias };
        Ok(Statement::Type(Node::new(definition, self.span_at(node, written))))
    }
}
