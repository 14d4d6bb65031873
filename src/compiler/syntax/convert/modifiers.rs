//! Annotations and modifiers, and which of them, and which statements, are allowed where.

use super::Converter;
use crate::compiler::Diagnostic;
use crate::compiler::diagnostic::Result;
use crate::compiler::syntax::ast::{Header, Modifiers};
use crate::compiler::syntax::concrete::Concrete;
use crate::compiler::syntax::token::same_depth;
use crate::compiler::target::Syntax;

/// What a statement stands in.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Place {
    Package,
    Class,
    /// The body of a trait or an object, which has no constructors of its own.
    TraitOrObject,
    Block,
    Parameters,
    Refinement,
    Existential,
}

const CONFLICTS: [(Modifiers, Modifiers, &str); 3] = [
    (Modifiers::PRIVATE, Modifiers::PROTECTED, "`private` and `protected`"),
    (Modifiers::FINAL, Modifiers::SEALED, "`final` and `sealed`"),
    (Modifiers::PRIVATE, Modifiers::OVERRIDE, "`private` and `override`"),
];

impl Converter<'_> {
    pub(super) fn check_placement(&self, node: &Concrete, place: Place) -> Result<()> {
        let is_package = matches!(node.rule, "package_clause" | "package_object");
        let is_declaration = node.rule.ends_with("_declaration") && node.rule != "import_declaration";
        let is_structural_method = node.rule == "function_definition" && self.has_refined_result(node);
        let message = match place {
            Place::Package if is_package || is_template(node) || node.rule == "import_declaration" => return Ok(()),
            Place::Package if self.rules.top_level_definitions && node.rule.ends_with("_definition") => return Ok(()),
            Place::Package if self.rules.top_level_definitions => {
                "outside a class or an object, only complete definitions can stand"
            }
            Place::Package => "only classes, traits, objects and imports can stand outside a class or an object",
            _ if is_package => "a package cannot be inside a class, an object or a block",
            Place::Block
                if is_declaration
                    || node.rule == "type_definition"
                        && node.child("type").is_none()
                        && !self.rules.local_abstract_types =>
            {
                "only a member of a class or a trait can be declared without a body"
            }
            Place::Refinement if !is_declaration && !is_structural_method && node.rule != "type_definition" => {
                "a structural type holds only declarations"
            }
            Place::Existential if !matches!(node.rule, "type_definition" | "val_declaration") => {
                "`forSome` takes only `type` and `val` declarations"
            }
            _ => return Ok(()),
        };
        Err(self.error(node, message))
    }

    pub(super) fn header(&mut self, node: &Concrete, place: Place) -> Result<Header> {
        let name = node.child("name").map_or(node.last, |name| name.first);
        let annotations = node.children_of_rule("annotation").filter(|annotation| annotation.first < name);
        let annotations = self.each(annotations, Self::annotation)?;
        let mut header = Header { annotations, ..self.modifiers(node.child_of_rule("modifiers"))? };
        if let Some(message) =
            illegal_anywhere(node, &header).or_else(|| illegal_here(node, header.modifiers, place, self.rules))
        {
            return Err(Diagnostic::error(
                "illegal-modifier",
                self.span(node.child_of_rule("modifiers").unwrap_or(node)),
                message,
            ));
        }
        header.modifiers.set(Modifiers::MUTABLE, node.rule.starts_with("var_"));
        header.modifiers.set(Modifiers::TRAIT, node.rule == "trait_definition");
        header.modifiers |= match node.child("name").map_or("", |name| self.before(name)) {
            "enum" => Modifiers::ENUM,
            "enum case" => Modifiers::ENUM | Modifiers::CASE,
            "inline" => Modifiers::INLINE,
            _ => Modifiers::empty(),
        };
        Ok(header)
    }

    pub(super) fn modifiers(&self, node: Option<&Concrete>) -> Result<Header> {
        let mut header = Header::default();
        let Some(node) = node else { return Ok(header) };
        for index in same_depth(self.tokens, node.first).take_while(|&index| index <= node.last) {
            match (self.tokens[index].modifier(), &self.tokens[index + 1]) {
                (Some(modifier), _) if header.modifiers.contains(modifier) => {
                    return Err(self.error(node, format!("`{}` is repeated", self.tokens[index].text)));
                }
                (Some(modifier), _) => header.modifiers |= modifier,
                (None, qualifier) if qualifier.is("this") => header.modifiers |= Modifiers::THIS,
                (None, qualifier) => header.within = Some(qualifier.name()),
            }
        }
        Ok(header)
    }
}

