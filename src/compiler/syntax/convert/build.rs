//! Makes the pieces of tree that sugar expands into.

use crate::compiler::constant::Constant;
use crate::compiler::diagnostic::Result;
use crate::compiler::name::Name;
use crate::compiler::syntax::ast::*;
use crate::compiler::{Diagnostic, Span};

/// The most elements that a tuple can have.
pub const MAX_ARITY: usize = 22;

pub fn literal(value: Constant, span: Span) -> Expr {
    Node::new(ExprKind::Literal(value), span)
}

pub fn unit(span: Span) -> Expr {
    literal(Constant::Unit, span)
}

pub fn ident(name: Name, span: Span) -> Expr {
    Node::new(ExprKind::Ident(name), span)
}

pub fn select(qualifier: Expr, name: impl Into<Name>, span: Span) -> Expr {
    Node::new(ExprKind::Select(qualifier, name.into()), span)
}

pub fn apply(function: Expr, arguments: Vec<Expr>, span: Span) -> Expr {
    Node::new(ExprKind::Apply(function, arguments), span)
}

pub fn application(function: Expr, arguments: Vec<Expr>, is_using: bool, span: Span) -> Expr {
    if is_using { Node::new(ExprKind::Using(function, arguments), span) } else { apply(function, arguments, span) }
}

pub fn call(receiver: Expr, method: impl Into<Name>, arguments: Vec<Expr>, span: Span) -> Expr {
    apply(select(receiver, method, span), arguments, span)
}

pub fn block(statements: Vec<Statement>, result: Expr, span: Span) -> Expr {
    Node::new(ExprKind::Block(statements, result), span)
}

pub fn function(params: Vec<Node<ValDef>>, body: Expr, span: Span) -> Expr {
    Node::new(ExprKind::Function(params, body), span)
}

pub fn header(modifiers: Modifiers) -> Header {
    Header { modifiers, ..Header::default() }
}

pub fn param(modifiers: Modifiers, name: Name, ty: Option<TypeExpr>, span: Span) -> Node<ValDef> {
    Node::new(ValDef { header: header(modifiers), name, ty, value: None }, span)
}

pub fn val(header: Header, name: Name, ty: Option<TypeExpr>, value: Expr, span: Span) -> Statement {
    Statement::Val(Node::new(ValDef { header, name, ty, value: Some(value) }, span))
}

pub fn method(header: Header, name: Name, params: ParamLists, result: Option<TypeExpr>, body: Expr) -> DefDef {
    DefDef { header, name, type_params: Vec::new(), params, later_type_params: None, result, body: Some(body) }
}

pub fn case(pattern: Pattern, body: Expr) -> Case {
    Case { pattern, guard: None, body }
}

pub fn wildcard(span: Span) -> Pattern {
    Node::new(PatternKind::Wildcard, span)
}

fn scala_package(span: Span) -> Expr {
    select(ident("_root_".into(), span), "scala", span)
}

pub fn scala_term(name: &str, span: Span) -> Expr {
    select(scala_package(span), name, span)
}

pub fn scala_type(name: &str, span: Span) -> TypeExpr {
    Node::new(TypeExprKind::Select(scala_package(span), name.into()), span)
}

pub fn named_type(name: Name, span: Span) -> TypeExpr {
    Node::new(TypeExprKind::Ident { name, quoted: true }, span)
}

pub fn applied_type(constructor: TypeExpr, arguments: Vec<TypeExpr>, span: Span) -> TypeExpr {
    Node::new(TypeExprKind::Apply(constructor, arguments), span)
}

/// `C[A, B]`, for a class with these parameters.
pub fn own_type(name: Name, params: &[Node<TypeDef>], span: Span) -> TypeExpr {
    let arguments: Vec<_> = params.iter().map(|param| named_type(param.kind.name, span)).collect();
    if params.is_empty() { named_type(name, span) } else { applied_type(named_type(name, span), arguments, span) }
}

/// `Tuple`, `Function` or `ContextFunction`, if a constructor is what `(…)` or an arrow was expanded into.
pub fn sugar_behind(constructor: &TypeExpr) -> Option<&'static str> {
    let TypeExprKind::Select(package, name) = &*constructor.kind else { return None };
    (package.span == constructor.span).then(|| name.as_str().trim_end_matches(|last: char| last.is_ascii_digit()))
}

pub fn function_type(params: Vec<TypeExpr>, result: TypeExpr, span: Span) -> TypeExpr {
    arrow_type("Function", params, result, span)
}

pub fn arrow_type(family: &str, mut params: Vec<TypeExpr>, result: TypeExpr, span: Span) -> TypeExpr {
    let constructor = scala_type(&format!("{family}{}", params.len()), span);
    params.push(result);
    applied_type(constructor, params, span)
}

pub fn tuple_name(arity: usize, span: Span) -> Result<String> {
    match arity {
        ..=MAX_ARITY => Ok(format!("Tuple{arity}")),
        _ => Err(Diagnostic::unsupported(span, format_args!("tuples of more than {MAX_ARITY} elements"))),
    }
}

/// What `(…)` means around any number of expressions.
pub fn tuple(mut elements: Vec<Expr>, span: Span) -> Result<Expr> {
    match elements.len() {
        0 => Ok(unit(span)),
        1 => Ok(elements.remove(0)),
        arity => Ok(apply(scala_term(&tuple_name(arity, span)?, span), elements, span)),
    }
}

/// Whether this is the `TupleN` that parentheses were expanded into.
pub fn is_tuple_class(class: &Expr) -> bool {
    matches!(&*class.kind, ExprKind::Select(package, name) if name.starts_with("Tuple") && package.span == class.span)
}

pub fn tuple_pattern(mut elements: Vec<Pattern>, span: Span) -> Result<Pattern> {
    match elements.len() {
        0 => Ok(Node::new(PatternKind::Value(unit(span)), span)),
        1 if !matches!(*elements[0].kind, PatternKind::Named(..)) => Ok(elements.remove(0)),
        arity => Ok(Node::new(PatternKind::Apply(scala_term(&tuple_name(arity, span)?, span), elements), span)),
    }
}

/// `value: @unchecked`, so that a match which the author did not write is not checked for missing cases.
pub fn unchecked(value: Expr) -> Expr {
    let span = value.span;
    let annotation = Construction::new(scala_type("unchecked", span), vec![Vec::new()]);
    Node::new(ExprKind::Annotated(value, annotation), span)
}
