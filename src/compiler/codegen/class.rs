//! One class file: its header, its fields and its methods.

use std::cell::RefCell;

use super::bootstraps::Bootstraps;
use super::method::MethodGen;
use super::names::{Names, OBJECT, interned, is_trait_initializer};
use super::{access, signature};
use crate::classfile::write::{self, Attribute, ClassDefinition, MemberDefinition};
use crate::classfile::{self, Access, MethodParameter, RawClass};
use crate::compiler::constant::Constant;
use crate::compiler::diagnostic::Result;
use crate::compiler::symbols::{Annotation, AnnotationArg, Flags, Sym, SymKind, known_class, target};
use crate::compiler::tree::{DefDef, Tree, TreeKind, Unit};
use crate::compiler::types::{Type, erasure};
use crate::compiler::{Diagnostic, Span};

/// scalac shortens a longer name with a hash, so that a file can have it.
const MAX_NAME_LENGTH: usize = 234;

const SERIALIZABLE: &str = "java/io/Serializable";

/// We write no pickle, but leave room for scalac's so that the constants after it get the same numbers.
const PICKLE_CONSTANTS: [&str; 3] = ["(pickle annotation)", "(pickle element)", "(pickle)"];

pub struct ClassGen<'u> {
    pub unit: &'u Unit,
    pub class: Sym,
    pub span: Span,
    pub names: Names,
    pub bootstraps: Bootstraps,
    pub methods: Vec<MemberDefinition<'static>>,
    /// The JVM lets `super` reach a Java interface only if the class names it itself.
    pub called_interfaces: Vec<Sym>,
}

impl<'u> ClassGen<'u> {
    pub fn new(unit: &'u Unit, class: Sym, span: Span) -> Self {
        let (names, bootstraps, methods, called_interfaces) = Default::default();
        Self { unit, class, span, names, bootstraps, methods, called_interfaces }
    }

    pub fn class(mut self, body: &[Tree]) -> Result<RawClass> {
        let name = self.names.class(self.class);
        let fields = self.fields();
        let forwards_last = self.unit.target.codegen.sorts_static_forwarders;
        if !forwards_last {
            self.forward_companion();
        }
        for tree in body {
            if let TreeKind::DefDef(definition) = &*tree.kind {
                self.method(definition, tree.span)?;
            }
        }
        if forwards_last {
            self.forward_companion();
        }
        self.deserialize_lambdas();

        let parents = self.parents();
        let super_name = parents[0].class().map(|class| self.names.class(class));
        let interfaces = self.interfaces(&parents[1..]);
        let parents = self.generic_parents(parents);
        let signature = signature::of_class(&mut self.names, self.class, &parents);
        let access = access::of_class(self.class);
        self.write(ClassDefinition {
            access,
            name,
            super_name,
            interfaces,
            fields,
            signature,
            ..ClassDefinition::default()
        })
    }

    /// The class through which Java calls a top-level object that has no companion.
    pub fn mirror(mut self) -> Result<RawClass> {
        self.forward_statically(self.class, None);
        let (access, name) = (Access::PUBLIC | Access::FINAL | Access::SUPER, interned(&self.class.binary_stem()));
        self.write(ClassDefinition { access, name, super_name: Some(OBJECT), ..ClassDefinition::default() })
    }

