//! Writes the statements for a tree of scopes, with each jump as the least that will do: nothing, `break`,
//! `continue`, a copy of the `return` that it leads to, or a `break` out of a labelled block.

use std::mem::take;

use super::Obstacle;
use super::expr::{Expr, Node, Relation, SourceLine};
use super::flow::BlockId;
use super::graph::{Exit, Graph};
use super::idioms::monitor;
use super::nesting::{Item, Scope, ScopeId, ScopeKind};
use super::stmt::{Action, Body, Case, Catches, Clause, LabelId, LoopTest, Stmt, completes};
use crate::classfile::{Kind, Op};

pub fn statements<'a>(graph: &mut Graph<'a>, scopes: Vec<Scope>) -> Result<Body<'a>, Obstacle> {
    let blocks = graph.blocks.len();
    let mut writer = Writer { graph, scopes, enclosing: Vec::new(), pending: vec![false; blocks], labels: blocks };
    let body = writer.scope(0, Target::End, None)?;
    match writer.pending.contains(&true) {
        true => Err(Obstacle::Shape("a jump leads into the middle of a statement")),
        false => Ok(body),
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Target {
    Block(BlockId),
    /// The end of the method, or of the finaliser that is being written.
    End,
}

/// A loop, a switch or a finaliser that is being written.
struct Enclosing {
    label: LabelId,
    /// Where `break` and `continue` lead.
    after: Target,
    header: Option<BlockId>,
}

struct Writer<'g, 'a> {
    graph: &'g mut Graph<'a>,
    scopes: Vec<Scope>,
    enclosing: Vec<Enclosing>,
    /// Whether a block needs a labelled block before it. That label has the block's number.
    pending: Vec<bool>,
    labels: LabelId,
}

type Written<'a> = Result<Body<'a>, Obstacle>;

impl<'a> Writer<'_, 'a> {
    /// `next` is where control goes when it falls out of the scope.
    fn scope(&mut self, scope: ScopeId, next: Target, line: SourceLine) -> Written<'a> {
        let items = take(&mut self.scopes[scope].items);
        let mut body = Vec::new();
        if let (ScopeKind::Arm(target), []) = (self.scopes[scope].kind, &items[..]) {
            body.extend(self.jump(Target::Block(target), next, line)?);
        }
        for (index, item) in items.iter().enumerate() {
            if index > 0 && take(&mut self.pending[item.entry]) {
                enclose(&mut body, item.entry);
            }
            let is_reachable = completes(&body);
            let next = items.get(index + 1).map_or(next, |item| Target::Block(item.entry));
            let written = match item.scope {
                Some(inner) => self.construct(inner, item, next)?,
                None => self.block(item, next)?,
            };
            // A `return` that was copied to every jump is not needed itself.
            body.extend(written.into_iter().filter(|_| is_reachable));
        }
        Ok(body)
    }

    fn construct(&mut self, scope: ScopeId, item: &Item, next: Target) -> Written<'a> {
        let ScopeKind::Try(id) = self.scopes[scope].kind else {
            let header = Target::Block(item.entry);
            let (label, body) = self.within(next, Some(item.entry), |writer| writer.scope(scope, header, None))?;
            return Ok(vec![looped(label, body)]);
        };
        let body = self.scope(scope, next, None)?;
        let mut clauses = Vec::new();
        for ((catches, handler), &arm) in self.graph.tries[id].clauses.clone().into_iter().zip(&item.arms) {
            let caught = self.graph.blocks[handler].caught.map(|it| Action::Assign(it, Node::Caught.leaf()).at(None));
            let body = match catches {
                Catches::Finally => self.finalizer(arm)?,
                _ => caught.into_iter().chain(self.scope(arm, next, None)?).collect(),
            };
            clauses.push(Clause { catches, body });
        }
        let line = body.first().and_then(|first| first.line);
        Ok(vec![Action::Try(body, clauses).at(line)])
    }

    fn finalizer(&mut self, arm: ScopeId) -> Written<'a> {
        if self.scopes[arm].items.is_empty() {
            return Err(Obstacle::Shape("a finaliser is shared"));
        }
        let (label, mut body) = self.within(Target::End, None, |writer| writer.scope(arm, Target::End, None))?;
        enclose(&mut body, label);
        Ok(body)
    }

    fn within<T>(
        &mut self,
        after: Target,
        header: Option<BlockId>,
        write: impl FnOnce(&mut Self) -> Result<T, Obstacle>,
    ) -> Result<(LabelId, T), Obstacle> {
        self.labels += 1;
        let label = self.labels;
        self.enclosing.push(Enclosing { label, after, header });
        let written = write(self)?;
        self.enclosing.pop();
        Ok((label, written))
    }

    fn block(&mut self, item: &Item, next: Target) -> Written<'a> {
        let block = &mut self.graph.blocks[item.entry];
        let (mut body, line) = (take(&mut block.body), block.line);
        match take(&mut block.exit) {
            Exit::None => {}
            Exit::Goto(target) => body.extend(self.jump(Target::Block(target), next, line)?),
            Exit::EndOfFinalizer if self.enclosing.is_empty() => return Err(Obstacle::Shape("a finaliser is split")),
            Exit::EndOfFinalizer => body.extend(self.jump(Target::End, next, line)?),
            Exit::Branch(condition, targets) => {
                let condition = if targets[0] < targets[1] { condition } else { condition.negated() };
                let (then, otherwise) = (self.scope(item.arms[0], next, line)?, self.scope(item.arms[1], next, line)?);
                body.extend(branch(condition, then, otherwise, line));
            }
            Exit::Switch(selector, keys, targets) => {
                let (label, cases) = self.within(next, None, |writer| writer.cases(item, &keys, &targets, next))?;
                body.push(Action::Switch(label, selector, cases).at(line));
            }
        }
        Ok(body)
    }

    fn cases(
        &mut self,
        item: &Item,
        keys: &[i32],
        targets: &[BlockId],
        next: Target,
    ) -> Result<Vec<Case<'a>>, Obstacle> {
        let (label, line) = (self.labels, self.graph.blocks[item.entry].line);
        let mut cases = Vec::new();
        for &arm in &item.arms {
            let leads_here = |target: &BlockId| self.scopes[arm].kind == ScopeKind::Arm(*target);
            let is_default = targets.last().is_some_and(leads_here);
            let keys = keys.iter().zip(targets).filter(|it| !is_default && leads_here(it.1)).map(|it| Expr::int(*it.0));
            let (keys, mut body) = (keys.collect(), self.scope(arm, next, line)?);
            if !(is_default && body.is_empty()) {
                let last_line = body.last().map_or(line, |last| last.line);
                body.extend(completes(&body).then(|| Action::Break(label).at(last_line)));
                cases.push(Case { keys, body });
            }
        }
        Ok(cases)
    }

    fn jump(&mut self, target: Target, next: Target, line: SourceLine) -> Result<Option<Stmt<'a>>, Obstacle> {
        if target == next {
            return Ok(None);
        }
        let direct = self.enclosing.iter().rev().find_map(|it| match target {
            Target::Block(block) if it.header == Some(block) => Some(Action::Continue(it.label)),
            _ => (it.after == target).then_some(Action::Break(it.label)),
        });
        let action = match (direct, target) {
            (Some(action), _) => action,
            (None, Target::End) => return Err(Obstacle::Shape("a finaliser is split")),
            (None, Target::Block(block)) => self.plain_return(block).unwrap_or_else(|| {
                self.pending[block] = true;
                Action::Break(block)
            }),
        };
        Ok(Some(action.at(line)))
    }

    /// The whole of a block, if it is a `return` that means the same anywhere.
    fn plain_return(&self, id: BlockId) -> Option<Action<'a>> {
        let [only @ Stmt { action: Action::Return(result), .. }] = &self.graph.blocks[id].body[..] else { return None };
        let is_plain = result.as_ref().is_none_or(Expr::is_constant) && self.graph.finalizers(id).next().is_none();
        is_plain.then(|| only.action.clone())
    }
}

