//! Where implicits are looked for: the scope, and then the companions of a type's parts (specification, section 7.2).

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::compiler::Span;
use crate::compiler::diagnostic::Result;
use crate::compiler::name::Name;
use crate::compiler::symbols::{Flags, Sym, target, universe};
use crate::compiler::tree::Tree;
use crate::compiler::typer::context::{Bindings, Context};
use crate::compiler::typer::lookup::Namespace;
use crate::compiler::types::{Side, Type, TypeKind};

pub(super) struct Candidate {
    pub sym: Sym,
    /// What it is a member of, or `Type::none()`.
    prefix: Type,
    /// The name by which it is in scope, if that is where it was found.
    name: Option<Name>,
    /// How deeply nested that scope is.
    pub depth: u32,
    /// How strongly that name is bound.
    precedence: u8,
}

impl Candidate {
    pub fn ty(&self) -> Type {
        self.prefix.member_type(self.sym)
    }

    pub fn is_same(&self, other: &Self) -> bool {
        self.sym == other.sym && self.prefix == other.prefix
    }

    /// Of two with one name, the inner one counts, or else the one with the stronger binding.
    pub fn hides(&self, other: &Self) -> bool {
        self.name.is_some()
            && self.name == other.name
            && (self.depth, self.precedence) > (other.depth, other.precedence)
    }

    pub fn describe(&self) -> String {
        let kind = if self.sym.is_module() {
            "object"
        } else if self.sym.is_stable() {
            "value"
        } else {
            "method"
        };
        let name = self.sym.name().decode();
        match self.sym.owner() {
            owner if owner.is_module_class() => format!("{kind} {name} in object {}", owner.name().decode()),
            owner if owner.is_class() => format!("{kind} {name} in class {}", owner.name().decode()),
            _ => format!("{kind} {name}"),
        }
    }
}

thread_local! {
    static IMPLICIT_MEMBERS: RefCell<FxHashMap<Sym, Rc<[Sym]>>> = RefCell::default();
}

/// The implicit terms that a class declares or inherits.
fn implicit_members(class: Sym) -> Rc<[Sym]> {
    IMPLICIT_MEMBERS.with_borrow(|known| known.get(&class).cloned()).unwrap_or_else(|| {
        let members: Rc<[Sym]> =
            class.linearization().iter().flat_map(|class| class.decls()).filter(|sym| is_implicit(*sym)).collect();
        if class.linearization().iter().all(|class| class.has_parents()) {
            IMPLICIT_MEMBERS.with_borrow_mut(|known| known.insert(class, members.clone()));
        }
        members
    })
}

/// A definition binds more strongly than an import by name, and that more strongly than a wildcard.
fn precedence(frame: &Context, name: Name) -> u8 {
    match &frame.bindings {
        Bindings::Import(scope) => scope.selectors().iter().any(|it| it.visible_as == Some(name)).into(),
        _ => 2,
    }
}

fn is_implicit(sym: Sym) -> bool {
    sym.is(Flags::IMPLICIT) && sym.is_term()
}

/// Visits the implicit members of a value or a package, each with the prefix through which it is reached.
fn for_each_implicit(prefix: Type, visit: &mut dyn FnMut(Sym, Type)) {
    if let Some(package) = prefix.symbol().filter(|sym| sym.is_package()) {
        return universe()
            .package_objects(package)
            .iter()
            .for_each(|object| for_each_implicit(Type::this(object.module_class()), visit));
    }
    let mut classes = Default::default();
    prefix.refinements(&mut |_| {}, &mut classes);
    for class in classes.into_iter().filter(|class| class.is_class()) {
        implicit_members(class).iter().for_each(|&sym| visit(sym, prefix));
    }
}

