//! Chooses the earlier definitions that one attempt at a block may see.
//!
//! A plan changes nothing. The table takes over its effects only if the block compiles.

use std::collections::{BTreeMap, BTreeSet};

use super::item::{Item, Items, Kind};
use super::table::{Id, State, Table};
use crate::book::snippet::words;
use crate::compiler::Diagnostic;

#[derive(Clone, Default)]
pub struct Plan {
    /// What the block does to earlier definitions.
    pub changes: BTreeMap<Id, State>,
    /// Compiled already, and visible to the block.
    pub used: BTreeSet<Id>,
    /// Compiled again in the block's file: companions, sealed families, and what has gone stale.
    pub borrowed: BTreeSet<Id>,
    /// The names that a carried wildcard import must not bring.
    pub masks: BTreeSet<(Id, String)>,
    /// The compilations of earlier whole files.
    pub files: Vec<usize>,
    /// Whether part of the scope has been given up.
    pub is_reduced: bool,
}

/// Why a class is replaced.
#[derive(Clone, Copy, PartialEq)]
enum Cause {
    /// It means something else now.
    Redefined,
    /// Its text is the same.
    Recompiled,
}

impl Plan {
    pub fn in_scope(table: &Table, items: &Items) -> Self {
        let mut plan = Self { files: table.files.clone(), ..Self::default() };
        if !items.is_whole_file() {
            items.definitions().for_each(|item| plan.make_way(table, items, item, true));
            while plan.borrow_more(table, items) {}
            plan.use_what_is_wanted(table, items);
        }
        plan
    }

    pub fn alone(table: &Table, items: &Items) -> Self {
        let mut plan = Self { is_reduced: true, ..Self::default() };
        items.definitions().for_each(|item| plan.make_way(table, items, item, false));
        plan
    }

    /// What to try after this plan has failed.
    pub fn fallback(&self, table: &Table, items: &Items, errors: &[Diagnostic]) -> Option<Self> {
        if let Some(rival) = self.oldest_rival(table, items, errors) {
            let mut plan = self.clone();
            plan.used.remove(&rival);
            return Some(plan);
        }
        let mut plan = Self::alone(table, items);
        let needs_stale_class = |id: Id| plan.state(table, id) == State::Stale && table[id].item.kind.is_top_level();
        if !self.borrowed.is_empty() && !plan.wanted(table, items).into_iter().any(needs_stale_class) {
            plan.files.clone_from(&table.files);
            plan.use_what_is_wanted(table, items);
        }
        (!self.borrowed.is_empty() || !self.used.is_empty() || !self.files.is_empty()).then_some(plan)
    }

    pub fn state(&self, table: &Table, id: Id) -> State {
        self.changes.get(&id).copied().unwrap_or(table[id].state)
    }

    /// Of two implicits with the same written type, only the newer is offered.
    pub fn without_repeated_implicits(mut self, table: &Table, items: &Items) -> Self {
        let mut seen: BTreeSet<&str> = items.list.iter().filter_map(|item| item.implicit_type.as_deref()).collect();
        for &id in table.ambient.iter().rev() {
            let ty = table[id].item.implicit_type.as_deref().filter(|_| self.used.contains(&id));
            if ty.is_some_and(|ty| !seen.insert(ty)) && !is_named_by(table, id, items) {
                self.used.remove(&id);
            }
        }
        self
    }

    /// The oldest implicit or import that an error calls ambiguous.
    fn oldest_rival(&self, table: &Table, items: &Items, errors: &[Diagnostic]) -> Option<Id> {
        let message = &errors.iter().find(|error| error.message.to_lowercase().contains("ambiguous"))?.message;
        let is_blamed = |id: &Id| {
            let name = match &table[*id].item.kind {
                Kind::Wildcard { qualifier, .. } => words(qualifier).last(),
                _ => table[*id].name.as_deref().or_else(|| words(&table[*id].wrapper.as_ref()?.name).next()),
            };
            words(message).any(|word| Some(word) == name) && !is_named_by(table, *id, items)
        };
        table.ambient.iter().copied().filter(|id| self.used.contains(id)).find(is_blamed)
    }

    /// The names that a carried wildcard import might bring as well.
    pub fn possible_clashes(&self, table: &Table, items: &Items) -> Vec<(Id, String)> {
        let is_wildcard =
            |id: &&Id| matches!(&table[**id].item.kind, Kind::Wildcard { selectors, .. } if selectors.starts_with('_'));
        let visible =
            self.used.iter().chain(&self.borrowed).map(|&id| &table[id]).filter(|it| !it.item.kind.is_import());
        let own = items.loose_names_that_classes_need();
        let names: BTreeSet<&String> = visible.filter_map(|it| it.name.as_ref()).chain(own).collect();
        self.used.iter().filter(is_wildcard).flat_map(|&id| names.iter().map(move |&name| (id, name.clone()))).collect()
    }

    /// The newer of the import and the definition wins.
    pub fn settle_clash(&mut self, table: &Table, items: &Items, wildcard: Id, name: String) {
        let is_older = |id: &Id| *id < wildcard && table[*id].item.kind.is_loose() && !items.defines(&name);
        let older = table.named(&name).find(is_older);
        match older {
            Some(older) => self.used.remove(&older),
            None => self.masks.insert((wildcard, name)),
        };
    }

