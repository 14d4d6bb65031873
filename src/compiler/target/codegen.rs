//! How releases differ in the class files that they write.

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
    /// A call's instruction and a handler's first are given their own line, not left with the last one.
    pub marks_lines_again: bool,
    /// A value through which a static object is selected is loaded and dropped, as `LazyList` is in `LazyList.cons`.
    pub evaluates_static_qualifiers: bool,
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
    /// Several `@throws` are listed last first.
    pub lists_exceptions_backwards: bool,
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
