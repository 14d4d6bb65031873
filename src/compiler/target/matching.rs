//! How releases differ in case classes, matches and specialisation.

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
    /// A value class keeps the `equals` or `hashCode` of a trait.
    pub value_classes_inherit_equality: bool,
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
    /// Whether an `a.X` that is some `Y` is taken to be an `a.Y`, without a look at its outer instance.
    pub prefixes_settle_outer_tests: bool,
    /// Whether a synthetic `equals` compares a field with an overload of `==` that the field's class has.
    pub equals_sees_overloads: bool,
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
