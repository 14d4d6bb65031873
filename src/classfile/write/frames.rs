//! Infers the stack map frames that the JVM's verifier wants at each target of a jump (JVMS §4.7.4).
//!
//! Types flow along every path until nothing changes. Where paths meet, a slot gets the nearest common supertype.

use std::collections::BTreeSet;

use super::effects::{Frame, Slot, array_of, parameters};
use super::pool::Pool;
use super::{Body, Error, Hierarchy, MemberDefinition, Output};
use crate::classfile::{Access, Insn};

const OBJECT: &str = "java/lang/Object";
const THROWABLE: &str = "java/lang/Throwable";
const MAX_PARAMETER_SLOTS: usize = 255;

pub(super) struct Frames<'h, 'a> {
    pub max_stack: u16,
    pub max_locals: u16,
    pub is_reached: Vec<bool>,
    hierarchy: Hierarchy<'h, 'a>,
    on_entry: Frame<'a>,
    /// Whether each instruction is the target of a jump or a handler.
    is_target: Vec<bool>,
    known: Vec<Option<Frame<'a>>>,
    changed: BTreeSet<usize>,
}

impl<'h, 'a> Frames<'h, 'a> {
    pub fn infer(
        class: &'a str,
        method: &MemberDefinition<'a>,
        body: &Body<'a>,
        hierarchy: Hierarchy<'h, 'a>,
    ) -> Result<Self, Error> {
        let on_entry = entry_frame(class, method);
        if on_entry.locals.len() > MAX_PARAMETER_SLOTS {
            return Err(Error::TooManyParameters(method.name.to_owned()));
        }
        let mut is_target = vec![false; body.instructions.len() + 1];
        let jumps = body.instructions.iter().flat_map(Insn::labels);
        jumps.chain(body.handlers.iter().map(|row| row.handler)).for_each(|label| is_target[label as usize] = true);
        let mut frames = Self {
            max_stack: 0,
            max_locals: body.locals.iter().map(|local| local.slot + 2).max().unwrap_or(0),
            hierarchy,
            on_entry,
            is_reached: vec![false; body.instructions.len()],
            known: vec![None; is_target.len()],
            is_target,
            changed: BTreeSet::new(),
        };
        frames.solve(class, body).ok_or_else(|| Error::UnbalancedStack(method.name.to_owned()))?;
        Ok(frames)
    }

    fn solve(&mut self, class: &'a str, body: &Body<'a>) -> Option<()> {
        self.flow(0, &self.on_entry.clone())?;
        while let Some(start) = self.changed.pop_first() {
            self.run_from(start, class, body)?;
        }
        Some(())
    }

    /// Runs until the next target, or until control leaves.
    fn run_from(&mut self, start: usize, class: &'a str, body: &Body<'a>) -> Option<()> {
        let mut frame = self.known[start].clone()?;
        for (place, insn) in body.instructions.iter().enumerate().skip(start) {
            if place > start && self.is_target[place] {
                return self.flow(place, &frame);
            }
            self.is_reached[place] = true;
            self.measure(&frame);
            self.flow_to_handlers(place, &frame, body)?;
            frame.execute(class, &body.instructions, place)?;
            self.measure(&frame);
            if matches!(insn, Insn::Store(..)) {
                self.flow_to_handlers(place, &frame, body)?;
            }
            insn.labels().into_iter().try_for_each(|target| self.flow(target as usize, &frame))?;
            if !insn.falls_through() {
                return Some(());
            }
        }
        None
    }

    /// Gives a frame to a block that only throws.
    pub fn add_blank(&mut self, start: usize) {
        self.is_target[start] = true;
        self.known[start] = Some(Frame { locals: Vec::new(), stack: vec![Slot::Object(THROWABLE)] });
        self.max_stack = self.max_stack.max(1);
    }

    fn measure(&mut self, frame: &Frame) {
        self.max_stack = self.max_stack.max(frame.stack.len() as u16);
        self.max_locals = self.max_locals.max(frame.locals.len() as u16);
    }

    fn flow_to_handlers(&mut self, place: usize, frame: &Frame<'a>, body: &Body<'a>) -> Option<()> {
        body.handlers.iter().filter(|row| (row.start..row.end).contains(&(place as u32))).try_for_each(|row| {
            let stack = vec![Slot::Object(row.class.unwrap_or(THROWABLE))];
            self.flow(row.handler as usize, &Frame { locals: frame.locals.clone(), stack })
        })
    }

