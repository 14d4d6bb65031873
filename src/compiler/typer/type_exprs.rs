//! Turns written types into types (specification, section 3.2).

use std::cell::RefCell;

use super::access::inaccessible;
use super::context::Context;
use super::lookup::Namespace;
use super::namer::Item;
use super::select::package_object_with;
use crate::compiler::diagnostic::Result;
use crate::compiler::name::Name;
use crate::compiler::symbols::{Flags, Sym, SymKind, target};
use crate::compiler::syntax::ast::{self, Statement, TypeExpr, TypeExprKind};
use crate::compiler::types::{Type, TypeKind, Types};
use crate::compiler::{Diagnostic, Span};

/// In a pattern, collects the type variables that `_` and lower-case names introduce.
type Variables<'a> = Option<&'a RefCell<Vec<Sym>>>;

impl Context {
    /// A type that values can have.
    pub(super) fn proper_type(&self, written: &TypeExpr) -> Result<Type> {
        require_proper(self.written_type(written, None)?, written.span)
    }

    pub(super) fn type_of_any_kind(&self, written: &TypeExpr) -> Result<Type> {
        self.written_type(written, None)
    }

    /// The type of a typed pattern, and the variables that it binds.
    pub(super) fn pattern_type(&self, written: &TypeExpr) -> Result<(Type, Vec<Sym>)> {
        let variables = RefCell::default();
        let ty = require_proper(self.written_type(written, Some(&variables))?, written.span)?;
        Ok((ty, variables.take()))
    }

    fn written_type(&self, written: &TypeExpr, variables: Variables<'_>) -> Result<Type> {
        let span = written.span;
        let proper = |inner: &TypeExpr| require_proper(self.written_type(inner, variables)?, inner.span);
        match &*written.kind {
            TypeExprKind::Ident { name, .. } => {
                let binding = self.lookup(*name, Namespace::Types, span)?;
                self.type_reference(binding.prefix(), binding.syms[0], span)
            }
            TypeExprKind::Select(path, name) => {
                let path = self.path(path)?;
                self.type_member(path.ty, path.prefix(), *name, span)
            }
            TypeExprKind::Project(prefix, name) => {
                let prefix = proper(prefix)?;
                if target().typing.projects_only_classes
                    && prefix.dealias().symbol().is_some_and(Sym::is_abstract_type)
                    && !prefix.is_singleton()
                {
                    let message = format!("`{prefix}` is abstract, so its members cannot be projected with `#`");
                    return Err(Diagnostic::error("abstract-projection", span, message));
                }
                self.type_member(prefix, prefix, *name, span)
            }
            TypeExprKind::Singleton(path) => match self.path(path)? {
                path if path.symbol().is_some_and(Sym::is_package) => {
                    Err(self.unsupported(span, "the type of a package"))
                }
                path => Ok(path.ty),
            },
            TypeExprKind::Literal(value) => Ok(Type::constant(*value)),
            TypeExprKind::Apply(constructor, args) => self.applied_type(constructor, args, variables, span),
            TypeExprKind::Compound(parents, members) => {
                self.compound_type(&parents.iter().map(proper).collect::<Result<Types>>()?, members, span)
            }
            TypeExprKind::Existential(body, clauses) => self.existential_type(body, clauses, span),
            TypeExprKind::Union(left, right) => Ok(Type::union(proper(left)?, proper(right)?)),
            TypeExprKind::Lambda(params, body) => {
                let inner = self.with_locals(Sym::new(SymKind::Anonymous, "<lambda>", self.owner, Flags::empty()));
                let params = inner.enter_type_params(params);
                params.iter().try_for_each(|&param| self.shared.completed(param))?;
                Ok(Type::poly(&params, inner.type_of_any_kind(body)?))
            }
            TypeExprKind::Wildcard(bounds) => self.type_variable(Name::new("_"), bounds, variables, span),
            TypeExprKind::ByName(inner) => Ok(Type::by_name(proper(inner)?)),
            TypeExprKind::Repeated(inner) => Ok(Type::repeated(proper(inner)?)),
            TypeExprKind::Annotated(inner, annotation) => {
                if self.annotation(annotation)?.ty.is_class("scala.annotation.unchecked.uncheckedVariance") {
                    self.owner.add_flags(Flags::UNCHECKED_VARIANCE);
                }
                self.written_type(inner, variables)
            }
        }
    }

