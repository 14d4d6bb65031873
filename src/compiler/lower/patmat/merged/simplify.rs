//! Merges neighbouring plans that begin alike, and then does without the temporaries that are read at most once.

use rustc_hash::FxHashMap;

use super::{Local, Plan};
use crate::compiler::symbols::{Flags, Sym};
use crate::compiler::tree::{Tree, TreeKind};
use crate::compiler::types::{Type, TypeKind, erasure};

impl Plan {
    pub(super) fn simplified(mut self) -> Self {
        self.merge();
        self.settle_known_types();
        let mut reads = FxHashMap::default();
        self.count_reads(&mut reads);
        self.inline(&reads, &mut FxHashMap::default());
        self
    }

    pub(super) fn take(&mut self) -> Self {
        std::mem::replace(self, Self::Sequence(Vec::new()))
    }

    fn merge(&mut self) {
        if let Self::Sequence(plans) = self {
            let mut merged: Vec<Plan> = Vec::new();
            for plan in plans.drain(..) {
                let apart = match merged.last_mut() {
                    Some(previous) => previous.absorb(plan),
                    None => Some(plan),
                };
                merged.extend(apart);
            }
            *plans = merged;
        }
        self.parts().1.iter_mut().for_each(Self::merge);
        if let Self::Sequence(plans) = self {
            plans.truncate(plans.iter().position(|plan| !plan.can_fall_through()).map_or(usize::MAX, |last| last + 1));
        }
    }

    /// Takes over what follows the first step of `next`, if that step is this one. Otherwise gives `next` back.
    fn absorb(&mut self, mut next: Plan) -> Option<Plan> {
        let step = next.first_step();
        let (ours, theirs) = match (self.first_step(), &mut *step) {
            (Self::Test(condition, ours), Self::Test(other, theirs)) if is_same(condition, other) => (ours, theirs),
            (Self::Let(Local::Temporary(local), value, ours), Self::Let(Local::Temporary(twin), other, theirs))
                if is_same(value, other) =>
            {
                theirs.replace(&FxHashMap::from_iter([(*twin, Tree::ident(*local, other.span))]));
                (ours, theirs)
            }
            _ => return Some(next),
        };
        *step = theirs.take();
        match &mut **ours {
            Self::Sequence(plans) => plans.push(next),
            first => *first = Self::Sequence(vec![first.take(), next]),
        }
        None
    }

    /// Binding one of the author's variables does not count as a step.
    fn first_step(&mut self) -> &mut Plan {
        match self {
            Self::Let(Local::Variable(_), _, body) => body.first_step(),
            step => step,
        }
    }

    /// A reference that is known to have the tested type can only be `null`.
    fn settle_known_types(&mut self) {
        if let Self::Test(condition, _) = self {
            condition.rewrite(&mut |part| {
                if let TreeKind::TypeApply(test, types) = &*part.kind
                    && let Some(value) = test.receiver().filter(|value| temporary(value).is_some())
                    && test.calls("isInstanceOf")
                    && value.ty.conforms_to(Type::any_ref())
                {
                    *part = settled_test(value, types[0]);
                }
            });
        }
        self.parts().1.iter_mut().for_each(Self::settle_known_types);
    }

    fn replace(&mut self, replacements: &FxHashMap<Sym, Tree>) {
        let (expression, next) = self.parts();
        expression.into_iter().for_each(|tree| replace_in(tree, replacements));
        next.iter_mut().for_each(|plan| plan.replace(replacements));
    }

    /// A step counts once however often it names a local, and not at all if it defines one that is never read.
    fn count_reads(&mut self, reads: &mut FxHashMap<Sym, usize>) {
        self.parts().1.iter_mut().for_each(|plan| plan.count_reads(reads));
        if matches!(self, Self::Let(Local::Temporary(local), ..) if !reads.contains_key(local)) {
            return;
        }
        let mut locals = Vec::new();
        self.parts().0.iter().for_each(|tree| tree.walk(&mut |part| locals.extend(temporary(part))));
        locals.dedup();
        locals.into_iter().for_each(|local| *reads.entry(local).or_default() += 1);
    }

