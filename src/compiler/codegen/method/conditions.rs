//! Conditions, which jump rather than leave a Boolean on the stack.

use super::operators::{Operator, wider};
use super::{MethodGen, type_of};
use crate::classfile::{Insn, Kind, Label, Op};
use crate::compiler::codegen::assembler::offset;
use crate::compiler::codegen::names::{OBJECT, kind, library_member};
use crate::compiler::constant::Constant;
use crate::compiler::symbols::{Flags, Sym, known_class, target};
use crate::compiler::tree::{Tree, TreeKind};
use crate::compiler::types::Type;

const OF_OBJECTS: &str = "(Ljava/lang/Object;Ljava/lang/Object;)Z";

/// In the order of `ifeq` to `ifle`, in which opposites are neighbours.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Relation {
    Equal,
    NotEqual,
    Less,
    GreaterOrEqual,
    Greater,
    LessOrEqual,
}

/// Where a condition leads.
#[derive(Clone, Copy)]
struct Exits {
    yes: Label,
    no: Label,
    /// What will be placed right after the condition, and so needs no jump.
    next: Label,
}

impl Exits {
    fn swapped(self) -> Self {
        Self { yes: self.no, no: self.yes, ..self }
    }
}

impl MethodGen<'_, '_> {
    /// Goes on if the condition holds, and otherwise jumps to the label that is returned.
    pub(super) fn unless(&mut self, condition: &Tree) -> Label {
        let (yes, no) = (self.code.label(), self.code.label());
        self.condition(condition, Exits { yes, no, next: yes });
        self.code.place(yes);
        no
    }

    /// Jumps to `target` if the condition holds, and otherwise goes on.
    pub(super) fn jump_if(&mut self, condition: &Tree, target: Label) {
        let next = self.code.label();
        self.condition_then(condition, Exits { yes: target, no: next, next });
    }

    pub(super) fn truth_value(&mut self, condition: &Tree) -> Type {
        let (no, end) = (self.unless(condition), self.code.label());
        self.code.int(1);
        self.code.goto(end);
        self.code.place(no);
        self.code.int(0);
        self.code.place(end);
        Type::boolean()
    }

    fn condition(&mut self, tree: &Tree, exits: Exits) {
        self.owner.mark_line(&mut self.code, tree.span);
        match (&*tree.kind, Operator::applied_in(tree)) {
            (_, Some((Operator::Not, operand, _))) => self.condition(operand, exits.swapped()),
            (_, Some((Operator::And, left, [right]))) => {
                let next = self.code.label();
                self.condition_then(left, Exits { yes: next, no: exits.no, next });
                self.condition(right, exits);
            }
            (_, Some((Operator::Or, left, [right]))) => {
                let next = self.code.label();
                self.condition_then(left, Exits { yes: exits.yes, no: next, next });
                self.condition(right, exits);
            }
            (_, Some((Operator::Equals(relation), left, [right]))) if is_object(type_of(left)) => {
                let exits = if relation == Relation::Equal { exits } else { exits.swapped() };
                self.consuming(|this| this.equality(left, right, exits));
            }
            (_, Some((Operator::Compare(relation), left, [right])))
                if let Some(other) = compared_with_null(left, right) =>
            {
                self.null_test(other, relation, exits);
            }
            (_, Some((Operator::Equals(relation) | Operator::Compare(relation), left, [right]))) => {
                self.consuming(|this| this.comparison(left, relation, right, exits));
            }
            (TreeKind::Block(statements, result), _) if !matches!(*result.kind, TreeKind::Label { .. }) => {
                self.scoped(|this| {
                    statements.iter().for_each(|statement| this.statement(statement));
                    this.condition(result, exits);
                });
            }
            (TreeKind::If(condition, then, otherwise), _) => {
                let next = self.unless(condition);
                self.condition_then(then, Exits { next, ..exits });
                self.condition(otherwise, exits);
            }
            _ => {
                self.load(tree, Type::boolean());
                self.branch(Op::Ifeq, Relation::NotEqual, exits);
            }
        }
    }

    fn condition_then(&mut self, tree: &Tree, exits: Exits) {
        self.condition(tree, exits);
        self.code.place(exits.next);
    }

    /// `family` is the jump that tests for equality; those for the other relations follow it.
    fn branch(&mut self, family: Op, relation: Relation, exits: Exits) {
        if exits.next == exits.yes {
            return self.code.jump(offset(family, relation as u8 ^ 1), exits.no);
        }
        self.code.jump(offset(family, relation as u8), exits.yes);
        if exits.next != exits.no {
            self.code.goto(exits.no);
        }
    }

    fn null_test(&mut self, tree: &Tree, relation: Relation, exits: Exits) {
        self.load(tree, Type::object());
        self.branch(Op::Ifnull, relation, exits);
    }

    /// Compares numbers, or references by identity.
    fn comparison(&mut self, left: &Tree, relation: Relation, right: &Tree, exits: Exits) {
        let common = wider(type_of(left), type_of(right));
        self.hold(left, common);
        self.load(right, common);
        // A NaN must fail every ordering, so it counts as greater where we ask for less.
        let nan = u8::from(matches!(relation, Relation::Less | Relation::LessOrEqual));
        let (compare, family) = match kind(common) {
            Some(Kind::Long) => (Some(Op::Lcmp), Op::Ifeq),
            Some(Kind::Float) => (Some(offset(Op::Fcmpl, nan)), Op::Ifeq),
            Some(Kind::Double) => (Some(offset(Op::Dcmpl, nan)), Op::Ifeq),
            Some(Kind::Reference) => (None, Op::IfAcmpeq),
            _ => (None, Op::IfIcmpeq),
        };
        compare.into_iter().for_each(|op| self.code.op(op));
        self.branch(family, relation, exits);
    }

