//! Runs the body of a `@specialized` class for an instance of one of its subclasses.
//!
//! The generic constructor runs first, when the unboxed fields are not yet set. If its statements read one, they are
//! skipped (`if (!specInstance$) …`) and the subclass repeats them all. Otherwise it only initializes its own fields.

use super::{Specializer, define, params_of};
use crate::compiler::Span;
use crate::compiler::diagnostic::{Diagnostic, Result};
use crate::compiler::lower::privacy::{expand_name, make_not_private};
use crate::compiler::symbols::{Flags, Sym, SymKind, target};
use crate::compiler::target::Fence;
use crate::compiler::tree::{Tree, TreeKind};
use crate::compiler::types::Type;

const INSTANCE_TEST: &str = "specInstance$";

impl Specializer {
    pub(super) fn has_specialized_accessors(&self, class: Sym) -> bool {
        let is_replaced = |accessor: &Sym| accessor.is(Flags::SPECIALIZED) || self.overrides.contains_key(accessor);
        class.decls().iter().filter(|member| member.is(Flags::ACCESSOR)).any(is_replaced)
    }

    pub(super) fn add_instance_test(&self, class: Sym, body: &mut Vec<Tree>, span: Span) {
        let mut family = class.parents().iter().filter_map(|parent| parent.class()).chain([class]);
        let is_specialized = family.any(|member| self.generics.contains_key(&member));
        body.push(define(instance_test(class), Tree::boolean(is_specialized, span)));
    }

    /// `originals` is the body of the generic class, and `body` that of its subclass `class`.
    pub(super) fn repeat_initialization(
        &self,
        class: Sym,
        originals: &[Tree],
        body: &mut Vec<Tree>,
        span: Span,
    ) -> Result<()> {
        let generic = self.generics[&class].0;
        let originals = if generic.is_trait() { &[] } else { originals };
        let repeats_all = self.is_guarded(generic, originals);
        let is_repeated =
            |member: &&Tree| repeats_all || member.defined().is_some_and(|field| field.is(Flags::SPECIALIZED));
        for original in originals.iter().filter(|member| is_initializer(member)).filter(is_repeated) {
            let statement = as_statement(original.clone(), generic);
            let is_unboxed = original.defined().is_some_and(|field| field.is(Flags::SPECIALIZED));
            if !is_unboxed
                && statement.any(&mut |tree| tree.defined().is_some() || matches!(*tree.kind, TreeKind::Function(_)))
            {
                return Err(Diagnostic::unsupported(
                    original.span,
                    "a local or a lambda in the body of a `@specialized` class",
                ));
            }
            let mut copy =
                if is_unboxed { self.copier(class).copy(&statement, "a `@specialized` class")? } else { statement };
            copy.give_locals_to(class.statement_owner());
            copy.rewrite(&mut |tree| reach_from_subclass(tree, class, generic));
            if is_unboxed {
                self.use_own_members(&mut copy, class);
            }
            body.push(copy);
        }
        if target().matching.subclasses_keep_parameters {
            body.extend(self.copies_of_parameters(class).map(|field| Tree::val_def(field, Tree::empty(), span)));
        }
        let is_accessor = |(_, role): &(Sym, super::subclasses::Role)| matches!(role, super::subclasses::Role::Copy(of) if of.is(Flags::ACCESSOR));
        if self.roles[&class].iter().any(is_accessor) {
            self.add_instance_test(class, body, span);
        }
        body.extend(fence(generic, span));
        Ok(())
    }

    fn copies_of_parameters(&self, class: Sym) -> impl Iterator<Item = Sym> {
        let generic = self.generics[&class].0;
        let params = class.constructors().first().map(|&primary| params_of(primary)).unwrap_or_default();
        let is_hidden = move |param: &Sym| {
            let holders = generic.decls_named(param.name());
            !holders.is_empty() && holders.iter().all(|holder| holder.is(Flags::PRIVATE))
        };
        params.into_iter().filter(is_hidden).map(move |param| {
            let field = Sym::new(
                SymKind::Value,
                param.name(),
                class,
                Flags::PRIVATE | Flags::PARAM_ACCESSOR | Flags::SPECIALIZED,
            );
            class.enter(field.with_info(param.info()))
        })
    }

