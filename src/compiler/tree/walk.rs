//! Visiting and rewriting trees.

use super::{DefDef, Dynamic, Function, Import, Match, Pattern, PatternKind, Tree, TreeKind};
use crate::compiler::symbols::{Flags, Sym, universe};

/// Writes one traversal for both `&` and `&mut`.
macro_rules! traversal {
    ($children:ident, $in_pattern:ident $(, $mutability:tt)?) => {
        impl Tree {
            /// Visits the trees directly inside, patterns' too, in the order in which they are written.
            pub fn $children<'t>(&'t $($mutability)? self, visit: &mut impl FnMut(&'t $($mutability)? Tree)) {
                match & $($mutability)? *self.kind {
                    TreeKind::Empty | TreeKind::Literal(_) | TreeKind::ClassOf(_) => {}
                    TreeKind::Ident(_) | TreeKind::This(_) | TreeKind::Super { .. } | TreeKind::New => {}
                    TreeKind::TypeDef(_) => {}
                    TreeKind::Select(child, _)
                    | TreeKind::TypeApply(child, _)
                    | TreeKind::Typed(child)
                    | TreeKind::Splat(child)
                    | TreeKind::Throw(child)
                    | TreeKind::Return { value: child, .. }
                    | TreeKind::Function(Function { body: child, .. })
                    | TreeKind::Label { body: child, .. }
                    | TreeKind::ValDef(_, child)
                    | TreeKind::DefDef(DefDef { body: child, .. })
                    | TreeKind::Import(Import { qualifier: child, .. }) => visit(child),
                    TreeKind::Assign(first, second)
                    | TreeKind::While { condition: first, body: second, tests_first: true }
                    | TreeKind::While { body: first, condition: second, tests_first: false } => {
                        [first, second].into_iter().for_each(visit)
                    }
                    TreeKind::If(condition, then, otherwise) => [condition, then, otherwise].into_iter().for_each(visit),
                    TreeKind::Apply(function, args) => std::iter::once(function).chain(args).for_each(visit),
                    TreeKind::Block(statements, result) => statements.into_iter().chain([result]).for_each(visit),
                    TreeKind::ArrayValue { items, .. }
                    | TreeKind::Dynamic(Dynamic { args: items, .. })
                    | TreeKind::ClassDef(_, items) => items.into_iter().for_each(visit),
                    TreeKind::Switch(selector, arms) => {
                        std::iter::once(selector).chain(arms.into_iter().map(|(_, body)| body)).for_each(visit)
                    }
                    TreeKind::Match(Match { selector, cases, .. }) => {
                        visit(selector);
                        for case in cases {
                            case.pattern.$in_pattern(visit);
                            visit(& $($mutability)? case.guard);
                            visit(& $($mutability)? case.body);
                        }
                    }
                    TreeKind::Try { body, catches, finalizer } => {
                        visit(body);
                        for case in catches {
                            case.pattern.$in_pattern(visit);
                            visit(& $($mutability)? case.guard);
                            visit(& $($mutability)? case.body);
                        }
                        visit(finalizer);
                    }
                }
            }
        }

        impl Pattern {
            fn $in_pattern<'t>(&'t $($mutability)? self, visit: &mut impl FnMut(&'t $($mutability)? Tree)) {
                match & $($mutability)? *self.kind {
                    PatternKind::Wildcard | PatternKind::Rest => {}
                    PatternKind::Bind(_, inner) => inner.$in_pattern(visit),
                    PatternKind::Value(tree) | PatternKind::Typed { tag: tree, .. } => visit(tree),
                    PatternKind::Constructor { args, .. } | PatternKind::Alternatives(args) => {
                        args.into_iter().for_each(|arg| arg.$in_pattern(visit))
                    }
                    PatternKind::Extractor { call, args, .. } => {
                        visit(call);
                        args.into_iter().for_each(|arg| arg.$in_pattern(visit));
                    }
                }
            }
        }
    };
}

traversal!(for_each_child, for_each_tree);
traversal!(for_each_child_mut, for_each_tree_mut, mut);

impl Tree {
    /// Visits this tree and then all inside it.
    pub fn walk<'t>(&'t self, visit: &mut impl FnMut(&'t Tree)) {
        visit(self);
        self.for_each_child(&mut |child| child.walk(visit));
    }

