//! Replaces the operand stack by expressions.
//!
//! Instructions are run on a stack of expressions. Before a statement or a jump, whatever is still on the stack is
//! put into temporaries, so nothing changes its order; [`super::temporaries`] takes most of them out again. Where two
//! paths meet with different values, both assign to one temporary.

use super::expr::{Expr, Node, SourceLine};
use super::flow::{self, BlockId, Flow};
use super::graph::{Block, Exit, Graph};
use super::stmt::{Action, Body, Catches};
use super::types::THROWABLE;
use super::variables::{Var, Variables};
use super::{Context, Obstacle};
use crate::classfile::{Kind, Op};

#[derive(Clone, PartialEq)]
pub struct Value<'a> {
    pub expr: Expr<'a>,
    pub kind: Kind,
}

/// The state within one block.
pub struct Machine<'m, 'a> {
    pub context: &'m Context<'m, 'a>,
    pub flow: &'m Flow<'m, 'a>,
    /// The variable that each instruction reads or writes.
    pub vars: &'m [Option<Var>],
    pub variables: Variables<'a>,
    pub stack: Vec<Value<'a>>,
    pub line: SourceLine,
    body: Body<'a>,
}

pub fn eliminate<'a>(
    context: &Context<'_, 'a>,
    flow: &Flow<'_, 'a>,
    variables: Variables<'a>,
    vars: &[Option<Var>],
    lines: &[SourceLine],
) -> Result<Graph<'a>, Obstacle> {
    let mut machine = Machine { context, flow, vars, variables, stack: Vec::new(), line: None, body: Vec::new() };
    let mut blocks: Vec<Block> = flow.blocks.iter().map(|_| Block::default()).collect();
    // For each block, the blocks that are done and lead to it, with their stacks; then its own stack on entry.
    let mut arrivals: Vec<Vec<(BlockId, Vec<Value>)>> = vec![Vec::new(); blocks.len()];
    let mut on_entry: Vec<Option<Vec<Value>>> = vec![None; blocks.len()];
    for id in flow::forward_order(&flow.edges()) {
        let span = &flow.blocks[id];
        machine.stack = machine.meet(std::mem::take(&mut arrivals[id]), &mut blocks)?;
        on_entry[id] = Some(machine.stack.clone());
        let caught = span.is_handler.then(|| machine.catch(id)).flatten();
        let exit = if id == 0 { machine.enter() } else { machine.run(span.range.clone(), lines)? };
        machine.spill();
        for &next in exit.targets() {
            match &on_entry[next] {
                _ if flow.blocks[next].is_handler => return Err(Obstacle::Shape("it jumps into a handler")),
                Some(stack) if *stack != machine.stack => return Err(Obstacle::Shape("a loop changes the stack")),
                Some(_) => {}
                None => arrivals[next].push((id, machine.stack.clone())),
            }
        }
        let (body, tries) = (std::mem::take(&mut machine.body), span.tries.clone());
        blocks[id] =
            Block { body, exit, line: machine.line, tries, caught, start: span.range.start, last_jump_back: None };
        for &header in span.successors.iter().filter(|&&next| next <= id) {
            blocks[header].last_jump_back = blocks[header].last_jump_back.max(Some(id));
        }
    }
    Ok(Graph { blocks, tries: flow.tries.clone(), variables: machine.variables })
}

