//! What each instruction does to the types of the locals and of the operand stack (JVMS §4.10.1).

use crate::classfile::{Constant, Insn, Kind, Label, MemberRef, Op};
use crate::text::intern;

/// The type of one slot. A `long` or a `double` is followed by `Top`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Slot<'a> {
    Top,
    Int,
    Float,
    Double,
    Long,
    Null,
    UninitializedThis,
    /// An internal name, or an array's descriptor.
    Object(&'a str),
    /// Made by the `new` at this place.
    Uninitialized(Label),
}

impl<'a> Slot<'a> {
    /// `None` for `void`.
    pub fn of(descriptor: &'a str) -> Option<Self> {
        Some(match descriptor.as_bytes()[0] {
            b'V' => return None,
            b'J' => Self::Long,
            b'F' => Self::Float,
            b'D' => Self::Double,
            b'L' => Self::Object(&descriptor[1..descriptor.len() - 1]),
            b'[' => Self::Object(descriptor),
            _ => Self::Int,
        })
    }

    pub fn size(self) -> usize {
        if matches!(self, Self::Long | Self::Double) { 2 } else { 1 }
    }
}

#[derive(Clone, Default)]
pub(super) struct Frame<'a> {
    pub locals: Vec<Slot<'a>>,
    pub stack: Vec<Slot<'a>>,
}

/// Each step gives `None` if the stack holds too little.
impl<'a> Frame<'a> {
    pub fn execute(&mut self, class: &'a str, instructions: &[Insn<'a>], place: usize) -> Option<()> {
        match instructions[place] {
            Insn::Simple(op) => self.simple(op),
            Insn::Push(_) => self.replace(0, Some(Slot::Int)),
            Insn::Ldc(constant) => self.replace(0, constant_type(constant)),
            Insn::Load(Kind::Reference, slot) => self.replace(0, Some(*self.locals.get(usize::from(slot))?)),
            Insn::Load(kind, _) => self.replace(0, Some(NUMBERS[kind as usize])),
            Insn::Store(kind, slot) => self.store(kind, slot.into()),
            Insn::Iinc(..) | Insn::Ret(_) | Insn::Jump(Op::Goto, _) => Some(()),
            Insn::Jump(op, _) => self.replace(if op.within(Op::IfIcmpeq, Op::IfAcmpne) { 2 } else { 1 }, None),
            Insn::TableSwitch { .. } | Insn::LookupSwitch { .. } => self.replace(1, None),
            Insn::Field(op, field) => self.field(op, Slot::of(field.descriptor)?),
            Insn::Invoke(_, method) if method.name == "<init>" => self.initialize(class, instructions, method),
            Insn::Invoke(op, method) => self.call(method.descriptor, usize::from(op != Op::Invokestatic)),
            Insn::InvokeDynamic(site) => self.call(site.descriptor, 0),
            Insn::Type(Op::New, _) => self.replace(0, Some(Slot::Uninitialized(place as Label))),
            Insn::Type(Op::Anewarray, element) => self.replace(1, Some(Slot::Object(array_of(element)))),
            Insn::Type(Op::Checkcast, class) => self.replace(1, Some(Slot::Object(class))),
            Insn::Type(..) => self.replace(1, Some(Slot::Int)),
            Insn::NewArray(element) => {
                self.replace(1, Slot::of(intern(&format!("[{}", element.descriptor())).as_str()))
            }
            Insn::MultiNewArray(class, dimensions) => self.replace(dimensions.into(), Some(Slot::Object(class))),
        }
    }

    fn replace(&mut self, popped: usize, pushed: Option<Slot<'a>>) -> Option<()> {
        self.stack.truncate(self.stack.len().checked_sub(popped)?);
        self.stack.extend(pushed.into_iter().flat_map(|slot| [slot, Slot::Top].into_iter().take(slot.size())));
        Some(())
    }

    fn simple(&mut self, op: Op) -> Option<()> {
        match op {
            Op::Aaload => {
                let element = match self.stack[self.stack.len().checked_sub(2)?] {
                    Slot::Object(array) => Slot::of(array.strip_prefix('[')?),
                    _ => Some(Slot::Null),
                };
                self.replace(2, element)
            }
            Op::Swap => self.stack.last_chunk_mut::<2>().map(|top| top.reverse()),
            _ if op.within(Op::Dup, Op::Dup2X2) => {
                let (copied, skipped) = (op.index_from(Op::Dup) / 3 + 1, op.index_from(Op::Dup) % 3);
                let below = self.stack.len().checked_sub(copied + skipped)?;
                self.stack.extend_from_within(below + skipped..);
                self.stack[below..].rotate_right(copied);
                Some(())
            }
            _ => {
                let (popped, pushed) = fixed_effect(op);
                self.replace(popped, pushed)
            }
        }
    }

    fn store(&mut self, kind: Kind, slot: usize) -> Option<()> {
        let size = usize::from(kind.size());
        let below = self.stack.len().checked_sub(size)?;
        self.locals.resize(self.locals.len().max(slot + size), Slot::Top);
        if slot > 0 && self.locals[slot - 1].size() == 2 {
            self.locals[slot - 1] = Slot::Top;
        }
        self.locals[slot..slot + size].copy_from_slice(&self.stack[below..]);
        self.replace(size, None)
    }

    fn field(&mut self, op: Op, value: Slot<'a>) -> Option<()> {
        let receiver = usize::from(matches!(op, Op::Getfield | Op::Putfield));
        match op {
            Op::Getfield | Op::Getstatic => self.replace(receiver, Some(value)),
            _ => self.replace(receiver + value.size(), None),
        }
    }

    fn call(&mut self, descriptor: &'a str, receiver: usize) -> Option<()> {
        self.replace(parameter_slots(descriptor) + receiver, Slot::of(descriptor.rsplit_once(')')?.1))
    }

    /// A constructor turns every copy of its receiver into an ordinary object.
    fn initialize(&mut self, class: &'a str, instructions: &[Insn<'a>], constructor: MemberRef<'a>) -> Option<()> {
        self.call(constructor.descriptor, 0)?;
        let receiver = self.stack.pop()?;
        let object = match receiver {
            Slot::Uninitialized(place) if let Insn::Type(_, made) = instructions[place as usize] => Slot::Object(made),
            _ => Slot::Object(class),
        };
        let copies = self.locals.iter_mut().chain(&mut self.stack).filter(|slot| **slot == receiver);
        copies.for_each(|slot| *slot = object);
        Some(())
    }
}

