//! Matches and patterns (specification, chapter 8).

use super::adapt::mismatch;
use super::calls::Argument;
use super::context::{Bindings, Context};
use super::escape::avoiding;
use super::lookup::Namespace;
use super::pattern_types::{Narrowing, needs_narrowing};
use super::select::fresh_parameters;
use super::{Head, Mode, Overloads, tuples};
use crate::compiler::constant::Constant;
use crate::compiler::diagnostic::Result;
use crate::compiler::name::Name;
use crate::compiler::symbols::{Flags, Sym, SymKind, known_class, target};
use crate::compiler::syntax::ast::{self, Expr, ExprKind, TypeExpr};
use crate::compiler::syntax::is_tuple_class;
use crate::compiler::tree::{Case, Match, Pattern, PatternKind, Tree, TreeKind};
use crate::compiler::types::probe;
use crate::compiler::types::{Primitive, Type, TypeKind, copy_symbols};
use crate::compiler::{Diagnostic, Span};

/// What a constructor or an extractor takes a value apart into.
struct Components {
    fixed: Vec<Type>,
    /// The element type of the sequence at the end, if there is one.
    rest: Option<Type>,
}

/// Types the pattern of one case.
struct PatternTyper<'a> {
    context: &'a Context,
    narrowing: &'a mut Narrowing,
    is_in_alternative: bool,
}

impl Context {
    pub(super) fn match_expression(
        &self,
        selector: &Expr,
        cases: &[ast::Case],
        expected: Type,
        span: Span,
    ) -> Result<Tree> {
        let is_unchecked = match &*selector.kind {
            ExprKind::Annotated(_, annotation) => self.annotation(annotation)?.ty.is_class("scala.unchecked"),
            _ => false,
        };
        self.match_on(self.expr(selector, Type::wildcard())?, cases, is_unchecked, expected, span)
    }

    pub(super) fn match_on(
        &self,
        selector: Tree,
        cases: &[ast::Case],
        is_unchecked: bool,
        expected: Type,
        span: Span,
    ) -> Result<Tree> {
        let selector = selector.forced();
        let is_literal = selector.constant().is_some() && target().typing.matches_on_literal_types;
        let mut cases = self.cases(cases, if is_literal { selector.ty } else { selector.ty.widen() }, expected)?;
        let ty = self.join(&mut cases.iter_mut().map(|case| &mut case.body).collect::<Vec<_>>(), expected)?;
        Ok(Tree::new(TreeKind::Match(Match { selector, cases, is_unchecked }), ty, span))
    }

    pub(super) fn cases(&self, cases: &[ast::Case], scrutinee: Type, expected: Type) -> Result<Vec<Case>> {
        self.harmonized(
            expected,
            || cases.iter().map(|case| self.with_locals(self.owner).case(case, scrutinee, expected)).collect(),
            |case| &mut case.body,
        )
    }

    fn case(&self, case: &ast::Case, scrutinee: Type, expected: Type) -> Result<Case> {
        let mut narrowing = Narrowing::default();
        let pattern = PatternTyper { context: self, narrowing: &mut narrowing, is_in_alternative: false }
            .pattern(&case.pattern, scrutinee)?;
        let guard = case.guard.as_ref().map_or(Ok(Tree::empty()), |guard| self.expr(guard, Type::boolean()))?;
        let mut body = self.expr(&case.body, expected)?.leaving(&pattern.variables());
        // A pattern's variable loses its narrowing as it leaves the case, unless that makes two types one.
        if target().typing.casts_where_narrowed
            && body.ty.mentions(&pattern.variables())
            && body.ty.is_singleton()
            && probe(|| needs_narrowing(body.ty, expected) && !expected.conforms_to(body.ty.widen()))
        {
            body = body.cast(expected);
        }
        let ty = avoiding(body.ty.widen(), &pattern.variables());
        if ty != body.ty.widen() {
            let span = body.span;
            body = Tree::new(TreeKind::Typed(body), ty, span);
        }
        Ok(Case { pattern, guard, body })
    }
}

