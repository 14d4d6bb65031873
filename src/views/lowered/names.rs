//! How scalac spells names and erased types.

use crate::compiler::name;
use crate::compiler::symbols::{Builtin, Flags, Sym, known_module, target};
use crate::compiler::syntax::token::is_reserved;
use crate::compiler::target::Lifting;
use crate::compiler::types::{Type, TypeKind, erasure};

/// scalac prints the classes that these aliases stand for without their package.
const SHORTHANDS: [&str; 7] = ["List", "Seq", "IndexedSeq", "Iterable", "Traversable", "Iterator", "StringBuilder"];

/// Only the phases after erasure mention these, besides cells such as `IntRef`.
const LATE_CLASSES: [&str; 3] =
    ["scala.runtime.StructuralCallSite", "java.lang.reflect.Method", "java.lang.reflect.InvocationTargetException"];

/// The name in a definition or a selection. A class goes by its flat name.
pub(super) fn term(sym: Sym) -> String {
    match sym.name().as_str() {
        "$init$" => format!("/*{}*/$init$", term(sym.owner())),
        name if is_reserved(name) && name.starts_with(char::is_alphabetic) => format!("`{name}`"),
        _ if sym.is_class() => unexpanded(sym.binary_stem().rsplit('/').next().unwrap_or_default()),
        // There `f$$anonfun$1` would lose the name of its method.
        _ if target().classes.lifting == Lifting::AfterConstructors => sym.name().decode(),
        name => unexpanded(name),
    }
}

/// An identifier. A static object has its package.
pub(super) fn reference(sym: Sym) -> String {
    let home = sym.enclosing_package();
    if sym.is_package() {
        package(sym)
    } else if !sym.is_module() || !sym.is_static() {
        term(sym)
    } else if home.is_empty_package()
        || sym.is_named("scala.reflect.ClassTag")
        || sym.is_top_level() && sym.span().is_some()
    {
        term(sym.module_class())
    } else {
        format!("{}.{}", package(home), term(sym.module_class()))
    }
}

/// A companion in which an implicit was found. scalac reaches it through its package's `this`.
pub(super) fn implicit_scope(object: Sym) -> String {
    match object.owner() {
        owner if owner.is_empty_package() || object.companion().is_none() => reference(object),
        owner => format!("{}.this.{}", owner.name(), term(object)),
    }
}

pub(super) fn package(package: Sym) -> String {
    if package.is_empty_package() { package.name().to_string() } else { package.full_name(".") }
}

/// With the package, as a class file has it.
pub(super) fn binary(class: Sym) -> String {
    class.binary_name().replace('/', ".")
}

pub(super) fn of_type(ty: Type) -> String {
    match ty.kind() {
        TypeKind::Ref { sym, args: [element], .. } if sym.builtin() == Some(Builtin::Array) => {
            format!("Array[{}]", of_type(*element))
        }
        TypeKind::Ref { sym, args: [], .. } if sym.is_class() => of_class(sym),
        TypeKind::Constant(_) => of_type(ty.underlying()),
        _ => ty.to_string(),
    }
}

/// A list cell or a library's value class is nearly always made by a late phase, and not by the author.
pub(super) fn of_new(ty: Type) -> String {
    ty.class()
        .filter(|class| class.name() == "$colon$colon" || class.is_value_class())
        .map_or_else(|| of_type(ty), of_owner)
}

pub(super) fn of_class_literal(ty: Type) -> String {
    match (ty.array_element(), ty.class()) {
        (Some(element), _) => match (element.primitive(), element.array_element()) {
            (Some(primitive), _) => format!("[{}", primitive.letter()),
            (_, Some(_)) => format!("[{}", of_class_literal(element)),
            _ => format!("[L{};", of_class_literal(element)),
        },
        (_, Some(class)) => binary(class),
        _ => of_type(ty),
    }
}

/// A trait extends no class but `Object`.
pub(super) fn parents(class: Sym) -> Vec<Type> {
    let mut parents: Vec<_> = class.parents().iter().map(|&parent| erasure::boxed(parent)).collect();
    if let Some(first) = parents.first_mut().filter(|_| class.is_trait()) {
        *first = Type::object();
    }
    parents
}

fn of_class(class: Sym) -> String {
    let is_cell = class.is(Flags::JAVA) && class.name().ends_with("Ref") && class.owner().is_named("scala.runtime");
    if is_cell || LATE_CLASSES.iter().any(|path| class.is_named(path)) || !class.is_top_level() {
        of_owner(class)
    } else {
        qualified(class)
    }
}

/// A type that a late phase made from a class's symbol. scalac then leaves out `scala.` and `java.lang.`.
pub(super) fn of_owner(class: Sym) -> String {
    let name = qualified(class);
    name.strip_prefix("scala.").or_else(|| name.strip_prefix("java.lang.")).unwrap_or(&name).to_owned()
}

fn qualified(class: Sym) -> String {
    if class.is_anonymous_class() {
        return anonymous(class);
    }
    let home = class.enclosing_package();
    let is_well_known = home.is_named("scala") || home.is_named("java.lang") || is_shorthand(class);
    let prefix = if is_well_known || home.is_empty_package() { String::new() } else { package(home) + "." };
    let suffix = if class.is_module_class() { ".type" } else { "" };
    [prefix.as_str(), term(class).trim_matches('`'), suffix].concat()
}

fn is_shorthand(class: Sym) -> bool {
    let alias = || known_module("scala.package").module_class().type_named(class.name());
    SHORTHANDS.contains(&class.name().as_str()) && alias().is_some_and(|alias| alias.own_type().class() == Some(class))
}

fn anonymous(class: Sym) -> String {
    let is_function = |ancestor: &&Sym| ancestor.name().starts_with("Function") && ancestor.owner().is_named("scala");
    let mut parents = parents(class);
    if let Some(function) = class.linearization().iter().rfind(is_function).filter(|_| class.is(Flags::SYNTHETIC)) {
        parents = vec![function.type_constructor()];
    } else if parents.len() > 1 {
        parents.retain(|&parent| parent != Type::object());
    }
    format!("<$anon: {}>", parents.into_iter().map(of_type).collect::<Vec<_>>().join(" with "))
}

/// Drops the owner from a name such as `C$$x`, and decodes operators. In `C$$$outer`, the last `$` is the name's own.
fn unexpanded(name: &str) -> String {
    let own = (name.as_bytes().windows(2).rposition(|pair| pair == b"$$"))
        .filter(|&place| place > 0)
        .map_or(name, |place| &name[name[..place].trim_end_matches('$').len() + 2..]);
    name::decode(own)
}
