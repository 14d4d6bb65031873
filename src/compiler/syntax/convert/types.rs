//! Types.
//!
//! before: `(A, List[_]) => B`
//! after:  `Function2[A, List[_$1] forSome { type _$1 }, B]`

use super::modifiers::Place;
use super::operators::{Grammar, flatten};
use super::{Converter, build};
use crate::compiler::diagnostic::Result;
use crate::compiler::syntax::ast::*;
use crate::compiler::syntax::concrete::Concrete;
use crate::compiler::syntax::token::{Kind, precedence};
use crate::compiler::syntax::{needs_scala_2_13, syntax_error};
use crate::compiler::{Diagnostic, Span};

impl Converter<'_> {
    /// A type that binds the wildcards among its arguments.
    pub(super) fn ty(&mut self, node: &Concrete) -> Result<TypeExpr> {
        let outer = self.wildcard_types.len();
        let ty = self.open_type(node)?;
        if self.wildcard_types.len() == outer || !matches!(*ty.kind, TypeExprKind::Apply(..)) {
            return Ok(ty);
        }
        let span = ty.span;
        Ok(Node::new(TypeExprKind::Existential(ty, self.wildcard_types.split_off(outer)), span))
    }

    /// In a pattern a wildcard stays where it is.
    pub(super) fn pattern_type(&mut self, node: &Concrete) -> Result<TypeExpr> {
        let outer = std::mem::replace(&mut self.is_in_pattern, true);
        let ty = self.ty(node);
        self.is_in_pattern = outer;
        ty
    }

    pub(super) fn param_type(&mut self, node: &Concrete) -> Result<TypeExpr> {
        let kind = match node.rule {
            "lazy_parameter_type"
                if let repeated @ Concrete { rule: "repeated_parameter_type", .. } = self.only_child(node)?
                    && !self.rules.legacy_constructs =>
            {
                let element = TypeExprKind::ByName(self.ty(self.only_child(repeated)?)?);
                TypeExprKind::Repeated(Node::new(element, self.span(node)))
            }
            "lazy_parameter_type" => TypeExprKind::ByName(self.ty(self.only_child(node)?)?),
            "repeated_parameter_type" => TypeExprKind::Repeated(self.ty(self.only_child(node)?)?),
            _ => return self.ty(node),
        };
        Ok(Node::new(kind, self.span(node)))
    }

    fn open_type(&mut self, node: &Concrete) -> Result<TypeExpr> {
        let span = self.span(node);
        let kind = match (node.rule, &node.children[..]) {
            _ if node.first == node.last && self.is_wildcard(node) => {
                return Ok(self.wildcard_type(Bounds::default(), span));
            }
            ("type_identifier" | "identifier", _) => {
                TypeExprKind::Ident { name: self.name(node)?, quoted: self.first(node).kind == Kind::QuotedName }
            }
            ("stable_type_identifier", [path, name]) => TypeExprKind::Select(self.path(path)?, self.name(name)?),
            ("projected_type", [prefix, name]) => TypeExprKind::Project(self.open_type(prefix)?, self.name(name)?),
            ("singleton_type", [path]) => TypeExprKind::Singleton(self.open_expression(path)?),
            ("literal_type", _) => self.literal_type(node)?,
            ("generic_type", [constructor, arguments]) => {
                TypeExprKind::Apply(self.open_type(constructor)?, self.each(&arguments.children, Self::ty)?)
            }
            ("tuple_type", [only]) => return self.ty(only),
            ("tuple_type", elements) => {
                let tuple = build::scala_type(&build::tuple_name(elements.len(), span)?, span);
                TypeExprKind::Apply(tuple, self.each(elements, Self::ty)?)
            }
            ("function_type", [params, result]) if params.rule == "parameter_types" => {
                return self.function_type(node, params, result);
            }
            ("function_type", [params, function]) if !self.rules.legacy_constructs => {
                self.polymorphic_type(params, function, span)?
            }
            ("named_tuple_type", _) if !self.rules.legacy_constructs => self.named_tuple_type(node)?,
            ("type_lambda", [params @ .., body]) => {
                TypeExprKind::Lambda(self.type_param_list(params)?.params, self.ty(body)?)
            }
            ("infix_type", _) => return self.infix_type(node),
            ("annotated_type", [ty, annotations @ ..]) => return self.annotated_type(ty, annotations),
            ("compound_type", _) => self.compound_type(&flatten(node, "compound_type"))?,
            ("structural_type", _) => self.compound_type(&[node])?,
            ("existential_type", [ty, declarations]) => {
                TypeExprKind::Existential(self.ty(ty)?, self.statements(&declarations.children, Place::Existential)?)
            }
            _ => return Err(self.error(node, "expected a type")),
        };
        Ok(Node::new(kind, span))
    }

    fn is_wildcard(&self, node: &Concrete) -> bool {
        self.first(node).is("_") || self.first(node).is_plain("?")
    }

    fn wildcard_type(&mut self, bounds: Bounds, span: Span) -> TypeExpr {
        if self.is_in_pattern {
            return Node::new(TypeExprKind::Wildcard(bounds), span);
        }
        let name = self.fresh.next("_$");
        let header = build::header(Modifiers::SYNTHETIC);
        let declaration = TypeDef { header, name, type_params: Vec::new(), bounds, alias: None };
        self.wildcard_types.push(Statement::Type(Node::new(declaration, span)));
        build::named_type(name, span)
    }

    fn literal_type(&self, node: &Concrete) -> Result<TypeExprKind> {
        match *self.literal(node)?.kind {
            _ if self.last(node).text == "null" => Err(self.error(node, "the type of `null` is `Null`")),
            _ if !self.rules.literal_types => Err(needs_scala_2_13(self.span(node), "a literal as a type")),
            ExprKind::Literal(value) => Ok(TypeExprKind::Literal(value)),
            _ => Err(self.error(node, "expected a type")),
        }
    }

    fn function_type(&mut self, node: &Concrete, params: &Concrete, result: &Concrete) -> Result<TypeExpr> {
        if self.is_wildcard(node) && matches!(self.tokens[node.first + 1].reserved(), "<:" | ">:") {
            return Err(Diagnostic::unsupported(
                self.span(node),
                "a wildcard bounded by a function type without parentheses",
            ));
        }
        let params = match &params.children[..] {
            [tuple] if tuple.rule == "tuple_type" && tuple.first == params.first => &tuple.children,
            [named]
                if named.rule == "named_tuple_type" && named.first == params.first && !self.rules.legacy_constructs =>
            {
                return Err(Diagnostic::unsupported(self.span(node), "dependent function types"));
            }
            params => params,
        };
        if params.len() > build::MAX_ARITY {
            return Err(Diagnostic::unsupported(
                self.span(node),
                format_args!("functions of more than {} parameters", build::MAX_ARITY),
            ));
        }
        let family = if self.before(result) == "?=>" { "ContextFunction" } else { "Function" };
        let params = self.each(params, Self::param_type)?;
        Ok(build::arrow_type(family, params, self.ty(result)?, self.span(node)))
    }

    /// `[A] => A => B` is `PolyFunction { def apply[A](x$1: A): B }`.
    fn polymorphic_type(&mut self, params: &Concrete, function: &Concrete, span: Span) -> Result<TypeExprKind> {
        let (type_params, function) = (self.unbounded_by_evidence(params)?, self.ty(function)?);
        let (result, types) = match &*function.kind {
            TypeExprKind::Apply(class, args)
                if build::sugar_behind(class).is_some_and(|name| name.starts_with("Function")) =>
            {
                args.split_last()
            }
            _ => None,
        }
        .ok_or_else(|| Diagnostic::unsupported(span, "this kind of polymorphic function type"))?;
        let param = |(index, ty): (usize, &TypeExpr)| {
            build::param(Modifiers::empty(), format!("x${}", index + 1).into(), Some(ty.clone()), ty.span)
        };
        let apply = DefDef {
            header: Header::default(),
            name: "apply".into(),
            type_params,
            params: vec![types.iter().enumerate().map(param).collect()],
            later_type_params: None,
            result: Some(result.clone()),
            body: None,
        };
        Ok(TypeExprKind::Compound(
            vec![build::scala_type("PolyFunction", span)],
            vec![Statement::Def(Node::new(apply, span))],
        ))
    }

    /// tree-sitter takes the bounds of a wildcard for operators.
    fn infix_type(&mut self, node: &Concrete) -> Result<TypeExpr> {
        let precedence: fn(&str) -> u8 = if self.rules.union_types { precedence } else { |_| 0 };
        let grammar = Grammar { precedence, operand: Self::ty, combine: Self::applied_operator };
        let chain = flatten(node, "infix_type");
        let tokens = self.tokens;
        let mut parts = chain.split(|part| matches!(tokens[part.first].reserved(), "<:" | ">:"));
        if !matches!(parts.next(), Some([first]) if self.is_wildcard(first)) {
            return self.associate(&chain, &grammar);
        }
        let mut bounds = Bounds::default();
        for part in parts {
            let first = part.first().ok_or_else(|| syntax_error(tokens[node.last].span, "a bound needs a type"))?;
            let bound = if self.before(first) == "<:" { &mut bounds.upper } else { &mut bounds.lower };
            *bound = Some(self.associate(part, &grammar)?);
        }
        Ok(self.wildcard_type(bounds, self.span(node)))
    }

    fn applied_operator(
        &mut self,
        left: TypeExpr,
        operator: usize,
        _: Option<&Concrete>,
        right: TypeExpr,
    ) -> Result<TypeExpr> {
        let operator = &self.tokens[operator];
        let span = Span { start: left.span.start, end: right.span.end, ..operator.span };
        Ok(match operator.text {
            "|" if self.rules.union_types => Node::new(TypeExprKind::Union(left, right), span),
            "&" if self.rules.union_types => Node::new(TypeExprKind::Compound(vec![left, right], Vec::new()), span),
            _ => build::applied_type(build::named_type(operator.name(), operator.span), vec![left, right], span),
        })
    }

    fn annotated_type(&mut self, ty: &Concrete, annotations: &[Concrete]) -> Result<TypeExpr> {
        let ty = self.ty(ty)?;
        let span = ty.span;
        let annotations = self.each(annotations, Self::annotation)?.into_iter();
        Ok(annotations.fold(ty, |ty, annotation| Node::new(TypeExprKind::Annotated(ty, annotation), span)))
    }

    fn compound_type(&mut self, parts: &[&Concrete]) -> Result<TypeExprKind> {
        let (mut parents, mut members) = (Vec::new(), Vec::new());
        for part in parts {
            match part.rule {
                "refinement" | "structural_type" => members.extend(self.statements(&part.children, Place::Refinement)?),
                _ => parents.push(self.ty(part)?),
            }
        }
        if parents.is_empty() {
            parents.push(build::scala_type("AnyRef", self.span(parts[0])));
        }
        Ok(TypeExprKind::Compound(parents, members))
    }
}
