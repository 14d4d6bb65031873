//! Checks the tree between phases, so that a broken one names the phase that broke it.

use rustc_hash::FxHashSet;

use super::Phase;
use super::trait_init::is_initializer;
use crate::compiler::diagnostic::{Diagnostic, Result};
use crate::compiler::symbols::Sym;
use crate::compiler::tree::{Case, Match, Pattern, PatternKind, Tree, TreeKind, Unit};

/// `done` ends with the phase that has just run.
pub(super) fn unit(unit: &Unit, done: &[Phase]) -> Result<()> {
    let mut checker = Checker { done, visible: FxHashSet::default(), outcome: Ok(()) };
    unit.trees.iter().for_each(|tree| checker.visit(tree));
    checker.outcome
}

struct Checker<'a> {
    done: &'a [Phase],
    /// The locals, parameters and labels that the present tree may mention.
    visible: FxHashSet<Sym>,
    outcome: Result<()>,
}

impl Checker<'_> {
    fn visit(&mut self, tree: &Tree) {
        if let (Ok(()), Some(problem), Some(last)) = (&self.outcome, self.problem(tree), self.done.last()) {
            self.outcome = Err(Diagnostic::bug(tree.span, format!("after the phase {}, {problem}", last.name)));
        }
        let mut bound = bound_by(tree);
        bound.retain(|&sym| self.visible.insert(sym));
        tree.for_each_child(&mut |child| self.visit(child));
        bound.iter().for_each(|sym| _ = self.visible.remove(sym));
    }

    fn problem(&self, tree: &Tree) -> Option<String> {
        if let Some(phase) = self.done.iter().find(|phase| !(phase.leaves)(tree)) {
            return Some(format!("there is a tree that the phase {} rules out", phase.name));
        }
        match &*tree.kind {
            TreeKind::Ident(sym) if sym.is_local() && !self.visible.contains(sym) => {
                Some(format!("nothing in scope defines {}", sym.name()))
            }
            TreeKind::ClassDef(class, body) => {
                let mut members = body.iter().filter_map(Tree::defined);
                let stray = members.find(|member| member.is_term() && member.owner() != *class)?;
                Some(format!("{} does not own its member {}", class.name(), stray.name()))
            }
            _ => None,
        }
    }
}

fn bound_by(tree: &Tree) -> Vec<Sym> {
    let mut bound = Vec::new();
    match &*tree.kind {
        TreeKind::Block(statements, _) => {
            let defined = statements.iter().filter_map(Tree::defined);
            bound.extend(defined.flat_map(|sym| [Some(sym), sym.module()]).flatten());
        }
        TreeKind::DefDef(method) => {
            bound.extend(method.params.iter().flatten());
            bound.extend(labels(&method.body));
        }
        // Statements will become part of the constructor, and may already use its parameters.
        TreeKind::ClassDef(_, body) => {
            bound.extend(body.iter().find_map(constructor_params).into_iter().flatten().flatten());
            bound.extend(body.iter().filter(|member| !matches!(*member.kind, TreeKind::DefDef(_))).flat_map(labels));
        }
        TreeKind::Function(function) => bound.extend(&function.params),
        TreeKind::Label { params, .. } => bound.extend(params),
        TreeKind::Match(Match { cases, .. }) | TreeKind::Try { catches: cases, .. } => {
            cases.iter().for_each(|Case { pattern, .. }| pattern_symbols(pattern, &mut bound));
        }
        _ => {}
    }
    bound
}

fn constructor_params(member: &Tree) -> Option<&[Vec<Sym>]> {
    match &*member.kind {
        TreeKind::DefDef(method) if is_initializer(method.sym) => Some(&method.params),
        _ => None,
    }
}

/// A jump may go forward, or into another branch.
fn labels(body: &Tree) -> Vec<Sym> {
    let mut labels = Vec::new();
    body.walk(&mut |tree| {
        if let TreeKind::Label { sym, .. } = *tree.kind {
            labels.push(sym);
        }
    });
    labels
}

fn pattern_symbols(pattern: &Pattern, bound: &mut Vec<Sym>) {
    if let PatternKind::Bind(sym, _) | PatternKind::Extractor { scrutinee: sym, .. } = *pattern.kind {
        bound.push(sym);
    }
    pattern.subpatterns().iter().for_each(|inner| pattern_symbols(inner, bound));
}
