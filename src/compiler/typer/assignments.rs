//! Assignments and assignment operators (specification, sections 6.15 and 6.12.4).
//!
//! before: `next().count += 1`
//! after:  `{ val ev$1 = next(); ev$1.count_=(ev$1.count.+(1)) }`

use super::calls::Argument;
use super::context::Context;
use super::purity::Hazard;
use super::{Head, Mode, Typed};
use crate::compiler::diagnostic::Result;
use crate::compiler::name::Name;
use crate::compiler::symbols::{Flags, Sym};
use crate::compiler::syntax::ast::{Expr, ExprKind};
use crate::compiler::tree::{Tree, TreeKind};
use crate::compiler::types::Type;
use crate::compiler::{Diagnostic, Span};

impl Context {
    pub(super) fn assignment(&self, target: &Expr, value: Argument, span: Span) -> Result<Head> {
        let head = match &*target.kind {
            ExprKind::Select(qualifier, name) => match self.qualifier(qualifier, *name)? {
                receiver if self.is_dynamic(&receiver.tree, *name) => {
                    let update = self.dynamic(receiver, "updateDynamic", *name, target.span)?;
                    return self.apply(update, &[value], Type::wildcard(), span);
                }
                receiver => self.select(receiver, *name, target.span)?,
            },
            _ => self.head(target, Mode::Value, Type::wildcard())?,
        };
        let target = match head {
            Head::One(typed) => typed.tree,
            Head::Overloaded(overloads) => self.choose_for_value(overloads, Type::wildcard())?.tree,
        };
        self.assign(target, value, span)
    }

    fn assign(&self, target: Tree, value: Argument, span: Span) -> Result<Head> {
        match (target.symbol(), target.receiver()) {
            (Some(method), Some(receiver))
                if method.name() == "selectDynamic"
                    && let [name] = target.arguments()[..] =>
            {
                let update = self.select(receiver.clone().into(), Name::new("updateDynamic"), span)?;
                self.apply(
                    self.apply(update, &[Argument::typed(name.clone())], Type::wildcard(), span)?,
                    &[value],
                    Type::wildcard(),
                    span,
                )
            }
            (Some(variable), _) if is_variable(variable) => {
                let value = self.argument(&value, Mode::Value, target.ty)?.tree;
                Ok(target.assign(value).at(span).into())
            }
            (Some(getter), Some(receiver)) if has_setter(receiver, getter) => {
                let setter = self.select_directly(receiver.clone().into(), getter.name().setter(), target.span)?;
                self.apply(setter, &[value], Type::wildcard(), span)
            }
            (Some(getter), _) if getter.is(Flags::EXTENSION) => {
                Err(self.unsupported(span, "assignment through an extension method"))
            }
            (sym, _) => {
                let name = sym.map_or_else(|| "this".to_owned(), |sym| sym.name().decode());
                Err(Diagnostic::error(
                    "reassignment",
                    span,
                    format!("`{name}` cannot be assigned to, because it is not a `var`"),
                ))
            }
        }
    }

    /// Reads `target op= args` as an assignment, if `target` is something that can be assigned to.
    pub(super) fn compound_assignment(
        &self,
        mut target: Tree,
        operator: Name,
        args: &[Argument],
        span: Span,
    ) -> Option<Result<Head>> {
        let operator = Name::new(operator.strip_suffix("$eq").filter(|_| is_assignment_operator(operator))?);
        let sym = target.symbol()?;
        if sym.name() == "selectDynamic" || sym.name() == "applyDynamic" {
            return Some(Err(self.unsupported(span, "an assignment operator on a `Dynamic` member")));
        }
        let is_element = sym.name() == "apply" && matches!(*target.kind, TreeKind::Apply(..));
        if !is_element && !is_variable(sym) && !target.receiver().is_some_and(|receiver| has_setter(receiver, sym)) {
            return None;
        }
        let mut statements = Vec::new();
        let mut indices = Vec::new();
        self.evaluate_once(&mut target, &mut statements, &mut indices);
        let (current, args) = (target.clone(), args.to_vec());
        let value = Argument::deferred(span, move |context, mode, expected| {
            let call = context.select_and_apply(current.clone().into(), operator, span, &args, expected, span)?;
            context.adapt(call, mode, expected)
        });
        let assignment = match target.receiver() {
            Some(collection) if is_element => {
                let args: Vec<_> = indices.into_iter().map(Argument::typed).chain([value]).collect();
                self.select_and_apply(
                    collection.clone().into(),
                    Name::new("update"),
                    span,
                    &args,
                    Type::wildcard(),
                    span,
                )
            }
            _ => self.assign(target, value, span),
        };
        let finish = |head| self.adapt(head, Mode::Value, Type::wildcard());
        Some(assignment.and_then(finish).map(|Typed { tree, .. }| Tree::block(statements, tree).into()))
    }

    /// Moves the receiver and the arguments into locals, since they are used twice.
    fn evaluate_once(&self, target: &mut Tree, statements: &mut Vec<Tree>, indices: &mut Vec<Tree>) {
        let once = |part: &mut Tree, param, statements: &mut _| {
            self.hoist(part, Hazard::Repeated, param, ("ev$", Flags::SYNTHETIC), statements)
        };
        match &mut *target.kind {
            TreeKind::Select(..) => {
                self.hoist_receiver(target, Hazard::Repeated, ("ev$", Flags::SYNTHETIC), statements)
            }
            TreeKind::TypeApply(function, _) => self.evaluate_once(function, statements, indices),
            TreeKind::Apply(function, args) => {
                self.evaluate_once(function, statements, indices);
                if function.ty.is_implicit_method() {
                    return;
                }
                for (index, arg) in args.iter_mut().enumerate() {
                    once(arg, function.ty.params().get(index).map(|param| param.sym.name()), statements);
                }
                indices.clone_from(args);
            }
            _ => {}
        }
    }
}

fn is_variable(sym: Sym) -> bool {
    !sym.is_method() && sym.is(Flags::MUTABLE)
}

fn has_setter(receiver: &Tree, getter: Sym) -> bool {
    receiver.ty.member(getter.name().setter()).is_some()
}

pub(super) fn is_assignment_operator(name: Name) -> bool {
    if !name.ends_with("$eq") {
        return false;
    }
    let operator = name.decode();
    !operator.starts_with(|first: char| first == '=' || first == '_' || first.is_alphanumeric())
        && !matches!(&*operator, "<=" | ">=" | "!=")
}
