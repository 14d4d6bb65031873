//! Decides where each block goes in a tree of Java's constructs.
//!
//! Blocks are placed one by one, each after all that jump forward to it. A block goes at the end of the innermost
//! scope that holds all those jumps, so each of them can be a `break` or nothing at all; or further out, if it must
//! leave a `try` or is what follows a loop. A block with one jump to it thus lands in the branch that makes the jump.
//! This nests any code whose loops have one entry each (compare Ramsey, "Beyond Relooper", 2022).

use std::collections::BTreeSet;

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

struct Loop {
    members: BTreeSet<BlockId>,
    /// How many of the header's `try` statements protect the whole loop, and so go around it.
    around: usize,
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
        let loops = self.loops(block)?;
        let (mut scope, open) = self.home(block, &tries[..loops.first().map_or(tries.len(), |outer| outer.around)]);
        for depth in open..=tries.len() {
            if let Some(found) = loops.iter().find(|it| it.around == depth) {
                scope = self.open(scope, ScopeKind::Loop { follower: self.follower(block, found) }, block, &[]);
            }
            if let Some(&id) = tries.get(depth) {
                scope = self.open_try(scope, id, block, depth)?;
            }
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
                ScopeKind::Loop { follower } if follower != Some(block) => {}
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

    /// The loops that start at `header`, outermost first. There are two if a `try` has one inside it and one around.
    fn loops(&self, header: BlockId) -> Result<Vec<Loop>, Obstacle> {
        let blocks = &self.graph.blocks;
        let mut loops: Vec<Loop> = Vec::new();
        for &latch in self.predecessors[header].iter().filter(|&&from| self.rank[from] >= self.rank[header]) {
            let members = self.cycle(header, latch)?;
            let protecting = members.iter().map(|&member| common_prefix(&blocks[header].tries, &blocks[member].tries));
            let around = protecting.min().unwrap_or(0);
            match loops.iter_mut().find(|it| it.around == around) {
                Some(same) => same.members.extend(members),
                None => loops.push(Loop { members, around }),
            }
        }
        loops.sort_by_key(|it| it.around);
        for inner in (1..loops.len()).rev() {
            let members = loops[inner].members.clone();
            loops[inner - 1].members.extend(members);
        }
        Ok(loops)
    }

    /// The blocks on the ways from `header` to a block that jumps back to it.
    fn cycle(&self, header: BlockId, latch: BlockId) -> Result<BTreeSet<BlockId>, Obstacle> {
        let (mut members, mut pending) = (BTreeSet::from([header]), vec![latch]);
        while let Some(block) = pending.pop() {
            if self.rank[block] < self.rank[header] {
                return Err(Obstacle::Shape("a loop has two entries"));
            }
            if members.insert(block) {
                pending.extend(&self.predecessors[block]);
            }
        }
        Ok(members)
    }

    /// Which of the blocks that a loop exits to comes after it. The others stay inside, and end in a jump; so do
    /// those that a `try` inside the loop protects.
    fn follower(&self, header: BlockId, Loop { members, around }: &Loop) -> Option<BlockId> {
        let blocks = &self.graph.blocks;
        let exits = |&from: &BlockId| {
            blocks[from].exit.targets().iter().copied().filter(move |to| {
                !members.contains(to) && common_prefix(&blocks[from].tries, &blocks[*to].tries) <= *around
            })
        };
        let end = blocks[header].last_jump_back.max(members.last().copied());
        let is_later = |exit: &BlockId| Some(*exit) > end;
        let is_shared = |exit: &BlockId| self.predecessors[*exit].len() > 1;
        let is_test = |&&block: &&BlockId| match block == header {
            true => blocks[header].body.is_empty() || blocks[header].exit.targets().contains(&header),
            false => blocks[block].exit.targets().contains(&header),
        };
        let from_test = members.iter().filter(is_test).flat_map(exits).find(is_later);
        // The cases of a match that follow its tail call are many exits, or one that only returns or throws.
        let later: BTreeSet<_> = members.iter().flat_map(exits).filter(is_later).collect();
        let is_sequel = |exit: &BlockId| {
            is_shared(exit) || !blocks[*exit].exit.targets().is_empty() || blocks[*exit].body.len() > 1
        };
        from_test.or(later.first().copied().filter(|exit| later.len() == 1 && is_sequel(exit)))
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
