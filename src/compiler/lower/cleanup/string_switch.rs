//! Switches on a string's hash code, and then compares the strings that have that code.
//!
//! before: `s match { case "a" => 1; case _ => 2 }`
//! after:  `(if (s eq null) 0 else s.hashCode) match { case 97 => if ("a".equals(s)) end(1) else default() … }`

use std::collections::BTreeMap;

use super::Cleanup;
use crate::compiler::Span;
use crate::compiler::constant::{Constant, string_hash};
use crate::compiler::lower::erased;
use crate::compiler::symbols::{Flags, Sym, SymKind};
use crate::compiler::tree::{Tree, TreeKind};
use crate::compiler::types::Type;

pub(super) fn is_on_strings(tree: &Tree) -> bool {
    matches!(&*tree.kind, TreeKind::Switch(selector, _) if selector.ty.primitive().is_none())
}

impl Cleanup<'_> {
    pub(super) fn switch_on_hash(&mut self, switch: Tree) -> Tree {
        let Tree { kind, ty, span } = switch;
        let TreeKind::Switch(mut selector, arms) = *kind else { unreachable!("only a switch is expanded") };
        if let TreeKind::Typed(variable) = *selector.kind.clone() {
            selector = variable;
        }
        let result = (!ty.is_unit()).then(|| erased::value("x$1", self.method, Flags::PARAM, ty));
        let end = self.label("matchEnd", result.as_slice(), ty);
        let default = self.label("defaultCase", &[], ty);

        let mut by_hash: BTreeMap<i32, Vec<(Constant, Tree)>> = BTreeMap::new();
        let mut shared_bodies = Vec::new();
        for (keys, body) in arms {
            let body = leave_through(end, body);
            let label = if keys.is_empty() { default } else { self.label("case", &[], ty) };
            if let [only] = keys[..] {
                by_hash.entry(hash(only)).or_default().push((only, body));
            } else {
                keys.into_iter().for_each(|key| by_hash.entry(hash(key)).or_default().push((key, jump(label, span))));
                shared_bodies.push(Tree::label(label, Vec::new(), body));
            }
        }
        let dispatch = dispatch(&selector, by_hash, jump(default, span));
        let value = result.map_or_else(|| Tree::unit(span), |result| erased::ident(result, span));
        let statements = std::iter::once(dispatch).chain(shared_bodies).collect();
        erased::block(statements, Tree::label(end, Vec::from_iter(result), value), span)
    }

    fn label(&mut self, prefix: &str, params: &[Sym], result: Type) -> Sym {
        let name = self.fresh.next(prefix);
        erased::symbol(SymKind::Label, name, self.method, Flags::empty(), erased::signature(params, result))
    }
}

fn dispatch(selector: &Tree, by_hash: BTreeMap<i32, Vec<(Constant, Tree)>>, fail: Tree) -> Tree {
    let (ty, span) = (fail.ty, selector.span);
    let compare = |otherwise, (key, body)| Tree::if_else(is_key(selector.clone(), key), body, otherwise, ty);
    let arms = by_hash
        .into_iter()
        .map(|(hash, keys)| (vec![Constant::Int(hash)], keys.into_iter().rfold(fail.clone(), compare)));
    let arms = arms.chain([(Vec::new(), fail.clone())]).collect();
    let hash_code = erased::call_named(selector.clone(), "hashCode", Vec::new());
    let hash_code = match selector.constant() {
        Some(_) => hash_code,
        None => Tree::if_else(erased::is_null(selector.clone()), erased::int(0, span), hash_code, Type::int()),
    };
    Tree::new(TreeKind::Switch(hash_code, arms), ty, span)
}

fn is_key(selector: Tree, key: Constant) -> Tree {
    let literal = Tree::literal(key, selector.span);
    match key {
        Constant::Null => erased::call(literal, erased::object_method("eq"), vec![selector]),
        _ => erased::call_named(literal.with_type(Type::string()), "equals", vec![selector]),
    }
}

fn leave_through(end: Sym, body: Tree) -> Tree {
    let span = body.span;
    match end.erased().params() {
        [] => erased::block(vec![body], jump(end, span), span),
        _ => erased::apply(erased::ident(end, span), vec![body]),
    }
}

fn jump(label: Sym, span: Span) -> Tree {
    erased::apply(erased::ident(label, span), Vec::new())
}

/// `String.hashCode`, and 0 for `null`.
fn hash(key: Constant) -> i32 {
    if let Constant::String(text) = key { string_hash(&text) } else { 0 }
}