    /// Takes out of scope what `item` replaces.
    fn make_way(&mut self, table: &Table, items: &Items, item: &Item, may_borrow: bool) {
        if item.kind.is_import() || item.names.is_empty() {
            // The same import or anonymous given again only makes it newer.
            let same = table.ambient.iter().filter(|&&id| table[id].item.code.text() == item.code.text());
            self.changes.extend(same.map(|&id| (id, State::Gone)));
        }
        for name in item.names.iter().filter(|name| !item.kind.is_import() || !item.mentions.contains(name)) {
            let has_class = table.named(name).any(|id| table.is_kind(id, &Kind::Class));
            let defines = |kind: Kind| items.list.iter().any(|item| item.kind == kind && item.names.contains(name));
            for id in table.named(name) {
                match (&table[id].item.kind, &item.kind) {
                    (Kind::Type, Kind::Object) | (Kind::Object, Kind::Type) => {}
                    (Kind::Class, Kind::Object) if may_borrow && !defines(Kind::Class) => self.borrow(table, id),
                    (Kind::Object, Kind::Class) if may_borrow && !has_class && !defines(Kind::Object) => {
                        self.borrow(table, id)
                    }
                    (Kind::Object, Kind::Object) if has_class && !defines(Kind::Class) => {
                        self.replace(table, id, Cause::Recompiled)
                    }
                    _ => self.replace(table, id, Cause::Redefined),
                }
            }
        }
    }

    /// One round of borrowing. What is borrowed has needs of its own, and makes its users stale.
    fn borrow_more(&mut self, table: &Table, items: &Items) -> bool {
        let before = self.borrowed.len();
        let mut needed: Vec<Id> =
            self.wanted(table, items).into_iter().filter(|&id| self.state(table, id) == State::Stale).collect();
        for item in self.items_in_file(table, items) {
            let parents = item.mentions.iter().flat_map(|name| table.named(name).map(move |id| (name, id)));
            needed
                .extend(parents.filter(|(name, id)| table[*id].item.is_sealed && item.extends(name)).map(|(_, id)| id));
        }
        for definition in self.borrowed.iter().map(|&id| &table[id]).filter(|it| it.item.kind.is_top_level()) {
            let name = definition.name.as_deref().unwrap_or_default();
            let is_child = |user: &&Id| definition.item.is_sealed && table[**user].item.extends(name);
            needed.extend(table.named(name).chain(definition.users.iter().filter(is_child).copied()));
        }
        needed.into_iter().for_each(|id| self.borrow(table, id));
        self.borrowed.len() > before
    }

    fn items_in_file<'a>(&'a self, table: &'a Table, items: &'a Items) -> impl Iterator<Item = &'a Item> {
        items.list.iter().chain(self.borrowed.iter().map(|&id| &table[id].item)).map(|item| &**item)
    }

    /// Whatever the file or a carried import mentions, and all that needs no mention.
    fn wanted(&self, table: &Table, items: &Items) -> Vec<Id> {
        let ambient = table.ambient.iter().copied().filter(|&id| self.state(table, id) != State::Gone);
        let imports = ambient.clone().map(|id| &*table[id].item).filter(|item| item.kind.is_import());
        let names = self.items_in_file(table, items).chain(imports).flat_map(|item| &item.mentions);
        names.flat_map(|name| table.named(name)).chain(ambient).collect()
    }

    fn use_what_is_wanted(&mut self, table: &Table, items: &Items) {
        self.used = self.wanted(table, items).into_iter().filter(|&id| self.state(table, id) == State::Live).collect();
    }

    fn borrow(&mut self, table: &Table, id: Id) {
        if self.state(table, id) != State::Gone {
            self.borrowed.insert(id);
            self.replace(table, id, Cause::Recompiled);
        }
    }

    /// After `val p = P(1)`, a new `P` takes `p` out of scope. A class that uses `P` can be compiled again.
    fn replace(&mut self, table: &Table, id: Id, cause: Cause) {
        if self.changes.insert(id, State::Gone) == Some(State::Gone) {
            return;
        }
        let affects_types = cause == Cause::Recompiled || table[id].item.defines_type();
        let mut pending = vec![id];
        while let Some(id) = pending.pop() {
            for &user in &table[id].users {
                let state = match &table[user].item.kind {
                    kind if kind.is_import() && cause == Cause::Recompiled && table[id].item.kind.is_top_level() => {
                        State::Live
                    }
                    kind if kind.is_import() => State::Gone,
                    _ if !affects_types => State::Live,
                    kind if kind.is_top_level() || cause == Cause::Recompiled => State::Stale,
                    _ => State::Gone,
                };
                if state > self.state(table, user) {
                    self.changes.insert(user, state);
                    pending.push(user);
                }
            }
        }
    }
}

fn is_named_by(table: &Table, id: Id, items: &Items) -> bool {
    items.free_names().any(|name| table[id].name.as_deref() == Some(name))
}
