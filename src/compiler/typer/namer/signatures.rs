//! The signatures of values, methods and types, written or inferred (specification, chapter 4).

use super::{Item, ItemKind};
use crate::compiler::Diagnostic;
use crate::compiler::diagnostic::Result;
use crate::compiler::symbols::{Flags, Sym, SymKind, target};
use crate::compiler::syntax::ast::{DefDef, Expr, Modifiers, Node, TypeDef, ValDef};
use crate::compiler::typer::context::Context;
use crate::compiler::typer::infer::blurred;
use crate::compiler::types::{Type, TypeKind};

impl Context {
    pub(super) fn enter_val(&self, val: &Node<ValDef>, extra: Flags) -> Item {
        let syntax = val.kind.clone();
        let sym = self.declare_val(val, extra);
        self.sign_later(sym, move |context, sym| {
            let ty = match (&syntax.ty, &syntax.value) {
                (Some(written), _) => context.owned_by(sym).proper_type(written).map_err(|error| {
                    // A search asks for the type of every implicit in sight, where scalac would pass over this one.
                    let is_searched = error.code == "cyclic" && sym.is(Flags::IMPLICIT);
                    if is_searched {
                        context.unsupported(error.span, "an implicit whose type names a value that is being inferred")
                    } else {
                        error
                    }
                })?,
                (None, Some(value)) => context.owned_by(sym).infer_from(
                    value,
                    inherited_result(sym, Type::nullary(Type::wildcard())).unwrap_or_else(Type::wildcard),
                )?,
                (None, None) => unreachable!("the parser requires a type or a value"),
            };
            sym.set_value_type(ty);
            context.annotate(sym, &syntax.header.annotations)
        });
        self.item(ItemKind::Val(sym, val.kind.value.clone()), val.span)
    }

    /// Enters a `val` or a `var`, and the setter of a member `var`, but gives it no signature.
    pub(super) fn declare_val(&self, val: &Node<ValDef>, mut flags: Flags) -> Sym {
        let ValDef { header, name, ty, value } = &*val.kind;
        let is = |modifiers| header.modifiers.contains(modifiers);
        let is_bare_field = (is(Modifiers::PRIVATE | Modifiers::THIS) || flags.contains(Flags::PRIVATE))
            && !is(Modifiers::LAZY)
            && !self.owner.is_trait()
            && !self.is_top_of_package();
        let has_getter = self.owner.is_class() && !is_bare_field;
        flags.set(Flags::INFERRED, ty.is_none());
        flags.set(
            Flags::DEFERRED,
            value.is_none() && !is(Modifiers::DEFAULT_INIT) && !flags.contains(Flags::PARAM_ACCESSOR),
        );
        flags.set(Flags::ACCESSOR, has_getter);
        flags.set(Flags::STABLE, has_getter && !is(Modifiers::MUTABLE));
        let sym = self.bind(self.declare(
            if has_getter { SymKind::Method } else { SymKind::Value },
            *name,
            header,
            flags,
            val.span,
        ));
        if has_getter && is(Modifiers::MUTABLE) {
            let setter = self.declare(SymKind::Method, name.setter(), header, flags, val.span);
            setter.remove_flags(
                Flags::MUTABLE | Flags::IMPLICIT | Flags::INFERRED | Flags::CASE_ACCESSOR | Flags::DEFAULT_INIT,
            );
            self.bind(setter.lazily(move |setter| {
                let value = Sym::new(SymKind::Value, "x$1", setter, Flags::PARAM | Flags::SYNTHETIC)
                    .with_info(sym.info().value_type());
                setter.set_info(Type::method(&[value], Type::unit()));
            }));
        }
        sym
    }

