//! Generic signatures (JVMS §4.7.9.1): as much of a Scala type as Java's generics can say.
//!
//! This file decides what has one, and [`writer`] writes it.

mod writer;

use writer::{Context, Signature};

use super::forwarded::is_trait_setter;
use super::names::{Names, interned, result_type};
use crate::compiler::symbols::{Flags, Sym, SymKind, target};
use crate::compiler::target::Signatures;
use crate::compiler::types::{Type, TypeKind, Work, erasure};

pub fn of_class(names: &mut Names, class: Sym, parents: &[Type]) -> Option<&'static str> {
    let needs_one = !class.type_params().is_empty() || class.parents().iter().any(|&parent| is_generic(parent));
    if (!needs_one || class.is(Flags::ARTIFACT)) && !style().are_everywhere {
        return None;
    }
    let mut signature = Signature::new(names, class);
    signature.type_parameters(class.type_params());
    parents.iter().for_each(|&parent| signature.boxed(parent));
    Some(interned(&signature.text))
}

/// `None` where the descriptor says as much.
pub fn of_member(names: &mut Names, class: Sym, member: Sym, info: Type, thrown: &[Type]) -> Option<&'static str> {
    let is_left_out = match style().are_everywhere {
        true => class.owners().any(|owner| !owner.is_root() && owner.is_local()),
        false => member.is(Flags::ARTIFACT),
    };
    let is_holder = !member.is_method() && member.is_pattern_holder();
    if is_left_out || is_holder || gives_primitive_parameter(member, info) || member.is(Flags::LIFTED) {
        return None;
    }
    if member.is(Flags::ERASED | Flags::BRIDGE) || style().are_everywhere && is_copied_after_erasure(member) {
        return of_erased(names, class, member.erased()).filter(|_| !member.is_constructor());
    }
    let clauses = std::iter::successors(Some(info), |ty| Some(ty.result())).take_while(|ty| ty.is_method());
    let own_params: Vec<Sym> = clauses.flat_map(Type::type_params).copied().collect();
    let mut params: Vec<_> = info.param_lists().concat().iter().map(|param| parameter_type(param.ty, member)).collect();
    let mut result = match () {
        () if member.is_constructor() => Type::unit(),
        () if member.is_method() && member.is(Flags::SYNTHETIC) && !member.is(Flags::ACCESSOR) => info.final_result(),
        () => parameter_type(info.final_result(), member),
    };
    // Of the context functions that are returned after a parameter list, only the first shows as parameters.
    if !info.param_lists().is_empty()
        && member.is_method()
        && erasure::is_context_function(result)
        && let Some((last, context)) = result.args().split_last()
    {
        params.extend(context);
        result = *last;
    }
    let mentions_generics =
        || !own_params.is_empty() || params.iter().chain([&result]).chain(thrown).any(|&ty| is_generic(ty));
    let is_unlike_descriptor = || result.is_nothing() || result.is_null() || member.is_constructor() || says_more(info);
    if (!style().are_everywhere || !thrown.is_empty() && !is_unlike_descriptor()) && !mentions_generics() {
        return None;
    }
    let mut signature = Signature {
        names,
        class,
        own_params: &own_params,
        is_constructor: member.is_constructor(),
        outer_params: mentioned_class_params(class, info),
        text: String::new(),
    };
    if member.is_method() {
        let is_boxed = style().are_everywhere
            && matches!(result.kind(), TypeKind::Ref { sym, .. } if sym.kind() == SymKind::Alias)
            && says_more(info);
        let is_void =
            result_type(member).is_unit() || matches!(result.kind(), TypeKind::ByName(given) if given.is_unit());
        let result = (!is_void || is_boxed || erasure::is_context_function(result)).then_some(result);
        signature.method(&params, result, thrown);
        if own_params.iter().any(|&param| signature.name_of(param) != param.name()) {
            signature.text.clear();
            signature.method(&params, result, thrown);
        }
    } else if member.erased().primitive().is_none() {
        signature.ty(result, Context::UNBOXED);
    }
    let text = signature.text;
    let is_needless = text.is_empty() || style().are_everywhere && text == names.member(class, member).descriptor;
    (!is_needless).then(|| interned(&text))
}

/// They count even where they are erased, as `A` is in `F[A]`.
fn mentioned_class_params(class: Sym, info: Type) -> Vec<Sym> {
    let candidates = class.type_params().iter().filter(|_| !info.type_params().is_empty());
    candidates.copied().filter(|&param| info.mentions(&[param]) && !info.type_params().contains(&param)).collect()
}

