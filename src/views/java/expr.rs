//! Java expressions. None assigns to a local variable, so reading one gives the same anywhere within an expression.

use super::types::{MethodType, Type};
use super::variables::Var;
use crate::classfile::{Constant, Kind, MemberRef, Op};

pub type SourceLine = Option<u32>;

/// An operation and its operands, in the order of their evaluation.
#[derive(Clone, Debug, PartialEq)]
pub struct Expr<'a> {
    pub node: Node<'a>,
    pub operands: Vec<Expr<'a>>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Node<'a> {
    Constant(Constant<'a>),
    Boolean(bool),
    Char(u16),
    Null,
    Var(Var),
    /// The exception, in the first statement of a `catch` clause.
    Caught,
    /// What the `new` at this instruction allocated, until its constructor is called.
    Uninitialized(usize),
    /// The object, unless the field is static.
    Field(Box<Field<'a>>),
    /// The object, unless the field is static, and the value.
    SetField(Box<Field<'a>>),
    /// The array and the index. The type is what the instruction says of the element.
    Element(Type<'a>),
    SetElement(Type<'a>),
    Length,
    /// The receiver, if there is one, and the arguments.
    Call(Box<Call<'a>>),
    /// The lengths.
    NewArray(Type<'a>),
    ArrayLiteral(Type<'a>),
    Cast(Type<'a>),
    InstanceOf(Type<'a>),
    /// One operand or two, with Java's symbol.
    Arithmetic(&'static str, Kind),
    Compare(Relation, Kind),
    Not,
    And,
    Or,
    /// `?:`, with the source line of each operand.
    Conditional([SourceLine; 3]),
    /// String concatenation, with the type that each part is appended as.
    Concat(Vec<Type<'a>>),
    /// The body.
    Lambda(Box<Lambda<'a>>),
    /// `monitorenter` or `monitorexit`, until it is found to be part of a `synchronized`.
    Monitor(Op),
    /// What the author left out.
    Elided,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Field<'a> {
    pub member: MemberRef<'a>,
    pub of: Type<'a>,
    pub is_static: bool,
    /// Reading it has no effect and always gives the same.
    pub is_constant: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Call<'a> {
    /// One of the `invoke` instructions, or `new` for a constructor that makes an object.
    pub op: Op,
    pub method: MemberRef<'a>,
    pub signature: MethodType<'a>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Lambda<'a> {
    pub interface: Type<'a>,
    pub parameters: Vec<Var>,
}

/// In the order of the JVM's conditional jumps, which puts each next to its opposite.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Equal,
    NotEqual,
    Less,
    AtLeast,
    Greater,
    AtMost,
}

impl Relation {
    pub const ALL: [Relation; 6] =
        [Self::Equal, Self::NotEqual, Self::Less, Self::AtLeast, Self::Greater, Self::AtMost];

    pub fn opposite(self) -> Relation {
        Self::ALL[self as usize ^ 1]
    }

    pub fn is_equality(self) -> bool {
        matches!(self, Self::Equal | Self::NotEqual)
    }

    pub fn symbol(self) -> &'static str {
        ["==", "!=", "<", ">=", ">", "<="][self as usize]
    }
}

impl Call<'_> {
    pub fn has_receiver(&self) -> bool {
        !matches!(self.op, Op::Invokestatic | Op::Invokedynamic | Op::New)
    }
}

impl<'a> Node<'a> {
    pub fn of(self, operands: impl Into<Vec<Expr<'a>>>) -> Expr<'a> {
        Expr { node: self, operands: operands.into() }
    }

    pub fn leaf(self) -> Expr<'a> {
        self.of([])
    }
}

impl<'a> Expr<'a> {
    pub fn int(value: i32) -> Self {
        Node::Constant(Constant::Int(value)).leaf()
    }

    pub fn var(var: Var) -> Self {
        Node::Var(var).leaf()
    }

    pub fn as_int(&self) -> Option<i32> {
        match self.node {
            Node::Constant(Constant::Int(value)) => Some(value),
            _ => None,
        }
    }

    pub fn as_var(&self) -> Option<Var> {
        match self.node {
            Node::Var(var) => Some(var),
            _ => None,
        }
    }

    pub fn as_call(&self) -> Option<&Call<'a>> {
        match &self.node {
            Node::Call(call) => Some(call),
            _ => None,
        }
    }

    pub fn take(&mut self) -> Self {
        std::mem::replace(self, Node::Null.leaf())
    }

    /// Makes this the sole operand of `node`.
    pub fn wrap(&mut self, node: Node<'a>) {
        *self = node.of([self.take()]);
    }

    pub fn is_literal(&self) -> bool {
        matches!(self.node, Node::Constant(_) | Node::Boolean(_) | Node::Char(_) | Node::Null)
    }

    /// Whether this has the same value whenever it is evaluated.
    pub fn is_constant(&self) -> bool {
        self.is_literal() || matches!(&self.node, Node::Field(field) if field.is_constant)
    }

    /// Whether this reads nothing but local variables, changes nothing and cannot throw.
    pub fn is_pure(&self) -> bool {
        match self.node {
            Node::Arithmetic("/" | "%", _) => false,
            Node::Var(_) | Node::Uninitialized(_) => true,
            Node::Arithmetic(..) | Node::Compare(..) | Node::InstanceOf(_) | Node::Not | Node::And | Node::Or => {
                self.operands.iter().all(Expr::is_pure)
            }
            _ => self.is_constant(),
        }
    }

    /// Whether Java lets this stand as a statement.
    pub fn is_statement(&self) -> bool {
        matches!(self.node, Node::Call(_) | Node::SetField(_) | Node::SetElement(_) | Node::Monitor(_))
    }

    /// How many of the operands are evaluated every time that this is.
    pub fn strict_operands(&self) -> usize {
        match self.node {
            Node::Lambda(_) => 0,
            Node::And | Node::Or | Node::Conditional(_) => 1,
            _ => self.operands.len(),
        }
    }

    /// The opposite of a condition. `!(a < b)` is not `a >= b` where a NaN may be compared.
    pub fn negated(mut self) -> Self {
        let negate_all = |operands: &mut [Expr]| operands.iter_mut().for_each(|it| *it = it.take().negated());
        match &mut self.node {
            Node::Not => return self.operands[0].take(),
            Node::Boolean(value) => *value = !*value,
            Node::Compare(relation, kind) if relation.is_equality() || !matches!(kind, Kind::Float | Kind::Double) => {
                *relation = relation.opposite();
            }
            Node::And | Node::Or => {
                self.node = if self.node == Node::And { Node::Or } else { Node::And };
                negate_all(&mut self.operands);
            }
            Node::Conditional(_) => negate_all(&mut self.operands[1..]),
            _ => self.wrap(Node::Not),
        }
        self
    }

    /// Visits this and everything in it, outermost first.
    pub fn walk(&self, visit: &mut impl FnMut(&Self)) {
        visit(self);
        self.operands.iter().for_each(|operand| operand.walk(visit));
    }

    /// Visits everything in this and then this.
    pub fn rewrite(&mut self, visit: &mut impl FnMut(&mut Self)) {
        self.operands.iter_mut().for_each(|operand| operand.rewrite(visit));
        visit(self);
    }

    pub fn for_each_var(&self, mut visit: impl FnMut(Var)) {
        self.walk(&mut |expr| expr.as_var().into_iter().for_each(&mut visit));
    }
}
