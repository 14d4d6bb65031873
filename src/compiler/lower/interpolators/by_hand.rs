//! Scala 3's `s` and `raw`, where the texts are not known.
//!
//! before: `context.s(args*)`
//! after:  `StringContext.standardInterpolator(str => StringContext.processEscapes(str), args, context.parts)`

use crate::compiler::lower::declare;
use crate::compiler::lower::uncurry::THUNK;
use crate::compiler::name::FreshNames;
use crate::compiler::symbols::{Flags, Sym, SymKind};
use crate::compiler::tree::{Function, Tree, TreeKind};
use crate::compiler::types::Type;

const COMPANION: &str = "scala.StringContext";

pub(super) fn call(function: &Tree, mut values: Vec<Tree>, owner: Sym, fresh: &mut FreshNames) -> Tree {
    let (mut context, span) = (function.receiver().expect("a member").clone(), function.span);
    let mut statements = Vec::new();
    if !context.is_safe_to_inline() {
        let local = declare::value(fresh.next("ev$"), owner, Flags::SYNTHETIC, context.ty.widen());
        statements.push(Tree::val_def(local, std::mem::replace(&mut context, Tree::ident(local, span)), span));
    }
    let values = match values.last_mut().map(|last| &mut *last.kind) {
        Some(TreeKind::Splat(sequence)) => sequence.take().into_sequence(),
        _ => Tree::sequence(Type::any(), values, span),
    };
    let args = vec![processor(function, owner), values, context.select_named("parts")];
    Tree::block(statements, Tree::call_static(COMPANION, "standardInterpolator", args, span))
}

/// Its method is no artifact, just as that of a by-name argument is not.
fn processor(interpolator: &Tree, owner: Sym) -> Tree {
    let (sym, span) = (Sym::new(SymKind::Anonymous, THUNK, owner, Flags::SYNTHETIC), interpolator.span);
    let param = declare::value("str", sym, Flags::PARAM, Type::string());
    let text = Tree::ident(param, span);
    let body =
        if interpolator.calls("raw") { text } else { Tree::call_static(COMPANION, "processEscapes", vec![text], span) };
    let function = Function { sym, params: vec![param], body, sam: None };
    Tree::new(TreeKind::Function(function), Type::function(&[Type::string()], Type::string()), span)
}
