//! Writes a block as a file that scalac accepts.
//!
//! ```scala
//! case class Item(price: Int)          import Snippet_rate.{_}
//! val total = Item(2).price * rate     case class Item(price: Int)
//!                                      object Snippet_total {
//!                                      val total = Item(2).price * rate
//!                                      }
//! ```
//!
//! Scala 3 needs our object only for a block with statements. It makes `Snippet_total$package` for any other.

use std::rc::Rc;

use indexmap::{IndexMap, IndexSet};

use super::item::{Item, Items, Kind};
use super::plan::Plan;
use super::table::{Id, Table};
use crate::book::mapped::Mapped;
use crate::compiler::{Source, Target};
use crate::scalac::fingerprint;

const WRAPPER: &str = "Snippet";

/// Past this length, a wrapper's name gives only the first of its members.
const MAX_SPELLED_OUT: usize = 20;

/// The object that holds a block's loose definitions and statements.
pub struct Wrapper {
    pub name: String,
    members: Vec<String>,
    /// Whether it is the one for a file's top-level definitions.
    pub is_made_by_scala: bool,
}

#[derive(Default)]
pub struct Unit {
    pub code: Mapped,
    pub wrapper: Option<Rc<Wrapper>>,
    pub(super) borrowed_wrapper: Option<Rc<Wrapper>>,
    /// The block's own classes and objects, in its order.
    pub own_classes: Vec<String>,
    /// The top-level names that the file holds for earlier blocks alone.
    pub borrowed_classes: Vec<String>,
    /// Scala 3 names a class after the file that has top-level definitions, so such files must differ in name.
    file_name: Option<String>,
    /// What imports everything from a wrapper.
    everything: &'static str,
}

impl Unit {
    pub fn source(&self) -> Source {
        let name = self.file_name.as_deref().unwrap_or(WRAPPER);
        Source { name: format!("{name}.scala"), text: self.code.text().to_owned() }
    }

    pub(super) fn verbatim(code: &Mapped) -> Self {
        Self { code: code.clone(), ..Self::default() }
    }

    fn empty(target: &Target) -> Self {
        Self { everything: if target.syntax.optional_braces { "_, given" } else { "_" }, ..Self::default() }
    }

    pub(super) fn new(table: &Table, plan: &Plan, items: &Items, target: &Target) -> Self {
        let mut unit = Self::empty(target);
        unit.own_classes =
            items.list.iter().filter(|item| item.kind.is_top_level()).flat_map(|item| item.names.clone()).collect();
        unit.file_name = items.is_whole_file().then(|| format!("{WRAPPER}_{}", short_hash(&[items.code.text()])));
        unit.import_earlier(table, plan, Id::MAX);
        let mut borrowed: Vec<&Item> = plan.borrowed.iter().map(|&id| &*table[id].item).collect();
        borrowed.dedup_by(|a, b| std::ptr::eq(*a, *b));
        let (loose, classes): (Vec<&Item>, Vec<&Item>) = borrowed.into_iter().partition(|item| item.kind.is_loose());
        if !loose.is_empty() {
            let wrapper = unit.wrap(&loose, items);
            let is_borrowed = |name: &str| plan.borrowed.iter().any(|&id| table[id].name.as_deref() == Some(name));
            unit.import_from(&wrapper, is_borrowed);
            unit.borrowed_classes.push(wrapper.name.clone());
            unit.borrowed_wrapper = Some(wrapper);
        }
        unit.borrowed_classes
            .extend(classes.iter().flat_map(|item| item.names.clone()).filter(|name| !items.defines(name)));
        unit.add_block(items, target);
        unit.add_all(classes);
        unit
    }

    /// A file that compiles only if a carried wildcard import offers `name`.
    pub(super) fn probe(table: &Table, plan: &Plan, wildcard: Id, name: &str, target: &Target) -> Self {
        let mut unit = Self::empty(target);
        unit.import_earlier(table, plan, wildcard);
        if let Kind::Wildcard { qualifier, .. } = &table[wildcard].item.kind {
            unit.import_all(qualifier, [name], "_");
        }
        unit
    }

    /// Wrappers come first, since a carried import may start from one of their members.
    fn import_earlier(&mut self, table: &Table, plan: &Plan, before: Id) {
        let used = || plan.used.range(..before).map(|&id| (id, &table[id]));
        let mut wrappers: IndexMap<&str, (&Wrapper, Vec<&str>)> = IndexMap::new();
        for (wrapper, name) in used().filter_map(|(_, it)| Some((it.wrapper.as_deref()?, it.name.as_deref()))) {
            wrappers.entry(&wrapper.name).or_insert((wrapper, Vec::new())).1.extend(name);
        }
        for (wrapper, names) in wrappers.into_values() {
            self.import_from(wrapper, |name| names.contains(&name));
        }
        for (id, definition) in used().filter(|(_, it)| it.item.kind.is_import()) {
            if let Kind::Wildcard { qualifier, hidden, selectors } = &definition.item.kind {
                let masks = plan.masks.iter().filter(|(masked, name)| *masked == id && !hidden.contains(name));
                self.import_all(
                    qualifier,
                    hidden.iter().chain(masks.map(|(_, name)| name)).map(String::as_str),
                    selectors,
                );
            } else {
                self.code.push_ours(&format!("{}\n", definition.item.code.text()));
            }
        }
    }

