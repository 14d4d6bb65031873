//! The Scala releases that we reproduce, and every way in which they differ.
//!
//! A phase asks about the behaviour that it needs, never about a version number.

#[derive(Debug, PartialEq, Eq)]
pub struct Target {
    /// The scalac release, such as `2.13.18`.
    pub release: &'static str,
    pub library: Library,
    pub syntax: Syntax,
    pub typing: Typing,
    pub checks: Checks,
    pub matching: Matching,
    pub members: Members,
    pub classes: Classes,
    pub codegen: Codegen,
}

/// How the signatures of libraries are read.
#[derive(Debug, PartialEq, Eq)]
pub struct Library {
    /// `Object` in a Java parameter or bound is `Any`. Otherwise every `Object` from Java is a type that accepts anything.
    pub java_object_is_any: bool,
    /// The latest minor version of TASTy that can be read, if any can.
    pub newest_tasty: Option<usize>,
}

/// What the parser accepts, and what it expands sugar into.
#[derive(Debug, PartialEq, Eq)]
pub struct Syntax {
    /// Whether `\u0041` is replaced even outside plain literals.
    pub unicode_escapes_everywhere: bool,
    /// Whether `\101` is an escape.
    pub octal_escapes: bool,
    /// Whether `\"` and `$"` put a quote in an interpolated string.
    pub escaped_quotes_in_interpolations: bool,
    /// Whether `1_000` and `0b11` are numbers.
    pub separators_and_binary_numbers: bool,
    /// Whether `012` is twelve, and not an error.
    pub leading_zeros: bool,
    /// Whether `1` is also a type.
    pub literal_types: bool,
    /// Whether an implicit parameter can be passed by name.
    pub by_name_implicits: bool,
    /// Whether `a op ()` passes `()`, and not an empty list of arguments.
    pub unit_is_an_operand: bool,
    /// Whether `xs size` is an error without `scala.language.postfixOps`.
    pub postfix_needs_import: bool,
    /// Whether the `_` of `val _`, `_ <- xs` and `F[_]` binds nothing, and not the name `_`.
    pub wildcard_is_a_pattern: bool,
    /// Whether the expression after `catch` can be any function, and not just a partial one.
    pub total_catch_handlers: bool,
    /// Whether `this(…)` is given the implicit parameters of the constructor that it begins.
    pub constructors_pass_implicits_on: bool,
    /// Whether `case class C(implicit x: X)` is an error.
    pub case_classes_need_explicit_list: bool,
    /// Whether `-Limit` and `1.toLong` are constants.
    pub folds_unary_operations: bool,
    /// Whether indentation is significant, and `enum`, `given`, `then` and the like are keywords.
    pub optional_braces: bool,
    /// Whether there are procedures, early definitions, view bounds and `xs: _*` alone, and no named tuples or `xs*`.
    pub legacy_constructs: bool,
    /// Whether values, methods and types can stand outside any class.
    pub top_level_definitions: bool,
    /// Whether a trait can have parameters, and so any parent arguments.
    pub trait_parameters: bool,
    /// Whether `A | B` and `A & B` are built in, and infix types have the precedence of operators.
    pub union_types: bool,
    /// Whether context bounds make a `using` list, numbered afresh in each definition.
    pub evidence_is_a_using_list: bool,
    /// Whether a generator filters only after `case`, and `x = e` in a `for` needs a tuple only before a guard.
    pub for_filters_only_on_case: bool,
    /// Whether `val (a, b) = e` keeps the tuple that `e` gives, in a value named like `$1$`, and builds no second one.
    pub tuples_are_kept_whole: bool,
    /// Whether a block can declare `type T` with no definition.
    pub local_abstract_types: bool,
    /// Whether `val n: Long = 10000000000` needs no `L`.
    pub numbers_take_expected_type: bool,
    /// What the parameter behind a `_` is called.
    pub placeholder_prefix: &'static str,
    /// What the left operand of `::` is called while the right one is evaluated.
    pub right_operand_prefix: &'static str,
}

