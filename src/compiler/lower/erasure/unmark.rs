//! Forgets which values stand for value classes, and drops the boxes and casts that turn out to be needless.
//!
//! before: `new Meter(a).n + b.asInstanceOf[Int]`, where `b` is an unboxed `Meter`
//! after:  `a + b`

use super::adapt;
use super::selection::{is_builtin, receiver_of};
use crate::compiler::diagnostic::Result;
use crate::compiler::lower::{Phase, erased};
use crate::compiler::symbols::Sym;
use crate::compiler::symbols::{Flags, target};
use crate::compiler::target::Casts;
use crate::compiler::tree::{Tree, TreeKind, Unit};
use crate::compiler::types::{Type, TypeKind, erasure};

pub(in crate::compiler::lower) const PHASE: Phase = Phase { name: "posterasure", run, leaves: is_erased };

fn is_erased(tree: &Tree) -> bool {
    !matches!(tree.ty.kind(), TypeKind::ErasedValue { .. } | TypeKind::Refined { .. } | TypeKind::Existential { .. })
}

fn run(unit: &mut Unit) -> Result<()> {
    unit.trees.iter_mut().for_each(|tree| tree.rewrite(&mut node));
    Ok(())
}

pub(super) fn node(tree: &mut Tree) {
    let was_marked = matches!(tree.ty.kind(), TypeKind::ErasedValue { .. });
    tree.ty = erasure::unmarked(tree.ty);
    match &mut *tree.kind {
        TreeKind::TypeApply(function, types) => {
            types[0] = erasure::unmarked(types[0]);
            let conforms = |value: &Tree| adapt::conforms(value.ty, types[0]);
            if is_builtin(function, "asInstanceOf")
                && (was_marked || target().members.casts == Casts::BySourceTypes)
                && function.receiver().is_some_and(conforms)
            {
                *tree = receiver_of(function);
            }
        }
        TreeKind::Apply(function, args) if function.receiver().is_some_and(is_new_box) => {
            let Some(method) = function.symbol() else { return };
            if method.is(Flags::PARAM_ACCESSOR) {
                *tree = contents(receiver_of(function));
            } else if let [other] = &mut args[..]
                && (is_builtin(function, "$eq$eq") || is_builtin(function, "$bang$eq"))
                && is_new_box(other)
                && !has_written_equality(other.ty)
                && function.receiver().is_some_and(|first| first.ty == other.ty)
            {
                let (first, second) = (contents(receiver_of(function)), contents(other.take()));
                let mut overloads = first.ty.members(method.name()).into_iter();
                let exact = overloads.find(|it| it.erased().params()[0].ty == first.ty && first.ty != Type::object());
                *tree = erased::call(first, exact.unwrap_or(method), vec![second]);
            }
        }
        _ => {}
    }
}

fn has_written_equality(boxed: Type) -> bool {
    let is_written = |method: &Sym| {
        !method.is(Flags::SYNTHETIC | Flags::BUILTIN | Flags::DEFERRED) && method.owner().builtin().is_none()
    };
    boxed.member("equals").filter(is_written).is_some()
}

fn is_new_box(tree: &Tree) -> bool {
    let is_creation = matches!(*tree.kind, TreeKind::Apply(..)) && tree.calls("<init>");
    is_creation && tree.ty.class().is_some_and(|class| class.is_value_class())
}

fn contents(creation: Tree) -> Tree {
    match *creation.kind {
        TreeKind::Apply(_, mut args) => args.remove(0),
        _ => creation,
    }
}
