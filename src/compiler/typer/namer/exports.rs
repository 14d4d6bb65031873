//! The forwarders that `export` defines (reference, "Export Clauses").
//!
//! before: `export printer.print`
//! after:  `final def print(text: String): Unit = printer.print(text)`

use super::case_classes::{copied_signature, forward};
use super::{Item, ItemKind};
use crate::compiler::diagnostic::Result;
use crate::compiler::name::Name;
use crate::compiler::symbols::{Builtin, Flags, Sym, SymKind};
use crate::compiler::syntax::ast::{Import, Node};
use crate::compiler::tree::Tree;
use crate::compiler::typer::context::Context;
use crate::compiler::types::Type;
use crate::compiler::{Diagnostic, Span};

impl Context {
    pub(super) fn enter_forwarders(&self, export: &Node<Import>) -> Result<Vec<Item>> {
        let (Import { qualifier, selectors, has_wildcard, givens }, span) = (&*export.kind, export.span);
        let path = self.path(qualifier)?;
        if self.owner.is_value_class() {
            return Err(self.unsupported(span, "`export` in a value class"));
        }
        if path.ty.symbol().is_some_and(Sym::is_package) || givens.as_ref().is_some_and(|types| !types.is_empty()) {
            return Err(self.unsupported(span, "exporting from a package, or givens by their type"));
        }
        let named = |name: Name| {
            path.ty
                .type_member(name)
                .into_iter()
                .chain(path.ty.members(name))
                .filter(|&sym| self.is_exportable(sym, path.ty))
        };
        let mut exported: Vec<(Sym, Name)> = Vec::new();
        for selector in selectors {
            let members: Vec<Sym> = named(selector.name).collect();
            if members.is_empty() {
                return Err(Diagnostic::error(
                    "not-exportable",
                    selector.span,
                    format!("there is no member `{}` that can be exported", selector.name.decode()),
                ));
            }
            exported.extend(members.into_iter().filter_map(|member| Some((member, selector.visible_as?))));
        }
        let mut names: Vec<Name> =
            path.ty.base_classes().iter().flat_map(|class| class.decls()).map(Sym::name).collect();
        names.retain(|name| selectors.iter().all(|selector| selector.name != *name));
        names.sort();
        names.dedup();
        let is_wanted = |member: &Sym| {
            !member.is(Flags::SYNTHETIC) && if member.is(Flags::GIVEN) { givens.is_some() } else { *has_wildcard }
        };
        let unlisted: Vec<Sym> = names.into_iter().flat_map(named).filter(is_wanted).collect();
        // scalac's order follows its own table of names, which the source does not determine.
        if unlisted.iter().filter(|member| member.is_term()).count() > 1 {
            return Err(self.unsupported(span, "a wildcard `export` of several members"));
        }
        exported.extend(unlisted.into_iter().map(|member| (member, member.name())));

        let with_defaults = exported.into_iter().flat_map(|(member, name)| {
            let count = if member.is_method() { member.info().param_lists().concat().len() } else { 0 };
            let getter = |method, index| crate::compiler::typer::calls::default_getter_name(method, index);
            let defaults: Vec<_> = (0..count)
                .filter_map(|index| Some((path.ty.member(getter(member.name(), index))?, getter(name, index))))
                .collect();
            std::iter::once((member, name)).chain(defaults)
        });
        Ok(with_defaults.map(|(member, name)| self.forwarder(&path, member, name, span)).collect())
    }

    fn is_exportable(&self, member: Sym, path: Type) -> bool {
        let is_universal = matches!(member.owner().builtin(), Some(Builtin::Any | Builtin::Object));
        let is_inherited_anyway =
            is_universal || self.owner.is_subclass_of(member.owner()) && !member.is(Flags::DEFERRED);
        !is_inherited_anyway
            && !member.is_constructor()
            && !member.is(Flags::PRIVATE | Flags::PROTECTED)
            && self.can_access(member, path, false)
    }

    fn forwarder(&self, path: &Tree, member: Sym, name: Name, span: Span) -> Item {
        let flags = Flags::FINAL
            | Flags::EXPORTED
            | (member.flags() & (Flags::IMPLICIT | Flags::GIVEN | Flags::EXTENSION | Flags::DEFAULT));
        let prefix = path.ty;
        if member.is_type() {
            let alias = Sym::new(SymKind::Alias, name, self.owner, flags).at(span).with_info(Type::reference(
                prefix,
                member,
                &[],
            ));
            return self.item(ItemKind::Type(self.bind(alias)), span);
        }
        if member.is(Flags::INLINE) {
            self.unsupported(span, "exporting an inline method");
        }
        let sign = move |context: &Context, method: Sym| {
            context.require_signature(member, span)?;
            let kept = member
                .annotations()
                .iter()
                .filter(|it| !it.ty.is_class("scala.annotation.tailrec") && !it.ty.is_class("scala.main"));
            method.set_annotations(&kept.copied().collect::<Vec<_>>());
            Ok(match prefix.member_type(member) {
                _ if member.is_stable() => Type::nullary(Type::single(prefix, member)),
                signature if signature.is_method() => copied_signature(signature, method),
                value => Type::nullary(value),
            })
        };
        let path = path.clone();
        let flags = if member.is_stable() { flags | Flags::STABLE } else { flags };
        self.synthesize(name, flags, span, sign, move |method| {
            forward(path.clone().select(member), method.info(), span)
        })
    }
}
