//! Recognises what scalac generated, from class files alone: which note each method gets, and which are boilerplate.

use rustc_hash::FxHashMap;

use super::Note;
use super::marks::note_for_name;
use crate::classfile::{Access, ClassFile, Code, Constant, Insn, Member, MemberRef, Op, Result};

/// A body that the author left out is compiled as `throw new Error(ELIDED)`, and shown as `…`.
pub const ELIDED: &str = "elided by the author";
pub(super) const ELISION_LENGTH: usize = 5;

/// Whether these instructions start with the `throw` that stands for something left out.
pub(super) fn starts_with_elision(code: &[Insn]) -> bool {
    use Insn::{Invoke, Ldc, Simple, Type};
    matches!(
        code,
        [Type(Op::New, _), Simple(Op::Dup), Ldc(Constant::String(ELIDED)), Invoke(..), Simple(Op::Athrow), ..]
    )
}

#[derive(Clone, Copy, Default)]
pub(super) struct Role {
    pub note: Option<Note>,
    pub is_boilerplate: bool,
}

/// A method with its code decoded and its role known.
pub(super) struct Method<'a> {
    pub member: Member<'a>,
    pub code: Option<Code<'a>>,
    /// The source line of each instruction.
    pub lines: Vec<Option<u32>>,
    pub role: Role,
}

impl Method<'_> {
    pub fn first_line(&self) -> Option<u32> {
        self.lines.iter().copied().flatten().next()
    }

    fn instructions(&self) -> &[Insn<'_>] {
        self.code.as_ref().map_or(&[], |code| &code.instructions)
    }

    /// The call that is all this method does, apart from fetching, casting and passing on values.
    fn sole_call(&self) -> Option<&MemberRef<'_>> {
        let mut work = self.instructions().iter().filter(|insn| match insn {
            Insn::Load(..) | Insn::Type(Op::Checkcast, _) => false,
            Insn::Field(_, field) => field.name != "MODULE$",
            Insn::Simple(op) => !op.is_return(),
            _ => true,
        });
        match (work.next(), work.next()) {
            (Some(Insn::Invoke(_, callee)), None) => Some(callee),
            _ => None,
        }
    }
}

/// The classes that are shown together.
pub(super) struct Program<'a> {
    classes: FxHashMap<&'a str, &'a ClassFile<'a>>,
}

impl<'a> Program<'a> {
    pub fn new(classes: &'a [ClassFile<'a>]) -> Self {
        Program { classes: classes.iter().map(|class| (class.name(), class)).collect() }
    }

    pub fn class(&self, name: &str) -> Option<&'a ClassFile<'a>> {
        self.classes.get(name).copied()
    }

    /// A class and then its ancestors, as far as they are shown. Each superclass comes before its own.
    pub fn ancestry(&self, name: &str) -> Vec<&'a ClassFile<'a>> {
        let mut found: Vec<_> = self.class(name).into_iter().collect();
        let mut next = 0;
        while let Some(&class) = found.get(next) {
            for parent in class.super_name().into_iter().chain(class.interfaces()).filter_map(|name| self.class(name)) {
                if !found.iter().any(|&known| std::ptr::eq(known, parent)) {
                    found.push(parent);
                }
            }
            next += 1;
        }
        found
    }

    pub fn methods(&self, class: &'a ClassFile<'a>) -> Result<Vec<Method<'a>>> {
        let mut methods = class.methods().map(decode).collect::<Result<Vec<_>>>()?;
        let case_class = CaseClass::of(class)?;
        let companion = class.name().strip_suffix('$').and_then(|name| self.class(name));
        let companion = companion.map(CaseClass::of).transpose()?.flatten();
        for (index, method) in methods.iter_mut().enumerate() {
            let is_case_member = case_class.as_ref().is_some_and(|case| case.generated(class, index, method))
                || companion.as_ref().is_some_and(|case| case.generated_in_companion(method));
            method.role = self.role(class, method, is_case_member);
        }
        Ok(methods)
    }

    fn role(&self, class: &ClassFile, method: &Method, is_case_member: bool) -> Role {
        let (note, is_boilerplate) = match forwarding(class, method) {
            Some((Note::StaticForwarder, _)) => (Some(Note::StaticForwarder), true),
            // Those from a library's trait can number a hundred, and the lesson is not about them.
            Some((Note::MixinForwarder, owner)) => (Some(Note::MixinForwarder), self.class(owner).is_none()),
            Some((note, _)) => (Some(note), false),
            None if method.member.access.contains(Access::BRIDGE) && !method.member.name.ends_with("$adapted") => {
                (Some(note_for_name(method.member.name).unwrap_or(Note::Bridge)), is_case_member)
            }
            None if is_case_member => (note_for_name(method.member.name).or(Some(Note::CaseClassMember)), true),
            None if is_enum_member(class, method.member.name) => (Some(Note::EnumMember), false),
            None => match module_plumbing(class, method) {
                Some(note) => (Some(note), true),
                None => (note_for_name(method.member.name), method.member.name == "$deserializeLambda$"),
            },
        };
        Role { note, is_boilerplate }
    }
}

