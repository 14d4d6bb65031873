//! Writes a class file from the same symbolic values that reading gives.

mod code;
mod effects;
mod frames;
mod pool;

pub use code::Body;

use super::{Access, BootstrapMethod, Constant, EnclosingMethod, InnerClass, MethodParameter};
use pool::Pool;

/// Java 8's format, which is what scalac writes by default.
const MAJOR_VERSION: u16 = 52;

pub struct ClassDefinition<'a> {
    pub access: Access,
    pub name: &'a str,
    pub super_name: Option<&'a str>,
    pub interfaces: Vec<&'a str>,
    pub fields: Vec<MemberDefinition<'a>>,
    pub methods: Vec<MemberDefinition<'a>>,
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
    BootstrapMethods(Vec<BootstrapMethod<'a>>),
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
    pub fn write(&self, hierarchy: Hierarchy<'_, 'a>) -> Result<Vec<u8>, Error> {
        let mut writer = Writer { pool: Pool::default(), class: self.name, hierarchy };
        let mut rest = Output::default();
        rest.u16(self.access.bits());
        rest.u16(writer.pool.class(self.name));
        rest.u16(self.super_name.map_or(0, |name| writer.pool.class(name)));
        rest.table(&self.interfaces, |out, name| out.u16(writer.pool.class(name)));
        for members in [&self.fields, &self.methods] {
            rest.u16(members.len() as u16);
            members.iter().try_for_each(|member| writer.member(&mut rest, member))?;
        }
        writer.attributes(&mut rest, None, &self.attributes);

        let mut out = Output(vec![0xCA, 0xFE, 0xBA, 0xBE, 0, 0]);
        out.u16(MAJOR_VERSION);
        writer.pool.finish(&mut out)?;
        out.0.append(&mut rest.0);
        Ok(out.0)
    }
}

struct Writer<'h, 'a> {
    pool: Pool<'a>,
    class: &'a str,
    hierarchy: Hierarchy<'h, 'a>,
}

impl<'a> Writer<'_, 'a> {
    fn member(&mut self, out: &mut Output, member: &MemberDefinition<'a>) -> Result<(), Error> {
        out.u16(member.access.bits());
        out.u16(self.pool.text(member.name));
        out.u16(self.pool.text(member.descriptor));
        let code = member.body.as_ref().map(|body| self.code(member, body)).transpose()?;
        self.attributes(out, code, &member.attributes);
        Ok(())
    }

    fn attributes(&mut self, out: &mut Output, code: Option<Output>, attributes: &[Attribute<'a>]) {
        let others = attributes.iter().filter_map(|attribute| attribute.encode(&mut self.pool));
        let encoded: Vec<_> = code.map(|code| ("Code", code)).into_iter().chain(others).collect();
        self.encoded_attributes(out, &encoded);
    }

    fn encoded_attributes(&mut self, out: &mut Output, attributes: &[(&'a str, Output)]) {
        out.table(attributes, |out, (name, contents)| {
            out.u16(self.pool.text(name));
            out.block(&contents.0);
        });
    }
}

impl<'a> Attribute<'a> {
    /// The attribute's name and contents.
    fn encode(&self, pool: &mut Pool<'a>) -> Option<(&'a str, Output)> {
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
            Self::BootstrapMethods(methods) => out.table(methods, |out, bootstrap| {
                out.u16(pool.constant(Constant::MethodHandle(bootstrap.method)));
                out.table(&bootstrap.arguments, |out, argument| out.u16(pool.constant(*argument)));
            }),
            Self::Marker(name) => return Some((name, out)),
        }
        let is_empty_table = out.0.iter().all(|&byte| byte == 0);
        (!is_empty_table).then(|| (self.name(), out))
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
            Self::BootstrapMethods(_) => "BootstrapMethods",
            Self::Marker(name) => name,
        }
    }
}

/// Big-endian data.
#[derive(Default)]
struct Output(Vec<u8>);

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
    fn block(&mut self, bytes: &[u8]) {
        self.i32(bytes.len() as i32);
        self.0.extend(bytes);
    }

    /// Items after their two-byte count.
    fn table<T>(&mut self, items: &[T], mut write: impl FnMut(&mut Self, &T)) {
        self.u16(items.len() as u16);
        items.iter().for_each(|item| write(self, item));
    }
}
