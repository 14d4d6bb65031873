//! Converts between erased types: by boxing, by unboxing or with a cast.

use crate::compiler::lower::erased::{self, cast};
use crate::compiler::lower::{declare, pure_statements};
use crate::compiler::symbols::{Builtin, Flags, Sym, known_module, target};
use crate::compiler::target::Casts;
use crate::compiler::tree::{Tree, TreeKind};
use crate::compiler::types::erasure::{self, extends, is_unboxed};
use crate::compiler::types::{Primitive, Type, TypeKind};

/// The local that holds a box while it is compared with `null`.
const HOLDER: &str = "ev$1";

/// Other temporaries can have its name.
pub fn is_unboxing_holder(sym: Sym) -> bool {
    sym.name() == HOLDER && sym.is(Flags::ARTIFACT)
}

pub(super) fn to(tree: Tree, expected: Type) -> Tree {
    let is_marked = |ty: Type| matches!(ty.kind(), TypeKind::ErasedValue { .. });
    match (tree.ty.primitive(), expected.primitive()) {
        _ if conforms(tree.ty, expected) => tree,
        _ if matches!(*tree.kind, TreeKind::Label { .. }) => inside_label(tree, |body| to(body, expected)),
        _ if target().members.casts == Casts::ByErasedTypes && has_conforming_content(tree.ty, expected) => {
            cast(tree, expected)
        }
        _ if is_marked(tree.ty) => to(boxed(tree), expected),
        _ if is_marked(expected) => unboxed(tree, expected),
        (Some(_), None) => to(boxed(tree), expected),
        (None, Some(_)) | (Some(_), Some(Primitive::Unit)) => unboxed(tree, expected),
        (Some(from), Some(wanted)) if from.is_numeric() && wanted.is_numeric() => number_conversion(tree, expected),
        (Some(_), Some(_)) => unboxed(boxed(tree), expected),
        (None, None) => cast(with_boxed_elements(tree, expected), expected),
    }
}

/// Whether both are the same value class, and what the first wraps can stand for what the second does.
fn has_conforming_content(ty: Type, expected: Type) -> bool {
    matches!((ty.kind(), expected.kind()),
        (TypeKind::ErasedValue { class, underlying }, TypeKind::ErasedValue { class: other, underlying: wanted })
        if class == other && conforms(underlying, wanted))
}

/// Subtyping on the JVM, where an array is invariant and an interface extends no class.
pub(super) fn conforms(ty: Type, expected: Type) -> bool {
    if ty == expected || ty.is_nothing() {
        return true;
    }
    if is_unboxed(ty) || is_unboxed(expected) || expected.is_nothing() {
        return false;
    }
    let is_plain = |ty: Type| ty.class().filter(|class| class.builtin() != Some(Builtin::Array));
    if let Some((ours, theirs)) = ty.array_element().zip(expected.array_element()) {
        return target().members.arrays_are_covariant && !is_unboxed(theirs) && conforms(ours, theirs);
    }
    let is_nullable =
        || target().members.casts == Casts::BySourceTypes || is_plain(expected).is_some_and(|it| !it.is_module_class());
    ty.is_null() && is_nullable()
        || expected == Type::object()
        || is_plain(ty).zip(is_plain(expected)).is_some_and(|(a, b)| extends(a, b))
}

pub(super) fn common_type(types: impl Iterator<Item = Type>) -> Type {
    let mut types: Vec<Type> = types.filter(|ty| !ty.is_nothing()).collect();
    if let Some(&widest) = types.iter().find(|&&wide| types.iter().all(|&ty| conforms(ty, wide) || widens(ty, wide))) {
        return widest;
    }
    if types.iter().any(|&ty| is_unboxed(ty)) {
        return if types.iter().all(|ty| ty.is_unit() || ty.is_null()) { Type::unit() } else { Type::object() };
    }
    types.retain(|ty| !ty.is_null());
    let Some(first) = types.first() else { return Type::nothing() };
    if let Some(elements) = types.iter().map(|ty| ty.array_element()).collect::<Option<Vec<_>>>() {
        let has_primitives = elements.iter().any(|&element| is_unboxed(element));
        return if has_primitives { Type::object() } else { Type::array(common_type(elements.into_iter())) };
    }
    let is_shared = |class: &Sym| types.iter().all(|&ty| conforms(ty, class.type_constructor()));
    let shared = first.base_classes().iter().copied().filter(is_shared).collect::<Vec<_>>();
    // Of several nearest ancestors, scalac takes the deepest, and then the one that it met first.
    let depth =
        |class: Sym| class.linearization().iter().filter(|&&it| it.builtin().is_none() && extends(class, it)).count();
    let rank = |class: &Sym| (std::cmp::Reverse(depth(*class)), class.span(), class.id());
    shared.into_iter().min_by_key(rank).map_or(Type::object(), Sym::type_constructor)
}

fn widens(ty: Type, wider: Type) -> bool {
    ty.primitive().zip(wider.primitive()).is_some_and(|(narrow, wide)| narrow.widens_to(wide))
}

pub(super) fn number_conversion(number: Tree, ty: Type) -> Tree {
    erased::call_named(number, &format!("to{}", ty.primitive().expect("a number").name()), Vec::new())
}

pub(super) fn as_reference(tree: Tree) -> Tree {
    if is_unboxed(tree.ty) { boxed(tree) } else { tree }
}

