//! The JVM shows a Java class's protected members to its subclasses only, and not to their inner classes or traits.
//!
//! before: `class L extends ArrayList[Int] { def f = () => modCount }`
//! after:  `class L extends ArrayList[Int] { def protected$modCount(x$1: L) = x$1.modCount; … protected$modCount(this) }`

use super::{Accessors, Place};
use crate::compiler::Span;
use crate::compiler::diagnostic::{Diagnostic, Result};
use crate::compiler::lower::declare;
use crate::compiler::name::Name;
use crate::compiler::symbols::{Flags, Sym, target};
use crate::compiler::tree::{Tree, TreeKind};
use crate::compiler::types::Type;

impl Accessors {
    pub(super) fn protected_selection(&mut self, tree: &mut Tree, place: Place) -> Result<()> {
        let TreeKind::Select(receiver, member) = &mut *tree.kind else { return Ok(()) };
        let (member, span) = (*member, tree.span);
        if let TreeKind::This(class) = *receiver.kind
            && class != place.class
            && !target().members.closures_need_accessors
            && is_out_of_reach(member, class)
        {
            self.call_accessor(tree, class, None);
            return Ok(());
        }
        let Some(host) = host(member, place, span)? else { return Ok(()) };
        let signature = Type::this(host).member_type(member);
        if signature.is_variadic() || !signature.type_params().is_empty() {
            return Err(Diagnostic::unsupported(span, "a closure's call of this protected Java method"));
        }
        let name = Name::new("protected$").append(member.name());
        let accessor = self.accessor(host, name, member, signature, |receiver, args| {
            let selection = receiver.select(member);
            if member.is_method() { selection.apply(args) } else { selection }
        });
        *tree = Tree::this(host, span).select(accessor).apply(vec![receiver.take()]);
        Ok(())
    }

    pub(super) fn protected_assignment(&mut self, tree: &mut Tree, place: Place) -> Result<()> {
        let TreeKind::Assign(target, value) = &mut *tree.kind else { return Ok(()) };
        let TreeKind::Select(receiver, field) = &mut *target.kind else { return Ok(()) };
        let (field, span) = (*field, tree.span);
        let Some(host) = host(field, place, span)? else { return Ok(()) };
        let stored = declare::value("x$2", field, Flags::PARAM, Type::this(host).member_type(field));
        let name = Name::new("protected$set").append(field.name());
        let setter = self.accessor(host, name, field, Type::method(&[stored], Type::unit()), |receiver, mut args| {
            receiver.select(field).assign(args.remove(0))
        });
        *tree = Tree::this(host, span).select(setter).apply(vec![receiver.take()]).apply(vec![value.take()]);
        Ok(())
    }

    /// Finds or makes the method that takes a receiver, and then the parameters of `signature`.
    fn accessor(
        &mut self,
        host: Sym,
        name: Name,
        member: Sym,
        signature: Type,
        access: impl FnOnce(Tree, Vec<Tree>) -> Tree,
    ) -> Sym {
        host.decls_named(name).into_iter().find(|known| known.alias() == Some(member)).unwrap_or_else(|| {
            let receiver = declare::value("x$1", member, Flags::PARAM, host.own_type());
            let accessor = declare::method_like(name, host, Flags::ARTIFACT, Type::method(&[receiver], signature));
            let (params, span) = (accessor.info().param_lists().concat(), host.span().unwrap_or_default());
            let mut args: Vec<_> = params.iter().map(|param| Tree::ident(param.sym, span)).collect();
            accessor.set_alias(member);
            self.define(accessor, access(args.remove(0), args));
            host.enter(accessor)
        })
    }
}

/// A protected member of a trait's superclass, which the trait's interface does not extend.
pub(super) fn is_hidden_from_trait(member: Sym, class: Sym) -> bool {
    target().members.traits_reach_protected_through_super && is_out_of_reach(member, class)
}

fn is_out_of_reach(member: Sym, class: Sym) -> bool {
    class.is_trait() && !member.owner().is_trait() && !member.is(Flags::JAVA) && is_foreign_protected(member, class)
}

fn is_foreign_protected(member: Sym, class: Sym) -> bool {
    member.is(Flags::PROTECTED)
        && !member.is_constructor()
        && !member.is_public_in_binary()
        && member.enclosing_package() != class.enclosing_package()
}

/// The enclosing subclass that must access `member` on behalf of the code at `place`.
fn host(member: Sym, place: Place, span: Span) -> Result<Option<Sym>> {
    let inherits = |class: &Sym| class.is_class() && class.self_type().derives_from(member.owner());
    if !target().members.closures_need_accessors {
        return Ok(None);
    }
    let is_direct = || !place.is_moved && !place.class.is_trait() && inherits(&place.class);
    if !member.is(Flags::JAVA) || !is_foreign_protected(member, place.class) || is_direct() {
        return Ok(None);
    }
    match place.class.owners().find(inherits) {
        Some(host) if host.is_trait() || !host.is_subclass_of(member.owner()) => {
            let message = format!("only a subclass, not a trait, can use Java's protected `{}`", member.name());
            Err(Diagnostic::error("protected-java-member", span, message))
        }
        host => Ok(host),
    }
}
