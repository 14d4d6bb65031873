//! Gives what is `@specialized` a variant for each primitive, and uses the variants, so that nothing is boxed.
//!
//! before: `def first[@specialized(Int) T](a: T, b: T) = a; first(1, 2); (f: Int => Int)(3)`
//! after:  `…; def first$mIc$sp(a: Int, b: Int) = a; first$mIc$sp(1, 2); f.apply$mcII$sp(3)`

mod calls;
mod choice;
mod overrides;
mod subclasses;
mod variants;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Phase;
use crate::compiler::Span;
use crate::compiler::diagnostic::{Diagnostic, Result};
use crate::compiler::name::Name;
use crate::compiler::symbols::{Flags, Sym, SymKind, known_class};
use crate::compiler::tree::{Copier, DefDef, Tree, TreeKind, Unit};
use crate::compiler::types::{Type, Types};
use choice::{Choice, relevant_params, requested, specialized_params};
use subclasses::{Role, open_up};

pub(super) const PHASE: Phase = Phase { name: "specialize", run, leaves: |_| true };

/// The method of a `JFunction1$mcII$sp` or the like, if a lambda of this signature can implement one.
pub fn function_method(params: &[Type], result: Type) -> Option<Sym> {
    let function = (params.len() <= 2).then(|| Type::function(params, result))?;
    let class = function.class()?;
    let choice = Choice::between(class.own_type(), function).restricted_to(class.type_params());
    let choice = choice.filter(|choice| !choice.is_empty())?;
    known_class(&format!("scala.runtime.java8.J{}", choice.rename(class.name()))).term(choice.rename("apply".into()))
}

#[derive(Default)]
struct Specializer {
    /// By the original, and the name of the variant or of the subclass that it is for.
    variants: FxHashMap<(Sym, Name), Sym>,
    /// What each entered variant was made from.
    origins: FxHashMap<Sym, (Sym, Choice)>,
    /// What each subclass was made from.
    generics: FxHashMap<Sym, (Sym, Choice)>,
    /// The members of each subclass.
    roles: FxHashMap<Sym, Vec<(Sym, Role)>>,
    /// The variant that has taken over the body of each overriding method.
    overrides: FxHashMap<Sym, Sym>,
    /// The classes whose variants are entered.
    declared: FxHashSet<Sym>,
    /// The methods that must call exactly what they do.
    forwarders: FxHashSet<Sym>,
}

fn run(unit: &mut Unit) -> Result<()> {
    let mut specializer = Specializer::default();
    let mut definitions = Vec::new();
    unit.trees
        .iter()
        .for_each(|tree| tree.walk(&mut |tree| definitions.extend(tree.defined().map(|sym| (sym, tree.span)))));
    for &(sym, span) in &definitions {
        check_supported(sym, span)?;
    }
    definitions.into_iter().filter(|(sym, _)| sym.is_class()).for_each(|(class, _)| specializer.declare(class));
    specializer.define_in(&mut unit.trees)?;
    unit.trees.iter_mut().for_each(|tree| specializer.redirect_calls(tree));
    Ok(())
}

fn check_supported(sym: Sym, span: Span) -> Result<()> {
    let params = if sym.is_class() || sym.is_method() { specialized_params(sym) } else { Vec::new() };
    let is_unbounded = |param: &Sym| param.info() == Type::unbounded();
    let has_vals = || sym.decls().iter().any(|member| member.is(Flags::ACCESSOR));
    let has_classes = || sym.decls().iter().any(|member| member.is_class() || member.is(Flags::LAZY));
    let construct = match () {
        () if params.is_empty() => return Ok(()),
        () if params.iter().any(|&param| requested(param).contains(&None)) => "`@specialized` for `AnyRef`",
        () if !params.iter().all(is_unbounded) => "bounds on a `@specialized` type parameter",
        () if sym.is_local() || sym.is_class() && !sym.is_static() => "`@specialized` on a local or inner definition",
        () if sym.is_trait() && has_vals() => "fields in a `@specialized` trait",
        () if sym.is_class() && (sym.is_value_class() || has_classes()) => {
            "a `@specialized` class with lazy or class members"
        }
        () => return Ok(()),
    };
    Err(Diagnostic::unsupported(span, construct))
}

impl Specializer {
    fn declare(&mut self, class: Sym) {
        let parents: Types =
            class.parents().iter().map(|&parent| self.specialized_type(parent).unwrap_or(parent)).collect();
        if parents[..] != *class.parents() {
            class.set_parents(&parents);
        }
        if !specialized_params(class).is_empty() {
            class
                .decls()
                .into_iter()
                .filter(|&member| member.is_term() && !relevant_params(class, member).is_empty())
                .for_each(open_up);
        }
        self.declare_variants(class);
        if class.linearization()[1..].iter().any(|&ancestor| !specialized_params(ancestor).is_empty()) {
            self.declare_overrides(class);
        }
    }

    /// Completes the classes among `trees`, and adds their subclasses.
    fn define_in(&mut self, trees: &mut Vec<Tree>) -> Result<()> {
        let mut subclasses = Vec::new();
        for tree in trees.iter_mut() {
            subclasses.append(&mut self.define(tree)?);
        }
        trees.append(&mut subclasses);
        Ok(())
    }

