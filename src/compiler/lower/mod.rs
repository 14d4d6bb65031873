//! Lowering: from the typed tree to one that maps directly onto class files.
//!
//! The phases are scalac's, in scalac's order, because that order decides the order of members, the numbers in
//! invented names and the slots of locals. No phase knows about source text or instructions.

mod accessors;
mod check;
mod cleanup;
mod closure_bridges;
mod companions;
mod constructors;
pub(super) mod declare;
mod delambdafy;
mod erased;
mod erasure;
mod extension_methods;
mod fields;
mod flatten;
mod forwarded;
mod interpolators;
mod java_enums;
mod lambda_lift;
mod late_access;
mod loops;
mod main_methods;
mod mixin;
mod opaque_types;
mod outer;
mod partial_functions;
mod patmat;
mod polymorphic;
mod privacy;
mod protected_accessors;
mod pure_statements;
mod release_fields;
mod shortcuts;
pub mod specialize;
mod static_members;
mod statics;
mod super_accessors;
mod super_arguments;
mod synthetics;
mod tailcalls;
mod trait_init;
pub(super) mod trivial_yield;
mod tuples;
mod uncurry;

pub(super) use uncurry::pack_repeated;

use super::Watcher;
use super::diagnostic::Result;
use super::symbols::Sym;
use super::tree::{Tree, TreeKind, Unit};

#[rustfmt::skip]
const PHASES: &[Phase] = &[
    // Sugar that the typer left becomes plain methods, conditions and jumps.
    synthetics::PHASE,          // Case classes get `equals`, `hashCode` and the methods of `Product`.
    main_methods::PHASE,        // A `@main` method gets a class that the JVM can start.
    partial_functions::PHASE,   // A partial function becomes a class.
    polymorphic::PHASE,         // A polymorphic function becomes an ordinary one.
    interpolators::PHASE,       // `s"…"` becomes a concatenation, and `f"…"` a call of `format`.
    loops::PHASE,               // `while` becomes a label and a jump.
    patmat::EARLY_PHASE,        // A match becomes tests and jumps, or a switch.

    // Members take the shapes that the JVM has, and types are erased.
    super_accessors::PHASE,     // A call of `super` from a trait or a closure goes through a method.
    protected_accessors::PHASE, // So does, on some targets, an inner class's use of a protected member.
    extension_methods::PHASE,   // The methods of a value class move to its companion.
    shortcuts::PHASE,           // A case class's `apply` becomes `new`, and a constant condition goes.
    patmat::LATE_PHASE,         // Some targets expand matches only here.
    opaque_types::PHASE,        // `==` on an opaque type becomes that of the type behind it.
    accessors::PHASE,           // A member `val` becomes a field and a getter.
    uncurry::PHASE,             // Parameter lists merge, and the body of a function becomes a method.
    super_arguments::PHASE,     // Some targets move a function in a parent's arguments into a static method.
    forwarded::PHASE,           // The methods of an object that Java will see as statics are noted.
    fields::PHASE,              // Traits' values, lazy values and inner objects get their storage.
    tailcalls::PHASE,           // A call of the method itself in tail position becomes a jump.
    specialize::PHASE,          // What is `@specialized` gets unboxed variants, and calls go to them.
    tuples::PHASE,              // The generic operations on a tuple of known length select its elements.
    outer::PHASE,               // An inner class gets a pointer to its outer instance.
    erasure::PHASE,             // Types become the JVM's, with casts, boxes and bridges between them.
    erasure::unmark::PHASE,     // A value class becomes the value that it wraps.
    pure_statements::PHASE,     // Some targets drop the statements that can have no effect.

    // Nesting disappears, until only flat classes of fields and methods are left.
    static_members::PHASE,      // An enum's values and what is `@static` become static members.
    java_enums::PHASE,          // An enum that extends Java's passes each value's name and ordinal up.
    closure_bridges::PHASE,     // Some targets fit a lambda to its interface here.
    trait_init::PHASE,          // A trait gets an `$init$` method, and its classes call it.
    release_fields::EARLY_PHASE, // Some targets decide here which fields a lazy value lets go of.
    constructors::EARLY_PHASE,  // Some targets assemble constructors before lifting.
    companions::PHASE,          // Some targets put an object after its class.
    lambda_lift::PHASE,         // Local methods and classes become members, and are passed what they capture.
    constructors::PHASE,        // Initializers and statements move into the constructor.
    flatten::PHASE,             // Nested classes become top-level ones.
    late_access::PHASE,         // Some targets open private members and drop outer pointers only here.
    mixin::PHASE,               // A class forwards to its traits' methods, and settles what their `super` means.
    release_fields::PHASE,      // A lazy value lets go of the fields that only it needed.
    cleanup::PHASE,             // Literal arrays and lists, string switches and structural calls are spelled out.
    delambdafy::PHASE,          // A function literal becomes an `invokedynamic` call.
    statics::PHASE,             // Static fields are initialized, and a static object gets `MODULE$`.
];

struct Phase {
    name: &'static str,
    run: fn(&mut Unit) -> Result<()>,
    /// The phase's promise: what is true of every node from here on.
    leaves: fn(&Tree) -> bool,
}

/// Runs every phase, and shows `watch` the unit after each.
pub fn run(unit: &mut Unit, watch: &mut Watcher<'_>) -> Result<()> {
    for (index, phase) in PHASES.iter().enumerate() {
        (phase.run)(unit)?;
        watch(phase.name, unit);
        if cfg!(debug_assertions) {
            check::unit(unit, &PHASES[..=index])?;
        }
    }
    Ok(())
}

pub fn phase_names() -> impl Iterator<Item = &'static str> {
    PHASES.iter().map(|phase| phase.name)
}

/// Visits the body of each class, outer ones first.
fn for_each_class(unit: &mut Unit, visit: &mut ClassVisitor<'_>) -> Result<()> {
    fn descend(tree: &mut Tree, visit: &mut ClassVisitor<'_>) -> Result<()> {
        if let TreeKind::ClassDef(class, body) = &mut *tree.kind {
            visit(*class, body)?;
        }
        tree.try_each_child_mut(&mut |child| descend(child, visit))
    }
    unit.trees.iter_mut().try_for_each(|tree| descend(tree, visit))
}

type ClassVisitor<'a> = dyn FnMut(Sym, &mut Vec<Tree>) -> Result<()> + 'a;
