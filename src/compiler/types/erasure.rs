//! What a type becomes on the JVM (specification, section 3.7).
//!
//! An erased type is a class with no arguments, an `Array` of an erased type, or a method type with one parameter
//! list, so two are the same exactly when they are `==`. `Unit` is `BoxedUnit` except as a method's result.
//!
//! A value class erases in two steps. It is first marked, as an [`TypeKind::ErasedValue`], so that the erasure phase
//! knows where to box it. [`unmarked`] then leaves only what it wraps.

use smallvec::SmallVec;

use super::{Param, Primitive, Type, TypeKind, Work};
use crate::compiler::symbols::{Builtin, Flags, Sym, SymKind, builtins, known_class};

/// The erasure of the type of a value.
pub fn erase(ty: Type) -> Type {
    unmarked(marked(ty))
}

/// The signature of a term on the JVM. [`Sym::erased`] remembers it.
pub fn signature(sym: Sym) -> Type {
    unmarked(marked_signature(sym))
}

pub fn marked(ty: Type) -> Type {
    Rules::Marking.value(ty)
}

pub fn marked_result(ty: Type) -> Type {
    Rules::Marking.result(ty)
}

/// The erasure of a type that stands where a value class is boxed: in an array, a `new` or a type test.
pub fn boxed(ty: Type) -> Type {
    Rules::Boxing.value(ty)
}

pub fn marked_signature(sym: Sym) -> Type {
    let rules = if is_java(sym) { Rules::Java } else { Rules::Marking };
    if !matches!(sym.kind(), SymKind::Method | SymKind::Label) {
        return rules.value(sym.info());
    }
    let mut params: SmallVec<[Param; 4]> = outer_param(sym).into_iter().collect();
    let mut rest = sym.info();
    while rest.is_method() {
        if let TypeKind::Method { params: list, .. } = rest.kind() {
            params.extend(list.iter().map(|param| Param { ty: rules.param(param.ty, sym), ..*param }));
        }
        rest = rest.result();
    }
    Type::method_with(&params, if sym.is_constructor() { sym.owner().type_constructor() } else { rules.result(rest) })
}

pub fn unmarked(ty: Type) -> Type {
    let is_marked = |ty: Type| matches!(ty.kind(), TypeKind::ErasedValue { .. });
    match ty.kind() {
        TypeKind::ErasedValue { underlying, .. } => underlying,
        TypeKind::Method { params, result } if is_marked(result) || params.iter().any(|param| is_marked(param.ty)) => {
            let params: Vec<_> = params.iter().map(|param| Param { ty: unmarked(param.ty), ..*param }).collect();
            Type::method_with(&params, unmarked(result))
        }
        _ => ty,
    }
}

pub fn boxed_unit() -> Type {
    known_class("scala.runtime.BoxedUnit").type_constructor()
}

/// The class of a primitive's boxes, such as `java.lang.Integer`.
pub fn box_class(primitive: Primitive) -> Type {
    match primitive {
        Primitive::Unit => boxed_unit(),
        Primitive::Char => Type::known("java.lang.Character", &[]),
        Primitive::Int => Type::known("java.lang.Integer", &[]),
        _ => Type::known(&format!("java.lang.{}", primitive.name()), &[]),
    }
}

/// The getter of the one value that a value class wraps.
pub fn wrapped_getter(class: Sym) -> Sym {
    let getter = class.decls().into_iter().find(|member| member.is(Flags::PARAM_ACCESSOR) && member.is_method());
    getter.expect("a value class has one parameter, a val")
}

/// The class to whose instance each instance of `class` belongs, unless that is a static object.
pub fn outer_class(class: Sym) -> Option<Sym> {
    let enclosing = class.owner().enclosing_class()?;
    if class.is(Flags::IN_CONSTRUCTOR) {
        return outer_class(enclosing);
    }
    Some(enclosing).filter(|enclosing| !enclosing.is_static_owner())
}

/// Whether a repeated parameter of this method is an array and not a sequence.
pub fn has_java_varargs(method: Sym) -> bool {
    is_java(method) || method.is(Flags::SUPER_ACCESSOR) && method.alias().is_some_and(is_java)
}

/// The parent that a compound type erases to: the first that no other extends, and a class rather than a trait.
pub fn dominant_parent(parents: &[Type]) -> Type {
    let elements: Vec<Type> = parents.iter().filter_map(|parent| parent.array_element()).collect();
    if !elements.is_empty() {
        return Type::array(dominant_parent(&elements));
    }
    let is_shadowed = |parent: Type| {
        let extends = |other: &Type, class| other.symbol() != Some(class) && other.derives_from(class);
        parent.class().is_some_and(|class| parents.iter().any(|other| extends(other, class)))
    };
    let mut candidates = parents.iter().copied().filter(|&parent| !is_shadowed(parent));
    let is_compound = |parent: &Type| matches!(parent.dealias().kind(), TypeKind::Refined { .. });
    let class =
        candidates.clone().find(|parent| is_compound(parent) || parent.class().is_some_and(|class| !class.is_trait()));
    class.or_else(|| candidates.next()).unwrap_or_else(Type::object)
}

