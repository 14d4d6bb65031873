//! Fits each lambda to its interface while it is still local, for the targets that do so.
//!
//! before: `{ def $anonfun(c: Char) = …; c => $anonfun(c) }`
//! after:  `{ def $anonfun(c: Char) = …; def $anonfun$adapted(c: Object) = $anonfun(unbox(c)); c => $anonfun$adapted(c) }`
//!
//! The JVM may box a primitive result. For the rest, a specialized interface is preferred to a bridge.

use super::erasure::{converted, is_unboxing_holder};
use super::uncurry::is_lambda_body;
use super::{Phase, delambdafy, erased};
use crate::compiler::diagnostic::Result;
use crate::compiler::symbols::{Flags, Sym, SymKind, known_class, target};
use crate::compiler::tree::{Function, Tree, TreeKind, Unit};
use crate::compiler::types::{Type, TypeKind, erasure};

pub(super) const PHASE: Phase = Phase { name: "closurebridges", run, leaves: |_| true };

fn run(unit: &mut Unit) -> Result<()> {
    if target().classes.bridges_closures_early {
        unit.trees.iter_mut().for_each(|class| visit(class, None));
    }
    Ok(())
}

/// `local` is the value being defined. If a phase made it, the lambdas in it still belong to their old owner.
fn visit(tree: &mut Tree, local: Option<Sym>) {
    let inner = tree
        .defined()
        .filter(|&sym| !is_unboxing_holder(sym))
        .map_or(local, |sym| (sym.is_local() && sym.kind() == SymKind::Value).then_some(sym));
    tree.for_each_child_mut(&mut |child| visit(child, inner));
    fit(tree, local);
}

fn fit(block: &mut Tree, local: Option<Sym>) {
    let TreeKind::Block(statements, closure) = &mut *block.kind else { return };
    let Some(body) = statements.last().and_then(Tree::defined).filter(|&sym| is_lambda_body(sym)) else { return };
    let TreeKind::Function(function) = &mut *closure.kind else { return };
    let Some(sam) = function.sam.or_else(|| closure.ty.class()?.term("apply")) else { return };
    let misfit = Misfit::between(body, sam);
    if !misfit.params && !misfit.result {
        return;
    }
    // The body of a by-name argument is not an artifact, and its closure is never specialized.
    let is_function = function.sam.is_none() && body.is(Flags::ARTIFACT | Flags::ERASED);
    match delambdafy::specialized_method(body).or_else(|| misfit.procedure()).filter(|_| is_function) {
        Some(method) => (function.sam, closure.ty) = (Some(method), erased::class_type(method.owner())),
        None => statements.push(misfit.bridge(function, local.unwrap_or(body.owner()))),
    }
    block.ty = closure.ty;
}

struct Misfit {
    body: Sym,
    /// The signatures of the body and of the interface's method, with value classes marked.
    ours: Type,
    theirs: Type,
    params: bool,
    result: bool,
}

impl Misfit {
    fn between(body: Sym, sam: Sym) -> Self {
        let (ours, theirs) = (erasure::marked_signature(body), erasure::marked_signature(sam));
        let is_marked = |ty: Type| matches!(ty.kind(), TypeKind::ErasedValue { .. });
        let mut pairs = ours.params().iter().zip(theirs.params());
        let is_loose_array = |our: Type, their: Type| our == Type::object() && their.array_element().is_some();
        let params = pairs.any(|(our, their)| {
            our.ty != their.ty
                && (is_marked(our.ty) || our.ty.primitive().is_some() || is_loose_array(our.ty, their.ty))
        });
        let result = ours.result() != theirs.result() && (is_marked(ours.result()) || ours.result().is_unit());
        Self { body, ours, theirs, params, result }
    }

    /// A function from objects to `Unit` has an interface of its own.
    fn procedure(&self) -> Option<Sym> {
        let path = || format!("scala.runtime.function.JProcedure{}", self.ours.params().len());
        (!self.params && self.ours.result().is_unit()).then(|| known_class(&path()).term("applyVoid"))?
    }

    /// Defines the bridge, and makes `function` call it.
    fn bridge(&self, function: &mut Function, owner: Sym) -> Tree {
        let span = function.body.span;
        let flags = Flags::ARTIFACT | Flags::BRIDGE | Flags::ERASED;
        let bridge = Sym::new(SymKind::Method, self.body.name().append("$adapted"), owner, flags);
        let declared = if self.params { self.theirs } else { self.ours }.params();
        let result = if self.result { self.theirs } else { self.ours }.result();
        let params =
            declared.iter().map(|it| erased::value(it.sym.name(), bridge, Flags::PARAM, erasure::unmarked(it.ty)));
        let params: Vec<_> = params.collect();
        bridge.set_info(erased::signature(&params, erasure::unmarked(result)));
        bridge.set_erased(bridge.info());

        let args =
            params.iter().zip(declared).map(|(&param, declared)| erased::ident(param, span).with_type(declared.ty));
        let args = args.zip(self.ours.params()).map(|(arg, expected)| converted(arg, expected.ty)).collect();
        let call = erased::apply(erased::ident(self.body, span), args).with_type(self.ours.result());
        function.body = erased::apply(erased::ident(bridge, span), erased::idents(&function.params, span));
        erased::define(bridge, converted(call, result), span)
    }
}
