//! Expands `for` (section 6.19 of the specification).
//!
//! before: `for (x <- xs; if x > 0; y <- ys) yield x * y`
//! after:  `xs.withFilter(x => x > 0).flatMap(x => ys.map(y => x * y))`

use super::{Converter, build};
use crate::compiler::Span;
use crate::compiler::constant::Constant;
use crate::compiler::diagnostic::Result;
use crate::compiler::name::Name;
use crate::compiler::syntax::ast::*;
use crate::compiler::syntax::concrete::Concrete;
use crate::compiler::syntax::{MAX_NESTING, too_deep};

/// `pattern <- value` or `pattern = value`.
#[derive(Clone)]
struct Binding {
    pattern: Pattern,
    value: Expr,
    span: Span,
    check: Check,
}

/// How it is known that every element matches a generator's pattern.
#[derive(Clone, Copy, PartialEq)]
enum Check {
    /// It need not be, or is already.
    None,
    /// By a `withFilter` that is made anew before each use, as the pattern then stands.
    Unfiltered,
    /// By a `withFilter` before it.
    Filtered,
    /// By the pattern's type, or else it is an error.
    Irrefutable,
}

enum Enumerator {
    Generator(Binding),
    Definition(Binding),
    Guard(Expr),
}

struct Body {
    value: Expr,
    yields: bool,
}

