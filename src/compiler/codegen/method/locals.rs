//! Local variables: their slots, and their names for debuggers.

use rustc_hash::FxHashMap;

use super::{MethodGen, as_int};
use crate::classfile::{Insn, Kind, LocalVariable};
use crate::compiler::Span;
use crate::compiler::codegen::names::{is_trait_initializer, kind};
use crate::compiler::symbols::{Flags, Sym, target};
use crate::compiler::tree::{DefDef, Tree, TreeKind};
use crate::compiler::types::{Primitive, Type};

#[derive(Default)]
pub struct Locals {
    slots: FxHashMap<Sym, u16>,
    next_slot: u16,
    /// The named variables whose scopes have not ended.
    in_scope: Vec<LocalVariable<'static>>,
}

impl Locals {
    pub fn temporary(&mut self, kind: Kind) -> u16 {
        let slot = self.next_slot;
        self.next_slot = slot.saturating_add(kind.size());
        slot
    }

    /// Every copy of a `finally` clause shares its variables.
    fn slot(&mut self, sym: Sym) -> u16 {
        self.slots.get(&sym).copied().unwrap_or_else(|| {
            let is_free = is_receiver(sym) && target().codegen.has_structured_jumps;
            let reserved = (!is_free).then(|| self.temporary(kind_of(sym)));
            let slot = reserved.filter(|_| !is_receiver(sym)).unwrap_or(0);
            self.slots.insert(sym, slot);
            slot
        })
    }
}

impl MethodGen<'_, '_> {
    /// The parameters of all labels get their slots before any other local, last label first.
    pub(super) fn declare_parameters(&mut self, definition: &DefDef) {
        if !self.method.is(Flags::STATIC) {
            let slot = self.locals.temporary(Kind::Reference);
            let name = if is_trait_initializer(self.method) { "$this" } else { "this" };
            self.name_slot(slot, name, self.owner.class.type_constructor());
        }
        definition.params.iter().flatten().for_each(|&param| self.bring_into_scope(param));
        let mut labels = Vec::new();
        collect_labels(&definition.body, &mut labels);
        let reserves = !self.style().has_structured_jumps;
        for (label, params) in labels.into_iter().rev() {
            params.iter().filter(|_| reserves).for_each(|&param| _ = self.locals.slot(param));
            self.label_params.insert(label, params.to_vec());
        }
    }

    pub(super) fn scoped(&mut self, emit: impl FnOnce(&mut Self)) {
        let outer = self.locals.in_scope.len();
        emit(self);
        let end = self.code.here();
        self.code.body.locals.extend(self.locals.in_scope.drain(outer..).map(|local| LocalVariable { end, ..local }));
    }

    pub(super) fn bring_into_scope(&mut self, sym: Sym) {
        let (slot, _start) = (self.locals.slot(sym), self.code.here());
        let holds_lazy_value = sym.is(Flags::LAZY) && !sym.is(Flags::SYNTHETIC);
        if sym.is(Flags::PARAM) || holds_lazy_value || !sym.is(Flags::SYNTHETIC | Flags::ARTIFACT) {
            self.name_slot(slot, sym.name().as_str(), sym.erased());
        }
    }

    fn name_slot(&mut self, slot: u16, name: &'static str, ty: Type) {
        let (start, descriptor) = (self.code.here(), self.owner.names.descriptor(ty));
        self.locals.in_scope.push(LocalVariable { start, end: start, name, descriptor, slot });
    }

    pub(super) fn define_local(&mut self, sym: Sym, value: &Tree) -> Type {
        if !is_receiver(sym) {
            self.locals.slot(sym);
            self.load(value, sym.erased());
            self.store_local(sym);
            self.bring_into_scope(sym);
        }
        Type::unit()
    }

    pub(super) fn load_local(&mut self, sym: Sym, span: Span) -> Type {
        let Some(&slot) = self.locals.slots.get(&sym) else {
            return self.unexpected(span, &format!("no variable `{}`", sym.name()));
        };
        self.code.emit(Insn::Load(kind_of(sym), slot));
        sym.erased()
    }

    pub(super) fn store_local(&mut self, sym: Sym) {
        self.code.emit(Insn::Store(kind_of(sym), self.locals.slot(sym)));
    }

    pub(super) fn assign_local(&mut self, sym: Sym, value: &Tree) {
        match step(sym, value).filter(|_| self.style().increments_in_place) {
            Some(step) => self.code.emit(Insn::Iinc(self.locals.slot(sym), step)),
            None => {
                self.load(value, sym.erased());
                self.store_local(sym);
            }
        }
    }
}

/// The variable in which a tail-recursive method keeps `this`. It may reserve a slot, but uses that of `this` itself.
pub fn is_receiver(sym: Sym) -> bool {
    sym.name() == "_$this"
}

fn kind_of(sym: Sym) -> Kind {
    kind(sym.erased()).unwrap_or(Kind::Reference)
}

/// Each after those inside it.
pub fn collect_labels<'t>(tree: &'t Tree, labels: &mut Vec<(Sym, &'t [Sym])>) {
    tree.for_each_child(&mut |child| collect_labels(child, labels));
    if let TreeKind::Label { sym, params, .. } = &*tree.kind {
        labels.push((*sym, params));
    }
}

/// The `n` of `variable + n` or `variable - n`, where that is a small constant.
fn step(variable: Sym, value: &Tree) -> Option<i16> {
    let TreeKind::Apply(operator, args) = &*value.kind else { return None };
    let is_variable = matches!(*operator.receiver()?.kind, TreeKind::Ident(sym) if sym == variable);
    let is_int = variable.erased().primitive() == Some(Primitive::Int);
    let amount = as_int(args.first()?.constant()?).filter(|_| is_variable && is_int)?;
    match operator.symbol()?.name().as_str() {
        "$plus" => amount.try_into().ok(),
        "$minus" => amount.checked_neg()?.try_into().ok(),
        _ => None,
    }
}
