//! Fills an array directly, where `Array.apply` would copy it from a sequence.
//!
//! before: `Array.apply(1, wrapIntArray(Array[Int]{2, 3}))`
//! after:  `Array[Int]{1, 2, 3}`

use super::{Cleanup, array_items, is_object, repeated_items, wrapped_array};
use crate::compiler::lower::erased;
use crate::compiler::symbols::{Flags, target};
use crate::compiler::target::Literals;
use crate::compiler::tree::{Tree, TreeKind};
use crate::compiler::types::Primitive;

impl Cleanup<'_> {
    pub(super) fn array_literal(&mut self, tree: &Tree) -> Option<Tree> {
        let TreeKind::Apply(function, args) = &*tree.kind else { return None };
        let [first, second] = &args[..] else { return None };
        if !function.calls("apply") || !is_object(function.receiver()?, &["scala.Array", "scala.IArray$package.IArray"])
        {
            return None;
        }
        match tree.ty.array_element() {
            Some(element)
                if element.is_class("scala.runtime.BoxedUnit") && target().classes.literals == Literals::Objects =>
            {
                None
            }
            Some(element) => {
                let rest = repeated_items(second)
                    .filter(|rest| element.primitive().is_some() || rest.is_empty() || needs_known_class())?;
                let items = std::iter::once(first).chain(rest).cloned().collect();
                Some(Tree::new(TreeKind::ArrayValue { element, items }, tree.ty, tree.span))
            }
            None if first.calls("genericWrapArray")
                && (needs_known_class() || holds_primitives(wrapped_array(first)?)) =>
            {
                None
            }
            None => self.generic_array(wrapped_array(first)?, second),
        }
    }

    /// `Array.apply[T: ClassTag](items: T*)`.
    fn generic_array(&mut self, array: &Tree, tag: &Tree) -> Option<Tree> {
        if needs_known_class() {
            return names_a_class(tag).then(|| array.clone());
        }
        let element = erased::without_casts(array).ty.array_element()?;
        let is_primitive = element.primitive().is_some() || element.is_class("scala.runtime.BoxedUnit");
        if element.is_nothing() || element.is_null() || is_primitive && target().classes.literals == Literals::Objects {
            return None;
        }
        Some(if is_inferred(tag) { array.clone() } else { self.fill_through_tag(array_items(array)?, tag) })
    }

    /// Only the tag knows the class of the array.
    fn fill_through_tag(&mut self, items: &[Tree], tag: &Tree) -> Tree {
        let span = tag.span;
        let new = erased::call_named(tag.clone(), "newArray", vec![erased::int(items.len() as i32, span)]);
        let array = erased::value(self.fresh.next("ev$"), self.method, Flags::SYNTHETIC, new.ty);
        let stores = items.iter().zip(0..).map(|(item, index)| {
            let args = vec![erased::ident(array, span), erased::int(index, span), erased::boxed(item.clone())];
            erased::call_named(erased::library_object("scala.runtime.ScalaRunTime", span), "array_update", args)
        });
        let filled = erased::block(stores.collect(), erased::ident(array, span), span);
        erased::block(vec![Tree::val_def(array, new, span)], filled, span)
    }
}

fn holds_primitives(array: &Tree) -> bool {
    erased::without_casts(array).ty.array_element().is_some_and(|element| element.primitive().is_some())
}

/// Whether the compiler made this tag from the element type.
fn is_inferred(tag: &Tree) -> bool {
    let TreeKind::Typed(tag) = &*tag.kind else { return false };
    tag.receiver().is_some_and(|factory| is_object(factory, &["scala.reflect.ClassTag"]))
}

pub(super) fn needs_known_class() -> bool {
    target().classes.literals == Literals::KnownClasses
}

/// `ClassTag(classOf[C])` or a primitive's, such as `ClassTag.Int`.
fn names_a_class(tag: &Tree) -> bool {
    if let TreeKind::Typed(tag) = &*tag.kind {
        return names_a_class(tag);
    }
    let is_literal = |class: &&Tree| matches!(*class.kind, TreeKind::ClassOf(_));
    let is_plain = tag.calls("apply") && tag.arguments().iter().all(is_literal)
        || Primitive::ALL.iter().any(|primitive| tag.calls(primitive.name()));
    is_plain && tag.receiver().is_some_and(|factory| is_object(factory, &["scala.reflect.ClassTag"]))
}
