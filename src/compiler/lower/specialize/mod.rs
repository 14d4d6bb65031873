//! Gives what is `@specialized` a variant for each primitive, and uses the variants, so that nothing is boxed.
//!
//! before: `def first[@specialized(Int) T](a: T, b: T) = a; first(1, 2); (f: Int => Int)(3)`
//! after:  `…; def first$mIc$sp(a: Int, b: Int) = a; first$mIc$sp(1, 2); f.apply$mcII$sp(3)`

mod calls;
mod choice;
mod functions;
mod initialization;
mod limits;
mod overrides;
mod subclasses;
mod variants;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Phase;
use crate::compiler::Span;
use crate::compiler::diagnostic::{Diagnostic, Result};
use crate::compiler::name::Name;
use crate::compiler::symbols::{Flags, Sym, known_class};
use crate::compiler::target::Specialization;
use crate::compiler::tree::{Copier, DefDef, Tree, TreeKind, Unit};
use crate::compiler::types::{Type, Types};
use choice::{Choice, specialized_params};
use subclasses::{Role, open_to_subclasses};

pub(super) const PHASE: Phase = Phase { name: "specialize", run, leaves: |_| true };

/// The method of a `JFunction1$mcII$sp` or the like, if a lambda of this signature can implement one.
pub fn function_method(params: &[Type], result: Type) -> Option<Sym> {
    let suffix = functions::function_suffix(params, result)?;
    known_class(&format!("scala.runtime.java8.JFunction{}{suffix}", params.len())).term(format!("apply{suffix}"))
}

#[derive(Default)]
struct Specializer {
    /// By the original, and the name of the variant.
    variants: FxHashMap<(Sym, Name), Sym>,
    /// By the generic class's member, and the subclass that the override is in.
    overriders: FxHashMap<(Sym, Sym), Sym>,
    /// What each entered variant was made from.
    origins: FxHashMap<Sym, (Sym, Choice)>,
    /// What each subclass was made from.
    generics: FxHashMap<Sym, (Sym, Choice)>,
    /// The members of each subclass.
    roles: FxHashMap<Sym, Vec<(Sym, Role)>>,
    /// The variant that has taken over the body of each overriding method.
    overrides: FxHashMap<Sym, Sym>,
    /// The compiled classes whose overrides scalac knows of, which it learns only when it looks for a variant in one.
    inspected: FxHashSet<Sym>,
    /// The classes whose variants are entered.
    declared: FxHashSet<Sym>,
    /// The subclasses, and the anonymous classes in the copies of methods.
    copied_classes: Vec<Sym>,
    /// The methods that must call exactly what they do.
    forwarders: FxHashSet<Sym>,
}

fn run(unit: &mut Unit) -> Result<()> {
    match unit.target.matching.specialization {
        Specialization::Annotated => return follow_annotations(unit),
        Specialization::FunctionsAndTuples => functions::run(unit),
    }
    Ok(())
}

fn follow_annotations(unit: &mut Unit) -> Result<()> {
    let (mut definitions, mut access) = (Vec::new(), Ok(()));
    for tree in &unit.trees {
        tree.walk(&mut |tree| {
            definitions.extend(tree.defined());
            if access.is_ok() {
                access = limits::check_tree(tree);
            }
        });
    }
    access?;
    definitions.iter().try_for_each(|&sym| limits::check(sym))?;
    definitions.retain(|sym| sym.is_class());

    let mut specializer = Specializer::default();
    specializer.specialize_parents(&definitions);
    definitions.iter().for_each(|&class| specializer.declare(class));
    specializer.define_in(&mut unit.trees)?;
    unit.trees.iter_mut().for_each(|tree| specializer.redirect_calls(tree));
    definitions.append(&mut specializer.copied_classes);
    definitions.iter().for_each(|&class| specializer.declare_inherited(class));
    Ok(())
}

impl Specializer {
    fn specialize_parents(&mut self, classes: &[Sym]) {
        let mut specialize = |class: &Sym| -> Types {
            // scalac finds no subclass for a literal type.
            let is_plain = |parent: Type| !parent.args().iter().any(|arg| arg.is_singleton());
            // Nor has it looked for those of a compiled parent, if the class is generic and not specialised itself.
            let is_generic = !class.type_params().is_empty() && specialized_params(*class).is_empty();
            let is_unseen = |parent: Type| {
                is_generic && parent.class().is_some_and(|it| it.span().is_some() && !classes.contains(&it))
            };
            class
                .parents()
                .iter()
                .map(|&parent| {
                    self.specialized_type(parent).filter(|_| is_plain(parent) && !is_unseen(parent)).unwrap_or(parent)
                })
                .collect()
        };
        let parents: Vec<_> = classes.iter().map(&mut specialize).collect();
        // One new parent changes the linearization of every class below it.
        if !self.generics.is_empty() {
            classes.iter().zip(parents).for_each(|(class, parents)| class.set_parents(&parents));
        }
    }