/// In the order in which each family of opcodes lists them.
const NUMBERS: [Slot; 4] = [Slot::Int, Slot::Long, Slot::Float, Slot::Double];

/// The slots that an instruction without operands pops, and what it pushes.
fn fixed_effect(op: Op) -> (usize, Option<Slot<'static>>) {
    use Slot::{Double, Float, Int, Long};
    let element = |first| NUMBERS.get(op.index_from(first)).copied().unwrap_or(Int);
    let cycled = |first, period: usize| NUMBERS[op.index_from(first) % period];
    match op {
        Op::AconstNull => (0, Some(Slot::Null)),
        Op::Lconst0 | Op::Lconst1 => (0, Some(Long)),
        Op::Fconst0 | Op::Fconst1 | Op::Fconst2 => (0, Some(Float)),
        Op::Dconst0 | Op::Dconst1 => (0, Some(Double)),
        Op::Pop | Op::Athrow | Op::Monitorenter | Op::Monitorexit | Op::Ireturn | Op::Freturn | Op::Areturn => {
            (1, None)
        }
        Op::Pop2 | Op::Lreturn | Op::Dreturn => (2, None),
        Op::I2b | Op::I2c | Op::I2s | Op::Arraylength => (1, Some(Int)),
        Op::Lcmp | Op::Dcmpl | Op::Dcmpg => (4, Some(Int)),
        Op::Fcmpl | Op::Fcmpg => (2, Some(Int)),
        _ if op.within(Op::IconstM1, Op::Iconst5) => (0, Some(Int)),
        _ if op.within(Op::Iaload, Op::Saload) => (2, Some(element(Op::Iaload))),
        _ if op.within(Op::Iastore, Op::Sastore) => (2 + element(Op::Iastore).size(), None),
        _ if op.within(Op::Iadd, Op::Drem) => (2 * cycled(Op::Iadd, 4).size(), Some(cycled(Op::Iadd, 4))),
        _ if op.within(Op::Ishl, Op::Lushr) => (1 + cycled(Op::Ishl, 2).size(), Some(cycled(Op::Ishl, 2))),
        _ if op.within(Op::Iand, Op::Lxor) => (2 * cycled(Op::Iand, 2).size(), Some(cycled(Op::Iand, 2))),
        _ if op.within(Op::I2l, Op::D2f) => {
            let (from, other) = (op.index_from(Op::I2l) / 3, op.index_from(Op::I2l) % 3);
            (NUMBERS[from].size(), Some(NUMBERS[other + usize::from(other >= from)]))
        }
        _ => (0, None),
    }
}

fn constant_type(constant: Constant<'_>) -> Option<Slot<'_>> {
    Some(match constant {
        Constant::Int(_) => Slot::Int,
        Constant::Long(_) => Slot::Long,
        Constant::Float(_) => Slot::Float,
        Constant::Double(_) => Slot::Double,
        Constant::String(_) | Constant::IllFormedString(_) => Slot::Object("java/lang/String"),
        Constant::Class(_) => Slot::Object("java/lang/Class"),
        Constant::MethodType(_) => Slot::Object("java/lang/invoke/MethodType"),
        Constant::MethodHandle(_) => Slot::Object("java/lang/invoke/MethodHandle"),
        Constant::Dynamic(dynamic) => return Slot::of(dynamic.descriptor),
    })
}

pub(super) fn array_of(element: &str) -> &'static str {
    intern(&if element.starts_with('[') { format!("[{element}") } else { format!("[L{element};") }).as_str()
}

/// The parameters of a well-formed method descriptor.
pub(super) fn parameters(descriptor: &str) -> impl Iterator<Item = Slot<'_>> {
    let mut rest = &descriptor[1..];
    std::iter::from_fn(move || {
        let element = rest.bytes().position(|byte| byte != b'[')?;
        let last = match rest.as_bytes()[element] {
            b')' => return None,
            b'L' => rest.bytes().position(|byte| byte == b';')?,
            _ => element,
        };
        let parameter;
        (parameter, rest) = rest.split_at(last + 1);
        Slot::of(parameter)
    })
}

pub(super) fn parameter_slots(descriptor: &str) -> usize {
    parameters(descriptor).map(Slot::size).sum()
}
