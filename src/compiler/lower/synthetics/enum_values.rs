//! The methods of the anonymous class behind a value of an `enum`.
//!
//! before: `def $new(_$ordinal: Int, $name: String) = new Color with EnumValue {}`
//! after:  `… { def ordinal = _$ordinal; override def toString = $name; … }`

use super::Members;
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
            let companion = self.class.owner().owner().module().expect("the companion of an enum");
            let own_ordinal = self.this().select(inherited("scala.reflect.Enum", "ordinal"));
            self.add_private(
                "readResolve",
                Tree::reference(companion, self.span).call("fromOrdinal", vec![own_ordinal]),
            );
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
