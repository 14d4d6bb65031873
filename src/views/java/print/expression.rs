//! Prints expressions, with the parentheses that Java needs and no others.

use std::fmt::Write;

use super::Printer;
use crate::classfile::{Constant, Op, javap};
use crate::views::java::expr::{Call, Expr, Field, Lambda, Node};
use crate::views::java::types::Type;
use crate::views::{Note, marks};

/// How tightly an expression binds (JLS chapter 15).
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Level {
    Any,
    Conditional,
    Or,
    And,
    Bitwise,
    Equality,
    Relation,
    Shift,
    Sum,
    Product,
    Unary,
    Primary,
}

fn level(expr: &Expr) -> Level {
    match expr.node {
        Node::SetField(_) | Node::SetElement(_) | Node::Lambda(_) => Level::Any,
        Node::Conditional(_) => Level::Conditional,
        Node::Or => Level::Or,
        Node::And => Level::And,
        Node::Compare(relation, _) if relation.is_equality() => Level::Equality,
        Node::Compare(..) | Node::InstanceOf(_) => Level::Relation,
        Node::Arithmetic(..) if expr.operands.len() == 1 => Level::Unary,
        Node::Arithmetic("&" | "|" | "^", _) => Level::Bitwise,
        Node::Arithmetic("<<" | ">>" | ">>>", _) => Level::Shift,
        Node::Arithmetic("+" | "-", _) | Node::Concat(_) => Level::Sum,
        Node::Arithmetic(..) => Level::Product,
        // `new int[2][0]` is not an element of `new int[2]`.
        Node::Not | Node::Cast(_) | Node::NewArray(_) => Level::Unary,
        _ => Level::Primary,
    }
}

impl<'a> Printer<'a> {
    /// An expression where Java knows the type that it must have, so that a lambda may need no cast.
    pub(super) fn passed(&mut self, expr: &Expr<'a>, target: Option<Type<'a>>) {
        match &expr.node {
            Node::Lambda(lambda) if target == Some(lambda.interface) => self.lambda(lambda, &expr.operands[0]),
            _ => self.expression(expr),
        }
    }

    pub(super) fn expression(&mut self, expr: &Expr<'a>) {
        let operands = &expr.operands[..];
        match &expr.node {
            Node::Constant(constant) => self.constant(constant),
            Node::Boolean(value) => self.write(if *value { "true" } else { "false" }),
            Node::Char(unit) => self.write(&format!("'{}'", javap::escaped(&[*unit], "'"))),
            Node::Null | Node::Uninitialized(_) | Node::Elided => self.write("null"),
            Node::Var(_) if self.is_this(expr) => self.write("this"),
            Node::Var(var) => self.text.push_str(self.method.names.get(var.0).map_or("", String::as_str)),
            Node::Caught => self.text.extend(self.method.visible.last().map(|it| &self.method.names[it.0][..])),
            Node::Field(field) => self.field_access(field, operands),
            Node::SetField(field) => {
                self.field_access(field, operands);
                self.write(" = ");
                self.passed(&operands[operands.len() - 1], Some(field.of));
            }
            Node::Element(_) | Node::SetElement(_) => self.element(operands),
            Node::Length => self.postfix(&operands[0], ".length"),
            Node::Call(call) => self.call(call, operands),
            Node::NewArray(of) => self.new_array(*of, operands),
            Node::ArrayLiteral(of) => self.array_literal(*of, operands),
            Node::Cast(to) => self.cast(*to, &operands[0]),
            Node::InstanceOf(class) => {
                self.operand(&operands[0], Level::Relation);
                self.write(" instanceof ");
                self.write_type(*class);
            }
            Node::Arithmetic(symbol, _) if operands.len() == 1 => self.prefix(symbol, &operands[0]),
            Node::Not => self.prefix("!", &operands[0]),
            Node::Arithmetic(symbol, _) => self.infix(expr, symbol),
            Node::Compare(relation, _) => self.infix(expr, relation.symbol()),
            Node::And => self.infix(expr, "&&"),
            Node::Or => self.infix(expr, "||"),
            Node::Concat(_) => {
                self.note(Note::Concatenation);
                self.infix(expr, "+");
            }
            Node::Conditional(_) => self.conditional(operands),
            Node::Lambda(lambda) => {
                self.cast_to(lambda.interface);
                self.lambda(lambda, &operands[0]);
            }
            Node::Monitor(op) => {
                self.note(Note::Unstructured);
                self.write(op.mnemonic());
                self.arguments(operands, &[]);
            }
        }
    }