impl Converter<'_> {
    pub(super) fn comprehension(&mut self, node: &Concrete) -> Result<Expr> {
        let (list, body) = (self.part(node, "enumerators")?, self.part(node, "body")?);
        if !self.tokens[node.first + 1].is_opener()
            || self.tokens[node.first + 1].partner < list.last
            || self.before(body) == "do"
        {
            return Err(self.error(node, "expected `for (…)` or `for {…}`, followed by a body or by `yield`"));
        }
        if list.children.len() > MAX_NESTING {
            return Err(too_deep(self.span(node)));
        }
        let enumerators = self.each(&list.children, Self::enumerator)?;
        let body = Body { value: self.expression(body)?, yields: self.before(body) == "yield" };
        match &enumerators[..] {
            [Enumerator::Generator(first), rest @ ..] => {
                let mut call = self.expand(first.clone(), rest, &body)?;
                call.span.start = self.span(node).start;
                Ok(call)
            }
            [Enumerator::Definition(_), ..]
                if self.rules.for_filters_only_on_case
                    && matches!(after_definitions(&enumerators), [Enumerator::Generator(_), ..]) =>
            {
                self.definitions_then(&enumerators, &body, self.span(node))
            }
            _ => Err(self.error(list, "a `for` must begin with a generator, such as `x <- xs`")),
        }
    }

    fn enumerator(&mut self, node: &Concrete) -> Result<Enumerator> {
        let [pattern, value] = &node.children[..] else {
            return Ok(Enumerator::Guard(self.guard(self.only_child(node)?)?));
        };
        let arrow = &self.tokens[pattern.last + 1];
        let span = Span { point: arrow.span.start, ..self.span(node) };
        let is_marked = self.before(node) == "case";
        if is_marked && arrow.is("=") || self.before(node) == "val" && (arrow.is("<-") || !self.rules.legacy_constructs)
        {
            return Err(self.error(node, format!("`{}` does not belong before this", self.before(node))));
        }
        let (pattern, value) = (self.pattern(pattern)?, self.expression(value)?);
        let binding = Binding { pattern, value, span, check: Check::None };
        Ok(match self.rules.for_filters_only_on_case {
            _ if arrow.is("=") => Enumerator::Definition(binding),
            true if !is_marked => Enumerator::Generator(Binding { check: Check::Irrefutable, ..binding }),
            true => Enumerator::Generator(Binding { check: Check::Unfiltered, ..binding }),
            false if always_matches(&binding.pattern) => Enumerator::Generator(binding),
            _ => Enumerator::Generator(self.filtered(binding)),
        })
    }

    fn filtered(&mut self, Binding { pattern, value, span, .. }: Binding) -> Binding {
        let answer = |pattern, answer| build::case(pattern, build::literal(Constant::Boolean(answer), span));
        let cases = vec![answer(pattern.clone(), true), answer(build::wildcard(span), false)];
        let filter = matching_function(self.element_name("check$ifrefutable$"), Modifiers::empty(), cases, span);
        Binding { pattern, value: build::call(value, "withFilter", vec![filter], span), span, check: Check::Filtered }
    }

    fn element_name(&mut self, prefix: &str) -> Name {
        if self.rules.for_filters_only_on_case { Name::new("x$1") } else { self.fresh.next(prefix) }
    }

    /// The definitions at the start of `rest` as plain values, in a block with what follows them.
    fn definitions_then(&mut self, rest: &[Enumerator], body: &Body, span: Span) -> Result<Expr> {
        let mut statements = Vec::new();
        for Binding { pattern, value, span, .. } in definitions(rest) {
            let (_, pattern) = self.name_whole(pattern);
            statements.extend(self.pattern_definition(&Header::default(), &pattern, None, value.clone(), *span)?);
        }
        let result = match after_definitions(rest) {
            [Enumerator::Generator(next), rest @ ..] => self.expand(next.clone(), rest, body)?,
            _ => body.value.clone(),
        };
        Ok(build::block(statements, result, span))
    }

    fn expand(&mut self, generator: Binding, rest: &[Enumerator], body: &Body) -> Result<Expr> {
        match rest {
            [] => Ok(self.traverse(&generator, if body.yields { "map" } else { "foreach" }, body.value.clone())),
            [Enumerator::Generator(next), rest @ ..] => {
                let inner = self.expand(next.clone(), rest, body)?;
                Ok(self.traverse(&generator, if body.yields { "flatMap" } else { "foreach" }, inner))
            }
            [Enumerator::Guard(condition), rest @ ..] => {
                let value = self.traverse(&generator, "withFilter", condition.clone());
                self.expand(Binding { value, ..generator }, rest, body)
            }
            _ if self.rules.for_filters_only_on_case
                && !matches!(after_definitions(rest), [Enumerator::Guard(_), ..]) =>
            {
                let inner = self.definitions_then(rest, body, generator.span)?;
                let collector = if after_definitions(rest).is_empty() { "map" } else { "flatMap" };
                Ok(self.traverse(&generator, if body.yields { collector } else { "foreach" }, inner))
            }
            [Enumerator::Definition(_), ..] => {
                let bindings: Vec<&Binding> =
                    std::iter::once(&generator).chain(definitions(rest)).take(build::MAX_ARITY).collect();
                let tupled = self.tuple_up(&bindings)?;
                self.expand(tupled, &rest[bindings.len() - 1..], body)
            }
        }
    }

    /// `p <- xs; q = e` becomes `(p, q) <- xs.map { case x @ p => val y @ q = e; (x, y) }`.
    fn tuple_up(&mut self, bindings: &[&Binding]) -> Result<Binding> {
        let span = bindings[0].span;
        let named: Vec<_> = bindings.iter().map(|binding| self.name_whole(&binding.pattern)).collect();
        let mut statements = Vec::new();
        for (binding, (_, pattern)) in bindings.iter().zip(&named).skip(1) {
            let value = binding.value.clone();
            statements.extend(self.pattern_definition(&Header::default(), pattern, None, value, binding.span)?);
        }
        let tuple = build::tuple(named.iter().map(|(name, _)| build::ident(*name, span)).collect(), span)?;
        let generator = Binding { pattern: named[0].1.clone(), ..bindings[0].clone() };
        let value = self.traverse(&generator, "map", build::block(statements, tuple, span));
        let pattern = build::tuple_pattern(bindings.iter().map(|binding| binding.pattern.clone()).collect(), span)?;
        Ok(Binding { pattern, value, span, check: Check::None })
    }

    fn name_whole(&mut self, pattern: &Pattern) -> (Name, Pattern) {
        if let PatternKind::Bind(name, _) = *pattern.kind {
            return (name, pattern.clone());
        }
        let name = self.holder();
        (name, Node::new(PatternKind::Bind(name, pattern.clone()), pattern.span))
    }

    fn traverse(&mut self, generator: &Binding, method: &str, body: Expr) -> Expr {
        if generator.check == Check::Unfiltered {
            let filtered = self.filtered(generator.clone());
            return self.traverse(&filtered, method, body);
        }
        let Binding { pattern, value, span, check } = generator;
        let is_always_matched = *check == Check::Filtered && self.rules.for_filters_only_on_case;
        let demand = if *check == Check::Irrefutable { Modifiers::IRREFUTABLE } else { Modifiers::empty() };
        let span = Span { end: span.end.max(body.span.end), ..*span };
        let function = match self.plain_variable(pattern).filter(|_| !is_always_matched) {
            Some((name, ty)) => {
                build::function(vec![build::param(Modifiers::empty(), name, ty, pattern.span)], body, span)
            }
            None => matching_function(self.element_name("x$"), demand, vec![build::case(pattern.clone(), body)], span),
        };
        build::call(value.clone(), method, vec![function], span)
    }
}

fn definitions(enumerators: &[Enumerator]) -> impl Iterator<Item = &Binding> {
    enumerators
        .iter()
        .map_while(|enumerator| if let Enumerator::Definition(binding) = enumerator { Some(binding) } else { None })
}

fn after_definitions(enumerators: &[Enumerator]) -> &[Enumerator] {
    &enumerators[definitions(enumerators).count()..]
}

/// Here even a name in capitals is a variable.
fn always_matches(pattern: &Pattern) -> bool {
    match &*pattern.kind {
        PatternKind::Wildcard => true,
        PatternKind::Bind(_, inner) => matches!(*inner.kind, PatternKind::Wildcard),
        PatternKind::Value(value) => matches!(*value.kind, ExprKind::Ident(_)),
        _ => false,
    }
}

/// `name => (name: @unchecked) match { cases }`
fn matching_function(name: Name, modifiers: Modifiers, cases: Vec<Case>, span: Span) -> Expr {
    let body = Node::new(ExprKind::Match(build::unchecked(build::ident(name, span)), cases), span);
    build::function(vec![build::param(Modifiers::SYNTHETIC | modifiers, name, None, span)], body, span)
}
