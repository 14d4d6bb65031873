//! Takes out the variables that the source does not name, wherever that changes no order of evaluation.
//!
//! before: `t1 = list(); t2 = new int[2]; t2[0] = a; t2[1] = b; t3 = t1; t3.add(t2);`
//! after:  `list().add(new int[] {a, b});`

use super::expr::{Expr, Node};
use super::graph::{Block, Graph};
use super::stmt::{self, Action, Body, Stmt};
use super::variables::{Var, Variables};

impl Variables<'_> {
    pub fn reset_counts(&mut self) {
        self.all.iter_mut().for_each(|it| (it.reads, it.writes) = (0, it.is_parameter.into()));
    }

    pub fn count(&mut self, body: &[Stmt]) {
        stmt::walk(body, &mut |stmt| {
            stmt.expr().into_iter().for_each(|expr| expr.for_each_var(|var| self[var].reads += 1));
            if let Action::Assign(var, _) = stmt.action {
                self[var].writes += 1;
            }
        });
    }
}

pub fn recount(Graph { blocks, variables, .. }: &mut Graph) {
    variables.reset_counts();
    for block in blocks {
        variables.count(&block.body);
        block.exit.expr_mut().into_iter().for_each(|expr| expr.for_each_var(|var| variables[var].reads += 1));
        block.caught.into_iter().for_each(|caught| variables[caught].writes += 1);
    }
}

/// Where `a = b` and neither is assigned again, one of them will do. Returns whether there was such a pair.
pub fn propagate_copies(Graph { blocks, variables, .. }: &mut Graph) -> bool {
    let mut originals: Vec<Option<Expr>> = vec![None; variables.all.len()];
    let mut found = false;
    for block in blocks.iter_mut() {
        block.body.retain_mut(|stmt| {
            let Action::Assign(copy, value) = &mut stmt.action else { return true };
            resolve(value, &originals);
            let is_redundant = match value.as_var() {
                Some(original) if original == *copy => return false,
                _ if variables[*copy].writes != 1 => false,
                Some(original) if variables[original].writes != 1 => false,
                Some(original) => variables.is_temporary(*copy) || take_name(variables, *copy, original),
                None => variables.is_temporary(*copy) && value.is_constant(),
            };
            originals[copy.0] = is_redundant.then(|| value.clone());
            found |= is_redundant;
            !is_redundant
        });
    }
    if found {
        let exprs = blocks.iter_mut().flat_map(Block::exprs_mut);
        exprs.for_each(|expr| expr.rewrite(&mut |part| resolve(part, &originals)));
    }
    found
}

fn resolve<'a>(expr: &mut Expr<'a>, originals: &[Option<Expr<'a>>]) {
    while let Some(original) = expr.as_var().and_then(|var| originals[var.0].as_ref()) {
        *expr = original.clone();
    }
}

/// A caught exception, or a value that was duplicated, becomes the variable that it is stored in.
fn take_name(variables: &mut Variables, named: Var, original: Var) -> bool {
    let fits = variables.is_temporary(original) && variables[original].declared == variables[named].declared;
    if fits {
        variables[original].name = variables[named].name;
    }
    fits
}

/// Moves each temporary that is read once into the statement that follows it, or into `last`, which follows them all.
pub fn inline<'a>(body: &mut Body<'a>, last: Option<&mut Expr<'a>>, variables: &mut Variables) {
    let mut done = Vec::with_capacity(body.len());
    for mut stmt in body.drain(..) {
        if let Action::Assign(var, value) = &mut stmt.action
            && variables.is_temporary(*var)
            && variables[*var].reads == 0
            && value.node != Node::Caught
        {
            stmt.action = Action::Evaluate(value.take());
        }
        // A loop's test runs more than once.
        if !matches!(stmt.action, Action::Loop(..)) {
            stmt.expr_mut().into_iter().for_each(|expr| absorb(&mut done, expr, variables));
        }
        if !matches!(&stmt.action, Action::Evaluate(expr) if expr.is_pure()) {
            done.push(stmt);
            fold_array_literal(&mut done, variables);
        }
    }
    last.into_iter().for_each(|expr| absorb(&mut done, expr, variables));
    *body = done;
}

