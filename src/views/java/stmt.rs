//! Java statements.

use super::expr::{Expr, Node, SourceLine};
use super::types::Type;
use super::variables::Var;

#[derive(Clone, Debug)]
pub struct Stmt<'a> {
    pub action: Action<'a>,
    pub line: SourceLine,
}

pub type Body<'a> = Vec<Stmt<'a>>;

/// Identifies a block, a loop or a switch within its method.
pub type LabelId = usize;

#[derive(Clone, Debug)]
pub enum Action<'a> {
    Declare(Var, Option<Expr<'a>>),
    Assign(Var, Expr<'a>),
    Evaluate(Expr<'a>),
    Return(Option<Expr<'a>>),
    Throw(Expr<'a>),
    If(Expr<'a>, Body<'a>, Body<'a>),
    Block(LabelId, Body<'a>),
    Loop(LabelId, LoopTest<'a>, Body<'a>),
    Switch(LabelId, Expr<'a>, Vec<Case<'a>>),
    Try(Body<'a>, Vec<Clause<'a>>),
    Synchronized(Expr<'a>, Body<'a>),
    Break(LabelId),
    Continue(LabelId),
    /// What follows is not Java. A place is named by its bytecode offset.
    Goto(u32),
    Place(u32),
    Comment(String),
}

#[derive(Clone, Debug)]
pub enum LoopTest<'a> {
    Forever,
    Before(Expr<'a>),
    After(Expr<'a>, SourceLine),
}

#[derive(Clone, Debug)]
pub struct Case<'a> {
    /// Empty for the default.
    pub keys: Vec<Expr<'a>>,
    pub body: Body<'a>,
}

#[derive(Clone, Debug)]
pub struct Clause<'a> {
    pub catches: Catches<'a>,
    pub body: Body<'a>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Catches<'a> {
    Classes(Vec<Type<'a>>),
    /// A handler for everything that could not be shown as `finally`.
    Anything,
    Finally,
}

impl<'a> Action<'a> {
    pub fn at(self, line: SourceLine) -> Stmt<'a> {
        Stmt { action: self, line }
    }
}

/// Writes the two accessors once, for shared and for mutable references.
macro_rules! parts {
    ($expr:ident, $bodies:ident, $iter:ident $(, $mutable:tt)?) => {
        /// The statement's own expression.
        pub fn $expr(&$($mutable)? self) -> Option<&$($mutable)? Expr<'a>> {
            use Action::*;
            match &$($mutable)? self.action {
                Assign(_, expr) | Evaluate(expr) | Throw(expr) | If(expr, ..) | Switch(_, expr, _) => Some(expr),
                Declare(_, Some(expr)) | Return(Some(expr)) | Synchronized(expr, _) => Some(expr),
                Loop(_, LoopTest::Before(expr) | LoopTest::After(expr, _), _) => Some(expr),
                _ => None,
            }
        }

        pub fn $bodies(&$($mutable)? self) -> Vec<&$($mutable)? Body<'a>> {
            use Action::*;
            match &$($mutable)? self.action {
                If(_, then, otherwise) => vec![then, otherwise],
                Block(_, body) | Loop(_, _, body) | Synchronized(_, body) => vec![body],
                Switch(_, _, cases) => cases.$iter().map(|case| &$($mutable)? case.body).collect(),
                Try(body, clauses) => [body].into_iter().chain(clauses.$iter().map(|it| &$($mutable)? it.body)).collect(),
                _ => Vec::new(),
            }
        }
    };
}

impl<'a> Stmt<'a> {
    parts!(expr, bodies, iter);
    parts!(expr_mut, bodies_mut, iter_mut, mut);

    /// Whether this or a statement in it passes a test.
    pub fn contains(&self, test: &impl Fn(&Action) -> bool) -> bool {
        test(&self.action) || self.bodies().into_iter().flatten().any(|inner| inner.contains(test))
    }

    pub fn breaks(&self, label: LabelId) -> bool {
        self.contains(&|action| matches!(action, Action::Break(found) if *found == label))
    }

    /// Whether this can complete normally (JLS §14.22).
    pub fn completes(&self) -> bool {
        match &self.action {
            Action::Return(_) | Action::Throw(_) | Action::Break(_) | Action::Continue(_) | Action::Goto(_) => false,
            Action::If(_, then, otherwise) => completes(then) || completes(otherwise),
            Action::Block(label, body) => completes(body) || self.breaks(*label),
            Action::Loop(label, LoopTest::Forever, _) => self.breaks(*label),
            Action::Switch(label, _, cases) => {
                cases.last().is_none_or(|last| completes(&last.body))
                    || cases.iter().all(|case| !case.keys.is_empty())
                    || self.breaks(*label)
            }
            Action::Try(body, clauses) => {
                let (finally, catches): (Vec<_>, Vec<_>) =
                    clauses.iter().partition(|it| it.catches == Catches::Finally);
                (completes(body) || catches.iter().any(|it| completes(&it.body)))
                    && finally.iter().all(|it| completes(&it.body))
            }
            Action::Synchronized(_, body) => completes(body),
            _ => true,
        }
    }

    pub fn is_elided(&self) -> bool {
        matches!(&self.action, Action::Throw(Expr { node: Node::Elided, .. }))
    }
}

pub fn completes(body: &[Stmt]) -> bool {
    body.last().is_none_or(Stmt::completes)
}

/// Visits every statement, outermost first.
pub fn walk<'s, 'a>(body: &'s [Stmt<'a>], visit: &mut impl FnMut(&'s Stmt<'a>)) {
    for stmt in body {
        visit(stmt);
        stmt.bodies().into_iter().for_each(|inner| walk(inner, visit));
    }
}

/// Visits every list of statements, innermost first.
pub fn rewrite_bodies<'a>(body: &mut Body<'a>, visit: &mut impl FnMut(&mut Body<'a>)) {
    body.iter_mut().flat_map(Stmt::bodies_mut).for_each(|inner| rewrite_bodies(inner, visit));
    visit(body);
}

pub fn rewrite<'a>(body: &mut Body<'a>, visit: &mut impl FnMut(&mut Stmt<'a>)) {
    rewrite_bodies(body, &mut |inner| inner.iter_mut().for_each(&mut *visit));
}