/// Whether anything in a member's type is generic, or has type arguments.
pub fn says_more(info: Type) -> bool {
    let mut parts = info.param_lists().concat().into_iter().map(|param| param.ty).chain([info.final_result()]);
    parts.any(|ty| is_generic(ty) || matches!(ty.kind(), TypeKind::Ref { args: [_, ..], .. }))
}

/// `def f: A`, where `A <: Int`.
fn gives_primitive_parameter(member: Sym, info: Type) -> bool {
    let result = info.final_result();
    let is_primitive = || result.upper_bound().primitive().is_some();
    style().erase_method_parameters
        && member.erased().params().is_empty()
        && info.type_params().is_empty()
        && result.symbol().is_some_and(|it| it.kind() == SymKind::TypeParam)
        && is_primitive()
}

/// Even an erased type has more to say than a descriptor if it is an inner class of a generic one.
pub fn of_erased(names: &mut Names, class: Sym, erased: Type) -> Option<&'static str> {
    let params: Vec<_> = erased.params().iter().map(|param| param.ty).collect();
    let is_inner = |ty: &Type| {
        ty.array_element().unwrap_or(*ty).class().is_some_and(|class| class.owner().is_class() && !class.is_static())
    };
    if !style().are_everywhere || !params.iter().chain([&erased.result()]).any(is_inner) {
        return None;
    }
    let mut signature = Signature::new(names, class);
    match erased.is_method() {
        true => signature.method(&params, Some(erased.result()).filter(|result| !result.is_unit()), &[]),
        false => signature.ty(erased, Context::UNBOXED),
    }
    let text = interned(&signature.text);
    (text != names.descriptor(erased)).then_some(text)
}

/// A trait's `$init$` takes the trait, which has more to say than a descriptor if it stands in a generic class.
pub fn of_initializer(names: &mut Names, class: Sym) -> Option<&'static str> {
    let this = class.type_constructor();
    (!style().are_everywhere && is_generic(this)).then(|| {
        let mut signature = Signature::new(names, class);
        signature.method(&[this], None, &[]);
        interned(&signature.text)
    })
}

/// A class's copy of a trait's setter, and whatever else a trait's private value needs.
fn is_copied_after_erasure(member: Sym) -> bool {
    let is_for_private = member.name().contains("$$");
    match is_trait_setter(member) {
        true => is_for_private,
        false => member.is(Flags::MIXED_IN) && (is_for_private || member.name().ends_with("_$eq")),
    }
}

fn style() -> &'static Signatures {
    &target().codegen.signatures
}

/// `=> T` anywhere but in a parameter is, on some targets, only `T`.
fn uncurried(ty: Type) -> Type {
    match ty.kind() {
        TypeKind::ByName(result) if !style().are_everywhere => Type::function(&[], result),
        _ => ty.value_type(),
    }
}

fn parameter_type(ty: Type, method: Sym) -> Type {
    match ty.kind() {
        TypeKind::Repeated(element) if erasure::has_java_varargs(method) => Type::array(element),
        TypeKind::ByName(result) => Type::function(&[], result),
        TypeKind::Repeated(_) if ty.as_passed() != ty => Type::function(&[], ty.value_type()),
        _ => ty,
    }
}

fn is_generic(ty: Type) -> bool {
    if ty.is_computed() {
        return false;
    }
    let ty = uncurried(ty).plain();
    let check = || match ty.kind() {
        _ if let Some(element) = ty.array_element() => is_generic(element),
        TypeKind::Ref { args: [_, ..], .. } | TypeKind::Poly { .. } | TypeKind::Existential { .. } => true,
        TypeKind::Ref { sym, .. } if sym.kind() == SymKind::TypeParam || sym.is(Flags::EXISTENTIAL) => true,
        TypeKind::Ref { sym, .. } if sym.is_class() => {
            sym.owner().is_class() && is_generic_prefix(sym.owner().own_type())
        }
        TypeKind::Ref { prefix, .. } => is_generic(prefix),
        TypeKind::Refined { parents, .. } => parents.iter().any(|&parent| is_generic(parent)),
        _ => false,
    };
    Work::deeper(check).unwrap_or(false)
}

/// As a prefix, a local class counts as a member of the class around it.
fn is_generic_prefix(prefix: Type) -> bool {
    let around = prefix.class().filter(|class| class.is_local()).and_then(|class| class.owner().enclosing_class());
    is_generic(prefix) || around.is_some_and(|around| is_generic_prefix(around.own_type()))
}
