//! A pattern can take a case class apart from anywhere, so a field that is not public gets a second accessor that is.

use rustc_hash::FxHashSet;

use super::Members;
use crate::compiler::name::Name;
use crate::compiler::symbols::{Flags, Sym, target};
use crate::compiler::tree::{DefDef, Match, Pattern, PatternKind, Tree, TreeKind};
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

/// Makes each companion's `unapply` read the public accessors, unless it was needed before they were made.
#[derive(Default)]
pub(super) struct Extractors {
    matched: FxHashSet<Sym>,
    matched_early: FxHashSet<Sym>,
}

impl Extractors {
    /// Is shown the trees in the order in which scalac finishes typing them.
    pub fn visit(&mut self, tree: &mut Tree) {
        match &mut *tree.kind {
            TreeKind::Match(Match { cases, .. }) => cases.iter().for_each(|case| self.note(&case.pattern)),
            TreeKind::Select(_, method) if method.is(Flags::CASE) && method.name().starts_with("unapply") => {
                self.matched.extend(method.owner().companion())
            }
            TreeKind::ClassDef(class, _) if self.matched.contains(class) => _ = self.matched_early.insert(*class),
            TreeKind::DefDef(DefDef { sym, body, .. }) if sym.is(Flags::CASE) && sym.name().starts_with("unapply") => {
                let class = sym.owner().companion().filter(|class| !self.matched_early.contains(class));
                class.into_iter().for_each(|class| use_public_accessors(body, class));
            }
            _ => {}
        }
    }

    fn note(&mut self, pattern: &Pattern) {
        if let PatternKind::Constructor { class, .. } = *pattern.kind {
            self.matched.insert(class);
        }
        pattern.subpatterns().iter().for_each(|inner| self.note(inner));
    }
}

fn use_public_accessors(body: &mut Tree, class: Sym) {
    body.rewrite(&mut |tree| {
        if let TreeKind::Select(_, field) = &mut *tree.kind
            && field.owner() == class
            && let Some(index) = field_names(class).position(|name| name == field.name())
        {
            *field = class.term(public_name(field.name(), index)).unwrap_or(*field);
        }
    });
}
