//! The untyped tree. Sugar that needs no types is already gone.
//!
//! | Written | Held as |
//! |---|---|
//! | `a op b`, `-a`, `a op` | `a.op(b)`, `a.unary_-`, `a.op` |
//! | `a :: b` | `{ val x = a; b.::(x) }`, with `x` marked [`Modifiers::RIGHT_OPERAND`] |
//! | `f(a) = b` | `f.update(a, b)` |
//! | `(a, b)`, `(A, B)`, `A => B` | `_root_.scala.Tuple2(a, b)`, `_root_.scala.Tuple2[A, B]`, `_root_.scala.Function1[A, B]` |
//! | `(x = a)`, `(x: A)` | `NamedTuple.build[Tuple1["x"]]()(Tuple1(a))`, `NamedTuple.NamedTuple[Tuple1["x"], Tuple1[A]]` |
//! | `_ + 1` | `x$1 => x$1.+(1)` |
//! | `for` | `foreach`, `map`, `flatMap` and `withFilter` |
//! | `s"a$b"`, `'a` | `StringContext("a", "").s(b)`, `_root_.scala.Symbol("a")` |
//! | `val (a, b) = e`, `val a, b = e` | one plain `val` each |
//! | `new A { … }` | `{ final class $anon extends A { … }; new $anon }` |
//! | `def f[A: B]` | an implicit parameter `evidence$1: B[A]` |
//! | `def f() { … }` | `def f(): Unit = { … }` |
//! | `package object p` | `package p { object package }` |
//! | `List[_]` | `List[_$1] forSome { type _$1 }`, except in a pattern |

use std::rc::Rc;

use crate::compiler::Span;
use crate::compiler::constant::Constant;
use crate::compiler::name::{FreshNames, Name};

#[derive(Debug)]
pub struct File {
    pub statements: Vec<Statement>,
    /// Later stages go on counting where the parser stopped.
    pub fresh: FreshNames,
    /// The token after the `inline` of each `inline if` and `inline match`.
    pub inline_ifs: Vec<Span>,
}

/// A piece of syntax with its place. Cloning shares it.
#[derive(Debug)]
pub struct Node<K> {
    pub kind: Rc<K>,
    pub span: Span,
}

impl<K> Node<K> {
    pub fn new(kind: K, span: Span) -> Self {
        Self { kind: Rc::new(kind), span }
    }
}

impl<K> Clone for Node<K> {
    fn clone(&self) -> Self {
        Self { kind: Rc::clone(&self.kind), span: self.span }
    }
}

pub type Expr = Node<ExprKind>;
pub type TypeExpr = Node<TypeExprKind>;
pub type Pattern = Node<PatternKind>;

#[derive(Debug)]
pub enum ExprKind {
    Literal(Constant),
    Ident(Name),
    Select(Expr, Name),
    /// `this` or `C.this`.
    This(Option<Name>),
    /// `C.super[Mix]`.
    Super {
        class: Option<Name>,
        mix: Option<Name>,
    },
    /// `new C`, always under an `Apply` for each argument list, and under one at least.
    New(TypeExpr),
    /// The `this` of `this(…)`, which begins an auxiliary constructor.
    SelfConstructor,
    Apply(Expr, Vec<Expr>),
    /// `f(using a, b)`.
    Using(Expr, Vec<Expr>),
    TypeApply(Expr, Vec<TypeExpr>),
    /// `name = value` as an argument.
    NamedArgument(Name, Expr),
    /// `xs: _*`.
    Splat(Expr),
    /// `f _`.
    MethodValue(Expr),
    Ascribe(Expr, TypeExpr),
    /// `e: @unchecked`.
    Annotated(Expr, Annotation),
    /// The left side is an `Ident` or a `Select`.
    Assign(Expr, Expr),
    /// A block that ends in a definition has `()` as its result. `{ e }` is just `e`.
    Block(Vec<Statement>, Expr),
    If(Expr, Expr, Option<Expr>),
    While {
        condition: Expr,
        body: Expr,
        tests_first: bool,
    },
    Match(Expr, Vec<Case>),
    /// `{ case … }`.
    Cases(Vec<Case>),
    Function(Vec<Node<ValDef>>, Expr),
    /// `[A] => function`.
    Polymorphic(Vec<Node<TypeDef>>, Expr),
    /// A handler that is not a list of cases has been expanded into one.
    Try {
        body: Expr,
        catches: Vec<Case>,
        finalizer: Option<Expr>,
    },
    Throw(Expr),
    Return(Option<Expr>),
}

