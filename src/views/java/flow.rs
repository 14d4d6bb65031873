//! Cuts code into basic blocks, and groups its exception table into `try` statements.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use super::Obstacle;
use super::stmt::Catches;
use super::types::Type;
use crate::classfile::{Handler, Insn, Label, Op};

/// Blocks are numbered in the order of the code. Block 0 is an empty entry that nothing jumps to.
pub type BlockId = usize;
pub type TryId = usize;

pub struct Flow<'c, 'a> {
    pub code: &'c [Insn<'a>],
    pub blocks: Vec<Span>,
    pub tries: Vec<Try<'a>>,
    block_at: Vec<BlockId>,
}

#[derive(Default)]
pub struct Span {
    pub range: Range<usize>,
    pub successors: Vec<BlockId>,
    /// The `try` statements that protect the block, outermost first.
    pub tries: Vec<TryId>,
    pub is_handler: bool,
}

/// The handlers that protect the same code.
#[derive(Clone)]
pub struct Try<'a> {
    pub clauses: Vec<(Catches<'a>, BlockId)>,
}

impl Try<'_> {
    pub fn is_finally(&self) -> bool {
        self.clauses[0].0 == Catches::Finally
    }
}

impl<'c, 'a> Flow<'c, 'a> {
    /// `finalizers` are the handlers to show as `finally`.
    pub fn new(code: &'c [Insn<'a>], rows: &[Handler<'a>], finalizers: &[Label]) -> Result<Self, Obstacle> {
        let mut starts: Vec<usize> =
            rows.iter().flat_map(|it| [it.start, it.end, it.handler]).map(|it| it as _).collect();
        for (index, insn) in code.iter().enumerate() {
            if matches!(insn, Insn::Jump(..)) || !insn.falls_through() {
                starts.extend(insn.labels().into_iter().map(|label| label as usize).chain([index + 1]));
            }
        }
        starts.extend([0, code.len()]);
        starts.sort_unstable();
        starts.dedup();
        let mut flow = Flow { code, blocks: Vec::new(), tries: Vec::new(), block_at: vec![0; code.len()] };
        flow.blocks.push(Span { successors: vec![1], ..Span::default() });
        for bounds in starts.windows(2) {
            flow.block_at[bounds[0]..bounds[1]].fill(flow.blocks.len());
            flow.blocks.push(Span { range: bounds[0]..bounds[1], ..Span::default() });
        }
        if code.last().is_none_or(Insn::falls_through) {
            return Err(Obstacle::corrupt("its code runs past its end"));
        }
        for block in 1..flow.blocks.len() {
            let next = successors(code, flow.blocks[block].range.end - 1);
            flow.blocks[block].successors = next.into_iter().map(|index| flow.block_at[index]).collect();
        }
        flow.group_handlers(rows, finalizers);
        Ok(flow)
    }

    pub fn block_at(&self, label: Label) -> BlockId {
        self.block_at[label as usize]
    }

