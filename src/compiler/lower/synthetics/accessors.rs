//! A pattern can take a case class apart from anywhere, so a field that is not public gets a second accessor that is.

use super::Members;
use crate::compiler::name::Name;
use crate::compiler::symbols::{Flags, Sym, target};
use crate::compiler::tree::{DefDef, Tree, TreeKind};
use crate::compiler::types::Type;

/// The public accessor of each parameter in a case class's first list.
pub fn case_accessors(class: Sym) -> Vec<Sym> {
    let accessor = |(index, name)| class.term(public_name(name, index)).or_else(|| getter(class, name));
    field_names(class).enumerate().filter_map(accessor).collect()
}

/// Like [`case_accessors`], but the getters themselves, whether or not they are public.
pub fn field_getters(class: Sym) -> Vec<Sym> {
    field_names(class).filter_map(|name| getter(class, name)).collect()
}

pub(super) fn field_names(class: Sym) -> impl Iterator<Item = Name> {
    let params = class.constructors().first().map(|primary| primary.info().params());
    params.unwrap_or_default().iter().map(|param| param.sym.name())
}

fn getter(class: Sym, name: Name) -> Option<Sym> {
    class.decls_named(name).into_iter().find(|member| member.is(Flags::PARAM_ACCESSOR | Flags::CASE_ACCESSOR))
}

fn public_name(field: Name, index: usize) -> Name {
    field.append(format_args!("$access${index}"))
}

impl Members {
    pub(super) fn public_accessors(&self) -> Vec<Tree> {
        let mut accessors = Vec::new();
        if !self.class.is(Flags::CASE) || target().matching.has_numbered_accessors {
            return accessors;
        }
        for (index, name) in field_names(self.class).enumerate() {
            let is_hidden = |getter: &Sym| getter.is(Flags::PRIVATE | Flags::PROTECTED) || getter.within().is_some();
            let Some(getter) = getter(self.class, name).filter(is_hidden) else { continue };
            let flags = Flags::CASE_ACCESSOR | (getter.flags() & (Flags::STABLE | Flags::FINAL));
            let accessor = self.new_method(&public_name(name, index), flags);
            let accessor = accessor.with_info(Type::nullary(getter.info().final_result()));
            accessors.push(Tree::def_def(accessor, self.this().select(getter), self.span));
        }
        accessors
    }
}

/// Makes the companion's `unapply` read the public accessors.
pub(super) fn use_in_extractor(tree: &mut Tree) {
    let TreeKind::DefDef(DefDef { sym, body, .. }) = &mut *tree.kind else { return };
    if !sym.is(Flags::CASE) || !sym.name().starts_with("unapply") {
        return;
    }
    let Some(class) = sym.owner().companion() else { return };
    body.rewrite(&mut |tree| {
        if let TreeKind::Select(_, field) = &mut *tree.kind
            && field.owner() == class
            && let Some(index) = field_names(class).position(|name| name == field.name())
        {
            *field = class.term(public_name(field.name(), index)).unwrap_or(*field);
        }
    });
}
