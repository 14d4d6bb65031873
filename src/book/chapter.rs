//! A chapter's blocks, and the scope in which each is compiled.

use std::ops::Range;
use std::path::Path;

use anyhow::Result;

use super::config::Config;
use super::engine::Engine;
use super::mapped::Mapped;
use super::markdown::attributes::Attributes;
use super::markdown::fence::{Fence, fences};
use super::markdown::origins::Origins;
use super::report::{Place, Problem};
use super::scope::{Attempt, Scope};
use super::snippet::scala_in;
use super::version::ScalaVersion;
use crate::compiler::Diagnostic;

pub struct Chapter<'a> {
    pub text: &'a str,
    pub blocks: Vec<Block>,
    /// Excerpts with no block before them.
    pub stray_excerpts: Vec<Block>,
    origins: Origins<'a>,
}

/// A fence that is ours: Scala, or an excerpt.
pub struct Block {
    pub fence: Fence,
    pub attributes: Attributes,
    pub code: Mapped,
    /// The excerpts that follow it.
    pub excerpts: Vec<Block>,
}

impl<'a> Chapter<'a> {
    pub fn read(path: &Path, text: &'a str, config: &Config) -> Self {
        let mut chapter =
            Self { text, blocks: Vec::new(), stray_excerpts: Vec::new(), origins: Origins::new(path, text) };
        for fence in fences(text) {
            let attributes = Attributes::parse(&fence.info);
            if !attributes.is_block() && (!attributes.is_excerpt || attributes.ignore) {
                continue;
            }
            let prefix = attributes.hidelines.as_ref().or(config.hidelines.get(&attributes.language));
            let code = scala_in(&fence.code, prefix.map(String::as_str));
            let list = match chapter.blocks.iter().rposition(|block| !block.attributes.ignore) {
                _ if attributes.is_block() => &mut chapter.blocks,
                Some(last) => &mut chapter.blocks[last].excerpts,
                None => &mut chapter.stray_excerpts,
            };
            list.push(Block { fence, attributes, code, excerpts: Vec::new() });
        }
        chapter
    }

    pub fn place(&self, range: Range<usize>) -> Place {
        self.origins.place(range)
    }

    /// The place of a word on a block's opening line, or else of that line.
    pub fn place_on_fence(&self, block: &Block, word: &str) -> Place {
        let Range { start, end } = block.fence.range;
        let opening = self.text[start..end].lines().next().unwrap_or_default();
        let found = opening.rfind(word).filter(|_| !word.is_empty());
        self.place(found.map_or(start..start + opening.len(), |at| start + at..start + at + word.len()))
    }

    /// `code` is what the diagnostic's span counts in.
    pub fn problem(&self, block: &Block, code: &Mapped, diagnostic: &Diagnostic) -> Problem {
        let place = code
            .origin_of_span(diagnostic.span)
            .map_or_else(|| self.place_on_fence(block, ""), |range| self.place(range));
        Problem::from_diagnostic(diagnostic, place)
    }
}

impl Block {
    /// The versions that it is compiled for, with its own first.
    pub fn versions<'a>(&'a self, config: &'a Config) -> impl Iterator<Item = &'a ScalaVersion> {
        let own = self.attributes.version.as_ref().unwrap_or(&config.version);
        let compared = self.attributes.compare.as_ref().or(config.compare.as_ref());
        std::iter::once(own).chain(compared.filter(|compared| *compared != own))
    }

    /// A block that names no version is there for any target that a later block asks for.
    fn serves(&self, version: &ScalaVersion) -> bool {
        let Attributes { ignore, compile_fail, version: own, compare, .. } = &self.attributes;
        let is_for_it = own.is_none() || own.iter().chain(compare).any(|named| named.line() == version.line());
        is_for_it && !ignore && !compile_fail
    }
}

/// A chapter's scope for one compiler. It compiles the blocks that it has missed only when a later one needs it.
pub struct Lane<E: Engine> {
    pub scope: Scope<E>,
    version: ScalaVersion,
    next: usize,
}

impl<E: Engine> Lane<E> {
    pub fn new(engine: E, version: &ScalaVersion) -> Self {
        Self { scope: Scope::new(engine, version.target()), version: version.clone(), next: 0 }
    }

    /// Blocks must be asked for in the chapter's order.
    pub fn compile(&mut self, blocks: &[Block], index: usize) -> Result<Attempt<E::Output>> {
        self.catch_up(blocks, index)?;
        self.next = index + 1;
        let block = &blocks[index];
        if block.attributes.compile_fail { self.scope.try_out(&block.code) } else { self.scope.add(&block.code) }
    }

    /// Brings the scope to where it stands just before a block.
    pub fn catch_up(&mut self, blocks: &[Block], index: usize) -> Result<()> {
        let resets = |&at: &usize| blocks[at].attributes.reset && !blocks[at].attributes.ignore;
        if let Some(reset) = (self.next..=index).rfind(resets) {
            self.scope.reset();
            self.next = reset;
        }
        for missed in blocks[..index].iter().skip(self.next).filter(|block| block.serves(&self.version)) {
            self.scope.add(&missed.code)?;
        }
        self.next = index;
        Ok(())
    }
}
