//! Finds a method's variables.
//!
//! A slot is reused for unrelated values, so a variable is a web: the stores that reach a common load, and whatever
//! else the local variable table gives the same entry.

use std::ops::{Index, IndexMut};

use rustc_hash::FxHashMap;

use super::Obstacle;
use super::flow::Flow;
use super::types::{MethodType, Type};
use crate::classfile::{self, Insn, Kind, LocalVariable, Member};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Var(pub usize);

#[derive(Clone, Debug)]
pub struct Variable<'a> {
    /// A variable without a name is the compiler's or ours, and may be optimised away.
    pub name: Option<&'a str>,
    pub declared: Option<Type<'a>>,
    pub kind: Kind,
    /// Whether it is a parameter of the method or of a lambda, or `this`.
    pub is_parameter: bool,
    pub writes: u32,
    pub reads: u32,
}

#[derive(Clone, Default)]
pub struct Variables<'a> {
    pub all: Vec<Variable<'a>>,
    pub this: Option<Var>,
    pub parameters: Vec<Var>,
}

impl<'a> Variables<'a> {
    pub fn temporary(&mut self, kind: Kind) -> Var {
        self.all.push(Variable { name: None, declared: None, kind, is_parameter: false, writes: 1, reads: 0 });
        Var(self.all.len() - 1)
    }

    pub fn parameter(&mut self, name: Option<&'a str>, of: Type<'a>) -> Var {
        let var = self.temporary(of.kind());
        self[var] = Variable { name, declared: Some(of), is_parameter: true, ..self[var] };
        var
    }

    /// The variables of a method's header.
    pub fn of_header(class: &'a str, method: &Member<'a>, table: &[LocalVariable<'a>]) -> classfile::Result<Self> {
        let mut variables = Variables::default();
        variables.this = (!method.is_static()).then(|| variables.parameter(Some("this"), Type::class(class)));
        let types = MethodType::parse(method.descriptor)?.parameters;
        let names = Some(method.attributes.method_parameters()?).filter(|names| names.len() == types.len());
        let mut slot = u16::from(!method.is_static());
        for (index, of) in types.into_iter().enumerate() {
            let in_table = table.iter().find(|row| row.slot == slot && row.start == 0).map(|row| row.name);
            let var = variables.parameter(in_table.or(names.as_ref().and_then(|names| names[index].name)), of);
            variables.parameters.push(var);
            slot = slot.saturating_add(of.kind().size());
        }
        Ok(variables)
    }

    pub fn is_temporary(&self, var: Var) -> bool {
        self[var].name.is_none() && !self[var].is_parameter
    }

    /// Adds the variables of the code, and returns the one that each instruction reads or writes.
    pub fn find(&mut self, flow: &Flow, table: &[LocalVariable<'a>]) -> Result<Vec<Option<Var>>, Obstacle> {
        let mut webs = Webs::trace(flow);
        let entries: Vec<_> = (0..flow.code.len()).map(|index| table_entry(table, flow.code, index)).collect();
        let mut first_use = FxHashMap::default();
        for (index, entry) in entries.iter().enumerate() {
            if let Some(entry) = entry {
                webs.join(index, *first_use.entry(*entry).or_insert(index));
            }
        }
        let mut var_of_web = FxHashMap::default();
        let mut slot = 0;
        for var in self.this.into_iter().chain(self.parameters.iter().copied()) {
            let on_entry = webs.on_entry(0, slot).0;
            if let Some(entry) = table.iter().position(|row| row.slot == slot && row.start == 0) {
                webs.join(on_entry, first_use.get(&entry).copied().unwrap_or(on_entry));
            }
            var_of_web.insert(webs.root(on_entry), var);
            slot = slot.saturating_add(self[var].kind.size());
        }
        let mut vars = vec![None; flow.code.len()];
        for (index, insn) in flow.code.iter().enumerate() {
            let Some((kind, _)) = slot_of(insn) else { continue };
            let var = *var_of_web.entry(webs.root(index)).or_insert_with(|| self.unassigned(kind));
            if let Some(row) = entries[index].map(|entry| table[entry]).filter(|_| self.is_temporary(var)) {
                self[var].declared = Some(Type::parse(row.descriptor)?).filter(|declared| declared.kind() == kind);
                self[var].name = self[var].declared.and(Some(row.name));
            }
            self[var].writes += u32::from(writes(insn));
            vars[index] = Some(var);
        }
        Ok(vars)
    }

    fn unassigned(&mut self, kind: Kind) -> Var {
        let var = self.temporary(kind);
        self[var].writes = 0;
        var
    }
}

impl<'a> Index<Var> for Variables<'a> {
    type Output = Variable<'a>;

    fn index(&self, var: Var) -> &Variable<'a> {
        &self.all[var.0]
    }
}

impl IndexMut<Var> for Variables<'_> {
    fn index_mut(&mut self, var: Var) -> &mut Self::Output {
        &mut self.all[var.0]
    }
}

