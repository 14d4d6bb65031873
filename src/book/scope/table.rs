//! What the earlier blocks of a chapter define, and which definitions rest on which.

use std::ops::Index;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::depends_on_declined;
use super::item::{Item, Items, Kind};
use super::plan::Plan;
use super::unit::{Unit, Wrapper};
use crate::book::snippet::words;
use crate::compiler::Diagnostic;

/// A newer definition has a greater id.
pub type Id = usize;

/// Ordered from better to worse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum State {
    Live,
    /// Compiled against a class that has been replaced since. It must be compiled again before it is used.
    Stale,
    Gone,
}

/// One name of an item, or a wildcard import.
pub struct Definition {
    pub item: Rc<Item>,
    pub name: Option<String>,
    /// The object that holds it, unless it is at the top level.
    pub wrapper: Option<Rc<Wrapper>>,
    /// Which of the scope's compilations made it.
    pub output: usize,
    pub state: State,
    /// The definitions that mention this one.
    pub users: Vec<Id>,
}

#[derive(Default)]
pub struct Table {
    definitions: Vec<Definition>,
    by_name: FxHashMap<String, Vec<Id>>,
    /// Implicits and imports, which a block can use without naming them.
    pub ambient: Vec<Id>,
    /// The compilations of blocks that are whole files. Every later block sees their packages.
    pub files: Vec<usize>,
    /// The names from blocks that are not supported yet, and whether each is a class or an object.
    declined: FxHashMap<String, bool>,
    has_declined_ambient: bool,
    /// The names that went out of scope with something that they rested on.
    lost: FxHashSet<String>,
}

impl Index<Id> for Table {
    type Output = Definition;

    fn index(&self, id: Id) -> &Definition {
        &self.definitions[id]
    }
}

impl Table {
    /// There can be two: a class or a type, and an object.
    pub fn named(&self, name: &str) -> impl Iterator<Item = Id> {
        self.by_name.get(name).into_iter().flatten().copied()
    }

    pub fn record(&mut self, plan: Plan, items: &Items, unit: &Unit, output: usize) {
        self.apply(&plan);
        let first = self.definitions.len();
        for &id in &plan.borrowed {
            self.define(Rc::clone(&self[id].item), self[id].name.clone(), &unit.borrowed_wrapper, output);
        }
        for item in items.definitions() {
            let names: Vec<_> =
                if item.names.is_empty() { vec![None] } else { item.names.iter().cloned().map(Some).collect() };
            names.into_iter().for_each(|name| self.define(Rc::clone(item), name, &unit.wrapper, output));
        }
        for user in first..self.definitions.len() {
            let item = Rc::clone(&self[user].item);
            let mentioned = item.mentions.iter().flat_map(|name| self.named(name));
            for id in mentioned.filter(|id| *id != user && (*id >= first || plan.used.contains(id))).collect::<Vec<_>>()
            {
                self.definitions[id].users.push(user);
            }
        }
    }

    fn define(&mut self, item: Rc<Item>, name: Option<String>, wrapper: &Option<Rc<Wrapper>>, output: usize) {
        let id = self.definitions.len();
        if let Some(name) = &name {
            self.declined.remove(name);
            self.lost.remove(name);
            self.by_name.entry(name.clone()).or_default().push(id);
        }
        if item.is_ambient() {
            self.ambient.push(id);
        }
        let wrapper = wrapper.clone().filter(|_| item.kind.is_loose());
        self.definitions.push(Definition { item, name, wrapper, output, state: State::Live, users: Vec::new() });
    }

    fn apply(&mut self, plan: &Plan) {
        for (&id, &state) in &plan.changes {
            let definition = &mut self.definitions[id];
            definition.state = state;
            if let Some(name) = definition.name.as_ref().filter(|_| state == State::Gone) {
                self.by_name.entry(name.clone()).or_default().retain(|other| *other != id);
                self.lost.insert(name.clone());
            }
        }
        self.ambient.retain(|&id| self.definitions[id].state != State::Gone);
    }

    pub fn decline(&mut self, plan: Plan, items: &Items) {
        self.apply(&plan);
        let only_imports = items.list.iter().all(|item| item.kind.is_import());
        self.has_declined_ambient |= items.is_whole_file();
        for item in items.definitions().filter(|item| only_imports || !item.kind.is_import()) {
            self.has_declined_ambient |= item.is_ambient();
            self.declined.extend(item.names.iter().map(|name| (name.clone(), !item.kind.is_loose())));
        }
    }

    /// Without the chapter's own `List`, a block that mentions it would quietly get the library's.
    pub fn declined_class(&self, items: &Items) -> Option<Diagnostic> {
        let name = items.free_names().find(|name| self.declined.get(*name) == Some(&true))?;
        Some(depends_on_declined(&format!("`{name}`")))
    }

    /// Why the errors of a block may be no fault of its author.
    pub fn excuse(&self, items: &Items) -> Option<Diagnostic> {
        let name = items.free_names().find(|name| self.declined.contains_key(*name)).map(|name| format!("`{name}`"));
        let what = name.or_else(|| self.has_declined_ambient.then(|| "implicits or imports".to_owned()))?;
        Some(depends_on_declined(&what))
    }

    /// Tells an author why a name that they did define is not found.
    pub fn explain(&self, items: &Items, unit: &Unit, mut errors: Vec<Diagnostic>) -> Vec<Diagnostic> {
        let replaced = Plan::alone(self, items);
        let is_lost =
            |name: &str| self.lost.contains(name) || self.named(name).any(|id| replaced.state(self, id) == State::Gone);
        for error in &mut errors {
            let name = unit.code.text().get(error.span.start as usize..).and_then(|rest| words(rest).next());
            if let Some(name) = name
                .filter(|name| is_lost(name) && !items.defines(name) && words(&error.message).any(|word| word == *name))
            {
                error.hint = Some(format!("`{name}` went out of scope when something that it uses was defined again"));
            }
        }
        errors
    }

    pub fn is_kind(&self, id: Id, kind: &Kind) -> bool {
        self[id].item.kind == *kind
    }
}
