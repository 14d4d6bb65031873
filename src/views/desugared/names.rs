//! The shortest spelling of each name that still means the right thing where it is printed.

use super::Printer;
use crate::compiler::name::Name;
use crate::compiler::symbols::{Flags, Sym, SymKind, Syms, known_module};
use crate::compiler::syntax::ast::Selector;
use crate::compiler::syntax::token::{is_operator_character, is_reserved, name_length};
use crate::compiler::types::{Type, TypeKind};

pub(super) enum Scope {
    Locals(Vec<Sym>),
    /// Inside a class or a package.
    Members(Sym),
    Import {
        prefix: Type,
        selectors: Vec<Selector>,
        has_wildcard: bool,
    },
    /// What every file imports.
    Root(Sym),
}

pub(super) fn root_scopes() -> Vec<Scope> {
    let [lang, scala, predef] = ["java.lang", "scala", "scala.Predef"].map(|path| known_module(path).module_class());
    vec![Scope::Members(scala.owner()), Scope::Root(lang), Scope::Root(scala), Scope::Root(predef)]
}

impl Scope {
    /// What the name means here, and the prefix that this selects it from.
    fn find(&self, name: Name, is_type: bool) -> (Syms, Type) {
        let members = |prefix: Type, name| (prefix.find_members(name, is_type), prefix);
        match self {
            Self::Locals(locals) => {
                let is_meant = |sym: &Sym| sym.name() == name && sym.is_type() == is_type;
                (locals.iter().copied().filter(is_meant).collect(), Type::none())
            }
            Self::Members(owner) => members(Type::this(*owner), name),
            // `collection.mutable` would be right, but reads worse than `scala.collection.mutable`.
            Self::Root(owner) => {
                let (found, prefix) = members(Type::this(*owner), name);
                (found.into_iter().filter(|sym| !sym.is_package()).collect(), prefix)
            }
            Self::Import { prefix, selectors, has_wildcard } => {
                let is_renamed = || selectors.iter().any(|selector| selector.name == name);
                match selectors.iter().find(|selector| selector.visible_as == Some(name)) {
                    Some(selector) => members(*prefix, selector.name),
                    None if *has_wildcard && !is_renamed() => {
                        let (found, prefix) = members(*prefix, name);
                        (found.into_iter().filter(|sym| !sym.is(Flags::GIVEN)).collect(), prefix)
                    }
                    None => (Syms::new(), Type::none()),
                }
            }
        }
    }
}

impl Printer<'_> {
    /// Whether the name of `sym`, on its own, means `prefix.sym`.
    pub(super) fn is_visible(&self, prefix: Type, sym: Sym) -> bool {
        let mut meanings = self.scopes.iter().rev().map(|scope| scope.find(sym.name(), sym.is_type()));
        let Some((found, from)) = meanings.find(|(found, _)| !found.is_empty()) else { return false };
        let is_from_package =
            prefix.symbol().is_some_and(|object| is_package_object(object) && from == Type::this(object.owner()));
        let has_same_prefix = || from.is_none() || prefix.is_none() || is_from_package || from.is_same(prefix);
        let is_overload = |other: Sym| sym.is_method() && other.is_method() && !from.is_none() && !prefix.is_none();
        found.iter().any(|&other| (other == sym || is_overload(other)) && has_same_prefix() || stands_for(other, sym))
    }

    /// A path to a member of a singleton type, or to what is local or top-level.
    pub(super) fn path_to(&self, prefix: Type, sym: Sym) -> Option<String> {
        if self.is_visible(prefix, sym) {
            return Some(spell(sym.name()));
        }
        let prefix = if sym.is_top_level() { Type::this(sym.owner()) } else { prefix };
        match prefix.kind() {
            TypeKind::This(package) if package.is_empty_package() => Some(spell(sym.name())),
            _ => Some(format!("{}.{}", self.path(prefix)?, spell(sym.name()))),
        }
    }

    /// The stable identifier whose singleton type this is.
    pub(super) fn path(&self, singleton: Type) -> Option<String> {
        match singleton.kind() {
            TypeKind::This(root) if root.is_root() => Some("_root_".to_owned()),
            TypeKind::This(package) if package.is_package() => self.path_to(Type::none(), package),
            TypeKind::This(class) | TypeKind::Ref { sym: class, .. }
                if class.is_module_class() && class.is_static() =>
            {
                self.path(Type::new(TypeKind::Single { prefix: class.own_prefix(), sym: class.module()? }))
            }
            TypeKind::This(class) => self.this(class),
            TypeKind::Single { sym, .. } if is_package_object(sym) => self.path(Type::this(sym.owner())),
            TypeKind::Single { prefix, sym } => self.path_to(prefix, sym),
            TypeKind::Ref { prefix, sym, .. } => self.path_to(prefix, sym.module()?),
            _ => None,
        }
    }

    pub(super) fn this(&self, class: Sym) -> Option<String> {
        let mut enclosing = self.scopes.iter().rev().filter_map(|scope| match scope {
            Scope::Members(owner) => Some(*owner),
            _ => None,
        });
        match enclosing.position(|owner| owner == class)? {
            0 => Some("this".to_owned()),
            _ if class.is_anonymous_class() => None,
            _ => Some(format!("{}.this", spell(class.name()))),
        }
    }
}

/// `List` and `Nil` are aliases, in the package `scala`, of their namesakes.
fn stands_for(alias: Sym, sym: Sym) -> bool {
    let expansion = || alias.info().final_result();
    alias.is_static()
        && sym.is_static()
        && match alias.kind() {
            SymKind::Alias => {
                expansion().symbol() == Some(sym) && expansion().args() == &Type::references(alias.type_params())[..]
            }
            _ => sym.is_module() && alias.is_stable() && expansion().symbol() == Some(sym.module_class()),
        }
}

pub(super) fn is_package_object(sym: Sym) -> bool {
    (sym.name() == "package" || sym.name().ends_with("$package")) && sym.is_top_level()
}

/// A name as it must be written: with its operator characters, and in backticks if need be.
pub(super) fn spell(name: Name) -> String {
    let written = if name.starts_with("$lessinit") { name.to_string() } else { name.decode() };
    let is_plain = name_length(&written) == written.len()
        && (!is_reserved(&written) && !matches!(&*written, "enum" | "export" | "given" | "then") || written == "_");
    match written.as_str() {
        _ if written.starts_with("_$$") => "_".to_owned(),
        _ if is_plain => written,
        _ if name.contains("$default$") => name.to_string(),
        _ => format!("`{written}`"),
    }
}

/// `: `, with a space before it too where the colon would otherwise become part of a name.
pub(super) fn colon_after(text: &str) -> &'static str {
    let is_wildcard = text == "_" || text.ends_with(" _");
    if text.ends_with(|last| last == '_' || is_operator_character(last)) && !is_wildcard { " : " } else { ": " }
}

pub(super) fn full_name(package: Sym) -> String {
    let mut names: Vec<_> =
        package.owners().filter(|owner| !owner.is_root()).map(|owner| spell(owner.name())).collect();
    names.reverse();
    names.join(".")
}
