//! An `inline` method that can see into an opaque type is expanded where that type is opaque. scalac lets the body see
//! by way of locals that hold the object which defines the type, and those locals reach the class file.
//!
//! before: `object Units { opaque type Metres = Double; inline def raw(m: Metres): Double = m }; Units.raw(m)`
//! after:  `{ val $proxy1 = Units; val m$proxy1 = m; m$proxy1 }`

use rustc_hash::FxHashMap;

use super::arguments::Bindings;
use crate::compiler::Span;
use crate::compiler::diagnostic::{Diagnostic, Result};
use crate::compiler::lower::declare;
use crate::compiler::name::FreshNames;
use crate::compiler::symbols::{Flags, Sym, SymKind, universe};
use crate::compiler::tree::{DefDef, Tree, TreeKind};
use crate::compiler::types::Type;

/// For each local that holds an argument, the object and the proxies that its type would name in scalac.
pub type Mentions = FxHashMap<Sym, Vec<Sym>>;

/// The proxies of one expansion.
pub struct Proxies {
    /// The object with the opaque types.
    object: Sym,
    owner: Sym,
    span: Span,
    /// The object or an earlier proxy, and the local that holds it.
    held: Vec<(Sym, Sym)>,
    /// The local that stands for the object's `this`, and whether a type needs it.
    this: Option<(Tree, bool)>,
    has_arguments: bool,
}

impl Proxies {
    pub fn new(method: Sym, owner: Sym, span: Span) -> Result<Option<Self>> {
        let has_opaque_type =
            |class: &Sym| class.is_class() && class.decls().iter().any(|member| member.is(Flags::OPAQUE));
        match method.owners().filter(has_opaque_type).collect::<Vec<_>>()[..] {
            [] => Ok(None),
            [class] if let Some(object) = class.module().filter(|object| object.is_static()) => {
                Ok(Some(Self { object, owner, span, held: Vec::new(), this: None, has_arguments: false }))
            }
            _ => Err(refusal(span)),
        }
    }

    /// `None` if the argument is passed as usual. Otherwise it needs a local, whose type names these.
    pub fn argument(&mut self, arg: &Tree, known: &Mentions, fresh: &mut FreshNames) -> Result<Option<Vec<Sym>>> {
        let direct = |ty: Type| Vec::from_iter(self.is_named_in(ty).then_some(self.object));
        let (named, still_named) = match *arg.kind {
            _ if self.owner.is_inside(self.object.module_class()) => return Ok(None),
            TreeKind::Ident(local) if let Some(named) = known.get(&local) => (named.clone(), Vec::new()),
            _ if is_reference(arg) => (direct(without_alias(arg.ty.widen())), Vec::new()),
            _ if is_seen_through(arg) => return Ok(Some(Vec::new())),
            _ => (direct(without_alias(arg.ty.widen())), direct(arg.ty.widen().simplified())),
        };
        if named.is_empty() {
            return Ok(None);
        }
        if matches!(*arg.kind, TreeKind::If(..) | TreeKind::Match(_) | TreeKind::Try { .. })
            && arg.any(&mut |part| is_seen_through(part))
        {
            return Err(refusal(arg.span));
        }
        self.has_arguments = true;
        Ok(Some(still_named.into_iter().chain(named.into_iter().map(|it| self.proxy(it, fresh))).collect()))
    }

    fn proxy(&mut self, original: Sym, fresh: &mut FreshNames) -> Sym {
        self.held.iter().find(|(held, _)| *held == original).map(|&(_, proxy)| proxy).unwrap_or_else(|| {
            let proxy = self.local(fresh.next("$proxy").as_str());
            self.held.push((original, proxy));
            proxy
        })
    }

    fn local(&self, name: &str) -> Sym {
        declare::value(name, self.owner, Flags::empty(), self.object.info()).at(self.span)
    }

