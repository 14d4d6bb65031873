//! `try`, `synchronized`, and the `return` that must pass through them.
//!
//! What must always run, a `finally` clause or the release of a monitor, is emitted once for each way out:
//!
//! ```text
//!         body; goto done
//! catch:  handler; goto done
//! any:    cleanup; throw again
//! return: cleanup; return, or goto the next cleanup
//! done:   cleanup
//! ```

use super::locals::collect_labels;
use super::{Destination, MethodGen};
use crate::classfile::{Insn, Kind, Label, Op};
use crate::compiler::codegen::names::{kind, result_type};
use crate::compiler::tree::{Case, Pattern, PatternKind, Tree, TreeKind};
use crate::compiler::types::{Type, erasure};

/// The copy of a cleanup for `return`.
pub struct Cleanup {
    start: Label,
    is_used: bool,
}

/// A slot that keeps a value while other code runs.
pub type Kept = Option<(Kind, u16)>;

impl MethodGen<'_, '_> {
    pub(super) fn leave(&mut self, value: &Tree) {
        let result = result_type(self.method);
        if self.cleanups.is_empty() {
            return self.load_to(value, result, Destination::Return);
        }
        self.load(value, result);
        self.is_leaving = true;
        if let Some(kind) = kind(result) {
            let slot = *self.returned.get_or_insert_with(|| self.locals.temporary(kind));
            self.code.emit(Insn::Store(kind, slot));
        }
        self.continue_leaving();
    }

    fn continue_leaving(&mut self) {
        if let Some(cleanup) = self.cleanups.last_mut() {
            cleanup.is_used = true;
            return self.code.goto(cleanup.start);
        }
        let kind = kind(result_type(self.method));
        self.is_leaving = false;
        self.restore(kind.zip(self.returned));
        self.code.return_value(kind);
    }

    /// A handler starts with an empty stack, which would lose both the operands below and a finalizer's kept result.
    pub(super) fn attempt(&mut self, body: &Tree, catches: &[Case], finalizer: &Tree, ty: Type) -> Type {
        let may_clear_stack = finalizer.any(&mut |tree| matches!(*tree.kind, TreeKind::Try { .. }));
        let result = self.slot_for(if may_clear_stack { ty } else { Type::unit() });
        let saves = self.style().saves_stack_around_try && !catches.is_empty();
        let held = if saves { std::mem::take(&mut self.held) } else { Vec::new() };
        let saved: Vec<Kept> = held.iter().map(|&kind| Some((kind, self.locals.temporary(kind)))).collect();
        saved.iter().rev().for_each(|&operand| self.keep(operand));

        if finalizer.is_empty() {
            let done = self.body_and_handlers(body, catches, ty);
            self.code.place(done);
        } else {
            self.finalized(body, catches, finalizer, ty, result);
        }

        if !held.is_empty() {
            let result = result.or_else(|| self.slot_for(ty));
            self.keep(result);
            saved.into_iter().chain([result]).for_each(|operand| self.take_back(operand));
            self.held = held;
        }
        ty
    }

    /// Lets go of the object too, so that it can be collected.
    fn take_back(&mut self, kept: Kept) {
        self.restore(kept);
        if let Some((Kind::Reference, _)) = kept {
            self.code.op(Op::AconstNull);
            self.keep(kept);
        }
    }

    fn finalized(&mut self, body: &Tree, catches: &[Case], finalizer: &Tree, ty: Type, result: Kept) {
        let start = self.code.here();
        let (done, cleanup) = self.with_cleanup(|this| this.body_and_handlers(body, catches, ty));

        let handler = self.code.here();
        self.code.protect((start, handler), handler, None);
        let thrown = self.slot_for(Type::object());
        self.afresh(|this| this.finalize(finalizer, thrown));
        self.code.op(Op::Athrow);

        self.clean_up_for_return(cleanup, |this| this.finalize(finalizer, None));
        self.code.place(done);
        self.finalize(finalizer, result);
    }