/// What the typer infers and inserts.
#[derive(Debug, PartialEq, Eq)]
pub struct Typing {
    /// `##` is declared with an empty parameter list.
    pub hash_has_parentheses: bool,
    /// `F[_]` can be inferred from `Either[E, A]`, by fixing the first arguments.
    pub unifies_partially: bool,
    /// The left operand of `a :: b` stays in the call if it is a constant or is passed by name.
    pub inlines_right_operands: bool,
    /// A constant among named arguments is passed directly, although it is also stored.
    pub inlines_constant_arguments: bool,
    /// `f(x = 1)` assigns to `x` if `f` has no such parameter.
    pub has_assignment_arguments: bool,
    /// `a.f(b) _` evaluates `a` before `b`.
    pub evaluates_eta_receiver_first: bool,
    /// `x => x + 1` can be a `PartialFunction`.
    pub has_total_partial_functions: bool,
    /// `A | B`, `A & B`, `Matchable` and context functions exist.
    pub has_union_types: bool,
    /// In `case x @ Nil`, `x` has the type of `Nil` and not that of the scrutinee.
    pub value_patterns_narrow: bool,
    /// Whether a variable that is bound to a constant scrutinee has its literal type.
    pub matches_on_literal_types: bool,
    /// Any argument of an overloaded method is typed against what the alternatives agree on, not only a lambda.
    pub expects_across_overloads: bool,
    /// The trait that case classes and their companions extend.
    pub serializable: &'static str,
    /// How a case class's `unapply` compares with `null`.
    pub unapply_null_test: &'static str,
    /// A rearranged call stores only the operands that may have an effect, named after their parameters.
    pub stores_only_effects: bool,
    /// Givens and extension methods exist, an inner implicit beats an outer one, and only a `Conversion` value converts.
    pub has_givens: bool,
    /// `C(x)` can mean `new C(x)`.
    pub has_creator_applications: bool,
    /// `Int` becomes `Long` through the library's conversion, and only `Int` literals adapt to the numbers beside them.
    pub widens_numbers_by_views: bool,
    /// A type argument stays open for later argument lists, until a function needs it for a parameter.
    pub defers_inference: bool,
    /// An overriding member with no written type has the type of what it overrides.
    pub inherits_result_types: bool,
    /// A method becomes a function wherever it is not applied, and `(a, b) => …` can take a pair.
    pub adapts_functions: bool,
    /// A Scala method declared with `()` must be called with `()`.
    pub requires_empty_parentheses: bool,
    /// An anonymous class shows its new members as a refinement.
    pub infers_structural_types: bool,
    /// An `if` without `else` is a `Unit`, whatever its branch is.
    pub missing_else_is_unit: bool,
    /// `unapply` returns its argument, whose fields are `_1`, `_2` and so on; the companion is no function.
    pub case_classes_are_their_own_extractors: bool,
    /// A `ClassTag` is built from `classOf` even for a primitive, and that of an array by `wrap`.
    pub wraps_array_tags: bool,
    /// A trait can have a constructor.
    pub has_trait_parameters: bool,
    /// A receiver that a method's parameters depend on is first stored in a local.
    pub names_unstable_prefixes: bool,
    /// A block with no effects that ends in a constant is that constant.
    pub folds_pure_blocks: bool,
    /// `3.0` is a `Float` where one is expected.
    pub adapts_decimal_literals: bool,
    /// A parameter's type may depend on an earlier parameter of the same list.
    pub parameters_see_neighbours: bool,
    /// `==` needs a `CanEqual`.
    pub checks_equality: bool,
    /// A function literal's result type is the expected one, not its body's.
    pub functions_take_expected_result: bool,
    /// A `final val` that is a constant of a Java enum is replaced by that constant.
    pub inlines_java_enum_aliases: bool,
    /// A value that fits only thanks to what a pattern has shown of a type parameter is cast.
    pub casts_where_narrowed: bool,
}

/// What is rejected after typing.
#[derive(Debug, PartialEq, Eq)]
pub struct Checks {
    /// Whether a `private[this] def` counts as overriding, which is then an error.
    pub private_methods_override: bool,
    /// Whether a class parameter that needs a field must not have the name of an inherited `var`.
    pub fields_cannot_hide_variables: bool,
    /// Whether a bridge silently overrides an inherited method of its descriptor, and is not an error.
    pub bridges_override_inherited_methods: bool,
    /// Whether two generic methods can differ only in their type parameters' bounds.
    pub overloads_differ_by_bounds: bool,
    /// Whether an inherited type alias can be defined again without `override`.
    pub aliases_may_be_repeated: bool,
    /// Whether `@experimental` and `@preview` keep definitions from ordinary use.
    pub experimental_definitions: bool,
    /// Whether a `@native` method may have a body, which is ignored.
    pub native_methods_have_bodies: bool,
    /// Whether `private` is taken for `private[this]` where that makes a definition legal.
    pub private_means_this: bool,
    /// Whether an inner class may have the name of an inherited one.
    pub classes_hide_inherited_ones: bool,
    /// Whether a class may have the name of a package beside it.
    pub classes_share_names_with_packages: bool,
    /// Whether a private top-level class must stay out of public signatures.
    pub top_level_private_escapes: bool,
    /// Whether `1.isInstanceOf[String]` is allowed.
    pub primitives_are_boxed_for_tests: bool,
    /// Whether Scala 2's restrictions on compound types hold: volatile types, and the parameters of structural methods.
    pub volatile_types: bool,
    /// Whether a method that calls another overload of itself needs a result type.
    pub overloads_need_all_signatures: bool,
    /// Whether `@throws`, `@elidable` and constant annotations are checked.
    pub annotations_are_strict: bool,
    /// Whether `@volatile val` is an error.
    pub only_variables_are_volatile: bool,
}