    /// Types the right-hand side of this context's owner early, and keeps the tree.
    fn infer_from(&self, body: &Expr, expected: Type) -> Result<Type> {
        let sym = self.owner;
        let tree = self.expr(body, expected)?.forced();
        let keeps_constant = sym.is(Flags::FINAL)
            && !sym.is(Flags::MUTABLE | Flags::LAZY)
            && (!sym.is_local() || sym.is(Flags::EARLY))
            && (!sym.is_method() || sym.is(Flags::STABLE));
        if keeps_constant
            && tree.symbol().is_some_and(|value| value.is(Flags::JAVA_ENUM))
            && target().typing.inlines_java_enum_aliases
        {
            return Err(self.unsupported(body.span, "a `final val` that is a constant of a Java enum"));
        }
        if keeps_constant
            && tree.constant().is_none()
            && !tree.is_path()
            && tree.ty.dealias().is_singleton()
            && tree.ty.primitive().is_some()
            && target().checks.declines_accidents
        {
            return Err(self.unsupported(body.span, "a `final val` that is a call with a literal type"));
        }
        let is_inherited = target().typing.inherits_result_types && !expected.has_wildcards();
        let keeps_singleton = sym.is_local()
            && !sym.is_method()
            && !sym.is(Flags::MUTABLE)
            && !tree.is_path()
            && tree.constant().is_none()
            && matches!(tree.ty.kind(), TypeKind::This(_))
            && !target().typing.inherits_result_types;
        let ty = match tree.ty.widen() {
            _ if sym.is(Flags::INLINE) && (!sym.is_method() || sym.is(Flags::STABLE)) && tree.constant().is_some() => {
                tree.ty
            }
            _ if is_inherited && !(keeps_constant && tree.constant().is_some()) => expected,
            _ if keeps_singleton => tree.ty,
            _ if keeps_constant && tree.constant().is_some() => tree.ty,
            wider if wider.conforms_to(expected) && target().typing.distributes_inferred_intersections => {
                wider.distributed()
            }
            wider if wider.conforms_to(expected) => wider,
            _ => tree.ty,
        };
        self.shared.bodies.borrow_mut().insert(sym, tree);
        Ok(ty.repacked_unless(|unknown| self.binds(unknown)))
    }

    pub(super) fn enter_method(&self, def: &Node<DefDef>, mut flags: Flags, items: &mut Vec<Item>) {
        let syntax = def.kind.clone();
        flags.set(Flags::DEFERRED, syntax.body.is_none());
        flags.set(Flags::INFERRED, syntax.result.is_none() && syntax.name != "<init>");
        let method = self.bind(self.declare(SymKind::Method, syntax.name, &syntax.header, flags, def.span));
        self.sign_later(method, move |context, method| context.sign_method(method, &syntax));
        items.push(self.item(ItemKind::Def(method, def.kind.body.clone()), def.span));
        if !method.is_constructor() {
            self.enter_default_getters(&def.kind, def.kind.name, items);
        }
    }

    fn sign_method(&self, method: Sym, def: &DefDef) -> Result<()> {
        let inner = self.with_locals(method);
        let type_params = inner.enter_type_params(&def.type_params);
        let (split, later) =
            def.later_type_params.as_ref().map_or((def.params.len(), &[][..]), |(split, later)| (*split, later));
        let mut lists = inner.enter_params(&def.params[..split], method.is_constructor())?;
        let later = inner.enter_type_params(later);
        let later_lists = inner.enter_params(&def.params[split..], false)?;
        later.iter().try_for_each(|&param| self.shared.completed(param))?;
        type_params.iter().try_for_each(|&param| self.shared.completed(param))?;
        self.shared.method_scopes.borrow_mut().insert(method, inner.clone());
        let written = match &def.result {
            _ if method.is_constructor() => Some(method.owner().own_type()),
            written => written.as_ref().map(|written| inner.proper_type(written)).transpose()?,
        };
        let gains_parentheses = lists.is_empty() && type_params.is_empty() && overrides_parentheses(method);
        let inherits = !gains_parentheses || !target().typing.inherits_result_types;
        if gains_parentheses {
            lists.push(Vec::new());
        }
        let signature = |result| {
            let result = if later.is_empty() { result } else { Type::poly(&later, method_type(&later_lists, result)) };
            Type::poly(&type_params, method_type(&lists, result))
        };
        // A default need only suit the calls that use it, so its type is inferred where it could be any of several.
        let result = match (written, &def.body) {
            (Some(written), _) if !(method.is(Flags::DEFAULT) && written.mentions(&type_params)) => written,
            (_, None) => Type::unit(),
            (written, Some(body)) => {
                let expected = written
                    .map(|ty| blurred(ty, &type_params))
                    .or_else(|| inherited_result(method, signature(Type::wildcard())).filter(|_| inherits));
                method.set_info(signature(expected.filter(|ty| !ty.has_wildcards()).unwrap_or_else(Type::error)));
                inner.infer_from(body, expected.unwrap_or_else(Type::wildcard))?
            }
        };
        method.set_info(signature(result));
        self.annotate(method, &def.header.annotations)
    }

