//! The implicit values that the compiler makes itself: class tags, manifests, `ValueOf` and `NotGiven`.
//!
//! before: `Array.fill(3)("a")`
//! after:  `Array.fill[String](3)("a")(ClassTag.apply[String](classOf[String]))`

use super::Found;
use crate::compiler::Span;
use crate::compiler::diagnostic::Result;
use crate::compiler::symbols::{Builtin, Sym, known_module, target};
use crate::compiler::tree::Tree;
use crate::compiler::typer::context::Context;
use crate::compiler::typer::infer::Solution;
use crate::compiler::typer::sam::without_wildcard_arguments;
use crate::compiler::typer::variables;
use crate::compiler::types::{Primitive, Side, Type, TypeKind, probe};

impl Context {
    /// Whether some `TypeTest` is at hand for a pattern of this type.
    pub(in crate::compiler::typer) fn has_type_test(&self, tested: Type) -> bool {
        let mut all = self.implicits_in_scope().into_iter().chain(self.implicits_of_type(&[tested]));
        let is_test = |class: &Sym| class.is_named("scala.reflect.TypeTest");
        all.any(|it| it.sym.span().is_some() && it.ty().final_result().base_classes().iter().any(is_test))
    }

    pub(super) fn made_by_the_compiler(&self, wanted: Type, undetermined: &[Sym], span: Span) -> Result<Option<Found>> {
        let bound = wanted.open_variable().and_then(|var| var.proper_bounds(Side::Upper).first().copied());
        if let Some(bound) = bound {
            return Ok(self
                .made_by_the_compiler(bound, &[], span)?
                .filter(|made| made.typed.tree.ty.conforms_to(wanted)));
        }
        let is_synthesized = |class: &Sym| {
            [
                "scala.deriving.Mirror",
                "scala.reflect.TypeTest",
                "scala.quoted.Type",
                "scala.quoted.Quotes",
                "scala.util.TupledFunction",
            ]
            .iter()
            .any(|name| class.is_named(name))
        };
        if target().typing.has_givens
            && let Some(class) = wanted.base_classes().iter().copied().find(is_synthesized)
        {
            return Err(self.unsupported(span, &format!("a `{}` that the compiler must make", class.name())));
        }
        let (Some(class), &[argument]) = (wanted.class(), wanted.args()) else { return Ok(None) };
        let make = match class.name().as_str() {
            "ClassTag" if class.is_named("scala.reflect.ClassTag") => Self::class_tag,
            "Manifest" if class.is_named("scala.reflect.Manifest") => Self::manifest,
            "OptManifest" if class.is_named("scala.reflect.OptManifest") => {
                return Err(self.unsupported(span, "`OptManifest`"));
            }
            "ValueOf" if class.is_named("scala.ValueOf") => Self::value_of,
            "NotGiven" if class.is_named("scala.util.NotGiven") => Self::not_given,
            _ => return Ok(None),
        };
        if class.name() != "NotGiven" {
            variables::force(argument, variables::Unbounded::Least);
        }
        let argument = argument.solved();
        let params: Vec<Sym> = undetermined.iter().copied().filter(|&param| argument.mentions(&[param])).collect();
        let solution = Solution { args: params.iter().map(|_| Type::nothing()).collect(), params };
        Ok(make(self, solution.apply(argument), span)?.map(|tree| Found { typed: tree.into(), solution }))
    }

    fn wrapped_class_tag(&self, ty: Type, span: Span) -> Result<Option<Tree>> {
        let factory = Tree::ident(known_module("scala.reflect.ClassTag"), span);
        Ok(match (ty.array_element(), ty.builtin()) {
            (Some(element), _) => self
                .implicit_argument(Type::known("scala.reflect.ClassTag", &[element]), &[], span)?
                .map(|found| found.typed.tree.select_named("wrap")),
            (_, Some(Builtin::Any | Builtin::AnyVal | Builtin::Primitive(Primitive::Unit))) => {
                predefined(ty).map(|name| factory.select_named(name))
            }
            (_, Some(Builtin::Nothing | Builtin::Null)) => {
                return Err(self.unsupported(span, "a `ClassTag` of `Nothing` or `Null`"));
            }
            _ if let Some(hidden) = behind_opaque(ty).filter(|_| ty.as_named_tuple().is_none()) => {
                let core =
                    std::iter::successors(Some(hidden), |ty| ty.array_element().or_else(|| behind_opaque(*ty))).last();
                core.is_some_and(is_concrete)
                    .then(|| factory.select_named("apply").apply_types(&[ty]).apply(vec![Tree::class_of(hidden, span)]))
            }
            _ => ty.alternatives().into_iter().all(is_concrete).then(|| {
                // A union is erased now, before its case objects gain the parent `Mirror.Singleton`.
                let class =
                    if ty.alternatives().len() > 1 { crate::compiler::types::erasure::boxed(ty) } else { ty.widen() };
                factory.select_named("apply").apply_types(&[ty]).apply(vec![Tree::class_of(class, span)])
            }),
        })
    }

