//! Decides what `asInstanceOf` does: nothing, a conversion, a box, an unbox or a `checkcast`.

use super::selection::receiver_of;
use super::{Eraser, adapt};
use crate::compiler::Span;
use crate::compiler::diagnostic::Result;
use crate::compiler::lower::erased;
use crate::compiler::symbols::{Flags, Sym, known_class, target};
use crate::compiler::target::Casts;
use crate::compiler::tree::{Tree, TreeKind};
use crate::compiler::types::{Type, TypeKind, erasure};

impl Eraser<'_> {
    pub(super) fn cast(&mut self, function: &mut Tree, ty: Type) -> Result<Tree> {
        let value = receiver_of(function);
        match target().members.casts {
            Casts::BySourceTypes => self.cast_by_source_types(value, ty),
            // scalac writes a lazy value's casts, which have their operand's span, only after erasure.
            Casts::ByErasedTypes
                if ty.is_nothing() && value.span == function.span && self.owner.owners().any(is_lazy_storage) =>
            {
                let mut value = value;
                self.erase_to(&mut value, Type::object())?;
                Ok(erased::cast(value, ty))
            }
            Casts::ByErasedTypes => self.cast_by_erased_types(value, ty),
        }
    }

    fn cast_by_source_types(&mut self, mut value: Tree, ty: Type) -> Result<Tree> {
        if value.ty.conforms_to(ty) {
            return self.ascription(value, erasure::marked(ty));
        }
        if is_number(value.ty) && is_number(ty) {
            let found = erasure::erase(value.ty);
            self.erase_to(&mut value, found)?;
            return Ok(adapt::number_conversion(value, ty));
        }
        self.erase_to(&mut value, Type::object())?;
        let ty = erasure::marked_result(ty);
        Ok(match ty.kind() {
            // Unboxing `null` gives a value that wraps `null`.
            TypeKind::ErasedValue { underlying, .. } if underlying.primitive().is_none() => {
                self.evaluated_once(value, |value| adapt::unboxed_unless_null(value, ty))
            }
            _ if erasure::is_unboxed(ty) => adapt::unboxed(value, ty),
            _ => erased::cast(value, ty),
        })
    }

    fn cast_by_erased_types(&mut self, mut value: Tree, ty: Type) -> Result<Tree> {
        let (found, wanted, span) = (erasure::boxed(value.ty), erasure::boxed(ty), value.span);
        if found.is_null() && wanted.class().is_some_and(|class| class.is_value_class()) {
            self.erase(&mut value)?;
            return Ok(value);
        }
        let is_boxed_here = wanted == Type::object() && found.class().is_some_and(|class| class.is_value_class());
        // scalac still sees the arguments that a class with no type parameters gives its parents.
        let is_generic = |erased: Type| erased.class().map(|class| !class.type_params().is_empty());
        let has_stale_parents = (is_generic(found), is_generic(wanted)) == (Some(false), Some(true))
            && found.class().is_some_and(|class| !class.is(Flags::JAVA) && class.builtin().is_none());
        let is_needed = is_boxed_here || has_stale_parents || found.is_null() && ty.is_unit();
        if adapt::conforms(found, wanted) && !is_needed {
            return self.ascription(value, if found == wanted { erasure::marked(ty) } else { wanted });
        }
        self.retype(&mut value, found.primitive().map(|_| found))?;
        Ok(match () {
            () if ty.is_unit() => adapt::unboxed(value, Type::unit()),
            () if is_number(found) && is_number(wanted) => adapt::number_conversion(value, wanted),
            () if wanted.primitive().is_some() => adapt::unboxed(adapt::as_reference(value), wanted),
            () if wanted.is_nothing() => Tree::block(vec![value], failed_cast(span)),
            () if wanted.class().is_some_and(|class| class.is_value_class()) => value,
            () => erased::cast(adapt::as_reference(value), wanted),
        })
    }

    fn ascription(&mut self, mut value: Tree, ty: Type) -> Result<Tree> {
        self.erase_to(&mut value, ty)?;
        Ok(value.ascribed(ty))
    }
}

/// No value is a `Nothing`.
fn failed_cast(span: Span) -> Tree {
    let class = known_class("java.lang.ClassCastException");
    let with_message = class.constructors().into_iter().find(|it| it.erased().params().len() == 1);
    let new = Tree::new(TreeKind::New, erased::class_type(class), span);
    let message = Tree::string("Cannot cast to scala.Nothing", span).with_type(Type::string());
    erased::call(new, with_message.expect("a standard constructor"), vec![message])
        .with_type(erased::class_type(class))
        .throw()
}

fn is_lazy_storage(method: Sym) -> bool {
    method.is(Flags::LAZY) || method.name().contains("$lzy")
}

fn is_number(ty: Type) -> bool {
    ty.primitive().is_some_and(|primitive| primitive.is_numeric())
}