    pub fn any(&self, test: &mut impl FnMut(&Tree) -> bool) -> bool {
        let mut found = test(self);
        self.for_each_child(&mut |child| found = found || child.any(test));
        found
    }

    /// Counts a copy of this tree as work, since copies within copies multiply. Returns whether the limit allows it.
    pub fn may_be_copied(&self) -> bool {
        !self.any(&mut |_| !crate::compiler::types::Work::spend(4))
    }

    /// Rewrites all inside this tree, and then the tree itself.
    pub fn rewrite(&mut self, change: &mut impl FnMut(&mut Tree)) {
        self.for_each_child_mut(&mut |child| child.rewrite(change));
        change(self);
    }

    /// Like [`Tree::for_each_child_mut`], but stops at the first error.
    pub fn try_each_child_mut<E>(&mut self, visit: &mut impl FnMut(&mut Tree) -> Result<(), E>) -> Result<(), E> {
        let mut outcome = Ok(());
        self.for_each_child_mut(&mut |child| {
            if outcome.is_ok() {
                outcome = visit(child);
            }
        });
        outcome
    }

    /// What owns the locals directly inside this tree, which itself stands inside `owner`.
    pub fn owner_inside(&self, owner: Sym) -> Sym {
        match *self.kind {
            TreeKind::ClassDef(class, _) => class.statement_owner(),
            TreeKind::Function(Function { sym, .. }) => sym,
            // The locals of a match come after the functions inside them have been named.
            TreeKind::ValDef(local, _) if local.is(Flags::CASE) && local.is_local() => owner,
            _ => self.defined().unwrap_or(owner),
        }
    }

    /// Like [`Tree::rewrite`] on each of a unit's trees, but also says what would own a new local there.
    pub fn rewrite_owned<E>(
        trees: &mut [Tree],
        change: &mut impl FnMut(&mut Tree, Sym) -> Result<(), E>,
    ) -> Result<(), E> {
        trees.iter_mut().try_for_each(|tree| tree.rewrite_inside(universe().root, change))
    }

    fn rewrite_inside<E>(
        &mut self,
        owner: Sym,
        change: &mut impl FnMut(&mut Tree, Sym) -> Result<(), E>,
    ) -> Result<(), E> {
        let inner = self.owner_inside(owner);
        self.try_each_child_mut(&mut |child| child.rewrite_inside(inner, change))?;
        change(self, owner)
    }

    /// Gives what `from` owns in this tree to `to`. Call it on a tree that moves into another definition.
    pub fn change_owner(&self, from: Sym, to: Sym) {
        self.walk(&mut |tree| {
            tree.introduced().into_iter().filter(|sym| sym.owner() == from).for_each(|sym| sym.set_owner(to));
        });
    }

    /// Like [`Tree::change_owner`], whatever owned the locals before.
    pub fn give_locals_to(&self, owner: Sym) {
        // A temporary that a phase adds owns only what later phases define in its value.
        let is_temporary = |sym: Sym| sym.name().starts_with("ev$") || sym.is(Flags::CASE) && sym.is_local();
        let moves = |sym: &Sym| sym.owner() != owner && !(sym.is(Flags::BRIDGE) && is_temporary(sym.owner()));
        self.introduced().into_iter().filter(moves).for_each(|sym| sym.set_owner(owner));
        if !matches!(*self.kind, TreeKind::ClassDef(..) | TreeKind::DefDef(_) | TreeKind::Function(_)) {
            let inner = if self.defined().is_some_and(|it| it.is_term() && is_temporary(it)) {
                owner
            } else {
                self.owner_inside(owner)
            };
            self.for_each_child(&mut |child| child.give_locals_to(inner));
        }
    }

    /// The symbols that this very node adds to its owner's.
    fn introduced(&self) -> Vec<Sym> {
        match &*self.kind {
            TreeKind::Match(Match { cases, .. }) | TreeKind::Try { catches: cases, .. } => {
                cases.iter().flat_map(|case| case.pattern.variables()).collect()
            }
            TreeKind::Label { sym, params, .. } => params.iter().chain([sym]).copied().collect(),
            TreeKind::Function(function) => vec![function.sym],
            TreeKind::ClassDef(class, _) => class.module().into_iter().chain([*class]).collect(),
            _ => Vec::from_iter(self.defined()),
        }
    }
}
