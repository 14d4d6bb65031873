//! Finds the lifted methods that need `this`: those that mention it, and those that call one which needs it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{body_call, has_needless_outer};
use crate::compiler::symbols::{Flags, Sym};
use crate::compiler::tree::{Tree, TreeKind};

/// The accessor of a local object is always an instance method.
pub(super) fn may_be_static(method: Sym) -> bool {
    method.is(Flags::LIFTED) && !method.is(Flags::MODULE)
}

pub(super) fn lifted_methods_that_do(classes: &[Tree]) -> FxHashSet<Sym> {
    let mut graph = Graph::default();
    for class in classes {
        class.for_each_child(&mut |member| match &*member.kind {
            TreeKind::DefDef(method) if method.sym.is(Flags::SYNCHRONIZED) => graph.mention_this.push(method.sym),
            TreeKind::DefDef(method) if may_be_static(method.sym) => graph.scan(&method.body, method.sym),
            _ => {}
        });
    }
    let mut found = FxHashSet::default();
    while let Some(method) = graph.mention_this.pop() {
        if found.insert(method) {
            graph.mention_this.extend(graph.callers.remove(&method).unwrap_or_default());
        }
    }
    found
}

#[derive(Default)]
struct Graph {
    mention_this: Vec<Sym>,
    callers: FxHashMap<Sym, Vec<Sym>>,
}

impl Graph {
    fn scan(&mut self, tree: &Tree, method: Sym) {
        match &*tree.kind {
            // A lambda reaches a trait's method through the static object itself.
            TreeKind::Super { class, mix: Some(_) }
                if class.is_static_owner() && method.name().starts_with("$anonfun") => {}
            TreeKind::This(class) | TreeKind::Super { class, .. } if *class == method.owner() => {
                self.mention_this.push(method);
            }
            TreeKind::Function(function) => {
                body_call(function)
                    .and_then(Tree::symbol)
                    .into_iter()
                    .for_each(|body| self.callers.entry(body).or_default().push(method));
            }
            TreeKind::Select(receiver, callee)
                if may_be_static(*callee) && matches!(*receiver.kind, TreeKind::This(_)) =>
            {
                self.callers.entry(*callee).or_default().push(method);
            }
            TreeKind::Select(receiver, object)
                if object.is_module() && object.is_static() && receiver.is_safe_to_inline() => {}
            TreeKind::Apply(constructor, args) if has_needless_outer(tree) => {
                args[1..].iter().chain([constructor]).for_each(|part| self.scan(part, method));
            }
            _ => tree.for_each_child(&mut |child| self.scan(child, method)),
        }
    }
}