    fn flow(&mut self, target: usize, incoming: &Frame<'a>) -> Option<()> {
        let Some(known) = &mut self.known[target] else {
            self.known[target] = Some(incoming.clone());
            self.changed.insert(target);
            return Some(());
        };
        let locals = known.locals.iter_mut().zip(incoming.locals.iter().chain(std::iter::repeat(&Slot::Top)));
        for (slot, &other) in locals.chain(known.stack.iter_mut().zip(&incoming.stack)) {
            let merged = merge(*slot, other, self.hierarchy);
            if std::mem::replace(slot, merged) != merged {
                self.changed.insert(target);
            }
        }
        (known.stack.len() == incoming.stack.len()).then_some(())
    }

    /// The `StackMapTable`, in which a frame that repeats the last one's locals is short.
    pub fn encode(&self, pool: &mut Pool<'a>, offsets: &[usize]) -> Output {
        let frames = self.known.iter().enumerate().filter(|&(place, _)| self.is_target[place]);
        let frames: Vec<_> = frames.filter_map(|(place, frame)| Some((offsets[place], frame.as_ref()?))).collect();
        let (mut next_offset, mut last_locals) = (0, values(&self.on_entry.locals));
        let mut out = Output::default();
        out.table(&frames, |out, &(offset, frame)| {
            let (delta, locals, stack) = (offset - next_offset, values(&frame.locals), values(&frame.stack));
            let mut write = |out: &mut Output, slot: &Slot<'a>| write_slot(out, pool, offsets, *slot);
            if locals == last_locals && stack.len() <= 1 && delta < 64 {
                out.u8((delta + 64 * stack.len()) as u8);
                stack.iter().for_each(|slot| write(out, slot));
            } else {
                out.u8(255);
                out.u16(delta as u16);
                out.table(&locals, &mut write);
                out.table(&stack, &mut write);
            }
            (next_offset, last_locals) = (offset + 1, locals);
        });
        out
    }
}

fn entry_frame<'a>(class: &'a str, method: &MemberDefinition<'a>) -> Frame<'a> {
    let this = if method.name == "<init>" { Slot::UninitializedThis } else { Slot::Object(class) };
    let this = (!method.access.contains(Access::STATIC)).then_some(this);
    let values = this.into_iter().chain(parameters(method.descriptor));
    Frame { locals: values.flat_map(|slot| [slot, Slot::Top].into_iter().take(slot.size())).collect(), stack: vec![] }
}

fn merge<'a>(first: Slot<'a>, second: Slot<'a>, hierarchy: Hierarchy<'_, 'a>) -> Slot<'a> {
    match (first, second) {
        _ if first == second => first,
        (Slot::Null, object @ Slot::Object(_)) | (object @ Slot::Object(_), Slot::Null) => object,
        (Slot::Object(first), Slot::Object(second)) => {
            let element = |array: &'a str| array.strip_prefix('[').and_then(Slot::of);
            Slot::Object(match (element(first), element(second)) {
                (None, None) => hierarchy(first, second),
                (Some(first), Some(second)) if let Slot::Object(common) = merge(first, second, hierarchy) => {
                    array_of(common)
                }
                _ => OBJECT,
            })
        }
        _ => Slot::Top,
    }
}

/// A frame lists a `long` or a `double` once, and leaves out the unused slots at its end.
fn values<'a>(slots: &[Slot<'a>]) -> Vec<Slot<'a>> {
    let used = slots.iter().rposition(|&slot| slot != Slot::Top).map_or(0, |last| last + 1);
    (0..used).filter(|&index| index == 0 || slots[index - 1].size() == 1).map(|index| slots[index]).collect()
}

fn write_slot<'a>(out: &mut Output, pool: &mut Pool<'a>, offsets: &[usize], slot: Slot<'a>) {
    let (tag, operand) = match slot {
        Slot::Top => (0, None),
        Slot::Int => (1, None),
        Slot::Float => (2, None),
        Slot::Double => (3, None),
        Slot::Long => (4, None),
        Slot::Null => (5, None),
        Slot::UninitializedThis => (6, None),
        Slot::Object(class) => (7, Some(pool.class(class))),
        Slot::Uninitialized(place) => (8, Some(offsets[place as usize] as u16)),
    };
    out.u8(tag);
    operand.into_iter().for_each(|operand| out.u16(operand));
}
