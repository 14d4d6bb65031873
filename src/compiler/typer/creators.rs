//! Creator applications (reference, "Universal Apply Methods").
//!
//! before: `StringBuilder("a")`
//! after:  `new StringBuilder("a")`

use super::context::Context;
use super::lookup::{Binding, Namespace};
use crate::compiler::diagnostic::{Diagnostic, Result};
use crate::compiler::symbols::{Flags, Sym};
use crate::compiler::syntax::ast::{Expr, ExprKind, TypeExpr, TypeExprKind};
use crate::compiler::types::Type;

impl Context {
    /// `C(x)` may not mean `new C(x)` where an outer `C` could be applied instead.
    pub(super) fn require_unshadowed(&self, function: &Expr) -> Result<()> {
        let span = function.span;
        let name = match &*function.kind {
            ExprKind::TypeApply(function, _) => return self.require_unshadowed(function),
            ExprKind::Ident(name) => *name,
            _ => return Ok(()),
        };
        let class = self.lookup(name, Namespace::Types, span)?;
        let Some(outer) = self.frames().find(|frame| frame.depth < class.depth) else { return Ok(()) };
        let has_companion = class.syms[0].companion().is_some_and(|object| !object.is(Flags::SYNTHETIC));
        let is_applicable = |value: Type| {
            let created = value.class().filter(|it| it.is_module_class()).and_then(Sym::companion);
            value.member("apply").is_some() || created.is_some_and(|class| !class.is(Flags::ABSTRACT))
        };
        let takes_arguments = |term: Binding| {
            term.syms.iter().any(|&sym| !sym.is_stable() || is_applicable(term.prefix().member_type(sym).value_type()))
        };
        let is_shadowing = class.syms[0].is_class()
            && !has_companion
            && (outer.lookup(name, Namespace::Terms, span).is_ok_and(takes_arguments));
        if !is_shadowing {
            return Ok(());
        }
        let message = format!("`{}` could be this class's constructor, or a definition further out", name.decode());
        Err(Diagnostic::error("ambiguous-name", span, message).with_hint("write `new` before it"))
    }

    /// The class that `function` names, if applying it should construct one.
    pub(super) fn created_class(&self, function: &Expr) -> Option<TypeExpr> {
        let span = function.span;
        let (class, terms, prefix, written) = match &*function.kind {
            ExprKind::TypeApply(function, args) => {
                return Some(TypeExpr::new(TypeExprKind::Apply(self.created_class(function)?, args.clone()), span));
            }
            ExprKind::Ident(name) => {
                let class = self.lookup(*name, Namespace::Types, span).ok()?;
                let term = self
                    .lookup(*name, Namespace::Terms, span)
                    .ok()
                    .filter(|term| term.depth >= class.depth || !class.syms[0].is_class());
                if term.as_ref().is_some_and(|term| {
                    term.syms.is_empty()
                        || term.depth > class.depth
                            && class.syms[0].companion_module() != Some(term.syms[0])
                            && class.syms[0].is_class()
                }) {
                    return None;
                }
                let prefix = term.as_ref().map_or_else(Type::none, |term| term.prefix());
                (
                    class.syms[0],
                    term.map(|term| term.syms).unwrap_or_default(),
                    prefix,
                    TypeExprKind::Ident { name: *name, quoted: true },
                )
            }
            ExprKind::Select(qualifier, name) if name.starts_with(char::is_uppercase) && is_dotted(qualifier) => {
                let prefix = self.path(qualifier).ok()?.ty;
                (
                    prefix.type_member(*name)?,
                    prefix.members(*name),
                    prefix,
                    TypeExprKind::Select(qualifier.clone(), *name),
                )
            }
            _ => return None,
        };
        let is_applicable = |&term: &Sym| {
            !term.is_stable()
                || prefix.member_type(term).value_type().member("apply").is_some()
                || prefix.member_type(term).value_type().class().is_none_or(|class| !class.is_module_class())
        };
        let is_concrete = class.own_type().class().is_some_and(|class| !class.is(Flags::ABSTRACT | Flags::TRAIT));
        // An alias needs a value beside it that stands for the companion, as an exported class has.
        let has_name = class.is_class() || !terms.is_empty() || class.is(Flags::EXPORTED);
        (is_concrete && has_name && !terms.iter().any(is_applicable)).then(|| TypeExpr::new(written, span))
    }
}

fn is_dotted(expr: &Expr) -> bool {
    match &*expr.kind {
        ExprKind::Select(qualifier, _) => is_dotted(qualifier),
        kind => matches!(kind, ExprKind::Ident(_) | ExprKind::This(_)),
    }
}
