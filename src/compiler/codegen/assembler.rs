//! Collects one method's instructions, with labels that are placed later, and drops those that can never run.

use crate::classfile::write::Body;
use crate::classfile::{self, Constant, Handler, Insn, Kind, Label, LineNumber, MemberRef, Op};
use crate::compiler::symbols::target;

/// Until [`Assembler::finish`], each label in the body is an index into `places`.
#[derive(Default)]
pub struct Assembler {
    pub body: Body<'static>,
    places: Vec<u32>,
    /// Control can reach the next instruction from somewhere other than the last one.
    is_at_label: bool,
}

impl Assembler {
    pub fn emit(&mut self, insn: Insn<'static>) {
        self.body.instructions.push(insn);
        self.is_at_label = false;
    }

    pub fn op(&mut self, op: Op) {
        self.emit(Insn::Simple(op));
    }

    /// The member of a family of opcodes that follows the order of [`Kind`], such as `ladd` for `iadd`.
    pub fn typed_op(&mut self, first: Op, kind: Kind) {
        self.op(offset(first, kind as u8));
    }

    pub fn invoke(&mut self, op: Op, method: MemberRef<'static>) {
        self.emit(Insn::Invoke(op, method));
    }

    pub fn jump(&mut self, op: Op, target: Label) {
        self.emit(Insn::Jump(op, target));
    }

    pub fn goto(&mut self, target: Label) {
        self.jump(Op::Goto, target);
    }

    pub fn discard(&mut self, kind: Option<Kind>) {
        if let Some(kind) = kind {
            self.op(if kind.size() == 2 { Op::Pop2 } else { Op::Pop });
        }
    }

    pub fn return_value(&mut self, kind: Option<Kind>) {
        self.op(kind.map_or(Op::Return, |kind| offset(Op::Ireturn, kind as u8)));
    }

    pub fn int(&mut self, value: i32) {
        self.emit(match i16::try_from(value) {
            Ok(small @ -1..=5) => Insn::Simple(offset(Op::IconstM1, (small + 1) as u8)),
            Ok(short) => Insn::Push(short),
            Err(_) => Insn::Ldc(Constant::Int(value)),
        });
    }

    /// Uses the opcode that a few values have to themselves. `-0.0` is not one of them.
    pub fn number(&mut self, value: classfile::Constant<'static>) {
        let whole = |value: f64, most: u8| (0..=most).find(|&small| f64::from(small).to_bits() == value.to_bits());
        let op = match value {
            Constant::Long(value) => whole(value as f64, 1).map(|small| offset(Op::Lconst0, small)),
            Constant::Float(value) => whole(value.into(), 2).map(|small| offset(Op::Fconst0, small)),
            Constant::Double(value) => whole(value, 1).map(|small| offset(Op::Dconst0, small)),
            _ => None,
        };
        self.emit(op.map_or(Insn::Ldc(value), Insn::Simple));
    }

    pub fn is_empty_since(&self, label: Label) -> bool {
        self.places[label as usize] as usize == self.body.instructions.len()
    }

    pub fn has_just_emitted(&self, op: Op) -> bool {
        !self.is_at_label && self.body.instructions.last() == Some(&Insn::Simple(op))
    }

    pub fn label(&mut self) -> Label {
        self.places.push(u32::MAX);
        self.places.len() as Label - 1
    }

    pub fn place(&mut self, label: Label) {
        self.places[label as usize] = self.body.instructions.len() as u32;
        self.is_at_label = true;
    }

    /// A label before the first instruction.
    pub fn start(&mut self) -> Label {
        let label = self.label();
        self.places[label as usize] = 0;
        label
    }

    pub fn here(&mut self) -> Label {
        let label = self.label();
        self.place(label);
        label
    }

    /// Sends what is thrown between two labels to a third.
    pub fn protect(&mut self, (start, end): (Label, Label), handler: Label, class: Option<&'static str>) {
        self.body.handlers.push(Handler { start, end, handler, class });
    }

    /// Says which line the next instructions come from.
    pub fn line(&mut self, line: u16) {
        let start = self.body.instructions.len() as u32;
        self.body.lines.pop_if(|last| last.start == start);
        if self.body.lines.last().is_none_or(|last| last.line != line) {
            self.body.lines.push(LineNumber { start, line });
        }
    }

    /// `None` if a jump has no target.
    pub fn finish(self) -> Option<Body<'static>> {
        let Self { mut body, places, .. } = self;
        relabel(&mut body, |label| places[label as usize]);
        if target().codegen.keeps_unreachable_code {
            body.labels = places.into_iter().chain(body.lines.iter().map(|row| row.start)).collect();
            body.labels.sort_unstable();
            let end = body.instructions.len() as Label;
            body.lines.retain(|row| row.start < end);
            body.locals.retain(|local| local.start < local.end);
            return body.instructions.iter().flat_map(Insn::labels).all(|target| target <= end).then_some(body);
        }
        let is_live = reachable(&body)?;
        body.handlers.retain(|row| can_throw(&body.instructions, &is_live, row));

        let mut renumbered = vec![0];
        is_live.iter().for_each(|&is_live| renumbered.push(renumbered[renumbered.len() - 1] + u32::from(is_live)));
        let mut is_live = is_live.into_iter();
        body.instructions.retain(|_| is_live.next() == Some(true));
        relabel(&mut body, |place| renumbered[place as usize]);
        body.locals.retain(|local| local.start < local.end);

        body.lines.iter_mut().for_each(|row| row.start = renumbered[row.start as usize]);
        body.lines.retain(|row| (row.start as usize) < body.instructions.len());
        body.lines.dedup_by(|later, earlier| (later.start == earlier.start).then(|| *earlier = *later).is_some());
        Some(body)
    }
}

pub fn offset(first: Op, index: u8) -> Op {
    Op::from_byte(first as u8 + index).expect("a member of the family")
}

fn relabel(body: &mut Body, place: impl Fn(Label) -> Label) {
    let jumps = body.instructions.iter_mut().flat_map(Insn::labels_mut);
    let handlers = body.handlers.iter_mut().flat_map(|row| [&mut row.start, &mut row.end, &mut row.handler]);
    let locals = body.locals.iter_mut().flat_map(|local| [&mut local.start, &mut local.end]);
    jumps.chain(handlers).chain(locals).for_each(|label| *label = place(*label));
}

fn reachable(body: &Body) -> Option<Vec<bool>> {
    let mut is_live = vec![false; body.instructions.len()];
    let mut pending = vec![0];
    while !pending.is_empty() {
        while let Some(place) = pending.pop() {
            if !std::mem::replace(is_live.get_mut(place as usize)?, true) {
                let insn = &body.instructions[place as usize];
                pending.extend(insn.labels().into_iter().chain(insn.falls_through().then_some(place + 1)));
            }
        }
        let unreached = body.handlers.iter().filter(|row| !is_live[row.handler as usize]);
        pending.extend(unreached.filter(|row| can_throw(&body.instructions, &is_live, row)).map(|row| row.handler));
    }
    Some(is_live)
}

/// Anything but a `goto` counts.
fn can_throw(instructions: &[Insn], is_live: &[bool], row: &Handler) -> bool {
    let mut range = row.start as usize..row.end as usize;
    range.any(|place| is_live[place] && !matches!(instructions[place], Insn::Jump(Op::Goto, _)))
}
