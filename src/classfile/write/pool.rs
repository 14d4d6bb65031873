//! Builds a constant pool (JVMS §4.4), in the order of first use.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::{Error, Output};
use crate::classfile::{BootstrapMethod, Constant, Dynamic, MemberRef};

pub(super) struct Pool<'a> {
    encoded: Output,
    indices: FxHashMap<Entry<'a>, u16>,
    used: usize,
    has_long_text: bool,
}

/// All but text are a tag and up to eight bytes.
#[derive(PartialEq, Eq, Hash)]
enum Entry<'a> {
    Text(Cow<'a, [u8]>),
    Index(u8, u16),
    Pair(u8, u16, u16),
    Handle(u8, u16),
    Word(u8, [u8; 4]),
    DoubleWord(u8, [u8; 8]),
}

impl<'a> Pool<'a> {
    /// With room for what a class of that many members usually needs.
    pub fn for_members(count: usize) -> Self {
        let entries = 16 + 8 * count;
        let indices = FxHashMap::with_capacity_and_hasher(entries, Default::default());
        Self { encoded: Output(Vec::with_capacity(16 * entries)), indices, used: 0, has_long_text: false }
    }

    pub fn text(&mut self, text: &'a str) -> u16 {
        self.add(Entry::Text(cesu8::to_java_cesu8(text)))
    }

    pub fn class(&mut self, name: &'a str) -> u16 {
        self.named(7, name)
    }

    pub fn name_and_type(&mut self, name: &'a str, descriptor: &'a str) -> u16 {
        let entry = Entry::Pair(12, self.text(name), self.text(descriptor));
        self.add(entry)
    }

    pub fn member(&mut self, member: MemberRef<'a>) -> u16 {
        let tag = if member.descriptor.starts_with('(') { 10 + u8::from(member.is_interface) } else { 9 };
        let entry = Entry::Pair(tag, self.class(member.owner), self.name_and_type(member.name, member.descriptor));
        self.add(entry)
    }

    pub fn dynamic(&mut self, site: Dynamic<'a>) -> u16 {
        let tag = if site.descriptor.starts_with('(') { 18 } else { 17 };
        let entry = Entry::Pair(tag, site.bootstrap, self.name_and_type(site.name, site.descriptor));
        self.add(entry)
    }

    /// Writes a row of `BootstrapMethods`.
    pub fn bootstrap(&mut self, out: &mut Output, bootstrap: &BootstrapMethod<'a>) {
        let arguments: Vec<u16> = bootstrap.arguments.iter().map(|&argument| self.constant(argument)).collect();
        out.u16(self.constant(Constant::MethodHandle(bootstrap.method)));
        out.table(&arguments, |out, &argument| out.u16(argument));
    }

    pub fn constant(&mut self, constant: Constant<'a>) -> u16 {
        let entry = match constant {
            Constant::Int(value) => Entry::Word(3, value.to_be_bytes()),
            Constant::Float(value) => Entry::Word(4, value.to_be_bytes()),
            Constant::Long(value) => Entry::DoubleWord(5, value.to_be_bytes()),
            Constant::Double(value) => Entry::DoubleWord(6, value.to_be_bytes()),
            Constant::IllFormedString(bytes) => Entry::Index(8, self.add(Entry::Text(bytes.into()))),
            Constant::MethodHandle(handle) => Entry::Handle(handle.kind, self.member(handle.member)),
            Constant::String(text) => return self.named(8, text),
            Constant::Class(name) => return self.class(name),
            Constant::MethodType(descriptor) => return self.named(16, descriptor),
            Constant::Dynamic(site) => return self.dynamic(site),
        };
        self.add(entry)
    }

    /// Limits are checked here, once, so that adding an entry cannot fail.
    pub fn finish(mut self, out: &mut Output) -> Result<(), Error> {
        if self.has_long_text {
            return Err(Error::TextTooLong);
        }
        out.u16(u16::try_from(self.used + 1).map_err(|_| Error::TooManyConstants)?);
        out.0.append(&mut self.encoded.0);
        Ok(())
    }

    fn named(&mut self, tag: u8, text: &'a str) -> u16 {
        let entry = Entry::Index(tag, self.text(text));
        self.add(entry)
    }

    fn add(&mut self, entry: Entry<'a>) -> u16 {
        *self.indices.entry(entry).or_insert_with_key(|entry| {
            let index = (self.used + 1) as u16;
            self.used += if matches!(entry, Entry::DoubleWord(..)) { 2 } else { 1 };
            self.has_long_text |= matches!(entry, Entry::Text(bytes) if bytes.len() > usize::from(u16::MAX));
            entry.encode(&mut self.encoded);
            index
        })
    }
}

impl Entry<'_> {
    fn encode(&self, out: &mut Output) {
        match *self {
            Entry::Text(ref bytes) => {
                out.u8(1);
                out.u16(bytes.len() as u16);
                out.0.extend_from_slice(bytes);
            }
            Entry::Index(tag, index) => {
                out.u8(tag);
                out.u16(index);
            }
            Entry::Pair(tag, first, second) => {
                out.u8(tag);
                out.u16(first);
                out.u16(second);
            }
            Entry::Handle(kind, member) => {
                out.0.extend([15, kind]);
                out.u16(member);
            }
            Entry::Word(tag, bytes) => out.0.extend([tag].into_iter().chain(bytes)),
            Entry::DoubleWord(tag, bytes) => out.0.extend([tag].into_iter().chain(bytes)),
        }
    }
}
