//! Reads a pickle: scalac's record of a top-level class, its companion and everything in them, as the typer left them.
//!
//! This file makes the symbols, and `types` their types. `None` always means that the pickle is corrupt.

mod annotations;
mod flags;
mod table;
mod types;

use std::cell::Cell;

use super::{Depth, Library, Reading, corrupt, declared, read_lazily, stand_in};
use crate::compiler::name::Name;
use crate::compiler::symbols::arena::keep;
use crate::compiler::symbols::{Flags, Sym, SymKind, universe};
use crate::compiler::types::Type;
use table::{Row, Table, tag};

pub(super) fn enter(library: Library, package: Sym, name: Name, bytes: &'static [u8]) -> Reading<()> {
    let tops = Pickle::open(library, package, name, bytes).and_then(|pickle| keep(pickle).top_level());
    tops.ok_or_else(|| unreadable(package, name))?.into_iter().for_each(|sym| _ = package.enter(sym));
    Ok(())
}

fn unreadable(package: Sym, name: Name) -> String {
    corrupt(&format!("{}.{name}", package.full_name(".")), "its Scala signature is corrupt")
}

struct Pickle {
    library: Library,
    package: Sym,
    name: Name,
    table: Table,
    /// Each definition under its owner, and each annotation and list of children under its symbol. Sorted.
    attached: Vec<(usize, usize)>,
    decoded: Vec<Cell<Decoded>>,
    depth: Depth,
}

#[derive(Clone, Copy)]
enum Decoded {
    NotYet,
    Symbol(Sym),
    Type(Type),
}

/// The entry of a symbol that this pickle defines.
#[derive(Clone, Copy)]
struct Definition {
    index: usize,
    tag: u8,
    name: &'static str,
    owner: usize,
    flags: u64,
    within: Option<usize>,
    info: usize,
    /// A class's self type, or what a super accessor or an inherited parameter stands for.
    extra: Option<usize>,
}

impl Pickle {
    fn open(library: Library, package: Sym, name: Name, bytes: &'static [u8]) -> Option<Self> {
        let table = Table::read(bytes)?;
        let holders = table.entries().iter().enumerate().filter_map(|(index, &(tag, row))| match tag {
            tag::ABSTRACT_TYPE..=tag::VALUE => Some((row.indices().nth(1)?, index)),
            tag::ANNOTATION | tag::CHILDREN => Some((row.indices().next()?, index)),
            _ => None,
        });
        let mut attached: Vec<_> = holders.collect();
        attached.sort_by_key(|&(holder, _)| holder);
        let decoded = vec![Cell::new(Decoded::NotYet); table.entries().len()];
        Some(Self { library, package, name, table, attached, decoded, depth: Depth::default() })
    }

    fn top_level(&'static self) -> Option<Vec<Sym>> {
        let is_external = |&&(owner, _): &&_| self.table.tag(owner) == Some(tag::EXTERNAL_MODULE_CLASS);
        let tops = self.attached.iter().filter(is_external).filter_map(|&(_, index)| self.definition(index));
        tops.filter(|top| self.name == top.name && top.is_member()).map(|top| self.symbol(top.index)).collect()
    }

    fn attached_to(&self, holder: usize) -> impl Iterator<Item = usize> {
        let first = self.attached.partition_point(|&(other, _)| other < holder);
        self.attached[first..].iter().take_while(move |&&(other, _)| other == holder).map(|&(_, index)| index)
    }

    /// The rest of each entry with this tag that is attached to a symbol.
    fn rows_on(&self, holder: usize, wanted: u8) -> impl Iterator<Item = Row> {
        let entries = self.attached_to(holder).filter_map(|index| self.table.entry(index));
        entries.filter(move |(tag, _)| *tag == wanted).filter_map(|(_, mut row)| row.index().map(|_| row))
    }

    fn owned_by(&self, owner: usize) -> impl Iterator<Item = Definition> {
        self.attached_to(owner).filter_map(|index| self.definition(index))
    }

