//! The types and constants of a pickle.

use super::table::{Row, tag};
use super::{Decoded, Pickle};
use crate::compiler::constant::Constant;
use crate::compiler::symbols::Sym;
use crate::compiler::types::{Type, TypeKind, Types};
use crate::text::intern;

impl Pickle {
    pub(super) fn ty(&'static self, index: usize) -> Option<Type> {
        if let Decoded::Type(ty) = self.decoded.get(index)?.get() {
            return Some(ty);
        }
        let ty = self.depth.deeper(|| self.decode_type(index))?;
        self.decoded[index].set(Decoded::Type(ty));
        Some(ty)
    }

    fn decode_type(&'static self, index: usize) -> Option<Type> {
        let (tag, mut row) = self.table.entry(index)?;
        if matches!(tag, tag::NO_TYPE | tag::NO_PREFIX) {
            return Some(Type::none());
        }
        let first = row.index()?;
        Some(match tag {
            tag::THIS => Type::this(self.container(first)?),
            tag::SINGLE => Type::single(self.ty(first)?, self.symbol(row.index()?)?),
            tag::CONSTANT => self.constant_type(first)?,
            tag::REFERENCE => self.reference(first, row)?,
            tag::BOUNDS => Type::bounds(self.ty(first)?, self.ty(row.index()?)?),
            tag::REFINED => Type::refined(&self.types(row)?, &self.refinement_members(first)?),
            tag::METHOD => Type::method(&self.symbols(row)?, self.ty(first)?),
            tag::POLY => match self.symbols(row)?.as_slice() {
                [] => Type::nullary(self.ty(first)?),
                params => Type::poly(params, self.ty(first)?),
            },
            tag::EXISTENTIAL => {
                Type::new(TypeKind::Existential { quantified: &self.symbols(row)?, body: self.ty(first)? })
            }
            tag::ANNOTATED | tag::SUPER => self.ty(first)?,
            _ => return None,
        })
    }

    fn types(&'static self, row: Row) -> Option<Types> {
        row.indices().map(|index| self.ty(index)).collect()
    }

    /// scalac writes `=> T` and `T*` as classes with names that no source can spell.
    fn reference(&'static self, prefix: usize, mut row: Row) -> Option<Type> {
        let (sym, args) = (row.index()?, self.types(row)?);
        let name = self.table.text(self.table.entry(sym)?.1.index()?)?;
        Some(match (name, args.as_slice()) {
            ("<byname>", &[ty]) => Type::by_name(ty),
            ("<repeated>" | "<repeated...>", &[ty]) => Type::repeated(ty),
            _ => Type::reference(self.ty(prefix)?, self.symbol(sym).filter(|sym| !sym.is_method())?, &args),
        })
    }

    fn refinement_members(&'static self, class: usize) -> Option<Vec<Sym>> {
        self.owned_by(class).filter(|member| member.is_member()).map(|member| self.symbol(member.index)).collect()
    }

    /// The type under any type parameters, and those parameters.
    pub(super) fn split_poly(&self, info: usize) -> Option<(usize, Row)> {
        match self.table.entry(info)? {
            (tag::POLY, mut row) => Some((row.index()?, row)),
            _ => Some((info, Row::EMPTY)),
        }
    }

    fn constant_type(&'static self, index: usize) -> Option<Type> {
        match self.table.entry(index)? {
            (tag::CLASS_OF, mut row) => Some(Type::known("java.lang.Class", &[self.ty(row.index()?)?])),
            (tag::ENUM, mut row) => Some(Type::single(Type::none(), self.symbol(row.index()?)?)),
            _ => self.constant(index).map(Type::constant),
        }
    }

    pub(super) fn constant(&self, index: usize) -> Option<Constant> {
        let (tag, mut row) = self.table.entry(index)?;
        let value = row.signed();
        Some(match tag {
            tag::UNIT => Constant::Unit,
            tag::NULL => Constant::Null,
            tag::BOOLEAN => Constant::Boolean(value != 0),
            tag::BYTE => Constant::Byte(value as i8),
            tag::SHORT => Constant::Short(value as i16),
            tag::CHAR => Constant::Char(value as u16),
            tag::INT => Constant::Int(value as i32),
            tag::LONG => Constant::Long(value),
            tag::FLOAT => Constant::Float(value as u32),
            tag::DOUBLE => Constant::Double(value as u64),
            tag::STRING => Constant::String(intern(self.table.text(row.index()?)?)),
            _ => return None,
        })
    }
}