impl PatternTyper<'_> {
    fn pattern(&mut self, pattern: &ast::Pattern, scrutinee: Type) -> Result<Pattern> {
        let span = pattern.span;
        let is_variable = matches!(*pattern.kind, ast::PatternKind::Wildcard | ast::PatternKind::Bind(..));
        let scrutinee = if is_variable { scrutinee } else { scrutinee.without_constant() };
        match &*pattern.kind {
            ast::PatternKind::Wildcard => Ok(Pattern::new(PatternKind::Wildcard, scrutinee, span)),
            ast::PatternKind::Bind(name, inner) => {
                let inner = self.pattern(inner, scrutinee)?;
                self.bind(*name, inner, scrutinee, span)
            }
            ast::PatternKind::Typed(written) => self.type_test(written, scrutinee, span),
            ast::PatternKind::Value(value) => self.value(value, scrutinee),
            ast::PatternKind::Apply(class, args) if is_tuple_class(class) && tuples::are_named(args) => {
                self.named_tuple(args, scrutinee, span)
            }
            ast::PatternKind::Apply(class, args) if is_tuple_class(class) => {
                self.application(class, args, scrutinee.without_names(), span)
            }
            ast::PatternKind::Apply(extractor, args) => self.application(extractor, args, scrutinee, span),
            ast::PatternKind::Named(_, inner) => self.pattern(inner, scrutinee),
            ast::PatternKind::Alternatives(alternatives) => {
                let outer = std::mem::replace(&mut self.is_in_alternative, true);
                let alternatives = alternatives
                    .iter()
                    .map(|alternative| self.pattern(alternative, scrutinee))
                    .collect::<Result<_>>()?;
                self.is_in_alternative = outer;
                Ok(Pattern::new(PatternKind::Alternatives(alternatives), scrutinee, span))
            }
            ast::PatternKind::Rest => Ok(Pattern::new(PatternKind::Rest, scrutinee, span)),
        }
    }

    fn bind(&self, name: Name, inner: Pattern, scrutinee: Type, span: Span) -> Result<Pattern> {
        let is_taken = matches!(&self.context.bindings, Bindings::Locals(scope) if scope.borrow().named(name).iter().any(|sym| sym.is_term()));
        if self.is_in_alternative || is_taken {
            let problem = if is_taken { "is bound twice in this pattern" } else { "cannot be bound in an alternative" };
            return Err(Diagnostic::error("pattern-variable", span, format!("`{}` {problem}", name.decode())));
        }
        let ty = match *inner.kind {
            PatternKind::Rest => Type::sequence(inner.ty),
            PatternKind::Alternatives(ref all) if target().typing.matches_on_literal_types => {
                let types = all.iter().map(|alternative| alternative.ty);
                types.reduce(Type::union).filter(|union| union.conforms_to(scrutinee)).unwrap_or(scrutinee)
            }
            PatternKind::Value(_)
                if target().typing.matches_on_literal_types && scrutinee.is_class("java.lang.String") =>
            {
                Type::string()
            }
            PatternKind::Typed { .. } | PatternKind::Extractor { .. }
                if scrutinee.is_singleton() && scrutinee.conforms_to(inner.ty) =>
            {
                scrutinee
            }
            PatternKind::Constructor { .. } if scrutinee.is_cons() && scrutinee.conforms_to(inner.ty) => scrutinee,
            PatternKind::Value(ref value) => match value.constant() {
                Some(Constant::String(_) | Constant::Null) => inner.ty,
                Some(Constant::Boolean(_)) if !target().typing.matches_on_literal_types => inner.ty,
                Some(_) if target().typing.value_patterns_narrow => inner.ty,
                None if target().typing.value_patterns_narrow => inner.ty.widen(),
                _ => scrutinee,
            },
            PatternKind::Typed { tested, .. } if scrutinee.is_singleton() && scrutinee.conforms_to(tested) => scrutinee,
            _ => inner.ty,
        };
        // An earlier part of the pattern may have shown just what a wildcard stands for.
        let ty = match ty.bounds_of() {
            (lower, upper)
                if lower == upper
                    && target().typing.casts_where_narrowed
                    && ty.symbol().is_some_and(|it| it.is(Flags::EXISTENTIAL)) =>
            {
                upper
            }
            _ => ty,
        };
        let variable = self
            .context
            .bind(Sym::new(SymKind::Value, name, self.context.owner, Flags::INFERRED).at(span).with_info(ty));
        Ok(Pattern::new(PatternKind::Bind(variable, inner), ty, span))
    }

    fn type_test(&mut self, written: &TypeExpr, scrutinee: Type, span: Span) -> Result<Pattern> {
        let (tested, variables) = self.context.pattern_type(written)?;
        self.narrowing.bound_variables(tested, &variables, scrutinee, span)?;
        let is_known = target().typing.has_givens && scrutinee.is_same(tested) || self.is_unchecked(written)?;
        let tag = self.class_tag(tested, span).filter(|_| !is_known).unwrap_or_else(Tree::empty);
        let ty = match target().typing.ground_patterns_keep_their_type {
            true => self.known_after_test(tested, scrutinee, span)?,
            false => both(scrutinee, tested),
        };
        Ok(Pattern::new(PatternKind::Typed { tested, tag }, ty, span))
    }

    fn is_unchecked(&self, written: &TypeExpr) -> Result<bool> {
        let ast::TypeExprKind::Annotated(_, annotation) = &*written.kind else { return Ok(false) };
        Ok(self.context.annotation(annotation)?.ty.is_class("scala.unchecked"))
    }

    /// Of two types that the case makes the same, one that names no method's type parameter is preferred.
    fn known_after_test(&self, tested: Type, scrutinee: Type, span: Span) -> Result<Type> {
        let named = super::pattern_types::method_parameters_in(tested);
        let is_repeated = |param: &Sym| tested.args().iter().filter(|arg| arg.symbol() == Some(*param)).count() > 1;
        let is_unrelated = || !tested.conforms_to(scrutinee) && !scrutinee.conforms_to(tested);
        if tested.class() == scrutinee.class()
            && tested.class().is_some()
            && tested != scrutinee
            && named.iter().any(|it| !it.is(Flags::EXISTENTIAL) && (is_repeated(it) || is_unrelated()))
        {
            return Err(self.context.unsupported(span, "a type pattern that constrains the type parameters in it"));
        }
        let is_preferred = named.is_empty() && !super::pattern_types::method_parameters_in(scrutinee).is_empty();
        Ok(if is_preferred && tested.conforms_to(scrutinee) { tested } else { both(scrutinee, tested) })
    }

    /// What can test for an abstract type at run time.
    fn class_tag(&self, tested: Type, span: Span) -> Option<Tree> {
        let is_structural = target().typing.infers_structural_types
            && tested != tested.dealias()
            && matches!(tested.dealias().kind(), TypeKind::Refined { members: [_, ..], .. });
        let is_erased = is_structural || tested.symbol().is_some_and(Sym::is_abstract_type) && !tested.is_singleton();
        if is_erased && target().typing.has_givens && self.context.has_type_test(tested) {
            self.context.unsupported(span, "a pattern that needs a `TypeTest`");
        }
        let tag = || known_class("scala.reflect.ClassTag").applied_to(&[tested]);
        is_erased.then(|| self.context.implicit_value(tag(), span).ok())?
    }

    fn value(&mut self, value: &Expr, scrutinee: Type) -> Result<Pattern> {
        let tree = self.context.expr(value, Type::wildcard())?;
        let tree = match tree.literal_value() {
            Some(constant) => Tree::literal(constant, tree.span),
            None => self.context.require_path(tree)?,
        };
        let is_number = |ty: Type| ty.primitive().is_some_and(Primitive::is_numeric);
        if target().typing.checks_equality {
            self.context.require_comparable(tree.ty, scrutinee, value.span)?;
            let _ = self.narrowing.bound_variables(tree.ty.widen(), &[], scrutinee, value.span);
        } else if !(is_number(tree.ty) && is_number(scrutinee) || tree.ty.weakly_conforms_to(scrutinee)) {
            let is_comparable = self.narrowing.bound_variables(tree.ty.widen(), &[], scrutinee, value.span).is_ok();
            if !is_comparable || tree.constant().is_some() && scrutinee.class().is_some() {
                return Err(mismatch(tree.ty, scrutinee, value.span));
            }
        }
        let (ty, span) = (tree.ty, tree.span);
        Ok(Pattern::new(PatternKind::Value(tree), ty, span))
    }

    fn application(&mut self, extractor: &Expr, args: &[ast::Pattern], scrutinee: Type, span: Span) -> Result<Pattern> {
        let context = self.context;
        let object = match *extractor.kind {
            ExprKind::Ident(name) => match context.identifier(name, Namespace::Extractors, extractor.span)? {
                Head::Overloaded(_) => context.path(extractor)?,
                head => context.adapt(head, Mode::Value, Type::wildcard())?.tree,
            },
            _ => context.path(extractor).or_else(|_| context.expr(extractor, Type::wildcard()))?,
        };
        let methods = ["unapply", "unapplySeq"]
            .into_iter()
            .map(|name| object.ty.members(name))
            .find(|found| !found.is_empty())
            .unwrap_or_default();
        let case_class = object
            .ty
            .class()
            .and_then(Sym::companion)
            .filter(|class| class.is(Flags::CASE) && !class.is_module_class());
        match (&*methods, case_class) {
            ([], Some(class)) => self.constructor(class, &object, args, scrutinee, span),
            ([method], Some(class)) if method.is(Flags::CASE | Flags::SYNTHETIC) && object.is_path() => {
                self.constructor(class, &object, args, scrutinee, span)
            }
            ([method], _) => self.extractor(context.member(object, *method, span)?, args, scrutinee, span),
            ([], _) if let Some(unapply) = context.extension_extractor(&object, span)? => {
                self.extractor(unapply, args, scrutinee, span)
            }
            ([], _) => Err(Diagnostic::error(
                "not-an-extractor",
                extractor.span,
                format!("`{}` is not a case class, and has no `unapply`", object.ty.widen()),
            )),
            _ => {
                let overloads = Overloads {
                    qualifier: object.into(),
                    alternatives: methods,
                    type_args: Vec::new(),
                    applied: Vec::new(),
                    span,
                };
                match (context.choose_extractor(&overloads, scrutinee)?, case_class) {
                    (method, Some(class)) if method.is(Flags::CASE) => {
                        self.constructor(class, &overloads.qualifier.tree, args, scrutinee, span)
                    }
                    (method, _) => {
                        self.extractor(context.member(overloads.qualifier.tree, method, span)?, args, scrutinee, span)
                    }
                }
            }
        }
    }

    fn named_tuple(&mut self, args: &[ast::Pattern], scrutinee: Type, span: Span) -> Result<Pattern> {
        let Some(values) = scrutinee.as_named_tuple().and_then(|tuple| tuple.values.tuple_elements()) else {
            tuples::field_names(scrutinee, span)?;
            return Err(self.context.unsupported(span, "a named tuple pattern for a case class"));
        };
        let class = Type::tuple(&values).class().expect("a tuple is a class");
        let args = tuples::in_order(args, scrutinee, span)?;
        let args = self.subpatterns(&args, &Components { fixed: values.to_vec(), rest: None }, span)?;
        Ok(Pattern::new(PatternKind::Constructor { class, fields: values.to_vec(), args }, scrutinee, span))
    }

    fn constructor(
        &mut self,
        class: Sym,
        companion: &Tree,
        args: &[ast::Pattern],
        scrutinee: Type,
        span: Span,
    ) -> Result<Pattern> {
        let constructor = Type::reference(companion.ty.widen().prefix(), class, &[]);
        let params = fresh_parameters(constructor);
        let generic = constructor.applied_to(&Type::references(&params));
        let constructor = class.constructors()[0];
        self.context.require_signature(constructor, span)?;
        let parts: Vec<Type> =
            generic.member_type(constructor).params().iter().map(|param| param.ty.value_type()).collect();
        let guide =
            if target().typing.case_classes_are_their_own_extractors { generic } else { Type::intersection(&parts) };
        let ty = self.narrowing.instantiate((generic, guide), &params, scrutinee, span)?;
        let fields: Vec<Type> = ty.member_type(constructor).params().iter().map(|param| param.ty).collect();
        let components = match fields.split_last() {
            Some((last, fixed)) if let TypeKind::Repeated(element) = last.kind() => {
                Components { fixed: fixed.to_vec(), rest: Some(element) }
            }
            _ => Components { fixed: fields.clone(), rest: None },
        };
        let ordered = tuples::are_named(args).then(|| tuples::in_order(args, ty, span)).transpose()?;
        let args = self.subpatterns(ordered.as_deref().unwrap_or(args), &components, span)?;
        Ok(Pattern::new(PatternKind::Constructor { class, fields, args }, ty, span))
    }

    fn extractor(&mut self, unapply: Tree, args: &[ast::Pattern], scrutinee: Type, span: Span) -> Result<Pattern> {
        let context = self.context;
        let method = unapply.symbol().expect("it is a method");
        let [param] = unapply.ty.params() else {
            return Err(Diagnostic::error(
                "not-an-extractor",
                span,
                format!("`{}` must take one argument", method.name()),
            ));
        };
        let params = copy_symbols(unapply.ty.type_params());
        let generic = param.ty.rename(unapply.ty.type_params(), &params);
        let is_always_applicable = context
            .without_views()
            .fit(None, unapply.ty, &[super::calls::ArgumentType::plain(scrutinee)], Type::wildcard())
            .is_some()
            && scrutinee.conforms_to(super::infer::blurred(generic, &params));
        if !is_always_applicable
            && scrutinee.weakly_conforms_to(generic)
            && !scrutinee.conforms_to(generic)
            && !target().typing.widens_numbers_by_views
        {
            return Err(context.unsupported(span, "an extractor for a wider kind of number"));
        }
        let input = if is_always_applicable {
            scrutinee
        } else if generic.array_element().is_some()
            || !target().typing.has_givens && params.iter().any(|param| param.info() != Type::unbounded())
        {
            self.narrowing.leave_open(generic, &params, scrutinee, span)?
        } else {
            self.narrowing.instantiate((generic, generic), &params, scrutinee, span)?
        };
        let placeholder =
            Sym::new(SymKind::Value, "<unapply-selector>", context.owner, Flags::SYNTHETIC).at(span).with_info(input);
        let is_left_abstract = !is_always_applicable && input.mentions(&params);
        let unapply = if is_left_abstract { unapply.apply_types(&Type::references(&params)) } else { unapply };
        let call = context.apply(
            unapply.into(),
            &[Argument::typed(Tree::ident(placeholder, span))],
            Type::wildcard(),
            span,
        )?;
        let call = context.adapt(call, Mode::Value, Type::wildcard())?.tree.forced();
        let whole = call.ty.member("get").map_or(call.ty, |get| call.ty.member_type(get).final_result());
        let ordered = tuples::are_named(args).then(|| tuples::in_order(args, whole, span)).transpose()?;
        let args = ordered.as_deref().unwrap_or(args);
        if ordered.is_some() && args.len() == 1 {
            return Err(context.unsupported(span, "a named pattern for an extractor of one field"));
        }
        if call.ty.is_cons()
            || method.name() == "unapplySeq" && whole.tuple_elements().is_some() && whole.member("_1").is_none()
        {
            return Err(context.unsupported(span, "an extractor that gives a tuple made with `*:`"));
        }
        let components =
            components_of(call.ty.without_names(), method.name() == "unapplySeq", args).ok_or_else(|| {
                Diagnostic::error(
                    "not-an-extractor",
                    span,
                    format!("`{}` cannot be the result of `{}`", call.ty.widen(), method.name()),
                )
            })?;
        if components.rest.is_some()
            && whole.array_element().is_some()
            && matches!(args, [_, .., last] if is_star(last))
        {
            return Err(context.unsupported(span, "`_*` for the rest of an array that an extractor gives"));
        }
        let args = self.subpatterns(args, &components, span)?;
        placeholder.set_info(parameter_type(&call, placeholder));
        let ty = both(scrutinee, input);
        let pattern = Pattern::new(PatternKind::Extractor { call, scrutinee: placeholder, args }, ty, span);
        Ok(match self.class_tag(input, span).filter(|_| !is_always_applicable) {
            Some(tag) => self.through_tag(tag, pattern),
            None => pattern,
        })
    }

    /// `tag(pattern)`, for an extractor that takes an abstract type.
    fn through_tag(&self, tag: Tree, pattern: Pattern) -> Pattern {
        let (ty, span) = (pattern.ty, pattern.span);
        let scrutinee = Sym::new(SymKind::Value, "<unapply-selector>", self.context.owner, Flags::SYNTHETIC);
        let call = tag.call("unapply", vec![Tree::ident(scrutinee.with_info(Type::any()), span)]);
        Pattern::new(PatternKind::Extractor { call, scrutinee, args: vec![pattern] }, ty, span)
    }

    fn subpatterns(&mut self, args: &[ast::Pattern], components: &Components, span: Span) -> Result<Vec<Pattern>> {
        let Components { fixed, rest } = components;
        let has_star = args.last().is_some_and(is_star);
        if has_star && rest.is_none() {
            return Err(Diagnostic::error("pattern-count", span, "`_*` can only match the rest of a sequence"));
        }
        let count = args.len() - usize::from(has_star);
        if count < fixed.len() || count > fixed.len() && rest.is_none() {
            return Err(Diagnostic::error(
                "pattern-count",
                span,
                format!("this pattern needs {} parts, not {count}", fixed.len()),
            ));
        }
        let types = fixed.iter().copied().chain(rest.iter().copied().cycle());
        args.iter().zip(types).map(|(arg, ty)| self.pattern(arg, ty)).collect()
    }
}

