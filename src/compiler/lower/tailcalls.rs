//! Turns a method's calls of itself in tail position into jumps.
//!
//! before: `final def gcd(a: Int, b: Int): Int = if (b == 0) a else gcd(b, a % b)`
//! after:  `… = { val _$this = this; _gcd(_$this, a, b) { if (b == 0) a else _gcd(this, b, a % b) } }`

use super::{Phase, outer};
use crate::compiler::Span;
use crate::compiler::diagnostic::{Diagnostic, Result};
use crate::compiler::symbols::{Flags, Sym, SymKind, target};
use crate::compiler::tree::{DefDef, Tree, TreeKind, Unit};
use crate::compiler::types::{Type, TypeKind};

pub(super) const PHASE: Phase = Phase { name: "tailcalls", run, leaves: |_| true };

fn run(unit: &mut Unit) -> Result<()> {
    unit.trees.iter_mut().try_for_each(visit)
}

fn visit(tree: &mut Tree) -> Result<()> {
    if let TreeKind::DefDef(method) = &mut *tree.kind {
        eliminate_tail_calls(method, tree.span)?;
    }
    tree.try_each_child_mut(&mut visit)
}

fn eliminate_tail_calls(method: &mut DefDef, span: Span) -> Result<()> {
    let sym = method.sym;
    let is_required = sym.annotation("scala.annotation.tailrec").is_some();
    let refusal = |span, reason: &str| {
        let name = sym.name().decode();
        Err(Diagnostic::error("tailrec", span, format!("`{name}` is marked `@tailrec`, but {reason}")))
    };
    let is_recursive = !sym.is(Flags::ACCESSOR) && first_call(&method.body, sym).is_some();
    match (is_recursive, is_required) {
        (false, true) => return refusal(span, "it never calls itself"),
        (true, true) if can_be_overridden(sym) => {
            return refusal(span, "it is neither private nor final, so a subclass could override it");
        }
        (true, _) if !can_be_overridden(sym) => Loop::new(method).wrap(&mut method.body),
        _ => {}
    }
    match is_required.then(|| first_call(&method.body, sym)).flatten() {
        Some(call) => refusal(call, "this call of it cannot become a jump").map_err(|error: Diagnostic| {
            error.with_hint("the call must be the last thing that the method does, on an object of the same type")
        }),
        None => Ok(()),
    }
}

fn first_call(body: &Tree, method: Sym) -> Option<Span> {
    let mut found = match &*body.kind {
        TreeKind::Ident(sym) | TreeKind::Select(_, sym) if *sym == method => Some(body.span),
        TreeKind::DefDef(local)
            if target().checks.tailrec_overlooks_local_methods && !local.sym.is(Flags::SYNTHETIC | Flags::ARTIFACT) =>
        {
            return None;
        }
        _ => None,
    };
    body.for_each_child(&mut |child| found = found.or_else(|| first_call(child, method)));
    found
}

fn can_be_overridden(method: Sym) -> bool {
    !(method.is_effectively_final() || target().matching.seals_tail_calls && is_left_alone(method, method.owner()))
}

/// Whether all the subclasses of `class` are in sight, and none overrides `method`.
fn is_left_alone(method: Sym, class: Sym) -> bool {
    let leaves_it = |child: Sym| method.matching_in(child, Type::this(child)).is_none() && is_left_alone(method, child);
    outer::is_final(class)
        || (class.is(Flags::SEALED) || class.is_in_block())
            && class.children().into_iter().map(Sym::module_class).all(leaves_it)
}

struct Loop {
    method: Sym,
    class: Sym,
    label: Sym,
    /// `_$this`, then the method's own.
    params: Vec<Sym>,
    /// The ends of matches that are in tail position: so is the argument of a jump to one.
    exits: Vec<Sym>,
    is_used: bool,
    /// Whether a call assigns the parameters itself, so that the label has none.
    assigns: bool,
    changes_this: bool,
}

impl Loop {
    fn new(definition: &DefDef) -> Self {
        let method = definition.sym;
        let class = method.enclosing_class().expect("a method lies in a class");
        let this = Sym::new(SymKind::Value, "_$this", method, Flags::SYNTHETIC).with_info(class.self_type());
        let params: Vec<_> = std::iter::once(this).chain(definition.params.concat()).collect();
        let assigns = target().matching.tail_calls_assign;
        let signature = Type::method(if assigns { &[] } else { &params }, method.info().final_result());
        let label = Sym::new(SymKind::Label, format!("_{}", method.name()), method, Flags::empty());
        Self {
            method,
            class,
            label: label.with_info(signature),
            params,
            exits: Vec::new(),
            is_used: false,
            assigns,
            changes_this: false,
        }
    }

    fn wrap(mut self, body: &mut Tree) {
        self.rewrite(body, true);
        if self.is_used {
            let span = body.span;
            let this = Tree::val_def(self.params[0], Tree::this(self.class, span), span);
            let repeated = match self.assigns {
                true => Tree::label(self.label, Vec::new(), body.take()),
                false => Tree::label(self.label, self.params, body.take().ascribed(self.label.info().result())),
            };
            *body = Tree::block(Vec::from_iter((self.changes_this || !self.assigns).then_some(this)), repeated);
        }
    }

