//! Blocks, branches and jumps.

use super::locals::is_receiver;
use super::{Destination, MethodGen, as_int, as_label, type_of};
use crate::classfile::{Insn, Label};
use crate::compiler::constant::Constant;
use crate::compiler::symbols::{Flags, Sym};
use crate::compiler::tree::{Tree, TreeKind};
use crate::compiler::types::Type;

/// The least share of its range that a switch's keys must fill for it to be a table.
const TABLE_DENSITY: f64 = 0.7;

#[derive(Clone, Copy)]
pub enum JumpTarget {
    Place(Label),
    /// The end of a match. It only hands on its argument, so a jump to it hands that on directly.
    Result(Type, Destination),
}

impl MethodGen<'_, '_> {
    pub(super) fn block(&mut self, statements: &[Tree], result: &Tree, expected: Type, destination: Destination) {
        let is_structured = self.style().has_structured_jumps;
        if statements.is_empty() && !matches!(*result.kind, TreeKind::Label { .. }) {
            return self.load_to(result, expected, destination);
        }
        let joined = if is_structured && destination == Destination::Next { type_of(result) } else { expected };
        let end =
            as_match_end(result, joined, is_structured).filter(|(label, _)| !self.jump_targets.contains_key(label));
        self.scoped(|this| match (end, statements.split_last()) {
            (Some((label, ty)), Some((last, others))) => {
                this.joining(destination, |this, end| {
                    this.jump_targets.insert(label, JumpTarget::Result(ty, end));
                    others.iter().for_each(|statement| this.statement(statement));
                    // The body of a `boundary` runs into its end, and is written as a jump only to carry its value.
                    let runs_into_end = label.is(Flags::ARTIFACT) && last.symbol() == Some(label);
                    let last = last.arguments().into_iter().find(|_| runs_into_end).unwrap_or(last);
                    if is_structured { this.load_to(last, ty, destination) } else { this.statement(last) }
                });
                this.adapt(joined, expected);
            }
            _ => {
                statements.iter().for_each(|statement| this.statement(statement));
                this.load_to(result, expected, destination);
            }
        });
    }

    /// Gives `emit` a destination that several branches can share, which falling through cannot be.
    fn joining(&mut self, destination: Destination, emit: impl FnOnce(&mut Self, Destination)) {
        let end = self.code.label();
        emit(
            self,
            if destination == Destination::Next { Destination::Jump(end, self.held.len()) } else { destination },
        );
        self.code.place(end);
    }

    /// Branches that meet again do so with the tree's own type, and are adapted together.
    pub(super) fn branches(&mut self, tree: &Tree, expected: Type, destination: Destination) {
        let is_structured = self.style().has_structured_jumps;
        let is_absent = |branch: &Tree| branch.is_empty() || is_structured && branch.constant() == Some(Constant::Unit);
        let gives_nothing = |branch: &Tree| type_of(branch).is_unit() && (expected.is_unit() || !is_structured);
        let common = match &*tree.kind {
            _ if destination != Destination::Next => expected,
            TreeKind::If(_, then, otherwise)
                if is_absent(otherwise) || gives_nothing(then) || gives_nothing(otherwise) =>
            {
                Type::unit()
            }
            _ => type_of(tree),
        };
        self.joining(destination, |this, end| match &*tree.kind {
            TreeKind::If(condition, then, otherwise) if is_structured && let Some(place) = this.shared_arm(then) => {
                this.jump_if(condition, place);
                this.load_to(otherwise, common, destination);
            }
            TreeKind::If(condition, then, otherwise) => {
                let otherwise_starts = this.unless(condition);
                this.load_to(then, common, if is_absent(otherwise) { destination } else { end });
                this.code.place(otherwise_starts);
                if is_absent(otherwise) {
                    this.deliver(Type::unit(), common, destination)
                } else {
                    this.load_to(otherwise, common, destination)
                }
            }
            TreeKind::Switch(selector, arms) => this.switch(selector, arms, common, end),
            _ => unreachable!("only these two branch"),
        });
        self.adapt(common, expected);
    }

    /// The place to which a switch on strings sends one of several keys that share a body.
    fn shared_arm(&mut self, jump: &Tree) -> Option<Label> {
        let label = as_label(jump).filter(|label| label.is(Flags::ERASED))?;
        if let JumpTarget::Place(place) = self.jump_target(label) { Some(place) } else { None }
    }