    fn definition(&self, index: usize) -> Option<Definition> {
        let (tag @ tag::ABSTRACT_TYPE..=tag::VALUE, mut row) = self.table.entry(index)? else { return None };
        let (name, owner, flags, next) = (self.table.text(row.index()?)?, row.index()?, row.number()?, row.index()?);
        let has_within = matches!(self.table.tag(next)?, tag::NO_SYMBOL..=tag::EXTERNAL_MODULE_CLASS);
        let (within, info) = if has_within { (Some(next), row.index()?) } else { (None, next) };
        Some(Definition { index, tag, name, owner, flags, within, info, extra: row.index() })
    }

    fn symbol(&'static self, index: usize) -> Option<Sym> {
        if let Decoded::Symbol(sym) = self.decoded.get(index)?.get() {
            return Some(sym);
        }
        let sym = self.depth.deeper(|| match self.table.entry(index)? {
            (tag::NO_SYMBOL, _) => Some(self.nowhere()),
            (tag::EXTERNAL, row) => self.external(row),
            (tag::EXTERNAL_MODULE_CLASS, row) => self.external(row).map(Sym::module_class),
            _ => self.define(self.definition(index)?),
        })?;
        self.decoded[index].set(Decoded::Symbol(sym));
        Some(sym)
    }

    fn symbols(&'static self, row: Row) -> Option<Vec<Sym>> {
        row.indices().map(|index| self.symbol(index)).collect()
    }

    /// A class or a package.
    fn container(&'static self, index: usize) -> Option<Sym> {
        self.symbol(index).filter(|sym| sym.is_class() || sym.is_package())
    }

    /// An owner for what is bound inside a type, and so is nobody's member.
    fn nowhere(&self) -> Sym {
        Sym::new(SymKind::Anonymous, "<local>", self.package, Flags::empty())
    }

    /// A symbol that another class file defines, given by its name and its owner.
    fn external(&'static self, mut row: Row) -> Option<Sym> {
        let name_index = row.index()?;
        let (name, is_type) = (Name::new(self.table.text(name_index)?), self.table.tag(name_index)? == tag::TYPE_NAME);
        let owner = row.index().map_or(Some(universe().root), |owner| self.symbol(owner))?;
        let declared = match name.as_str() {
            "<root>" | "_root_" if owner.is_root() => return Some(owner),
            "<empty>" if owner.is_root() => return Some(universe().empty_package),
            _ if owner.is_class() || owner.is_package() => declared(owner, name),
            _ => Default::default(),
        };
        let namesakes = declared.into_iter().filter(|sym| sym.is_type() == is_type);
        let found = namesakes.min_by_key(|sym| !sym.is_module() && !sym.is(Flags::STABLE));
        let found = found.or_else(|| owner.type_params().iter().copied().find(|param| param.name() == name));
        Some(found.unwrap_or_else(|| stand_in(owner, name, is_type)))
    }

    fn define(&'static self, definition: Definition) -> Option<Sym> {
        let is_bound = definition.tag == tag::ABSTRACT_TYPE && definition.flags & flags::EXISTENTIAL != 0;
        let owner = if is_bound { self.nowhere() } else { self.symbol(definition.owner)? };
        if let Decoded::Symbol(made_with_its_owner) = self.decoded[definition.index].get() {
            return Some(made_with_its_owner);
        }
        let sym = match definition.kind() {
            _ if definition.flags & flags::MODULE != 0 => self.define_module(definition, owner)?,
            kind => Sym::new(kind, definition.name, owner, definition.own_flags()),
        };
        self.decoded[definition.index].set(Decoded::Symbol(sym));
        self.complete_later(sym, definition);
        if sym.is_type() {
            sym.set_type_params(&self.symbols(self.split_poly(definition.info)?.1)?);
        }
        if let Some(within) = definition.within {
            sym.set_within(Some(self.container(within)?));
        }
        Some(sym)
    }

    /// An object and its class are two entries, but are made together.
    fn define_module(&'static self, definition: Definition, owner: Sym) -> Option<Sym> {
        let is_twin = |other: &Definition| {
            other.name == definition.name && other.flags & flags::MODULE != 0 && other.tag != definition.tag
        };
        let twin = self.owned_by(definition.owner).find(is_twin).unwrap_or(definition);
        let (object, class) = if definition.tag == tag::CLASS { (twin, definition) } else { (definition, twin) };
        let module = Sym::new_module(object.name, owner, object.own_flags());
        self.decoded[object.index].set(Decoded::Symbol(module));
        self.decoded[class.index].set(Decoded::Symbol(module.module_class()));
        module.set_within(object.within.and_then(|within| self.container(within)));
        self.complete_later(module, object);
        self.complete_later(module.module_class(), class);
        Some(if definition.tag == tag::CLASS { module.module_class() } else { module })
    }

