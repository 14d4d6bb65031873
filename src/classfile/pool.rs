//! The constant pool (JVMS §4.4), and the symbolic values that its indices stand for.

use std::borrow::Cow;

use super::bytes::Bytes;
use super::{Error, Result, corrupt};

/// What `ldc` loads, a field is initialised to, or a bootstrap method is passed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Constant<'a> {
    Int(i32),
    Long(i64),
    Float(f32),
    Double(f64),
    String(&'a str),
    /// A string with an unpaired surrogate, which no `str` can hold, in the class file's modified UTF-8.
    IllFormedString(&'a [u8]),
    /// An internal name, or an array's descriptor.
    Class(&'a str),
    MethodType(&'a str),
    MethodHandle(MethodHandle<'a>),
    Dynamic(Dynamic<'a>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MemberRef<'a> {
    /// An internal name, or an array's descriptor.
    pub owner: &'a str,
    pub name: &'a str,
    pub descriptor: &'a str,
    /// Whether this is a method of an interface.
    pub is_interface: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MethodHandle<'a> {
    /// The reference kind, from 1 to 9 (JVMS §5.4.3.5).
    pub kind: u8,
    pub member: MemberRef<'a>,
}

/// A call site or a constant that a bootstrap method computes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Dynamic<'a> {
    /// An index into the class's `BootstrapMethods`.
    pub bootstrap: u16,
    pub name: &'a str,
    pub descriptor: &'a str,
}

impl Constant<'_> {
    /// The UTF-16 code units of either kind of string.
    pub fn utf16(&self) -> Option<Vec<u16>> {
        match self {
            Constant::String(text) => Some(text.encode_utf16().collect()),
            Constant::IllFormedString(bytes) => Some(code_units(bytes)),
            _ => None,
        }
    }
}

/// Modified UTF-8 encodes each code unit by itself, in one to three bytes.
fn code_units(bytes: &[u8]) -> Vec<u16> {
    let units = bytes.chunk_by(|_, next| next & 0xC0 == 0x80).map(|unit| {
        let lead = unit[0] & if unit.len() == 1 { 0x7F } else { 0x1F };
        unit[1..].iter().fold(u16::from(lead), |bits, next| bits << 6 | u16::from(next & 0x3F))
    });
    units.collect()
}

impl MethodHandle<'_> {
    pub const INVOKE_VIRTUAL: u8 = 5;
    pub const INVOKE_STATIC: u8 = 6;
    pub const INVOKE_SPECIAL: u8 = 7;
    pub const INVOKE_INTERFACE: u8 = 9;
    pub const NEW_INVOKE_SPECIAL: u8 = 8;

    const KINDS: [&'static str; 9] = [
        "REF_getField",
        "REF_getStatic",
        "REF_putField",
        "REF_putStatic",
        "REF_invokeVirtual",
        "REF_invokeStatic",
        "REF_invokeSpecial",
        "REF_newInvokeSpecial",
        "REF_invokeInterface",
    ];

    pub fn kind_name(&self) -> &'static str {
        Self::KINDS[usize::from(self.kind) - 1]
    }
}

enum Entry<'a> {
    Text(Cow<'a, str>),
    IllFormedText(&'a [u8]),
    Number(Constant<'static>),
    Class(u16),
    String(u16),
    Member {
        class: u16,
        name_and_type: u16,
        is_interface: bool,
    },
    NameAndType(u16, u16),
    MethodHandle(u8, u16),
    MethodType(u16),
    Dynamic(u16, u16),
    /// Index 0, the second half of a `long` or `double`, a module or a package.
    Unusable,
}

pub(super) struct Pool<'a>(Vec<Entry<'a>>);

impl<'a> Pool<'a> {
    pub fn read(bytes: &mut Bytes<'a>) -> Result<Pool<'a>> {
        let count = usize::from(bytes.u16()?);
        let mut entries = Vec::with_capacity(count);
        entries.push(Entry::Unusable);
        while entries.len() < count {
            entries.push(read_entry(bytes)?);
            if let Some(Entry::Number(Constant::Long(_) | Constant::Double(_))) = entries.last() {
                entries.push(Entry::Unusable);
            }
        }
        Ok(Pool(entries))
    }

    fn entry(&self, index: u16) -> &Entry<'a> {
        self.0.get(usize::from(index)).unwrap_or(&Entry::Unusable)
    }

    pub fn text(&self, index: u16) -> Result<&str> {
        match self.entry(index) {
            Entry::Text(text) => Ok(text),
            _ => Err(wrong_entry(index, "text")),
        }
    }

    pub fn class(&self, index: u16) -> Result<&str> {
        match self.entry(index) {
            Entry::Class(name) => self.text(*name),
            _ => Err(wrong_entry(index, "a class")),
        }
    }

    pub fn name_and_type(&self, index: u16) -> Result<(&str, &str)> {
        match self.entry(index) {
            Entry::NameAndType(name, descriptor) => Ok((self.text(*name)?, self.text(*descriptor)?)),
            _ => Err(wrong_entry(index, "a name and type")),
        }
    }

    pub fn member(&self, index: u16) -> Result<MemberRef<'_>> {
        let &Entry::Member { class, name_and_type, is_interface } = self.entry(index) else {
            return Err(wrong_entry(index, "a field or method"));
        };
        let (name, descriptor) = self.name_and_type(name_and_type)?;
        Ok(MemberRef { owner: self.class(class)?, name, descriptor, is_interface })
    }

    pub fn method_handle(&self, index: u16) -> Result<MethodHandle<'_>> {
        match *self.entry(index) {
            Entry::MethodHandle(kind @ 1..=9, member) => Ok(MethodHandle { kind, member: self.member(member)? }),
            _ => Err(wrong_entry(index, "a method handle")),
        }
    }

    pub fn dynamic(&self, index: u16) -> Result<Dynamic<'_>> {
        let &Entry::Dynamic(bootstrap, name_and_type) = self.entry(index) else {
            return Err(wrong_entry(index, "a call site"));
        };
        let (name, descriptor) = self.name_and_type(name_and_type)?;
        Ok(Dynamic { bootstrap, name, descriptor })
    }

    pub fn string(&self, index: u16) -> Result<Constant<'_>> {
        match self.entry(index) {
            Entry::IllFormedText(bytes) => Ok(Constant::IllFormedString(bytes)),
            _ => self.text(index).map(Constant::String),
        }
    }

    pub fn constant(&self, index: u16) -> Result<Constant<'_>> {
        match *self.entry(index) {
            Entry::Number(number) => Ok(number),
            Entry::String(text) => self.string(text),
            Entry::Class(name) => self.text(name).map(Constant::Class),
            Entry::MethodType(descriptor) => self.text(descriptor).map(Constant::MethodType),
            Entry::MethodHandle(..) => self.method_handle(index).map(Constant::MethodHandle),
            Entry::Dynamic(..) => self.dynamic(index).map(Constant::Dynamic),
            _ => Err(wrong_entry(index, "a constant")),
        }
    }
}

