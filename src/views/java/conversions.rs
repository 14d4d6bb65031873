//! Makes Java's typing rules give the code the meaning that it has on the JVM.
//!
//! The JVM holds booleans and characters as `int`, and names the exact method that it calls. Java needs `true` and
//! `'a'`, and a cast wherever it would choose another overload or unbox by itself.

use super::expr::{Expr, Node, Relation};
use super::stmt::{self, Action, Body};
use super::types::*;
use super::typing::fits;
use super::variables::Variables;
use super::{Context, idioms};
use crate::classfile::{Access, ClassFile, Constant, Kind, Member};

pub fn insert<'a>(body: &mut Body<'a>, variables: &mut Variables<'a>, context: &Context<'_, 'a>, result: Type<'a>) {
    stmt::rewrite(body, &mut |stmt| {
        let required = variables.required_type(stmt, result);
        let converter = Converter { variables, context };
        stmt.expr_mut().into_iter().for_each(|expr| converter.convert(expr, required));
        match &mut stmt.action {
            Action::Switch(_, _, cases) => {
                cases.iter_mut().flat_map(|case| &mut case.keys).for_each(|key| converter.convert(key, required));
            }
            // Java evaluates a field or a cast for its effect only if something takes the value.
            Action::Evaluate(expr) if !expr.is_statement() => {
                let (ignored, of) = (variables.temporary(Kind::Reference), variables.type_of(expr));
                (variables[ignored].name, variables[ignored].declared) = (Some("ignored"), Some(of));
                stmt.action = Action::Assign(ignored, expr.take());
            }
            _ => {}
        }
    });
}

struct Converter<'c, 'a> {
    variables: &'c Variables<'a>,
    context: &'c Context<'c, 'a>,
}

