//! Rewrites Scala 3's tokens in the older notation, with braces and parentheses, so that one parser reads both.
//!
//! ```text
//! def sign(n: Int) =             def sign(n: Int) = {
//!   if n < 0 then -1 else 1        if (n < 0) -1 else 1
//! end sign                       }
//! ```
//!
//! The rules are those of "Optional Braces" in the Scala 3 reference. A token that is added takes up no text.

mod control;
mod end_markers;
mod givens;
mod indentation;
mod keywords;

use rustc_hash::FxHashMap;

use super::token::{Gap, Kind, Token};
use super::{MAX_NESTING, syntax_error, too_deep};
use crate::compiler::diagnostic::Result;
use crate::compiler::{Diagnostic, Span};

pub fn with_braces<'a>(text: &'a str, mut tokens: Vec<Token<'a>>) -> Result<Vec<Token<'a>>> {
    keywords::recognise(&mut tokens)?;
    let mut file = Region::new(Delimiter::File);
    file.width = Some(indentation::width_at(text, &tokens[0]));
    let mut layout = Layout {
        text,
        tokens: &tokens,
        index: 0,
        out: Vec::new(),
        region: file,
        outer: Vec::new(),
        gap: Gap::SameLine,
        may_indent: false,
        guard: None,
        enumerators_end: None,
        margins: FxHashMap::default(),
    };
    while layout.token().kind != Kind::EndOfFile {
        layout.step()?;
        if layout.outer.len() > MAX_NESTING {
            return Err(too_deep(layout.token().span));
        }
        layout.index += 1;
    }
    layout.close_unwritten()?;
    layout.copy();
    Ok(paired(layout.out))
}

#[derive(Clone, Copy, PartialEq)]
enum Delimiter {
    File,
    Braces,
    /// Parentheses, square brackets or an interpolated string.
    Parentheses,
    /// Ends at a line that is indented less.
    Indentation,
    /// Like `Indentation`, where braces would be wrong: in a type, or after a self type.
    SilentIndentation,
    /// Cases that are indented no further than their `match`.
    FlushCases,
    /// The rest of a line with all that is indented under it, as after `extension (x: T)` or `catch`.
    RestOfLine,
    /// From `if` to `then`, or from `while` to `do`.
    Condition,
    /// From `for` to `do` or `yield`.
    Enumerators,
}

/// The part of a statement that is being read.
#[derive(Clone, Copy, PartialEq)]
enum Part {
    Expression,
    /// A `def` or a `val` up to its `=`, or a parameter.
    Signature,
    /// A class, a trait or an object up to its body.
    Template,
    Enum,
    Extension,
    Type,
    Import,
    /// From `case` to `=>`.
    Pattern,
}

struct Region {
    delimiter: Delimiter,
    /// The indentation of its statements, once a line has begun in it.
    width: Option<usize>,
    /// The indentations of the lines that have continued its statements.
    deeper_widths: Vec<usize>,
    part: Part,
    /// The part that each statement or element begins in.
    first_part: Part,
    /// What it is the body of.
    body_of: Part,
    /// Where it begins in the output.
    start: usize,
    holds_enumerators: bool,
    /// Whether an indented block may follow it, as after `if (…)`.
    precedes_body: bool,
    /// Whether it has an `if` or a `try` of its own, to which an `else`, a `catch` or a `finally` could belong.
    has_branches: bool,
    /// After `extends`, parentheses hold arguments and not parameters.
    is_in_parents: bool,
}

impl Region {
    fn new(delimiter: Delimiter) -> Self {
        let (part, first_part, body_of) = (Part::Expression, Part::Expression, Part::Expression);
        let holds_enumerators = delimiter == Delimiter::Enumerators;
        Self {
            delimiter,
            width: None,
            deeper_widths: Vec::new(),
            part,
            first_part,
            body_of,
            start: 0,
            holds_enumerators,
            precedes_body: false,
            has_branches: false,
            is_in_parents: false,
        }
    }

    /// Whether it ends by indentation, and not at a token.
    fn is_indented(&self) -> bool {
        use Delimiter::{FlushCases, Indentation, RestOfLine, SilentIndentation};
        matches!(self.delimiter, Indentation | SilentIndentation | FlushCases | RestOfLine)
    }
}

struct Layout<'a, 't> {
    text: &'a str,
    tokens: &'t [Token<'a>],
    index: usize,
    out: Vec<Token<'a>>,
    region: Region,
    outer: Vec<Region>,
    /// Whether an indented block may begin after the previous token.
    may_indent: bool,
    /// What the line break before the current token counts as.
    gap: Gap,
    /// The length of the output just after the last `if` of a guard.
    guard: Option<usize>,
    /// The length of the output just after the last brackets of a `for`.
    enumerators_end: Option<usize>,
    /// For each width, the tabs and spaces before the latest line that has it.
    margins: FxHashMap<usize, &'a str>,
}

