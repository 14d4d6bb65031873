//! The four views. Java and Bytecode see class files alone; Desugared and Lowered see the compiler's trees.

mod listing;
mod narrow;
mod notes;

pub use listing::{Definition, Line, Listing};
pub use notes::Note;

use crate::classfile::RawClass;
use crate::compiler::Compiled;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, clap::ValueEnum, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum View {
    Java,
    Bytecode,
    Desugared,
    Lowered,
}

/// One view of a compilation.
pub fn render(view: View, compiled: &Compiled) -> anyhow::Result<Listing> {
    match view {
        View::Java | View::Bytecode => render_classes(view, &compiled.classes),
        View::Desugared => todo!(),
        View::Lowered => todo!(),
    }
}

/// The Java or Bytecode view of any class files.
pub fn render_classes(_view: View, _classes: &[RawClass]) -> anyhow::Result<Listing> {
    todo!()
}
