//! Sequences of statements: files, packages, blocks and bodies.

use super::modifiers::Place;
use super::{Converter, build, companions, givens, top_level};
use crate::compiler::Span;
use crate::compiler::constant::Constant;
use crate::compiler::diagnostic::Result;
use crate::compiler::syntax::ast::*;
use crate::compiler::syntax::concrete::Concrete;
use crate::compiler::syntax::token::{Kind, same_depth};
use crate::compiler::syntax::{MAX_NESTING, imports, too_deep};

impl Converter<'_> {
    /// A package clause without braces holds all that follows it, and can only open a file.
    pub(super) fn package_members(&mut self, nodes: &[Concrete], opens_file: bool) -> Result<Vec<Statement>> {
        let clauses =
            nodes.iter().take_while(|node| opens_file && node.rule == "package_clause" && node.child("body").is_none());
        let (clauses, rest) = nodes.split_at(clauses.take(MAX_NESTING).count());
        let outer = self.path.len();
        clauses.iter().for_each(|clause| self.enter_package(clause));
        let mut statements = top_level::wrap(self.statements(rest, Place::Package)?, self.file_name);
        self.path.truncate(outer);
        for clause in clauses.iter().rev() {
            statements = vec![self.package(clause, statements)?];
        }
        Ok(statements)
    }

    fn enter_package(&mut self, clause: &Concrete) {
        for part in clause.child("name").iter().flat_map(|name| &name.children) {
            self.path.extend([self.tokens[part.first].text, "."]);
        }
    }

    fn package(&mut self, node: &Concrete, statements: Vec<Statement>) -> Result<Statement> {
        let name = self.part(node, "name")?;
        let path = self.each(&name.children, |this, part| this.name(part))?;
        Ok(Statement::Package(Node::new(Package { path, statements }, self.span_at(node, name))))
    }

    fn packaging(&mut self, node: &Concrete) -> Result<Statement> {
        let body =
            node.child("body").ok_or_else(|| self.error(node, "a package clause must come first in its file"))?;
        let outer = self.path.len();
        self.enter_package(node);
        let statements = self.package_members(&body.children, false)?;
        self.path.truncate(outer);
        self.package(node, statements)
    }

    pub(super) fn statements(&mut self, nodes: &[Concrete], place: Place) -> Result<Vec<Statement>> {
        let mut statements = Vec::new();
        let tokens = self.tokens;
        // Outside a block, the body of `(x: T) =>` is only the next expression.
        for group in nodes.split_inclusive(|node| !(node.rule == "lambda_expression" && tokens[node.last].is_arrow())) {
            statements.extend(self.confining_placeholders(|this| match group {
                [node] if !this.is_header(node) => this.statement(node, place),
                _ => Ok(vec![Statement::Expr(this.curried_function(group, place)?)]),
            })?);
        }
        companions::merge(&mut statements);
        Ok(statements)
    }

    fn curried_function(&mut self, nodes: &[Concrete], place: Place) -> Result<Expr> {
        let (body, headers) = (&nodes[nodes.len() - 1], &nodes[..nodes.len() - 1]);
        self.check_placement(body, place)?;
        self.require_legacy(&nodes[0], "a function cannot be a statement of a class, except in parentheses")?;
        if self.is_header(body) || !self.first(&nodes[0]).is("(") {
            return Err(self.error(&nodes[0], "as a statement of a class, a function is written `(x: T) => body`"));
        }
        if headers.len() > MAX_NESTING {
            return Err(too_deep(self.span(body)));
        }
        let lists = self.each(headers, Self::lambda_params)?;
        let body = self.expression(body)?;
        Ok(headers.iter().zip(lists).rfold(body, |body, (header, params)| self.function(header, params, body)))
    }

    fn statement(&mut self, node: &Concrete, place: Place) -> Result<Vec<Statement>> {
        self.check_placement(node, place)?;
        Ok(givens::expand(match node.rule {
            "val_definition" | "var_definition" | "val_declaration" | "var_declaration" => {
                return self.values(node, place);
            }
            "import_declaration" => return self.imports(node),
            "function_definition" if self.first(node).is("extension") => return self.extension(node, place),
            "function_definition" | "function_declaration" => self.method(node, place)?,
            "type_definition" => self.type_member(node, place)?,
            "class_definition" | "trait_definition" => return self.class(node, place),
            "object_definition" => self.object(node, place)?,
            "package_object" => self.package_object(node)?,
            "package_clause" => self.packaging(node)?,
            _ if place != Place::Block && !self.rules.legacy_constructs => Statement::Expr(self.open_expression(node)?),
            _ => Statement::Expr(self.expression(node)?),
        }))
    }

    pub(super) fn block(&mut self, nodes: &[Concrete], span: Span) -> Result<Expr> {
        let headers: Vec<usize> = (0..nodes.len()).filter(|&index| self.is_header(&nodes[index])).collect();
        if headers.len() > MAX_NESTING {
            return Err(too_deep(span));
        }
        let (before, rest) = nodes.split_at(headers.first().copied().unwrap_or(nodes.len()));
        let mut statements = self.statements(before, Place::Block)?;
        if let [header, body @ ..] = rest {
            let params = self.lambda_params(header)?;
            let start = body.first().map_or(self.span(header).end, |first| self.span(first).start);
            let body = self.block(body, Span { start, point: start, ..span })?;
            statements.push(Statement::Expr(self.function(header, params, body)));
        }
        let ends_in_pattern = nodes.last().is_some_and(|last| matches!(last.rule, "val_definition" | "var_definition"));
        let result = match statements.pop_if(|last| matches!(last, Statement::Expr(_)) && !ends_in_pattern) {
            Some(Statement::Expr(result)) => result,
            _ => build::unit(span),
        };
        Ok(if statements.is_empty() { result } else { build::block(statements, result, span) })
    }

    /// A block that the author wrote as one.
    pub(super) fn written_block(&mut self, node: &Concrete, span: Span) -> Result<Expr> {
        let block = if node.rule == "block" { self.block(&node.children, span)? } else { build::unit(span) };
        let has_shortcut = match &*block.kind {
            ExprKind::Literal(value) => *value == Constant::Unit,
            ExprKind::Apply(function, args) => args.is_empty() && matches!(*function.kind, ExprKind::Ident(_)),
            kind => matches!(kind, ExprKind::Ident(_)),
        };
        let has_braces = self.first(node).span.start < self.first(node).span.end;
        let is_splice = matches!(self.tokens[node.first - 1].kind, Kind::Text(_));
        let is_kept = has_shortcut && has_braces && !is_splice && self.rules.keeps_needless_braces;
        Ok(if is_kept { build::block(Vec::new(), block, span) } else { block })
    }

    fn imports(&mut self, node: &Concrete) -> Result<Vec<Statement>> {
        let clauses = imports::clauses(self.tokens, node.first + 1..node.last + 1)?;
        let statement = if self.first(node).is("export") { Statement::Export } else { Statement::Import };
        clauses.into_iter().map(|clause| self.import(node, clause).map(statement)).collect()
    }

    fn import(&mut self, node: &Concrete, clause: imports::Clause) -> Result<Node<Import>> {
        let imports::Clause { qualifier: range, last, selectors, has_wildcard, givens } = clause;
        let parts = node.children.iter().flat_map(|part| {
            if part.rule == "namespace_selectors" { &part.children } else { std::slice::from_ref(part) }
        });
        let bounds: Vec<_> =
            parts.filter(|part| (range.end..=last).contains(&part.first) && self.before(part) == "given").collect();
        let givens = Some(self.each(bounds, Self::ty)?).filter(|_| !givens.is_empty());
        let start = self.tokens[range.start].span;
        if range.len() > MAX_NESTING {
            return Err(too_deep(start));
        }
        if self.rules.legacy_constructs && self.tokens[range.end - 1].is("this") {
            return Err(self.error(node, "Scala 2 cannot import from `this` itself"));
        }
        let mut qualifier = self.path_step(None, range.start, start)?;
        for dot in same_depth(self.tokens, range.start).take_while(|&index| index < range.end) {
            if self.tokens[dot].is(".") {
                qualifier =
                    self.path_step(Some(qualifier), dot + 1, Span { start: start.start, ..self.tokens[dot + 1].span })?;
            }
        }
        let span = Span { end: self.tokens[last].span.end, ..start };
        Ok(Node::new(Import { qualifier, selectors, has_wildcard, givens }, span))
    }
}
