//! The members of a case class that other code can call by name (specification, section 5.3.2).
//!
//! before: `case class Box[A](item: A)`
//! after:  also `def copy[A](item: A = this.item) = new Box[A](item)`, and in `object Box`
//!         `def apply[A](item: A) = new Box[A](item)` and `def unapply[A](box: Box[A]) = Some(box.item)`

use super::Item;
use super::classes::serializable;
use super::defaults::{as_method, sort_default_getters};
use super::signatures::method_type;
use crate::compiler::Span;
use crate::compiler::constant::Constant;
use crate::compiler::diagnostic::Result;
use crate::compiler::name::Name;
use crate::compiler::symbols::{Flags, Sym, SymKind, known_module, target};
use crate::compiler::syntax::ast::{ClassDef, Statement, TypeExprKind};
use crate::compiler::tree::{Tree, TreeKind};
use crate::compiler::typer::calls::default_getter_name;
use crate::compiler::typer::context::Context;
use crate::compiler::typer::functions::tuple;
use crate::compiler::types::{Param, Type, TypeKind, Types, copy_symbols};

const LARGEST_TUPLE: usize = 22;

impl Context {
    /// The companion made for a simple case class is a function from its fields.
    pub(super) fn parents_of_synthetic_companion(&self, module: Sym) -> Result<Option<Vec<Type>>> {
        let Some(class) = module
            .companion()
            .filter(|class| module.is(Flags::SYNTHETIC) && class.is(Flags::CASE) && !is_own_extractor())
        else {
            return Ok(None);
        };
        let is_simple = !class.is(Flags::ABSTRACT) && class.type_params().is_empty();
        let parent = match &self.constructor_type(class)?.param_lists()[..] {
            [params] if is_simple && params.len() <= LARGEST_TUPLE => {
                let args: Types = params.iter().map(|param| param.ty).chain([class.own_type()]).collect();
                Type::known(&format!("scala.runtime.AbstractFunction{}", params.len()), &args)
            }
            _ => Type::any_ref(),
        };
        Ok(Some(vec![parent, serializable()]))
    }

    fn constructor_type(&self, class: Sym) -> Result<Type> {
        let constructor = class.constructors()[0];
        self.require_signature(constructor, class.span().unwrap_or_default())?;
        Ok(constructor.info())
    }

    /// A method that passes its parameters to a class's constructor.
    pub(super) fn enter_factory(&self, class: Sym, name: impl Into<Name>, flags: Flags) -> Item {
        let span = class.span().unwrap_or_default();
        let body = move |method: Sym| {
            let new = Tree::construct(method.info().final_result(), class.constructors()[0], span);
            forward(new, method.info().applied_to(&Type::references(method.type_params())), span)
        };
        self.synthesize(
            name,
            flags | Flags::SYNTHETIC,
            span,
            move |context, method| context.factory_type(class, method),
            body,
        )
    }

    fn factory_type(&self, class: Sym, method: Sym) -> Result<Type> {
        let signature = copied_signature(Type::poly(class.type_params(), self.constructor_type(class)?), method);
        if method.name() == "copy"
            || method.is(Flags::IMPLICIT) && !method.is(Flags::GIVEN) && !target().typing.implicit_classes_keep_defaults
        {
            signature.param_lists().concat().iter().for_each(|param| param.sym.remove_flags(Flags::DEFAULT));
        }
        if method.name() == "copy" {
            signature.params().iter().for_each(|param| param.sym.add_flags(Flags::DEFAULT));
        }
        Ok(signature)
    }

    pub(super) fn enter_case_companion_members(
        &self,
        class: Sym,
        syntax: &ClassDef,
        members: &mut Vec<Item>,
        span: Span,
    ) {
        let mut written = Vec::new();
        let to_string = self.owner.is(Flags::SYNTHETIC).then(|| {
            let name = Constant::String(class.name().decode().as_str().into());
            let flags =
                Flags::OVERRIDE | Flags::SYNTHETIC | if is_own_extractor() { Flags::empty() } else { Flags::FINAL };
            self.synthesize(
                "toString",
                flags,
                span,
                |_, _| Ok(Type::method(&[], Type::string())),
                move |_| Tree::literal(name, span),
            )
        });
        if is_own_extractor() {
            written = to_string.into_iter().chain(std::mem::take(members)).collect();
        } else {
            members.extend(to_string);
        }
        if !class.is(Flags::ABSTRACT) && !self.defines_already("apply", |method| self.factory_type(class, method)) {
            members.push(with_access_of_constructor(self.enter_factory(class, "apply", Flags::CASE), class));
            if !is_own_extractor() {
                self.enter_default_getters(&as_method(syntax), Name::new("apply"), members);
            }
        }
        let name = if is_variadic(syntax) { "unapplySeq" } else { "unapply" };
        let fits_a_tuple =
            is_own_extractor() || syntax.params.first().is_none_or(|fields| fields.len() <= LARGEST_TUPLE);
        if fits_a_tuple && !self.defines_already(name, |method| self.unapply_type(class, method)) {
            let sign = move |context: &Context, method| context.unapply_type(class, method);
            members.push(self.synthesize(name, Flags::CASE | Flags::SYNTHETIC, span, sign, move |method| {
                unapply_body(class, method, span)
            }));
        }
        members.extend(written);
    }