    fn write(mut self, mut class: ClassDefinition<'static>) -> Result<RawClass> {
        if class.name.rsplit('/').next().is_some_and(|name| name.len() > MAX_NAME_LENGTH) {
            return Err(Diagnostic::unsupported(self.span, "a class whose name is too long for a file"));
        }
        if let Some(ty) = self.names.unerased {
            return Err(Diagnostic::bug(self.span, format!("the type {ty} was not erased")));
        }
        class.major_version = self.unit.target.codegen.class_file_version;
        class.methods = std::mem::take(&mut self.methods);
        class.bootstraps = self.bootstraps.table(&mut class.methods);
        if !class.bootstraps.is_empty() {
            self.names.class(known_class("java.lang.invoke.MethodHandles.Lookup"));
        }
        let is_outermost = self.class.is_top_level() && class.name == self.class.binary_stem();
        let has_pickle = is_outermost && self.unit.target.codegen.writes_pickles;
        class.attributes.push(Attribute::SourceFile(interned(&self.unit.file_name)));
        class.attributes.extend(self.enclosing_method());
        class.attributes.extend(has_pickle.then_some(Attribute::Unused(&PICKLE_CONSTANTS)));
        class.attributes.extend([Attribute::InnerClasses(self.inner_classes(class.name)), Attribute::Marker("Scala")]);
        let names = RefCell::new(self.names);
        match class.write(&|first, second| names.borrow_mut().common_superclass(first, second)) {
            Ok(bytes) => Ok(RawClass { name: class.name.to_owned(), bytes }),
            Err(error @ write::Error::UnbalancedStack(_)) => Err(Diagnostic::bug(self.span, error)),
            Err(error @ write::Error::JumpTooFar(_)) => Err(Diagnostic::limit(self.span, error.to_string())),
            Err(error) => Err(Diagnostic::error("jvm-limit", self.span, error.to_string())),
        }
    }