fn is_template(node: &Concrete) -> bool {
    matches!(node.rule, "class_definition" | "trait_definition" | "object_definition")
}

fn illegal_anywhere(node: &Concrete, header: &Header) -> Option<String> {
    let has = |modifier| header.modifiers.contains(modifier);
    let is_class = matches!(node.rule, "class_definition" | "trait_definition");
    let is_type = node.rule == "type_definition";
    let is_abstract = node.rule.ends_with("_declaration") || is_type && node.child("type").is_none();
    // `private[p]` restricts a member less than `private` does.
    let is_private = has(Modifiers::PRIVATE) && header.within.is_none();
    let conflicts = |&&(one, other, _): &&(Modifiers, Modifiers, &str)| {
        has(one | other) && (other != Modifiers::OVERRIDE || is_private)
    };
    if let Some((.., pair)) = CONFLICTS.iter().find(conflicts) {
        return Some(format!("{pair} cannot be combined"));
    }
    let message = if has(Modifiers::LAZY) && !node.rule.starts_with("val_") {
        "only a `val` can be `lazy`"
    } else if has(Modifiers::OPAQUE) && (!is_type || is_abstract) {
        "only a type alias can be `opaque`"
    } else if has(Modifiers::OPEN) && (!is_class || has(Modifiers::FINAL) || has(Modifiers::SEALED)) {
        "only a class or a trait that is neither `final` nor `sealed` can be `open`"
    } else if has(Modifiers::INLINE)
        && (is_type || is_template(node) && !has(Modifiers::GIVEN) || node.rule.starts_with("var_"))
    {
        "only a method or a `val` can be `inline`"
    } else if has(Modifiers::SEALED) && !is_class {
        "only a class or a trait can be `sealed`"
    } else if has(Modifiers::ABSTRACT) && !is_class && (is_type || !has(Modifiers::OVERRIDE)) {
        "only a class is marked `abstract`: a member is abstract when it has no body"
    } else if has(Modifiers::IMPLICIT) && (is_type || node.rule == "trait_definition") {
        "a type or a trait cannot be `implicit`"
    } else if has(Modifiers::IMPLICIT | Modifiers::CASE) && is_class {
        "a case class cannot be `implicit`"
    } else if has(Modifiers::FINAL) && node.rule == "trait_definition" {
        "a trait cannot be `final`"
    } else if is_abstract && (is_private || has(Modifiers::FINAL)) && node.child_of_rule("annotation").is_none() {
        "a member without a body cannot be `private` or `final`, since nothing could implement it"
    } else {
        return None;
    };
    Some(message.to_owned())
}

fn illegal_here(node: &Concrete, modifiers: Modifiers, place: Place, rules: &Syntax) -> Option<String> {
    let for_classes = Modifiers::ABSTRACT | Modifiers::FINAL | Modifiers::SEALED | Modifiers::CASE;
    let message = match place {
        _ if modifiers.contains(Modifiers::OVERRIDE)
            && rules.legacy_constructs
            && matches!(node.rule, "class_definition" | "trait_definition") =>
        {
            "a class or a trait cannot be marked `override`"
        }
        _ if modifiers.contains(Modifiers::LAZY) && rules.legacy_constructs && node.rule == "val_declaration" => {
            "a `lazy val` needs a value"
        }
        Place::Package if modifiers.contains(Modifiers::IMPLICIT) && !rules.top_level_definitions => {
            "an `implicit` class or object must be inside an object"
        }
        Place::Block if modifiers.intersects(Modifiers::PRIVATE | Modifiers::PROTECTED | Modifiers::OVERRIDE) => {
            "a local definition cannot be `private`, `protected` or `override`"
        }
        Place::Block if modifiers.intersects(for_classes) && !is_template(node) => {
            "a local value or method can only be `implicit` or `lazy`"
        }
        Place::Block if modifiers.contains(Modifiers::OPAQUE) => "a local type cannot be `opaque`",
        Place::Refinement | Place::Existential if !modifiers.is_empty() => "a declaration in a type takes no modifiers",
        _ => return None,
    };
    Some(message.to_owned())
}