    /// A loop with no condition never ends.
    pub(super) fn repeat(&mut self, condition: &Tree, body: &Tree, expected: Type, destination: Destination) {
        let start = self.code.here();
        let again = Destination::Jump(start, self.held.len());
        if condition.is_empty() {
            return self.load_to(body, Type::unit(), again);
        }
        if body.constant().is_some() {
            self.jump_if(condition, start);
        } else {
            let end = self.unless(condition);
            self.load_to(body, Type::unit(), again);
            self.code.place(end);
        }
        self.deliver(Type::unit(), expected, destination);
    }

    fn switch(&mut self, selector: &Tree, arms: &[(Vec<Constant>, Tree)], expected: Type, destination: Destination) {
        self.load(selector, Type::int());
        let starts: Vec<Label> = arms.iter().map(|_| self.code.label()).collect();
        let keyed = arms.iter().zip(&starts).flat_map(|((keys, _), &start)| keys.iter().map(move |&key| (key, start)));
        let cases: Option<Vec<_>> = keyed.map(|(key, start)| Some((as_int(key)?, start))).collect();
        match (cases, arms.iter().position(|(keys, _)| keys.is_empty())) {
            (Some(cases), Some(default)) => self.code.emit(dispatch(cases, starts[default])),
            _ => _ = self.unexpected(selector.span, "a switch with no default, or not on integers"),
        }
        for ((_, body), start) in arms.iter().zip(starts) {
            self.code.place(start);
            self.load_to(body, expected, destination);
        }
    }

    pub(super) fn label(&mut self, label: Sym, body: &Tree, expected: Type, destination: Destination) {
        if let JumpTarget::Place(place) = self.jump_target(label) {
            self.code.place(place);
        }
        self.load_to(body, expected, destination);
    }

    /// All arguments are computed before any parameter changes. One that passes a parameter to itself is left out.
    pub(super) fn jump(&mut self, label: Sym, args: &[Tree]) {
        match self.jump_target(label) {
            JumpTarget::Result(ty, destination) => match args {
                [result] => self.load_to(result, ty, destination),
                _ => self.deliver(ty, ty, destination),
            },
            JumpTarget::Place(place) => {
                let params = self.label_params.get(&label).cloned().unwrap_or_default();
                let changes = |&(param, arg): &(Sym, &Tree)| match *arg.kind {
                    TreeKind::This(_) => !is_receiver(param),
                    TreeKind::Ident(sym) => sym != param,
                    _ => true,
                };
                let changed: Vec<_> = params.into_iter().zip(args).filter(changes).collect();
                changed.iter().for_each(|(param, arg)| self.load(arg, param.erased()));
                changed.iter().rev().for_each(|(param, _)| self.store_local(*param));
                self.code.goto(place);
            }
        }
    }

    fn jump_target(&mut self, label: Sym) -> JumpTarget {
        *self.jump_targets.entry(label).or_insert_with(|| JumpTarget::Place(self.code.label()))
    }
}

/// Recognises `matchEnd(x) { x }` and `matchEnd(x) { () }`, and gives the type for which `x` is wanted.
fn as_match_end(tree: &Tree, expected: Type, may_take_nothing: bool) -> Option<(Sym, Type)> {
    let TreeKind::Label { sym, params, body } = &*tree.kind else { return None };
    match (params.as_slice(), &*body.kind) {
        ([param], TreeKind::Ident(result)) if param == result => Some((*sym, expected)),
        (_, TreeKind::Literal(Constant::Unit)) if params.len() == 1 || may_take_nothing => Some((*sym, Type::unit())),
        _ => None,
    }
}

fn dispatch(mut cases: Vec<(i32, Label)>, default: Label) -> Insn<'static> {
    cases.sort_by_key(|&(key, _)| key);
    let (Some(&(low, _)), Some(&(high, _))) = (cases.first(), cases.last()) else {
        return Insn::LookupSwitch { cases, default };
    };
    if (cases.len() as f64) / (f64::from(high) - f64::from(low) + 1.0) < TABLE_DENSITY {
        return Insn::LookupSwitch { cases, default };
    }
    let mut targets = vec![default; (high - low + 1) as usize];
    cases.into_iter().for_each(|(key, target)| targets[(key - low) as usize] = target);
    Insn::TableSwitch { low, targets, default }
}
