//! An abstract method gives a context function, whose parameters its implementation takes itself. A bridge makes it.
//!
//! `def depth(c: Config): Int` implements `def depth: Config ?=> Int` with `def depth(): Function1 = c => depth(c)`.

use super::adapt;
use crate::compiler::Span;
use crate::compiler::lower::erased;
use crate::compiler::symbols::{Flags, Sym, SymKind, known_class};
use crate::compiler::tree::{Function, Tree, TreeKind};
use crate::compiler::types::{Type, erasure};

/// A call of `method`, which has the signature `own`, with a function for each list that `args` leave open.
pub(super) fn call(receiver: Tree, method: Sym, own: Type, mut args: Vec<Tree>, owner: Sym) -> Tree {
    let (span, missing) = (receiver.span, &own.params()[args.len()..]);
    if missing.is_empty() {
        // With a span of its own, `this` counts as written, so even an object's function captures it.
        return erased::apply(erased::select(receiver.at(Span::default()), method).with_type(own).at(span), args);
    }
    let lists = erasure::context_results(method).0;
    let mut open = missing.len();
    let next = lists.iter().rev().find(|list| {
        open = open.saturating_sub(list.len());
        open == 0
    });
    let body = Sym::new(SymKind::Method, "$anonfun", owner, Flags::SYNTHETIC | Flags::FINAL | Flags::ERASED).at(span);
    let types = missing.iter().take(next.map_or(missing.len(), |list| list.len())).map(|param| param.ty);
    let params: Vec<_> = types.map(|ty| erased::value("x$0", body, Flags::PARAM, erasure::unmarked(ty))).collect();
    args.extend(params.iter().zip(missing).map(|(&param, declared)| erased::ident(param, span).with_type(declared.ty)));

    let result = call(receiver, method, own, args, body);
    let result = match result.ty {
        marked if erasure::unmarked(marked) != marked => adapt::to(result, Type::object()),
        _ => result,
    };
    body.set_info(erased::signature(&params, result.ty));
    body.set_erased(body.info());
    Tree::block(vec![erased::define(body, result, span)], function(body, span))
}

fn function(body: Sym, span: Span) -> Tree {
    let sym = Sym::new(SymKind::Anonymous, "<function>", body.owner(), Flags::SYNTHETIC);
    let copy = |param: Sym| erased::value(param.name(), sym, Flags::PARAM, param.erased());
    let params: Vec<_> = erased::params(body).into_iter().map(copy).collect();
    let ty = erased::class_type(known_class(&format!("scala.Function{}", params.len())));
    let body = erased::apply(erased::ident(body, span), erased::idents(&params, span));
    Tree::new(TreeKind::Function(Function { sym, params, body, sam: None }), ty, span)
}
