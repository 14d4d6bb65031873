//! Nests the steps of each case, and chains the cases by labels.

use rustc_hash::FxHashSet;

use super::plan::{Plan, Step, Test};
use super::{Matcher, replace_variables};
use crate::compiler::symbols::{Flags, Sym};
use crate::compiler::tree::{Case, Tree, TreeKind};
use crate::compiler::types::Type;

/// Steps, and the value of the whole if they all pass.
type Branch = (Vec<Step>, Tree);

impl Matcher {
    pub(super) fn emit_cases(&mut self, scrutinee: Tree, cases: Vec<Case>, plans: Vec<Plan>, fallback: Tree) -> Tree {
        let branches: Vec<_> = cases.into_iter().zip(plans).map(|(case, plan)| branch(case, plan)).collect();
        let can_fail = branches.last().is_none_or(|(steps, _)| !steps.is_empty());
        let variables = self.declare_shared_tests();
        let chain = self.emit_chain(vec![scrutinee], branches, can_fail.then_some(fallback), self.result);
        Tree::block(variables, chain).at(self.span)
    }

    fn emit_chain(
        &mut self,
        mut statements: Vec<Tree>,
        branches: Vec<Branch>,
        fallback: Option<Tree>,
        ty: Type,
    ) -> Tree {
        let value = self.local_named("x", ty);
        let name = self.next_name("matchEnd");
        let end = self.label(name, &[value], ty);
        value.add_flags(Flags::PARAM);
        let leave = |result: Tree| {
            let span = result.span;
            Tree::jump(end, vec![result], span)
        };
        let mut current = self.case_label(ty);
        for (steps, result) in branches {
            let next = self.case_label(ty);
            statements.push(Tree::label(current, Vec::new(), self.nest(steps, leave(result), next)));
            current = next;
        }
        statements.extend(fallback.map(|fallback| Tree::label(current, Vec::new(), leave(fallback))));
        Tree::block(statements, Tree::label(end, vec![value], Tree::ident(value, self.span)))
    }

    fn case_label(&mut self, ty: Type) -> Sym {
        let name = self.next_name("case");
        self.label(name, &[], ty)
    }

    /// Builds from the inside out, so that each step knows which locals the later ones read.
    fn nest(&mut self, steps: Vec<Step>, success: Tree, failure: Sym) -> Tree {
        let mut nest = Nest { tree: Tree::empty(), read: FxHashSet::default(), failure };
        nest.tree = nest.noting_reads(success);
        for step in steps.into_iter().rev() {
            self.wrap(&mut nest, step);
        }
        nest.tree
    }

    fn wrap(&mut self, nest: &mut Nest, step: Step) {
        match step {
            Step::Check(condition) => nest.check(condition),
            Step::Let(mut definitions) => {
                definitions.retain(|(local, _)| nest.read.contains(local));
                nest.precede(definitions.into_iter().map(|(local, value)| define(local, value)).collect());
            }
            Step::Extract(result, call) => {
                result.set_name(self.next_name("o"));
                nest.precede(vec![define(result, call)]);
            }
            Step::Alternatives(alternatives) => {
                let branches = alternatives.into_iter().map(|steps| (steps, Tree::boolean(true, self.span))).collect();
                let none = Some(Tree::boolean(false, self.span));
                nest.check(self.emit_chain(Vec::new(), branches, none, Type::boolean()));
            }
            Step::Open(test) => match self.opening_tests.flag(test.passed) {
                Some(flag) => nest.record(test, flag),
                None => test.into_steps().into_iter().rev().for_each(|step| self.wrap(nest, step)),
            },
            Step::Reopen(passed) => {
                let flag = self.opening_tests.flag(passed).expect("a shared test has a flag");
                nest.check(Tree::ident(flag, nest.tree.span));
            }
        }
    }
}

fn branch(Case { mut guard, mut body, .. }: Case, Plan { mut steps, holders, .. }: Plan) -> Branch {
    replace_variables(&mut body, &holders);
    if !guard.is_empty() {
        replace_variables(&mut guard, &holders);
        steps.push(Step::Check(guard));
    }
    (steps, body)
}

fn define(local: Sym, value: Tree) -> Tree {
    let span = value.span;
    value.change_owner(local.owner(), local);
    Tree::val_def(local, value, span)
}

/// The later steps of a case.
struct Nest {
    tree: Tree,
    read: FxHashSet<Sym>,
    failure: Sym,
}

impl Nest {
    /// Checks with nothing between them share one `if`.
    fn check(&mut self, condition: Tree) {
        let condition = self.noting_reads(condition);
        if let TreeKind::If(later, ..) = &mut *self.tree.kind {
            *later = condition.and(later.take());
        } else {
            let (ty, span) = (self.tree.ty, condition.span);
            self.tree = Tree::if_else(condition, self.tree.take(), Tree::jump(self.failure, Vec::new(), span), ty);
        }
    }

    fn precede(&mut self, statements: Vec<Tree>) {
        let statements = statements.into_iter().map(|statement| self.noting_reads(statement)).collect();
        self.tree = Tree::block(statements, self.tree.take());
    }

    fn record(&mut self, Test { condition, passed, value }: Test, flag: Sym) {
        let span = value.span;
        self.precede(vec![
            Tree::ident(flag, span).assign(Tree::boolean(true, span)),
            Tree::ident(passed, span).assign(value),
        ]);
        self.check(condition);
    }

    fn noting_reads(&mut self, tree: Tree) -> Tree {
        tree.walk(&mut |inner| match *inner.kind {
            TreeKind::Ident(sym) => _ = self.read.insert(sym),
            // A new object is passed its outer instance.
            TreeKind::New => {
                Tree::path(inner.ty.prefix(), inner.span).into_iter().for_each(|outer| _ = self.noting_reads(outer))
            }
            _ => {}
        });
        tree
    }
}