    /// Returns the label to which each of them jumps.
    fn body_and_handlers(&mut self, body: &Tree, catches: &[Case], ty: Type) -> Label {
        let (start, done) = (self.code.here(), self.code.label());
        self.load(body, ty);
        self.fill_if_empty(start);
        let end = self.code.here();
        self.code.goto(done);
        for case in catches {
            let handler = self.code.here();
            self.afresh(|this| this.scoped(|this| this.handler(case, ty)));
            let class = self.owner.names.reference(caught_by(&case.pattern));
            self.code.protect((start, end), handler, Some(class));
            self.code.goto(done);
        }
        done
    }

    /// Emits a handler, which no `return` before it passes through.
    fn afresh(&mut self, emit: impl FnOnce(&mut Self)) {
        let was_leaving = std::mem::take(&mut self.is_leaving);
        emit(self);
        self.is_leaving = was_leaving;
    }

    fn handler(&mut self, case: &Case, ty: Type) {
        self.mark_again(case.pattern.span);
        if let PatternKind::Bind(exception, _) = *case.pattern.kind {
            self.store_local(exception);
            self.bring_into_scope(exception);
        } else {
            self.code.op(Op::Pop);
        }
        self.load(&case.body, ty);
    }

    /// Emits one copy of a finalizer, with labels of its own.
    fn finalize(&mut self, finalizer: &Tree, kept: Kept) {
        if !finalizer.may_be_copied() {
            return;
        }
        let mut labels = Vec::new();
        collect_labels(finalizer, &mut labels);
        labels.into_iter().for_each(|(label, _)| _ = self.jump_targets.remove(&label));
        self.keep(kept);
        self.statement(finalizer);
        self.restore(kept);
    }

    pub(super) fn synchronized(&mut self, object: &Tree, body: &Tree, expected: Type) -> Type {
        let (monitor, result, done) = (self.slot_for(Type::object()), self.slot_for(expected), self.code.label());
        let release = |this: &mut Self| {
            this.restore(monitor);
            this.code.op(Op::Monitorexit);
        };
        self.load_as_it_is(object);
        self.code.op(Op::Dup);
        self.keep(monitor);
        self.code.op(Op::Monitorenter);

        let start = self.code.here();
        let ((), cleanup) = self.with_cleanup(|this| this.load(body, expected));
        self.keep(result);
        self.fill_if_empty(start);
        let end = self.code.here();
        release(self);
        self.restore(result);
        self.code.goto(done);

        let handler = self.code.here();
        self.code.protect((start, end), handler, None);
        release(self);
        self.code.op(Op::Athrow);

        self.clean_up_for_return(cleanup, release);
        self.code.place(done);
        expected
    }

    /// A handler's range may not be empty. Where unreachable code goes, so does such a handler.
    fn fill_if_empty(&mut self, start: Label) {
        if self.style().keeps_unreachable_code && self.code.is_empty_since(start) {
            self.code.op(Op::Nop);
        }
    }

    fn with_cleanup<T>(&mut self, emit: impl FnOnce(&mut Self) -> T) -> (T, Cleanup) {
        self.cleanups.push(Cleanup { start: self.code.label(), is_used: false });
        (emit(self), self.cleanups.pop().expect("it was just pushed"))
    }

    fn clean_up_for_return(&mut self, cleanup: Cleanup, emit: impl FnOnce(&mut Self)) {
        if cleanup.is_used || self.is_leaving && self.style().keeps_unreachable_code {
            self.is_leaving = true;
            self.code.place(cleanup.start);
            emit(self);
            self.continue_leaving();
        }
    }

    pub(super) fn slot_for(&mut self, ty: Type) -> Kept {
        kind(ty).map(|kind| (kind, self.locals.temporary(kind)))
    }

    pub(super) fn keep(&mut self, kept: Kept) {
        kept.into_iter().for_each(|(kind, slot)| self.code.emit(Insn::Store(kind, slot)));
    }

    pub(super) fn restore(&mut self, kept: Kept) {
        kept.into_iter().for_each(|(kind, slot)| self.code.emit(Insn::Load(kind, slot)));
    }
}

fn caught_by(pattern: &Pattern) -> Type {
    match &*pattern.kind {
        PatternKind::Bind(_, inner) => caught_by(inner),
        PatternKind::Typed { tested, .. } => erasure::erase(*tested),
        _ => Type::known("java.lang.Throwable", &[]),
    }
}