    /// Enters the parameters of this context's owner. A constructor always has a list that is not implicit.
    pub(super) fn enter_params(&self, written: &[Vec<Node<ValDef>>], is_constructor: bool) -> Result<Vec<Vec<Sym>>> {
        let param = |param: &Node<ValDef>| {
            let ValDef { header, name, ty, value } = &*param.kind;
            let mut flags = (super::flags_of(header, SymKind::Value)
                & (Flags::IMPLICIT | Flags::SYNTHETIC | Flags::GIVEN | Flags::INLINE))
                | Flags::PARAM;
            flags.set(Flags::DEFAULT, value.is_some());
            let ty = self.proper_type(ty.as_ref().expect("a method's parameter has a type"))?;
            let sym = Sym::new(SymKind::Value, *name, self.owner, flags).at(param.span).with_info(ty);
            self.annotate(sym, &header.annotations).map(|()| sym)
        };
        let mut lists = Vec::new();
        for list in written {
            let sees_neighbours = target().typing.parameters_see_neighbours;
            let params = list
                .iter()
                .map(|written| param(written).map(|sym| if sees_neighbours { self.bind(sym) } else { sym }))
                .collect::<Result<Vec<_>>>()?;
            params.iter().filter(|_| !sees_neighbours).for_each(|&param| _ = self.bind(param));
            lists.push(params);
        }
        if is_constructor && lists.iter().all(|list| list.first().is_some_and(|param| param.is(Flags::IMPLICIT))) {
            lists.insert(0, Vec::new());
        }
        Ok(lists)
    }

    pub(in crate::compiler::typer) fn enter_type_params(&self, params: &[Node<TypeDef>]) -> Vec<Sym> {
        params.iter().map(|param| self.enter_type(param, Some(SymKind::TypeParam))).collect()
    }

    pub(super) fn enter_type(&self, def: &Node<TypeDef>, kind: Option<SymKind>) -> Sym {
        let syntax = def.kind.clone();
        let is_opaque = syntax.header.modifiers.contains(Modifiers::OPAQUE);
        let kind =
            kind.unwrap_or(if syntax.alias.is_some() && !is_opaque { SymKind::Alias } else { SymKind::AbstractType });
        let flags = if kind == SymKind::AbstractType && !is_opaque { Flags::DEFERRED } else { Flags::empty() };
        let sym = self.bind(self.declare(kind, syntax.name, &syntax.header, flags, def.span));
        let inner = self.with_locals(sym);
        let params = inner.enter_type_params(&syntax.type_params);
        // `type F = List` has the parameters of its right side.
        let takes_any_kind = params.is_empty() && kind == SymKind::Alias && target().typing.has_union_types;
        if !takes_any_kind {
            sym.set_type_params(&params);
        }
        let span = def.span;
        inner.sign_later(sym, move |inner, sym| {
            let info = match &syntax.alias {
                Some(alias)
                    if is_opaque && matches!(*alias.kind, crate::compiler::syntax::ast::TypeExprKind::Lambda(..)) =>
                {
                    return Err(inner.unsupported(span, "an opaque type lambda"));
                }
                Some(alias) if is_opaque => {
                    sym.set_opaque_alias(Type::poly(&params, inner.proper_type(alias)?));
                    inner.bounds(&syntax.bounds)?
                }
                Some(alias) if takes_any_kind => inner.type_of_any_kind(alias)?,
                Some(alias) => inner.proper_type(alias)?,
                None => inner.bounds(&syntax.bounds)?,
            };
            if is_own_bound(sym, info) && !params.is_empty() && info.bounds_of().1.is_any() {
                return Err(inner.unsupported(span, "a type constructor that is its own lower bound"));
            }
            if is_own_bound(sym, info) {
                return Err(Diagnostic::error(
                    "cyclic",
                    span,
                    format!("the type `{}` is its own bound", sym.name().decode()),
                ));
            }
            // The bound of a parameter may name the type itself.
            sym.set_info(Type::poly(&params, info));
            params.iter().try_for_each(|&param| inner.shared.completed(param))?;
            inner.annotate(sym, &syntax.header.annotations)
        })
    }
}

