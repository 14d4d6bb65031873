//! What each instruction does to a stack of expressions.

use std::ops::Range;

use super::Obstacle;
use super::expr::{Call, Expr, Field, Node, Relation, SourceLine};
use super::graph::Exit;
use super::stack::Machine;
use super::stmt::Action;
use super::types::*;
use super::variables::Var;
use crate::classfile::{Constant, Insn, Kind, Label, MemberRef, Op};
use crate::views::roles;

type Step = Result<(), Obstacle>;

/// In the order of the array instructions. `baload` serves booleans too.
const ELEMENTS: [Type; 8] = [INT, LONG, FLOAT, DOUBLE, OBJECT, BYTE, CHAR, SHORT];

/// What `i2l` to `i2s` convert to.
const CONVERSIONS: [Type; 15] =
    [LONG, FLOAT, DOUBLE, INT, FLOAT, DOUBLE, INT, LONG, DOUBLE, INT, LONG, FLOAT, BYTE, CHAR, SHORT];

impl<'a> Machine<'_, 'a> {
    /// Runs a block.
    pub fn run(&mut self, block: Range<usize>, lines: &[SourceLine]) -> Result<Exit<'a>, Obstacle> {
        let code = self.flow.code;
        let next = |machine: &Self| machine.flow.block_at(block.end as Label);
        for index in block.clone() {
            self.line = lines[index];
            match &code[index] {
                _ if roles::starts_with_elision(&code[index..]) => {
                    return Ok(self.leave(Action::Throw(Node::Elided.leaf())));
                }
                Insn::Simple(Op::Return) => return Ok(self.leave(Action::Return(None))),
                Insn::Simple(op) if op.is_return() => return self.pop().map(|it| self.leave(Action::Return(Some(it)))),
                Insn::Simple(Op::Athrow) => return self.pop().map(|it| self.leave(Action::Throw(it))),
                Insn::Ret(_) => return Ok(Exit::EndOfFinalizer),
                Insn::Jump(Op::Goto, target) => return Ok(Exit::Goto(self.flow.block_at(*target))),
                Insn::Jump(op, target) => {
                    let condition = self.condition(*op, code[block.start..index].last())?;
                    return Ok(Exit::Branch(condition.negated(), [next(self), self.flow.block_at(*target)]));
                }
                Insn::TableSwitch { .. } | Insn::LookupSwitch { .. } => return self.switch(&code[index]),
                Insn::Simple(op) if op.within(Op::Lcmp, Op::Dcmpg) => match code[index + 1..block.end] {
                    [Insn::Jump(jump, _)] if jump.within(Op::Ifeq, Op::Ifle) => {}
                    _ => return Err(Obstacle::Shape("it keeps the result of a three-way comparison")),
                },
                insn => self.step(insn, index)?,
            }
        }
        Ok(Exit::Goto(next(self)))
    }

    fn leave(&mut self, action: Action<'a>) -> Exit<'a> {
        self.emit(action);
        Exit::None
    }

    fn switch(&mut self, insn: &Insn) -> Result<Exit<'a>, Obstacle> {
        let (cases, default) = insn.switch_cases().unwrap_or_default();
        let (keys, labels): (Vec<_>, Vec<_>) = cases.into_iter().unzip();
        let targets = labels.into_iter().chain([default]).map(|label| self.flow.block_at(label)).collect();
        Ok(Exit::Switch(self.pop()?, keys, targets))
    }

    /// When a conditional jump is taken.
    fn condition(&mut self, op: Op, previous: Option<&Insn>) -> Result<Expr<'a>, Obstacle> {
        let (first, kind) = match previous {
            Some(&Insn::Simple(comparison)) if comparison.within(Op::Lcmp, Op::Dcmpg) => {
                return Ok(three_way(comparison, Relation::ALL[op.index_from(Op::Ifeq)], self.pop_many(2)?));
            }
            _ if op >= Op::Ifnull => (Op::Ifnull, Kind::Reference),
            _ if op >= Op::IfAcmpeq => (Op::IfAcmpeq, Kind::Reference),
            _ if op >= Op::IfIcmpeq => (Op::IfIcmpeq, Kind::Int),
            _ => (Op::Ifeq, Kind::Int),
        };
        match first {
            Op::Ifnull => self.push(Node::Null.leaf(), kind),
            Op::Ifeq => self.push(Expr::int(0), kind),
            _ => {}
        }
        Ok(Node::Compare(Relation::ALL[op.index_from(first)], kind).of(self.pop_many(2)?))
    }

    fn step(&mut self, insn: &Insn<'a>, index: usize) -> Step {
        let var = self.vars[index].unwrap_or(Var(0));
        match *insn {
            Insn::Simple(op) => self.simple(op)?,
            Insn::Push(value) => self.push(Expr::int(value.into()), Kind::Int),
            Insn::Ldc(constant) => self.push(Node::Constant(constant).leaf(), constant_type(constant)?.kind()),
            Insn::Load(kind, _) => self.push(Expr::var(var), kind),
            Insn::Store(..) => self.pop().map(|value| self.emit(Action::Assign(var, value)))?,
            Insn::Iinc(_, step) => {
                let operator = Node::Arithmetic(if step < 0 { "-" } else { "+" }, Kind::Int);
                self.emit(Action::Assign(var, operator.of([Expr::var(var), Expr::int(i32::from(step).abs())])));
            }
            Insn::Field(op, member) => self.field(op, member)?,
            Insn::Invoke(op, method) => self.invoke(op, method)?,
            Insn::InvokeDynamic(site) => self.invoke_dynamic(site)?,
            Insn::Type(Op::New, _) => self.push(Node::Uninitialized(index).leaf(), Kind::Reference),
            Insn::Type(Op::Checkcast, name) => self.apply(Node::Cast(Type::named(name)?), 1, OBJECT)?,
            Insn::Type(Op::Instanceof, name) => self.apply(Node::InstanceOf(Type::named(name)?), 1, BOOLEAN)?,
            Insn::Type(_, name) => self.apply(Node::NewArray(Type::named(name)?.array()), 1, OBJECT)?,
            Insn::NewArray(element) => self.apply(Node::NewArray(Type::primitive(element).array()), 1, OBJECT)?,
            Insn::MultiNewArray(name, count) => self.apply(Node::NewArray(Type::named(name)?), count.into(), OBJECT)?,
            Insn::Jump(..) | Insn::Ret(_) | Insn::TableSwitch { .. } | Insn::LookupSwitch { .. } => {
                unreachable!("a jump ends its block")
            }
        }
        Ok(())
    }

    /// Applies an operation to the top values.
    pub fn apply(&mut self, node: Node<'a>, operands: usize, result: Type) -> Step {
        let expr = node.of(self.pop_many(operands)?);
        match result {
            VOID => self.emit(Action::Evaluate(expr)),
            _ => self.push(expr, result.kind()),
        }
        Ok(())
    }

    fn simple(&mut self, op: Op) -> Step {
        let arithmetic = |symbols: &[&'static str], first: Op, kinds: usize| {
            let (symbol, kind) = (symbols[op.index_from(first) / kinds], Kind::ALL[op.index_from(first) % kinds]);
            (Node::Arithmetic(symbol, kind), Type::of_kind(kind))
        };
        let element = |first: Op| ELEMENTS[op.index_from(first)];
        let conversion = || CONVERSIONS[op.index_from(Op::I2l)];
        let (operands, (node, result)) = match op {
            Op::Nop => return Ok(()),
            Op::AconstNull => (0, (Node::Null, OBJECT)),
            Op::Arraylength => (1, (Node::Length, INT)),
            Op::Monitorenter | Op::Monitorexit => (1, (Node::Monitor(op), VOID)),
            _ if op <= Op::Dconst1 => (0, (Node::Constant(implied_constant(op)), constant_type(implied_constant(op))?)),
            _ if op <= Op::Saload => (2, (Node::Element(element(Op::Iaload)), element(Op::Iaload))),
            _ if op <= Op::Sastore => (3, (Node::SetElement(element(Op::Iastore)), VOID)),
            _ if op <= Op::Swap => return self.shuffle(op),
            _ if op <= Op::Drem => (2, arithmetic(&["+", "-", "*", "/", "%"], Op::Iadd, 4)),
            _ if op <= Op::Dneg => (1, arithmetic(&["-"], Op::Ineg, 4)),
            _ if op <= Op::Lxor => (2, arithmetic(&["<<", ">>", ">>>", "&", "|", "^"], Op::Ishl, 2)),
            _ => (1, (Node::Cast(conversion()), conversion())),
        };
        self.apply(node, operands, result)
    }

    fn field(&mut self, op: Op, member: MemberRef<'a>) -> Step {
        let (of, is_static) = (Type::parse(member.descriptor)?, op <= Op::Putstatic);
        // When the library's objects are initialised makes no difference to code outside it.
        let is_library_object = member.name == "MODULE$"
            && member.owner.starts_with("scala/")
            && !self.context.class.name().starts_with("scala/");
        let is_constant = is_static && (is_library_object || member.owner == "scala/runtime/BoxedUnit");
        let field = Box::new(Field { member, of, is_static, is_constant });
        match op {
            Op::Getstatic | Op::Getfield => self.apply(Node::Field(field), usize::from(!is_static), of),
            _ => self.apply(Node::SetField(field), usize::from(!is_static) + 1, VOID),
        }
    }

    fn invoke(&mut self, op: Op, method: MemberRef<'a>) -> Step {
        let mut call = Box::new(Call { op, method, signature: MethodType::parse(method.descriptor)? });
        let (arguments, result) = (call.signature.parameters.len(), call.signature.result);
        let receiver = self.stack.iter().nth_back(arguments).filter(|_| call.has_receiver());
        if !matches!(receiver, Some(value) if matches!(value.expr.node, Node::Uninitialized(_))) {
            let operands = arguments + usize::from(call.has_receiver());
            return self.apply(Node::Call(call), operands, result);
        }
        call.op = Op::New;
        let created = Node::Call(call).of(self.pop_many(arguments)?);
        let allocation = self.pop_value()?;
        let copies: Vec<_> = (0..self.stack.len()).filter(|&depth| self.stack[depth] == allocation).collect();
        match copies[..] {
            [] => self.emit(Action::Evaluate(created)),
            [top] if top + 1 == self.stack.len() => self.stack[top].expr = created,
            _ => {
                let object = self.variables.temporary(Kind::Reference);
                self.emit(Action::Assign(object, created));
                copies.into_iter().for_each(|depth| self.stack[depth].expr = Expr::var(object));
            }
        }
        Ok(())
    }
}

