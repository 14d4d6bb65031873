//! The Bytecode view: what `javap -p -c -s` prints, less the `Compiled from` line and constant-pool numbers.

use std::fmt::Write;
use std::iter::repeat_n;

use rayon::prelude::*;

use super::listing::USUAL_LENGTH;
use super::roles::{self, Method, Program};
use super::{Line, Listing, Note, marks};
use crate::classfile::{ClassFile, Code, Insn, Label, Result, javap};

/// Where comments start: javap's column, less the room that it gives to pool numbers.
const COMMENT_COLUMN: usize = 27;
const MNEMONIC_WIDTH: usize = 13;

pub(super) fn classes<'a>(classes: &'a [ClassFile<'a>], program: &Program<'a>) -> anyhow::Result<Vec<Listing>> {
    let listing = |it: &'a ClassFile<'a>| class(it, &program.methods(it)?);
    // A block's few classes are done sooner than they can be handed to other threads.
    let classes = classes.par_iter().with_min_len(32);
    classes.map(|it| listing(it).map_err(|cause| super::unreadable(it.name(), cause))).collect()
}

fn class(class: &ClassFile, methods: &[Method]) -> Result<Listing> {
    let mut listing = Listing::default();
    listing.push(javap::class_declaration(class)? + " {", None);
    listing.lines[0].notes.extend(marks::note_for_class(class));
    for field in class.fields() {
        let start = declare(&mut listing, javap::field_declaration(&field)?, field.descriptor, None);
        listing.lines[start].notes.extend(marks::note_for_name(field.name));
        listing.define(start, class.name(), Some(field.name));
    }
    for method in methods {
        let declaration = javap::method_declaration(class, &method.member)?;
        let start = declare(&mut listing, declaration, method.member.descriptor, method.first_line());
        listing.lines[start].notes.extend(method.role.note);
        if let Some(code) = &method.code {
            body(&mut listing, code, &method.lines, class.name())?;
        }
        listing.define(start, class.name(), Some(method.member.name)).is_boilerplate = method.role.is_boilerplate;
    }
    listing.push("}", None);
    listing.define(0, class.name(), None).is_boilerplate = roles::is_mirror(class, methods);
    Ok(listing)
}

/// Starts a member, and returns the index of its first line.
fn declare(listing: &mut Listing, declaration: String, descriptor: &str, line: Option<u32>) -> usize {
    if listing.lines.len() > 1 {
        listing.push("", None);
    }
    listing.push(["  ", &declaration].concat(), line);
    listing.push(["    descriptor: ", descriptor].concat(), line);
    listing.lines.len() - 2
}

fn body(listing: &mut Listing, code: &Code, lines: &[Option<u32>], this_class: &str) -> Result<()> {
    listing.push("    Code:", lines[0]);
    let mut index = 0;
    while index < code.instructions.len() {
        let source_line = lines[index];
        if roles::starts_with_elision(&code.instructions[index..]) {
            listing.lines.push(Line { text: "       …".to_owned(), source_line, notes: vec![Note::Elided] });
            index += roles::ELISION_LENGTH;
            continue;
        }
        let notes = marks::note_for_instruction(&code.instructions, index).into_iter().collect();
        listing.lines.push(Line { text: instruction(code, index, this_class)?, source_line, notes });
        switch_table(code, index).into_iter().for_each(|text| listing.push(text, source_line));
        index += 1;
    }
    exception_table(listing, code);
    Ok(())
}

fn instruction(code: &Code, index: usize, this_class: &str) -> Result<String> {
    let (insn, (op, is_wide)) = (&code.instructions[index], code.encoding(index));
    let operands = match insn {
        Insn::Jump(_, target) => offset(code, *target).to_string(),
        Insn::TableSwitch { low, targets, .. } => {
            format!("{{ // {low} to {}", i64::from(*low) + targets.len() as i64 - 1)
        }
        Insn::LookupSwitch { cases, .. } => format!("{{ // {}", cases.len()),
        _ => javap::operands(insn, op)?,
    };
    let entry = javap::pool_operand(insn, this_class);
    let mut text = String::with_capacity(if entry.is_some() { USUAL_LENGTH } else { COMMENT_COLUMN });
    _ = write!(text, "    {:4}: ", code.offsets[index]);
    let operand_column = text.len() + MNEMONIC_WIDTH;
    text.extend([op.mnemonic(), if is_wide { "_w" } else { "" }]);
    if !operands.is_empty() {
        pad(&mut text, operand_column);
        text += &operands;
    }
    if let Some(entry) = entry {
        pad(&mut text, COMMENT_COLUMN.max(operand_column + 1));
        _ = write!(text, "// {entry}");
    }
    text.truncate(text.trim_end_matches(' ').len());
    Ok(text)
}

/// Fills a line up to a column, and adds one space.
fn pad(text: &mut String, column: usize) {
    text.extend(repeat_n(' ', column.saturating_sub(text.len()) + 1));
}

fn switch_table(code: &Code, index: usize) -> Vec<String> {
    let Some((cases, default)) = code.instructions[index].switch_cases() else {
        return Vec::new();
    };
    let rows = cases.iter().map(|&(key, target)| format!("{key:22}: {}", offset(code, target)));
    rows.chain([format!("{:>22}: {}", "default", offset(code, default)), "          }".to_owned()]).collect()
}

fn exception_table(listing: &mut Listing, code: &Code) {
    if !code.handlers.is_empty() {
        listing.push("    Exception table:", None);
        listing.push("       from    to  target type", None);
    }
    for row in &code.handlers {
        let [start, end, handler] = [row.start, row.end, row.handler].map(|label| offset(code, label));
        let caught = row.class.map_or("any".to_owned(), |class| format!("Class {class}"));
        listing.push(format!("       {start:5} {end:5} {handler:5}   {caught}"), None);
    }
}

fn offset(code: &Code, label: Label) -> u32 {
    code.offsets[label as usize]
}