    fn interfaces(&mut self, traits: &[Type]) -> Vec<&'static str> {
        let style = &self.unit.target.codegen;
        let mut classes: Vec<Sym> = traits.iter().filter_map(|parent| parent.class()).collect();
        if self.unit.target.members.adopts_java_interfaces && !self.called_interfaces.is_empty() {
            let is_named = |class: &Sym| classes.contains(class) || self.called_interfaces.contains(class);
            classes = self.class.linearization().iter().rev().copied().filter(is_named).collect();
        }
        let mut names: Vec<_> = classes.into_iter().map(|class| self.names.class(class)).collect();
        let is_member_object = self.class.is_module_class() && !self.class.is_local();
        if is_member_object && style.makes_objects_serializable && !names.contains(&SERIALIZABLE) {
            names.push(SERIALIZABLE);
        }
        names
    }

    /// The superclass, then those traits that no other parent already brings.
    fn parents(&self) -> Vec<Type> {
        let (first, traits) = self.class.parents().split_first().expect("a class has a parent");
        let is_root = self.class.is_trait() || self.class.is_value_class();
        let mut parents = vec![if is_root { Type::object() } else { *first }];
        let is_called =
            |class| !self.unit.target.members.adopts_java_interfaces && self.called_interfaces.contains(&class);
        for &candidate in traits {
            let Some(class) = candidate.class() else { continue };
            if is_called(class) || !parents.iter().any(|parent| parent.derives_from(class)) {
                let is_implied = |other: Sym| other.is_trait() && class.is_subclass_of(other) && !is_called(other);
                parents.retain(|parent| !parent.class().is_some_and(is_implied));
                parents.push(candidate);
            }
        }
        parents
    }

    /// A trait's signature also leaves out what its superclass brings, although it names `Object` in that one's place.
    fn generic_parents(&self, mut parents: Vec<Type>) -> Vec<Type> {
        let superclass = self.class.parents()[0];
        parents
            .retain(|parent| !parent.class().is_some_and(|class| class.is_trait() && superclass.derives_from(class)));
        parents
    }

    fn fields(&mut self) -> Vec<MemberDefinition<'static>> {
        let fields = self.class.decls().into_iter().filter(|member| member.kind() == SymKind::Value);
        let mut fields: Vec<_> = fields.map(|field| self.member(field, access::of_field(field))).collect();
        if let Some(field) = self.serial_version() {
            fields.insert(fields.iter().take_while(|field| field.name == "MODULE$").count(), field);
        }
        fields
    }

    fn serial_version(&self) -> Option<MemberDefinition<'static>> {
        let mut annotated = [self.class].into_iter().chain(self.class.module());
        let annotation = annotated.find_map(|sym| sym.annotation("scala.SerialVersionUID"))?;
        let value = match annotation.args.first().filter(|_| !self.class.is_trait())? {
            AnnotationArg::Constant(Constant::Long(value)) => *value,
            AnnotationArg::Constant(Constant::Int(value)) => (*value).into(),
            _ => return None,
        };
        let visibility = if self.unit.target.codegen.hides_serial_version { Access::PRIVATE } else { Access::PUBLIC };
        Some(MemberDefinition {
            access: visibility | Access::STATIC | Access::FINAL,
            name: "serialVersionUID",
            descriptor: "J",
            body: None,
            attributes: vec![Attribute::ConstantValue(classfile::Constant::Long(value))],
        })
    }

    fn method(&mut self, definition: &DefDef, span: Span) -> Result<()> {
        let sym = definition.sym;
        let mut method = self.member(sym, access::of_method(sym));
        let has_body = !method.access.intersects(Access::ABSTRACT | Access::NATIVE);
        let mut parameters = Vec::new();
        if is_trait_initializer(sym) {
            method.access = Access::PUBLIC | Access::STATIC;
            method.descriptor = self.names.trait_static(sym).descriptor;
            method.attributes =
                Vec::from_iter(signature::of_initializer(&mut self.names, self.class).map(Attribute::Signature));
            parameters.push(MethodParameter { name: Some("$this"), access: Access::FINAL | Access::SYNTHETIC });
        } else if self.class.is_trait() && has_body && !sym.is(Flags::PRIVATE | Flags::STATIC) {
            self.forward_to_default(sym, span);
        }
        parameters.extend(definition.params.iter().flatten().map(|param| MethodParameter {
            name: Some(param.name().as_str()),
            access: Access::FINAL | access::collect([(Access::SYNTHETIC, param.is(Flags::ARTIFACT))]),
        }));
        method.attributes.push(Attribute::MethodParameters(parameters));
        method.body = has_body.then(|| MethodGen::generate(self, definition, span)).transpose()?;
        self.methods.push(method);
        Ok(())
    }

    fn member(&mut self, sym: Sym, access: Access) -> MemberDefinition<'static> {
        let member = self.names.member(self.class, sym);
        let attributes = self.attributes(sym, generic_info(sym));
        MemberDefinition { access, name: member.name, descriptor: member.descriptor, body: None, attributes }
    }

    /// What a member's declaration says beyond its descriptor. `info` is the type for its generic signature.
    pub fn attributes(&mut self, sym: Sym, info: Option<Type>) -> Vec<Attribute<'static>> {
        let thrown = if sym.is_method() && !(sym.is(Flags::ACCESSOR) && target().members.throws_skips_getters) {
            thrown_by(sym)
        } else {
            Vec::new()
        };
        let signature = info.and_then(|info| signature::of_member(&mut self.names, self.class, sym, info, &thrown));
        let thrown = thrown.into_iter().map(|ty| self.names.reference(erasure::erase(ty)));
        let mut attributes = Vec::from_iter(signature.map(Attribute::Signature));
        attributes.push(Attribute::Exceptions(thrown.collect()));
        attributes.extend(sym.annotation("scala.deprecated").map(|_| Attribute::Marker("Deprecated")));
        attributes
    }
}

/// Where a class's copy of a trait's accessor has the trait's descriptor, its signature is still the class's view.
fn generic_info(member: Sym) -> Option<Type> {
    let is_copy = member.is(Flags::MIXED_IN) && target().members.mixes_in_erased_accessors;
    let Some(original) = member.alias().filter(|_| is_copy) else { return Some(member.info()) };
    Some(member.info().seen_from(Type::this(member.owner()), original.owner()))
        .filter(|&info| signature::says_more(info))
}

/// From both `@throws[E]` and `@throws(classOf[E])`.
fn thrown_by(method: Sym) -> Vec<Type> {
    let annotations = method.annotations().iter().filter(|annotation| annotation.ty.is_class("scala.throws"));
    let thrown = |annotation: &Annotation| match annotation.args {
        [AnnotationArg::ClassOf(class)] => Some(*class),
        _ => annotation.ty.args().first().copied(),
    };
    let mut classes: Vec<_> = annotations.filter_map(thrown).collect();
    if target().codegen.lists_exceptions_backwards {
        classes.reverse();
    }
    classes
}
