//! Lists of type parameters and of value parameters.
//!
//! before: `def max[A: Ordering](a: A, b: A)`
//! after:  `def max[A](a: A, b: A)(implicit evidence$1: Ordering[A])`

use super::modifiers::Place;
use super::{Converter, build};
use crate::compiler::diagnostic::Result;
use crate::compiler::name::Name;
use crate::compiler::syntax::ast::*;
use crate::compiler::syntax::concrete::Concrete;
use crate::compiler::syntax::needs_scala_2_13;

#[derive(Default)]
pub(super) struct TypeParams {
    pub params: Vec<Node<TypeDef>>,
    /// The types of the implicit parameters that context and view bounds stand for.
    pub evidence: Vec<TypeExpr>,
}

impl Converter<'_> {
    /// The type parameters among a definition's children.
    pub(super) fn type_params(&mut self, siblings: &[Concrete]) -> Result<TypeParams> {
        let mut converted = TypeParams::default();
        let Some(list) = siblings.iter().find(|node| node.rule == "type_parameters") else { return Ok(converted) };
        let tokens = self.tokens;
        for nodes in list.children.chunk_by(|_, next| !tokens[next.first - 1].is(",")) {
            let param = self.type_param(nodes)?;
            for bound in nodes.iter().filter(|node| matches!(node.rule, "view_bound" | "context_bound")) {
                let (ty, span) = (self.ty(self.only_child(bound)?)?, self.span(bound));
                let subject = vec![build::named_type(param.kind.name, span)];
                converted.evidence.push(match bound.rule {
                    "view_bound" => build::function_type(subject, ty, span),
                    _ => build::applied_type(ty, subject, span),
                });
            }
            converted.params.push(param);
        }
        Ok(converted)
    }

    /// The type parameters of something that has no constructor to take evidence.
    pub(super) fn plain_type_params(&mut self, siblings: &[Concrete]) -> Result<Vec<Node<TypeDef>>> {
        let TypeParams { params, evidence } = self.type_params(siblings)?;
        match evidence.first() {
            Some(bound) => {
                Err(super::syntax_error(bound.span, "only a class or a method can have context or view bounds"))
            }
            None => Ok(params),
        }
    }

    fn type_param(&mut self, nodes: &[Concrete]) -> Result<Node<TypeDef>> {
        let written = nodes.iter().find(|node| node.role == "name").ok_or_else(|| self.unexpected(&nodes[0]))?;
        let annotations = self.each(nodes.iter().filter(|node| node.rule == "annotation"), Self::annotation)?;
        let modifiers = match self.first(written).text {
            _ if written.first == written.last => Modifiers::empty(),
            "+" => Modifiers::COVARIANT,
            _ => Modifiers::CONTRAVARIANT,
        };
        let name = match self.last(written) {
            name if name.is("_") && self.rules.wildcard_is_a_pattern => self.fresh.next("_$$"),
            name if name.is("_") || name.is_name() && !name.is_plain("+") && !name.is_plain("-") => name.name(),
            _ => return Err(self.unexpected(written)),
        };
        let header = Header { annotations, modifiers, within: None };
        let param = TypeDef {
            header,
            name,
            type_params: self.plain_type_params(nodes)?,
            bounds: self.bounds(nodes)?,
            alias: None,
        };
        Ok(Node::new(param, self.span(written)))
    }

    pub(super) fn bounds(&mut self, siblings: &[Concrete]) -> Result<Bounds> {
        let bound = |rule| siblings.iter().find(|node| node.rule == rule).and_then(|bound| bound.children.first());
        Ok(Bounds {
            lower: self.optional(bound("lower_bound"), Self::ty)?,
            upper: self.optional(bound("upper_bound"), Self::ty)?,
        })
    }

    /// The parameter lists of a method or a class. Evidence goes first in the implicit list.
    pub(super) fn param_lists(&mut self, definition: &Concrete, evidence: &[TypeExpr]) -> Result<ParamLists> {
        let lists = definition.children.iter().filter(|node| matches!(node.rule, "parameters" | "class_parameters"));
        let (mut converted, mut has_implicit_list) = (Vec::new(), false);
        for list in lists {
            if has_implicit_list {
                return Err(self.error(list, "no parameter list can follow the implicit one"));
            }
            has_implicit_list = self.tokens[list.first + 1].is("implicit");
            converted.push(self.param_list(list, has_implicit_list)?);
        }
        if !evidence.is_empty() {
            let modifiers = Modifiers::IMPLICIT | Modifiers::SYNTHETIC;
            let param =
                |ty: &TypeExpr| build::param(modifiers, self.fresh.next("evidence$"), Some(ty.clone()), ty.span);
            let mut list: Vec<_> = evidence.iter().map(param).collect();
            list.extend(converted.pop_if(|_| has_implicit_list).unwrap_or_default());
            converted.push(list);
        }
        Ok(converted)
    }

    fn param_list(&mut self, list: &Concrete, is_implicit: bool) -> Result<Vec<Node<ValDef>>> {
        let has_type = |param: &Concrete, rule| param.child_of_rule(rule).is_some();
        let before_last = &list.children[..list.children.len().saturating_sub(1)];
        if let Some(early) = before_last.iter().find(|param| has_type(param, "repeated_parameter_type")) {
            return Err(self.error(early, "a repeated parameter must come last"));
        }
        let repeated = list.children.last().filter(|param| has_type(param, "repeated_parameter_type"));
        if let Some(repeated) =
            repeated.filter(|_| list.children.iter().any(|param| param.child("default_value").is_some()))
        {
            return Err(self.error(repeated, "a list with a repeated parameter cannot have default arguments"));
        }
        if is_implicit && list.children.is_empty() {
            return Err(self.error(list, "an implicit list needs a parameter"));
        }
        self.each(&list.children, |this, param| this.param(param, is_implicit))
    }

    fn param(&mut self, node: &Concrete, is_implicit: bool) -> Result<Node<ValDef>> {
        let mut header = self.header(node, Place::Parameters)?;
        let written = self.part(node, "name")?;
        let name: Name = self.name(written)?;
        header.modifiers |= match self.before(written) {
            "val" | "var" if node.rule == "parameter" => {
                return Err(self.error(node, "only a class parameter can be a `val` or a `var`"));
            }
            "val" => Modifiers::MEMBER,
            "var" => Modifiers::MEMBER | Modifiers::MUTABLE,
            _ if !header.modifiers.is_empty() => {
                return Err(self.error(node, "a parameter with modifiers needs `val` or `var`"));
            }
            _ => Modifiers::empty(),
        };
        let ty = node.children.iter().find(|child| self.before(child) == ":");
        let ty = ty.ok_or_else(|| self.error(node, format!("the parameter `{}` needs a type", name.decode())))?;
        if ty.rule == "lazy_parameter_type" {
            if header.modifiers.contains(Modifiers::MEMBER)
                && !header.modifiers.contains(Modifiers::PRIVATE | Modifiers::THIS)
            {
                return Err(self.error(node, "a `val` or `var` parameter cannot be passed by name"));
            }
            if is_implicit && !self.rules.by_name_implicits {
                return Err(needs_scala_2_13(self.span(node), "an implicit parameter passed by name"));
            }
        }
        if is_implicit {
            header.modifiers |= Modifiers::IMPLICIT;
        }
        let ty = Some(self.param_type(ty)?);
        let value = self.optional(node.child("default_value"), Self::expression)?;
        Ok(Node::new(ValDef { header, name, ty, value }, self.span_at(node, written)))
    }
}
