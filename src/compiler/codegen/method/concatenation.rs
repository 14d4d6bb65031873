//! String concatenation. A whole chain of `+` is done at once.
//!
//! `"n = " + n + '.'` becomes `new StringBuilder(size).append("n = ").append(n).append('.').toString()`, or on some
//! targets an `invokedynamic` with the recipe `n = \u0001\u0001` and the arguments `n` and `'.'`.

use super::operators::{Operator, boxed_by};
use super::{MethodGen, type_of};
use crate::classfile::javap::floating_point;
use crate::classfile::{self, Dynamic, Insn, Kind, Op};
use crate::compiler::Diagnostic;
use crate::compiler::codegen::names::{interned, kind, library_member};
use crate::compiler::constant::Constant;
use crate::compiler::symbols::known_class;
use crate::compiler::target::Concatenation;
use crate::compiler::tree::{Tree, TreeKind};
use crate::compiler::types::{Primitive, Type, erasure};

const MAX_RECIPE_SLOTS: u16 = 200;
const BUILDER: &str = "java/lang/StringBuilder";

impl MethodGen<'_, '_> {
    pub(super) fn concatenation(&mut self, tree: &Tree) -> Type {
        let mut parts = Vec::new();
        let has_recipe = self.style().concatenation == Concatenation::Recipe;
        flatten(tree, !has_recipe, &mut parts);
        match parts.as_slice() {
            [empty, only] if is_empty_string(empty) => {
                self.load(only, Type::object());
                let value_of = library_member("java/lang/String", "valueOf", "(Ljava/lang/Object;)Ljava/lang/String;");
                self.code.invoke(Op::Invokestatic, value_of);
            }
            _ if has_recipe => self.follow_recipe(&parts),
            _ => self.build(&parts),
        }
        Type::string()
    }

    /// A recipe marks the place of an argument with U+0001, and of a literal that holds such a mark with U+0002.
    fn follow_recipe(&mut self, parts: &[&Tree]) {
        let (mut recipe, mut quoted, mut params) = (String::new(), Vec::new(), Vec::new());
        for part in parts.iter().map(|part| unboxed(part)) {
            match part.constant() {
                Some(Constant::String(text)) if text.contains(['\u{1}', '\u{2}']) => {
                    recipe.push('\u{2}');
                    quoted.push(text.as_str());
                }
                Some(Constant::String(text)) => recipe.push_str(&text),
                _ => {
                    recipe.push('\u{1}');
                    self.hold_as_it_is(part);
                    params.push(argument_type(part));
                }
            }
        }
        if params.iter().filter_map(|&param| kind(param)).map(Kind::size).sum::<u16>() >= MAX_RECIPE_SLOTS {
            self.fault.get_or_insert(Diagnostic::unsupported(parts[0].span, "a concatenation of so many parts"));
        }
        let bootstrap = self.owner.bootstraps.concatenation([interned(&recipe)].into_iter().chain(quoted));
        let descriptor = self.owner.names.signature(params, Type::string());
        self.code.emit(Insn::InvokeDynamic(Dynamic { bootstrap, name: "makeConcatWithConstants", descriptor }));
    }

    fn build(&mut self, parts: &[&Tree]) {
        let sizes_boxes = self.style().concatenation == Concatenation::BuilderSizedForBoxes;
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

fn flatten<'t>(tree: &'t Tree, opens_right: bool, parts: &mut Vec<&'t Tree>) {
    let Some((Operator::Concatenate, left, [right])) = Operator::applied_in(tree) else { return parts.push(tree) };
    flatten(left, opens_right, parts);
    if opens_right { flatten(right, true, parts) } else { parts.push(right) }
}

/// A block that ends by boxing has the type of that box.
fn argument_type(part: &Tree) -> Type {
    match &*part.kind {
        TreeKind::Block(_, result) => argument_type(result),
        _ => part
            .symbol()
            .filter(|_| part.calls("box"))
            .and_then(boxed_by)
            .map_or_else(|| type_of(part), erasure::box_class),
    }
}

/// Primitives are passed as they are.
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
