//! The methods that are instructions: those of primitives and arrays, and those that the compiler itself defines.

use super::conditions::Relation;
use super::{MethodGen, type_of};
use crate::classfile::{self, Insn, Kind, Op};
use crate::compiler::codegen::assembler::offset;
use crate::compiler::codegen::names::{interned, kind, library_member};
use crate::compiler::constant::Constant;
use crate::compiler::symbols::{Builtin, Flags, Sym};
use crate::compiler::tree::{Tree, TreeKind};
use crate::compiler::types::{Primitive, Type, erasure};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operator {
    /// With the opcode for `Int`.
    Arithmetic(Op),
    Shift(Op),
    Identity,
    Negate,
    Complement,
    Convert(Primitive),
    Not,
    And,
    Or,
    /// `==` or `!=`.
    Equals(Relation),
    Compare(Relation),
    Concatenate,
    Synchronized,
    Cast,
    Test,
    Length,
    Element,
    Update,
}

impl Operator {
    /// The operator that a tree applies, with its receiver and its arguments.
    pub fn applied_in(tree: &Tree) -> Option<(Self, &Tree, &[Tree])> {
        let args = match &*tree.kind {
            TreeKind::Apply(_, args) => args.as_slice(),
            TreeKind::TypeApply(..) => &[],
            _ => return None,
        };
        Some((Self::of(tree.symbol()?)?, tree.receiver()?, args))
    }

    fn of(method: Sym) -> Option<Self> {
        let name = method.name().as_str();
        Some(match (method.owner().builtin()?, name) {
            (_, "$eq$eq") => Self::Equals(Relation::Equal),
            (_, "$bang$eq") => Self::Equals(Relation::NotEqual),
            (_, "$plus") if method.info().final_result().builtin() == Some(Builtin::String) => Self::Concatenate,
            (Builtin::Primitive(_), _) => return Self::of_primitive(name),
            (Builtin::Array, "length") => Self::Length,
            (Builtin::Array, "apply") => Self::Element,
            (Builtin::Array, "update") => Self::Update,
            _ if !method.is(Flags::BUILTIN) => return None,
            (_, "eq") => Self::Compare(Relation::Equal),
            (_, "ne") => Self::Compare(Relation::NotEqual),
            (_, "synchronized") => Self::Synchronized,
            (_, "asInstanceOf") => Self::Cast,
            (_, "isInstanceOf") => Self::Test,
            _ => return None,
        })
    }

    fn of_primitive(name: &str) -> Option<Self> {
        Some(match name {
            "$plus" => Self::Arithmetic(Op::Iadd),
            "$minus" => Self::Arithmetic(Op::Isub),
            "$times" => Self::Arithmetic(Op::Imul),
            "$div" => Self::Arithmetic(Op::Idiv),
            "$percent" => Self::Arithmetic(Op::Irem),
            "$amp" => Self::Arithmetic(Op::Iand),
            "$bar" => Self::Arithmetic(Op::Ior),
            "$up" => Self::Arithmetic(Op::Ixor),
            "$less$less" => Self::Shift(Op::Ishl),
            "$greater$greater" => Self::Shift(Op::Ishr),
            "$greater$greater$greater" => Self::Shift(Op::Iushr),
            "unary_$plus" => Self::Identity,
            "unary_$minus" => Self::Negate,
            "unary_$tilde" => Self::Complement,
            "unary_$bang" => Self::Not,
            "$amp$amp" => Self::And,
            "$bar$bar" => Self::Or,
            "$less" => Self::Compare(Relation::Less),
            "$less$eq" => Self::Compare(Relation::LessOrEqual),
            "$greater" => Self::Compare(Relation::Greater),
            "$greater$eq" => Self::Compare(Relation::GreaterOrEqual),
            _ => Self::Convert(Primitive::ALL.into_iter().find(|to| name.strip_prefix("to") == Some(to.name()))?),
        })
    }
}

impl MethodGen<'_, '_> {
    pub(super) fn operation(&mut self, tree: &Tree, expected: Type) -> Option<Type> {
        let (operator, receiver, args) = Operator::applied_in(tree)?;
        Some(match (operator, args) {
            (Operator::Not | Operator::And | Operator::Or | Operator::Equals(_) | Operator::Compare(_), _) => {
                self.truth_value(tree)
            }
            (Operator::Concatenate, _) => self.concatenation(tree),
            (Operator::Synchronized, [body]) => self.synchronized(receiver, body, expected),
            (Operator::Cast | Operator::Test, _) => self.type_operation(operator, receiver, type_argument(tree)?),
            (Operator::Length | Operator::Element | Operator::Update, _) => self.array_operation(receiver, args)?,
            (Operator::Arithmetic(op), [right]) => {
                let common = wider(type_of(receiver), type_of(right));
                self.binary(op, (receiver, common), (right, common))
            }
            (Operator::Shift(op), [right]) => self.binary(op, (receiver, type_of(receiver)), (right, Type::int())),
            _ => self.unary(operator, receiver)?,
        })
    }

    fn binary(&mut self, op: Op, left: (&Tree, Type), right: (&Tree, Type)) -> Type {
        self.hold(left.0, left.1);
        self.load(right.0, right.1);
        self.code.typed_op(op, kind(left.1).filter(|&kind| kind != Kind::Reference).unwrap_or(Kind::Int));
        promoted(left.1)
    }

