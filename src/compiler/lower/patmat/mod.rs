//! Turns pattern matching into tests and jumps.
//!
//! before: `opt match { case Some(n) => n; case _ => 0 }`
//! after:  `val x1 = opt; if (x1.isInstanceOf[Some[Int]]) leave(x1.asInstanceOf[Some[Int]].value); leave(0)`
//!
//! Neither Scala builds a decision tree: both try the cases in turn (specification, section 8.4), and then save some
//! work. They do it differently enough to need a strategy each, [`chained`] and [`merged`].

mod chained;
mod merged;
mod parts;
mod type_tests;

pub(super) use merged::own_type;

use super::Phase;
use crate::compiler::constant::Constant;
use crate::compiler::diagnostic::Result;
use crate::compiler::symbols::{Flags, Sym, SymKind, known_class};
use crate::compiler::target::MatchStrategy;
use crate::compiler::tree::{Case, Match, Pattern, PatternKind, Tree, TreeKind, Unit};
use crate::compiler::types::{Type, TypeKind};

/// The phase has two places in the list, and each target uses one.
pub(super) const EARLY_PHASE: Phase = Phase {
    name: "patmat",
    run: |unit| if unit.target.matching.expands_matches_late { Ok(()) } else { run(unit) },
    leaves: |_| true,
};

pub(super) const LATE_PHASE: Phase = Phase {
    name: "patmat",
    run: |unit| if unit.target.matching.expands_matches_late { run(unit) } else { Ok(()) },
    leaves: |tree| !matches!(*tree.kind, TreeKind::Match(_)),
};

const FALLBACK: &str = "defaultCase$";

/// A last case that stands in for the `MatchError`: it is dropped if the author's own last case takes everything.
pub(super) fn fallback_case(body: Tree, owner: Sym) -> Case {
    let marker = Sym::new(SymKind::Value, FALLBACK, owner, Flags::SYNTHETIC).with_info(Type::any());
    let pattern = |kind| Pattern::new(kind, Type::any(), body.span);
    Case { pattern: pattern(PatternKind::Bind(marker, pattern(PatternKind::Wildcard))), guard: Tree::empty(), body }
}

pub(super) fn takes_everything(case: &Case) -> bool {
    case.guard.is_empty() && matches!(*without_binders(&case.pattern).kind, PatternKind::Wildcard)
}

fn is_fallback(case: &Case) -> bool {
    matches!(*case.pattern.kind, PatternKind::Bind(sym, _) if sym.name() == FALLBACK)
}

fn take_fallback(cases: &mut Vec<Case>) -> Option<Tree> {
    cases.pop_if(|last| is_fallback(last)).map(|case| case.body)
}

fn run(unit: &mut Unit) -> Result<()> {
    let Unit { trees, fresh, target, .. } = unit;
    Tree::rewrite_owned(trees, &mut |tree, owner| {
        let (ty, span) = (tree.ty.without_constant(), tree.span);
        let chained = || chained::Matcher::new(owner, ty, span);
        let mut merged = merged::Matcher { owner, result: ty, span, fresh, unknowns: Vec::new() };
        match (&mut *tree.kind, target.matching.strategy) {
            (TreeKind::Match(Match { selector, cases, is_unchecked }), strategy) => {
                let (selector, cases) = (selector.take(), std::mem::take(cases));
                *tree = match strategy {
                    MatchStrategy::Chained => {
                        cases.iter().try_for_each(|case| chained::check_supported(&case.pattern))?;
                        chained().translate(selector, cases, *is_unchecked)
                    }
                    MatchStrategy::Merged => {
                        merged::check_supported(&selector, &cases)?;
                        merged.result = merged::result_type(ty, &cases, span);
                        merged.translate(selector, cases)
                    }
                };
            }
            (TreeKind::Try { catches, .. }, MatchStrategy::Chained) => chained().translate_catches(catches),
            (TreeKind::Try { catches, .. }, MatchStrategy::Merged) => merged.translate_catches(catches),
            (TreeKind::TypeApply(..), _) => type_tests::expand_singleton_test(tree),
            _ => {}
        }
        Ok(())
    })
}

fn match_error(value: Tree) -> Tree {
    let class = known_class("scala.MatchError");
    Tree::construct(class.own_type(), class.constructors()[0], value.span).apply(vec![value]).throw()
}

/// The value of a literal, or of a path that has a literal's type.
fn constant_value(tree: &Tree) -> Option<Constant> {
    match (tree.ty.kind(), &*tree.kind) {
        (TypeKind::Constant(value), _) => Some(value),
        (_, TreeKind::Typed(inner)) if tree.ty.is_null() => inner.constant(),
        _ => tree.constant().filter(|&value| value != Constant::Unit),
    }
}

/// A constant as a switch holds it, if it can.
fn switch_key(constant: Constant) -> Option<Constant> {
    match constant {
        Constant::Byte(number) => Some(Constant::Int(number.into())),
        Constant::Short(number) => Some(Constant::Int(number.into())),
        Constant::Char(number) => Some(Constant::Int(number.into())),
        Constant::Int(_) | Constant::String(_) | Constant::Null => Some(constant),
        _ => None,
    }
}

/// What is left of a pattern without its `x @`.
fn without_binders(pattern: &Pattern) -> &Pattern {
    match &*pattern.kind {
        PatternKind::Bind(_, inner) => without_binders(inner),
        _ => pattern,
    }
}
