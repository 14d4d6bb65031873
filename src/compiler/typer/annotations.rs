//! Types annotations (specification, chapter 11).

use super::Mode;
use super::calls::Argument;
use super::context::Context;
use crate::compiler::Diagnostic;
use crate::compiler::diagnostic::Result;
use crate::compiler::name::Name;
use crate::compiler::symbols::arena::keep_slice;
use crate::compiler::symbols::{Annotation, AnnotationArg, Flags, Sym, SymKind, known_class};
use crate::compiler::syntax::ast::{self, Expr, ExprKind};
use crate::compiler::tree::{Tree, TreeKind};
use crate::compiler::types::Type;

impl Context {
    pub(super) fn annotate(&self, sym: Sym, written: &[ast::Annotation]) -> Result<()> {
        if !written.is_empty() {
            sym.set_annotations(
                &written.iter().map(|annotation| self.annotation(annotation)).collect::<Result<Vec<_>>>()?,
            );
        }
        Ok(())
    }

    pub(super) fn annotation(&self, written: &ast::Annotation) -> Result<Annotation> {
        let span = written.class.span;
        let context = self.owned_by(Sym::new(SymKind::Anonymous, "<annotation>", self.owner, Flags::empty()));
        let ty = self.type_of_any_kind(&written.class)?;
        let class = self.class_named_by(ty, span)?;
        if class.is(Flags::JAVA_ANNOTATION) {
            let args = written.arguments.iter().flatten().map(|arg| context.java_element(ty, arg));
            return Ok(Annotation { ty, args: keep_slice(&args.collect::<Result<Vec<_>>>()?) });
        }
        if !class.is_subclass_of(known_class("scala.annotation.Annotation")) {
            return Err(Diagnostic::error("not-an-annotation", span, format!("`{ty}` is not an annotation")));
        }
        let lists = Argument::lists(written);
        let call = context.apply_lists(context.instantiation(&written.class, span)?, &lists, span).map_err(
            |error| match error.code {
                "cyclic" => self.unsupported(
                    error.span,
                    "an annotation that names a definition whose type depends on the annotated one",
                ),
                _ => error,
            },
        )?;
        let call = context.adapt(call, Mode::Value, Type::wildcard())?.tree.forced();
        let args = match &*call.kind {
            TreeKind::Apply(_, args) => args.iter().map(argument).collect(),
            _ => Vec::new(),
        };
        Ok(Annotation { ty: call.ty, args: keep_slice(&args) })
    }

    fn java_element(&self, annotation: Type, arg: &Expr) -> Result<AnnotationArg> {
        let (name, value) = match &*arg.kind {
            ExprKind::NamedArgument(name, value) => (*name, value),
            _ => (Name::new("value"), arg),
        };
        let element = annotation.member(name).ok_or_else(|| self.not_a_member(annotation, name, arg.span))?;
        let expected = element.info().final_result();
        if expected.array_element().unwrap_or(expected).class().is_some_and(|class| class.is(Flags::JAVA_ANNOTATION)) {
            return Err(self.unsupported(arg.span, "nested Java annotations"));
        }
        let tree = self.expr(value, expected)?;
        match argument(&tree) {
            AnnotationArg::Reference(sym) if sym.is(Flags::JAVA_ENUM) => Ok(AnnotationArg::Reference(sym)),
            AnnotationArg::Other if expected.array_element().is_some() && tree.calls("apply") => {
                Ok(AnnotationArg::Other)
            }
            AnnotationArg::Other if tree.symbol().is_some_and(|it| it.is(Flags::MACRO)) => {
                Err(self.unsupported(arg.span, "an interpolated string in a Java annotation"))
            }
            AnnotationArg::Reference(_) | AnnotationArg::Other => Err(Diagnostic::error(
                "not-a-constant",
                arg.span,
                "the argument of a Java annotation must be a constant",
            )),
            constant => Ok(constant),
        }
    }
}

fn argument(tree: &Tree) -> AnnotationArg {
    match *tree.kind {
        TreeKind::Literal(value) => AnnotationArg::Constant(value),
        TreeKind::ClassOf(ty) => AnnotationArg::ClassOf(ty),
        TreeKind::Ident(sym) | TreeKind::Select(_, sym) if tree.is_path() => AnnotationArg::Reference(sym),
        _ => AnnotationArg::Other,
    }
}
