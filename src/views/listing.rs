//! What every view is made of: lines that know where they came from.

use std::fmt;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Listing {
    pub lines: Vec<Line>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Line {
    /// With its indentation, without a line break.
    pub text: String,
    /// The line of the compiled source that this came from, counted from 1.
    pub source_line: Option<u32>,
}

impl fmt::Display for Listing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.lines.iter().try_for_each(|line| writeln!(f, "{}", line.text))
    }
}
