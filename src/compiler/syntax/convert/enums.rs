//! An enum becomes a sealed class, with its cases in the companion ("Translation of Enums and ADTs" in the reference).
//!
//! before: `enum Color { case Red; case Mix(rgb: Int) }`
//! after:  `sealed abstract class Color extends scala.reflect.Enum`, and in `object Color`:
//!         `val Red = $new(0, "Red")`, `final case class Mix(rgb: Int) extends Color { def ordinal = 1 }`, `$new` and `fromOrdinal`

use super::build;
use super::templates::{anonymous_instance, construct};
use crate::compiler::Span;
use crate::compiler::constant::Constant;
use crate::compiler::diagnostic::Result;
use crate::compiler::name::Name;
use crate::compiler::syntax::ast::*;
use crate::compiler::syntax::syntax_error;
use crate::compiler::syntax::token::Token;

/// Takes the cases out of `class`, and returns the members of its companion. `path` is its name in messages.
pub(super) fn expand(class: &mut ClassDef, path: &str, tokens: &[Token], span: Span) -> Result<Vec<Statement>> {
    let is_case = |statement: &mut Statement| matches!(statement, Statement::Class(case) if case.kind.header.modifiers.contains(Modifiers::ENUM | Modifiers::CASE));
    let cases: Vec<Node<ClassDef>> = (class.template.body.extract_if(.., is_case))
        .filter_map(|statement| if let Statement::Class(case) = statement { Some(case) } else { None })
        .collect();
    if cases.is_empty() {
        return Err(syntax_error(span, "an enum needs at least one case"));
    }
    let members = Enum { class, cases: &cases, path, tokens, span }.companion_members()?;
    let selectors =
        cases.iter().map(|case| Selector { name: case.kind.name, visible_as: Some(case.kind.name), span }).collect();
    let import = Import { qualifier: build::ident(class.name, span), selectors, has_wildcard: false, givens: None };
    class.template.body.insert(0, Statement::Import(Node::new(import, span)));
    class.template.parents.push(parent(library_type("reflect", "Enum", span)));
    class.header.modifiers |= Modifiers::SEALED | Modifiers::ABSTRACT;
    Ok(members)
}

struct Enum<'a> {
    class: &'a ClassDef,
    cases: &'a [Node<ClassDef>],
    path: &'a str,
    tokens: &'a [Token<'a>],
    span: Span,
}

fn is_value(case: &ClassDef) -> bool {
    case.params.is_empty() && case.type_params.is_empty()
}

fn parent(class: TypeExpr) -> Construction {
    Construction::new(class, Vec::new())
}

fn library_type(package: &str, name: &str, span: Span) -> TypeExpr {
    Node::new(TypeExprKind::Select(build::scala_term(package, span), name.into()), span)
}

