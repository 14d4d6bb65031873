//! Blanks out the code that cannot run, in a body that still has some. Such code has no types to give the verifier.
//!
//! Each unreachable block keeps its length and becomes `nop … nop athrow`, and no handler covers it.

use std::ops::Range;

use super::Body;
use crate::classfile::{Handler, Insn, Label, Op};

/// A block starts at a label and, in a method with handlers, after a store. A jump ends one only if it began so.
pub(super) fn blocks(body: &Body, is_reached: &[bool]) -> Vec<Range<usize>> {
    let mut blocks: Vec<Range<usize>> = Vec::new();
    let mut began_at_label = false;
    for place in (0..is_reached.len()).filter(|&place| !is_reached[place]) {
        let last = &body.instructions[place - 1];
        let follows_store = matches!(last, Insn::Store(..)) && !body.handlers.is_empty();
        let is_labelled = follows_store || body.labels.binary_search(&(place as Label)).is_ok();
        let follows_jump = began_at_label && (!last.falls_through() || !last.labels().is_empty());
        match blocks.last_mut() {
            Some(block) if block.end == place && !is_labelled && !follows_jump => block.end += 1,
            _ => {
                began_at_label = is_labelled || last.falls_through();
                blocks.push(place..place + 1);
            }
        }
    }
    blocks
}

pub(super) fn blank(code: &mut [u8]) {
    code.fill(Op::Nop as u8);
    code[code.len() - 1] = Op::Athrow as u8;
}

/// A row for each stretch of a handler's range that can run.
pub(super) fn split<'a>(row: Handler<'a>, is_reached: &[bool]) -> impl Iterator<Item = Handler<'a>> {
    let mut end = row.start;
    is_reached[row.start as usize..row.end as usize].chunk_by(bool::eq).filter_map(move |stretch| {
        let start = end;
        end += stretch.len() as Label;
        stretch[0].then_some(Handler { start, end, ..row })
    })
}
