//! Reads TASTy: Scala 3's record of a top-level class and its companion, which is their whole typed tree.
//!
//! This file makes the symbols, in the same shapes as a pickle's, and `types` their types. `None` always means that the
//! file is corrupt.

mod annotations;
mod bodies;
mod flags;
mod layout;
mod matches;
mod references;
mod strip;
mod tree;
mod types;

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashMap;

pub use bodies::inline_body;
pub use layout::MAGIC;
pub use strip::strip;

use super::{Depth, Library, Reading, corrupt, read_lazily};
use crate::compiler::name::Name;
use crate::compiler::symbols::arena::keep;
use crate::compiler::symbols::{Flags, Sym, SymKind};
use crate::compiler::types::{Type, TypeKind, is_operation};
use layout::Layout;
use tree::{Cursor, tag};

type Node = tree::Node<'static>;

/// The first attribute of a file that is a part of the standard library as Scala 2 had it.
const SCALA_2_LIBRARY: u8 = 1;

pub(super) fn enter(library: Library, package: Sym, name: Name, bytes: &'static [u8], newest: usize) -> Reading<()> {
    let layout = Layout::read(bytes).ok_or_else(|| unreadable(package, name))?;
    if layout.minor_version > newest {
        return Err(format!("`{name}`, which was compiled by the later Scala 3.{}", layout.minor_version));
    }
    let tops = Tasty::open(library, package, name, layout).and_then(|tasty| keep(tasty).top_level());
    tops.ok_or_else(|| unreadable(package, name))?.into_iter().for_each(|sym| _ = package.enter(sym));
    Ok(())
}

fn unreadable(package: Sym, name: Name) -> String {
    corrupt(&format!("{}.{name}", package.full_name(".")), "its TASTy is corrupt")
}

struct Tasty {
    library: Library,
    package: Sym,
    name: Name,
    layout: Layout<'static>,
    trees: Cursor<'static>,
    is_from_scala_2: bool,
    names: Vec<Cell<Option<Name>>>,
    /// By the address of its definition; a refinement's class by that of its type.
    symbols: RefCell<FxHashMap<usize, Sym>>,
    /// The parameters of each method type and type lambda.
    binders: RefCell<FxHashMap<usize, Vec<Sym>>>,
    types: RefCell<FxHashMap<usize, Type>>,
    depth: Depth,
}

impl Tasty {
    fn open(library: Library, package: Sym, name: Name, layout: Layout<'static>) -> Option<Self> {
        let trees = Cursor::new(layout.section("ASTs")?.1);
        let is_from_scala_2 = layout.section("Attributes").is_some_and(|(_, all)| all.starts_with(&[SCALA_2_LIBRARY]));
        let names = vec![Cell::new(None); layout.names.len()];
        let (symbols, binders, types, depth) = Default::default();
        Some(Self { library, package, name, layout, trees, is_from_scala_2, names, symbols, binders, types, depth })
    }

    fn name(&self, index: usize) -> Option<Name> {
        let known = self.names.get(index)?;
        if known.get().is_none() {
            let text = self.layout.text(index)?;
            known.set(Some(if text.starts_with('<') && text.len() > 3 && text.ends_with('>') {
                text.into()
            } else {
                Name::encode(&text)
            }));
        }
        known.get()
    }

    fn top_level(&'static self) -> Option<Vec<Sym>> {
        let mut tops = self.declare_all(&top_definitions(self.trees), self.package)?;
        tops.retain(|sym| sym.name() == self.name);
        Some(tops)
    }

    /// Makes the symbols of some definitions, and returns those that are members.
    fn declare_all(&'static self, nodes: &[Node], owner: Sym) -> Option<Vec<Sym>> {
        let mut members = Vec::new();
        for (index, &node) in nodes.iter().enumerate() {
            match node.tag {
                tag::VAL if node.has(tag::OBJECT) => members.push(self.declare_object(node, &nodes[index..], owner)?),
                tag::TYPE if node.has(tag::OBJECT) => {}
                tag::VAL | tag::DEF | tag::TYPE | tag::PARAM => {
                    let sym = self.declare(node, owner)?;
                    members.extend((!node.has(tag::INVISIBLE)).then_some(sym));
                }
                _ => {}
            }
        }
        Some(members)
    }

