//! `val` and `var`, with one plain definition for each variable of a pattern.
//!
//! before: `val (a, b) = e`
//! after:  `val x$1 = e match { case (a, b) => (a, b) }; val a = x$1._1; val b = x$1._2`

use super::modifiers::Place;
use super::{Converter, build};
use crate::compiler::diagnostic::Result;
use crate::compiler::name::Name;
use crate::compiler::syntax::ast::*;
use crate::compiler::syntax::concrete::Concrete;
use crate::compiler::{Diagnostic, Span};

/// Numbers Scala 3's `$1$`, `$2$`, … which hold the values of patterns.
#[derive(Default)]
pub(super) struct Holders {
    count: u32,
    /// The number of the current class's last field. scalac numbers a class's fields before all that is inside its members.
    last_field: u32,
    /// The highest number that is in a class file, and so must not turn out to belong to a field.
    last_shown: u32,
    is_for_field: bool,
}

impl Holders {
    /// Returns what [`Holders::leave_class`] needs.
    pub fn enter_class(&mut self) -> u32 {
        std::mem::replace(&mut self.last_field, self.count)
    }

    pub fn leave_class(&mut self, outer: u32) {
        self.last_field = outer;
    }

    fn next(&mut self) -> u32 {
        self.count += 1;
        self.last_field += u32::from(self.is_for_field);
        if self.is_for_field { self.last_field } else { self.count }
    }
}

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
        let is_bracketed = |(written, pattern): (&&Concrete, &Pattern)| {
            written.rule == "tuple_pattern" && self.plain_variable(pattern).is_some_and(|(_, ty)| ty.is_some())
        };
        if self.rules.tuples_are_kept_whole && left.iter().zip(&patterns).any(is_bracketed) {
            return Err(Diagnostic::unsupported(self.span(node), "defining one typed variable in parentheses"));
        }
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
                Some(value) => {
                    let before = self.holders.count;
                    self.holders.is_for_field = place != Place::Block;
                    statements.extend(self.value_definition(&header, pattern, ty, value, span)?);
                    self.check_numbers(self.holders.count - before, &header, span)?;
                }
                None => {
                    let declaration = ValDef { header: header.clone(), name: self.name(written)?, ty, value: None };
                    statements.push(Statement::Val(Node::new(declaration, span)));
                }
            }
        }
        Ok(statements)
    }

    fn check_numbers(&mut self, taken: u32, header: &Header, span: Span) -> Result<()> {
        let holders = &mut self.holders;
        if std::mem::take(&mut holders.is_for_field) && taken > 0 {
            if holders.last_shown > holders.last_field - taken {
                return Err(Diagnostic::unsupported(
                    span,
                    "a pattern that defines fields, after one in a nested class",
                ));
            }
            holders.last_shown = holders.last_field;
        } else if header.modifiers.contains(Modifiers::LAZY) && taken > 0 {
            holders.last_shown = holders.count;
        }
        Ok(())
    }

    /// A name for a value that the author did not name.
    pub(super) fn holder(&mut self) -> Name {
        if !self.rules.tuples_are_kept_whole {
            return self.fresh.next("x$");
        }
        format!("${}$", self.holders.next()).into()
    }

    fn value_definition(
        &mut self,
        header: &Header,
        pattern: &Pattern,
        ty: Option<TypeExpr>,
        value: Expr,
        span: Span,
    ) -> Result<Vec<Statement>> {
        match (&*pattern.kind, flat_tuple(pattern)) {
            _ if !self.rules.tuples_are_kept_whole => self.pattern_definition(header, pattern, ty, value, span),
            (PatternKind::Wildcard, _) if ty.is_some() => {
                Ok(vec![build::val(header.clone(), self.fresh.next("_$"), ty, value, span)])
            }
            (_, Some(elements)) if elements.iter().any(Option::is_some) => {
                Ok(self.tuple_definition(header, pattern, elements, ty, value, span))
            }
            _ => self.pattern_definition(header, pattern, ty, value, span),
        }
    }

    /// A tuple of variables needs no second tuple, and no match either if the value is written as a tuple.
    fn tuple_definition(
        &mut self,
        header: &Header,
        pattern: &Pattern,
        elements: Vec<Option<Variable>>,
        ty: Option<TypeExpr>,
        value: Expr,
        span: Span,
    ) -> Vec<Statement> {
        if let Some(values) = tuple_literal(&value).filter(|values| values.len() == elements.len())
            && ty.is_none()
            && !header.modifiers.contains(Modifiers::LAZY)
            && elements.iter().all(Option::is_some)
        {
            return elements
                .iter()
                .flatten()
                .zip(values)
                .map(|(variable, value)| variable.defined_as(header, value.clone(), span))
                .collect();
        }
        let is_tuple = always_yields_tuple(&value, elements.len());
        let mut value = ty.into_iter().fold(value, |value, ty| Node::new(ExprKind::Ascribe(value, ty), span));
        if !is_tuple {
            let whole = self.holder();
            let case =
                build::case(Node::new(PatternKind::Bind(whole, pattern.clone()), span), build::ident(whole, span));
            value = Node::new(ExprKind::Match(build::unchecked(value), vec![case]), span);
        }
        self.distribute(header, elements, value, span)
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
        Ok(match &variables[..] {
            [] if self.rules.tuples_are_kept_whole && !header.modifiers.contains(Modifiers::LAZY) => {
                vec![Statement::Expr(matched)]
            }
            [only] => vec![only.defined_as(header, matched, span)],
            _ => self.distribute(header, variables.into_iter().map(Some).collect(), matched, span),
        })
    }

    /// Gives each variable its element of a tuple.
    fn distribute(
        &mut self,
        header: &Header,
        variables: Vec<Option<Variable>>,
        tuple: Expr,
        span: Span,
    ) -> Vec<Statement> {
        let (name, lazy) = (self.holder(), header.modifiers & Modifiers::LAZY);
        let mut hidden = Modifiers::PRIVATE | Modifiers::SYNTHETIC;
        hidden.set(Modifiers::THIS | Modifiers::ARTIFACT, !self.rules.tuples_are_kept_whole);
        let holder = build::val(build::header(hidden | lazy), name, None, tuple, span);
        let define = |(variable, position): (Option<Variable>, usize)| {
            let variable = variable?;
            let element = build::select(build::ident(name, variable.span), format!("_{position}"), variable.span);
            if lazy.is_empty() || !self.rules.tuples_are_kept_whole {
                return Some(variable.defined_as(header, element, span));
            }
            let header = Header { modifiers: header.modifiers - lazy, ..header.clone() };
            Some(Statement::Def(Node::new(
                build::method(header, variable.name, Vec::new(), variable.ty, element),
                span,
            )))
        };
        std::iter::once(holder).chain(variables.into_iter().zip(1..).filter_map(define)).collect()
    }

    /// The name and the type, if a pattern is `x` or `x: T` and so needs no match.
    pub(super) fn plain_variable(&self, pattern: &Pattern) -> Option<(Name, Option<TypeExpr>)> {
        let (name, inner) = match &*pattern.kind {
            PatternKind::Value(value) => {
                return if let ExprKind::Ident(name) = *value.kind { Some((name, None)) } else { None };
            }
            PatternKind::Bind(name, _) if name.starts_with('$') && name.ends_with('$') => return None,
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

impl Variable {
    fn defined_as(&self, header: &Header, value: Expr, span: Span) -> Statement {
        build::val(header.clone(), self.name, self.ty.clone(), value, Span { point: self.span.start, ..span })
    }
}

/// The elements of `(a, _, c: T)`.
fn flat_tuple(pattern: &Pattern) -> Option<Vec<Option<Variable>>> {
    let PatternKind::Apply(class, elements) = &*pattern.kind else { return None };
    let element = |element: &Pattern| match &*element.kind {
        PatternKind::Wildcard => Some(None),
        PatternKind::Bind(name, inner) if matches!(*inner.kind, PatternKind::Wildcard | PatternKind::Typed(_)) => {
            Some(Some(Variable { name: *name, ty: declared_type(inner), span: element.span }))
        }
        _ => None,
    };
    elements.iter().map(element).collect::<Option<_>>().filter(|_| build::is_tuple_class(class))
}

fn tuple_literal(value: &Expr) -> Option<&[Expr]> {
    let ExprKind::Apply(class, elements) = &*value.kind else { return None };
    build::is_tuple_class(class).then_some(elements)
}

fn always_yields_tuple(value: &Expr, arity: usize) -> bool {
    match &*value.kind {
        ExprKind::If(_, then, Some(otherwise)) => {
            always_yields_tuple(then, arity) && always_yields_tuple(otherwise, arity)
        }
        ExprKind::Match(_, cases) => cases.iter().all(|case| always_yields_tuple(&case.body, arity)),
        ExprKind::Block(_, result) => always_yields_tuple(result, arity),
        _ => tuple_literal(value).is_some_and(|elements| elements.len() == arity),
    }
}

fn collect_variables(pattern: &Pattern, variables: &mut Vec<Variable>) {
    match &*pattern.kind {
        PatternKind::Bind(name, inner) => {
            variables.push(Variable { name: *name, ty: declared_type(inner), span: pattern.span });
            collect_variables(inner, variables);
        }
        PatternKind::Named(_, inner) => collect_variables(inner, variables),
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
