//! The compilers that a book can use, behind one interface.

use std::sync::Arc;

use anyhow::Result;

use super::guard::guarded;
use crate::classfile::RawClass;
use crate::compiler::{Classpath, Diagnostic, Job, Source, Target};
use crate::scalac::{self, Scalac};
use crate::views::{self, Compiled};

pub type Verdict<T> = Result<T, Vec<Diagnostic>>;

pub trait Engine {
    type Output;

    /// `earlier` is like a classpath on which the later entry wins. The outer error is a broken set-up.
    fn compile(&self, source: &Source, earlier: &[&Self::Output]) -> Result<Verdict<Self::Output>>;

    /// Whether this engine may understand syntax that our parser does not.
    fn has_own_parser(&self) -> bool;
}

#[derive(Clone)]
pub struct Embedded {
    pub target: &'static Target,
    pub classpath: Classpath,
}

impl Embedded {
    pub fn compile<'a>(&self, sources: &[Source], earlier: impl Iterator<Item = &'a Compiled>) -> Verdict<Compiled> {
        let earlier: Vec<_> = earlier.map(|compiled| &compiled.exports).collect();
        guarded(|| views::compile(&Job { target: self.target, classpath: &self.classpath, sources, earlier: &earlier }))
    }
}

/// The engine that an author chose.
pub enum Compiler {
    Embedded(Embedded),
    Scalac(Arc<Scalac>),
}

pub enum Output {
    Embedded(Compiled),
    Scalac(scalac::Output),
}

impl Compiler {
    pub fn release(&self) -> &str {
        match self {
            Self::Embedded(embedded) => embedded.target.release,
            Self::Scalac(scalac) => scalac.release(),
        }
    }
}

impl Engine for Compiler {
    type Output = Output;

    fn compile(&self, source: &Source, earlier: &[&Output]) -> Result<Verdict<Output>> {
        Ok(match self {
            Self::Embedded(embedded) => {
                let earlier = earlier.iter().filter_map(|output| output.embedded());
                embedded.compile(std::slice::from_ref(source), earlier).map(Output::Embedded)
            }
            Self::Scalac(scalac) => {
                let earlier: Vec<_> = earlier.iter().filter_map(|output| output.scalac()).collect();
                scalac.compile(source, &earlier)?.map(Output::Scalac)
            }
        })
    }

    fn has_own_parser(&self) -> bool {
        matches!(self, Self::Scalac(_))
    }
}

impl Output {
    pub fn classes(&self) -> &[RawClass] {
        match self {
            Self::Embedded(compiled) => &compiled.classes,
            Self::Scalac(output) => &output.classes,
        }
    }

    pub fn embedded(&self) -> Option<&Compiled> {
        if let Self::Embedded(compiled) = self { Some(compiled) } else { None }
    }

    fn scalac(&self) -> Option<&scalac::Output> {
        if let Self::Scalac(output) = self { Some(output) } else { None }
    }
}
