//! Moves the local definitions, and passes what they captured at every call.

use rustc_hash::{FxHashMap, FxHashSet};

use super::captures::{Captures, enclosure_of_member};
use super::destinations::Destinations;
use super::proxies::{self, Proxies, add_captures};
use super::{follows_constructors, is_liftable};
use crate::compiler::Span;
use crate::compiler::diagnostic::{Diagnostic, Result};
use crate::compiler::lower::constructors::is_constructor_call;
use crate::compiler::lower::trait_init::primary_constructor;
use crate::compiler::lower::{erased, erasure, late_access, outer};
use crate::compiler::symbols::{Flags, Sym, SymKind};
use crate::compiler::tree::{DefDef, Tree, TreeKind};

pub(super) fn all(
    classes: &mut [Tree],
    captures: &Captures,
    proxies: &Proxies,
    destinations: &Destinations,
) -> Result<()> {
    let mut lifter = Lifter {
        captures,
        proxies,
        destinations,
        lifted: FxHashMap::default(),
        origins: Vec::new(),
        used_from_outside: FxHashSet::default(),
        under_construction: Vec::new(),
    };
    for tree in classes {
        if let TreeKind::ClassDef(class, members) = &mut *tree.kind {
            lifter.class(*class, members, tree.span)?;
        }
    }
    lifter.settle();
    Ok(())
}

struct Lifter<'a> {
    captures: &'a Captures,
    proxies: &'a Proxies,
    destinations: &'a Destinations,
    /// What has been taken out of blocks, by the class that will receive it.
    lifted: FxHashMap<Sym, Vec<Tree>>,
    /// Each lifted definition, with the owner that it had.
    origins: Vec<(Sym, Sym)>,
    /// The lifted methods and the proxies that another class uses.
    used_from_outside: FxHashSet<Sym>,
    /// The classes whose `super(…)` or `this(…)` call we are in, and whose `this` is therefore unusable.
    under_construction: Vec<Sym>,
}

#[derive(Clone, Copy)]
struct Place {
    /// Where the code ends up.
    class: Sym,
    enclosure: Sym,
    outer_param: Option<Sym>,
}

