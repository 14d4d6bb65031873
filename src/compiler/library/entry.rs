//! Finds where a class file keeps its signatures, which depends on the compiler that wrote it.

use super::tasty;
use crate::classfile::{self, ClassFile, Constant, ElementValue, Jar};

/// Its bytes are kept for good, as are the symbols that are read from them on demand.
pub enum Entry {
    /// Scala 2 describes a top-level class, its companion and all inside them in one *pickle*.
    Pickle(&'static [u8]),
    /// The class file itself.
    Java(&'static [u8]),
    /// Scala 3 does the same in a file of its own, beside the class file.
    Tasty(&'static [u8]),
}

impl Entry {
    /// `None` for a class that is described with another.
    pub fn read<B: AsRef<[u8]> + Clone>(jar: &Jar<B>, name: &str) -> classfile::Result<Option<Self>> {
        if let Some(bytes) = jar.read(&format!("{name}.tasty"))? {
            return Ok(Some(Self::Tasty(bytes.leak())));
        }
        let Some(bytes) = jar.read(&format!("{name}.class"))? else { return Ok(None) };
        let class = ClassFile::parse(&bytes)?;
        let has = |attribute| class.attributes().raw(attribute).is_some();
        Ok(if has("ScalaSig") {
            Some(Self::Pickle(pickle(&class)?.leak()))
        } else if has("Scala") || has("TASTY") {
            None
        } else {
            Some(Self::Java(bytes.leak()))
        })
    }

    /// The class that a jar's file is about, if any.
    pub fn name_at(path: &str) -> Option<&str> {
        path.strip_suffix(".class").or_else(|| path.strip_suffix(".tasty"))
    }

    pub fn from_packed(bytes: &'static [u8]) -> Self {
        match bytes.first_chunk() {
            Some([0xCA, 0xFE, 0xBA, 0xBE]) => Self::Java(bytes),
            Some(&tasty::MAGIC) => Self::Tasty(bytes),
            _ => Self::Pickle(bytes),
        }
    }
}

/// The pickle is the text of an annotation, cut in pieces if it is too long for one constant.
fn pickle(class: &ClassFile) -> classfile::Result<Vec<u8>> {
    const HOLDERS: [&str; 2] = ["Lscala/reflect/ScalaSignature;", "Lscala/reflect/ScalaLongSignature;"];
    let annotations = class.attributes().annotations()?;
    let holder = annotations.iter().find(|annotation| HOLDERS.contains(&annotation.descriptor));
    let pieces = match holder.and_then(|holder| holder.elements.first()) {
        Some((_, ElementValue::Array(pieces))) => pieces.as_slice(),
        Some((_, whole)) => std::slice::from_ref(whole),
        None => return classfile::corrupt("it has no Scala signature"),
    };
    let texts = pieces.iter().filter_map(|piece| match piece {
        ElementValue::Constant(Constant::String(text)) => Some(text.bytes()),
        _ => None,
    });
    Ok(regroup(texts.flatten()))
}

/// Each character holds seven bits, plus one so that the common zero stays a single byte.
fn regroup(characters: impl Iterator<Item = u8>) -> Vec<u8> {
    let (mut bytes, mut bits, mut count) = (Vec::new(), 0u16, 0);
    for character in characters {
        bits |= u16::from(character.wrapping_sub(1) & 0x7F) << count;
        count += 7;
        if count >= 8 {
            bytes.push(bits as u8);
            (bits, count) = (bits >> 8, count - 8);
        }
    }
    bytes
}
