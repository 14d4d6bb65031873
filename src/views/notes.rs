//! The notes: why each generated member and idiom exists. All their wording is in this table.

macro_rules! notes {
    ($($name:ident $title:literal $text:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Note { $($name,)* }

        impl Note {
            /// Every note. `note as usize` is its index here.
            pub const ALL: &[Note] = &[$(Note::$name,)*];

            /// A few words, for a badge.
            pub fn title(self) -> &'static str {
                match self { $(Note::$name => $title,)* }
            }

            /// One sentence, with code between backticks.
            pub fn text(self) -> &'static str {
                match self { $(Note::$name => $text,)* }
            }
        }
    };
}

notes! {
    Bridge "bridge method"
        "The inherited method erases to a different signature, so this one overrides it and passes the call on.",
    TraitSetter "trait setter"
        "An interface has no fields, so the trait initialises its `val` through this setter, which the class implements.",
    TraitInit "trait initialiser"
        "An interface has no constructor, so the trait's body runs in `$init$`, which the class's constructor calls.",
    TraitStatic "static trait method"
        "Classes that mix the trait in, and `super` calls, reach the trait's default method through this static one.",
    MixinForwarder "mixin forwarder"
        "The class names the trait method that it inherits, so that Scala's linearisation decides and not the JVM.",
    SuperAccessor "super accessor"
        "What `super` means in a trait depends on the class that mixes it in, so that class implements this method.",
    LazyBitmap "lazy flag"
        "This records whether a `lazy val` has been computed yet.",
    LazyCompute "lazy initialiser"
        "The first read of a `lazy val` or a nested object comes here, to compute the value once even if threads race.",
    LazyState "lazy state"
        "This one field says whether a `lazy val` is unset, being computed or ready, and is changed by compare-and-set.",
    LazyHolder "lazy holder"
        "A local `lazy val` has no field to live in, so this object holds its value and whether it has been computed.",
    Module "singleton instance"
        "A Scala `object` is a class with one instance, which the static field `MODULE$` holds.",
    ModuleSerialization "singleton serialisation"
        "This makes a deserialised `object` the same instance, and not a copy.",
    StaticForwarder "static forwarder"
        "This lets Java call the object's method as a static one, without naming `MODULE$`.",
    LambdaBody "lambda body"
        "The body of a function literal becomes a method, and what it captures becomes extra parameters.",
    Lambda "lambda"
        "`invokedynamic` makes the function object at run time, so the function literal needs no class file.",
    Adapted "boxing adapter"
        "The function's interface deals in objects, so this method boxes and unboxes around the lambda's body.",
    DeserializeLambda "lambda deserialiser"
        "Scala's functions are serialisable, and the JVM calls this method to rebuild one.",
    Extension "extension method"
        "A value class's method takes the underlying value as a parameter, so calling it allocates no wrapper.",
    DefaultArgument "default argument"
        "The JVM has no default arguments, so a caller that leaves one out calls this method for its value.",
    Outer "outer reference"
        "An inner class reaches the instance that encloses it through `$outer`.",
    CapturedVar "captured var"
        "A closure or a local method shares this `var`, so it lives in a cell on the heap and not on the stack.",
    Specialized "specialised variant"
        "`@specialized` adds this variant for particular primitive types, so that they need no boxing.",
    Boxing "boxing"
        "Erased generic code handles only objects, so a primitive is wrapped on the way in and unwrapped on the way out.",
    ErasureCast "cast after erasure"
        "After erasure the JVM knows only a more general type for this result, so it is cast, as by `asInstanceOf`.",
    CaseClassMember "case-class member"
        "Every case class and case object has this member: the compiler writes it unless the author does.",
    EnumMember "enum member"
        "An `enum` is a sealed class whose companion makes its simple cases, lists them, and finds them by name or number.",
    TopLevel "top-level definitions"
        "The JVM has only classes, so what a file defines outside any goes into an object named after the file.",
    Given "given instance"
        "A `given` without a name is named after its type, and passed like any other argument.",
    InlineAccessor "inline accessor"
        "An `inline` method's body is compiled where it is called, so it reaches a private member through this method.",
    NonLocalReturn "non-local return"
        "A `return` inside a closure cannot leave the enclosing method, so it throws an exception that the method catches.",
    Concatenation "string concatenation"
        "The JVM has no `+` for strings: the bytecode appends each part to a `StringBuilder`, or uses `invokedynamic`.",
    Finally "copied finaliser"
        "The JVM has no `finally`: the bytecode has a copy of this block for each way out of the `try`.",
    Elided "left out"
        "The source leaves this body out, so there is no code to show.",
    Unstructured "not valid Java"
        "Java's statements cannot express this method's jumps, so it is shown with labels and `goto`.",
}
