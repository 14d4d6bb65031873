//! Turns the types in Java's signatures into Scala's.
//!
//! | Java | Scala |
//! |---|---|
//! | `List<? extends T>` | `List[_ <: T]` |
//! | `List`, a raw type | `List[_]` |
//! | `T[]`, where `T` has no bound | `Array[T with Object]`, since it cannot be an array of primitives |
//! | `T...` | `T*` |

use super::JavaClass;
use crate::classfile::signature::{ClassType, TypeArgument, TypeParameter};
use crate::classfile::{self, Access, JavaType};
use crate::compiler::library::{Reading, corrupt, declared, read_lazily, stand_in};
use crate::compiler::name::Name;
use crate::compiler::symbols::{Builtin, Flags, Sym, SymKind, builtins, target, universe};
use crate::compiler::types::{Primitive, Type, TypeKind, Types};

/// The place of a signature, which decides what its type variables mean.
#[derive(Clone, Copy)]
pub(super) struct Context {
    java: &'static JavaClass,
    pub owner: Sym,
}

impl Context {
    pub fn new(java: &'static JavaClass, owner: Sym) -> Self {
        Self { java, owner }
    }

    /// Gives the owner its type parameters. Their bounds may mention them, and so are read later.
    pub fn declare(self, parameters: Vec<TypeParameter<'static>>) -> Vec<Sym> {
        let declare = |parameter: TypeParameter<'static>| {
            let sym = Sym::new(SymKind::TypeParam, parameter.name, self.owner, Flags::JAVA);
            sym.set_type_params(&[]);
            read_lazily(sym, move |sym| {
                let bounds = parameter.class_bound.iter().chain(&parameter.interface_bounds);
                let bounds: Types = bounds.map(|bound| self.accepting(bound)).collect::<Reading<_>>()?;
                sym.set_info(Type::bounds(Type::nothing(), Type::intersection(&bounds)));
                Ok(())
            })
        };
        let params: Vec<_> = parameters.into_iter().map(declare).collect();
        self.owner.set_type_params(&params);
        params
    }

    pub fn ty(self, ty: &JavaType<'static>) -> Reading<Type> {
        Ok(match ty {
            JavaType::Primitive(primitive) => scala_primitive(*primitive).ty(),
            _ if is_object(ty) && !target().library.java_object_is_any => builtins().java_object,
            JavaType::Class(class) => self.class_type(class)?,
            JavaType::Array(element) => Type::array(self.array_element(element)?),
            JavaType::Variable(name) => self.variable(name)?.type_constructor(),
        })
    }

    pub fn parent(self, ty: &JavaType<'static>) -> Reading<Type> {
        if is_object(ty) { Ok(Type::object()) } else { self.ty(ty) }
    }

    pub fn parameter(self, ty: &JavaType<'static>, is_repeated: bool) -> Reading<Type> {
        match ty {
            JavaType::Array(element) if is_repeated => self.ty(element).map(Type::repeated),
            _ => self.accepting(ty),
        }
    }

    /// Where Java accepts any `Object`, Scala may pass anything.
    fn accepting(self, ty: &JavaType<'static>) -> Reading<Type> {
        if is_object(ty) { Ok(anything()) } else { self.ty(ty) }
    }

    fn array_element(self, element: &JavaType<'static>) -> Reading<Type> {
        let ty = self.ty(element)?;
        let is_unbounded = matches!(element, JavaType::Variable(_))
            && matches!(ty.upper_bound().builtin(), Some(Builtin::Any | Builtin::Object));
        Ok(if is_unbounded { Type::intersection(&[ty, Type::object()]) } else { ty })
    }

    fn variable(self, name: &str) -> Reading<Sym> {
        let generics = self.owner.owners().filter(|owner| owner.is_class() || owner.is_method());
        let found = generics.flat_map(Sym::type_params).find(|param| param.name() == name);
        found.copied().ok_or_else(|| corrupt(&self.java.class.full_name("."), format!("`{name}` is not declared")))
    }

    /// A class named with no type arguments.
    pub fn raw(self, binary_name: &'static str) -> Reading<Type> {
        self.class_type(&ClassType { outer: None, name: binary_name, arguments: Vec::new() })
    }

    fn class_type(self, class: &ClassType<'static>) -> Reading<Type> {
        let mut quantified = Vec::new();
        let body = self.applied_class(class, &mut quantified)?;
        Ok(if quantified.is_empty() {
            body
        } else {
            Type::new(TypeKind::Existential { quantified: &quantified, body })
        })
    }

    fn applied_class(self, class: &ClassType<'static>, quantified: &mut Vec<Sym>) -> Reading<Type> {
        let (prefix, sym) = match &class.outer {
            Some(outer) => {
                let outer = self.applied_class(outer, quantified)?;
                (outer, member(outer.class().unwrap_or(self.java.class), class.name, true))
            }
            None => {
                let sym = self.class_named(class.name, self.java.file()?.nested.len())?;
                (if sym.is_static() { sym.own_prefix() } else { self.erased(sym.owner(), quantified) }, sym)
            }
        };
        let args = match class.arguments.as_slice() {
            [] => self.unknown_arguments(sym, quantified),
            arguments => {
                arguments.iter().map(|argument| self.argument(argument, quantified)).collect::<Reading<_>>()?
            }
        };
        Ok(Type::reference(prefix, sym, &args))
    }

    fn erased(self, class: Sym, quantified: &mut Vec<Sym>) -> Type {
        class.applied_to(&self.unknown_arguments(class, quantified))
    }

    /// A wildcard for each parameter of a raw type, with that parameter's bounds.
    fn unknown_arguments(self, class: Sym, quantified: &mut Vec<Sym>) -> Types {
        let params = class.type_params();
        let unknowns: Vec<Sym> = params.iter().map(|_| self.wildcard()).collect();
        let args = Type::references(&unknowns);
        for (unknown, param) in unknowns.iter().zip(params) {
            let args = args.clone();
            unknown.lazily(move |unknown| unknown.set_info(param.info().substitute(params, &args)));
        }
        quantified.extend(unknowns);
        args
    }

    fn argument(self, argument: &TypeArgument<'static>, quantified: &mut Vec<Sym>) -> Reading<Type> {
        let bounds = match argument {
            TypeArgument::Exact(ty) => return self.ty(ty),
            TypeArgument::Any => Type::bounds(Type::nothing(), anything()),
            TypeArgument::Extends(upper) => Type::bounds(Type::nothing(), self.accepting(upper)?),
            TypeArgument::Super(lower) => Type::bounds(self.ty(lower)?, anything()),
        };
        let wildcard = self.wildcard().with_info(bounds);
        quantified.push(wildcard);
        Ok(wildcard.type_constructor())
    }

    fn wildcard(self) -> Sym {
        let owner = Sym::new(SymKind::Anonymous, "<local>", self.owner, Flags::empty());
        let wildcard = Sym::new(SymKind::AbstractType, "_", owner, Flags::EXISTENTIAL);
        wildcard.set_type_params(&[]);
        wildcard
    }

    /// A `$` may be part of a name, so only `InnerClasses` can tell that a class is nested. `depth` ends a circle.
    fn class_named(self, binary_name: &str, depth: usize) -> Reading<Sym> {
        let nested = self.java.file()?.nested.iter().find(|row| row.class == binary_name && depth > 0);
        let Some((row, outer, name)) = nested.and_then(|row| Some((row, row.outer?, row.simple_name?))) else {
            return Ok(top_level_class(binary_name));
        };
        let outer = self.class_named(outer, depth - 1)?;
        let statics = outer.companion_module().filter(|_| row.access.contains(Access::STATIC));
        Ok(class_in(statics.map_or(outer, Sym::module_class), name))
    }
}

