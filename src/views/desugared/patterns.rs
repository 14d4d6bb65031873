//! Cases and patterns.

use super::Printer;
use super::literals::literal;
use super::names::{Scope, colon_after, spell};
use super::text::Text;
use crate::compiler::constant::Constant;

use crate::compiler::tree::{Case, Pattern, PatternKind, Tree, TreeKind};
use crate::compiler::types::{Primitive, Type, TypeKind};

impl Printer<'_> {
    pub(super) fn cases(&mut self, cases: &[Case]) -> Text {
        Text::stack(cases.iter().map(|case| self.case(case)).collect::<Vec<_>>()).braced()
    }

    fn case(&mut self, case: &Case) -> Text {
        let head = self.text("case ", case.pattern.span) + self.pattern(&case.pattern);
        self.within(Scope::Locals(case.pattern.variables()), |this| {
            let head = if case.guard.is_empty() { head } else { head + " if " + this.operand(&case.guard) } + " =>";
            match this.unbraced(&case.body) {
                body if body.fits_after(&head) => head + " " + body,
                body => Text::stack([head, body.indented()]),
            }
        })
    }

    fn pattern(&mut self, pattern: &Pattern) -> Text {
        match &*pattern.kind {
            PatternKind::Wildcard => "_".into(),
            PatternKind::Rest => "_*".into(),
            PatternKind::Typed { tested, .. } => format!("_: {}", self.tested_type(*tested)).into(),
            PatternKind::Bind(variable, inner) => self.binding(spell(variable.name()), inner),
            PatternKind::Value(value) => self.value_pattern(value),
            PatternKind::Constructor { args, .. } if pattern.ty.as_tuple().is_some() && args.len() > 1 => {
                self.pattern_list(args)
            }
            PatternKind::Constructor { class, args, .. } => {
                let companion = class.companion_module().and_then(|module| self.path_to(pattern.ty.prefix(), module));
                Text::from(companion.unwrap_or_else(|| spell(class.name()))) + self.pattern_list(args)
            }
            PatternKind::Extractor { call, args, .. } if let Some((name, parts)) = interpolator(call) => {
                let splices = args.iter().map(|arg| Text::from("${") + self.pattern(arg) + "}").chain(["\"".into()]);
                parts
                    .into_iter()
                    .zip(splices)
                    .fold(Text::from(format!("{name}\"")), |text, (part, splice)| text + part + splice)
            }
            PatternKind::Extractor { call, args, .. } => {
                let extractor = call.receiver().map(|extractor| self.expression(extractor)).unwrap_or_default();
                extractor + self.pattern_list(args)
            }
            PatternKind::Alternatives(options) => {
                let options = options.iter().map(|option| self.pattern(option));
                options.reduce(|all, option| all + " | " + option).unwrap_or_default()
            }
        }
    }

    fn binding(&mut self, name: String, inner: &Pattern) -> Text {
        let is_variable = name.starts_with(char::is_lowercase);
        match &*inner.kind {
            PatternKind::Wildcard if is_variable => name.into(),
            PatternKind::Rest if self.notation.splat == "*" => format!("{name}*").into(),
            PatternKind::Typed { tested, .. } if is_variable => {
                format!("{name}{}{}", colon_after(&name), self.tested_type(*tested)).into()
            }
            PatternKind::Typed { .. } | PatternKind::Alternatives(_) | PatternKind::Bind(..) => {
                Text::from(format!("{name} @ (")) + self.pattern(inner) + ")"
            }
            _ => Text::from(format!("{name} @ ")) + self.pattern(inner),
        }
    }

    /// A plain name in lower case would bind a variable.
    fn value_pattern(&mut self, value: &Tree) -> Text {
        let path = value.is_path().then(|| self.path(value.ty)).flatten();
        match (value.constant(), path) {
            (Some(narrow @ (Constant::Byte(_) | Constant::Short(_))), _) => {
                narrow.convert(Primitive::Int).map(literal).unwrap_or_default().into()
            }
            (_, Some(name)) if name.starts_with(char::is_lowercase) && !name.contains('.') && name != "this" => {
                format!("`{name}`").into()
            }
            _ => self.expression(value),
        }
    }

    fn pattern_list(&mut self, patterns: &[Pattern]) -> Text {
        Text::list("(", patterns.iter().map(|pattern| self.pattern(pattern)).collect(), ")")
    }

    /// Type arguments that were left open are `_` again.
    pub(super) fn tested_type(&mut self, ty: Type) -> String {
        self.simple_type(ty).unwrap_or_else(|| match ty.kind() {
            TypeKind::Existential { body, .. } => self.tested_type(body),
            TypeKind::Ref { prefix, sym, args: args @ [_, ..] } => {
                let args: Vec<String> =
                    args.iter().map(|&arg| self.ty(arg).unwrap_or(self.notation.wildcard_type.to_owned())).collect();
                format!("{}[{}]", self.required_type(Type::reference(prefix, sym, &[])), args.join(", "))
            }
            _ => ty.to_string(),
        })
    }
}

/// The name and the text of the `s"a$b"` that an extractor came from. It is no path, so it has no other spelling.
fn interpolator(call: &Tree) -> Option<(String, Vec<String>)> {
    let extractor = call.receiver().filter(|extractor| !extractor.is_path())?;
    let mut parts = Vec::new();
    extractor.walk(&mut |tree| {
        if let TreeKind::Literal(Constant::String(part)) = *tree.kind {
            parts.push(part.replace('$', "$$").replace('"', "$\""));
        }
    });
    Some((spell(extractor.symbol()?.name()), parts))
}