    fn operand(&mut self, expr: &Expr<'a>, needed: Level) {
        let is_loose = level(expr) < needed;
        self.write(if is_loose { "(" } else { "" });
        self.expression(expr);
        self.write(if is_loose { ")" } else { "" });
    }

    fn prefix(&mut self, symbol: &str, operand: &Expr<'a>) {
        self.write(symbol);
        // `- -x` must not run together.
        let may_start_with_sign = symbol == "-" && matches!(operand.node, Node::Arithmetic(..) | Node::Constant(_));
        match may_start_with_sign {
            true => self.arguments(std::slice::from_ref(operand), &[]),
            false => self.operand(operand, Level::Unary),
        }
    }

    fn postfix(&mut self, operand: &Expr<'a>, suffix: &str) {
        self.operand(operand, Level::Primary);
        self.write(suffix);
    }

    /// Few readers know how bitwise operators and shifts rank, so what they combine is in parentheses.
    fn infix(&mut self, expr: &Expr<'a>, symbol: &str) {
        let own = level(expr);
        for (index, operand) in expr.operands.iter().enumerate() {
            self.text.extend([" ", symbol, " "].into_iter().filter(|_| index > 0));
            let is_chain = operand.node == expr.node && (index == 0 || matches!(own, Level::And | Level::Or));
            let is_loose = match own {
                _ if is_chain && own != Level::Equality => false,
                Level::Bitwise | Level::Shift => level(operand) < Level::Unary,
                Level::Sum | Level::Product if index == 0 && !matches!(expr.node, Node::Concat(_)) => {
                    level(operand) < own
                }
                _ => level(operand) <= own,
            };
            self.operand(operand, if is_loose { Level::Primary } else { Level::Any });
        }
    }

    fn conditional(&mut self, operands: &[Expr<'a>]) {
        self.operand(&operands[0], Level::Or);
        self.write(" ? ");
        self.operand(&operands[1], Level::Or);
        self.write(" : ");
        self.operand(&operands[2], Level::Conditional);
    }

    fn cast(&mut self, to: Type<'a>, operand: &Expr<'a>) {
        self.note(
            (to.is_reference() && matches!(operand.node, Node::Call(_) | Node::Field(_))).then_some(Note::ErasureCast),
        );
        self.cast_to(to);
        match operand.node {
            Node::Lambda(_) => self.passed(operand, Some(to)),
            _ => self.operand(operand, Level::Unary),
        }
    }

    fn cast_to(&mut self, to: Type<'a>) {
        self.write("(");
        self.write_type(to);
        self.write(") ");
    }

    fn is_this(&self, expr: &Expr) -> bool {
        expr.as_var().is_some() && expr.as_var() == self.method.variables.this
    }

    fn field_access(&mut self, field: &Field<'a>, operands: &[Expr<'a>]) {
        let member = field.member;
        self.note(marks::note_for_member(&member));
        let is_hidden = self.is_visible(member.name);
        if field.is_static && (is_hidden || member.owner != self.class_name) {
            self.write_type(Type::class(member.owner));
            self.write(".");
        } else if !field.is_static && (is_hidden || !self.is_this(&operands[0])) {
            self.postfix(&operands[0], ".");
        }
        self.write(member.name);
    }

