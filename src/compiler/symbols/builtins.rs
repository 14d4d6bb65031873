//! The few definitions that no class file holds, because scalac makes them itself (specification, chapter 12).

use std::cell::OnceCell;

use super::{Flags, Sym, SymKind, known_class, known_module};
use crate::compiler::name::Name;
use crate::compiler::types::{Primitive, Type};

/// Marks the classes that the type system treats specially.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Builtin {
    Any,
    AnyVal,
    Nothing,
    Null,
    Singleton,
    Object,
    String,
    Array,
    Primitive(Primitive),
}

impl Builtin {
    pub(super) fn recognise(package: Sym, name: Name) -> Option<Self> {
        Some(match name.as_str() {
            _ if !package.is_package() => return None,
            "Object" if package.is_named("java.lang") => Self::Object,
            "String" if package.is_named("java.lang") => Self::String,
            _ if !package.is_named("scala") => return None,
            "Any" => Self::Any,
            "AnyVal" => Self::AnyVal,
            "Nothing" => Self::Nothing,
            "Null" => Self::Null,
            "Singleton" => Self::Singleton,
            "Array" => Self::Array,
            name => Self::Primitive(Primitive::ALL.into_iter().find(|primitive| primitive.name() == name)?),
        })
    }
}

pub struct Builtins {
    pub any: Type,
    pub nothing: Type,
    pub null: Type,
    pub singleton: Type,
    /// An alias of `Object`.
    pub any_ref: Type,
    /// `Object` as a Java signature means it: an alias of `Object` to which every type conforms.
    pub java_object: Type,
    object: OnceCell<Type>,
    primitives: [OnceCell<Type>; Primitive::ALL.len()],
}

impl Builtins {
    /// Makes the symbols, which the library's own signatures mention.
    pub(super) fn declare() -> Self {
        let scala = known_module("scala");
        let declare = |kind, name: &str, flags| {
            let sym = scala.enter(Sym::new(kind, name, scala, flags | Flags::BUILTIN));
            sym.set_type_params(&[]);
            sym
        };
        let class = |name, flags| declare(SymKind::Class, name, flags | Flags::ABSTRACT).type_constructor();
        let alias = |name| {
            let alias = declare(SymKind::Alias, name, Flags::empty());
            alias.lazily(|alias| alias.set_info(Type::object())).type_constructor()
        };
        Self {
            any: class("Any", Flags::empty()),
            nothing: class("Nothing", Flags::FINAL),
            null: class("Null", Flags::FINAL),
            singleton: class("Singleton", Flags::FINAL | Flags::TRAIT | Flags::INTERFACE),
            any_ref: alias("AnyRef"),
            java_object: alias("<Object>"),
            object: OnceCell::new(),
            primitives: Default::default(),
        }
    }

    /// Gives them parents and members, which mention the library's classes.
    pub(super) fn define(&self) {
        let class = |ty: Type| ty.class().expect("a builtin class");
        let (any, object) = (class(self.any), class(self.object()));
        any.set_parents(&[]);
        class(self.nothing).set_parents(&[self.any]);
        class(self.singleton).set_parents(&[self.any]);
        class(self.null).set_parents(&[self.any_ref]);
        object.complete();
        object.set_parents(&[self.any]);

        let (open, closed) = (Flags::empty(), Flags::FINAL);
        for owner in [any, object] {
            define(owner, "$eq$eq", closed, |method| comparison(method, Type::any()));
            define(owner, "$bang$eq", closed, |method| comparison(method, Type::any()));
            define(owner, "$hash$hash", closed, |_| match super::target().typing.hash_has_parentheses {
                true => Type::method(&[], Type::int()),
                false => Type::nullary(Type::int()),
            });
        }
        define(any, "equals", open, |method| comparison(method, Type::any()));
        define(any, "hashCode", open, |_| Type::method(&[], Type::int()));
        define(any, "toString", open, |_| Type::method(&[], Type::string()));
        define(any, "getClass", Flags::DEFERRED, |method| {
            let unknown = Sym::new(SymKind::AbstractType, "_", method, Flags::EXISTENTIAL).with_info(Type::unbounded());
            let class = known_class("java.lang.Class").applied_to(&[unknown.type_constructor()]);
            Type::method(&[], Type::existential(&[unknown], class))
        });
        define(any, "isInstanceOf", closed, |method| generic(method, |_| Type::nullary(Type::boolean())));
        define(any, "asInstanceOf", closed, |method| generic(method, Type::nullary));
        define(object, "eq", closed, |method| comparison(method, Type::any_ref()));
        define(object, "ne", closed, |method| comparison(method, Type::any_ref()));
        define(object, "synchronized", closed, |method| generic(method, |param| unary(method, param, param)));
        define(known_class("java.lang.String"), "$plus", closed, |method| unary(method, Type::any(), Type::string()));
    }

