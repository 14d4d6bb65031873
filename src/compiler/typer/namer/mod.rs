//! Gives each definition a symbol and puts it in scope. Signatures are left to be computed on demand.

mod beans;
mod case_classes;
mod classes;
mod default_order;
mod defaults;
mod early;
mod exports;
mod signatures;

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::context::Context;
use crate::compiler::diagnostic::Result;
use crate::compiler::name::Name;
use crate::compiler::symbols::{Flags, Sym, SymKind, target, universe};
use crate::compiler::syntax::ast::{self, Expr, Header, Modifiers, Statement};
use crate::compiler::tree::Tree;
use crate::compiler::types::Type;
use crate::compiler::{Diagnostic, Span};
pub(super) use classes::{ClassPlan, serializable};
pub(super) use default_order::place_default_getters;

/// A statement that has been named but not typed, with the context that it stands in.
#[derive(Clone)]
pub(super) struct Item {
    pub kind: ItemKind,
    pub context: Context,
    pub span: Span,
}

#[derive(Clone)]
pub(super) enum ItemKind {
    Expr(Expr),
    Import,
    /// Replaced by its forwarders once the class has its parents.
    Export(ast::Node<ast::Import>),
    Val(Sym, Option<Expr>),
    Def(Sym, Option<Expr>),
    Type(Sym),
    Class(Sym),
    /// A method that the compiler adds, with the way to build its body.
    Synthetic(Sym, Rc<dyn Fn(Sym) -> Tree>),
}

impl Item {
    pub fn symbol(&self) -> Option<Sym> {
        match self.kind {
            ItemKind::Expr(_) | ItemKind::Import | ItemKind::Export(_) => None,
            ItemKind::Val(sym, _)
            | ItemKind::Def(sym, _)
            | ItemKind::Type(sym)
            | ItemKind::Class(sym)
            | ItemKind::Synthetic(sym, _) => Some(sym),
        }
    }
}

impl Context {
    pub(super) fn enter_file(&self, file: &ast::File) -> Vec<Item> {
        let context = self.with_root_import("java.lang").with_root_import("scala").with_root_import("scala.Predef");
        let context = context.with_members(universe().root, None);
        match &file.statements[..] {
            [Statement::Package(_)] => context.enter_all(&file.statements),
            statements => context.with_members(universe().empty_package, None).enter_all(statements),
        }
    }

    /// Enters statements in this context's scope.
    pub(super) fn enter_all(&self, statements: &[Statement]) -> Vec<Item> {
        let mut context = self.clone();
        let mut items = Vec::new();
        let mut companions = Companions::of(statements);
        for statement in statements {
            match statement {
                Statement::Expr(expr) => items.push(context.item(ItemKind::Expr(expr.clone()), expr.span)),
                Statement::Import(import) => {
                    context = context.with_import(import);
                    items.push(context.item(ItemKind::Import, import.span));
                }
                Statement::Export(export) => items.push(context.item(ItemKind::Export(export.clone()), export.span)),
                Statement::Package(package) => items.extend(context.enter_package(&package.kind)),
                Statement::Val(val) => items.push(context.enter_val(val, Flags::empty())),
                Statement::Def(def) => context.enter_method(def, Flags::empty(), &mut items),
                Statement::Type(def) => {
                    items.push(context.item(ItemKind::Type(context.enter_type(def, None)), def.span))
                }
                Statement::Class(class) => context.enter_class(class, &mut companions, &mut items),
                Statement::Object(object) => items.push(context.enter_object(object, &mut companions)),
            }
        }
        items.extend(companions.postponed);
        items
    }

    fn item(&self, kind: ItemKind, span: Span) -> Item {
        Item { kind, context: self.clone(), span }
    }

    fn enter_package(&self, package: &ast::Package) -> Vec<Item> {
        let outer = if self.owner.is_empty_package() { universe().root } else { self.owner };
        let sym = package.path.iter().fold(outer, |owner, &name| universe().source_package(owner, name));
        self.with_members(sym, None).enter_all(&package.statements)
    }

    /// Whether definitions here count as the package's own, although an object holds them.
    fn is_top_of_package(&self) -> bool {
        target().syntax.top_level_definitions
            && self.owner.is_class()
            && self.owner.module().is_some_and(Sym::is_package_object)
    }

    /// Makes a symbol with the access and the flags that a header gives it.
    fn declare(&self, kind: SymKind, name: Name, header: &Header, extra: Flags, span: Span) -> Sym {
        let mut flags = flags_of(header, kind) | extra;
        // What is private at the top level is private to its package, and not to the object that holds it.
        let package = (self.is_top_of_package() && flags.contains(Flags::PRIVATE)).then(|| self.owner.owner());
        if package.is_some() {
            flags -= Flags::PRIVATE | Flags::THIS_ONLY;
        }
        let sym = if kind == SymKind::Module {
            Sym::new_module(name, self.owner, flags)
        } else {
            Sym::new(kind, name, self.owner, flags)
        };
        let within = header.within.and_then(|name| {
            let boundary = sym
                .module_class()
                .owners()
                .find(|owner| owner.name() == name && (owner.is_class() || owner.is_package()));
            if boundary.is_none() {
                self.shared.report(Diagnostic::error(
                    "not-enclosing",
                    span,
                    format!("`{}` is not an enclosing class or package", name.decode()),
                ));
            }
            boundary
        });
        for part in [sym, sym.module_class()] {
            part.at(span).set_within(within.or(package));
        }
        sym
    }

