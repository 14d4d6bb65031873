//! Adds the methods that case classes, value classes and serializable objects get for free.
//!
//! before: `case class P(x: Int)`
//! after:  `case class P(x: Int) { def productArity = 1; …; override def equals(x$1: Any) = … }`

mod accessors;
mod enum_values;
mod equality;
mod mirrors;
mod product;

pub use accessors::{case_accessors, field_getters};

use super::Phase;
use crate::compiler::Span;
use crate::compiler::diagnostic::Result;
use crate::compiler::name::FreshNames;
use crate::compiler::symbols::{Builtin, Flags, Sym, SymKind, known_class, permanently, target};
use crate::compiler::target::ModuleSerialization;
use crate::compiler::tree::{Tree, TreeKind, Unit};
use crate::compiler::types::Type;

pub(super) const PHASE: Phase = Phase { name: "synthetics", run, leaves: |_| true };

fn run(unit: &mut Unit) -> Result<()> {
    let mut extractors = accessors::Extractors::default();
    for tree in &mut unit.trees {
        tree.rewrite(&mut |tree| {
            add_members(tree, &mut unit.fresh);
            extractors.visit(tree);
        });
    }
    Ok(())
}

fn add_members(tree: &mut Tree, fresh: &mut FreshNames) {
    if let TreeKind::Select(receiver, member) = &mut *tree.kind
        && !target().matching.synthetic_members_lead
    {
        *member = synthetic_override(receiver, *member).unwrap_or(*member);
    }
    let TreeKind::ClassDef(class, body) = &mut *tree.kind else { return };
    body.sort_by_key(|member| !member.defined().is_some_and(|sym| sym.is(Flags::BEAN)));
    enum_values::name_local_enum(*class, body);
    let mut members = Members { class: *class, fields: Vec::new(), added: Vec::new(), span: tree.span };
    let accessors = members.public_accessors();
    let leads = target().matching.synthetic_members_lead;
    members.add_all(leads);
    let mirror = target().matching.has_mirrors.then(|| members.become_mirror()).flatten();
    let place = if leads { 0 } else { body.len() };
    body.splice(place..place, members.added);
    body.splice(0..0, accessors);
    body.extend(mirror.inspect(|method| mirrors::number_locals(method, fresh)));
}

/// In Scala 2, code that follows a class sees its synthetic members, so erasure casts a receiver to that class.
fn synthetic_override(receiver: &Tree, member: Sym) -> Option<Sym> {
    let is_inherited = member.span().is_none() && !matches!(*receiver.kind, TreeKind::Super { .. } | TreeKind::New);
    let own = is_inherited.then(|| receiver.ty.class())??;
    let mut candidates = own.linearization().iter().filter(|class| class.is(Flags::CASE) && class.span().is_some());
    let namesakes = candidates.next()?.decls_named(member.name());
    namesakes.into_iter().find(|own| own.is(Flags::SYNTHETIC) && own.info().matches(member.info()))
}

/// A class, as its synthetic members are added.
struct Members {
    class: Sym,
    /// What equality and `Product` look at.
    fields: Vec<Sym>,
    added: Vec<Tree>,
    span: Span,
}

impl Members {
    fn add_all(&mut self, serialization_leads: bool) {
        if serialization_leads {
            self.add_serialization();
        }
        if self.class.is(Flags::CASE) {
            self.fields = case_accessors(self.class);
            target().matching.case_members.iter().for_each(|name| self.add_case_member(name));
        } else if self.class.is_value_class() {
            self.fields = self.class.param_accessors();
            self.add_case_member("hashCode");
        } else if self.is_enum_value() {
            self.add_enum_methods();
        }
        if !serialization_leads {
            self.add_serialization();
        }
    }

