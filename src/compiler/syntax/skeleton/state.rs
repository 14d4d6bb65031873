//! What must be remembered about earlier tokens to spell the next one.

/// The inside of a pair of brackets, or of `case` and `=>`.
pub(super) struct Region {
    pub enclosure: Enclosure,
    pub reading: Reading,
    pub head: Head,
    /// Whether a type alone makes a parameter, as in a `using` list.
    pub may_omit_names: bool,
    /// What to write at the end, where that is not the closing token itself.
    pub closer: Option<&'static str>,
    pub after_close: After,
    /// How many `do` await their `while`.
    pub open_loops: usize,
    /// How many `if` the current statement has. tree-sitter takes quadratic time over a chain of them.
    pub branches: usize,
    /// The `=>` that ends the parameters at the start of the current statement, and how to spell it.
    pub header_arrow: Option<(usize, &'static str)>,
}

impl Region {
    pub(super) fn new(enclosure: Enclosure, reading: Reading) -> Self {
        let (head, after_close) = (Head::Other, After::Operand);
        Self {
            enclosure,
            reading,
            head,
            may_omit_names: false,
            closer: None,
            after_close,
            open_loops: 0,
            branches: 0,
            header_arrow: None,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Enclosure {
    File,
    Block,
    Enumerators { has_braces: bool },
    Case,
    Types,
    List,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reading {
    Code,
    Pattern,
    /// The `T` of the pattern `x: T`.
    PatternType,
}

/// Which part of a statement we are in, where that changes the meaning of a token or a line break.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Head {
    /// Annotations and modifiers.
    Prefix,
    /// From `def` or `class` to the end of the parameters.
    Signature,
    /// From `trait`, `object` or `package` to the end of the name, or a method's result type.
    Declaration,
    Parents,
    Import,
    Other,
}

/// What the previous token leaves us expecting.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum After {
    /// A statement, or an element of a list, begins.
    Start,
    Keyword,
    /// An `if`, `while` or `for` whose body follows its brackets, unlike a guard or the end of a `do` loop.
    Control,
    /// The brackets of `if`, `while` or `for`.
    Condition,
    Operator,
    Operand,
    /// An operand that takes no arguments: a block or a class body.
    Body,
}
