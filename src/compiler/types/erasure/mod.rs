//! What a type becomes on the JVM (specification, section 3.7).
//!
//! An erased type is a class with no arguments, an `Array` of an erased type, or a method type with one parameter
//! list, so two are the same exactly when they are `==`. `Unit` is `BoxedUnit` except as a method's result.
//!
//! A value class erases in two steps. It is first marked, as an [`TypeKind::ErasedValue`], so that the erasure phase
//! knows where to box it. [`unmarked`] then leaves only what it wraps.

mod compound;

pub use compound::{dominant_parent, extends, generic_array_depth, is_unboxed, union};
use smallvec::SmallVec;

use super::{Param, Primitive, Type, TypeKind, Work};
use crate::compiler::symbols::{Builtin, Flags, Sym, SymKind, known_class, target};
use crate::compiler::target::{Members, SCALA_2_13};

/// The erasure of the type of a value.
pub fn erase(ty: Type) -> Type {
    unmarked(marked(ty))
}

/// The signature of a term on the JVM. [`Sym::erased`] remembers it.
pub fn signature(sym: Sym) -> Type {
    unmarked(marked_signature(sym))
}

pub fn marked(ty: Type) -> Type {
    Rules::new(Mode::Marking).value(ty)
}

pub fn marked_result(ty: Type) -> Type {
    Rules::new(Mode::Marking).result(ty)
}

/// The erasure of a type that stands where a value class is boxed: in an array, a `new` or a type test.
pub fn boxed(ty: Type) -> Type {
    Rules::new(Mode::Boxing).value(ty)
}

pub fn marked_signature(sym: Sym) -> Type {
    let rules = Rules::of(sym);
    if !matches!(sym.kind(), SymKind::Method | SymKind::Label) {
        return rules.value(sym.info());
    }
    if let (SymKind::Label, [value], true) = (sym.kind(), sym.info().params(), sym.info().result().is_nothing()) {
        // A jump out of a block hands on the block's result, where `()` is not boxed.
        return Type::method_with(&[Param { ty: rules.result(value.ty), ..*value }], Type::nothing());
    }
    let mut params: SmallVec<[Param; 4]> = outer_param(sym).into_iter().collect();
    let mut rest = sym.info();
    while rest.is_method() {
        if let TypeKind::Method { params: list, .. } = rest.kind() {
            params.extend(list.iter().map(|param| Param { ty: rules.param(param.ty, sym), ..*param }));
        }
        rest = rest.result();
    }
    let (lists, rest) = if is_context_function(rest) { context_results(sym) } else { (Vec::new(), rest) };
    for &ty in lists.into_iter().flatten() {
        params
            .push(Param { sym: Sym::new(SymKind::Value, "x$0", sym, Flags::PARAM).with_info(ty), ty: rules.value(ty) });
    }
    let result = match () {
        () if sym.is_constructor() => sym.owner().type_constructor(),
        () if is_getter(sym) && rules.members.boxes_unit_values => rules.value(rest),
        () => rules.result(rest),
    };
    Type::method_with(&params, result)
}

/// The parameter lists that a method takes on behalf of the context functions that it gives, and its last result.
pub fn context_results(method: Sym) -> (Vec<&'static [Type]>, Type) {
    let (mut lists, mut result) = (Vec::new(), method.info().final_result());
    let takes_them = method.is_method()
        && !method.is(Flags::DEFERRED)
        && !is_getter(method)
        && !method.name().starts_with("$anonfun");
    while let Some((last, params)) = result.args().split_last().filter(|_| takes_them && is_context_function(result)) {
        lists.push(params);
        result = *last;
    }
    (lists, result)
}

pub fn is_context_function(ty: Type) -> bool {
    ty.class().is_some_and(|class| class.is(Flags::BUILTIN) && class.name().starts_with("ContextFunction"))
}

