//! Symbols: one for each thing that a program or a library defines.
//!
//! A symbol belongs to the thread that made it. Its signature is computed when first asked for.
//!
//! | Definition | Symbols | [`Sym::info`] |
//! |---|---|---|
//! | `class C[T]`, `trait C[T]` | a `Class` | its own type, `C[T]`; see also [`Sym::parents`] |
//! | `object O` | a `Module`, and a `Class` named `O` with [`Flags::MODULE`] | the class's type |
//! | `def f[T](x: T): T`, `def g: Int` | a `Method` | `Poly(Method(…))`, `Nullary(Int)` |
//! | a constructor | a `Method` named `<init>` | `Method(…)` that gives `C[T]` |
//! | a member `val x: Int`, lazy or not | its getter, a `Method` with [`Flags::ACCESSOR`] | `Nullary(Int)` |
//! | a member `var x: Int` | its getter, and a setter `x_=` | |
//! | a class's `private[this] val`, a plain class parameter, a Java field | a `Value` | `Int` |
//! | a parameter, a local `val`, `var` or `lazy val` | a `Value` | `Int` |
//! | `type T[A] = …`, `type T <: …`, `[T <: …]` | an `Alias`, `AbstractType`, `TypeParam` | the alias or `Bounds`, under a `Poly` if it has parameters |

mod annotation;
pub mod arena;
mod builtins;
mod class;
mod flags;
mod journal;
mod queries;
mod scope;
mod universe;

use std::cell::Cell;
use std::fmt;
use std::hash::{Hash, Hasher};

pub use annotation::{Annotation, AnnotationArg};
pub use builtins::{Builtin, Builtins};
pub use flags::Flags;
pub use journal::{Journal, permanently};
pub use scope::{Scope, Syms};
pub use universe::{SignatureSource, Universe, builtins, known_class, known_module, target, universe};

use super::Span;
use super::name::Name;
use super::types::{Type, TypeKind, Work, erasure};
use arena::{keep, keep_slice};
use class::ClassData;
use journal::assign;

#[derive(Clone, Copy)]
pub struct Sym(&'static Symbol);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SymKind {
    Package,
    Module,
    Method,
    Value,
    /// The target of a jump. Its info is a method type.
    Label,
    /// Owns what is defined inside a function literal, or inside a statement of a class body.
    Anonymous,
    Class,
    Alias,
    AbstractType,
    TypeParam,
}

type Completer = Box<dyn FnOnce(Sym)>;

struct Symbol {
    id: u32,
    kind: Cell<SymKind>,
    builtin: Option<Builtin>,
    completing: Cell<bool>,
    span: Cell<Option<Span>>,
    name: Cell<Name>,
    /// `None` for the root package.
    owner: Cell<Option<Sym>>,
    flags: Cell<Flags>,
    within: Cell<Option<Sym>>,
    info: Cell<Option<Type>>,
    erased: Cell<Option<Type>>,
    /// What is known of an abstract type only in some places: its narrowed bounds, or its opaque alias.
    narrowed: Cell<Option<Type>>,
    type_params: Cell<Option<&'static [Sym]>>,
    annotations: Cell<&'static [Annotation]>,
    /// A module's class, and that class's module.
    twin: Cell<Option<Sym>>,
    alias: Cell<Option<Sym>>,
    completer: Cell<Option<Completer>>,
    class: Option<&'static ClassData>,
}

thread_local! {
    static NEXT_ID: Cell<u32> = const { Cell::new(0) };
}

impl Sym {
    /// Makes a symbol. It is not yet among its owner's members: see [`Sym::enter`].
    pub fn new(kind: SymKind, name: impl Into<Name>, owner: Sym, flags: Flags) -> Self {
        Self::create(kind, name.into(), Some(owner), flags)
    }

