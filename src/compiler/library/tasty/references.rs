//! References to symbols, which TASTy gives by address within a file and by name across files.

use super::tree::tag;
use super::{Node, Tasty};
use crate::compiler::library::{declared, stand_in};
use crate::compiler::name::Name;
use crate::compiler::symbols::{Sym, builtins, universe};
use crate::compiler::types::{Type, TypeKind};

impl Tasty {
    /// A type that refers to a symbol, or the singleton type of a path.
    pub(super) fn reference(&'static self, node: Node, owner: Sym) -> Option<Type> {
        let (prefix, sym) = match node.tag {
            tag::TERM_PACKAGE | tag::TYPE_PACKAGE => (Type::none(), self.package_named(node.index())?),
            tag::TERM_DIRECT | tag::TYPE_DIRECT => {
                let sym = self.symbol_at(node.index())?;
                (sym.own_prefix(), sym)
            }
            tag::TERM_SYMBOL | tag::TYPE_SYMBOL => (self.ty(node.first()?, owner)?, self.symbol_at(node.index())?),
            _ => {
                let prefix = self.ty(node.first()?, owner)?;
                let space = node.parts().nth(1).map_or(Some(prefix), |space| self.ty(space, owner))?;
                (prefix, self.member(space, node)?)
            }
        };
        Some(if sym.is_type() { Type::reference(prefix, sym, &[]) } else { Type::single(prefix, sym) })
    }

    /// The class or package that a tree names.
    pub(super) fn container(&'static self, node: Node) -> Option<Sym> {
        match self.ty(node, self.package)?.kind() {
            TypeKind::This(sym) | TypeKind::Ref { sym, .. } | TypeKind::Single { sym, .. } => {
                Some(sym.module_class()).filter(|sym| sym.is_class() || sym.is_package())
            }
            _ => None,
        }
    }

    fn package_named(&self, index: usize) -> Option<Sym> {
        Some(self.layout.text(index)?.split('.').fold(universe().root, |owner, name| match name {
            "<root>" | "_root_" => universe().root,
            "<empty>" => universe().empty_package,
            _ => {
                let package = declared(owner, Name::encode(name)).into_iter().find(|sym| sym.is_package());
                package.unwrap_or_else(|| stand_in(owner, Name::encode(name), false).module_class())
            }
        }))
    }

    /// Looks first among what the prefix's own class declares, which needs none of its parents.
    fn member(&self, prefix: Type, node: Node) -> Option<Sym> {
        let is_object_class = self.layout.is_object_class(node.index());
        let is_type = matches!(node.tag, tag::TYPE_SELECT | tag::TYPE_NAMED | tag::TYPE_IN) && !is_object_class;
        let (name, owner) =
            (self.name(node.index())?, prefix.symbol().filter(|sym| sym.is_class() || sym.is_package()));
        let name = match name.strip_prefix("Impure").filter(|_| owner.is_some_and(|owner| owner.is_named("scala"))) {
            Some(function) => function.into(),
            None if name == "<FromJavaObject>" => return Some(alias_of(builtins().java_object)),
            None => name,
        };
        let fits = |sym: &Sym| sym.is_type() == is_type && (is_type || sym.is_stable());
        let own = owner.and_then(|owner| declared(owner, name).into_iter().find(fits));
        let as_parameter = || owner?.type_params().iter().copied().find(|param| is_type && param.name() == name);
        let inherited = || prefix.find_members(name, is_type).into_iter().min_by_key(|sym| !fits(sym));
        let sym = own.or_else(as_parameter).or_else(inherited);
        let sym = sym.unwrap_or_else(|| stand_in(owner.unwrap_or(self.package), name, is_type));
        Some(if is_object_class { sym.module_class() } else { sym })
    }

    /// The simple name at the head of a type, found with no symbol being looked up.
    pub(super) fn head_name(&self, node: Node) -> Option<Name> {
        let inside = |node: &Node| node.first()?.unshared();
        let is_name = |node: &Node| matches!(node.tag, tag::TYPE_IDENT | tag::TYPE_SELECT | tag::TYPE_NAMED);
        let mut heads = std::iter::successors(node.unshared(), inside).take(16);
        self.name(heads.find(is_name)?.index())
    }
}

fn alias_of(ty: Type) -> Sym {
    let TypeKind::Ref { sym, .. } = ty.kind() else { unreachable!("an alias is a reference") };
    sym
}
