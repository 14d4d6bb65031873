//! String concatenation. A whole chain of `+` shares one builder.
//!
//! `"n = " + n + '.'` becomes `new StringBuilder(size).append("n = ").append(n).append('.').toString()`.

use super::MethodGen;
use super::operators::{Operator, boxed_by};
use crate::classfile::javap::floating_point;
use crate::classfile::{self, Insn, Op};
use crate::compiler::codegen::names::library_member;
use crate::compiler::constant::Constant;
use crate::compiler::symbols::known_class;
use crate::compiler::tree::{Tree, TreeKind};
use crate::compiler::types::{Primitive, Type};

const BUILDER: &str = "java/lang/StringBuilder";

impl MethodGen<'_, '_> {
    pub(super) fn concatenation(&mut self, tree: &Tree) -> Type {
        let mut parts = Vec::new();
        flatten(tree, &mut parts);
        match parts.as_slice() {
            [empty, only] if is_empty_string(empty) => {
                self.load(only, Type::object());
                let value_of = library_member("java/lang/String", "valueOf", "(Ljava/lang/Object;)Ljava/lang/String;");
                self.code.invoke(Op::Invokestatic, value_of);
            }
            _ => self.build(&parts),
        }
        Type::string()
    }

    fn build(&mut self, parts: &[&Tree]) {
        let sizes_boxes = self.owner.unit.target.codegen.sizes_builder_for_boxed_literals;
        let literals = parts.iter().filter_map(|part| if sizes_boxes { unboxed(part) } else { part }.constant());
        self.code.emit(Insn::Type(Op::New, BUILDER));
        self.code.op(Op::Dup);
        self.code.emit(Insn::Ldc(classfile::Constant::Int(literals.map(expected_length).sum::<usize>() as i32)));
        self.code.invoke(Op::Invokespecial, library_member(BUILDER, "<init>", "(I)V"));
        for part in parts.iter().filter(|part| !is_empty_string(part)) {
            let param = appended_as(self.load_as_it_is(unboxed(part)));
            let descriptor = self.owner.names.signature([param], Type::known("java.lang.StringBuilder", &[]));
            self.code.invoke(Op::Invokevirtual, library_member(BUILDER, "append", descriptor));
        }
        self.code.invoke(Op::Invokevirtual, library_member(BUILDER, "toString", "()Ljava/lang/String;"));
    }
}

fn flatten<'t>(tree: &'t Tree, parts: &mut Vec<&'t Tree>) {
    match Operator::applied_in(tree) {
        Some((Operator::Concatenate, left, [right])) => [left, right].into_iter().for_each(|side| flatten(side, parts)),
        _ => parts.push(tree),
    }
}

/// The builder takes primitives as they are.
fn unboxed(part: &Tree) -> &Tree {
    match &*part.kind {
        TreeKind::Apply(_, args) if part.calls("box") && part.symbol().and_then(boxed_by).is_some() => &args[0],
        _ => part,
    }
}

fn is_empty_string(tree: &Tree) -> bool {
    matches!(tree.constant(), Some(Constant::String(text)) if text.is_empty())
}

/// The parameter of the overload of `append` for this type.
fn appended_as(ty: Type) -> Type {
    let texts = ["java.lang.String", "java.lang.StringBuffer", "java.lang.CharSequence"];
    match (ty.primitive(), ty.class()) {
        (Some(Primitive::Byte | Primitive::Short), _) => Type::int(),
        (Some(_), _) => ty,
        (_, class) => {
            let text =
                texts.into_iter().map(known_class).find(|&text| class.is_some_and(|own| own.is_subclass_of(text)));
            text.map_or_else(Type::object, |text| text.type_constructor())
        }
    }
}

/// scalac measures a primitive by the way in which it prints that literal internally, as `Constant(1)`.
fn expected_length(literal: Constant) -> usize {
    let printed = match literal {
        Constant::String(text) => return text.encode_utf16().count(),
        Constant::Unit | Constant::Null => return 0,
        Constant::Boolean(value) => value.to_string(),
        Constant::Byte(value) => value.to_string(),
        Constant::Short(value) => value.to_string(),
        Constant::Char(_) => "?".to_owned(),
        Constant::Int(value) => value.to_string(),
        Constant::Long(value) => value.to_string(),
        Constant::Float(bits) => floating_point(f32::from_bits(bits)),
        Constant::Double(bits) => floating_point(f64::from_bits(bits)),
    };
    "Constant()".len() + printed.len()
}