    fn declare(&'static self, node: Node, owner: Sym) -> Option<Sym> {
        if let Some(&known) = self.symbols.borrow().get(&node.address) {
            return Some(known);
        }
        let name = self.name(node.index())?;
        let (kind, mut flags) = flags::classify(node, &name, owner.is_class().then(|| owner.is_trait()))?;
        if kind == SymKind::Class {
            flags.set(Flags::SCALA_2, self.is_from_scala_2);
            flags.set(Flags::INTERFACE, flags.contains(Flags::TRAIT | Flags::INTERFACE));
        }
        if kind == SymKind::AbstractType && is_operation(name, owner) {
            flags |= Flags::COMPUTED;
        }
        let sym = self.register(node, Sym::new(kind, name, owner, flags))?;
        if node.tag == tag::DEF && flags.contains(Flags::INLINE) {
            self.remember_body(sym, node);
        }
        if kind == SymKind::Class {
            let params = node.first()?.parts().take_while(|part| part.tag == tag::TYPE_PARAM);
            sym.set_type_params(&params.map(|param| self.declare(param, sym)).collect::<Option<Vec<_>>>()?);
        }
        Some(sym)
    }

    /// An object is a `val`, and later its class.
    fn declare_object(&'static self, node: Node, later: &[Node], owner: Sym) -> Option<Sym> {
        let name = self.name(node.index())?;
        let is_its_class =
            |other: &&Node| other.tag == tag::TYPE && self.name(other.index()) == Some(name) && other.has(tag::OBJECT);
        let class = *later.iter().find(is_its_class)?;
        let module = Sym::new_module(name, owner, flags::of_modifiers(node.modifiers()) - Flags::LAZY - Flags::FINAL);
        module.module_class().add_flags(flags::classify(class, &name, None)?.1 & Flags::NO_INITS);
        if self.is_from_scala_2 {
            module.module_class().add_flags(Flags::SCALA_2);
        }
        self.register(class, module.module_class())?;
        self.register(node, module)
    }

    fn register(&'static self, node: Node, sym: Sym) -> Option<Sym> {
        self.symbols.borrow_mut().insert(node.address, sym);
        if let Some(qualified) = node.modifiers().find(|part| matches!(part.tag, tag::PRIVATE_IN | tag::PROTECTED_IN)) {
            sym.set_within(Some(self.container(qualified.first()?)?));
        }
        Some(read_lazily(sym, move |sym| self.complete(sym, node)))
    }

    /// The symbol defined at an address. The classes around it are opened, and a signature around it is read.
    fn symbol_at(&'static self, address: usize) -> Option<Sym> {
        let known = |address| self.symbols.borrow().get(&address).copied();
        let mut scope = if known(address).is_none() { top_definitions(self.trees) } else { Vec::new() };
        while known(address).is_none() {
            let around = scope.iter().find(|node| node.rest.range().contains(&address))?;
            let owner = known(around.address)?;
            if !owner.is_class() {
                owner.complete();
                break;
            }
            scope = around.first()?.parts().collect();
            self.open_class(owner, &scope)?;
        }
        known(address)
    }

    fn complete(&'static self, sym: Sym, node: Node) -> Reading<()> {
        let corrupt = || unreadable(self.package, self.name);
        match sym.kind() {
            SymKind::Class => self.library.set_parents(sym, &self.complete_class(sym, node).ok_or_else(corrupt)?)?,
            SymKind::Module => {}
            SymKind::Alias if is_match_type(node) => {
                return Err(format!("match types, such as `{}`", sym.full_name(".")));
            }
            _ => sym.set_info(self.info(sym, node).ok_or_else(corrupt)?),
        }
        called_by_super_accessor(sym).into_iter().for_each(|called| sym.set_alias(called));
        self.annotate(sym, node).ok_or_else(corrupt)
    }

    /// Enters the members, once. It reads no other class.
    fn open_class(&'static self, class: Sym, template: &[Node]) -> Option<()> {
        let first = template.iter().find(|part| part.tag == tag::DEF)?;
        if self.symbols.borrow().contains_key(&first.address) {
            return Some(());
        }
        let takes_parameters = first.parts().any(|part| part.tag == tag::PARAM);
        for member in self.declare_all(template, class)? {
            if !(class.is_trait() && member.is_constructor() && !takes_parameters) {
                class.enter(member);
            }
        }
        if class.is_trait() && !class.is(Flags::NO_INITS) {
            let initializer = Sym::new(SymKind::Method, "$init$", class, Flags::empty());
            class.enter(initializer.lazily(|initializer| initializer.set_info(Type::method(&[], Type::unit()))));
        }
        Some(())
    }

    /// Returns the parents.
    fn complete_class(&'static self, class: Sym, node: Node) -> Option<Vec<Type>> {
        let template: Vec<Node> = node.first()?.parts().collect();
        self.open_class(class, &template)?;
        let mut parents = Vec::new();
        for &part in template.iter().filter(|part| !part.is_parameter()).take_while(|part| part.tag != tag::DEF) {
            match part.tag {
                tag::SELF if class.is_module_class() => {}
                tag::SELF => class.set_self_type(self_type(class, self.ty(part.first()?, class)?)),
                _ => parents.push(self.constructed(part, class)?),
            }
        }
        if let Some(first) = parents.first()?.class().filter(|first| first.is_trait()) {
            parents.insert(0, first.parents().first().copied().unwrap_or_else(Type::object));
        }
        Some(parents)
    }

