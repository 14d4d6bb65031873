//! The accessors that `@BeanProperty` asks for.
//!
//! before: `@BeanProperty var size = 0`
//! after:  also `def getSize() = size` and `def setSize(x$1: Int) = size = x$1`

use super::{ClassPlan, Item};
use crate::compiler::symbols::{Flags, Sym, SymKind, target};
use crate::compiler::syntax::ast::{Node, Statement, TypeExprKind, ValDef};
use crate::compiler::tree::Tree;
use crate::compiler::typer::context::Context;
use crate::compiler::types::Type;

impl Context {
    pub(super) fn enter_bean_accessors(&self, plan: &ClassPlan, members: &mut Vec<Item>) {
        let in_body = plan.syntax.template.body.iter().filter_map(|statement| match statement {
            Statement::Val(val) => Some(val),
            _ => None,
        });
        let mut accessors: Vec<Item> =
            plan.syntax.params.iter().flatten().chain(in_body).flat_map(|val| self.bean_accessors(val)).collect();
        if target().typing.bean_accessors_are_hidden {
            accessors.iter().filter_map(Item::symbol).for_each(|accessor| accessor.add_flags(Flags::BEAN));
        } else {
            accessors.sort_by_key(|item| item.symbol().map(Sym::name));
        }
        members.extend(accessors);
    }

    fn bean_accessors(&self, val: &Node<ValDef>) -> Vec<Item> {
        let verb = val.kind.header.annotations.iter().find_map(|annotation| match *annotation.class.kind {
            TypeExprKind::Ident { name, .. } | TypeExprKind::Select(_, name) if name == "BeanProperty" => Some("get"),
            TypeExprKind::Ident { name, .. } | TypeExprKind::Select(_, name) if name == "BooleanBeanProperty" => {
                Some("is")
            }
            _ => None,
        });
        let (class, span) = (self.owner, val.span);
        let Some((verb, field)) = verb.and_then(|verb| Some((verb, class.term(val.kind.name)?))) else {
            return Vec::new();
        };

        let mut letters = field.name().as_str().chars();
        let property: String = letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
        let flags =
            field.flags() & (Flags::PRIVATE | Flags::PROTECTED | Flags::FINAL | Flags::OVERRIDE | Flags::DEFERRED);
        let flags = if target().typing.bean_accessors_are_hidden { flags - Flags::DEFERRED } else { flags };
        let value_type =
            move |context: &Context| context.require_signature(field, span).map(|()| field.info().value_type().widen());
        let unless_abstract = move |body: Tree| if flags.contains(Flags::DEFERRED) { Tree::empty() } else { body };

        let sign = move |context: &Context, _| Ok(Type::method(&[], value_type(context)?));
        let mut accessors = vec![self.synthesize(format!("{verb}{property}"), flags, span, sign, move |_| {
            unless_abstract(Tree::this(class, span).select(field))
        })];
        if let Some(setter) = class.term(field.name().setter()) {
            let sign = move |context: &Context, method| {
                Ok(Type::method(
                    &[Sym::new(SymKind::Value, "x$1", method, Flags::PARAM).with_info(value_type(context)?)],
                    Type::unit(),
                ))
            };
            let body = move |method: Sym| {
                unless_abstract(
                    Tree::this(class, span)
                        .select(setter)
                        .apply(vec![Tree::ident(method.info().params()[0].sym, span)]),
                )
            };
            accessors.push(self.synthesize(format!("set{property}"), flags, span, sign, body));
        }
        accessors
    }
}
