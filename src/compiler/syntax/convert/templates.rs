//! Classes, traits, objects and `new`.
//!
//! before: `new A(1) { def f = 2 }`
//! after:  `{ final class $anon extends A(1) { def f = 2 }; new $anon() }`

use super::modifiers::Place;
use super::{Converter, build, companions, enums, givens};
use crate::compiler::diagnostic::Result;
use crate::compiler::name::Name;
use crate::compiler::syntax::ast::*;
use crate::compiler::syntax::concrete::Concrete;
use crate::compiler::syntax::syntax_error;
use crate::compiler::{Diagnostic, Span};

/// Types, argument lists and bodies in their written order, however tree-sitter has nested them.
fn pieces<'n>(nodes: impl IntoIterator<Item = &'n Concrete>) -> Vec<&'n Concrete> {
    let is_group =
        |node: &Concrete| matches!(node.rule, "extends_clause" | "compound_type" | "applied_constructor_type");
    nodes.into_iter().flat_map(|node| if is_group(node) { pieces(&node.children) } else { vec![node] }).collect()
}

fn is_body(node: &Concrete) -> bool {
    matches!(node.rule, "template_body" | "refinement" | "structural_type")
}

impl Converter<'_> {
    /// The class, and its companion if its head puts something there.
    pub(super) fn class(&mut self, node: &Concrete, place: Place) -> Result<Vec<Statement>> {
        let header = self.header(node, place)?;
        let written = self.part(node, "name")?;
        self.check_constructor(node, header.modifiers)?;
        let is_trait = header.modifiers.contains(Modifiers::TRAIT);
        let generics = self.type_params(&node.children)?;
        if let Some(bound) = generics.evidence.first().filter(|_| is_trait && !self.rules.trait_parameters) {
            return Err(syntax_error(
                bound.ty.span,
                "a trait has no constructor, so it cannot have context or view bounds",
            ));
        }
        let annotations = node.children_of_rule("annotation").filter(|annotation| annotation.first > written.first);
        let annotations = self.each(annotations, Self::annotation)?;
        let constructor = Header { annotations, ..self.modifiers(node.child_of_rule("access_modifier"))? };
        let params = self.param_lists(node, &generics.evidence)?;
        let outer_evidence = std::mem::replace(&mut self.class_evidence, generics.evidence);
        let (template, derived) =
            self.definition_template(node, if is_trait { Place::TraitOrObject } else { Place::Class })?;
        self.class_evidence = outer_evidence;
        if is_trait && template.parents.iter().any(has_arguments) {
            return Err(self.error(written, "a trait cannot pass arguments to its parents"));
        }
        let (name, type_params) = (self.name(written)?, generics.params);
        let class = ClassDef { header, name, type_params, constructor, params, template };
        self.with_companion(class, &derived, self.span_at(node, written))
    }

    fn with_companion(&self, mut class: ClassDef, derived: &[TypeExpr], span: Span) -> Result<Vec<Statement>> {
        let mut members = Vec::new();
        if class.header.modifiers & (Modifiers::ENUM | Modifiers::CASE) == Modifiers::ENUM {
            let path = format!("{}{}", self.path, class.name.decode());
            members = enums::expand(&mut class, &path, self.tokens, span)?;
        }
        for type_class in derived {
            members.push(companions::derived_instance(&class, type_class)?);
        }
        let companion = (!members.is_empty()).then(|| companions::companion(&class, members, span));
        Ok(givens::expand(Statement::Class(Node::new(class, span))).into_iter().chain(companion).collect())
    }

    fn check_constructor(&self, node: &Concrete, modifiers: Modifiers) -> Result<()> {
        let first_list = node.child_of_rule("class_parameters");
        let is_explicit = |list: &&Concrete| !matches!(self.tokens[list.first + 1].reserved(), "implicit" | "using");
        let explicit = node.children_of_rule("class_parameters").find(is_explicit);
        let by_name = |param: &Concrete| param.child_of_rule("lazy_parameter_type").is_some();
        let is_case =
            modifiers.contains(Modifiers::CASE) && !(modifiers.contains(Modifiers::ENUM) && first_list.is_none());
        let message = if modifiers.contains(Modifiers::TRAIT)
            && !self.rules.trait_parameters
            && first_list.or(node.child_of_rule("access_modifier")).is_some()
        {
            "a trait cannot have parameters in Scala 2"
        } else if modifiers.contains(Modifiers::TRAIT)
            && !self.rules.trait_parameters
            && node.children.iter().skip_while(|child| child.role != "name").any(|child| child.rule == "annotation")
        {
            "a trait has no constructor to annotate"
        } else if is_case
            && !modifiers.contains(Modifiers::ABSTRACT)
            && node.child_of_rule("access_modifier").is_some_and(|access| self.tokens[access.last - 1].is("this"))
        {
            "`apply` and `copy` could not call a constructor that is for `this` alone"
        } else if is_case && (first_list.is_none() || explicit.is_none() && self.rules.case_classes_need_explicit_list)
        {
            "a case class needs a parameter list: add `()`, or make it a `case object`"
        } else if is_case && explicit.is_some_and(|list| list.children.iter().any(by_name)) {
            "a case class cannot take its parameters by name"
        } else if is_case
            && explicit.is_some_and(|list| {
                list.children
                    .iter()
                    .any(|param| self.first(param).is("private") && self.tokens[param.first + 2].is("this"))
            })
            && self.rules.legacy_constructs
        {
            "a case class's parameter cannot be `private[this]`"
        } else if modifiers & (Modifiers::IMPLICIT | Modifiers::GIVEN) == Modifiers::IMPLICIT
            && explicit.is_none_or(|list| list.children.len() != 1)
        {
            "an implicit class takes exactly one parameter in its first list"
        } else {
            return Ok(());
        };
        Err(self.error(self.part(node, "name")?, message))
    }

    pub(super) fn object(&mut self, node: &Concrete, place: Place) -> Result<Statement> {
        let header = self.header(node, place)?;
        let written = self.part(node, "name")?;
        let (template, derived) = self.definition_template(node, Place::TraitOrObject)?;
        if template.self_def.as_ref().is_some_and(|own| own.kind.ty.is_some()) {
            self.require_legacy(written, "an object cannot have a self type")?;
        }
        if let Some(type_class) = derived.first() {
            return Err(Diagnostic::unsupported(type_class.span, "`derives` on an object"));
        }
        let name = if node.rule == "package_object" { Name::new("package") } else { self.name(written)? };
        Ok(Statement::Object(Node::new(ObjectDef { header, name, template }, self.span_at(node, written))))
    }

    pub(super) fn package_object(&mut self, node: &Concrete) -> Result<Statement> {
        let path = vec![self.name(self.part(node, "name")?)?];
        let statements = vec![self.object(node, Place::Package)?];
        Ok(Statement::Package(Node::new(Package { path, statements }, self.span(node))))
    }

    /// The parents and the body, and the type classes after `derives`.
    fn definition_template(&mut self, node: &Concrete, place: Place) -> Result<(Template, Vec<TypeExpr>)> {
        let mut pieces = pieces(node.children.iter().filter(|child| child.rule == "extends_clause" || is_body(child)));
        let end = pieces.len() - usize::from(pieces.last().is_some_and(|last| is_body(last)));
        let start = pieces.iter().position(|piece| self.before(piece) == "derives").unwrap_or(end);
        let derived = self.each(pieces.drain(start..end), Self::ty)?;
        let (outer, name) = (self.path.len(), self.first(self.part(node, "name")?).text);
        self.path.extend([name, if node.rule == "object_definition" { "$." } else { "." }]);
        let template = self.template(&pieces, place)?;
        self.path.truncate(outer);
        Ok((template, derived))
    }

    pub(super) fn instance(&mut self, node: &Concrete) -> Result<Expr> {
        let (pieces, span) = (pieces(&node.children), self.span(node));
        let template = self.template(&pieces, Place::Class)?;
        let has_body = !template.body.is_empty() || pieces.last().is_some_and(|last| is_body(last));
        if let ([only], false) = (&template.parents[..], has_body) {
            return Ok(construct(only.clone(), span));
        }
        Ok(anonymous_instance(Modifiers::empty(), template, span))
    }

    pub(super) fn annotation(&mut self, node: &Concrete) -> Result<Annotation> {
        let mut constructions = self.constructions(&pieces(&node.children))?;
        let mut annotation = constructions.pop().ok_or_else(|| self.unexpected(node))?;
        annotation.arguments.resize(annotation.arguments.len().max(1), Vec::new());
        Ok(annotation)
    }

    fn template(&mut self, pieces: &[&Concrete], place: Place) -> Result<Template> {
        let mut template = Template::default();
        let mut parents = pieces;
        if let [marker, early, rest @ ..] = pieces
            && marker.first == early.first
        {
            self.require_legacy(early, "there are no early definitions: give the trait parameters")?;
            template.body = self.early_definitions(self.only_child(early)?)?;
            parents = rest;
        }
        let body = parents.split_last().filter(|(last, _)| is_body(last) && self.before(last) != "with");
        template.parents = self.constructions(body.map_or(parents, |(_, parents)| parents))?;
        if let Some(mixin) =
            template.parents.iter().skip(1).find(|parent| has_arguments(parent) && !self.rules.trait_parameters)
        {
            return Err(syntax_error(mixin.class.span, "only the first parent can take arguments"));
        }
        let mut nodes = body.map_or(&[][..], |(body, _)| &body.children);
        if let [header, rest @ ..] = nodes
            && self.is_header(header)
            && let [binding] = &header.children[0].children[..]
            && (!self.first(header).is("(") || binding.children.len() == 1)
        {
            (template.self_def, nodes) = (Some(self.self_def(binding)?), rest);
        }
        let outer = self.holders.enter_class();
        template.body.extend(self.statements(nodes, place)?);
        self.holders.leave_class(outer);
        Ok(template)
    }

    fn constructions(&mut self, pieces: &[&Concrete]) -> Result<Vec<Construction>> {
        let mut constructions: Vec<Construction> = Vec::new();
        for (index, piece) in pieces.iter().enumerate() {
            let is_marker = pieces.get(index + 1).is_some_and(|next| next.first == piece.first);
            match constructions.last_mut() {
                _ if is_marker => {}
                Some(last) if piece.rule == "arguments" => {
                    last.using_lists.extend(self.is_using(piece).then_some(last.arguments.len()));
                    last.arguments.push(self.arguments(piece)?);
                }
                _ if is_body(piece) || self.before(piece) == "," && self.rules.legacy_constructs => {
                    return Err(self.error(piece, "expected `with` and a trait"));
                }
                _ => constructions.push(Construction::new(self.ty(piece)?, Vec::new())),
            }
        }
        Ok(constructions)
    }

    fn early_definitions(&mut self, block: &Concrete) -> Result<Vec<Statement>> {
        let statements = self.statements(&block.children, Place::TraitOrObject)?;
        let mark = |statement| match statement {
            Statement::Val(val) if val.kind.value.is_some() => {
                let mut early = ValDef::clone(&val.kind);
                early.header.modifiers |= Modifiers::EARLY;
                Ok(Statement::Val(Node::new(early, val.span)))
            }
            Statement::Type(_) => Ok(statement),
            _ => Err(self.error(block, "only values can be defined before the parents")),
        };
        statements.into_iter().map(mark).collect()
    }

    fn self_def(&mut self, binding: &Concrete) -> Result<Node<ValDef>> {
        let written = self.first(binding);
        if written.is("_") {
            // scalac reads it as a placeholder first, which uses up a number.
            self.fresh.next("x$");
        }
        let name = if written.is_name() { written.name() } else { Name::new("_") };
        let ty = self.optional(binding.children.get(1), Self::ty)?;
        Ok(build::param(Modifiers::empty(), name, ty, self.span(binding)))
    }
}

fn has_arguments(parent: &Construction) -> bool {
    parent.arguments.iter().any(|list| !list.is_empty())
}

pub(super) fn anonymous_instance(modifiers: Modifiers, template: Template, span: Span) -> Expr {
    let name = Name::new("$anon");
    let (header, constructor) = (build::header(modifiers | Modifiers::FINAL), Header::default());
    let class = ClassDef { header, name, type_params: Vec::new(), constructor, params: Vec::new(), template };
    let instance = construct(Construction::new(build::named_type(name, span), Vec::new()), span);
    build::block(vec![Statement::Class(Node::new(class, span))], instance, span)
}

pub(super) fn construct(Construction { class, mut arguments, using_lists }: Construction, span: Span) -> Expr {
    arguments.resize(arguments.len().max(1), Vec::new());
    let apply = |new, (index, list)| build::application(new, list, using_lists.contains(&index), span);
    arguments.into_iter().enumerate().fold(Node::new(ExprKind::New(class), span), apply)
}
