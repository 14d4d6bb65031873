//! Typed patterns.

use super::Tree;
use crate::compiler::Span;
use crate::compiler::symbols::Sym;
use crate::compiler::types::Type;

#[derive(Clone, Debug)]
pub struct Case {
    pub pattern: Pattern,
    /// `Empty` if there is none.
    pub guard: Tree,
    pub body: Tree,
}

#[derive(Clone, Debug)]
pub struct Pattern {
    pub kind: Box<PatternKind>,
    /// What is known of a value that matches.
    pub ty: Type,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum PatternKind {
    Wildcard,
    Bind(Sym, Pattern),
    /// `_: T`. If `T` is abstract and a `ClassTag` for it is in scope, `tag` is that; otherwise it is `Empty`.
    Typed {
        tested: Type,
        tag: Tree,
    },
    /// A literal or a stable identifier.
    Value(Tree),
    /// A case class, whose instantiated type is the pattern's. `fields` are its first parameter list's types.
    Constructor {
        class: Sym,
        fields: Vec<Type>,
        args: Vec<Pattern>,
    },
    /// `call` is the whole call of `unapply` or `unapplySeq` on `Ident(scrutinee)`, a placeholder that nothing defines.
    /// The placeholder's type is that of the method's parameter.
    Extractor {
        call: Tree,
        scrutinee: Sym,
        args: Vec<Pattern>,
    },
    Alternatives(Vec<Pattern>),
    /// `_*`, whose type is the element's. A variable bound to it is a sequence.
    Rest,
}

impl Pattern {
    pub fn new(kind: PatternKind, ty: Type, span: Span) -> Self {
        Self { kind: Box::new(kind), ty, span }
    }

    pub fn subpatterns(&self) -> &[Pattern] {
        match &*self.kind {
            PatternKind::Bind(_, inner) => std::slice::from_ref(inner),
            PatternKind::Constructor { args, .. }
            | PatternKind::Extractor { args, .. }
            | PatternKind::Alternatives(args) => args,
            _ => &[],
        }
    }

    pub fn subpatterns_mut(&mut self) -> &mut [Pattern] {
        match &mut *self.kind {
            PatternKind::Bind(_, inner) => std::slice::from_mut(inner),
            PatternKind::Constructor { args, .. }
            | PatternKind::Extractor { args, .. }
            | PatternKind::Alternatives(args) => args,
            _ => &mut [],
        }
    }

    /// The variables that it binds, from left to right.
    pub fn variables(&self) -> Vec<Sym> {
        let own = match *self.kind {
            PatternKind::Bind(sym, _) => Some(sym),
            _ => None,
        };
        own.into_iter().chain(self.subpatterns().iter().flat_map(Pattern::variables)).collect()
    }
}