    /// Puts a local in the place of the object's `this`. `is_nested` says that another expansion has had proxies.
    pub fn bind_this(
        &mut self,
        DefDef { sym: method, body, .. }: &DefDef,
        is_nested: bool,
        bindings: &mut Bindings,
        fresh: &mut FreshNames,
    ) -> Result<()> {
        let class = self.object.module_class();
        let is_in_result = method.span().is_some() && self.is_named_in(method.info().final_result());
        let is_in_type =
            is_in_result || body.any(&mut |tree| written_types(tree).into_iter().any(|ty| self.is_named_in(ty)));
        let uses_this = |of: Sym| body.any(&mut |tree| matches!(*tree.kind, TreeKind::This(used) if used == of));
        if self.owner.is_inside(class) && method.owner() == class
            || !is_in_type && !uses_this(class) && !uses_this(method.owner())
        {
            return Ok(());
        }
        if is_nested || method.owner() != class && (uses_this(method.owner()) || !method.owner().is_static_owner()) {
            return Err(refusal(self.span));
        }
        let local = self.local(&format!("{}$_this", class.name()));
        let held = if self.owner.is_inside(class) && !self.object.is_package_object() {
            self.object
        } else {
            self.proxy(self.object, fresh)
        };
        let value = Tree::reference(held, self.span);
        bindings.substitute(class, Tree::ident(local, self.span));
        self.this = Some((Tree::val_def(local, value, self.span), is_in_type));
        Ok(())
    }

    /// The definitions that the expansion has a use for.
    pub fn definitions(self, expansion: &Tree) -> Vec<Tree> {
        let is_used = |(local, is_in_type): &(Tree, bool)| {
            *is_in_type || expansion.any(&mut |tree| tree.symbol() == local.defined())
        };
        let this = self.this.filter(is_used).map(|(local, _)| local);
        let held = self.held.into_iter().filter(|_| self.has_arguments || this.is_some());
        let mut all: Vec<_> =
            held.map(|(value, proxy)| Tree::val_def(proxy, Tree::reference(value, self.span), self.span)).collect();
        all.extend(this);
        all
    }

    /// Aliases are not followed.
    fn is_named_in(&self, ty: Type) -> bool {
        let mut found = ty == Type::this(self.object.module_class());
        if !ty.is_singleton() {
            ty.for_each_place(&mut |part, _| found = found || self.is_named_in(part));
        }
        found
    }
}

/// Such a tree's type names the member, whether or not that is stable.
fn is_reference(arg: &Tree) -> bool {
    matches!(*arg.kind, TreeKind::Ident(_)) || matches!(&*arg.kind, TreeKind::Select(owner, _) if owner.is_path())
}

/// Expands the aliases at the top, as they look from outside every object.
fn without_alias(ty: Type) -> Type {
    let outer = universe().viewpoint.replace(Some(universe().root));
    let plain = ty.dealias();
    universe().viewpoint.set(outer);
    plain
}

/// An expansion whose opaque type has the underlying one as its lower bound, like a named tuple, has just that one.
fn is_seen_through(arg: &Tree) -> bool {
    let TreeKind::Block(statements, result) = &*arg.kind else { return false };
    let has_this = statements.iter().filter_map(Tree::defined).any(|local| local.name().ends_with("$_this"));
    has_this
        && !without_alias(result.ty).bounds_of().0.is_nothing()
        && without_alias(result.ty).class_bound() != without_alias(result.ty)
        || is_seen_through(result)
}

fn written_types(tree: &Tree) -> Vec<Type> {
    match &*tree.kind {
        TreeKind::Typed(_) | TreeKind::New => vec![tree.ty],
        TreeKind::TypeApply(_, types) => types.clone(),
        _ => tree.binders().into_iter().filter(|sym| sym.kind() != SymKind::Anonymous).map(Sym::info).collect(),
    }
}

fn refusal(span: Span) -> Diagnostic {
    Diagnostic::unsupported(span, "this kind of `inline` method that can see into an opaque type")
}
