//! Which operands must be stored in locals when a call is rearranged, and what those locals are called.

use super::context::Context;
use crate::compiler::name::Name;
use crate::compiler::symbols::{Flags, Sym, target};
use crate::compiler::syntax::ast::Statement;
use crate::compiler::tree::{Purity, Tree, TreeKind};

/// Why an operand may need a local.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Hazard {
    /// It will be evaluated at another time.
    Moved,
    /// It will be written twice.
    Repeated,
}

impl Context {
    pub(super) fn needs_local(&self, operand: &Tree, hazard: Hazard) -> bool {
        match hazard {
            _ if !target().typing.stores_only_effects => !operand.is_safe_to_inline() && !operand.is_empty_list(),
            Hazard::Moved => !self.is_pure(operand),
            Hazard::Repeated => !(self.is_pure(operand) && (operand.is_path() || operand.constant().is_some())),
        }
    }

    /// Stores a receiver or an argument if it needs it. `usual` is the prefix of the local's name in Scala 2.
    pub(super) fn hoist(
        &self,
        operand: &mut Tree,
        hazard: Hazard,
        param: Option<Name>,
        usual: (&str, Flags),
        statements: &mut Vec<Tree>,
    ) {
        if let TreeKind::Splat(sequence) = &mut *operand.kind {
            return self.hoist(sequence, hazard, param, usual, statements);
        }
        if !self.needs_local(operand, hazard) {
            return;
        }
        let (name, flags) = match param {
            _ if !target().typing.stores_only_effects => (self.fresh_name(usual.0), usual.1),
            Some(param) => (self.fresh_name(&format!("{param}$")), Flags::SYNTHETIC),
            None => (self.fresh_name("$").append("$"), Flags::SYNTHETIC),
        };
        let (known, span) = (operand.foreseen_value().filter(|_| target().typing.stores_only_effects), operand.span);
        let local = self.hold(name, flags, operand.take(), statements);
        *operand = known.map_or(local, |value| Tree::literal(value, span));
    }

    /// An imported name has no receiver that its author wrote, so there is none to store.
    pub(super) fn hoist_receiver(
        &self,
        member: &mut Tree,
        hazard: Hazard,
        usual: (&str, Flags),
        statements: &mut Vec<Tree>,
    ) {
        let span = member.span;
        let has_defaults =
            |method: Sym| method.info().param_lists().concat().iter().any(|it| it.sym.is(Flags::DEFAULT));
        if let TreeKind::Select(receiver, method) = &mut *member.kind
            && (hazard == Hazard::Repeated
                || has_defaults(*method) && !receiver.is_path()
                || !receiver.is_safe_to_inline())
            && !(receiver.span == span && receiver.is_path())
        {
            self.hoist(receiver, hazard, None, usual, statements);
        }
    }

    pub(super) fn is_pure(&self, tree: &Tree) -> bool {
        if tree.calls("summon") && tree.symbol().is_some_and(|it| it.is_named("scala.Predef.summon")) {
            return tree.arguments().into_iter().all(|given| self.is_pure(given));
        }
        Purity { owner: self.owner, runs_nothing: &|class| self.runs_nothing(class) }.holds(tree)
    }

    /// Whether constructing a class runs no code of its own or its ancestors'.
    fn runs_nothing(&self, class: Sym) -> bool {
        class.linearization().iter().all(|&class| match self.plan_of(class) {
            Some(plan) => {
                let is_idle = |statement: &Statement| match statement {
                    Statement::Val(val) => val.kind.value.is_none(),
                    Statement::Expr(_) | Statement::Object(_) => false,
                    _ => true,
                };
                let template = &plan.syntax.template;
                template.body.iter().all(is_idle)
                    && template.parents.iter().all(|parent| parent.arguments.iter().all(Vec::is_empty))
            }
            None => class.builtin().is_some() || class.is(Flags::INTERFACE | Flags::NO_INITS),
        })
    }
}
