//! Finds what each local method and class captures.
//!
//! An *enclosure* is a method or a class. It captures the locals of an outer enclosure that it mentions, and also
//! those that the methods and constructors which it calls capture:
//!
//! ```scala
//! def f(k: Int) = { def a = b; def b = k; a }    // b mentions k; a calls b; so both capture k
//! ```
//!
//! The order of discovery is kept, since it is the order of the new parameters.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::follows_constructors;
use crate::compiler::lower::constructors::delays_initialization;
use crate::compiler::lower::mixin::is_forwardable;
use crate::compiler::lower::trait_init::{is_initializer, primary_constructor};
use crate::compiler::symbols::{Flags, Sym};
use crate::compiler::tree::{Tree, TreeKind};

type Ordered = IndexSet<Sym, FxBuildHasher>;

#[derive(Default)]
pub(super) struct Captures {
    /// The variables that each enclosure captures.
    pub variables: IndexMap<Sym, Ordered, FxBuildHasher>,
    /// Local methods, local classes and captured variables.
    pub to_rename: Ordered,
    pub called_from_inner_class: FxHashSet<Sym>,
    /// Each enclosure that reads a variable from the field of a class around it, with that class.
    pub held_by_classes: FxHashSet<(Sym, Sym)>,
    /// The enclosure in which each local, method and class is defined.
    home: FxHashMap<Sym, Sym>,
    pub calls: IndexMap<Sym, Ordered, FxBuildHasher>,
}

pub(super) fn find(classes: &[Tree]) -> Captures {
    let mut captures = Captures::default();
    for class in classes {
        walk(class, &mut |tree, enclosure| captures.record_homes(tree, enclosure));
        walk(class, &mut |tree, enclosure| captures.record_uses(tree, enclosure));
    }
    while captures.pass_to_callers() {}
    captures
}

/// The enclosure of what is inside `member`. A class's statements run in its constructor.
pub(super) fn enclosure_of_member(class: Sym, member: &Tree) -> Sym {
    match member.defined() {
        None if !follows_constructors() && class.is_trait() && is_store(member) => class,
        None if !delays_initialization(class) => primary_constructor(class).unwrap_or(class),
        _ => class,
    }
}

/// Whether it gives one of a trait's values its first value.
fn is_store(statement: &Tree) -> bool {
    let setter = statement.symbol().filter(|sym| sym.is(Flags::ACCESSOR));
    setter.is_some_and(|setter| setter.alias().unwrap_or(setter).span() == Some(statement.span))
}

/// Visits all that is inside a class, each with its enclosure.
pub(super) fn walk(class: &Tree, visit: &mut impl FnMut(&Tree, Sym)) {
    if let TreeKind::ClassDef(class, members) = &*class.kind {
        members.iter().for_each(|member| walk_in(member, enclosure_of_member(*class, member), visit));
    }
}

fn walk_in(tree: &Tree, enclosure: Sym, visit: &mut impl FnMut(&Tree, Sym)) {
    visit(tree, enclosure);
    match &*tree.kind {
        TreeKind::ClassDef(..) => walk(tree, visit),
        TreeKind::DefDef(method) => walk_in(&method.body, method.sym, visit),
        _ => tree.for_each_child(&mut |child| walk_in(child, enclosure, visit)),
    }
}

impl Captures {
    pub fn home(&self, sym: Sym) -> Option<Sym> {
        self.home.get(&sym).copied()
    }

    /// The next enclosure outward. A constructor cannot read its class's fields, so it skips the class.
    pub fn around(&self, enclosure: Sym) -> Option<Sym> {
        self.home(if is_initializer(enclosure) { enclosure.owner() } else { enclosure })
    }

    pub fn of(&self, enclosure: Sym) -> impl Iterator<Item = Sym> {
        self.variables.get(&enclosure).into_iter().flatten().copied()
    }

    pub fn all(&self) -> FxHashSet<Sym> {
        self.variables.values().flatten().copied().collect()
    }

    fn record_homes(&mut self, tree: &Tree, enclosure: Sym) {
        let mut settle = |syms: &[Sym], home| self.home.extend(syms.iter().map(|&sym| (sym, home)));
        match &*tree.kind {
            TreeKind::DefDef(method) => method.params.iter().for_each(|params| settle(params, method.sym)),
            TreeKind::Function(function) => settle(&function.params, enclosure),
            TreeKind::Label { params, .. } => settle(params, enclosure),
            TreeKind::Try { catches, .. } => {
                catches.iter().for_each(|case| settle(&case.pattern.variables(), enclosure))
            }
            _ => {}
        }
        settle(tree.defined().as_slice(), enclosure);
    }

