//! The outline of a class file: its header, fields and methods (JVMS §4.1, §4.5, §4.6).

use super::attributes::Attributes;
use super::bytes::Bytes;
use super::pool::{Pool, optional};
use super::{Code, Error, Result, corrupt};

bitflags::bitflags! {
    /// Access flags. Some bits mean one thing on a class, another on a field and a third on a method.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Access: u16 {
        const PUBLIC = 0x0001;
        const PRIVATE = 0x0002;
        const PROTECTED = 0x0004;
        const STATIC = 0x0008;
        const FINAL = 0x0010;
        const SUPER = 0x0020;
        const SYNCHRONIZED = 0x0020;
        const VOLATILE = 0x0040;
        const BRIDGE = 0x0040;
        const TRANSIENT = 0x0080;
        const VARARGS = 0x0080;
        const NATIVE = 0x0100;
        const INTERFACE = 0x0200;
        const ABSTRACT = 0x0400;
        const STRICT = 0x0800;
        const SYNTHETIC = 0x1000;
        const ANNOTATION = 0x2000;
        const ENUM = 0x4000;
        const MODULE = 0x8000;
    }
}

pub struct ClassFile<'a> {
    pub major_version: u16,
    pub access: Access,
    pool: Pool<'a>,
    this_class: u16,
    super_class: u16,
    interfaces: Vec<u16>,
    fields: Vec<RawMember<'a>>,
    methods: Vec<RawMember<'a>>,
    attributes: &'a [u8],
}

/// A field or a method.
#[derive(Clone, Copy)]
pub struct Member<'a> {
    pub access: Access,
    pub name: &'a str,
    pub descriptor: &'a str,
    pub attributes: Attributes<'a>,
}

struct RawMember<'a> {
    access: Access,
    name: u16,
    descriptor: u16,
    attributes: &'a [u8],
}

const CHECKED: &str = "parsing checked this index";

impl<'a> ClassFile<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<ClassFile<'a>> {
        let bytes = &mut Bytes(bytes);
        if bytes.array().ok() != Some([0xCA, 0xFE, 0xBA, 0xBE]) {
            return Err(Error::NotAClassFile);
        }
        let (_minor_version, major_version) = (bytes.u16()?, bytes.u16()?);
        let pool = Pool::read(bytes)?;
        let class = ClassFile {
            major_version,
            access: Access::from_bits_retain(bytes.u16()?),
            this_class: bytes.u16()?,
            super_class: bytes.u16()?,
            interfaces: bytes.table(Bytes::u16)?,
            fields: bytes.table(|bytes| RawMember::read(bytes, &pool))?,
            methods: bytes.table(|bytes| RawMember::read(bytes, &pool))?,
            attributes: Attributes::skip(bytes, &pool)?,
            pool,
        };
        optional(class.super_class, |index| class.pool.class(index))?;
        for &index in class.interfaces.iter().chain([&class.this_class]) {
            class.pool.class(index)?;
        }
        if !bytes.0.is_empty() {
            return corrupt("there are bytes after its end");
        }
        Ok(class)
    }

    /// The internal name, such as `scala/Option`.
    pub fn name(&self) -> &str {
        self.pool.class(self.this_class).expect(CHECKED)
    }

    /// Only `java/lang/Object` has none.
    pub fn super_name(&self) -> Option<&str> {
        optional(self.super_class, |index| self.pool.class(index)).expect(CHECKED)
    }

    pub fn interfaces(&self) -> impl ExactSizeIterator<Item = &str> {
        self.interfaces.iter().map(|&index| self.pool.class(index).expect(CHECKED))
    }

    pub fn is_interface(&self) -> bool {
        self.access.contains(Access::INTERFACE)
    }

    pub fn fields(&self) -> impl ExactSizeIterator<Item = Member<'_>> {
        self.fields.iter().map(|field| field.resolve(&self.pool))
    }

    pub fn methods(&self) -> impl ExactSizeIterator<Item = Member<'_>> {
        self.methods.iter().map(|method| method.resolve(&self.pool))
    }

    pub fn attributes(&self) -> Attributes<'_> {
        Attributes { pool: &self.pool, table: self.attributes }
    }
}

impl<'a> RawMember<'a> {
    fn read(bytes: &mut Bytes<'a>, pool: &Pool) -> Result<RawMember<'a>> {
        let (access, name, descriptor) = (Access::from_bits_retain(bytes.u16()?), bytes.u16()?, bytes.u16()?);
        pool.text(name)?;
        pool.text(descriptor)?;
        Ok(RawMember { access, name, descriptor, attributes: Attributes::skip(bytes, pool)? })
    }

    fn resolve(&self, pool: &'a Pool<'a>) -> Member<'a> {
        Member {
            access: self.access,
            name: pool.text(self.name).expect(CHECKED),
            descriptor: pool.text(self.descriptor).expect(CHECKED),
            attributes: Attributes { pool, table: self.attributes },
        }
    }
}

impl<'a> Member<'a> {
    pub fn is_static(&self) -> bool {
        self.access.contains(Access::STATIC)
    }

    /// Decodes the body of a method that has one.
    pub fn code(&self) -> Result<Option<Code<'a>>> {
        self.attributes.decode("Code", Code::read)
    }
}
