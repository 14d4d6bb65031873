//! Reads a Java class as Scala sees it.
//!
//! ```text
//! Java:   class Box<T> { T get(); static <U> Box<U> of(U... items); static final int MAX = 8; }
//! Scala:  class Box[T] { def get(): T };  object Box { def of[U](items: U*): Box[U]; final val MAX = 8 }
//! ```

mod types;

use std::cell::OnceCell;

use super::entry::Entry;
use super::{Library, Reading, corrupt, dotted, missing, read_lazily};
use crate::classfile::{self, Access, ClassFile, ClassSignature, InnerClass, JavaType, Member, MethodSignature};
use crate::compiler::constant::Constant;
use crate::compiler::name::Name;
use crate::compiler::symbols::arena::{keep, keep_slice};
use crate::compiler::symbols::{Annotation, Flags, Sym, SymKind, target};
use crate::compiler::types::{Primitive, Type};
use types::Context;

/// These extend `Any`, so that a value class may extend them.
const UNIVERSAL_TRAITS: [&str; 2] = ["java/io/Serializable", "java/lang/Comparable"];

/// Enters a top-level class and its companion. The file of a nested class, such as `Map$Entry`, enters nothing.
pub(super) fn enter(library: Library, package: Sym, name: Name, bytes: &'static [u8]) -> Reading<()> {
    let file = File::parse(bytes).map_err(|cause| corrupt(&name, cause))?;
    if file.nested.iter().all(|row| row.class != file.class.name()) {
        let java = JavaClass::enter(library, package, name, file.class.access, file.class.name());
        java.file.get_or_init(|| Ok(file));
    }
    Ok(())
}

struct JavaClass {
    library: Library,
    binary_name: &'static str,
    class: Sym,
    /// The companion's class.
    statics: Sym,
    file: OnceCell<Reading<File>>,
    has_members: OnceCell<()>,
}

struct File {
    class: &'static ClassFile<'static>,
    nested: Vec<InnerClass<'static>>,
}

impl File {
    fn parse(bytes: &'static [u8]) -> classfile::Result<Self> {
        let class = keep(ClassFile::parse(bytes)?);
        Ok(Self { class, nested: class.attributes().inner_classes()? })
    }
}