    fn record_uses(&mut self, tree: &Tree, enclosure: Sym) {
        match *tree.kind {
            TreeKind::Select(_, sym) if sym.is_method() && captures_by_method(sym.owner()) => {
                self.add_call(enclosure, sym)
            }
            TreeKind::ClassDef(sym, _) if sym.is_local() => _ = self.to_rename.insert(sym),
            TreeKind::DefDef(ref method) if method.sym.is_local() => _ = self.to_rename.insert(method.sym),
            // The primary constructor fills the class's proxies, so it needs all that the class does.
            TreeKind::DefDef(ref method) if is_primary(method.sym) => {
                self.add_call(method.sym, method.sym.owner());
                self.add_forwarded_calls(method.sym.owner());
            }
            TreeKind::Ident(sym) if sym.erased().is_method() && self.home.contains_key(&sym) => {
                self.add_call(enclosure, sym);
                if sym.enclosing_class() != enclosure.enclosing_class() {
                    self.called_from_inner_class.insert(sym);
                }
            }
            TreeKind::Ident(sym) if sym.is_local() && self.home.contains_key(&sym) => _ = self.capture(sym, enclosure),
            TreeKind::Select(_, sym) if is_initializer(sym) && sym.owners().any(Sym::is_local) => {
                self.add_call(enclosure, sym)
            }
            _ => {}
        }
    }

    /// A class will forward to the methods of its traits.
    fn add_forwarded_calls(&mut self, class: Sym) {
        let mixins = class.mixins().iter().rev().filter(|&&mixin| !class.is_trait() && captures_by_method(mixin));
        mixins
            .flat_map(|mixin| mixin.decls())
            .filter(|&member| is_forwardable(member))
            .for_each(|method| self.add_call(class, method));
    }

    fn add_call(&mut self, caller: Sym, callee: Sym) {
        self.calls.entry(caller).or_default().insert(callee);
    }

    /// Hands `variable` inward from its home toward `user`, and says whether that was news to any enclosure.
    /// The first class on the way keeps it in a field, which all inside that class can read.
    fn capture(&mut self, variable: Sym, user: Sym) -> bool {
        let home = self.home(variable);
        let outward = std::iter::successors(Some(user), |&enclosure| self.around(enclosure));
        let way: Vec<Sym> = outward.take_while(|&enclosure| Some(enclosure) != home).collect();
        if way.last().is_none_or(|&outermost| self.around(outermost) != home) {
            return false;
        }
        let mut is_news = false;
        let mut holder = None;
        let mut passed_trait = None;
        for &enclosure in way.iter().rev() {
            self.held_by_classes.extend(holder.or(passed_trait).map(|class| (enclosure, class)));
            if captures_by_method(enclosure) {
                passed_trait = passed_trait.or(Some(enclosure));
                continue;
            }
            if holder.is_none() || follows_constructors() && self.is_in_constructor(enclosure) {
                is_news |= self.variables.entry(enclosure).or_default().insert(variable);
            }
            holder = holder.or(Some(enclosure).filter(|enclosure| enclosure.is_class()));
        }
        self.to_rename.insert(variable);
        is_news
    }

    fn is_in_constructor(&self, enclosure: Sym) -> bool {
        let outward = std::iter::successors(Some(enclosure), |&enclosure| self.home(enclosure));
        outward.take_while(|enclosure| !enclosure.is_class()).any(is_initializer)
    }

    /// One round toward the fixed point. Says whether anything changed.
    fn pass_to_callers(&mut self) -> bool {
        let calls = std::mem::take(&mut self.calls);
        let mut changed = false;
        for (&caller, callees) in &calls {
            for &callee in callees {
                for variable in self.of(callee).collect::<Vec<_>>() {
                    changed |= self.capture(variable, caller);
                }
            }
        }
        self.calls = calls;
        changed
    }
}

/// On some targets a trait holds nothing, and each of its methods is passed what it uses.
pub(super) fn captures_by_method(class: Sym) -> bool {
    follows_constructors() && class.is_trait() && class.owners().any(Sym::is_local)
}

fn is_primary(method: Sym) -> bool {
    is_initializer(method) && primary_constructor(method.owner()) == Some(method)
}
