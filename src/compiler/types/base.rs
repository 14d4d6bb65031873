//! The classes that a type inherits, and with which arguments (specification, section 3.4).

use std::borrow::Cow;
use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::{Type, TypeKind, Types, Variance, Work, bounds, copy_symbols};
use crate::compiler::symbols::{Sym, target};

thread_local! {
    /// For a class and one of its ancestors, that ancestor in terms of the class's own parameters.
    static ANCESTORS: RefCell<FxHashMap<(Sym, Sym), Type>> = RefCell::default();
}

impl Type {
    /// One step toward a class or a compound type: off a singleton, an alias, a `forSome` or an abstract type.
    fn toward_classes(self) -> Option<Type> {
        let next = match self.kind() {
            TypeKind::Ref { sym, .. } if sym.is_class() => return None,
            TypeKind::Ref { sym, .. } if sym.is_abstract_type() && self.dealias() == self => self.upper_bound(),
            TypeKind::Ref { sym, args: [], .. } if !sym.type_params().is_empty() => sym.info().result(),
            TypeKind::Bounds { upper, .. } | TypeKind::Wildcard { upper, .. } => upper,
            TypeKind::Existential { body, .. } => body,
            TypeKind::Poly { result, .. } => result,
            TypeKind::Union(..) => bounds::join(&self.alternatives()),
            TypeKind::ByName(_) | TypeKind::Repeated(_) => self.value_type(),
            TypeKind::Var { var, .. } if var.solution().is_none() => var.origin().info().upper_bound(),
            _ if self.is_singleton() => self.underlying(),
            _ => self.dealias(),
        };
        (next != self).then_some(next)
    }

    /// The class type or compound type whose members this type has.
    pub fn class_bound(self) -> Type {
        match self.toward_classes() {
            Some(next) => Work::deeper(|| next.class_bound()).unwrap_or_else(Type::error),
            None => self,
        }
    }

    /// In linearization order.
    pub fn base_classes(self) -> Cow<'static, [Sym]> {
        match self.class_bound().kind() {
            TypeKind::Ref { sym, .. } if sym.is_class() => Cow::Borrowed(sym.linearization()),
            TypeKind::Refined { parents, .. } => {
                Cow::Owned(Work::deeper(|| Self::linearize(parents)).unwrap_or_default())
            }
            _ => Cow::Borrowed(&[]),
        }
    }

    /// The ancestors of whatever has these parents.
    pub fn linearize(parents: &[Type]) -> Vec<Sym> {
        let mut classes = Vec::new();
        for parent in parents {
            for &ancestor in parent.base_classes().iter().rev() {
                if !classes.contains(&ancestor) {
                    classes.push(ancestor);
                }
            }
        }
        classes.reverse();
        classes
    }

    pub fn derives_from(self, class: Sym) -> bool {
        self.base_classes().contains(&class)
    }

    /// This type as an instance of `class`: for `List[Int]` and `Seq`, it is `Seq[Int]`.
    pub fn base_type(self, class: Sym) -> Option<Type> {
        let bound = self.class_bound();
        match bound.kind() {
            TypeKind::Ref { sym, .. } if sym == class => Some(bound),
            TypeKind::Ref { prefix, sym, args } if sym.is_class() => {
                let ancestor = ancestor(sym, class)?;
                let ancestor = if sym.is_static() { ancestor } else { ancestor.seen_from(prefix, sym.owner()) };
                Some(ancestor.substitute(sym.type_params(), args))
            }
            TypeKind::Refined { parents, .. } => Work::deeper(|| common_base_type(parents, class))?,
            _ => None,
        }
    }
}

fn ancestor(class: Sym, ancestor: Sym) -> Option<Type> {
    if !class.is_subclass_of(ancestor) {
        return None;
    }
    if ancestor.is_static() && ancestor.type_params().is_empty() {
        return Some(ancestor.type_constructor());
    }
    ANCESTORS.with_borrow(|known| known.get(&(class, ancestor)).copied()).or_else(|| {
        let found = Work::deeper(|| common_base_type(class.parents(), ancestor))??;
        ANCESTORS.with_borrow_mut(|known| known.insert((class, ancestor), found));
        Some(found)
    })
}

/// A class may be inherited along several paths. The most specific instance counts.
fn common_base_type(parents: &[Type], class: Sym) -> Option<Type> {
    let instances = parents.iter().filter_map(|parent| parent.base_type(class));
    instances.reduce(|best, next| match () {
        () if best == next || best.has_variables() || next.has_variables() => best,
        () if best.conforms_to(next) => merged_into(best, next),
        () if next.conforms_to(best) => merged_into(next, best),
        () => {
            bounds::merge_instances(&[best, next], Variance::Contravariant, 2).map_or(best, |it| merged_into(it, best))
        }
    })
}

/// Where two instances differ in a type constructor, scalac writes it as a type lambda, which shows in signatures.
fn merged_into(kept: Type, other: Type) -> Type {
    let TypeKind::Ref { prefix, sym, args } = kept.kind() else { return kept };
    if !target().codegen.signatures.prefer_wildcards || args.len() != other.args().len() {
        return kept;
    }
    let merged = |(&arg, &other): (&Type, &Type)| match arg.kind() {
        TypeKind::Ref { .. } if arg != other && !arg.type_params().is_empty() => {
            let params = copy_symbols(arg.type_params());
            Type::poly(&params, arg.applied_to(&Type::references(&params)))
        }
        _ => arg,
    };
    Type::reference(prefix, sym, &args.iter().zip(other.args()).map(merged).collect::<Types>())
}