    fn declare(&mut self, class: Sym) {
        if !specialized_params(class).is_empty() {
            open_to_subclasses(class);
        }
        self.declare_variants(class);
        if class.linearization()[1..].iter().any(|&ancestor| !specialized_params(ancestor).is_empty()) {
            self.declare_overrides(class);
            if class.type_params().is_empty() || !specialized_params(class).is_empty() {
                self.inspected.extend(class.linearization());
            }
        }
    }

    /// A class forwards to the variants of its traits: to those that scalac knows of, if the trait is compiled.
    fn declare_inherited(&mut self, class: Sym) {
        for &mixin in class.mixins() {
            self.declare_subclass(mixin);
            if !specialized_params(mixin).is_empty()
                && (self.inspected.contains(&mixin) || mixin.owner().is_named("scala"))
            {
                self.declare_variants(mixin);
            }
        }
    }

    /// Completes the classes among `trees`, and adds their subclasses.
    fn define_in(&mut self, trees: &mut Vec<Tree>) -> Result<()> {
        let mut subclasses = Vec::new();
        for tree in trees.iter_mut() {
            subclasses.append(&mut self.define(tree)?);
        }
        subclasses.sort_by_key(|subclass| subclass.defined().map(Sym::name));
        trees.append(&mut subclasses);
        Ok(())
    }

    fn define(&mut self, tree: &mut Tree) -> Result<Vec<Tree>> {
        let TreeKind::ClassDef(class, body) = &mut *tree.kind else {
            return tree.try_each_child_mut(&mut |child| self.define(child).map(drop)).map(|()| Vec::new());
        };
        if !self.declared.contains(class) {
            self.specialize_parents(&[*class]);
            self.declare(*class);
            self.copied_classes.push(*class);
        }
        self.define_variants(*class, body, tree.span)?;
        let mut subclasses = self.define_subclasses(*class, body, tree.span)?;
        self.define_in(body)?;
        for subclass in &mut subclasses {
            self.copied_classes.extend(subclass.defined());
            subclass.try_each_child_mut(&mut |member| self.define(member).map(drop))?;
        }
        self.define_overrides(body);
        if self.has_specialized_accessors(*class) {
            self.add_instance_test(*class, body, tree.span);
        }
        Ok(subclasses)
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

    fn forwarder(&mut self, method: Sym, callee: Sym, span: Span) -> Tree {
        self.forwarders.insert(method);
        define(method, forward(method, callee, span))
    }
}

/// Calls `callee` with the parameters of `method`. Erasure will box and unbox them.
fn forward(method: Sym, callee: Sym, span: Span) -> Tree {
    let function = Tree::this(method.owner(), span).select(callee).apply_types(&Type::references(method.type_params()));
    let args = params_of(method).into_iter().map(|param| Tree::ident(param, span)).collect();
    let ty = function.ty.final_result();
    let call = Tree::new(TreeKind::Apply(function, args), ty, span);
    if method.info().final_result().is_unit() && !ty.is_unit() {
        Tree::block(vec![call], Tree::unit(span))
    } else {
        call
    }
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
    let mut body = copier.copy_with_classes(body, "a `@specialized` method")?;
    body.rewrite(&mut compare_unboxed);
    Ok(define(copy, body))
}

/// `a == b` on two `T`s means another overload once `T` is a primitive.
fn compare_unboxed(tree: &mut Tree) {
    if let TreeKind::Apply(function, args) = &mut *tree.kind
        && let TreeKind::Select(left, operator) = &mut *function.kind
        && operator.is(Flags::BUILTIN)
        && matches!(operator.name().as_str(), "$eq$eq" | "$bang$eq")
        && left.ty.primitive().is_some()
    {
        *tree = left.take().call(&operator.name(), std::mem::take(args));
    }
}

fn define(method: Sym, body: Tree) -> Tree {
    let span = body.span;
    Tree::new(TreeKind::DefDef(DefDef { sym: method, params: vec![params_of(method)], body }), Type::none(), span)
}

fn params_of(method: Sym) -> Vec<Sym> {
    method.info().param_lists().into_iter().flatten().map(|param| param.sym).collect()
}