impl Sym {
    pub(super) fn set_value_type(self, ty: Type) {
        self.set_info(if self.is_method() { Type::nullary(ty) } else { ty });
    }
}

pub(super) fn method_type(lists: &[Vec<Sym>], result: Type) -> Type {
    if lists.is_empty() {
        Type::nullary(result)
    } else {
        lists.iter().rfold(result, |result, params| Type::method(params, result))
    }
}

/// Whether following bounds from `info` leads back to `sym`, as in `A <: B, B <: A`.
fn is_own_bound(sym: Sym, info: Type) -> bool {
    let reaches = |start: Type, is_upper: bool| {
        let side = |info: Type| if is_upper { info.bounds_of().1 } else { info.bounds_of().0 };
        let next = |ty: &Type| match ty.dealias().kind() {
            TypeKind::Ref { sym, .. } if sym.is_abstract_type() && !sym.is_completing() => {
                Some(side(sym.info().result()))
            }
            _ => None,
        };
        let is_sym = |ty: Type| matches!(ty.dealias().kind(), TypeKind::Ref { sym: found, prefix, .. } if found == sym && prefix == sym.own_prefix());
        std::iter::successors(Some(side(start)), next).take(100).any(is_sym)
    };
    matches!(info.kind(), TypeKind::Bounds { .. }) && (reaches(info, true) || reaches(info, false))
}

/// The inherited members of a member's name, nearest first, each with its type in that member's class.
fn inherited(member: Sym) -> impl Iterator<Item = (Sym, Type)> {
    let class = member.owner();
    let ancestors = if class.is_class() && !member.is_constructor() { &class.linearization()[1..] } else { &[] };
    let namesakes = ancestors.iter().flat_map(move |ancestor| ancestor.decls_named(member.name()));
    namesakes
        .filter(|sym| sym.is_term() && !sym.is(Flags::PRIVATE))
        .map(move |sym| (sym, Type::this(class).member_type(sym)))
}

/// The result type of what a member of this signature overrides, in terms of the member's own parameters.
fn inherited_result(member: Sym, signature: Type) -> Option<Type> {
    let (_, theirs) = inherited(member).find(|(_, theirs)| signature.matches(*theirs))?;
    let params = |ty: Type| {
        let layers = std::iter::successors(Some(ty), |ty| ty.is_method().then(|| ty.result()));
        layers
            .flat_map(|layer| match layer.kind() {
                TypeKind::Poly { params, .. } => params.to_vec(),
                _ => layer.params().iter().map(|param| param.sym).collect(),
            })
            .collect::<Vec<_>>()
    };
    Some(theirs.final_result().rename(&params(theirs), &params(signature))).filter(|result| !result.is_error())
}

/// `override def toString = …` has the `()` of what it overrides.
fn overrides_parentheses(method: Sym) -> bool {
    inherited(method)
        .find(|(_, ty)| ty.params().is_empty())
        .is_some_and(|(_, ty)| matches!(ty.kind(), TypeKind::Method { .. }))
        && !(target().typing.requires_empty_parentheses && inherited(method).all(|(other, _)| other.span().is_some()))
}
