//! `boundary` and `break`. A `break` is a jump where it can be, and an exception where it must leave a closure, a
//! method or a `try`.
//!
//! before: `boundary { if (done) break(1); xs.foreach(x => break(x)); 0 }`
//! after:  `end: { val local = new Label; try { if (done) end(1); xs.foreach(x => break(x)(local)); 0 } catch … }`

use super::arguments::Bindings;
use crate::compiler::Span;
use crate::compiler::diagnostic::{Diagnostic, Result};
use crate::compiler::lower::declare;
use crate::compiler::symbols::{Flags, Sym, SymKind, known_module};
use crate::compiler::tree::{Case, Pattern, PatternKind, Tree, TreeKind};
use crate::compiler::types::{Param, Type, TypeKind};

pub const OBJECT: &str = "scala.util.boundary";

pub fn expand(call: &Tree, owner: Sym) -> Result<Tree> {
    let (span, result) = (call.span, call.ty.widen());
    let TreeKind::Function(function) = &*call.arguments()[0].kind else {
        return Err(Diagnostic::unsupported(span, "a `boundary` around something other than a block"));
    };
    if result.is_any() {
        return Err(Diagnostic::unsupported(span, "inferring the type of a `boundary` from its body")
            .with_hint("give the type, as in `boundary[Int]`"));
    }
    let local = declare::value("local", owner, Flags::empty(), nested_class("Label").applied_to(&[result])).at(span);
    let mut bindings = Bindings::new(owner);
    bindings.substitute(function.params[0], Tree::ident(local, span));
    let mut body = bindings.instantiate(&function.body, |_| {})?;
    let is_other_label = |sym: Sym| sym != local && sym.name() == "local" && sym.info().class() == local.info().class();
    let leaves_two = |tree: &Tree| label_of_break(tree).is_some_and(|label| label != local);
    if body.any(&mut |tree| leaves_two(tree) || tree.defined().is_some_and(is_other_label)) {
        return Err(Diagnostic::unsupported(span, "nested boundaries that are not plain jumps"));
    }
    let end = Sym::new(SymKind::Label, "boundary", owner, Flags::SYNTHETIC | Flags::ARTIFACT);
    let params = Vec::from_iter((!result.is_unit()).then(|| declare::value("x", end, Flags::PARAM, result)));
    let end = end.with_info(Type::method(&params, result));
    let jumps = jump_directly(&mut body, local, end);
    if body.any(&mut |tree| matches!(*tree.kind, TreeKind::Ident(sym) if sym == local)) {
        let label = Tree::construct(local.info(), nested_class("Label").constructors()[0], span).apply(Vec::new());
        let catches = vec![catch_break(local, result, owner, span)];
        let guarded = Tree::new(TreeKind::Try { body, catches, finalizer: Tree::empty() }, result, span);
        body = Tree::block(vec![Tree::val_def(local, label, span)], guarded);
    }
    Ok(match params[..] {
        _ if !jumps => body,
        [value] => {
            Tree::block(vec![Tree::jump(end, vec![body], span)], Tree::label(end, params, Tree::ident(value, span)))
        }
        _ => Tree::block(vec![body], Tree::label(end, params, Tree::unit(span))),
    })
}

/// The typer settles a boundary's type before it sees the body. For a statement, the body alone decides it.
pub fn settle_statements(tree: &mut Tree) {
    let TreeKind::Block(statements, result) = &mut *tree.kind else { return };
    let settled = statements.iter_mut().map(settle).filter(|&is_settled| is_settled).count();
    // A value that the typer discarded turns out not to be one.
    if (settled, statements.len()) == (1, 1)
        && result.constant().is_some()
        && result.span.start == statements[0].span.start
    {
        *tree = statements.remove(0);
    }
}

fn settle(statement: &mut Tree) -> bool {
    let is_boundary = statement.calls("apply") && statement.symbol().is_some_and(|it| it.owner().is_named(OBJECT));
    let carries_value = |tree: &Tree| label_of_break(tree).is_some() && tree.arguments().len() > 1;
    let gives_nothing = |body: &Tree| body.ty.is_unit() && !body.any(&mut |tree| carries_value(tree));
    let is_unit = is_boundary
        && statement.ty.is_any()
        && matches!(&*statement.arguments()[0].kind, TreeKind::Function(it) if gives_nothing(&it.body));
    if is_unit {
        statement.ty = Type::unit();
    }
    is_unit
}

fn nested_class(name: &str) -> Sym {
    known_module(OBJECT).module_class().type_named(name).expect("a class of the library")
}

fn label_of_break(tree: &Tree) -> Option<Sym> {
    let is_break = tree.calls("break") && !tree.ty.is_method() && tree.symbol()?.owner().is_named(OBJECT);
    tree.arguments().last().filter(|_| is_break)?.symbol()
}

/// Returns whether there was a `break` that could jump.
fn jump_directly(tree: &mut Tree, local: Sym, end: Sym) -> bool {
    let mut jumps = false;
    match &mut *tree.kind {
        TreeKind::Function(_) | TreeKind::DefDef(_) | TreeKind::ClassDef(..) | TreeKind::Try { .. } => {}
        TreeKind::ValDef(sym, _) if sym.is(Flags::LAZY) => {}
        TreeKind::Apply(function, args) => {
            let is_by_name = |index| {
                function.ty.params().get(index).is_some_and(|it: &Param| matches!(it.ty.kind(), TypeKind::ByName(_)))
            };
            let strict = args.iter_mut().enumerate().filter(|(index, _)| !is_by_name(*index));
            strict.for_each(|(_, arg)| jumps |= jump_directly(arg, local, end));
            jumps |= jump_directly(function, local, end);
        }
        _ => tree.for_each_child_mut(&mut |child| jumps |= jump_directly(child, local, end)),
    }
    if label_of_break(tree) == Some(local) {
        let (args, span) = (tree.arguments(), tree.span);
        let values: Vec<_> = args[..args.len() - 1].iter().copied().cloned().collect();
        let (effects, values) =
            if end.info().params().is_empty() { (values, Vec::new()) } else { (Vec::new(), values) };
        *tree = Tree::block(effects, Tree::jump(end, values, span).with_type(Type::nothing()));
        jumps = true;
    }
    jumps
}

/// `case ex: Break[T] => if (ex.isSameLabelAs(local)) ex.value else throw ex`
fn catch_break(local: Sym, result: Type, owner: Sym, span: Span) -> Case {
    let tested = nested_class("Break").applied_to(&[result]);
    let caught = declare::value("ex", owner, Flags::empty(), tested).at(span);
    let exception = || Tree::ident(caught, span);
    let is_ours = exception().select_named("isSameLabelAs").apply(vec![Tree::ident(local, span)]);
    let typed = Pattern::new(PatternKind::Typed { tested, tag: Tree::empty() }, tested, span);
    Case {
        pattern: Pattern::new(PatternKind::Bind(caught, typed), tested, span),
        guard: Tree::empty(),
        body: Tree::if_else(is_ours, exception().select_named("value"), exception().throw(), result),
    }
}