    fn info(&'static self, sym: Sym, node: Node) -> Option<Type> {
        match node.tag {
            tag::DEF => self.method_type(sym, node),
            tag::VAL | tag::PARAM if sym.is_method() => Some(Type::nullary(self.ty(node.first()?, sym)?.value_type())),
            tag::VAL | tag::PARAM => self.ty(node.first()?, sym),
            _ if sym.is(Flags::OPAQUE) => self.opaque_bounds(sym, node.first()?.unshared()?),
            _ if node.first().is_some_and(is_match_type) => self.match_type(sym, node.first()?),
            _ => self.ty(node.first()?, sym),
        }
    }

    /// A constructor repeats its class's type parameters, where ours uses the class's own.
    fn method_type(&'static self, method: Sym, node: Node) -> Option<Type> {
        let mut clauses: Vec<(u8, Vec<Sym>)> = Vec::new();
        let mut of_class = method.owner().type_params().iter().filter(|_| method.is_constructor());
        for part in node.parts().take_while(|part| part.is_parameter()) {
            if let Some(&own) = (part.tag == tag::TYPE_PARAM).then(|| of_class.next()).flatten() {
                self.symbols.borrow_mut().insert(part.address, own);
                continue;
            }
            if part.tag == tag::EMPTY_CLAUSE || clauses.last().is_none_or(|(last, _)| *last != part.tag) {
                clauses.push((part.tag, Vec::new()));
            }
            if matches!(part.tag, tag::TYPE_PARAM | tag::PARAM) {
                clauses.last_mut()?.1.push(self.declare(part, method)?);
            }
        }
        let mut ty = if method.is_constructor() {
            method.owner().own_type()
        } else {
            self.ty(node.type_and_body().next()?, method)?
        };
        if clauses.iter().all(|(tag, _)| *tag == tag::TYPE_PARAM) {
            ty = Type::nullary(ty);
        }
        Some(clauses.iter().rfold(ty, |result, (tag, params)| match *tag {
            tag::SPLIT_CLAUSE => result,
            tag::TYPE_PARAM => Type::poly(params, result),
            _ => Type::method(params, result),
        }))
    }

    /// `opaque type T[A] <: U = V` has the bounds and the alias in one tree.
    fn opaque_bounds(&'static self, sym: Sym, mut node: Node) -> Option<Type> {
        let mut params = Vec::new();
        if node.tag == tag::LAMBDA_TREE {
            (params, node) = self.lambda_tree(node, sym)?;
        }
        let (bounds, alias) = match node.parts().nth(2).filter(|_| node.tag == tag::BOUNDS_TREE) {
            Some(alias) => (self.ty(node, sym)?, alias),
            None => (Type::unbounded(), node),
        };
        sym.set_opaque_alias(Type::poly(&params, self.ty(alias, sym)?));
        Some(Type::poly(&params, bounds))
    }
}

/// What the file's package clauses hold.
fn top_definitions(trees: Cursor<'static>) -> Vec<Node> {
    let (mut pending, mut definitions) = (vec![trees], Vec::new());
    while let Some(statements) = pending.pop() {
        statements
            .for_each(|node| if node.tag == tag::PACKAGE { pending.push(node.rest) } else { definitions.push(node) });
    }
    definitions
}

/// TASTy tells only by the accessor's name.
fn called_by_super_accessor(accessor: Sym) -> Option<Sym> {
    let name = accessor.is(Flags::SUPER_ACCESSOR).then(|| accessor.name().as_str().rsplit_once("$$super$"))??.1;
    let mut inherited = accessor.owner().linearization()[1..].iter().flat_map(|class| class.decls_named(name.into()));
    inherited.find(|&method| accessor.own_prefix().members_match(method, accessor))
}

fn is_match_type(definition: Node) -> bool {
    let inside = |node: &Node| node.parts().last().filter(|_| matches!(node.tag, tag::LAMBDA_TREE | tag::TYPE));
    std::iter::successors(Some(definition), inside).any(|node| matches!(node.tag, tag::MATCH_TREE | tag::MATCH_TYPE))
}

fn self_type(class: Sym, declared: Type) -> Type {
    match declared.kind() {
        TypeKind::Ref { sym, .. } if sym == class => declared,
        _ => Type::intersection(&[class.own_type(), declared]),
    }
}
