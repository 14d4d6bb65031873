//! Copies trees, so that what the copy defines has symbols of its own.

use rustc_hash::FxHashMap;

use super::{Case, DefDef, Function, Match, Pattern, PatternKind, Tree, TreeKind};
use crate::compiler::diagnostic::{Diagnostic, Result};
use crate::compiler::symbols::{Flags, Sym, SymKind};
use crate::compiler::types::{Param, Type, TypeKind};

#[derive(Default)]
pub struct Copier {
    copies: FxHashMap<Sym, Sym>,
    from: Vec<Sym>,
    to: Vec<Type>,
    /// Classes, each with the one whose `this` takes the place of its own.
    this: Vec<(Sym, Sym)>,
    /// A prefix, and the class whose members' types are seen from it.
    seen_from: Option<(Type, Sym)>,
}

impl Copier {
    /// What refers to `original`, or is owned by it, will have `copy` instead.
    pub fn redirect(&mut self, original: Sym, copy: Sym) {
        self.copies.insert(original, copy);
        match original.kind() {
            SymKind::Value => self.substitute(original, Type::single(Type::none(), copy)),
            _ if original.is_type() => self.substitute(original, copy.type_constructor()),
            _ => {}
        }
    }

    pub fn move_this(&mut self, from: Sym, to: Sym) {
        self.this.push((from, to));
    }

    pub fn see_from(&mut self, prefix: Type, class: Sym) {
        self.seen_from = Some((prefix, class));
    }

    pub fn replaces(&self, param: Sym) -> bool {
        self.from.contains(&param)
    }

    /// Replaces a type parameter.
    pub fn substitute(&mut self, param: Sym, ty: Type) {
        self.from.push(param);
        self.to.push(ty);
    }

    /// `place` says where the tree stands, for declining one that defines a class.
    pub fn copy(&mut self, original: &Tree, place: &str) -> Result<Tree> {
        if original
            .any(&mut |tree| matches!(*tree.kind, TreeKind::ClassDef(class, _) if !self.copies.contains_key(&class)))
        {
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

    /// Like [`Copier::copy`], but an anonymous class with nothing but values and methods is copied too.
    pub fn copy_with_classes(&mut self, original: &Tree, place: &str) -> Result<Tree> {
        let mut classes = Vec::new();
        original.walk(&mut |tree| {
            classes.extend(
                tree.defined()
                    .filter(|class| class.is_anonymous_class() && class.decls().iter().all(|it| it.is_term())),
            )
        });
        classes.iter().for_each(|&class| self.begin_class(class));
        let copy = self.copy(original, place)?;
        for class in classes {
            let own = self.sym(class);
            own.set_owner(self.sym(class.owner()));
            own.set_parents(&class.parents().iter().map(|&parent| self.ty(parent)).collect::<Vec<_>>());
            for (member, copy) in
                class.decls().into_iter().filter_map(|member| Some((member, *self.copies.get(&member)?)))
            {
                member.alias().into_iter().for_each(|alias| copy.set_alias(self.sym(alias)));
                if copy.is(Flags::HIDDEN) && copy.is_method() {
                    copy.remove_flags(Flags::PRIVATE | Flags::HIDDEN);
                }
                own.enter(copy);
            }
        }
        Ok(copy)
    }

    fn begin_class(&mut self, class: Sym) {
        let copy =
            Sym::new(SymKind::Class, class.name(), class.owner(), class.flags()).at(class.span().unwrap_or_default());
        copy.set_type_params(&[]);
        copy.set_parents(class.parents());
        copy.set_annotations(class.annotations());
        self.redirect(class, copy);
        self.move_this(class, copy);
        self.copies.insert(class.statement_owner(), copy.statement_owner());
    }

    pub fn copy_symbols(&mut self, originals: &[Sym]) -> Vec<Sym> {
        let copies: Vec<_> = originals.iter().map(|original| original.blank_copy()).collect();
        originals.iter().zip(&copies).for_each(|(&original, &copy)| self.redirect(original, copy));
        for (original, copy) in originals.iter().zip(&copies) {
            copy.set_owner(self.sym(original.owner()));
            copy.set_info(self.signature(original.info()));
        }
        copies
    }

    /// A local method's copy has the copies of its parameters.
    fn signature(&self, info: Type) -> Type {
        let TypeKind::Method { params, result } = info.kind() else { return self.ty(info) };
        let params: Vec<_> =
            params.iter().map(|param| Param { sym: self.sym(param.sym), ty: self.ty(param.ty) }).collect();
        Type::method_with(&params, self.signature(result))
    }

    fn sym(&self, sym: Sym) -> Sym {
        self.copies.get(&sym).copied().unwrap_or(sym)
    }

    pub fn ty(&self, ty: Type) -> Type {
        let ty = self.seen_from.map_or(ty, |(prefix, class)| ty.seen_from(prefix, class));
        let ty = ty.substitute(&self.from, &self.to);
        self.this.iter().fold(ty, |ty, &(from, to)| ty.substitute_this(from, Type::this(to)))
    }

    fn update(&self, tree: &mut Tree) {
        let redirect = |sym: &mut Sym| *sym = self.sym(*sym);
        tree.ty = self.ty(tree.ty);
        match &mut *tree.kind {
            TreeKind::This(class) => {
                *class = self.this.iter().find(|(from, _)| from == class).map_or(*class, |&(_, to)| to)
            }
            TreeKind::ClassDef(class, _) | TreeKind::Super { class, .. } => redirect(class),
            TreeKind::Select(_, member) if self.copies.contains_key(&member.owner()) && member.owner().is_class() => {
                redirect(member)
            }
            TreeKind::Ident(sym)
            | TreeKind::ValDef(sym, _)
            | TreeKind::TypeDef(sym)
            | TreeKind::Return { method: sym, .. } => redirect(sym),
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
        pattern.ty = self.ty(pattern.ty);
        match &mut *pattern.kind {
            PatternKind::Bind(variable, _) => *variable = self.sym(*variable),
            PatternKind::Typed { tested, .. } => *tested = self.ty(*tested),
            PatternKind::Constructor { fields, .. } => fields.iter_mut().for_each(|field| *field = self.ty(*field)),
            _ => {}
        }
        pattern.subpatterns_mut().iter_mut().for_each(|inner| self.update_pattern(inner));
    }
}

impl Tree {
    /// The symbols that this very node introduces.
    pub fn binders(&self) -> Vec<Sym> {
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
