//! Lists of type parameters and of value parameters.
//!
//! before: `def max[A: Ordering](a: A, b: A)`
//! after:  `def max[A](a: A, b: A)(implicit evidence$1: Ordering[A])`

use super::modifiers::Place;
use super::{Converter, build};
use crate::compiler::diagnostic::Result;
use crate::compiler::name::{FreshNames, Name};
use crate::compiler::syntax::ast::*;
use crate::compiler::syntax::concrete::Concrete;
use crate::compiler::syntax::needs_scala_2_13;

#[derive(Default)]
pub(super) struct TypeParams {
    pub params: Vec<Node<TypeDef>>,
    pub evidence: Vec<Evidence>,
}

/// The implicit parameter that a context or view bound stands for.
#[derive(Clone)]
pub(super) struct Evidence {
    /// From `A: Ordering as order`.
    pub name: Option<Name>,
    pub ty: TypeExpr,
}

impl Converter<'_> {
    /// The type parameters among a definition's children.
    pub(super) fn type_params(&mut self, siblings: &[Concrete]) -> Result<TypeParams> {
        match siblings.iter().find(|node| node.rule == "type_parameters") {
            Some(list) => self.type_param_list(&list.children),
            None => Ok(TypeParams::default()),
        }
    }

    pub(super) fn type_param_list(&mut self, list: &[Concrete]) -> Result<TypeParams> {
        let (mut converted, tokens) = (TypeParams::default(), self.tokens);
        for nodes in list.chunk_by(|_, next| !tokens[next.first - 1].is(",") || next.rule == "context_bound") {
            let param = self.type_param(nodes)?;
            for bound in nodes.iter().filter(|node| matches!(node.rule, "view_bound" | "context_bound")) {
                converted.evidence.push(self.evidence(param.kind.name, bound)?);
            }
            converted.params.push(param);
        }
        Ok(converted)
    }

    fn evidence(&mut self, subject: Name, bound: &Concrete) -> Result<Evidence> {
        let (ty, span) = (self.ty(&bound.children[0])?, self.span(bound));
        let subject = vec![build::named_type(subject, span)];
        let name = self.optional(bound.child("name"), |this, name| this.name(name))?;
        if bound.rule == "view_bound" {
            self.require_legacy(bound, "there are no view bounds")?;
            return Ok(Evidence { name, ty: build::function_type(subject, ty, span) });
        }
        Ok(Evidence { name, ty: build::applied_type(ty, subject, span) })
    }

    /// The type parameters of something that has no constructor to take evidence.
    pub(super) fn plain_type_params(&mut self, siblings: &[Concrete]) -> Result<Vec<Node<TypeDef>>> {
        let TypeParams { params, evidence } = self.type_params(siblings)?;
        match evidence.first() {
            Some(bound) => {
                Err(super::syntax_error(bound.ty.span, "only a class or a method can have context or view bounds"))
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

    /// The parameter lists of a class or a constructor.
    pub(super) fn param_lists(&mut self, definition: &Concrete, evidence: &[Evidence]) -> Result<ParamLists> {
        let written = self.written_lists(definition, 0)?;
        Ok(self.with_evidence(written, evidence))
    }

    /// A parameter without a name is named after its position, which counts `earlier` ones from elsewhere.
    pub(super) fn written_lists(&mut self, definition: &Concrete, mut earlier: usize) -> Result<ParamLists> {
        let lists = definition.children.iter().filter(|node| matches!(node.rule, "parameters" | "class_parameters"));
        let (mut converted, mut is_finished) = (Vec::new(), false);
        for list in lists {
            if is_finished {
                return Err(self.error(list, "no parameter list can follow the implicit one"));
            }
            let modifiers = match self.tokens[list.first + 1].reserved() {
                "implicit" => Modifiers::IMPLICIT,
                "using" => Modifiers::IMPLICIT | Modifiers::GIVEN,
                _ => Modifiers::empty(),
            };
            is_finished = modifiers == Modifiers::IMPLICIT;
            converted.push(self.param_list(list, modifiers, earlier)?);
            earlier += list.children.len();
        }
        Ok(converted)
    }

    /// Evidence goes first in the last list, if that is implicit, and otherwise in a list of its own.
    pub(super) fn with_evidence(&mut self, mut lists: ParamLists, evidence: &[Evidence]) -> ParamLists {
        if evidence.is_empty() {
            return lists;
        }
        let written = lists.pop_if(|list| is_implicit(list)).unwrap_or_default();
        let new_list = if self.rules.evidence_is_a_using_list { Modifiers::GIVEN } else { Modifiers::empty() };
        let kind = written.first().map_or(new_list, |first| first.kind.header.modifiers & Modifiers::GIVEN);
        let mut own_count = FreshNames::default();
        let fresh = if self.rules.evidence_is_a_using_list { &mut own_count } else { &mut self.fresh };
        let param = |Evidence { name, ty }: &Evidence| {
            let name = name.unwrap_or_else(|| fresh.next("evidence$"));
            build::param(Modifiers::IMPLICIT | Modifiers::SYNTHETIC | kind, name, Some(ty.clone()), ty.span)
        };
        lists.push(evidence.iter().map(param).chain(written).collect());
        lists
    }

    fn param_list(&mut self, list: &Concrete, kind: Modifiers, earlier: usize) -> Result<Vec<Node<ValDef>>> {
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
        if let Some(repeated) = repeated.filter(|_| kind.contains(Modifiers::GIVEN)) {
            return Err(self.error(repeated, "a `using` parameter cannot be repeated"));
        }
        if !kind.is_empty() && list.children.is_empty() {
            return Err(self.error(list, "an implicit list needs a parameter"));
        }
        list.children.iter().zip(earlier + 1..).map(|(param, position)| self.param(param, kind, position)).collect()
    }

    fn param(&mut self, node: &Concrete, kind: Modifiers, position: usize) -> Result<Node<ValDef>> {
        let mut header = self.header(node, Place::Parameters)?;
        let written = self.part(node, "name")?;
        let ty = node
            .children
            .iter()
            .find(|child| self.before(child) == ":" || child.role != "name" && child.first == written.first);
        let is_anonymous = ty.is_some_and(|ty| ty.first == written.first);
        let name = if is_anonymous { format!("x${position}").into() } else { self.name(written)? };
        header.modifiers |= match self.before(written) {
            "val" | "var" if node.rule == "parameter" => {
                return Err(self.error(node, "only a class parameter can be a `val` or a `var`"));
            }
            "val" => Modifiers::MEMBER,
            "var" => Modifiers::MEMBER | Modifiers::MUTABLE,
            _ if !(header.modifiers - Modifiers::INLINE).is_empty() => {
                return Err(self.error(node, "a parameter with modifiers needs `val` or `var`"));
            }
            _ => Modifiers::empty(),
        };
        let ty = ty.ok_or_else(|| self.error(node, format!("the parameter `{}` needs a type", name.decode())))?;
        if ty.rule == "lazy_parameter_type" {
            if header.modifiers.contains(Modifiers::MEMBER)
                && !header.modifiers.contains(Modifiers::PRIVATE | Modifiers::THIS)
            {
                return Err(self.error(node, "a `val` or `var` parameter cannot be passed by name"));
            }
            if !kind.is_empty() && !self.rules.by_name_implicits {
                return Err(needs_scala_2_13(self.span(node), "an implicit parameter passed by name"));
            }
        }
        header.modifiers |= kind;
        let ty = Some(self.param_type(ty)?);
        let value = self.optional(node.child("default_value"), Self::expression)?;
        Ok(Node::new(ValDef { header, name, ty, value }, self.span_at(node, written)))
    }
}

pub(super) fn is_implicit(list: &[Node<ValDef>]) -> bool {
    list.first().is_some_and(|first| first.kind.header.modifiers.contains(Modifiers::IMPLICIT))
}