#[derive(Clone, Debug)]
pub struct Case {
    pub pattern: Pattern,
    pub guard: Option<Expr>,
    pub body: Expr,
}

#[derive(Debug)]
pub enum PatternKind {
    Wildcard,
    /// `x @ p`. A plain `x` is `x @ _`, and `x: T` is `x @ (_: T)`.
    Bind(Name, Pattern),
    /// `_: T`.
    Typed(TypeExpr),
    /// A literal or a stable identifier.
    Value(Expr),
    /// `C(p, q)`; also `p op q`, tuples and interpolated strings.
    Apply(Expr, Vec<Pattern>),
    /// `name = p`, in a tuple or as an extractor's argument.
    Named(Name, Pattern),
    Alternatives(Vec<Pattern>),
    /// `_*`.
    Rest,
}

#[derive(Debug)]
pub enum TypeExprKind {
    /// In a pattern, a lower-case type argument binds a type variable unless it is `quoted` in backticks.
    Ident {
        name: Name,
        quoted: bool,
    },
    /// `p.T`.
    Select(Expr, Name),
    /// `T#U`.
    Project(TypeExpr, Name),
    /// `p.type`.
    Singleton(Expr),
    Literal(Constant),
    Apply(TypeExpr, Vec<TypeExpr>),
    /// `A with B { … }`.
    Compound(Vec<TypeExpr>, Vec<Statement>),
    /// `A | B`. `A & B` is a `Compound`.
    Union(TypeExpr, TypeExpr),
    /// `[X] =>> T`.
    Lambda(Vec<Node<TypeDef>>, TypeExpr),
    Existential(TypeExpr, Vec<Statement>),
    /// `_` as a type argument in a pattern.
    Wildcard(Bounds),
    ByName(TypeExpr),
    Repeated(TypeExpr),
    Annotated(TypeExpr, Annotation),
}

#[derive(Clone, Debug, Default)]
pub struct Bounds {
    pub lower: Option<TypeExpr>,
    pub upper: Option<TypeExpr>,
}

/// A definition's span has its point at the name.
#[derive(Clone, Debug)]
pub enum Statement {
    Expr(Expr),
    Import(Node<Import>),
    Export(Node<Import>),
    Package(Node<Package>),
    Val(Node<ValDef>),
    Def(Node<DefDef>),
    Type(Node<TypeDef>),
    Class(Node<ClassDef>),
    Object(Node<ObjectDef>),
}

/// `import a.b, c.d` is two of these.
#[derive(Debug)]
pub struct Import {
    pub qualifier: Expr,
    pub selectors: Vec<Selector>,
    pub has_wildcard: bool,
    /// The types after `given`, or no types for all givens. `None` without that selector.
    pub givens: Option<Vec<TypeExpr>>,
}

#[derive(Clone, Debug)]
pub struct Selector {
    pub name: Name,
    /// The name that it goes by, or `None` for `name => _`.
    pub visible_as: Option<Name>,
    pub span: Span,
}