fn slot_of(insn: &Insn) -> Option<(Kind, u16)> {
    match *insn {
        Insn::Load(kind, slot) | Insn::Store(kind, slot) => Some((kind, slot)),
        Insn::Iinc(slot, _) => Some((Kind::Int, slot)),
        _ => None,
    }
}

fn writes(insn: &Insn) -> bool {
    matches!(insn, Insn::Store(..) | Insn::Iinc(..))
}

/// The row of the table for an instruction's slot. A variable's range starts just after its first store.
fn table_entry(table: &[LocalVariable], code: &[Insn], index: usize) -> Option<usize> {
    let (kind, slot) = slot_of(&code[index])?;
    let is_match = |row: &LocalVariable| {
        row.slot == slot
            && ((row.start..row.end).contains(&(index as u32))
                || (matches!(code[index], Insn::Store(..)) && row.start as usize == index + 1))
            && Type::parse(row.descriptor).is_ok_and(|declared| declared.kind() == kind)
    };
    table.iter().position(is_match)
}

/// Disjoint sets over the instructions and, after them, the values that slots hold on entry to blocks.
struct Webs {
    parents: Vec<usize>,
    entries: FxHashMap<(usize, u16), usize>,
}

impl Webs {
    fn trace(flow: &Flow) -> Webs {
        let mut webs = Webs { parents: (0..flow.code.len()).collect(), entries: FxHashMap::default() };
        let mut stores: FxHashMap<(usize, u16), Vec<usize>> = FxHashMap::default();
        let mut live = Vec::new();
        for (block, span) in flow.blocks.iter().enumerate() {
            for index in span.range.clone() {
                let Some((_, slot)) = slot_of(&flow.code[index]) else { continue };
                if !matches!(flow.code[index], Insn::Store(..)) {
                    let last_store = stores.get(&(block, slot)).and_then(|stores| stores.last());
                    webs.reach(index, last_store.copied(), (block, slot), &mut live);
                }
                if writes(&flow.code[index]) {
                    stores.entry((block, slot)).or_default().push(index);
                }
            }
        }
        let predecessors = flow.predecessors();
        while let Some((block, slot)) = live.pop() {
            let web = webs.on_entry(block, slot).0;
            for &from in &predecessors[block] {
                let stores = stores.get(&(from, slot)).map_or(&[][..], Vec::as_slice);
                if flow.blocks[block].is_handler {
                    // An exception can leave a block before or after any of its stores.
                    stores.iter().for_each(|&store| webs.join(web, store));
                    webs.reach(web, None, (from, slot), &mut live);
                } else {
                    webs.reach(web, stores.last().copied(), (from, slot), &mut live);
                }
            }
        }
        webs
    }

    /// Joins a web with a block's store to a slot or, failing that, with what the slot holds on entry.
    fn reach(&mut self, web: usize, store: Option<usize>, (block, slot): (usize, u16), live: &mut Vec<(usize, u16)>) {
        let (source, is_new) = store.map_or_else(|| self.on_entry(block, slot), |store| (store, false));
        live.extend(is_new.then_some((block, slot)));
        self.join(web, source);
    }

    fn on_entry(&mut self, block: usize, slot: u16) -> (usize, bool) {
        let next = self.parents.len();
        let web = *self.entries.entry((block, slot)).or_insert(next);
        self.parents.extend((web == next).then_some(next));
        (web, web == next)
    }

    fn root(&mut self, mut web: usize) -> usize {
        while self.parents[web] != web {
            self.parents[web] = self.parents[self.parents[web]];
            web = self.parents[web];
        }
        web
    }

    fn join(&mut self, first: usize, second: usize) {
        let (first, second) = (self.root(first), self.root(second));
        self.parents[second] = first;
    }
}