    /// `_1`, `_2` and so on, by which a pattern reads the fields.
    pub(super) fn enter_selectors(&self, members: &mut Vec<Item>, span: Span) {
        let class = self.owner;
        for (field, index) in case_fields(class).into_iter().zip(1..).filter(|_| is_own_extractor()) {
            let name = Name::from(format!("_{index}"));
            let sign = move |context: &Context, _| {
                context.require_signature(field, span).map(|()| Type::nullary(field.info().value_type()))
            };
            if class.term(name).is_none() {
                members.push(
                    self.synthesize(name, Flags::SYNTHETIC, span, sign, move |_| Tree::this(class, span).select(field)),
                );
            }
        }
    }

    /// Whether the author wrote or inherited a concrete method with the signature that we would add.
    fn defines_already(&self, name: &str, signature: impl FnOnce(Sym) -> Result<Type>) -> bool {
        let this = Type::this(self.owner);
        let concrete = self
            .owner
            .linearization()
            .iter()
            .flat_map(|class| class.decls_named(Name::new(name)))
            .filter(|sym| !sym.is(Flags::DEFERRED));
        let rivals: Vec<Sym> = concrete.collect();
        !rivals.is_empty()
            && signature(Sym::new(SymKind::Method, name, self.owner, Flags::empty())).is_ok_and(|signature| {
                rivals.iter().any(|&rival| self.parameters_of(rival).seen_from(this, rival.owner()).matches(signature))
            })
    }

    /// A method's signature, without inferring its result, since its body may call what we are about to add.
    fn parameters_of(&self, method: Sym) -> Type {
        let is_it =
            |statement: &&Statement| matches!(statement, Statement::Def(def) if Some(def.span) == method.span());
        let plan = self.plan_of(method.owner()).filter(|_| method.is(Flags::INFERRED));
        let Some(Statement::Def(def)) = plan.as_ref().and_then(|plan| plan.syntax.template.body.iter().find(is_it))
        else {
            return method.info();
        };
        let scratch = self.with_locals(method.blank_copy());
        let type_params = scratch.enter_type_params(&def.kind.type_params);
        scratch
            .enter_params(&def.kind.params, false)
            .map_or_else(|_| method.info(), |lists| Type::poly(&type_params, method_type(&lists, Type::wildcard())))
    }

    fn unapply_type(&self, class: Sym, method: Sym) -> Result<Type> {
        let type_params = own_type_params(class, method);
        let fields: Types = self
            .constructor_type(class)?
            .params()
            .iter()
            .map(|param| param.ty.value_type().rename(class.type_params(), &type_params))
            .collect();
        let result = match *fields {
            [] if is_own_extractor() => Type::constant(Constant::Boolean(true)),
            [] => Type::boolean(),
            _ if is_own_extractor() => class.applied_to(&Type::references(&type_params)),
            [only] => Type::known("scala.Option", &[only]),
            _ => Type::known("scala.Option", &[Type::tuple(&fields)]),
        };
        let param = Sym::new(
            SymKind::Value,
            if is_own_extractor() { "x$1" } else { "x$0" },
            method,
            Flags::PARAM | Flags::SYNTHETIC,
        )
        .with_info(class.applied_to(&Type::references(&type_params)));
        Ok(Type::poly(&type_params, Type::method(&[param], result)))
    }

    pub(super) fn enter_copy(&self, syntax: &ClassDef, members: &mut Vec<Item>, span: Span) {
        let class = self.owner;
        let mut copies = class.linearization().iter().flat_map(|class| class.decls_named(Name::new("copy")));
        let is_taken = !yields_by_signature()
            && copies.any(|copy| copy.owner() == class || !copy.is(Flags::SYNTHETIC | Flags::DEFERRED));
        let is_by_name = |param: &crate::compiler::syntax::ast::Node<crate::compiler::syntax::ast::ValDef>| {
            param.kind.ty.as_ref().is_some_and(|ty| matches!(*ty.kind, TypeExprKind::ByName(_)))
        };
        if class.is(Flags::ABSTRACT)
            || is_variadic(syntax)
            || !is_own_extractor() && syntax.params.iter().flatten().any(is_by_name)
            || is_taken
        {
            return;
        }
        if !yields_by_signature() || !self.defines_already("copy", |method| self.factory_type(class, method)) {
            members.push(with_access_of_constructor(self.enter_factory(class, "copy", Flags::empty()), class));
        }
        let first = members.len();
        for (index, field) in case_fields(class).into_iter().enumerate() {
            let name = default_getter_name(Name::new("copy"), index);
            if yields_by_signature() && class.linearization().iter().any(|ancestor| ancestor.term(name).is_some()) {
                continue;
            }
            let sign = move |context: &Context, getter| {
                context.require_signature(field, span)?;
                Ok(Type::poly(&own_type_params(class, getter), Type::nullary(field.info().value_type())))
            };
            let flags = Flags::DEFAULT | Flags::SYNTHETIC | Flags::UNCHECKED_VARIANCE;
            let getter = self.synthesize(name, flags, span, sign, move |_| Tree::this(class, span).select(field));
            members.push(with_access_of_constructor(getter, class));
        }
        sort_default_getters(&mut members[first..]);
    }
}

