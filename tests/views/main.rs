//! The Java and Bytecode views, and the class-file reader under them.

mod generator;
mod jvm;
mod libraries;
mod meaning;
