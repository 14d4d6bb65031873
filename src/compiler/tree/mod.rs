//! The typed tree: what the typer makes, each phase rewrites, and code is generated from.
//!
//! Every name is resolved to a symbol, every member is selected from an explicit qualifier, and every type argument,
//! implicit argument, default argument and conversion is written out.

mod copy;
mod dynamic;
mod make;
mod operators;
mod pattern;
mod purity;
mod walk;

use std::rc::Rc;

pub use copy::Copier;
pub use dynamic::{Bootstrap, Dynamic, Lambda};
pub use pattern::{Case, Pattern, PatternKind};
pub use purity::Purity;

use super::constant::Constant;
use super::name::{FreshNames, Name};
use super::source::LineIndex;
use super::symbols::{Flags, Sym};
use super::syntax::ast::Selector;
use super::types::{Type, TypeKind};
use super::{Span, Target};

/// One source file on its way through the compiler.
#[derive(Clone)]
pub struct Unit {
    pub target: &'static Target,
    pub file_name: String,
    pub lines: Rc<LineIndex>,
    /// Classes, objects and imports. A definition's package is its symbol's owner.
    pub trees: Vec<Tree>,
    pub fresh: FreshNames,
    /// The token after the `inline` of each `inline if` and `inline match`.
    pub inline_ifs: Vec<Span>,
    /// For each top-level object, the methods that get static forwarders. Lowering fills it.
    pub forwarded: rustc_hash::FxHashMap<Sym, Vec<Sym>>,
}

#[derive(Clone, Debug)]
pub struct Tree {
    pub kind: Box<TreeKind>,
    /// A path has its singleton type, a method not yet applied its method type, and a definition `Type::none()`.
    pub ty: Type,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum TreeKind {
    /// The body of something abstract, and whatever else is absent.
    Empty,
    Literal(Constant),
    /// `classOf[T]`.
    ClassOf(Type),
    /// A local, a parameter, a label, a package or a top-level object.
    Ident(Sym),
    /// A member. Java's statics are selected from the class's companion, and constructors from `New`, `Super` or `This`.
    Select(Tree, Sym),
    This(Sym),
    /// `class.super[mix]`. Its type is the parent, or the intersection of the parents.
    Super {
        class: Sym,
        mix: Option<Sym>,
    },
    /// An object of this tree's type, not yet constructed: `new C(1)` is `Apply(Select(New, <init>), [1])`.
    New,
    /// One argument list. Repeated and by-name arguments stand as written. Applying a label is a jump.
    Apply(Tree, Vec<Tree>),
    TypeApply(Tree, Vec<Type>),
    /// An ascription to this tree's type.
    Typed(Tree),
    /// `xs: _*`, where `xs` is a sequence or an array.
    Splat(Tree),
    /// To a local or a field. Assigning to any other member is a call of its setter.
    Assign(Tree, Tree),
    Block(Vec<Tree>, Tree),
    /// A missing `else` is `()`.
    If(Tree, Tree, Tree),
    While {
        condition: Tree,
        body: Tree,
        tests_first: bool,
    },
    Match(Match),
    /// A dispatch on an `Int` or a `String`. The arm with no keys is the default.
    Switch(Tree, Vec<(Vec<Constant>, Tree)>),
    /// A missing finalizer is `Empty`.
    Try {
        body: Tree,
        catches: Vec<Case>,
        finalizer: Tree,
    },
    Throw(Tree),
    Return {
        method: Sym,
        value: Tree,
    },
    /// This tree's type is a `FunctionN`, a `PartialFunction` or a type with a single abstract method.
    Function(Function),
    ArrayValue {
        element: Type,
        items: Vec<Tree>,
    },
    /// An `invokedynamic` instruction. Only the last phases make these.
    Dynamic(Dynamic),
    /// A place to jump to. A jump assigns its arguments to `params`.
    Label {
        sym: Sym,
        params: Vec<Sym>,
        body: Tree,
    },
    /// A local, a field, or (from the typer) a member `val` or `var` under its getter's symbol.
    ValDef(Sym, Tree),
    DefDef(DefDef),
    /// A class, a trait, or an object under its class's symbol.
    ///
    /// The typer's body has the early definitions, then a `ValDef` with an empty value for each class parameter, then
    /// the primary constructor, then the rest. That constructor's body is `{ super.<init>(…); () }`; a trait has none.
    ClassDef(Sym, Vec<Tree>),
    /// Only the checks and the Desugared view need these last two.
    TypeDef(Sym),
    Import(Import),
}

#[derive(Clone, Debug)]
pub struct Match {
    pub selector: Tree,
    pub cases: Vec<Case>,
    /// The selector was annotated `@unchecked`.
    pub is_unchecked: bool,
}

#[derive(Clone, Debug)]
pub struct Function {
    /// Owns the parameters and the locals.
    pub sym: Sym,
    pub params: Vec<Sym>,
    pub body: Tree,
    /// The abstract method that it implements, unless it is a `FunctionN` or a `PartialFunction`.
    pub sam: Option<Sym>,
}

#[derive(Clone, Debug)]
pub struct DefDef {
    pub sym: Sym,
    pub params: Vec<Vec<Sym>>,
    pub body: Tree,
}

#[derive(Clone, Debug)]
pub struct Import {
    pub qualifier: Tree,
    pub selectors: Vec<Selector>,
    pub has_wildcard: bool,
}

impl Tree {
    pub fn is_empty(&self) -> bool {
        matches!(*self.kind, TreeKind::Empty)
    }

