//! Leaves every method with one list of plain parameters, and every function as a call of a method.
//!
//! before: `def twice(n: Int)(body: => Unit) = xs.foreach(x => body)`
//! after:  `def twice(n: Int, body: () => Unit) = xs.foreach({ def $anonfun$twice(x) = body.apply(); x => $anonfun$twice(x) })`
//!
//! Code that moves into a method of its own can no longer simply `return`: see [`returns`].

mod arguments;
mod context_results;
mod functions;
mod returns;
mod varargs;

pub(super) use arguments::THUNK;
pub(super) use functions::is_lambda_body;

use rustc_hash::FxHashMap;

pub use arguments::pack_repeated;

use super::{Phase, declare};
use crate::compiler::diagnostic::{Diagnostic, Result};
use crate::compiler::name::{FreshNames, Name};
use crate::compiler::symbols::{Flags, Sym, SymKind, target, universe};
use crate::compiler::tree::{DefDef, Tree, TreeKind, Unit};

pub(super) const PHASE: Phase = Phase { name: "uncurry", run, leaves: is_uncurried };

fn is_uncurried(tree: &Tree) -> bool {
    match &*tree.kind {
        TreeKind::DefDef(method) => method.params.len() == 1,
        TreeKind::Apply(function, _) => !matches!(*function.kind, TreeKind::Apply(..)),
        TreeKind::Splat(_) | TreeKind::Import(_) | TreeKind::TypeDef(_) => false,
        _ => true,
    }
}

fn run(unit: &mut Unit) -> Result<()> {
    let Unit { trees, fresh, .. } = unit;
    let mut uncurry = Uncurry { fresh, return_keys: FxHashMap::default() };
    let place = Place { owner: universe().root, member: Name::new(""), has_operands: false, precedes_this: false };
    uncurry.statements(trees, place)
}

struct Uncurry<'u> {
    fresh: &'u mut FreshNames,
    /// What identifies each run of a method from which a closure returns.
    return_keys: FxHashMap<Sym, Sym>,
}

#[derive(Clone, Copy)]
struct Place {
    owner: Sym,
    /// The member after which functions here are named.
    member: Name,
    /// The JVM's stack may hold operands here, which catching an exception would lose.
    has_operands: bool,
    /// In an early definition, or in the call that a constructor begins with.
    precedes_this: bool,
}

impl Place {
    fn among_operands(self) -> Self {
        Self { has_operands: true, ..self }
    }

    /// The inside of a definition that stands here.
    fn inside(self, sym: Sym) -> Self {
        let is_named_member = sym.owner().is_class() && !functions::is_expanded(sym.owner());
        Self { owner: sym, member: if is_named_member { functions::name_for(sym) } else { self.member }, ..self }
    }
}

