//! What every view is made of: lines that know where they came from.

use std::fmt;
use std::ops::Range;

use super::Note;

/// Most lines fit in this many bytes, so a line that starts with this much room seldom has to grow.
pub(super) const USUAL_LENGTH: usize = 128;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Listing {
    pub lines: Vec<Line>,
    /// The classes and members that the lines show, in any order. Two of them are nested or apart.
    pub definitions: Vec<Definition>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Line {
    /// With its indentation, without a line break.
    pub text: String,
    /// The line of the compiled source that this came from, counted from 1.
    pub source_line: Option<u32>,
    /// Why the generated member or the idioms on this line exist.
    pub notes: Vec<Note>,
}

/// The lines of a class or a member.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Definition {
    /// The class, or the member's class, in full: `shapes/Outer$Inner$` and `shapes.Outer.Inner` are the same.
    pub class: String,
    /// The member's name, encoded (`$plus`) or not. None for the class itself.
    pub member: Option<String>,
    /// Indices into [`Listing::lines`].
    pub lines: Range<usize>,
    /// Plumbing that a page folds away until it is asked for, such as a case class's `productArity`.
    pub is_boilerplate: bool,
}

impl Listing {
    pub fn push(&mut self, text: impl Into<String>, source_line: Option<u32>) {
        self.lines.push(Line { text: text.into(), source_line, notes: Vec::new() });
    }

    /// Records that the lines from index `start` to the last one so far show a class or one of its members.
    pub fn define(&mut self, start: usize, class: &str, member: Option<&str>) -> &mut Definition {
        let (class, member) = (class.to_owned(), member.map(str::to_owned));
        self.definitions.push_mut(Definition { class, member, lines: start..self.lines.len(), is_boilerplate: false })
    }

    pub fn append(&mut self, other: Listing) {
        let shift = self.lines.len();
        self.lines.extend(other.lines);
        self.definitions.extend(other.definitions.into_iter().map(|definition| Definition {
            lines: definition.lines.start + shift..definition.lines.end + shift,
            ..definition
        }));
    }
}

impl fmt::Display for Listing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.lines.iter().try_for_each(|line| writeln!(f, "{}", line.text))
    }
}
