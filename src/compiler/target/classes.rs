//! How releases differ in lowering classes and functions, after erasure.

/// How classes and functions are lowered, after erasure.
#[derive(Debug, PartialEq, Eq)]
pub struct Classes {
    pub lifting: Lifting,
    /// An object is lifted directly after its class, even if it is written first.
    pub companions_follow_classes: bool,
    pub member_order: MemberOrder,
    pub object_init: ObjectInit,
    pub fence: Fence,
    pub literals: Literals,
    pub release: Release,
    pub string_switch: StringSwitch,
    /// Whether the body of a `DelayedInit` is handed to `delayedInit`.
    pub delays_initialization: bool,
    /// Whether a trait has an `$init$` as soon as it has any concrete member, even if that is a method.
    pub concrete_traits_initialize: bool,
    /// Whether a function in the arguments of a parent is made by a static method.
    pub hoists_super_arguments: bool,
    /// Whether a private value that only the constructor uses is a local. Otherwise only a parameter loses its field.
    pub demotes_private_values: bool,
    /// Whether a null outer instance makes a new `NullPointerException`, and not `throw null`.
    pub null_outer_makes_exception: bool,
    /// Whether private members are opened, and the outer members of anonymous classes dropped, after lifting.
    pub settles_access_late: bool,
    /// Whether an object has a static field for each object inside it.
    pub objects_have_fields: bool,
    /// Whether there are enums and `@static`.
    pub has_static_members: bool,
    /// Whether `$adapted` methods are made before lifting, and the JVM is left to box a lambda's result.
    pub bridges_closures_early: bool,
    /// Whether a lambda lists more interfaces, to make a function a `scala.Serializable`.
    pub marks_lambdas: bool,
    /// Whether `Symbol("x")` is looked up once, and `1.toString` makes no box.
    pub has_call_shortcuts: bool,
    /// Whether `Seq.empty` is replaced by `Nil`.
    pub empty_seq_is_nil: bool,
    /// A forwarder's type parameter gets a `$` if it would hide one of the class's.
    pub renames_shadowing_type_parameters: bool,
    /// Whether the `new` statements that begin an `App` run in its constructor, and are not delayed.
    pub leading_instantiations_run_at_once: bool,
}

/// When and where local methods and classes are lifted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lifting {
    /// Into the nearest class. The proxies of one variable share a name, and follow the method's own parameters.
    BeforeConstructors,
    /// As far out as they can go. Each proxy has a name of its own, and precedes the method's own parameters.
    AfterConstructors,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MemberOrder {
    /// Forwarders come first, in the order of the linearization, and the class's own fields before its traits'.
    ConstructorsLast,
    /// Then each trait's accessors and forwarders, in the order of initialization, and fields likewise.
    ConstructorFirst,
}

/// Where the body of a static object runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ObjectInit {
    /// The constructor also sets `MODULE$`.
    InConstructor,
    /// The object's fields are static, and `MODULE$` is final.
    InStaticInitializer { lazy_fields_too: bool },
}

/// Which constructors end in a fence when a trait sets a `val`, whose field then cannot be final.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fence {
    Never,
    ExceptInStaticObjects,
    Always,
}

/// Which private fields a lazy value sets to `null` once it is computed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Release {
    /// Those that it reads once, and that nothing reads after the constructor.
    ReadOnce,
    /// Those that nothing but its initializer mentions.
    UsedByOneInitializer,
}

/// How the arms of a switch on strings are laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StringSwitch {
    WithEndLabel,
    InPlace,
}

/// Which calls of `List.apply`, `Seq.apply` and `Array.apply` are spelled out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Literals {
    /// Lists of objects, `Array(1, 2)` and `Array[T](…)` for an object type `T`.
    Objects,
    /// Also `Array[Int](1, 2)`, and the cast around a list goes.
    ObjectsAndPrimitiveArrays,
    /// Lists and arrays of any type whose class is known, primitives too. Every cast stays.
    KnownClasses,
}