impl<'a, 't> Layout<'a, 't> {
    fn token(&self) -> &'t Token<'a> {
        &self.tokens[self.index]
    }

    fn next(&self) -> &'t Token<'a> {
        &self.tokens[self.index + 1]
    }

    /// The last token that has been written, or at first the end of the file.
    fn previous(&self) -> &Token<'a> {
        self.out.last().unwrap_or(&self.tokens[self.tokens.len() - 1])
    }

    fn copy(&mut self) {
        self.copy_as(self.token().kind, self.token().text);
    }

    fn copy_as(&mut self, kind: Kind, text: &'a str) {
        let gap = std::mem::replace(&mut self.gap, Gap::SameLine);
        self.out.push(Token { kind, text, gap, ..*self.token() });
    }

    fn add(&mut self, word: &'static str) {
        self.add_token(Kind::Reserved, word);
    }

    /// It stands at the end of the previous token.
    fn add_token(&mut self, kind: Kind, text: &'static str) {
        let Span { file, end, .. } = self.out.last().unwrap_or(self.token()).span;
        let span = Span { file, start: end, end, point: end };
        self.out.push(Token { kind, text, span, gap: Gap::SameLine, partner: 0 });
    }

    fn enter(&mut self, mut region: Region) {
        region.start = self.out.len();
        region.part = region.first_part;
        self.outer.push(std::mem::replace(&mut self.region, region));
    }

    fn leave(&mut self) -> Region {
        let outer = self.outer.pop().unwrap_or_else(|| Region::new(Delimiter::File));
        std::mem::replace(&mut self.region, outer)
    }

    fn step(&mut self) -> Result<()> {
        self.gap = if self.token().gap == Gap::SameLine { Gap::SameLine } else { self.begin_line()? };
        self.may_indent = false;
        if self.is_end_marker() {
            self.check_end_marker()?;
            self.end_marker();
            return Ok(());
        }
        if self.region.part == Part::Extension && !self.token().is_opener() {
            self.open_body(Delimiter::RestOfLine, self.current_width());
        }
        // `inline if` and `inline x match` parse without the `inline`. The file lists their places.
        self.index += usize::from(marks_inline_choice(self.tokens, self.index));
        self.translate()
    }

    fn translate(&mut self) -> Result<()> {
        let token = self.token();
        match token.reserved() {
            _ if token.is_opener() => self.open(),
            _ if token.is_closer() => self.close()?,
            "extends" if self.next().is("{") => return Err(syntax_error(token.span, "`extends` needs a parent")),
            "," | "with" if self.region.is_in_parents && self.mixes_separators() => {
                return Err(syntax_error(token.span, "parents are separated by commas or by `with`, but not by both"));
            }
            ":" if matches!(self.written_before().reserved(), "then" | "else" | "do" | "yield") => {
                return Err(syntax_error(token.span, "no colon follows this keyword"));
            }
            "," => self.comma(),
            ";" if self.region.delimiter == Delimiter::RestOfLine => {
                self.outdent();
                self.word();
            }
            ":" => self.colon(),
            "case" => self.case(),
            "given" if self.region.part != Part::Import => self.given()?,
            "if" | "while" | "for" => self.control(),
            "then" | "do" | "yield" => self.end_of_head()?,
            "else" | "catch" | "finally" => self.further_branch(),
            "match" if self.region.part == Part::Type => return Err(self.unsupported("match types")),
            "" if self.region.part == Part::Import && token.is_plain("*") => self.copy_as(Kind::Reserved, "_"),
            "" if self.is_contextual_keyword() => self.copy_as(Kind::Reserved, token.text),
            _ => self.word(),
        }
        Ok(())
    }

    fn is_contextual_keyword(&self) -> bool {
        let (token, part) = (self.token(), self.region.part);
        token.is_plain("derives") && matches!(part, Part::Template | Part::Enum)
            || token.is_plain("as") && !self.previous().is(".") && part == Part::Import
    }

    fn unsupported(&self, construct: &str) -> Diagnostic {
        Diagnostic::unsupported(self.token().span, construct)
    }

    fn word(&mut self) {
        let (word, part) = (self.token().reserved(), self.region.part);
        self.region.part = match word {
            ";" => self.region.first_part,
            "def" | "val" | "var" => Part::Signature,
            "class" | "trait" | "object" | "package" => Part::Template,
            "enum" => Part::Enum,
            "import" | "export" => Part::Import,
            "extension" => Part::Extension,
            "type" if !self.previous().is(".") => Part::Type,
            "=" if part != Part::Type => Part::Expression,
            "=>" | "<-" if part == Part::Pattern => Part::Expression,
            _ => part,
        };
        self.region.has_branches |= word == "try";
        self.region.is_in_parents = word == "extends" || self.region.is_in_parents && self.region.part == part;
        self.may_indent = matches!(word, "=" | "=>" | "?=>" | "<-" | "match" | "return" | "throw" | "try");
        self.copy();
    }

    fn open(&mut self) {
        let (token, part) = (self.token(), self.region.part);
        let mut region = Region::new(if token.is("{") { Delimiter::Braces } else { Delimiter::Parentheses });
        let keyword = self.previous().reserved();
        region.holds_enumerators = keyword == "for";
        region.precedes_body = matches!(keyword, "if" | "while" | "for") && !self.is_in_guard();
        if token.is("{") && matches!(part, Part::Template | Part::Enum | Part::Extension) {
            (region.body_of, self.region.part) = (part, Part::Expression);
        } else if token.is("[") || part == Part::Type && token.is("(") {
            region.first_part = Part::Type;
        } else if token.is("{") && part == Part::Import {
            region.first_part = part;
        } else if token.is("(") && part != Part::Expression && !self.region.is_in_parents {
            region.first_part = if part == Part::Pattern { part } else { Part::Signature };
        }
        self.copy();
        self.enter(region);
    }

    fn close(&mut self) -> Result<()> {
        self.close_unwritten()?;
        self.copy();
        let closed = self.leave();
        self.enumerators_end = closed.holds_enumerators.then_some(self.out.len());
        self.may_indent = closed.precedes_body || self.region.part == Part::Extension && self.token().is(")");
        Ok(())
    }

    /// Ends all regions up to the nearest real bracket.
    fn close_unwritten(&mut self) -> Result<()> {
        while self.region.is_indented() {
            self.outdent();
        }
        match self.region.delimiter {
            Delimiter::Condition => Err(syntax_error(self.token().span, "expected `then` or `do` after the condition")),
            Delimiter::Enumerators => Err(syntax_error(self.token().span, "expected `do` or `yield`")),
            _ => Ok(()),
        }
    }

    /// Whether the other of `,` and `with` stands between here and `extends`.
    fn mixes_separators(&self) -> bool {
        let ends_search =
            |token: &&Token| matches!(token.reserved(), "extends" | "," | "with") || token.is_plain("derives");
        let found = backwards(self.tokens, self.index).skip(1).map(|at| &self.tokens[at]).find(ends_search);
        found.is_some_and(|other| matches!(other.reserved(), "," | "with") && other.text != self.token().text)
    }

    fn comma(&mut self) {
        let enclosing =
            std::iter::once(&self.region).chain(self.outer.iter().rev()).find(|region| !region.is_indented());
        if enclosing.is_some_and(|region| region.delimiter == Delimiter::Parentheses) {
            while self.region.is_indented() {
                self.outdent();
            }
            self.region.part = self.region.first_part;
        }
        let previous_word = self.out.iter().rev().nth(1).filter(|word| word.is("enum case")).copied();
        match previous_word {
            Some(keyword) => {
                self.add(";");
                self.out.push(Token { span: self.token().span, gap: Gap::SameLine, ..keyword });
            }
            None => self.copy(),
        }
    }

    fn case(&mut self) {
        let defines_class = matches!(self.next().reserved(), "class" | "object");
        if !defines_class && self.region.body_of == Part::Enum {
            self.copy_as(Kind::Reserved, "enum case");
            self.region.is_in_parents = false;
            self.region.part = Part::Template;
            return;
        }
        if self.previous().is("catch") {
            self.open_body(Delimiter::RestOfLine, self.current_width());
        }
        self.region.part = Part::Pattern;
        self.copy();
    }
}

