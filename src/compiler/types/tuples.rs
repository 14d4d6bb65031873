//! Scala 3's tuples: those built with `*:`, and those whose elements have names.

use super::{Param, Type, TypeKind, Types};
use crate::compiler::constant::Constant;
use crate::compiler::name::Name;
use crate::compiler::symbols::{Flags, SymKind, known_module};

/// `(x: Int, y: Int)`, which is `NamedTuple[("x", "y"), (Int, Int)]`.
#[derive(Clone, Copy)]
pub struct NamedTuple {
    pub names: Type,
    pub values: Type,
}

impl NamedTuple {
    pub fn fields(self) -> Option<Vec<(Name, Type)>> {
        let name = |ty: Type| match ty.literal_value()? {
            Constant::String(name) => Some(Name::encode(&name)),
            _ => None,
        };
        let (names, values) = (self.names.tuple_elements()?, self.values.tuple_elements()?);
        names.into_iter().zip(values).map(|(ty, value)| Some((name(ty)?, value))).collect()
    }

    pub fn position(self, name: Name) -> Option<usize> {
        self.fields()?.iter().position(|&(own, _)| own == name)
    }
}

impl Type {
    /// The elements of `(A, B)` or of `A *: B *: EmptyTuple`.
    pub fn tuple_elements(self) -> Option<Types> {
        let tuple = self.class_bound();
        match tuple.args() {
            _ if let Some(elements) = tuple.as_tuple() => Some(elements.into()),
            &[head, tail] if tuple.is_cons() => Some(std::iter::once(head).chain(tail.tuple_elements()?).collect()),
            _ => tuple.class()?.is_named("scala.Tuple$package.EmptyTuple").then(Types::new),
        }
    }

    /// Whether this is `H *: T`, and not known to be of a class such as `Tuple2`.
    pub fn is_cons(self) -> bool {
        self.is_class("scala.$times$colon")
    }

    /// The `TupleN` that `A *: B *: EmptyTuple` is at run time.
    pub fn numbered_tuple(self) -> Option<Type> {
        let elements = self.is_cons().then(|| self.tuple_elements())??;
        (elements.len() <= 22).then(|| Type::tuple(&elements))
    }

    /// It looks through singletons, aliases and bounds, and even where the opaque type would be transparent.
    pub fn as_named_tuple(self) -> Option<NamedTuple> {
        let next = match self.kind() {
            TypeKind::Ref { sym, args: &[names, values], .. }
                if sym.is(Flags::OPAQUE) && sym.is_named("scala.NamedTuple.NamedTuple") =>
            {
                return Some(NamedTuple { names, values });
            }
            TypeKind::Ref { sym, .. } if sym.is_class() => return None,
            TypeKind::Ref { prefix, sym, args } if sym.kind() == SymKind::Alias => {
                prefix.member_type(sym).applied_to(args)
            }
            TypeKind::Ref { sym, .. } if sym.is(Flags::COMPUTED) => self.reduced()?,
            TypeKind::Ref { .. } if self.dealias() == self => self.upper_bound(),
            TypeKind::Ref { .. } | TypeKind::Var { .. } => self.dealias(),
            _ => self.underlying(),
        };
        super::Work::deeper(|| (next != self).then(|| next.as_named_tuple())?)?
    }

    /// The named tuple with the fields of a case class.
    pub(super) fn fields_as_tuple(self) -> Option<Type> {
        if self.as_named_tuple().is_some() {
            return Some(self);
        }
        let class = self.class().filter(|class| class.is(Flags::CASE) && !class.is_module_class())?;
        let fields =
            Some(self.member_type(class.constructors()[0]).params()).filter(|all| (1..=22).contains(&all.len()))?;
        let name = |field: &Param| Type::constant(Constant::String(field.sym.name().decode().as_str().into()));
        let (names, values): (Types, Types) = fields.iter().map(|field| (name(field), field.ty.value_type())).unzip();
        let empty = Type::this(known_module("scala.Tuple$package.EmptyTuple").module_class());
        let consed = |elements: Types| {
            elements.into_iter().rfold(empty, |tail, head| Type::known("scala.$times$colon", &[head, tail]))
        };
        Some(Type::known("scala.NamedTuple.NamedTuple", &[consed(names), consed(values)]))
    }

    /// The plain tuple under a named one. Any other type is returned as it is.
    pub fn without_names(self) -> Type {
        self.as_named_tuple().map_or(self, |tuple| tuple.values)
    }
}
