//! Builds trees and symbols for the phases after erasure, where every type is one of the JVM's.

use super::erasure::converted;
use crate::compiler::Span;
use crate::compiler::name::Name;
use crate::compiler::symbols::{Flags, Sym, SymKind, known_module};
use crate::compiler::tree::{DefDef, Tree, TreeKind};
use crate::compiler::types::{Param, Type};

/// A symbol whose signature needs no erasing.
pub(super) fn symbol(kind: SymKind, name: impl Into<Name>, owner: Sym, flags: Flags, ty: Type) -> Sym {
    let sym = Sym::new(kind, name, owner, flags | Flags::ERASED).with_info(ty);
    sym.set_erased(ty);
    sym
}

pub(super) fn value(name: impl Into<Name>, owner: Sym, flags: Flags, ty: Type) -> Sym {
    symbol(SymKind::Value, name, owner, flags, ty)
}

/// Makes a method and enters it in its class.
pub(super) fn method(class: Sym, name: impl Into<Name>, flags: Flags, params: &[(Name, Type)], result: Type) -> Sym {
    let method = Sym::new(SymKind::Method, name, class, flags | Flags::ERASED);
    let params: Vec<_> = params.iter().map(|&(name, ty)| value(name, method, Flags::PARAM, ty)).collect();
    method.set_info(signature(&params, result));
    method.set_erased(method.info());
    class.enter(method)
}

pub(super) fn signature(params: &[Sym], result: Type) -> Type {
    let params: Vec<_> = params.iter().map(|&sym| Param { sym, ty: sym.erased() }).collect();
    Type::method_with(&params, result)
}

pub(super) fn params(method: Sym) -> Vec<Sym> {
    method.erased().params().iter().map(|param| param.sym).collect()
}

/// Whether the JVM sees two method types as one.
pub(super) fn same_descriptor(first: Type, second: Type) -> bool {
    let param_types = |ty: Type| ty.params().iter().map(|param| param.ty);
    first.result() == second.result() && param_types(first).eq(param_types(second))
}

/// Defines a method whose erased signature holds its own parameters.
pub(super) fn define(sym: Sym, body: Tree, span: Span) -> Tree {
    Tree::new(TreeKind::DefDef(DefDef { sym, params: vec![params(sym)], body }), Type::none(), span)
}

pub(super) fn class_type(class: Sym) -> Type {
    class.type_constructor()
}

pub(super) fn this(class: Sym, span: Span) -> Tree {
    Tree::new(TreeKind::This(class), class_type(class), span)
}

/// `super`, as the qualifier of a member of any ancestor.
pub(super) fn inherited(class: Sym, span: Span) -> Tree {
    Tree::new(TreeKind::Super { class, mix: None }, class_type(class), span)
}

pub(super) fn ident(sym: Sym, span: Span) -> Tree {
    Tree::new(TreeKind::Ident(sym), sym.erased(), span)
}

pub(super) fn idents(syms: &[Sym], span: Span) -> Vec<Tree> {
    syms.iter().map(|&sym| ident(sym, span)).collect()
}

/// A top-level object of the standard library, or the static side of a Java class.
pub(super) fn library_object(path: &str, span: Span) -> Tree {
    ident(known_module(path), span)
}

pub(super) fn select(qualifier: Tree, member: Sym) -> Tree {
    let span = qualifier.span;
    Tree::new(TreeKind::Select(qualifier, member), member.erased(), span)
}

pub(super) fn apply(function: Tree, args: Vec<Tree>) -> Tree {
    let (ty, span) = (function.ty.result(), function.span);
    Tree::new(TreeKind::Apply(function, args), ty, span)
}

pub(super) fn call(receiver: Tree, method: Sym, args: Vec<Tree>) -> Tree {
    apply(select(receiver, method), args)
}

/// Calls a library method that is known to exist, and to be the only one with so many parameters.
pub(super) fn call_named(receiver: Tree, name: &str, args: Vec<Tree>) -> Tree {
    let method = receiver.ty.members(name).into_iter().find(|method| method.erased().params().len() == args.len());
    let method = method.unwrap_or_else(|| panic!("{} has no method {name}", receiver.ty));
    call(receiver, method, args)
}

/// Calls the primary constructor.
pub(super) fn new_object(class: Sym, args: Vec<Tree>, span: Span) -> Tree {
    let new = Tree::new(TreeKind::New, class_type(class), span);
    call(new, class.constructors()[0], args).with_type(class_type(class))
}

pub(super) fn int(value: i32, span: Span) -> Tree {
    Tree::int(value, span).with_type(Type::int())
}

pub(super) fn is_null(value: Tree) -> Tree {
    let null = Tree::null(value.span);
    call(value, object_method("eq"), vec![null])
}

pub(super) fn object_method(name: &str) -> Sym {
    Type::object().member(name).expect("a method of Object")
}

/// A block, even with no statements.
pub(super) fn block(statements: Vec<Tree>, result: Tree, span: Span) -> Tree {
    let ty = result.ty;
    Tree::new(TreeKind::Block(statements, result), ty, span)
}

pub(super) fn cast(value: Tree, ty: Type) -> Tree {
    type_operation(value, "asInstanceOf", ty, ty)
}

pub(super) fn instance_test(value: Tree, ty: Type) -> Tree {
    type_operation(value, "isInstanceOf", ty, Type::boolean())
}

fn type_operation(value: Tree, name: &str, ty: Type, result: Type) -> Tree {
    let (method, span) = (Type::any().class().and_then(|any| any.term(name)).expect("a builtin method"), value.span);
    let selection = Tree::new(TreeKind::Select(value, method), Type::method(&[], result), span);
    Tree::new(TreeKind::TypeApply(selection, vec![ty]), result, span)
}

/// What a cast is applied to.
pub(super) fn cast_operand(tree: &Tree) -> Option<&Tree> {
    tree.receiver().filter(|_| tree.calls("asInstanceOf"))
}

pub(super) fn without_casts(tree: &Tree) -> &Tree {
    cast_operand(tree).map_or(tree, without_casts)
}

pub(super) fn boxed(value: Tree) -> Tree {
    converted(value, Type::object())
}

pub(super) fn boxed_unit(span: Span) -> Tree {
    boxed(Tree::unit(span))
}
