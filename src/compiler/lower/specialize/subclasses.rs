//! Writes the subclasses of an author's `@specialized` class.
//!
//! before: `class Cell[@specialized(Int) T](val value: T)`
//! after:
//! ```scala
//! class Cell[T](val value: T) { def value$mcI$sp: Int = value.asInstanceOf[Int]; def specInstance$ = false }
//! class Cell$mcI$sp(val value$mcI$sp: Int) extends Cell[Int](null) {
//!   override def value: Int = value$mcI$sp
//!   def specInstance$ = true
//! }
//! ```

use super::choice::{Choice, relevant_params, specialized_params};
use super::variants::{class_copier, copy_member};
use super::{Specializer, copy_body, define, params_of};
use crate::compiler::Span;
use crate::compiler::diagnostic::Result;
use crate::compiler::symbols::{Flags, Sym, target};
use crate::compiler::tree::{Copier, Tree, TreeKind};

/// Where the body of a subclass's member comes from.
#[derive(Clone, Copy)]
pub(super) enum Role {
    /// A field or a method that does, unboxed, what this one of the generic class does.
    Copy(Sym),
    /// An override of a generic method, which calls this copy.
    Forward(Sym),
    Constructor(Sym),
}

impl Specializer {
    /// Enters the members of a specialised subclass, once.
    pub(super) fn declare_subclass(&mut self, class: Sym) {
        let Some((generic, choice)) = self.generics.get(&class).cloned() else { return };
        if self.roles.contains_key(&class) {
            return;
        }
        self.declare_variants(generic);
        let mut members = Vec::new();
        for original in generic.decls() {
            if original.is_constructor() {
                members.push((self.in_subclass(original, class), Role::Constructor(original)));
            } else if original.is_term() && (!generic.is_trait() || target().matching.specializes_trait_methods) {
                members.extend(self.counterparts(original, class, &choice));
            }
        }
        members.iter().for_each(|&(member, _)| _ = class.enter(member));
        self.roles.insert(class, members);
    }

    fn counterparts(&mut self, member: Sym, class: Sym, choice: &Choice) -> Vec<(Sym, Role)> {
        let (original, of_method) = self.origins.get(&member).cloned().unwrap_or((member, Choice::default()));
        let own = choice.restricted_to(&relevant_params(member.owner(), member)).unwrap_or_default();
        let is_class_variant = of_method.0.iter().any(|(param, _)| param.owner().is_class());
        let is_repeated = target().matching.specializes_abstract_methods && !member.is(Flags::ACCESSOR);
        let is_abstract = member.is(Flags::DEFERRED) || member.is(Flags::NEEDS_FIELD);
        if own.is_empty() || is_class_variant || is_abstract && !is_repeated || member.name() == "$init$" {
            return Vec::new();
        }
        let name = of_method.and(&own).rename(original.name());
        let copy = copy_member(member, name, class, class_copier(member.owner(), class, choice));
        if !member.is_method() {
            if member.is(Flags::LAZY) {
                copy.add_flags(Flags::PRIVATE);
            }
            return vec![(copy, Role::Copy(member))];
        }
        let role = if is_abstract { Role::Forward(member) } else { Role::Copy(member) };
        let mut pair = vec![(self.in_subclass(member, class), Role::Forward(copy)), (copy, role)];
        if member.is(Flags::ACCESSOR) && !member.is(Flags::LAZY) && !member.name().contains("$_setter_$") {
            pair.reverse();
        }
        pair
    }

    pub(super) fn define_subclasses(&mut self, generic: Sym, body: &mut Vec<Tree>, span: Span) -> Result<Vec<Tree>> {
        let mut definitions = Vec::new();
        for choice in Choice::all(&specialized_params(generic)) {
            let class = self.subclass(generic, &choice);
            let mut members = self.members_of_subclass(class, body, span)?;
            self.repeat_initialization(class, body, &mut members, span)?;
            definitions.push(Tree::class_def(class, members, span));
        }

        if !definitions.is_empty() {
            self.guard_initialization(generic, body, span);
            let overridden =
                generic.decls().into_iter().filter(|member| member.is(Flags::SPECIALIZED) && member.is_method());
            overridden.chain([generic]).for_each(|sym| sym.remove_flags(Flags::FINAL));
        }
        Ok(definitions)
    }

