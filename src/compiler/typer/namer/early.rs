//! Early definitions: `class C extends { val x = 1 } with T` (specification, section 5.1.6).
//!
//! Each is both a local of the primary constructor, which has the value, and a member, which is later copied from it.

use std::rc::Rc;

use super::{ClassPlan, Item, ItemKind};
use crate::compiler::diagnostic::Result;
use crate::compiler::symbols::{Flags, Sym};
use crate::compiler::syntax::ast::{Header, Modifiers, Node, Statement, ValDef};
use crate::compiler::typer::context::Context;

/// The locals, and the scope in which the parents' arguments see them.
#[derive(Clone)]
pub(in crate::compiler::typer) struct EarlyLocals {
    pub scope: Context,
    pub items: Vec<Item>,
}

pub(super) fn as_early(statement: &Statement) -> Option<&Node<ValDef>> {
    match statement {
        Statement::Val(val) if val.kind.header.modifiers.contains(Modifiers::EARLY) => Some(val),
        _ => None,
    }
}

impl ClassPlan {
    pub(super) fn enter_early_members(self: &Rc<Self>, inside: &Context) {
        for (index, val) in self.syntax.template.body.iter().filter_map(as_early).enumerate() {
            let (plan, syntax) = (self.clone(), val.kind.clone());
            let member = inside.sign_later(inside.declare_val(val, Flags::EARLY), move |inside, member| {
                let local = plan.early_locals(member.owner())?.items[index].symbol().expect("a value");
                inside.shared.completed(local)?;
                member.set_value_type(local.info());
                inside.annotate(member, &syntax.header.annotations)
            });
            self.fields.borrow_mut().push(inside.item(ItemKind::Val(member, None), val.span));
        }
    }

    pub(in crate::compiler::typer) fn early_locals(&self, class: Sym) -> Result<&EarlyLocals> {
        let constructor = class.constructors()[0];
        let parameters = self.outside.method_scope(constructor)?;
        Ok(self.early.get_or_init(|| {
            let scope = parameters.with_locals(constructor);
            let early = self.syntax.template.body.iter().filter_map(as_early);
            EarlyLocals { items: early.map(|val| scope.enter_val(&as_local(val), Flags::EARLY)).collect(), scope }
        }))
    }
}

fn as_local(val: &Node<ValDef>) -> Node<ValDef> {
    let modifiers = val.kind.header.modifiers & (Modifiers::MUTABLE | Modifiers::IMPLICIT | Modifiers::FINAL);
    Node::new(ValDef { header: Header { modifiers, ..Header::default() }, ..(*val.kind).clone() }, val.span)
}
