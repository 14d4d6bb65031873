//! Gathers a class's initializers and statements into its primary constructor.
//!
//! before: `class C(a: Int, b: Int) { val sum = a + b; def f = b }`
//! after:  `class C { val b; val sum; def f = b; def <init>(a: Int, b: Int) = { this.b = b; super.<init>(); sum = a + b } }`

mod delayed_init;
mod omission;
mod parameters;

pub(super) use delayed_init::delays_initialization;

use super::trait_init::primary_constructor;
use super::{Phase, erased};
use crate::compiler::diagnostic::Result;
use crate::compiler::name::FreshNames;
use crate::compiler::symbols::{Flags, Sym, target};
use crate::compiler::tree::{DefDef, Tree, TreeKind, Unit};
use parameters::Parameters;

pub(super) const PHASE: Phase = Phase { name: "constructors", run, leaves: classes_only_declare };

fn run(unit: &mut Unit) -> Result<()> {
    let mut gather = |tree: &mut Tree| {
        if let TreeKind::ClassDef(class, body) = &mut *tree.kind
            && let Some(parts) = Parts::take(*class, body)
        {
            *body = parts.assemble(&mut unit.fresh);
        }
    };
    unit.trees.iter_mut().for_each(|class| class.rewrite(&mut gather));
    Ok(())
}

/// `super.<init>(…)` or `this.<init>(…)`.
pub(super) fn is_constructor_call(tree: &Tree) -> bool {
    tree.calls("<init>") && tree.receiver().is_some_and(|receiver| !matches!(*receiver.kind, TreeKind::New))
}

/// A class's body, sorted by where each part goes.
struct Parts {
    class: Sym,
    primary: Tree,
    auxiliaries: Vec<Tree>,
    members: Vec<Tree>,
    /// What runs after the parents' constructors.
    statements: Vec<Tree>,
}

impl Parts {
    fn take(class: Sym, body: &mut Vec<Tree>) -> Option<Self> {
        let constructor = primary_constructor(class)?;
        let primary = body.remove(body.iter().position(|member| member.defined() == Some(constructor))?);
        let mut parts = Self { class, primary, auxiliaries: Vec::new(), members: Vec::new(), statements: Vec::new() };
        body.drain(..).for_each(|member| parts.sort(member));
        Some(parts)
    }

    fn sort(&mut self, mut member: Tree) {
        match &mut *member.kind {
            TreeKind::Empty => {}
            TreeKind::DefDef(method) if method.sym.is_constructor() => self.auxiliaries.push(member),
            TreeKind::ValDef(field, value) if !value.is_empty() => {
                let target = erased::select(erased::this(self.class, member.span), *field);
                self.statements.push(target.assign(value.take()));
                self.members.push(member);
            }
            TreeKind::DefDef(_) | TreeKind::ValDef(..) | TreeKind::ClassDef(..) => self.members.push(member),
            _ => self.statements.push(member),
        }
    }

    fn assemble(self, fresh: &mut FreshNames) -> Vec<Tree> {
        let Self { class, mut primary, auxiliaries, mut members, mut statements } = self;
        let TreeKind::DefDef(DefDef { sym, params, body }) = &mut *primary.kind else { return members };
        let parameters = Parameters { class, params: params.concat() };
        let mut needs_fence = assigns_fields_late(class, &members);
        if !delays_initialization(class) {
            statements.iter_mut().chain([&mut *body]).for_each(|statement| parameters.read_directly(statement));
            let lost_outer = omission::drop_unused(class, &mut members, auxiliaries.iter().chain(&statements));
            if lost_outer && class.is_local() && !statements.iter().chain([&*body]).any(parameters::mentions_outer) {
                sym.add_flags(Flags::IGNORES_OUTER);
            }
        } else if !statements.is_empty() {
            needs_fence |= delayed_init::unfreeze_fields(&statements);
            statements = vec![delayed_init::defer(class, statements, &mut members, fresh)];
        }
        if needs_fence && target().classes.fences_late_fields {
            let statics = erased::library_object("scala.runtime.Statics", body.span);
            statements.push(erased::call_named(statics, "releaseFence", Vec::new()));
        }
        if let TreeKind::Block(own_statements, _) = &mut *body.kind {
            own_statements.splice(0..0, parameters.stores(&members));
            own_statements.append(&mut statements);
        }
        members.into_iter().chain([primary]).chain(auxiliaries).collect()
    }
}

/// Whether a trait's setter assigns one of the class's `val`s, which then cannot be a final field.
/// The JVM itself publishes what a static initializer assigns.
fn assigns_fields_late(class: Sym, members: &[Tree]) -> bool {
    let stores_for_trait = |member: &Tree| {
        member.defined().is_some_and(|setter| setter.name().contains("$_setter_$"))
            && member.any(&mut |tree| matches!(*tree.kind, TreeKind::Assign(..)))
    };
    let captures = |mixin: &Sym| mixin.is_local() && !mixin.param_accessors().is_empty();
    !class.is_trait()
        && !class.is_static_owner()
        && (members.iter().any(stores_for_trait) || class.mixins().iter().any(captures))
}

fn classes_only_declare(tree: &Tree) -> bool {
    let only_declares = |member: &Tree| match &*member.kind {
        TreeKind::ValDef(_, value) => value.is_empty(),
        _ => member.defined().is_some(),
    };
    !matches!(&*tree.kind, TreeKind::ClassDef(_, members) if !members.iter().all(only_declares))
}