    /// The symbol that this defines.
    pub fn defined(&self) -> Option<Sym> {
        match *self.kind {
            TreeKind::ValDef(sym, _) | TreeKind::ClassDef(sym, _) | TreeKind::TypeDef(sym) => Some(sym),
            TreeKind::DefDef(DefDef { sym, .. }) => Some(sym),
            _ => None,
        }
    }

    /// What is applied, under all the argument lists.
    pub fn callee(&self) -> &Tree {
        match &*self.kind {
            TreeKind::Apply(function, _) | TreeKind::TypeApply(function, _) => function.callee(),
            _ => self,
        }
    }

    /// The symbol that this refers to or calls.
    pub fn symbol(&self) -> Option<Sym> {
        match *self.callee().kind {
            TreeKind::Ident(sym) | TreeKind::Select(_, sym) => Some(sym),
            _ => None,
        }
    }

    /// Whether this refers to or calls something of this name.
    pub fn calls(&self, name: impl Into<Name>) -> bool {
        self.symbol().is_some_and(|sym| sym.name() == name.into())
    }

    /// What the called member is selected from.
    pub fn receiver(&self) -> Option<&Tree> {
        match &*self.callee().kind {
            TreeKind::Select(receiver, _) => Some(receiver),
            _ => None,
        }
    }

    /// The arguments of all of a call's lists.
    pub fn arguments(&self) -> Vec<&Tree> {
        match &*self.kind {
            TreeKind::Apply(function, args) => function.arguments().into_iter().chain(args).collect(),
            TreeKind::TypeApply(function, _) => function.arguments(),
            _ => Vec::new(),
        }
    }

    /// Whether scalac holds that evaluating this twice, or never, makes no difference.
    pub fn is_safe_to_inline(&self) -> bool {
        match &*self.kind {
            TreeKind::Empty | TreeKind::This(_) | TreeKind::Super { .. } | TreeKind::Literal(_) => true,
            TreeKind::ClassOf(_) => true,
            TreeKind::Ident(sym) => sym.is_stable(),
            TreeKind::Select(qualifier, sym) => sym.is_stable() && qualifier.is_safe_to_inline(),
            TreeKind::TypeApply(inner, _) | TreeKind::Typed(inner) => inner.is_safe_to_inline(),
            TreeKind::Apply(function, args) => {
                let is_strict = function.symbol().is_some_and(|method| !method.is(Flags::LAZY));
                args.is_empty() && is_strict && function.is_safe_to_inline() || self.is_empty_list()
            }
            TreeKind::Block(statements, result) => {
                statements.iter().all(Tree::is_pure_definition) && result.is_safe_to_inline()
            }
            _ => false,
        }
    }

    /// `List()`, which stands for `Nil`.
    pub fn is_empty_list(&self) -> bool {
        let is_list = |class: Sym| class.is_module_class() && class.is_named("scala.collection.immutable.List");
        matches!(&*self.kind, TreeKind::Apply(_, args) if args.is_empty())
            && self.calls("apply")
            && self.receiver().is_some_and(|it| it.ty.class().is_some_and(is_list) && it.is_safe_to_inline())
    }

    pub fn is_pure_definition(&self) -> bool {
        match &*self.kind {
            TreeKind::ValDef(sym, value) => !sym.is(Flags::MUTABLE) && value.is_safe_to_inline(),
            TreeKind::ClassDef(class, _) => !class.is_module_class(),
            kind => self.defined().is_some() || matches!(kind, TreeKind::Empty | TreeKind::Import(_)),
        }
    }

    /// What gives a block its value; any other tree is returned as it is.
    pub fn last_expression(&self) -> &Tree {
        match &*self.kind {
            TreeKind::Block(_, result) => result.last_expression(),
            _ => self,
        }
    }

    /// Whether this is a member of a `this` that the author left out, and which therefore has the member's span.
    pub fn selects_from_implicit_this(&self) -> bool {
        matches!(&*self.kind, TreeKind::Select(this, _) if matches!(*this.kind, TreeKind::This(_)) && this.span == self.span)
    }

    pub fn constant(&self) -> Option<Constant> {
        match *self.kind {
            TreeKind::Literal(value) => Some(value),
            _ => None,
        }
    }

    /// What this is sure to give, if it gives anything. Evaluating it may still have an effect.
    pub fn foreseen_value(&self) -> Option<Constant> {
        match (&*self.kind, self.ty.dealias().kind()) {
            (TreeKind::Literal(value), _) => Some(*value).filter(|&value| value != Constant::Unit),
            (TreeKind::Block(_, result), _) => result.foreseen_value(),
            (TreeKind::Try { body, catches, .. }, _) if catches.is_empty() => body.foreseen_value(),
            (_, TypeKind::Constant(value)) => Some(value),
            (TreeKind::Select(operand, operator), _) => operand.foreseen_value()?.fold_unary(operator.name()),
            (TreeKind::Apply(function, args), _) => match (&*function.kind, &args[..]) {
                (TreeKind::Select(left, operator), [right])
                    if operator.is(Flags::BUILTIN) || operator.owner().primitive().is_some() =>
                {
                    right.foreseen_value().and_then(|right| left.foreseen_value()?.fold_binary(operator.name(), right))
                }
                _ => None,
            },
            _ => None,
        }
    }

    /// Whether this is a stable identifier or `this` (specification, section 3.1).
    pub fn is_path(&self) -> bool {
        match &*self.kind {
            TreeKind::This(_) | TreeKind::Super { .. } => true,
            TreeKind::Ident(sym) => sym.is_stable(),
            TreeKind::Select(qualifier, sym) => sym.is_stable() && qualifier.is_path(),
            _ => false,
        }
    }
}
