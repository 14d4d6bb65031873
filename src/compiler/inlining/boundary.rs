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

/// `is_argument` says that the call is inside a function that is an `inline` argument. scalac types that again, after which
/// it no longer recognises a boundary of type `Unit`, and leaves all its breaks as exceptions.
pub fn expand(call: &Tree, owner: Sym, is_argument: bool) -> Result<Tree> {
    let (span, result) = (call.span, call.ty.widen());
    let TreeKind::Function(function) = &*call.arguments()[0].kind else {
        return Err(Diagnostic::unsupported(span, "a `boundary` around something other than a block"));
    };
    let local = declare::value("local", owner, Flags::empty(), nested_class("Label").applied_to(&[result])).at(span);
    let mut bindings = Bindings::new(owner);
    bindings.substitute(function.params[0], Tree::ident(local, span));
    let mut body = bindings.instantiate(&function.body, |_| {})?;
    let end = Sym::new(SymKind::Label, "boundary", owner, Flags::SYNTHETIC | Flags::ARTIFACT);
    let params = Vec::from_iter((!result.is_unit()).then(|| declare::value("x", end, Flags::PARAM, result)));
    let end = end.with_info(Type::method(&params, Type::nothing()));
    let is_opaque = is_argument && result.is_unit();
    let jumps = !is_opaque && jump_directly(&mut body, local, end);
    if is_opaque || body.any(&mut |tree| matches!(*tree.kind, TreeKind::Ident(sym) if sym == local)) {
        let label = Tree::construct(local.info(), nested_class("Label").constructors()[0], span).apply(Vec::new());
        let catches = vec![catch_break(local, result, is_opaque, owner, span)];
        let guarded = Tree::new(TreeKind::Try { body, catches, finalizer: Tree::empty() }, result, span);
        body = Tree::block(vec![Tree::val_def(local, label, span)], guarded);
    }
    Ok(match params[..] {
        _ if !jumps => body,
        [value] => Tree::block(
            vec![Tree::jump(end, vec![body], span)],
            Tree::label(end, params, Tree::ident(value, span)).with_type(result),
        ),
        _ => Tree::block(vec![body], Tree::label(end, params, Tree::unit(span)).with_type(result)),
    })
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
        TreeKind::Try { body, catches, .. } if catches.first().is_some_and(catches_break) => {
            jumps |= jump_directly(body, local, end)
        }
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
        *tree = Tree::block(effects, Tree::jump(end, values, span));
        jumps = true;
    }
    jumps
}

/// Whether a case is that of an inner boundary, which a jump may leave.
fn catches_break(case: &Case) -> bool {
    matches!(&*case.body.kind, TreeKind::If(test, value, _) if test.calls("isSameLabelAs") && value.calls("value"))
}

/// `case ex: Break[T] => if (ex.isSameLabelAs(local)) ex.value else throw ex`
fn catch_break(local: Sym, result: Type, is_opaque: bool, owner: Sym, span: Span) -> Case {
    let tested = nested_class("Break").applied_to(&[result]);
    let caught = declare::value("ex", owner, Flags::empty(), tested).at(span);
    let exception = || Tree::ident(caught, span);
    let is_ours = exception().select_named("isSameLabelAs").apply(vec![Tree::ident(local, span)]);
    let typed = Pattern::new(PatternKind::Typed { tested, tag: Tree::empty() }, tested, span);
    let value = if is_opaque { Tree::unit(span) } else { exception().select_named("value") };
    Case {
        pattern: Pattern::new(PatternKind::Bind(caught, typed), tested, span),
        guard: Tree::empty(),
        body: Tree::if_else(is_ours, value, exception().throw(), result),
    }
}
