//! Copies trees, so that what the copy defines has symbols of its own.

use rustc_hash::FxHashMap;

use super::{Case, DefDef, Function, Match, Pattern, PatternKind, Tree, TreeKind};
use crate::compiler::diagnostic::{Diagnostic, Result};
use crate::compiler::symbols::Sym;
use crate::compiler::types::Type;

#[derive(Default)]
pub struct Copier {
    copies: FxHashMap<Sym, Sym>,
    from: Vec<Sym>,
    to: Vec<Type>,
}

impl Copier {
    /// What refers to `original`, or is owned by it, will have `copy` instead.
    pub fn redirect(&mut self, original: Sym, copy: Sym) {
        self.copies.insert(original, copy);
    }

    /// Replaces a type parameter.
    pub fn substitute(&mut self, param: Sym, ty: Type) {
        self.from.push(param);
        self.to.push(ty);
    }

    /// `place` says where the tree stands, for declining one that defines a class.
    pub fn copy(&mut self, original: &Tree, place: &str) -> Result<Tree> {
        if original.any(&mut |tree| matches!(*tree.kind, TreeKind::ClassDef(..))) {
            return Err(Diagnostic::unsupported(original.span, format!("a class defined inside {place}")));
        }
        let mut originals = Vec::new();
        original.walk(&mut |tree| originals.extend(tree.binders()));
        originals.retain(|sym| !self.copies.contains_key(sym));
        self.copy_symbols(&originals);
        let mut copy = original.clone();
        copy.rewrite(&mut |tree| self.update(tree));
        Ok(copy)
    }

    fn copy_symbols(&mut self, originals: &[Sym]) {
        for &original in originals {
            let copy = original.blank_copy();
            self.redirect(original, copy);
            if original.is_type() {
                self.substitute(original, copy.type_constructor());
            }
        }
        for &original in originals {
            let copy = self.sym(original);
            copy.set_owner(self.sym(original.owner()));
            copy.set_info(self.ty(original.info()));
        }
    }

    fn sym(&self, sym: Sym) -> Sym {
        self.copies.get(&sym).copied().unwrap_or(sym)
    }

    pub fn ty(&self, ty: Type) -> Type {
        ty.substitute(&self.from, &self.to)
    }

    fn update(&self, tree: &mut Tree) {
        let redirect = |sym: &mut Sym| *sym = self.sym(*sym);
        tree.ty = self.ty(tree.ty);
        match &mut *tree.kind {
            TreeKind::Ident(sym) if self.copies.contains_key(sym) => {
                redirect(sym);
                if tree.ty.is_singleton() {
                    tree.ty = Type::single(Type::none(), *sym);
                }
            }
            TreeKind::ValDef(sym, _) | TreeKind::TypeDef(sym) | TreeKind::Return { method: sym, .. } => redirect(sym),
            TreeKind::DefDef(DefDef { sym, params, .. }) => params.iter_mut().flatten().chain([sym]).for_each(redirect),
            TreeKind::Function(Function { sym, params, .. }) | TreeKind::Label { sym, params, .. } => {
                params.iter_mut().chain([sym]).for_each(redirect)
            }
            TreeKind::Match(Match { cases, .. }) | TreeKind::Try { catches: cases, .. } => {
                cases.iter_mut().for_each(|Case { pattern, .. }| self.update_pattern(pattern))
            }
            TreeKind::TypeApply(_, types) => types.iter_mut().for_each(|ty| *ty = self.ty(*ty)),
            TreeKind::ClassOf(ty) | TreeKind::ArrayValue { element: ty, .. } => *ty = self.ty(*ty),
            _ => {}
        }
    }

    fn update_pattern(&self, pattern: &mut Pattern) {
        if let PatternKind::Bind(variable, _) = &mut *pattern.kind {
            *variable = self.sym(*variable);
        }
        pattern.subpatterns_mut().iter_mut().for_each(|inner| self.update_pattern(inner));
    }
}

impl Tree {
    /// The symbols that this very node introduces.
    fn binders(&self) -> Vec<Sym> {
        match &*self.kind {
            TreeKind::DefDef(DefDef { sym, params, .. }) => params.iter().flatten().chain([sym]).copied().collect(),
            TreeKind::Function(Function { sym, params, .. }) | TreeKind::Label { sym, params, .. } => {
                params.iter().chain([sym]).copied().collect()
            }
            TreeKind::Match(Match { cases, .. }) | TreeKind::Try { catches: cases, .. } => {
                cases.iter().flat_map(|case| case.pattern.variables()).collect()
            }
            _ => Vec::from_iter(self.defined()),
        }
    }
}
