//! Picks the best of the candidates that fit (specification, section 7.2; reference, "Changes in Implicit Resolution").

use std::cmp::{Ordering, Reverse};

use super::candidates::Candidate;
use super::{Found, Goal, Wanted};
use crate::compiler::diagnostic::Result;
use crate::compiler::symbols::{Flags, target};
use crate::compiler::typer::context::Context;
use crate::compiler::typer::infer::blurred;
use crate::compiler::types::{Findings, Type, probe};
use crate::compiler::{Diagnostic, Span};

/// One search among one set of candidates.
struct Search<'a> {
    context: Context,
    goal: Goal<'a>,
    /// The wanted type, with wildcards for what is not known of it.
    vague: Type,
    span: Span,
}

impl Context {
    pub(super) fn best_of(&self, mut candidates: Vec<Candidate>, goal: Goal<'_>, span: Span) -> Result<Option<Found>> {
        let vague = match goal {
            Goal::Value { ty, undetermined } => blurred(ty, undetermined).without_variables(),
            Goal::View { to: Wanted::Type(ty), .. } => ty.without_variables(),
            Goal::View { .. } | Goal::Extension { .. } => Type::wildcard(),
        };
        let search = Search { context: self.without_views(), goal, vague, span };
        candidates.retain(|candidate| {
            self.is_usable(candidate.sym, span)
                && probe(|| search.context.could_give(candidate, goal, vague))
                && self.is_visible(candidate, span)
        });
        // A candidate with no arguments of its own is cheap to try, and often rules the others out.
        candidates.sort_by_key(|candidate| (Reverse(candidate.depth), candidate.sym.info().param_lists().len()));
        if target().typing.has_givens { search.best_given(&candidates) } else { search.most_specific(&candidates) }
    }
}

impl Search<'_> {
    fn trial(&self, candidate: &Candidate) -> Result<Option<Found>> {
        self.context.guarded(candidate, self.goal, self.vague, self.span)
    }

    /// Tries the candidates, skipping each that one already found would beat.
    fn most_specific(&self, candidates: &[Candidate]) -> Result<Option<Found>> {
        let beats = |first: &Candidate, second: &Candidate| {
            self.context.is_more_specific((first.sym, first.ty()), (second.sym, second.ty()))
        };
        let mut successes: Vec<(&Candidate, Found)> = Vec::new();
        for candidate in candidates {
            if successes.iter().any(|(winner, _)| winner.is_same(candidate) || beats(winner, candidate)) {
                continue;
            }
            if let Ok(Some(found)) = self.trial(candidate) {
                successes.retain(|(earlier, _)| !beats(candidate, earlier));
                successes.push((candidate, found));
            }
        }
        match &successes[..] {
            [(first, _), (second, _), ..] => Err(self.ambiguity(first, second)),
            _ => Ok(successes.pop().map(|(_, found)| found)),
        }
    }

    /// An ambiguity, even among a candidate's own arguments, stands unless something beats all that took part in it.
    fn best_given(&self, candidates: &[Candidate]) -> Result<Option<Found>> {
        let mut best: Option<(&Candidate, Found, Findings)> = None;
        let mut tie: Option<(Diagnostic, Vec<&Candidate>)> = None;
        for candidate in candidates.iter().filter(|candidate| !candidates.iter().any(|other| other.hides(candidate))) {
            let leader = best.as_ref().map(|(leader, ..)| *leader);
            let standing = leader.map_or(Ordering::Greater, |leader| self.compare(candidate, leader));
            let breaks_tie =
                |(_, tied): &(_, Vec<&Candidate>)| tied.iter().all(|other| self.compare(candidate, other).is_gt());
            if standing.is_lt() || !tie.as_ref().is_none_or(breaks_tie) {
                continue;
            }
            match (Findings::of(|| self.trial(candidate)), leader) {
                ((Ok(None), _), _) => {}
                ((Ok(Some(_)), _), Some(leader)) if standing.is_eq() => {
                    tie = Some((self.ambiguity(leader, candidate), vec![leader, candidate]));
                }
                ((Ok(Some(found)), findings), _) => (best, tie) = (Some((candidate, found, findings)), None),
                ((Err(ambiguity), _), _) => tie = Some((ambiguity, vec![candidate])),
            }
        }
        if let Some((ambiguity, _)) = tie {
            return Err(ambiguity);
        }
        Ok(best.map(|(_, found, findings)| {
            findings.adopt();
            found
        }))
    }

    /// An inner given beats an outer one. A second way to the same given loses.
    fn compare(&self, first: &Candidate, second: &Candidate) -> Ordering {
        if first.is_same(second) {
            return Ordering::Less;
        }
        let by_type = || self.context.compare_givens((first.sym, first.ty()), (second.sym, second.ty()));
        first.depth.cmp(&second.depth).then_with(by_type).then_with(|| self.compare_extensions(first, second))
    }

    /// Givens that tie may still have extension methods that do not.
    fn compare_extensions(&self, first: &Candidate, second: &Candidate) -> Ordering {
        let Goal::Extension { name, .. } = self.goal else { return Ordering::Equal };
        let method = |candidate: &Candidate| {
            let signature = candidate.ty();
            let instance = signature.final_result();
            let method = instance.members(name).into_iter().find(|member| member.is(Flags::EXTENSION))?;
            let own = instance.member_type(method);
            let body = if own.type_params().is_empty() { own } else { own.result() };
            Some((method, Type::poly(&[signature.type_params(), own.type_params()].concat(), body)))
        };
        method(first).zip(method(second)).map_or(Ordering::Equal, |(ours, theirs)| {
            self.context.is_more_specific(ours, theirs).cmp(&self.context.is_more_specific(theirs, ours))
        })
    }

    fn ambiguity(&self, first: &Candidate, second: &Candidate) -> Diagnostic {
        let message = format!("ambiguous implicits: both {} and {} fit", first.describe(), second.describe());
        Diagnostic::error("ambiguous-implicit", self.span, message)
    }
}
