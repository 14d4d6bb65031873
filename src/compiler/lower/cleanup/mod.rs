//! Rewrites what the JVM cannot do directly, and what it can do more cheaply.

mod array_literals;
mod list_literals;
mod string_switch;
mod structural;

use super::{Phase, erased};
use crate::compiler::constant::Constant;
use crate::compiler::diagnostic::Result;
use crate::compiler::name::FreshNames;
use crate::compiler::symbols::{Sym, target};
use crate::compiler::tree::{Bootstrap, Dynamic, Tree, TreeKind, Unit};
use crate::compiler::types::erasure;

pub(super) const PHASE: Phase = Phase { name: "cleanup", run, leaves: |tree| !string_switch::is_on_strings(tree) };

const NIL: &str = "scala.collection.immutable.Nil";

fn run(unit: &mut Unit) -> Result<()> {
    for class in &mut unit.trees {
        let TreeKind::ClassDef(class, members) = &mut *class.kind else { continue };
        let mut added = Vec::new();
        for member in members.iter_mut() {
            let Some(method) = member.defined() else { continue };
            let list_budget = list_literals::BUDGET;
            Cleanup { class: *class, method, fresh: &mut unit.fresh, added: &mut added, list_budget }.visit(member)?;
        }
        members.splice(0..0, added);
    }
    Ok(())
}

struct Cleanup<'a> {
    class: Sym,
    method: Sym,
    fresh: &'a mut FreshNames,
    /// New members of the class.
    added: &'a mut Vec<Tree>,
    list_budget: usize,
}

impl Cleanup<'_> {
    fn visit(&mut self, tree: &mut Tree) -> Result<()> {
        let budget = self.list_budget;
        match list_literals::expand(tree, budget) {
            Some(length) => self.list_budget = budget.saturating_sub(length),
            None => self.rewrite(tree)?,
        }
        self.visit_children(tree)?;
        self.list_budget = budget;
        Ok(())
    }

    fn visit_children(&mut self, tree: &mut Tree) -> Result<()> {
        tree.try_each_child_mut(&mut |child| self.visit(child))
    }

    fn rewrite(&mut self, tree: &mut Tree) -> Result<()> {
        if structural::is_call(tree) {
            *tree = self.reflective_call(tree.take())?;
        } else if string_switch::is_on_strings(tree) {
            *tree = self.switch_on_hash(tree.take());
        } else if let Some(cheaper) = self.array_literal(tree).or_else(|| self.shortcut(tree)) {
            *tree = cheaper;
        }
        Ok(())
    }

    fn shortcut(&self, call: &Tree) -> Option<Tree> {
        let cheaper = || self.symbol_literal(call).or_else(|| without_box(call)).or_else(|| without_conversion(call));
        target().classes.has_call_shortcuts.then(cheaper)?.or_else(|| list_literals::empty_sequence(call))
    }

    /// `Symbol("x")` is looked up once, except in a trait.
    fn symbol_literal(&self, tree: &Tree) -> Option<Tree> {
        let TreeKind::Apply(function, args) = &*tree.kind else { return None };
        let Constant::String(name) = args.first()?.constant()? else { return None };
        let is_factory = function.calls("apply") && is_object(function.receiver()?, &["scala.Symbol"]);
        let dynamic = Dynamic { bootstrap: Bootstrap::Symbol(name), args: Vec::new() };
        (is_factory && !self.class.is_trait()).then(|| Tree::new(TreeKind::Dynamic(dynamic), tree.ty, tree.span))
    }
}

/// `Int.box(n).toString()` is `Integer.toString(n)`, and likewise `hashCode`.
fn without_box(tree: &Tree) -> Option<Tree> {
    let TreeKind::Apply(function, args) = &*tree.kind else { return None };
    let TreeKind::Select(receiver, method) = &*function.kind else { return None };
    let TreeKind::Apply(boxing, operand) = &*receiver.kind else { return None };
    if !args.is_empty() || !matches!(method.name().as_str(), "toString" | "hashCode") || !boxing.calls("box") {
        return None;
    }
    let primitive = boxing.symbol()?.owner().companion()?.primitive()?;
    let statics = erasure::box_class(primitive).class()?.companion_module()?;
    Some(erased::call_named(erased::ident(statics, tree.span), &method.name(), operand.clone()))
}

/// `int2Integer(n).longValue()` is `n.toLong`, and `double2Double(d).isNaN()` is `Double.isNaN(d)`.
fn without_conversion(tree: &Tree) -> Option<Tree> {
    let (conversion, method) = (tree.receiver()?, tree.symbol()?.name());
    let ([], &[operand]) = (&tree.arguments()[..], &conversion.arguments()[..]) else { return None };
    let box_class = conversion.ty.class()?;
    let is_number = matches!(
        conversion.symbol()?.name().as_str(),
        "byte2Byte" | "short2Short" | "int2Integer" | "long2Long" | "float2Float" | "double2Double"
    );
    if !is_number || !is_object(conversion.receiver()?, &["scala.Predef"]) {
        return None;
    }
    let converted = match method.as_str() {
        "isNaN" | "isInfinite" => {
            return Some(erased::call_named(
                erased::ident(box_class.companion_module()?, tree.span),
                &method,
                vec![operand.clone()],
            ));
        }
        "byteValue" => "toByte",
        "shortValue" => "toShort",
        "intValue" => "toInt",
        "longValue" => "toLong",
        "floatValue" => "toFloat",
        "doubleValue" => "toDouble",
        _ => return None,
    };
    Some(erased::call_named(operand.clone(), converted, Vec::new()))
}

/// Whether the tree is a plain reference to one of these objects, or to a `val` that stands for it.
fn is_object(tree: &Tree, paths: &[&str]) -> bool {
    tree.symbol().is_some_and(|sym| paths.iter().any(|path| sym.is_named(path))) && tree.is_safe_to_inline()
}

/// Repeated arguments are by now `Nil`, or an array that is wrapped as a sequence.
fn repeated_items(tree: &Tree) -> Option<&[Tree]> {
    if is_object(tree, &[NIL]) { Some(&[]) } else { array_items(wrapped_array(tree)?) }
}

fn wrapped_array(tree: &Tree) -> Option<&Tree> {
    let TreeKind::Apply(wrap, args) = &*tree.kind else { return None };
    let is_wrapper = |sym: Sym| sym.span().is_none() && sym.name().contains("rap") && sym.name().ends_with("Array");
    args.first().filter(|array| wrap.symbol().is_some_and(is_wrapper) && array_items(array).is_some())
}

fn array_items(array: &Tree) -> Option<&[Tree]> {
    match &*erased::without_casts(array).kind {
        TreeKind::ArrayValue { items, .. } => Some(items),
        _ => None,
    }
}