fn absorb<'a>(before: &mut Body<'a>, expr: &mut Expr<'a>, variables: &Variables) {
    while let Some(Stmt { action: Action::Assign(var, value), .. }) = before.last_mut()
        && variables.is_temporary(*var)
        && (variables[*var].writes, variables[*var].reads) == (1, 1)
        && value.node != Node::Caught
        && let Some(read) = first_read(expr, *var)
    {
        *read = value.take();
        before.pop();
    }
}

/// The place where a variable is read, if it is always reached and nothing with an effect comes before it.
fn first_read<'e, 'a>(expr: &'e mut Expr<'a>, var: Var) -> Option<&'e mut Expr<'a>> {
    if expr.as_var() == Some(var) {
        return Some(expr);
    }
    let strict = expr.strict_operands();
    for operand in &mut expr.operands[..strict] {
        let is_pure = operand.is_pure();
        match first_read(operand, var) {
            None if is_pure => {}
            found => return found,
        }
    }
    None
}

/// If the last statements make an array and set each element in turn, makes them one.
fn fold_array_literal(body: &mut Body, variables: &mut Variables) {
    let Some((array, last)) = body.last().and_then(element_set) else { return };
    let Some(first) = usize::try_from(last).ok().and_then(|last| body.len().checked_sub(last + 1)) else { return };
    let (before, sets) = body.split_at_mut(first);
    let Some(Stmt { action: Action::Assign(var, creation), .. }) = before.last_mut() else { return };
    let Node::NewArray(of) = creation.node else { return };
    let mut mentions = 0;
    let is_literal = *var == array
        && variables.is_temporary(array)
        && matches!(&creation.operands[..], [length] if length.as_int() == Some(last + 1))
        && sets.iter().zip(0..).all(|(stmt, index)| {
            stmt.expr().into_iter().for_each(|expr| expr.for_each_var(|var| mentions += u32::from(var == array)));
            element_set(stmt) == Some((array, index))
        });
    if is_literal && mentions as usize == sets.len() && variables[array].writes == 1 {
        let elements = sets.iter_mut().filter_map(|stmt| stmt.expr_mut()?.operands.pop());
        *creation = Node::ArrayLiteral(of).of(elements.collect::<Vec<_>>());
        variables[array].reads -= mentions;
        body.truncate(first);
    }
}

fn element_set(stmt: &Stmt) -> Option<(Var, i32)> {
    match &stmt.action {
        Action::Evaluate(Expr { node: Node::SetElement(_), operands }) => {
            Some((operands[0].as_var()?, operands[1].as_int()?))
        }
        _ => None,
    }
}

/// Where several paths assign a temporary that only initialises a variable, lets them assign the variable.
///
/// before: `if (c) { f(); t = 1; } else { t = 2; } x = t;`
/// after:  `if (c) { f(); x = 1; } else { x = 2; }`
pub fn assign_directly(Graph { blocks, variables, .. }: &mut Graph) {
    // Java lets a lambda capture only what is assigned in one place.
    let mut is_captured = vec![false; variables.all.len()];
    for expr in blocks.iter_mut().flat_map(Block::exprs_mut) {
        expr.walk(&mut |part| {
            if let Node::Lambda(_) = part.node {
                part.for_each_var(|var| is_captured[var.0] = true);
            }
        });
    }
    let mut renamed: Vec<_> = (0..variables.all.len()).map(Var).collect();
    for block in blocks.iter_mut() {
        if let Some(Stmt { action: Action::Assign(var, value), .. }) = block.body.first()
            && let Some(shared) = value.as_var().filter(|&it| variables.is_temporary(it) && Some(it) != block.caught)
            && (variables[shared].reads == 1 && variables[shared].writes > 1)
            && (variables[*var].writes == 1 && !is_captured[var.0])
        {
            renamed[shared.0] = *var;
            block.body.remove(0);
        }
    }
    for stmt in blocks.iter_mut().flat_map(|block| &mut block.body) {
        if let Action::Assign(var, _) = &mut stmt.action {
            *var = renamed[var.0];
        }
    }
}
