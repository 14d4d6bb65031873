//! `val` and `var`, with one plain definition for each variable of a pattern.
//!
//! before: `val (a, b) = e`
//! after:  `val x$1 = e match { case (a, b) => (a, b) }; val a = x$1._1; val b = x$1._2`

use super::modifiers::Place;
use super::{Converter, build};
use crate::compiler::Span;
use crate::compiler::diagnostic::Result;
use crate::compiler::name::Name;
use crate::compiler::syntax::ast::*;
use crate::compiler::syntax::concrete::Concrete;

struct Variable {
    name: Name,
    ty: Option<TypeExpr>,
    span: Span,
}

impl Converter<'_> {
    pub(super) fn values(&mut self, node: &Concrete, place: Place) -> Result<Vec<Statement>> {
        let mut header = self.header(node, place)?;
        let left: Vec<&Concrete> = match node.child("pattern") {
            Some(names) if names.rule == "identifiers" => names.children.iter().collect(),
            Some(pattern) => vec![pattern],
            None => node.children.iter().filter(|child| child.role == "name").collect(),
        };
        let patterns = self.each(left.iter().copied(), Self::pattern)?;
        let ty = self.optional(node.child("type"), Self::ty)?;
        let is_default = header.modifiers.contains(Modifiers::MUTABLE)
            && ty.is_some()
            && node.child("value").is_some_and(|value| value.rule == "wildcard");
        if is_default {
            self.default_value(node, place)?;
            header.modifiers |= Modifiers::DEFAULT_INIT;
        }
        let value = self.optional(node.child("value").filter(|_| !is_default), Self::expression)?;
        let mut statements = Vec::new();
        for (written, pattern) in left.into_iter().zip(&patterns) {
            let (span, ty) = (self.span_at(node, written), ty.clone());
            match value.clone() {
                Some(value) => statements.extend(self.pattern_definition(&header, pattern, ty, value, span)?),
                None => {
                    let declaration = ValDef { header: header.clone(), name: self.name(written)?, ty, value: None };
                    statements.push(Statement::Val(Node::new(declaration, span)));
                }
            }
        }
        Ok(statements)
    }

    fn default_value(&mut self, node: &Concrete, place: Place) -> Result<()> {
        if self.rules.wildcard_is_a_pattern {
            // scalac reads this `_` as a placeholder first, which uses up a number.
            self.fresh.next("x$");
        }
        match place {
            Place::Block => Err(self.error(node, "a local variable needs a real value: only a field can start as `_`")),
            _ => Ok(()),
        }
    }

    pub(super) fn pattern_definition(
        &mut self,
        header: &Header,
        pattern: &Pattern,
        ty: Option<TypeExpr>,
        value: Expr,
        span: Span,
    ) -> Result<Vec<Statement>> {
        if let Some((name, own_type)) = self.plain_variable(pattern)
            && (ty.is_none() || own_type.is_none())
        {
            return Ok(vec![build::val(header.clone(), name, ty.or(own_type), value, span)]);
        }
        let mut variables = Vec::new();
        collect_variables(pattern, &mut variables);
        let result = build::tuple(variables.iter().map(|variable| build::ident(variable.name, span)).collect(), span)?;
        let scrutinee = build::unchecked(value);
        let (scrutinee, pattern) = match (ty, &*pattern.kind) {
            (Some(ty), PatternKind::Wildcard) => (scrutinee, Node::new(PatternKind::Typed(ty), span)),
            (Some(ty), _) => (Node::new(ExprKind::Ascribe(scrutinee, ty), span), pattern.clone()),
            (None, _) => (scrutinee, pattern.clone()),
        };
        let matched = Node::new(ExprKind::Match(scrutinee, vec![build::case(pattern, result)]), span);
        Ok(self.distribute(header, variables, matched, span))
    }

    /// Gives each variable its element of the tuple that `matched` yields.
    fn distribute(&mut self, header: &Header, variables: Vec<Variable>, matched: Expr, span: Span) -> Vec<Statement> {
        let define = |variable: &Variable, value| {
            let span = Span { point: variable.span.start, ..span };
            build::val(header.clone(), variable.name, variable.ty.clone(), value, span)
        };
        if let [only] = &variables[..] {
            return vec![define(only, matched)];
        }
        let tuple = self.fresh.next("x$");
        let hidden = Modifiers::PRIVATE | Modifiers::THIS | Modifiers::SYNTHETIC | Modifiers::ARTIFACT;
        let holder = build::val(build::header(hidden | header.modifiers & Modifiers::LAZY), tuple, None, matched, span);
        let elements = variables.iter().zip(1..).map(|(variable, position)| {
            define(variable, build::select(build::ident(tuple, variable.span), format!("_{position}"), variable.span))
        });
        std::iter::once(holder).chain(elements).collect()
    }

    /// The name and the type, if a pattern is `x` or `x: T` and so needs no match.
    pub(super) fn plain_variable(&self, pattern: &Pattern) -> Option<(Name, Option<TypeExpr>)> {
        let (name, inner) = match &*pattern.kind {
            PatternKind::Value(value) => {
                return if let ExprKind::Ident(name) = *value.kind { Some((name, None)) } else { None };
            }
            PatternKind::Bind(name, inner) => (*name, inner),
            _ if self.rules.wildcard_is_a_pattern => return None,
            _ => (Name::new("_"), pattern),
        };
        match &*inner.kind {
            PatternKind::Wildcard => Some((name, None)),
            _ => Some((name, Some(declared_type(inner)?))),
        }
    }
}

fn collect_variables(pattern: &Pattern, variables: &mut Vec<Variable>) {
    match &*pattern.kind {
        PatternKind::Bind(name, inner) => {
            variables.push(Variable { name: *name, ty: declared_type(inner), span: pattern.span });
            collect_variables(inner, variables);
        }
        PatternKind::Apply(_, parts) | PatternKind::Alternatives(parts) => {
            parts.iter().for_each(|part| collect_variables(part, variables));
        }
        _ => {}
    }
}

/// The `T` of `_: T`, unless it means something only inside a pattern.
fn declared_type(pattern: &Pattern) -> Option<TypeExpr> {
    fn binds(argument: &TypeExpr) -> bool {
        match &*argument.kind {
            TypeExprKind::Wildcard(_) => true,
            TypeExprKind::Ident { name, quoted } => !quoted && name.starts_with(char::is_lowercase),
            _ => has_variables(argument),
        }
    }
    fn has_variables(ty: &TypeExpr) -> bool {
        match &*ty.kind {
            TypeExprKind::Apply(_, arguments) => arguments.iter().any(binds),
            TypeExprKind::Compound(parts, _) => parts.iter().any(has_variables),
            TypeExprKind::Annotated(ty, _) => has_variables(ty),
            _ => false,
        }
    }
    match &*pattern.kind {
        PatternKind::Typed(ty) if !has_variables(ty) => Some(ty.clone()),
        _ => None,
    }
}
