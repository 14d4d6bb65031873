//! Resolves names, infers types, and writes out everything that the author left implicit.
//!
//! before: `for (i <- 0 until n) println(i)`
//! after:  `Predef.intWrapper(0).until(n).foreach[Unit]((i: Int) => Predef.println(i))`
//!
//! The [`namer`] first gives each definition a symbol whose signature is computed on demand, so definitions may be
//! used before they are reached. Each expression is then typed against an expected type, and [`adapt`]ed to it.
//! A step that fails returns its diagnostic, so a caller with a second plan just tries it.

mod access;
mod adapt;
mod annotations;
mod assignments;
mod calls;
mod context;
mod control;
mod creators;
mod definitions;
mod dynamic;
mod escape;
mod eta;
mod expressions;
mod extensions;
mod functions;
mod implicits;
mod infer;
mod inline_calls;
mod lookup;
mod namer;
mod pattern_types;
mod patterns;
mod polymorphic;
mod purity;
mod sam;
mod select;
mod structural;
mod tuples;
mod type_exprs;
mod variables;

use std::rc::Rc;

pub use inline_calls::CallSites;

use super::inlining::Bodies;
use super::symbols::{Sym, Syms, universe};
use super::syntax::ast;
use super::tree::Tree;
use super::types::{Moment, Type};
use super::{Diagnostic, Fault, Span};
use context::{Context, Shared};

/// Types files that may refer to one another, and returns the trees of each. `earlier` are other jobs' `inline` methods.
pub fn type_files(files: &[ast::File], earlier: &[&Bodies]) -> Result<(Vec<Vec<Tree>>, CallSites), Vec<Diagnostic>> {
    let shared = Rc::new(Shared::new(files, earlier));
    let (root, start) = (Context::root(&shared), Moment::now());
    let entered: Vec<_> = files.iter().map(|file| root.enter_file(file)).collect();
    let mut trees: Vec<_> = entered.iter().map(|items| root.define_each(items)).collect();
    variables::solve_since(start, Type::none());
    if variables::are_open() {
        trees.iter_mut().flatten().for_each(variables::write_solutions);
    }
    universe().viewpoint.set(None);
    let (mut errors, sites) = (shared.finish(), shared.call_sites.take());
    if errors.is_empty() {
        return Ok((trees, sites));
    }
    // What looks like the author's error may only follow from something that we could not handle.
    if errors.iter().any(|error| error.fault != Fault::Author) {
        errors.retain(|error| error.fault != Fault::Author);
    }
    errors.sort_by_key(|error| error.span);
    errors.dedup();
    Err(errors)
}

/// What is wanted of an expression.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    /// A value whose type is settled.
    Value,
    /// A value whose type arguments the surrounding call may still decide, as in `Set.empty + 1`.
    Open,
}

/// A tree, and the type parameters in it that are still to be inferred.
#[derive(Clone)]
struct Typed {
    tree: Tree,
    undetermined: Vec<Sym>,
}

impl From<Tree> for Typed {
    fn from(tree: Tree) -> Self {
        Self { tree, undetermined: Vec::new() }
    }
}

/// An expression that has not been adapted to its place. It may be a method, or several.
#[derive(Clone)]
enum Head {
    One(Typed),
    Overloaded(Overloads),
}

impl From<Tree> for Head {
    fn from(tree: Tree) -> Self {
        Self::One(tree.into())
    }
}

impl Head {
    fn filled_with(self, receiver: Tree) -> Self {
        match self {
            Self::One(typed) => Self::One(typed.filled_with(receiver)),
            Self::Overloaded(mut overloads) if !overloads.applied.is_empty() => {
                overloads.applied[0] = vec![calls::Argument::typed(receiver)];
                Self::Overloaded(overloads)
            }
            Self::Overloaded(overloads) => {
                Self::Overloaded(Overloads { qualifier: overloads.qualifier.filled_with(receiver), ..overloads })
            }
        }
    }
}

#[derive(Clone)]
struct Overloads {
    qualifier: Typed,
    alternatives: Syms,
    type_args: Vec<Type>,
    /// The argument lists so far, which have not told the alternatives apart.
    applied: Vec<Vec<calls::Argument>>,
    span: Span,
}
