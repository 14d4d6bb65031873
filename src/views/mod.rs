//! The four views. Java and Bytecode see class files alone; Desugared and Lowered see the compiler's trees.

mod bytecode;
pub mod desugared;
mod java;
mod listing;
pub mod lowered;
mod marks;
mod narrow;
mod notes;
mod roles;

pub use listing::{Definition, Line, Listing};
pub use notes::Note;
pub use roles::ELIDED;

use crate::classfile::{self, RawClass};
use crate::compiler::{self, Diagnostic, Exports, Job};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, clap::ValueEnum, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum View {
    Java,
    Bytecode,
    Desugared,
    Lowered,
}

/// A compilation, with the two views that can only be made while it runs.
pub struct Compiled {
    pub classes: Vec<RawClass>,
    pub exports: Exports,
    desugared: Listing,
    lowered: Listing,
}

pub fn compile(job: &Job<'_>) -> Result<Compiled, Vec<Diagnostic>> {
    let (mut desugared, mut lowered) = (Listing::default(), Listing::default());
    let compiler::Compiled { classes, exports } = compiler::compile(job, &mut |phase, unit| match phase {
        compiler::TYPER => desugared.append(desugared::listing(unit)),
        lowered::PHASE => lowered.append(lowered::listing(unit)),
        _ => {}
    })?;
    Ok(Compiled { classes, exports, desugared, lowered })
}

/// One view of a compilation.
pub fn render(view: View, compiled: &Compiled) -> anyhow::Result<Listing> {
    match view {
        View::Java | View::Bytecode => render_classes(view, &compiled.classes),
        View::Desugared => Ok(compiled.desugared.clone()),
        View::Lowered => Ok(compiled.lowered.clone()),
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
    whole.lines.reserve_exact(parts.iter().map(|part| part.lines.len() + 1).sum());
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
