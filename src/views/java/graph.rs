//! A method as blocks of statements that jump to each other.

use super::expr::{Expr, SourceLine};
use super::flow::{self, BlockId, Try, TryId};
use super::stmt::Body;
use super::variables::{Var, Variables};

pub struct Graph<'a> {
    /// One that is unreachable is empty and has no exit.
    pub blocks: Vec<Block<'a>>,
    pub tries: Vec<Try<'a>>,
    pub variables: Variables<'a>,
}

#[derive(Default)]
pub struct Block<'a> {
    pub body: Body<'a>,
    pub exit: Exit<'a>,
    /// The source line of the exit.
    pub line: SourceLine,
    /// The `try` statements that protect the block, outermost first.
    pub tries: Vec<TryId>,
    /// The variable that holds the exception, if this starts a `catch` clause.
    pub caught: Option<Var>,
    /// The index of the first instruction.
    pub start: usize,
    /// Where the loop that starts here ends in the code.
    pub last_jump_back: Option<BlockId>,
}

#[derive(Default)]
pub enum Exit<'a> {
    /// The body ends in `return` or `throw`.
    #[default]
    None,
    Goto(BlockId),
    /// Where to go if the condition holds, and where if not.
    Branch(Expr<'a>, [BlockId; 2]),
    /// The keys, a target for each, and then the default.
    Switch(Expr<'a>, Vec<i32>, Vec<BlockId>),
    EndOfFinalizer,
}

impl<'a> Exit<'a> {
    pub fn targets(&self) -> &[BlockId] {
        match self {
            Exit::Goto(target) => std::slice::from_ref(target),
            Exit::Branch(_, targets) => targets,
            Exit::Switch(_, _, targets) => targets,
            Exit::None | Exit::EndOfFinalizer => &[],
        }
    }

    pub fn targets_mut(&mut self) -> &mut [BlockId] {
        match self {
            Exit::Goto(target) => std::slice::from_mut(target),
            Exit::Branch(_, targets) => targets,
            Exit::Switch(_, _, targets) => targets,
            Exit::None | Exit::EndOfFinalizer => &mut [],
        }
    }

    pub fn expr_mut(&mut self) -> Option<&mut Expr<'a>> {
        match self {
            Exit::Branch(expr, _) | Exit::Switch(expr, ..) => Some(expr),
            _ => None,
        }
    }
}

impl<'a> Block<'a> {
    pub fn exprs_mut(&mut self) -> impl Iterator<Item = &mut Expr<'a>> {
        self.body.iter_mut().filter_map(|stmt| stmt.expr_mut()).chain(self.exit.expr_mut())
    }
}

impl Graph<'_> {
    /// Where control can go from each block, by an exception too.
    pub fn edges(&self) -> Vec<Vec<BlockId>> {
        let edges = |block: &Block| flow::with_handlers(block.exit.targets().to_vec(), &block.tries, &self.tries);
        self.blocks.iter().map(edges).collect()
    }

    /// Empties the blocks that nothing reaches, and counts the edges into each of the others.
    pub fn sweep(&mut self) -> Vec<u32> {
        let (edges, mut incoming) = (self.edges(), vec![0; self.blocks.len()]);
        let mut pending = vec![0];
        while let Some(block) = pending.pop() {
            for &next in &edges[block] {
                incoming[next] += 1;
                pending.extend((incoming[next] == 1).then_some(next));
            }
        }
        self.blocks.iter_mut().zip(&incoming).skip(1).filter(|it| *it.1 == 0).for_each(|it| *it.0 = Block::default());
        incoming
    }

    /// The `finally` clauses that protect a block.
    pub fn finalizers(&self, block: BlockId) -> impl Iterator<Item = TryId> {
        self.blocks[block].tries.iter().copied().filter(|&id| self.tries[id].is_finally())
    }
}