impl Context {
    pub(super) fn implicits_in_scope(&self) -> Vec<Candidate> {
        let mut found = Vec::new();
        for frame in self.frames() {
            let mut add = |sym, prefix, name| {
                found.push(Candidate {
                    sym,
                    prefix,
                    name: Some(name),
                    depth: frame.depth,
                    precedence: precedence(frame, name),
                })
            };
            match &frame.bindings {
                Bindings::None => {}
                Bindings::Locals(scope) => {
                    scope.borrow().implicits().iter().for_each(|&sym| add(sym, Type::none(), sym.name()))
                }
                Bindings::Members { of, .. } => {
                    for_each_implicit(Type::this(*of), &mut |sym, prefix| add(sym, prefix, sym.name()))
                }
                Bindings::Import(scope) => {
                    let Some(Ok(qualifier)) = frame.import_qualifier(scope) else { continue };
                    for_each_implicit(qualifier.ty, &mut |sym, prefix| {
                        let listed = scope.selectors().iter().find(|selector| selector.name == sym.name());
                        if let Some(name) = listed
                            .map_or(frame.imports_unlisted(scope, sym, prefix).then(|| sym.name()), |selector| {
                                selector.visible_as
                            })
                        {
                            add(sym, prefix, name);
                        }
                    });
                }
            }
        }
        found
    }

    pub(super) fn implicits_of_type(&self, types: &[Type]) -> Vec<Candidate> {
        let mut found = Vec::new();
        for holder in holders_of(types) {
            for_each_implicit(holder, &mut |sym, prefix| {
                found.push(Candidate { sym, prefix, name: None, depth: 0, precedence: 0 })
            });
        }
        found
    }

    /// An implicit whose type must be inferred can be used only after its definition.
    pub(super) fn is_usable(&self, sym: Sym, here: Span) -> bool {
        let Some(defined) = sym.span() else { return true };
        let comes_later = || defined.file == here.file && defined.point >= here.start || self.owner.is_inside(sym);
        let is_untyped_yet = match sym.is_module() {
            true => target().typing.later_objects_are_unusable && sym.module_class().is_untouched(),
            false => sym.is(Flags::INFERRED) && sym.known_info().is_none(),
        } && comes_later();
        !is_untyped_yet && !self.could_loop_through(sym) && !sym.info().final_result().is_error()
    }

    /// The right side of a given sees neither that given nor the later ones beside it.
    fn could_loop_through(&self, candidate: Sym) -> bool {
        let start = |sym: Sym| sym.span().map(|span| span.point);
        let mut around = self.owner.owners().take_while(|owner| !owner.is_class() && !owner.is_package());
        around.any(|given| {
            given.is(Flags::GIVEN)
                && !given.is(Flags::PARAM)
                && given.owner() == candidate.owner()
                && start(given) <= start(candidate)
        })
    }

    /// Not shadowed, overridden or private.
    pub(super) fn is_visible(&self, candidate: &Candidate, span: Span) -> bool {
        let Candidate { sym, prefix, name, .. } = *candidate;
        match name {
            _ if target().typing.has_givens && prefix.is_none() => true,
            Some(_) if target().typing.has_givens => {
                self.can_access(sym, prefix, false) && prefix.members(sym.name()).contains(&sym)
            }
            Some(name) => self.lookup(name, Namespace::Terms, span).is_ok_and(|binding| binding.syms.contains(&sym)),
            None => self.can_access(sym, prefix, false) && prefix.members(sym.name()).contains(&sym),
        }
    }

    pub(super) fn refer_to(&self, candidate: &Candidate, span: Span) -> Result<Tree> {
        let qualifier = match candidate.name {
            _ if candidate.prefix.is_none() => None,
            Some(name) if !target().typing.has_givens => self.lookup(name, Namespace::Terms, span)?.qualifier,
            _ => {
                Some(Tree::path(candidate.prefix, span).ok_or_else(|| crate::compiler::typer::select::unstable(span))?)
            }
        };
        qualifier.map_or_else(
            || Ok(Tree::ident(candidate.sym, span)),
            |qualifier| self.member(qualifier, candidate.sym, span),
        )
    }

