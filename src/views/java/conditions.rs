//! Shrinks the graph: joins straight lines, and finds the jumps that are `&&`, `||` and `?:`.
//!
//! ```text
//!   a ──► b ──► T        c ──► t = x ──┐        c ──► p ──► T or F
//!   └─────┴───► F        └───► t = y ──┴─►      └───► q ──► T or F
//!      a && b              t = c ? x : y            c ? p : q
//! ```

use std::mem::take;

use super::expr::{Expr, Node, Relation};
use super::flow::{self, BlockId};
use super::graph::{Exit, Graph};
use super::stmt::{Action, Stmt};
use super::temporaries;

const MAX_CHOICES: usize = 6;

pub fn simplify(graph: &mut Graph) {
    // A `return` inside a `try` leaves its value in a temporary, which would be propagated out of the `try`.
    if !graph.tries.is_empty() {
        skip_empty_blocks(graph);
        temporaries::recount(graph);
        return_directly(graph);
    }
    shrink(graph);
    temporaries::recount(graph);
    if return_directly(graph) {
        shrink(graph);
        temporaries::recount(graph);
    }
    temporaries::assign_directly(graph);
}

fn shrink(graph: &mut Graph) {
    loop {
        skip_empty_blocks(graph);
        let incoming = graph.sweep();
        temporaries::recount(graph);
        if temporaries::propagate_copies(graph) {
            temporaries::recount(graph);
        }
        let mut shrinker = Shrinker { graph, incoming };
        let changed = (0..shrinker.incoming.len()).rev().fold(false, |changed, block| shrinker.shrink(block) | changed);
        if !changed {
            return;
        }
    }
}

fn skip_empty_blocks(graph: &mut Graph) {
    for from in (0..graph.blocks.len()).rev() {
        for index in 0..graph.blocks[from].exit.targets().len() {
            // The bound is for a loop with nothing in it.
            for _ in 0..graph.blocks.len() {
                let through = graph.blocks[from].exit.targets()[index];
                match graph.blocks[through].exit {
                    Exit::Goto(to) if to != through && can_skip(graph, from, through, to) => {
                        graph.blocks[from].exit.targets_mut()[index] = to;
                    }
                    _ => break,
                }
            }
        }
    }
}

/// A block that is empty still matters if passing through it enters a `finally`, or leaves one to enter it again.
fn can_skip(graph: &Graph, from: BlockId, through: BlockId, to: BlockId) -> bool {
    let is_in = |block: BlockId, id| graph.blocks[block].tries.contains(&id);
    graph.blocks[through].body.is_empty()
        && graph.finalizers(through).all(|id| is_in(from, id))
        && graph.finalizers(to).all(|id| is_in(through, id) || !is_in(from, id))
}

struct Shrinker<'g, 'a> {
    graph: &'g mut Graph<'a>,
    incoming: Vec<u32>,
}

