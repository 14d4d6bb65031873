//! Implicit arguments and views (specification, chapter 7).
//!
//! To find an `Ordering[List[Int]]`, the implicits in scope are tried first, and then those in the companions of
//! `Ordering`, `List` and `Int`. Each that could give the type is typed as if the author had written it, which may
//! start another search. Of those that succeed the most specific wins, as in overloading.

mod candidates;
mod equality;
mod ranking;
mod tags;
mod trial;

use crate::compiler::symbols::target;
use std::cell::{Cell, RefCell};

use rustc_hash::FxHashMap;

use super::Typed;
use super::calls::{Argument, ArgumentType, has_default, split_block};
use super::context::Context;
use super::infer::{Solution, blurred, infer_expression, retract_nothings};
use super::variables;
use crate::compiler::diagnostic::Result;
use crate::compiler::name::Name;
use crate::compiler::symbols::{Builtin, Flags, Sym, SymKind};
use crate::compiler::tree::{Tree, TreeKind};
use crate::compiler::types::{Side, Type, TypeKind, probe};
use crate::compiler::{Diagnostic, Span};

/// What a view must give.
#[derive(Clone, Copy)]
pub(super) enum Wanted<'a> {
    Type(Type),
    Member(Name),
    /// A member that takes these arguments and gives this result.
    Method(Name, &'a [ArgumentType], Type),
}

#[derive(Clone, Copy)]
enum Goal<'a> {
    Value {
        ty: Type,
        undetermined: &'a [Sym],
    },
    View {
        from: Type,
        to: &'a Wanted<'a>,
    },
    /// A given with an extension method for this receiver.
    Extension {
        receiver: Type,
        name: Name,
    },
}

/// A view applied to a hole.
pub(super) struct View(Typed);

struct Found {
    typed: Typed,
    /// What it decides of the caller's undetermined parameters.
    solution: Solution,
}

/// The state of one job's searches.
#[derive(Default)]
pub(super) struct Searches {
    /// The candidates being tried, each with the type that it is tried for.
    open: RefCell<Vec<(Sym, Type)>>,
    has_diverged: Cell<bool>,
    abstract_methods: RefCell<FxHashMap<Sym, Option<Sym>>>,
}

impl Searches {
    /// The one member of a class that is abstract, if there is just one.
    pub fn single_abstract_method(&self, class: Sym) -> Option<Sym> {
        if let Some(&known) = self.abstract_methods.borrow().get(&class) {
            return known;
        }
        let this = Type::this(class);
        let deferred = class
            .linearization()
            .iter()
            .flat_map(|class| class.decls())
            .filter(|sym| sym.is_term() && sym.is(Flags::DEFERRED));
        // Java's `Comparator` declares `equals` again, though every object has it.
        let is_universal =
            |sym: Sym| sym.is(Flags::BUILTIN) || matches!(sym.name().as_str(), "equals" | "hashCode" | "toString");
        let mut deferred = deferred.filter(|sym| !is_universal(*sym) && this.members(sym.name()).contains(sym));
        let only = deferred.next().filter(|sym| !sym.is(Flags::ACCESSOR) && deferred.next().is_none());
        self.abstract_methods.borrow_mut().insert(class, only);
        only
    }
}

impl View {
    pub fn applied_to(self, argument: Tree) -> Typed {
        let is_literal = argument.constant().is_some();
        let mut call = self.0.filled_with(argument);
        if is_literal {
            call.tree.rewrite(&mut fold_widening);
        }
        call
    }
}

impl Context {
    /// Applies a method to its implicit parameter list.
    pub(super) fn supply_implicits(&self, mut method: Typed, expected: Type) -> Result<Typed> {
        let span = method.tree.span;
        if variables::are_open() {
            return self.supply_givens(method, expected);
        }
        let can_retry = !method.undetermined.is_empty() && self.shared.searches.open.borrow().is_empty();
        let retry = |error, applies: bool, known: &dyn Fn() -> Solution| match can_retry && applies {
            true => self.implicit_arguments(&method, known()).map_err(|_| error),
            false => Err(error),
        };
        // The expected type may be met by a view instead, and a lower bound by one of its supertypes.
        let (mut args, solution) =
            self.implicit_arguments(&method, known_beforehand(&method, expected)).or_else(|error| {
                retry(error, expected != Type::wildcard(), &|| known_beforehand(&method, Type::wildcard()))
            })?;
        method.solve(&solution);
        args.iter_mut().for_each(|arg| solution.apply_to_tree(arg));
        if args.iter().any(Tree::is_empty) {
            return self.with_defaults(method, args, expected);
        }
        let (statements, function) = split_block(method.tree);
        Ok(Typed { tree: Tree::block(statements, function.apply(args)).at(span), ..method })
    }