/// The class that a class which only the compiler knows has at run time.
pub fn stand_in(class: Sym) -> Sym {
    match class.name().as_str() {
        "Tuple" | "NonEmptyTuple" | "$times$colon" if class.owner().is_named("scala") && !class.is_module_class() => {
            known_class("scala.Product")
        }
        "Pure" if class.owner().is_named("scala.caps") => known_class("java.lang.Object"),
        name if class.is(Flags::BUILTIN) && name.starts_with("ContextFunction") => {
            known_class(&name.replace("Context", "scala."))
        }
        _ => class,
    }
}

/// The length of `A *: B *: …`. scalac looks through neither the alias `EmptyTuple` nor a value's type here.
fn tuple_arity(ty: Type) -> Option<usize> {
    let ty = ty.simplified();
    if matches!(ty.kind(), TypeKind::Single { sym, .. } if !sym.is_module()) {
        return None;
    }
    let is_alias =
        matches!(ty.kind(), TypeKind::Ref { sym, .. } if sym.kind() == SymKind::Alias && sym.name() == "EmptyTuple");
    match (ty.class()?.name().as_str(), ty.args()) {
        ("$times$colon", &[_, rest]) => Some(tuple_arity(rest)? + 1),
        ("EmptyTuple", _) => (!is_alias).then_some(0),
        _ => ty.as_tuple().map(<[Type]>::len),
    }
}

fn is_getter(method: Sym) -> bool {
    method.is(Flags::LAZY) || method.is_getter()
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
    let holders = class.decls().into_iter().filter(|member| member.is(Flags::PARAM_ACCESSOR));
    holders.min_by_key(|holder| !holder.is_method()).expect("a value class has one parameter")
}

/// The class to whose instance each instance of `class` belongs, unless that is a static object.
pub fn outer_class(class: Sym) -> Option<Sym> {
    enclosing_instance(class).filter(|_| !class.is(Flags::NO_OUTER))
}

/// Like [`outer_class`], whether or not the class has a use for it.
pub fn enclosing_instance(class: Sym) -> Option<Sym> {
    let enclosing = class.owner().enclosing_class()?;
    if class.is(Flags::IN_CONSTRUCTOR) {
        return enclosing_instance(enclosing);
    }
    let is_strict_value = |owner: &Sym| {
        !owner.is(Flags::LAZY) && (owner.kind() == SymKind::Value || owner.is_getter() || owner.name() == "<local>")
    };
    let always_belongs = target().members.local_classes_belong_to_objects
        && class.owner().owners().find(|owner| !is_strict_value(owner)) != Some(enclosing);
    Some(enclosing).filter(|enclosing| always_belongs || !enclosing.is_static_owner())
}

/// The type of a pointer to an instance of `outer`. On some targets it includes the self type.
pub fn outer_type(outer: Sym) -> Type {
    if target().members.outer_ignores_self_type { outer.own_type() } else { Type::this(outer) }
}

/// Whether a repeated parameter of this method is an array and not a sequence.
pub fn has_java_varargs(method: Sym) -> bool {
    is_java(method) || method.is(Flags::SUPER_ACCESSOR) && method.alias().is_some_and(is_java)
}

fn is_java(sym: Sym) -> bool {
    sym.is(Flags::JAVA) || sym.owner().is_class() && sym.owner().is(Flags::JAVA)
}

fn outer_param(method: Sym) -> Option<Param> {
    let outer = Some(method).filter(|method| method.is_constructor()).and_then(|method| outer_class(method.owner()))?;
    let sym = Sym::new(SymKind::Value, "$outer", method, Flags::PARAM | Flags::ARTIFACT).with_info(outer_type(outer));
    Some(Param { sym, ty: marked(sym.info()) })
}

#[derive(Clone, Copy)]
struct Rules {
    mode: Mode,
    /// Those of the compiler that made the definition, which for a library may be an older one.
    members: &'static Members,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    Marking,
    /// A value class stays a class.
    Boxing,
    /// So it does here, and a compound type is its first parent.
    Java,
}

