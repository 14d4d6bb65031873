//! Sends each call and each `new` to the variant for its type arguments, if there is one.

use super::Specializer;
use super::choice::{Choice, relevant_params};
use crate::compiler::symbols::{Flags, Sym};
use crate::compiler::tree::{Tree, TreeKind};
use crate::compiler::types::{Type, Types};

impl Specializer {
    pub(super) fn redirect_calls(&mut self, tree: &mut Tree) {
        if tree.defined().is_some_and(|method| self.forwarders.contains(&method)) {
            return;
        }
        let TreeKind::Apply(function, args) = &mut *tree.kind else {
            return tree.for_each_child_mut(&mut |child| self.redirect_calls(child));
        };
        self.redirect_calls(function);
        self.redirect(function);
        args.iter_mut().for_each(|arg| self.redirect_calls(arg));
    }

    fn redirect(&mut self, function: &mut Tree) {
        let (selection, type_args) = match &mut *function.kind {
            TreeKind::TypeApply(selection, type_args) => (selection, &type_args[..]),
            _ => (&mut *function, &[][..]),
        };
        let TreeKind::Select(receiver, method) = &mut *selection.kind else { return };
        let target = match method.is_constructor() {
            true => self.constructor(receiver, *method),
            false => self.known_override(*method).or_else(|| self.variant_for(receiver.prefix(), *method, type_args)),
        };
        let Some(target) = target else { return };
        let is_kept = |param: &Sym| target.type_params().iter().any(|own| own.name() == param.name());
        let kept: Types = method
            .type_params()
            .iter()
            .zip(type_args)
            .filter(|(param, _)| is_kept(param))
            .map(|(_, arg)| *arg)
            .collect();
        let span = selection.span;
        *function = receiver.take().select(target).apply_types(&kept).at(span);
    }

    fn constructor(&mut self, receiver: &mut Tree, constructor: Sym) -> Option<Sym> {
        receiver.ty = match *receiver.kind {
            TreeKind::New => self.specialized_type(receiver.ty)?,
            TreeKind::Super { class, .. } if class.superclass() != Some(constructor.owner()) => class.parents()[0],
            _ => return None,
        };
        let class = receiver.ty.class().filter(|class| self.generics.contains_key(class))?;
        Some(self.in_subclass(constructor, class))
    }

    fn variant_for(&mut self, receiver: Type, method: Sym, type_args: &[Type]) -> Option<Sym> {
        let (of_method, of_class) = (relevant_params(method, method), relevant_params(method.owner(), method));
        if of_method.is_empty() && of_class.is_empty() || method.is(Flags::DEFAULT) && !type_args.is_empty() {
            return None;
        }
        self.inspected.extend(receiver.base_classes().iter());
        let actual = Choice::between(method.info(), receiver.member_type(method).applied_to(type_args));
        let choice = actual.restricted_to(&of_method)?.and(&actual.restricted_to(&of_class)?);
        (!choice.is_empty()).then(|| self.variant(method, &choice))
    }
}
