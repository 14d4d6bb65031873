//! The static types that Java would give expressions, and the types of the variables that the class file leaves out.

use std::cell::OnceCell;

use super::expr::{Expr, Node};
use super::instructions::constant_type;
use super::stmt::{self, Action, Stmt};
use super::types::*;
use super::variables::{Var, Variables};
use crate::classfile::{Kind, Op};

const MAX_ROUNDS: usize = 8;

impl<'a> Variables<'a> {
    pub fn type_of_var(&self, var: Var) -> Type<'a> {
        self[var].declared.unwrap_or(Type::of_kind(self[var].kind))
    }

    pub fn type_of(&self, expr: &Expr<'a>) -> Type<'a> {
        match &expr.node {
            Node::Constant(constant) => constant_type(*constant).unwrap_or(OBJECT),
            Node::Char(_) => CHAR,
            Node::Null | Node::Elided | Node::Caught | Node::Uninitialized(_) => NULL,
            Node::Var(var) => self.type_of_var(*var),
            Node::Field(field) => field.of,
            Node::Element(said) => self.element_type(&expr.operands[0], *said),
            Node::Length => INT,
            Node::Call(call) if call.op == Op::New => Type::class(call.method.owner),
            Node::Call(call) => call.signature.result,
            Node::NewArray(of) | Node::ArrayLiteral(of) | Node::Cast(of) => *of,
            Node::Arithmetic("&" | "|" | "^", Kind::Int) if self.are_booleans(&expr.operands) => BOOLEAN,
            Node::Arithmetic(_, kind) => Type::of_kind(*kind),
            Node::Boolean(_) | Node::InstanceOf(_) | Node::Compare(..) | Node::Not | Node::And | Node::Or => BOOLEAN,
            Node::Conditional(_) => self.common_type(&[&expr.operands[1], &expr.operands[2]]),
            Node::Concat(_) => STRING,
            Node::Lambda(lambda) => lambda.interface,
            Node::SetField(_) | Node::SetElement(_) | Node::Monitor(_) => VOID,
        }
    }

    pub fn element_type(&self, array: &Expr<'a>, said: Type<'a>) -> Type<'a> {
        self.type_of(array).element().unwrap_or(said)
    }

    /// Whether values that the JVM holds as `int` are better read as booleans.
    pub fn are_booleans(&self, exprs: &[Expr<'a>]) -> bool {
        let (bits, others): (Vec<_>, Vec<_>) = exprs.iter().partition(|expr| is_bit(expr));
        // Booleans come from the right in a chain of `?:`, and numbers show soonest there in a chain of `|`.
        others.iter().rev().all(|expr| self.type_of(expr) == BOOLEAN)
            && (!others.is_empty() || bits.iter().any(|bit| !bit.is_literal()))
    }

    /// A type for all these values. An `int` constant goes along with booleans or characters if it can be one.
    fn common_type(&self, values: &[&Expr<'a>]) -> Type<'a> {
        let (flexible, fixed): (Vec<&Expr>, Vec<&Expr>) = values.iter().partition(|it| is_flexible(it));
        let types = fixed.iter().map(|value| self.type_of(value));
        let common = types.reduce(|first, second| match (first, second) {
            (NULL, only) | (only, NULL) => only,
            _ if first == second => first,
            _ => Type::of_kind(first.kind()),
        });
        common.filter(|&common| flexible.iter().all(|value| fits(value, common))).unwrap_or(INT)
    }

    /// The type that an operation needs each operand to have.
    pub fn operand_types(&self, expr: &Expr<'a>, expected: Option<Type<'a>>) -> Vec<Option<Type<'a>>> {
        let all = |of: Type<'a>| vec![Some(of); expr.operands.len()];
        let array = |said: Type<'a>| Some(self.element_type(&expr.operands[0], said).array());
        match &expr.node {
            Node::Field(field) => all(Type::class(field.member.owner)),
            Node::SetField(field) if field.is_static => all(field.of),
            Node::SetField(field) => vec![Some(Type::class(field.member.owner)), Some(field.of)],
            Node::Element(said) => vec![array(*said), Some(INT)],
            Node::SetElement(said) => vec![array(*said), Some(INT), Some(self.element_type(&expr.operands[0], *said))],
            Node::Call(call) => {
                let receiver = call.has_receiver().then(|| Type::named(call.method.owner).ok());
                receiver.into_iter().chain(call.signature.parameters.iter().copied().map(Some)).collect()
            }
            Node::NewArray(_) => all(INT),
            Node::ArrayLiteral(of) => all(of.element().unwrap_or(OBJECT)),
            Node::Cast(to) if !to.is_reference() => all(Type::of_kind(self.type_of(&expr.operands[0]).kind())),
            Node::Arithmetic("<<" | ">>" | ">>>", kind) => vec![Some(Type::of_kind(*kind)), Some(INT)],
            Node::Arithmetic(..) => all(self.type_of(expr)),
            Node::Compare(relation, Kind::Int) if relation.is_equality() && self.are_booleans(&expr.operands) => {
                all(BOOLEAN)
            }
            Node::Compare(_, Kind::Int) => {
                let common = self.common_type(&[&expr.operands[0], &expr.operands[1]]);
                all(if common == CHAR { CHAR } else { INT })
            }
            Node::Not | Node::And | Node::Or => all(BOOLEAN),
            Node::Conditional(_) => {
                let arms = expected.filter(|&it| it != OBJECT).unwrap_or_else(|| self.type_of(expr));
                vec![Some(BOOLEAN), Some(arms), Some(arms)]
            }
            Node::Concat(types) => types.iter().copied().map(Some).collect(),
            _ => vec![None; expr.operands.len()],
        }
    }

    /// The type that a statement needs its expression to have.
    pub fn required_type(&self, stmt: &Stmt<'a>, result: Type<'a>) -> Option<Type<'a>> {
        match &stmt.action {
            Action::Assign(var, _) => self[*var].declared,
            Action::Return(_) => Some(result),
            Action::Throw(_) => Some(THROWABLE),
            Action::If(..) | Action::Loop(..) => Some(BOOLEAN),
            Action::Switch(_, selector, cases) => {
                let values: Vec<_> = cases.iter().flat_map(|case| &case.keys).chain([selector]).collect();
                Some(if self.common_type(&values) == CHAR { CHAR } else { INT })
            }
            _ => None,
        }
    }

    /// Gives a type to each variable that has none: that of its values or, where they leave it open, of its uses.
    pub fn infer(&mut self, body: &[Stmt<'a>], result: Type<'a>) {
        let mut values = vec![Vec::new(); self.all.len()];
        let mut untyped = Vec::new();
        stmt::walk(body, &mut |stmt| match &stmt.action {
            Action::Assign(var, value) if self[*var].declared.is_none() => {
                untyped.extend(values[var.0].is_empty().then_some(*var));
                values[var.0].push(value);
            }
            _ => {}
        });
        // A value may be a variable that is assigned further down, so one round is not always enough.
        for _ in 0..MAX_ROUNDS {
            let (uses, mut changed) = (OnceCell::new(), false);
            for &var in &untyped {
                let wanted = || uses.get_or_init(|| self.uses(body, result))[var.0];
                let inferred = Some(self.type_for(var, &values[var.0], wanted));
                changed |= std::mem::replace(&mut self[var].declared, inferred) != inferred;
            }
            if !changed {
                break;
            }
        }
    }

    fn type_for(&self, var: Var, values: &[&Expr<'a>], wanted: impl FnOnce() -> Option<Type<'a>>) -> Type<'a> {
        let is_known = |value: &&Expr| value.as_var().is_none_or(|it| it != var && self[it].declared.is_some());
        let known: Vec<_> = values.iter().copied().filter(is_known).collect();
        let common = if known.is_empty() { self.type_of_var(var) } else { self.common_type(&known) };
        let is_plain_object =
            |value: &&Expr<'a>| !matches!(value.node, Node::Conditional(_)) && self.type_of(value) == OBJECT;
        match common {
            INT if known.iter().all(|value| is_flexible(value)) => {
                wanted().filter(|&wanted| known.iter().all(|value| fits(value, wanted))).unwrap_or(INT)
            }
            OBJECT | NULL if !known.iter().any(is_plain_object) => {
                wanted().filter(|it| it.is_reference()).unwrap_or(OBJECT)
            }
            _ => common,
        }
    }

    /// For each variable, the one type that its uses ask for; the most general of its kind if they disagree.
    fn uses(&self, body: &[Stmt<'a>], result: Type<'a>) -> Vec<Option<Type<'a>>> {
        let mut uses = vec![None; self.all.len()];
        stmt::walk(body, &mut |stmt| {
            stmt.expr().into_iter().for_each(|expr| self.note_uses(expr, self.required_type(stmt, result), &mut uses));
        });
        uses
    }

    fn note_uses(&self, expr: &Expr<'a>, expected: Option<Type<'a>>, uses: &mut [Option<Type<'a>>]) {
        if let (Some(var), Some(wanted)) = (expr.as_var(), expected.filter(|&it| it != OBJECT)) {
            let agrees = uses[var.0].is_none_or(|other| other == wanted);
            uses[var.0] = Some(if agrees { wanted } else { Type::of_kind(wanted.kind()) });
        }
        let is_test = matches!(expr.node, Node::Compare(relation, Kind::Int) if relation.is_equality())
            && expr.operands[1].as_int() == Some(0);
        for (operand, expected) in expr.operands.iter().zip(self.operand_types(expr, expected)) {
            self.note_uses(operand, if is_test { Some(BOOLEAN) } else { expected }, uses);
        }
    }
}

/// Whether the JVM's code leaves it open which type this `int` has.
fn is_flexible(expr: &Expr) -> bool {
    is_bit(expr) || expr.as_int().is_some()
}

/// Whether this is 0 or 1, or a choice between them.
fn is_bit(expr: &Expr) -> bool {
    match expr.node {
        Node::Conditional(_) => expr.operands[1..].iter().all(is_bit),
        _ => matches!(expr.as_int(), Some(0 | 1)),
    }
}

/// Whether an `int` constant, or a choice between 0 and 1, is a value of a type.
pub fn fits(value: &Expr, of: Type) -> bool {
    let number = value.as_int().unwrap_or(0);
    match of {
        BOOLEAN => is_bit(value),
        CHAR => u16::try_from(number).is_ok(),
        BYTE => i8::try_from(number).is_ok(),
        SHORT => i16::try_from(number).is_ok(),
        _ => of == INT,
    }
}
