//! Scala 2's strategy: each case is a label, which jumps to the next one when a test fails.
//!
//! before: `opt match { case Some(n) if n > 0 => n; case _ => 0 }`
//! after:
//! ```scala
//! val x1 = opt
//! case5() {
//!   if (x1.isInstanceOf[Some[Int]]) {
//!     val x2 = x1.asInstanceOf[Some[Int]]
//!     val n = x2.value
//!     if (n > 0) matchEnd4(n) else case6()
//!   } else case6()
//! }
//! case6() { matchEnd4(0) }
//! matchEnd4(x: Int) { x }
//! ```
//!
//! There is no decision tree: as in scalac, the cases are tried in turn (specification, section 8.4). [`plan`] flattens
//! each pattern into steps, and [`emit`] nests them. Two things are optimised: cases that begin with the same test
//! make it once ([`sharing`]), and a match on constants becomes a [`switch`].

mod catches;
mod emit;
mod extractors;
mod plan;
mod sharing;
mod switch;
mod type_tests;

pub(super) use extractors::check_supported;

use super::{constant_value, match_error, take_fallback, without_binders};
use crate::compiler::Span;
use crate::compiler::name::Name;
use crate::compiler::symbols::{Flags, Sym, SymKind, target};
use crate::compiler::target::Matching;
use crate::compiler::tree::{Case, Tree, TreeKind};
use crate::compiler::types::{Type, TypeKind, Types};
use plan::{Plan, Subject};
use sharing::OpeningTests;

/// The translation of one match.
pub(super) struct Matcher {
    rules: &'static Matching,
    owner: Sym,
    result: Type,
    span: Span,
    /// One count numbers all that a match invents. A captured name reaches the class file.
    count: u32,
    /// Locals that get their numbers once every case is planned.
    unnumbered: Vec<Sym>,
    opening_tests: OpeningTests,
}

impl Matcher {
    pub fn new(owner: Sym, result: Type, span: Span) -> Self {
        let rules = &target().matching;
        Self { rules, owner, result, span, count: 0, unnumbered: Vec::new(), opening_tests: OpeningTests::default() }
    }

    pub fn translate(mut self, selector: Tree, mut cases: Vec<Case>, is_unchecked: bool) -> Tree {
        let scrutinee = self.local("x", selector.ty.widen().value_type());
        // An annotation, unlike an ascription, leaves a literal its own type.
        let unannotated = match &*selector.kind {
            TreeKind::Typed(inner) if is_unchecked => inner,
            _ => &selector,
        };
        let mut subject = match constant_value(unannotated).filter(|_| self.rules.inlines_constant_scrutinee) {
            Some(value) => Subject::constant(scrutinee, value, self.span),
            None => Subject::stored(scrutinee, self.span),
        };
        subject.borrows_wildcards = borrows_wildcards(unannotated);
        let fallback = take_fallback(&mut cases).unwrap_or_else(|| match_error(subject.read()));
        scrutinee.add_flags(Flags::CASE);
        let definition = Tree::val_def(scrutinee, selector, self.span);

        let plans = self.plan_cases(&mut cases, &subject);
        let default = self.next_name("default");
        match switch::arms(&cases, scrutinee.info().plain()) {
            Some(arms) => Tree::block(
                vec![definition],
                self.emit_switch(scrutinee, subject.read(), cases, arms, default, fallback),
            ),
            None => self.emit_cases(definition, cases, plans, fallback),
        }
    }

    fn plan_cases(&mut self, cases: &mut [Case], subject: &Subject) -> Vec<Plan> {
        self.opening_tests = OpeningTests::default();
        let plans = cases.iter_mut().map(|case| self.plan_case(case, subject)).collect();
        for local in std::mem::take(&mut self.unnumbered) {
            local.set_name(self.next_name("x"));
        }
        plans
    }

    fn next_name(&mut self, prefix: &str) -> Name {
        self.count += 1;
        format!("{prefix}{}", self.count).into()
    }

    fn local(&mut self, prefix: &str, ty: Type) -> Sym {
        let name = self.next_name(prefix);
        self.local_named(name, ty)
    }

    fn local_named(&self, name: impl Into<Name>, ty: Type) -> Sym {
        Sym::new(SymKind::Value, name, self.owner, Flags::SYNTHETIC).with_info(ty)
    }

    fn label(&self, name: Name, params: &[Sym], result: Type) -> Sym {
        Sym::new(SymKind::Label, name, self.owner, Flags::SYNTHETIC).with_info(Type::method(params, result))
    }
}

/// Makes each use of a pattern's variable a use of the local that holds its value.
fn replace_variables(tree: &mut Tree, holders: &[(Sym, Sym)]) {
    if holders.iter().all(|(variable, holder)| variable == holder) {
        return;
    }
    let (variables, locals): (Vec<_>, Vec<_>) = holders.iter().copied().unzip();
    tree.rewrite(&mut |tree| match *tree.kind {
        TreeKind::Ident(used) if let Some(index) = variables.iter().position(|&variable| variable == used) => {
            *tree = Tree::ident(locals[index], tree.span);
        }
        // The outer instance of a new object is read from the prefix of its type.
        TreeKind::New => tree.ty = tree.ty.rename(&variables, &locals),
        TreeKind::ClassDef(class, _) => class
            .set_parents(&class.parents().iter().map(|parent| parent.rename(&variables, &locals)).collect::<Types>()),
        _ => {}
    });
}

/// `set.splitAt(1)`, for a `set: Set[_]`, as against something that is declared with a wildcard.
fn borrows_wildcards(selector: &Tree) -> bool {
    let ty = selector.ty.widen();
    let is_existential = |ty: Type| matches!(ty.dealias().kind(), TypeKind::Existential { .. });
    !is_existential(ty)
        && super::type_tests::has_invariant_wildcard(ty.repacked())
        && selector.any(&mut |part| part.is_path() && is_existential(part.ty.widen()))
}
