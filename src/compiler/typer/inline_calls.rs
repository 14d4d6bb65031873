//! What the calls of `inline` methods need of the typer (reference, "Inline").
//!
//! A call of a `transparent inline` method has the type of its expansion, which is made here only for that type: the
//! call stays, for the Desugared view and the checks. And `summonInline` searches for a given at the call, long after
//! it was typed.
//!
//! before: `transparent inline def pick(b: Boolean): Any = if b then 1 else List(2); pick(false)`
//! after:  the same call, of type `List[Int]`

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::context::Context;
use super::escape::avoiding;
use super::variables::write_solutions;
use crate::compiler::Span;
use crate::compiler::diagnostic::{Diagnostic, Result};
use crate::compiler::inlining::{self, Surroundings};
use crate::compiler::symbols::{Flags, Sym};
use crate::compiler::tree::{DefDef, Tree, TreeKind};
use crate::compiler::types::Type;

/// Where each call of an `inline` method stands.
#[derive(Default)]
pub struct CallSites {
    contexts: FxHashMap<Span, Context>,
    idle: FxHashSet<Span>,
}

impl CallSites {
    pub fn is_idle(&self, site: Span) -> bool {
        self.idle.contains(&site)
    }

    pub fn summon(&self, ty: Type, site: Span) -> Result<Tree> {
        let context =
            self.contexts.get(&site).ok_or_else(|| Diagnostic::unsupported(site, "`summonInline` in this place"))?;
        let given = context.looking(|| context.summon(ty, site));
        context.shared.finish().into_iter().next().map_or(given, Err)
    }
}

impl Context {
    /// In an `inline` method a call keeps its declared type, until that method is itself expanded.
    pub(super) fn inline_call(&self, call: Tree, method: Sym) -> Result<Tree> {
        self.shared.call_sites.borrow_mut().contexts.insert(call.span, self.clone());
        if method.is_named("scala.Predef.summon") && call.arguments().iter().all(|given| self.is_pure(given)) {
            self.shared.call_sites.borrow_mut().idle.insert(call.span);
        }
        let is_kept =
            self.owner.owners().any(|owner| owner.is(Flags::INLINE) && owner.is_method() && !owner.is_getter());
        if method.is(Flags::TRANSPARENT) && !call.ty.is_unit() && !is_kept {
            self.with_expanded_type(call)
        } else {
            Ok(call)
        }
    }

    fn with_expanded_type(&self, mut call: Tree) -> Result<Tree> {
        write_solutions(&mut call);
        let expansion =
            inlining::preview(&call, self.owner, self).inspect_err(|error| self.shared.report(error.clone()))?;
        if expansion.constant().is_some() {
            return Ok(expansion.at(call.span));
        }
        let mut locals = Vec::new();
        expansion.walk(&mut |tree| locals.extend(tree.binders()));
        let result = expansion.last_expression();
        let ty = if result.constant().is_some() { result.ty } else { avoiding(result.ty.widen(), &locals) };
        Ok(call.with_type(ty))
    }

    pub(super) fn remember_inline(&self, definition: &Tree) {
        let mut copy = definition.clone();
        write_solutions(&mut copy);
        inlining::mark_in(&mut copy, &self.shared.inline_marks);
        if let TreeKind::DefDef(definition) = *copy.kind
            && !definition.body.is_empty()
        {
            self.shared.inline_definitions.borrow_mut().insert(definition.sym, Rc::new(definition));
        }
    }
}

impl Surroundings for Context {
    /// A member's body may have to be typed before its turn.
    fn definition(&self, method: Sym, call: Span) -> Result<Option<Rc<DefDef>>> {
        let known = || self.shared.inline_definitions.borrow().get(&method).cloned();
        let plan = self.plan_of(method.owner()).filter(|_| known().is_none() && !method.is_getter());
        let mut members = plan.iter().filter_map(|plan| plan.members.get()).flatten();
        if let Some(item) = members.find(|item| item.symbol() == Some(method)) {
            if !self.shared.typed_early.borrow_mut().insert(method) {
                return Err(self.unsupported(call, "a `transparent inline` method whose body depends on a call of it"));
            }
            if let TreeKind::DefDef(definition) = *item.define()?.kind {
                self.shared.bodies.borrow_mut().insert(method, definition.body);
            }
        }
        Ok(known())
    }

    fn summon(&self, ty: Type, site: Span) -> Result<Tree> {
        let mut given = self.implicit_value(ty, site)?;
        write_solutions(&mut given);
        Ok(given)
    }

    fn is_idle(&self, site: Span) -> bool {
        self.shared.call_sites.borrow().is_idle(site)
    }
}
