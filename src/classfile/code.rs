//! A method's body (JVMS §4.7.3), with byte offsets turned into instruction numbers.

use super::bytes::Bytes;
use super::pool::{Pool, optional};
use super::{Attributes, Error, Insn, Label, Op, Result, corrupt};

pub struct Code<'a> {
    pub instructions: Vec<Insn<'a>>,
    /// The byte offset of each instruction, and then of the end.
    pub offsets: Vec<u32>,
    pub handlers: Vec<Handler<'a>>,
    bytes: &'a [u8],
    attributes: Attributes<'a>,
}

/// A row of the exception table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Handler<'a> {
    pub start: Label,
    /// Exclusive.
    pub end: Label,
    pub handler: Label,
    /// None catches everything.
    pub class: Option<&'a str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LineNumber {
    pub start: Label,
    pub line: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LocalVariable<'a> {
    pub start: Label,
    /// Exclusive.
    pub end: Label,
    pub name: &'a str,
    pub descriptor: &'a str,
    pub slot: u16,
}

impl<'a> Code<'a> {
    pub(super) fn read(bytes: &mut Bytes<'a>, pool: &'a Pool<'a>) -> Result<Code<'a>> {
        let (_max_stack, _max_locals) = (bytes.u16()?, bytes.u16()?);
        let encoded = bytes.block()?;
        let (instructions, offsets) = read_instructions(encoded, pool)?;
        let handlers = bytes.table(|bytes| {
            Ok(Handler {
                start: label(&offsets[..instructions.len()], bytes.u16()?.into())?,
                end: label(&offsets, bytes.u16()?.into())?,
                handler: label(&offsets[..instructions.len()], bytes.u16()?.into())?,
                class: optional(bytes.u16()?, |index| pool.class(index))?,
            })
        })?;
        let attributes = Attributes { pool, table: Attributes::skip(bytes, pool)? };
        Ok(Code { instructions, offsets, handlers, bytes: encoded, attributes })
    }

    /// The opcode that an instruction was written with, and whether `wide` came before it.
    pub fn encoding(&self, index: usize) -> (Op, bool) {
        let op = |at: usize| Op::from_byte(self.bytes[at]).expect("reading checked the opcode");
        let offset = self.offsets[index] as usize;
        if op(offset) == Op::Wide { (op(offset + 1), true) } else { (op(offset), false) }
    }

    /// The line table, in the order of the code.
    pub fn line_numbers(&self) -> Result<Vec<LineNumber>> {
        let row = |bytes: &mut Bytes, _| Ok(LineNumber { start: self.at(bytes.u16()?.into()), line: bytes.u16()? });
        let mut rows = self.attributes.rows("LineNumberTable", row)?;
        rows.sort_by_key(|row| row.start);
        Ok(rows)
    }

    /// The source line of each instruction.
    pub fn source_lines(&self) -> Result<Vec<Option<u32>>> {
        let mut rows = self.line_numbers()?.into_iter().peekable();
        let mut line = None;
        let lines = (0..self.instructions.len() as Label).map(|index| {
            while let Some(row) = rows.next_if(|row| row.start <= index) {
                line = Some(row.line.into());
            }
            line
        });
        Ok(lines.collect())
    }

    pub fn local_variables(&self) -> Result<Vec<LocalVariable<'a>>> {
        self.attributes.rows("LocalVariableTable", |bytes, pool| {
            let (start, length) = (u32::from(bytes.u16()?), u32::from(bytes.u16()?));
            let (name, descriptor) = (pool.text(bytes.u16()?)?, pool.text(bytes.u16()?)?);
            Ok(LocalVariable {
                start: self.at(start),
                end: self.at(start + length),
                name,
                descriptor,
                slot: bytes.u16()?,
            })
        })
    }

    /// The first instruction at or after an offset: the JVM does not check debug tables strictly, so nor do we.
    fn at(&self, offset: u32) -> Label {
        self.offsets[..self.instructions.len()].partition_point(|&start| start < offset) as Label
    }
}

fn read_instructions<'a>(encoded: &[u8], pool: &'a Pool) -> Result<(Vec<Insn<'a>>, Vec<u32>)> {
    if encoded.is_empty() || encoded.len() > usize::from(u16::MAX) {
        return corrupt(format!("a method has {} bytes of code", encoded.len()));
    }
    let (mut instructions, mut offsets) = (Vec::with_capacity(encoded.len() / 2), Vec::with_capacity(encoded.len()));
    let mut bytes = Bytes(encoded);
    while !bytes.0.is_empty() {
        let offset = (encoded.len() - bytes.0.len()) as u32;
        offsets.push(offset);
        instructions.push(Insn::read(&mut bytes, offset, pool)?);
    }
    for target in instructions.iter_mut().flat_map(Insn::labels_mut) {
        *target = label(&offsets, *target)?;
    }
    offsets.push(encoded.len() as u32);
    Ok((instructions, offsets))
}

fn label(offsets: &[u32], offset: u32) -> Result<Label> {
    let index = offsets.binary_search(&offset);
    index.map(|index| index as Label).map_err(|_| Error::Corrupt(format!("no instruction starts at offset {offset}")))
}
