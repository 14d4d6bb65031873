//! Writes a plan out as statements. A long enough run of tests for constants becomes a switch.

use super::simplify::temporary;
use super::{Local, Plan};
use crate::compiler::Span;
use crate::compiler::constant::Constant;
use crate::compiler::lower::patmat::{constant_value, switch_key};
use crate::compiler::symbols::{Builtin, Sym};
use crate::compiler::tree::{Tree, TreeKind};
use crate::compiler::types::{Primitive, Type};

/// With fewer constants, comparing is no slower.
const LEAST_KEYS: usize = 3;

/// `end` is the label that takes the result.
pub(super) fn statements(plan: Plan, end: Sym, out: &mut Vec<Tree>) {
    match plan {
        Plan::Test(mut condition, mut success) => {
            while let Plan::Test(further, rest) = *success {
                (condition, success) = (condition.and(further), rest);
            }
            out.push(Tree::if_else(condition, block(*success, end), Tree::empty(), Type::unit()));
        }
        Plan::Let(Local::Variable(local) | Local::Temporary(local), value, body) => {
            let span = value.span;
            out.push(Tree::val_def(local, value, span));
            statements(*body, end, out);
        }
        Plan::Sequence(plans) => sequence(plans, end, out),
        Plan::Labeled(label, body) => {
            let mut inside = Vec::new();
            statements(*body, end, &mut inside);
            let after = Tree::unit(inside.last().map_or_else(Span::default, |last| last.span));
            out.push(Tree::block(inside, Tree::label(label, Vec::new(), after).with_type(Type::unit())));
        }
        Plan::Leave(label) => {
            out.push(Tree::jump(label, Vec::new(), out.last().map_or_else(Span::default, |last| last.span)))
        }
        Plan::Result(value) if matches!(*value.kind, TreeKind::Throw(_)) => out.push(value),
        Plan::Result(value) => {
            let span = value.span;
            out.push(Tree::jump(end, vec![value], span));
        }
    }
}

fn block(plan: Plan, end: Sym) -> Tree {
    let mut body = Vec::new();
    statements(plan, end, &mut body);
    let last = body.pop().expect("a plan does something");
    Tree::block(body, last)
}

fn sequence(plans: Vec<Plan>, end: Sym, out: &mut Vec<Tree>) {
    let mut plans = plans.into_iter();
    while plans.len() > 1 {
        let Some((selector, keys)) = switch(plans.as_slice()) else {
            out.extend(plans.next().map(|plan| block(plan, end)));
            continue;
        };
        let mut arms: Vec<_> =
            keys.into_iter().zip(&mut plans).map(|(keys, plan)| (keys, block(outcome(plan), end))).collect();
        arms.push((Vec::new(), block(Plan::Sequence(plans.collect()), end)));
        let span = selector.span;
        let ty = if arms.iter().all(|(_, body)| body.ty.is_nothing()) { Type::nothing() } else { Type::unit() };
        return out.push(Tree::new(TreeKind::Switch(selector, arms), ty, span));
    }
    plans.for_each(|last| statements(last, end, out));
}

/// What to switch on, and the keys of each of the first plans. The last plan is always left for the default.
fn switch(plans: &[Plan]) -> Option<(Tree, Vec<Vec<Constant>>)> {
    let (subject, _) = constants(&plans[0])?;
    let mut arms: Vec<Vec<Constant>> = Vec::new();
    for (other, keys) in plans[..plans.len() - 1].iter().map_while(constants) {
        if temporary(other) != temporary(subject) || arms.iter().flatten().any(|seen| keys.contains(seen)) {
            break;
        }
        arms.push(keys);
    }
    let selector = match subject.ty.class_bound().builtin()? {
        Builtin::String | Builtin::Primitive(Primitive::Int) => subject.clone(),
        Builtin::Primitive(Primitive::Byte | Primitive::Short | Primitive::Char) => {
            subject.clone().select_named("toInt")
        }
        _ => return None,
    };
    (arms.iter().map(Vec::len).sum::<usize>() >= LEAST_KEYS).then_some((selector, arms))
}

/// The temporary that a plan compares with constants, and those, if nothing else can then fail.
fn constants(plan: &Plan) -> Option<(&Tree, Vec<Constant>)> {
    match plan {
        Plan::Test(condition, success) if !success.can_fall_through() => {
            let TreeKind::Apply(operator, args) = &*condition.kind else { return None };
            let key = switch_key(constant_value(operator.receiver()?)?).filter(|&key| key != Constant::Null)?;
            let subject = args.first().filter(|subject| operator.calls("$eq$eq") && temporary(subject).is_some())?;
            Some((subject, vec![key]))
        }
        Plan::Labeled(_, body) => {
            let Plan::Sequence(steps) = &**body else { return None };
            let [Plan::Labeled(_, choice), success] = &steps[..] else { return None };
            let Plan::Sequence(tries) = &**choice else { return None };
            let tries: Vec<_> = tries[..tries.len() - 1].iter().map(constants).collect::<Option<_>>()?;
            let subject = tries.first().filter(|_| !success.can_fall_through())?.0;
            let mut keys: Vec<_> = tries.into_iter().flat_map(|(_, keys)| keys).collect();
            keys.dedup();
            let is_repeated = keys.iter().enumerate().any(|(index, key)| keys[..index].contains(key));
            (!is_repeated).then_some((subject, keys))
        }
        _ => None,
    }
}

/// What a plan with [`constants`] does when one of them matches.
fn outcome(mut plan: Plan) -> Plan {
    let is_choice = matches!(plan, Plan::Labeled(..));
    let next = plan.parts().1[0].take();
    match next {
        Plan::Sequence(mut steps) if is_choice => steps.pop().expect("what follows the choice"),
        success => success,
    }
}