    pub fn object(&self) -> Type {
        cached(&self.object, || known_class("java.lang.Object"))
    }

    pub fn primitive(&self, primitive: Primitive) -> Type {
        cached(&self.primitives[primitive as usize], || known_class(&format!("scala.{}", primitive.name())))
    }
}

/// Loading a class may ask for the same type again, which `get_or_init` alone forbids.
fn cached(cell: &OnceCell<Type>, load: impl FnOnce() -> Sym) -> Type {
    cell.get().copied().unwrap_or_else(|| {
        let ty = load().type_constructor();
        *cell.get_or_init(|| ty)
    })
}

fn define(owner: Sym, name: &str, flags: Flags, signature: fn(Sym) -> Type) {
    let method = Sym::new(SymKind::Method, name, owner, flags | Flags::BUILTIN);
    owner.enter(method.lazily(move |method| method.set_info(signature(method))));
}

fn unary(method: Sym, param: Type, result: Type) -> Type {
    Type::method(&[Sym::new(SymKind::Value, "x$1", method, Flags::PARAM).with_info(param)], result)
}

fn comparison(method: Sym, param: Type) -> Type {
    unary(method, param, Type::boolean())
}

fn generic(method: Sym, signature: impl FnOnce(Type) -> Type) -> Type {
    let param = Sym::new(SymKind::TypeParam, "T0", method, Flags::empty()).with_info(Type::unbounded());
    Type::poly(&[param], signature(param.type_constructor()))
}

/// Makes the types that only Scala 3 has, when a name is first looked up.
pub(super) fn declare_on_demand(package: Sym, name: Name) {
    if !super::target().typing.has_union_types || !package.is_named("scala") {
        return;
    }
    let declare = |kind, flags| package.enter(Sym::new(kind, name, package, flags | Flags::BUILTIN));
    let param =
        |owner, name: &str, variance| Sym::new(SymKind::TypeParam, name, owner, variance).with_info(Type::unbounded());
    let operator = |combine: fn(Type, Type) -> Type| {
        let alias = declare(SymKind::Alias, Flags::empty());
        let params = ["A", "B"].map(|name| param(alias, name, Flags::COVARIANT));
        alias.set_info(Type::poly(&params, combine(params[0].type_constructor(), params[1].type_constructor())));
    };
    let interface = Flags::TRAIT | Flags::ABSTRACT | Flags::INTERFACE;
    match name.as_str() {
        "$amp" => operator(|left, right| Type::intersection(&[left, right])),
        "$bar" => operator(Type::union),
        "AnyKind" => declare(SymKind::Alias, Flags::empty()).set_info(Type::any()),
        "Matchable" => declare(SymKind::Class, interface).set_parents(&[Type::any()]),
        _ if let Some(arity @ 1..=22) =
            name.strip_prefix("ContextFunction").and_then(|arity| arity.parse::<usize>().ok()) =>
        {
            let class = declare(SymKind::Class, interface);
            let mut params: Vec<Sym> =
                (1..=arity).map(|index| param(class, &format!("T{index}"), Flags::CONTRAVARIANT)).collect();
            let result = param(class, "R", Flags::COVARIANT);
            let apply = class.enter(Sym::new(SymKind::Method, "apply", class, Flags::DEFERRED));
            let value = |(index, ty): (usize, &Sym)| {
                Sym::new(SymKind::Value, format!("x${index}"), apply, Flags::PARAM | Flags::IMPLICIT | Flags::GIVEN)
                    .with_info(ty.type_constructor())
            };
            apply.set_info(Type::method(
                &params.iter().enumerate().map(value).collect::<Vec<_>>(),
                result.type_constructor(),
            ));
            params.push(result);
            class.set_type_params(&params);
            class.set_parents(&[Type::any_ref()]);
        }
        _ => {}
    }
}