    fn element(&mut self, operands: &[Expr<'a>]) {
        self.postfix(&operands[0], "[");
        self.expression(&operands[1]);
        self.write("]");
        if let Some(value) = operands.get(2) {
            self.write(" = ");
            self.expression(value);
        }
    }

    fn call(&mut self, call: &Call<'a>, operands: &[Expr<'a>]) {
        let (method, is_own) = (call.method, call.method.owner == self.class_name);
        self.note(marks::note_for_member(&method));
        let (receiver, arguments) = operands.split_at(usize::from(call.has_receiver()));
        match (call.op, receiver) {
            (Op::New, _) => {
                self.write("new ");
                self.write_type(Type::class(method.owner));
            }
            (Op::Invokespecial, [receiver]) if method.name == "<init>" && self.is_this(receiver) => {
                self.write(if is_own { "this" } else { "super" });
            }
            _ => {
                self.qualifier(call, receiver.first());
                self.write(method.name);
            }
        }
        self.arguments(arguments, &call.signature.parameters);
    }

    fn qualifier(&mut self, call: &Call<'a>, receiver: Option<&Expr<'a>>) {
        let (owner, is_own) = (call.method.owner, call.method.owner == self.class_name);
        let is_private = is_own && self.private_methods.contains(&(call.method.name, call.method.descriptor));
        let is_super = call.op == Op::Invokespecial && !is_private;
        match receiver {
            None if call.op == Op::Invokedynamic => self.write("invokedynamic "),
            Some(receiver) if !self.is_this(receiver) => self.postfix(receiver, "."),
            _ => {}
        }
        if !is_own && (receiver.is_none() || (is_super && call.method.is_interface)) {
            self.write_type(Type::class(owner));
            self.write(".");
        }
        self.write(if is_super { "super." } else { "" });
    }

    fn arguments(&mut self, arguments: &[Expr<'a>], parameters: &[Type<'a>]) {
        self.write("(");
        self.write_separated(arguments.iter().enumerate(), ", ", |printer, (index, argument)| {
            printer.passed(argument, parameters.get(index).copied());
        });
        self.write(")");
    }

    fn new_array(&mut self, of: Type<'a>, lengths: &[Expr<'a>]) {
        self.write("new ");
        self.write_type(Type { dimensions: 0, ..of });
        for dimension in 0..usize::from(of.dimensions) {
            self.write("[");
            lengths.get(dimension).into_iter().for_each(|length| self.expression(length));
            self.write("]");
        }
    }

    fn array_literal(&mut self, of: Type<'a>, elements: &[Expr<'a>]) {
        self.write("new ");
        self.write_type(of);
        self.write(" {");
        self.write_separated(elements, ", ", Self::expression);
        self.write("}");
    }

    fn lambda(&mut self, lambda: &Lambda, body: &Expr<'a>) {
        self.note(Note::Lambda);
        let needs_parentheses = lambda.parameters.len() != 1;
        self.scoped(|printer| {
            printer.write(if needs_parentheses { "(" } else { "" });
            printer.write_separated(lambda.parameters.iter().copied(), ", ", Self::bind);
            printer.write(if needs_parentheses { ") -> " } else { " -> " });
            printer.expression(body);
        });
    }

    fn constant(&mut self, constant: &Constant<'a>) {
        let written = match *constant {
            Constant::Int(value) => write!(self.text, "{value}"),
            Constant::Long(value) => write!(self.text, "{value}L"),
            Constant::Float(value) => write!(self.text, "{}", number(javap::floating_point(value), "Float", "F")),
            Constant::Double(value) => write!(self.text, "{}", number(javap::floating_point(value), "Double", "")),
            Constant::Class(name) => {
                self.write_type(Type::named(name).unwrap_or(Type::class(name)));
                self.text.write_str(".class")
            }
            _ => write!(self.text, "\"{}\"", javap::escaped(&constant.utf16().unwrap_or_default(), "\"")),
        };
        written.expect("a string takes any text");
    }
}

fn number(digits: String, class: &str, suffix: &str) -> String {
    match digits.as_str() {
        "NaN" => format!("{class}.NaN"),
        "Infinity" => format!("{class}.POSITIVE_INFINITY"),
        "-Infinity" => format!("{class}.NEGATIVE_INFINITY"),
        _ => digits + suffix,
    }
}
