//! What a simple name refers to (specification, chapter 2).

use super::context::{Bindings, Context, ImportScope};
use crate::compiler::diagnostic::Result;
use crate::compiler::name::Name;
use crate::compiler::symbols::{Flags, Sym, Syms, target};
use crate::compiler::syntax::ast::{self, Selector, TypeExprKind};
use crate::compiler::tree::{Import, Tree, TreeKind};
use crate::compiler::types::{Type, TypeVar, probe};
use crate::compiler::{Diagnostic, Span};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Namespace {
    Terms,
    Types,
    /// Terms other than methods, so that `x :: xs` is a pattern even in a class with a method `::`.
    Extractors,
}

pub(super) struct Binding {
    /// What the symbols are members of, unless they are local.
    pub qualifier: Option<Tree>,
    /// Empty when the name is an alias of the qualifier, as in `self =>`.
    pub syms: Syms,
    /// That of the scope in which it was found.
    pub depth: u32,
}

struct Imported {
    binding: Binding,
    depth: u32,
    is_explicit: bool,
}

impl Namespace {
    fn admits(self, sym: Sym) -> bool {
        match self {
            Self::Terms => sym.is_term(),
            Self::Types => sym.is_type(),
            Self::Extractors => sym.is_term() && (!sym.is_method() || sym.is(Flags::STABLE)),
        }
    }
}

impl Binding {
    pub fn prefix(&self) -> Type {
        self.qualifier.as_ref().map_or_else(Type::none, |qualifier| qualifier.ty)
    }

    /// Two ways to reach one thing do not clash.
    fn agrees_with(&self, other: &Self) -> bool {
        let meaning = |binding: &Self| {
            let sym = *binding.syms.first()?;
            Some(if sym.is_type() {
                Type::reference(binding.prefix(), sym, &[])
            } else {
                Type::single(binding.prefix(), sym)
            })
        };
        meaning(self).zip(meaning(other)).is_some_and(|(ours, theirs)| ours.is_same(theirs))
    }
}

impl Context {
    pub(super) fn lookup(&self, name: Name, namespace: Namespace, span: Span) -> Result<Binding> {
        let defined =
            self.frames().find_map(|frame| Some((self.defined_in(frame, name, namespace, span)?, frame.depth)));
        let floor = defined.as_ref().map_or(0, |(_, depth)| *depth);
        let imported = self.imported(name, namespace, floor, span)?;
        match (defined, imported) {
            (Some((definition, _)), None) => Ok(definition),
            (None, Some(import)) => Ok(import),
            (Some((definition, _)), Some(import))
                if self.is_from_another_file(&definition, span) || definition.agrees_with(&import) =>
            {
                Ok(import)
            }
            (Some(_), Some(_)) => {
                Err(ambiguous(name, "it is defined in an outer scope and imported in an inner one", span))
            }
            (None, None) => Err(self.not_found(name, namespace, span)),
        }
    }

    fn defined_in(&self, frame: &Context, name: Name, namespace: Namespace, span: Span) -> Option<Binding> {
        let (qualifier, syms) = match frame.bindings {
            Bindings::Locals(ref scope) => {
                (None, scope.borrow().named(name).iter().copied().filter(|&sym| namespace.admits(sym)).collect())
            }
            Bindings::Members { of, alias } if alias == Some(name) && namespace != Namespace::Types => {
                return Some(Binding { qualifier: Some(Tree::this(of, span)), syms: Syms::new(), depth: frame.depth });
            }
            Bindings::Members { of, .. } => {
                let mut members = self.visible_members(Type::this(of), name, namespace);
                if target().syntax.top_level_definitions && of.module().is_some_and(Sym::is_package_object) {
                    members.retain(|member| member.owner().builtin().is_none());
                }
                (Some(of), members)
            }
            Bindings::None | Bindings::Import(_) => return None,
        };
        let refer = |of: Sym| if of.is_package() { Tree::ident(of, span) } else { Tree::this(of, span) };
        (!syms.is_empty()).then(|| Binding { qualifier: qualifier.map(refer), syms, depth: frame.depth })
    }

    fn visible_members(&self, prefix: Type, name: Name, namespace: Namespace) -> Syms {
        prefix.members_where(name, namespace == Namespace::Types, &|sym| {
            namespace.admits(sym) && self.can_access(sym, prefix, false)
        })
    }

    fn is_from_another_file(&self, binding: &Binding, here: Span) -> bool {
        let is_in_package = binding.prefix().symbol().is_some_and(Sym::is_package);
        is_in_package && binding.syms.iter().all(|sym| !self.is_defined_in_file(*sym, here))
    }

    /// An earlier job's symbols have spans too, but they are not among this job's classes.
    fn is_defined_in_file(&self, sym: Sym, here: Span) -> bool {
        let top = if sym.is_top_level() { sym.module_class() } else { sym.owner() };
        sym.span().is_some_and(|span| span.file == here.file) && self.shared.classes.borrow().contains_key(&top)
    }

