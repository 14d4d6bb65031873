//! What is written to a class file is what is read from it.

use mdbook_scala::classfile::write::{Body, ClassDefinition, MemberDefinition};
use mdbook_scala::classfile::{Access, ClassFile, Constant, Insn, Kind, Label, LineNumber, Op};
use proptest::prelude::*;

/// A few instructions that leave the stack as it was. Each label is the distance from the first of them.
#[derive(Clone, Debug)]
enum Step {
    Text(String),
    Int(i32),
    Double(f64),
    Push(i16),
    Local(u16, i16),
    Skip,
    Switch(Vec<i32>),
    Table(i32, usize),
}

fn step() -> impl Strategy<Value = Step> {
    prop_oneof![
        prop::collection::vec(any::<char>(), 0..6).prop_map(|letters| Step::Text(String::from_iter(letters))),
        any::<i32>().prop_map(Step::Int),
        any::<f64>().prop_map(Step::Double),
        any::<i16>().prop_map(Step::Push),
        (0..600u16, any::<i16>()).prop_map(|(slot, by)| Step::Local(slot, by >> (slot % 16))),
        Just(Step::Skip),
        prop::collection::btree_set(any::<i32>(), 0..4).prop_map(|keys| Step::Switch(Vec::from_iter(keys))),
        (..i32::MAX - 4, 1..4usize).prop_map(|(low, count)| Step::Table(low, count)),
    ]
}

fn instructions(step: &Step, start: Label) -> Vec<Insn<'_>> {
    let (zero, pop, next) = (Insn::Simple(Op::Iconst0), Insn::Simple(Op::Pop), start + 2);
    match step {
        Step::Text(text) => vec![Insn::Ldc(Constant::String(text)), pop],
        Step::Int(value) => vec![Insn::Ldc(Constant::Int(*value)), pop],
        Step::Double(value) => vec![Insn::Ldc(Constant::Double(*value)), Insn::Simple(Op::Pop2)],
        Step::Push(value) => vec![Insn::Push(*value), pop],
        &Step::Local(slot, by) => {
            vec![zero, Insn::Store(Kind::Int, slot), Insn::Iinc(slot, by), Insn::Load(Kind::Int, slot), pop]
        }
        Step::Skip => vec![zero, Insn::Jump(Op::Ifeq, next)],
        Step::Switch(keys) => {
            vec![zero, Insn::LookupSwitch { cases: keys.iter().map(|&key| (key, next)).collect(), default: next }]
        }
        &Step::Table(low, count) => vec![zero, Insn::TableSwitch { low, targets: vec![next; count], default: next }],
    }
}

proptest! {
    #![proptest_config(crate::properties::seeded(40))]

    /// Long methods have more than 255 constants, and switches at every alignment.
    #[test]
    fn a_method_survives_a_write_and_a_read(name in "[a-zé€𝄞$]{1,8}", steps in prop::collection::vec(step(), 0..700)) {
        let (mut code, mut lines) = (Vec::new(), Vec::new());
        for (step, line) in steps.iter().zip(1..) {
            lines.push(LineNumber { start: code.len() as Label, line });
            code.extend(instructions(step, code.len() as Label));
        }
        code.push(Insn::Simple(Op::Return));
        let body = Body { instructions: code.clone(), handlers: vec![], labels: vec![], lines: lines.clone(), locals: vec![] };
        let method = MemberDefinition { access: Access::STATIC, name: &name, descriptor: "()V", body: Some(body), attributes: vec![] };
        let class = ClassDefinition { major_version: 52, name: &name, methods: vec![method], ..ClassDefinition::default() };
        let bytes = class.write(&|first, _| first).unwrap();

        let class = ClassFile::parse(&bytes).unwrap();
        let method = class.methods().next().unwrap();
        prop_assert_eq!((class.name(), method.name, method.access), (&name[..], &name[..], Access::STATIC));
        let read = method.code().unwrap().unwrap();
        prop_assert_eq!(&read.instructions, &code);
        prop_assert_eq!(read.line_numbers().unwrap(), lines);
    }
}