    /// `originals` is the generic class's body.
    fn members_of_subclass(&mut self, class: Sym, originals: &[Tree], span: Span) -> Result<Vec<Tree>> {
        self.declare_subclass(class);
        let mut body = Vec::new();
        for (member, role) in self.roles[&class].clone() {
            body.push(match role {
                Role::Forward(copy) => self.forwarder(member, copy, span),
                Role::Constructor(original) if original.is_primary_constructor() => {
                    self.constructor_of_subclass(member, original, span)
                }
                Role::Copy(_) if !member.is_method() => Tree::val_def(member, Tree::empty(), span),
                Role::Copy(original) | Role::Constructor(original) => {
                    let mut copy = copy_body(originals, original, member, self.copier(class))?;
                    self.use_own_members(&mut copy, class);
                    copy
                }
            });
        }
        Ok(body)
    }

    pub(super) fn copier(&self, class: Sym) -> Copier {
        let (generic, choice) = &self.generics[&class];
        class_copier(*generic, class, choice)
    }

    /// The generic class gets `null` for whatever the subclass stores itself.
    fn constructor_of_subclass(&self, constructor: Sym, original: Sym, span: Span) -> Tree {
        let (class, generic) = (constructor.owner(), original.owner());
        let argument = |param: Sym| {
            let holders = generic.decls_named(param.name());
            let field = holders.iter().find_map(|&field| self.copy_of(field, class).filter(|_| !field.is_method()));
            let Some(field) = field else {
                return Tree::ident(param, span);
            };
            param.set_name(field.name());
            let has_public_getter = holders.iter().any(|getter| getter.is_method() && !getter.is(Flags::PROTECTED));
            match has_public_getter {
                true if param.info().is_unit() => Tree::unit(span),
                true => Tree::null(span),
                false => Tree::ident(param, span),
            }
        };
        let args = params_of(constructor).into_iter().map(argument).collect();
        let inherited = Tree::new(TreeKind::Super { class, mix: None }, class.parents()[0], span).select(original);
        let call = Tree::new(TreeKind::Apply(inherited, args), class.parents()[0], span);
        define(constructor, Tree::block(vec![call], Tree::unit(span)))
    }

    fn copy_of(&self, original: Sym, class: Sym) -> Option<Sym> {
        let is_copy = |(_, role): &&(Sym, Role)| matches!(*role, Role::Copy(of) if of == original);
        self.roles[&class].iter().find(is_copy).map(|(copy, _)| *copy)
    }

    /// Makes copied code use the subclass's fields and accessors.
    pub(super) fn use_own_members(&self, tree: &mut Tree, class: Sym) {
        let generic = self.generics[&class].0;
        tree.rewrite(&mut |tree| {
            let TreeKind::Select(receiver, member) = &mut *tree.kind else { return };
            if member.owner() != generic {
                return;
            }
            let own = match member.is_method() {
                true => self
                    .overriders
                    .get(&(*member, class))
                    .copied()
                    .filter(|_| member.is(Flags::ACCESSOR) && !member.is(Flags::LAZY) || member.is_constructor()),
                false => self.copy_of(*member, class),
            };
            *member = own.filter(|_| matches!(*receiver.kind, TreeKind::This(_))).unwrap_or(*member);
        });
    }
}

/// Lets subclasses override, and reach, whatever they will have an unboxed version of.
pub(super) fn open_to_subclasses(class: Sym) {
    for member in class.decls().into_iter().filter(|member| member.is_term() && !member.is_constructor()) {
        if !relevant_params(class, member).is_empty() {
            // Unlike a member that an inner class needs, it keeps its name.
            if member.is(Flags::PRIVATE) {
                member.remove_flags(Flags::PRIVATE);
                member.add_flags(Flags::PROTECTED);
            }
            member.add_flags(Flags::SPECIALIZED);
        }
    }
}