fn boxed(tree: Tree) -> Tree {
    let span = tree.span;
    match (tree.ty.kind(), tree.ty.primitive()) {
        _ if matches!(*tree.kind, TreeKind::Label { .. }) => inside_label(tree, boxed),
        (TypeKind::ErasedValue { class, .. }, _) => {
            let content = Type::new(TypeKind::ErasedValue { class, underlying: wrapped(class) });
            erased::new_object(class, vec![cast(tree, content)], span)
        }
        (_, Some(Primitive::Unit)) => {
            let boxes = erased::library_object("scala.runtime.BoxedUnit", span);
            let unit = boxes.ty.member("UNIT").expect("a standard field");
            after_effects(tree, erased::select(boxes, unit))
        }
        (_, Some(primitive)) => match already_boxed(tree, primitive) {
            Ok(original) => original,
            Err(tree) if target().members.casts == Casts::ByErasedTypes => box_call(primitive, "box", tree),
            Err(tree) => box_call(primitive, "box", tree).with_type(Type::object()),
        },
        (_, None) => tree,
    }
}

/// What `tree` unboxes, if that is known to be a box.
fn already_boxed(mut tree: Tree, primitive: Primitive) -> Result<Tree, Tree> {
    let is_unbox = tree.symbol() == Some(box_method(primitive, "unbox"));
    let is_box = |ty: Type| ty.is_null() || Primitive::ALL.into_iter().any(|it| ty == erasure::box_class(it));
    match &mut *tree.kind {
        TreeKind::Apply(_, args) if is_unbox && is_box(args[0].ty) => Ok(args.remove(0)),
        _ => Err(tree),
    }
}

pub(super) fn unboxed(tree: Tree, ty: Type) -> Tree {
    match (ty.kind(), ty.primitive()) {
        (TypeKind::ErasedValue { underlying, .. }, _) if tree.ty.is_null() && underlying.primitive().is_some() => {
            cast(unboxed(tree, underlying), ty)
        }
        (TypeKind::ErasedValue { .. }, _) if tree.ty.is_null() && target().members.unboxing_checks_null => {
            cast(tree, ty)
        }
        (TypeKind::ErasedValue { class, underlying }, _)
            if target().members.casts == Casts::ByErasedTypes && underlying != wrapped(class) =>
        {
            let content = unboxed(tree, Type::new(TypeKind::ErasedValue { class, underlying: wrapped(class) }));
            cast(to(content.ascribed(wrapped(class)), underlying), ty)
        }
        (TypeKind::ErasedValue { class, .. }, _) => {
            let may_be_null = target().members.unboxing_checks_null && tree.ty.class() != Some(class);
            match tree.is_safe_to_inline() {
                _ if !may_be_null => unwrapped(tree, class, ty),
                true => unboxed_unless_null(tree, ty),
                false => {
                    let (holder, span) = (
                        declare::value(HOLDER, class.statement_owner(), Flags::SYNTHETIC | Flags::ARTIFACT, tree.ty),
                        tree.span,
                    );
                    Tree::block(
                        vec![Tree::val_def(holder, tree, span)],
                        unboxed_unless_null(erased::ident(holder, span), ty),
                    )
                }
            }
        }
        (_, Some(Primitive::Unit)) => {
            let unit = Tree::unit(tree.span);
            after_effects(tree, unit)
        }
        (_, Some(primitive)) => box_call(primitive, "unbox", tree),
        (_, None) => tree,
    }
}

/// Unboxing `null` gives a value class that wraps `null`, or zero. `value` is evaluated twice.
pub(super) fn unboxed_unless_null(value: Tree, ty: Type) -> Tree {
    let TypeKind::ErasedValue { class, underlying } = ty.kind() else { return value };
    let default = to(Tree::null(value.span), underlying).with_type(ty);
    Tree::if_else(erased::is_null(value.clone()), default, unwrapped(value, class, ty), ty)
}

fn unwrapped(tree: Tree, class: Sym, ty: Type) -> Tree {
    cast(erased::call(to(tree, class.type_constructor()), erasure::wrapped_getter(class), Vec::new()), ty)
}

fn wrapped(class: Sym) -> Type {
    class.constructors()[0].erased().params()[0].ty
}

fn box_method(primitive: Primitive, name: &str) -> Sym {
    let companion = primitive.ty().class().and_then(Sym::companion).expect("a primitive has a companion");
    companion.term(name).expect("a standard method")
}

fn box_call(primitive: Primitive, name: &str, value: Tree) -> Tree {
    let method = box_method(primitive, name);
    let companion = erased::ident(method.owner().module().expect("an object"), value.span);
    erased::call(companion, method, vec![value])
}

fn after_effects(tree: Tree, result: Tree) -> Tree {
    let is_pure =
        if target().members.drops_pure_statements { pure_statements::is_pure(&tree) } else { tree.is_safe_to_inline() };
    if is_pure { result } else { Tree::block(vec![tree], result) }
}

/// A jump must not land inside a conversion.
fn inside_label(mut label: Tree, convert: impl FnOnce(Tree) -> Tree) -> Tree {
    if let TreeKind::Label { body, .. } = &mut *label.kind {
        *body = convert(body.take());
        label.ty = body.ty;
    }
    label
}

/// No cast makes an array of references from one of primitives.
fn with_boxed_elements(array: Tree, expected: Type) -> Tree {
    let elements = array.ty.array_element().zip(expected.array_element());
    if !elements.is_some_and(|(from, to)| is_unboxed(from) && !is_unboxed(to)) {
        return array;
    }
    let runtime = erased::ident(known_module("scala.runtime.ScalaRunTime"), array.span);
    erased::call_named(runtime, "toObjectArray", vec![array])
}
