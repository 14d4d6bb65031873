//! Finds where a class file keeps its signatures, which depends on the compiler that wrote it.

use crate::classfile::{self, ClassFile, Constant, ElementValue};

pub enum Entry {
    /// Scala 2 describes a top-level class, its companion and all inside them in one *pickle*.
    Pickle(Vec<u8>),
    /// The class file itself.
    Java(Vec<u8>),
    Tasty,
}

impl Entry {
    /// `None` for a class that the pickle of another describes.
    pub fn from_class(bytes: Vec<u8>) -> classfile::Result<Option<Self>> {
        let class = ClassFile::parse(&bytes)?;
        let has = |attribute| class.attributes().raw(attribute).is_some();
        Ok(if has("TASTY") {
            Some(Self::Tasty)
        } else if has("ScalaSig") {
            Some(Self::Pickle(pickle(&class)?))
        } else if has("Scala") {
            None
        } else {
            Some(Self::Java(bytes))
        })
    }

    pub fn from_packed(bytes: Vec<u8>) -> Self {
        if bytes.starts_with(&[0xCA, 0xFE]) { Self::Java(bytes) } else { Self::Pickle(bytes) }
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
