//! Source text and places in it.

use std::ops::Range;

#[derive(Clone, Debug)]
pub struct Source {
    /// The file's name, as class files record it.
    pub name: String,
    pub text: String,
}

/// A range of bytes in one source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    /// An index into the job's sources.
    pub file: u32,
    pub start: u32,
    pub end: u32,
    /// The byte that stands for the whole, such as the `f` of `a.f`. It decides the line in a class file.
    pub point: u32,
}

impl Span {
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// Finds the line of a byte.
#[derive(Clone, Debug)]
pub struct LineIndex {
    starts: Vec<u32>,
}

impl LineIndex {
    pub fn new(text: &str) -> Self {
        let after_breaks = text.match_indices('\n').map(|(offset, _)| offset as u32 + 1);
        Self { starts: std::iter::once(0).chain(after_breaks).collect() }
    }

    /// Counted from 1.
    pub fn line(&self, offset: u32) -> u32 {
        self.starts.partition_point(|&start| start <= offset) as u32
    }
}
