//! The embedded Scala compiler: a function from sources to class files. It does no I/O and runs no author's code.

pub mod checks;
pub mod codegen;
pub mod constant;
pub mod diagnostic;
mod driver;
mod exports;
mod folding;
mod inlining;
pub mod library;
pub mod lower;
pub mod name;
pub mod source;
pub mod symbols;
pub mod syntax;
pub mod target;
pub mod tree;
mod typer;
pub mod types;

pub use diagnostic::{Diagnostic, Fault};
pub use driver::{Compiled, Job, STACK_SIZE, TYPER, Watcher, compile};
pub use exports::Exports;
pub use library::Classpath;
pub use source::{Source, Span};
pub use target::Target;
