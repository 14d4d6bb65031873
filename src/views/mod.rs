//! The four views. Java and Bytecode see class files alone; Desugared and Lowered see the compiler's trees.

mod bytecode;
mod listing;
mod narrow;
mod notes;
mod roles;

pub use listing::{Definition, Line, Listing};
pub use notes::Note;
pub use roles::ELIDED;

use anyhow::Context;
use rayon::prelude::*;

use crate::classfile::{self, ClassFile, RawClass};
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
    let context = |name: &str| format!("cannot read {name}.class");
    let parsed = classes.iter().map(|raw| raw.parse().with_context(|| context(&raw.name)));
    let parsed = parsed.collect::<anyhow::Result<Vec<_>>>()?;
    let program = roles::Program::new(&parsed);
    // A block's few classes are done sooner than they can be handed to other threads.
    let listings = parsed.par_iter().with_min_len(32);
    let listings = listings.map(|class| render_class(view, class, &program).with_context(|| context(class.name())));
    let mut whole = Listing::default();
    for listing in listings.collect::<anyhow::Result<Vec<_>>>()? {
        // javap puts nothing between two classes.
        if view == View::Java && !whole.lines.is_empty() {
            whole.push("", None);
        }
        whole.append(listing);
    }
    Ok(whole)
}

fn render_class<'a>(view: View, class: &'a ClassFile, program: &roles::Program<'a>) -> classfile::Result<Listing> {
    let methods = program.methods(class)?;
    let mut listing = match view {
        View::Java => Listing::default(),
        _ => bytecode::class(class, &methods)?,
    };
    listing.define(0, class.name(), None).is_boilerplate = roles::is_mirror(class, &methods);
    Ok(listing)
}