    /// The innermost import deeper than `floor` wins, unless another of equal or higher precedence disagrees.
    fn imported(&self, name: Name, namespace: Namespace, floor: u32, span: Span) -> Result<Option<Binding>> {
        let mut best: Option<Imported> = None;
        // Outside any class, an import from `Predef` takes the place of the one that every file has.
        let mut own_predef: Option<&ImportScope> = None;
        for frame in self.frames().take_while(|frame| frame.depth > floor) {
            let Bindings::Import(scope) = &frame.bindings else { continue };
            let is_predef = scope.syntax.is_none()
                && scope.qualifier.get().is_some_and(|it| it.as_ref().is_ok_and(|it| it.calls("Predef")));
            if let Some(own) = own_predef.filter(|_| is_predef) {
                if !own.has_wildcard()
                    && best.is_none()
                    && self
                        .imported_by(frame, scope, name, namespace, false, span)
                        .is_some_and(|_| self.owner.is(Flags::INFERRED))
                {
                    // Whether scalac has seen the import by then depends on who asks for this type first.
                    return Err(Diagnostic::unsupported(
                        span,
                        "inferring a type from what an import of `Predef` hides",
                    ));
                }
                continue;
            }
            own_predef = own_predef.or((frame.owner.is_package() && scope.is_from_predef()).then_some(scope));
            let wants_explicit = best.as_ref().is_some_and(|best| frame.depth < best.depth || best.is_explicit);
            let Some(found) = self.imported_by(frame, scope, name, namespace, wants_explicit, span) else { continue };
            match &best {
                Some(best) if best.is_explicit && found.depth < best.depth => break,
                Some(best) if best.binding.agrees_with(&found.binding) => {}
                Some(best) if found.depth < best.depth || found.is_explicit == best.is_explicit => {
                    return Err(ambiguous(name, "it is imported twice", span));
                }
                _ => best = Some(found),
            }
        }
        Ok(best.map(|best| best.binding))
    }

    /// All that the imports of one scope, the innermost to have any, bring in under this name.
    pub(super) fn imported_together(&self, name: Name, span: Span) -> Vec<Binding> {
        let found = self.frames().filter_map(|frame| match &frame.bindings {
            Bindings::Import(scope) => self.imported_by(frame, scope, name, Namespace::Terms, false, span),
            _ => None,
        });
        let mut bindings: Vec<Binding> = Vec::new();
        for Imported { binding, .. } in found {
            if bindings.iter().all(|inner| inner.depth == binding.depth && !inner.agrees_with(&binding)) {
                bindings.push(binding);
            }
        }
        bindings
    }

    fn imported_by(
        &self,
        frame: &Context,
        scope: &ImportScope,
        name: Name,
        namespace: Namespace,
        wants_explicit: bool,
        span: Span,
    ) -> Option<Imported> {
        let renamed = scope
            .selectors()
            .iter()
            .filter(|selector| selector.visible_as == Some(name))
            .map(|selector| (selector.name, true));
        let wildcard = (!wants_explicit && scope.passes_unlisted(name)).then_some((name, false));
        renamed.chain(wildcard).find_map(|(original, is_explicit)| {
            if !is_explicit && scope.qualifier.get().is_none() && scope.is_resolving.get() {
                self.report_cycle_of_value(scope);
            }
            let qualifier = frame.import_qualifier(scope)?.as_ref().ok()?;
            let mut syms = self.visible_members(qualifier.ty, original, namespace);
            syms.retain(|sym| is_explicit || frame.imports_unlisted(scope, *sym, qualifier.ty));
            let binding = || Binding {
                qualifier: Some(qualifier.shortest_path().copied_to(span)),
                syms: syms.clone(),
                depth: frame.depth,
            };
            (!syms.is_empty()).then(|| Imported { binding: binding(), depth: frame.depth, is_explicit })
        })
    }

    /// `*` leaves givens out, and `given` takes only them and other implicits.
    pub(super) fn imports_unlisted(&self, scope: &ImportScope, member: Sym, prefix: Type) -> bool {
        let givens =
            scope.syntax.as_ref().and_then(|import| import.kind.givens.as_ref()).filter(|_| member.is(Flags::IMPLICIT));
        let is_asked_for = |written| {
            let wanted = self.outer.as_ref().and_then(|outer| outer.proper_type(written).ok());
            let signature = prefix.member_type(member);
            wanted.is_some_and(|wanted| {
                probe(|| {
                    signature
                        .final_result()
                        .substitute(signature.type_params(), &TypeVar::open_for(signature.type_params()))
                        .conforms_to(wanted)
                })
            })
        };
        let is_left_out =
            || scope.syntax.is_none() && member.name() == "any2stringadd" && !target().typing.adds_strings_to_anything;
        scope.has_wildcard()
            && !is_left_out()
            && (!member.is(Flags::GIVEN) || member.is_type() || scope.syntax.is_none())
            || givens.is_some_and(|types| types.is_empty() || types.iter().any(is_asked_for))
    }

