//! A pickle's outline: a version, then numbered entries that refer to each other by number.
//!
//! An entry is a tag, a length and a row of numbers. A number is written seven bits a byte, highest first, with the top
//! bit set on all bytes but the last. `None` always means that the pickle is corrupt.

pub mod tag {
    pub const TERM_NAME: u8 = 1;
    pub const TYPE_NAME: u8 = 2;

    pub const NO_SYMBOL: u8 = 3;
    pub const ABSTRACT_TYPE: u8 = 4;
    pub const ALIAS: u8 = 5;
    pub const CLASS: u8 = 6;
    pub const VALUE: u8 = 8;
    pub const EXTERNAL: u8 = 9;
    pub const EXTERNAL_MODULE_CLASS: u8 = 10;

    pub const NO_TYPE: u8 = 11;
    pub const NO_PREFIX: u8 = 12;
    pub const THIS: u8 = 13;
    pub const SINGLE: u8 = 14;
    pub const CONSTANT: u8 = 15;
    pub const REFERENCE: u8 = 16;
    pub const BOUNDS: u8 = 17;
    pub const REFINED: u8 = 18;
    pub const CLASS_INFO: u8 = 19;
    pub const METHOD: u8 = 20;
    pub const POLY: u8 = 21;
    pub const ANNOTATED: u8 = 42;
    pub const SUPER: u8 = 46;
    pub const EXISTENTIAL: u8 = 48;

    pub const UNIT: u8 = 24;
    pub const BOOLEAN: u8 = 25;
    pub const BYTE: u8 = 26;
    pub const SHORT: u8 = 27;
    pub const CHAR: u8 = 28;
    pub const INT: u8 = 29;
    pub const LONG: u8 = 30;
    pub const FLOAT: u8 = 31;
    pub const DOUBLE: u8 = 32;
    pub const STRING: u8 = 33;
    pub const NULL: u8 = 34;
    pub const CLASS_OF: u8 = 35;
    pub const ENUM: u8 = 36;

    pub const ANNOTATION: u8 = 40;
    pub const CHILDREN: u8 = 41;
    pub const TREE: u8 = 49;
}

const MAJOR_VERSION: u64 = 5;

pub struct Table(Vec<(u8, Row)>);

impl Table {
    pub fn read(bytes: &'static [u8]) -> Option<Self> {
        let mut bytes = Row(bytes);
        let (major_version, _minor_version) = (bytes.number()?, bytes.number()?);
        let count = bytes.index().filter(|&count| major_version == MAJOR_VERSION && count < bytes.0.len())?;
        let mut entries = Vec::with_capacity(count);
        for _ in 0..count {
            let (tag, length) = (*bytes.0.split_off_first()?, bytes.index()?);
            entries.push((tag, Row(bytes.0.split_off(..length)?)));
        }
        Some(Self(entries))
    }

    pub fn entries(&self) -> &[(u8, Row)] {
        &self.0
    }

    pub fn entry(&self, index: usize) -> Option<(u8, Row)> {
        self.0.get(index).copied()
    }

    pub fn tag(&self, index: usize) -> Option<u8> {
        Some(self.entry(index)?.0)
    }

    pub fn text(&self, index: usize) -> Option<&'static str> {
        let (tag::TERM_NAME | tag::TYPE_NAME, Row(bytes)) = self.entry(index)? else { return None };
        str::from_utf8(bytes).ok()
    }
}

/// The unread part of an entry.
#[derive(Clone, Copy)]
pub struct Row(&'static [u8]);

impl Row {
    pub const EMPTY: Self = Self(&[]);

    pub fn number(&mut self) -> Option<u64> {
        let mut number = 0;
        loop {
            let byte = *self.0.split_off_first()?;
            number = number << 7 | u64::from(byte & 0x7F);
            if byte < 0x80 {
                return Some(number);
            }
        }
    }

    pub fn index(&mut self) -> Option<usize> {
        self.number()?.try_into().ok()
    }

    /// All that is left, as indices.
    pub fn indices(mut self) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || self.index())
    }

    /// All that is left, as one signed number of eight bits a byte.
    pub fn signed(self) -> i64 {
        let sign = self.0.first().map_or(0, |&first| i64::from(first.cast_signed()) >> 8);
        self.0.iter().fold(sign, |number, &byte| number << 8 | i64::from(byte))
    }
}