    /// An empty argument is left to its default, and those after it are named.
    fn with_defaults(&self, method: Typed, args: Vec<Tree>, expected: Type) -> Result<Typed> {
        let (gap, span) = (args.iter().position(Tree::is_empty), method.tree.span);
        let is_placeholder = |part: &Tree| part.is_empty() && !part.ty.is_none() || part.calls("<unapply-selector>");
        if method.tree.any(&mut |part| is_placeholder(part)) {
            return Err(self.unsupported(span, "a view or an extractor whose implicit parameter takes its default"));
        }
        let found = method.tree.ty.params().iter().zip(args).enumerate().filter(|(_, (_, arg))| !arg.is_empty());
        let written = found.map(|(index, (param, arg))| Argument {
            name: (Some(index) > gap).then(|| param.sym.name()),
            ..Argument::typed(arg)
        });
        let plan = self.plan_call(&method, &written.collect::<Vec<_>>(), expected, span)?;
        self.complete_call(method, plan, span)
    }

    /// A parameter for which nothing is found takes its default, as in a call that names the other arguments.
    fn supply_givens(&self, method: Typed, expected: Type) -> Result<Typed> {
        let (params, span) = (method.tree.ty.params(), method.tree.span);
        if !variables::expect_result(method.tree.ty, expected) && !self.allows_views {
            return Err(super::adapt::mismatch(method.tree.ty.final_result(), expected, span));
        }
        variables::force_for_implicits(&method.tree);
        let mut found: Vec<(Sym, Tree)> = Vec::new();
        for param in params {
            let (earlier, types): (Vec<Sym>, Vec<Type>) = found.iter().map(|(sym, tree)| (*sym, tree.ty)).unzip();
            let ty = param.ty.value_type().substitute(&earlier, &types).solved();
            match self.implicit_argument(ty, &[], span)? {
                Some(given) => found.push((param.sym, given.typed.tree)),
                None if has_default(method.tree.last_expression().symbol(), param.sym) => {}
                None => return Err(self.missing_implicit(param.ty, ty, span)),
            }
        }
        if found.len() < params.len() {
            let named = |(param, tree): (Sym, Tree)| Argument {
                name: Some(param.name()),
                is_using: true,
                ..Argument::typed(tree)
            };
            let plan = self.plan_call(&method, &found.into_iter().map(named).collect::<Vec<_>>(), expected, span)?;
            return self.complete_call(method, plan, span);
        }
        let (statements, function) = split_block(method.tree);
        Ok(Tree::block(statements, function.apply(found.into_iter().map(|(_, tree)| tree).collect())).at(span).into())
    }

    fn missing_implicit(&self, declared: Type, ty: Type, span: Span) -> Diagnostic {
        match declared.kind() {
            TypeKind::ByName(_)
                if self.shared.searches.has_diverged.get()
                    || !self.shared.searches.open.borrow().is_empty() && !target().typing.has_givens =>
            {
                self.unsupported(span, "recursive by-name implicits")
            }
            _ if has_unstable_prefix(ty) => {
                self.unsupported(span, "an implicit whose type depends on a value that has no name")
            }
            _ => no_implicit(ty, span),
        }
    }

    fn implicit_arguments(&self, method: &Typed, mut solution: Solution) -> Result<(Vec<Tree>, Solution)> {
        let (signature, span) = (method.tree.ty, method.tree.span);
        let mut args = Vec::new();
        for param in signature.params() {
            let undetermined: Vec<Sym> =
                method.undetermined.iter().copied().filter(|param| !solution.params.contains(param)).collect();
            undetermined.iter().for_each(|param| param.set_info(solution.apply(param.info())));
            let ty = solution.apply(param.ty).value_type();
            args.push(match self.implicit_argument(ty, &undetermined, span)? {
                Some(found) => {
                    solution.extend(&found.solution);
                    found.typed.tree
                }
                None if param.sym.is(Flags::DEFAULT) => Tree::empty(),
                None => return Err(self.missing_implicit(param.ty, ty, span)),
            });
        }
        if solution.params.len() == method.undetermined.len() {
            self.require_bounds(&solution, span)?;
        }
        Ok((args, solution))
    }

    pub(super) fn implicit_value(&self, ty: Type, span: Span) -> Result<Tree> {
        Ok(self.implicit_argument(ty, &[], span)?.ok_or_else(|| no_implicit(ty, span))?.typed.tree)
    }

    fn implicit_argument(&self, ty: Type, undetermined: &[Sym], span: Span) -> Result<Option<Found>> {
        if names_class_manifest(ty) {
            return Err(self.unsupported(span, "`ClassManifest`"));
        }
        let goal = Goal::Value { ty, undetermined };
        if let Some(found) = self.best_of(self.implicits_in_scope(), goal, span)? {
            return Ok(Some(found));
        }
        if let Some(found) = self.made_by_the_compiler(ty, undetermined, span)? {
            return Ok(Some(found));
        }
        if ty.is_class("scala.util.NotGiven") {
            return Ok(None);
        }
        let found = self.best_of(self.implicits_of_type(&[ty]), goal, span)?;
        Ok(found.or_else(|| ty.is_class("scala.CanEqual").then(|| self.fallback_equality(ty, span))?))
    }

