//! Plans a pattern from the inside out: each function is given the plan that follows if its part matches.

use super::{Local, Matcher, Plan};
use crate::compiler::Span;
use crate::compiler::lower::patmat::parts::{applied_to, has_repeated_field, product_parts, read_member, tag_call};
use crate::compiler::lower::patmat::type_tests::{
    has_invariant_wildcard, is_surely_instance, outer_test, singleton_test,
};
use crate::compiler::lower::patmat::without_binders;
use crate::compiler::lower::synthetics::field_getters;
use crate::compiler::symbols::{Flags, Sym, SymKind, known_module};
use crate::compiler::tree::{Case, Pattern, PatternKind, Tree, TreeKind};
use crate::compiler::types::{Primitive, Type, Variance};

impl Matcher<'_> {
    pub(super) fn plan_case(&mut self, Case { pattern, guard, body }: Case, scrutinee: Sym) -> Plan {
        let result = Plan::Result(body);
        self.pattern(scrutinee, &pattern, if guard.is_empty() { result } else { Plan::test(guard, result) })
    }

    /// First makes sure that the subject is what the pattern can take apart.
    fn pattern(&mut self, subject: Sym, pattern: &Pattern, success: Plan) -> Plan {
        let (core, value) = (without_binders(pattern), Tree::ident(subject, pattern.span));
        let (expected, is_known) = match &*core.kind {
            PatternKind::Typed { tested, tag } if tag.is_empty() => (*tested, false),
            PatternKind::Typed { tag, .. } => {
                let call = tag_call(tag.clone(), value.clone());
                let plan = self.with(call, |this, result| {
                    this.if_present(result, pattern.span, |this, found| this.checked(found, pattern, success))
                });
                return unless_null(value, plan);
            }
            PatternKind::Constructor { .. } => {
                (core.ty, is_surely_instance(subject.info(), core.ty) && !has_invariant_wildcard(subject.info()))
            }
            PatternKind::Extractor { scrutinee, .. } => {
                (scrutinee.info(), subject.info().conforms_to(scrutinee.info()))
            }
            _ => return self.checked(subject, pattern, success),
        };
        if is_known {
            return unless_null(value, self.checked(subject, pattern, success));
        }
        let is_typed = matches!(*core.kind, PatternKind::Typed { .. });
        let expected = if is_typed { expected } else { self.with_unknowns(expected, value.ty) };
        let plan = self.with(value.clone().cast(expected), |this, cast| this.checked(cast, pattern, success));
        Plan::test(type_test(value, expected), plan)
    }

    /// A `Tree[+A]` of `B`s may be a `Node[A]` of any subtype of `B`, which is a new type in each pattern.
    fn with_unknowns(&mut self, tested: Type, scrutinee: Type) -> Type {
        let Some((class, parent)) = tested.class().zip(scrutinee.class_bound().class()) else { return tested };
        let Some(inherited) = class.own_type().base_type(parent).filter(|_| class != parent) else { return tested };
        let is_final = |class: Sym| class.is(Flags::FINAL) || class.primitive().is_some();
        let argument = |(&param, &arg): (&Sym, &Type)| {
            let is_loose =
                Variance::of(param) == Variance::Invariant && inherited.variance_in(param) == Variance::Covariant;
            if !is_loose || !param.type_params().is_empty() || arg.class_bound().class().is_some_and(is_final) {
                return arg;
            }
            let unknown = Sym::new(SymKind::AbstractType, param.name(), self.owner, Flags::empty());
            self.unknowns.push(unknown.with_info(Type::bounds(Type::nothing(), arg)));
            unknown.type_constructor()
        };
        let args: Vec<Type> = class.type_params().iter().zip(tested.args()).map(argument).collect();
        if args == tested.args() { tested } else { Type::reference(tested.dealias().prefix(), class, &args) }
    }

    /// The rest of a pattern, once the subject's type is settled.
    fn checked(&mut self, subject: Sym, pattern: &Pattern, success: Plan) -> Plan {
        let value = Tree::ident(subject, pattern.span);
        match &*pattern.kind {
            PatternKind::Wildcard | PatternKind::Rest | PatternKind::Typed { .. } => success,
            PatternKind::Bind(variable, inner) if let Some(inside) = bound_inside_tag(*variable, inner) => {
                self.checked(subject, &inside, success)
            }
            PatternKind::Bind(variable, inner) => {
                let value = if value.ty.conforms_to(variable.info()) { value } else { value.cast(variable.info()) };
                self.checked(subject, inner, Plan::Let(Local::Variable(*variable), value, Box::new(success)))
            }
            PatternKind::Value(expected) if matches!(*expected.kind, TreeKind::This(_)) => success,
            PatternKind::Value(expected) => Plan::test(equality(expected.clone(), value), success),
            PatternKind::Constructor { class, args, .. }
                if class.own_type().as_tuple().is_some() && is_generic_tuple(value.ty) =>
            {
                let element = |index| vec![value.clone(), Tree::int(index, value.span)];
                let read = |index| Tree::call_static("scala.runtime.Tuples", "apply", element(index), value.span);
                self.each((0..args.len() as i32).map(read).collect(), args, success)
            }
            PatternKind::Constructor { class, args, .. } => match own_extractor(*class, pattern.ty, &value) {
                Some(call) => self.extractor(call, args, success),
                None => self.fields(
                    field_getters(*class).into_iter().map(|getter| value.clone().select(getter)).collect(),
                    has_repeated_field(*class),
                    args,
                    success,
                ),
            },
            PatternKind::Extractor { call, scrutinee, args } => {
                self.extractor(applied_to(call.clone(), *scrutinee, &value), args, success)
            }
            PatternKind::Alternatives(alternatives) => self.alternatives(subject, alternatives, success),
        }
    }

    fn alternatives(&mut self, subject: Sym, alternatives: &[Pattern], success: Plan) -> Plan {
        let [failed, passed] = [(); 2].map(|()| self.label("matchAlts", &[]));
        let mut tries = vec![Plan::Leave(failed)];
        tries.extend(alternatives.iter().rev().map(|pattern| self.pattern(subject, pattern, Plan::Leave(passed))));
        tries.reverse();
        let choice = Plan::Labeled(passed, Box::new(Plan::Sequence(tries)));
        Plan::Labeled(failed, Box::new(Plan::Sequence(vec![choice, success])))
    }

    fn extractor(&mut self, call: Tree, args: &[Pattern], success: Plan) -> Plan {
        if call.ty.primitive() == Some(Primitive::Boolean) {
            return Plan::test(call, success);
        }
        let (is_sequence, span) = (call.calls("unapplySeq"), call.span);
        self.with(call, |this, result| {
            let whole = Tree::ident(result, span);
            let parts = product_parts(&whole);
            if is_sequence && is_like_sequence(whole.ty) {
                this.sequence(result, args, success)
            } else if is_product(whole.ty)
                && if is_sequence { ends_in_sequence(&parts) } else { !parts.is_empty() && parts.len() == args.len() }
            {
                this.fields(parts, is_sequence, args, success)
            } else {
                this.if_present(result, span, |this, found| {
                    let whole = Tree::ident(found, span);
                    match product_parts(&whole) {
                        parts if is_sequence && parts.is_empty() => this.sequence(found, args, success),
                        _ if !is_sequence && args.len() == 1 => this.fields(vec![whole], false, args, success),
                        parts => this.fields(parts, is_sequence, args, success),
                    }
                })
            }
        })
    }

    /// `if (!result.isEmpty) { val found = result.get; … }`
    fn if_present(&mut self, result: Sym, span: Span, next: impl FnOnce(&mut Self, Sym) -> Plan) -> Plan {
        let read = |name| read_member(&Tree::ident(result, span), name).expect("the typer checked the extractor");
        Plan::test(read("isEmpty").negated(), self.with(read("get"), next))
    }

    /// If `is_repeated`, the last part is a sequence for all the patterns that are left.
    fn fields(&mut self, mut parts: Vec<Tree>, is_repeated: bool, args: &[Pattern], success: Plan) -> Plan {
        let Some(sequence) = parts.pop_if(|_| is_repeated) else { return self.each(parts, args, success) };
        let (fixed, rest) = args.split_at(parts.len());
        let success = self.with(sequence, |this, sequence| this.sequence(sequence, rest, success));
        self.each(parts, fixed, success)
    }

    fn sequence(&mut self, sequence: Sym, args: &[Pattern], mut success: Plan) -> Plan {
        let whole = Tree::ident(sequence, self.span);
        let int = |number: usize| Tree::int(number as i32, whole.span);
        let rest = args.last().filter(|last| matches!(*without_binders(last).kind, PatternKind::Rest));
        let length = args.len() - usize::from(rest.is_some());
        if let Some(rest) = rest {
            let remainder = if length == 0 {
                read_member(&whole, "toSeq")
            } else {
                Some(whole.clone().call("drop", vec![int(length)]))
            };
            success = self.each(Vec::from_iter(remainder), std::slice::from_ref(rest), success);
            if length == 0 {
                return success;
            }
        }
        let operator = if rest.is_some() { "$greater$eq" } else { "$eq$eq" };
        let fits = match whole.ty.member("lengthCompare") {
            Some(_) => whole.clone().call("lengthCompare", vec![int(length)]).call(operator, vec![int(0)]),
            None => read_member(&whole, "length")
                .expect("the typer checked the extractor")
                .call(operator, vec![int(length)]),
        };
        let elements = (0..length).map(|index| whole.clone().call("apply", vec![int(index)])).collect();
        Plan::test(fits, self.each(elements, &args[..length], success))
    }

    /// Reads all the parts, and then matches each.
    fn each(&mut self, parts: Vec<Tree>, args: &[Pattern], success: Plan) -> Plan {
        let locals: Vec<_> = parts.iter().map(|part| self.temporary(part.ty.widen().value_type())).collect();
        let plan = locals.iter().zip(args).rfold(success, |success, (&local, arg)| self.pattern(local, arg, success));
        locals
            .into_iter()
            .zip(parts)
            .rfold(plan, |plan, (local, part)| Plan::Let(Local::Temporary(local), part, Box::new(plan)))
    }

    fn with(&mut self, value: Tree, body: impl FnOnce(&mut Self, Sym) -> Plan) -> Plan {
        let local = self.temporary(value.ty.widen().value_type());
        Plan::Let(Local::Temporary(local), value, Box::new(body(self, local)))
    }
}

