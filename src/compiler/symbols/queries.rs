//! Questions about a symbol that follow from its kind, flags and owners.

use super::{Builtin, Flags, Sym, SymKind};
use crate::compiler::types::{Primitive, Type, TypeKind};

impl Sym {
    pub fn is_type(self) -> bool {
        matches!(self.kind(), SymKind::Class | SymKind::Alias | SymKind::AbstractType | SymKind::TypeParam)
    }

    pub fn is_term(self) -> bool {
        !self.is_type()
    }

    pub fn is_class(self) -> bool {
        self.kind() == SymKind::Class
    }

    pub fn is_trait(self) -> bool {
        self.is_class() && self.is(Flags::TRAIT)
    }

    pub fn is_package(self) -> bool {
        self.kind() == SymKind::Package
    }

    pub fn is_root(self) -> bool {
        self.0.owner.get().is_none()
    }

    /// The package of whatever has no `package` clause.
    pub fn is_empty_package(self) -> bool {
        self.is_package() && self.name() == "<empty>"
    }

    pub fn is_module(self) -> bool {
        self.kind() == SymKind::Module
    }

    pub fn is_module_class(self) -> bool {
        self.is_class() && self.is(Flags::MODULE)
    }

    /// A `package object`, or the object that holds a file's top-level definitions.
    pub fn is_package_object(self) -> bool {
        self.is_module() && self.is_top_level() && (self.name() == "package" || self.name().ends_with("$package"))
    }

    pub fn is_method(self) -> bool {
        self.kind() == SymKind::Method
    }

    /// An abstract type member or a type parameter.
    pub fn is_abstract_type(self) -> bool {
        matches!(self.kind(), SymKind::AbstractType | SymKind::TypeParam)
    }

    pub fn is_constructor(self) -> bool {
        self.name() == "<init>"
    }

    pub fn is_primary_constructor(self) -> bool {
        self.is_constructor() && self.owner().constructors().first() == Some(&self)
    }

    pub fn is_setter(self) -> bool {
        self.is(Flags::ACCESSOR) && matches!(self.info().kind(), TypeKind::Method { params: [_], .. })
    }

    pub fn is_getter(self) -> bool {
        self.is(Flags::ACCESSOR) && !self.is_setter()
    }

    /// The `$1$` in which Scala 3 keeps the tuple of a pattern definition.
    pub fn is_pattern_holder(self) -> bool {
        let number = self.name().as_str().strip_prefix('$').and_then(|rest| rest.strip_suffix('$'));
        number.is_some_and(|number| number.parse::<u32>().is_ok())
    }

    pub fn is_anonymous_class(self) -> bool {
        self.is_class() && self.name().starts_with("$anon")
    }

    /// Whether it may stand in a path.
    pub fn is_stable(self) -> bool {
        match self.kind() {
            SymKind::Package | SymKind::Module => true,
            SymKind::Method => self.is(Flags::STABLE),
            SymKind::Value => {
                !self.is(Flags::MUTABLE) && !matches!(self.info().as_passed().kind(), TypeKind::ByName(_))
            }
            _ => false,
        }
    }

    /// Defined in a block, or as a parameter of a method: not a member.
    pub fn is_local(self) -> bool {
        !self.owner().is_class() && !self.owner().is_package()
    }

    /// Local, or a member of something local.
    pub fn is_in_block(self) -> bool {
        self.owners().take_while(|owner| !owner.is_package()).any(Sym::is_local)
    }

    pub fn is_top_level(self) -> bool {
        self.owner().is_package()
    }

    /// Reached from a package through objects alone.
    pub fn is_static(self) -> bool {
        self.owner().is_static_owner()
    }

    pub fn is_static_owner(self) -> bool {
        self.is_package() || self.is_module_class() && self.is_static()
    }

    /// Whether nothing can override or extend it.
    pub fn is_effectively_final(self) -> bool {
        let is_closed = |class: Sym| class.is_class() && class.is(Flags::FINAL | Flags::MODULE);
        match self.kind() {
            SymKind::Class => is_closed(self),
            _ => {
                self.is(Flags::FINAL | Flags::PRIVATE)
                    || self.is_local()
                    || self.is_top_level()
                    || is_closed(self.owner())
            }
        }
    }

    pub fn primitive(self) -> Option<Primitive> {
        match self.builtin() {
            Some(Builtin::Primitive(primitive)) => Some(primitive),
            _ => None,
        }
    }

