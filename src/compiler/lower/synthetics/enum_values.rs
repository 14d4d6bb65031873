//! The methods of the anonymous class behind a value of an `enum`.
//!
//! before: `def $new(_$ordinal: Int, $name: String) = new Color with EnumValue {}`
//! after:  `… { def ordinal = _$ordinal; override def toString = $name; … }`

use super::Members;
use crate::compiler::constant::Constant;
use crate::compiler::symbols::{Flags, Sym, known_class};
use crate::compiler::tree::Tree;
use crate::compiler::types::Type;

impl Members {
    pub(super) fn is_enum_value(&self) -> bool {
        self.class.is(Flags::ENUM) && self.class.is_anonymous_class()
    }

    pub(super) fn add_enum_methods(&mut self) {
        let (ordinal, name) = self.ordinal_and_name();
        let inherited = |class, name| known_class(class).own_type().member(name).expect("a standard method");
        // Java's enums have all but one of them already.
        let is_java = self.class.is_subclass_of(known_class("java.lang.Enum"));
        let name = if is_java { self.this().call("name", Vec::new()) } else { name };
        if !is_java {
            let holder = self.class.owner().owner();
            let companion = match holder.module().filter(|module| module.is_static() || module.is_local()) {
                Some(module) => Tree::reference(module, self.span),
                None => Tree::this(holder, self.span),
            };
            let own_ordinal = self.this().select(inherited("scala.reflect.Enum", "ordinal"));
            self.add_private("readResolve", companion.call("fromOrdinal", vec![own_ordinal]));
        }
        let hash = name.clone().with_type(Type::string()).call("hashCode", Vec::new());
        self.implement(inherited("scala.Product", "productPrefix"), |_, _| name.clone());
        self.implement(inherited("scala.Any", "toString"), |_, _| name);
        self.implement(inherited("scala.reflect.Enum", "ordinal"), |_, _| ordinal);
        self.implement(inherited("scala.Any", "hashCode"), |_, _| hash);
    }

    /// Plain values share the class in `$new`. Any other has its own, inside its `val`.
    fn ordinal_and_name(&self) -> (Tree, Tree) {
        let owner = self.class.owner();
        if let [ordinal, name] = owner.info().params() {
            return (Tree::ident(ordinal.sym, self.span), Tree::ident(name.sym, self.span));
        }
        let is_case = |member: &Sym| {
            member.flags().contains(Flags::ENUM | Flags::CASE) && !member.module_class().is_module_class()
        };
        let earlier = owner.owner().decls().into_iter().filter(is_case).filter(|case| case.span() < owner.span());
        (Tree::int(earlier.count() as i32, self.span), Tree::string(&owner.name().decode(), self.span))
    }
}

/// The messages of `valueOf` and `fromOrdinal` name the enum, with a `_$` for each method or value around it.
pub(super) fn name_local_enum(object: Sym, body: &mut [Tree]) {
    let is_local_enum =
        |class: &Sym| class.is(Flags::ENUM) && class.owners().any(|owner| !owner.is_root() && owner.is_local());
    let Some(class) = object.companion().filter(|_| object.is_module_class()).filter(is_local_enum) else { return };
    for lookup in body.iter_mut().filter(|member| member.defined().is_some_and(|method| method.is(Flags::SYNTHETIC))) {
        lookup.rewrite(&mut |tree| {
            if let Some(Constant::String(message)) = tree.constant()
                && let Some((_, key)) = message.split_once(" has no case with ")
            {
                *tree = Tree::string(&format!("enum {} has no case with {key}", spelled_out(class)), tree.span);
            }
        });
    }
}

fn spelled_out(sym: Sym) -> String {
    let depth = sym.owner().owners().take_while(|owner| !owner.is_class() && !owner.is_package()).count();
    let host = sym.owner().owners().nth(depth).filter(|host| !host.is_root() && !host.is_empty_package());
    let prefix = host.map(|host| spelled_out(host) + ".").unwrap_or_default();
    format!("{prefix}{}{}{}", "_$".repeat(depth), sym.name().decode(), if sym.is_module_class() { "$" } else { "" })
}