impl<'a> Machine<'_, 'a> {
    /// A tail call on another object overwrites `this`, which Java cannot, so a variable takes its place.
    fn enter(&mut self) -> Exit<'a> {
        if let Some(receiver) = self.variables.this.filter(|&this| self.variables[this].writes > 1) {
            let this = self.variables.temporary(Kind::Reference);
            self.variables[this] = self.variables[receiver].clone();
            self.variables.this = Some(this);
            (self.variables[receiver].name, self.variables[receiver].is_parameter) = (Some("_$this"), false);
            self.emit(Action::Assign(receiver, Expr::var(this)));
        }
        Exit::Goto(1)
    }

    fn catch(&mut self, handler: BlockId) -> Option<Var> {
        let (catches, _) = self.flow.tries.iter().flat_map(|it| &it.clauses).find(|clause| clause.1 == handler)?;
        let declared = match catches {
            Catches::Finally => return None,
            Catches::Classes(classes) if classes.len() == 1 => classes[0],
            _ => THROWABLE,
        };
        let caught = self.variables.temporary(Kind::Reference);
        self.variables[caught].declared = Some(declared);
        self.push(Expr::var(caught), Kind::Reference);
        Some(caught)
    }

    fn meet(
        &mut self,
        arrivals: Vec<(BlockId, Vec<Value<'a>>)>,
        blocks: &mut [Block<'a>],
    ) -> Result<Vec<Value<'a>>, Obstacle> {
        let mut stack = arrivals.first().map(|(_, stack)| stack.clone()).unwrap_or_default();
        if arrivals.iter().any(|(_, other)| other.len() != stack.len()) {
            return Err(Obstacle::corrupt("two paths meet with stacks of different heights"));
        }
        for (depth, value) in stack.iter_mut().enumerate() {
            if arrivals.iter().any(|(_, other)| other[depth] != *value) {
                let shared = self.variables.temporary(value.kind);
                for (from, other) in &arrivals {
                    let line = blocks[*from].line;
                    blocks[*from].body.push(Action::Assign(shared, initialized(other[depth].expr.clone())?).at(line));
                }
                value.expr = Expr::var(shared);
            }
        }
        Ok(stack)
    }

    pub fn push(&mut self, expr: Expr<'a>, kind: Kind) {
        self.stack.push(Value { expr, kind });
    }

    pub fn pop_value(&mut self) -> Result<Value<'a>, Obstacle> {
        self.stack.pop().ok_or_else(|| Obstacle::corrupt("it takes a value from an empty stack"))
    }

    pub fn pop(&mut self) -> Result<Expr<'a>, Obstacle> {
        initialized(self.pop_value()?.expr)
    }

    /// The top values, in the order in which they were pushed.
    pub fn pop_many(&mut self, count: usize) -> Result<Vec<Expr<'a>>, Obstacle> {
        let mut values = (0..count).map(|_| self.pop()).collect::<Result<Vec<_>, _>>()?;
        values.reverse();
        Ok(values)
    }

    pub fn emit(&mut self, action: Action<'a>) {
        self.spill();
        self.body.push(action.at(self.line));
    }

    /// Evaluates now whatever on the stack could give something else later.
    pub fn spill(&mut self) {
        for value in &mut self.stack {
            let is_stable = match value.expr.node {
                Node::Var(var) => self.variables[var].writes == 1,
                Node::Uninitialized(_) => true,
                _ => value.expr.is_constant(),
            };
            if !is_stable {
                let temporary = self.variables.temporary(value.kind);
                let expr = std::mem::replace(&mut value.expr, Expr::var(temporary));
                self.body.push(Action::Assign(temporary, expr).at(self.line));
            }
        }
    }

    /// `pop`, `dup`, `swap` and their variants, which count in slots.
    pub fn shuffle(&mut self, op: Op) -> Result<(), Obstacle> {
        if matches!(op, Op::Pop | Op::Pop2) {
            for value in self.take_slots(op.index_from(Op::Pop) + 1)? {
                if !value.expr.is_pure() {
                    self.emit(Action::Evaluate(value.expr));
                }
            }
            return Ok(());
        }
        self.spill();
        let form = if op == Op::Swap { 1 } else { op.index_from(Op::Dup) };
        let (top, below) = (self.take_slots(form / 3 + 1)?, self.take_slots(form % 3)?);
        self.stack.extend(top.iter().cloned().chain(below));
        self.stack.extend(top.into_iter().filter(|_| op != Op::Swap));
        Ok(())
    }

    fn take_slots(&mut self, mut slots: usize) -> Result<Vec<Value<'a>>, Obstacle> {
        let mut values = Vec::new();
        while slots > 0 {
            values.insert(0, self.pop_value()?);
            slots = slots.saturating_sub(values[0].kind.size().into());
        }
        Ok(values)
    }
}

fn initialized(expr: Expr) -> Result<Expr, Obstacle> {
    match expr.node {
        Node::Uninitialized(_) => Err(Obstacle::Shape("it stores an object before its constructor has run")),
        _ => Ok(expr),
    }
}
