//! Takes the shortcuts that scalac takes around its checks.
//!
//! before: `if (true) Some(List()) else None`
//! after:  `new Some(Nil)`

use super::pure_statements::is_pure_at;
use super::{Phase, trivial_yield};
use crate::compiler::constant::Constant;
use crate::compiler::diagnostic::{Diagnostic, Result};
use crate::compiler::inlining::reduce;
use crate::compiler::symbols::{Flags, Sym, known_module, target};
use crate::compiler::tree::{Tree, TreeKind, Unit};

pub(super) const PHASE: Phase = Phase { name: "refchecks", run, leaves: |_| true };

fn run(unit: &mut Unit) -> Result<()> {
    if target().members.drops_pure_statements {
        super::pure_statements::mark_classes(unit);
    }
    if target().members.skips_chosen_branch {
        unit.trees.iter_mut().for_each(shorten_from_the_top);
        return Ok(());
    }
    Tree::rewrite_owned(&mut unit.trees, &mut |tree, owner| {
        if target().members.reduces_functions && reduce::applies_literal(tree) {
            *tree = reduce::apply_literal(tree, owner)?;
            tree.rewrite(&mut reduce::fold);
        }
        if target().members.reduces_functions && applies_new_function(tree) {
            return Err(Diagnostic::unsupported(tree.span, "applying an anonymous function class where it is made"));
        }
        if target().members.objects_name_themselves_as_this {
            own_name_as_this(tree, owner);
        }
        shorten(tree);
        // scalac expands interpolations later than this, so what they concatenate is never folded.
        if target().members.folds_after_typing && !(tree.calls("$plus") && tree.ty.is_class("java.lang.String")) {
            short_circuit(tree);
            reduce::fold(tree);
            use_foreseen_value(tree, owner);
        }
        if target().members.folds_after_typing {
            call_inside_block(tree);
            name_self_as_this(tree, owner);
        }
        Ok(())
    })
}

/// `(new Function0[Int] { def apply() = 1 })()`, of which scalac leaves only the body.
fn applies_new_function(tree: &Tree) -> bool {
    let is_function =
        |class: Sym| class.is_anonymous_class() && class.parents().iter().any(|it| it.as_function().is_some());
    tree.calls("apply") && tree.receiver().is_some_and(|it| matches!(&*it.kind, TreeKind::Block(made, _) if made.first().and_then(Tree::defined).is_some_and(is_function)))
}

/// `{ val x = 1; 2 }` is `2`, and `-{ f(); 2 }` is `{ f(); -2 }`.
fn use_foreseen_value(tree: &mut Tree, owner: Sym) {
    let is_candidate = matches!(*tree.kind, TreeKind::Block(..) | TreeKind::Select(..));
    let Some(value) = is_candidate.then(|| tree.foreseen_value()).flatten().filter(|&it| it != Constant::Null) else {
        return;
    };
    let literal = Tree::literal(value, tree.span);
    match &*tree.kind {
        TreeKind::Block(statements, _) if !statements.is_empty() && is_pure_at(tree, owner) => *tree = literal,
        TreeKind::Select(operand, operator) if operator.owner().primitive().is_some() => {
            let is_idle = operand.receiver().into_iter().chain(operand.arguments()).all(|it| it.constant().is_some());
            let effects = (!is_idle || operand.arguments().is_empty()).then(|| operand.clone());
            *tree = Tree::new(TreeKind::Block(Vec::from_iter(effects), literal), tree.ty, tree.span);
        }
        _ => {}
    }
}

/// Inside an inner object, its bare name is `this`.
fn name_self_as_this(tree: &mut Tree, owner: Sym) {
    let is_around = |object: &Sym| object.is_module() && !object.is_static() && owner.is_inside(object.module_class());
    if let Some(object) = tree.symbol().filter(is_around).filter(|_| tree.selects_from_implicit_this()) {
        *tree = Tree::this(object.module_class(), tree.span);
    }
}

/// `{ f(); a }.m(b)` is `{ f(); a.m(b) }`.
fn call_inside_block(call: &mut Tree) {
    if let TreeKind::Apply(function, _) = &mut *call.kind
        && let TreeKind::Select(receiver, _) = &mut *function.kind
        && let TreeKind::Block(statements, result) = &mut *receiver.kind
        && !matches!(*result.kind, TreeKind::Function(_) | TreeKind::Label { .. })
        && !call.ty.is_method()
    {
        let statements = std::mem::take(statements);
        *receiver = result.take();
        *call = Tree::block(statements, call.take());
    }
}

