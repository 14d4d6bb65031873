//! The definitions of match types.

use super::tree::tag;
use super::{Node, Tasty};
use crate::compiler::symbols::{Flags, Sym, SymKind};
use crate::compiler::types::{Reduction, Type};

impl Tasty {
    /// Records the cases, and returns the bounds.
    pub(super) fn match_type(&'static self, sym: Sym, mut node: Node) -> Option<Type> {
        let mut params = Vec::new();
        if node.tag == tag::LAMBDA_TREE {
            (params, node) = self.lambda_tree(node, sym)?;
        }
        let head: Vec<Node> = node.parts().take_while(|part| part.tag != tag::CASE).collect();
        let upper = if let [bound, _] = head[..] { self.ty(bound, sym)? } else { Type::any() };
        // The cases may mention the type itself.
        sym.set_info(Type::poly(&params, Type::bounds(Type::nothing(), upper)));
        self.reduction(node, sym)?.define(sym);
        Some(sym.info())
    }

    fn reduction(&'static self, node: Node, owner: Sym) -> Option<Reduction> {
        let node = node.unshared()?;
        if node.tag != tag::MATCH_TREE {
            return self.ty(node, owner).map(Reduction::Result);
        }
        let scrutinee = self.ty(node.parts().take_while(|part| part.tag != tag::CASE).last()?, owner)?;
        let case = |case: Node| {
            let pattern = self.ty(case.first()?, owner)?;
            Some((pattern, self.depth.deeper(|| self.reduction(case.parts().nth(1)?, owner))?))
        };
        let cases = node.parts().filter(|part| part.tag == tag::CASE).map(case).collect::<Option<_>>()?;
        Some(Reduction::Match(scrutinee, cases))
    }

    pub(super) fn pattern_variable(&self, node: Node, owner: Sym) -> Option<Type> {
        let variable = Sym::new(SymKind::TypeParam, self.name(node.index())?, owner, Flags::EXISTENTIAL);
        self.symbols.borrow_mut().insert(node.address, variable.with_info(Type::unbounded()));
        Some(variable.type_constructor())
    }
}