    pub(super) fn find_view(&self, from: Type, to: &Wanted<'_>, span: Span) -> Result<Option<View>> {
        let target = match *to {
            Wanted::Type(ty) => Some(ty),
            _ => None,
        };
        let is_hopeless = |ty: Type| {
            ty.is_method() || ty.is_nothing() || matches!(ty.kind(), TypeKind::ByName(_) | TypeKind::Repeated(_))
        };
        let is_too_general = |ty: Type| {
            let bounds =
                ty.open_variable().map_or_else(|| [ty].into_iter().collect(), |var| var.proper_bounds(Side::Upper));
            bounds.iter().all(|bound| matches!(bound.builtin(), Some(Builtin::Object | Builtin::AnyVal)))
        };
        if is_hopeless(from) || from.has_errors() || target.is_some_and(|ty| is_hopeless(ty) || is_too_general(ty)) {
            return Ok(None);
        }
        let goal = Goal::View { from, to };
        let parts = || match *to {
            Wanted::Method(_, args, result) => args.iter().map(|arg| arg.ty).chain([from, result]).collect(),
            _ => vec![from, target.unwrap_or(from)],
        };
        let found = match self.best_of(self.implicits_in_scope(), goal, span)? {
            None => self.best_of(self.implicits_of_type(&parts()), goal, span)?,
            found => found,
        };
        Ok(found.map(|found| View(found.typed)))
    }

    /// The givens and companions in which an extension method for this receiver may be found, best first.
    pub(super) fn extension_holders(&self, receiver: Type, name: Name, span: Span) -> Result<Vec<Typed>> {
        let goal = Goal::Extension { receiver, name };
        if let Some(found) = self.best_of(self.implicits_in_scope(), goal, span)? {
            return Ok(vec![found.typed]);
        }
        let companions = candidates::holders_of(&[receiver])
            .into_iter()
            .filter(|holder| holder.members(name).iter().any(|member| member.is(Flags::EXTENSION)));
        let mut holders: Vec<Typed> =
            companions.filter_map(|holder| Tree::path(holder, span)).map(Typed::from).collect();
        holders.extend(self.best_of(self.implicits_of_type(&[receiver]), goal, span)?.map(|found| found.typed));
        Ok(holders)
    }

    /// Type variables in the wanted type learn from the view's result.
    pub(super) fn has_view(&self, from: Type, to: &Wanted<'_>) -> bool {
        let span = self.owner.span().map_or_else(Span::default, |span| Span { start: span.end, ..span });
        match *to {
            _ if variables::are_open() && !from.has_wildcards() => {
                probe(|| self.find_view(from, to, span).is_ok_and(|view| view.is_some()))
            }
            Wanted::Type(ty) if ty.has_variables() || from.has_variables() => {
                let view = self.find_view(from.without_variables(), &Wanted::Type(ty.without_variables()), span);
                view.is_ok_and(|view| {
                    view.is_some_and(|View(typed)| blurred(typed.tree.ty, &typed.undetermined).conforms_to(ty))
                })
            }
            Wanted::Type(_) if from.has_wildcards() => !matches!(self.find_view(from, to, span), Ok(None)),
            _ => self.find_view(from, to, span).is_ok_and(|view| view.is_some()),
        }
    }
}

fn no_implicit(ty: Type, span: Span) -> Diagnostic {
    Diagnostic::error("no-implicit", span, format!("there is no implicit value of type `{ty}`"))
}

/// scalac would first store the prefix in a local, to give it a name.
fn has_unstable_prefix(ty: Type) -> bool {
    let is_projection = |prefix: Type| !prefix.is_none() && !prefix.is_singleton();
    match ty.kind() {
        TypeKind::Ref { prefix, args, .. } => {
            is_projection(prefix) || has_unstable_prefix(prefix) || args.iter().any(|&arg| has_unstable_prefix(arg))
        }
        TypeKind::Single { prefix, .. } => is_projection(prefix) || has_unstable_prefix(prefix),
        _ => false,
    }
}

/// The type arguments that are settled before any implicit is searched for.
fn known_beforehand(method: &Typed, expected: Type) -> Solution {
    if method.undetermined.is_empty() {
        return Solution::default();
    }
    let infer = |expected| infer_expression(&method.undetermined, method.tree.ty, expected);
    retract_nothings(infer(expected).or_else(|| infer(Type::wildcard())).unwrap_or_default(), Some(method.tree.ty))
}

/// It is an alias of `ClassTag`, which scalac nevertheless builds in another way.
fn names_class_manifest(ty: Type) -> bool {
    matches!(ty.kind(), TypeKind::Ref { sym, .. } if sym.kind() == SymKind::Alias && (sym.name() == "ClassManifest" || names_class_manifest(sym.info().result())))
}

/// The view was chosen for any number of the literal's type, which it may have widened.
fn fold_widening(tree: &mut Tree) {
    let widened = || tree.receiver()?.constant()?.convert(tree.ty.primitive()?);
    if let Some(number) = widened().filter(|_| matches!(*tree.kind, TreeKind::Select(..))) {
        *tree = Tree::literal(number, tree.span);
    }
}
