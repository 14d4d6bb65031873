//! Patterns that take a value apart: constructors, extractors and named tuples (specification, sections 8.1.6 to 8.1.9).

use super::{PatternTyper, both};
use crate::compiler::diagnostic::Result;
use crate::compiler::symbols::{Flags, Sym, SymKind, known_class, target};
use crate::compiler::syntax::ast::{self, Expr, ExprKind};
use crate::compiler::tree::{Pattern, PatternKind, Tree, TreeKind};
use crate::compiler::typer::calls::Argument;
use crate::compiler::typer::lookup::Namespace;
use crate::compiler::typer::select::fresh_parameters;
use crate::compiler::typer::{Head, Mode, Overloads, tuples};
use crate::compiler::types::{Type, TypeKind, copy_symbols};
use crate::compiler::{Diagnostic, Span};

/// What a constructor or an extractor takes a value apart into.
struct Components {
    fixed: Vec<Type>,
    /// The element type of the sequence at the end, if there is one.
    rest: Option<Type>,
}

impl PatternTyper<'_> {
    pub(super) fn application(
        &mut self,
        extractor: &Expr,
        args: &[ast::Pattern],
        scrutinee: Type,
        span: Span,
    ) -> Result<Pattern> {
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

    pub(super) fn named_tuple(&mut self, args: &[ast::Pattern], scrutinee: Type, span: Span) -> Result<Pattern> {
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
            .fit(None, unapply.ty, &[crate::compiler::typer::calls::ArgumentType::plain(scrutinee)], Type::wildcard())
            .is_some()
            && scrutinee.conforms_to(crate::compiler::typer::infer::blurred(generic, &params));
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
    pub(super) fn through_tag(&self, tag: Tree, pattern: Pattern) -> Pattern {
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
