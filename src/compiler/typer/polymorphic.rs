//! Polymorphic function literals (reference, "Polymorphic Function Types").
//!
//! `[A] => (a: A) => List(a)` is an ordinary function literal whose type is `PolyFunction { def apply[A](a: A): List[A] }`.

use super::context::Context;
use super::infer::as_value;
use super::type_exprs::refinement_class;
use crate::compiler::diagnostic::Result;
use crate::compiler::symbols::{Flags, Sym, SymKind};
use crate::compiler::syntax::ast::{Expr, Node, TypeDef};
use crate::compiler::tree::{Tree, TreeKind};
use crate::compiler::types::{Type, copy_symbols};

impl Context {
    pub(super) fn polymorphic_function(
        &self,
        type_params: &[Node<TypeDef>],
        function: &Expr,
        expected: Type,
    ) -> Result<Tree> {
        let inner = self.with_locals(self.owner);
        let params = inner.enter_type_params(type_params);
        params.iter().try_for_each(|&param| self.shared.completed(param))?;
        let signature = expected
            .polymorphic_apply()
            .map(|apply| expected.member_type(apply))
            .filter(|it| it.type_params().len() == params.len());
        let expected = signature.map_or_else(Type::wildcard, |it| as_value(it.applied_to(&Type::references(&params))));
        let literal = inner.expr(function, expected)?.forced();
        let (TreeKind::Function(function), Some((_, result))) = (&*literal.kind, literal.ty.as_function()) else {
            return Err(self.unsupported(literal.span, "this kind of polymorphic function"));
        };
        let parents = [Type::known("scala.PolyFunction", &[])];
        let class = refinement_class(self.owner, &parents);
        let own = copy_symbols(&params);
        let info = Type::poly(&own, Type::method(&function.params, result).rename(&params, &own));
        let apply = class.enter(Sym::new(SymKind::Method, "apply", class, Flags::DEFERRED).with_info(info));
        Ok(literal.with_type(Type::refined(&parents, &[apply])))
    }
}
