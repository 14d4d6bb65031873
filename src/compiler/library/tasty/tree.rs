//! The trees of a TASTy file, read where they lie. `None` always means that the file is corrupt.
//!
//! A tree's tag tells its layout: nothing more; a number; a tree; a number and a tree; or a length and then its parts.
//! Trees refer to each other by address.

use std::ops::Range;

#[rustfmt::skip]
pub mod tag {
    pub const UNIT: u8 = 2;             pub const FALSE: u8 = 3;            pub const TRUE: u8 = 4;
    pub const NULL: u8 = 5;             pub const PRIVATE: u8 = 6;          pub const LAZY: u8 = 14;
    pub const INLINE: u8 = 17;          pub const OBJECT: u8 = 19;          pub const COVARIANT: u8 = 28;
    pub const CONTRAVARIANT: u8 = 29;   pub const PARAM_SETTER: u8 = 38;    pub const INVISIBLE: u8 = 44;
    pub const EMPTY_CLAUSE: u8 = 45;    pub const SPLIT_CLAUSE: u8 = 46;

    pub const SHARED_TERM: u8 = 60;     pub const SHARED_TYPE: u8 = 61;     pub const TERM_DIRECT: u8 = 62;
    pub const TYPE_DIRECT: u8 = 63;     pub const TERM_PACKAGE: u8 = 64;    pub const TYPE_PACKAGE: u8 = 65;
    pub const RECURSIVE_THIS: u8 = 66;  pub const BYTE: u8 = 67;            pub const SHORT: u8 = 68;
    pub const CHAR: u8 = 69;            pub const INT: u8 = 70;             pub const LONG: u8 = 71;
    pub const FLOAT: u8 = 72;           pub const DOUBLE: u8 = 73;          pub const STRING: u8 = 74;
    pub const RENAMED: u8 = 76;

    pub const THIS: u8 = 90;            pub const QUALIFIED_THIS: u8 = 91;  pub const CLASS_OF: u8 = 92;
    pub const BY_NAME: u8 = 93;         pub const BY_NAME_TREE: u8 = 94;    pub const NEW: u8 = 95;
    pub const PRIVATE_IN: u8 = 98;      pub const PROTECTED_IN: u8 = 99;    pub const RECURSIVE: u8 = 100;
    pub const SINGLETON_TREE: u8 = 101;

    pub const IDENT: u8 = 110;          pub const TYPE_IDENT: u8 = 111;     pub const SELECT: u8 = 112;
    pub const TYPE_SELECT: u8 = 113;    pub const TERM_SYMBOL: u8 = 114;    pub const TERM_NAMED: u8 = 115;
    pub const TYPE_SYMBOL: u8 = 116;    pub const TYPE_NAMED: u8 = 117;     pub const SELF: u8 = 118;
    pub const NAMED_ARGUMENT: u8 = 119;

    pub const PACKAGE: u8 = 128;        pub const VAL: u8 = 129;            pub const DEF: u8 = 130;
    pub const TYPE: u8 = 131;           pub const IMPORT: u8 = 132;         pub const TYPE_PARAM: u8 = 133;
    pub const PARAM: u8 = 134;          pub const APPLY: u8 = 136;          pub const TYPE_APPLY: u8 = 137;
    pub const TYPED: u8 = 138;          pub const BLOCK: u8 = 140;          pub const RETURN: u8 = 144;
    pub const SELECT_OUTER: u8 = 148;   pub const REPEATED: u8 = 149;       pub const BIND: u8 = 150;
    pub const ANNOTATED: u8 = 153;      pub const ANNOTATED_TREE: u8 = 154; pub const TEMPLATE: u8 = 156;
    pub const SUPER_TYPE: u8 = 158;     pub const REFINED: u8 = 159;        pub const REFINED_TREE: u8 = 160;
    pub const APPLIED: u8 = 161;        pub const APPLIED_TREE: u8 = 162;   pub const BOUNDS: u8 = 163;
    pub const BOUNDS_TREE: u8 = 164;    pub const AND: u8 = 165;            pub const OR: u8 = 167;
    pub const POLY: u8 = 169;           pub const LAMBDA: u8 = 170;         pub const LAMBDA_TREE: u8 = 171;
    pub const BOUND_PARAM: u8 = 172;    pub const ANNOTATION: u8 = 173;     pub const TERM_IN: u8 = 174;
    pub const TYPE_IN: u8 = 175;        pub const SELECT_IN: u8 = 176;      pub const EXPORT: u8 = 177;
    pub const METHOD: u8 = 180;         pub const MATCH_TYPE: u8 = 190;     pub const MATCH_TREE: u8 = 191;
    pub const FLEXIBLE: u8 = 193;       pub const INLINED: u8 = 147;       pub const HOLE: u8 = 255;
    pub const ASSIGN: u8 = 139;         pub const IF: u8 = 141;             pub const CLOSURE: u8 = 142;
    pub const WHILE: u8 = 145;          pub const CASE: u8 = 155;           pub const THROW: u8 = 96;
}

/// The unread part of a section.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    section: &'a [u8],
    at: usize,
    end: usize,
}

#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub tag: u8,
    pub address: usize,
    /// A name, an address or a constant, if the tree starts with one.
    pub number: i64,
    pub rest: Cursor<'a>,
}

impl<'a> Cursor<'a> {
    pub fn new(section: &'a [u8]) -> Self {
        Self { section, at: 0, end: section.len() }
    }

    pub fn range(self) -> Range<usize> {
        self.at..self.end
    }

