//! Replaces the calls whose meaning depends on a type that is about to be erased.

use super::Eraser;
use super::selection::{is_builtin, receiver_of};
use crate::compiler::diagnostic::{Diagnostic, Result};
use crate::compiler::lower::extension_methods::{extension_of, has_extension};
use crate::compiler::lower::pure_statements::is_pure_at;
use crate::compiler::symbols::{Builtin, Flags, Sym, known_class, target};
use crate::compiler::target::Casts;
use crate::compiler::tree::{Tree, TreeKind};
use crate::compiler::types::{Primitive, Type, TypeKind, erasure};

const RUNTIME: &str = "scala.runtime.ScalaRunTime";

impl Eraser<'_> {
    /// Both `tree` and what replaces it have Scala's types.
    pub(super) fn replace_intrinsic(&mut self, tree: &mut Tree) -> Result<()> {
        let (Some(method), Some(receiver)) = (tree.symbol(), tree.receiver().map(|it| it.ty)) else { return Ok(()) };
        let span = tree.span;
        let replacement = match &mut *tree.kind {
            TreeKind::TypeApply(function, types) if is_builtin(function, "isInstanceOf") => {
                let Some(test) = self.compound_test(function, types[0])? else { return Ok(()) };
                test
            }
            TreeKind::Apply(..) if has_extension(method) => return self.call_extension(tree, method),
            TreeKind::Apply(function, args) if is_generic_array_access(method, receiver) => {
                args.insert(0, receiver_of(function));
                Tree::call_static(RUNTIME, &format!("array_{}", method.name()), std::mem::take(args), span)
            }
            TreeKind::Apply(function, args) if is_plain_of_dim(function, method) => {
                let constructor = known_class("scala.Array").constructors()[0];
                args.pop();
                let creation =
                    Tree::construct(tree.ty, constructor, span).apply(std::mem::take(args)).with_type(tree.ty);
                Tree::block(vec![receiver_of(function)], creation)
            }
            TreeKind::Apply(function, _) if is_builtin(function, "$hash$hash") => hash(receiver_of(function)),
            TreeKind::Apply(function, _) if method.name() == "getClass" && receiver.primitive().is_some() => {
                self.class_of_primitive(receiver_of(function))
            }
            _ => return Ok(()),
        };
        *tree = replacement;
        self.replace_intrinsic(tree)
    }

    fn call_extension(&mut self, tree: &mut Tree, method: Sym) -> Result<()> {
        let (ty, span) = (tree.ty, tree.span);
        let TreeKind::Apply(function, args) = &mut *tree.kind else { return Ok(()) };
        let missing = || Diagnostic::bug(span, format!("`{}` has no extension method", method.name()));
        let extension = Tree::reference(extension_of(method).ok_or_else(missing)?, span);
        let (receiver, args) = (receiver_of(function), std::mem::take(args));
        let call =
            |receiver| Tree::new(TreeKind::Apply(extension, std::iter::once(receiver).chain(args).collect()), ty, span);
        let class_params = method.owner().type_params();
        if !target().members.evaluates_wrappers_first || class_params.is_empty() {
            *tree = call(receiver);
            return Ok(());
        }
        let is_at_hand = receiver.is_path() || is_pure_at(&receiver, self.owner);
        let call = if is_at_hand { call(receiver) } else { self.evaluated_once(receiver, call) };
        *tree = if method.info().param_lists().is_empty() && method.type_params().is_empty() {
            call.ascribed(ty)
        } else {
            call
        };
        Ok(())
    }

    /// The tests for which one `instanceof` is not enough.
    fn compound_test(&mut self, function: &mut Tree, tested: Type) -> Result<Option<Tree>> {
        let (depth, span) = (erasure::generic_array_depth(tested), function.span);
        let found = function.receiver().map_or(Type::any(), |value| value.ty);
        let found = Some(erasure::erase(found))
            .filter(|it| it.primitive().is_some() && found.class().is_none())
            .unwrap_or(found);
        let is_array = |value| Tree::call_static(RUNTIME, "isArray", vec![value, Tree::int(depth as i32, span)], span);
        Ok(Some(match tested.dealias().kind() {
            _ if tested.builtin() == Some(Builtin::Singleton) => {
                return Err(Diagnostic::unsupported(span, "a test for `Singleton`"));
            }
            _ if target().members.casts == Casts::ByErasedTypes
                && tuple_kind(tested).is_none()
                && is_never(found, tested) =>
            {
                self.after(receiver_of(function), Tree::boolean(false, span))
            }
            _ if let Some(kind) = tuple_kind(tested) => Tree::call_static(
                "scala.runtime.Tuples",
                &format!("isInstanceOf{kind}"),
                vec![receiver_of(function)],
                span,
            ),
            _ if depth == 1 => is_array(receiver_of(function)),
            _ if target().members.arrays_follow_any_bound && depth > 1 => {
                return Err(Diagnostic::unsupported(span, "a test for an array of arrays of any type"));
            }
            _ if depth > 1 => self.evaluated_once(receiver_of(function), |value| {
                value.clone().is_instance_of(erasure::erase(tested)).and(is_array(value))
            }),
            TypeKind::Refined { parents: parents @ [_, _, ..], .. } => {
                let value = receiver_of(function);
                let is_known =
                    |part: Type| target().members.casts == Casts::BySourceTypes && value.ty.conforms_to(part);
                let unknown: Vec<Type> = parents.iter().copied().filter(|&part| !is_known(part)).collect();
                self.evaluated_once(value, |value| {
                    let tests = unknown.iter().rev().map(|&parent| value.clone().is_instance_of(parent));
                    tests.reduce(|rest, test| test.and(rest)).unwrap_or_else(|| Tree::boolean(true, span))
                })
            }
            TypeKind::Union(left, right) => self.evaluated_once(receiver_of(function), |value| {
                value.clone().is_instance_of(left).or(value.is_instance_of(right))
            }),

            // Only a pattern's test, which has its operand's span, is known to hold.
            _ if target().members.casts == Casts::ByErasedTypes
                && function.receiver().is_some_and(|value| value.span == span)
                && found.class().is_some_and(|it| it.is_value_class() && tested.class() == Some(it)) =>
            {
                Tree::block(vec![receiver_of(function)], Tree::boolean(true, span))
            }
            _ if let Some((found, tested)) = found.primitive().zip(tested.primitive())
                && target().members.casts == Casts::ByErasedTypes =>
            {
                self.after(receiver_of(function), Tree::boolean(found == tested, span))
            }
            _ => return Ok(None),
        }))
    }

    /// `result`, once `value` has had any effect that it has.
    fn after(&self, value: Tree, result: Tree) -> Tree {
        if is_pure_at(&value, self.owner) { result } else { Tree::block(vec![value], result) }
    }

    fn class_of_primitive(&self, value: Tree) -> Tree {
        let (ty, span) = (value.ty.plain(), value.span);
        match target().members.asks_runtime_for_primitive_class {
            true => Tree::call_static(RUNTIME, "anyValClass", vec![value, Tree::class_tag(ty, span)], span),
            false => self.after(value, Tree::class_of(ty, span)),
        }
    }
}

