//! Where an expression stands: a chain of scopes, from its own out to the root imports.

use std::cell::{Cell, OnceCell, RefCell};
use std::ops::Deref;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::implicits::Searches;
use super::namer::ClassPlan;
use crate::compiler::diagnostic::Result;
use crate::compiler::inlining::Bodies;
use crate::compiler::name::{FreshNames, Name};
use crate::compiler::symbols::{Flags, Scope, Sym, SymKind, known_module, target, universe};
use crate::compiler::syntax::ast::{self, Node};
use crate::compiler::tree::Tree;
use crate::compiler::{Diagnostic, Span};

#[derive(Clone)]
pub(super) struct Context(Rc<Frame>);

pub(super) struct Frame {
    pub outer: Option<Context>,
    pub shared: Rc<Shared>,
    /// Owns what is defined here.
    pub owner: Sym,
    pub bindings: Bindings,
    /// How many scopes enclose this one. An import is as deep as the scope that it stands in.
    pub depth: u32,
    pub allows_views: bool,
}

pub(super) enum Bindings {
    None,
    Locals(RefCell<Scope>),
    /// The members of a package or a class, and the name that the class gives to `this`.
    Members {
        of: Sym,
        alias: Option<Name>,
    },
    Import(ImportScope),
}

pub(super) struct ImportScope {
    /// `None` for the imports that every file has.
    pub syntax: Option<Node<ast::Import>>,
    pub qualifier: OnceCell<Result<Tree>>,
    pub is_resolving: Cell<bool>,
}

/// What all the contexts of one job share.
#[derive(Default)]
pub(super) struct Shared {
    errors: RefCell<Vec<Diagnostic>>,
    /// Why a symbol has no signature.
    failures: RefCell<FxHashMap<Sym, Diagnostic>>,
    /// Right-hand sides that were typed early, to infer a type.
    pub bodies: RefCell<FxHashMap<Sym, Tree>>,
    /// For each method, the context in which its parameters are in scope.
    pub method_scopes: RefCell<FxHashMap<Sym, Context>>,
    pub classes: RefCell<FxHashMap<Sym, Rc<ClassPlan>>>,
    pub searches: Searches,
    /// The `inline` methods whose bodies have been typed.
    pub inline_definitions: RefCell<Bodies>,
    /// The `inline` methods that a call needed before their turn.
    pub typed_early: RefCell<FxHashSet<Sym>>,
    /// The token after the `inline` of each `inline if` and `inline match`.
    pub inline_marks: Vec<Span>,
    pub call_sites: RefCell<super::CallSites>,
    /// scalac counts afresh in each outermost member.
    fresh: RefCell<FxHashMap<Sym, FreshNames>>,
}

impl Shared {
    pub fn new(files: &[ast::File], earlier: &[&Bodies]) -> Self {
        let inline_marks = files.iter().flat_map(|file| &file.inline_ifs).copied().collect();
        let known = earlier.iter().copied().flatten().map(|(&method, body)| (method, body.clone()));
        Self { inline_marks, inline_definitions: RefCell::new(known.collect()), ..Self::default() }
    }

    pub fn report(&self, error: Diagnostic) {
        self.errors.borrow_mut().push(error);
    }

    pub fn record_failure(&self, sym: Sym, error: Diagnostic) {
        self.failures.borrow_mut().entry(sym).or_insert(error);
    }

    /// Completes a symbol, and returns the error in its signature if there is one.
    pub fn completed(&self, sym: Sym) -> Result<()> {
        sym.complete();
        self.failures.borrow().get(&sym).cloned().map_or(Ok(()), Err)
    }

    /// Lets go of the contexts, which refer back to this, and returns the errors.
    pub fn finish(&self) -> Vec<Diagnostic> {
        self.method_scopes.take();
        self.classes.take();
        self.errors.take()
    }
}

impl Deref for Context {
    type Target = Frame;

    fn deref(&self) -> &Frame {
        &self.0
    }
}

impl Context {
    pub fn root(shared: &Rc<Shared>) -> Self {
        let root = universe().root;
        let frame = Frame {
            outer: None,
            shared: shared.clone(),
            owner: root,
            bindings: Bindings::None,
            depth: 0,
            allows_views: true,
        };
        Self(Rc::new(frame))
    }