    fn class_tag(&self, ty: Type, span: Span) -> Result<Option<Tree>> {
        if target().typing.wraps_array_tags {
            return self.wrapped_class_tag(ty, span);
        }
        let Some(element) = ty.array_element().filter(|_| !matches!(ty.dealias().kind(), TypeKind::Existential { .. }))
        else {
            return Ok(is_concrete(ty).then(|| Tree::class_tag(ty.widen(), span)));
        };
        let tag_of = |ty| Type::known("scala.reflect.ClassTag", &[ty]);
        let Some(class) = self.array_class(element, span)? else { return Ok(None) };
        let factory = Tree::ident(known_module("scala.reflect.ClassTag"), span).select_named("apply");
        Ok(Some(factory.apply_types(&[ty]).apply(vec![class]).ascribed(tag_of(ty))))
    }

    fn array_class(&self, element: Type, span: Span) -> Result<Option<Tree>> {
        let element_class = match element.array_element() {
            Some(inner) => self.array_class(inner, span)?,
            None if is_concrete(element) => Some(Tree::class_of(element, span)),
            None => {
                let tag = self.implicit_argument(Type::known("scala.reflect.ClassTag", &[element]), &[], span)?;
                tag.map(|found| found.typed.tree.select_named("runtimeClass"))
            }
        };
        Ok(element_class.map(|class| Tree::call_static("scala.runtime.ScalaRunTime", "arrayClass", vec![class], span)))
    }

    fn manifest(&self, ty: Type, span: Span) -> Result<Option<Tree>> {
        let factory = Tree::ident(known_module("scala.reflect.ManifestFactory"), span);
        if let Some(name) = predefined(ty) {
            return Ok(Some(factory.select_named(if name == "AnyRef" { "Object" } else { name })));
        }
        let TypeKind::Ref { sym, args, .. } = ty.dealias().kind() else {
            return Err(self.unsupported(span, "a `Manifest` of this kind of type"));
        };
        if !sym.is_class() {
            return Ok(None);
        }
        if !sym.is_static() || args.iter().any(|arg| !arg.type_params().is_empty()) {
            return Err(self.unsupported(span, "a `Manifest` of this kind of type"));
        }
        let of_argument = |&arg: &Type| {
            Ok(self
                .implicit_argument(Type::known("scala.reflect.Manifest", &[arg]), &[], span)?
                .map(|found| found.typed.tree))
        };
        let Some(mut parts) = args.iter().map(of_argument).collect::<Result<Option<Vec<_>>>>()? else {
            return Ok(None);
        };
        if let Some(element) = ty.array_element() {
            return Ok(Some(factory.select_named("arrayType").apply_types(&[element]).apply(parts)));
        }
        parts.insert(0, Tree::class_of(ty, span));
        let takes_class = |method: &Sym| {
            method.info().params().len() == if args.is_empty() { 1 } else { 3 }
                && method.info().params()[0].ty.is_class("java.lang.Class")
        };
        let method = factory.ty.members("classType").into_iter().find(takes_class).expect("the library has both");
        Ok(Some(factory.select(method).apply_types(&[ty]).apply(parts)))
    }

    /// An ambiguity counts as finding something.
    fn not_given(&self, ty: Type, span: Span) -> Result<Option<Tree>> {
        let is_absent = matches!(probe(|| self.implicit_argument(ty, &[], span)), Ok(None));
        Ok(is_absent.then(|| Tree::ident(known_module("scala.util.NotGiven"), span).select_named("value")))
    }

    fn value_of(&self, ty: Type, span: Span) -> Result<Option<Tree>> {
        let value = if ty.is_unit() { Some(Tree::unit(span)) } else { Tree::path(ty, span) };
        let class = Type::known("scala.ValueOf", &[ty]);
        Ok(value
            .zip(class.class())
            .map(|(value, own)| Tree::construct(class, own.constructors()[0], span).apply(vec![value])))
    }
}

/// The member of the factory that holds this type's tag.
fn predefined(ty: Type) -> Option<&'static str> {
    Some(match ty.builtin()? {
        Builtin::Primitive(primitive) => primitive.name(),
        Builtin::Any => "Any",
        Builtin::AnyVal => "AnyVal",
        Builtin::Nothing => "Nothing",
        Builtin::Null => "Null",
        Builtin::Object if ty == Type::any_ref() => "AnyRef",
        Builtin::Object => "Object",
        Builtin::Singleton | Builtin::String | Builtin::Array => return None,
    })
}

/// What an opaque type stands for. The `Array[? <: T]` of an `IArray` counts as an `Array[T]`.
fn behind_opaque(ty: Type) -> Option<Type> {
    let hidden = ty.symbol()?.opaque_alias()?.applied_to(ty.args());
    Some(without_wildcard_arguments(hidden))
}

/// Whether its class is known without a tag.
fn is_concrete(ty: Type) -> bool {
    match ty.plain().kind() {
        _ if let Some(tuple) = ty.as_named_tuple() => is_concrete(tuple.values),
        TypeKind::Refined { parents, .. } => parents.iter().all(|&parent| is_concrete(parent)),
        _ => ty.widen().class().is_some(),
    }
}
