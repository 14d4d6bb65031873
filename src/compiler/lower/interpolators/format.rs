//! The `f` interpolator: checks each value against its specifier, and calls `format`.

use super::Interpolation;
use super::specifier::{Specifier, format_error};
use crate::compiler::constant::Constant;
use crate::compiler::diagnostic::{Diagnostic, Result};
use crate::compiler::name::FreshNames;
use crate::compiler::symbols::{Builtin, Flags, Sym, SymKind, known_module, target};
use crate::compiler::tree::{Tree, TreeKind};
use crate::compiler::types::Type;
use crate::text::{Text, intern};

impl Interpolation {
    pub(super) fn format(mut self, owner: Sym, fresh: &mut FreshNames) -> Result<Tree> {
        let (pattern, types) = self.check()?;
        if target().matching.plain_formats_concatenate {
            if let Some(strings) = self.values.iter().map(string_literal).collect() {
                return self.constant(&pattern, strings);
            }
            if let Some(texts) = self.values.iter().map(super::string_constant).collect::<Option<Vec<_>>>() {
                return self.formatted(&pattern, &texts);
            }
            if pattern.matches('%').count() == self.values.len() && pattern.matches("%s").count() == self.values.len() {
                self.texts = pattern.split("%s").map(Into::into).collect();
                return Ok(self.concatenate());
            }
        } else if !pattern.contains('%') && !target().matching.formats_always {
            return Ok(Tree::string(&pattern, self.span).ascribed(Type::string()));
        }
        let mut definitions = Vec::new();
        if target().matching.formats_store_values {
            for (value, ty) in self.values.iter_mut().zip(types) {
                let local = Sym::new(SymKind::Value, fresh.next("arg$macro$"), owner, Flags::empty()).with_info(ty);
                value.change_owner(owner, local);
                let span = value.span;
                definitions.push(Tree::val_def(local, std::mem::replace(value, Tree::ident(local, span)), span));
            }
        }
        let predef = Type::this(known_module("scala.Predef").module_class());
        let operations = predef.member("augmentString").expect("a standard conversion").info().result();
        let operations =
            Tree::new(TreeKind::New, operations, self.span).call("<init>", vec![Tree::string(&pattern, self.span)]);
        Ok(Tree::block(definitions, operations.call("format", self.values)))
    }

    /// Gives the whole format string, and the type that each value is passed as.
    fn check(&mut self) -> Result<(String, Vec<Type>)> {
        let (mut pattern, mut types) = (String::new(), Vec::new());
        for (index, text) in self.texts.iter().enumerate() {
            let mut specifiers = Specifier::all_in(text, self.span)?.into_iter().peekable();
            if let Some(value) = index.checked_sub(1).map(|index| &mut self.values[index]) {
                match specifiers.next_if(|first| first.offset == 0 && first.takes_value()) {
                    Some(own) if own.is_indexed() => return Err(Diagnostic::unsupported(self.span, INDEXES)),
                    Some(own) => types.push(convert(value, &own)?),
                    None => {
                        pattern.push_str("%s");
                        types.push(Type::any());
                    }
                }
            }
            for stray in specifiers.filter(Specifier::takes_value) {
                self.check_stray(&stray, index)?;
            }
            pattern.push_str(text);
        }
        Ok((pattern, types))
    }

    /// A specifier that does not follow a value can only name one: `%<d` formats the previous value again.
    fn check_stray(&self, specifier: &Specifier<'_>, values_before: usize) -> Result<()> {
        if !specifier.is_indexed() {
            let message = format!("`{specifier}` does not directly follow a value");
            return Err(format_error(self.span, message).with_hint("write `%%` for a percent sign"));
        }
        let previous = self.values[..values_before].last().filter(|_| specifier.repeats_value());
        match previous.is_some_and(|value| specifier.accepted_types().iter().any(|&ty| value.ty.conforms_to(ty))) {
            true => Ok(()),
            false => Err(Diagnostic::unsupported(self.span, INDEXES)),
        }
    }

    /// Constant strings are formatted at once.
    fn formatted(&self, pattern: &str, texts: &[super::Text]) -> Result<Tree> {
        let declined = || Diagnostic::unsupported(self.span, "this format for a constant string");
        let (mut pieces, mut texts) = (pattern.split('%'), texts.iter());
        let mut whole = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let (width, rest) = piece.split_once('s').ok_or_else(declined)?;
            let width: isize = if width.is_empty() { 0 } else { width.parse().map_err(|_| declined())? };
            let text = texts.next().ok_or_else(declined)?;
            let padding = " ".repeat(width.unsigned_abs().min(1 << 16).saturating_sub(text.encode_utf16().count()));
            whole.extend(if width < 0 { [text.as_str(), &padding, rest] } else { [&padding, text.as_str(), rest] });
        }
        Ok(Tree::string(&whole, self.span))
    }

    /// A format of literal strings alone is applied by the compiler.
    fn constant(&self, pattern: &str, strings: Vec<Text>) -> Result<Tree> {
        let (mut text, mut end, mut strings) = (String::new(), 0, strings.into_iter());
        for specifier in Specifier::all_in(pattern, self.span)? {
            let value = if specifier.takes_value() { strings.next() } else { Some(intern("")) };
            let formatted = value.and_then(|value| specifier.applied_to(&value)).ok_or_else(|| {
                Diagnostic::unsupported(self.span, format!("`{specifier}` in a format of literal strings"))
            })?;
            text.extend([&pattern[end..specifier.offset], &formatted]);
            end = specifier.end();
        }
        Ok(Tree::string(&(text + &pattern[end..]), self.span))
    }
}

fn string_literal(value: &Tree) -> Option<Text> {
    match value.constant() {
        Some(Constant::String(text)) => Some(text),
        _ => None,
    }
}

const INDEXES: &str = "argument indexes in an `f` string";

/// Widens a number if the specifier needs that, and gives the type that it accepts the value as.
fn convert(value: &mut Tree, specifier: &Specifier<'_>) -> Result<Type> {
    let accepted = specifier.accepted_types();
    if let Some(&ty) = accepted.iter().find(|&&ty| value.ty.conforms_to(ty)) {
        return Ok(ty);
    }
    if let Some(wider) = accepted.iter().find(|&&ty| value.ty.weakly_conforms_to(ty)).and_then(|ty| ty.primitive()) {
        *value = match value.ty.primitive().filter(|_| target().matching.formats_always) {
            Some(own) => {
                let span = value.span;
                let conversion = format!("{}2{}", own.name(), wider.name()).to_lowercase();
                Tree::call_static(&format!("scala.{}", own.name()), &conversion, vec![value.take()], span)
            }
            None => value.take().widened_to(wider),
        };
        return Ok(wider.ty());
    }
    Err(match value.ty.builtin() {
        Some(Builtin::Primitive(_) | Builtin::String | Builtin::Any) => {
            format_error(value.span, format!("`{specifier}` cannot format a value of type {}", value.ty.widen()))
        }
        _ => Diagnostic::unsupported(value.span, "an implicit conversion of a value in an `f` string"),
    })
}
