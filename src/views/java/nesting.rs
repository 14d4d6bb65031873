//! Decides where each block goes in a tree of Java's constructs.
//!
//! Blocks are placed one by one, each after all that jump forward to it. A block goes at the end of the innermost
//! scope that holds all those jumps, so each of them can be a `break` or nothing at all; or further out, if it must
//! leave a `try` or is what follows a loop. A block with one jump to it thus lands in the branch that makes the jump.
//! This nests any code whose loops have one entry each (compare Ramsey, "Beyond Relooper", 2022).

use super::Obstacle;
use super::flow::{self, BlockId, TryId};
use super::graph::{Exit, Graph};

pub type ScopeId = usize;

pub struct Scope {
    pub kind: ScopeKind,
    pub items: Vec<Item>,
    parent: ScopeId,
    depth: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub enum ScopeKind {
    Method,
    Loop {
        header: BlockId,
        follower: Option<BlockId>,
    },
    Try(TryId),
    /// A branch of an `if`, a case of a `switch` or a clause of a `try`, and the block that it goes to.
    Arm(BlockId),
}

/// A block with the arms of its exit, or a loop or a `try` with its clauses.
pub struct Item {
    /// The block that runs first.
    pub entry: BlockId,
    pub scope: Option<ScopeId>,
    pub arms: Vec<ScopeId>,
}

/// The scopes of a method. The first is the method's own.
pub fn nest(graph: &Graph) -> Result<Vec<Scope>, Obstacle> {
    let edges = graph.edges();
    let order = flow::forward_order(&edges);
    let mut rank = vec![usize::MAX; edges.len()];
    order.iter().enumerate().for_each(|(position, &block)| rank[block] = position);
    let mut nester = Nester {
        graph,
        predecessors: flow::reversed(&edges),
        scopes: vec![Scope { kind: ScopeKind::Method, items: Vec::new(), parent: 0, depth: 0 }],
        meeting: vec![None; edges.len()],
        is_opened: vec![false; graph.tries.len()],
        rank,
    };
    order.into_iter().try_for_each(|block| nester.place(block))?;
    Ok(nester.scopes)
}

struct Nester<'g> {
    graph: &'g Graph<'g>,
    predecessors: Vec<Vec<BlockId>>,
    /// The position of each block in the order of placing.
    rank: Vec<usize>,
    scopes: Vec<Scope>,
    /// For each block, the innermost scope that holds all the jumps to it so far.
    meeting: Vec<Option<ScopeId>>,
    is_opened: Vec<bool>,
}