/// A package clause holds all that follows it.
#[derive(Debug)]
pub struct Package {
    pub path: Vec<Name>,
    pub statements: Vec<Statement>,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Modifiers: u32 {
        const PRIVATE = 1 << 0;
        const PROTECTED = 1 << 1;
        /// The `[this]` of `private[this]` and `protected[this]`.
        const THIS = 1 << 2;
        const ABSTRACT = 1 << 3;
        const FINAL = 1 << 4;
        const SEALED = 1 << 5;
        const OVERRIDE = 1 << 6;
        const IMPLICIT = 1 << 7;
        const LAZY = 1 << 8;
        const CASE = 1 << 9;
        const TRAIT = 1 << 10;
        /// A `var`.
        const MUTABLE = 1 << 11;
        /// A class parameter written with `val` or `var`.
        const MEMBER = 1 << 12;
        const COVARIANT = 1 << 13;
        const CONTRAVARIANT = 1 << 14;
        /// Not written by the author.
        const SYNTHETIC = 1 << 15;
        /// Synthetic in the class file too.
        const ARTIFACT = 1 << 16;
        /// `var x: T = _`.
        const DEFAULT_INIT = 1 << 17;
        /// Holds the left operand of a right-associative operator.
        const RIGHT_OPERAND = 1 << 18;
        /// An early definition: `extends { val x = 1 } with T`.
        const EARLY = 1 << 19;
        /// A `given`, or a parameter of a `using` list or a context function. Each is `IMPLICIT` as well.
        const GIVEN = 1 << 20;
        const EXTENSION = 1 << 21;
        const INLINE = 1 << 22;
        const TRANSPARENT = 1 << 23;
        const OPAQUE = 1 << 24;
        const OPEN = 1 << 25;
        /// An enum's class, and each of its cases: a `val` or a class with `CASE`, and the `$anon` behind such a `val`.
        const ENUM = 1 << 26;
        const INFIX = 1 << 27;
        /// The parameter of a function made from a generator without `case`, whose pattern must match every element.
        const IRREFUTABLE = 1 << 28;
    }
}

/// All that stands before a definition's keyword.
#[derive(Clone, Debug, Default)]
pub struct Header {
    pub annotations: Vec<Annotation>,
    pub modifiers: Modifiers,
    /// The `p` of `private[p]` and `protected[p]`.
    pub within: Option<Name>,
}

/// A class with the arguments of its constructor: an annotation or a parent.
#[derive(Clone, Debug)]
pub struct Construction {
    pub class: TypeExpr,
    pub arguments: Vec<Vec<Expr>>,
    /// The indices of the lists that begin with `using`.
    pub using_lists: Vec<usize>,
}

impl Construction {
    pub fn new(class: TypeExpr, arguments: Vec<Vec<Expr>>) -> Self {
        Self { class, arguments, using_lists: Vec::new() }
    }
}

pub type Annotation = Construction;

/// A `val`, a `var` or a parameter. A parameter's `value` is its default, and one written `_` has a fresh name.
#[derive(Clone, Debug)]
pub struct ValDef {
    pub header: Header,
    pub name: Name,
    pub ty: Option<TypeExpr>,
    pub value: Option<Expr>,
}

/// Each parameter of an implicit list is marked implicit.
pub type ParamLists = Vec<Vec<Node<ValDef>>>;

/// An auxiliary constructor is named `<init>`. Its body is a block that starts with the call and ends in `()`.
#[derive(Clone, Debug)]
pub struct DefDef {
    pub header: Header,
    pub name: Name,
    pub type_params: Vec<Node<TypeDef>>,
    pub params: ParamLists,
    /// A second list of type parameters, as an extension method may have, after that many lists of `params`.
    pub later_type_params: Option<(usize, Vec<Node<TypeDef>>)>,
    pub result: Option<TypeExpr>,
    pub body: Option<Expr>,
}

/// A type member or a type parameter.
#[derive(Clone, Debug)]
pub struct TypeDef {
    pub header: Header,
    pub name: Name,
    pub type_params: Vec<Node<TypeDef>>,
    pub bounds: Bounds,
    pub alias: Option<TypeExpr>,
}

/// A class or a trait.
#[derive(Clone, Debug)]
pub struct ClassDef {
    pub header: Header,
    pub name: Name,
    pub type_params: Vec<Node<TypeDef>>,
    pub constructor: Header,
    /// As written, with the evidence for context bounds.
    pub params: ParamLists,
    pub template: Template,
}

#[derive(Clone, Debug)]
pub struct ObjectDef {
    pub header: Header,
    pub name: Name,
    pub template: Template,
}

#[derive(Clone, Debug, Default)]
pub struct Template {
    /// As written: none, where there is no `extends`.
    pub parents: Vec<Construction>,
    /// `self =>` or `self: T =>`. For `this: T =>` and `_: T =>` the name is `_`.
    pub self_def: Option<Node<ValDef>>,
    pub body: Vec<Statement>,
}
