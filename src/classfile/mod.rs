//! Reads and writes JVM class files (JVMS chapter 4). Knows nothing of Scala.
//!
//! Reading borrows from the bytes and is lazy: [`ClassFile::parse`] checks the outline, and an attribute or a
//! method's code is decoded when it is asked for. No input makes it panic.

mod annotation;
mod attributes;
mod bytes;
mod class;
mod code;
mod comparable;
mod instruction;
mod jar;
pub mod javap;
mod opcode;
mod pool;
pub mod signature;
pub mod write;

pub use annotation::{Annotation, ElementValue};
pub use attributes::{Attributes, BootstrapMethod, EnclosingMethod, InnerClass, MethodParameter};
pub use class::{Access, ClassFile, Member};
pub use code::{Code, Handler, LineNumber, LocalVariable};
pub use comparable::comparable;
pub use instruction::{Insn, Kind, Label};
pub use jar::{Jar, read_classes};
pub use opcode::Op;
pub use pool::{Constant, Dynamic, MemberRef, MethodHandle};
pub use signature::{ClassSignature, JavaType, MethodSignature, Primitive};

/// A class file that has not been decoded.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RawClass {
    /// The internal name, such as `shapes/Circle$`.
    pub name: String,
    pub bytes: Vec<u8>,
}

impl RawClass {
    /// Takes the name from the class file itself.
    pub fn from_bytes(bytes: Vec<u8>) -> Result<RawClass> {
        let name = ClassFile::parse(&bytes)?.name().to_owned();
        Ok(RawClass { name, bytes })
    }

    pub fn parse(&self) -> Result<ClassFile<'_>> {
        ClassFile::parse(&self.bytes)
    }
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("not a class file: it does not start with 0xCAFEBABE")]
    NotAClassFile,
    #[error("the class file is truncated")]
    Truncated,
    #[error("the class file is corrupt: {0}")]
    Corrupt(String),
    #[error("the jar is truncated or corrupt: {0}")]
    Jar(String),
    #[error("the jar's entry is larger than the limit of {} MB", jar::MAX_ENTRY_SIZE >> 20)]
    EntryTooLarge,
    #[error("{entry}: {cause}")]
    InEntry { entry: String, cause: Box<Error> },
}

pub type Result<T> = std::result::Result<T, Error>;

pub(crate) fn corrupt<T>(what: impl Into<String>) -> Result<T> {
    Err(Error::Corrupt(what.into()))
}