    fn group_handlers(&mut self, rows: &[Handler<'a>], finalizers: &[Label]) {
        let mut try_of_handler: Vec<(Label, TryId)> = Vec::new();
        let mut previous_ranges = Vec::new();
        for row in rows {
            if try_of_handler.iter().any(|&(handler, _)| handler == row.handler) {
                continue;
            }
            let own: Vec<_> = rows.iter().filter(|other| other.handler == row.handler).collect();
            let catches = match row.class {
                None if finalizers.contains(&row.handler) => Catches::Finally,
                None => Catches::Anything,
                Some(_) => Catches::Classes(distinct(own.iter().filter_map(|it| it.class.map(Type::class)))),
            };
            let ranges = distinct(own.iter().map(|it| (it.start, it.end)));
            let clause = (catches, self.block_at(row.handler));
            self.blocks[clause.1].is_handler = true;
            match self.tries.last_mut() {
                Some(last) if ranges == previous_ranges && clause.0 != Catches::Finally && !last.is_finally() => {
                    last.clauses.push(clause);
                }
                _ => self.tries.push(Try { clauses: vec![clause] }),
            }
            try_of_handler.push((row.handler, self.tries.len() - 1));
            previous_ranges = ranges;
        }
        for row in rows.iter().rev() {
            let id = try_of_handler.iter().find(|it| it.0 == row.handler).map_or(0, |it| it.1);
            for block in self.block_at(row.start)..=self.block_at(row.end - 1) {
                self.blocks[block].tries.retain(|&other| other != id);
                self.blocks[block].tries.push(id);
            }
        }
    }

    /// Where control can go from each block, by an exception too.
    pub fn edges(&self) -> Vec<Vec<BlockId>> {
        self.blocks.iter().map(|block| with_handlers(block.successors.clone(), &block.tries, &self.tries)).collect()
    }

    pub fn predecessors(&self) -> Vec<Vec<BlockId>> {
        reversed(&self.edges())
    }
}

pub fn with_handlers(mut successors: Vec<BlockId>, protecting: &[TryId], tries: &[Try]) -> Vec<BlockId> {
    successors.extend(protecting.iter().flat_map(|&id| &tries[id].clauses).map(|clause| clause.1));
    successors
}

fn distinct<T: PartialEq>(items: impl Iterator<Item = T>) -> Vec<T> {
    items.fold(Vec::new(), |mut seen, item| {
        if !seen.contains(&item) {
            seen.push(item);
        }
        seen
    })
}

/// The instructions that can run straight after one.
pub fn successors(code: &[Insn], index: usize) -> Vec<usize> {
    let next = code[index].falls_through().then_some(index + 1);
    next.into_iter().chain(code[index].labels().into_iter().map(|label| label as usize)).collect()
}

pub fn reversed(edges: &[Vec<BlockId>]) -> Vec<Vec<BlockId>> {
    let mut reversed = vec![Vec::new(); edges.len()];
    for (from, targets) in edges.iter().enumerate() {
        targets.iter().for_each(|&to| reversed[to].push(from));
    }
    reversed
}

/// The reachable blocks, as near to the order of the code as allows every edge that closes no cycle to go forward.
pub fn forward_order(edges: &[Vec<BlockId>]) -> Vec<BlockId> {
    let (mut seen, mut is_open) = (vec![false; edges.len()], vec![false; edges.len()]);
    let (mut forward, mut waiting) = (vec![Vec::new(); edges.len()], vec![0; edges.len()]);
    let mut path = vec![(0, edges[0].iter())];
    while let Some((block, rest)) = path.last_mut() {
        (seen[*block], is_open[*block]) = (true, true);
        match rest.next() {
            Some(&next) if is_open[next] => {}
            Some(&next) => {
                forward[*block].push(next);
                waiting[next] += 1;
                path.extend((!seen[next]).then(|| (next, edges[next].iter())));
            }
            None => {
                is_open[*block] = false;
                path.pop();
            }
        }
    }
    let (mut order, mut ready) = (Vec::new(), BinaryHeap::from([Reverse(0)]));
    while let Some(Reverse(block)) = ready.pop() {
        order.push(block);
        for &next in &forward[block] {
            waiting[next] -= 1;
            ready.extend((waiting[next] == 0).then_some(Reverse(next)));
        }
    }
    order
}

/// The exception table without what javac adds for asynchronous exceptions, which no JVM throws any more: a handler
/// that protects its own start, and a range that includes the `monitorexit` that its handler would repeat.
pub fn essential_rows<'a>(code: &[Insn], rows: &[Handler<'a>]) -> Vec<Handler<'a>> {
    let cannot_throw = |insn: &Insn| matches!(insn, Insn::Load(..) | Insn::Store(..) | Insn::Simple(Op::Monitorexit));
    let mut rows = rows.to_vec();
    for row in rows.iter_mut().filter(|row| row.class.is_none() && row.start < row.end) {
        let (handler, end) = (row.handler as usize, row.end as usize);
        if (row.start..row.end).contains(&row.handler) && code[handler..end].iter().all(cannot_throw) {
            row.end = row.handler;
        } else if let [.., lock @ Insn::Load(..), Insn::Simple(Op::Monitorexit)] = &code[row.start as usize..end]
            && code.get(handler + 1) == Some(lock)
        {
            row.end -= 2;
        }
    }
    rows.retain(|row| row.start < row.end);
    rows
}