    fn rewrite(&mut self, tree: &mut Tree, is_tail: bool) {
        match &mut *tree.kind {
            TreeKind::DefDef(_) | TreeKind::ClassDef(..) => {}
            TreeKind::Block(statements, result) => {
                self.exits.extend(match_end(result).filter(|_| is_tail));
                statements.iter_mut().for_each(|statement| self.rewrite(statement, false));
                self.rewrite(result, is_tail);
            }
            TreeKind::If(condition, then, otherwise) => {
                self.rewrite(condition, false);
                self.rewrite(then, is_tail);
                self.rewrite(otherwise, is_tail);
            }
            TreeKind::Switch(_, arms) => arms.iter_mut().for_each(|(_, body)| self.rewrite(body, is_tail)),
            TreeKind::Try { catches, finalizer, .. } if finalizer.is_empty() => {
                catches.iter_mut().for_each(|case| self.rewrite(&mut case.body, is_tail))
            }
            TreeKind::Return { method, value } if self.assigns => self.rewrite(value, *method == self.method),
            TreeKind::Throw(_) | TreeKind::Assign(..) if self.assigns => {}
            TreeKind::Try { .. } | TreeKind::Select(..) => {}
            TreeKind::Apply(..) => self.rewrite_call(tree, is_tail),
            _ => tree.for_each_child_mut(&mut |child| self.rewrite(child, is_tail)),
        }
    }

    fn rewrite_call(&mut self, call: &mut Tree, is_tail: bool) {
        let TreeKind::Apply(function, args) = &mut *call.kind else { return };
        match function.symbol() {
            Some(label) if self.exits.contains(&label) => self.rewrite(&mut args[0], true),
            Some(operator) if is_tail && is_short_circuit(operator) => self.rewrite(&mut args[0], true),
            Some(method) if is_tail && method == self.method => {
                let Some(receiver) = self.receiver(function) else { return };
                let args = std::iter::once(receiver).chain(args.drain(..)).collect();
                *call = if self.assigns { self.assign_and_jump(args, call.span) } else { self.jump(args, call.span) };
                self.is_used = true;
            }
            _ => {}
        }
    }

    fn jump(&self, mut args: Vec<Tree>, span: Span) -> Tree {
        args.iter_mut().zip(&self.params).skip(1).for_each(|(arg, param)| *arg = conform(arg.take(), param.info()));
        Tree::jump(self.label, args, span)
    }

    /// Several new values are all computed before any is assigned.
    fn assign_and_jump(&mut self, args: Vec<Tree>, span: Span) -> Tree {
        let changes = |(param, arg): &(Sym, Tree)| match *arg.kind {
            TreeKind::This(_) => *param != self.params[0],
            TreeKind::Ident(same) => same != *param,
            _ => true,
        };
        let mut changed: Vec<_> = self.params.iter().copied().zip(args).filter(changes).collect();
        self.changes_this |= changed.first().is_some_and(|(param, _)| *param == self.params[0]);
        let mut statements = Vec::new();
        if changed.len() > 1 {
            for (param, arg) in &mut changed {
                let next = Sym::new(SymKind::Value, param.name().append("$tmp"), self.method, Flags::SYNTHETIC);
                next.with_info(param.info()).set_erased(param.erased());
                statements.push(Tree::val_def(next, std::mem::replace(arg, Tree::ident(next, span)), span));
            }
        }
        statements.extend(changed.into_iter().map(|(param, arg)| Tree::ident(param, span).assign(arg)));
        Tree::block(statements, Tree::jump(self.label, Vec::new(), span))
    }

    /// What `this` becomes in the next round, which must be of the same type.
    fn receiver(&self, function: &Tree) -> Option<Tree> {
        match function.receiver() {
            None => Some(Tree::this(self.class, function.span)),
            Some(receiver) => {
                let is_alike = receiver.ty.widen().is_same(self.class.self_type().widen());
                (is_alike || self.assigns && !matches!(*receiver.kind, TreeKind::Super { .. }))
                    .then(|| receiver.clone())
            }
        }
    }
}

/// The label of `matchEnd(x) { x }`.
fn match_end(tree: &Tree) -> Option<Sym> {
    let TreeKind::Label { sym, params, body } = &*tree.kind else { return None };
    (params.len() == 1 && (body.symbol() == Some(params[0]) || body.constant().is_some())).then_some(*sym)
}

fn is_short_circuit(method: Sym) -> bool {
    method.is_named("scala.Boolean.$amp$amp") || method.is_named("scala.Boolean.$bar$bar")
}

/// A generic method may call itself with other type arguments, which a label cannot take.
fn conform(arg: Tree, expected: Type) -> Tree {
    match expected.kind() {
        TypeKind::ByName(_) | TypeKind::Repeated(_) => {
            let own = arg.ty.widen();
            arg.ascribed(own)
        }
        _ => arg.cast(expected),
    }
}
