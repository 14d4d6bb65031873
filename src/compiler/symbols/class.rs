//! What only classes and packages have: parents and members.

use std::cell::{Cell, OnceCell, RefCell};

use super::arena::keep_slice;
use super::journal::{assign, record};
use super::{Flags, Scope, Sym, SymKind, Syms, universe};
use crate::compiler::name::Name;
use crate::compiler::types::{Type, Work};

const MAX_ANCESTORS: usize = 256;

#[derive(Default)]
pub(super) struct ClassData {
    parents: Cell<Option<&'static [Type]>>,
    self_type: Cell<Option<Type>>,
    linearization: Cell<Option<&'static [Sym]>>,
    pub(super) decls: RefCell<Scope>,
    children: RefCell<Vec<Sym>>,
    pub(super) companion: Cell<Option<Sym>>,
    statement_owner: OnceCell<Sym>,
}

impl Sym {
    pub(super) fn class_data(self) -> &'static ClassData {
        self.0.class.unwrap_or_else(|| panic!("{self:?} is not a class"))
    }

    /// The superclass, then the traits. A trait's first parent is a class too.
    pub fn parents(self) -> &'static [Type] {
        self.complete();
        self.class_data().parents.get().unwrap_or_default()
    }

    /// False while the parents are being worked out.
    pub fn has_parents(self) -> bool {
        self.complete();
        self.class_data().parents.get().is_some()
    }

    pub fn set_parents(self, parents: &[Type]) {
        assign(&self.class_data().parents, Some(keep_slice(parents)));
        assign(&self.class_data().linearization, None);
    }

    pub fn superclass(self) -> Option<Sym> {
        self.parents().first()?.class()
    }

    /// The type of `this`: the class's own type, with the declared self type if there is one.
    pub fn self_type(self) -> Type {
        self.complete();
        self.class_data().self_type.get().unwrap_or_else(|| self.own_type())
    }

    pub fn set_self_type(self, self_type: Type) {
        assign(&self.class_data().self_type, Some(self_type));
    }

    /// The class and its ancestors in the order in which members are looked up (specification, section 5.1.2).
    ///
    /// `class C extends A with B` gives `C`, then what only `B` brings, then all of `A`.
    pub fn linearization(self) -> &'static [Sym] {
        if let Some(known) = self.class_data().linearization.get() {
            return known;
        }
        let mut classes = Type::linearize(self.parents());
        if classes.len() > MAX_ANCESTORS {
            // Checking a class costs the square of this. The compilation is refused, so the rest need only end soon.
            Work::spend(u64::MAX);
            classes.drain(..classes.len() - MAX_ANCESTORS / 8);
        }
        classes.insert(0, self);
        let is_final = classes.iter().all(|class| class.has_parents());
        let linearization = keep_slice(&classes);
        self.class_data().linearization.set(is_final.then_some(linearization));
        linearization
    }

    pub fn is_subclass_of(self, ancestor: Sym) -> bool {
        self == ancestor || self.linearization().contains(&ancestor)
    }

    /// The traits that this class is the first to mix in, in linearization order.
    pub fn mixins(self) -> &'static [Sym] {
        let inherited = self.superclass().map_or(0, |superclass| superclass.linearization().len());
        let all = self.linearization();
        &all[1..all.len().saturating_sub(inherited).max(1)]
    }

    /// The direct subclasses of a sealed class.
    pub fn children(self) -> Vec<Sym> {
        self.complete();
        self.class_data().children.borrow().clone()
    }

    pub fn add_child(self, child: Sym) {
        self.class_data().children.borrow_mut().push(child);
    }

    /// What the class itself declares, in order.
    pub fn decls(self) -> Vec<Sym> {
        self.complete();
        self.class_data().decls.borrow().all().to_vec()
    }

    /// The terms and types of this name that a class or a package itself declares.
    pub fn decls_named(self, name: Name) -> Syms {
        if self.is_package() {
            return universe().package_members(self, name);
        }
        self.complete();
        self.entered(name)
    }

    /// Like [`Sym::decls_named`], but reads nothing that has not been read yet.
    pub fn entered(self, name: Name) -> Syms {
        Syms::from_slice(self.class_data().decls.borrow().named(name))
    }

    /// The first term of this name that the class or package itself declares.
    pub fn term(self, name: impl Into<Name>) -> Option<Sym> {
        self.decls_named(name.into()).into_iter().find(|sym| sym.is_term())
    }

    pub fn type_named(self, name: impl Into<Name>) -> Option<Sym> {
        self.decls_named(name.into()).into_iter().find(|sym| sym.is_type())
    }

    /// The primary one comes first.
    pub fn constructors(self) -> Syms {
        self.decls_named(Name::new("<init>"))
    }

    /// The members that hold the class's parameters, in order, without their setters.
    pub fn param_accessors(self) -> Vec<Sym> {
        self.decls().into_iter().filter(|sym| sym.is(Flags::PARAM_ACCESSOR) && !sym.is_setter()).collect()
    }

    /// Owns what the statements of the class's body define.
    pub fn statement_owner(self) -> Sym {
        *self.class_data().statement_owner.get_or_init(|| Sym::new(SymKind::Anonymous, "<local>", self, Flags::empty()))
    }

    /// Adds a member.
    pub fn enter(self, member: Sym) -> Sym {
        let decls = &self.class_data().decls;
        decls.borrow_mut().enter(member);
        record(move || _ = decls.borrow_mut().remove(member));
        member
    }

    /// Adds a member directly after another.
    pub fn enter_after(self, earlier: Sym, member: Sym) -> Sym {
        let place = self.class_data().decls.borrow().all().iter().position(|&other| other == earlier);
        self.insert(place.map_or(0, |index| index + 1), member);
        member
    }

    /// Removes a member, if it is one, and returns where it stood.
    pub fn remove(self, member: Sym) -> Option<usize> {
        let decls = &self.0.class?.decls;
        let index = decls.borrow_mut().remove(member)?;
        record(move || decls.borrow_mut().insert(index, member));
        Some(index)
    }

    pub fn insert(self, index: usize, member: Sym) {
        let decls = &self.class_data().decls;
        decls.borrow_mut().insert(index, member);
        record(move || _ = decls.borrow_mut().remove(member));
    }
}
