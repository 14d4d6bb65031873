//! A method's body.
//!
//! Each expression is loaded *for* a type and *to* a destination. Passing the destination down lets each branch of a
//! conditional return or jump on by itself, with no jump to a common end.

mod calls;
mod concatenation;
mod conditions;
mod control;
mod locals;
mod operators;
mod protected;

use rustc_hash::FxHashMap;

use super::assembler::Assembler;
use super::class::ClassGen;
use super::names::{kind, library_member, result_type};
use crate::classfile::write::Body;
use crate::classfile::{self, Insn, Kind, Label, Op};
use crate::compiler::constant::Constant;
use crate::compiler::diagnostic::Result;
use crate::compiler::symbols::{Flags, Sym, SymKind};
use crate::compiler::target::Codegen;
use crate::compiler::tree::{DefDef, Dynamic, Tree, TreeKind};
use crate::compiler::types::{Primitive, Type, TypeKind, erasure};
use crate::compiler::{Diagnostic, Span};
use control::JumpTarget;
use locals::Locals;
use protected::Cleanup;

pub struct MethodGen<'c, 'u> {
    owner: &'c mut ClassGen<'u>,
    method: Sym,
    code: Assembler,
    locals: Locals,
    /// The operands on the stack below the expression being loaded.
    held: Vec<Kind>,
    label_params: FxHashMap<Sym, Vec<Sym>>,
    jump_targets: FxHashMap<Sym, JumpTarget>,
    /// What a `return` must run on its way out, innermost last.
    cleanups: Vec<Cleanup>,
    /// Holds the result while they run.
    returned: Option<u16>,
    /// A `return` has begun to run them. Until it has finished, scalac emits every cleanup's copy for it, used or not.
    is_leaving: bool,
    /// The first thing that lowering should not have left.
    fault: Option<Diagnostic>,
}

/// Where control goes once a value is on the stack.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Destination {
    Next,
    /// With the number of operands that are held there.
    Jump(Label, usize),
    Return,
    Throw,
}

