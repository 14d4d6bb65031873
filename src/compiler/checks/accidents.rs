//! Rare constructs for which Scala 2's code follows from no rule that we could state. They are declined by name.

use super::Report;
use crate::compiler::Diagnostic;
use crate::compiler::symbols::{Flags, Sym, target};
use crate::compiler::tree::{Function, Tree, TreeKind};
use crate::compiler::types::{Type, TypeKind, erasure};

pub(super) fn check(tree: &Tree, report: &mut Report) {
    let construct = match &*tree.kind {
        TreeKind::Select(_, member)
            if member.owner().is(Flags::REFINEMENT) && member.is_stable() && tree.ty.is_unit() =>
        {
            Some("a structural `val` of the type `Unit`")
        }
        TreeKind::Splat(sequence) if sequence.ty.is_nothing() => Some("`: _*` after an expression that gives nothing"),
        TreeKind::Function(Function { sam: Some(method), .. }) if mixes_value_classes(*method, tree.ty) => {
            Some("a lambda for a method with both a value class and a type parameter that stands for one")
        }
        TreeKind::ClassDef(class, _) if !target().typing.has_sound_existentials && narrows_dependent_value(*class) => {
            Some("a trait's value whose path-dependent type this class narrows")
        }
        TreeKind::ValDef(sym, value) => of_value(*sym, value),
        TreeKind::DefDef(method) => of_method(method.sym, &method.body),
        _ => None,
    };
    let construct =
        construct.or_else(|| tree.defined().filter(|sym| !sym.is_class()).and_then(|sym| of_signature(sym.info())));
    report.errors.extend(construct.map(|construct| Diagnostic::unsupported(tree.span, construct)));
}

fn mixes_value_classes(method: Sym, interface: Type) -> bool {
    let is_wrapper = |ty: &Type| ty.class().is_some_and(Sym::is_value_class);
    method.info().params().iter().any(|param| is_wrapper(&param.ty)) && interface.args().iter().any(is_wrapper)
}

/// The bridge to its setter is then left out.
fn narrows_dependent_value(class: Sym) -> bool {
    let is_narrowed = |getter: Sym| {
        let (declared, seen) = (getter.info().final_result(), Type::this(class).member_type(getter).final_result());
        matches!(declared.kind(), TypeKind::Ref { prefix, .. } if matches!(prefix.kind(), TypeKind::Single { .. }))
            && erasure::erase(declared) != erasure::erase(seen)
    };
    let members = class.mixins().iter().filter(|mixin| mixin.span().is_some()).flat_map(|mixin| mixin.decls());
    !class.is_trait() && members.filter(|member| member.is_getter() && !member.is(Flags::DEFERRED)).any(is_narrowed)
}

fn of_value(sym: Sym, value: &Tree) -> Option<&'static str> {
    let has_object = |class: Sym| class.is_local() && class.decls().iter().any(|member| member.is_module());
    let is_dependent = value.ty.dealias().is_singleton() && !value.is_path() && value.constant().is_none();
    let is_inherited =
        |other: &Sym| other.owner().is_trait() && other.is(Flags::ACCESSOR) && !other.is(Flags::DEFERRED);
    if sym.is(Flags::LAZY) && is_dependent && !matches!(value.ty.kind(), TypeKind::This(_)) && value.symbol().is_some()
    {
        Some("a lazy value that a method with a singleton result computes")
    } else if sym.is(Flags::LAZY)
        && sym.is(Flags::INFERRED)
        && value.last_expression().ty.class().is_some_and(has_object)
    {
        Some("a lazy value whose inferred type has an object in it")
    } else if sym.is(Flags::DEFERRED) && !sym.owner().is_trait() && sym.overridden().iter().any(is_inherited) {
        Some("declaring a value again that a trait defines")
    } else {
        None
    }
}

fn of_method(method: Sym, body: &Tree) -> Option<&'static str> {
    let class = method.owner();
    let depends = |ty: Type| {
        ty.any_open_part(&mut |part| matches!(part.kind(), TypeKind::Single { sym, .. } if sym.is(Flags::PARAM | Flags::PARAM_ACCESSOR)))
    };
    let defines =
        |test: &dyn Fn(Sym) -> bool| body.any(&mut |tree| tree.defined().is_some_and(|it| it.is_class() && test(it)));
    let is_in_value_class = || method.enclosing_class().is_some_and(Sym::is_value_class);
    if method.info().param_lists().concat().iter().any(|param| depends(param.ty)) && is_in_value_class() {
        Some("a dependent parameter in a value class")
    } else if !method.is_constructor() {
        None
    } else if !method.is_primary_constructor() && defines(&|local| local.is_subclass_of(class)) {
        Some("a subclass inside its parent's constructor")
    } else {
        let has_inner_trait =
            |local: Sym| local.mixins().iter().any(|mixin| !mixin.is_static() && !mixin.is(Flags::INTERFACE));
        (class.is_local() && method.is_primary_constructor() && defines(&has_inner_trait))
            .then_some("an inner trait mixed in among the arguments of a local class's parent")
    }
}

fn of_signature(signature: Type) -> Option<&'static str> {
    let mut construct = None;
    signature.any_open_part(&mut |part| {
        let TypeKind::Existential { quantified, body } = part.kind() else { return false };
        let is_bounded_constructor = |sym: &Sym| {
            !sym.type_params().is_empty()
                && (sym.name() != "_" && !sym.info().result().upper_bound().is_any()
                    || !sym.owner().name().starts_with('<'))
        };
        construct = match body.kind() {
            _ if quantified.iter().any(is_bounded_constructor) => Some("this kind of unknown type constructor"),
            TypeKind::Ref { sym, .. } if quantified.contains(&sym) && body.upper_bound().is_unit() => {
                Some("an unknown type below `Unit`")
            }
            _ => None,
        };
        construct.is_some()
    });
    construct
}
