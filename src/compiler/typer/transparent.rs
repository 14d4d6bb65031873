//! A call of a `transparent inline` method has the type of its expansion (reference, "Inline").
//!
//! before: `transparent inline def pick(b: Boolean): Any = if b then 1 else "a"; pick(false)`
//! after:  the same call, of type `"a"`
//!
//! The expansion is made here only for its type. The call stays, for the Desugared view and the checks.

use std::rc::Rc;

use super::context::Context;
use super::escape::avoiding;
use super::variables::write_solutions;
use crate::compiler::Span;
use crate::compiler::diagnostic::Result;
use crate::compiler::inlining;
use crate::compiler::symbols::{Flags, Sym};
use crate::compiler::tree::{DefDef, Tree, TreeKind};

impl Context {
    /// In an `inline` method a call keeps its declared type, until that method is itself expanded.
    pub(super) fn is_transparent_call(&self, tree: &Tree) -> bool {
        tree.symbol().is_some_and(|method| method.flags().contains(Flags::TRANSPARENT | Flags::INLINE))
            && !tree.ty.is_unit()
            && !self.owner.owners().any(|owner| owner.is(Flags::INLINE) && owner.is_method() && !owner.is_getter())
    }

    pub(super) fn with_expanded_type(&self, mut call: Tree) -> Result<Tree> {
        write_solutions(&mut call);
        let expansion = inlining::preview(&call, self.owner, &mut |method| self.inline_definition(method, call.span));
        let expansion = expansion.inspect_err(|error| self.shared.report(error.clone()))?;
        let mut locals = Vec::new();
        expansion.walk(&mut |tree| locals.extend(tree.binders()));
        let result = expansion.last_expression();
        let ty = if result.constant().is_some() { result.ty } else { avoiding(result.ty.widen(), &locals) };
        Ok(call.with_type(ty))
    }

    /// A member's body may have to be typed before its turn.
    fn inline_definition(&self, method: Sym, call: Span) -> Result<Option<Rc<DefDef>>> {
        let known = || self.shared.inline_definitions.borrow().get(&method).cloned();
        let plan = self.plan_of(method.owner()).filter(|_| known().is_none() && !method.is_getter());
        if let Some(item) =
            plan.iter().filter_map(|plan| plan.members.get()).flatten().find(|it| it.symbol() == Some(method))
        {
            if !self.shared.typed_early.borrow_mut().insert(method) {
                return Err(self.unsupported(call, "a `transparent inline` method whose body depends on a call of it"));
            }
            if let TreeKind::DefDef(definition) = *item.define()?.kind {
                self.shared.bodies.borrow_mut().insert(method, definition.body);
            }
        }
        Ok(known())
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