/// `lcmp`, `fcmpl` and their like, with the jump after them. A NaN counts as less for `l` and as greater for `g`.
fn three_way<'a>(comparison: Op, relation: Relation, operands: Vec<Expr<'a>>) -> Expr<'a> {
    let kind = Kind::ALL[1 + comparison.index_from(Op::Lcmp).div_ceil(2)];
    let holds_for_nan = match comparison {
        Op::Fcmpl | Op::Dcmpl => matches!(relation, Relation::Less | Relation::AtMost),
        Op::Fcmpg | Op::Dcmpg => matches!(relation, Relation::Greater | Relation::AtLeast),
        _ => false,
    };
    match holds_for_nan {
        true => Node::Compare(relation.opposite(), kind).of(operands).negated(),
        false => Node::Compare(relation, kind).of(operands),
    }
}

/// What `iconst_m1` to `dconst_1` push.
fn implied_constant(op: Op) -> Constant<'static> {
    match op {
        _ if op <= Op::Iconst5 => Constant::Int(op.index_from(Op::IconstM1) as i32 - 1),
        _ if op <= Op::Lconst1 => Constant::Long(op.index_from(Op::Lconst0) as i64),
        _ if op <= Op::Fconst2 => Constant::Float(op.index_from(Op::Fconst0) as f32),
        _ => Constant::Double(op.index_from(Op::Dconst0) as f64),
    }
}

pub fn constant_type(constant: Constant) -> Result<Type<'static>, Obstacle> {
    Ok(match constant {
        Constant::Int(_) => INT,
        Constant::Long(_) => LONG,
        Constant::Float(_) => FLOAT,
        Constant::Double(_) => DOUBLE,
        Constant::String(_) | Constant::IllFormedString(_) => STRING,
        Constant::Class(_) => Type::class("java/lang/Class"),
        _ => return Err(Obstacle::Shape("it loads a constant that Java has no literal for")),
    })
}