/// Whether no object has both classes.
fn is_never(found: Type, tested: Type) -> bool {
    let class_of = |ty: Type| ty.primitive().map_or_else(|| erasure::boxed(ty), erasure::box_class).class();
    if found.primitive().is_some() && tested.primitive().is_none() {
        return false;
    }
    let Some(tested) = class_of(tested) else { return false };
    let excludes = |found: Sym| {
        let is_top = |class: Sym| class.type_constructor() == Type::object();
        let is_related =
            is_top(found) || is_top(tested) || found.is_subclass_of(tested) || tested.is_subclass_of(found);
        let is_closed = |class: Sym| class.is(Flags::FINAL) || class.is_module_class();
        let is_made_serializable = found.is_module_class() && tested.is_named("java.io.Serializable");
        !is_related
            && !is_made_serializable
            && (is_closed(found) || is_closed(tested) || !found.is_trait() && !tested.is_trait())
    };
    found.is_nothing()
        || found.is_null()
        || found.widen().alternatives().into_iter().all(|part| class_of(part).is_some_and(excludes))
}

/// No class on the JVM stands for all of Scala 3's tuples.
fn tuple_kind(tested: Type) -> Option<&'static str> {
    let class = tested.class().filter(|class| class.owner().is_named("scala") && !class.is_module_class())?;
    match class.name().as_str() {
        "Tuple" => Some("Tuple"),
        "NonEmptyTuple" | "$times$colon" => Some("NonEmptyTuple"),
        _ => None,
    }
}

/// An array that may hold primitives is an `Object`, which only the runtime can take apart.
fn is_generic_array_access(method: Sym, receiver: Type) -> bool {
    let is_array_method = method.owner().builtin() == Some(Builtin::Array) && !method.is_constructor();
    let is_abstract =
        || !target().members.arrays_follow_any_bound && receiver.symbol().is_some_and(Sym::is_abstract_type);
    let is_also_generic = || {
        let parts = if let TypeKind::Refined { parents, .. } = receiver.plain().kind() { parents } else { &[] };
        !target().members.arrays_follow_any_bound && parts.iter().any(|&part| erasure::generic_array_depth(part) == 1)
    };
    is_array_method && (is_abstract() || is_also_generic() || erasure::erase(receiver) == Type::object())
}

/// `Array.ofDim[T]`, where an `Array[T]` is a real array.
fn is_plain_of_dim(function: &Tree, method: Sym) -> bool {
    target().members.creates_arrays_as_objects
        && method.is_named("scala.Array.ofDim")
        && matches!(&*function.kind, TreeKind::TypeApply(_, types) if erasure::generic_array_depth(Type::array(types[0])) == 0)
}

/// `value.##`.
fn hash(value: Tree) -> Tree {
    let span = value.span;
    let statics = |name: &str, value| Tree::call_static("scala.runtime.Statics", name, vec![value], span);
    match value.ty.primitive() {
        None if value.ty.is_null() => Tree::int(0, span),
        Some(Primitive::Long) => statics("longHash", value),
        Some(Primitive::Float) => statics("floatHash", value),
        Some(Primitive::Double) => statics("doubleHash", value),
        _ if !target().members.hashes_small_primitives_inline => statics("anyHash", value),
        Some(Primitive::Unit) => Tree::int(0, span),
        Some(Primitive::Boolean) => Tree::if_else(value, Tree::int(1231, span), Tree::int(1237, span), Type::int()),
        Some(_) => value,
        None => statics("anyHash", value),
    }
}
