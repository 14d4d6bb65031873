//! Each method of an `extension` takes the extension's parameters before its own.
//!
//! before: `extension [T](xs: List[T]) def second[U](u: U) = …`
//! after:  `def second[T](xs: List[T])[U](u: U) = …`

use super::Converter;
use super::modifiers::Place;
use super::parameters::{TypeParams, is_implicit};
use crate::compiler::Diagnostic;
use crate::compiler::diagnostic::Result;
use crate::compiler::syntax::ast::*;
use crate::compiler::syntax::concrete::Concrete;

/// What an `extension` gives each of its methods.
#[derive(Default)]
pub(super) struct Receiver {
    pub generics: TypeParams,
    pub params: ParamLists,
}

impl Converter<'_> {
    pub(super) fn extension(&mut self, node: &Concrete, place: Place) -> Result<Vec<Statement>> {
        let receiver = Receiver { generics: self.type_params(&node.children)?, params: self.written_lists(node, 0)? };
        if !matches!(receiver.params.iter().filter(|list| !is_implicit(list)).collect::<Vec<_>>()[..], [only] if only.len() == 1)
        {
            return Err(self.error(node, "an extension takes exactly one parameter, besides `using` lists"));
        }
        let members = &self.part(node, "body")?.children;
        if members.is_empty() {
            return Err(self.error(node, "an extension needs at least one method"));
        }
        self.each(members, |this, member| match member.rule {
            "function_definition" | "function_declaration" => {
                let method = this.confining_placeholders(|this| this.method_of(&receiver, member, place))?;
                Ok(Statement::Def(Node::new(extension_method(&receiver, method.0), method.1)))
            }
            "import_declaration" => Err(Diagnostic::unsupported(this.span(member), "`export` in an extension")),
            _ => Err(this.error(member, "an extension can hold only methods")),
        })
    }
}

/// `method` has the receiver's lists already, and only its own type parameters.
fn extension_method(receiver: &Receiver, mut method: DefDef) -> DefDef {
    method.header.modifiers |= Modifiers::EXTENSION;
    let mut lists_before = receiver.params.len();
    // `a +: b` calls the method on `b`, so the operand that stands on the left must come second.
    if method.name.ends_with("$colon") && method.params.get(lists_before).is_some_and(|list| !is_implicit(list)) {
        let operand = method.params.remove(lists_before);
        lists_before = receiver.params.iter().take_while(|list| is_implicit(list)).count();
        method.params.insert(lists_before, operand);
    }
    let own = std::mem::replace(&mut method.type_params, receiver.generics.params.clone());
    match lists_before {
        _ if own.is_empty() => {}
        0 => method.type_params.extend(own),
        _ => method.later_type_params = Some((lists_before, own)),
    }
    method
}
