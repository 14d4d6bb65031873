//! The bits of a pickled symbol's flags.

use crate::compiler::symbols::{Flags, SymKind};

pub const METHOD: u64 = 1 << 9;
pub const MODULE: u64 = 1 << 10;
pub const PARAM: u64 = 1 << 13;
pub const EXISTENTIAL: u64 = 1 << 35;

const OF_ALL: [(u32, Flags); 23] = [
    (0, Flags::IMPLICIT),
    (1, Flags::FINAL),
    (2, Flags::PRIVATE),
    (3, Flags::PROTECTED),
    (4, Flags::SEALED),
    (5, Flags::OVERRIDE),
    (6, Flags::CASE),
    (7, Flags::ABSTRACT),
    (8, Flags::DEFERRED),
    (11, Flags::INTERFACE),
    (12, Flags::MUTABLE),
    (15, Flags::MACRO),
    (18, Flags::ABSTRACT_OVERRIDE),
    (19, Flags::THIS_ONLY),
    (21, Flags::SYNTHETIC),
    (24, Flags::CASE_ACCESSOR),
    (26, Flags::BRIDGE),
    (27, Flags::ACCESSOR),
    (28, Flags::SUPER_ACCESSOR),
    (29, Flags::PARAM_ACCESSOR),
    (31, Flags::LAZY),
    (36, Flags::EXPANDED_NAME),
    (46, Flags::ARTIFACT),
];

/// Some bits mean one thing on a class, another on a type and a third on a term.
pub fn translate(bits: u64, kind: SymKind) -> Flags {
    let particular: &[(u32, Flags)] = match kind {
        SymKind::Class => &[(25, Flags::TRAIT.union(Flags::ABSTRACT))],
        SymKind::Method | SymKind::Value => &[(13, Flags::PARAM), (22, Flags::STABLE), (25, Flags::DEFAULT)],
        _ => &[(16, Flags::COVARIANT), (17, Flags::CONTRAVARIANT), (35, Flags::EXISTENTIAL)],
    };
    let set = OF_ALL.iter().chain(particular).filter(|(bit, _)| bits >> bit & 1 == 1);
    let flags: Flags = set.map(|(_, flag)| *flag).collect();
    if kind == SymKind::TypeParam { flags - Flags::DEFERRED } else { flags }
}
