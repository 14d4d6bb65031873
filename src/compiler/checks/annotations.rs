//! Where the library's annotations may stand, and what they may be given.

use super::{Report, describe};
use crate::compiler::constant::Constant;
use crate::compiler::symbols::{Annotation, AnnotationArg, Flags, Sym, known_class, target};
use crate::compiler::types::Type;

pub(super) fn check(sym: Sym, report: &mut Report) {
    for (index, annotation) in sym.annotations().iter().enumerate() {
        let Some(class) = annotation.ty.class() else { continue };
        let is_repeated = || sym.annotations()[..index].iter().any(|earlier| earlier.ty.class() == Some(class));
        if class.is_named("scala.annotation.compileTimeOnly") {
            report.decline(sym, "`@compileTimeOnly`");
        } else if class.is_named("scala.annotation.targetName") && takes_inherited_name(sym, annotation) {
            report.decline(sym, "`@targetName` with the name of an inherited member");
        } else if class.is_named("scala.annotation.targetName") && sym.is_class() && !sym.is_top_level() {
            report.decline(sym, "`@targetName` on a class");
        } else if class.is(Flags::JAVA_ANNOTATION) && !sym.is(Flags::PARAM_ACCESSOR) && is_repeated() {
            report.decline(sym, "repeated Java annotations");
        } else if let Some(problem) = misplaced(class, sym).or_else(|| wrong_arguments(class, annotation)) {
            report.at("illegal-annotation", sym, format!("`@{}` on {} {problem}", class.name(), describe(sym)));
        }
    }
}

fn takes_inherited_name(sym: Sym, annotation: &Annotation) -> bool {
    let [AnnotationArg::Constant(Constant::String(name))] = annotation.args else { return false };
    let is_inherited = |other: &Sym| other.owner() != sym.owner() && !other.is(Flags::BUILTIN);
    sym.owner().is_class()
        && sym.overridden().is_empty()
        && Type::this(sym.owner()).members(name.as_str()).iter().any(is_inherited)
}

fn misplaced(class: Sym, sym: Sym) -> Option<&'static str> {
    let is_method = sym.is_method() && !sym.is(Flags::ACCESSOR);
    let is_in_trait = sym.owner().is_trait();
    Some(match class.name().as_str() {
        _ if !class.owner().owners().any(|package| package.is_named("scala")) => return None,
        "native" if !sym.is(Flags::DEFERRED) && !target().checks.native_methods_have_bodies => "must not have a body",
        "targetName" if sym.is_class() && sym.is_top_level() => "cannot rename a top-level class",
        "varargs"
            if is_method
                && !sym
                    .info()
                    .param_lists()
                    .concat()
                    .last()
                    .is_some_and(|last| matches!(last.ty.kind(), crate::compiler::types::TypeKind::Repeated(_))) =>
        {
            "needs a repeated parameter at the end"
        }
        "targetName" if sym.is_constructor() => "cannot rename a constructor",
        "tailrec" if sym.is(Flags::INLINE) => "cannot be on an `inline` method",
        "main" | "tailrec" if !is_method && !target().checks.annotations_are_strict => "needs a method",
        "native" if is_in_trait => "cannot be in a trait",
        "elidable" if (!is_method || sym.is(Flags::DEFERRED)) && target().checks.annotations_are_strict => {
            "needs a method with a body"
        }
        "throws" if sym.is_class() && target().checks.annotations_are_strict => "needs a method or a constructor",
        "volatile"
            if sym.is_term()
                && !is_method
                && !sym.is(Flags::MUTABLE | Flags::LAZY | Flags::PARAM)
                && target().checks.only_variables_are_volatile =>
        {
            "needs a `var`"
        }
        _ => return None,
    })
}

fn wrong_arguments(class: Sym, annotation: &Annotation) -> Option<&'static str> {
    let needs_constants = class.is_named("scala.SerialVersionUID")
        || target().checks.annotations_are_strict
            && class.is_subclass_of(known_class("scala.annotation.ConstantAnnotation"))
            && class.span().is_some();
    let is_computed = |arg: &AnnotationArg| matches!(arg, AnnotationArg::Other);
    let takes_arrays = || {
        class.constructors().iter().flat_map(|constructor| constructor.info().params()).any(|param| {
            param.ty.primitive().is_none() && !param.ty.is_same(Type::string()) || param.sym.is(Flags::DEFAULT)
        })
    };
    (needs_constants && annotation.args.iter().any(is_computed) && !takes_arrays())
        .then_some("needs constants as its arguments")
}