impl Uncurry<'_> {
    fn visit(&mut self, tree: &mut Tree, place: Place) -> Result<()> {
        match &mut *tree.kind {
            TreeKind::ClassDef(class, body) => self.class(*class, body, place),
            TreeKind::DefDef(method) => self.method(method, place.inside(method.sym)),
            TreeKind::ValDef(sym, value) => self.value(*sym, value, place),
            TreeKind::Block(statements, result) => {
                self.statements(statements, place)?;
                self.visit(result, place)
            }
            TreeKind::Function(_) => self.function(tree, place),
            TreeKind::Apply(..) | TreeKind::TypeApply(..) | TreeKind::Select(..) | TreeKind::Ident(_) => {
                self.application(tree, place)
            }
            TreeKind::Assign(..) => tree.try_each_child_mut(&mut |child| self.visit(child, place.among_operands())),
            TreeKind::Return { method, .. } if !returns::is_local(*method, place.owner) => {
                self.non_local_return(tree, place)
            }
            TreeKind::Try { catches, .. }
                if place.has_operands && !catches.is_empty() && target().members.lifts_try =>
            {
                self.lift_try(tree, place)
            }
            _ => tree.try_each_child_mut(&mut |child| self.visit(child, place)),
        }
    }

    fn statements(&mut self, statements: &mut Vec<Tree>, place: Place) -> Result<()> {
        statements.retain(|statement| !matches!(*statement.kind, TreeKind::Import(_) | TreeKind::TypeDef(_)));
        statements.iter_mut().try_for_each(|statement| self.visit(statement, place))
    }

    fn class(&mut self, class: Sym, body: &mut Vec<Tree>, around: Place) -> Result<()> {
        let member = match () {
            () if functions::is_expanded(class) => around.member,
            () if class.is_trait() => Name::new("$init$"),
            () => Name::new("new"),
        };
        varargs::add_bridges(class, body);
        let place = Place { owner: class.statement_owner(), member, precedes_this: false, ..around };
        self.statements(body, place)
    }

    fn value(&mut self, sym: Sym, value: &mut Tree, place: Place) -> Result<()> {
        let is_plain_local = place.owner.is_method() && !place.owner.is(Flags::STABLE) && !sym.is(Flags::LAZY);
        let around = if sym.is(Flags::CASE) && sym.is_local() { place } else { place.inside(sym) };
        let inside = Place { has_operands: place.has_operands || !is_plain_local, ..around };
        self.visit(value, inside)
    }

    fn method(&mut self, method: &mut DefDef, place: Place) -> Result<()> {
        let place = Place { has_operands: false, ..place };
        let span = method.body.span;
        context_results::take_params(method, span)?;
        if target().members.flags_synchronized_methods {
            synchronize_whole_method(method);
        }
        match &mut *method.body.kind {
            TreeKind::Block(statements, result) if method.sym.is_constructor() && !statements.is_empty() => {
                let early = statements.iter().take_while(|it| it.defined().is_some_and(|local| local.is(Flags::EARLY)));
                let mut rest = statements.split_off(early.count() + 1);
                statements.iter_mut().try_for_each(|statement| self.before_this(statement, place))?;
                self.statements(&mut rest, place)?;
                statements.append(&mut rest);
                self.visit(result, place)?;
            }
            _ if arguments::is_by_name(method.sym) => method.body = self.unforced(method.body.take(), place)?,
            _ => self.visit(&mut method.body, place)?,
        }
        self.catch_returns(method, place)?;
        self.flatten_params(method);
        Ok(())
    }

    fn before_this(&mut self, tree: &mut Tree, place: Place) -> Result<()> {
        mark_early_classes(tree);
        self.visit(tree, Place { precedes_this: true, ..place })
    }

    /// A parameter whose type names another is read through a copy, as the two now share a list. So are the generic ones beside it.
    fn flatten_params(&mut self, method: &mut DefDef) {
        let params = method.params.concat();
        let mut copies = Vec::new();
        let is_copying = !method.body.is_empty()
            && target().members.copies_dependent_params
            && params.iter().any(|param| param.info().mentions(&params));
        let is_copied =
            |param: &&Sym| param.info().mentions(&params) || param.info().mentions(method.sym.type_params());
        for &param in params.iter().filter(|param| is_copying && is_copied(param)) {
            let (name, span) = (self.fresh.next(&param.name().append("$")), method.body.span);
            let copy = declare::value(name, method.sym, Flags::SYNTHETIC, param.info());
            method.body.rewrite(&mut |tree| match &mut *tree.kind {
                TreeKind::Ident(sym) if *sym == param => *sym = copy,
                _ => {}
            });
            copies.push(Tree::val_def(copy, Tree::ident(param, span), span));
        }
        method.body = Tree::block(copies, method.body.take());
        method.params = vec![params];
    }

    /// A method starts with an empty stack, so the `try` gets one of its own.
    fn lift_try(&mut self, tree: &mut Tree, place: Place) -> Result<()> {
        let (name, span) = (self.fresh.next("liftedTree"), tree.span);
        let method = declare::method(name, place.owner, Flags::ARTIFACT, &[], tree.ty).at(span);
        tree.give_locals_to(method);
        let call = Tree::ident(method, span).apply(Vec::new());
        *tree = Tree::block(vec![Tree::def_def(method, tree.take(), span)], call);
        self.visit(tree, place)
    }

    /// Merges the argument lists of a call, and gives one to a call that has none.
    fn application(&mut self, tree: &mut Tree, place: Place) -> Result<()> {
        let (ty, span) = (tree.ty, tree.span);
        let is_jump = tree.symbol().is_some_and(|callee| callee.kind() == SymKind::Label);
        let is_applied = matches!(*tree.kind, TreeKind::Apply(..));
        let among_args = if is_applied && !is_jump { place.among_operands() } else { place };
        let is_try = tree.receiver().is_some_and(|receiver| matches!(*receiver.kind, TreeKind::Try { .. }));
        let at_receiver = match tree.receiver().and_then(|receiver| receiver.ty.class()) {
            Some(class)
                if class.is_value_class() && is_try && !is_applied && target().members.lifts_try_as_receiver =>
            {
                return Err(Diagnostic::unsupported(span, "selecting from a `try` that gives a value class"));
            }
            // It will be an argument, of an extension method or of its box's constructor.
            Some(class) if class.is_value_class() => place.among_operands(),
            _ if target().members.lifts_try_as_receiver => among_args,
            _ => place,
        };
        let mut args = Vec::new();
        let callee = self.callee(tree.take(), &mut args, at_receiver, among_args)?;
        *tree = match callee.symbol().filter(|_| !matches!(*callee.kind, TreeKind::Apply(..))) {
            Some(sym) if arguments::is_by_name(sym) => arguments::force(callee),
            Some(sym) if is_applied || sym.is_method() && !is_type_operator(sym) => {
                Tree::new(TreeKind::Apply(callee, args), ty, span)
            }
            _ => callee,
        };
        Ok(())
    }

    fn callee(&mut self, mut tree: Tree, args: &mut Vec<Tree>, at_receiver: Place, among_args: Place) -> Result<Tree> {
        match &mut *tree.kind {
            TreeKind::Apply(function, list) => {
                let (params, method) = (function.ty.params(), function.symbol());
                context_results::merge_call(function);
                let callee = self.callee(function.take(), args, at_receiver, among_args)?;
                args.extend(self.arguments(std::mem::take(list), params, method, tree.span, among_args)?);
                return Ok(callee);
            }
            TreeKind::TypeApply(function, _) => {
                *function = self.callee(function.take(), args, at_receiver, among_args)?
            }
            TreeKind::Select(receiver, _) => self.visit(receiver, at_receiver)?,
            _ => {}
        }
        Ok(tree)
    }
}