/// Looks up an index for which 0 means that there is none.
pub(super) fn optional<T>(index: u16, look_up: impl FnOnce(u16) -> Result<T>) -> Result<Option<T>> {
    (index != 0).then(|| look_up(index)).transpose()
}

fn wrong_entry(index: u16, expected: &str) -> Error {
    Error::Corrupt(format!("entry {index} of the constant pool is not {expected}"))
}

fn read_entry<'a>(bytes: &mut Bytes<'a>) -> Result<Entry<'a>> {
    Ok(match bytes.u8()? {
        1 => {
            let length = bytes.u16()?;
            let encoded = bytes.take(length.into())?;
            cesu8::from_java_cesu8(encoded).map_or(Entry::IllFormedText(encoded), Entry::Text)
        }
        3 => Entry::Number(Constant::Int(bytes.i32()?)),
        4 => Entry::Number(Constant::Float(f32::from_be_bytes(bytes.array()?))),
        5 => Entry::Number(Constant::Long(i64::from_be_bytes(bytes.array()?))),
        6 => Entry::Number(Constant::Double(f64::from_be_bytes(bytes.array()?))),
        7 => Entry::Class(bytes.u16()?),
        8 => Entry::String(bytes.u16()?),
        tag @ 9..=11 => Entry::Member { class: bytes.u16()?, name_and_type: bytes.u16()?, is_interface: tag == 11 },
        12 => Entry::NameAndType(bytes.u16()?, bytes.u16()?),
        15 => Entry::MethodHandle(bytes.u8()?, bytes.u16()?),
        16 => Entry::MethodType(bytes.u16()?),
        17 | 18 => Entry::Dynamic(bytes.u16()?, bytes.u16()?),
        19 | 20 => bytes.u16().map(|_| Entry::Unusable)?,
        tag => return corrupt(format!("the constant pool has the unknown tag {tag}")),
    })
}
