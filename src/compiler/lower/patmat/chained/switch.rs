//! A match on constants alone becomes a switch. Cases with the same constants share an arm, where their guards are tried.
//!
//! before: `n match { case 1 if a => p; case 2 => q; case 1 if b => r; case _ => s }`
//! after:  `switch (n) { 1 => if (a) p else if (b) r else default(); 2 => q; _ => default() { s } }`

use super::{Matcher, constant_value, replace_variables, without_binders};
use crate::compiler::constant::Constant;
use crate::compiler::lower::patmat::switch_key;
use crate::compiler::name::Name;
use crate::compiler::symbols::{Builtin, Sym, target};
use crate::compiler::tree::{Case, Pattern, PatternKind, Tree, TreeKind};
use crate::compiler::types::{Primitive, Type};

pub(super) struct Arm<Key> {
    /// `None` for the default.
    pub key: Option<Key>,
    /// Indices into the cases. All but the last have guards.
    pub cases: Vec<usize>,
}

/// How the values that two cases accept are related.
#[derive(PartialEq)]
pub(super) enum Overlap {
    None,
    Partial,
    Same,
}

/// `None` if these cases cannot be a switch.
pub(super) fn arms(cases: &[Case], scrutinee: Type) -> Option<Vec<Arm<Vec<Constant>>>> {
    let is_switchable = match scrutinee.builtin()? {
        Builtin::Primitive(Primitive::Byte | Primitive::Short | Primitive::Char | Primitive::Int) => true,
        Builtin::String => target().matching.switches_on_strings,
        _ => false,
    };
    if !is_switchable || cases.len() < 2 {
        return None;
    }
    let keys = |case: &Case| match &*without_binders(&case.pattern).kind {
        PatternKind::Wildcard => Some(None),
        PatternKind::Alternatives(alternatives) => distinct_keys(alternatives).map(Some),
        _ => distinct_keys(std::slice::from_ref(&case.pattern)).map(Some),
    };
    group(cases, cases.iter().map(keys).collect::<Option<_>>()?, |earlier, later| {
        match later.iter().filter(|key| earlier.contains(key)).count() {
            0 => Overlap::None,
            common if common == earlier.len() && common == later.len() => Overlap::Same,
            _ => Overlap::Partial,
        }
    })
}

fn distinct_keys(patterns: &[Pattern]) -> Option<Vec<Constant>> {
    let mut keys = Vec::new();
    for pattern in patterns {
        let key = key(pattern)?;
        if !keys.contains(&key) {
            keys.push(key);
        }
    }
    Some(keys)
}

fn key(pattern: &Pattern) -> Option<Constant> {
    let PatternKind::Value(value) = &*without_binders(pattern).kind else { return None };
    switch_key(constant_value(value)?)
}

/// Gathers the cases that have the same key. `None` if one can never be reached, or if they overlap in any other way.
pub(super) fn group<Key>(
    cases: &[Case],
    keys: Vec<Option<Key>>,
    overlap: impl Fn(&Key, &Key) -> Overlap,
) -> Option<Vec<Arm<Key>>> {
    let guard = |index: usize| &cases[index].guard;
    let is_always_taken = |index| guard(index).is_empty() || guard(index).constant() == Some(Constant::Boolean(true));
    let mut arms: Vec<Arm<Key>> = Vec::new();
    for (index, key) in keys.into_iter().enumerate() {
        let relation = |arm: &Arm<Key>| match (&arm.key, &key) {
            (Some(earlier), Some(later)) => overlap(earlier, later),
            (Some(_), None) => Overlap::None,
            (None, Some(_)) => Overlap::Partial,
            (None, None) => Overlap::Same,
        };
        if guard(index).constant() == Some(Constant::Boolean(false)) {
            return None;
        }
        match arms.iter_mut().find(|arm| relation(arm) != Overlap::None) {
            Some(arm) if relation(arm) == Overlap::Partial || arm.cases.iter().copied().any(is_always_taken) => {
                return None;
            }
            Some(arm) => arm.cases.push(index),
            None => arms.push(Arm { key, cases: vec![index] }),
        }
    }
    Some(arms)
}

impl<Key> Arm<Key> {
    /// Whether all its guards may fail.
    pub fn can_fail(&self, cases: &[Case]) -> bool {
        self.cases.iter().all(|&index| !cases[index].guard.is_empty())
    }

    /// `if (guard) body else if … else failure`, where every variable stands for `value`.
    pub fn body(&self, cases: &mut [Case], value: Sym, failure: Tree, ty: Type) -> Tree {
        self.cases.iter().rev().fold(failure, |otherwise, &index| {
            let Case { pattern, guard, body } = &mut cases[index];
            let holders: Vec<_> = pattern.variables().into_iter().map(|variable| (variable, value)).collect();
            replace_variables(guard, &holders);
            replace_variables(body, &holders);
            if guard.is_empty() { body.take() } else { Tree::if_else(guard.take(), body.take(), otherwise, ty) }
        })
    }
}

impl Matcher {
    pub(super) fn emit_switch(
        &self,
        scrutinee: Sym,
        value: Tree,
        mut cases: Vec<Case>,
        mut arms: Vec<Arm<Vec<Constant>>>,
        default: Name,
        fallback: Tree,
    ) -> Tree {
        let mut otherwise = match arms.pop_if(|arm| arm.key.is_none()) {
            Some(arm) => arm.body(&mut cases, scrutinee, fallback, self.result),
            None => fallback,
        };
        let default = self.label(default, &[], self.result);
        if arms.iter().any(|arm| arm.can_fail(&cases)) {
            otherwise = Tree::label(default, Vec::new(), otherwise);
        }
        let keyed = arms.into_iter().map(|arm| {
            let body = arm.body(&mut cases, scrutinee, Tree::jump(default, Vec::new(), self.span), self.result);
            (arm.key.unwrap_or_default(), body)
        });
        let arms = keyed.chain([(Vec::new(), otherwise)]).collect();
        let is_narrow = value.ty.primitive().is_some_and(|primitive| primitive != Primitive::Int);
        let selector = if is_narrow { value.select_named("toInt") } else { value.ascribed(scrutinee.info().widen()) };
        Tree::new(TreeKind::Switch(selector, arms), self.result, self.span)
    }
}
