//! Annotations, with as much of their arguments as a compiler needs.

use super::Sym;
use crate::compiler::constant::Constant;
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
    /// Finds an annotation by the full name of its class, such as `scala.volatile`.
    pub fn annotation(self, class: &str) -> Option<&'static Annotation> {
        self.annotations().iter().find(|annotation| annotation.ty.class().is_some_and(|own| own.is_named(class)))
    }
}
