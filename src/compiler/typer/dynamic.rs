//! Members of a `Dynamic` that do not exist (specification, section 6.26.6).
//!
//! before: `row.name`, `row.find(1)`, `row.name = "a"`
//! after:  `row.selectDynamic("name")`, `row.applyDynamic("find")(1)`, `row.updateDynamic("name")("a")`

use super::calls::Argument;
use super::context::Context;
use super::{Head, Typed};
use crate::compiler::Span;
use crate::compiler::diagnostic::Result;
use crate::compiler::name::Name;
use crate::compiler::symbols::{known_class, known_module};
use crate::compiler::tree::Tree;
use crate::compiler::types::Type;

impl Context {
    pub(super) fn is_dynamic(&self, receiver: &Tree, name: Name) -> bool {
        let ty = receiver.ty;
        ty.member(name).is_none()
            && !name.contains("Dynamic")
            && ty.derives_from(known_class("scala.Dynamic"))
            && !self.has_view(ty, &super::implicits::Wanted::Member(name))
    }

    /// `receiver.method("name")`.
    pub(super) fn dynamic(&self, receiver: Typed, method: &str, name: Name, span: Span) -> Result<Head> {
        let name = Argument::typed(Tree::string(&name.decode(), span));
        self.apply(self.select(receiver, Name::new(method), span)?, &[name], Type::wildcard(), span)
    }

    pub(super) fn dynamic_call(
        &self,
        receiver: Typed,
        name: Name,
        args: &[Argument],
        expected: Type,
        span: Span,
    ) -> Result<Head> {
        if args.iter().all(|arg| arg.name.is_none()) {
            return self.apply(self.dynamic(receiver, "applyDynamic", name, span)?, args, expected, span);
        }
        let pair = |arg: &Argument| {
            let label = Argument::typed(Tree::string(&arg.name.map(Name::decode).unwrap_or_default(), arg.span));
            let parts = [label, Argument { name: None, ..arg.clone() }];
            Argument::deferred(arg.span, move |context, mode, expected| {
                let pair =
                    context.apply(Tree::ident(known_module("scala.Tuple2"), span).into(), &parts, expected, span)?;
                context.adapt(pair, mode, expected)
            })
        };
        self.apply(
            self.dynamic(receiver, "applyDynamicNamed", name, span)?,
            &args.iter().map(pair).collect::<Vec<_>>(),
            expected,
            span,
        )
    }
}
