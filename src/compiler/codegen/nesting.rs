//! The attributes that tell reflection and decompilers how classes were nested in the source (JVMS §4.7.6, §4.7.7).

use super::access;
use super::class::ClassGen;
use super::names::{holder, interned};
use crate::classfile::write::Attribute;
use crate::classfile::{Access, EnclosingMethod, InnerClass};
use crate::compiler::symbols::{Flags, Sym};
use crate::compiler::tree::Tree;

impl ClassGen<'_> {
    /// Every nested class that this one declares or mentions, each after those around it.
    pub fn inner_classes(&mut self, name: &str) -> Vec<InnerClass<'static>> {
        let members = self.unit.trees.iter().filter_map(Tree::defined).filter(|class| class.owner().is_class());
        let near = members.filter(|class| [Some(self.class), self.class.companion()].contains(&Some(class.owner())));
        let declared: Vec<_> = near.collect();
        let declared: Vec<_> = declared.into_iter().filter(|class| self.outer_name(class.owner()) == name).collect();
        let mentioned = self.names.classes().chain(declared).flat_map(Sym::owners);
        let mut nested: Vec<_> = mentioned.filter(|&sym| sym.is_class() && is_nested(sym)).map(holder).collect();
        nested.sort_by_cached_key(|&class| self.names.class(class));
        nested.dedup();
        nested.into_iter().map(|class| self.inner_class(class)).collect()
    }

    fn inner_class(&mut self, class: Sym) -> InnerClass<'static> {
        let suffix = if class.is_module_class() { "$" } else { "" };
        let hidden = Access::SUPER | access::collect([(Access::PUBLIC, class.is(Flags::PRIVATE))]);
        InnerClass {
            class: self.names.class(class),
            outer: (!class.is_local()).then(|| self.outer_name(class.owner())),
            simple_name: (!class.is_anonymous_class()).then(|| class.name().append(suffix).as_str()),
            access: (access::of_class(class) - hidden)
                | access::collect([(Access::PRIVATE, class.is(Flags::PRIVATE)), (Access::STATIC, class.is_static())]),
        }
    }

    /// Java sees the classes in a top-level object as static members of its companion or mirror class.
    fn outer_name(&mut self, outer: Sym) -> &'static str {
        if outer.is_top_level() { interned(&outer.binary_stem()) } else { self.names.class(outer) }
    }

    pub fn enclosing_method(&mut self) -> Option<Attribute<'static>> {
        let outer = self.class.owner().enclosing_class().filter(|_| self.class.is_local())?;
        let method = self
            .class
            .owners()
            .take_while(|&owner| owner != outer)
            .find(|owner| owner.is_method() && !owner.is(Flags::ARTIFACT));
        let method = method.filter(|method| !method.is(Flags::ACCESSOR)).map(|method| self.names.member(outer, method));
        let method = method.map(|method| (method.name, method.descriptor));
        Some(Attribute::EnclosingMethod(EnclosingMethod { class: self.names.class(outer), method }))
    }
}

/// The closure that holds an `App`'s body was never in the source, nested or not.
fn is_nested(class: Sym) -> bool {
    !class.is_top_level() && class.name() != "delayedInit$body"
}
