//! The methods that compute default arguments (specification, section 4.6.1).
//!
//! before: `def pad(text: String)(width: Int = text.length)`
//! after:  also `def pad$default$2(text: String): Int = text.length`

use super::Item;
use crate::compiler::name::Name;
use crate::compiler::symbols::{Flags, Sym, target};
use crate::compiler::syntax::ast::{
    ClassDef, DefDef, Header, Modifiers, Node, Statement, TypeDef, TypeExprKind, ValDef,
};
use crate::compiler::typer::calls::default_getter_name;
use crate::compiler::typer::context::Context;

impl Context {
    pub(super) fn enter_default_getters(&self, method: &DefDef, name: Name, items: &mut Vec<Item>) {
        let first = items.len();
        let in_order =
            method.params.iter().enumerate().flat_map(|(list, params)| params.iter().map(move |param| (list, param)));
        for (index, (list, param)) in in_order.enumerate().filter(|(_, (_, param))| param.kind.value.is_some()) {
            let mut kept = Modifiers::PRIVATE | Modifiers::PROTECTED | Modifiers::THIS;
            kept.set(Modifiers::FINAL, target().typing.default_getters_are_final);
            let result = param.kind.ty.as_ref().map(|ty| match &*ty.kind {
                TypeExprKind::ByName(result) => result.clone(),
                _ => ty.clone(),
            });
            let getter = DefDef {
                later_type_params: method.later_type_params.clone().filter(|(before, _)| *before <= list),
                header: Header {
                    modifiers: method.header.modifiers & kept,
                    within: method.header.within,
                    annotations: Vec::new(),
                },
                name: default_getter_name(name, index),
                type_params: method.type_params.iter().map(invariant).collect(),
                params: method.params[..list]
                    .iter()
                    .map(|params| params.iter().map(without_default).collect())
                    .collect(),
                result,
                body: param.kind.value.clone(),
            };
            self.enter_method(
                &Node::new(getter, param.span),
                Flags::DEFAULT | Flags::SYNTHETIC | Flags::UNCHECKED_VARIANCE,
                items,
            );
        }
        sort_default_getters(&mut items[first..]);
    }

    /// A constructor's defaults live in the companion, since there is no instance yet.
    pub(super) fn enter_constructor_defaults(&self, class: &ClassDef, items: &mut Vec<Item>) {
        let auxiliary = class.template.body.iter().filter_map(|statement| match statement {
            Statement::Def(def) if def.kind.name == "<init>" => {
                Some(DefDef { params: def.kind.params.clone(), header: def.kind.header.clone(), ..as_method(class) })
            }
            _ => None,
        });
        let outside = self.outer.as_ref().filter(|_| !target().typing.constructor_defaults_see_companion);
        let context = outside.map_or_else(|| self.clone(), |outside| outside.owned_by(self.owner));
        let primary = DefDef { header: class.constructor.clone(), ..as_method(class) };
        for mut constructor in std::iter::once(primary).chain(auxiliary) {
            if !target().typing.constructor_defaults_share_access {
                constructor.header.modifiers &= Modifiers::PRIVATE;
            }
            // The boundary of `private[C]` is the class, which is not around the companion.
            if constructor.header.within.take().is_some() {
                constructor.header.modifiers -= Modifiers::PRIVATE;
            }
            context.enter_default_getters(&constructor, constructor.name, items);
        }
    }
}

/// The primary constructor, with the class's type parameters as its own.
pub(super) fn as_method(class: &ClassDef) -> DefDef {
    let (type_params, params) = (class.type_params.clone(), class.params.clone());
    DefDef {
        header: Header::default(),
        name: Name::new("<init>"),
        type_params,
        params,
        later_type_params: None,
        result: None,
        body: None,
    }
}

fn invariant(param: &Node<TypeDef>) -> Node<TypeDef> {
    Node::new(TypeDef { header: Header::default(), ..(*param.kind).clone() }, param.span)
}

fn without_default(param: &Node<ValDef>) -> Node<ValDef> {
    Node::new(ValDef { value: None, ..(*param.kind).clone() }, param.span)
}

/// Scala 2 puts `f$default$10` before `f$default$2`.
pub(super) fn sort_default_getters(getters: &mut [Item]) {
    if !target().typing.case_classes_are_their_own_extractors {
        getters.sort_by_key(|getter| getter.symbol().map(Sym::name));
    }
}