    /// `left == right` on objects. Boxes of different classes can be equal, as `1 == 1L` is, and either may be `null`.
    fn equality(&mut self, left: &Tree, right: &Tree, exits: Exits) {
        let boxes = boxes_equality(left, right);
        if let Some(other) = compared_with_null(left, right).filter(|_| boxes.is_none()) {
            return self.null_test(other, Relation::Equal, exits);
        }
        let may_be_null = boxes.is_none() && !is_never_null(left);
        let slot = (may_be_null && !self.style().delegates_equality).then(|| self.locals.temporary(Kind::Reference));
        self.hold(left, Type::object());
        self.load(right, Type::object());
        slot.into_iter().for_each(|slot| self.settle_null_receiver(slot, exits));
        let call = match boxes {
            Some((name, descriptor)) => {
                Insn::Invoke(Op::Invokestatic, library_member("scala/runtime/BoxesRunTime", name, descriptor))
            }
            None if may_be_null && slot.is_none() => {
                Insn::Invoke(Op::Invokestatic, library_member("java/util/Objects", "equals", OF_OBJECTS))
            }
            None => Insn::Invoke(Op::Invokevirtual, library_member(OBJECT, "equals", "(Ljava/lang/Object;)Z")),
        };
        self.code.emit(call);
        self.branch(Op::Ifeq, Relation::NotEqual, exits);
    }

    /// With both sides on the stack, leaves if the left is `null`. `slot` keeps the right meanwhile.
    fn settle_null_receiver(&mut self, slot: u16, exits: Exits) {
        let not_null = self.code.label();
        self.code.emit(Insn::Store(Kind::Reference, slot));
        self.code.op(Op::Dup);
        self.code.jump(Op::Ifnonnull, not_null);
        self.code.op(Op::Pop);
        self.code.emit(Insn::Load(Kind::Reference, slot));
        self.branch(Op::Ifnull, Relation::Equal, Exits { next: not_null, ..exits });
        self.code.place(not_null);
        self.code.emit(Insn::Load(Kind::Reference, slot));
    }
}

/// An array's `equals` is identity, so it need not be called.
fn is_object(ty: Type) -> bool {
    ty.primitive().is_none() && ty.array_element().is_none()
}

fn compared_with_null<'t>(left: &'t Tree, right: &'t Tree) -> Option<&'t Tree> {
    let is_null = |tree: &Tree| tree.constant() == Some(Constant::Null);
    if is_null(left) { Some(right) } else { is_null(right).then_some(left) }
}

fn is_never_null(tree: &Tree) -> bool {
    let is_delegated = target().codegen.delegates_equality;
    let is_object = |sym: Sym| {
        type_of(tree).class().and_then(Sym::module) == Some(sym) && !(is_delegated && sym.is(Flags::LIFTED))
            || sym.is(Flags::JAVA_ENUM) && !is_delegated
    };
    match *tree.kind {
        TreeKind::Literal(_) | TreeKind::ClassOf(_) => true,
        TreeKind::This(class) => class.is_module_class() && is_delegated,
        TreeKind::Select(ref qualifier, _) if is_delegated && !super::is_static_path(qualifier) => false,
        _ => tree.symbol().is_some_and(is_object),
    }
}

/// The method of `BoxesRunTime` that is needed if both sides may be boxes, and of different classes.
fn boxes_equality(left: &Tree, right: &Tree) -> Option<(&'static str, &'static str)> {
    let variable = |tree: &Tree| tree.symbol().filter(|sym| !sym.is_method());
    let is_same_variable = variable(left) == variable(right);
    let (left, right) = (type_of(left).class()?, type_of(right).class()?);
    let is_a = |class: Sym, ancestor| class.is_subclass_of(known_class(ancestor));
    let may_be_a_box = |class: Sym| {
        ["java.lang.Object", "java.io.Serializable", "java.lang.Comparable"].iter().any(|name| class.is_named(name))
            || ["java.lang.Number", "java.lang.Character", "java.lang.Boolean"].iter().any(|name| is_a(class, name))
    };
    let has_variants = !target().codegen.delegates_equality;
    let is_floating = left.is_named("java.lang.Float") || left.is_named("java.lang.Double");
    let is_same_class = left == right && left.is_effectively_final();
    if is_same_class && if has_variants { !is_floating } else { is_same_variable }
        || !may_be_a_box(left)
        || !may_be_a_box(right)
    {
        return None;
    }
    Some(match has_variants && is_a(left, "java.lang.Number") {
        false => ("equals", OF_OBJECTS),
        true if is_a(right, "java.lang.Number") => ("equalsNumNum", "(Ljava/lang/Number;Ljava/lang/Number;)Z"),
        true if is_a(right, "java.lang.Character") => ("equalsNumChar", "(Ljava/lang/Number;Ljava/lang/Character;)Z"),
        true => ("equalsNumObject", "(Ljava/lang/Number;Ljava/lang/Object;)Z"),
    })
}
