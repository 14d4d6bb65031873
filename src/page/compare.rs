//! Marks where two targets differ. Each listing stays whole, so every offset in it is one that scalac wrote.

use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::pane::Row;
use crate::views::View;

pub(super) fn mark_differences<'a>(view: View, one: &mut [Row<'a>], other: &mut [Row<'a>]) {
    let changes = capture_diff_slices(Algorithm::Patience, &keys(view, one), &keys(view, other));
    for change in changes.iter().filter(|change| change.tag() != DiffTag::Equal) {
        for row in one[change.old_range()].iter_mut().chain(&mut other[change.new_range()]) {
            row.differs = !row.is_blank();
        }
    }
}

fn keys<'a>(view: View, rows: &[Row<'a>]) -> Vec<&'a str> {
    let texts = rows.iter().map(|row| row.line.text.as_str());
    texts.map(|text| if view == View::Bytecode { without_offsets(text) } else { text }).collect()
}

/// One more instruction moves all that follow it, which is no difference worth marking.
fn without_offsets(text: &str) -> &str {
    let is_number = |word: &str| word.trim().parse::<u32>().is_ok();
    match text.split_once(": ") {
        Some((case, target)) if is_number(target) => case,
        Some((offset, instruction)) if is_number(offset) => match instruction.split_once(' ') {
            Some((opcode, _)) if opcode.starts_with("if") || opcode.starts_with("goto") => opcode,
            _ => instruction,
        },
        _ => text,
    }
}
