//! Makes a local of each private value that only the constructor uses, for the targets that do so.
//!
//! before: `class C(n: Int) { private val half = n / 2; println(half) }`
//! after:  `class C { def <init>(n: Int) = { super.<init>(); val half = n / 2; println(half) } }`

use rustc_hash::FxHashSet;

use crate::compiler::lower::erased;
use crate::compiler::lower::uncurry::is_lambda_body;
use crate::compiler::symbols::{Flags, Sym};
use crate::compiler::tree::{DefDef, Tree, TreeKind};

/// The fields that can go: those of parameters, and those that become locals.
pub(super) fn needless_fields(class: Sym, body: &[Tree]) -> FxHashSet<Sym> {
    let fields = body.iter().filter_map(Tree::defined).filter(|&member| may_go(member));
    let mut search = Search { class, needless: fields.collect(), initialized: FxHashSet::default() };
    for member in body {
        match &*member.kind {
            TreeKind::DefDef(DefDef { sym, body, .. }) if sym.is_primary_constructor() => {
                search.scan(body, Place::Constructor);
            }
            TreeKind::DefDef(_) | TreeKind::ClassDef(..) => search.scan(member, Place::Elsewhere),
            _ => search.scan(member, Place::Constructor),
        }
        search.initialized.extend(member.defined());
    }
    search.needless
}

/// Makes a statement read and write the locals that were fields.
pub(super) fn use_locals(statement: &mut Tree, locals: &FxHashSet<Sym>) {
    statement.rewrite(&mut |tree| match *tree.kind {
        TreeKind::Select(_, local) if locals.contains(&local) && local.is_local() => {
            *tree = erased::ident(local, tree.span)
        }
        _ => {}
    });
}

fn may_go(member: Sym) -> bool {
    member.is_term()
        && !member.is_method()
        && member.flags().contains(Flags::PRIVATE | Flags::THIS_ONLY)
        && !member.is(Flags::LAZY | Flags::STATIC)
        && !member.flags().contains(Flags::MUTABLE | Flags::PARAM_ACCESSOR)
}

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Constructor,
    /// A lambda directly in an initializer or a statement, which can capture a `val`.
    Lambda,
    Elsewhere,
}

struct Search {
    class: Sym,
    needless: FxHashSet<Sym>,
    /// A field that is read above its definition must keep its default value.
    initialized: FxHashSet<Sym>,
}

impl Search {
    fn scan(&mut self, tree: &Tree, mut place: Place) {
        match &*tree.kind {
            TreeKind::Select(receiver, field) if !self.could_be_local(receiver, *field, place) => {
                self.needless.remove(field);
            }
            // A function among a trait's arguments captures the parameter itself, but the field stays.
            TreeKind::Ident(param)
                if place != Place::Constructor
                    && param.is(Flags::PARAM)
                    && self.class.constructors().first() == Some(&param.owner()) =>
            {
                self.needless.retain(|field| field.name() != param.name());
            }
            TreeKind::DefDef(method) if place == Place::Constructor && self.can_capture(method.sym) => {
                place = Place::Lambda
            }
            TreeKind::DefDef(_) | TreeKind::ClassDef(..) => place = Place::Elsewhere,
            _ => {}
        }
        tree.for_each_child(&mut |child| self.scan(child, place));
    }

    fn can_capture(&self, method: Sym) -> bool {
        is_lambda_body(method) && method.owner().owner() == self.class && !self.class.is_module_class()
    }

    fn could_be_local(&self, receiver: &Tree, field: Sym, place: Place) -> bool {
        let is_in_reach = place == Place::Constructor || place == Place::Lambda && !field.is(Flags::MUTABLE);
        let has_value = field.is(Flags::PARAM_ACCESSOR) || self.initialized.contains(&field);
        // A top-level definition is reached through its object, not through `this`.
        let is_top_level = self.class.is_top_level() && self.class.name().ends_with("$package");
        is_in_reach && has_value && !is_top_level && matches!(*receiver.kind, TreeKind::This(_))
    }
}