fn is_star(pattern: &ast::Pattern) -> bool {
    match &*pattern.kind {
        ast::PatternKind::Bind(_, inner) => is_star(inner),
        kind => matches!(kind, ast::PatternKind::Rest),
    }
}

/// The type of what has both types. Of an abstract scrutinee, Scala 2 remembers only the bound.
fn both(scrutinee: Type, tested: Type) -> Type {
    let is_forgotten = scrutinee
        .symbol()
        .is_some_and(|it| it.is_abstract_type() && (!target().typing.has_union_types || it.is(Flags::EXISTENTIAL)));
    let scrutinee = if is_forgotten { scrutinee.class_bound() } else { scrutinee };
    match () {
        () if matches!(scrutinee.kind(), TypeKind::Existential { .. }) && tested.conforms_to(scrutinee) => tested,
        () if scrutinee.conforms_to(tested) && !(is_narrowed_array(scrutinee, tested)) => scrutinee,
        () if tested.conforms_to(scrutinee) => tested,
        () if tested.alternatives().len() > 1 => {
            tested.alternatives().into_iter().map(|part| both(scrutinee, part)).reduce(Type::union).unwrap_or(tested)
        }
        () => Type::intersection(&[scrutinee, tested]),
    }
}

/// An `Array[T]` that is an `Array[Int]` in this case alone does not erase to one.
fn is_narrowed_array(scrutinee: Type, tested: Type) -> bool {
    target().typing.casts_where_narrowed
        && tested.array_element().is_some()
        && super::pattern_types::needs_narrowing(scrutinee, tested)
}

