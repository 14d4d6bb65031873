//! What is true of a symbol.

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Flags: u128 {
        /// Not set by `private[p]`, which only sets [`super::Sym::within`].
        const PRIVATE = 1 << 0;
        const PROTECTED = 1 << 1;
        /// `private[this]` or `protected[this]`.
        const THIS_ONLY = 1 << 2;
        /// A class that cannot be instantiated. Every trait has it.
        const ABSTRACT = 1 << 3;
        /// A member with no definition.
        const DEFERRED = 1 << 4;
        const FINAL = 1 << 5;
        const SEALED = 1 << 6;
        const OVERRIDE = 1 << 7;
        const ABSTRACT_OVERRIDE = 1 << 8;
        const IMPLICIT = 1 << 9;
        const LAZY = 1 << 10;
        /// A case class or object, or the `apply` and `unapply` made for one.
        const CASE = 1 << 11;
        /// A trait or a Java interface.
        const TRAIT = 1 << 12;
        /// A trait with only abstract members, which therefore has no `$init$`; or a Java interface.
        const INTERFACE = 1 << 13;
        /// The class of an `object`.
        const MODULE = 1 << 14;
        /// A `var`: its local, its field or its getter.
        const MUTABLE = 1 << 15;
        /// The getter of a `val`.
        const STABLE = 1 << 16;
        /// A getter or a setter.
        const ACCESSOR = 1 << 17;
        /// A parameter of a method or a function.
        const PARAM = 1 << 18;
        /// The member that holds a class parameter.
        const PARAM_ACCESSOR = 1 << 19;
        /// The member that holds a parameter of a case class's first list.
        const CASE_ACCESSOR = 1 << 20;
        /// A parameter with a default, or the `f$default$1` method that computes one.
        const DEFAULT = 1 << 21;
        const COVARIANT = 1 << 22;
        const CONTRAVARIANT = 1 << 23;
        /// Not written by the author.
        const SYNTHETIC = 1 << 24;
        /// Synthetic in the class file too.
        const ARTIFACT = 1 << 25;
        const BRIDGE = 1 << 26;
        /// Read from a Java class file.
        const JAVA = 1 << 27;
        /// A library class that keeps the conventions of Scala 2, as most of the standard library does in Scala 3.
        const SCALA_2 = 1 << 120;
        const JAVA_ENUM = 1 << 28;
        const JAVA_ANNOTATION = 1 << 29;
        /// Static in the class file. Java's statics are members of the class's companion.
        const STATIC = 1 << 30;
        const MACRO = 1 << 31;
        /// A type bound by `forSome`, or one that stands for what such a type hides.
        const EXISTENTIAL = 1 << 32;
        /// `var x: T = _`.
        const DEFAULT_INIT = 1 << 33;
        /// An early definition.
        const EARLY = 1 << 34;
        /// A method that was local, and is now a member. It has no generic signature.
        const LIFTED = 1 << 60;
        /// A constructor that does nothing with its `$outer` parameter.
        const IGNORES_OUTER = 1 << 61;
        /// Known only by its erased type, so it has no generic signature.
        const ERASED = 1 << 62;
        /// The `super$f` method of a trait.
        const SUPER_ACCESSOR = 1 << 35;
        /// Renamed to hold its owner's name, as in `Foo$$x`.
        const EXPANDED_NAME = 1 << 36;
        /// A class defined before its owner's `this` exists: in an early definition, or in a constructor's first call.
        const IN_CONSTRUCTOR = 1 << 45;
        /// A method that holds its object's monitor.
        const SYNCHRONIZED = 1 << 46;
        /// A trait's accessor, which each class that mixes the trait in implements with a field of its own.
        const NEEDS_FIELD = 1 << 47;
        /// An inner class that turns out to need no outer instance.
        const NO_OUTER = 1 << 91;
        /// An inner class whose outer instance a pattern compares.
        const OUTER_COMPARED = 1 << 111;
        /// A class's copy of a trait's accessor.
        const MIXED_IN = 1 << 48;
        /// A method whose last parameter, an array, is variadic for Java.
        const VARARGS = 1 << 49;
        /// A `given`, or a `using` parameter. It is also [`Flags::IMPLICIT`].
        const GIVEN = 1 << 64;
        const EXTENSION = 1 << 65;
        const INLINE = 1 << 66;
        const TRANSPARENT = 1 << 67;
        /// An abstract type with an [`super::Sym::opaque_alias`].
        const OPAQUE = 1 << 68;
        /// An abstract type that the compiler works out from its arguments, such as a match type.
        const COMPUTED = 1 << 113;
        /// An `enum`, or one of its cases.
        const ENUM = 1 << 69;
        const OPEN = 1 << 70;
        /// A class whose own constructor runs no code.
        const NO_INITS = 1 << 100;
        /// The parameter of a function made from a generator without `case`, whose pattern must always match.
        const IRREFUTABLE = 1 << 101;
        /// An accessor for `@BeanProperty` that Scala code cannot call.
        const BEAN = 1 << 110;
        /// A forwarder made by `export`.
        const EXPORTED = 1 << 71;
        /// Defined by the compiler itself, like `Any` and `==`.
        const BUILTIN = 1 << 37;
        /// The class that owns the members of a refinement.
        const REFINEMENT = 1 << 38;
        /// Its signature has an `@uncheckedVariance`.
        const UNCHECKED_VARIANCE = 1 << 39;
        /// The author left its type to be inferred.
        const INFERRED = 1 << 40;
        /// Written public, and made [`Flags::PRIVATE`] because nothing outside its local class can name it.
const HIDDEN = 1 << 117;
/// A member that its class's specialised subclasses replace with an unboxed one.
        const SPECIALIZED = 1 << 52;
    }
}
