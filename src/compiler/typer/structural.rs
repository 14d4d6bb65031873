//! Scala 3's structural calls, which the receiver itself carries out as a `Selectable`.
//!
//! before: `row.name`, `door.open(2)`
//! after:  `row.selectDynamic("name").asInstanceOf[String]`,
//!         `reflectiveSelectable(door).applyDynamic("open", classOf[Int])(2).asInstanceOf[Unit]`

use super::Mode;
use super::calls::Argument;
use super::context::Context;
use crate::compiler::diagnostic::Result;
use crate::compiler::name::Name;
use crate::compiler::symbols::{Flags, Sym, known_class, target};
use crate::compiler::tree::{Tree, TreeKind};
use crate::compiler::types::{Type, TypeKind, erasure};

/// Whether this is a complete use of a member that only a refinement declares.
pub(super) fn is_call(tree: &Tree) -> bool {
    tree.symbol().is_some_and(|member| member.is_term() && member.owner().is(Flags::REFINEMENT))
        && !target().typing.infers_structural_types
        && !tree.ty.is_method()
        && tree.receiver().is_none_or(|receiver| receiver.ty.polymorphic_apply().is_none())
}

impl Context {
    pub(super) fn structural_call(&self, call: &Tree) -> Result<Tree> {
        let (Some(member), Some(receiver), span) = (call.symbol(), call.receiver(), call.span) else {
            return Err(self.unsupported(call.span, "this structural call"));
        };
        let params = receiver.ty.member_type(member).param_lists().concat();
        let params: Vec<Type> = params.iter().map(|param| param.ty).collect();
        if let Some(obstacle) = obstacle(member, &params, call.ty) {
            return Err(self.unsupported(span, &format!("a structural call with {obstacle}")));
        }
        let selectable = self.as_selectable(receiver.clone())?;
        let is_applied = matches!(*call.kind, TreeKind::Apply(..));
        let method = Name::new(if is_applied { "applyDynamic" } else { "selectDynamic" });
        let classes = params.iter().map(|&param| Tree::class_of(param, span));
        let classes = classes.filter(|_| takes_classes(selectable.ty, method));
        let key: Vec<_> =
            [Tree::string(&member.name(), span)].into_iter().chain(classes).map(Argument::typed).collect();
        let mut head = self.apply(self.select(selectable.into(), method, span)?, &key, Type::wildcard(), span)?;
        if is_applied {
            let args: Vec<_> = call.arguments().into_iter().cloned().map(Argument::typed).collect();
            head = self.apply(head, &args, Type::wildcard(), span)?;
        }
        Ok(self.adapt(head, Mode::Value, Type::wildcard())?.tree.cast(call.ty.widen()))
    }

    fn as_selectable(&self, receiver: Tree) -> Result<Tree> {
        match receiver.ty.derives_from(known_class("scala.Dynamic")) {
            true => Ok(receiver),
            false => self.convert(receiver, Type::known("scala.Selectable", &[])),
        }
    }
}

/// Whether `applyDynamic` wants the classes of the parameters after the name.
fn takes_classes(selectable: Type, method: Name) -> bool {
    selectable.member(method).is_some_and(|method| method.info().params().len() == 2)
}

fn obstacle(member: Sym, params: &[Type], result: Type) -> Option<&'static str> {
    let is_wrapper = |ty: &Type| matches!(erasure::marked(*ty).kind(), TypeKind::ErasedValue { .. });
    let is_special = |ty: &Type| matches!(ty.kind(), TypeKind::ByName(_) | TypeKind::Repeated(_));
    match () {
        () if !member.type_params().is_empty() => Some("type parameters"),
        // scalac itself fails on this.
        () if params.iter().any(|param| param.array_element().is_some()) => Some("an array as an argument"),
        () if params.iter().any(is_special) => Some("a by-name or repeated parameter"),
        () => params.iter().chain([&result]).any(is_wrapper).then_some("a value class"),
    }
}