    /// Defers a signature. If it cannot be computed, the error is kept for whoever defines or uses the symbol.
    fn sign_later(&self, sym: Sym, sign: impl FnOnce(&Context, Sym) -> Result<()> + 'static) -> Sym {
        let context = self.clone();
        sym.lazily(move |sym| {
            if let Err(error) = context.looking(|| sign(&context, sym)) {
                context.shared.record_failure(sym, error);
                sym.set_info(Type::error());
            }
        })
    }

    /// Adds a method whose signature and body the compiler makes.
    fn synthesize(
        &self,
        name: impl Into<Name>,
        flags: Flags,
        span: Span,
        sign: impl FnOnce(&Context, Sym) -> Result<Type> + 'static,
        body: impl Fn(Sym) -> Tree + 'static,
    ) -> Item {
        let method = Sym::new(SymKind::Method, name, self.owner, flags).at(span);
        self.bind(self.sign_later(method, |context, method| sign(context, method).map(|info| method.set_info(info))));
        self.item(ItemKind::Synthetic(method, Rc::new(body)), span)
    }
}

/// Pairs the classes of a scope with its objects.
struct Companions {
    /// The objects that the author wrote, each with its symbol once it has been entered.
    objects: FxHashMap<Name, Option<Sym>>,
    classes: FxHashMap<Name, Sym>,
    /// What an implicit class adds at the end of the scope.
    postponed: Vec<Item>,
}

impl Companions {
    fn of(statements: &[Statement]) -> Self {
        let objects = statements.iter().filter_map(|statement| match statement {
            Statement::Object(object) => Some((object.kind.name, None)),
            _ => None,
        });
        Self { objects: objects.collect(), classes: FxHashMap::default(), postponed: Vec::new() }
    }

    fn add(&mut self, sym: Sym) {
        let name = sym.name();
        if sym.is_module() {
            self.objects.insert(name, Some(sym));
        } else {
            self.classes.insert(name, sym);
        }
        if let (Some(class), Some(Some(module))) = (self.classes.get(&name), self.objects.get(&name)) {
            class.set_companion(*module);
        }
    }
}

fn flags_of(header: &Header, kind: SymKind) -> Flags {
    const SAME: [(Modifiers, Flags); 24] = [
        (Modifiers::PRIVATE, Flags::PRIVATE),
        (Modifiers::PROTECTED, Flags::PROTECTED),
        (Modifiers::THIS, Flags::THIS_ONLY),
        (Modifiers::ABSTRACT, Flags::ABSTRACT),
        (Modifiers::FINAL, Flags::FINAL),
        (Modifiers::SEALED, Flags::SEALED),
        (Modifiers::OVERRIDE, Flags::OVERRIDE),
        (Modifiers::IMPLICIT, Flags::IMPLICIT),
        (Modifiers::GIVEN, Flags::GIVEN),
        (Modifiers::EXTENSION, Flags::EXTENSION),
        (Modifiers::INLINE, Flags::INLINE),
        (Modifiers::TRANSPARENT, Flags::TRANSPARENT),
        (Modifiers::OPAQUE, Flags::OPAQUE),
        (Modifiers::OPEN, Flags::OPEN),
        (Modifiers::ENUM, Flags::ENUM),
        (Modifiers::LAZY, Flags::LAZY),
        (Modifiers::CASE, Flags::CASE),
        (Modifiers::TRAIT, Flags::TRAIT.union(Flags::ABSTRACT)),
        (Modifiers::MUTABLE, Flags::MUTABLE),
        (Modifiers::COVARIANT, Flags::COVARIANT),
        (Modifiers::CONTRAVARIANT, Flags::CONTRAVARIANT),
        (Modifiers::SYNTHETIC, Flags::SYNTHETIC),
        (Modifiers::ARTIFACT, Flags::ARTIFACT),
        (Modifiers::DEFAULT_INIT, Flags::DEFAULT_INIT),
    ];
    let mut flags: Flags =
        SAME.into_iter().filter(|(written, _)| header.modifiers.contains(*written)).map(|(_, flag)| flag).collect();
    if header.within.is_some() {
        flags.remove(Flags::PRIVATE);
    }
    if kind != SymKind::Class && flags.contains(Flags::ABSTRACT | Flags::OVERRIDE) {
        flags = (flags - Flags::ABSTRACT) | Flags::ABSTRACT_OVERRIDE;
    }
    flags
}