    /// The two types differ for `super.T`.
    fn type_member(&self, owner: Type, prefix: Type, name: Name, span: Span) -> Result<Type> {
        let member = owner.type_member(name).ok_or_else(|| self.not_a_member(owner, name, span))?;
        if !self.can_access(member, prefix, false) {
            return Err(inaccessible(member, span));
        }
        self.type_reference(prefix, member, span)
    }

    fn type_reference(&self, prefix: Type, sym: Sym, span: Span) -> Result<Type> {
        if sym.kind() == SymKind::Alias && sym.span().is_some() {
            self.shared.completed(sym)?;
            if sym.is_completing() {
                return Err(Diagnostic::error(
                    "cyclic",
                    span,
                    format!("the type `{}` is defined in terms of itself", sym.name().decode()),
                ));
            }
        }
        if sym.kind() == SymKind::AbstractType
            && !sym.is(Flags::COMPUTED)
            && sym.owners().any(|owner| owner.name() == "ops" && owner.is_named("scala.compiletime.ops"))
        {
            return Err(self.unsupported(span, &format!("`{}` of `scala.compiletime.ops`", sym.name())));
        }
        if sym.name() == "into" && sym.is_named("scala.Conversion.into") {
            return Err(self.unsupported(span, "`into`"));
        }
        let object = prefix.symbol().and_then(|package| package_object_with(package, sym));
        Ok(Type::reference(object.map_or(prefix, |object| Type::single(prefix, object)), sym, &[]))
    }

    fn applied_type(
        &self,
        constructor: &TypeExpr,
        args: &[TypeExpr],
        variables: Variables<'_>,
        span: Span,
    ) -> Result<Type> {
        let constructor = self.written_type(constructor, variables)?;
        // `Curried[A][B]` applies what the alias stands for.
        let constructor =
            if constructor.type_params().is_empty() && matches!(constructor.dealias().kind(), TypeKind::Poly { .. }) {
                constructor.dealias()
            } else {
                constructor
            };
        let params = constructor.type_params();
        if params.len() != args.len() {
            return Err(wrong_type_argument_count(&format!("`{constructor}`"), params.len(), args.len(), span));
        }
        let argument = |(arg, param): (&TypeExpr, &Sym)| match *arg.kind {
            TypeExprKind::Ident { name, quoted: false }
                if variables.is_some() && name.starts_with(char::is_lowercase) =>
            {
                let variable = self.type_variable(name, &ast::Bounds::default(), variables, arg.span)?;
                if let Some(sym) = variable.symbol().filter(|_| param.info().is_closed()) {
                    sym.set_info(param.info());
                }
                Ok(variable)
            }
            _ if param.type_params().is_empty() => require_proper(self.written_type(arg, variables)?, arg.span),
            _ => self.written_type(arg, variables),
        };
        let applied = constructor.applied_to(&args.iter().zip(params).map(argument).collect::<Result<Types>>()?);
        let is_computed = matches!(constructor.kind(), TypeKind::Ref { sym, .. } if sym.is(Flags::COMPUTED));
        Ok(if is_computed && applied.literal_value().is_some() { applied.simplified() } else { applied })
    }

    fn type_variable(&self, name: Name, bounds: &ast::Bounds, variables: Variables<'_>, span: Span) -> Result<Type> {
        let variables =
            variables.ok_or_else(|| Diagnostic::error("unbound-wildcard", span, "`_` cannot stand for a type here"))?;
        let variable = Sym::new(SymKind::AbstractType, name, self.owner, Flags::EXISTENTIAL)
            .at(span)
            .with_info(self.bounds(bounds)?);
        variables.borrow_mut().push(self.bind(variable));
        Ok(variable.type_constructor())
    }