    fn create(kind: SymKind, name: Name, owner: Option<Sym>, flags: Flags) -> Self {
        let is_plain_class = kind == SymKind::Class && !flags.contains(Flags::MODULE);
        Self(keep(Symbol {
            id: NEXT_ID.replace(NEXT_ID.get() + 1),
            kind: Cell::new(kind),
            builtin: owner.filter(|_| is_plain_class).and_then(|owner| Builtin::recognise(owner, name)),
            completing: Cell::new(false),
            span: Cell::new(None),
            name: Cell::new(name),
            owner: Cell::new(owner),
            flags: Cell::new(flags),
            within: Cell::new(None),
            info: Cell::new(None),
            erased: Cell::new(None),
            narrowed: Cell::new(None),
            type_params: Cell::new(None),
            annotations: Cell::new(&[]),
            twin: Cell::new(None),
            alias: Cell::new(None),
            completer: Cell::new(None),
            class: matches!(kind, SymKind::Class | SymKind::Package).then(|| keep(ClassData::default())),
        }))
    }

    /// Makes an `object` with its class, and returns the object.
    pub fn new_module(name: impl Into<Name>, owner: Sym, flags: Flags) -> Self {
        let name = name.into();
        let module = Self::new(SymKind::Module, name, owner, flags);
        let class = Self::new(SymKind::Class, name, owner, (flags - Flags::IMPLICIT) | Flags::MODULE);
        module.0.twin.set(Some(class));
        class.0.twin.set(Some(module));
        class.0.type_params.set(Some(&[]));
        module.with_info(class.own_type())
    }

    pub fn with_info(self, info: Type) -> Self {
        self.0.info.set(Some(info));
        self
    }

    /// Marks the symbol as defined in source.
    pub fn at(self, span: Span) -> Self {
        self.0.span.set(Some(span));
        self
    }

    /// Leaves the signature for later. `completer` sets the info or, for a class, the parents.
    pub fn lazily(self, completer: impl FnOnce(Sym) + 'static) -> Self {
        self.0.completer.set(Some(Box::new(completer)));
        self
    }

    /// A new symbol like this one, which must not be a class, but with no info yet.
    pub fn blank_copy(self) -> Self {
        let copy = Self::new(self.kind(), self.name(), self.owner(), self.flags());
        copy.0.span.set(self.span());
        copy.0.within.set(self.within());
        copy.0.annotations.set(self.0.annotations.get());
        copy
    }

    pub fn complete(self) {
        if let Some(completer) = self.0.completer.take() {
            self.0.completing.set(true);
            permanently(|| if self.span().is_some() { completer(self) } else { Work::unmetered(|| completer(self)) });
            self.0.completing.set(false);
        }
    }

    /// Whether nothing has asked for the signature yet.
    pub fn is_untouched(self) -> bool {
        let completer = self.0.completer.take();
        let is_waiting = completer.is_some();
        self.0.completer.set(completer);
        is_waiting
    }

    /// Whether asking for the signature now would be asking in a circle.
    pub fn is_completing(self) -> bool {
        self.0.completing.get() && self.0.info.get().is_none()
    }

    pub fn kind(self) -> SymKind {
        self.0.kind.get()
    }

    /// Grows in the order of creation. Only the order of one compilation's own symbols is reproducible.
    pub fn id(self) -> u32 {
        self.0.id
    }

    pub fn builtin(self) -> Option<Builtin> {
        self.0.builtin
    }

    /// `None` for a library's symbol.
    pub fn span(self) -> Option<Span> {
        self.0.span.get()
    }

    pub fn name(self) -> Name {
        self.0.name.get()
    }

    /// The root package owns itself.
    pub fn owner(self) -> Sym {
        self.0.owner.get().unwrap_or(self)
    }

    pub fn flags(self) -> Flags {
        self.0.flags.get()
    }

    /// Whether it has any of `flags`.
    pub fn is(self, flags: Flags) -> bool {
        self.flags().intersects(flags)
    }

    /// The package or class `p` of `private[p]` and `protected[p]`; for Java's default access, the package.
    pub fn within(self) -> Option<Sym> {
        self.0.within.get()
    }

    /// The signature in Scala's own types. Erasure leaves it alone, so generic signatures can be made from it.
    pub fn info(self) -> Type {
        self.0.info.get().unwrap_or_else(|| match self.kind() {
            SymKind::Class => self.own_type(),
            SymKind::Package => Type::this(self),
            _ => {
                self.complete();
                self.0.info.get().unwrap_or_else(Type::error)
            }
        })
    }