    /// `None` while the qualifier is itself being resolved.
    pub(super) fn import_qualifier<'s>(&self, scope: &'s ImportScope) -> Option<&'s Result<Tree>> {
        if let (None, Some(import), Some(outer)) = (scope.qualifier.get(), &scope.syntax, &self.outer) {
            if scope.is_resolving.replace(true) {
                return None;
            }
            let qualifier = outer.path(&import.kind.qualifier);
            scope.qualifier.get_or_init(|| qualifier);
        }
        scope.qualifier.get()
    }

    /// Checks the import that this context was made for.
    pub(super) fn define_import(&self, span: Span) -> Result<Tree> {
        let Bindings::Import(scope) = &self.bindings else { unreachable!("an import has a context of its own") };
        let qualifier = self.import_qualifier(scope).expect("nothing else is resolving it").clone()?;
        for Selector { name, span, .. } in scope.selectors() {
            if qualifier.ty.member(*name).or_else(|| qualifier.ty.type_member(*name)).is_none() {
                return Err(self.not_a_member(qualifier.ty, *name, *span));
            }
        }
        if target().typing.imports_can_be_cyclic
            && scope.has_wildcard()
            && qualifier.any(&mut |part| self.has_parent_behind_import(part))
        {
            return Err(cyclic_import(span));
        }
        let import = Import { qualifier, selectors: scope.selectors().to_vec(), has_wildcard: scope.has_wildcard() };
        Ok(Tree::new(TreeKind::Import(import), Type::none(), span))
    }

    /// The import waits for the type of a value, and the name being looked up stands in that value.
    fn report_cycle_of_value(&self, scope: &ImportScope) {
        let is_value =
            self.owner.is_term() && (self.owner.is_stable() && !self.owner.is_package()) && self.owner.is_completing();
        if let Some(import) = scope.syntax.as_ref().filter(|_| target().typing.imports_can_be_cyclic && is_value) {
            self.shared.report(cyclic_import(import.span));
        }
    }

    /// Whether `object` is defined after this import, with a parent whose name the import might provide.
    fn has_parent_behind_import(&self, object: &Tree) -> bool {
        let Some(plan) = object.symbol().and_then(|sym| self.plan_of(sym.module_class())) else { return false };
        let is_behind = |parent: &ast::Construction| {
            let head = if let TypeExprKind::Apply(head, _) = &*parent.class.kind { head } else { &parent.class };
            let (name, namespace) = match &*head.kind {
                TypeExprKind::Ident { name, .. } => (*name, Namespace::Types),
                TypeExprKind::Select(path, _) if let ast::ExprKind::Ident(name) = *path.kind => {
                    (name, Namespace::Terms)
                }
                _ => return false,
            };
            name != "_root_"
                && plan.outside.lookup(name, namespace, head.span).is_ok_and(|found| found.depth < self.depth)
        };
        plan.outside.frames().any(|frame| std::ptr::eq(&**frame, &**self))
            && plan.syntax.template.parents.iter().any(is_behind)
    }

    fn not_found(&self, name: Name, namespace: Namespace, span: Span) -> Diagnostic {
        for frame in self.frames() {
            if let Bindings::Import(scope) = &frame.bindings
                && let Some(Err(cause)) = scope.qualifier.get()
            {
                return cause.clone();
            }
        }
        let kind = if namespace == Namespace::Types { "type" } else { "value" };
        Diagnostic::error("not-found", span, format!("cannot find the {kind} `{}`", name.decode()))
    }
}

impl ImportScope {
    pub fn selectors(&self) -> &[Selector] {
        self.syntax.as_ref().map_or(&[], |import| &import.kind.selectors)
    }

    fn is_from_predef(&self) -> bool {
        let path = self.syntax.as_ref().map(|import| &*import.kind.qualifier.kind);
        matches!(path, Some(ast::ExprKind::Ident(name) | ast::ExprKind::Select(_, name)) if *name == "Predef")
    }

    pub fn has_wildcard(&self) -> bool {
        self.syntax.as_ref().is_none_or(|import| import.kind.has_wildcard)
    }

    /// Whether the wildcard brings in a member of this name.
    pub fn passes_unlisted(&self, name: Name) -> bool {
        let has_givens = self.syntax.as_ref().is_some_and(|import| import.kind.givens.is_some());
        (self.has_wildcard() || has_givens) && self.selectors().iter().all(|selector| selector.name != name)
    }
}

impl Tree {
    /// A static object needs none of the values through which it was reached.
    fn shortest_path(&self) -> Tree {
        let is_indirect = || self.receiver().is_some_and(|it| it.symbol().is_some_and(Sym::is_getter));
        match self.symbol().filter(|it| it.is_module() && it.is_static() && is_indirect()) {
            Some(object) => Tree::reference(object, self.span),
            None => self.clone(),
        }
    }

    /// A copy of a path, for use in another place.
    pub(super) fn copied_to(&self, span: Span) -> Tree {
        let mut copy = self.clone();
        copy.rewrite(&mut |tree| tree.span = span);
        copy
    }
}

fn cyclic_import(span: Span) -> Diagnostic {
    Diagnostic::error("cyclic", span, "this import needs a signature that is itself looked up through it")
        .with_hint("move the import below the definition")
}

fn ambiguous(name: Name, reason: &str, span: Span) -> Diagnostic {
    Diagnostic::error("ambiguous-name", span, format!("the name `{}` is ambiguous: {reason}", name.decode()))
}
