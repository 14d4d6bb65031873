//! How releases differ in lowering members, up to erasure.

/// How members are lowered, up to erasure.
#[derive(Debug, PartialEq, Eq)]
pub struct Members {
    /// Overloads in a value class become `f$extension0`, `f$extension1` and so on.
    pub numbers_extension_overloads: bool,
    /// When a private `var`'s getter or setter is renamed, so is the other.
    pub renames_accessors_together: bool,
    /// The values of the `scala` package object that are replaced by the objects that they name.
    pub skipped_aliases: &'static [&'static str],
    /// A `try` gets a method of its own even as the receiver of a call, where the stack is still empty.
    pub lifts_try_as_receiver: bool,
    /// The object whose `wrapRefArray` and its like make a sequence of repeated arguments.
    pub wraps_varargs_in: &'static str,
    /// `array: _*` is copied, since a repeated parameter is immutable.
    pub copies_spliced_arrays: bool,
    /// Repeated arguments are wrapped as references only if their type has one class, which `A & B` has not.
    pub wraps_by_element_class: bool,
    /// No repeated arguments are `Nil` in `f(1)` too, and not only in `f()`.
    pub passes_nil_after_other_arguments: bool,
    /// The field of a trait's `val` is final, although a setter assigns it.
    pub trait_fields_are_final: bool,
    /// `bitmap$trans$0` is declared before `bitmap$0` even if the first lazy value is not transient.
    pub transient_bitmap_comes_first: bool,
    /// The body of a lazy getter is ascribed its type, which boxes a `Unit`.
    pub ascribes_lazy_getters: bool,
    /// The bridge to a final method is final.
    pub bridges_may_be_final: bool,
    /// The bridge to a constant's getter holds the constant.
    pub bridges_inline_constants: bool,
    /// A trait calls a protected member of its superclass, from another package, through a super accessor.
    pub traits_reach_protected_through_super: bool,
    /// `java.lang.Cloneable` extends `Any`, so an `Array[T]` with `T <: Cloneable` erases to `Object`.
    pub cloneable_is_universal: bool,
    /// Which part of `A & B` is left after erasure.
    pub intersections: Intersections,
    /// How a lazy member remembers that it has been computed.
    pub lazy_values: LazyValues,
    /// What decides whether `asInstanceOf` needs any code.
    pub casts: Casts,
    /// `Array[T]` is a real array whenever the bound of `T` says which, and `Array[Nothing]` is one of `Nothing$`.
    pub arrays_follow_any_bound: bool,
    /// An `Array[String]` needs no cast to be passed as an array of objects.
    pub arrays_are_covariant: bool,
    /// A conditional that nothing is expected of erases to its own type, not to what its erased branches share.
    pub branches_keep_their_type: bool,
    /// The getter of a `val` of type `Unit`, and `synchronized`, give a `BoxedUnit`. No field stores it.
    pub boxes_unit_values: bool,
    /// A `final val` has no field even if its literal type is written out, and a private one in a trait is opened.
    pub declared_constants_need_no_field: bool,
    /// A private `val` or `var` that is only selected from `this` is just a field.
    pub private_values_need_no_getter: bool,
    /// A class parameter reuses a superclass's `val` only under the same name, through `x$accessor`.
    pub forwards_only_namesakes: bool,
    /// A function counts as another class, which may not call `super` or a protected Java method itself.
    pub closures_need_accessors: bool,
    /// `@throws` on a `val` says nothing about its getter.
    pub throws_skips_getters: bool,
    /// `super[T].f` works from an inner class or a trait, whatever `T` is, through `f$super$T`.
    pub reaches_any_parent_through_accessors: bool,
    /// A `private[C]` member is renamed `C$$x`.
    pub renames_class_private_members: bool,
    /// An expanded name ends an object's name in `$`, and has a `_$` for each method around a class.
    pub expanded_names_show_nesting: bool,
    /// A case class's `apply` becomes `new`, and `List()` becomes `Nil`.
    pub constructs_case_classes_directly: bool,
    /// So does the `apply` of one that is defined in a block.
    pub constructs_local_case_classes_directly: bool,
    /// That happens even where a value stands for the companion, as `Left` does.
    pub sees_companions_through_values: bool,
    /// `for (x <- xs) yield x` is `xs`, if that has the same type.
    pub drops_trivial_yield: bool,
    /// A statement that can have no effect is left out.
    pub drops_pure_statements: bool,
    /// `x => f(x)` is `f`, and a function literal that is applied at once is a block.
    pub reduces_functions: bool,
    /// A function's method is named for its member at once, and one in a constructor's first call is a class.
    pub names_functions_early: bool,
    /// No repeated arguments are `Nil`, not an empty array.
    pub passes_nil_for_no_arguments: bool,
    /// A sequence is passed to Java's varargs by `Arrays.seqToArray`, not by its own `toArray`.
    pub spreads_through_runtime: bool,
    /// A class's copy of a trait's accessor has the trait's signature, and so needs no bridge of its own.
    pub mixes_in_erased_accessors: bool,
    /// `@targetName` on a `val` also names its field and its helpers.
    pub target_names_cover_values: bool,
    /// A local or private class, or an object, has an outer instance only if it uses one.
    pub outer_only_if_used: bool,
    /// A static object is the outer instance of its methods' classes, although few have a use for it.
    pub local_classes_belong_to_objects: bool,
    /// Bridges stand in the opposite order to the methods that they call.
    pub bridges_are_reversed: bool,
    /// The receiver of a generic value class's method is stored in a local, and a parameterless one's result is cast.
    pub evaluates_wrappers_first: bool,
    /// `##` of an `Int` is that `Int`.
    pub hashes_small_primitives_inline: bool,
    /// An outer pointer has the type of the outer class, whatever that class's self type.
    pub outer_ignores_self_type: bool,
    /// Every inner class has a private `$outer` and a final accessor of its own, which a pattern can always compare.
    pub outer_fields_are_own: bool,
    /// What an `@inline` method uses is no longer private.
    pub inline_annotation_opens_members: bool,
    /// `invokedynamic` can make a SAM trait that has concrete methods, or is specialised.
    pub lambdas_implement_concrete_traits: bool,
    /// A member of the self type is called on that type, not on the class that declares it.
    pub casts_this_to_self_type: bool,
    /// A subclass of a Java class repeats the bridges that javac made between that class and its superclass.
    pub repeats_java_bridges: bool,
    /// Two inherited methods get a bridge if only this class's type arguments make one override the other.
    pub bridges_inherited_pairs: bool,
    /// The extension of a value class's private method is private.
    pub extensions_stay_private: bool,
    /// Unboxing a value class always allows for `null`, not only in a cast.
    pub unboxing_checks_null: bool,
    /// Java's varargs stay repeated until after super accessors are made, and an array-taking twin directly follows its method.
    pub varargs_twins_follow: bool,
    /// What dropping a constant condition leaves is folded, and `true && b` is `b`.
    pub folds_after_typing: bool,
    /// A class's super accessors are private and come first, not public and after its parameters.
    pub super_accessors_start_private: bool,
    /// A `try` among operands gets a method of its own.
    pub lifts_try: bool,
    /// A method that is all `synchronized` leaves the locking to the JVM.
    pub flags_synchronized_methods: bool,
    /// A parameter whose type names another is read through a copy.
    pub copies_dependent_params: bool,
    /// `getClass` of a primitive is a call, not a constant.
    pub asks_runtime_for_primitive_class: bool,
    /// What a mixed-in accessor reads or stores is ascribed its type.
    pub ascribes_stored_values: bool,
    /// A new array is typed `Object` and then cast, and `Array.ofDim` of a known class is such a creation.
    pub creates_arrays_as_objects: bool,
    /// The function for a by-name argument gives the parameter's type, not the argument's.
    pub thunks_have_formal_type: bool,
    /// A class calls any Java default method that it inherits, and lists that interface among its own for the purpose.
    pub adopts_java_interfaces: bool,
    /// A forwarder's signature has `*` for a type constructor that its class inherits in several ways.
    pub merges_inherited_constructors: bool,
    /// Whether a bridge has the `@throws` and `@strictfp` of its method.
    pub bridges_keep_annotations: bool,
    /// Whether the bridge to an `unapply` fails to match what it could not cast.
    pub guards_extractor_bridges: bool,
    /// Whether a trait that is inherited again, with other type arguments, is bridged again.
    pub bridges_reinherited_traits: bool,
    /// A type can be `opaque`.
    pub has_opaque_types: bool,
    /// Whether a bridge in a value class goes straight to the companion's method.
    pub bridges_call_extensions: bool,
    /// Whether the branch that a constant condition chooses takes no shortcut itself, though its parts do.
    pub skips_chosen_branch: bool,
    /// Inside an object that is a member of a class, its own name means its `this`.
    pub objects_name_themselves_as_this: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Intersections {
    /// The first class that no other part extends, so `A with B` and `B with A` may differ.
    Dominant,
    /// The least in an order on all erased types.
    Ordered,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LazyValues {
    /// A bit in `bitmap$0`, set under the object's lock. An inner object is `null` until it is made.
    Bitmap,
    /// The field holds a state until it holds the value, and changes through a `VarHandle`. An inner object is lazy.
    Handle,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Casts {
    /// A cast that the erased types make needless is dropped afterwards.
    BySourceTypes,
    ByErasedTypes,
}
