//! Givens become implicit values, methods, objects or classes, under the names that scalac invents.
//!
//! | Written | Becomes |
//! |---|---|
//! | `given Ord[Int] = e` | `final lazy given val given_Ord_Int: Ord[Int] = e` |
//! | `given Ord[Int] with { … }` | `given object given_Ord_Int extends Ord[Int] { … }` |
//! | `given ord[T: Ord]: Ord[List[T]] with { … }` | that class, and a `given def` that makes one |

use super::build;
use super::templates::construct;
use crate::compiler::Span;
use crate::compiler::name::Name;
use crate::compiler::syntax::ast::*;

pub(super) fn expand(statement: Statement) -> Vec<Statement> {
    match &statement {
        Statement::Def(def) if def.kind.header.modifiers.contains(Modifiers::GIVEN) => vec![alias(def)],
        Statement::Class(class) if class.kind.header.modifiers.contains(Modifiers::GIVEN) => instance(class),
        _ => vec![statement],
    }
}

fn alias(given: &Node<DefDef>) -> Statement {
    let mut def = DefDef::clone(&given.kind);
    def.name = name_or_invented(def.name, def.result.iter());
    let is_value =
        def.type_params.is_empty() && def.params.is_empty() && !def.header.modifiers.contains(Modifiers::INLINE);
    def.params.retain(|list| !list.is_empty());
    def.header.modifiers.set(Modifiers::FINAL, def.body.is_some());
    match def.body {
        Some(value) if is_value => {
            def.header.modifiers |= Modifiers::LAZY;
            build::val(def.header, def.name, def.result, value, given.span)
        }
        _ => Statement::Def(Node::new(def, given.span)),
    }
}

fn instance(given: &Node<ClassDef>) -> Vec<Statement> {
    let (mut class, span) = (ClassDef::clone(&given.kind), given.span);
    class.name = name_or_invented(class.name, class.template.parents.iter().map(|parent| &parent.class));
    if class.type_params.is_empty() && class.params.is_empty() && !class.header.modifiers.contains(Modifiers::INLINE) {
        let ClassDef { header, name, template, .. } = class;
        return vec![Statement::Object(Node::new(ObjectDef { header, name, template }, span))];
    }
    class.params.retain(|list| !list.is_empty());
    let factory = factory(&class, span);
    let is_context_bound =
        |param: &ValDef| param.header.modifiers.contains(Modifiers::SYNTHETIC) && !param.name.starts_with("x$");
    for param in class.params.iter_mut().flatten().filter(|param| !is_context_bound(&param.kind)) {
        let mut member = ValDef::clone(&param.kind);
        member.header.modifiers |= Modifiers::MEMBER | Modifiers::PROTECTED;
        *param = Node::new(member, param.span);
    }
    class.header.modifiers -= Modifiers::IMPLICIT | Modifiers::INLINE;
    vec![Statement::Class(Node::new(class, span)), Statement::Def(Node::new(factory, span))]
}

fn factory(class: &ClassDef, span: Span) -> DefDef {
    let ty = build::own_type(class.name, &class.type_params, span);
    let arguments = |list: &Vec<Node<ValDef>>| list.iter().map(|param| build::ident(param.kind.name, span)).collect();
    let (arguments, using_lists) = (class.params.iter().map(arguments).collect(), (0..class.params.len()).collect());
    let new = construct(Construction { class: ty.clone(), arguments, using_lists }, span);
    let header = Header { modifiers: class.header.modifiers | Modifiers::FINAL, ..class.header.clone() };
    DefDef {
        type_params: class.type_params.clone(),
        ..build::method(header, class.name, class.params.clone(), Some(ty), new)
    }
}

fn name_or_invented<'t>(name: Name, types: impl Iterator<Item = &'t TypeExpr>) -> Name {
    match name.is_empty() {
        true => format!("given_{}", join(types, true, &[])).into(),
        false => name,
    }
}

fn join<'t>(types: impl IntoIterator<Item = &'t TypeExpr>, with_arguments: bool, wildcards: &[Statement]) -> String {
    let words = types.into_iter().map(|ty| words_for(ty, with_arguments, wildcards));
    words.filter(|words| !with_arguments || !words.is_empty()).collect::<Vec<_>>().join("_")
}

/// A wildcard goes by its first bound.
fn words_for_wildcard(name: Name, wildcards: &[Statement]) -> String {
    let bound = wildcards.iter().find_map(|statement| match statement {
        Statement::Type(def) if def.kind.name == name => {
            def.kind.bounds.lower.as_ref().or(def.kind.bounds.upper.as_ref())
        }
        _ => None,
    });
    bound.map(|bound| words_for(bound, false, &[])).unwrap_or_default()
}

/// The type's own name, and those of its direct arguments.
fn words_for(ty: &TypeExpr, with_arguments: bool, wildcards: &[Statement]) -> String {
    let operation = |operator: &str, operands: Vec<&TypeExpr>| match with_arguments {
        true => format!("{operator}_{}", join(operands, false, wildcards)),
        false => operator.to_owned(),
    };
    match &*ty.kind {
        TypeExprKind::Ident { name, .. } if name.starts_with("_$") => words_for_wildcard(*name, wildcards),
        TypeExprKind::Ident { name, .. } | TypeExprKind::Select(_, name) | TypeExprKind::Project(_, name) => {
            name.to_string()
        }
        TypeExprKind::Apply(constructor, args) => match (build::sugar_behind(constructor), &args[..]) {
            (Some("Tuple"), _) => join(args, false, wildcards),
            (Some(_), [result]) => words_for(result, with_arguments, wildcards),
            (Some(_), [params @ .., result]) if with_arguments => {
                format!("{}_to_{}", join(params, false, wildcards), words_for(result, false, wildcards))
            }
            (Some(_), _) => "Function".to_owned(),
            (None, _) => operation(&words_for(constructor, false, wildcards), args.iter().collect()),
        },
        TypeExprKind::Union(left, right) => operation("$bar", vec![left, right]),
        TypeExprKind::Compound(parts, _) if parts.len() > 1 => operation("$amp", parts.iter().collect()),
        TypeExprKind::Compound(parts, _) => join(parts, with_arguments, wildcards),
        TypeExprKind::Singleton(path) => match *path.kind {
            ExprKind::Ident(name) | ExprKind::Select(_, name) => format!("{name}_type"),
            _ => "type".to_owned(),
        },
        TypeExprKind::Existential(inner, wildcards) => words_for(inner, with_arguments, wildcards),
        TypeExprKind::Annotated(inner, _) | TypeExprKind::Lambda(_, inner) => {
            words_for(inner, with_arguments, wildcards)
        }
        _ => String::new(),
    }
}
