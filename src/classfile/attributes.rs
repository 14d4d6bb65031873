//! The attributes of a class, a member or a method's code (JVMS §4.7), each decoded when it is asked for.

use super::bytes::Bytes;
use super::pool::{Pool, optional};
use super::{Access, Annotation, Constant, MethodHandle, Result};

#[derive(Clone, Copy)]
pub struct Attributes<'a> {
    pub(super) pool: &'a Pool<'a>,
    /// The entries, without their count.
    pub(super) table: &'a [u8],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InnerClass<'a> {
    pub class: &'a str,
    /// None for a local or anonymous class.
    pub outer: Option<&'a str>,
    /// None for an anonymous class.
    pub simple_name: Option<&'a str>,
    pub access: Access,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EnclosingMethod<'a> {
    pub class: &'a str,
    /// The name and the descriptor.
    pub method: Option<(&'a str, &'a str)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct BootstrapMethod<'a> {
    pub method: MethodHandle<'a>,
    pub arguments: Vec<Constant<'a>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MethodParameter<'a> {
    pub name: Option<&'a str>,
    pub access: Access,
}

impl<'a> Attributes<'a> {
    /// Passes over a table of attributes, checking its outline, and returns its entries.
    pub(super) fn skip<'b>(bytes: &mut Bytes<'b>, pool: &Pool) -> Result<&'b [u8]> {
        let count = bytes.u16()?;
        let start = bytes.0;
        for _ in 0..count {
            pool.text(bytes.u16()?)?;
            bytes.block()?;
        }
        Ok(&start[..start.len() - bytes.0.len()])
    }

    /// The name and the contents of each attribute.
    pub fn iter(self) -> impl Iterator<Item = (&'a str, &'a [u8])> {
        let mut bytes = Bytes(self.table);
        std::iter::from_fn(move || Some((self.pool.text(bytes.u16().ok()?).ok()?, bytes.block().ok()?)))
    }

    pub fn raw(self, name: &str) -> Option<&'a [u8]> {
        self.iter().find(|&(found, _)| found == name).map(|(_, contents)| contents)
    }

    pub(super) fn decode<T>(
        self,
        name: &str,
        read: impl FnOnce(&mut Bytes<'a>, &'a Pool<'a>) -> Result<T>,
    ) -> Result<Option<T>> {
        self.raw(name).map(|contents| read(&mut Bytes(contents), self.pool)).transpose()
    }

    /// The rows of an attribute that is a table; none if it is absent.
    pub(super) fn rows<T>(self, name: &str, row: impl Fn(&mut Bytes<'a>, &'a Pool<'a>) -> Result<T>) -> Result<Vec<T>> {
        Ok(self.decode(name, |bytes, pool| bytes.table(|bytes| row(bytes, pool)))?.unwrap_or_default())
    }

    /// The generic signature, for the parsers in [`super::signature`].
    pub fn signature(self) -> Result<Option<&'a str>> {
        self.decode("Signature", |bytes, pool| pool.text(bytes.u16()?))
    }

    pub fn constant_value(self) -> Result<Option<Constant<'a>>> {
        self.decode("ConstantValue", |bytes, pool| pool.constant(bytes.u16()?))
    }

    /// The classes of a method's `throws` clause.
    pub fn exceptions(self) -> Result<Vec<&'a str>> {
        self.rows("Exceptions", |bytes, pool| pool.class(bytes.u16()?))
    }

    pub fn inner_classes(self) -> Result<Vec<InnerClass<'a>>> {
        self.rows("InnerClasses", |bytes, pool| {
            Ok(InnerClass {
                class: pool.class(bytes.u16()?)?,
                outer: optional(bytes.u16()?, |index| pool.class(index))?,
                simple_name: optional(bytes.u16()?, |index| pool.text(index))?,
                access: Access::from_bits_retain(bytes.u16()?),
            })
        })
    }

    pub fn enclosing_method(self) -> Result<Option<EnclosingMethod<'a>>> {
        self.decode("EnclosingMethod", |bytes, pool| {
            let class = pool.class(bytes.u16()?)?;
            Ok(EnclosingMethod { class, method: optional(bytes.u16()?, |index| pool.name_and_type(index))? })
        })
    }

    pub fn bootstrap_methods(self) -> Result<Vec<BootstrapMethod<'a>>> {
        self.rows("BootstrapMethods", |bytes, pool| {
            let method = pool.method_handle(bytes.u16()?)?;
            Ok(BootstrapMethod { method, arguments: bytes.table(|bytes| pool.constant(bytes.u16()?))? })
        })
    }

    pub fn method_parameters(self) -> Result<Vec<MethodParameter<'a>>> {
        let parameter = |bytes: &mut Bytes| {
            let name = optional(bytes.u16()?, |index| self.pool.text(index))?;
            Ok(MethodParameter { name, access: Access::from_bits_retain(bytes.u16()?) })
        };
        let parameters =
            self.decode("MethodParameters", |bytes, _| (0..bytes.u8()?).map(|_| parameter(bytes)).collect());
        Ok(parameters?.unwrap_or_default())
    }

    /// Both those that are visible at run time and those that are not.
    pub fn annotations(self) -> Result<Vec<Annotation<'a>>> {
        let mut annotations = self.rows("RuntimeVisibleAnnotations", Annotation::read)?;
        annotations.extend(self.rows("RuntimeInvisibleAnnotations", Annotation::read)?);
        Ok(annotations)
    }
}
