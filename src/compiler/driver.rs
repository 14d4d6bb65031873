//! The pipeline, from sources to class files.

use super::{Classpath, Diagnostic, Source, Span, Target};
use crate::classfile::RawClass;

/// The stack that a thread needs to compile anything within the limits.
pub const STACK_SIZE: usize = 256 << 20;

/// What to compile.
pub struct Job<'a> {
    pub target: &'static Target,
    pub classpath: &'a Classpath,
    pub sources: &'a [Source],
    /// Earlier compilations on this thread, seen as scalac sees classes on its classpath.
    /// Where two define the same top-level name, the later one wins.
    pub earlier: &'a [&'a Exports],
}

/// The top-level definitions of one compilation. They belong to the thread that compiled them.
pub struct Exports {}

pub struct Compiled {
    /// In source order.
    pub classes: Vec<RawClass>,
    pub exports: Exports,
}

pub fn compile(_job: &Job<'_>) -> Result<Compiled, Vec<Diagnostic>> {
    Err(vec![Diagnostic::unsupported(Span::default(), "everything")])
}
