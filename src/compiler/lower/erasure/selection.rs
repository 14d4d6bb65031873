//! Types names, selections, calls and casts.

use super::{Eraser, adapt, erased_class};

use crate::compiler::diagnostic::{Diagnostic, Result};
use crate::compiler::lower::{declare, erased};

use crate::compiler::symbols::{Builtin, Flags, Sym, target};
use crate::compiler::target::Casts;
use crate::compiler::tree::{Tree, TreeKind};
use crate::compiler::types::{Param, Type, TypeKind, erasure};

impl Eraser<'_> {
    pub(super) fn reference(&mut self, tree: &mut Tree) -> Result<()> {
        match &mut *tree.kind {
            TreeKind::Apply(..) => return self.call(tree),
            TreeKind::TypeApply(function, types) if is_builtin(function, "asInstanceOf") => {
                *tree = self.cast(function, types[0])?.at(tree.span);
            }
            TreeKind::TypeApply(function, types) if is_builtin(function, "isInstanceOf") => {
                let mut value = receiver_of(function);
                self.erase(&mut value)?;
                *tree = erased::instance_test(adapt::as_reference(value), erasure::boxed(types[0])).at(tree.span);
            }
            _ => {
                self.callee(tree)?;
                if tree.ty.is_method() {
                    *tree = erased::apply(tree.take(), Vec::new());
                }
            }
        }
        Ok(())
    }

    fn call(&mut self, tree: &mut Tree) -> Result<()> {
        let TreeKind::Apply(function, args) = &mut *tree.kind else { return Ok(()) };
        if let Some(class) = function.symbol().filter(|it| it.is_constructor()).map(Sym::owner)
            && class.is_value_class()
            && target().members.casts == Casts::BySourceTypes
        {
            *tree = self.unboxed_instance(args.remove(0), class, tree.ty)?;
            return Ok(());
        }
        self.callee(function)?;
        if function.calls("<init>") && function.receiver().is_some_and(|new| new.ty.array_element().is_some()) {
            args.iter_mut().try_for_each(|length| self.erase_to(length, Type::int()))?;
            tree.ty = if target().members.creates_arrays_as_objects { Type::object() } else { erasure::erase(tree.ty) };
            return Ok(());
        }
        let params = function.ty.params();
        if params.len() != args.len() {
            return Err(Diagnostic::bug(tree.span, "a call has the wrong number of arguments"));
        }
        args.iter_mut().zip(params).try_for_each(|(arg, param)| self.erase_to(arg, param.ty))?;
        tree.ty = match function.receiver().filter(|_| function.calls("<init>")) {
            Some(created) if matches!(*created.kind, TreeKind::New) => created.ty,
            Some(_) => Type::unit(),
            None => function.ty.result(),
        };
        Ok(())
    }

    /// `new Meter(1)` is only `1`, until something needs the box.
    fn unboxed_instance(&mut self, mut value: Tree, class: Sym, ty: Type) -> Result<Tree> {
        self.erase_to(&mut value, erasure::erase(ty))?;
        Ok(erased::cast(value, Type::new(TypeKind::ErasedValue { class, underlying: erasure::erase(ty) })))
    }

    fn callee(&mut self, tree: &mut Tree) -> Result<()> {
        tree.ty = match &mut *tree.kind {
            TreeKind::TypeApply(function, types) if is_builtin(function, "synchronized") => {
                self.callee(function)?;
                let erase = if target().members.boxes_unit_values { erasure::boxed } else { erasure::marked_result };
                types[0] = erase(types[0]);
                with_types(function.ty, [types[0]], types[0])
            }
            TreeKind::TypeApply(function, _) => {
                *tree = function.take();
                return self.callee(tree);
            }
            TreeKind::Select(receiver, member) => self.selection(receiver, member)?,
            TreeKind::Ident(sym) => self.signature(*sym),
            _ => return Err(Diagnostic::bug(tree.span, "something other than a method is called")),
        };
        Ok(())
    }

    fn selection(&mut self, receiver: &mut Tree, member: &mut Sym) -> Result<Type> {
        *member = on_the_jvm(*member);
        let (member, owner) = (*member, member.owner());
        if owner.builtin() == Some(Builtin::Array) && !member.is_constructor() {
            return self.array_member(receiver, member);
        }
        if owner.is(Flags::REFINEMENT) {
            if !target().typing.infers_structural_types {
                return Err(Diagnostic::unsupported(receiver.span, "this use of a structural member"));
            }
            // Reflection takes and gives objects.
            self.erase_to(receiver, Type::object())?;
            return Ok(with_types(self.signature(member), std::iter::repeat(Type::object()), Type::object()));
        }
        let declared = receiver.ty;
        self.erase(receiver)?;
        if let TreeKind::This(class) = *receiver.kind
            && target().members.casts_this_to_self_type
            && !class.is_subclass_of(owner)
        {
            *receiver = adapt::to(receiver.take(), erasure::boxed(class.self_type()));
        }
        if owner.is_class() && !matches!(*receiver.kind, TreeKind::Super { .. } | TreeKind::New) {
            *receiver = self.as_receiver(receiver.take(), owner, declared);
        }
        Ok(self.signature(member))
    }

    fn as_receiver(&self, receiver: Tree, owner: Sym, declared: Type) -> Tree {
        if owner.primitive().is_some() {
            return match receiver.ty.primitive() {
                Some(_) => receiver,
                None if receiver.ty.is_nothing() && target().members.casts == Casts::ByErasedTypes => {
                    receiver.ascribed(owner.type_constructor())
                }
                None => adapt::unboxed(adapt::as_reference(receiver), owner.type_constructor()),
            };
        }
        let (receiver, wanted) = (adapt::as_reference(receiver), erased_class(owner));
        match () {
            () if adapt::conforms(receiver.ty, wanted) => receiver,
            () if self.can_name(owner) => adapt::to(receiver, wanted),
            () => adapt::to(receiver, erasure::boxed(declared)),
        }
    }

    /// A public Java class may inherit public methods from a class that only its package can see.
    fn can_name(&self, class: Sym) -> bool {
        !class.is(Flags::JAVA) || class.within().is_none_or(|package| package == self.owner.enclosing_package())
    }

    /// An array keeps its element type, so its methods are typed by their receiver.
    fn array_member(&mut self, array: &mut Tree, member: Sym) -> Result<Type> {
        let ty = erasure::erase(array.ty);
        self.erase_to(array, ty)?;
        let (signature, element) = (self.signature(member), ty.array_element().unwrap_or_else(Type::object));
        Ok(match member.name().as_str() {
            "apply" => with_types(signature, [Type::int()], element),
            "update" => with_types(signature, [Type::int(), element], Type::unit()),
            "clone" => with_types(signature, [], Type::object()),
            _ => signature,
        })
    }

    /// Gives `using` a tree that it may copy.
    pub(super) fn evaluated_once(&mut self, value: Tree, using: impl FnOnce(Tree) -> Tree) -> Tree {
        if value.is_safe_to_inline() {
            return using(value);
        }
        let (ty, span) = (value.ty, value.span);
        let holder = declare::value(self.fresh.next("ev$"), self.owner, Flags::SYNTHETIC, ty);
        Tree::block(vec![Tree::val_def(holder, value, span)], using(Tree::new(TreeKind::Ident(holder), ty, span)))
    }
}