    fn complete_later(&'static self, sym: Sym, definition: Definition) {
        read_lazily(sym, move |sym| {
            let corrupt = || unreadable(self.package, self.name);
            match sym.kind() {
                SymKind::Class => {
                    self.library.set_parents(sym, &self.open_class(sym, definition).ok_or_else(corrupt)?)?
                }
                SymKind::Module => {}
                _ => sym.set_info(self.ty(definition.info).ok_or_else(corrupt)?),
            }
            self.complete_details(sym, definition).ok_or_else(corrupt)
        });
    }

    /// Enters the members, which other classes may need before the parents are known, and returns the parents.
    fn open_class(&'static self, class: Sym, definition: Definition) -> Option<Vec<Type>> {
        for member in self.owned_by(definition.index).filter(|member| member.is_member()) {
            class.enter(self.symbol(member.index)?);
        }
        let (info, _) = self.split_poly(definition.info)?;
        let (tag::CLASS_INFO | tag::REFINED, row) = self.table.entry(info)? else { return None };
        row.indices().skip(1).map(|parent| self.ty(parent)).collect()
    }

    fn complete_details(&'static self, sym: Sym, definition: Definition) -> Option<()> {
        if sym.is_class() && !sym.is_module_class() {
            if let Some(self_type) = definition.extra {
                sym.set_self_type(self.ty(self_type)?);
            }
            for children in self.rows_on(definition.index, tag::CHILDREN) {
                self.symbols(children)?.into_iter().for_each(|child| sym.add_child(child));
            }
        }
        if let Some(alias) = definition.extra.filter(|_| sym.is_term() && !sym.is_module()) {
            sym.set_alias(overload_like(self.symbol(alias)?, sym));
        }
        let annotations = self.rows_on(definition.index, tag::ANNOTATION).map(|row| self.annotation(row));
        sym.set_annotations(&annotations.collect::<Option<Vec<_>>>()?);
        Some(())
    }
}

/// A reference into another pickle is only a name, so it does not tell overloads apart.
fn overload_like(named: Sym, accessor: Sym) -> Sym {
    let overloads = if named.is_local() { Default::default() } else { named.owner().decls_named(named.name()) };
    let fits = |other: &Sym| accessor.own_prefix().members_match(*other, accessor);
    if overloads.len() > 1 { overloads.into_iter().find(fits).unwrap_or(named) } else { named }
}

impl Definition {
    fn kind(self) -> SymKind {
        match self.tag {
            tag::CLASS => SymKind::Class,
            tag::ALIAS => SymKind::Alias,
            tag::ABSTRACT_TYPE if self.flags & flags::PARAM != 0 => SymKind::TypeParam,
            tag::ABSTRACT_TYPE => SymKind::AbstractType,
            _ if self.flags & flags::METHOD != 0 => SymKind::Method,
            _ => SymKind::Value,
        }
    }

    fn own_flags(self) -> Flags {
        let mut flags = flags::translate(self.flags, self.kind());
        let is_variable = flags.contains(Flags::ACCESSOR) && !flags.intersects(Flags::STABLE | Flags::LAZY);
        if is_variable && !self.name.ends_with("_$eq") {
            flags |= Flags::MUTABLE;
        }
        flags.set(Flags::SCALA_2, self.tag == tag::CLASS);
        flags.set(Flags::REFINEMENT, self.name == "<refinement>");
        flags
    }

    /// The field behind a getter, whose name ends in a space, is left out, as it is from a class in source.
    fn is_member(self) -> bool {
        let is_bound = self.flags & (flags::PARAM | flags::EXISTENTIAL) != 0;
        let is_module_class = self.tag == tag::CLASS && self.flags & flags::MODULE != 0;
        let is_hidden = self.name.ends_with(' ') || matches!(self.name, "<refinement>" | "<local child>");
        !is_bound && !is_module_class && !is_hidden
    }
}
