//! Which operands must be stored in locals when a call is rearranged, and what those locals are called.

use super::context::Context;
use crate::compiler::name::Name;
use crate::compiler::symbols::{Flags, Sym, target};
use crate::compiler::syntax::ast::Statement;
use crate::compiler::tree::{Tree, TreeKind};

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
        *operand = self.hold(name, flags, operand.take(), statements);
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
        if let TreeKind::Select(receiver, _) = &mut *member.kind
            && !(receiver.span == span && receiver.is_path())
        {
            self.hoist(receiver, hazard, None, usual, statements);
        }
    }

    /// Whether evaluating it has no effect, not even that of initialising an object.
    fn is_pure(&self, tree: &Tree) -> bool {
        let is_pure_reference = |sym: Sym| {
            sym.is_stable()
                && !sym.is(Flags::LAZY)
                && (!sym.is_module()
                    || sym.is(Flags::JAVA)
                    || self.owner.is_inside(sym.module_class())
                    || self.runs_nothing(sym.module_class()))
        };
        match &*tree.kind {
            TreeKind::Literal(_)
            | TreeKind::ClassOf(_)
            | TreeKind::This(_)
            | TreeKind::Super { .. }
            | TreeKind::Function(_) => true,
            TreeKind::Ident(sym) => is_pure_reference(*sym),
            TreeKind::Select(qualifier, sym) => {
                is_pure_reference(*sym) && (qualifier.span == tree.span || self.is_pure(qualifier))
            }
            TreeKind::Typed(inner) | TreeKind::TypeApply(inner, _) | TreeKind::Splat(inner) => self.is_pure(inner),
            TreeKind::Apply(_, args) if builds_library_value(tree) => args.iter().all(|arg| self.is_pure(arg)),
            TreeKind::Apply(..) => {
                let builds = tree.symbol().is_some_and(|method| {
                    method.is_primary_constructor()
                        || method.is(Flags::CASE | Flags::SYNTHETIC) && method.name() == "apply"
                });
                let is_quiet = |receiver: &Tree| matches!(*receiver.kind, TreeKind::New) || self.is_pure(receiver);
                builds
                    && tree.ty.class().is_some_and(|class| class.builtin().is_none() && self.runs_nothing(class))
                    && tree.receiver().is_some_and(is_quiet)
                    && tree.arguments().into_iter().all(|arg| self.is_pure(arg))
            }
            TreeKind::Block(statements, result) => {
                let is_quiet = |statement: &Tree| match &*statement.kind {
                    TreeKind::ValDef(sym, value) => !sym.is(Flags::MUTABLE) && self.is_pure(value),
                    _ => statement.defined().is_some() || self.is_pure(statement),
                };
                statements.iter().all(is_quiet) && self.is_pure(result)
            }
            _ => false,
        }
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

/// A tuple, `Some(x)`, `Left(x)` and the like, from their companion's own `apply`.
fn builds_library_value(call: &Tree) -> bool {
    let is_plain = |class: Sym| {
        class.is(Flags::CASE)
            && matches!(class.owner().full_name(".").as_str(), "scala" | "scala.util")
            && call.symbol().map(Sym::owner) == class.companion_module().map(Sym::module_class)
    };
    call.calls("apply") && call.receiver().is_some_and(Tree::is_path) && call.ty.class().is_some_and(is_plain)
}