/// The type of the parameter for which `call` passes the scrutinee.
fn parameter_type(call: &Tree, scrutinee: Sym) -> Type {
    let is_passed = |arg: &Tree| arg.any(&mut |part| part.symbol() == Some(scrutinee));
    match &*call.kind {
        TreeKind::Apply(function, args) if args.first().is_some_and(is_passed) => function.ty.params()[0].ty,
        TreeKind::Apply(function, _) | TreeKind::TypeApply(function, _) => parameter_type(function, scrutinee),
        _ => Type::any(),
    }
}

/// Scala 2 asks a sequence only for the members that these patterns need.
fn can_be_spread(sequence: Type, patterns: &[ast::Pattern]) -> bool {
    let has = |name: &str| sequence.member(name).is_some();
    let has_length = has("lengthCompare") || has("length");
    match patterns {
        _ if target().typing.case_classes_are_their_own_extractors => has_length && has("drop") && has("toSeq"),
        [only] if matches!(*only.kind, ast::PatternKind::Rest) => true,
        [only] if is_star(only) => has("toSeq") || !target().matching.rest_is_immutable_seq,
        _ => has_length,
    }
}

/// An extractor's result is read by the names of its members (section 8.1.8).
fn components_of(result: Type, is_sequence: bool, args: &[ast::Pattern]) -> Option<Components> {
    let count = args.len();
    let read = |ty: Type, name: &str| {
        ty.members(name)
            .into_iter()
            .map(|member| ty.member_type(member))
            .find(|ty| ty.params().is_empty())
            .map(Type::final_result)
    };
    if !is_sequence && result.conforms_to(Type::boolean()) && !result.is_nothing() {
        return Some(Components { fixed: Vec::new(), rest: None });
    }
    let selectors = |ty: Type| (1..).map_while(|index| read(ty, &format!("_{index}"))).collect::<Vec<_>>();
    let is_product =
        target().typing.case_classes_are_their_own_extractors && result.derives_from(known_class("scala.Product"));
    if is_product && !is_sequence && count > 0 && selectors(result).len() == count {
        return Some(Components { fixed: selectors(result), rest: None });
    }
    let is_own_value =
        is_sequence && target().typing.case_classes_are_their_own_extractors && read(result, "get").is_none();
    let value = if is_own_value { result } else { read(result, "isEmpty").and(read(result, "get"))? };
    let mut fixed = selectors(value.without_names());
    if fixed.len() < 2 || !is_sequence && count == 1 {
        fixed = vec![value];
    }
    if !is_sequence {
        return Some(Components { fixed, rest: None });
    }
    let sequence = fixed.pop().filter(|&last| can_be_spread(last, args.get(fixed.len()..).unwrap_or_default()))?;
    let indexing = sequence
        .members("apply")
        .into_iter()
        .map(|apply| sequence.member_type(apply))
        .find(|ty| ty.params().len() == 1);
    Some(Components { fixed, rest: Some(indexing.map(Type::final_result).or_else(|| read(sequence, "head"))?) })
}