impl JavaClass {
    fn enter(library: Library, owner: Sym, name: Name, access: Access, binary_name: &'static str) -> &'static Self {
        let class = owner.enter(Sym::new(SymKind::Class, name, owner, class_flags(access)));
        let module = owner.enter(Sym::new_module(name, owner, visibility(access)));
        let (statics, file, has_members) = (module.module_class(), OnceCell::new(), OnceCell::new());
        let java = keep(Self { library, binary_name, class, statics, file, has_members });
        [class, module].into_iter().for_each(|sym| restrict(sym, access));
        read_lazily(class, |_| java.complete_class());
        read_lazily(statics, |statics| {
            statics.set_parents(&[Type::object()]);
            java.enter_members()
        });
        java
    }

    fn file(&self) -> Reading<&File> {
        let file = self.file.get_or_init(|| match self.library.entry(self.binary_name)? {
            Some(Entry::Java(bytes)) => self.checked(File::parse(bytes)),
            _ => Err(missing(self.class.owner(), self.class.name())),
        });
        file.as_ref().map_err(String::clone)
    }

    fn checked<T>(&self, read: classfile::Result<T>) -> Reading<T> {
        read.map_err(|cause| corrupt(&dotted(self.binary_name), cause))
    }

    fn complete_class(&'static self) -> Reading<()> {
        self.enter_members()?;
        let file = self.file()?.class;
        let signature =
            self.checked(file.attributes().signature().and_then(|text| text.map(ClassSignature::parse).transpose()))?;
        let context = Context::new(self, self.class);
        let parents: Reading<Vec<Type>> = match signature {
            Some(signature) => {
                context.declare(signature.type_parameters);
                std::iter::once(&signature.superclass)
                    .chain(&signature.interfaces)
                    .map(|ty| context.parent(ty))
                    .collect()
            }
            None => file.super_name().into_iter().chain(file.interfaces()).map(|name| context.raw(name)).collect(),
        };
        let mut parents = parents?;
        let is_cloneable = self.binary_name == "java/lang/Cloneable";
        if UNIVERSAL_TRAITS.contains(&self.binary_name) || is_cloneable && target().members.cloneable_is_universal {
            parents[0] = Type::any();
        }
        self.library.set_parents(self.class, &parents)
    }

    /// Serves the class and its companion at once, and reads no other class.
    fn enter_members(&'static self) -> Reading<()> {
        let file = self.file()?;
        if self.has_members.set(()).is_err() {
            return Ok(());
        }
        for row in file.nested.iter().filter(|row| row.outer == Some(self.binary_name)) {
            if let Some(name) = row.simple_name {
                Self::enter(self.library, self.owner_of(row.access), name.into(), row.access, row.class);
            }
        }
        for field in file.class.fields().filter(|field| is_visible(field.access)) {
            let sym = self.enter_member(SymKind::Value, field, field_flags(field.access), Self::field_type);
            if sym.is(Flags::JAVA_ENUM) {
                self.class.add_child(sym);
            }
        }
        for method in file.class.methods().filter(|method| is_visible(method.access) && method.name != "<clinit>") {
            self.enter_member(SymKind::Method, method, method_flags(method.access), Self::method_type);
        }
        Ok(())
    }

    fn owner_of(&self, access: Access) -> Sym {
        if access.contains(Access::STATIC) { self.statics } else { self.class }
    }

    fn enter_member(
        &'static self,
        kind: SymKind,
        member: Member<'static>,
        flags: Flags,
        read: fn(&'static Self, Sym, Member<'static>) -> Reading<Type>,
    ) -> Sym {
        let owner = self.owner_of(member.access);
        let sym = owner.enter(Sym::new(kind, member.name, owner, flags));
        restrict(sym, member.access);
        read_lazily(sym, move |sym| read(self, sym, member).map(|info| sym.set_info(info)))
    }

    fn field_type(&'static self, sym: Sym, field: Member<'static>) -> Reading<Type> {
        let signature = self.checked(field.attributes.signature())?.unwrap_or(field.descriptor);
        let ty = Context::new(self, sym).ty(&self.checked(JavaType::parse(signature))?)?;
        let value = self.checked(field.attributes.constant_value())?.filter(|_| sym.is(Flags::FINAL));
        Ok(value.and_then(|value| constant(value, ty)).map_or(ty, Type::constant))
    }

    fn method_type(&'static self, sym: Sym, method: Member<'static>) -> Reading<Type> {
        let generic = self.checked(method.attributes.signature())?;
        let mut signature = self.checked(MethodSignature::parse(generic.unwrap_or(method.descriptor)))?;
        if sym.is_constructor() && generic.is_none() && !self.class.is_static() && !signature.parameters.is_empty() {
            let _outer_instance = signature.parameters.remove(0);
        }
        let context = Context::new(self, sym);
        let type_params = context.declare(signature.type_parameters);
        let params = self.parameters(context, method, &signature.parameters)?;
        let result = if sym.is_constructor() { self.class.own_type() } else { context.ty(&signature.result)? };
        sym.set_annotations(&self.throws(context, method)?);
        Ok(Type::poly(&type_params, Type::method(&params, result)))
    }

    fn parameters(&self, context: Context, method: Member, types: &[JavaType<'static>]) -> Reading<Vec<Sym>> {
        let names = self.checked(method.attributes.method_parameters())?;
        let names = &names[names.len().saturating_sub(types.len())..];
        let parameter = |(index, ty): (usize, _)| {
            let name = names.get(index).and_then(|parameter| parameter.name);
            let name = name.map_or_else(|| format!("x${}", index + 1).into(), Name::new);
            let ty = context.parameter(ty, method.access.contains(Access::VARARGS) && index + 1 == types.len())?;
            Ok(Sym::new(SymKind::Value, name, context.owner, Flags::PARAM).with_info(ty))
        };
        types.iter().enumerate().map(parameter).collect()
    }

    /// A forwarder to a Java method repeats its `throws` clause.
    fn throws(&self, context: Context, method: Member<'static>) -> Reading<Vec<Annotation>> {
        let annotation =
            |class| Ok(Annotation { ty: Type::known("scala.throws", &[context.raw(class)?]), args: keep_slice(&[]) });
        self.checked(method.attributes.exceptions())?.into_iter().map(annotation).collect()
    }
}

fn is_visible(access: Access) -> bool {
    !access.intersects(Access::PRIVATE | Access::SYNTHETIC)
}

/// Java opens both its default access and `protected` to the package.
fn restrict(sym: Sym, access: Access) {
    sym.set_within((!access.intersects(Access::PUBLIC | Access::PRIVATE)).then(|| sym.enclosing_package()));
}

fn translate(access: Access, meanings: &[(Access, Flags)]) -> Flags {
    meanings.iter().filter(|(bit, _)| access.contains(*bit)).map(|(_, flags)| *flags).collect()
}

fn visibility(access: Access) -> Flags {
    Flags::JAVA | translate(access, &[(Access::PRIVATE, Flags::PRIVATE), (Access::PROTECTED, Flags::PROTECTED)])
}

fn class_flags(access: Access) -> Flags {
    let meanings = [
        (Access::FINAL, Flags::FINAL),
        (Access::ABSTRACT, Flags::ABSTRACT),
        (Access::INTERFACE, Flags::TRAIT | Flags::INTERFACE | Flags::ABSTRACT),
        (Access::ANNOTATION, Flags::JAVA_ANNOTATION),
        (Access::ENUM, Flags::JAVA_ENUM | Flags::SEALED),
    ];
    visibility(access) | translate(access, &meanings)
}

fn method_flags(access: Access) -> Flags {
    let meanings =
        [(Access::FINAL, Flags::FINAL), (Access::STATIC, Flags::STATIC), (Access::ABSTRACT, Flags::DEFERRED)];
    visibility(access) | translate(access, &meanings)
}

fn field_flags(access: Access) -> Flags {
    let mutable = translate(!access, &[(Access::FINAL, Flags::MUTABLE)]);
    method_flags(access) | mutable | translate(access, &[(Access::ENUM, Flags::JAVA_ENUM)])
}

/// A class file holds every integer narrower than a `long` as an `int`.
fn constant(value: classfile::Constant, ty: Type) -> Option<Constant> {
    Some(match (value, ty.primitive()) {
        (classfile::Constant::Int(value), Some(Primitive::Boolean)) => Constant::Boolean(value != 0),
        (classfile::Constant::Int(value), Some(Primitive::Byte)) => Constant::Byte(value as i8),
        (classfile::Constant::Int(value), Some(Primitive::Short)) => Constant::Short(value as i16),
        (classfile::Constant::Int(value), Some(Primitive::Char)) => Constant::Char(value as u16),
        (classfile::Constant::Int(value), _) => Constant::Int(value),
        (classfile::Constant::Long(value), _) => Constant::Long(value),
        (classfile::Constant::Float(value), _) => Constant::Float(value.to_bits()),
        (classfile::Constant::Double(value), _) => Constant::Double(value.to_bits()),
        (classfile::Constant::String(text), _) => Constant::String(text.into()),
        _ => return None,
    })
}
