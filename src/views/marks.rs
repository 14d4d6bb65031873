//! The notes that a name or an instruction calls for by itself, since scalac marks what it generates.

use super::Note;
use crate::classfile::{ClassFile, Insn, MemberRef, Op};

pub(super) fn note_for_class(class: &ClassFile) -> Option<Note> {
    class.name().ends_with("$package$").then_some(Note::TopLevel)
}

/// The note that the name of a field or a method calls for.
pub(super) fn note_for_name(name: &str) -> Option<Note> {
    const MARKS: [(&str, Note); 15] = [
        ("inline$", Note::InlineAccessor),
        ("$adapted", Note::Adapted),
        ("$anonfun$", Note::LambdaBody),
        ("$_setter_$", Note::TraitSetter),
        ("$init$", Note::TraitInit),
        ("$$super$", Note::SuperAccessor),
        ("bitmap$", Note::LazyBitmap),
        ("$lzycompute", Note::LazyCompute),
        ("$lzyINIT", Note::LazyCompute),
        ("$lzyHandle", Note::LazyState),
        ("MODULE$", Note::Module),
        ("$deserializeLambda$", Note::DeserializeLambda),
        ("$default$", Note::DefaultArgument),
        ("$extension", Note::Extension),
        ("$outer", Note::Outer),
    ];
    if !name.contains('$') {
        return name.starts_with("given_").then_some(Note::Given);
    }
    let marked = MARKS.iter().find(|(mark, _)| name.contains(mark)).map(|&(_, note)| note);
    marked.or(match name {
        "$values" | "$new" => Some(Note::EnumMember),
        _ if name.trim_end_matches(char::is_numeric).ends_with("$lzy") => Some(Note::LazyState),
        _ => name.ends_with("$sp").then_some(Note::Specialized),
    })
}

/// The idiom that the instruction at `index` is part of.
pub(super) fn note_for_instruction(code: &[Insn], index: usize) -> Option<Note> {
    match &code[index] {
        Insn::Invoke(_, member) | Insn::Field(_, member) => note_for_member(member),
        Insn::InvokeDynamic(site) if site.name.starts_with("apply") => Some(Note::Lambda),
        Insn::Type(Op::Checkcast, _) => {
            matches!(code[..index].last(), Some(Insn::Invoke(..) | Insn::Field(..))).then_some(Note::ErasureCast)
        }
        _ => None,
    }
}

/// The idiom that a use of a field or a method is part of.
pub(super) fn note_for_member(member: &MemberRef) -> Option<Note> {
    match member.owner {
        "scala/runtime/BoxesRunTime" => member.name.contains("boxTo").then_some(Note::Boxing),
        owner => note_for_runtime_class(owner).or_else(|| note_for_name(member.name)),
    }
}

fn note_for_runtime_class(class: &str) -> Option<Note> {
    match class.strip_prefix("scala/runtime/")? {
        name if name.starts_with("Lazy") && !name.starts_with("LazyVals") => Some(Note::LazyHolder),
        name if name.starts_with("NonLocalReturnControl") => Some(Note::NonLocalReturn),
        name => name.ends_with("Ref").then_some(Note::CapturedVar),
    }
}
