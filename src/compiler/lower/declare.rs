//! Declares the methods and fields that the phases before erasure add.

use crate::compiler::Span;
use crate::compiler::constant::Constant;
use crate::compiler::name::Name;
use crate::compiler::symbols::{Annotation, AnnotationArg, Flags, Sym, SymKind, known_module};
use crate::compiler::tree::{DefDef, Tree, TreeKind};
use crate::compiler::types::{Type, TypeKind, copy_symbols};

pub(super) const PRIVATE_THIS: Flags = Flags::PRIVATE.union(Flags::THIS_ONLY);

pub fn value(name: impl Into<Name>, owner: Sym, flags: Flags, ty: Type) -> Sym {
    Sym::new(SymKind::Value, name, owner, flags).with_info(ty)
}

pub(super) fn make_volatile(field: Sym, is_transient: bool) {
    let classes = ["scala.volatile"].into_iter().chain(is_transient.then_some("scala.transient"));
    let annotations: Vec<_> = classes.map(|class| Annotation { ty: Type::known(class, &[]), args: &[] }).collect();
    field.set_annotations(&annotations);
}

/// A method with one parameter list, whose parameters are named `x$1`, `x$2` and so on.
pub fn method(name: impl Into<Name>, owner: Sym, flags: Flags, params: &[Type], result: Type) -> Sym {
    let method = Sym::new(SymKind::Method, name, owner, flags);
    let param = |(index, &ty): (usize, &Type)| value(format!("x${}", index + 1), method, Flags::PARAM, ty);
    method.with_info(Type::method(&params.iter().enumerate().map(param).collect::<Vec<_>>(), result))
}

/// A method with this signature, but parameters of its own.
pub fn method_like(name: impl Into<Name>, owner: Sym, flags: Flags, signature: Type) -> Sym {
    let method = Sym::new(SymKind::Method, name, owner, flags);
    method.with_info(with_own_params(signature, method))
}

fn with_own_params(signature: Type, method: Sym) -> Type {
    match signature.kind() {
        TypeKind::Poly { params, result } => {
            let copies = copy_symbols(params);
            copies.iter().for_each(|copy| copy.set_owner(method));
            Type::poly(&copies, with_own_params(result.rename(params, &copies), method))
        }
        TypeKind::Method { params, result } => {
            let originals: Vec<_> = params.iter().map(|param| param.sym).collect();
            let copies: Vec<_> = params.iter().map(|param| copy_param(param.sym, method).with_info(param.ty)).collect();
            Type::method(&copies, with_own_params(result.rename(&originals, &copies), method))
        }
        _ => signature,
    }
}

pub(super) fn copy_param(param: Sym, owner: Sym) -> Sym {
    value(param.name(), owner, (param.flags() & Flags::IMPLICIT) | Flags::PARAM, param.info())
}

/// Passes the parameters of `method` on to `callee`, list by list.
pub fn forward(callee: Tree, method: Sym) -> Tree {
    let span = callee.span;
    let callee = callee.apply_types(&Type::references(method.type_params()));
    let lists = method.info().param_lists().into_iter();
    lists.fold(callee, |callee, list| {
        callee.apply(list.iter().map(|param| passed_on(param.sym, param.ty, span)).collect())
    })
}

/// A parameter as an argument for another of the type `ty`.
pub(super) fn passed_on(param: Sym, ty: Type, span: Span) -> Tree {
    let value = Tree::ident(param, span);
    match ty.kind() {
        TypeKind::Repeated(element) => Tree::new(TreeKind::Splat(value), element, span),
        _ => value,
    }
}

/// Defines a method as it stands after uncurry, with exactly one parameter list.
pub(super) fn uncurried(sym: Sym, body: Tree, span: Span) -> Tree {
    let params = sym.info().param_lists().concat().iter().map(|param| param.sym).collect();
    Tree::new(TreeKind::DefDef(DefDef { sym, params: vec![params], body }), Type::none(), span)
}

pub fn only_param(setter: Sym, span: Span) -> Tree {
    Tree::ident(setter.info().params()[0].sym, span)
}

/// `super[mix]`, or plain `super`.
pub(super) fn inherited(class: Sym, mix: Option<Sym>, span: Span) -> Tree {
    let ty = mix.and_then(|mix| class.own_type().base_type(mix)).unwrap_or_else(|| class.parents()[0]);
    Tree::new(TreeKind::Super { class, mix }, ty, span)
}

/// The class of a function literal, with a constructor and no other member yet.
pub(super) struct FunctionClass {
    pub sym: Sym,
    span: Span,
}

impl FunctionClass {
    /// For a subclass of one of the library's abstract functions.
    pub fn serializable(owner: Sym, superclass: Type, span: Span) -> Self {
        let serializable = Type::this(known_module("scala")).type_member("Serializable").expect("a standard type");
        Self::new(owner, &[superclass, serializable.type_constructor().dealias()], span)
    }

    pub fn new(owner: Sym, parents: &[Type], span: Span) -> Self {
        let class = Sym::new(SymKind::Class, "$anonfun", owner, Flags::FINAL | Flags::SYNTHETIC).at(span);
        class.set_type_params(&[]);
        class.set_parents(parents);
        if class.linearization().iter().any(|ancestor| ancestor.is_named("java.io.Serializable")) {
            let args = &[AnnotationArg::Constant(Constant::Long(0))];
            class.set_annotations(&[Annotation { ty: Type::known("scala.SerialVersionUID", &[]), args }]);
        }
        class.enter(method("<init>", class, Flags::empty(), &[], class.own_type()).at(span));
        Self { sym: class, span }
    }

    /// `{ class $anonfun { methods }; new $anonfun }`.
    pub fn instance(&self, methods: Vec<Tree>) -> Tree {
        let Self { sym: class, span } = *self;
        let constructor = class.constructors()[0];
        let mut candidates = class.superclass().expect("a superclass").constructors().into_iter();
        let super_constructor = candidates.find(|it| it.info().params().is_empty()).expect("a plain constructor");
        let call = inherited(class, None, span).select(super_constructor).apply(Vec::new());
        let definition = Tree::def_def(constructor, Tree::block(vec![call], Tree::unit(span)), span);
        let body = std::iter::once(definition).chain(methods).collect();
        let creation = Tree::construct(class.own_type(), constructor, span).apply(Vec::new());
        Tree::block(vec![Tree::class_def(class, body, span)], creation)
    }
}
