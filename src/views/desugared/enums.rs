//! Enums keep their own notation, since what they expand into cannot be written by hand.

use super::Printer;
use super::names::{Scope, spell};
use super::text::Text;
use crate::compiler::symbols::{Flags, Sym};
use crate::compiler::tree::{Tree, TreeKind};

pub(super) fn is_enum_case(sym: Sym) -> bool {
    sym.flags().contains(Flags::ENUM | Flags::CASE)
}

impl Printer<'_> {
    /// The cases of an enum, which are members of its companion.
    pub(super) fn enum_cases(&mut self, class: Sym) -> Text {
        let companion = class.companion().filter(|_| class.is(Flags::ENUM) && !class.is_module_class());
        let Some((companion, body)) = companion.and_then(|companion| Some((companion, *self.bodies.get(&companion)?)))
        else {
            return Text::default();
        };
        let cases = body.iter().filter(|member| member.defined().is_some_and(is_enum_case));
        self.within(Scope::Members(companion), |this| {
            Text::stack(cases.map(|case| this.text("", case.span) + this.enum_case(case)).collect::<Vec<_>>())
        })
    }

    fn enum_case(&mut self, case: &Tree) -> Text {
        match &*case.kind {
            TreeKind::ValDef(sym, value) => {
                let head = Text::from(format!("case {}", spell(sym.name())));
                let mut parents = Text::default();
                value.for_each_child(&mut |part| {
                    if let TreeKind::ClassDef(class, body) = &*part.kind {
                        parents = self.parents(*class, body);
                    }
                });
                if parents.is_empty() { head } else { head + " extends " + parents }
            }
            TreeKind::ClassDef(class, body) => self.class(*class, body),
            _ => Text::default(),
        }
    }
}