impl Nester<'_> {
    fn place(&mut self, block: BlockId) -> Result<(), Obstacle> {
        let tries = &self.graph.blocks[block].tries;
        let members = self.loop_members(block)?;
        // A `try` goes around a loop only if it protects all of it.
        let around = members.iter().map(|&member| common_prefix(tries, &self.graph.blocks[member].tries)).min();
        let (mut scope, open) = self.home(block, &tries[..around.unwrap_or(tries.len())]);
        for (index, &id) in tries.iter().enumerate().take(around.unwrap_or(0)).skip(open) {
            scope = self.open_try(scope, id, block, index)?;
        }
        if !members.is_empty() {
            let kind = ScopeKind::Loop { header: block, follower: self.follower(block, &members) };
            scope = self.open(scope, kind, block, &[]);
        }
        for (index, &id) in tries.iter().enumerate().skip(around.unwrap_or(open)) {
            scope = self.open_try(scope, id, block, index)?;
        }
        let arms = match &self.graph.blocks[block].exit {
            Exit::Goto(target) => {
                self.jump(scope, *target);
                Vec::new()
            }
            exit => self.arms(scope, &arm_targets(exit.targets())),
        };
        self.scopes[scope].items.push(Item { entry: block, scope: None, arms });
        Ok(())
    }

    /// The scope to add a block to, and how many of `tries` are open there.
    fn home(&self, block: BlockId, tries: &[TryId]) -> (ScopeId, usize) {
        let innermost = self.meeting[block].unwrap_or(0);
        let mut path: Vec<_> = self.ancestors(innermost).collect();
        let mut open = 0;
        while let Some(scope) = path.pop() {
            match self.scopes[scope].kind {
                ScopeKind::Try(id) if tries.get(open) == Some(&id) => open += 1,
                ScopeKind::Loop { follower, .. } if follower != Some(block) => {}
                ScopeKind::Try(_) | ScopeKind::Loop { .. } => return (self.scopes[scope].parent, open),
                ScopeKind::Method | ScopeKind::Arm(_) => {}
            }
        }
        (innermost, open)
    }

    fn ancestors(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&scope| (scope != 0).then(|| self.scopes[scope].parent))
    }

    fn open_try(&mut self, parent: ScopeId, id: TryId, entry: BlockId, depth: usize) -> Result<ScopeId, Obstacle> {
        let statement = &self.graph.tries[id];
        let handlers: Vec<_> = statement.clauses.iter().map(|clause| clause.1).collect();
        let was_opened = std::mem::replace(&mut self.is_opened[id], true);
        let outer = &self.graph.blocks[entry].tries[..depth];
        if statement.is_finally() && (was_opened || !self.graph.blocks[handlers[0]].tries.starts_with(outer)) {
            return Err(Obstacle::Shape("what a finaliser protects is not in one piece"));
        }
        Ok(self.open(parent, ScopeKind::Try(id), entry, &handlers))
    }

    fn open(&mut self, parent: ScopeId, kind: ScopeKind, entry: BlockId, handlers: &[BlockId]) -> ScopeId {
        let (scope, arms) = (self.add(parent, kind), self.arms(parent, handlers));
        self.scopes[parent].items.push(Item { entry, scope: Some(scope), arms });
        scope
    }

    fn arms(&mut self, parent: ScopeId, targets: &[BlockId]) -> Vec<ScopeId> {
        let arm = |&target: &BlockId| {
            let arm = self.add(parent, ScopeKind::Arm(target));
            self.jump(arm, target);
            arm
        };
        targets.iter().map(arm).collect()
    }

    fn add(&mut self, parent: ScopeId, kind: ScopeKind) -> ScopeId {
        self.scopes.push(Scope { kind, items: Vec::new(), parent, depth: self.scopes[parent].depth + 1 });
        self.scopes.len() - 1
    }

    fn jump(&mut self, mut from: ScopeId, target: BlockId) {
        let mut other = self.meeting[target].unwrap_or(from);
        while from != other {
            let deeper = if self.scopes[from].depth > self.scopes[other].depth { &mut from } else { &mut other };
            *deeper = self.scopes[*deeper].parent;
        }
        self.meeting[target] = Some(from);
    }

    /// The blocks of the loop that starts at `header`, in order; none if nothing jumps back to it.
    fn loop_members(&self, header: BlockId) -> Result<Vec<BlockId>, Obstacle> {
        let jumps_back = self.predecessors[header].iter().copied().filter(|&from| self.rank[from] >= self.rank[header]);
        let mut pending: Vec<_> = jumps_back.collect();
        if pending.is_empty() {
            return Ok(pending);
        }
        let mut is_member = vec![false; self.rank.len()];
        is_member[header] = true;
        while let Some(block) = pending.pop() {
            if self.rank[block] < self.rank[header] {
                return Err(Obstacle::Shape("a loop has two entries"));
            }
            if !std::mem::replace(&mut is_member[block], true) {
                pending.extend(&self.predecessors[block]);
            }
        }
        Ok((0..is_member.len()).filter(|&block| is_member[block]).collect())
    }

    /// Which of the blocks that a loop exits to comes after it. The others stay inside, and end in a jump.
    fn follower(&self, header: BlockId, members: &[BlockId]) -> Option<BlockId> {
        let exits = |&block: &BlockId| self.graph.blocks[block].exit.targets().iter().copied();
        let is_later = |exit: &BlockId| Some(exit) > members.last();
        let is_outside = |exit: &BlockId| members.binary_search(exit).is_err();
        let only_tests = self.graph.blocks[header].body.is_empty();
        let from_header = exits(&header).find(|exit| is_later(exit) && only_tests);
        let shared = || {
            let is_shared = |exit: &BlockId| is_outside(exit) && self.predecessors[*exit].len() > 1;
            members.iter().flat_map(exits).filter(is_shared).min()
        };
        from_header.or_else(|| members.iter().flat_map(exits).filter(is_later).min()).or_else(shared)
    }
}

/// The distinct targets of an exit, in the order of the code.
fn arm_targets(targets: &[BlockId]) -> Vec<BlockId> {
    let mut targets = targets.to_vec();
    targets.sort_unstable();
    targets.dedup();
    targets
}

fn common_prefix(first: &[TryId], second: &[TryId]) -> usize {
    first.iter().zip(second).take_while(|(a, b)| a == b).count()
}