    pub(super) fn bounds(&self, bounds: &ast::Bounds) -> Result<Type> {
        if [&bounds.lower, &bounds.upper]
            .into_iter()
            .flatten()
            .any(|bound| matches!(*bound.kind, TypeExprKind::Lambda(..)))
        {
            return Err(self.unsupported(
                bounds.upper.as_ref().or(bounds.lower.as_ref()).map_or_else(Span::default, |bound| bound.span),
                "a type lambda as a bound",
            ));
        }
        let bound = |written: &Option<TypeExpr>, default| {
            written.as_ref().map_or(Ok(default), |written| self.proper_type(written))
        };
        Ok(Type::bounds(bound(&bounds.lower, Type::nothing())?, bound(&bounds.upper, Type::any())?))
    }

    fn compound_type(&self, parents: &[Type], members: &[Statement], span: Span) -> Result<Type> {
        if members.is_empty() {
            return Ok(if parents.is_empty() { Type::any_ref() } else { Type::intersection(parents) });
        }
        let parents = if parents.is_empty() { &[Type::any_ref()] } else { parents };
        let class = refinement_class(self.owner, parents).at(span);
        self.declarations(&self.with_members(class, None).enter_all(members))?;
        class.decls().into_iter().for_each(Sym::complete);
        Ok(Type::refined(parents, &class.decls()))
    }

    fn existential_type(&self, body: &TypeExpr, clauses: &[Statement], span: Span) -> Result<Type> {
        if clauses.iter().any(|clause| !matches!(clause, Statement::Type(_))) {
            return Err(self.unsupported(span, "`forSome { val … }`"));
        }
        let inner = self.with_locals(Sym::new(SymKind::Anonymous, "<forSome>", self.owner, Flags::empty()));
        let quantified = self.declarations(&inner.enter_all(clauses))?;
        if !target().typing.has_sound_existentials && quantified.iter().any(|sym| !sym.type_params().is_empty()) {
            return Err(self.unsupported(span, "`forSome` for a type constructor"));
        }
        quantified.iter().for_each(|sym| sym.add_flags(Flags::EXISTENTIAL));
        if target().checks.declines_accidents && !inner.type_of_any_kind(body)?.type_params().is_empty() {
            return Err(self.unsupported(span, "`forSome` for a type constructor"));
        }
        let body = inner.proper_type(body)?;
        if target().checks.declines_accidents && matches!(body.kind(), TypeKind::Refined { members: [_, ..], .. }) {
            return Err(self.unsupported(span, "`forSome` around a refinement"));
        }
        let is_nested = body.dealias() != body && matches!(body.dealias().kind(), TypeKind::Existential { .. });
        if is_nested && !target().typing.has_sound_existentials {
            return Err(self.unsupported(span, "a wildcard for an alias that has wildcards of its own"));
        }
        Ok(Type::existential(&quantified, body))
    }

    fn declarations(&self, items: &[Item]) -> Result<Vec<Sym>> {
        items.iter().filter_map(Item::symbol).map(|sym| self.shared.completed(sym).map(|()| sym)).collect()
    }
}

/// The class that owns a refinement's members.
pub(super) fn refinement_class(owner: Sym, parents: &[Type]) -> Sym {
    let class = Sym::new(SymKind::Class, "<refinement>", owner, Flags::REFINEMENT | Flags::ABSTRACT);
    class.set_type_params(&[]);
    class.set_parents(parents);
    class
}

fn require_proper(ty: Type, span: Span) -> Result<Type> {
    match ty.type_params().len() {
        _ if matches!(ty.kind(), TypeKind::Poly { .. }) => {
            Err(Diagnostic::unsupported(span, "a type lambda in this place"))
        }
        0 => Ok(ty),
        wanted => Err(wrong_type_argument_count(&format!("`{ty}`"), wanted, 0, span)),
    }
}

pub(super) fn wrong_type_argument_count(subject: &str, wanted: usize, given: usize, span: Span) -> Diagnostic {
    let plural = if wanted == 1 { "" } else { "s" };
    Diagnostic::error(
        "type-argument-count",
        span,
        format!("{subject} takes {wanted} type argument{plural}, not {given}"),
    )
}