impl<'c, 'u> MethodGen<'c, 'u> {
    pub fn generate(owner: &'c mut ClassGen<'u>, definition: &DefDef, span: Span) -> Result<Body<'static>> {
        let (code, locals, held, label_params, jump_targets, cleanups, returned, is_leaving, fault) =
            Default::default();
        let method = definition.sym;
        let mut this = Self {
            owner,
            method,
            code,
            locals,
            held,
            label_params,
            jump_targets,
            cleanups,
            returned,
            is_leaving,
            fault,
        };
        this.owner.mark_line(&mut this.code, span);
        this.scoped(|this| {
            this.declare_parameters(definition);
            this.load_to(&definition.body, result_type(method), Destination::Return);
        });
        let lost_label = || Diagnostic::bug(span, format!("a jump in `{}` has no target", method.name()));
        this.fault.map_or_else(|| this.code.finish().ok_or_else(lost_label), Err)
    }

    fn statement(&mut self, tree: &Tree) {
        self.load(tree, Type::unit());
    }

    fn load(&mut self, tree: &Tree, expected: Type) {
        self.load_to(tree, expected, Destination::Next);
    }

    /// Loads a value for its own type, and returns that.
    fn load_as_it_is(&mut self, tree: &Tree) -> Type {
        self.load(tree, type_of(tree));
        type_of(tree)
    }

    /// Loads an operand that stays on the stack while the next are loaded, until the tree that uses it is complete.
    fn hold(&mut self, tree: &Tree, expected: Type) {
        self.load(tree, expected);
        self.held.extend(kind(expected));
    }

    fn hold_as_it_is(&mut self, tree: &Tree) -> Type {
        self.hold(tree, type_of(tree));
        type_of(tree)
    }

    /// Emits code that uses up the operands that it holds.
    fn consuming<T>(&mut self, emit: impl FnOnce(&mut Self) -> T) -> T {
        let below = self.held.len();
        let result = emit(self);
        self.held.truncate(below);
        result
    }

    fn style(&self) -> &'static Codegen {
        &self.owner.unit.target.codegen
    }

    fn load_to(&mut self, tree: &Tree, expected: Type, destination: Destination) {
        if !self.is_end_of_initializer(tree) {
            self.owner.mark_line(&mut self.code, tree.span);
        }
        match &*tree.kind {
            TreeKind::Typed(inner) => self.load_to(inner, expected, destination),
            TreeKind::Block(statements, result) => self.block(statements, result, expected, destination),
            TreeKind::While { condition, body, .. } => self.repeat(condition, body, expected, destination),
            TreeKind::If(..) | TreeKind::Switch(..) => self.branches(tree, expected, destination),
            TreeKind::Label { sym, body, .. } => self.label(*sym, body, expected, destination),
            TreeKind::Apply(function, args) if let Some(label) = as_label(function) => self.jump(label, args),
            TreeKind::Return { value, .. } => self.leave(value),
            TreeKind::Throw(thrown) => self.load_to(thrown, type_of(thrown), Destination::Throw),
            _ => {
                let loaded = self.consuming(|this| this.value(tree, expected));
                self.deliver(loaded, expected, destination);
            }
        }
    }

    /// Some targets give a store the line on which its value begins, unless that is a match.
    fn mark_store(&mut self, target: &Tree, value: &Tree) {
        if self.style().marks_lines_again {
            self.owner.mark_line(&mut self.code, target.span);
        } else if !matches!(*value.last_expression().kind, TreeKind::Label { .. }) {
            self.owner.mark_line(&mut self.code, Span { point: value.span.start, ..value.span });
        }
    }

    fn mark_again(&mut self, span: Span) {
        if self.style().marks_lines_again {
            self.owner.mark_line(&mut self.code, span);
        }
    }

    /// Where lines divide dead code, the `()` that ends an initializer must have none of its own.
    fn is_end_of_initializer(&self, tree: &Tree) -> bool {
        let is_initializer = || matches!(self.method.name().as_str(), "<init>" | "<clinit>" | "$init$");
        self.style().keeps_unreachable_code && tree.constant() == Some(Constant::Unit) && is_initializer()
    }

    /// Emits a tree after which control always goes on, and returns the type that it leaves on the stack.
    fn value(&mut self, tree: &Tree, expected: Type) -> Type {
        match &*tree.kind {
            TreeKind::Empty => self.value(&Tree::zero(expected, tree.span), expected),
            TreeKind::Literal(value) => self.literal(*value, expected),
            TreeKind::ClassOf(ty) => self.class_literal(*ty),
            TreeKind::This(class) | TreeKind::Super { class, .. } => self.this(*class, false),
            TreeKind::Ident(sym) if sym.is_local() => self.load_local(*sym, tree.span),
            TreeKind::Ident(sym) => self.select(None, *sym),
            TreeKind::Select(qualifier, sym) if !sym.is_method() => self.select(Some(qualifier), *sym),
            TreeKind::ValDef(sym, value) => self.define_local(*sym, value),
            TreeKind::Assign(target, value) => self.assign(target, value),
            TreeKind::Apply(_, args) => self.call(tree, args, expected),
            TreeKind::TypeApply(..) => self.call(tree, &[], expected),
            TreeKind::ArrayValue { element, items } => self.array(*element, items),
            TreeKind::Dynamic(dynamic) => self.dynamic(dynamic, type_of(tree)),
            TreeKind::Try { body, catches, finalizer } => self.attempt(body, catches, finalizer, type_of(tree)),
            _ => self.unexpected(tree.span, "a tree that was not lowered"),
        }
    }

    fn unexpected(&mut self, span: Span, what: &str) -> Type {
        self.fault.get_or_insert_with(|| Diagnostic::bug(span, format!("`{}` has {what}", self.method.name())));
        Type::nothing()
    }

    fn deliver(&mut self, loaded: Type, expected: Type, destination: Destination) {
        self.adapt(loaded, expected);
        match destination {
            Destination::Next => {}
            Destination::Jump(label, held) => {
                self.abandon_operands(held, expected);
                self.code.goto(label);
            }
            Destination::Return => self.code.return_value(kind(result_type(self.method))),
            Destination::Throw => self.code.op(Op::Athrow),
        }
    }

    /// A jump out of an expression, as `boundary` makes, leaves behind the operands that were waiting for it.
    fn abandon_operands(&mut self, kept: usize, result: Type) {
        let slots: u16 = self.held.iter().skip(kept).map(|kind| kind.size()).sum();
        if slots > 0 {
            let result = self.slot_for(result);
            self.keep(result);
            (0..slots / 2).for_each(|_| self.code.op(Op::Pop2));
            (0..slots % 2).for_each(|_| self.code.op(Op::Pop));
            self.restore(result);
        }
    }

    /// To the JVM, `Nothing` and `Null` are ordinary classes. It must be shown that one never comes, and that the other
    /// is `null`.
    fn adapt(&mut self, from: Type, to: Type) {
        if from == to {
        } else if from.is_nothing() {
            if !self.code.has_just_emitted(Op::Athrow) {
                self.code.op(Op::Athrow);
            }
        } else if to.is_unit() {
            self.code.discard(kind(from));
        } else if from.is_null() && !self.code.has_just_emitted(Op::AconstNull) {
            self.code.op(Op::Pop);
            self.code.op(Op::AconstNull);
        } else if let (Some(from), Some(to)) = (from.primitive(), to.primitive()) {
            self.convert(from, to);
        }
    }

    fn literal(&mut self, value: Constant, expected: Type) -> Type {
        match (value, expected.primitive()) {
            (Constant::Int(value), Some(Primitive::Long)) => {
                return self.literal(Constant::Long(value.into()), expected);
            }
            (Constant::Float(bits), Some(Primitive::Double)) => {
                return self.literal(Constant::Double(f64::from(f32::from_bits(bits)).to_bits()), expected);
            }
            (Constant::Unit, _) => {}
            (Constant::Null, _) => self.code.op(Op::AconstNull),
            (Constant::Boolean(value), _) => self.code.int(value.into()),
            (Constant::Byte(value), _) => self.code.int(value.into()),
            (Constant::Short(value), _) => self.code.int(value.into()),
            (Constant::Char(value), _) => self.code.int(value.into()),
            (Constant::Int(value), _) => self.code.int(value),
            (Constant::Long(value), _) => self.code.number(classfile::Constant::Long(value)),
            (Constant::Float(bits), _) => self.code.number(classfile::Constant::Float(f32::from_bits(bits))),
            (Constant::Double(bits), _) => self.code.number(classfile::Constant::Double(f64::from_bits(bits))),
            (Constant::String(text), _) => self.code.emit(Insn::Ldc(classfile::Constant::String(text.as_str()))),
        }
        Type::constant(value).without_constant()
    }

    fn class_literal(&mut self, ty: Type) -> Type {
        let name = match ty.is_unit() && self.style().class_of_unit_is_void {
            true => "java/lang/Void",
            false => self.owner.names.reference(ty.primitive().map_or(ty, erasure::box_class)),
        };
        self.code.emit(match ty.primitive() {
            Some(_) => Insn::Field(Op::Getstatic, library_member(name, "TYPE", "Ljava/lang/Class;")),
            None => Insn::Ldc(classfile::Constant::Class(name)),
        });
        Type::known("java.lang.Class", &[])
    }

    fn this(&mut self, class: Sym, is_copy: bool) -> Type {
        let is_at_hand = class == self.owner.class && !self.method.is(Flags::STATIC) && !is_copy;
        if class.is_module_class() && class.is_static() && !is_at_hand {
            self.code.emit(Insn::Field(Op::Getstatic, self.owner.names.module_field(class)));
        } else {
            self.code.emit(Insn::Load(Kind::Reference, 0));
        }
        class.type_constructor()
    }

    /// Reads a field, or a static object.
    fn select(&mut self, qualifier: Option<&Tree>, sym: Sym) -> Type {
        if sym.is_module() {
            self.evaluate_if_impure(qualifier);
            // An object's own `readResolve` runs on a copy, and must give the original.
            return self.this(sym.module_class(), self.method.name() == "readResolve");
        }
        let read = self.field_access(qualifier, sym, [Op::Getstatic, Op::Getfield]);
        self.code.emit(read);
        sym.erased()
    }

    fn assign(&mut self, target: &Tree, value: &Tree) -> Type {
        match *target.kind {
            TreeKind::Ident(local) if local.is_local() => self.assign_local(local, value),
            TreeKind::Ident(field) | TreeKind::Select(_, field) => {
                let write = self.field_access(target.receiver(), field, [Op::Putstatic, Op::Putfield]);
                self.load(value, field.erased());
                self.mark_store(target, value);
                self.code.emit(write);
            }
            _ => return self.unexpected(target.span, "an assignment to what is not a variable"),
        }
        Type::unit()
    }

    /// Loads the field's object, if it has one, and returns the instruction that is to follow.
    fn field_access(&mut self, qualifier: Option<&Tree>, field: Sym, [of_class, of_object]: [Op; 2]) -> Insn<'static> {
        match qualifier {
            Some(qualifier) if !field.is(Flags::STATIC) => {
                let class = self.hold_as_it_is(qualifier).class().filter(|class| class.is_subclass_of(field.owner()));
                Insn::Field(of_object, self.owner.names.member(class.unwrap_or(field.owner()), field))
            }
            _ => {
                // An object's own fields become static too late for a stable qualifier to be kept.
                let is_late = field.owner().is_module_class() && !field.is(Flags::JAVA | Flags::ENUM);
                self.evaluate_if_impure(qualifier.filter(|qualifier| !is_late || !qualifier.is_safe_to_inline()));
                Insn::Field(of_class, self.owner.names.member(field.owner(), field))
            }
        }
    }

    fn evaluate_if_impure(&mut self, qualifier: Option<&Tree>) {
        let is_idle = if self.style().evaluates_static_qualifiers { is_static_path } else { Tree::is_safe_to_inline };
        qualifier.into_iter().filter(|qualifier| !is_idle(qualifier)).for_each(|qualifier| self.statement(qualifier));
    }

    fn array(&mut self, element: Type, items: &[Tree]) -> Type {
        self.code.int(items.len() as i32);
        self.new_array(element);
        self.held.extend([Kind::Reference, Kind::Reference, Kind::Int]);
        for (index, item) in items.iter().enumerate() {
            self.code.op(Op::Dup);
            self.code.int(index as i32);
            self.load(item, element);
            self.element_op(Op::Iastore, element);
        }
        Type::array(element)
    }

    fn dynamic(&mut self, dynamic: &Dynamic, result: Type) -> Type {
        let params: Vec<_> = dynamic.args.iter().map(|arg| self.hold_as_it_is(arg)).collect();
        let (bootstrap, name) = self.owner.bootstraps.add(&dynamic.bootstrap, &mut self.owner.names);
        let descriptor = self.owner.names.signature(params, result);
        self.code.emit(Insn::InvokeDynamic(classfile::Dynamic { bootstrap, name, descriptor }));
        result
    }
}

/// The erased type of a tree's value. A definition has none.
fn type_of(tree: &Tree) -> Type {
    match tree.ty.kind() {
        TypeKind::None => Type::unit(),
        TypeKind::Ref { .. } => tree.ty,
        _ => erasure::erase(tree.ty),
    }
}

/// Names a package, an object or a Java class through nothing but others.
fn is_static_path(tree: &Tree) -> bool {
    match &*tree.kind {
        TreeKind::This(_) => true,
        TreeKind::Ident(sym) => sym.is_package() || sym.is_module(),
        TreeKind::Select(qualifier, sym) => (sym.is_package() || sym.is_module()) && is_static_path(qualifier),
        _ => false,
    }
}

fn as_label(tree: &Tree) -> Option<Sym> {
    tree.symbol().filter(|sym| sym.kind() == SymKind::Label)
}

fn as_int(value: Constant) -> Option<i32> {
    match value {
        Constant::Byte(value) => Some(value.into()),
        Constant::Short(value) => Some(value.into()),
        Constant::Char(value) => Some(value.into()),
        Constant::Int(value) => Some(value),
        _ => None,
    }
}
