//! Builds the small expressions that many phases need.

use super::{Tree, TreeKind};
use crate::compiler::Span;
use crate::compiler::constant::Constant;
use crate::compiler::symbols::{Flags, Sym, known_module};
use crate::compiler::types::{Primitive, Type, TypeKind};

impl Tree {
    pub fn int(value: i32, span: Span) -> Self {
        Self::literal(Constant::Int(value), span)
    }

    pub fn boolean(value: bool, span: Span) -> Self {
        Self::literal(Constant::Boolean(value), span)
    }

    pub fn string(value: &str, span: Span) -> Self {
        Self::literal(Constant::String(value.into()), span)
    }

    pub fn null(span: Span) -> Self {
        Self::literal(Constant::Null, span)
    }

    /// The value of a field of this type that nothing has assigned.
    pub fn zero(ty: Type, span: Span) -> Self {
        let zero = match ty.primitive() {
            None => return Self::null(span).cast(ty),
            Some(Primitive::Unit) => Constant::Unit,
            Some(Primitive::Boolean) => Constant::Boolean(false),
            Some(number) => Constant::Int(0).cast(number).expect("a number"),
        };
        Self::literal(zero, span)
    }

    /// The `ClassTag` of a class that is not an array.
    pub fn class_tag(ty: Type, span: Span) -> Self {
        let tags = Self::reference(known_module("scala.reflect.ClassTag"), span);
        let tag = match ty.class().filter(|class| class.builtin().is_some()) {
            Some(_) if ty == Type::any_ref() => tags.select_named("AnyRef"),
            Some(class) if let Some(predefined) = tags.ty.member(class.name()) => tags.select(predefined),
            _ => tags.select_named("apply").apply_types(&[ty]).apply(vec![Self::class_of(ty, span)]),
        };
        tag.ascribed(Type::known("scala.reflect.ClassTag", &[ty]))
    }

    /// The expression that a singleton type stands for, if code can name it.
    pub fn path(ty: Type, span: Span) -> Option<Self> {
        match ty.dealias().kind() {
            TypeKind::This(package) if package.is_package() => Some(Self::ident(package, span)),
            TypeKind::This(class) => Some(match class.module().filter(|module| module.is_static()) {
                Some(module) => Self::reference(module, span),
                None => Self::this(class, span),
            }),
            TypeKind::Single { sym, .. } if sym.is(Flags::EXISTENTIAL) => None,
            TypeKind::Single { prefix, sym } if prefix.is_none() => Some(Self::ident(sym, span)),
            TypeKind::Single { prefix, sym } => Some(Self::path(prefix, span)?.select(sym)),
            TypeKind::Constant(value) => Some(Self::literal(value, span)),
            _ => None,
        }
    }

    /// Calls a method that is known to exist: of its overloads, the first that accepts `args`, with `Any` last.
    pub fn call(self, name: &str, args: Vec<Tree>) -> Self {
        let mut overloads = self.ty.members(name);
        overloads.sort_by_key(|method| method.info().params().iter().any(|param| param.ty.is_any()));
        let accepts = |method: &Sym| {
            let params = self.ty.member_type(*method).params();
            params.len() == args.len() && args.iter().zip(params).all(|(arg, param)| arg.ty.conforms_to(param.ty))
        };
        let method = match overloads[..] {
            [only] => only,
            _ => overloads.iter().copied().find(accepts).unwrap_or_else(|| panic!("{} has no such {name}", self.ty)),
        };
        self.select(method).apply(args)
    }

    /// Calls a method of a library's object, or a static one of a Java class.
    pub fn call_static(owner: &str, name: &str, args: Vec<Tree>, span: Span) -> Self {
        Self::reference(known_module(owner), span).call(name, args)
    }

    /// Selects a member that takes no arguments, whether or not it is declared with `()`.
    pub fn read(self, member: Sym) -> Self {
        let selected = self.select(member);
        if matches!(selected.ty.kind(), TypeKind::Method { .. }) { selected.apply(Vec::new()) } else { selected }
    }

    pub fn and(self, other: Tree) -> Self {
        self.call("$amp$amp", vec![other])
    }

    pub fn or(self, other: Tree) -> Self {
        self.call("$bar$bar", vec![other])
    }

    pub fn negated(self) -> Self {
        self.select_named("unary_$bang")
    }

    /// `self == other`.
    pub fn is_equal_to(self, other: Tree) -> Self {
        self.call("$eq$eq", vec![other])
    }

    /// `self eq other`, whatever the type of `self`.
    pub fn is_identical_to(self, other: Tree) -> Self {
        self.select(method_of_object("eq")).apply(vec![other])
    }

    /// `self ne null`, whatever the type of `self`.
    pub fn is_not_null(self) -> Self {
        let null = Self::null(self.span);
        self.select(method_of_object("ne")).apply(vec![null])
    }

    /// Converts a number to a wider type.
    pub fn widened_to(self, wider: Primitive) -> Self {
        match self.constant().and_then(|number| number.convert(wider)) {
            Some(number) => Self::literal(number, self.span),
            None => self.select_named(format!("to{}", wider.name())),
        }
    }

    /// `self: ty`.
    pub fn ascribed(self, ty: Type) -> Self {
        let span = self.span;
        Self::new(TreeKind::Typed(self), ty, span)
    }

    pub fn label(sym: Sym, params: Vec<Sym>, body: Tree) -> Self {
        let span = body.span;
        Self::new(TreeKind::Label { sym, params, body }, sym.info().result(), span)
    }

    pub fn jump(label: Sym, args: Vec<Tree>, span: Span) -> Self {
        Self::ident(label, span).apply(args)
    }
}

fn method_of_object(name: &str) -> Sym {
    Type::object().member(name).expect("a builtin method")
}