impl Enum<'_> {
    fn companion_members(&self) -> Result<Vec<Statement>> {
        let case = |(ordinal, case): (i32, &Node<ClassDef>)| match is_value(&case.kind) {
            true => self.value_case(case, ordinal),
            false => Ok(self.class_case(case, ordinal)),
        };
        let mut members = (0..).zip(self.cases).map(case).collect::<Result<Vec<_>>>()?;
        let has_only_values = self.cases.iter().all(|case| is_value(&case.kind));
        if has_only_values {
            members.extend(self.value_lookups());
        }
        if self.cases.iter().any(|case| self.is_simple(&case.kind)) {
            members.push(self.factory());
        }
        members.push(self.ordinal_lookup(has_only_values));
        Ok(members)
    }

    /// Such cases share one class.
    fn is_simple(&self, case: &ClassDef) -> bool {
        is_value(case) && case.template.parents.is_empty() && self.class.type_params.is_empty()
    }

    fn text(&self, text: &str) -> Expr {
        build::literal(Constant::String(text.into()), self.span)
    }

    fn name(&self, name: &str) -> Expr {
        build::ident(name.into(), self.span)
    }

    fn value_case(&self, case: &Node<ClassDef>, ordinal: i32) -> Result<Statement> {
        let (ClassDef { header, name, template, .. }, span) = (&*case.kind, case.span);
        let parents = if template.parents.is_empty() {
            vec![parent(self.most_specific_type(span)?)]
        } else {
            template.parents.clone()
        };
        let is_complete =
            self.class.type_params.is_empty() || matches!(*parents[0].class.kind, TypeExprKind::Apply(..));
        let ty = match &parents[..] {
            [only] => only.class.clone(),
            all => Node::new(
                TypeExprKind::Compound(all.iter().map(|parent| parent.class.clone()).collect(), Vec::new()),
                span,
            ),
        };
        let value = match self.is_simple(&case.kind) {
            true => build::apply(
                self.name("$new"),
                vec![build::literal(Constant::Int(ordinal), span), self.text(&name.decode())],
                span,
            ),
            false => enum_value(parents, span),
        };
        Ok(build::val(header.clone(), *name, Some(ty).filter(|_| is_complete), value, span))
    }

    /// `Option[Nothing]`, for the `None` of `enum Option[+T]`.
    fn most_specific_type(&self, span: Span) -> Result<TypeExpr> {
        let argument = |param: &Node<TypeDef>| match (param.kind.header.modifiers, &param.kind.bounds) {
            (Modifiers::COVARIANT, bounds) => {
                Ok(bounds.lower.clone().unwrap_or_else(|| build::scala_type("Nothing", span)))
            }
            (Modifiers::CONTRAVARIANT, bounds) => {
                Ok(bounds.upper.clone().unwrap_or_else(|| build::scala_type("Any", span)))
            }
            _ => Err(syntax_error(
                span,
                format!("`{}` is invariant, so this case needs an `extends` clause", param.kind.name),
            )),
        };
        Ok(self.applied_to(self.class.type_params.iter().map(argument).collect::<Result<_>>()?))
    }

    fn applied_to(&self, arguments: Vec<TypeExpr>) -> TypeExpr {
        let constructor = build::named_type(self.class.name, self.span);
        if arguments.is_empty() { constructor } else { build::applied_type(constructor, arguments, self.span) }
    }

    /// `Option[?]`.
    fn raw_type(&self) -> TypeExpr {
        let unknowns: Vec<_> = self
            .class
            .type_params
            .iter()
            .map(|param| {
                let unknown = TypeDef {
                    header: build::header(Modifiers::SYNTHETIC),
                    name: format!("_${}", param.kind.name).into(),
                    bounds: Bounds::default(),
                    ..TypeDef::clone(&param.kind)
                };
                Node::new(unknown, self.span)
            })
            .collect();
        let ty = build::own_type(self.class.name, &unknowns, self.span);
        if unknowns.is_empty() {
            ty
        } else {
            Node::new(TypeExprKind::Existential(ty, unknowns.into_iter().map(Statement::Type).collect()), self.span)
        }
    }

    fn class_case(&self, written: &Node<ClassDef>, ordinal: i32) -> Statement {
        let (mut case, span) = (ClassDef::clone(&written.kind), written.span);
        let start = self.tokens.partition_point(|token| token.span.start <= span.point);
        let mut words = self.tokens[start..].iter().take_while(|token| token.span.start < span.end);
        let uses_params = words
            .any(|word| word.is_name() && self.class.type_params.iter().any(|param| param.kind.name == word.name()));
        if case.type_params.is_empty() && (uses_params || case.template.parents.is_empty()) {
            case.type_params = self.class.type_params.clone();
        }
        if case.template.parents.is_empty() {
            case.template.parents.push(parent(build::own_type(self.class.name, &self.class.type_params, span)));
        }
        case.header.modifiers |= Modifiers::FINAL;
        let value = build::literal(Constant::Int(ordinal), span);
        case.template.body.push(self.method("ordinal", &[], Some(build::scala_type("Int", span)), value));
        Statement::Class(Node::new(case, span))
    }

    fn method(&self, name: &str, params: &[(&str, &TypeExpr)], result: Option<TypeExpr>, body: Expr) -> Statement {
        let params: Vec<_> = params
            .iter()
            .map(|&(name, ty)| build::param(Modifiers::empty(), name.into(), Some(ty.clone()), self.span))
            .collect();
        let lists = if params.is_empty() { Vec::new() } else { vec![params] };
        let access = if name == "$new" { Modifiers::PRIVATE | Modifiers::THIS } else { Modifiers::empty() };
        Statement::Def(Node::new(
            build::method(build::header(access | Modifiers::SYNTHETIC), name.into(), lists, result, body),
            self.span,
        ))
    }

    fn string_type(&self) -> TypeExpr {
        Node::new(TypeExprKind::Select(build::scala_term("Predef", self.span), "String".into()), self.span)
    }

    fn reference(&self, case: &ClassDef) -> Expr {
        build::select(Node::new(ExprKind::This(None), self.span), case.name, self.span)
    }

    /// `$values`, `values` and `valueOf`.
    fn value_lookups(&self) -> [Statement; 3] {
        let (span, raw) = (self.span, self.raw_type());
        let array = build::applied_type(build::scala_type("Array", span), vec![raw.clone()], span);
        let maker = Node::new(ExprKind::TypeApply(build::scala_term("Array", span), vec![raw.clone()]), span);
        let all = build::apply(maker, self.cases.iter().map(|case| self.reference(&case.kind)).collect(), span);
        let private = build::header(Modifiers::PRIVATE | Modifiers::THIS | Modifiers::SYNTHETIC);
        let failure = self.failure(["lang", "IllegalArgumentException"], "name", self.name("$name"));
        let by_name = self.lookup("$name", |_, case| Constant::String(case.name.decode().into()), failure);
        [
            build::val(private, "$values".into(), Some(array.clone()), all, span),
            self.method("values", &[], Some(array), build::call(self.name("$values"), "clone", Vec::new(), span)),
            self.method(
                "valueOf",
                &[("$name", &self.string_type())],
                Some(raw).filter(|_| self.class.type_params.is_empty()),
                by_name,
            ),
        ]
    }

    fn factory(&self) -> Statement {
        let params = [("_$ordinal", &build::scala_type("Int", self.span)), ("$name", &self.string_type())];
        self.method("$new", &params, Some(self.raw_type()), enum_value(vec![parent(self.raw_type())], self.span))
    }

    fn ordinal_lookup(&self, has_only_values: bool) -> Statement {
        let span = self.span;
        let failure = self.failure(
            ["util", "NoSuchElementException"],
            "ordinal",
            build::call(self.name("ordinal"), "toString", Vec::new(), span),
        );
        let body = if has_only_values {
            let body = build::apply(self.name("$values"), vec![self.name("ordinal")], span);
            Node::new(
                ExprKind::Try { body, catches: vec![build::case(build::wildcard(span), failure)], finalizer: None },
                span,
            )
        } else if self.cases.iter().any(|case| is_value(&case.kind)) {
            self.lookup("ordinal", |ordinal, _| Constant::Int(ordinal), failure)
        } else {
            failure
        };
        self.method("fromOrdinal", &[("ordinal", &build::scala_type("Int", span))], Some(self.raw_type()), body)
    }

    /// Matches a parameter against the key of each case that is a value.
    fn lookup(&self, param: &str, key: impl Fn(i32, &ClassDef) -> Constant, failure: Expr) -> Expr {
        let values = (0..).zip(self.cases).filter(|(_, case)| is_value(&case.kind));
        let cases = values.map(|(ordinal, case)| {
            let pattern = Node::new(PatternKind::Value(build::literal(key(ordinal, &case.kind), self.span)), self.span);
            build::case(pattern, self.reference(&case.kind))
        });
        Node::new(
            ExprKind::Match(
                self.name(param),
                cases.chain([build::case(build::wildcard(self.span), failure)]).collect(),
            ),
            self.span,
        )
    }

    fn failure(&self, [package, exception]: [&str; 2], key_name: &str, key: Expr) -> Expr {
        let span = self.span;
        let package = build::select(build::select(self.name("_root_"), "java", span), package, span);
        let message = build::call(
            self.text(&format!("enum {} has no case with {key_name}: ", self.path)),
            Name::encode("+"),
            vec![key],
            span,
        );
        let class = Node::new(TypeExprKind::Select(package, exception.into()), span);
        Node::new(ExprKind::Throw(construct(Construction::new(class, vec![vec![message]]), span)), span)
    }
}

fn enum_value(mut parents: Vec<Construction>, span: Span) -> Expr {
    parents.push(parent(library_type("runtime", "EnumValue", span)));
    anonymous_instance(Modifiers::ENUM, Template { parents, ..Template::default() }, span)
}
