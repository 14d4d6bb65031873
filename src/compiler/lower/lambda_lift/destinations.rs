//! Decides which class receives each local method and class, for the targets that lift as far as they can.
//!
//! What needs no instance goes to the top-level class, where a method is static. Each use of an instance pulls it
//! back in: `this` itself, a variable that a class holds, or a call of something that stayed inside a class.

use rustc_hash::FxHashMap;

use super::captures::{self, Captures};
use crate::compiler::lower::trait_init::is_initializer;
use crate::compiler::lower::uncurry::is_lambda_body;
use crate::compiler::symbols::{Flags, Sym};
use crate::compiler::tree::{Tree, TreeKind};

/// The class whose instance each local definition needs, if any.
#[derive(Default)]
pub(super) struct Destinations(FxHashMap<Sym, Option<Sym>>);

impl Destinations {
    pub fn find(classes: &[Tree], captures: &Captures) -> Self {
        let definitions = captures.to_rename.iter().filter(|sym| sym.is_class() || sym.erased().is_method());
        let mut found = Self(definitions.map(|&local| (local, preferred_class(local))).collect());
        classes.iter().for_each(|class| found.narrow_for_instances(class));
        captures.held_by_classes.iter().for_each(|&(user, class)| _ = found.narrow(user, class));
        while found.narrow_for_calls(captures) {}
        found
    }

    pub fn class(&self, local: Sym) -> Option<Sym> {
        let top_level = || local.owners().find(|owner| owner.is_top_level());
        self.0.get(&local).and_then(|class| class.or_else(top_level))
    }

    pub fn is_static(&self, local: Sym) -> bool {
        self.0.get(&local) == Some(&None)
    }

    /// A static object's instance counts as needed only by a written `this`, a setter, a specialized `apply`, or a `new` of its own class.
    fn narrow_for_instances(&mut self, class: &Tree) {
        let mut is_implicit = false;
        captures::walk(class, &mut |tree, enclosure| {
            let needed = match *tree.kind {
                TreeKind::This(class) => Some(class).filter(|class| !class.is_static_owner() || !is_implicit),
                TreeKind::Super { class, .. } => Some(class),
                TreeKind::New => tree.ty.class().map(Sym::owner).filter(|owner| owner.is_class()),
                _ => None,
            };
            is_implicit = tree.selects_from_implicit_this()
                && !tree.symbol().is_some_and(|member| member.is_setter() || member.name().ends_with("$sp"));
            if let Some(class) = needed.filter(|&class| enclosure.is_inside(class)) {
                self.narrow(enclosure, class);
            }
        });
    }

    fn narrow_for_calls(&mut self, captures: &Captures) -> bool {
        let mut changed = false;
        for (&caller, callees) in &captures.calls {
            for &callee in callees {
                let callee = if is_initializer(callee) { callee.owner() } else { callee };
                if let Some(&Some(class)) = self.0.get(&callee) {
                    changed |= self.narrow(caller, class);
                }
            }
        }
        changed
    }

    fn narrow(&mut self, local: Sym, class: Sym) -> bool {
        let Some(current) = self.0.get_mut(&local) else { return false };
        let is_narrower = class != local && current.is_none_or(|outer| class != outer && class.is_inside(outer));
        if is_narrower {
            *current = Some(class);
        }
        is_narrower
    }
}

/// A static object or a static nested class keeps its own, except for the lambdas outside its constructor.
fn preferred_class(local: Sym) -> Option<Sym> {
    let class = local.owner().enclosing_class()?;
    let is_static_code = local.owners().take_while(|&owner| owner != class).any(|owner| owner.is(Flags::STATIC));
    let keeps_its_own = !is_static_code && class.is_static() && (class.is_module_class() || !class.is_top_level());
    let is_free_lambda = !local.is_class() && is_lambda_body(local) && !local.owners().any(is_initializer);
    (keeps_its_own && !is_free_lambda).then_some(class)
}
