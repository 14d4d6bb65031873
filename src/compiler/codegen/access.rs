//! Access flags. The JVM has no use for Scala's `protected` or `private[p]`: what is not private is public.

use crate::classfile::Access;
use crate::compiler::symbols::{Flags, Sym, target};
use crate::compiler::types::erasure;

pub fn of_class(class: Sym) -> Access {
    let is_sealed_object = class.is_module_class() && (class.is_top_level() || target().codegen.seals_nested_objects);

    let is_final = class.is(Flags::FINAL) || is_sealed_object || class.is_value_class();
    Access::PUBLIC
        | collect([
            (Access::INTERFACE, class.is_trait()),
            (Access::SUPER, !class.is_trait()),
            (Access::ABSTRACT, class.is(Flags::ABSTRACT | Flags::TRAIT)),
            (Access::FINAL, is_final && !class.is(Flags::ABSTRACT | Flags::TRAIT)),
            (Access::SYNTHETIC, class.is(Flags::ARTIFACT)),
            (Access::ENUM, class.is(Flags::ENUM) && !class.is_anonymous_class() && !class.is_module_class()),
        ])
}

pub fn of_field(field: Sym) -> Access {
    of_member(field, field.is(Flags::PRIVATE))
        | collect([
            (Access::FINAL, !field.is(Flags::MUTABLE | Flags::LAZY)),
            (Access::VOLATILE, field.annotation("scala.volatile").is_some()),
            (Access::TRANSIENT, field.annotation("scala.transient").is_some()),
        ])
}

pub fn of_method(method: Sym) -> Access {
    let owner = method.owner();
    let makes_top_level_object = method.is_constructor() && owner.is_module_class() && owner.is_top_level();
    let is_native = method.annotation("scala.native").is_some();
    let is_abstract = method.is(Flags::DEFERRED) && !is_native;
    let is_strict = || method.owners().any(|owner| owner.annotation("scala.annotation.strictfp").is_some());
    let is_private = method.is(Flags::PRIVATE) && !method.is_public_in_binary();
    of_member(method, is_private || makes_top_level_object)
        | varargs(method)
        | collect([
            (Access::FINAL, method.is(Flags::FINAL) && !owner.is_trait() && !method.is_constructor()),
            (Access::ABSTRACT, is_abstract),
            (Access::NATIVE, is_native),
            (Access::STRICT, !is_abstract && is_strict()),
            (Access::SYNCHRONIZED, method.is(Flags::SYNCHRONIZED)),
            (Access::BRIDGE | Access::SYNTHETIC, method.is(Flags::BRIDGE)),
        ])
}

pub fn varargs(method: Sym) -> Access {
    let is_javas =
        || !method.is(Flags::SUPER_ACCESSOR) && erasure::has_java_varargs(method) && method.info().is_variadic();
    collect([(Access::VARARGS, method.is(Flags::VARARGS) || is_javas())])
}

fn of_member(member: Sym, is_private: bool) -> Access {
    collect([
        (Access::PRIVATE, is_private),
        (Access::PUBLIC, !is_private),
        (Access::STATIC, member.is(Flags::STATIC)),
        (Access::ENUM, member.is(Flags::ENUM) && (member.is(Flags::STATIC) || member.is_getter())),
        (Access::SYNTHETIC, member.is(Flags::ARTIFACT)),
    ])
}

pub fn collect<const N: usize>(conditions: [(Access, bool); N]) -> Access {
    conditions.into_iter().filter(|&(_, holds)| holds).map(|(access, _)| access).collect()
}
