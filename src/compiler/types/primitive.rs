//! The nine value types.

use super::Type;
use crate::compiler::symbols::builtins;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Primitive {
    Unit,
    Boolean,
    Byte,
    Short,
    Char,
    Int,
    Long,
    Float,
    Double,
}

impl Primitive {
    pub const ALL: [Self; 9] = [
        Self::Unit,
        Self::Boolean,
        Self::Byte,
        Self::Short,
        Self::Char,
        Self::Int,
        Self::Long,
        Self::Float,
        Self::Double,
    ];

    pub fn name(self) -> &'static str {
        ["Unit", "Boolean", "Byte", "Short", "Char", "Int", "Long", "Float", "Double"][self as usize]
    }

    /// Its letter in a JVM descriptor.
    pub fn letter(self) -> char {
        ['V', 'Z', 'B', 'S', 'C', 'I', 'J', 'F', 'D'][self as usize]
    }

    pub fn ty(self) -> Type {
        builtins().primitive(self)
    }

    pub fn is_numeric(self) -> bool {
        self >= Self::Byte
    }

    /// Whether a number of this type may be used as one of `wider` (specification, section 3.5.3).
    pub fn widens_to(self, wider: Self) -> bool {
        self == wider || self.is_numeric() && self < wider && wider != Self::Char
    }

    /// The narrowest number to which both widen.
    pub fn weak_lub(self, other: Self) -> Self {
        let wider = self.max(other);
        if self.min(other).widens_to(wider) { wider } else { Self::Int }
    }
}