    pub fn bytes(self) -> &'a [u8] {
        &self.section[self.range()]
    }

    pub fn byte(&mut self) -> Option<u8> {
        self.split(1).map(|byte| byte.bytes()[0])
    }

    pub fn split(&mut self, length: usize) -> Option<Self> {
        let taken = Self { end: self.at.checked_add(length).filter(|&end| end <= self.end)?, ..*self };
        self.at = taken.end;
        Some(taken)
    }

    /// Seven bits a byte, highest first, with the top bit set on the last.
    fn digits(&mut self, mut number: i64) -> Option<i64> {
        loop {
            let byte = self.byte()?;
            number = number << 7 | i64::from(byte & 0x7F);
            if byte >= 0x80 {
                return Some(number);
            }
        }
    }

    pub fn natural(&mut self) -> Option<usize> {
        self.digits(0)?.try_into().ok()
    }

    pub fn signed(&mut self) -> Option<i64> {
        self.digits(-i64::from(self.bytes().first()? >> 6 & 1))
    }

    /// What follows its length.
    pub fn block(&mut self) -> Option<Self> {
        let length = self.natural()?;
        self.split(length)
    }

    /// The tree at an address of this section.
    pub fn node_at(self, address: usize) -> Option<Node<'a>> {
        Self { at: address, end: self.section.len(), ..self }.next()
    }

    fn skip_tree(&mut self) -> Option<()> {
        loop {
            match self.byte()? {
                ..60 => return Some(()),
                60..90 => return self.digits(0).map(drop),
                90..110 => {}
                110..128 => _ = self.digits(0)?,
                128.. => return self.block().map(drop),
            }
        }
    }
}

impl<'a> Iterator for Cursor<'a> {
    type Item = Node<'a>;

    fn next(&mut self) -> Option<Node<'a>> {
        let mut rest = *self;
        self.skip_tree()?;
        rest.end = self.at;
        let (address, tag) = (rest.at, rest.byte()?);
        if tag >= tag::PACKAGE {
            rest = rest.block()?;
        }
        let number = match tag {
            tag::BYTE | tag::SHORT | tag::INT..=tag::DOUBLE => rest.signed()?,
            _ if starts_with_name(tag) || starts_with_address(tag) => rest.digits(0)?,
            60..90 | tag::SELECT_OUTER | tag::HOLE => rest.digits(0)?,
            _ => 0,
        };
        Some(Node { tag, address, number, rest })
    }
}

pub fn starts_with_name(tag: u8) -> bool {
    use tag::*;
    matches!(tag, TERM_PACKAGE | TYPE_PACKAGE | STRING..=RENAMED | IDENT..=TYPE_SELECT | TERM_NAMED)
        || matches!(tag, TYPE_NAMED..=NAMED_ARGUMENT | VAL..=TYPE | TYPE_PARAM | PARAM | BIND | REFINED)
        || matches!(tag, TERM_IN..=SELECT_IN)
}

pub fn starts_with_address(tag: u8) -> bool {
    use tag::*;
    matches!(tag, SHARED_TERM..=TYPE_DIRECT | RECURSIVE_THIS | TERM_SYMBOL | TYPE_SYMBOL | RETURN | BOUND_PARAM)
}

/// A parameter's type, and the index of its name.
type Parameter<'a> = (Node<'a>, usize);

impl<'a> Node<'a> {
    pub fn index(self) -> usize {
        self.number as usize
    }

    pub fn first(self) -> Option<Self> {
        self.parts().next()
    }

    /// The trees inside, without any modifiers.
    pub fn parts(self) -> impl Iterator<Item = Self> + Clone {
        self.rest.take_while(|part| !part.is_modifier())
    }

    pub fn modifiers(self) -> impl Iterator<Item = Self> {
        self.rest.filter(|part| part.is_modifier())
    }

    pub fn has(self, modifier: u8) -> bool {
        self.rest.into_iter().any(|part| part.tag == modifier)
    }

    fn is_modifier(self) -> bool {
        matches!(self.tag, tag::PRIVATE..60 | tag::PRIVATE_IN | tag::PROTECTED_IN | tag::ANNOTATION)
            && !self.is_parameter()
    }

    /// A parameter, or the mark of an empty or a new parameter list.
    pub fn is_parameter(self) -> bool {
        matches!(self.tag, tag::TYPE_PARAM | tag::PARAM | tag::EMPTY_CLAUSE | tag::SPLIT_CLAUSE)
    }

    /// The type of a `val` or the result of a `def`, and then its body if it has one.
    pub fn type_and_body(self) -> impl Iterator<Item = Self> {
        self.parts().filter(|part| !part.is_parameter())
    }

    /// The result of a method type or a type lambda, its parameters, and the modifiers.
    pub fn signature(self) -> Option<(Self, Vec<Parameter<'a>>, Cursor<'a>)> {
        let (mut rest, mut params) = (self.rest, Vec::new());
        let result = rest.next()?;
        while rest.clone().next().is_some_and(|next| !next.is_modifier()) {
            params.push((rest.next()?, rest.natural()?));
        }
        Some((result, params, rest))
    }

    /// A link to an earlier tree stands for that tree.
    pub fn unshared(mut self) -> Option<Self> {
        while matches!(self.tag, tag::SHARED_TERM | tag::SHARED_TYPE) {
            self = self.rest.node_at(self.index()).filter(|earlier| earlier.address < self.address)?;
        }
        Some(self)
    }
}