impl<'a> Shrinker<'_, 'a> {
    fn shrink(&mut self, id: BlockId) -> bool {
        let mut changed = false;
        while self.join(id)
            || self.drop_branch(id)
            || self.short_circuit(id)
            || self.choose_value(id)
            || self.choose_test(id)
        {
            changed = true;
        }
        let block = &mut self.graph.blocks[id];
        let length = block.body.len();
        temporaries::inline(&mut block.body, block.exit.expr_mut(), &mut self.graph.variables);
        changed || block.body.len() != length
    }

    /// Whether `part` is reached from `id` alone, and is protected by the same handlers.
    fn owns(&self, id: BlockId, part: BlockId) -> bool {
        part != id && self.incoming[part] == 1 && self.graph.blocks[part].tries == self.graph.blocks[id].tries
    }

    fn branch(&self, id: BlockId) -> Option<[BlockId; 2]> {
        match self.graph.blocks[id].exit {
            Exit::Branch(_, targets) => Some(targets),
            _ => None,
        }
    }

    /// The targets of a block that belongs to `id` and only tests something.
    fn test(&self, id: BlockId, part: BlockId) -> Option<[BlockId; 2]> {
        self.branch(part).filter(|_| self.owns(id, part) && self.graph.blocks[part].body.is_empty())
    }

    /// Takes the branch out of a block, and returns the condition on which it went to `target`.
    fn take_condition(&mut self, id: BlockId, target: BlockId) -> Expr<'a> {
        match take(&mut self.graph.blocks[id].exit) {
            Exit::Branch(condition, [then, _]) if then == target => condition,
            Exit::Branch(condition, _) => condition.negated(),
            _ => unreachable!("the caller found a branch"),
        }
    }

    fn join(&mut self, id: BlockId) -> bool {
        let Exit::Goto(next) = self.graph.blocks[id].exit else { return false };
        let is_owned = self.owns(id, next);
        if is_owned {
            let (mut next, block) = (take(&mut self.graph.blocks[next]), &mut self.graph.blocks[id]);
            block.body.append(&mut next.body);
            (block.exit, block.line) = (next.exit, next.line);
        }
        is_owned
    }

    fn drop_branch(&mut self, id: BlockId) -> bool {
        let Exit::Branch(condition, [then, otherwise]) = &self.graph.blocks[id].exit else { return false };
        let (target, dropped) = match constant_truth(condition) {
            Some(false) => (*otherwise, *then),
            None if then != otherwise => return false,
            _ => (*then, *otherwise),
        };
        let (condition, block) = (self.take_condition(id, target), &mut self.graph.blocks[id]);
        if !condition.is_pure() {
            block.body.push(Action::If(condition, Vec::new(), Vec::new()).at(block.line));
        }
        block.exit = Exit::Goto(target);
        self.incoming[dropped] -= 1;
        true
    }

    fn short_circuit(&mut self, id: BlockId) -> bool {
        let Some([then, otherwise]) = self.branch(id) else { return false };
        for (second, shared) in [(then, otherwise), (otherwise, then)] {
            let Some(targets) = self.test(id, second).filter(|targets| targets.contains(&shared)) else { continue };
            let (operator, goal) = if shared == targets[0] { (Node::Or, shared) } else { (Node::And, second) };
            let operands = [self.take_condition(id, goal), self.take_condition(second, targets[0])];
            self.graph.blocks[id].exit = Exit::Branch(operator.of(operands), targets);
            self.incoming[shared] -= 1;
            return true;
        }
        false
    }

    fn choose_value(&mut self, id: BlockId) -> bool {
        let Some(arms) = self.branch(id).filter(|arms| arms.iter().all(|&arm| self.owns(id, arm))) else {
            return false;
        };
        let [first, second] = arms.map(|arm| match (&self.graph.blocks[arm].body[..], &self.graph.blocks[arm].exit) {
            ([Stmt { action: Action::Assign(var, _), .. }], Exit::Goto(next)) => Some((*var, *next)),
            _ => None,
        });
        let Some((var, next)) = first.filter(|it| first == second && self.graph.variables.is_temporary(it.0)) else {
            return false;
        };
        if !fits_one_line(arms.map(|arm| &self.graph.blocks[arm].body[0])) {
            return false;
        }
        let arms = [arms[0].min(arms[1]), arms[0].max(arms[1])];
        let mut operands = vec![self.take_condition(id, arms[0])];
        let mut assignments = arms.map(|arm| take(&mut self.graph.blocks[arm]).body.remove(0));
        operands.extend(assignments.iter_mut().filter_map(|stmt| stmt.expr_mut().map(Expr::take)));
        let block = &mut self.graph.blocks[id];
        let choice = Node::Conditional([block.line, assignments[0].line, assignments[1].line]).of(operands);
        block.body.push(Action::Assign(var, choice).at(block.line));
        block.exit = Exit::Goto(next);
        self.incoming[next] -= 1;
        self.graph.variables[var].writes -= 1;
        true
    }

    /// Scala's `==` on objects has this shape: `a == null ? b == null : a.equals(b)`.
    fn choose_test(&mut self, id: BlockId) -> bool {
        let Some([then, otherwise]) = self.branch(id) else { return false };
        let (Some(targets), Some(others)) = (self.test(id, then), self.test(id, otherwise)) else { return false };
        let is_choice = targets == others || targets == [others[1], others[0]];
        if is_choice {
            let operands = [(id, then), (then, targets[0]), (otherwise, targets[0])];
            let choice = Node::Conditional([None; 3]).of(operands.map(|(from, to)| self.take_condition(from, to)));
            self.graph.blocks[id].exit = Exit::Branch(choice, targets);
            targets.iter().for_each(|&target| self.incoming[target] -= 1);
        }
        is_choice
    }
}

/// Scala 3 tests the `true` of `while (true)`, and Java rejects the code that then seems to follow the loop.
fn constant_truth(condition: &Expr) -> Option<bool> {
    match (&condition.node, &condition.operands[..]) {
        (Node::Compare(relation, _), [value, zero]) if relation.is_equality() && zero.as_int() == Some(0) => {
            Some((value.as_int()? == 0) == (*relation == Relation::Equal))
        }
        _ => None,
    }
}

/// A chain of `?:` is worth having if it is short and the source has it on one line. Otherwise `else if` is clearer.
fn fits_one_line(arms: [&Stmt; 2]) -> bool {
    fn choices(expr: &Expr) -> usize {
        match expr.node {
            Node::Conditional(_) => 1 + choices(&expr.operands[1]) + choices(&expr.operands[2]),
            _ => 0,
        }
    }
    let nested: usize = arms.iter().filter_map(|arm| arm.expr()).map(choices).sum();
    nested == 0 || (nested < MAX_CHOICES && arms[0].line == arms[1].line)
}

/// Where paths assign a temporary only to meet and return it, lets each return its value. A finaliser that runs in
/// between cannot touch the temporary, and runs after Java's `return` has evaluated its operand too.
fn return_directly(graph: &mut Graph) -> bool {
    let (predecessors, mut changed) = (flow::reversed(&graph.edges()), false);
    for id in (0..graph.blocks.len()).rev() {
        let [Stmt { action: Action::Return(Some(result)), .. }] = &graph.blocks[id].body[..] else { continue };
        let Some(result) = result.as_var().filter(|&var| graph.variables.is_temporary(var)) else { continue };
        if graph.variables[result].reads > 1 {
            continue;
        }
        for &from in &predecessors[id] {
            if graph.finalizers(id).all(|it| graph.blocks[from].tries.contains(&it))
                && let block = &mut graph.blocks[from]
                && let (Exit::Goto(_), Some(last)) = (&block.exit, block.body.last_mut())
                && let Action::Assign(var, value) = &mut last.action
                && *var == result
            {
                last.action = Action::Return(Some(value.take()));
                block.exit = Exit::None;
                changed = true;
            }
        }
    }
    changed
}
