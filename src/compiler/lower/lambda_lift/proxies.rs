//! Declares the proxies: parameters for a method, fields for a class, and abstract accessors for a trait.

use rustc_hash::FxHashMap;

use super::captures::{Captures, captures_by_method};
use super::follows_constructors;
use super::names::ProxyNames;
use crate::compiler::Span;
use crate::compiler::diagnostic::{Diagnostic, Result};
use crate::compiler::lower::erased;
use crate::compiler::lower::privacy::trait_setter_name;
use crate::compiler::lower::trait_init::is_initializer;
use crate::compiler::lower::uncurry::is_lambda_body;
use crate::compiler::name::Name;
use crate::compiler::symbols::{Flags, Sym};
use crate::compiler::tree::Tree;
use crate::compiler::types::{Param, Type};

/// By enclosure and captured variable.
pub(super) struct Proxies(FxHashMap<(Sym, Sym), Sym>);

impl Proxies {
    pub fn new(captures: &Captures, names: &ProxyNames) -> Result<Self> {
        let mut all = FxHashMap::default();
        for (&enclosure, variables) in &captures.variables {
            if captures_by_method(enclosure.owner()) && is_dispatched(enclosure) {
                let span = enclosure.span().unwrap_or_default();
                return Err(Diagnostic::unsupported(
                    span,
                    "overriding with, or of, a local trait's method that uses a local variable",
                ));
            }
            let declare = |&variable: &Sym| declare(enclosure, names[&(enclosure, variable)], variable.erased());
            let proxies: Vec<_> = variables.iter().map(declare).collect();
            if follows_constructors() {
                proxies.iter().zip(variables).for_each(|(proxy, &variable)| proxy.set_alias(variable));
            }
            if !enclosure.is_class() {
                widen_signature(enclosure, &proxies);
            }
            all.extend(variables.iter().map(|&variable| (enclosure, variable)).zip(proxies));
        }
        Ok(Self(all))
    }

    pub fn get(&self, enclosure: Sym, variable: Sym) -> Option<Sym> {
        self.0.get(&(enclosure, variable)).copied()
    }
}

/// In a lambda's body captures always go first, since `invokedynamic` binds the first parameters.
pub(super) fn add_captures<T>(method: Sym, list: &mut Vec<T>, captures: impl IntoIterator<Item = T>) {
    let place = if follows_constructors() || is_lambda_body(method) { 0 } else { list.len() };
    list.splice(place..place, captures);
}

/// The trees that a class needs for one of its proxies.
pub(super) fn definitions(proxy: Sym, span: Span) -> Vec<Tree> {
    match proxy.owner().term(trait_setter_name(proxy.owner(), proxy.name())) {
        Some(setter) => [proxy, setter].map(|accessor| erased::define(accessor, Tree::empty(), span)).into(),
        None => vec![Tree::val_def(proxy, Tree::empty(), span)],
    }
}

fn declare(enclosure: Sym, name: Name, ty: Type) -> Sym {
    let member = Flags::SYNTHETIC | Flags::PARAM_ACCESSOR;
    if enclosure.is_trait() {
        let flags = member | Flags::ACCESSOR | Flags::DEFERRED | Flags::NEEDS_FIELD;
        erased::method(enclosure, trait_setter_name(enclosure, name), flags, &[(Name::new("x$1"), ty)], Type::unit());
        erased::method(enclosure, name, flags | Flags::STABLE, &[], ty)
    } else if enclosure.is_class() {
        enclosure.enter(erased::value(name, enclosure, member | Flags::PRIVATE | Flags::THIS_ONLY, ty))
    } else {
        erased::value(name, enclosure, Flags::SYNTHETIC | Flags::PARAM, ty)
    }
}

/// Whether a method overrides another or is overridden, which more parameters would put an end to.
fn is_dispatched(method: Sym) -> bool {
    fn is_redefined(class: Sym, name: Name) -> bool {
        let redefines = |child: &Sym| {
            child
                .linearization()
                .iter()
                .take_while(|&&it| it != class)
                .flat_map(|it| it.decls_named(name))
                .any(|it| !it.is(Flags::MIXED_IN))
        };
        class.children().iter().any(|&child| redefines(&child) || is_redefined(child, name))
    }
    method.is_method()
        && !is_initializer(method)
        && (!method.overridden().is_empty() || is_redefined(method.owner(), method.name()))
}

fn widen_signature(method: Sym, proxies: &[Sym]) {
    let mut params = method.erased().params().to_vec();
    add_captures(method, &mut params, proxies.iter().map(|&sym| Param { sym, ty: sym.erased() }));
    method.set_erased(Type::method_with(&params, method.erased().result()));
}