    /// A wildcard binds weakly, so an import that the author writes in the block still wins.
    fn import_from(&mut self, wrapper: &Wrapper, is_wanted: impl Fn(&str) -> bool) {
        self.import_all(
            &wrapper.name,
            wrapper.members.iter().map(String::as_str).filter(|name| !is_wanted(name)),
            self.everything,
        );
    }

    fn import_all<'a>(&mut self, qualifier: &str, except: impl IntoIterator<Item = &'a str>, selectors: &str) {
        let hidden: String = except.into_iter().map(|name| format!("`{name}` => _, ")).collect();
        self.code.push_ours(&format!("import {qualifier}.{{{hidden}{selectors}}}\n"));
    }

    fn add_block(&mut self, items: &Items, target: &Target) {
        let list: Vec<&Item> = items.list.iter().map(|item| &**item).collect();
        let has_loose = !items.is_whole_file() && list.iter().any(|item| item.kind.is_loose());
        // Statements and definitions run in one order, so they stay together.
        if has_loose && (!target.syntax.top_level_definitions || list.iter().any(|item| item.kind == Kind::Statement)) {
            return self.add_wrapped(&list, items);
        }
        if has_loose {
            let Wrapper { name, members, .. } = Wrapper::around(&list, items);
            self.wrapper = Some(Rc::new(Wrapper { name: format!("{name}$package"), members, is_made_by_scala: true }));
            self.file_name = Some(name);
        }
        self.code.push(&items.code);
        self.code.push_ours("\n");
    }

    fn add_wrapped(&mut self, list: &[&Item], items: &Items) {
        let last_class = list.iter().rposition(|item| item.kind.is_top_level());
        let leading = last_class.map_or(0, |_| list.iter().take_while(|item| item.kind.is_import()).count());
        let inside: Vec<&Item> = list[leading..].iter().copied().filter(|item| !item.kind.is_top_level()).collect();
        let outside =
            list[leading..last_class.map_or(0, |last| last + 1)].iter().copied().filter(|item| !item.kind.is_loose());
        let needed: Vec<&String> = items.loose_names_that_classes_need().collect();
        self.add_all(list[..leading].iter().copied());
        let needs_nothing = needed.is_empty() && (last_class.is_none() || !items.has_anonymous_implicit());
        if needs_nothing && !outside.clone().any(|item| item.kind.is_import()) {
            self.add_all(outside);
            self.wrapper = Some(self.wrap(&inside, items));
        } else {
            let wrapper = self.wrap(&inside, items);
            self.import_from(&wrapper, |name| needed.iter().any(|needed| *needed == name));
            self.add_all(outside);
            self.wrapper = Some(wrapper);
        }
    }

    fn wrap(&mut self, inside: &[&Item], items: &Items) -> Rc<Wrapper> {
        let wrapper = Wrapper::around(inside, items);
        self.code.push_ours(&format!("object {} {{\n", wrapper.name));
        self.add_all(inside.iter().copied());
        self.code.push_ours("}\n");
        Rc::new(wrapper)
    }

    /// The empty line keeps `a; { b }` from becoming a call.
    fn add_all<'a>(&mut self, items: impl IntoIterator<Item = &'a Item>) {
        for item in items {
            self.code.push(&item.code);
            self.code.push_ours("\n\n");
        }
    }
}

impl Wrapper {
    fn around(inside: &[&Item], items: &Items) -> Self {
        let exported = || inside.iter().filter(|item| item.is_exported());
        let members: IndexSet<String> = exported().flat_map(|item| item.names.clone()).collect();
        let anonymous = exported().filter(|item| item.is_ambient() && item.names.is_empty());
        let contents = members.iter().map(String::as_str).chain(anonymous.map(|item| item.code.text()));
        let mut name = wrapper_name(&contents.collect::<Vec<_>>());
        while items.defines(&name) || items.free_names().any(|free| free == name) {
            name.push('0');
        }
        Self { name, members: members.into_iter().collect(), is_made_by_scala: false }
    }
}

/// Depends on nothing but the members, so no other block can change it. Two wrappers share a name only when the
/// newer replaces every member of the older.
fn wrapper_name(members: &[&str]) -> String {
    let is_plain = |name: &&&str| name.chars().all(char::is_alphanumeric);
    let spelled_out: String = members.iter().map(|name| format!("_{name}")).collect();
    if members.iter().all(|name| is_plain(&name)) && (members.len() == 1 || spelled_out.len() <= MAX_SPELLED_OUT) {
        return format!("{WRAPPER}{spelled_out}");
    }
    let first = members.iter().find(is_plain).map(|name| format!("_{name}")).unwrap_or_default();
    format!("{WRAPPER}{first}_{}", short_hash(members))
}

fn short_hash(parts: &[impl AsRef<[u8]>]) -> String {
    fingerprint(parts)[..4].to_owned()
}
