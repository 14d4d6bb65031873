//! Symbols by name, in the order of their definition.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Flags, Sym};
use crate::compiler::name::Name;

/// The few symbols that share a name.
pub type Syms = SmallVec<[Sym; 2]>;

#[derive(Clone, Default)]
pub struct Scope {
    all: Vec<Sym>,
    by_name: FxHashMap<Name, Syms>,
    implicits: Vec<Sym>,
}

impl Scope {
    pub fn enter(&mut self, sym: Sym) {
        self.all.push(sym);
        self.implicits.extend((sym.is(Flags::IMPLICIT) && sym.is_term()).then_some(sym));
        self.by_name.entry(sym.name()).or_default().push(sym);
    }

    /// Returns where the symbol stood.
    pub fn remove(&mut self, sym: Sym) -> Option<usize> {
        let index = self.all.iter().rposition(|&other| other == sym)?;
        self.all.remove(index);
        self.by_name.entry(sym.name()).or_default().retain(|other| *other != sym);
        Some(index)
    }

    pub(super) fn insert(&mut self, index: usize, sym: Sym) {
        self.all.insert(index, sym);
        let namesakes = self.by_name.entry(sym.name()).or_default();
        let later = if namesakes.is_empty() { &[] } else { &self.all[index + 1..] };
        let behind = later.iter().filter(|other| namesakes.contains(other)).count();
        namesakes.insert(namesakes.len().saturating_sub(behind), sym);
    }

    /// Both terms and types.
    pub fn named(&self, name: Name) -> &[Sym] {
        self.by_name.get(&name).map_or(&[], |syms| syms)
    }

    /// The terms that were implicit when they were entered.
    pub fn implicits(&self) -> &[Sym] {
        &self.implicits
    }

    pub fn all(&self) -> &[Sym] {
        &self.all
    }
}