/// How case classes, matches and interpolated strings are expanded.
#[derive(Debug, PartialEq, Eq)]
pub struct Matching {
    /// How a serializable object stays single.
    pub module_serialization: ModuleSerialization,
    /// What `productElement` does with an index out of range.
    pub bad_index: BadIndex,
    /// Whether a case class's `equals` compares its primitive fields before the others.
    pub compares_primitives_first: bool,
    /// Whether its comparisons are joined as `(a && b) && (c && d)`, and not from the left.
    pub balances_comparisons: bool,
    /// Whether a case class's name is part of its `hashCode`.
    pub hashes_class_name: bool,
    /// Whether companions and case objects are `Mirror`s.
    pub has_mirrors: bool,
    /// Whether a static object gets `writeReplace` even if it is not serializable.
    pub every_object_is_replaced: bool,
    /// Whether a case object has its own `productElementName`.
    pub objects_name_elements: bool,
    /// Whether a value class hashes a reference with `Objects.hashCode`.
    pub value_hash_allows_null: bool,
    /// Whether `equals` compares every field, `Unit`s too, inside the match that tests the type.
    pub equals_is_one_match: bool,
    /// Whether a case class is its own extractor's result, read through `_1`, `_2` and so on.
    pub has_numbered_accessors: bool,
    /// Whether those methods, and `writeReplace`, come before the author's own.
    pub synthetic_members_lead: bool,
    /// The methods that a case class gets, in order.
    pub case_members: &'static [&'static str],
    /// How a match becomes tests.
    pub strategy: MatchStrategy,
    /// Whether matches are expanded after `refchecks`, which then does not simplify what they become.
    pub expands_matches_late: bool,
    /// Whether `null` fails to match before `unapply` is called, and a value class is known not to be `null`.
    pub extractors_never_get_null: bool,
    /// Whether a match on strings is a switch on their hashes.
    pub switches_on_strings: bool,
    /// Whether the tests of `3 match { … }` use `3`, and not the local that holds it.
    pub inlines_constant_scrutinee: bool,
    /// Whether `case x: B` on an `A` holds `x` as an `A with B` even if `A` is abstract.
    pub typed_variables_keep_scrutinee_type: bool,
    /// Whether the locals of typed and constant patterns are numbered after those of every extractor.
    pub numbers_tested_values_last: bool,
    /// Whether `rest @ _*` is an `immutable.Seq`, whatever sequence the extractor gave.
    pub rest_is_immutable_seq: bool,
    /// Whether `case NonFatal(e)` calls `NonFatal.apply` in place of `unapply`.
    pub non_fatal_is_a_guard: bool,
    /// Whether `x.isInstanceOf[a.type]` is `a eq x`, and not `x eq a`.
    pub singleton_leads_comparison: bool,
    /// Whether `s"a${"b"}"` is a constant.
    pub interpolations_are_constants: bool,
    /// Whether an `f` string with nothing but `%s` is a concatenation.
    pub plain_formats_concatenate: bool,
    /// Whether an `f` string puts each value in a local first.
    pub formats_store_values: bool,
    /// Whether a synthetic match has the type of its cases, and is boxed as a whole.
    pub matches_keep_their_type: bool,
    /// Whether the variant that takes over a final method's body is final too.
    pub unboxed_overrides_are_final: bool,
    /// Whether the `raw` interpolator itself replaces `\u0041`.
    pub raw_reads_unicode: bool,
    /// What has unboxed variants.
    pub specialization: Specialization,
    /// Whether a partial function is an ordinary anonymous class, with `isDefinedAt` first and no `serialVersionUID`.
    pub partial_functions_are_plain: bool,
    /// Whether a method of a sealed class that no child overrides counts as final.
    pub seals_tail_calls: bool,
    /// Whether a tail call assigns the parameters that change, and not all of them through a jump; `return` then makes any call a tail call.
    pub tail_calls_assign: bool,
    /// Whether an `f` string calls `format` even if it has no specifier, and widens numbers by their implicit conversions.
    pub formats_always: bool,
    /// Whether `%b` rejects anything but a `Boolean` or `null`.
    pub boolean_format_needs_boolean: bool,
    /// Whether a trait's specialised subtraits have unboxed copies of its concrete methods.
    pub specializes_trait_methods: bool,
    /// Whether a specialised subclass overrides the abstract methods of its generic class.
    pub specializes_abstract_methods: bool,
    /// Whether a specialised subclass keeps a field for a plain parameter even if only its constructor reads it.
    pub subclasses_keep_parameters: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MatchStrategy {
    /// Each case is a label that jumps to the next, and only opening tests are shared.
    Chained,
    /// A failed case falls through, and neighbours share whatever they begin with.
    Merged,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BadIndex {
    /// `new IndexOutOfBoundsException(n.toString)`.
    ThrowText,
    /// `Statics.ioobe(n)`.
    CallRuntime,
    /// `new IndexOutOfBoundsException(n)`.
    ThrowNumber,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Specialization {
    /// Whatever is marked `@specialized`, in the library or by the author.
    Annotated,
    /// Only functions and tuples: the annotation means nothing.
    FunctionsAndTuples,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ModuleSerialization {
    /// `readResolve` swaps the copy for the object.
    ReadResolve,
    /// `writeReplace` writes a `ModuleSerializationProxy` in the object's place.
    Proxy,
}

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
    /// A private `val` or `var` that is only selected from `this` is just a field.
    pub private_values_need_no_getter: bool,
    /// A class parameter reuses a superclass's `val` only under the same name, through `x$accessor`.
    pub forwards_only_namesakes: bool,
    /// A function counts as another class, which may not call `super` or a protected Java method itself.
    pub closures_need_accessors: bool,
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
    /// A local or private class, or an object, has an outer instance only if it uses one.
    pub outer_only_if_used: bool,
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

/// How classes and functions are lowered, after erasure.
#[derive(Debug, PartialEq, Eq)]
pub struct Classes {
    pub lifting: Lifting,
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

/// Which instructions are chosen.
#[derive(Debug, PartialEq, Eq)]
pub struct Codegen {
    pub class_file_version: u16,
    /// A top-level class has a pickle, whose constants come before those of the code.
    pub writes_pickles: bool,
    /// Code that cannot run stays, as `nop`s and an `athrow`.
    pub keeps_unreachable_code: bool,
    /// Loops are emitted as such, a label is the end of a block and has no slots, and `else ()` emits nothing.
    pub has_structured_jumps: bool,
    /// What is on the operand stack waits in locals during a `try`, which is then never lifted into a method.
    pub saves_stack_around_try: bool,
    /// `i += 1` on a local is one `iinc`.
    pub increments_in_place: bool,
    pub concatenation: Concatenation,
    /// `==` on objects calls `Objects.equals` or the general `BoxesRunTime.equals`, not inline tests and variants.
    pub delegates_equality: bool,
    /// `classOf[Unit]` is `Void.TYPE`, not `BoxedUnit.TYPE`.
    pub class_of_unit_is_void: bool,
    /// A call names the receiver's interface for `Object`'s methods too, and a `super` call names the direct parent.
    pub names_nearest_class: bool,
    /// A lambda that is not serializable and has no bridges is made by `metafactory`, not `altMetafactory`.
    pub has_plain_lambdas: bool,
    /// `$deserializeLambda$` lists lambdas by name and without the unreachable, not all of them as they come.
    pub sorts_reachable_lambdas: bool,
    /// Static forwarders come last, by name, in any static companion. Otherwise they come first, in top-level ones.
    pub sorts_static_forwarders: bool,
    /// A trait's `f$` is synthetic.
    pub hides_trait_statics: bool,
    /// The field of `@SerialVersionUID` is private.
    pub hides_serial_version: bool,
    /// The class of any object but a local one implements `Serializable`, although its generic signature does not say so.
    pub makes_objects_serializable: bool,
    /// The class of a nested object is final, like that of a top-level one.
    pub seals_nested_objects: bool,
    pub signatures: Signatures,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Concatenation {
    /// A `StringBuilder`, whose initial size allows for the literals that were not boxed.
    Builder,
    /// The same, but its size also allows for the `1` of `s + 1`.
    BuilderSizedForBoxes,
    /// An `invokedynamic`, with the string literals in its recipe.
    Recipe,
}

/// What generic signatures say.
#[derive(Debug, PartialEq, Eq)]
pub struct Signatures {
    /// Every class has one, and every member outside a local class for which it differs from the descriptor. Otherwise
    /// only what mentions a generic type has one, unless it is synthetic.
    pub are_everywhere: bool,
    /// `List[_]` is `List<Object>`, because `List` is an alias and its parameter is covariant.
    pub simplify_wildcards_of_aliases: bool,
    /// `Box[x.type]` and `Box[[X] =>> …]` get wildcards, and the bound of `Box[_ <: AnyRef]` is left out.
    pub prefer_wildcards: bool,
    /// In a forwarder to a trait's method, `this.type` is that trait as the class sees it.
    pub keep_trait_as_this: bool,
    /// A method's `A` is `A1` if the signature also mentions the class's `A`.
    pub rename_hiding_parameters: bool,
    /// A generic inner class is `Outer<A>.Inner<B>`, not `Outer$Inner<B>`.
    pub qualify_generic_inner_classes: bool,
    /// A value class is boxed in an array, and boxes the primitive that it wraps generically, as in descriptors.
    pub box_as_erasure_does: bool,
    /// A method's type parameter is erased where it is applied or bounded by a primitive. A bound's erasure comes first.
    pub erase_method_parameters: bool,
}

pub static SCALA_2_12: Target = Target {
    release: "2.12.21",
    library: Library { java_object_is_any: true, newest_tasty: None },
    // How source is read.
    syntax: Syntax {
        unicode_escapes_everywhere: true,
        octal_escapes: true,
        escaped_quotes_in_interpolations: false,
        separators_and_binary_numbers: false,
        leading_zeros: false,
        literal_types: false,
        by_name_implicits: false,
        unit_is_an_operand: false,
        postfix_needs_import: false,
        wildcard_is_a_pattern: false,
        total_catch_handlers: false,
        constructors_pass_implicits_on: true,
        case_classes_need_explicit_list: false,
        folds_unary_operations: false,
        optional_braces: false,
        legacy_constructs: true,
        top_level_definitions: false,
        trait_parameters: false,
        union_types: false,
        evidence_is_a_using_list: false,
        for_filters_only_on_case: false,
        tuples_are_kept_whole: false,
        local_abstract_types: true,
        numbers_take_expected_type: false,
        placeholder_prefix: "x$",
        right_operand_prefix: "x$",
    },
    // How it is typed.
    typing: Typing {
        hash_has_parentheses: true,
        unifies_partially: false,
        inlines_right_operands: false,
        inlines_constant_arguments: false,
        has_assignment_arguments: true,
        evaluates_eta_receiver_first: false,
        has_union_types: false,
        has_total_partial_functions: false,
        value_patterns_narrow: true,
        matches_on_literal_types: false,
        expects_across_overloads: false,
        serializable: "scala.Serializable",
        unapply_null_test: "$eq$eq",
        stores_only_effects: false,
        has_givens: false,
        has_creator_applications: false,
        widens_numbers_by_views: false,
        defers_inference: false,
        inherits_result_types: false,
        adapts_functions: false,
        requires_empty_parentheses: false,
        infers_structural_types: true,
        missing_else_is_unit: false,
        case_classes_are_their_own_extractors: false,
        wraps_array_tags: false,
        has_trait_parameters: false,
        names_unstable_prefixes: false,
        folds_pure_blocks: false,
        adapts_decimal_literals: false,
        parameters_see_neighbours: false,
        checks_equality: false,
        functions_take_expected_result: false,
        inlines_java_enum_aliases: true,
        casts_where_narrowed: false,
    },
    // What is then rejected.
    checks: Checks {
        private_methods_override: false,
        bridges_override_inherited_methods: true,
        overloads_differ_by_bounds: false,
        aliases_may_be_repeated: false,
        experimental_definitions: false,
        native_methods_have_bodies: true,
        private_means_this: false,
        classes_hide_inherited_ones: true,
        classes_share_names_with_packages: true,
        top_level_private_escapes: true,
        primitives_are_boxed_for_tests: false,
        volatile_types: true,
        overloads_need_all_signatures: true,
        annotations_are_strict: false,
        fields_cannot_hide_variables: false,
        only_variables_are_volatile: true,
    },
    // How matches are expanded.
    matching: Matching {
        module_serialization: ModuleSerialization::ReadResolve,
        bad_index: BadIndex::ThrowText,
        compares_primitives_first: false,
        balances_comparisons: false,
        hashes_class_name: false,
        has_mirrors: false,
        every_object_is_replaced: false,
        objects_name_elements: false,
        value_hash_allows_null: false,
        equals_is_one_match: false,
        has_numbered_accessors: false,
        synthetic_members_lead: false,
        case_members: &[
            "productPrefix",
            "productArity",
            "productElement",
            "productIterator",
            "canEqual",
            "hashCode",
            "toString",
            "equals",
        ],
        strategy: MatchStrategy::Chained,
        expands_matches_late: false,
        extractors_never_get_null: false,
        switches_on_strings: false,
        inlines_constant_scrutinee: false,
        typed_variables_keep_scrutinee_type: true,
        numbers_tested_values_last: true,
        rest_is_immutable_seq: false,
        non_fatal_is_a_guard: false,
        singleton_leads_comparison: false,
        interpolations_are_constants: false,
        plain_formats_concatenate: false,
        formats_store_values: true,
        matches_keep_their_type: false,
        unboxed_overrides_are_final: false,
        raw_reads_unicode: false,
        specialization: Specialization::Annotated,
        partial_functions_are_plain: false,
        seals_tail_calls: true,
        tail_calls_assign: false,
        formats_always: false,
        boolean_format_needs_boolean: true,
        specializes_trait_methods: false,
        specializes_abstract_methods: true,
        subclasses_keep_parameters: true,
    },
    // How members are lowered.
    members: Members {
        numbers_extension_overloads: true,
        renames_accessors_together: true,
        skipped_aliases: &["List", "Nil", "Seq"],
        lifts_try_as_receiver: true,
        wraps_varargs_in: "scala.Predef",
        copies_spliced_arrays: false,
        passes_nil_after_other_arguments: false,
        trait_fields_are_final: true,
        transient_bitmap_comes_first: false,
        ascribes_lazy_getters: false,
        bridges_may_be_final: true,
        bridges_inline_constants: true,
        traits_reach_protected_through_super: true,
        cloneable_is_universal: false,
        intersections: Intersections::Dominant,
        lazy_values: LazyValues::Bitmap,
        casts: Casts::BySourceTypes,
        arrays_follow_any_bound: false,
        arrays_are_covariant: false,
        branches_keep_their_type: false,
        boxes_unit_values: false,
        private_values_need_no_getter: false,
        forwards_only_namesakes: false,
        closures_need_accessors: true,
        renames_class_private_members: true,
        expanded_names_show_nesting: false,
        constructs_case_classes_directly: true,
        constructs_local_case_classes_directly: false,
        sees_companions_through_values: false,
        drops_trivial_yield: false,
        drops_pure_statements: false,
        reduces_functions: false,
        names_functions_early: true,
        passes_nil_for_no_arguments: true,
        spreads_through_runtime: false,
        mixes_in_erased_accessors: false,
        outer_only_if_used: false,
        bridges_are_reversed: true,
        evaluates_wrappers_first: false,
        hashes_small_primitives_inline: true,
        outer_ignores_self_type: false,
        outer_fields_are_own: false,
        inline_annotation_opens_members: true,
        lambdas_implement_concrete_traits: false,
        casts_this_to_self_type: false,
        repeats_java_bridges: false,
        extensions_stay_private: false,
        unboxing_checks_null: false,
        varargs_twins_follow: false,
        folds_after_typing: false,
        super_accessors_start_private: true,
        lifts_try: true,
        flags_synchronized_methods: true,
        copies_dependent_params: true,
        asks_runtime_for_primitive_class: true,
        ascribes_stored_values: true,
        creates_arrays_as_objects: false,
        thunks_have_formal_type: false,
        adopts_java_interfaces: false,
        merges_inherited_constructors: false,
    },
    // How classes are lowered.
    classes: Classes {
        lifting: Lifting::BeforeConstructors,
        member_order: MemberOrder::ConstructorsLast,
        object_init: ObjectInit::InConstructor,
        fence: Fence::Never,
        literals: Literals::Objects,
        release: Release::ReadOnce,
        string_switch: StringSwitch::WithEndLabel,
        delays_initialization: true,
        concrete_traits_initialize: true,
        hoists_super_arguments: false,
        demotes_private_values: false,
        null_outer_makes_exception: false,
        settles_access_late: false,
        objects_have_fields: false,
        has_static_members: false,
        bridges_closures_early: false,
        marks_lambdas: true,
        has_call_shortcuts: true,
        empty_seq_is_nil: true,
        renames_shadowing_type_parameters: false,
    },
    // How code is emitted.
    codegen: Codegen {
        class_file_version: 52,
        writes_pickles: true,
        keeps_unreachable_code: false,
        has_structured_jumps: false,
        saves_stack_around_try: false,
        increments_in_place: false,
        concatenation: Concatenation::Builder,
        delegates_equality: false,
        class_of_unit_is_void: false,
        names_nearest_class: false,
        has_plain_lambdas: false,
        sorts_reachable_lambdas: false,
        sorts_static_forwarders: false,
        hides_trait_statics: true,
        hides_serial_version: false,
        makes_objects_serializable: false,
        seals_nested_objects: false,
        signatures: Signatures {
            are_everywhere: false,
            simplify_wildcards_of_aliases: false,
            prefer_wildcards: true,
            keep_trait_as_this: true,
            rename_hiding_parameters: false,
            qualify_generic_inner_classes: true,
            box_as_erasure_does: false,
            erase_method_parameters: false,
        },
    },
};

pub static SCALA_2_13: Target = Target {
    release: "2.13.18",
    library: Library { java_object_is_any: false, newest_tasty: None },
    // How source is read.
    syntax: Syntax {
        unicode_escapes_everywhere: false,
        octal_escapes: false,
        escaped_quotes_in_interpolations: true,
        separators_and_binary_numbers: true,
        leading_zeros: true,
        literal_types: true,
        by_name_implicits: true,
        unit_is_an_operand: true,
        postfix_needs_import: true,
        wildcard_is_a_pattern: true,
        total_catch_handlers: true,
        constructors_pass_implicits_on: false,
        case_classes_need_explicit_list: true,
        folds_unary_operations: true,
        optional_braces: false,
        legacy_constructs: true,
        top_level_definitions: false,
        trait_parameters: false,
        union_types: false,
        evidence_is_a_using_list: false,
        for_filters_only_on_case: false,
        tuples_are_kept_whole: false,
        local_abstract_types: false,
        numbers_take_expected_type: false,
        placeholder_prefix: "x$",
        right_operand_prefix: "rassoc$",
    },
    // How it is typed.
    typing: Typing {
        hash_has_parentheses: false,
        unifies_partially: true,
        inlines_right_operands: true,
        inlines_constant_arguments: true,
        has_assignment_arguments: false,
        evaluates_eta_receiver_first: true,
        has_union_types: false,
        has_total_partial_functions: true,
        value_patterns_narrow: false,
        matches_on_literal_types: false,
        expects_across_overloads: true,
        serializable: "java.io.Serializable",
        unapply_null_test: "eq",
        stores_only_effects: false,
        has_givens: false,
        has_creator_applications: false,
        widens_numbers_by_views: false,
        defers_inference: false,
        inherits_result_types: false,
        adapts_functions: false,
        requires_empty_parentheses: false,
        infers_structural_types: true,
        missing_else_is_unit: false,
        case_classes_are_their_own_extractors: false,
        wraps_array_tags: false,
        has_trait_parameters: false,
        names_unstable_prefixes: true,
        folds_pure_blocks: true,
        adapts_decimal_literals: false,
        parameters_see_neighbours: false,
        checks_equality: false,
        functions_take_expected_result: false,
        inlines_java_enum_aliases: true,
        casts_where_narrowed: false,
    },
    // What is then rejected.
    checks: Checks {
        private_methods_override: true,
        bridges_override_inherited_methods: false,
        overloads_differ_by_bounds: false,
        aliases_may_be_repeated: false,
        experimental_definitions: false,
        native_methods_have_bodies: true,
        private_means_this: false,
        classes_hide_inherited_ones: true,
        classes_share_names_with_packages: true,
        top_level_private_escapes: true,
        primitives_are_boxed_for_tests: false,
        volatile_types: true,
        overloads_need_all_signatures: true,
        annotations_are_strict: true,
        fields_cannot_hide_variables: true,
        only_variables_are_volatile: true,
    },
    // How matches are expanded.
    matching: Matching {
        module_serialization: ModuleSerialization::Proxy,
        bad_index: BadIndex::CallRuntime,
        compares_primitives_first: true,
        balances_comparisons: true,
        hashes_class_name: true,
        has_mirrors: false,
        every_object_is_replaced: false,
        objects_name_elements: false,
        value_hash_allows_null: false,
        equals_is_one_match: false,
        has_numbered_accessors: false,
        synthetic_members_lead: false,
        case_members: &[
            "productPrefix",
            "productArity",
            "productElement",
            "productIterator",
            "canEqual",
            "productElementName",
            "hashCode",
            "toString",
            "equals",
        ],
        strategy: MatchStrategy::Chained,
        expands_matches_late: true,
        extractors_never_get_null: true,
        switches_on_strings: true,
        inlines_constant_scrutinee: true,
        typed_variables_keep_scrutinee_type: false,
        numbers_tested_values_last: false,
        rest_is_immutable_seq: true,
        non_fatal_is_a_guard: true,
        singleton_leads_comparison: true,
        interpolations_are_constants: true,
        plain_formats_concatenate: true,
        formats_store_values: false,
        matches_keep_their_type: false,
        unboxed_overrides_are_final: true,
        raw_reads_unicode: true,
        specialization: Specialization::Annotated,
        partial_functions_are_plain: false,
        seals_tail_calls: true,
        tail_calls_assign: false,
        formats_always: false,
        boolean_format_needs_boolean: false,
        specializes_trait_methods: true,
        specializes_abstract_methods: false,
        subclasses_keep_parameters: false,
    },
    // How members are lowered.
    members: Members {
        numbers_extension_overloads: false,
        renames_accessors_together: false,
        skipped_aliases: &["Nil"],
        lifts_try_as_receiver: false,
        wraps_varargs_in: "scala.runtime.ScalaRunTime",
        copies_spliced_arrays: true,
        passes_nil_after_other_arguments: true,
        trait_fields_are_final: false,
        transient_bitmap_comes_first: true,
        ascribes_lazy_getters: true,
        bridges_may_be_final: false,
        bridges_inline_constants: false,
        traits_reach_protected_through_super: false,
        cloneable_is_universal: true,
        intersections: Intersections::Dominant,
        lazy_values: LazyValues::Bitmap,
        casts: Casts::BySourceTypes,
        arrays_follow_any_bound: false,
        arrays_are_covariant: false,
        branches_keep_their_type: false,
        boxes_unit_values: false,
        private_values_need_no_getter: false,
        forwards_only_namesakes: false,
        closures_need_accessors: true,
        renames_class_private_members: true,
        expanded_names_show_nesting: false,
        constructs_case_classes_directly: true,
        constructs_local_case_classes_directly: true,
        sees_companions_through_values: true,
        drops_trivial_yield: false,
        drops_pure_statements: false,
        reduces_functions: false,
        names_functions_early: true,
        passes_nil_for_no_arguments: true,
        spreads_through_runtime: false,
        mixes_in_erased_accessors: false,
        outer_only_if_used: false,
        bridges_are_reversed: true,
        evaluates_wrappers_first: false,
        hashes_small_primitives_inline: true,
        outer_ignores_self_type: false,
        outer_fields_are_own: false,
        inline_annotation_opens_members: true,
        lambdas_implement_concrete_traits: false,
        casts_this_to_self_type: false,
        repeats_java_bridges: false,
        extensions_stay_private: false,
        unboxing_checks_null: false,
        varargs_twins_follow: false,
        folds_after_typing: false,
        super_accessors_start_private: true,
        lifts_try: true,
        flags_synchronized_methods: true,
        copies_dependent_params: true,
        asks_runtime_for_primitive_class: true,
        ascribes_stored_values: true,
        creates_arrays_as_objects: false,
        thunks_have_formal_type: false,
        adopts_java_interfaces: false,
        merges_inherited_constructors: true,
    },
    // How classes are lowered.
    classes: Classes {
        lifting: Lifting::BeforeConstructors,
        member_order: MemberOrder::ConstructorsLast,
        object_init: ObjectInit::InStaticInitializer { lazy_fields_too: true },
        fence: Fence::ExceptInStaticObjects,
        literals: Literals::ObjectsAndPrimitiveArrays,
        release: Release::ReadOnce,
        string_switch: StringSwitch::WithEndLabel,
        delays_initialization: true,
        concrete_traits_initialize: true,
        hoists_super_arguments: false,
        demotes_private_values: false,
        null_outer_makes_exception: false,
        settles_access_late: false,
        objects_have_fields: false,
        has_static_members: false,
        bridges_closures_early: false,
        marks_lambdas: false,
        has_call_shortcuts: true,
        empty_seq_is_nil: false,
        renames_shadowing_type_parameters: true,
    },
    // How code is emitted.
    codegen: Codegen {
        class_file_version: 52,
        writes_pickles: true,
        keeps_unreachable_code: false,
        has_structured_jumps: false,
        saves_stack_around_try: false,
        increments_in_place: true,
        concatenation: Concatenation::BuilderSizedForBoxes,
        delegates_equality: false,
        class_of_unit_is_void: false,
        names_nearest_class: false,
        has_plain_lambdas: false,
        sorts_reachable_lambdas: true,
        sorts_static_forwarders: false,
        hides_trait_statics: true,
        hides_serial_version: true,
        makes_objects_serializable: false,
        seals_nested_objects: false,
        signatures: Signatures {
            are_everywhere: false,
            simplify_wildcards_of_aliases: true,
            prefer_wildcards: true,
            keep_trait_as_this: true,
            rename_hiding_parameters: false,
            qualify_generic_inner_classes: true,
            box_as_erasure_does: false,
            erase_method_parameters: false,
        },
    },
};

pub static SCALA_3: Target = Target {
    release: "3.9.0",
    library: Library { java_object_is_any: false, newest_tasty: Some(9) },
    // How source is read.
    syntax: Syntax {
        unicode_escapes_everywhere: false,
        octal_escapes: false,
        escaped_quotes_in_interpolations: true,
        separators_and_binary_numbers: true,
        leading_zeros: true,
        literal_types: true,
        by_name_implicits: true,
        unit_is_an_operand: true,
        postfix_needs_import: true,
        wildcard_is_a_pattern: true,
        total_catch_handlers: true,
        constructors_pass_implicits_on: false,
        case_classes_need_explicit_list: true,
        folds_unary_operations: true,
        optional_braces: true,
        legacy_constructs: false,
        top_level_definitions: true,
        trait_parameters: true,
        union_types: true,
        evidence_is_a_using_list: true,
        for_filters_only_on_case: true,
        tuples_are_kept_whole: true,
        local_abstract_types: true,
        numbers_take_expected_type: true,
        placeholder_prefix: "_$",
        right_operand_prefix: "elem$",
    },
    // How it is typed.
    typing: Typing {
        hash_has_parentheses: false,
        unifies_partially: true,
        inlines_right_operands: true,
        inlines_constant_arguments: true,
        has_assignment_arguments: false,
        evaluates_eta_receiver_first: true,
        has_union_types: true,
        has_total_partial_functions: true,
        value_patterns_narrow: false,
        matches_on_literal_types: true,
        expects_across_overloads: true,
        serializable: "java.io.Serializable",
        unapply_null_test: "eq",
        stores_only_effects: true,
        has_givens: true,
        has_creator_applications: true,
        widens_numbers_by_views: true,
        defers_inference: true,
        inherits_result_types: true,
        adapts_functions: true,
        requires_empty_parentheses: true,
        infers_structural_types: false,
        missing_else_is_unit: true,
        case_classes_are_their_own_extractors: true,
        wraps_array_tags: true,
        has_trait_parameters: true,
        names_unstable_prefixes: false,
        folds_pure_blocks: false,
        adapts_decimal_literals: true,
        parameters_see_neighbours: true,
        checks_equality: true,
        functions_take_expected_result: true,
        inlines_java_enum_aliases: false,
        casts_where_narrowed: true,
    },
    // What is then rejected.
    checks: Checks {
        private_methods_override: true,
        bridges_override_inherited_methods: false,
        overloads_differ_by_bounds: true,
        aliases_may_be_repeated: true,
        experimental_definitions: true,
        native_methods_have_bodies: false,
        private_means_this: true,
        classes_hide_inherited_ones: false,
        classes_share_names_with_packages: false,
        top_level_private_escapes: false,
        primitives_are_boxed_for_tests: true,
        volatile_types: false,
        overloads_need_all_signatures: false,
        annotations_are_strict: false,
        fields_cannot_hide_variables: false,
        only_variables_are_volatile: false,
    },
    // How matches are expanded.
    matching: Matching {
        module_serialization: ModuleSerialization::Proxy,
        bad_index: BadIndex::ThrowNumber,
        compares_primitives_first: true,
        balances_comparisons: false,
        hashes_class_name: true,
        has_mirrors: true,
        every_object_is_replaced: true,
        objects_name_elements: true,
        value_hash_allows_null: true,
        equals_is_one_match: true,
        has_numbered_accessors: true,
        synthetic_members_lead: true,
        case_members: &[
            "hashCode",
            "equals",
            "toString",
            "canEqual",
            "productArity",
            "productPrefix",
            "productElement",
            "productElementName",
        ],
        strategy: MatchStrategy::Merged,
        expands_matches_late: true,
        extractors_never_get_null: true,
        switches_on_strings: true,
        inlines_constant_scrutinee: true,
        typed_variables_keep_scrutinee_type: false,
        numbers_tested_values_last: false,
        rest_is_immutable_seq: true,
        non_fatal_is_a_guard: true,
        singleton_leads_comparison: false,
        interpolations_are_constants: false,
        plain_formats_concatenate: false,
        formats_store_values: false,
        matches_keep_their_type: true,
        unboxed_overrides_are_final: true,
        raw_reads_unicode: false,
        specialization: Specialization::FunctionsAndTuples,
        partial_functions_are_plain: true,
        seals_tail_calls: false,
        tail_calls_assign: true,
        formats_always: true,
        boolean_format_needs_boolean: false,
        specializes_trait_methods: true,
        specializes_abstract_methods: false,
        subclasses_keep_parameters: false,
    },
    // How members are lowered.
    members: Members {
        numbers_extension_overloads: false,
        renames_accessors_together: false,
        skipped_aliases: &[],
        lifts_try_as_receiver: false,
        wraps_varargs_in: "scala.runtime.ScalaRunTime",
        copies_spliced_arrays: false,
        passes_nil_after_other_arguments: true,
        trait_fields_are_final: false,
        transient_bitmap_comes_first: true,
        ascribes_lazy_getters: true,
        bridges_may_be_final: false,
        bridges_inline_constants: false,
        traits_reach_protected_through_super: false,
        cloneable_is_universal: true,
        intersections: Intersections::Ordered,
        lazy_values: LazyValues::Handle,
        casts: Casts::ByErasedTypes,
        arrays_follow_any_bound: true,
        arrays_are_covariant: true,
        branches_keep_their_type: true,
        boxes_unit_values: true,
        private_values_need_no_getter: true,
        forwards_only_namesakes: true,
        closures_need_accessors: false,
        renames_class_private_members: false,
        expanded_names_show_nesting: true,
        constructs_case_classes_directly: false,
        constructs_local_case_classes_directly: false,
        sees_companions_through_values: false,
        drops_trivial_yield: true,
        drops_pure_statements: true,
        reduces_functions: true,
        names_functions_early: false,
        passes_nil_for_no_arguments: false,
        spreads_through_runtime: true,
        mixes_in_erased_accessors: true,
        outer_only_if_used: true,
        bridges_are_reversed: false,
        evaluates_wrappers_first: true,
        hashes_small_primitives_inline: false,
        outer_ignores_self_type: true,
        outer_fields_are_own: true,
        inline_annotation_opens_members: false,
        lambdas_implement_concrete_traits: true,
        casts_this_to_self_type: true,
        repeats_java_bridges: true,
        extensions_stay_private: true,
        unboxing_checks_null: true,
        varargs_twins_follow: true,
        folds_after_typing: true,
        super_accessors_start_private: false,
        lifts_try: false,
        flags_synchronized_methods: false,
        copies_dependent_params: false,
        asks_runtime_for_primitive_class: false,
        ascribes_stored_values: false,
        creates_arrays_as_objects: true,
        thunks_have_formal_type: true,
        adopts_java_interfaces: true,
        merges_inherited_constructors: false,
    },
    // How classes are lowered.
    classes: Classes {
        lifting: Lifting::AfterConstructors,
        member_order: MemberOrder::ConstructorFirst,
        object_init: ObjectInit::InStaticInitializer { lazy_fields_too: false },
        fence: Fence::Always,
        literals: Literals::KnownClasses,
        release: Release::UsedByOneInitializer,
        string_switch: StringSwitch::InPlace,
        delays_initialization: false,
        concrete_traits_initialize: false,
        hoists_super_arguments: true,
        demotes_private_values: true,
        null_outer_makes_exception: true,
        settles_access_late: true,
        objects_have_fields: true,
        has_static_members: true,
        bridges_closures_early: true,
        marks_lambdas: false,
        has_call_shortcuts: false,
        empty_seq_is_nil: false,
        renames_shadowing_type_parameters: false,
    },
    // How code is emitted.
    codegen: Codegen {
        class_file_version: 61,
        writes_pickles: false,
        keeps_unreachable_code: true,
        has_structured_jumps: true,
        saves_stack_around_try: true,
        increments_in_place: true,
        concatenation: Concatenation::Recipe,
        delegates_equality: true,
        class_of_unit_is_void: true,
        names_nearest_class: true,
        has_plain_lambdas: true,
        sorts_reachable_lambdas: false,
        sorts_static_forwarders: true,
        hides_trait_statics: false,
        hides_serial_version: true,
        makes_objects_serializable: true,
        seals_nested_objects: true,
        signatures: Signatures {
            are_everywhere: true,
            simplify_wildcards_of_aliases: false,
            prefer_wildcards: false,
            keep_trait_as_this: false,
            rename_hiding_parameters: true,
            qualify_generic_inner_classes: false,
            box_as_erasure_does: true,
            erase_method_parameters: true,
        },
    },
};

impl Target {
    pub const ALL: [&Target; 3] = [&SCALA_2_12, &SCALA_2_13, &SCALA_3];
    pub const DEFAULT: &Target = &SCALA_2_13;
}
