//! Expands the three standard interpolators.
//!
//! before: `s"n = $n\n"`, `f"$pi%.2f"`
//! after:  `"n = " + n + "\n"`, `new StringOps("%.2f").format(pi)`

mod by_hand;
mod format;
mod specifier;

use super::Phase;
use crate::compiler::Span;
use crate::compiler::constant::Constant;
use crate::compiler::diagnostic::{Diagnostic, Result};
use crate::compiler::name::FreshNames;
use crate::compiler::symbols::{Flags, Sym, target};
use crate::compiler::syntax::literals::{Escapes, string};
use crate::compiler::tree::{Tree, TreeKind, Unit};
use crate::compiler::types::Type;
use crate::text::Text;

pub(super) const PHASE: Phase = Phase { name: "interpolators", run, leaves: |_| true };

fn run(unit: &mut Unit) -> Result<()> {
    let Unit { trees, fresh, .. } = unit;
    Tree::rewrite_owned(trees, &mut |tree, owner| {
        if target().matching.interpolations_are_constants {
            fold_concatenation(tree);
        }
        expand(tree, owner, fresh)
    })
}

/// The texts of an interpolated string, and the values between them.
struct Interpolation {
    texts: Vec<Text>,
    values: Vec<Tree>,
    span: Span,
}

fn expand(tree: &mut Tree, owner: Sym, fresh: &mut FreshNames) -> Result<()> {
    let span = tree.span;
    let TreeKind::Apply(function, values) = &mut *tree.kind else { return Ok(()) };
    let Some(method) = function.symbol().filter(|&method| is_standard_interpolator(method)) else { return Ok(()) };
    let is_macro = method.is(Flags::MACRO) || target().matching.formats_always;
    let Some(texts) = literal_texts(function, values) else {
        if target().matching.formats_always && method.name() != "f" {
            *tree = by_hand::call(function, std::mem::take(values), owner, fresh);
            return Ok(());
        }
        let call = Diagnostic::unsupported(span, format!("calling `StringContext.{}` by hand", method.name()));
        return if is_macro { Err(call) } else { Ok(()) };
    };
    if !is_macro && method.name() == "s" && texts.iter().any(|text| has_octal_escape(text)) {
        return Ok(());
    }
    let texts = match texts.iter().map(|text| string(text, escapes(method), &target().syntax, span)).collect() {
        Ok(texts) => texts,
        Err(invalid) if is_macro => return Err(invalid),
        // An ordinary method finds the invalid escape when it runs.
        Err(_) => return Ok(()),
    };
    let interpolation = Interpolation { texts, values: std::mem::take(values), span };
    *tree = if method.name() == "f" { interpolation.format(owner, fresh)? } else { interpolation.concatenate() };
    Ok(())
}

fn is_standard_interpolator(method: Sym) -> bool {
    matches!(method.name().as_str(), "s" | "raw" | "f") && method.owner().is_named("scala.StringContext")
}

/// The arguments of the `StringContext(…)` that `function` is selected from.
fn literal_texts(function: &Tree, values: &[Tree]) -> Option<Vec<Text>> {
    let context = function.receiver()?;
    let TreeKind::Apply(_, texts) = &*context.kind else { return None };
    let is_spread = values.iter().any(|value| matches!(*value.kind, TreeKind::Splat(_)));
    let has_effect = target().matching.formats_always && !context.receiver().is_some_and(Tree::is_path);
    let is_plain =
        context.symbol()?.is_named("scala.StringContext.apply") && texts.len() == values.len() + 1 && !is_spread;
    texts.iter().map(string_constant).collect::<Option<_>>().filter(|_| is_plain && !has_effect)
}

fn escapes(interpolator: Sym) -> Escapes {
    match interpolator.name().as_str() {
        "raw" if target().matching.raw_reads_unicode => Escapes::Unicode,
        "raw" => Escapes::None,
        _ => Escapes::All,
    }
}

/// scalac leaves these to the library, which accepts them.
fn has_octal_escape(text: &str) -> bool {
    let is_octal = |escaped: &str| escaped.starts_with(|letter: char| letter.is_digit(8));
    text.split("\\\\").any(|piece| piece.split('\\').skip(1).any(is_octal))
}

impl Interpolation {
    fn concatenate(self) -> Tree {
        let is_constant = target().matching.interpolations_are_constants
            && self.values.iter().all(|value| string_constant(value).is_some());
        let mut sum = Tree::string(&self.texts[0], self.span);
        if !target().matching.interpolations_are_constants {
            sum.ty = Type::string();
        }
        for (value, text) in self.values.into_iter().zip(&self.texts[1..]) {
            for operand in std::iter::once(value).chain((!text.is_empty()).then(|| Tree::string(text, self.span))) {
                sum = sum.call("$plus", vec![operand]);
                if is_constant {
                    fold_concatenation(&mut sum);
                }
            }
        }
        sum
    }
}

/// `s"a" + "b"` is a constant, which the typer could not yet see.
fn fold_concatenation(tree: &mut Tree) {
    if let TreeKind::Apply(function, args) = &*tree.kind
        && let [right] = &args[..]
        && let Some(right) = string_constant(right)
        && let Some(left) = function.receiver().and_then(string_constant)
        && function.calls("$plus")
    {
        *tree = Tree::string(&format!("{left}{right}"), tree.span);
    }
}

fn string_constant(tree: &Tree) -> Option<Text> {
    match tree.constant()? {
        Constant::String(text) => Some(text),
        _ => None,
    }
}
