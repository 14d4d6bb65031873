//! Lowering: from the typed tree to one that maps directly onto class files.
//!
//! The phases are scalac's, in scalac's order, because that order decides the order of members, the numbers in
//! invented names and the slots of locals. No phase knows about source text or instructions.

mod check;
mod interpolators;
mod loops;
mod partial_functions;
mod patmat;
pub mod specialize;
mod synthetics;
mod tailcalls;

use super::diagnostic::Result;
use super::tree::{Tree, Unit};

#[rustfmt::skip]
const PHASES: &[Phase] = &[
    // Sugar that the typer left becomes plain methods, conditions and jumps.
    synthetics::PHASE,          // Case classes get `equals`, `hashCode` and the methods of `Product`.
    partial_functions::PHASE,   // A partial function becomes a class.
    interpolators::PHASE,       // `s"…"` becomes a concatenation, and `f"…"` a call of `format`.
    loops::PHASE,               // `while` becomes a label and a jump.
    patmat::EARLY_PHASE,        // A match becomes tests and jumps, or a switch.

    // Members take the shapes that the JVM has, and types are erased.
    patmat::LATE_PHASE,         // Some targets expand matches only here.
    tailcalls::PHASE,           // A call of the method itself in tail position becomes a jump.
    specialize::PHASE,          // What is `@specialized` gets unboxed variants, and calls go to them.

    // Nesting disappears, until only flat classes of fields and methods are left.
];

struct Phase {
    name: &'static str,
    run: fn(&mut Unit) -> Result<()>,
    /// The phase's promise: what is true of every node from here on.
    leaves: fn(&Tree) -> bool,
}

/// Runs every phase, and shows `watch` the unit after each.
pub fn run(unit: &mut Unit, watch: &mut dyn FnMut(&str, &Unit)) -> Result<()> {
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
