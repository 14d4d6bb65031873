//! Builds trees, working out their types from source-level signatures.
//!
//! A tree built from another takes that one's span.

use super::{DefDef, Tree, TreeKind};
use crate::compiler::Span;
use crate::compiler::constant::Constant;
use crate::compiler::name::Name;
use crate::compiler::symbols::Sym;
use crate::compiler::types::{Type, Types};

impl Tree {
    pub fn new(kind: TreeKind, ty: Type, span: Span) -> Self {
        Self { kind: Box::new(kind), ty, span }
    }

    pub fn empty() -> Self {
        Self::new(TreeKind::Empty, Type::none(), Span::default())
    }

    /// Moves the tree out, and leaves an empty one.
    pub fn take(&mut self) -> Self {
        std::mem::replace(self, Self::empty())
    }

    pub fn with_type(self, ty: Type) -> Self {
        Self { ty, ..self }
    }

    pub fn at(self, span: Span) -> Self {
        Self { span, ..self }
    }

    pub fn literal(value: Constant, span: Span) -> Self {
        Self::new(TreeKind::Literal(value), Type::constant(value), span)
    }

    pub fn unit(span: Span) -> Self {
        Self::literal(Constant::Unit, span)
    }

    pub fn class_of(ty: Type, span: Span) -> Self {
        Self::new(TreeKind::ClassOf(ty), Type::known("java.lang.Class", &[ty]), span)
    }

    pub fn this(class: Sym, span: Span) -> Self {
        Self::new(TreeKind::This(class), Type::this(class), span)
    }

    pub fn ident(sym: Sym, span: Span) -> Self {
        let ty = if sym.is_stable() { Type::single(Type::none(), sym) } else { sym.info().value_type() };
        Self::new(TreeKind::Ident(sym), ty, span)
    }

    /// Refers to a term from inside its owner, or to a static one from anywhere.
    pub fn reference(sym: Sym, span: Span) -> Self {
        match sym.owner() {
            owner if !owner.is_class() => Self::ident(sym, span),
            owner => match owner.module().filter(|module| module.is_static()) {
                Some(module) => Self::reference(module, span).select(sym),
                None => Self::this(owner, span).select(sym),
            },
        }
    }

    /// A member with no parameter list gets the type of its result.
    pub fn select(self, member: Sym) -> Self {
        let is_path = member.is_stable() && self.is_path() && !matches!(*self.kind, TreeKind::Super { .. });
        let ty = if is_path { Type::single(self.ty, member) } else { self.prefix().member_type(member).value_type() };
        let span = self.span;
        Self::new(TreeKind::Select(self, member), ty, span)
    }

    /// The type from which this tree's members are seen.
    pub fn prefix(&self) -> Type {
        match *self.kind {
            TreeKind::Super { class, .. } => Type::this(class),
            _ => self.ty,
        }
    }

    /// Selects a member that is known to exist and not to be overloaded.
    pub fn select_named(self, name: impl Into<Name>) -> Self {
        let name = name.into();
        let member = self.ty.member(name).unwrap_or_else(|| panic!("{} has no member {name}", self.ty));
        self.select(member)
    }

    pub fn apply(self, args: Vec<Tree>) -> Self {
        let types: Types = args.iter().map(|arg| arg.ty).collect();
        let (ty, span) = (self.ty.result_for(&types), self.span);
        Self::new(TreeKind::Apply(self, args), ty, span)
    }

    /// With no arguments, this is the tree itself.
    pub fn apply_types(self, args: &[Type]) -> Self {
        if args.is_empty() {
            return self;
        }
        let (ty, span) = (self.ty.applied_to(args).value_type(), self.span);
        Self::new(TreeKind::TypeApply(self, args.to_vec()), ty, span)
    }

    /// `new ty`, with the constructor selected and not yet applied.
    pub fn construct(ty: Type, constructor: Sym, span: Span) -> Self {
        Self::new(TreeKind::New, ty, span).select(constructor)
    }

    /// `self.asInstanceOf[ty]`.
    pub fn cast(self, ty: Type) -> Self {
        self.select(method_of_any("asInstanceOf")).apply_types(&[ty])
    }

    /// `self.isInstanceOf[ty]`.
    pub fn is_instance_of(self, ty: Type) -> Self {
        self.select(method_of_any("isInstanceOf")).apply_types(&[ty])
    }

    pub fn assign(self, value: Tree) -> Self {
        let span = self.span;
        Self::new(TreeKind::Assign(self, value), Type::unit(), span)
    }

    /// With no statements, this is `result` itself.
    pub fn block(statements: Vec<Tree>, result: Tree) -> Self {
        let Some(span) = statements.first().map(|first| first.span) else { return result };
        let ty = result.ty.without_constant();
        Self::new(TreeKind::Block(statements, result), ty, span)
    }

    pub fn if_else(condition: Tree, then: Tree, otherwise: Tree, ty: Type) -> Self {
        let span = condition.span;
        Self::new(TreeKind::If(condition, then, otherwise), ty, span)
    }

    pub fn throw(self) -> Self {
        let span = self.span;
        Self::new(TreeKind::Throw(self), Type::nothing(), span)
    }

    pub fn val_def(sym: Sym, value: Tree, span: Span) -> Self {
        Self::new(TreeKind::ValDef(sym, value), Type::none(), span)
    }

    /// The parameters are those of the symbol's signature.
    pub fn def_def(sym: Sym, body: Tree, span: Span) -> Self {
        let lists = sym.info().param_lists();
        let params = lists.iter().map(|list| list.iter().map(|param| param.sym).collect()).collect();
        Self::new(TreeKind::DefDef(DefDef { sym, params, body }), Type::none(), span)
    }

    pub fn class_def(class: Sym, body: Vec<Tree>, span: Span) -> Self {
        Self::new(TreeKind::ClassDef(class, body), Type::none(), span)
    }
}

fn method_of_any(name: &str) -> Sym {
    Type::any().member(name).expect("a builtin method")
}