/// `isInstanceOf` or `asInstanceOf`, which are no calls.
fn is_type_operator(method: Sym) -> bool {
    method.is(Flags::BUILTIN) && method.name().ends_with("InstanceOf")
}

/// `def f = synchronized { … }` leaves the locking to the JVM.
fn synchronize_whole_method(method: &mut DefDef) {
    let class = method.sym.enclosing_class().filter(|class| !class.is_trait());
    let locks_this = method.body.symbol().is_some_and(|it| it.is(Flags::BUILTIN) && it.name() == "synchronized")
        && method.body.receiver().is_some_and(|lock| matches!(*lock.kind, TreeKind::This(own) if Some(own) == class));
    if locks_this
        && !functions::is_lambda_body(method.sym)
        && let TreeKind::Apply(_, args) = &mut *method.body.kind
    {
        method.sym.add_flags(Flags::SYNCHRONIZED);
        method.body = args.remove(0);
    }
}

/// A class inside a function belongs to that function's own class.
fn mark_early_classes(tree: &Tree) {
    match *tree.kind {
        TreeKind::ClassDef(class, _) => class.add_flags(Flags::IN_CONSTRUCTOR),
        TreeKind::Function(_) => {}
        _ => tree.for_each_child(&mut mark_early_classes),
    }
}
