//! The annotations on a TASTy file's symbols. Each is a whole call of a constructor.

use super::tree::tag;
use super::{Node, Tasty};
use crate::compiler::symbols::arena::keep_slice;
use crate::compiler::symbols::{Annotation, AnnotationArg, Sym};
use crate::compiler::types::{Type, TypeKind};

impl Tasty {
    /// The children of a sealed class are annotations too, last first.
    pub(super) fn annotate(&'static self, sym: Sym, definition: Node) -> Option<()> {
        let (mut annotations, mut children) = (Vec::new(), Vec::new());
        for node in definition.modifiers().filter(|modifier| modifier.tag == tag::ANNOTATION) {
            let call = node.parts().nth(1)?.unshared()?;
            match self.head_name(node).as_deref() {
                Some("SourceFile") => {}
                Some("Child") => {
                    children.extend(self.constructed(call, sym).and_then(|ty| referent(*ty.args().first()?)))
                }
                _ => annotations.extend(self.annotation(call, sym)),
            }
        }
        children.into_iter().rev().filter(|_| sym.is_class()).for_each(|child| sym.add_child(child.module_class()));
        sym.set_annotations(&annotations);
        Some(())
    }

    fn annotation(&'static self, call: Node, owner: Sym) -> Option<Annotation> {
        let mut args = Vec::new();
        call.parts().skip(1).filter(|_| call.tag == tag::APPLY).for_each(|arg| self.argument(arg, owner, &mut args));
        Some(Annotation { ty: self.constructed(call, owner)?, args: keep_slice(&args) })
    }

    fn argument(&'static self, node: Node, owner: Sym, args: &mut Vec<AnnotationArg>) {
        let mut each = |parts: &mut dyn Iterator<Item = Node>| {
            self.depth.deeper(|| {
                parts.for_each(|part| self.argument(part, owner, args));
                Some(())
            });
        };
        match node.tag {
            tag::NAMED_ARGUMENT | tag::TYPED => each(&mut node.parts().take(1)),
            tag::REPEATED => each(&mut node.parts().skip(1)),
            _ => args.push(self.simple_argument(node, owner).unwrap_or(AnnotationArg::Other)),
        }
    }

    fn simple_argument(&'static self, node: Node, owner: Sym) -> Option<AnnotationArg> {
        let node = node.unshared()?;
        match node.tag {
            tag::CLASS_OF => self.ty(node.first()?, owner).map(AnnotationArg::ClassOf),
            tag::IDENT | tag::SELECT | tag::TERM_NAMED => referent(self.ty(node, owner)?).map(AnnotationArg::Reference),
            _ => self.constant(node).map(AnnotationArg::Constant),
        }
    }
}

fn referent(ty: Type) -> Option<Sym> {
    match ty.kind() {
        TypeKind::This(class) => class.module(),
        TypeKind::Ref { sym, .. } | TypeKind::Single { sym, .. } => Some(sym),
        _ => None,
    }
}