fn with_access_of_constructor(factory: Item, class: Sym) -> Item {
    if let Some(method) = factory.symbol().filter(|_| target().typing.factories_share_access) {
        let constructor = class.constructors()[0];
        method.add_flags(constructor.flags() & (Flags::PRIVATE | Flags::PROTECTED));
        method.set_within(constructor.within());
    }
    factory
}

fn case_fields(class: Sym) -> Vec<Sym> {
    class.decls().into_iter().filter(|sym| sym.is(Flags::CASE_ACCESSOR)).collect()
}

fn is_variadic(class: &ClassDef) -> bool {
    class
        .params
        .iter()
        .flatten()
        .any(|param| param.kind.ty.as_ref().is_some_and(|ty| matches!(*ty.kind, TypeExprKind::Repeated(_))))
}

/// Copies of a class's type parameters, for one of its synthetic methods.
fn own_type_params(class: Sym, method: Sym) -> Vec<Sym> {
    let copies = copy_symbols(class.type_params());
    for copy in &copies {
        copy.set_owner(method);
        copy.remove_flags(Flags::COVARIANT | Flags::CONTRAVARIANT);
    }
    copies
}

fn unapply_body(class: Sym, method: Sym, span: Span) -> Tree {
    let instance = || Tree::ident(method.info().params()[0].sym, span);
    let mut fields: Vec<Tree> = case_fields(class).into_iter().map(|field| instance().select(field)).collect();
    if is_own_extractor() {
        return if fields.is_empty() { Tree::boolean(true, span) } else { instance() };
    }
    let result = method.info().final_result();
    let (failure, success) = match result.args() {
        [] => (Tree::literal(Constant::Boolean(false), span), Tree::literal(Constant::Boolean(true), span)),
        value => {
            let fields = if fields.len() == 1 { fields.remove(0) } else { tuple(fields, span) };
            let some = Tree::ident(known_module("scala.Some"), span)
                .select_named("apply")
                .apply_types(value)
                .apply(vec![fields]);
            (Tree::ident(known_module("scala.None"), span), some)
        }
    };
    let test = if !class.own_type().conforms_to(Type::object()) { "$eq$eq" } else { target().typing.unapply_null_test };
    let is_null = instance().select_named(test).apply(vec![Tree::literal(Constant::Null, span)]);
    Tree::if_else(is_null, failure, success, result)
}

fn yields_by_signature() -> bool {
    target().typing.case_members_yield_by_signature
}

fn is_own_extractor() -> bool {
    target().typing.case_classes_are_their_own_extractors
}

/// Applies `callee` to the type parameters and the parameters of `signature`.
pub(super) fn forward(callee: Tree, signature: Type, span: Span) -> Tree {
    let pass = |param: &Param| match param.ty.kind() {
        TypeKind::Repeated(_) => Tree::new(TreeKind::Splat(Tree::ident(param.sym, span)), param.ty.value_type(), span),
        _ => Tree::ident(param.sym, span),
    };
    match signature.kind() {
        TypeKind::Poly { params, result } => forward(callee.apply_types(&Type::references(params)), result, span),
        TypeKind::Method { params, result } => forward(callee.apply(params.iter().map(pass).collect()), result, span),
        _ => callee,
    }
}

/// A signature like `original`, with type parameters and parameters that belong to `method`.
pub(super) fn copied_signature(original: Type, method: Sym) -> Type {
    let adopt = |copies: &[Sym]| copies.iter().for_each(|copy| copy.set_owner(method));
    match original.kind() {
        TypeKind::Poly { params, result } => {
            let copies = copy_symbols(params);
            adopt(&copies);
            copies.iter().for_each(|copy| copy.remove_flags(Flags::COVARIANT | Flags::CONTRAVARIANT));
            Type::poly(&copies, copied_signature(result.rename(params, &copies), method))
        }
        TypeKind::Method { params, result } => {
            let (originals, copies): (Vec<Sym>, Vec<Sym>) =
                params.iter().map(|param| (param.sym, param.sym.blank_copy().with_info(param.ty))).unzip();
            adopt(&copies);
            Type::method(&copies, copied_signature(result.rename(&originals, &copies), method))
        }
        _ => original,
    }
}
