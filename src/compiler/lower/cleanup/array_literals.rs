//! Fills an array directly, where `Array.apply` would copy it from a sequence.
//!
//! before: `Array.apply(1, wrapIntArray(Array[Int]{2, 3}))`
//! after:  `Array[Int]{1, 2, 3}`

use super::{Cleanup, array_items, is_object, repeated_items, wrapped_array};
use crate::compiler::lower::erased;
use crate::compiler::symbols::{Flags, target};
use crate::compiler::tree::{Tree, TreeKind};

impl Cleanup<'_> {
    pub(super) fn array_literal(&mut self, tree: &Tree) -> Option<Tree> {
        let TreeKind::Apply(function, args) = &*tree.kind else { return None };
        let [first, second] = &args[..] else { return None };
        if !function.calls("apply") || !is_object(function.receiver()?, &["scala.Array"]) {
            return None;
        }
        match tree.ty.array_element() {
            Some(element) => {
                let rest = repeated_items(second).filter(|rest| element.primitive().is_some() || rest.is_empty())?;
                let items = std::iter::once(first).chain(rest).cloned().collect();
                Some(Tree::new(TreeKind::ArrayValue { element, items }, tree.ty, tree.span))
            }
            None => self.generic_array(wrapped_array(first)?, second),
        }
    }

    /// `Array.apply[T: ClassTag](items: T*)`.
    fn generic_array(&mut self, array: &Tree, tag: &Tree) -> Option<Tree> {
        let element = erased::without_casts(array).ty.array_element()?;
        let is_primitive = element.primitive().is_some() || element.is_class("scala.runtime.BoxedUnit");
        if element.is_nothing() || element.is_null() || is_primitive && !target().classes.fills_generic_primitive_arrays
        {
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

/// Whether the compiler made this tag from the element type.
fn is_inferred(tag: &Tree) -> bool {
    let TreeKind::Typed(tag) = &*tag.kind else { return false };
    tag.receiver().is_some_and(|factory| is_object(factory, &["scala.reflect.ClassTag"]))
}