    fn unary(&mut self, operator: Operator, operand: &Tree) -> Option<Type> {
        let ty = self.load_as_it_is(operand);
        match operator {
            Operator::Convert(to) => {
                self.adapt(ty, to.ty());
                return Some(to.ty());
            }
            Operator::Negate => self.code.typed_op(Op::Ineg, kind(ty)?),
            Operator::Complement => {
                self.literal(Constant::Int(-1), ty);
                self.code.typed_op(Op::Ixor, kind(ty)?);
            }
            _ => {}
        }
        Some(promoted(ty))
    }

    /// Goes through `Int` on the way to a narrower type.
    pub(super) fn convert(&mut self, from: Primitive, to: Primitive) {
        let (Some(source), Some(target)) = (kind(from.ty()), kind(to.ty())) else { return };
        if source != target {
            self.code.op(offset(Op::I2l, source as u8 * 3 + target as u8 - u8::from(target as u8 > source as u8)));
        }
        match to {
            _ if from.widens_to(to) => {}
            Primitive::Byte => self.code.op(Op::I2b),
            Primitive::Short => self.code.op(Op::I2s),
            Primitive::Char => self.code.op(Op::I2c),
            _ => {}
        }
    }

    fn type_operation(&mut self, operator: Operator, operand: &Tree, tested: Type) -> Type {
        let actual = self.load_as_it_is(operand);
        if operator == Operator::Cast && actual.primitive().is_some() {
            self.adapt(actual, tested);
            return tested;
        }
        let class = self.owner.names.reference(tested.primitive().map_or(tested, erasure::box_class));
        self.code.emit(Insn::Type(if operator == Operator::Cast { Op::Checkcast } else { Op::Instanceof }, class));
        if operator == Operator::Cast { tested } else { Type::boolean() }
    }

    fn array_operation(&mut self, array: &Tree, args: &[Tree]) -> Option<Type> {
        let element = type_of(array).array_element()?;
        self.hold_as_it_is(array);
        args.iter().zip([Type::int(), element]).for_each(|(arg, ty)| self.hold(arg, ty));
        match args {
            [] => self.code.op(Op::Arraylength),
            [_] => self.element_op(Op::Iaload, element),
            _ => self.element_op(Op::Iastore, element),
        }
        Some([Type::int(), element, Type::unit()][args.len()])
    }

    /// `family` is the opcode for an array of `Int`.
    pub(super) fn element_op(&mut self, family: Op, element: Type) {
        let index = match element.primitive() {
            Some(Primitive::Boolean | Primitive::Byte) => 5,
            Some(Primitive::Char) => 6,
            Some(Primitive::Short) => 7,
            _ => kind(element).unwrap_or(Kind::Reference) as u8,
        };
        self.code.op(offset(family, index));
    }

    pub(super) fn new_array(&mut self, element: Type) {
        let primitive = element.primitive().and_then(|own| classfile::Primitive::from_descriptor(own.letter() as u8));
        let of_references = || Insn::Type(Op::Anewarray, self.owner.names.reference(element));
        self.code.emit(primitive.map_or_else(of_references, Insn::NewArray));
    }

    /// Emits a call of `Int.box`, `Int.unbox` or their like.
    pub(super) fn boxing(&mut self, method: Sym, value: &Tree) -> Option<Type> {
        let primitive = boxed_by(method)?;
        let box_class = erasure::box_class(primitive);
        let (name, from, to) = match method.name().as_str() {
            "box" => (format!("boxTo{}", box_class.class()?.name()), primitive.ty(), box_class),
            _ => (format!("unboxTo{}", primitive.name()), Type::object(), primitive.ty()),
        };
        self.load(value, from);
        let descriptor = self.owner.names.signature([from], to);
        self.code.invoke(Op::Invokestatic, library_member("scala/runtime/BoxesRunTime", interned(&name), descriptor));
        Some(to)
    }
}

/// The primitive whose companion has this as its `box` or its `unbox`.
pub fn boxed_by(method: Sym) -> Option<Primitive> {
    let is_boxing = matches!(method.name().as_str(), "box" | "unbox") && method.owner().is_module_class();
    is_boxing.then(|| method.owner().companion()?.primitive().filter(|&own| own != Primitive::Unit))?
}

/// The type in which two operands meet. References meet as `Object`.
pub fn wider(left: Type, right: Type) -> Type {
    match (left.primitive(), right.primitive()) {
        (Some(left), Some(right)) => promoted(left.max(right).ty()),
        (Some(_), None) if right.is_nothing() => left,
        (None, Some(_)) if left.is_nothing() => right,
        _ => Type::object(),
    }
}

fn promoted(ty: Type) -> Type {
    if matches!(ty.primitive(), Some(Primitive::Byte | Primitive::Short | Primitive::Char)) { Type::int() } else { ty }
}

fn type_argument(tree: &Tree) -> Option<Type> {
    match &*tree.kind {
        TreeKind::Apply(function, _) => type_argument(function),
        TreeKind::TypeApply(_, types) => types.first().copied(),
        _ => None,
    }
}