/// How many arrays deep `ty` holds an abstract type that may be a primitive. No JVM array can be the innermost.
pub fn generic_array_depth(ty: Type) -> usize {
    let (mut depth, mut core) = (0, ty);
    while let Some(element) = core.array_element() {
        (depth, core) = (depth + 1, element);
    }
    let is_generic = |sym: Sym| sym.is_abstract_type() && (sym.is(Flags::EXISTENTIAL) || !is_java(sym.owner()));
    let is_reference = || core.upper_bound() != builtins().java_object && core.conforms_to(Type::any_ref());
    if depth > 0 && core.symbol().is_some_and(is_generic) && !is_reference() { depth } else { 0 }
}

fn is_java(sym: Sym) -> bool {
    sym.is(Flags::JAVA) || sym.owner().is_class() && sym.owner().is(Flags::JAVA)
}

fn outer_param(method: Sym) -> Option<Param> {
    let outer = Some(method).filter(|method| method.is_constructor()).and_then(|method| outer_class(method.owner()))?;
    let sym = Sym::new(SymKind::Value, "$outer", method, Flags::PARAM | Flags::ARTIFACT).with_info(Type::this(outer));
    Some(Param { sym, ty: marked(sym.info()) })
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Rules {
    Marking,
    /// A value class stays a class.
    Boxing,
    /// So it does here, and a compound type is its first parent.
    Java,
}

impl Rules {
    fn value(self, ty: Type) -> Type {
        match ty.kind() {
            TypeKind::Union(..) => erase(ty.class_bound()),
            TypeKind::Ref { sym, .. } if sym.is_class() => self.class(sym, ty),
            TypeKind::Ref { sym, .. } if sym.is_abstract_type() => self.instead(ty, ty.upper_bound()),
            TypeKind::Ref { sym, args: [], .. } if !sym.type_params().is_empty() => self.instead(ty, sym.info()),
            TypeKind::Ref { .. } | TypeKind::Var { .. } => self.instead(ty, ty.dealias()),
            TypeKind::This(package) if package.is_package() => ty,
            TypeKind::This(_) | TypeKind::Single { .. } | TypeKind::Constant(_) => self.instead(ty, ty.underlying()),
            TypeKind::Refined { parents: [first, ..], .. } if self == Self::Java => self.value(*first),
            TypeKind::Refined { parents, .. } => self.value(dominant_parent(parents)),
            TypeKind::ByName(_) => known_class("scala.Function0").type_constructor(),
            TypeKind::Repeated(_) => self.value(ty.value_type()),
            TypeKind::Existential { body: inner, .. }
            | TypeKind::Bounds { upper: inner, .. }
            | TypeKind::Wildcard { upper: inner, .. }
            | TypeKind::Poly { result: inner, .. }
            | TypeKind::Nullary(inner) => self.value(inner),
            TypeKind::None | TypeKind::Error | TypeKind::Method { .. } | TypeKind::ErasedValue { .. } => ty,
        }
    }

    /// Erases what `ty` stands for, which a cyclic definition could make endless.
    fn instead(self, ty: Type, expansion: Type) -> Type {
        if expansion == ty {
            Type::object()
        } else {
            Work::deeper(|| self.value(expansion)).unwrap_or_else(Type::error)
        }
    }

    fn result(self, ty: Type) -> Type {
        if ty.is_unit() { Type::unit() } else { self.value(ty) }
    }

    fn param(self, ty: Type, method: Sym) -> Type {
        match ty.kind() {
            TypeKind::Repeated(element) if has_java_varargs(method) => Type::array(Self::Java.value(element)),
            _ => self.value(ty),
        }
    }

    fn class(self, class: Sym, ty: Type) -> Type {
        match class.builtin() {
            Some(Builtin::Any | Builtin::AnyVal | Builtin::Singleton) => Type::object(),
            Some(Builtin::Primitive(Primitive::Unit)) => boxed_unit(),
            Some(Builtin::Array) => self.array(ty),
            None if class.is(Flags::REFINEMENT) => self.value(dominant_parent(class.parents())),
            None if self == Self::Marking && class.is_value_class() => {
                Type::new(TypeKind::ErasedValue { class, underlying: wrapped(class, ty) })
            }
            _ => class.type_constructor(),
        }
    }

    fn array(self, ty: Type) -> Type {
        match ty.array_element() {
            None => ty,
            Some(_) if generic_array_depth(ty) == 1 => Type::object(),
            Some(element) if element.is_nothing() || element.is_null() => Type::array(Type::object()),
            Some(element) => Type::array(if self == Self::Java { self.value(element) } else { boxed(element) }),
        }
    }
}

/// What an instance `ty` of a value class wraps. A wrapped type argument is known, but stays boxed.
fn wrapped(class: Sym, ty: Type) -> Type {
    let getter = wrapped_getter(class);
    let declared = getter.info().final_result();
    if declared.symbol().is_some_and(|sym| class.type_params().contains(&sym)) {
        let argument = boxed(ty.member_type(getter).final_result());
        argument.primitive().map_or(argument, box_class)
    } else {
        boxed(declared)
    }
}
