//! Writes a class file from the same symbolic values that reading gives.

mod code;
mod effects;
mod frames;
mod pool;
mod unreachable;

pub use code::Body;

use super::{Access, BootstrapMethod, Constant, EnclosingMethod, InnerClass, MethodParameter};
use pool::Pool;

#[derive(Default)]
pub struct ClassDefinition<'a> {
    pub major_version: u16,
    pub access: Access,
    pub name: &'a str,
    pub super_name: Option<&'a str>,
    pub interfaces: Vec<&'a str>,
    pub fields: Vec<MemberDefinition<'a>>,
    pub methods: Vec<MemberDefinition<'a>>,
    pub signature: Option<&'a str>,
    pub bootstraps: Vec<BootstrapMethod<'a>>,
    pub attributes: Vec<Attribute<'a>>,
}

pub struct MemberDefinition<'a> {
    pub access: Access,
    pub name: &'a str,
    pub descriptor: &'a str,
    pub body: Option<Body<'a>>,
    pub attributes: Vec<Attribute<'a>>,
}

/// One that is an empty table is not written.
pub enum Attribute<'a> {
    Signature(&'a str),
    SourceFile(&'a str),
    ConstantValue(Constant<'a>),
    Exceptions(Vec<&'a str>),
    MethodParameters(Vec<MethodParameter<'a>>),
    InnerClasses(Vec<InnerClass<'a>>),
    EnclosingMethod(EnclosingMethod<'a>),
    /// No attribute, but texts that take their places in the constant pool as one would.
    Unused(&'a [&'a str]),
    /// An attribute that says all by its name, such as `Deprecated`.
    Marker(&'a str),
}

/// Names the nearest common superclass of two classes, for the stack map frames.
pub type Hierarchy<'h, 'a> = &'h dyn Fn(&'a str, &'a str) -> &'a str;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the method `{0}` is larger than the JVM's limit of 65,535 bytes")]
    MethodTooLarge(String),
    #[error("the method `{0}` jumps over more than 32,767 bytes")]
    JumpTooFar(String),
    #[error("the method `{0}` has more than the JVM's limit of 255 parameter slots")]
    TooManyParameters(String),
    #[error("a string or a name is longer than the JVM's limit of 65,535 bytes")]
    TextTooLong,
    #[error("the class has more than the JVM's limit of 65,535 constants")]
    TooManyConstants,
    #[error("the operand stack of `{0}` is unbalanced")]
    UnbalancedStack(String),
}

impl<'a> ClassDefinition<'a> {
    /// Constants are numbered in the order in which scalac numbers them, since past 255 an `ldc` becomes an `ldc_w`.
    pub fn write(&self, hierarchy: Hierarchy<'_, 'a>) -> Result<Vec<u8>, Error> {
        let pool = Pool::for_members(self.fields.len() + self.methods.len());
        let mut writer = Writer { pool, class: self.name, bootstraps: &self.bootstraps, hierarchy };
        let mut rest = Output::default();
        rest.u16(self.access.bits());
        rest.u16(writer.pool.class(self.name));
        let mut attributes = writer.attributes(&Vec::from_iter(self.signature.map(Attribute::Signature)));
        rest.u16(self.super_name.map_or(0, |name| writer.pool.class(name)));
        rest.table(&self.interfaces, |out, name| out.u16(writer.pool.class(name)));
        attributes.extend(writer.attributes(&self.attributes));
        let [fields, methods] = [&self.fields, &self.methods]
            .map(|members| members.iter().map(|member| writer.member(member)).collect::<Result<Vec<_>, _>>());

        let mut bootstraps = Output::default();
        bootstraps.table(&self.bootstraps, |out, bootstrap| writer.pool.bootstrap(out, bootstrap));
        attributes.extend(Part::table("BootstrapMethods", bootstraps));
        for members in [fields?, methods?] {
            rest.table(&members, |out, member| member.write(out, &mut writer.pool));
        }
        Part::write_all(&attributes, &mut rest, &mut writer.pool);

        let mut out = Output(vec![0xCA, 0xFE, 0xBA, 0xBE, 0, 0]);
        out.u16(self.major_version);
        writer.pool.finish(&mut out)?;
        out.0.append(&mut rest.0);
        Ok(out.0)
    }
}

struct Writer<'h, 'a> {
    pool: Pool<'a>,
    class: &'a str,
    bootstraps: &'h [BootstrapMethod<'a>],
    hierarchy: Hierarchy<'h, 'a>,
}

impl<'a> Writer<'_, 'a> {
    fn member(&mut self, member: &MemberDefinition<'a>) -> Result<Part<'a>, Error> {
        let mut head = Output::default();
        head.u16(member.access.bits());
        head.u16(self.pool.text(member.name));
        head.u16(self.pool.text(member.descriptor));
        let mut attributes = self.attributes(&member.attributes);
        if let Some(body) = &member.body {
            attributes.insert(0, ("Code", self.code(member, body)?));
        }
        Ok(Part { head, attributes: Some(attributes) })
    }

    fn attributes(&mut self, attributes: &[Attribute<'a>]) -> Vec<(&'a str, Part<'a>)> {
        attributes.iter().filter_map(|attribute| attribute.encode(&mut self.pool)).collect()
    }
}

/// A member or an attribute, encoded except for the names of attributes, which enter the pool last.
#[derive(Default)]
struct Part<'a> {
    head: Output,
    attributes: Option<Vec<(&'a str, Part<'a>)>>,
}

impl<'a> Part<'a> {
    /// An attribute, unless it is a table with no rows.
    fn table(name: &'a str, head: Output) -> Option<(&'a str, Self)> {
        head.0.iter().any(|&byte| byte != 0).then_some((name, Self { head, attributes: None }))
    }

    fn write(&self, out: &mut Output, pool: &mut Pool<'a>) {
        out.0.extend_from_slice(&self.head.0);
        if let Some(attributes) = &self.attributes {
            Self::write_all(attributes, out, pool);
        }
    }

    fn write_all(attributes: &[(&'a str, Self)], out: &mut Output, pool: &mut Pool<'a>) {
        out.table(attributes, |out, (name, part)| {
            out.u16(pool.text(name));
            out.block(|out| part.write(out, pool));
        });
    }
}

impl<'a> Attribute<'a> {
    fn encode(&self, pool: &mut Pool<'a>) -> Option<(&'a str, Part<'a>)> {
        let mut out = Output::default();
        match self {
            Self::Signature(text) | Self::SourceFile(text) => out.u16(pool.text(text)),
            Self::ConstantValue(value) => out.u16(pool.constant(*value)),
            Self::Exceptions(classes) => out.table(classes, |out, class| out.u16(pool.class(class))),
            Self::MethodParameters(parameters) => {
                out.u8(parameters.len() as u8);
                for parameter in parameters {
                    out.u16(parameter.name.map_or(0, |name| pool.text(name)));
                    out.u16(parameter.access.bits());
                }
            }
            Self::InnerClasses(classes) => out.table(classes, |out, inner| {
                out.u16(pool.class(inner.class));
                out.u16(inner.outer.map_or(0, |outer| pool.class(outer)));
                out.u16(inner.simple_name.map_or(0, |name| pool.text(name)));
                out.u16(inner.access.bits());
            }),
            Self::EnclosingMethod(enclosing) => {
                out.u16(pool.class(enclosing.class));
                out.u16(enclosing.method.map_or(0, |(name, descriptor)| pool.name_and_type(name, descriptor)));
            }
            Self::Marker(name) => return Some((name, Part::default())),
            Self::Unused(texts) => texts.iter().for_each(|text| _ = pool.text(text)),
        }
        Part::table(self.name(), out)
    }

    fn name(&self) -> &'a str {
        match self {
            Self::Signature(_) => "Signature",
            Self::SourceFile(_) => "SourceFile",
            Self::ConstantValue(_) => "ConstantValue",
            Self::Exceptions(_) => "Exceptions",
            Self::MethodParameters(_) => "MethodParameters",
            Self::InnerClasses(_) => "InnerClasses",
            Self::EnclosingMethod(_) => "EnclosingMethod",
            Self::Unused(_) => "",
            Self::Marker(name) => name,
        }
    }
}

/// Big-endian data.
struct Output(Vec<u8>);

/// With room for a member's header or a short method, since growing from nothing costs more than writing does.
impl Default for Output {
    fn default() -> Self {
        Self(Vec::with_capacity(64))
    }
}

impl Output {
    fn u8(&mut self, value: u8) {
        self.0.push(value);
    }

    fn u16(&mut self, value: u16) {
        self.0.extend(value.to_be_bytes());
    }

    fn i32(&mut self, value: i32) {
        self.0.extend(value.to_be_bytes());
    }

    /// Bytes after their four-byte length.
    fn block(&mut self, write: impl FnOnce(&mut Self)) {
        self.i32(0);
        let start = self.0.len();
        write(self);
        let length = (self.0.len() - start) as i32;
        self.0[start - 4..start].copy_from_slice(&length.to_be_bytes());
    }

    /// Items after their two-byte count.
    fn table<T>(&mut self, items: &[T], mut write: impl FnMut(&mut Self, &T)) {
        self.u16(items.len() as u16);
        items.iter().for_each(|item| write(self, item));
    }
}