impl Lifter<'_> {
    fn visit(&mut self, tree: &mut Tree, place: Place) -> Result<()> {
        let span = tree.span;
        match &mut *tree.kind {
            TreeKind::ClassDef(class, members) => self.class(*class, members, span)?,
            TreeKind::DefDef(method) => self.method(method)?,
            TreeKind::Block(statements, result) => self.block(statements, result, place)?,
            TreeKind::Apply(..) => self.call(tree, place)?,
            TreeKind::Ident(sym) if self.captures.to_rename.contains(sym) => {
                *tree = self.reference(*sym, place, span)?
            }
            _ => tree.try_each_child_mut(&mut |child| self.visit(child, place))?,
        }
        Ok(())
    }

    fn class(&mut self, class: Sym, members: &mut Vec<Tree>, span: Span) -> Result<()> {
        for member in members.iter_mut() {
            self.visit(member, Place { class, enclosure: enclosure_of_member(class, member), outer_param: None })?;
        }
        let place = if follows_constructors() { members.len().min(1) } else { members.len() };
        members.splice(place..place, self.proxies_of(class).flat_map(|proxy| proxies::definitions(proxy, span)));
        members.extend(self.lifted.remove(&class).unwrap_or_default());
        Ok(())
    }

    fn method(&mut self, DefDef { sym, params, body }: &mut DefDef) -> Result<()> {
        let Some(params) = params.first_mut() else { return Ok(()) };
        let outer_param = params.first().copied().filter(|param| param.name() == "$outer");
        add_captures(*sym, params, self.proxies_of(*sym));
        self.visit(body, Place { class: self.holder(*sym), enclosure: *sym, outer_param })?;
        if let TreeKind::Block(statements, _) = &mut *body.kind
            && follows_constructors()
            && sym.is_primary_constructor()
        {
            statements.splice(0..0, self.proxy_stores(*sym, body.span));
        }
        Ok(())
    }

    /// Copies a constructor's proxies into those of its class.
    fn proxy_stores(&self, constructor: Sym, span: Span) -> impl Iterator<Item = Tree> {
        let class = constructor.owner();
        self.captures.of(class).filter_map(move |variable| {
            let field = erased::select(erased::this(class, span), self.proxies.get(class, variable)?);
            Some(field.assign(erased::ident(self.proxies.get(constructor, variable)?, span)))
        })
    }

    fn block(&mut self, statements: &mut Vec<Tree>, result: &mut Tree, place: Place) -> Result<()> {
        for statement in statements.iter_mut() {
            self.visit(statement, place)?;
            if is_liftable(statement) {
                self.lift(statement.take());
            }
        }
        statements.retain(|statement| !statement.is_empty());
        // A lazy val may be used above its definition, so its holder must exist from the start.
        statements.sort_by_key(|statement| !statement.defined().is_some_and(|local| local.is(Flags::LAZY)));
        self.visit(result, place)
    }

    fn lift(&mut self, definition: Tree) {
        let Some(sym) = definition.defined() else { return };
        self.origins.push((sym, sym.owner()));
        self.lifted.entry(self.holder(sym)).or_default().push(definition);
    }

    /// The class that will hold a definition.
    fn holder(&self, sym: Sym) -> Sym {
        self.destinations.class(sym).or_else(|| sym.owner().enclosing_class()).expect("all code is inside a class")
    }

    /// Changes owners last, since the paths to outer instances follow the old ones.
    fn settle(self) {
        let holders: Vec<_> = self.origins.iter().map(|&(sym, _)| (sym, self.holder(sym))).collect();
        for (sym, class) in holders {
            if !sym.is_class() {
                make_member(sym, class, self.destinations.is_static(sym));
            } else if sym.owner().enclosing_class() != Some(class) {
                // It is still local, but takes its binary name from its new class.
                sym.set_owner(Sym::new(SymKind::Anonymous, "<lifted>", class, Flags::empty()));
            }
        }
        if !follows_constructors() {
            return self.used_from_outside.iter().for_each(|it| it.remove_flags(Flags::PRIVATE | Flags::THIS_ONLY));
        }
        for &(method, origin) in self.origins.iter().filter(|(sym, _)| self.used_from_outside.contains(sym)) {
            let depth = origin.owners().take_while(|owner| !owner.is_class()).count();
            late_access::open(method, origin.enclosing_class().unwrap_or(origin), depth);
        }
    }

    fn call(&mut self, call: &mut Tree, place: Place) -> Result<()> {
        let depth = self.under_construction.len();
        self.under_construction.extend(is_constructor_call(call).then_some(place.class));
        call.try_each_child_mut(&mut |child| self.visit(child, place))?;
        let (callee, span) = (call.symbol(), call.span);
        if let (Some(callee), TreeKind::Apply(function, args)) = (callee, &mut *call.kind)
            && self.captures.variables.contains_key(&callee)
        {
            let captured = self.captures.of(callee).map(|variable| self.reference(variable, place, span));
            add_captures(callee, args, captured.collect::<Result<Vec<_>>>()?);
            function.ty = callee.erased();
        }
        self.under_construction.truncate(depth);
        Ok(())
    }

    /// How a local method or a captured variable is reached from `place`.
    fn reference(&mut self, sym: Sym, place: Place, span: Span) -> Result<Tree> {
        if sym.erased().is_method() {
            return self.member(sym, place, span);
        }
        // The initializers of a trait's values will move into `$init$`, which is passed all that the trait holds.
        let initializer = Some(place.enclosure).filter(|it| it.is_trait()).and_then(primary_constructor);
        if let Some(param) = initializer.and_then(|initializer| self.proxies.get(initializer, sym)) {
            return Ok(erased::ident(param, span));
        }
        let outward = std::iter::successors(Some(place.enclosure), |&enclosure| self.captures.around(enclosure));
        let mut on_the_way = outward.take_while(|&enclosure| Some(enclosure) != self.captures.home(sym));
        match on_the_way.find_map(|enclosure| self.proxies.get(enclosure, sym)) {
            Some(getter) if getter.is_method() => Ok(erased::apply(self.member(getter, place, span)?, Vec::new())),
            Some(field) if !field.is_local() => self.member(field, place, span),
            proxy => Ok(erased::ident(proxy.unwrap_or(sym), span)),
        }
    }

    fn member(&mut self, member: Sym, place: Place, span: Span) -> Result<Tree> {
        let class = self.holder(member);
        if class != place.class {
            self.used_from_outside.insert(member);
        }
        let instance = match class {
            _ if class == place.class || self.destinations.is_static(member) => Some(erased::this(class, span)),
            _ if self.under_construction.contains(&class) => None,
            _ if class.is_static_owner() => Some(erased::this(class, span)),
            _ => outer::path(place.class, place.outer_param, class, span)
                .map(|it| erasure::converted(it, class.type_constructor())),
        };
        Ok(erased::select(instance.ok_or_else(|| premature_access(class, span))?, member))
    }

    fn proxies_of(&self, enclosure: Sym) -> impl Iterator<Item = Sym> {
        self.captures.of(enclosure).filter_map(move |variable| self.proxies.get(enclosure, variable))
    }
}

fn make_member(method: Sym, class: Sym, is_static: bool) {
    let mut flags = Flags::LIFTED | Flags::PRIVATE | Flags::THIS_ONLY;
    flags.set(Flags::FINAL, !method.is(Flags::BRIDGE));
    flags.set(Flags::STATIC, is_static);
    method.set_erased(method.erased());
    method.set_owner(class);
    method.add_flags(flags);
    class.enter(method);
}

fn premature_access(class: Sym, span: Span) -> Diagnostic {
    let message = format!("this needs the instance of `{}`, which is not constructed yet", class.name().decode());
    Diagnostic::error("premature-access", span, message)
}
