//! Extension methods (reference, "Extension Methods").
//!
//! before: `circle.area`, with `extension (c: Circle) def area` in scope
//! after:  `area(circle)`

use super::calls::Argument;
use super::context::Context;
use super::lookup::{Binding, Namespace};
use super::{Head, Typed};
use crate::compiler::Span;
use crate::compiler::diagnostic::Result;
use crate::compiler::name::Name;
use crate::compiler::symbols::{Flags, Sym, target};
use crate::compiler::tree::Tree;
use crate::compiler::types::{Param, Type, probe};

impl Context {
    /// An extension is looked for by its simple name, then in givens, then in the receiver's companions.
    pub(super) fn extension(&self, receiver: &Tree, name: Name, span: Span) -> Result<Option<Head>> {
        let hole = || [Argument::typed(receiver.hole())];
        let call = |head: Head| match self.apply(only_extensions(head)?, &hole(), Type::wildcard(), span) {
            Ok(call) => Some(call),
            Err(error) if error.code == "ambiguous-overload" => {
                self.unsupported(span, "extension methods that differ only after their receiver");
                None
            }
            Err(_) => None,
        };
        let by_name = self.identifier(name, Namespace::Terms, span);
        let is_imported = by_name.as_ref().err().is_none_or(|error| error.code == "ambiguous-name");
        let mut found = by_name.ok().and_then(call);
        if found.is_none() && is_imported {
            // Imports that stand together may each have an extension of this name, if only one fits the receiver.
            let through = |import: &Binding| {
                call(self.members_of(import.qualifier.clone()?.into(), import.syms.clone(), span).ok()?)
            };
            let depth = self.lookup(name, Namespace::Terms, span).map_or(0, |binding| binding.depth);
            let mut imports = self.imported_together(name, span);
            imports.retain(|import| import.depth >= depth && probe(|| through(import).is_some()));
            found = if let [only] = &imports[..] { through(only) } else { None };
        }
        if found.is_none() {
            let holders = self.extension_holders(receiver.ty, name, span)?;
            found = holders.into_iter().find_map(|holder| call(self.select_directly(holder, name, span).ok()?));
        }
        Ok(found)
    }

    /// An `unapply` that an extension gives to `object`, applied to it.
    pub(super) fn extension_extractor(&self, object: &Tree, span: Span) -> Result<Option<Tree>> {
        for name in ["unapply", "unapplySeq"].into_iter().filter(|_| target().typing.has_givens && object.is_value()) {
            match self.extension(object, Name::new(name), span)? {
                Some(Head::One(call)) if call.tree.ty.solved().has_variables() || call.tree.ty.is_implicit_method() => {
                    return Err(self.unsupported(span, "a generic extractor that an extension provides"));
                }
                Some(Head::One(call)) => return Ok(Some(call.filled_with(object.clone()).tree)),
                Some(Head::Overloaded(_)) => {
                    return Err(self.unsupported(span, "an overloaded extractor that an extension provides"));
                }
                None => {}
            }
        }
        Ok(None)
    }

    /// Inside `extension (x: T)`, the simple name of a sibling means that sibling applied to `x`.
    pub(super) fn sibling_receiver(&self, callee: &[Sym]) -> Option<Sym> {
        let here = self.owner.owners().find(|owner| owner.is(Flags::EXTENSION))?;
        let own = receiver_of(here.known_info()?)?.sym;
        let is_sibling = |method: &Sym| {
            method.is(Flags::EXTENSION)
                && receiver_of(method.info()).is_some_and(|theirs| theirs.sym.span() == own.span())
        };
        callee.iter().any(|method| method.owner() == here.owner() && is_sibling(method)).then_some(own)
    }
}

/// The parameter that an extension method extends.
pub(super) fn receiver_of(signature: Type) -> Option<Param> {
    signature.param_lists().into_iter().flatten().find(|param| !param.sym.is(Flags::GIVEN)).copied()
}

fn only_extensions(head: Head) -> Option<Head> {
    match head {
        Head::One(Typed { ref tree, .. }) => tree.symbol()?.is(Flags::EXTENSION).then_some(head),
        Head::Overloaded(mut overloads) => {
            overloads.alternatives.retain(|sym| sym.is(Flags::EXTENSION));
            (!overloads.alternatives.is_empty()).then_some(Head::Overloaded(overloads))
        }
    }
}
