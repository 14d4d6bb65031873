//! Annotations (JVMS §4.7.16).

use super::bytes::Bytes;
use super::pool::Pool;
use super::{Constant, Result, corrupt};

#[derive(Clone, Debug, PartialEq)]
pub struct Annotation<'a> {
    /// Such as `Ljava/lang/Deprecated;`.
    pub descriptor: &'a str,
    pub elements: Vec<(&'a str, ElementValue<'a>)>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ElementValue<'a> {
    /// A number or a string. A boolean or a character is an `Int`.
    Constant(Constant<'a>),
    Enum {
        descriptor: &'a str,
        name: &'a str,
    },
    /// The class's descriptor.
    Class(&'a str),
    Annotation(Annotation<'a>),
    Array(Vec<ElementValue<'a>>),
}

const MAX_NESTING: u32 = 64;

impl<'a> Annotation<'a> {
    pub(super) fn read(bytes: &mut Bytes, pool: &'a Pool) -> Result<Annotation<'a>> {
        annotation(bytes, pool, 0)
    }
}

fn annotation<'a>(bytes: &mut Bytes, pool: &'a Pool, depth: u32) -> Result<Annotation<'a>> {
    let descriptor = pool.text(bytes.u16()?)?;
    let elements = bytes.table(|bytes| Ok((pool.text(bytes.u16()?)?, value(bytes, pool, depth)?)))?;
    Ok(Annotation { descriptor, elements })
}

fn value<'a>(bytes: &mut Bytes, pool: &'a Pool, depth: u32) -> Result<ElementValue<'a>> {
    if depth > MAX_NESTING {
        return corrupt(format!("an annotation is nested more than {MAX_NESTING} deep"));
    }
    Ok(match bytes.u8()? {
        b'B' | b'C' | b'D' | b'F' | b'I' | b'J' | b'S' | b'Z' => ElementValue::Constant(pool.constant(bytes.u16()?)?),
        b's' => ElementValue::Constant(pool.string(bytes.u16()?)?),
        b'e' => ElementValue::Enum { descriptor: pool.text(bytes.u16()?)?, name: pool.text(bytes.u16()?)? },
        b'c' => ElementValue::Class(pool.text(bytes.u16()?)?),
        b'@' => ElementValue::Annotation(annotation(bytes, pool, depth + 1)?),
        b'[' => ElementValue::Array(bytes.table(|bytes| value(bytes, pool, depth + 1))?),
        tag => return corrupt(format!("an annotation has the unknown tag {tag}")),
    })
}
