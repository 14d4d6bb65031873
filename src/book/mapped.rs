//! Text that remembers where in its chapter each byte came from.

use std::ops::Range;

use crate::compiler::Span;

/// Cutting and joining keep the origins, so a place in a wrapped unit leads back to what the author typed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Mapped {
    text: String,
    pieces: Vec<Piece>,
}

/// Runs from `start` to the next piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Piece {
    start: usize,
    /// None for text of our own.
    origin: Option<usize>,
}

impl Mapped {
    pub fn new(text: &str, origin: usize) -> Self {
        let mut mapped = Self::default();
        mapped.push_from(text, Some(origin));
        mapped
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn push_from(&mut self, text: &str, origin: Option<usize>) {
        self.pieces.push(Piece { start: self.text.len(), origin });
        self.text.push_str(text);
    }

    /// Adds text that the author did not write.
    pub fn push_ours(&mut self, text: &str) {
        self.push_from(text, None);
    }

    pub fn push_slice(&mut self, other: &Self, range: Range<usize>) {
        let mut start = range.start;
        while start < range.end {
            let end = other.pieces.get(other.pieces_up_to(start)).map_or(range.end, |next| next.start.min(range.end));
            self.push_from(&other.text[start..end], other.origin(start));
            start = end;
        }
    }

    pub fn push(&mut self, other: &Self) {
        self.push_slice(other, 0..other.text.len());
    }

    pub fn origin(&self, offset: usize) -> Option<usize> {
        let piece = self.pieces[..self.pieces_up_to(offset)].last()?;
        Some(piece.origin? + offset.min(self.text.len()) - piece.start)
    }

    /// Where a range came from. One that starts in our own text gets the end of the author's text before it.
    pub fn origin_of(&self, range: Range<usize>) -> Option<Range<usize>> {
        let Some(start) = self.origin(range.start) else {
            let last = (0..range.start.min(self.text.len())).rev().find_map(|offset| self.origin(offset))?;
            return Some(last..last + 1);
        };
        let end = self.origin(range.end.saturating_sub(1)).map_or(start, |last| last + 1);
        Some(start..end.max(start))
    }

    /// None for the empty span of a message about a whole file.
    pub fn origin_of_span(&self, span: Span) -> Option<Range<usize>> {
        self.origin_of(span.range()).filter(|_| span != Span::default())
    }

    /// The reverse of [`Self::origin`], for text that is all the author's and in its order.
    pub fn offset_of(&self, origin: usize) -> Option<usize> {
        let piece = self.pieces[..self.pieces.partition_point(|piece| piece.origin <= Some(origin))].last()?;
        Some(piece.start + origin - piece.origin?).filter(|offset| *offset < self.text.len())
    }

    /// Each line with its break, and the offset at which it starts.
    pub fn lines(&self) -> impl Iterator<Item = (usize, &str)> {
        lines_with_offsets(&self.text)
    }

    fn pieces_up_to(&self, offset: usize) -> usize {
        self.pieces.partition_point(|piece| piece.start <= offset)
    }
}

/// Each line with its break, and the offset at which it starts.
pub fn lines_with_offsets(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.split_inclusive('\n').scan(0, |next, line| Some((std::mem::replace(next, *next + line.len()), line)))
}

/// Where the line that holds `offset` starts.
pub fn line_start(text: &str, offset: usize) -> usize {
    text[..offset].rfind('\n').map_or(0, |newline| newline + 1)
}