    /// The scope of `import java.lang._`, `import scala._` or `import Predef._`.
    pub fn with_root_import(&self, path: &str) -> Self {
        let qualifier = OnceCell::from(Ok(Tree::ident(known_module(path), Span::default())));
        self.nested(
            self.owner,
            Bindings::Import(ImportScope { syntax: None, qualifier, is_resolving: Cell::new(false) }),
        )
    }

    fn frame(&self, owner: Sym, bindings: Bindings) -> Frame {
        Frame {
            outer: Some(self.clone()),
            shared: self.shared.clone(),
            owner,
            bindings,
            depth: self.depth,
            allows_views: true,
        }
    }

    fn nested(&self, owner: Sym, bindings: Bindings) -> Self {
        Self(Rc::new(Frame { depth: self.depth + 1, ..self.frame(owner, bindings) }))
    }

    pub fn with_locals(&self, owner: Sym) -> Self {
        self.nested(owner, Bindings::Locals(RefCell::default()))
    }

    pub fn with_members(&self, of: Sym, alias: Option<Name>) -> Self {
        self.nested(of, Bindings::Members { of, alias })
    }

    pub fn with_import(&self, import: &Node<ast::Import>) -> Self {
        let scope =
            ImportScope { syntax: Some(import.clone()), qualifier: OnceCell::new(), is_resolving: Cell::new(false) };
        Self(Rc::new(self.frame(self.owner, Bindings::Import(scope))))
    }

    pub fn owned_by(&self, owner: Sym) -> Self {
        Self(Rc::new(self.frame(owner, Bindings::None)))
    }

    pub fn without_views(&self) -> Self {
        Self(Rc::new(Frame { allows_views: false, ..self.frame(self.owner, Bindings::None) }))
    }

    /// This context, then each around it.
    pub fn frames(&self) -> impl Iterator<Item = &Context> {
        std::iter::successors(Some(self), |context| context.outer.as_ref())
    }

    /// The classes whose `this` is in scope, innermost first. A class's own is not, in its constructor's call.
    pub fn enclosing_classes(&self) -> impl Iterator<Item = Sym> {
        self.frames().filter_map(|frame| match frame.bindings {
            Bindings::Members { of, .. } if of.is_class() => Some(of),
            _ => None,
        })
    }

    /// Whether a block or a case around this place has defined `local`.
    pub fn binds(&self, local: Sym) -> bool {
        self.frames().any(|frame| matches!(&frame.bindings, Bindings::Locals(scope) if scope.borrow().named(local.name()).contains(&local)))
    }

    /// Adds a symbol to the innermost scope.
    pub fn bind(&self, sym: Sym) -> Sym {
        match &self.bindings {
            Bindings::Locals(scope) => scope.borrow_mut().enter(sym),
            Bindings::Members { of, .. } if of.is_package() => universe().publish(sym),
            Bindings::Members { of, .. } => _ = of.enter(sym),
            Bindings::None if self.owner.is_class() && sym.owner() == self.owner => _ = self.owner.enter(sym),
            Bindings::None | Bindings::Import(_) => _ = self.outer.as_ref().map(|outer| outer.bind(sym)),
        }
        sym
    }

    pub fn fresh_name(&self, prefix: &str) -> Name {
        let top = match target().typing.stores_only_effects {
            true => universe().root,
            false => {
                self.owner.owners().filter(|owner| owner.is_term() && !owner.is_package()).last().unwrap_or(self.owner)
            }
        };
        self.shared.fresh.borrow_mut().entry(top).or_default().next(prefix)
    }

    /// Evaluates `value` into a new local among `statements`, and returns a reference to that.
    pub fn hold(&self, name: Name, flags: Flags, value: Tree, statements: &mut Vec<Tree>) -> Tree {
        let span = value.span;
        let local = Sym::new(SymKind::Value, name, self.owner, flags).at(span).with_info(value.ty.widen());
        value.change_owner(self.owner, local);
        statements.push(Tree::val_def(local, value, span));
        Tree::ident(local, span)
    }

    /// Does some typing from this place, to which the opaque types around it are transparent.
    pub fn looking<T>(&self, work: impl FnOnce() -> T) -> T {
        let outer = universe().viewpoint.replace(Some(self.owner));
        let result = work();
        universe().viewpoint.set(outer);
        result
    }

    /// Declines the whole job. A caller with a second plan must not take our gap for an ill-typed first one.
    pub fn unsupported(&self, span: Span, construct: &str) -> Diagnostic {
        let refusal = Diagnostic::unsupported(span, construct);
        self.shared.report(refusal.clone());
        refusal
    }
}