fn paired(mut tokens: Vec<Token>) -> Vec<Token> {
    let mut open = Vec::new();
    for index in 0..tokens.len() {
        let opener = tokens[index].is_closer().then(|| open.pop()).flatten().unwrap_or(index);
        (tokens[index].partner, tokens[opener].partner) = (opener, index);
        open.extend(tokens[index].is_opener().then_some(index));
    }
    tokens
}

/// Whether the token at `index` is the `inline` of an `inline if` or an `inline match`.
pub fn marks_inline_choice(tokens: &[Token], index: usize) -> bool {
    let (word, rest) = (&tokens[index], &tokens[index + 1..]);
    if !word.is_plain("inline") || rest[0].gap != Gap::SameLine || rest[0].span.start == word.span.end {
        return false;
    }
    let after = |&at: &usize| Some(if tokens.get(at)?.is_opener() { tokens[at].partner + 1 } else { at + 1 });
    let is_operand = |token: &&Token| {
        token.gap == Gap::SameLine && !matches!(token.reserved(), ":" | "=" | "," | ")" | "def" | "val")
    };
    let mut operands =
        std::iter::successors(Some(index + 1), after).map_while(|at| tokens.get(at)).take_while(is_operand);
    rest[0].is("if") || !rest[0].is("match") && !rest[0].is(".") && operands.any(|token| token.is("match"))
}

/// The places from `index` back to the first token, where a pair of brackets counts as its closer alone.
fn backwards(tokens: &[Token], index: usize) -> impl Iterator<Item = usize> {
    let step = |&at: &usize| (if tokens[at].is_closer() { tokens[at].partner } else { at }).checked_sub(1);
    std::iter::successors(Some(index), step)
}
