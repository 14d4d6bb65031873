//! Gives each `@main` method a class that the JVM can start.
//!
//! before: `@main def greet(times: Int) = …`
//! after:
//! ```scala
//! final class greet {
//!   static def main(args: Array[String]): Unit =
//!     try greet(parseArgument[Int](args, 0)) catch { case error: ParseError => showError(error) }
//! }
//! ```

use super::{Phase, declare};
use crate::compiler::Span;
use crate::compiler::diagnostic::{Diagnostic, Result};
use crate::compiler::symbols::{Flags, Sym, SymKind, known_module};
use crate::compiler::tree::{Case, Pattern, PatternKind, Tree, TreeKind, Unit};
use crate::compiler::types::{Type, TypeKind};

pub(super) const PHASE: Phase = Phase { name: "mainmethods", run, leaves: |_| true };

const PARSER: &str = "scala.util.CommandLineParser";

fn run(unit: &mut Unit) -> Result<()> {
    let mut methods = Vec::new();
    for tree in &unit.trees {
        tree.walk(&mut |tree| {
            if let TreeKind::DefDef(method) = &*tree.kind
                && method.sym.annotation("scala.main").is_some()
            {
                methods.push((method.sym, tree.span));
            }
        });
    }
    for (method, span) in methods {
        unit.trees.push(launcher(method, span)?);
    }
    Ok(())
}

fn launcher(method: Sym, span: Span) -> Result<Tree> {
    let refusal = |problem| Err(Diagnostic::error("main-method", span, format!("a `@main` method {problem}")));
    if !method.is_static() {
        return refusal("must be at the top level or in a static object");
    } else if !method.type_params().is_empty() {
        return refusal("cannot have type parameters");
    } else if method.info().param_lists().len() > 1 || method.info().is_implicit_method() {
        return refusal("can only have one plain list of parameters");
    }
    let class = Sym::new(SymKind::Class, method.name(), method.enclosing_package(), Flags::FINAL).at(span);
    class.set_type_params(&[]);
    class.set_parents(&[Type::object()]);
    let constructor = class.enter(declare::method("<init>", class, Flags::empty(), &[], class.own_type()));
    let initialization = declare::inherited(class, None, span).call("<init>", Vec::new());

    let main = class.enter(Sym::new(SymKind::Method, "main", class, Flags::STATIC).at(span));
    let args = declare::value("args", main, Flags::PARAM, Type::array(Type::string()));
    main.with_info(Type::method(&[args], Type::unit()));
    let body = reporting_errors(call(method, Tree::ident(args, span))?, main);
    let members = [(constructor, Tree::block(vec![initialization], Tree::unit(span))), (main, body)];
    Ok(Tree::class_def(class, members.map(|(member, body)| Tree::def_def(member, body, span)).into(), span))
}

fn call(method: Sym, args: Tree) -> Result<Tree> {
    let callee = Tree::reference(method, args.span);
    if !callee.ty.is_method() {
        return Ok(callee);
    }
    let parsed = (0..).zip(callee.ty.params()).map(|(index, param)| parse(args.clone(), index, param.ty));
    let parsed = parsed.collect::<Result<_>>()?;
    Ok(callee.apply(parsed))
}

fn parse(args: Tree, index: i32, ty: Type) -> Result<Tree> {
    let span = args.span;
    let (name, element) = match ty.kind() {
        TypeKind::Repeated(element) => ("parseRemainingArguments", element),
        _ => ("parseArgument", ty),
    };
    let readers = known_module(&format!("{PARSER}.FromString")).module_class();
    let reader = element
        .builtin()
        .and(element.class())
        .and_then(|class| readers.term(format!("given_FromString_{}", class.name())));
    let reader =
        reader.ok_or_else(|| Diagnostic::unsupported(span, format!("a `@main` parameter of type {element}")))?;
    let parser = Tree::reference(known_module(PARSER), span).select_named(name).apply_types(&[element]);
    let value = parser.apply(vec![args, Tree::int(index, span)]).apply(vec![Tree::reference(reader, span)]);
    Ok(if element == ty { value } else { Tree::new(TreeKind::Splat(value), ty.value_type(), span) })
}

fn reporting_errors(call: Tree, main: Sym) -> Tree {
    let span = call.span;
    let error = declare::value("error", main, Flags::empty(), Type::known(&format!("{PARSER}.ParseError"), &[]));
    let pattern = |kind| Pattern::new(kind, error.info(), span);
    let test = pattern(PatternKind::Typed { tested: error.info(), tag: Tree::empty() });
    let report = Tree::call_static(PARSER, "showError", vec![Tree::ident(error, span)], span);
    let catches = vec![Case { pattern: pattern(PatternKind::Bind(error, test)), guard: Tree::empty(), body: report }];
    let body = if call.ty.is_unit() { call } else { Tree::block(vec![call], Tree::unit(span)) };
    Tree::new(TreeKind::Try { body, catches, finalizer: Tree::empty() }, Type::unit(), span)
}
