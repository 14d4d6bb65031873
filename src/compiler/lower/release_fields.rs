//! Lets go of what only a lazy val's initializer needs, once it has run.
//!
//! before: `class C(text: String) { lazy val size = text.length }`
//! after:  `def size$lzycompute() = { synchronized { … text.length … }; text = null; size }`

use rustc_hash::FxHashMap;

use super::privacy::field_named;
use super::{Phase, erased};
use crate::compiler::diagnostic::Result;
use crate::compiler::symbols::{Flags, Sym, target};
use crate::compiler::target::Release;
use crate::compiler::tree::{DefDef, Tree, TreeKind, Unit};
use crate::compiler::types::TypeKind;

pub(super) const EARLY_PHASE: Phase =
    Phase { name: "earlyreleasefields", run: |unit| run_if(Release::UsedByOneInitializer, unit), leaves: |_| true };

pub(super) const PHASE: Phase =
    Phase { name: "releasefields", run: |unit| run_if(Release::ReadOnce, unit), leaves: |_| true };

fn run_if(rule: Release, unit: &mut Unit) -> Result<()> {
    if rule != target().classes.release {
        return Ok(());
    }
    super::for_each_class(unit, &mut |class, members| {
        if members.iter().filter_map(Tree::defined).any(computes_lazy_val) {
            let mut uses = Uses { class, rule, sole_user: FxHashMap::default() };
            members.iter().for_each(|member| uses.record(member, None));
            let releasable = uses.into_fields();
            members.iter_mut().for_each(|member| release_in(member, &releasable));
        }
        Ok(())
    })
}

/// A transient one is computed again after serialization.
fn computes_lazy_val(method: Sym) -> bool {
    if is_thread_unsafe(method) {
        return method.annotation("scala.transient").is_none();
    }
    let name = method.name();
    let field = name.strip_suffix("$lzycompute").map_or_else(|| name.replace("$lzyINIT", "$lzy"), str::to_owned);
    let field = field_named(method.owner(), field.into()).filter(|field| field.is(Flags::LAZY) && field.name() != name);
    field.is_some_and(|field| field.annotation("scala.transient").is_none())
}

fn is_thread_unsafe(getter: Sym) -> bool {
    getter.is(Flags::LAZY) && getter.is_method() && getter.annotation("scala.annotation.threadUnsafe").is_some()
}

struct Uses {
    class: Sym,
    rule: Release,
    /// `None` for a field or a getter that has another use.
    sole_user: FxHashMap<Sym, Option<Sym>>,
}

impl Uses {
    fn record(&mut self, tree: &Tree, mut user: Option<Sym>) {
        match (&*tree.kind, self.rule) {
            (TreeKind::Assign(_, value), Release::ReadOnce) => return self.record(value, user),
            (TreeKind::DefDef(method), _) => user = Some(method.sym),
            (TreeKind::ValDef(..) | TreeKind::ClassDef(..), Release::UsedByOneInitializer) => user = None,
            (&TreeKind::Select(_, member), _) => self.note(member, user),
            _ => {}
        }
        tree.for_each_child(&mut |child| self.record(child, user));
    }

    fn note(&mut self, member: Sym, user: Option<Sym>) {
        let is_own_getter = user.is_some_and(|user| user.is_getter() && user.name() == member.name());
        if member.owner() == self.class && is_releasable(member) && !is_own_getter && self.may_be_null(member) {
            let may_repeat = self.rule == Release::UsedByOneInitializer;
            let again = |sole: &mut Option<Sym>| *sole = sole.filter(|_| may_repeat && *sole == user);
            self.sole_user.entry(member).and_modify(again).or_insert(user);
        }
    }

    /// The earlier rule sees Scala's types, and leaves an abstract type or a value class alone.
    fn may_be_null(&self, member: Sym) -> bool {
        let ty = member.info().final_result();
        let is_reference =
            matches!(ty.kind(), TypeKind::ByName(_)) || ty.class().is_some_and(|class| !class.is_value_class());
        self.rule == Release::ReadOnce || is_reference
    }

    /// Each field with its one user, in the order of definition.
    fn into_fields(self) -> Vec<(Sym, Sym)> {
        let field_and_user = |(used, user): (Sym, Option<Sym>)| Some((field_named(self.class, used.name())?, user?));
        let mut fields: Vec<_> = self.sole_user.into_iter().filter_map(field_and_user).collect();
        let order = self.class.decls();
        fields.sort_by_key(|(field, _)| order.iter().position(|member| member == field));
        fields
    }
}

fn is_releasable(member: Sym) -> bool {
    member.is(Flags::PRIVATE)
        && !member.is(Flags::LAZY | Flags::STATIC | Flags::ARTIFACT)
        && (!member.is_method() || member.is_getter())
        && member.erased().final_result().primitive().is_none()
}

fn release_in(member: &mut Tree, releasable: &[(Sym, Sym)]) {
    let TreeKind::DefDef(DefDef { sym, body, .. }) = &mut *member.kind else { return };
    let span = body.span;
    for &(field, _) in releasable.iter().filter(|(_, user)| user == sym && computes_lazy_val(*user)) {
        field.add_flags(Flags::MUTABLE);
        let release = erased::select(erased::this(field.owner(), span), field).assign(Tree::null(span));
        let computation = if is_thread_unsafe(*sym) { guarded(body) } else { Some(&mut *body) };
        computation.and_then(after_computing).into_iter().for_each(|statements| statements.push(release.clone()));
    }
}

/// The statements that compute the value: under a lock, or in a `try` inside a loop.
fn after_computing(body: &mut Tree) -> Option<&mut Vec<Tree>> {
    if !matches!(*body.kind, TreeKind::Block(..)) {
        return after_computing(attempted(body)?);
    }
    if let TreeKind::Block(statements, _) = &mut *body.kind { Some(statements) } else { None }
}

/// The `a` of `{ if (c) a; b }`.
fn guarded(body: &mut Tree) -> Option<&mut Tree> {
    let TreeKind::Block(statements, _) = &mut *body.kind else { return None };
    if let TreeKind::If(_, then, _) = &mut *statements.first_mut()?.kind { Some(then) } else { None }
}

/// The body of the first `try`.
fn attempted(tree: &mut Tree) -> Option<&mut Tree> {
    let is_try = matches!(*tree.kind, TreeKind::Try { .. });
    let mut found = None;
    tree.for_each_child_mut(&mut |child| {
        if found.is_none() {
            found = if is_try { Some(child) } else { attempted(child) };
        }
    });
    found
}