fn top_level_class(binary_name: &str) -> Sym {
    let Some((path, name)) = binary_name.rsplit_once('/') else {
        return class_in(universe().empty_package, binary_name);
    };
    class_in(path.split('/').fold(universe().root, |owner, name| member(owner, name, false).module_class()), name)
}

/// Java knows the class of a Scala object by the object's name and a `$`.
fn class_in(owner: Sym, name: &str) -> Sym {
    let object = name.strip_suffix('$').filter(|_| declared(owner, name.into()).is_empty());
    object.map_or_else(|| member(owner, name, true), |object| member(owner, object, false).module_class())
}

fn member(owner: Sym, name: &str, is_class: bool) -> Sym {
    let name = Name::new(name);
    let fits = |sym: &Sym| if is_class { sym.is_class() } else { sym.is_module() || sym.is_package() };
    declared(owner, name).into_iter().find(fits).unwrap_or_else(|| stand_in(owner, name, is_class))
}

fn is_object(ty: &JavaType) -> bool {
    matches!(ty, JavaType::Class(ClassType { outer: None, name: "java/lang/Object", .. }))
}

fn anything() -> Type {
    if target().library.java_object_is_any { Type::any() } else { builtins().java_object }
}

fn scala_primitive(primitive: classfile::Primitive) -> Primitive {
    let is_same = |own: &Primitive| primitive.descriptor().starts_with(own.letter());
    Primitive::ALL.into_iter().find(is_same).expect("Scala has each of Java's primitives")
}