    pub(super) fn guard_initialization(&self, generic: Sym, body: &mut Vec<Tree>, span: Span) {
        if self.is_guarded(generic, body) {
            let mut statements = Vec::new();
            for member in body.iter_mut().filter(|member| is_initializer(member)) {
                let field =
                    member.defined().map_or_else(Tree::empty, |field| Tree::val_def(field, Tree::empty(), span));
                statements.push(as_statement(std::mem::replace(member, field), generic));
            }
            body.retain(|member| !member.is_empty());
            let is_specialized = Tree::this(generic, span).read(instance_test(generic));
            let is_generic = Tree::new(TreeKind::Apply(is_specialized.negated(), Vec::new()), Type::boolean(), span);
            body.push(Tree::if_else(
                is_generic,
                Tree::block(statements, Tree::unit(span)),
                Tree::empty(),
                Type::unit(),
            ));
        }
        body.extend(fence(generic, span));
    }

    fn is_guarded(&self, generic: Sym, body: &[Tree]) -> bool {
        let is_stored =
            |member: Sym| member.is(Flags::SPECIALIZED) && (member.is(Flags::ACCESSOR) || !member.is_method());
        let mut reads_field =
            |tree: &Tree| tree.symbol().is_some_and(|member| member.owner() == generic && is_stored(member));
        !generic.is_trait()
            && self.has_specialized_accessors(generic)
            && body.iter().any(|member| is_initializer(member) && member.any(&mut reads_field))
    }
}

fn instance_test(class: Sym) -> Sym {
    class.term(INSTANCE_TEST).unwrap_or_else(|| {
        let method = Sym::new(SymKind::Method, INSTANCE_TEST, class, Flags::empty());
        class.enter(method.with_info(Type::method(&[], Type::boolean())))
    })
}

fn is_initializer(member: &Tree) -> bool {
    match &*member.kind {
        TreeKind::ValDef(_, value) => !value.is_empty(),
        TreeKind::Import(_) | TreeKind::Empty => false,
        _ => member.defined().is_none(),
    }
}

fn as_statement(initializer: Tree, class: Sym) -> Tree {
    match *initializer.kind {
        TreeKind::ValDef(field, value) => Tree::this(class, initializer.span).select(field).assign(value),
        _ => initializer,
    }
}

/// A parameter is read from the subclass's own constructor, and a field that stays generic is opened to it.
fn reach_from_subclass(tree: &mut Tree, class: Sym, generic: Sym) {
    if let TreeKind::This(of) = &mut *tree.kind
        && *of == generic
    {
        *of = class;
    }
    let inherited = |tree: &Tree| {
        let is_own =
            tree.receiver().is_some_and(|receiver| matches!(*receiver.kind, TreeKind::This(of) if of == class));
        tree.symbol().filter(|member| is_own && !member.is(Flags::SPECIALIZED))
    };
    if let TreeKind::Assign(target, _) = &*tree.kind {
        inherited(target).into_iter().for_each(open_field);
    } else if let Some(holder) =
        inherited(tree).filter(|member| member.is(Flags::PARAM_ACCESSOR) && !member.is(Flags::MUTABLE))
        && holder.is_method() == matches!(*tree.kind, TreeKind::Apply(..))
        && let Some(param) = params_of(class.constructors()[0]).into_iter().find(|param| param.name() == holder.name())
    {
        *tree = Tree::ident(param, tree.span);
    }
}

fn open_field(field: Sym) {
    let (class, name) = (field.owner(), field.name());
    make_not_private(field);
    if target().members.renames_accessors_together {
        let namesakes = [name, name.setter()].map(|name| class.decls_named(name)).concat();
        namesakes.into_iter().filter(|it| it.is(Flags::ACCESSOR)).for_each(|accessor| expand_name(accessor, class));
    }
    if target().classes.fence != Fence::Never {
        field.add_flags(Flags::MUTABLE);
    }
}

/// A `val` that a subclass might assign cannot rely on being final to be seen by other threads.
fn fence(generic: Sym, span: Span) -> Option<Tree> {
    let is_shared_val = |member: &Sym| {
        member.is(Flags::STABLE)
            && !member.is(Flags::SPECIALIZED | Flags::PARAM_ACCESSOR | Flags::DEFERRED | Flags::LAZY)
            && member.is(Flags::ACCESSOR)
    };
    let is_needed =
        target().classes.fence != Fence::Never && !generic.is_trait() && generic.decls().iter().any(is_shared_val);
    is_needed.then(|| Tree::call_static("scala.runtime.Statics", "releaseFence", Vec::new(), span))
}
