//! Switches on a string's hash code, and then compares the strings that have that code.
//!
//! before: `s match { case "a" => 1; case _ => 2 }`
//! after:  `(if (s eq null) 0 else s.hashCode) match { case 97 => if ("a".equals(s)) end(1) else default() … }`

use std::collections::BTreeMap;

use super::Cleanup;
use crate::compiler::Span;
use crate::compiler::constant::{Constant, string_hash};
use crate::compiler::lower::erased;
use crate::compiler::symbols::{Flags, Sym, SymKind, target};
use crate::compiler::target::StringSwitch;
use crate::compiler::tree::{Tree, TreeKind};
use crate::compiler::types::Type;

pub(super) fn is_on_strings(tree: &Tree) -> bool {
    matches!(&*tree.kind, TreeKind::Switch(selector, _) if selector.ty.primitive().is_none())
}

type Arms = Vec<(Vec<Constant>, Tree)>;

struct Buckets {
    /// The keys of each hash, each with its body or a jump to it.
    by_hash: BTreeMap<i32, Vec<(Constant, Tree)>>,
    /// The labelled bodies of the arms with several keys, and last the default's.
    shared_bodies: Vec<Tree>,
    default: Sym,
}

impl Cleanup<'_> {
    pub(super) fn switch_on_hash(&mut self, switch: Tree) -> Tree {
        let Tree { kind, ty, span } = switch;
        let TreeKind::Switch(mut selector, arms) = *kind else { unreachable!("only a switch is expanded") };
        if let TreeKind::Typed(variable) = *selector.kind.clone() {
            selector = variable;
        }
        match target().classes.string_switch {
            StringSwitch::WithEndLabel => self.with_end_label(&selector, arms, ty, span),
            StringSwitch::InPlace => self.in_place(&selector, arms, ty),
        }
    }

    /// The bodies that several keys share, and then the default, follow the switch.
    fn with_end_label(&mut self, selector: &Tree, mut arms: Arms, ty: Type, span: Span) -> Tree {
        let result = (!ty.is_unit()).then(|| erased::value("x$1", self.method, Flags::PARAM, ty));
        let end = self.label("matchEnd", result.as_slice(), ty);
        arms.iter_mut().for_each(|(_, body)| *body = leave_through(end, body.take()));
        let Buckets { by_hash, shared_bodies, default } = self.buckets(arms, ty);
        let dispatch = dispatch(selector, comparisons(selector, by_hash, default), jump(default, span));
        let value = result.map_or_else(|| Tree::unit(span), |result| erased::ident(result, span));
        let statements = std::iter::once(dispatch).chain(shared_bodies).collect();
        erased::block(statements, Tree::label(end, Vec::from_iter(result), value), span)
    }

    /// Every body stays inside the switch, and the keys of one hash are compared from the last.
    fn in_place(&mut self, selector: &Tree, arms: Arms, ty: Type) -> Tree {
        let Buckets { mut by_hash, mut shared_bodies, default } = self.buckets(arms, ty);
        by_hash.values_mut().for_each(|keys| keys.reverse());
        let mut arms = comparisons(selector, by_hash, default);
        let otherwise = shared_bodies.pop().expect("a switch has a default");
        if let Some((_, last)) = arms.last_mut() {
            *last = shared_bodies
                .into_iter()
                .fold(last.take(), |before, body| Tree::block(vec![as_statement(before)], body));
        }
        dispatch(selector, arms, otherwise)
    }

    fn buckets(&mut self, arms: Arms, ty: Type) -> Buckets {
        let default = self.label("defaultCase", &[], ty);
        let mut buckets = Buckets { by_hash: BTreeMap::new(), shared_bodies: Vec::new(), default };
        for (keys, body) in arms {
            let label = if keys.is_empty() { default } else { self.label("case", &[], ty) };
            let mut add = |key, body| buckets.by_hash.entry(hash(key)).or_default().push((key, body));
            if let [only] = keys[..] {
                add(only, body);
            } else {
                keys.into_iter().for_each(|key| add(key, jump(label, body.span)));
                buckets.shared_bodies.push(Tree::label(label, Vec::new(), body));
            }
        }
        buckets
    }

    fn label(&mut self, prefix: &str, params: &[Sym], result: Type) -> Sym {
        let name = self.fresh.next(prefix);
        erased::symbol(SymKind::Label, name, self.method, Flags::empty(), erased::signature(params, result))
    }
}

/// A chain of comparisons that always jumps away, with no `athrow` after it to say so.
fn as_statement(mut comparisons: Tree) -> Tree {
    if let TreeKind::If(_, _, otherwise) = &mut *comparisons.kind {
        *otherwise = as_statement(otherwise.take());
    }
    comparisons.with_type(Type::unit())
}

fn comparisons(selector: &Tree, by_hash: BTreeMap<i32, Vec<(Constant, Tree)>>, default: Sym) -> Arms {
    let fail = jump(default, selector.span);
    let compare = |otherwise, (key, body)| Tree::if_else(is_key(selector.clone(), key), body, otherwise, fail.ty);
    let arm = |(hash, keys): (i32, Vec<_>)| (vec![Constant::Int(hash)], keys.into_iter().rfold(fail.clone(), compare));
    by_hash.into_iter().map(arm).collect()
}

fn dispatch(selector: &Tree, mut arms: Arms, otherwise: Tree) -> Tree {
    let (ty, span) = (otherwise.ty, selector.span);
    arms.push((Vec::new(), otherwise));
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
        _ => {
            let is_exact = target().classes.string_switch == StringSwitch::WithEndLabel;
            erased::call_named(
                literal.with_type(if is_exact { Type::string() } else { Type::object() }),
                "equals",
                vec![selector],
            )
        }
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