fn unless_null(value: Tree, plan: Plan) -> Plan {
    let is_never_null = value.ty.class_bound().primitive().is_some()
        || value.ty.class().is_some_and(|class| class.is_value_class() || class.is_module_class())
        || value.ty.underlying().is_singleton();
    if is_never_null { plan } else { Plan::test(value.is_not_null(), plan) }
}

/// `x @ tag(p)` is `tag(x @ p)`, for a `ClassTag`.
fn bound_inside_tag(variable: Sym, pattern: &Pattern) -> Option<Pattern> {
    let PatternKind::Extractor { call, .. } = &*pattern.kind else { return None };
    let mut pattern = call.symbol()?.owner().is_named("scala.reflect.ClassTag").then(|| pattern.clone())?;
    let [only] = pattern.subpatterns_mut() else { return None };
    *only = Pattern::new(PatternKind::Bind(variable, only.clone()), only.ty, only.span);
    Some(pattern)
}

/// A literal is widened to the type of the value.
fn equality(expected: Tree, value: Tree) -> Tree {
    let wider =
        value.ty.class_bound().primitive().filter(|&wider| wider > Primitive::Int && expected.constant().is_some());
    let wider = wider.filter(|wider| expected.ty.weakly_conforms_to(wider.ty()));
    wider.into_iter().fold(expected, Tree::widened_to).is_equal_to(value)
}

