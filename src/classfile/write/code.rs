//! Encodes a method's body (JVMS §4.7.3), choosing the shortest form of each instruction.

use super::effects::parameter_slots;
use super::frames::Frames;
use super::pool::Pool;
use super::{Error, MemberDefinition, Output, Part, Writer, unreachable};
use crate::classfile::{BootstrapMethod, Constant, Handler, Insn, Kind, Label, LineNumber, LocalVariable, Op};

#[derive(Default)]
pub struct Body<'a> {
    pub instructions: Vec<Insn<'a>>,
    pub handlers: Vec<Handler<'a>>,
    /// The places that have a label, in order. They divide any unreachable code into blocks.
    pub labels: Vec<Label>,
    pub lines: Vec<LineNumber>,
    pub locals: Vec<LocalVariable<'a>>,
}

impl<'a> Writer<'_, 'a> {
    pub(super) fn code(&mut self, method: &MemberDefinition<'a>, body: &Body<'a>) -> Result<Part<'a>, Error> {
        body.handlers.iter().filter_map(|row| row.class).for_each(|class| _ = self.pool.class(class));
        let (out, jumps) = Default::default();
        let encoder = Encoder { pool: &mut self.pool, bootstraps: self.bootstraps, out, jumps };
        let (mut code, offsets) = encoder.run(method.name, &body.instructions)?;
        let mut frames = Frames::infer(self.class, method, body, self.hierarchy)?;
        for block in unreachable::blocks(body, &frames.is_reached) {
            unreachable::blank(&mut code.0[offsets[block.start]..offsets[block.end]]);
            frames.add_blank(block.start);
        }
        let handlers: Vec<_> =
            body.handlers.iter().flat_map(|&row| unreachable::split(row, &frames.is_reached)).collect();
        let offset = |label: Label| offsets[label as usize] as u16;

        let mut out = Output::default();
        out.u16(frames.max_stack);
        out.u16(frames.max_locals);
        out.block(|out| out.0.extend(code.0));
        out.table(&handlers, |out, row| {
            [row.start, row.end, row.handler].into_iter().for_each(|label| out.u16(offset(label)));
            out.u16(row.class.map_or(0, |class| self.pool.class(class)));
        });

        let (mut lines, mut locals) = (Output::default(), Output::default());
        lines.table(&body.lines, |out, row| [offset(row.start), row.line].into_iter().for_each(|value| out.u16(value)));
        locals.table(&body.locals, |out, local| {
            let (start, end) = (offset(local.start), offset(local.end));
            let row = [start, end - start, self.pool.text(local.name), self.pool.text(local.descriptor), local.slot];
            row.into_iter().for_each(|value| out.u16(value));
        });
        let stack_map = frames.encode(&mut self.pool, &offsets);
        let tables = [("StackMapTable", stack_map), ("LineNumberTable", lines), ("LocalVariableTable", locals)];
        let attributes = tables.into_iter().filter_map(|(name, table)| Part::table(name, table));
        Ok(Part { head: out, attributes: Some(attributes.collect()) })
    }
}

struct Encoder<'p, 'a> {
    pool: &'p mut Pool<'a>,
    bootstraps: &'p [BootstrapMethod<'a>],
    out: Output,
    jumps: Vec<Jump>,
}

/// A hole for the distance from the instruction at `origin` to `target`.
struct Jump {
    origin: usize,
    hole: std::ops::Range<usize>,
    target: Label,
}

