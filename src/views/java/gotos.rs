//! The last resort: the blocks in the order of the code, with labels and `goto`.

use std::mem::take;

use super::expr::{Expr, Node};
use super::graph::{Exit, Graph};
use super::stmt::{Action, Body, Case, Catches, Clause};

/// `offsets` has each instruction's byte offset, which names its label.
pub fn statements<'a>(graph: &mut Graph<'a>, offsets: &[u32]) -> Body<'a> {
    let incoming = graph.sweep();
    let places: Vec<_> = graph.blocks.iter().map(|block| offsets[block.start]).collect();
    let mut all = Vec::new();
    for id in (0..graph.blocks.len()).filter(|&id| id == 0 || incoming[id] > 0) {
        let block = &mut graph.blocks[id];
        let (mut body, line) = (take(&mut block.body), block.line);
        let goto = |target: usize| vec![Action::Goto(places[target]).at(line)];
        match take(&mut block.exit) {
            Exit::None | Exit::EndOfFinalizer => {}
            Exit::Goto(target) => body.extend(goto(target)),
            Exit::Branch(condition, [then, otherwise]) => {
                body.push(Action::If(condition.negated(), goto(otherwise), Vec::new()).at(line));
                body.extend(goto(then));
            }
            Exit::Switch(selector, keys, targets) => {
                let keys = keys.into_iter().map(|key| vec![Expr::int(key)]).chain([Vec::new()]);
                let cases = keys.zip(targets).map(|(keys, target)| Case { keys, body: goto(target) });
                body.push(Action::Switch(id, selector, cases.collect()).at(line));
            }
        }
        for &protector in graph.blocks[id].tries.iter().rev() {
            let clause = |(catches, handler): &(Catches<'a>, usize)| {
                let caught = graph.blocks[*handler].caught.map(|it| Action::Assign(it, Node::Caught.leaf()).at(None));
                Clause { catches: catches.clone(), body: caught.into_iter().chain(goto(*handler)).collect() }
            };
            body = vec![Action::Try(body, graph.tries[protector].clauses.iter().map(clause).collect()).at(line)];
        }
        if id > 0 {
            all.pop_if(
                |last: &mut super::stmt::Stmt| matches!(last.action, Action::Goto(place) if place == places[id]),
            );
            all.push(Action::Place(places[id]).at(None));
        }
        all.extend(body);
    }
    all
}
