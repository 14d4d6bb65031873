//! Instructions with symbolic operands (JVMS chapter 6).
//!
//! Encodings that mean the same are one instruction here: `iload_1`, `iload 1` and `wide iload 1`; `bipush` and
//! `sipush`; the three `ldc`s; `goto` and `goto_w`.

use super::bytes::Bytes;
use super::pool::Pool;
use super::{Constant, Dynamic, MemberRef, Op, Primitive, Result, corrupt};

/// A place in a method: the index of an instruction, or the number of instructions for the end.
pub type Label = u32;

/// What a local variable holds, in the order in which opcodes list them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Int,
    Long,
    Float,
    Double,
    Reference,
}

impl Kind {
    pub const ALL: [Kind; 5] = [Kind::Int, Kind::Long, Kind::Float, Kind::Double, Kind::Reference];

    /// The slots that a value takes among the locals or on the stack.
    pub fn size(self) -> u16 {
        if matches!(self, Kind::Long | Kind::Double) { 2 } else { 1 }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Insn<'a> {
    /// An instruction without operands, such as `iconst_0`, `dup`, `iadd` or `areturn`.
    Simple(Op),
    /// `bipush` or `sipush`.
    Push(i16),
    Ldc(Constant<'a>),
    Load(Kind, u16),
    Store(Kind, u16),
    Iinc(u16, i16),
    /// `goto`, `jsr` or a conditional jump.
    Jump(Op, Label),
    Ret(u16),
    TableSwitch {
        low: i32,
        targets: Vec<Label>,
        default: Label,
    },
    LookupSwitch {
        cases: Vec<(i32, Label)>,
        default: Label,
    },
    /// `getstatic`, `putstatic`, `getfield` or `putfield`.
    Field(Op, MemberRef<'a>),
    /// `invokevirtual`, `invokespecial`, `invokestatic` or `invokeinterface`.
    Invoke(Op, MemberRef<'a>),
    InvokeDynamic(Dynamic<'a>),
    /// `new`, `anewarray`, `checkcast` or `instanceof`, with an internal name or an array's descriptor.
    Type(Op, &'a str),
    NewArray(Primitive),
    /// The array's descriptor, and the number of dimensions to create.
    MultiNewArray(&'a str, u8),
}

impl<'a> Insn<'a> {
    /// The keys and targets of a switch, and its default.
    pub fn switch_cases(&self) -> Option<(Vec<(i32, Label)>, Label)> {
        match self {
            Insn::TableSwitch { low, targets, default } => {
                Some(((*low..=i32::MAX).zip(targets.iter().copied()).collect(), *default))
            }
            Insn::LookupSwitch { cases, default } => Some((cases.clone(), *default)),
            _ => None,
        }
    }

    /// Every label that this can jump to.
    pub fn labels(&self) -> Vec<Label> {
        self.clone().labels_mut().into_iter().map(|label| *label).collect()
    }

    pub fn labels_mut(&mut self) -> Vec<&mut Label> {
        match self {
            Insn::Jump(_, target) => vec![target],
            Insn::TableSwitch { targets, default, .. } => targets.iter_mut().chain([default]).collect(),
            Insn::LookupSwitch { cases, default } => {
                cases.iter_mut().map(|case| &mut case.1).chain([default]).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Whether the next instruction can run straight after this one.
    pub fn falls_through(&self) -> bool {
        match self {
            Insn::Simple(op) => !op.is_return() && *op != Op::Athrow,
            Insn::Jump(Op::Goto, _) | Insn::Ret(_) | Insn::TableSwitch { .. } | Insn::LookupSwitch { .. } => false,
            _ => true,
        }
    }

    /// Decodes the instruction at `offset`. Its labels are still byte offsets.
    pub(super) fn read(bytes: &mut Bytes, offset: u32, pool: &'a Pool) -> Result<Insn<'a>> {
        let op = read_opcode(bytes)?;
        Ok(match op {
            Op::Bipush => Insn::Push(bytes.u8()?.cast_signed().into()),
            Op::Sipush => Insn::Push(bytes.i16()?),
            Op::Ldc => Insn::Ldc(pool.constant(bytes.u8()?.into())?),
            Op::LdcW | Op::Ldc2W => Insn::Ldc(pool.constant(bytes.u16()?)?),
            Op::Iinc => Insn::Iinc(bytes.u8()?.into(), bytes.u8()?.cast_signed().into()),
            Op::Wide => match read_opcode(bytes)? {
                Op::Iinc => Insn::Iinc(bytes.u16()?, bytes.i16()?),
                op => with_slot(op, bytes.u16()?)?,
            },
            Op::GotoW => Insn::Jump(Op::Goto, offset.wrapping_add_signed(bytes.i32()?)),
            Op::JsrW => Insn::Jump(Op::Jsr, offset.wrapping_add_signed(bytes.i32()?)),
            Op::Tableswitch | Op::Lookupswitch => read_switch(op, bytes, offset)?,
            Op::Invokeinterface => Insn::Invoke(op, pool.member(index_and_padding(bytes)?)?),
            Op::Invokedynamic => Insn::InvokeDynamic(pool.dynamic(index_and_padding(bytes)?)?),
            Op::New | Op::Anewarray | Op::Checkcast | Op::Instanceof => Insn::Type(op, pool.class(bytes.u16()?)?),
            Op::Newarray => Insn::NewArray(Primitive::from_array_code(bytes.u8()?)?),
            Op::Multianewarray => Insn::MultiNewArray(pool.class(bytes.u16()?)?, bytes.u8()?),
            _ if op.within(Op::Getstatic, Op::Putfield) => Insn::Field(op, pool.member(bytes.u16()?)?),
            _ if op.within(Op::Invokevirtual, Op::Invokestatic) => Insn::Invoke(op, pool.member(bytes.u16()?)?),
            _ if op.within(Op::Ifeq, Op::Jsr) || op.within(Op::Ifnull, Op::Ifnonnull) => {
                Insn::Jump(op, offset.wrapping_add_signed(bytes.i16()?.into()))
            }
            _ if op.within(Op::Iload0, Op::Aload3) => with_implied_slot(Insn::Load, op.index_from(Op::Iload0)),
            _ if op.within(Op::Istore0, Op::Astore3) => with_implied_slot(Insn::Store, op.index_from(Op::Istore0)),
            _ if op.within(Op::Iload, Op::Aload) || op.within(Op::Istore, Op::Astore) || op == Op::Ret => {
                with_slot(op, bytes.u8()?.into())?
            }
            _ => Insn::Simple(op),
        })
    }
}

fn read_opcode(bytes: &mut Bytes) -> Result<Op> {
    let byte = bytes.u8()?;
    Op::from_byte(byte).map_or_else(|| corrupt(format!("{byte} is not an opcode")), Ok)
}

fn index_and_padding(bytes: &mut Bytes) -> Result<u16> {
    let index = bytes.u16()?;
    bytes.take(2)?;
    Ok(index)
}

fn with_implied_slot<'a>(make: fn(Kind, u16) -> Insn<'a>, index: usize) -> Insn<'a> {
    make(Kind::ALL[index / 4], (index % 4) as u16)
}

fn with_slot(op: Op, slot: u16) -> Result<Insn<'static>> {
    match op {
        Op::Ret => Ok(Insn::Ret(slot)),
        _ if op.within(Op::Iload, Op::Aload) => Ok(Insn::Load(Kind::ALL[op.index_from(Op::Iload)], slot)),
        _ if op.within(Op::Istore, Op::Astore) => Ok(Insn::Store(Kind::ALL[op.index_from(Op::Istore)], slot)),
        _ => corrupt(format!("`{}` has no wide form", op.mnemonic())),
    }
}

fn read_switch(op: Op, bytes: &mut Bytes, offset: u32) -> Result<Insn<'static>> {
    bytes.take(3 - offset as usize % 4)?;
    let target = |bytes: &mut Bytes| Ok(offset.wrapping_add_signed(bytes.i32()?));
    let default = target(bytes)?;
    if op == Op::Tableswitch {
        let (low, high) = (bytes.i32()?, bytes.i32()?);
        Ok(Insn::TableSwitch { low, targets: (low..=high).map(|_| target(bytes)).collect::<Result<_>>()?, default })
    } else {
        let cases = (0..bytes.i32()?).map(|_| Ok((bytes.i32()?, target(bytes)?))).collect::<Result<_>>()?;
        Ok(Insn::LookupSwitch { cases, default })
    }
}
