//! Annotations, with as much of their arguments as a compiler needs.

use super::Sym;
use crate::compiler::constant::Constant;
use crate::compiler::name::Name;
use crate::compiler::types::Type;

#[derive(Clone, Copy, Debug)]
pub struct Annotation {
    /// With its type arguments, as in `throws[IOException]`.
    pub ty: Type,
    pub args: &'static [AnnotationArg],
}

#[derive(Clone, Copy, Debug)]
pub enum AnnotationArg {
    Constant(Constant),
    ClassOf(Type),
    /// A stable identifier, such as the `Int` of `@specialized(Int)`.
    Reference(Sym),
    Other,
}

impl Sym {
    pub fn is_public_in_binary(self) -> bool {
        self.annotation("scala.annotation.publicInBinary").is_some()
    }

    /// The name that `@targetName` asks for, or else its own.
    pub fn target_name(self) -> Name {
        match self.annotation("scala.annotation.targetName").map(|annotation| annotation.args) {
            Some([AnnotationArg::Constant(Constant::String(name))]) => Name::encode(name),
            _ => self.name(),
        }
    }

    /// Finds an annotation by the full name of its class, such as `scala.volatile`.
    pub fn annotation(self, class: &str) -> Option<&'static Annotation> {
        self.annotations().iter().find(|annotation| annotation.ty.class().is_some_and(|own| own.is_named(class)))
    }
}