    /// Refers to a term that is a member of `prefix`, or that needs none.
    pub(in crate::compiler::typer) fn reference_through(&self, prefix: Type, sym: Sym, span: Span) -> Option<Tree> {
        if sym.is_static() || prefix.is_none() {
            Some(Tree::reference(sym, span))
        } else {
            Some(Tree::path(prefix, span)?.select(sym))
        }
    }
}

/// The objects whose implicit members are in the implicit scope of these types.
pub(super) fn holders_of(types: &[Type]) -> Vec<Type> {
    let mut parts = Parts::default();
    types.iter().for_each(|&ty| parts.visit(ty));
    parts.holders
}

/// Collects the objects that make up a type's implicit scope.
#[derive(Default)]
struct Parts {
    seen: FxHashSet<Type>,
    /// The top-level classes whose parents have been visited. Other arguments would bring only their own parts.
    expanded: FxHashSet<Sym>,
    holders: Vec<Type>,
}

impl Parts {
    fn visit(&mut self, ty: Type) {
        if !self.seen.insert(ty) || !crate::compiler::types::Work::spend(1) {
            return;
        }
        match ty.kind() {
            TypeKind::Ref { prefix, sym, args } => {
                args.iter().for_each(|&arg| self.visit(arg));
                if sym.is_class() {
                    self.visit_class(ty, prefix, sym);
                } else if sym.is(Flags::OPAQUE) && ty.dealias() != ty {
                    self.visit(ty.dealias());
                } else {
                    if sym.is(Flags::OPAQUE)
                        && let Some(companion) = prefix.member(sym.name()).filter(|term| term.is_module())
                    {
                        self.hold(Type::single(prefix, companion));
                    }
                    self.hold(prefix);
                    self.visit(prefix);
                    self.visit(if sym.is_abstract_type() {
                        ty.upper_bound()
                    } else {
                        prefix.member_type(sym).applied_to(args)
                    });
                }
            }
            TypeKind::This(package) if package.is_package() => {}
            TypeKind::Var { var, args } => match var.solution() {
                Some(_) => self.visit(ty.solved()),
                None => [&var.bounds(Side::Lower), &var.bounds(Side::Upper), args]
                    .concat()
                    .into_iter()
                    .for_each(|part| self.visit(part)),
            },
            TypeKind::This(_) | TypeKind::Single { .. } | TypeKind::Constant(_) => self.visit(ty.underlying()),
            TypeKind::Union(left, right) => [left, right].into_iter().for_each(|side| self.visit(side)),
            TypeKind::Refined { parents, .. } => parents.iter().for_each(|&parent| self.visit(parent)),
            TypeKind::Existential { body: inner, .. }
            | TypeKind::Poly { result: inner, .. }
            | TypeKind::ByName(inner) => self.visit(inner),
            _ => {}
        }
    }

    fn visit_class(&mut self, ty: Type, prefix: Type, class: Sym) {
        if class.is_top_level() && !self.expanded.insert(class) {
            return;
        }
        if let Some(module) =
            class.module().or_else(|| class.companion_module()).filter(|module| !module.is(Flags::JAVA))
        {
            self.hold(Type::single(prefix, module));
        }
        if class.is_top_level() {
            class
                .owner()
                .owners()
                .filter(|package| !package.is_root() && !target().typing.has_givens)
                .for_each(|package| self.hold(Type::this(package)));
        } else if !class.is(Flags::JAVA) {
            self.hold(prefix);
            self.visit(prefix);
        }
        let instance = if ty.type_params().is_empty() { ty } else { class.own_type() };
        class.parents().iter().for_each(|parent| self.visit(parent.seen_from(instance, class)));
    }

    fn hold(&mut self, holder: Type) {
        if holder.is_singleton() && !self.holders.contains(&holder) {
            self.holders.push(holder);
        }
    }
}
