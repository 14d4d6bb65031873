//! Takes a value apart: by a case class's accessors, or through `unapply` and `unapplySeq` (specification, 8.1.6 to 8.1.9).

use super::plan::{Plan, Step, Subject};
use super::type_tests::condition;
use super::{Matcher, without_binders};
use crate::compiler::diagnostic::{Diagnostic, Result};
use crate::compiler::lower::patmat::parts::{applied_to, has_repeated_field, product_parts, read_member, tag_call};
use crate::compiler::lower::synthetics::case_accessors;
use crate::compiler::symbols::{Builtin, Sym};
use crate::compiler::tree::{Case, Pattern, PatternKind, Tree};
use crate::compiler::types::{Primitive, Type};

/// A piece of a value, and its type.
type Part = (Tree, Type);

/// The rest of a sequence is taken with its own `drop` or `toSeq`, and an array has neither.
pub(in crate::compiler::lower::patmat) fn check_supported(pattern: &Pattern) -> Result<()> {
    if let PatternKind::Extractor { call, args, .. } = &*pattern.kind
        && let Some(rest) = args.last().filter(|last| matches!(*last.kind, PatternKind::Bind(..)))
        && matches!(*without_binders(rest).kind, PatternKind::Rest)
        && let Some(whole) = read_member(call, "get")
        && product_parts(&whole).last().unwrap_or(&whole).ty.widen().builtin() == Some(Builtin::Array)
    {
        return Err(Diagnostic::unsupported(rest.span, "naming the rest of an array that an extractor returns"));
    }
    pattern.subpatterns().iter().try_for_each(check_supported)
}

impl Matcher {
    pub(super) fn plan_fields(
        &mut self,
        class: Sym,
        fields: &[Type],
        args: &[Pattern],
        whole: &Subject,
        plan: &mut Plan,
    ) {
        let accessors = case_accessors(class).into_iter().zip(fields);
        let mut parts: Vec<_> =
            accessors.map(|(accessor, ty)| (whole.read().select(accessor), ty.value_type())).collect();
        if has_repeated_field(class) {
            self.spread_sequence(&mut parts, args, plan);
        }
        self.plan_parts(parts, args, plan);
    }

    pub(super) fn plan_extractor(
        &mut self,
        call: &Tree,
        param: Sym,
        args: &[Pattern],
        subject: Subject,
        plan: &mut Plan,
    ) -> Subject {
        let subject = self.plan_argument(param.info(), subject, plan);
        let call = applied_to(plan.adopt(call), param, &subject.name());
        if call.ty.primitive() == Some(Primitive::Boolean) {
            self.count += 1;
            plan.steps.push(Step::Check(call));
            return subject;
        }
        let is_sequence = call.calls("unapplySeq");
        let whole = self.plan_call(call, plan);
        let mut parts = product_parts(&whole).into_iter().map(part).collect::<Vec<_>>();
        if parts.is_empty() || !is_sequence && args.len() == 1 {
            parts = vec![part(whole)];
        }
        if is_sequence {
            self.spread_sequence(&mut parts, args, plan);
        }
        self.plan_parts(parts, args, plan);
        subject
    }

    /// `_: T` with a `ClassTag[T]` in scope means `tag(_: T)`.
    pub(super) fn plan_class_tag(&mut self, tested: Type, tag: &Tree, subject: Subject, plan: &mut Plan) -> Subject {
        let subject = self.plan_argument(Type::any(), subject, plan);
        let (value, ty) = part(self.plan_call(tag_call(plan.adopt(tag), subject.name()), plan));
        self.count += 1;
        self.rarely_needed_local(tested);
        plan.steps.push(Step::Check(condition(tested, &Subject::computed(value, ty), plan).0));
        subject
    }

    fn plan_argument(&mut self, expected: Type, subject: Subject, plan: &mut Plan) -> Subject {
        if !subject.ty.conforms_to(expected) {
            self.plan_conversion(expected, &subject, plan)
        } else if self.rules.extractors_never_get_null && expected.primitive().is_none() {
            self.plan_instance_of(expected, subject, plan)
        } else {
            subject
        }
    }

    /// Checks that the result is not empty, and gives its `get`.
    fn plan_call(&mut self, call: Tree, plan: &mut Plan) -> Tree {
        let result = self.local("o", call.ty.widen());
        let span = call.span;
        let read = |name| read_member(&Tree::ident(result, span), name).expect("the typer checked the extractor");
        plan.steps.extend([Step::Extract(result, call), Step::Check(read("isEmpty").negated())]);
        read("get")
    }