impl Rules {
    fn new(mode: Mode) -> Self {
        Self { mode, members: &target().members }
    }

    fn of(sym: Sym) -> Self {
        let rules = Self::new(if is_java(sym) { Mode::Java } else { Mode::Marking });
        if sym.owner().is(Flags::SCALA_2) { Self { members: &SCALA_2_13.members, ..rules } } else { rules }
    }

    fn value(self, ty: Type) -> Type {
        match ty.kind() {
            TypeKind::Union(left, right)
                if left.is_unit() != right.is_unit() && !left.is_null() && !right.is_null() =>
            {
                Type::object()
            }
            TypeKind::Union(left, right) => union(self.value(left), self.value(right)),
            TypeKind::Ref { sym, .. } if sym.is_class() => self.class(sym, ty),
            TypeKind::Ref { sym, .. } if sym.is(Flags::OPAQUE | Flags::COMPUTED) && ty.dealias() != ty => {
                self.instead(ty, ty.dealias())
            }
            TypeKind::Ref { sym, .. } if sym.is_abstract_type() => self.instead(ty, ty.upper_bound()),
            TypeKind::Ref { sym, args: [], .. } if !sym.type_params().is_empty() => self.instead(ty, sym.info()),
            TypeKind::Ref { .. } | TypeKind::Var { .. } => self.instead(ty, ty.dealias()),
            TypeKind::This(package) if package.is_package() => ty,
            TypeKind::This(_) | TypeKind::Single { .. } | TypeKind::Constant(_) => self.instead(ty, ty.underlying()),
            TypeKind::Refined { .. } if let Some(apply) = ty.polymorphic_apply() => {
                self.value(Type::function(&vec![Type::any(); apply.info().params().len()], Type::any()))
            }
            TypeKind::Refined { parents, .. }
                if target().typing.has_union_types && parents.iter().any(|it| it.is_nothing()) =>
            {
                self.value(Type::nothing())
            }
            TypeKind::Refined { parents: [first, ..], .. } if self.mode == Mode::Java => self.value(*first),
            TypeKind::Refined { parents, .. } => {
                self.value(compound::least_parent(parents, self.members.intersections))
            }
            TypeKind::ByName(_) => known_class("scala.Function0").type_constructor(),
            TypeKind::Repeated(_) if ty.as_passed() != ty => self.value(ty.as_passed()),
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
            TypeKind::Repeated(element) if has_java_varargs(method) => {
                Type::array(Self::new(Mode::Java).value(element))
            }
            _ => self.value(ty),
        }
    }

    fn class(self, class: Sym, ty: Type) -> Type {
        match class.builtin() {
            _ if compound::is_top(class) => Type::object(),
            Some(Builtin::Primitive(Primitive::Unit)) => boxed_unit(),
            Some(Builtin::Array) => self.array(ty),
            None if class.is(Flags::REFINEMENT) => self.value(dominant_parent(class.parents())),
            None if self.mode == Mode::Marking && class.is_value_class() => {
                Type::new(TypeKind::ErasedValue { class, underlying: wrapped(class, ty) })
            }
            None if class.name() == "$times$colon"
                && let Some(arity) = tuple_arity(ty) =>
            {
                let name = if arity > 22 { "scala.runtime.TupleXXL".to_owned() } else { format!("scala.Tuple{arity}") };
                known_class(&name).type_constructor()
            }
            _ => stand_in(class).type_constructor(),
        }
    }

    fn array(self, ty: Type) -> Type {
        match ty.array_element() {
            None => ty,
            Some(_) if compound::depth_of_generic_array(ty, self.members.arrays_follow_any_bound) == 1 => {
                Type::object()
            }
            Some(element) if (element.is_nothing() || element.is_null()) && !self.members.arrays_follow_any_bound => {
                Type::array(Type::object())
            }
            Some(element) => Type::array(if self.mode == Mode::Java { self.value(element) } else { boxed(element) }),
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
