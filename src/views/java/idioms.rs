//! Restores the statements and expressions that Java has a shorter way to write.

use std::mem::take;

use super::expr::{Expr, Node};
use super::stmt::{self, Action, Body, Catches, Clause, Stmt};
use super::temporaries;
use super::types::{CHAR, STRING, Type};
use super::variables::Variables;
use crate::classfile::{Constant, Op};

pub fn restore(body: &mut Body, variables: &mut Variables) {
    let mut has_lock = false;
    stmt::rewrite_bodies(body, &mut |body| {
        synchronized(body);
        has_lock |= body.iter().any(|stmt| matches!(stmt.action, Action::Synchronized(..)));
        body.iter_mut().for_each(catch_and_finally);
    });
    if has_lock {
        variables.reset_counts();
        variables.count(body);
        stmt::rewrite_bodies(body, &mut |body| temporaries::inline(body, None, variables));
    }
    stmt::rewrite(body, &mut |stmt| stmt.expr_mut().into_iter().for_each(|expr| expr.rewrite(&mut concatenation)));
}

/// `monitorenter(x); try { … } finally { monitorexit(x); }`, which has no `try` if it has no body.
fn synchronized(body: &mut Body) {
    for index in (1..body.len()).rev() {
        let [enter, next] = &mut body[index - 1..=index] else { continue };
        let Some(lock) = monitor(enter, Op::Monitorenter) else { continue };
        let exit = match &next.action {
            Action::Try(_, clauses) if clauses.len() == 1 && clauses[0].catches == Catches::Finally => &clauses[0].body,
            _ => std::slice::from_ref(next),
        };
        if matches!(exit, [exit] if monitor(exit, Op::Monitorexit) == Some(lock)) {
            let inner = next.bodies_mut().into_iter().next().map(take).unwrap_or_default();
            enter.action = Action::Synchronized(lock.clone(), inner);
            body.remove(index);
        }
    }
}

pub fn monitor<'s, 'a>(stmt: &'s Stmt<'a>, op: Op) -> Option<&'s Expr<'a>> {
    match &stmt.action {
        Action::Evaluate(expr) if expr.node == Node::Monitor(op) => expr.operands.first(),
        _ => None,
    }
}

/// `try { try { … } catch … } finally …` is one statement.
fn catch_and_finally(stmt: &mut Stmt) {
    if let Action::Try(body, outer) = &mut stmt.action
        && let [Clause { catches: Catches::Finally, .. }] = outer[..]
        && let [Stmt { action: Action::Try(inner, clauses), .. }] = &mut body[..]
        && clauses.iter().all(|clause| clause.catches != Catches::Finally)
    {
        clauses.append(outer);
        stmt.action = Action::Try(take(inner), take(clauses));
    }
}

/// `new StringBuilder(n).append(a).append(b).toString()` is `a + b`.
fn concatenation(expr: &mut Expr) {
    fn builder_method<'a>(expr: &Expr<'a>) -> Option<(&'a str, Option<Type<'a>>)> {
        let call = expr.as_call().filter(|call| call.method.owner == "java/lang/StringBuilder")?;
        let parameters = &call.signature.parameters;
        (parameters.len() <= 1 && call.op != Op::Invokestatic).then(|| (call.method.name, parameters.first().copied()))
    }
    let Some(("toString", None)) = builder_method(expr) else { return };
    let (mut types, mut builder) = (Vec::new(), &expr.operands[0]);
    while let Some(("append", Some(part))) = builder_method(builder).filter(|it| it.1 != Some(CHAR.array())) {
        types.push(part);
        builder = &builder.operands[0];
    }
    let starts_empty = builder.operands.iter().all(|capacity| capacity.as_int().is_some_and(|it| it >= 0));
    if matches!(builder_method(builder), Some(("<init>", _))) && starts_empty && !types.is_empty() {
        let (mut parts, mut builder) = (Vec::new(), expr.operands[0].take());
        for _ in &types {
            parts.push(builder.operands[1].take());
            builder = builder.operands[0].take();
        }
        parts.reverse();
        types.reverse();
        *expr = Node::Concat(types).of(parts);
    }
}

/// Makes `+` mean concatenation, given whether a part is a string.
pub fn start_with_string<'a>(
    types: &mut Vec<Type<'a>>,
    parts: &mut Vec<Expr<'a>>,
    is_string: impl Fn(&Expr<'a>) -> bool,
) {
    if parts.len() < 2 || !parts[..2].iter().any(is_string) {
        types.insert(0, STRING);
        parts.insert(0, Node::Constant(Constant::String("")).leaf());
    }
}

/// A `?:` whose branches are on different lines of the source reads better as `if`, and links to both lines.
pub fn spread_conditionals(body: &mut Body) {
    stmt::rewrite_bodies(body, &mut |body| {
        if body.iter().any(is_spread) {
            *body = take(body).into_iter().flat_map(spread).collect();
        }
    });
}

fn is_spread(stmt: &Stmt) -> bool {
    matches!(stmt.action, Action::Assign(..) | Action::Return(_))
        && matches!(stmt.expr(), Some(Expr { node: Node::Conditional([_, first, second]), .. }) if first != second)
}

fn spread(mut stmt: Stmt) -> Body {
    let choice = is_spread(&stmt).then(|| stmt.expr_mut().map(Expr::take)).flatten();
    let Some(Expr { node: Node::Conditional(lines), mut operands }) = choice else { return vec![stmt] };
    let [then, otherwise] = [1, 2].map(|arm| {
        let mut arm_stmt = stmt.action.clone().at(lines[arm]);
        arm_stmt.expr_mut().into_iter().for_each(|expr| *expr = operands[arm].take());
        spread(arm_stmt)
    });
    super::structure::branch(operands[0].take(), then, otherwise, lines[0])
}

/// A `return;` that nothing follows says nothing.
pub fn drop_final_returns(body: &mut Body) {
    body.pop_if(|last| matches!(last.action, Action::Return(None)));
    // `if (c) { a; return; } b` was `if (c) a else b`.
    let returns = |body: &Body| matches!(body[..], [_, .., Stmt { action: Action::Return(None), .. }]);
    let early =
        |stmt: &Stmt| matches!(&stmt.action, Action::If(_, then, otherwise) if otherwise.is_empty() && returns(then));
    if let Some(index) = body.iter().position(early) {
        let rest = body.split_off(index + 1);
        *body[index].bodies_mut()[1] = rest;
    }
    if let Some(last) = body.last_mut().filter(|it| !matches!(it.action, Action::Loop(..) | Action::Switch(..))) {
        match &mut last.action {
            // In a finaliser, `return` drops an exception.
            Action::Try(body, clauses) => {
                let catches = clauses.iter_mut().filter(|it| it.catches != Catches::Finally).map(|it| &mut it.body);
                catches.chain([body]).for_each(drop_final_returns);
            }
            _ => last.bodies_mut().into_iter().for_each(drop_final_returns),
        }
    }
}
