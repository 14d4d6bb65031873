//! How the JVM spells classes and erased types (JVMS §4.2, §4.3).

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::classfile::{Kind, MemberRef};
use crate::compiler::symbols::{Builtin, Flags, Sym, known_class};
use crate::compiler::types::{Primitive, Type, TypeKind};
use crate::text::intern;

pub const OBJECT: &str = "java/lang/Object";

/// The names that one class file uses.
#[derive(Default)]
pub struct Names {
    classes: IndexMap<Sym, &'static str, FxBuildHasher>,
    descriptors: FxHashMap<Type, &'static str>,
    /// A type that lowering should have left no trace of.
    pub unerased: Option<Type>,
}

impl Names {
    /// The internal name, such as `scala/Option$`.
    pub fn class(&mut self, class: Sym) -> &'static str {
        self.classes.entry(class).or_insert_with(|| match class.builtin() {
            Some(Builtin::Nothing) => "scala/runtime/Nothing$",
            Some(Builtin::Null) => "scala/runtime/Null$",
            Some(Builtin::Any | Builtin::AnyVal | Builtin::Singleton) => OBJECT,
            _ => interned(&class.binary_name()),
        })
    }

    pub fn classes(&self) -> impl Iterator<Item = Sym> {
        self.classes.keys().copied()
    }

    /// What `checkcast` and its kin take: a class's name, or an array's descriptor.
    pub fn reference(&mut self, ty: Type) -> &'static str {
        match ty.class() {
            Some(class) if ty.array_element().is_none() => self.class(class),
            _ => self.descriptor(ty),
        }
    }

    /// Of a value or of a method.
    pub fn descriptor(&mut self, ty: Type) -> &'static str {
        if let Some(known) = self.descriptors.get(&ty) {
            return known;
        }
        let descriptor = match (ty.kind(), ty.primitive(), ty.array_element(), ty.class()) {
            (TypeKind::Method { params, result }, ..) => self.signature(params.iter().map(|param| param.ty), result),
            (_, Some(primitive), ..) => interned(primitive.letter().encode_utf8(&mut [0])),
            (_, _, Some(element), _) => interned(&["[", self.descriptor(element)].concat()),
            (.., Some(class)) => interned(&["L", self.class(class), ";"].concat()),
            _ => {
                self.unerased = Some(ty);
                self.descriptor(Type::object())
            }
        };
        self.descriptors.insert(ty, descriptor);
        descriptor
    }

    pub fn signature(&mut self, params: impl IntoIterator<Item = Type>, result: Type) -> &'static str {
        let mut text = String::from("(");
        text.extend(params.into_iter().map(|param| self.descriptor(param)));
        text.extend([")", self.descriptor(result)]);
        interned(&text)
    }

    /// A field or a method, as found through `owner`.
    pub fn member(&mut self, owner: Sym, member: Sym) -> MemberRef<'static> {
        let descriptor = match member.is_constructor() {
            true => self.signature(parameter_types(member), Type::unit()),
            false => self.descriptor(member.erased()),
        };
        let is_interface = member.is_method() && holder(owner).is_trait();
        MemberRef { owner: self.class(owner), name: member.name().as_str(), descriptor, is_interface }
    }

    /// The static method through which a trait's method is called on a given receiver: `f$` for `f`.
    pub fn trait_static(&mut self, method: Sym) -> MemberRef<'static> {
        let params = [method.owner().type_constructor()].into_iter().chain(parameter_types(method));
        MemberRef {
            owner: self.class(method.owner()),
            name: if is_trait_initializer(method) { method.name() } else { method.name().append('$') }.as_str(),
            descriptor: self.signature(params, result_type(method)),
            is_interface: true,
        }
    }

    /// The field that holds a static object.
    pub fn module_field(&mut self, class: Sym) -> MemberRef<'static> {
        library_member(self.class(class), "MODULE$", self.descriptor(class.type_constructor()))
    }

    /// The verifier lets any object stand for an interface, so only classes count.
    pub fn common_superclass(&mut self, first: &str, second: &str) -> &'static str {
        let [first, second] = [first, second].map(|name| {
            let named = self.classes.iter().find(|(_, other)| **other == name).map(|(&class, _)| holder(class));
            named.unwrap_or_else(|| known_class(&name.replace('/', ".")))
        });
        if first.is_trait() || second.is_trait() {
            return OBJECT;
        }
        let mut ancestors = std::iter::successors(Some(first), |class| class.superclass());
        ancestors.find(|&class| second.is_subclass_of(class)).map_or(OBJECT, |class| self.class(class))
    }
}

/// The statics of a Java class are members of its companion here, but of the class itself on the JVM.
pub fn holder(class: Sym) -> Sym {
    if class.is_module_class() && class.is(Flags::JAVA) { class.companion().unwrap_or(class) } else { class }
}

pub fn interned(text: &str) -> &'static str {
    intern(text).as_str()
}

/// A member of a class, not of an interface, that the generated code relies on.
pub const fn library_member(owner: &'static str, name: &'static str, descriptor: &'static str) -> MemberRef<'static> {
    MemberRef { owner, name, descriptor, is_interface: false }
}

pub fn parameter_types(method: Sym) -> impl Iterator<Item = Type> {
    method.erased().params().iter().map(|param| param.ty)
}

pub fn result_type(method: Sym) -> Type {
    if method.is_constructor() { Type::unit() } else { method.erased().result() }
}

pub fn is_trait_initializer(method: Sym) -> bool {
    method.name() == "$init$"
}

/// How the JVM holds a value of this type. It holds none of `Unit`.
pub fn kind(ty: Type) -> Option<Kind> {
    match ty.primitive() {
        None => Some(Kind::Reference),
        Some(Primitive::Unit) => None,
        Some(Primitive::Long) => Some(Kind::Long),
        Some(Primitive::Float) => Some(Kind::Float),
        Some(Primitive::Double) => Some(Kind::Double),
        Some(_) => Some(Kind::Int),
    }
}
