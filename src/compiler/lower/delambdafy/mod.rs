//! Turns each function literal into an `invokedynamic` call that points at a static method.
//!
//! before: `def f = (s: String) => this.$anonfun$f$1(s); private def $anonfun$f$1(s: String): Int = s.length + n`
//! after:  `def f = <lambda of $anonfun$f$1$adapted>(this); static def $anonfun$f$1($this: C, s: String): Int = …`
//!
//! Other lifted methods become static too, if they have no use for `this`.

mod boxing_bridge;
mod interface;
mod uses_this;

pub(super) use interface::specialized_method;
use rustc_hash::FxHashSet;

use super::uncurry::is_lambda_body;
use super::{Phase, erased};
use crate::compiler::diagnostic::{Diagnostic, Result};
use crate::compiler::symbols::{Flags, Sym, target};
use crate::compiler::target::Lifting;
use crate::compiler::tree::{Bootstrap, DefDef, Dynamic, Function, Lambda, Tree, TreeKind, Unit};
use crate::compiler::types::{Param, Type};

pub(super) const PHASE: Phase =
    Phase { name: "delambdafy", run, leaves: |tree| !matches!(*tree.kind, TreeKind::Function(_)) };

fn run(unit: &mut Unit) -> Result<()> {
    // Otherwise lifting has already made static what can be.
    let makes_static = target().classes.lifting == Lifting::BeforeConstructors;
    let need_this = if makes_static { uses_this::lifted_methods_that_do(&unit.trees) } else { FxHashSet::default() };
    super::for_each_class(unit, &mut |_, members| {
        if makes_static {
            members.iter_mut().for_each(|member| make_static(member, &need_this));
        }
        let mut closures = Closures { need_this: &need_this, bridges: Vec::new() };
        for member in members.iter_mut() {
            closures.visit(member)?;
            read_this_from_parameter(member);
        }
        members.append(&mut closures.bridges);
        Ok(())
    })
}

/// The call of its body's method, which is all that a function literal does.
fn body_call(function: &Function) -> Option<&Tree> {
    let mut found = None;
    function.body.walk(&mut |tree| {
        let is_lifted =
            matches!(*tree.kind, TreeKind::Apply(..)) && tree.symbol().is_some_and(|it| it.is(Flags::LIFTED));
        found = found.or(is_lifted.then_some(tree));
    });
    found
}

/// The outer instance in a call of a constructor that ignores it.
fn has_needless_outer(call: &Tree) -> bool {
    let TreeKind::Apply(constructor, args) = &*call.kind else { return false };
    constructor.symbol().is_some_and(|sym| sym.is(Flags::IGNORES_OUTER))
        && args.first().is_some_and(Tree::is_safe_to_inline)
}

fn make_static(member: &mut Tree, need_this: &FxHashSet<Sym>) {
    let TreeKind::DefDef(DefDef { sym, params, .. }) = &mut *member.kind else { return };
    if is_lambda_body(*sym) {
        sym.add_flags(Flags::STATIC);
        sym.remove_flags(Flags::PRIVATE | Flags::THIS_ONLY);
        if need_this.contains(sym) {
            params[0].insert(0, erased::value("$this", *sym, Flags::PARAM, erased::class_type(sym.owner())));
            let this = Param { sym: params[0][0], ty: params[0][0].erased() };
            sym.set_erased(Type::method_with(&[&[this], sym.erased().params()].concat(), sym.erased().result()));
        }
    } else if uses_this::may_be_static(*sym) && !need_this.contains(sym) {
        sym.add_flags(Flags::STATIC);
    }
}

fn read_this_from_parameter(member: &mut Tree) {
    let TreeKind::DefDef(DefDef { sym, params, body }) = &mut *member.kind else { return };
    let first = params.iter().flatten().next();
    let Some(&this) = first.filter(|param| is_lambda_body(*sym) && param.name() == "$this") else { return };
    body.rewrite(&mut |tree| {
        if matches!(*tree.kind, TreeKind::This(class) if class == sym.owner()) {
            *tree = erased::ident(this, tree.span);
        }
    });
}

struct Closures<'a> {
    need_this: &'a FxHashSet<Sym>,
    bridges: Vec<Tree>,
}

impl Closures<'_> {
    fn visit(&mut self, tree: &mut Tree) -> Result<()> {
        let (ty, span, drops_outer) = (tree.ty, tree.span, has_needless_outer(tree));
        match &mut *tree.kind {
            TreeKind::Function(function) => {
                let closure =
                    self.closure(function, ty).ok_or_else(|| Diagnostic::bug(span, "a lambda has no body"))?;
                *tree = closure.at(span);
            }
            TreeKind::Apply(_, args) if drops_outer => args[0] = Tree::null(span),
            _ => {}
        }
        tree.try_each_child_mut(&mut |child| self.visit(child))
    }

    fn closure(&mut self, function: &Function, ty: Type) -> Option<Tree> {
        let TreeKind::Apply(callee, args) = &*body_call(function)?.kind else { return None };
        let (body, arity, span) = (callee.symbol()?, function.params.len(), function.body.span);
        let receiver = callee.receiver().filter(|_| !body.is(Flags::STATIC) || self.need_this.contains(&body));
        let captured: Vec<_> = receiver.into_iter().chain(&args[..args.len() - arity]).cloned().collect();

        let interface = interface::Interface::of(function, ty, body)?;
        let is_fitted = target().classes.bridges_closures_early;
        let bridge = if is_fitted { None } else { boxing_bridge::if_needed(body, interface.sam, span) };
        let implementation = bridge.as_ref().and_then(Tree::defined).unwrap_or(body);
        self.bridges.extend(bridge);

        let instantiated = interface.instantiated(implementation.erased(), arity);
        let lambda = Lambda {
            sam: interface.sam,
            target: implementation,
            instantiated,
            is_serializable: interface.is_serializable(),
            markers: target().classes.marks_lambdas.then(|| interface.markers()),
            bridges: interface.other_signatures(instantiated),
        };
        let dynamic = Dynamic { bootstrap: Bootstrap::Lambda(Box::new(lambda)), args: captured };
        Some(Tree::new(TreeKind::Dynamic(dynamic), erased::class_type(interface.class), span))
    }
}