    /// The info, if it has been computed.
    pub fn known_info(self) -> Option<Type> {
        self.0.info.get()
    }

    /// The bounds that a pattern has shown a type parameter to have, while its case is typed.
    pub fn narrowed(self) -> Option<Type> {
        self.0.narrowed.get().filter(|_| !self.is(Flags::OPAQUE))
    }

    /// The right side of an `opaque type`, under a `Poly` if it has parameters.
    pub fn opaque_alias(self) -> Option<Type> {
        self.is(Flags::OPAQUE).then(|| {
            self.complete();
            self.0.narrowed.get()
        })?
    }

    pub fn set_opaque_alias(self, alias: Type) {
        self.0.narrowed.set(Some(alias));
    }

    pub fn set_narrowed(self, bounds: Option<Type>) {
        self.0.narrowed.set(bounds);
    }

    /// The signature on the JVM: the erasure of [`Sym::info`], unless a phase has set another.
    pub fn erased(self) -> Type {
        self.0.erased.get().unwrap_or_else(|| {
            let erased = erasure::signature(self);
            assign(&self.0.erased, Some(erased));
            erased
        })
    }

    /// Of a class, a method or a type.
    pub fn type_params(self) -> &'static [Sym] {
        match self.0.type_params.get() {
            Some(params) => params,
            None if self.is_class() => {
                self.complete();
                self.0.type_params.get().unwrap_or_default()
            }
            None => match self.info() {
                // A corrupt library can have a type that stands for itself.
                other if matches!(other.kind(), TypeKind::Ref { .. }) => {
                    Work::deeper(|| other.type_params()).unwrap_or_default()
                }
                info => info.type_params(),
            },
        }
    }

    pub fn annotations(self) -> &'static [Annotation] {
        self.complete();
        self.0.annotations.get()
    }

    /// What a super accessor calls, or the superclass's `val` that a class parameter repeats.
    pub fn alias(self) -> Option<Sym> {
        self.complete();
        self.0.alias.get()
    }

    pub fn set_alias(self, alias: Sym) {
        assign(&self.0.alias, Some(alias));
    }

    /// Turns an object or a lazy value into the method that gives it.
    pub fn become_method(self) {
        self.set_info(Type::nullary(self.info()));
        self.add_flags(Flags::STABLE);
        assign(&self.0.kind, SymKind::Method);
    }

    /// Turns a getter into a plain field.
    pub fn become_field(self) {
        self.set_info(self.info().result());
        self.remove_flags(Flags::ACCESSOR | Flags::STABLE);
        assign(&self.0.kind, SymKind::Value);
    }

    pub fn set_name(self, name: impl Into<Name>) {
        let owner = self.owner();
        let place = owner.remove(self);
        assign(&self.0.name, name.into());
        if let Some(index) = place {
            owner.insert(index, self);
        }
    }

    /// Does not move the symbol between the owners' members.
    pub fn set_owner(self, owner: Sym) {
        assign(&self.0.owner, Some(owner));
    }

    pub fn add_flags(self, flags: Flags) {
        assign(&self.0.flags, self.flags() | flags);
    }

    pub fn remove_flags(self, flags: Flags) {
        assign(&self.0.flags, self.flags() - flags);
    }

    pub fn set_within(self, within: Option<Sym>) {
        assign(&self.0.within, within);
    }

    /// Also forgets the erased signature.
    pub fn set_info(self, info: Type) {
        assign(&self.0.info, Some(info));
        assign(&self.0.erased, None);
    }

    pub fn set_erased(self, erased: Type) {
        assign(&self.0.erased, Some(erased));
    }

    /// A class needs this. For another type it lets the parameters be known before the info is.
    pub fn set_type_params(self, params: &[Sym]) {
        assign(&self.0.type_params, Some(keep_slice(params)));
    }

    pub fn set_annotations(self, annotations: &[Annotation]) {
        assign(&self.0.annotations, keep_slice(annotations));
    }
}

impl PartialEq for Sym {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl Eq for Sym {}

impl Hash for Sym {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::ptr::hash(self.0, state);
    }
}

impl fmt::Debug for Sym {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}#{}", self.name(), self.id())
    }
}
