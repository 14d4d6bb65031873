//! A method that overrides a specialised one moves its body into the variant that callers will reach.
//!
//! before: `class Next extends (Int => Int) { def apply(n: Int) = n + 1 }`
//! after:  `… { def apply(n: Int) = apply$mcII$sp(n); def apply$mcII$sp(n: Int) = n + 1 }`

use super::choice::{Choice, relevant_params};
use super::variants::copy_member;
use super::{Specializer, define, forward};
use crate::compiler::symbols::{Flags, Sym, target};
use crate::compiler::tree::{Copier, DefDef, Tree, TreeKind};

impl Specializer {
    pub(super) fn declare_overrides(&mut self, class: Sym) {
        for method in class.decls() {
            if let Some(variant) = unboxed_override(method) {
                self.overrides.insert(method, class.enter(variant));
            }
        }
    }

    pub(super) fn known_override(&self, method: Sym) -> Option<Sym> {
        let known = self.overrides.get(&method).copied();
        let is_known = self.inspected.contains(&method.owner()) && !self.generics.contains_key(&method.owner());
        known.or_else(|| is_known.then(|| unboxed_override(method))?)
    }

    pub(super) fn define_overrides(&mut self, body: &mut Vec<Tree>) {
        let mut definitions = Vec::new();
        for member in body.iter_mut() {
            let Some((method, &variant)) = member.defined().and_then(|sym| Some((sym, self.overrides.get(&sym)?)))
            else {
                continue;
            };
            if method.is(Flags::DEFERRED) {
                definitions.push(self.forwarder(variant, method, member.span));
            } else {
                let forwarder = hand_over(member, variant);
                definitions.push(std::mem::replace(member, forwarder));
            }
        }
        // They were declared in the order of the class's members, where a trait's come last.
        definitions.sort_by_key(|definition| definition.defined().map(Sym::id));
        body.append(&mut definitions);
    }
}

fn unboxed_override(method: Sym) -> Option<Sym> {
    if !method.is_method() || method.is_constructor() || method.is(Flags::PARAM_ACCESSOR) {
        return None;
    }
    let choice = method.overridden().into_iter().find_map(|inherited| choice_of(inherited, method))?;
    let variant = copy_member(method, choice.rename(method.name()), method.owner(), Copier::default());
    if !target().matching.unboxed_overrides_are_final {
        variant.remove_flags(Flags::FINAL);
    }
    Some(variant)
}

fn choice_of(inherited: Sym, method: Sym) -> Option<Choice> {
    let params = relevant_params(inherited.owner(), inherited);
    if params.is_empty() {
        return None;
    }
    Choice::between(inherited.info(), method.info()).restricted_to(&params).filter(|choice| !choice.is_empty())
}

/// Makes `definition` that of `variant`, and gives a new one for its method. The two swap their parameters.
pub(super) fn hand_over(definition: &mut Tree, variant: Sym) -> Tree {
    let TreeKind::DefDef(DefDef { sym, body, .. }) = &mut *definition.kind else {
        unreachable!("a method's definition")
    };
    let method = std::mem::replace(sym, variant);
    for (heir, signature) in [(variant, method.info()), (method, variant.info())] {
        heir.set_info(signature);
        let params = signature.param_lists().into_iter().flatten().map(|param| param.sym);
        params.chain(signature.type_params().iter().copied()).for_each(|param| param.set_owner(heir));
    }
    body.change_owner(method, variant);
    body.rewrite(&mut |tree| match &mut *tree.kind {
        TreeKind::Return { method: left, .. } if *left == method => *left = variant,
        _ => {}
    });
    define(method, forward(method, variant, definition.span))
}