/// The member that a selection of `member` really reaches.
fn on_the_jvm(member: Sym) -> Sym {
    let owner = member.owner();
    if member.is_module() && !member.is_static() && !member.is(Flags::JAVA) {
        // No class in this unit inherits its class, so `fields` has not come across it.
        member.become_method();
        member.add_flags(Flags::MODULE);
    }
    if member.is_method() && owner.is_class() && erasure::is_context_function(owner.type_constructor()) {
        return erasure::stand_in(owner).term(member.name()).unwrap_or(member);
    }
    use_target_name(member);
    let is_top = matches!(owner.builtin(), Some(Builtin::Any | Builtin::AnyVal));
    if is_top || owner.primitive().is_some() && member.name() == "getClass" {
        Type::object().member(member.name()).unwrap_or(member)
    } else if owner.is(Flags::REFINEMENT) {
        member.overridden().into_iter().find(|it| !it.owner().is(Flags::REFINEMENT)).map_or(member, on_the_jvm)
    } else {
        member
    }
}

pub(in crate::compiler::lower) fn may_have_target_names(class: Sym) -> bool {
    target().members.target_names_cover_values && !class.is(Flags::JAVA | Flags::SCALA_2) && class.builtin().is_none()
}

/// Bridges and forwarders need the names of inherited methods that nothing here calls.
pub(super) fn use_inherited_target_names(class: Sym) {
    let ancestors = class.linearization()[1..].iter().filter(|&&ancestor| may_have_target_names(ancestor));
    ancestors.flat_map(|ancestor| ancestor.decls()).filter(|member| member.is_method()).for_each(use_target_name);
}

/// Gives a method the name that its `@targetName` asks for.
pub(in crate::compiler::lower) fn use_target_name(method: Sym) {
    let name = method.target_name();
    if method.is_method() && name != method.name() {
        method.set_name(name);
    }
}

pub(super) fn is_builtin(function: &Tree, name: &str) -> bool {
    function.symbol().is_some_and(|method| method.is(Flags::BUILTIN) && method.name() == name)
}

/// Takes the receiver out of a call or a selection.
pub(super) fn receiver_of(tree: &mut Tree) -> Tree {
    match &mut *tree.kind {
        TreeKind::Apply(function, _) | TreeKind::TypeApply(function, _) => receiver_of(function),
        TreeKind::Select(receiver, _) => receiver.take(),
        _ => Tree::empty(),
    }
}

fn with_types(signature: Type, params: impl IntoIterator<Item = Type>, result: Type) -> Type {
    let params: Vec<_> = signature.params().iter().zip(params).map(|(param, ty)| Param { ty, ..*param }).collect();
    Type::method_with(&params, result)
}