impl<'a> Encoder<'_, 'a> {
    /// The code, with the offset of each instruction and then of the end.
    fn run(mut self, method: &str, instructions: &[Insn<'a>]) -> Result<(Output, Vec<usize>), Error> {
        let mut offsets = vec![0];
        for insn in instructions {
            self.instruction(insn);
            offsets.push(self.out.0.len());
        }
        if self.out.0.len() > usize::from(u16::MAX) {
            return Err(Error::MethodTooLarge(method.to_owned()));
        }
        for Jump { origin, hole, target } in self.jumps {
            let distance = offsets[target as usize] as i32 - origin as i32;
            if hole.len() == 2 && i16::try_from(distance).is_err() {
                return Err(Error::JumpTooFar(method.to_owned()));
            }
            let bytes = &distance.to_be_bytes()[4 - hole.len()..];
            self.out.0[hole].copy_from_slice(bytes);
        }
        Ok((self.out, offsets))
    }

    fn instruction(&mut self, insn: &Insn<'a>) {
        let origin = self.out.0.len();
        match *insn {
            Insn::Simple(op) => self.out.u8(op as u8),
            Insn::Push(value) => match i8::try_from(value) {
                Ok(byte) => self.out.0.extend([Op::Bipush as u8, byte.cast_unsigned()]),
                Err(_) => self.with_operand(Op::Sipush, |_| value.cast_unsigned()),
            },
            Insn::Ldc(constant) => self.load_constant(constant),
            Insn::Load(kind, slot) => self.local(Op::Iload, Op::Iload0, kind, slot),
            Insn::Store(kind, slot) => self.local(Op::Istore, Op::Istore0, kind, slot),
            Insn::Ret(slot) => self.with_slot(Op::Ret as u8, slot),
            Insn::Iinc(slot, step) => self.increment(slot, step),
            Insn::Jump(op, target) => {
                self.out.u8(op as u8);
                self.hole(origin, 2, target);
            }
            Insn::TableSwitch { low, ref targets, default } => {
                self.switch(Op::Tableswitch, default);
                self.out.i32(low);
                self.out.i32(low + (targets.len() as i32 - 1));
                targets.iter().for_each(|&target| self.hole(origin, 4, target));
            }
            Insn::LookupSwitch { ref cases, default } => {
                self.switch(Op::Lookupswitch, default);
                self.out.i32(cases.len() as i32);
                for &(key, target) in cases {
                    self.out.i32(key);
                    self.hole(origin, 4, target);
                }
            }
            Insn::Invoke(op @ Op::Invokeinterface, member) => {
                self.with_operand(op, |pool| pool.member(member));
                self.out.0.extend([(parameter_slots(member.descriptor) + 1) as u8, 0]);
            }
            Insn::Field(op, member) | Insn::Invoke(op, member) => self.with_operand(op, |pool| pool.member(member)),
            Insn::InvokeDynamic(site) => {
                self.pool.bootstrap(&mut Output::default(), &self.bootstraps[usize::from(site.bootstrap)]);
                self.with_operand(Op::Invokedynamic, |pool| pool.dynamic(site));
                self.out.u16(0);
            }
            Insn::Type(op, class) => self.with_operand(op, |pool| pool.class(class)),
            Insn::NewArray(element) => self.out.0.extend([Op::Newarray as u8, element.array_code()]),
            Insn::MultiNewArray(class, dimensions) => {
                self.with_operand(Op::Multianewarray, |pool| pool.class(class));
                self.out.u8(dimensions);
            }
        }
    }

    fn with_operand(&mut self, op: Op, operand: impl FnOnce(&mut Pool<'a>) -> u16) {
        self.out.u8(op as u8);
        self.out.u16(operand(self.pool));
    }

    fn load_constant(&mut self, constant: Constant<'a>) {
        let index = self.pool.constant(constant);
        match (constant, u8::try_from(index)) {
            (Constant::Long(_) | Constant::Double(_), _) => self.with_operand(Op::Ldc2W, |_| index),
            (_, Ok(index)) => self.out.0.extend([Op::Ldc as u8, index]),
            (_, Err(_)) => self.with_operand(Op::LdcW, |_| index),
        }
    }

    /// The first four slots have opcodes of their own.
    fn local(&mut self, general: Op, implied: Op, kind: Kind, slot: u16) {
        match slot {
            0..4 => self.out.u8(implied as u8 + kind as u8 * 4 + slot as u8),
            _ => self.with_slot(general as u8 + kind as u8, slot),
        }
    }

    fn with_slot(&mut self, opcode: u8, slot: u16) {
        match slot.to_be_bytes() {
            [0, low] => self.out.0.extend([opcode, low]),
            [high, low] => self.out.0.extend([Op::Wide as u8, opcode, high, low]),
        }
    }

    fn increment(&mut self, slot: u16, step: i16) {
        if let (Ok(slot), Ok(step)) = (u8::try_from(slot), i8::try_from(step)) {
            return self.out.0.extend([Op::Iinc as u8, slot, step.cast_unsigned()]);
        }
        self.out.u8(Op::Wide as u8);
        self.with_operand(Op::Iinc, |_| slot);
        self.out.u16(step.cast_unsigned());
    }

    fn switch(&mut self, op: Op, default: Label) {
        let origin = self.out.0.len();
        self.out.u8(op as u8);
        self.out.0.resize(self.out.0.len().next_multiple_of(4), 0);
        self.hole(origin, 4, default);
    }

    fn hole(&mut self, origin: usize, size: usize, target: Label) {
        let start = self.out.0.len();
        self.out.0.resize(start + size, 0);
        self.jumps.push(Jump { origin, hole: start..start + size, target });
    }
}