impl<'a> Converter<'_, 'a> {
    fn convert(&self, expr: &mut Expr<'a>, expected: Option<Type<'a>>) {
        let operand_types = self.variables.operand_types(expr, expected);
        expr.operands.iter_mut().zip(&operand_types).for_each(|(operand, &of)| self.convert(operand, of));
        match expr.node {
            Node::Compare(relation, Kind::Int) if operand_types[0] == Some(BOOLEAN) => simplify_test(expr, relation),
            Node::Conditional(_) if operand_types[1] == Some(BOOLEAN) => simplify_choice(expr),
            Node::Conditional(_) => self.prevent_unboxing(expr),
            Node::Arithmetic("^", _) => simplify_complement(expr),
            Node::Call(_) => self.select_overload(expr),
            Node::Concat(_) => self.concatenate(expr),
            Node::Cast(to) | Node::InstanceOf(to) if to.is_reference() => self.allow_test(&mut expr.operands[0], to),
            Node::Compare(_, Kind::Reference) => {
                let other = self.variables.type_of(&expr.operands[1]);
                self.allow_test(&mut expr.operands[0], other);
            }
            _ => {}
        }
        expected.into_iter().for_each(|expected| self.coerce(expr, expected));
    }

    fn coerce(&self, expr: &mut Expr<'a>, expected: Type<'a>) {
        // The branches have been converted.
        if matches!(expr.node, Node::Conditional(_)) && expected.is_reference() {
            return;
        }
        match (self.variables.type_of(expr), expected, expr.as_int()) {
            (actual, _, _) if actual == expected => {}
            (_, BOOLEAN, Some(number)) => *expr = Node::Boolean(number != 0).leaf(),
            (_, CHAR, Some(number)) if fits(expr, CHAR) => *expr = Node::Char(number as u16).leaf(),
            (OBJECT, _, _) => expr.wrap(Node::Cast(expected)),
            (actual, _, _) if actual.is_reference() || expected.is_reference() => {}
            (_, BOOLEAN, _) => *expr = Node::Compare(Relation::NotEqual, Kind::Int).of([expr.take(), Expr::int(0)]),
            (BOOLEAN, _, _) => {
                *expr = Node::Conditional([None; 3]).of([expr.take(), Expr::int(1), Expr::int(0)]);
                self.coerce(expr, expected);
            }
            (_, BYTE | SHORT | CHAR, _) => expr.wrap(Node::Cast(expected)),
            _ => {}
        }
    }

    /// Java gives `c ? anInteger : aDouble` the type `double`.
    fn prevent_unboxing(&self, choice: &mut Expr<'a>) {
        let [first, second] = [1, 2].map(|arm| self.variables.type_of(&choice.operands[arm]));
        if first.is_box() && second.is_box() && first != second {
            choice.operands[1].wrap(Node::Cast(OBJECT));
        }
    }

    fn concatenate(&self, expr: &mut Expr<'a>) {
        let Node::Concat(types) = &mut expr.node else { return };
        for (part, &of) in expr.operands.iter_mut().zip(&*types) {
            if of == INT && self.variables.type_of(part) == CHAR {
                part.wrap(Node::Cast(INT));
            }
        }
        idioms::start_with_string(types, &mut expr.operands, |part| self.variables.type_of(part) == STRING);
    }

    /// Casts the arguments for which Java might prefer another method of the same name.
    fn select_overload(&self, expr: &mut Expr<'a>) {
        let Node::Call(call) = &expr.node else { return };
        let (receiver, arguments) = expr.operands.split_at_mut(usize::from(call.has_receiver()));
        if let [receiver @ Expr { node: Node::Null, .. }] = receiver {
            receiver.wrap(Node::Cast(Type::class(call.method.owner)));
        }
        let mut rivals = None;
        for (index, (argument, &parameter)) in arguments.iter_mut().zip(&call.signature.parameters).enumerate() {
            let actual = self.variables.type_of(argument);
            let is_lambda = matches!(argument.node, Node::Lambda(_));
            if actual == parameter && !is_lambda {
                continue;
            }
            let rivals =
                rivals.get_or_insert_with(|| self.rivals(call.method.owner, call.method.name, &call.signature));
            let may_prefer = |rival: &MethodType| {
                let rival = rival.parameters[index];
                rival != parameter && rival != OBJECT && rival.is_reference() == parameter.is_reference()
            };
            let is_vague = actual == NULL || actual == CHAR.array() || is_lambda;
            let in_jdk = call.method.owner.starts_with("java/") && is_vague;
            if actual == CHAR || in_jdk || rivals.iter().any(may_prefer) {
                argument.wrap(Node::Cast(parameter));
            }
        }
    }

    /// The other methods of a name, with as many parameters, in the classes that are shown.
    fn rivals(&self, owner: &'a str, name: &str, called: &MethodType) -> Vec<MethodType<'a>> {
        let classes = self.context.program.ancestry(owner);
        let is_inherited =
            |class: &ClassFile, method: &Member| name != "<init>" && !(class.is_interface() && method.is_static());
        let methods = classes.iter().flat_map(|class| {
            class
                .methods()
                .filter(|method| method.name == name && (class.name() == owner || is_inherited(class, method)))
        });
        let types = methods.filter_map(|method| MethodType::parse(method.descriptor).ok());
        types
            .filter(|it| it.parameters.len() == called.parameters.len() && it.parameters != called.parameters)
            .collect()
    }

    /// Java rejects a cast or a comparison that its types say must fail. Scala's patterns can make one.
    fn allow_test(&self, operand: &mut Expr<'a>, other: Type<'a>) {
        let actual = self.variables.type_of(operand);
        if actual != other
            && ![actual, other].iter().any(|&of| of == OBJECT || of == NULL)
            && self.are_disjoint(actual, other)
        {
            operand.wrap(Node::Cast(OBJECT));
        }
    }

    /// Whether two different types are known to have no value in common.
    fn are_disjoint(&self, first: Type, second: Type) -> bool {
        let program = self.context.program;
        let shown = |of: Type| of.class_name().and_then(|name| program.class(name));
        let is_closed = |of: Type| of == STRING || of.is_box() || of.dimensions > 0;
        let is_jdk = |of: Type| of.class_name().is_some_and(|name| name.starts_with("java/")) && !is_closed(of);
        let extends = |sub: &ClassFile, parent: &ClassFile| {
            program.ancestry(sub.name()).iter().any(|it| it.name() == parent.name())
        };
        let excludes = |class: &ClassFile, other: &ClassFile| {
            class.access.contains(Access::FINAL) || !(class.is_interface() || other.is_interface())
        };
        match (shown(first), shown(second)) {
            _ if first.dimensions > 0 && second.dimensions > 0 => {
                [first, second].iter().any(|array| array.element().is_some_and(|it| !it.is_reference()))
            }
            (Some(a), Some(b)) => (excludes(a, b) || excludes(b, a)) && !extends(a, b) && !extends(b, a),
            _ => (is_closed(first) && !is_jdk(second)) || (is_closed(second) && !is_jdk(first)),
        }
    }
}

/// `b != false` is `b`.
fn simplify_test(test: &mut Expr, relation: Relation) {
    if let Node::Boolean(value) = test.operands[1].node {
        let operand = test.operands[0].take();
        *test = if value == (relation == Relation::Equal) { operand } else { operand.negated() };
    }
}

/// `c ? true : false` is `c`, and `c ? x : false` is `c && x`.
fn simplify_choice(choice: &mut Expr) {
    let [condition, then, otherwise] = [0, 1, 2].map(|index| choice.operands[index].take());
    *choice = match (&then.node, &otherwise.node) {
        (Node::Boolean(true), Node::Boolean(false)) => condition,
        (Node::Boolean(false), Node::Boolean(true)) => condition.negated(),
        (Node::Boolean(true), _) => Node::Or.of([condition, otherwise]),
        (Node::Boolean(false), _) => Node::And.of([condition.negated(), otherwise]),
        (_, Node::Boolean(true)) => Node::Or.of([condition.negated(), then]),
        (_, Node::Boolean(false)) => Node::And.of([condition, then]),
        _ => choice.node.clone().of([condition, then, otherwise]),
    };
}

/// `x ^ -1` is `~x`.
fn simplify_complement(expr: &mut Expr) {
    if let (
        Node::Arithmetic(symbol, _),
        [_, Expr { node: Node::Constant(Constant::Int(-1) | Constant::Long(-1)), .. }],
    ) = (&mut expr.node, &expr.operands[..])
    {
        *symbol = "~";
        expr.operands.pop();
    }
}
