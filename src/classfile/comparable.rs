//! A class as a compact text, for telling whether two compilers wrote the same one.

use super::{Code, Insn, Label, Member, Op, RawClass, Result, javap};

/// A text that is equal for two classes when they have the same header, the same members in the same order (flags,
/// descriptors, generic signatures, constant values, `throws`), the same instructions and exception tables, and the
/// same bootstrap methods.
///
/// It leaves out the order of the constant pool (so `ldc_w` is `ldc`), stack sizes and frames, debug tables,
/// annotations, `InnerClasses` and Scala's own attributes.
pub fn comparable(raw: &RawClass) -> Result<String> {
    let class = raw.parse()?;
    let mut header = format!("class {} {:#x}", class.name(), class.access);
    for parent in class.super_name().into_iter().chain(class.interfaces()).chain(class.attributes().signature()?) {
        header = header + " " + parent;
    }
    let mut lines = vec![header];
    for member in class.fields().chain(class.methods()) {
        lines.push(declaration(&member)?);
        if let Some(code) = member.code()? {
            push_code(&mut lines, &code, class.name())?;
        }
    }
    for (index, bootstrap) in class.attributes().bootstrap_methods()?.iter().enumerate() {
        let method = super::Constant::MethodHandle(bootstrap.method);
        lines.push(format!("bootstrap #{index} {}", javap::constant(&method, "")));
        lines.extend(bootstrap.arguments.iter().map(|argument| format!("  {}", javap::constant(argument, ""))));
    }
    Ok(lines.join("\n") + "\n")
}

fn declaration(member: &Member) -> Result<String> {
    let mut text = format!(" {}:{} {:#x}", member.name, member.descriptor, member.access);
    if let Some(signature) = member.attributes.signature()?.filter(|&signature| signature != member.descriptor) {
        text = text + " " + signature;
    }
    if let Some(value) = member.attributes.constant_value()? {
        text = text + " = " + &javap::constant(&value, "");
    }
    Ok(member.attributes.exceptions()?.into_iter().fold(text, |text, exception| text + " throws " + exception))
}

/// Only the places that are referred to get a label, so one extra instruction is one line of a diff.
fn push_code(lines: &mut Vec<String>, code: &Code, this_class: &str) -> Result<()> {
    let mut places: Vec<Label> = code.handlers.iter().flat_map(|row| [row.start, row.end, row.handler]).collect();
    places.extend(code.instructions.iter().flat_map(Insn::labels));
    places.sort_unstable();
    places.dedup();
    let label = |place: Label| format!("L{}", places.partition_point(|&other| other < place));
    for (index, insn) in code.instructions.iter().enumerate() {
        if places.binary_search(&(index as Label)).is_ok() {
            lines.push(format!("  {}:", label(index as Label)));
        }
        lines.push(instruction(insn, code.encoding(index).0, this_class, label)?);
    }
    for row in &code.handlers {
        let [start, end, handler] = [row.start, row.end, row.handler].map(label);
        lines.push(format!("  catch {start} {end} {handler} {}", row.class.unwrap_or("any")));
    }
    Ok(())
}

fn instruction(insn: &Insn, op: Op, this_class: &str, label: impl Fn(Label) -> String) -> Result<String> {
    let operands = match (insn, insn.switch_cases()) {
        (Insn::Jump(_, target), _) => label(*target),
        (_, Some((cases, default))) => {
            cases.iter().map(|(key, target)| format!("{key}:{} ", label(*target))).collect::<String>() + &label(default)
        }
        (Insn::Invoke(..) | Insn::InvokeDynamic(_), _) => String::new(),
        _ => javap::operands(insn, op)?.trim().to_owned(),
    };
    let mnemonic = if op == Op::LdcW { Op::Ldc } else { op }.mnemonic();
    // A closing quote keeps a string's trailing spaces from the editors and tools that trim lines.
    let entry = javap::pool_operand(insn, this_class).map(|entry| entry.to_string());
    let entry = entry.map(|text| if text.ends_with(' ') { text + "\"" } else { text });
    let parts = [operands, entry.unwrap_or_default()].into_iter().filter(|part| !part.is_empty());
    Ok(parts.fold(format!("   {mnemonic}"), |text, part| text + " " + &part))
}