/// A given that only repeats this value needs no storage of its own.
fn is_at_hand(value: &Tree, alias: Sym) -> bool {
    let is_own =
        |receiver: &Tree| matches!(*receiver.kind, TreeKind::This(class) if Some(class) == alias.enclosing_class());
    match &*value.kind {
        TreeKind::This(_) => true,
        TreeKind::Ident(sym) => sym.is_local() && sym.is_stable(),
        TreeKind::Select(receiver, sym) => {
            sym.is_stable() && is_own(receiver) && !sym.owner().module().is_some_and(Sym::is_package_object)
        }
        _ => false,
    }
}

fn own_name_as_this(tree: &mut Tree, owner: Sym) {
    if let TreeKind::Select(_, object) = *tree.kind
        && object.is_module()
        && !object.is_static()
        && tree.selects_from_implicit_this()
        && owner.is_inside(object.module_class())
        && !owner.owners().any(|it| it.is_constructor() && it.owner() == object.module_class())
    {
        *tree = Tree::this(object.module_class(), tree.span);
    }
}

/// `true && b` is `b`, and `true || b` is `true`.
fn short_circuit(tree: &mut Tree) {
    let Some(Constant::Boolean(left)) = tree.receiver().and_then(Tree::constant) else { return };
    let is_conjunction = tree.calls("$amp$amp");
    if (is_conjunction || tree.calls("$bar$bar"))
        && let TreeKind::Apply(_, args) = &mut *tree.kind
    {
        *tree = if left == is_conjunction { args.remove(0) } else { Tree::boolean(left, tree.span) };
    }
}

/// Each tree is looked at once, so `if (true) Some(1) else None` keeps its call of `apply`.
fn shorten_from_the_top(tree: &mut Tree) {
    let is_decided = matches!(&*tree.kind, TreeKind::If(condition, ..) if condition.constant().is_some());
    if is_decided {
        shorten(tree);
    }
    tree.for_each_child_mut(&mut shorten_from_the_top);
    if !is_decided || tree.is_empty_list() {
        shorten(tree);
    }
}

fn shorten(tree: &mut Tree) {
    if let Some(source) = trivial_yield::source(tree) {
        *tree = source.clone();
    }
    if tree.is_empty_list() && target().members.constructs_case_classes_directly {
        *tree = Tree::reference(known_module("scala.collection.immutable.Nil"), tree.span).with_type(tree.ty);
    }
    match &mut *tree.kind {
        TreeKind::If(condition, then, otherwise) => match condition.constant() {
            Some(Constant::Boolean(true)) => *tree = then.take(),
            Some(Constant::Boolean(false)) => *tree = otherwise.take(),
            _ => {}
        },
        TreeKind::ValDef(alias, value)
            if alias.flags().contains(Flags::GIVEN | Flags::LAZY) && is_at_hand(value, *alias) =>
        {
            if !alias.is_method() {
                alias.become_method();
            }
            alias.remove_flags(Flags::LAZY | Flags::ACCESSOR);
            *tree = Tree::def_def(*alias, value.take(), tree.span);
        }
        TreeKind::Select(_, alias) if is_skipped_alias(*alias) => {
            let object = alias.info().final_result().class().and_then(Sym::module).expect("an alias of an object");
            *tree = Tree::reference(object, tree.span);
        }
        TreeKind::Apply(function, _)
            if !function.calls("apply") || !target().members.constructs_case_classes_directly => {}
        TreeKind::Apply(function, _) => {
            if let Some(constructor) = constructor_behind(function) {
                let (ty, span) = (function.ty, function.span);
                *function = Tree::construct(ty.final_result(), constructor, span).with_type(ty);
            }
        }
        _ => {}
    }
}

fn is_skipped_alias(value: Sym) -> bool {
    target().members.skipped_aliases.contains(&value.name().as_str()) && value.owner().is_named("scala.package")
}

/// The constructor that a case class's own `apply` calls, if the caller may as well call that.
fn constructor_behind(function: &Tree) -> Option<Sym> {
    let apply = function.symbol().filter(|apply| apply.is(Flags::CASE))?;
    let companion = function.receiver().filter(|_| !matches!(*function.kind, TreeKind::Apply(..)))?;
    let is_structural = companion.any(&mut |part| part.symbol().is_some_and(|it| it.owner().is(Flags::REFINEMENT)));
    let constructor = *function.ty.final_result().class()?.constructors().first()?;
    let restriction = |sym: Sym| (sym.flags() & (Flags::PRIVATE | Flags::PROTECTED), sym.within());
    let is_as_accessible = restriction(constructor) == restriction(apply);
    let is_known = target().members.sees_companions_through_values || companion.symbol().is_none_or(Sym::is_module);
    let is_local = companion.symbol().is_some_and(|object| object.is_module() && object.is_local());
    let is_known = is_known && (!is_local || target().members.constructs_local_case_classes_directly);
    (is_as_accessible && is_known && companion.is_safe_to_inline() && !is_structural).then_some(constructor)
}
