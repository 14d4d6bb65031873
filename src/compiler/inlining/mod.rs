//! Expands the calls of `inline` methods, and takes the `inline` definitions out.
//!
//! before: `inline def square(n: Int) = n * n; def f = square(3) + square(g())`
//! after:  `def f = (9: Int) + { val n$proxy1 = g(); n$proxy1 * n$proxy1: Int }`
//!
//! It runs between the checks and lowering, over all of a job's files, since a body goes from one file to another.

mod accessors;
mod arguments;
mod boundary;
mod conditions;
mod definitions;
mod expand;
mod library;
mod matching;
mod opaque;
mod projections;
pub mod reduce;

use std::rc::Rc;

use rustc_hash::FxHashMap;

pub use conditions::mark_in;
pub use expand::preview;

use super::Span;
use super::diagnostic::Result;
use super::symbols::{Flags, Sym};
use super::tree::{DefDef, Tree, Unit};
use super::typer::CallSites;
use super::types::Type;

/// The definition of each `inline` method, with accessors in place of what its callers may not see.
pub type Bodies = FxHashMap<Sym, Rc<DefDef>>;

/// What an expansion may need to ask about the program.
pub trait Surroundings {
    /// `None` for a library's method.
    fn definition(&self, method: Sym, call: Span) -> Result<Option<Rc<DefDef>>>;
    /// The given of this type at the call that stands at `site`.
    fn summon(&self, ty: Type, site: Span) -> Result<Tree>;
    /// Whether the `summon` at `site` runs no code, so that as a statement it is dropped.
    fn is_idle(&self, site: Span) -> bool;
}

struct Checked<'a> {
    bodies: Vec<&'a Bodies>,
    sites: &'a CallSites,
}

impl Surroundings for Checked<'_> {
    fn definition(&self, method: Sym, _: Span) -> Result<Option<Rc<DefDef>>> {
        Ok(self.bodies.iter().find_map(|bodies| bodies.get(&method).cloned()))
    }

    fn summon(&self, ty: Type, site: Span) -> Result<Tree> {
        self.sites.summon(ty, site)
    }

    fn is_idle(&self, site: Span) -> bool {
        self.sites.is_idle(site)
    }
}

/// Returns the bodies that the units define. `earlier` are those of earlier jobs.
pub fn run(units: &mut [Unit], earlier: &[&Bodies], sites: &CallSites) -> Result<Bodies> {
    let mentions_inline = |tree: &Tree| {
        tree.any(&mut |part| {
            part.symbol().or(part.defined()).is_some_and(is_inline) || definitions::has_inline_param(part)
        })
    };
    let has_inline = |unit: &Unit| !unit.inline_ifs.is_empty() || unit.trees.iter().any(mentions_inline);
    if !units.iter().any(has_inline) {
        return Ok(Bodies::default());
    }
    units.iter_mut().for_each(conditions::mark);
    let own = units.iter_mut().map(definitions::take).collect::<Result<Vec<_>>>()?;
    let all = Checked { bodies: own.iter().chain(earlier.iter().copied()).collect(), sites };
    for (unit, local) in units.iter_mut().zip(&own) {
        expand::unit(unit, local, &all)?;
    }
    Ok(own.into_iter().flatten().collect())
}

fn is_inline(sym: Sym) -> bool {
    sym.is(Flags::INLINE) && !sym.is(Flags::PARAM)
}