fn type_test(value: Tree, tested: Type) -> Tree {
    match Tree::path(tested, value.span) {
        Some(only) => singleton_test(value, only),
        None if tested.class().is_some_and(|class| class.is(Flags::INTERFACE)) => value.is_instance_of(tested),
        None => outer_test(value.clone(), tested).into_iter().fold(value.is_instance_of(tested), Tree::and),
    }
}

/// The call of a case class's `unapply`. One from Scala 2 would build an `Option`, and is never called.
fn own_extractor(class: Sym, ty: Type, value: &Tree) -> Option<Tree> {
    let companion = class.companion_module()?;
    let name = if has_repeated_field(class) { "unapplySeq" } else { "unapply" };
    let is_own = |method: &Sym| method.info().params().first().is_some_and(|param| param.ty.class() == Some(class));
    let method = companion.info().members(name).into_iter().find(is_own)?;
    let is_from_scala_2 =
        class.span().is_none() && class.term("_1").is_none() && class.is_inside(known_module("scala"));
    if is_from_scala_2 || method.info().final_result().is_class("scala.Option") {
        return None;
    }
    let object = Tree::path(Type::single(ty.prefix(), companion), value.span)
        .unwrap_or_else(|| Tree::reference(companion, value.span));
    let args = value.ty.base_type(class).unwrap_or(ty).args();
    Some(object.select(method).apply_types(args).apply(vec![value.clone()]))
}

/// A tuple that is not known to be of a class such as `Tuple2`. A partial function's own type parameter hides nothing.
fn is_generic_tuple(ty: Type) -> bool {
    let is_hidden = ty.symbol().is_some_and(|sym| sym.is_abstract_type() && sym.owner().name() != "applyOrElse");
    is_hidden || ty.class_bound().as_tuple().is_none()
}

fn is_product(ty: Type) -> bool {
    ty.base_classes().iter().any(|class| class.is_named("scala.Product"))
}

fn is_like_sequence(ty: Type) -> bool {
    ["apply", "drop", "toSeq"].into_iter().all(|name| ty.member(name).is_some())
}

fn ends_in_sequence(parts: &[Tree]) -> bool {
    parts.last().is_some_and(|last| is_like_sequence(last.ty.widen().value_type()))
}
