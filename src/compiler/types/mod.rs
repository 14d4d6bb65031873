//! Types, and the relations between them (specification, chapter 3).
//!
//! Types are interned, so `==` is cheap. It compares spellings: [`Type::is_same`] compares meanings.

mod base;
mod bounds;
pub mod erasure;
mod make;
mod map;
mod matches;
mod members;
mod primitive;
mod queries;
mod show;
mod subtype;
mod tuples;
mod variable;
mod variance;
mod work;

use std::cell::RefCell;
use std::hash::{Hash, Hasher};

use hashbrown::HashTable;

pub use bounds::{glb, is_transparent, join, lub, union_of, weak_lub};
pub use map::{Place, copy_symbols};
pub use matches::{Reduction, is_operation};
pub use primitive::Primitive;
pub use tuples::NamedTuple;

pub use variable::{Findings, Moment, Side, TypeVar, attempt, backtracking, frozen, probe};
pub use variance::Variance;
pub use work::Work;

use super::constant::Constant;
use super::symbols::arena::{keep, keep_slice};
use super::symbols::{Sym, SymKind};

#[derive(Clone, Copy)]
pub struct Type(&'static Interned);

/// A few types, such as the arguments of one.
pub type Types = smallvec::SmallVec<[Type; 4]>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum TypeKind<'a> {
    /// The type of a definition, and the prefix of what is local or top-level.
    None,
    /// The type of something whose definition is wrong.
    Error,
    /// A part of an expected type that is not known, except for its bounds.
    Wildcard { lower: Type, upper: Type },
    /// `C.this.type`; also the type of a package, and the singleton type of a static object.
    This(Sym),
    /// `prefix.sym.type`.
    Single { prefix: Type, sym: Sym },
    /// The type of a literal.
    Constant(Constant),
    /// `prefix#sym[args]`. With parameters but no arguments, it is a type constructor.
    Ref { prefix: Type, sym: Sym, args: &'a [Type] },
    /// `A with B { members }`.
    Refined { parents: &'a [Type], members: &'a [Sym] },
    /// `A | B`.
    Union(Type, Type),
    /// `body forSome { quantified }`.
    Existential { quantified: &'a [Sym], body: Type },
    /// `>: lower <: upper`.
    Bounds { lower: Type, upper: Type },
    /// `=> T`, for a parameter.
    ByName(Type),
    /// `T*`, for a parameter.
    Repeated(Type),
    /// One parameter list. A parameter's type is the `ty` beside it, not its symbol's info.
    Method { params: &'a [Param], result: Type },
    /// A method with no parameter list.
    Nullary(Type),
    /// A generic method, or a type-level function.
    Poly { params: &'a [Sym], result: Type },
    /// A type argument that is being inferred, applied to `args` if it is a type constructor.
    Var { var: TypeVar, args: &'a [Type] },
    /// What a value class erases to, until erasure ends: the underlying value, remembered as unboxed.
    ErasedValue { class: Sym, underlying: Type },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Param {
    pub sym: Sym,
    pub ty: Type,
}

bitflags::bitflags! {
    /// What occurs anywhere in a type, so that most walks over it need not start.
    #[derive(Clone, Copy, PartialEq, Eq)]
    struct Contents: u8 {
        const VARIABLE = 1;
        const WILDCARD = 2;
        const ERROR = 4;
        /// Something that a substitution or another prefix could change.
        const OPEN = 8;
    }
}

struct Interned {
    kind: TypeKind<'static>,
    contents: Contents,
    /// How many parts it has when written out, which sharing can make vast.
    size: u32,
}

thread_local! {
    static TABLE: RefCell<HashTable<Type>> = const { RefCell::new(HashTable::new()) };
}

impl Type {
    /// Interns a type as it is. The named constructors also put it in its one canonical form.
    pub fn new(kind: TypeKind<'_>) -> Self {
        use std::hash::BuildHasher;
        let hash = |kind: TypeKind<'_>| rustc_hash::FxBuildHasher.hash_one(kind);
        TABLE.with_borrow_mut(|table| {
            let entry = table.entry(hash(kind), |known| kind == known.kind(), |known| hash(known.kind()));
            *entry.or_insert_with(|| Self(keep(Interned::new(kind)))).get()
        })
    }

    pub fn kind(self) -> TypeKind<'static> {
        self.0.kind
    }

    pub fn size(self) -> u32 {
        self.0.size
    }

    pub fn has_variables(self) -> bool {
        self.0.contents.contains(Contents::VARIABLE)
    }

    pub fn has_wildcards(self) -> bool {
        self.0.contents.contains(Contents::WILDCARD)
    }

    pub fn has_errors(self) -> bool {
        self.0.contents.contains(Contents::ERROR)
    }

    /// Made of classes alone, so the same wherever it is seen from.
    pub fn is_closed(self) -> bool {
        !self.0.contents.contains(Contents::OPEN)
    }
}

impl Interned {
    fn new(kind: TypeKind<'_>) -> Self {
        let mut contents = kind.own_contents();
        let mut size = 1u32;
        kind.for_each_part(|part| {
            contents |= part.0.contents;
            size = size.saturating_add(part.0.size);
        });
        for info in kind.bound_symbols().iter().filter_map(|sym| sym.known_info()) {
            contents |= info.0.contents & (Contents::VARIABLE | Contents::WILDCARD);
        }
        Self { kind: kind.kept(), contents, size }
    }
}

impl<'a> TypeKind<'a> {
    fn bound_symbols(self) -> &'a [Sym] {
        match self {
            Self::Poly { params: bound, .. }
            | Self::Existential { quantified: bound, .. }
            | Self::Refined { members: bound, .. } => bound,
            _ => &[],
        }
    }

    fn own_contents(self) -> Contents {
        match self {
            Self::Error => Contents::ERROR,
            Self::Wildcard { .. } => Contents::WILDCARD,
            Self::Var { .. } => Contents::VARIABLE | Contents::OPEN,
            Self::This(class) if class.is_static_owner() => Contents::empty(),
            Self::Ref { sym, .. }
                if sym.kind() == SymKind::Class && !sym.is_local()
                    || sym.is_static() && sym.kind() == SymKind::Alias =>
            {
                Contents::empty()
            }
            Self::Refined { members: [], .. } => Contents::empty(),
            Self::This(_) | Self::Single { .. } | Self::Ref { .. } => Contents::OPEN,
            Self::Refined { .. } | Self::Existential { .. } | Self::Poly { .. } => Contents::OPEN,
            _ => Contents::empty(),
        }
    }

    /// Visits the types directly inside, but not the infos of the symbols that it binds.
    fn for_each_part(self, mut visit: impl FnMut(Type)) {
        match self {
            Self::None | Self::Error | Self::This(_) | Self::Constant(_) => {}
            Self::Wildcard { lower, upper } | Self::Bounds { lower, upper } | Self::Union(lower, upper) => {
                [lower, upper].into_iter().for_each(visit)
            }
            Self::Single { prefix: part, .. }
            | Self::Existential { body: part, .. }
            | Self::ByName(part)
            | Self::Repeated(part)
            | Self::Nullary(part)
            | Self::Poly { result: part, .. }
            | Self::ErasedValue { underlying: part, .. } => visit(part),
            Self::Ref { prefix, args, .. } => std::iter::once(prefix).chain(args.iter().copied()).for_each(visit),
            Self::Refined { parents: parts, .. } | Self::Var { args: parts, .. } => {
                parts.iter().copied().for_each(visit)
            }
            Self::Method { params, result } => params.iter().map(|param| param.ty).chain([result]).for_each(visit),
        }
    }

    fn kept(self) -> TypeKind<'static> {
        match self {
            Self::None => TypeKind::None,
            Self::Error => TypeKind::Error,
            Self::Wildcard { lower, upper } => TypeKind::Wildcard { lower, upper },
            Self::This(class) => TypeKind::This(class),
            Self::Single { prefix, sym } => TypeKind::Single { prefix, sym },
            Self::Constant(value) => TypeKind::Constant(value),
            Self::Ref { prefix, sym, args } => TypeKind::Ref { prefix, sym, args: keep_slice(args) },
            Self::Refined { parents, members } => {
                TypeKind::Refined { parents: keep_slice(parents), members: keep_slice(members) }
            }
            Self::Existential { quantified, body } => {
                TypeKind::Existential { quantified: keep_slice(quantified), body }
            }
            Self::Bounds { lower, upper } => TypeKind::Bounds { lower, upper },
            Self::Union(left, right) => TypeKind::Union(left, right),
            Self::ByName(ty) => TypeKind::ByName(ty),
            Self::Repeated(ty) => TypeKind::Repeated(ty),
            Self::Method { params, result } => TypeKind::Method { params: keep_slice(params), result },
            Self::Nullary(result) => TypeKind::Nullary(result),
            Self::Poly { params, result } => TypeKind::Poly { params: keep_slice(params), result },
            Self::Var { var, args } => TypeKind::Var { var, args: keep_slice(args) },
            Self::ErasedValue { class, underlying } => TypeKind::ErasedValue { class, underlying },
        }
    }
}

impl PartialEq for Type {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl Eq for Type {}

impl Hash for Type {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::ptr::hash(self.0, state);
    }
}
