//! Named tuples.
//!
//! before: `(x = 1, y = 2): (x: Int, y: Int)`
//! after:  `NamedTuple.build[("x", "y")]()((1, 2)): NamedTuple.NamedTuple[("x", "y"), (Int, Int)]`

use super::{Converter, build};
use crate::compiler::Span;
use crate::compiler::constant::Constant;
use crate::compiler::diagnostic::Result;
use crate::compiler::name::Name;
use crate::compiler::syntax::ast::*;
use crate::compiler::syntax::concrete::{Concrete, unexpected};
use crate::compiler::syntax::syntax_error;

const MIXED: &str = "either all the elements have names, or none has";

impl Converter<'_> {
    /// Whether these parentheses hold `name = value`.
    pub(super) fn is_named_tuple(&self, node: &Concrete) -> bool {
        !self.rules.legacy_constructs && node.children.iter().any(|element| self.is_named(element))
    }

    fn is_named(&self, element: &Concrete) -> bool {
        self.first(element).is_name() && self.tokens[element.first + 1].is("=")
    }

    pub(super) fn named_tuple(&mut self, node: &Concrete) -> Result<Expr> {
        let span = self.span(node);
        if let Some(unnamed) = node.children.iter().find(|element| !self.is_named(element)) {
            return Err(self.error(unnamed, MIXED));
        }
        let names = self.names_type(&node.children, span)?;
        let values = self.each(&node.children, |this, element| this.expression(this.value_of_element(element)?))?;
        let tuple = build::apply(build::scala_term(&build::tuple_name(values.len(), span)?, span), values, span);
        let factory = build::select(build::scala_term("NamedTuple", span), "build", span);
        let factory = build::apply(Node::new(ExprKind::TypeApply(factory, vec![names]), span), Vec::new(), span);
        Ok(build::apply(factory, vec![tuple], span))
    }

    pub(super) fn named_tuple_type(&mut self, node: &Concrete) -> Result<TypeExprKind> {
        let span = self.span(node);
        let names = self.names_type(&node.children, span)?;
        let values = self.each(&node.children, |this, element| this.ty(this.value_of_element(element)?))?;
        let constructor = TypeExprKind::Select(build::scala_term("NamedTuple", span), "NamedTuple".into());
        Ok(TypeExprKind::Apply(Node::new(constructor, span), vec![names, tuple_type(values, span)?]))
    }

    /// Gives the parts of `(x = p, y = q)` or of `C(x = p)` their names. `starts` are their first tokens.
    pub(super) fn name_patterns(&self, patterns: Vec<Pattern>, starts: &[usize]) -> Result<Vec<Pattern>> {
        let has_name = |start: usize| self.tokens[start - 1].is("=");
        match starts.iter().find(|&&start| !has_name(start)) {
            _ if !starts.iter().any(|&start| has_name(start)) => return Ok(patterns),
            _ if self.rules.legacy_constructs => return Err(unexpected(&self.tokens[starts[0] - 1])),
            Some(&unnamed) => return Err(syntax_error(self.tokens[unnamed].span, MIXED)),
            None => {}
        }
        let names = self.element_names(starts.iter().map(|start| start - 2))?;
        let named = |(name, pattern): (Name, Pattern)| Node {
            span: pattern.span,
            kind: PatternKind::Named(name, pattern).into(),
        };
        Ok(names.into_iter().zip(patterns).map(named).collect())
    }

    fn value_of_element<'n>(&self, element: &'n Concrete) -> Result<&'n Concrete> {
        element.children.get(1).ok_or_else(|| self.unexpected(element))
    }

    fn names_type(&self, elements: &[Concrete], span: Span) -> Result<TypeExpr> {
        let literal =
            |name: Name| Node::new(TypeExprKind::Literal(Constant::String(name.decode().as_str().into())), span);
        tuple_type(
            self.element_names(elements.iter().map(|element| element.first))?.into_iter().map(literal).collect(),
            span,
        )
    }

    fn element_names(&self, tokens: impl Iterator<Item = usize>) -> Result<Vec<Name>> {
        let mut names = Vec::new();
        for token in tokens.map(|index| &self.tokens[index]) {
            let name = token.name();
            if names.contains(&name) {
                return Err(syntax_error(token.span, format!("two elements are named `{}`", name.decode())));
            }
            if name.strip_prefix('_').is_some_and(|position| position.parse::<u32>().is_ok()) {
                return Err(syntax_error(
                    token.span,
                    format!("`{name}` selects by position, so it cannot be an element's name"),
                ));
            }
            names.push(name);
        }
        Ok(names)
    }
}

fn tuple_type(elements: Vec<TypeExpr>, span: Span) -> Result<TypeExpr> {
    Ok(build::applied_type(build::scala_type(&build::tuple_name(elements.len(), span)?, span), elements, span))
}