    /// Replaces the last part, a sequence, by one part for each pattern that is left.
    fn spread_sequence(&self, parts: &mut Vec<Part>, args: &[Pattern], plan: &mut Plan) {
        let (sequence, ty) = parts.pop().expect("a sequence");
        let sequence = sequence.with_type(ty);
        let rest = args.last().filter(|last| matches!(*without_binders(last).kind, PatternKind::Rest));
        let length = args.len() - parts.len() - usize::from(rest.is_some());
        let int = |number: usize| Tree::int(number as i32, sequence.span);
        if length > 0 || rest.is_none() {
            let is_present = sequence.clone().call("$bang$eq", vec![Tree::null(sequence.span)]);
            let comparison = compare_length(sequence.clone(), int(length));
            let fits = comparison.call(if rest.is_some() { "$greater$eq" } else { "$eq$eq" }, vec![int(0)]);
            plan.steps.push(Step::Check(is_present.and(fits)));
        }
        let element = |index| sequence.clone().call("apply", vec![int(index)]);
        parts.extend((0..length).map(element).map(part));
        if rest.is_some_and(|rest| matches!(*rest.kind, PatternKind::Rest)) {
            parts.push((Tree::empty(), ty));
        } else if rest.is_some() {
            let as_seq = Type::sequence(element(0).ty.widen());
            let is_converted = self.rules.rest_is_immutable_seq;
            let remainder = match length {
                0 if is_converted && !ty.conforms_to(as_seq) => sequence.clone().select_named("toSeq"),
                0 => sequence.clone(),
                _ => sequence.clone().call("drop", vec![int(length)]),
            };
            parts.push((remainder, if is_converted { as_seq } else { ty }));
        }
    }

    /// All the parts are read before any is matched.
    fn plan_parts(&mut self, parts: Vec<Part>, args: &[Pattern], plan: &mut Plan) {
        let (mut definitions, mut subjects) = (Vec::new(), Vec::new());
        for ((value, ty), pattern) in parts.into_iter().zip(args) {
            let holder = match *pattern.kind {
                PatternKind::Bind(variable, _) if variable.info() == ty => variable,
                PatternKind::Bind(variable, _) => variable.blank_copy().with_info(ty),
                _ => self.local("p", ty),
            };
            if is_anonymous(pattern) {
                subjects.push(Subject::computed(value, ty));
            } else {
                subjects.push(Subject::stored(holder, pattern.span));
                definitions.push((holder, value.at(pattern.span)));
            }
        }
        plan.steps.push(Step::Let(definitions));
        for (pattern, subject) in args.iter().zip(&subjects) {
            self.plan(pattern, subject, plan);
        }
    }

    /// `case NonFatal(e) =>` becomes `case e: Throwable if NonFatal(e) =>`, which allocates nothing.
    pub(super) fn simplify_non_fatal(&self, case: &mut Case) {
        if let PatternKind::Extractor { call, scrutinee, args } = &*case.pattern.kind
            && self.rules.non_fatal_is_a_guard
            && case.guard.is_empty()
            && call.symbol().is_some_and(|method| method.is_named("scala.util.control.NonFatal.unapply"))
            && let [only] = &args[..]
            && let PatternKind::Bind(variable, inner) = &*only.kind
            && matches!(*inner.kind, PatternKind::Wildcard)
        {
            let (throwable, span) = (scrutinee.info(), case.pattern.span);
            let test = Pattern::new(PatternKind::Typed { tested: throwable, tag: Tree::empty() }, throwable, span);
            case.guard =
                Tree::call_static("scala.util.control.NonFatal", "apply", vec![Tree::ident(*variable, span)], span);
            case.pattern = Pattern::new(PatternKind::Bind(*variable, test), throwable, span);
        }
    }
}

fn part(value: Tree) -> Part {
    let ty = value.ty.widen();
    (value, ty)
}

fn compare_length(sequence: Tree, length: Tree) -> Tree {
    if sequence.ty.member("lengthCompare").is_some() {
        return sequence.call("lengthCompare", vec![length]);
    }
    let difference =
        read_member(&sequence, "length").expect("the typer checked the extractor").call("$minus", vec![length]);
    Tree::call_static("scala.math.package", "signum", vec![difference], sequence.span)
}

/// `_`, `_: T` and alternatives of those.
fn is_anonymous(pattern: &Pattern) -> bool {
    match &*pattern.kind {
        PatternKind::Wildcard => true,
        PatternKind::Typed { tag, .. } => tag.is_empty(),
        PatternKind::Alternatives(alternatives) => alternatives.iter().all(is_anonymous),
        _ => false,
    }
}
