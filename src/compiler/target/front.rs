//! How releases differ in reading, typing and checking source.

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
    /// `"a" == "b"` and `"a" == null` are constants.
    pub folds_text_comparisons: bool,
    /// Whether indentation is significant, and `enum`, `given`, `then` and the like are keywords.
    pub optional_braces: bool,
    /// `{}`, `{ x }` and `{ f() }` stay blocks, which the shortcuts for `()`, `x` and `f()` do not see through.
    pub keeps_needless_braces: bool,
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
    /// Type arguments are variables that stay open from call to call, and overloads are chosen by all their lists.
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
    /// The defaults of a `final` method are final too.
    pub default_getters_are_final: bool,
    /// The conversion to an implicit class has the defaults of the class's parameters.
    pub implicit_classes_keep_defaults: bool,
    /// Inside an inner class's companion, the constructor's defaults are selected from `this`.
    pub companions_reach_defaults_directly: bool,
    /// A case class's `apply` and `copy` are as private as its constructor.
    pub factories_share_access: bool,
    /// What `@BeanProperty` adds comes first in its class, and only Java can call it.
    pub bean_accessors_are_hidden: bool,
    /// `copy`, `apply` and `unapply` give way to exactly those concrete methods that have their signatures.
    pub case_members_yield_by_signature: bool,
    /// The methods for a constructor's defaults are as private as it is.
    pub constructor_defaults_share_access: bool,
    /// A definition's inferred type has `A & B | A & C` for `A & (B | C)`.
    pub distributes_inferred_intersections: bool,
    /// `Predef.any2stringadd` is imported.
    pub adds_strings_to_anything: bool,
    /// A `val` declared with a literal type is replaced by the literal. Otherwise only an operation on it is folded.
    pub inlines_declared_literals: bool,
    /// The method that computes a default follows the last method whose name begins its own.
    pub places_defaults_by_name: bool,
    /// The default of a class parameter has the members of the companion in scope.
    pub constructor_defaults_see_companion: bool,
    /// Matched with `Array[Int]`, an `Array[T]` becomes that, although `T` is then known to be `Int`.
    pub ground_patterns_keep_their_type: bool,
    /// The body of a loop is typed as a `Unit`, and not as a statement.
    pub loop_bodies_are_units: bool,
    /// What a wildcard or a pattern hides stays hidden, however it is nested. Where it does not, the rarer uses are declined.
    pub has_sound_existentials: bool,
    /// `Some(c)`, for a `Class[_]`, holds a class of one unknown type, and not of any.
    pub opens_existential_arguments: bool,
    /// What a match shows of the `t` in `case b: Box[t]` is forgotten after its case, so it is erased as if unbounded.
    pub restores_pattern_variables: bool,
    /// It is an error if the signature of what a wildcard imports from must be looked up through that import.
    pub imports_can_be_cyclic: bool,
    /// An implicit object further down the file is passed over, like a value with no written type, unless something has named it.
    pub later_objects_are_unusable: bool,
    /// A literal takes its parameter types from an expected subclass of a function, which a view must then supply.
    pub functions_see_through_subclasses: bool,
    /// A member that a subclass declares again without a body is found there, and not where its body is.
    pub redeclarations_hide_bodies: bool,
    /// In `T#M`, `T` cannot be abstract.
    pub projects_only_classes: bool,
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
    /// A value class cannot extend an alias of `AnyVal`.
    pub any_val_must_be_spelled_out: bool,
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
    /// Whether a `@tailrec` method may call itself from a method inside it.
    pub tailrec_overlooks_local_methods: bool,
    /// Whether an implicit method, or an implicit value that is a member, must have its type written.
    pub implicits_need_types: bool,
    /// Whether an inferred type constructor must have the variances that its parameter declares.
    pub inferred_kinds_are_checked: bool,
    /// Whether overloads of `applyDynamic` must differ in their number of type parameters.
    pub dynamic_overloads_are_restricted: bool,
    /// Whether the constructs are declined whose code depends on an accident of the Scala 2 compiler.
    pub declines_accidents: bool,
    /// Whether a class's parents must not name it with type arguments that grow.
    pub ancestries_are_finite: bool,
    /// Whether the pattern of an extractor has no more parts than a tuple can.
    pub extractors_have_22_parts: bool,
}
