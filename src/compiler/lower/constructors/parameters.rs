//! A constructor's parameters, and the fields that hold them.

use crate::compiler::Span;
use crate::compiler::lower::privacy::trait_setter_name;
use crate::compiler::lower::{erased, outer};
use crate::compiler::symbols::{Flags, Sym, known_class, target};
use crate::compiler::tree::{Tree, TreeKind};
use crate::compiler::types::Type;

pub(super) struct Parameters {
    pub class: Sym,
    pub params: Vec<Sym>,
}

impl Parameters {
    /// Reads a parameter in place of its field or getter, so that the field may prove needless.
    pub fn read_directly(&self, tree: &mut Tree) {
        let selection = match &*tree.kind {
            TreeKind::Apply(function, args) if args.is_empty() => function,
            _ => &*tree,
        };
        match *selection.kind {
            TreeKind::Select(ref qualifier, member)
                if matches!(*qualifier.kind, TreeKind::This(_))
                    && !may_be_overridden(selection, member)
                    && let Some(param) = self.always_equal_to(member) =>
            {
                *tree = erased::ident(param, tree.span);
            }
            _ => tree.for_each_child_mut(&mut |child| self.read_directly(child)),
        }
    }

    /// The statements that copy the parameters into the fields that are left.
    pub fn stores(&self, members: &[Tree]) -> Vec<Tree> {
        let store = |member: &Tree| {
            let holder = member.defined().filter(|sym| sym.is(Flags::PARAM_ACCESSOR))?;
            let (this, param) =
                (erased::this(self.class, member.span), erased::ident(self.held_by(holder)?, member.span));
            match *member.kind {
                TreeKind::ValDef(..) => Some(store_field(this, holder, param)),
                _ => Some(erased::call(
                    this,
                    self.class.term(trait_setter_name(self.class, holder.name()))?,
                    vec![param],
                )),
            }
        };
        members.iter().filter(|member| self.class.is_trait() || is_field(member)).filter_map(store).collect()
    }

    fn always_equal_to(&self, member: Sym) -> Option<Sym> {
        if self.class.is_trait() || member.owner() != self.class {
            None
        } else if outer::accessor(self.class) == Some(member) {
            self.params.first().copied()
        } else {
            let is_constant = member.is(Flags::PARAM_ACCESSOR)
                && !member.is(Flags::MUTABLE | Flags::SPECIALIZED)
                && !member.is_setter();
            self.held_by(member).filter(|_| is_constant)
        }
    }

    fn held_by(&self, holder: Sym) -> Option<Sym> {
        let namesakes =
            self.params.iter().filter(|&&param| !holder.is(Flags::MIXED_IN) && is_named_after(holder, param));
        namesakes.max_by_key(|param| param.name().len()).copied()
    }
}

/// Copies each early definition from its local into its field, at once.
pub(super) fn store_early_definitions(class: Sym, statements: &mut Vec<Tree>, members: &[Tree]) {
    let is_early = |sym: &Sym| sym.is(Flags::EARLY);
    let fields: Vec<_> =
        members.iter().filter(|member| is_field(member)).filter_map(Tree::defined).filter(is_early).collect();
    for statement in std::mem::take(statements) {
        let (local, span) = (statement.defined().filter(is_early), statement.span);
        let field = local.and_then(|local| fields.iter().find(|field| is_named_after(**field, local)));
        let store = |(&field, local)| store_field(erased::this(class, span), field, erased::ident(local, span));
        statements.extend([statement].into_iter().chain(field.zip(local).map(store)));
    }
}

/// A member's name may have been expanded, as in `C$$x`.
fn is_named_after(member: Sym, local: Sym) -> bool {
    let name = member.name().as_str();
    name.strip_suffix("$accessor")
        .unwrap_or(name)
        .strip_suffix(&*local.name())
        .is_some_and(|owner| owner.is_empty() || owner.ends_with("$$"))
}

/// Where constructors come first, `this.x` as the author writes it still calls the getter.
fn may_be_overridden(selection: &Tree, member: Sym) -> bool {
    target().classes.demotes_private_values && !selection.selects_from_implicit_this() && !member.is_effectively_final()
}

fn is_field(member: &Tree) -> bool {
    matches!(*member.kind, TreeKind::ValDef(..))
}

/// An outer instance must not be null.
pub(super) fn store_field(this: Tree, field: Sym, value: Tree) -> Tree {
    let check = (field.name() == "$outer").then(|| (erased::is_null(value.clone()), null_pointer(value.span).throw()));
    let store = erased::select(this, field).assign(value);
    match check {
        Some((is_null, fail)) => Tree::if_else(is_null, fail, store, Type::unit()),
        None => store,
    }
}

fn null_pointer(span: Span) -> Tree {
    if !target().classes.null_outer_makes_exception {
        return Tree::null(span);
    }
    let ty = erased::class_type(known_class("java.lang.NullPointerException"));
    erased::call_named(Tree::new(TreeKind::New, ty, span), "<init>", Vec::new())
}

pub(super) fn mentions_outer(tree: &Tree) -> bool {
    tree.any(&mut |part| matches!(*part.kind, TreeKind::Ident(sym) if sym.name() == "$outer"))
}
