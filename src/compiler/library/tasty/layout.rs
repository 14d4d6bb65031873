//! The outline of a TASTy file: a header, a table of names, and named sections.

use super::tree::Cursor;

pub const MAGIC: [u8; 4] = [0x5C, 0xA1, 0xAB, 0x1F];
const MAJOR_VERSION: usize = 28;
const UUID_LENGTH: usize = 16;
const MAX_NAME_LENGTH: usize = 1 << 16;

pub mod name {
    pub const TEXT: u8 = 1;
    pub const QUALIFIED: u8 = 2;
    pub const EXPANDED: u8 = 3;
    pub const EXPANDED_PREFIX: u8 = 4;
    pub const UNIQUE: u8 = 10;
    pub const DEFAULT_GETTER: u8 = 11;
    pub const SUPER_ACCESSOR: u8 = 20;
    pub const INLINE_ACCESSOR: u8 = 21;
    pub const BODY_RETAINER: u8 = 22;
    pub const OBJECT_CLASS: u8 = 23;
    pub const TARGET_SIGNED: u8 = 62;
    pub const SIGNED: u8 = 63;
}

pub struct Layout<'a> {
    /// The minor version of the format, which is that of the Scala 3 that wrote it.
    pub minor_version: usize,
    pub header: &'a [u8],
    pub names: Vec<(u8, Cursor<'a>)>,
    sections: Vec<(usize, &'a [u8])>,
}

impl<'a> Layout<'a> {
    pub fn read(bytes: &'a [u8]) -> Option<Self> {
        let mut rest = Cursor::new(bytes);
        let is_known = rest.split(MAGIC.len())?.bytes() == MAGIC && rest.natural()? == MAJOR_VERSION;
        let (minor_version, _experimental, _compiler) = (rest.natural()?, rest.natural()?, rest.block()?);
        let header = &bytes[..rest.split(UUID_LENGTH)?.range().end];
        let (mut table, mut names, mut sections) = (rest.block()?, Vec::new(), Vec::new());
        while let Some(kind) = table.byte() {
            names.push((kind, table.block()?));
        }
        while let Some(name) = rest.natural() {
            sections.push((name, rest.block()?.bytes()));
        }
        is_known.then_some(Self { minor_version, header, names, sections })
    }

    /// The index of a section's name, and its contents.
    pub fn section(&self, name: &str) -> Option<(usize, &'a [u8])> {
        self.sections.iter().copied().find(|&(index, _)| self.text(index).is_some_and(|text| text == name))
    }

    /// A name as the source spells it. An object's class has the name of the object.
    pub fn text(&self, index: usize) -> Option<String> {
        let (kind, mut rest) = *self.names.get(index)?;
        let part = |rest: &mut Cursor| self.text(rest.natural().filter(|&part| part < index)?);
        let text = match kind {
            name::TEXT => str::from_utf8(rest.bytes()).ok()?.to_owned(),
            name::QUALIFIED => part(&mut rest)? + "." + &part(&mut rest)?,
            name::EXPANDED => part(&mut rest)? + "$$" + &part(&mut rest)?,
            name::EXPANDED_PREFIX => part(&mut rest)? + "$" + &part(&mut rest)?,
            name::UNIQUE => {
                let suffix = format!("{}{}", part(&mut rest)?, rest.natural()?);
                part(&mut rest).unwrap_or_default() + &suffix
            }
            name::DEFAULT_GETTER => format!("{}$default${}", part(&mut rest)?, rest.natural()?.checked_add(1)?),
            name::SUPER_ACCESSOR => {
                let mut expanded = part(&mut rest)?;
                expanded.insert_str(expanded.rfind("$$").map_or(0, |prefix| prefix + 2), "super$");
                expanded
            }
            name::INLINE_ACCESSOR => format!("inline${}", part(&mut rest)?),
            name::BODY_RETAINER => part(&mut rest)? + "$retainedBody",
            name::OBJECT_CLASS | name::TARGET_SIGNED | name::SIGNED => part(&mut rest)?,
            _ => return None,
        };
        (text.len() < MAX_NAME_LENGTH).then_some(text)
    }

    /// The erased parameters in the signature that a method's name carries.
    pub fn parameter_classes(&self, index: usize) -> Option<Vec<String>> {
        let (kind, mut rest) = *self.names.get(index)?;
        let names_before = match kind {
            name::SIGNED => 2,
            name::TARGET_SIGNED => 3,
            _ => return Some(Vec::new()),
        };
        (0..names_before).try_for_each(|_| rest.natural().map(drop))?;
        // A negative number stands for a clause of type parameters.
        let params = std::iter::from_fn(|| rest.signed()).filter_map(|param| usize::try_from(param).ok());
        params.map(|param| self.text(param)).collect()
    }

    pub fn is_object_class(&self, index: usize) -> bool {
        self.names.get(index).is_some_and(|&(kind, _)| kind == name::OBJECT_CLASS)
    }
}
