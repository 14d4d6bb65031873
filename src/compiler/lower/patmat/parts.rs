//! What both strategies need to take a value apart.

use crate::compiler::symbols::Sym;
use crate::compiler::tree::{Tree, TreeKind};
use crate::compiler::types::TypeKind;

/// An extractor's call, with `value` in place of the placeholder `param`.
pub(super) fn applied_to(mut call: Tree, param: Sym, value: &Tree) -> Tree {
    call.rewrite(&mut |tree| {
        if matches!(*tree.kind, TreeKind::Ident(sym) if sym == param) {
            *tree = value.clone();
        }
    });
    call
}

/// `tag.unapply(value)`, for a `ClassTag`.
pub(super) fn tag_call(tag: Tree, value: Tree) -> Tree {
    let takes_anything = |method: &Sym| method.info().params()[0].ty.is_any();
    let unapply = tag.ty.members("unapply").into_iter().find(takes_anything).expect("a ClassTag is an extractor");
    tag.select(unapply).apply(vec![value])
}

pub(super) fn has_repeated_field(case_class: Sym) -> bool {
    let last = case_class.constructors()[0].info().params().last();
    last.is_some_and(|param| matches!(param.ty.kind(), TypeKind::Repeated(_)))
}

/// `_1`, `_2` and so on, as far as they go.
pub(super) fn product_parts(whole: &Tree) -> Vec<Tree> {
    (1..).map_while(|number| read_member(whole, &format!("_{number}"))).collect()
}

pub(super) fn read_member(value: &Tree, name: &str) -> Option<Tree> {
    let member = value.ty.members(name).into_iter().find(|member| member.info().params().is_empty())?;
    Some(value.clone().read(member))
}
