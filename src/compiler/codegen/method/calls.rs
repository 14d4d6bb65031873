//! Calls: which of the JVM's `invoke` instructions to use, and which class to name in it.

use super::{MethodGen, type_of};
use crate::classfile::{Insn, Kind, Op};
use crate::compiler::codegen::names::{is_trait_initializer, library_member, parameter_types, result_type};
use crate::compiler::symbols::{Builtin, Flags, Sym, target};
use crate::compiler::tree::{Tree, TreeKind};
use crate::compiler::types::Type;

impl MethodGen<'_, '_> {
    pub(super) fn call(&mut self, tree: &Tree, args: &[Tree], expected: Type) -> Type {
        if let Some(result) = self.operation(tree, expected) {
            return result;
        }
        let Some(method) = tree.symbol().filter(|&method| fits(method, args)) else {
            return self.unexpected(tree.span, &format!("a call of {:?} that does not fit it", tree.symbol()));
        };
        if let Some(result) = args.first().and_then(|value| self.boxing(method, value)) {
            return result;
        }
        let call = match tree.receiver() {
            _ if method.is(Flags::STATIC) => {
                Insn::Invoke(Op::Invokestatic, self.owner.names.member(method.owner(), method))
            }
            Some(new) if matches!(*new.kind, TreeKind::New) => {
                return self.construct(type_of(new), method, args, expected);
            }
            Some(receiver) => self.call_on(receiver, method),
            None => return self.unexpected(tree.span, &format!("a call of `{}` with no receiver", method.name())),
        };
        self.arguments(method, args);
        self.mark_again(tree.span);
        self.code.emit(call);
        result_type(method)
    }

    fn arguments(&mut self, method: Sym, args: &[Tree]) {
        args.iter().zip(parameter_types(method)).for_each(|(arg, ty)| self.hold(arg, ty));
    }

    /// An object that stores itself in `MODULE$` is made by its static initialiser with no copy left over.
    fn construct(&mut self, ty: Type, constructor: Sym, args: &[Tree], expected: Type) -> Type {
        if let Some(element) = ty.array_element() {
            args.iter().for_each(|length| self.hold(length, Type::int()));
            match args.len() {
                1 => self.new_array(element),
                dimensions => self.code.emit(Insn::MultiNewArray(self.owner.names.descriptor(ty), dimensions as u8)),
            }
            return ty;
        }
        let class = constructor.owner();
        let stores_itself = class == self.owner.class && self.method.name() == "<clinit>" && expected.is_unit();
        self.code.emit(Insn::Type(Op::New, self.owner.names.class(class)));
        if !stores_itself {
            self.code.op(Op::Dup);
            self.held.extend([Kind::Reference; 2]);
        }
        self.arguments(constructor, args);
        self.code.invoke(Op::Invokespecial, self.owner.names.member(class, constructor));
        if stores_itself { Type::unit() } else { ty }
    }

    /// Loads the receiver, and returns the instruction that is to follow the arguments.
    fn call_on(&mut self, receiver: &Tree, method: Sym) -> Insn<'static> {
        let (ty, owner) = (self.hold_as_it_is(receiver), method.owner());
        let is_super = matches!(*receiver.kind, TreeKind::Super { .. });
        if let TreeKind::Super { mix: Some(parent), .. } = *receiver.kind
            && !parent.is_trait()
            && self.style().names_nearest_class
        {
            return Insn::Invoke(Op::Invokespecial, self.owner.names.member(parent, method));
        }
        if is_trait_initializer(method) || is_super && owner.is_trait() && !owner.is(Flags::JAVA) {
            return Insn::Invoke(Op::Invokestatic, self.owner.names.trait_static(method));
        }
        if ty.array_element().is_some() && method.name() == "clone" {
            let array = self.owner.names.descriptor(ty);
            return Insn::Invoke(Op::Invokevirtual, library_member(array, "clone", "()Ljava/lang/Object;"));
        }
        let (op, class) = if method.is_constructor() || method.is(Flags::PRIVATE) {
            (Op::Invokespecial, owner)
        } else if is_super {
            (Op::Invokespecial, self.super_class_for(owner))
        } else {
            let class = virtual_class(ty, method);
            (if class.is_trait() { Op::Invokeinterface } else { Op::Invokevirtual }, class)
        };
        Insn::Invoke(op, self.owner.names.member(class, method))
    }

    /// A Java ancestor may be out of reach, so its method is named through a direct parent.
    fn super_class_for(&mut self, owner: Sym) -> Sym {
        let is_for_a_trait = self.method.is(Flags::SUPER_ACCESSOR) && !owner.is_trait();
        let is_within_reach = !owner.is(Flags::JAVA | Flags::BUILTIN) && !self.style().names_nearest_class;
        if is_within_reach || is_for_a_trait {
            return owner;
        }
        let mut parents = self.owner.class.parents().iter().filter_map(|parent| parent.class());
        let is_adopted = owner.flags().contains(Flags::JAVA | Flags::TRAIT)
            && self.owner.unit.target.members.adopts_java_interfaces
            && self.owner.class.mixins().contains(&owner);
        let direct = parents.clone().find(|&parent| parent == owner).or(is_adopted.then_some(owner));
        let parent = direct.or_else(|| parents.find(|parent| parent.is_subclass_of(owner))).unwrap_or(owner);
        self.owner.called_interfaces.extend(parent.is_trait().then_some(parent));
        parent
    }
}

/// An array's constructor takes a length for each dimension.
fn fits(method: Sym, args: &[Tree]) -> bool {
    method.erased().params().len() == args.len() || method.owner().builtin() == Some(Builtin::Array)
}

/// The receiver's own class, except where that is an interface and the method is one that every object has.
fn virtual_class(receiver: Type, method: Sym) -> Sym {
    let is_universal = || {
        if target().codegen.names_nearest_class && method.owner().builtin().is_some() {
            return false;
        }
        let is_same = |other: Sym| {
            parameter_types(other).eq(parameter_types(method)) && result_type(other) == result_type(method)
        };
        Type::object().members(method.name()).into_iter().any(is_same)
    };
    let is_real = |class: &Sym| !matches!(class.builtin(), Some(Builtin::Array | Builtin::Nothing | Builtin::Null));
    let class = receiver.class().filter(is_real).filter(|class| !class.is_trait() || !is_universal());
    class.unwrap_or(method.owner())
}