    fn add_case_member(&mut self, name: &str) {
        let is_object = self.class.is_module_class();
        let inherited = Type::any().member(name).or_else(|| Type::known("scala.Product", &[]).member(name));
        let inherited = inherited.expect("a method of every Product");
        match name {
            "hashCode" if is_object => self.implement(inherited, |this, _| Tree::int(this.name_hash(), this.span)),
            "hashCode" if self.class.is_value_class() => {
                self.implement(inherited, |this, _| this.underlying_hash());
                self.add_case_member("equals");
            }
            "hashCode" => self.implement(inherited, |this, _| this.hash_code()),
            "toString" if is_object => self.implement(inherited, |this, _| this.name()),
            "toString" => self.implement(inherited, |this, _| this.call_runtime("_toString")),
            "equals" if is_object => {}
            "equals" => self.implement(inherited, |this, params| this.equals(params[0])),
            "productElementName" if is_object && !target().matching.objects_name_elements => {}
            _ => self.implement(inherited, |this, params| this.product_method(name, params)),
        }
    }

    /// Keeps an object single when it is deserialized.
    fn add_serialization(&mut self) {
        let Some(module) = self.class.module().filter(|module| module.is_static()) else { return };
        let style = target().matching.module_serialization;
        let name = match style {
            ModuleSerialization::ReadResolve => "readResolve",
            ModuleSerialization::Proxy => "writeReplace",
        };
        let is_written = || self.class.own_type().members(name).iter().any(|method| !method.is(Flags::DEFERRED));
        let is_serializable = || self.class.is_subclass_of(known_class("java.io.Serializable"));
        if !(target().matching.every_object_is_replaced || is_serializable()) || is_written() {
            return;
        }
        let body = match style {
            ModuleSerialization::ReadResolve => Tree::reference(module, self.span),
            ModuleSerialization::Proxy => {
                let proxy = known_class("scala.runtime.ModuleSerializationProxy");
                let class = Tree::class_of(self.class.own_type(), self.span);
                Tree::construct(proxy.own_type(), proxy.constructors()[0], self.span).apply(vec![class])
            }
        };
        self.add_private(name, body);
    }

    fn add_private(&mut self, name: &str, body: Tree) {
        let method = self.new_method(name, Flags::PRIVATE).with_info(Type::method(&[], Type::object()));
        self.added.push(Tree::def_def(method, body, self.span));
    }

    /// Overrides `inherited`, unless the author has. `body` is given the new method's parameters.
    fn implement(&mut self, inherited: Sym, body: impl FnOnce(&Self, &[Sym]) -> Tree) {
        if self.is_overridden(inherited) {
            return;
        }
        let flags = if inherited.is(Flags::DEFERRED) { Flags::empty() } else { Flags::OVERRIDE };
        let method = self.new_method(&inherited.name(), flags);
        let copy = |ty| Sym::new(SymKind::Value, "x$1", method, Flags::PARAM | Flags::SYNTHETIC).with_info(ty);
        let signature = inherited.info();
        let params: Vec<_> = signature.params().iter().map(|param| copy(param.ty)).collect();
        let method =
            method.with_info(if params.is_empty() { signature } else { Type::method(&params, signature.result()) });
        let body = body(self, &params);
        body.change_owner(self.class, method);
        self.added.push(Tree::def_def(method, body, self.span));
    }

    fn is_overridden(&self, inherited: Sym) -> bool {
        let site = Type::this(self.class);
        let is_root = |class: Sym| matches!(class.builtin(), Some(Builtin::Any | Builtin::AnyVal | Builtin::Object));
        let is_always_replaced = self.class.is_value_class()
            && !target().matching.value_classes_inherit_equality
            && is_root(inherited.owner())
            && inherited.name() != "toString";
        let classes = if is_always_replaced { &[self.class] } else { self.class.linearization() };
        let others = classes.iter().filter(|&&class| class != inherited.owner() && !is_root(class));
        others
            .filter_map(|&class| inherited.matching_in(class, site))
            .any(|own| !own.is(Flags::DEFERRED | Flags::PRIVATE))
    }

    /// Later compilations see the member, as they would in a class file.
    fn new_method(&self, name: &str, flags: Flags) -> Sym {
        let method = Sym::new(SymKind::Method, name, self.class, flags | Flags::SYNTHETIC).at(self.span);
        permanently(|| self.class.enter(method))
    }

    fn this(&self) -> Tree {
        Tree::this(self.class, self.span)
    }

    fn name(&self) -> Tree {
        Tree::string(&self.class.name().decode(), self.span)
    }

    fn call_runtime(&self, method: &str) -> Tree {
        Tree::call_static("scala.runtime.ScalaRunTime", method, vec![self.this()], self.span)
    }
}