    fn inline(&mut self, reads: &FxHashMap<Sym, usize>, dropped: &mut FxHashMap<Sym, Tree>) {
        self.parts().0.into_iter().for_each(|tree| replace_in(tree, dropped));
        if let Self::Let(Local::Temporary(local), value, body) = self
            && reads.get(local).is_none_or(|&count| count <= 1)
            && is_pure(value)
        {
            dropped.insert(*local, value.take());
            *self = body.take();
            return self.inline(reads, dropped);
        }
        self.parts().1.iter_mut().for_each(|plan| plan.inline(reads, dropped));
    }
}

/// scalac asks whether the value has the erased type, which a generic class never is.
fn settled_test(value: &Tree, tested: Type) -> Tree {
    let is_known =
        |part: Type| part.args().is_empty() && value.ty.conforms_to(part.primitive().map_or(part, erasure::box_class));
    match tested.dealias().kind() {
        TypeKind::Union(left, right) => settled_test(value, left).or(settled_test(value, right)),
        TypeKind::Refined { parents: parents @ [_, _, ..], .. } => {
            parents.iter().map(|&part| settled_test(value, part)).reduce(Tree::and).expect("two or more")
        }
        _ if !is_known(tested.class_bound()) => value.clone().is_instance_of(tested),
        _ if value.ty.underlying().is_singleton() => Tree::boolean(true, value.span),
        _ => value.clone().is_not_null(),
    }
}

/// The temporary that this tree reads.
pub(super) fn temporary(tree: &Tree) -> Option<Sym> {
    match *tree.kind {
        TreeKind::Ident(local) if local.flags().contains(Flags::CASE | Flags::SYNTHETIC) && local.is_local() => {
            Some(local)
        }
        _ => None,
    }
}

fn replace_in(tree: &mut Tree, replacements: &FxHashMap<Sym, Tree>) {
    tree.rewrite(&mut |part| {
        if let Some(replacement) = temporary(part).and_then(|local| replacements.get(&local)) {
            *part = replacement.clone().at(part.span);
        }
    });
}

fn is_pure(tree: &Tree) -> bool {
    match &*tree.kind {
        TreeKind::Ident(_) => true,
        TreeKind::Select(qualifier, member) => member.is_stable() && !member.is(Flags::LAZY) && is_pure(qualifier),
        TreeKind::TypeApply(..) => tree.calls("asInstanceOf") && tree.receiver().is_some_and(is_pure),
        _ => false,
    }
}

fn is_same(first: &Tree, second: &Tree) -> bool {
    match (&*first.kind, &*second.kind) {
        (TreeKind::Literal(ours), TreeKind::Literal(theirs)) => ours == theirs,
        (TreeKind::Ident(ours), TreeKind::Ident(theirs)) => ours == theirs,
        // scalac does not recognise any other `this`.
        (TreeKind::This(ours), TreeKind::This(theirs)) => ours == theirs && ours.is_static_owner(),
        (TreeKind::Typed(ours), TreeKind::Typed(theirs)) => is_same(ours, theirs),
        (TreeKind::Select(ours, member), TreeKind::Select(theirs, other)) => {
            member == other
                && (is_same(ours, theirs)
                    || member.is(Flags::PARAM_ACCESSOR)
                        && [first, second].map(Tree::selects_from_implicit_this) == [true; 2])
        }
        // The type test before it decides which outer instance is expected.
        (TreeKind::Apply(..), TreeKind::Apply(..)) if is_outer_test(first) => is_outer_test(second),
        (TreeKind::Apply(ours, args), TreeKind::Apply(theirs, others)) => {
            args.len() == others.len()
                && is_same(ours, theirs)
                && args.iter().zip(others).all(|(arg, other)| is_same(arg, other))
        }
        (TreeKind::TypeApply(ours, args), TreeKind::TypeApply(theirs, others)) => {
            is_same(ours, theirs) && args.iter().zip(others).all(|(arg, &other)| arg.is_same(other))
        }
        _ => false,
    }
}

fn is_outer_test(tree: &Tree) -> bool {
    tree.receiver().is_some_and(|outer| outer.calls("<outer>"))
}
