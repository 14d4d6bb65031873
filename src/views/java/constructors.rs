//! Leaves out of constructors what Java implies, and moves constants up into the declarations of their fields.
//!
//! before: `final int id; Bar() { super(); id = 1; }`
//! after:  `final int id = 1; Bar() {}`

use super::expr::{Call, Expr, Node, SourceLine};
use super::stmt::{Action, Body, Stmt};
use super::{Context, Decompiled};
use crate::classfile::{Access, ClassFile, Insn, Op};

pub struct Initializer<'a> {
    pub field: &'a str,
    pub value: Expr<'a>,
    pub line: SourceLine,
}

/// `methods` are those of the context's class.
pub fn tidy<'a>(context: &Context<'_, 'a>, methods: &mut [Decompiled<'a>]) -> Vec<Initializer<'a>> {
    let bodies = context.methods.iter().zip(methods).filter(|it| it.0.member.name == "<init>");
    let bodies = bodies.filter_map(|it| it.1.body.as_mut());
    let is_delegating = |body: &&mut Body| body.iter().any(|it| calls_constructor_of(it, Some(context.class.name())));
    let mut primaries: Vec<_> = bodies.filter(|body| !is_delegating(body)).collect();
    let initializers = match &mut primaries[..] {
        [only] => take_constants(context, only),
        _ => Vec::new(),
    };
    for body in primaries {
        // `Object`'s constructor does nothing, so it does not matter what comes before it.
        body.retain(|stmt| !calls_constructor_of(stmt, Some("java/lang/Object")));
        if body.first().and_then(constructor_call).is_some_and(|call| call.signature.parameters.is_empty()) {
            body.remove(0);
        }
    }
    initializers
}

fn constructor_call<'s, 'a>(stmt: &'s Stmt<'a>) -> Option<&'s Call<'a>> {
    let Action::Evaluate(expr) = &stmt.action else { return None };
    expr.as_call().filter(|call| call.op == Op::Invokespecial && call.method.name == "<init>")
}

fn calls_constructor_of(stmt: &Stmt, class: Option<&str>) -> bool {
    constructor_call(stmt).is_some_and(|call| Some(call.method.owner) == class)
}

/// Takes the constants that are assigned to final fields straight after the `super` call.
fn take_constants<'a>(context: &Context<'_, 'a>, body: &mut Body<'a>) -> Vec<Initializer<'a>> {
    if body.first().and_then(constructor_call).is_none() {
        return Vec::new();
    }
    let mut constants: Vec<_> = body[1..].iter().map_while(|stmt| constant(context, stmt)).collect();
    if !constants.is_empty() && parents_may_look(context) {
        constants.clear();
    }
    body.drain(1..=constants.len());
    constants
}

fn constant<'a>(context: &Context<'_, 'a>, stmt: &Stmt<'a>) -> Option<Initializer<'a>> {
    let Action::Evaluate(Expr { node: Node::SetField(field), operands }) = &stmt.action else { return None };
    let [Expr { node: Node::Var(_), .. }, value] = &operands[..] else { return None };
    let is_literal = value.is_literal() || matches!(value.node, Node::Cast(_)) && value.operands[0].as_int().is_some();
    let is_final = context.class.fields().any(|it| it.name == field.member.name && it.access.contains(Access::FINAL));
    let code = context.methods.iter().flat_map(|method| &method.code).flat_map(|code| &code.instructions);
    let is_set_once = code.filter(|insn| **insn == Insn::Field(Op::Putfield, field.member)).count() == 1;
    (is_literal && is_final && is_set_once).then(|| Initializer {
        field: field.member.name,
        value: value.clone(),
        line: stmt.line,
    })
}

/// Whether a superclass's constructor might read a field. It would see zero, but Java would show it the constant.
fn parents_may_look(context: &Context) -> bool {
    let mut parent = context.class.super_name();
    for class in context.program.ancestry(context.class.name()) {
        if Some(class.name()) == parent && !constructor_calls_out(class) {
            parent = class.super_name();
        }
    }
    parent != Some("java/lang/Object")
}

fn constructor_calls_out(class: &ClassFile) -> bool {
    let calls_out = |insn: &Insn| match insn {
        Insn::Invoke(_, callee) => callee.name != "<init>",
        _ => matches!(insn, Insn::Type(Op::New, _)),
    };
    let mut constructors = class.methods().filter(|method| method.name == "<init>");
    constructors.any(|method| method.code().ok().flatten().is_none_or(|code| code.instructions.iter().any(calls_out)))
}
