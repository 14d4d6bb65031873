//! Moves the local definitions, and passes what they captured at every call.

use super::captures::{Captures, enclosure_of_member};
use super::is_liftable;
use super::proxies::{self, Proxies, add_captures};
use crate::compiler::Span;
use crate::compiler::diagnostic::{Diagnostic, Result};
use crate::compiler::lower::constructors::is_constructor_call;
use crate::compiler::lower::{erased, erasure, outer};
use crate::compiler::symbols::{Flags, Sym};
use crate::compiler::tree::{DefDef, Tree, TreeKind};

pub(super) fn top_level_class(class: &mut Tree, captures: &Captures, proxies: &Proxies) -> Result<()> {
    let Some(sym) = class.defined() else { return Ok(()) };
    let place = Place { class: sym, enclosure: sym, outer_param: None };
    Lifter { captures, proxies, lifted: Vec::new(), under_construction: Vec::new() }.visit(class, place)
}

struct Lifter<'a> {
    captures: &'a Captures,
    proxies: &'a Proxies,
    /// What has been taken out of the present class's blocks.
    lifted: Vec<Tree>,
    /// The classes whose `super(…)` or `this(…)` call we are in, and whose `this` is therefore unusable.
    under_construction: Vec<Sym>,
}

#[derive(Clone, Copy)]
struct Place {
    class: Sym,
    enclosure: Sym,
    outer_param: Option<Sym>,
}

impl Lifter<'_> {
    fn visit(&mut self, tree: &mut Tree, place: Place) -> Result<()> {
        let span = tree.span;
        match &mut *tree.kind {
            TreeKind::ClassDef(class, members) => self.class(*class, members, span)?,
            TreeKind::DefDef(method) => self.method(method, place)?,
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
        let of_outer_class = std::mem::take(&mut self.lifted);
        for member in members.iter_mut() {
            self.visit(member, Place { class, enclosure: enclosure_of_member(class, member), outer_param: None })?;
        }
        members.extend(self.proxies_of(class).flat_map(|proxy| proxies::definitions(proxy, span)));
        members.append(&mut std::mem::replace(&mut self.lifted, of_outer_class));
        Ok(())
    }

    fn method(&mut self, method: &mut DefDef, place: Place) -> Result<()> {
        let Some(params) = method.params.first_mut() else { return Ok(()) };
        let outer_param = params.first().copied().filter(|param| param.name() == "$outer");
        add_captures(method.sym, params, self.proxies_of(method.sym));
        self.visit(&mut method.body, Place { enclosure: method.sym, outer_param, ..place })
    }

    fn block(&mut self, statements: &mut Vec<Tree>, result: &mut Tree, place: Place) -> Result<()> {
        for statement in statements.iter_mut() {
            self.visit(statement, place)?;
            if is_liftable(statement) {
                self.lift(statement.take(), place.class);
            }
        }
        statements.retain(|statement| !statement.is_empty());
        // A lazy val may be used above its definition, so its holder must exist from the start.
        statements.sort_by_key(|statement| !statement.defined().is_some_and(|local| local.is(Flags::LAZY)));
        self.visit(result, place)
    }

    /// A class keeps its owner, which tells that it was local and in which method.
    fn lift(&mut self, definition: Tree, class: Sym) {
        if let TreeKind::DefDef(DefDef { sym, .. }) = *definition.kind {
            sym.set_erased(sym.erased());
            sym.set_owner(class);
            sym.add_flags(Flags::LIFTED | Flags::FINAL);
            if !self.captures.called_from_inner_class.contains(&sym) {
                sym.add_flags(Flags::PRIVATE | Flags::THIS_ONLY);
            }
            class.enter(sym);
        }
        self.lifted.push(definition);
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
    fn reference(&self, sym: Sym, place: Place, span: Span) -> Result<Tree> {
        if sym.erased().is_method() {
            return self.member(sym, place, span);
        }
        let outward = std::iter::successors(Some(place.enclosure), |&enclosure| self.captures.around(enclosure));
        let mut on_the_way = outward.take_while(|&enclosure| Some(enclosure) != self.captures.home(sym));
        match on_the_way.find_map(|enclosure| self.proxies.get(enclosure, sym)) {
            Some(getter) if getter.is_method() => Ok(erased::apply(self.member(getter, place, span)?, Vec::new())),
            Some(field) if !field.is_local() => self.member(field, place, span),
            proxy => Ok(erased::ident(proxy.unwrap_or(sym), span)),
        }
    }

    fn member(&self, member: Sym, place: Place, span: Span) -> Result<Tree> {
        let class = member.owner().enclosing_class().unwrap_or(place.class);
        if class == place.class {
            return Ok(erased::select(erased::this(class, span), member));
        }
        member.remove_flags(Flags::PRIVATE | Flags::THIS_ONLY);
        let instance = match class {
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

fn premature_access(class: Sym, span: Span) -> Diagnostic {
    let message = format!("this needs the instance of `{}`, which is not constructed yet", class.name().decode());
    Diagnostic::error("premature-access", span, message)
}
