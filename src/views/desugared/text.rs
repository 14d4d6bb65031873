//! Pieces of a listing, joined side by side or one under another.

use std::ops::Add;

use crate::views::Listing;

/// Lines are broken where that keeps them within about this many characters, besides their indentation.
pub const WIDTH: usize = 80;

#[derive(Clone, Default)]
pub struct Text {
    lines: Vec<Line>,
}

#[derive(Clone, Default)]
struct Line {
    depth: usize,
    words: String,
    source_line: Option<u32>,
    /// The definitions that begin here, each with its number of lines.
    definitions: Vec<(String, Option<String>, usize)>,
}

impl Text {
    pub fn line(words: impl Into<String>, source_line: Option<u32>) -> Self {
        Self { lines: vec![Line { words: words.into(), source_line, ..Line::default() }] }
    }

    pub fn stack(parts: impl IntoIterator<Item = Text>) -> Self {
        Self { lines: parts.into_iter().flat_map(|part| part.lines).collect() }
    }

    /// Stacks the parts, with a blank line around each that has several lines.
    pub fn paragraphs(parts: Vec<Text>) -> Self {
        let (mut all, mut was_long) = (Self::default(), false);
        for part in parts {
            if !all.is_empty() && (was_long || !part.is_one_line()) {
                all.lines.push(Line::default());
            }
            was_long = !part.is_one_line();
            all.lines.extend(part.lines);
        }
        all
    }

    /// `(a, b)`, with an element a line if they are too long for one.
    pub fn list(open: &str, elements: Vec<Text>, close: &str) -> Self {
        Self::list_after(0, open, elements, close)
    }

    /// A list that continues a line of `used` characters. A short one stays on that line, however long it is.
    pub fn list_after(used: usize, open: &str, elements: Vec<Text>, close: &str) -> Self {
        let width: usize = elements.iter().map(|element| element.first_width() + 2).sum();
        let is_long = elements.len() > 1 && width > WIDTH
            || used + width > WIDTH && width > WIDTH / 2 && elements.iter().all(Text::is_one_line);
        let last = elements.len().saturating_sub(1);
        let separator = if is_long { "," } else { ", " };
        let elements = elements
            .into_iter()
            .enumerate()
            .map(|(index, element)| if index < last { element + separator } else { element });
        match is_long {
            true => Self::stack([open.trim_end().into(), Self::stack(elements).indented(), close.into()]),
            false => elements.fold(Self::from(open), Add::add) + close,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    pub fn is_one_line(&self) -> bool {
        self.lines.len() <= 1
    }

    /// Whether it can follow something else on one line.
    pub fn fits_after(&self, before: &Text) -> bool {
        self.is_one_line() && before.last_width() + self.first_width() <= WIDTH
    }

    pub fn begins_with(&self, prefix: &str) -> bool {
        self.lines.first().is_some_and(|line| line.words.starts_with(prefix))
    }

    pub fn first_width(&self) -> usize {
        self.lines.first().map_or(0, |line| line.words.len())
    }

    pub fn last_width(&self) -> usize {
        self.lines.last().map_or(0, |line| line.words.len())
    }

    pub fn indented(mut self) -> Self {
        self.lines.iter_mut().for_each(|line| line.depth += 1);
        self
    }

    pub fn braced(self) -> Self {
        if self.is_empty() { "{}".into() } else { Self::stack(["{".into(), self.indented(), "}".into()]) }
    }

    /// Continues after a space, or on a line of its own if the first line would be too long.
    pub fn followed_by(self, body: Text) -> Self {
        match self.last_width() + body.first_width() < WIDTH || body.first_width() == 1 {
            true => self + " " + body,
            false => Self::stack([self, body.indented()]),
        }
    }

    /// Records that this is the whole of a class, or of one of its members.
    pub fn defining(mut self, class: String, member: Option<String>) -> Self {
        let length = self.lines.len();
        if let Some(first) = self.lines.first_mut() {
            first.definitions.push((class, member, length));
        }
        self
    }

    pub fn into_listing(self) -> Listing {
        let mut listing = Listing::default();
        for (index, line) in self.lines.into_iter().enumerate() {
            let indentation = if line.words.is_empty() { 0 } else { 2 * line.depth };
            listing.push(format!("{:indentation$}{}", "", line.words), line.source_line);
            for (class, member, length) in line.definitions {
                listing.define(index, &class, member.as_deref()).lines.end = index + length;
            }
        }
        listing
    }
}

impl From<&str> for Text {
    fn from(words: &str) -> Self {
        Self::line(words, None)
    }
}

impl From<String> for Text {
    fn from(words: String) -> Self {
        Self::line(words, None)
    }
}

/// The first line of the right side continues the last line of the left.
impl<T: Into<Text>> Add<T> for Text {
    type Output = Text;

    fn add(mut self, right: T) -> Text {
        let Some(last) = self.lines.last_mut() else { return right.into() };
        let (depth, mut lines) = (last.depth, right.into().lines.into_iter());
        if let Some(first) = lines.next() {
            last.words.push_str(&first.words);
            last.source_line = last.source_line.or(first.source_line);
            last.definitions.extend(first.definitions);
        }
        self.lines.extend(lines.map(|line| Line { depth: line.depth + depth, ..line }));
        self
    }
}