fn decode(member: Member) -> Result<Method> {
    let code = member.code()?;
    let lines = code.as_ref().map(Code::source_lines).transpose()?.unwrap_or_default();
    Ok(Method { member, code, lines, role: Role::default() })
}

/// Whether a class is there only to hold an object's static forwarders.
pub(super) fn is_mirror(class: &ClassFile, methods: &[Method]) -> bool {
    class.access.contains(Access::FINAL)
        && class.fields().len() == 0
        && methods.iter().all(|method| method.role.note == Some(Note::StaticForwarder))
}

/// The kind of forwarder that a method is, and the class that it forwards to.
fn forwarding<'m>(class: &ClassFile, method: &'m Method) -> Option<(Note, &'m str)> {
    let (callee, name) = (method.sole_call()?, method.member.name);
    let note = match method.member.is_static() {
        true if callee.name == name && callee.owner.strip_suffix('$') == Some(class.name()) => Note::StaticForwarder,
        true if class.is_interface() && name.strip_suffix('$') == Some(callee.name) => Note::TraitStatic,
        false if callee.is_interface && callee.name.strip_suffix('$') == Some(name) => Note::MixinForwarder,
        _ => return None,
    };
    Some((note, callee.owner))
}

fn is_enum_member(class: &ClassFile, name: &str) -> bool {
    ["values", "valueOf", "fromOrdinal", "ordinal"].contains(&name)
        && class.interfaces().any(|parent| parent == "scala/deriving/Mirror$Sum")
        && class.methods().any(|method| method.name == "fromOrdinal")
}

/// The members of an object that hold nothing of the author's.
fn module_plumbing(class: &ClassFile, method: &Method) -> Option<Note> {
    let only_makes_instance = |insn: &Insn| match insn {
        Insn::Invoke(_, callee) => {
            callee.name == "<init>" && [class.name(), "java/lang/Object"].contains(&callee.owner)
        }
        Insn::Field(_, field) => field.name == "MODULE$",
        _ => matches!(insn, Insn::Load(..) | Insn::Type(Op::New, _) | Insn::Simple(Op::Dup | Op::Return)),
    };
    let note = match method.member.name {
        "<init>" | "<clinit>" if method.instructions().iter().all(only_makes_instance) => Note::Module,
        "readResolve" | "writeReplace" if method.member.access.contains(Access::PRIVATE) => Note::ModuleSerialization,
        _ => return None,
    };
    class.fields().any(|field| field.name == "MODULE$").then_some(note)
}

/// Where a case class's `productArity` is, which tells generated members from the author's own of the same name.
struct CaseClass {
    line: Option<u32>,
    index: usize,
    /// Scala 2 puts `canEqual`, `hashCode`, `toString` and `equals` after it, and Scala 3 before it.
    can_equal_follows: bool,
}

impl CaseClass {
    fn of(class: &ClassFile) -> Result<Option<CaseClass>> {
        let find = |name| class.methods().enumerate().find(|(_, method)| method.name == name && !method.is_static());
        let Some((index, arity)) = find("productArity").filter(|_| !class.is_interface()) else {
            return Ok(None);
        };
        let line = decode(arity)?.first_line();
        Ok(find("canEqual").map(|(other, _)| CaseClass { line, index, can_equal_follows: other > index }))
    }

    fn generated(&self, class: &ClassFile, index: usize, method: &Method) -> bool {
        let name = method.member.name;
        let has_generated_name = match name {
            "hashCode" | "toString" | "equals" | "canEqual" => (index > self.index) == self.can_equal_follows,
            "productPrefix" | "productArity" | "productElement" | "productElementName" | "productIterator" => true,
            // Scala 3 gives each field a numbered accessor.
            _ if name.starts_with('_') && !self.can_equal_follows => {
                class.methods().any(|other| other.name.strip_prefix("copy$default$") == Some(&name[1..]))
            }
            _ => name == "copy" || name.starts_with("copy$default$"),
        };
        has_generated_name && method.first_line() == self.line
    }

    fn generated_in_companion(&self, method: &Method) -> bool {
        ["apply", "unapply", "unapplySeq", "toString", "fromProduct"].contains(&method.member.name)
            && method.first_line() == self.line
    }
}
