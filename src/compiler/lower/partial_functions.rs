//! Turns a partial function literal into a class.
//!
//! before: `{ case 1 => "one" }`
//! after:
//! ```scala
//! final class $anonfun extends AbstractPartialFunction[Int, String] with Serializable {
//!   def applyOrElse[A1 <: Int, B1 >: String](x1: A1, default: A1 => B1): B1 =
//!     x1 match { case 1 => "one"; case _ => default(x1) }
//!   def isDefinedAt(x1: Int): Boolean = x1 match { case 1 => true; case _ => false }
//! }
//! new $anonfun
//! ```

use super::Phase;
use super::declare::FunctionClass;
use super::patmat::{fallback_case, takes_everything};
use crate::compiler::Span;
use crate::compiler::diagnostic::Result;
use crate::compiler::name::FreshNames;
use crate::compiler::symbols::{Flags, Sym, SymKind, target};
use crate::compiler::tree::{Case, Copier, Function, Match, Pattern, PatternKind, Tree, TreeKind, Unit};
use crate::compiler::types::{Type, TypeKind};

pub(super) const PHASE: Phase = Phase { name: "partialfunctions", run, leaves: |tree| !is_partial_function(tree) };

fn run(unit: &mut Unit) -> Result<()> {
    let Unit { trees, fresh, .. } = unit;
    trees.iter_mut().try_for_each(|tree| visit(tree, fresh))
}

/// Goes from the outside in, since a guard is copied, and may hold another literal.
fn visit(tree: &mut Tree, fresh: &mut FreshNames) -> Result<()> {
    if is_partial_function(tree) {
        let Tree { kind, ty, span } = tree.take();
        let TreeKind::Function(function) = *kind else { unreachable!("a partial function is a function") };
        *tree = Literal::new(&function, ty, span).instance(function, fresh)?.ascribed(ty);
    }
    tree.try_each_child_mut(&mut |child| visit(child, fresh))
}

fn is_partial_function(tree: &Tree) -> bool {
    matches!(*tree.kind, TreeKind::Function(_)) && tree.ty.is_class("scala.PartialFunction")
}

struct Literal {
    class: FunctionClass,
    argument: Type,
    result: Type,
    span: Span,
}

impl Literal {
    fn new(function: &Function, ty: Type, span: Span) -> Self {
        let is_literal = matches!(function.body.ty.kind(), TypeKind::Constant(_));
        let (argument, result) = (ty.args()[0], if is_literal { function.body.ty } else { ty.args()[1] });
        let superclass = Type::known("scala.runtime.AbstractPartialFunction", &[argument, result]);
        let owner = function.sym.owner();
        let class = FunctionClass::serializable(owner, superclass, span);
        // A trait's `val` has no field, so its getter counts as the method around the function.
        if owner.is_getter()
            && !owner.is(Flags::LAZY)
            && owner.owner().is_trait()
            && !target().matching.partial_functions_are_plain
        {
            class.sym.set_name(format!("$anonfun${}", owner.name()));
        }
        Self { class, argument, result, span }
    }

    fn instance(&self, mut function: Function, fresh: &mut FreshNames) -> Result<Tree> {
        let param = function.params[0];
        let mut cases = as_match(function.body.take(), param);
        if param.name().starts_with("x0$") {
            param.set_name(fresh.next("x"));
            if !target().matching.partial_functions_are_plain {
                cases.selector = cases.selector.ascribed(self.argument);
            }
        }
        let is_defined_at = self.is_defined_at(&function, &cases)?;
        let mut methods = vec![self.apply_or_else(&function, cases), is_defined_at];
        if target().matching.partial_functions_are_plain {
            methods.reverse();
            self.class.sym.set_name("$anon");
            self.class.sym.set_annotations(&[]);
        }
        methods.iter().filter_map(Tree::defined).for_each(|method| _ = self.class.sym.enter(method));
        Ok(self.class.instance(methods))
    }

    fn member(&self, name: &str, flags: Flags) -> Sym {
        Sym::new(SymKind::Method, name, self.class.sym, flags).at(self.span)
    }

    fn apply_or_else(&self, function: &Function, mut cases: Match) -> Tree {
        let method = self.member("applyOrElse", Flags::FINAL | Flags::OVERRIDE);
        let type_param = |name, lower, upper| {
            Sym::new(SymKind::TypeParam, name, method, Flags::empty()).with_info(Type::bounds(lower, upper))
        };
        let type_params =
            [type_param("A1", Type::nothing(), self.argument), type_param("B1", self.result, Type::any())];
        let [argument, result] = type_params.map(Sym::type_constructor);
        let param = function.params[0];
        param.set_owner(method);
        param.set_info(argument);
        if target().matching.partial_functions_are_plain && cases.selector.symbol() == Some(param) {
            cases.selector = Tree::ident(param, cases.selector.span);
        }
        let default = Sym::new(SymKind::Value, "default", method, Flags::PARAM);
        default.set_info(Type::function(&[argument], result));
        method.set_info(Type::poly(&type_params, Type::method(&[param, default], result)));

        let fallback = Tree::ident(default, self.span).call("apply", vec![Tree::ident(param, self.span)]);
        let is_total = cases.cases.last().is_some_and(takes_everything);
        let ty = if is_total && target().matching.matches_keep_their_type { self.result } else { result };
        cases.cases.push(fallback_case(fallback, method));
        let body = Tree::new(TreeKind::Match(cases), ty, self.span);
        body.change_owner(function.sym, method);
        Tree::def_def(method, body, self.span)
    }

    fn is_defined_at(&self, function: &Function, cases: &Match) -> Result<Tree> {
        let method = self.member("isDefinedAt", Flags::FINAL);
        let param = Sym::new(SymKind::Value, function.params[0].name(), method, Flags::PARAM).with_info(self.argument);
        method.set_info(Type::method(&[param], Type::boolean()));

        let accepting = |Case { pattern, guard, body }: &Case| Case {
            pattern: pattern.clone(),
            guard: guard.clone(),
            body: Tree::boolean(true, body.span),
        };
        let rejecting = fallback_case(Tree::boolean(false, self.span), method);
        let tests = Match {
            selector: cases.selector.clone(),
            cases: cases.cases.iter().map(accepting).chain([rejecting]).collect(),
            is_unchecked: true,
        };
        let mut copier = Copier::default();
        copier.redirect(function.sym, method);
        copier.redirect(function.params[0], param);
        let tests = Tree::new(TreeKind::Match(tests), Type::boolean(), self.span);
        Ok(Tree::def_def(method, copier.copy(&tests, "a guard of a partial function")?, self.span))
    }
}

/// A body that is not a match is defined everywhere.
fn as_match(body: Tree, param: Sym) -> Match {
    if let TreeKind::Match(cases) = *body.kind {
        return cases;
    }
    let selector = Tree::ident(param, body.span);
    let pattern = Pattern::new(PatternKind::Wildcard, param.info(), body.span);
    Match { selector, cases: vec![Case { pattern, guard: Tree::empty(), body }], is_unchecked: true }
}
