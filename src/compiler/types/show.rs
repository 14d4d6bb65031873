//! Types as error messages spell them.

use std::fmt::{self, Display, Formatter};

use super::{Type, TypeKind};
use crate::compiler::constant::Constant;
use crate::compiler::symbols::{Flags, Sym, builtins};

/// Larger types are cut short.
const LARGEST_SHOWN: u32 = 400;

impl Display for Type {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.kind() {
            _ if self.size() > LARGEST_SHOWN => f.write_str("…"),
            _ if *self == builtins().java_object => f.write_str("Object"),
            TypeKind::None => f.write_str("<none>"),
            TypeKind::Error => f.write_str("<error>"),
            TypeKind::Wildcard { .. } => f.write_str("?"),
            TypeKind::This(class) if class.is_static_owner() => write!(f, "{}.type", class.name().decode()),
            TypeKind::This(class) => write!(f, "{}.this.type", class.name().decode()),
            TypeKind::Single { prefix, sym } => write!(f, "{}{}.type", path(prefix), sym.name().decode()),
            TypeKind::Constant(Constant::Int(value)) => write!(f, "{value}"),
            TypeKind::Constant(Constant::String(text)) => write!(f, "{:?}", text.as_str()),
            TypeKind::Constant(_) => self.underlying().fmt(f),
            TypeKind::Ref { prefix, sym, args } => reference(*self, prefix, sym, args, f),
            TypeKind::Refined { parents: [first, rest @ ..], members }
                if *first == Type::any_ref() && !rest.is_empty() =>
            {
                Type::refined(rest, members).fmt(f)
            }
            TypeKind::Refined { parents, members: [] } => f.write_str(&join(parents, " with ")),
            TypeKind::Refined { parents, members } => {
                let names = members.iter().map(|member| member.name().decode());
                write!(f, "{} {{ {} }}", join(parents, " with "), join(names, "; "))
            }
            TypeKind::Existential { body, .. } => body.fmt(f),
            TypeKind::Bounds { lower, upper } => write!(f, ">: {lower} <: {upper}"),
            TypeKind::ByName(ty) | TypeKind::Nullary(ty) => write!(f, "=> {ty}"),
            TypeKind::Union(left, right) => write!(f, "{left} | {right}"),
            TypeKind::Repeated(ty) => write!(f, "{ty}*"),
            TypeKind::Method { params, result } => {
                let params = params.iter().map(|param| format!("{}: {}", param.sym.name().decode(), param.ty));
                write!(f, "({}){}{result}", join(params, ", "), if result.is_method() { "" } else { ": " })
            }
            TypeKind::Poly { params, result } => {
                write!(f, "[{}]{result}", join(params.iter().map(|param| param.name()), ", "))
            }
            TypeKind::Var { var, .. } if var.solution().is_some() => self.dealias().fmt(f),
            TypeKind::Var { var, .. } => write!(f, "?{}", var.origin().name()),
            TypeKind::ErasedValue { class, underlying } => write!(f, "{} as {underlying}", class.name()),
        }
    }
}

impl fmt::Debug for Type {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

fn reference(ty: Type, prefix: Type, sym: Sym, args: &[Type], f: &mut Formatter<'_>) -> fmt::Result {
    if let Some(fields) = ty.as_named_tuple().filter(|_| sym.is(Flags::OPAQUE)).and_then(|tuple| tuple.fields()) {
        return write!(f, "({})", join(fields.iter().map(|(name, ty)| format!("{}: {ty}", name.decode())), ", "));
    }
    let is_sugared = sym.is_class() && !args.is_empty();
    match (ty.as_function(), ty.as_tuple()) {
        (Some(([param], result)), _) if is_sugared && param.args().is_empty() => write!(f, "{param} => {result}"),
        (Some((params, result)), _) if is_sugared => write!(f, "({}) => {result}", join(params, ", ")),
        (_, Some(elements @ [_, _, ..])) if is_sugared => write!(f, "({})", join(elements, ", ")),
        _ if sym.is(Flags::EXISTENTIAL) && sym.name().starts_with('_') => f.write_str("_"),
        _ if sym.is_module_class() => write!(f, "{}.type", sym.name().decode()),
        _ if args.is_empty() => write!(f, "{}{}", path(prefix), sym.name().decode()),
        _ => write!(f, "{}{}[{}]", path(prefix), sym.name().decode(), join(args, ", ")),
    }
}

/// Only a prefix that tells two types apart is worth showing.
fn path(prefix: Type) -> String {
    match prefix.kind() {
        TypeKind::None | TypeKind::This(_) => String::new(),
        TypeKind::Single { prefix, sym } => format!("{}{}.", path(prefix), sym.name().decode()),
        _ => format!("{prefix}#"),
    }
}

fn join(items: impl IntoIterator<Item = impl Display>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}