/// Puts a labelled block around the last statements, from the first that breaks out of it.
fn enclose(body: &mut Body, label: LabelId) {
    if let Some(first) = body.iter().position(|stmt| stmt.breaks(label)) {
        // Entering a monitor stays next to the `try` that leaves it.
        let first = first - usize::from(first > 0 && monitor(&body[first - 1], Op::Monitorenter).is_some());
        let (line, mut inner) = (body[first].line, body.split_off(first));
        list_cases(&mut inner, label);
        body.push(Action::Block(label, inner).at(line));
    }
}

/// Once one case of a match breaks out of the block, the cases before it read better doing the same than nesting it.
///
/// before: `if (a) { x } else { if (b) { if (c) { y; break; } } z }`
/// after:  `if (a) { x; break; } if (b) { if (c) { y; break; } } z`
fn list_cases(body: &mut Body, label: LabelId) {
    while let Some(Stmt { action: Action::If(_, then, otherwise), line }) = body.last_mut()
        && otherwise.iter().any(|stmt| stmt.breaks(label))
    {
        let rest = take(otherwise);
        then.push(Action::Break(label).at(then.last().map_or(*line, |last| last.line)));
        body.extend(rest);
    }
}

/// An `if`, without an `else` where the other branch ends in a jump.
pub fn branch<'a>(condition: Expr<'a>, then: Body<'a>, otherwise: Body<'a>, line: SourceLine) -> Body<'a> {
    let only_jumps = |body: &Body| matches!(body[..], [Stmt { action: Action::Break(_) | Action::Continue(_), .. }]);
    // `val (a, b) = pair` tests for null, and the rest of the method should not hang from that.
    let is_guard = matches!(otherwise[..], [Stmt { action: Action::Throw(_), .. }])
        && condition.node == Node::Compare(Relation::NotEqual, Kind::Reference)
        && condition.operands[1].node == Node::Null;
    let goes_first = is_guard || (only_jumps(&otherwise) && !only_jumps(&then));
    let (condition, then, otherwise) = match then.is_empty() || goes_first {
        true => (condition.negated(), otherwise, then),
        false => (condition, then, otherwise),
    };
    match completes(&then) {
        true => vec![Action::If(condition, then, otherwise).at(line)],
        false => [Action::If(condition, then, Vec::new()).at(line)].into_iter().chain(otherwise).collect(),
    }
}

/// A loop, with its test in the header if it starts or ends with one.
fn looped<'a>(label: LabelId, mut body: Body<'a>) -> Stmt<'a> {
    let take_test = |stmt: Option<&mut Stmt<'a>>| match &mut stmt?.action {
        Action::If(condition, then, otherwise) if otherwise.is_empty() => match then[..] {
            [Stmt { action: Action::Break(found), .. }] if found == label => Some(condition.take().negated()),
            _ => None,
        },
        _ => None,
    };
    let line = body.first().and_then(|first| first.line);
    let continues = |stmt: &Stmt| stmt.contains(&|action| matches!(action, Action::Continue(found) if *found == label));
    let mut test = LoopTest::Forever;
    if let Some(condition) = take_test(body.first_mut()) {
        test = LoopTest::Before(condition);
        body.remove(0);
    } else if !body.iter().any(continues)
        && let Some(condition) = take_test(body.last_mut())
    {
        test = LoopTest::After(condition, body.pop().and_then(|last| last.line));
    }
    Action::Loop(label, test, body).at(line)
}