    /// A class that extends `AnyVal` and is not a primitive.
    pub fn is_value_class(self) -> bool {
        let extends_any_val = || self.superclass().is_some_and(|parent| parent.builtin() == Some(Builtin::AnyVal));
        self.is_class() && self.builtin().is_none() && !self.is(Flags::TRAIT | Flags::JAVA) && extends_any_val()
    }

    /// The symbol itself, then each owner up to the root.
    pub fn owners(self) -> impl Iterator<Item = Sym> {
        std::iter::successors(Some(self), |sym| sym.0.owner.get())
    }

    /// Whether it is `outer` or lies inside it.
    pub fn is_inside(self, outer: Sym) -> bool {
        self.owners().any(|owner| owner == outer)
    }

    /// The nearest class, which may be the symbol itself.
    pub fn enclosing_class(self) -> Option<Sym> {
        self.owners().find(|owner| owner.is_class())
    }

    pub fn enclosing_package(self) -> Sym {
        self.owners().find(|owner| owner.is_package()).unwrap_or(self)
    }

    /// The class of a module; any other symbol is returned as it is.
    pub fn module_class(self) -> Sym {
        self.0.twin.get().filter(|_| self.is_module()).unwrap_or(self)
    }

    /// The module of a module class.
    pub fn module(self) -> Option<Sym> {
        self.0.twin.get().filter(|_| self.is_class())
    }

    /// The object of the same name as this class.
    pub fn companion_module(self) -> Option<Sym> {
        self.companion().and_then(Sym::module).filter(|_| !self.is_module_class())
    }

    /// For a class, the class of its companion object; for an object or its class, the companion class.
    pub fn companion(self) -> Option<Sym> {
        let class = self.module_class();
        if let Some(linked) = class.0.class?.companion.get() {
            return Some(linked);
        }
        if class.is_local() || class.span().is_some() {
            return None;
        }
        class.owner().complete();
        let namesakes = class.owner().entered(class.name()).into_iter().map(Sym::module_class);
        namesakes.into_iter().find(|other| other.is_class() && other.is_module_class() != class.is_module_class())
    }

    /// Pairs a class and an object from source. A library's are paired by their names.
    pub fn set_companion(self, module: Sym) {
        self.class_data().companion.set(Some(module.module_class()));
        module.module_class().class_data().companion.set(Some(self));
    }

    /// The encoded names of the symbol and its owners, joined by `separator`.
    pub fn full_name(self, separator: &str) -> String {
        let named = self.owners().filter(|owner| !owner.is_root() && !owner.is_empty_package());
        let mut names: Vec<_> = named.map(|owner| owner.name().as_str()).collect();
        names.reverse();
        names.join(separator)
    }

    /// The name of a class on the JVM, such as `scala/Option$`.
    pub fn binary_name(self) -> String {
        self.binary_stem() + if self.is_module_class() && !self.is(Flags::JAVA) { "$" } else { "" }
    }

    /// The binary name without the `$` that ends an object's. It is the name of an object's mirror class.
    pub fn binary_stem(self) -> String {
        let (prefix, separator) = match self.owner().enclosing_class() {
            Some(outer) => (outer.binary_stem(), "$"),
            None => (self.enclosing_package().full_name("/"), "/"),
        };
        [prefix.as_str(), if prefix.is_empty() { "" } else { separator }, &self.name()].concat()
    }

    /// Whether its full name is `path`, such as `scala.Predef.println`. This reads nothing from the library.
    pub fn is_named(self, path: &str) -> bool {
        let mut owners = self.owners();
        path.ends_with(self.name().as_str())
            && path.rsplit('.').all(|name| owners.next().is_some_and(|owner| owner.name() == name))
            && owners.next().is_some_and(Sym::is_root)
    }

    /// The prefix by which the symbol is known inside its owner.
    pub fn own_prefix(self) -> Type {
        if self.owner().is_class() && self.kind() != SymKind::TypeParam {
            Type::this(self.owner())
        } else {
            Type::none()
        }
    }

    /// A reference to this type with no arguments: `List`, or `T`.
    pub fn type_constructor(self) -> Type {
        Type::reference(self.own_prefix(), self, &[])
    }

    /// A reference to this type with its own parameters as arguments: `List[A]`.
    pub fn own_type(self) -> Type {
        self.applied_to(&Type::references(self.type_params()))
    }

    pub fn applied_to(self, args: &[Type]) -> Type {
        Type::reference(self.own_prefix(), self, args)
    }
}
