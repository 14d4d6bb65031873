//! The four views. Java and Bytecode see class files alone; Desugared and Lowered see the compiler's trees.

mod bytecode;
pub mod desugared;
mod java;
mod listing;
mod narrow;
mod notes;
mod roles;

pub use listing::{Definition, Line, Listing};
pub use notes::Note;
pub use roles::ELIDED;

use crate::classfile::{self, RawClass};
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
pub fn render_classes(view: View, classes: &[RawClass]) -> anyhow::Result<Listing> {
    let parsed = classes.iter().map(|raw| raw.parse().map_err(|cause| unreadable(&raw.name, cause)));
    let parsed = parsed.collect::<anyhow::Result<Vec<_>>>()?;
    let program = roles::Program::new(&parsed);
    let parts =
        if view == View::Java { java::units(&parsed, &program)? } else { bytecode::classes(&parsed, &program)? };
    let mut whole = Listing::default();
    for part in parts {
        // javap puts nothing between two classes.
        if view == View::Java && !whole.lines.is_empty() {
            whole.push("", None);
        }
        whole.append(part);
    }
    Ok(whole)
}

fn unreadable(class: &str, cause: classfile::Error) -> anyhow::Error {
    anyhow::Error::new(cause).context(format!("cannot read {class}.class"))
}
