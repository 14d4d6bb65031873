//! `inline match`, which takes the first case that the scrutinee's type is sure to match.
//!
//! before: `inline "a" match { case n: Int => n + 1; case s: String => s.length }`
//! after:  `{ val s = "a"; "a".length }`

use super::arguments::Bindings;
use crate::compiler::constant::Constant;
use crate::compiler::diagnostic::{Diagnostic, Result};
use crate::compiler::symbols::{Flags, Sym};
use crate::compiler::tree::{Case, Pattern, PatternKind, Tree};
use crate::compiler::types::{Type, TypeKind, TypeVar, attempt};

type Expand<'a> = dyn FnMut(&mut Tree) -> Result<()> + 'a;

/// `depth` counts the expansions around the match.
pub fn reduce(scrutinee: Tree, cases: &[Case], owner: Sym, depth: u32, expand: &mut Expand<'_>) -> Result<Tree> {
    let span = scrutinee.span;
    if depth == 0 {
        return Err(Diagnostic::error("inline", span, "`inline match` can be used only in an `inline` method"));
    }
    if !(scrutinee.is_path() || scrutinee.constant().is_some() || scrutinee.calls("erasedValue")) {
        return Err(Diagnostic::unsupported(span, "an `inline match` on a value that must be computed"));
    }
    for case in cases {
        let mut attempt = Attempt { scrutinee: &scrutinee, bindings: Bindings::new(owner), locals: Vec::new() };
        if attempt.matches(&case.pattern)? && attempt.passes(&case.guard, expand)? {
            return attempt.body(&case.body, expand);
        }
    }
    if !scrutinee.ty.widen().is_closed() || cases.iter().any(|case| !case.pattern.ty.is_closed()) {
        return Err(Diagnostic::unsupported(span, "an `inline match` on these type arguments"));
    }
    let message = format!("no case of this `inline match` is sure to match a `{}`", scrutinee.ty.widen());
    Err(Diagnostic::error("inline", span, message))
}

struct Attempt<'a> {
    scrutinee: &'a Tree,
    bindings: Bindings,
    /// They stand for the pattern's variables.
    locals: Vec<Sym>,
}

impl Attempt<'_> {
    fn matches(&mut self, pattern: &Pattern) -> Result<bool> {
        let known = self.scrutinee.ty;
        Ok(match &*pattern.kind {
            PatternKind::Wildcard => true,
            PatternKind::Bind(variable, inner) => {
                self.locals.push(self.bindings.name(*variable, self.scrutinee.clone()));
                self.matches(inner)?
            }
            PatternKind::Typed { tested, .. } => self.has_type(*tested),
            PatternKind::Value(value) if value.constant() != Some(Constant::Null) => known.conforms_to(value.ty),
            PatternKind::Alternatives(all) => all.iter().try_fold(false, |found, it| Ok(found || self.matches(it)?))?,
            PatternKind::Constructor { class, .. } if !known.derives_from(*class) => false,
            _ => return Err(Diagnostic::unsupported(pattern.span, "an `inline match` that takes its scrutinee apart")),
        })
    }

    /// Finds what the type variables of the pattern stand for.
    fn has_type(&mut self, tested: Type) -> bool {
        let mut unknown = Vec::new();
        tested.any_open_part(&mut |part| {
            if let TypeKind::Ref { sym, .. } = part.kind()
                && sym.is(Flags::EXISTENTIAL)
                && !unknown.contains(&sym)
            {
                unknown.push(sym);
            }
            false
        });
        let (vars, types) = TypeVar::fresh_for(&unknown);
        let fits = attempt(|| {
            self.scrutinee.ty.conforms_to(tested.substitute(&unknown, &types)) && TypeVar::solve(&vars, |_| false)
        });
        if fits {
            unknown.into_iter().zip(types).for_each(|(sym, ty)| self.bindings.copier.substitute(sym, ty.solved()));
        }
        fits
    }

    fn passes(&mut self, guard: &Tree, expand: &mut Expand<'_>) -> Result<bool> {
        if guard.is_empty() {
            return Ok(true);
        }
        let mut guard = self.bindings.instantiate(guard, |_| {})?;
        expand(&mut guard)?;
        match guard.foreseen_value() {
            Some(Constant::Boolean(holds)) => Ok(holds),
            _ => Err(Diagnostic::unsupported(guard.span, "a guard of an `inline match` that is not a constant")),
        }
    }

    /// A variable that folding does not remove keeps its local, even if a constant then takes its place.
    fn body(mut self, body: &Tree, expand: &mut Expand<'_>) -> Result<Tree> {
        let mut body = self.bindings.instantiate(body, |_| {})?;
        expand(&mut body)?;
        self.locals.retain(|&local| body.any(&mut |tree| tree.symbol() == Some(local)));
        if !self.locals.is_empty() && self.scrutinee.calls("erasedValue") {
            return Err(Diagnostic::error("inline", body.span, "an `erasedValue` has no value to use"));
        }
        body.rewrite(&mut |tree| {
            if self.scrutinee.constant().is_some() && tree.symbol().is_some_and(|sym| self.locals.contains(&sym)) {
                *tree = self.scrutinee.clone().at(tree.span);
            }
        });
        let define = |&local: &Sym| Tree::val_def(local, self.scrutinee.clone(), body.span);
        Ok(Tree::block(self.locals.iter().map(define).collect(), body))
    }
}
