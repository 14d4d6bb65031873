//! What a type becomes on the JVM (specification, section 3.7).

use super::Type;
use crate::compiler::symbols::Sym;

pub fn signature(sym: Sym) -> Type {
    sym.info()
}