    fn define(&mut self, tree: &mut Tree) -> Result<Vec<Tree>> {
        let TreeKind::ClassDef(class, body) = &mut *tree.kind else {
            return tree.try_each_child_mut(&mut |child| self.define(child).map(drop)).map(|()| Vec::new());
        };
        self.define_in(body)?;
        self.define_class(*class, body, tree.span)
    }

    fn define_class(&mut self, class: Sym, body: &mut Vec<Tree>, span: Span) -> Result<Vec<Tree>> {
        class.set_parents(class.parents());
        for &mixin in class.mixins() {
            self.declare_subclass(mixin);
            self.declare_variants(mixin);
        }
        self.define_variants(class, body, span)?;
        let choices = Choice::all(&specialized_params(class));
        let subclasses = choices.iter().map(|choice| self.subclass(class, choice)).collect::<Vec<_>>();
        let mut definitions = subclasses
            .iter()
            .map(|&subclass| self.define_subclass(subclass, body, span))
            .collect::<Result<Vec<_>>>()?;
        let mut overrides = self.define_overrides(body);
        body.append(&mut overrides);
        if !subclasses.is_empty() {
            class.remove_flags(Flags::FINAL);
        }
        if self.has_specialized_accessors(class) {
            let guard =
                add_instance_test(class, body, class.parents().iter().any(|parent| self.is_subclass(*parent)), span);
            for definition in &mut definitions {
                if let TreeKind::ClassDef(subclass, members) = &mut *definition.kind {
                    add_instance_test(*subclass, members, true, span);
                }
            }
            if self.initializes_specialized_fields(class, body) {
                self.move_initialization(body, &mut definitions, guard, span)?;
            }
        } else if !subclasses.is_empty() && self.initializes_specialized_fields(class, body) {
            return Err(Diagnostic::unsupported(span, "initializing a `@specialized` class that has no accessors"));
        }
        Ok(definitions)
    }

    /// A variant for the method's own parameters has a copy of its body. One for the class's calls the generic method.
    fn define_variants(&mut self, class: Sym, body: &mut Vec<Tree>, span: Span) -> Result<()> {
        for variant in class.decls() {
            let Some((original, choice)) = self.origins.get(&variant).cloned() else { continue };
            let of_method = Choice(choice.0.iter().copied().filter(|(param, _)| param.owner() != class).collect());
            let generic = self.variant(original, &of_method);
            let definition = match generic == variant {
                true => copy_body(body, original, variant, choice.copier())?,
                false => self.forwarder(variant, generic, span),
            };
            body.push(definition);
        }
        Ok(())
    }

    fn has_specialized_accessors(&self, class: Sym) -> bool {
        let has_variant =
            |accessor: &Sym| self.overrides.contains_key(accessor) || !relevant_params(class, *accessor).is_empty();
        class.decls().iter().filter(|member| member.is(Flags::ACCESSOR)).any(has_variant)
    }

    fn is_subclass(&self, ty: Type) -> bool {
        ty.class().is_some_and(|class| self.generics.contains_key(&class))
    }

    fn forwarder(&mut self, method: Sym, callee: Sym, span: Span) -> Tree {
        self.forwarders.insert(method);
        define(method, forward(method, callee, span))
    }
}

/// `specInstance$` tells a generic constructor whether a subclass will do its work.
fn add_instance_test(class: Sym, body: &mut Vec<Tree>, answer: bool, span: Span) -> Sym {
    let method = Sym::new(SymKind::Method, "specInstance$", class, Flags::empty());
    class.enter(method.with_info(Type::method(&[], Type::boolean())));
    body.push(define(method, Tree::boolean(answer, span)));
    method
}

/// Calls `callee` with the parameters of `method`. Erasure will box and unbox them.
fn forward(method: Sym, callee: Sym, span: Span) -> Tree {
    let function = Tree::this(method.owner(), span).select(callee).apply_types(&Type::references(method.type_params()));
    let args = params_of(method).into_iter().map(|param| Tree::ident(param, span)).collect();
    let ty = function.ty.final_result();
    Tree::new(TreeKind::Apply(function, args), ty, span)
}

/// Defines `copy` as `original` is defined among `definitions`.
fn copy_body(definitions: &[Tree], original: Sym, copy: Sym, mut copier: Copier) -> Result<Tree> {
    let definition = definitions.iter().find(|tree| tree.defined() == Some(original));
    let Some(TreeKind::DefDef(DefDef { params, body, .. })) = definition.map(|tree| &*tree.kind) else {
        return Err(Diagnostic::unsupported(original.span().unwrap_or_default(), "specializing a member with no body"));
    };
    copier.redirect(original, copy);
    params.concat().into_iter().zip(params_of(copy)).for_each(|(theirs, ours)| copier.redirect(theirs, ours));
    for &ours in copy.type_params() {
        let namesakes = original.type_params().iter().filter(|theirs| theirs.name() == ours.name());
        namesakes.for_each(|&theirs| copier.redirect(theirs, ours));
    }
    if body.is_empty() {
        copy.add_flags(Flags::DEFERRED);
    }
    Ok(define(copy, copier.copy(body, "a `@specialized` method")?))
}

fn define(method: Sym, body: Tree) -> Tree {
    let span = body.span;
    Tree::new(TreeKind::DefDef(DefDef { sym: method, params: vec![params_of(method)], body }), Type::none(), span)
}

fn params_of(method: Sym) -> Vec<Sym> {
    method.info().param_lists().into_iter().flatten().map(|param| param.sym).collect()
}
