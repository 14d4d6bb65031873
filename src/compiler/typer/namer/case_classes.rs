//! The members of a case class that other code can call by name (specification, section 5.3.2).
//!
//! before: `case class Box[A](item: A)`
//! after:  also `def copy[A](item: A = this.item) = new Box[A](item)`, and in `object Box`
//!         `def apply[A](item: A) = new Box[A](item)` and `def unapply[A](box: Box[A]) = Some(box.item)`

use super::Item;
use super::classes::serializable;
use super::defaults::as_method;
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
use crate::compiler::types::{Type, TypeKind, Types, copy_symbols};

const LARGEST_TUPLE: usize = 22;

impl Context {
    /// The companion made for a simple case class is a function from its fields.
    pub(super) fn parents_of_synthetic_companion(&self, module: Sym) -> Result<Option<Vec<Type>>> {
        let Some(class) = module.companion().filter(|class| module.is(Flags::SYNTHETIC) && class.is(Flags::CASE))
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
            let pass = |param: &crate::compiler::types::Param| match param.ty.kind() {
                TypeKind::Repeated(_) => {
                    Tree::new(TreeKind::Splat(Tree::ident(param.sym, span)), param.ty.value_type(), span)
                }
                _ => Tree::ident(param.sym, span),
            };
            let new = Tree::construct(method.info().final_result(), class.constructors()[0], span);
            method
                .info()
                .param_lists()
                .into_iter()
                .fold(new, |call, params| call.apply(params.iter().map(pass).collect()))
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
        let (type_params, lists) = (own_type_params(class, method), self.constructor_type(class)?.param_lists());
        let originals: Vec<Sym> = lists.concat().iter().map(|param| param.sym).collect();
        let mut copies = copy_symbols(&originals).into_iter();
        let mut adopt = |is_first_list: bool| {
            let param = copies.next().expect("one copy for each");
            param.set_owner(method);
            param.set_info(param.info().rename(class.type_params(), &type_params));
            match method.name().as_str() {
                "copy" if is_first_list => param.add_flags(Flags::DEFAULT),
                "copy" => param.remove_flags(Flags::DEFAULT),
                _ => {}
            }
            param
        };
        let lists: Vec<Vec<Sym>> =
            lists.iter().enumerate().map(|(index, list)| list.iter().map(|_| adopt(index == 0)).collect()).collect();
        Ok(Type::poly(&type_params, method_type(&lists, class.applied_to(&Type::references(&type_params)))))
    }

    pub(super) fn enter_case_companion_members(
        &self,
        class: Sym,
        syntax: &ClassDef,
        members: &mut Vec<Item>,
        span: Span,
    ) {
        if self.owner.is(Flags::SYNTHETIC) {
            let name = Constant::String(class.name().decode().as_str().into());
            let flags = Flags::FINAL | Flags::OVERRIDE | Flags::SYNTHETIC;
            members.push(self.synthesize(
                "toString",
                flags,
                span,
                |_, _| Ok(Type::method(&[], Type::string())),
                move |_| Tree::literal(name, span),
            ));
        }
        if !class.is(Flags::ABSTRACT) && !self.defines_already("apply", |method| self.factory_type(class, method)) {
            members.push(self.enter_factory(class, "apply", Flags::CASE));
            self.enter_default_getters(&as_method(syntax), Name::new("apply"), members);
        }
        let name = if is_variadic(syntax) { "unapplySeq" } else { "unapply" };
        let fits_a_tuple = syntax.params.first().is_none_or(|fields| fields.len() <= LARGEST_TUPLE);
        if fits_a_tuple && !self.defines_already(name, |method| self.unapply_type(class, method)) {
            let sign = move |context: &Context, method| context.unapply_type(class, method);
            members.push(self.synthesize(name, Flags::CASE | Flags::SYNTHETIC, span, sign, move |method| {
                unapply_body(class, method, span)
            }));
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
        let rivals: Vec<Sym> = concrete.filter(|sym| sym.owner() == self.owner || sym.is(Flags::FINAL)).collect();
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
            [] => Type::boolean(),
            [only] => Type::known("scala.Option", &[only]),
            _ => Type::known("scala.Option", &[Type::tuple(&fields)]),
        };
        let param = Sym::new(SymKind::Value, "x$0", method, Flags::PARAM | Flags::SYNTHETIC)
            .with_info(class.applied_to(&Type::references(&type_params)));
        Ok(Type::poly(&type_params, Type::method(&[param], result)))
    }

    pub(super) fn enter_copy(&self, syntax: &ClassDef, members: &mut Vec<Item>, span: Span) {
        let class = self.owner;
        let mut copies = class.linearization().iter().flat_map(|class| class.decls_named(Name::new("copy")));
        if class.is(Flags::ABSTRACT)
            || is_variadic(syntax)
            || copies.any(|copy| copy.owner() == class || !copy.is(Flags::SYNTHETIC | Flags::DEFERRED))
        {
            return;
        }
        members.push(self.enter_factory(class, "copy", Flags::empty()));
        for (index, field) in case_fields(class).into_iter().enumerate() {
            let sign = move |context: &Context, getter| {
                context.require_signature(field, span)?;
                Ok(Type::poly(&own_type_params(class, getter), Type::nullary(field.info().value_type())))
            };
            let flags = Flags::DEFAULT | Flags::SYNTHETIC | Flags::UNCHECKED_VARIANCE;
            members.push(self.synthesize(
                default_getter_name(Name::new("copy"), index),
                flags,
                span,
                sign,
                move |_| Tree::this(class, span).select(field),
            ));
        }
    }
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
    let test = if class.is_value_class() { "$eq$eq" } else { target().typing.unapply_null_test };
    let is_null = instance().select_named(test).apply(vec![Tree::literal(Constant::Null, span)]);
    Tree::if_else(is_null, failure, success, result)
}
