//! Which expressions Scala 3 holds to have no effect, not even that of initialising an object.

use super::{Tree, TreeKind};
use crate::compiler::symbols::{Flags, Sym};

pub struct Purity<'a> {
    /// Where the expression stands. The objects around that are already initialised.
    pub owner: Sym,
    /// Whether constructing a class runs no code of its own or its ancestors'.
    pub runs_nothing: &'a dyn Fn(Sym) -> bool,
}

impl Purity<'_> {
    pub fn holds(&self, tree: &Tree) -> bool {
        match &*tree.kind {
            TreeKind::Literal(_) | TreeKind::ClassOf(_) | TreeKind::Function(_) => true,
            TreeKind::This(_) | TreeKind::Super { .. } | TreeKind::New => true,
            TreeKind::Ident(sym) => self.is_at_hand(*sym),
            TreeKind::Select(qualifier, sym) => {
                self.is_at_hand(*sym) && (qualifier.span == tree.span || self.holds(qualifier))
            }
            TreeKind::Typed(inner) | TreeKind::TypeApply(inner, _) | TreeKind::Splat(inner) => self.holds(inner),
            TreeKind::Apply(getter, args) if args.is_empty() && getter.symbol().is_some_and(Sym::is_getter) => {
                self.holds(getter)
            }
            TreeKind::Apply(..) => {
                (tree.builds_library_value() || self.builds_quietly(tree))
                    && tree.arguments().into_iter().all(|arg| self.holds(arg))
            }
            TreeKind::Block(statements, result) => statements.iter().all(|it| self.is_idle(it)) && self.holds(result),
            _ => false,
        }
    }

    fn is_idle(&self, statement: &Tree) -> bool {
        match &*statement.kind {
            TreeKind::ValDef(sym, value) => !sym.is(Flags::MUTABLE) && self.holds(value),
            TreeKind::ClassDef(class, _) if class.is_module_class() => (self.runs_nothing)(*class),
            kind => statement.defined().is_some() || matches!(kind, TreeKind::Import(_)),
        }
    }

    fn is_at_hand(&self, sym: Sym) -> bool {
        // The arguments of an object's parents come before the object.
        let is_within =
            |class| self.owner.is_inside(class) && !(self.owner.is_constructor() && self.owner.owner() == class);
        let is_ready = |class| is_within(class) || (self.runs_nothing)(class);
        sym.is_stable()
            && !sym.is(Flags::LAZY)
            && (!sym.is_module() || sym.is(Flags::JAVA) || is_ready(sym.module_class()))
    }

    fn builds_quietly(&self, call: &Tree) -> bool {
        let is_factory = |method: Sym| method.is(Flags::CASE | Flags::SYNTHETIC) && method.name() == "apply";
        call.symbol().is_some_and(|method| method.is_primary_constructor() || is_factory(method))
            && call.ty.class().is_some_and(|class| class.builtin().is_none() && (self.runs_nothing)(class))
            && call.receiver().is_some_and(|receiver| self.holds(receiver))
    }
}

impl Tree {
    /// A tuple, `Some(x)`, `Left(x)` and the like, from their companion's own `apply`.
    pub fn builds_library_value(&self) -> bool {
        let is_plain = |class: Sym| {
            class.is(Flags::CASE)
                && matches!(class.owner().full_name(".").as_str(), "scala" | "scala.util")
                && self.symbol().map(Sym::owner) == class.companion_module().map(Sym::module_class)
        };
        self.calls("apply") && self.receiver().is_some_and(Tree::is_path) && self.ty.class().is_some_and(is_plain)
    }
}
