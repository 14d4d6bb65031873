//! A by-name argument becomes a function, and repeated arguments become one sequence or array.

use super::{Place, Uncurry, varargs};
use crate::compiler::Span;
use crate::compiler::diagnostic::Result;
use crate::compiler::symbols::{Flags, Sym, SymKind, known_class, target};
use crate::compiler::tree::{Function, Tree, TreeKind};
use crate::compiler::types::{Param, Type, TypeKind};

/// The name of the function that delays a by-name argument.
pub const THUNK: &str = "<by-name>";

impl Uncurry<'_> {
    pub(super) fn arguments(
        &mut self,
        mut args: Vec<Tree>,
        params: &[Param],
        method: Option<Sym>,
        span: Span,
        place: Place,
    ) -> Result<Vec<Tree>> {
        pack_repeated(&mut args, params, method, span, place.owner)?;
        for (index, arg) in args.iter_mut().enumerate() {
            match params.get(index).map(|param| param.ty.as_passed().kind()) {
                Some(TypeKind::ByName(formal)) => self.delay(arg, formal, place)?,
                _ => self.visit(arg, place)?,
            }
        }
        Ok(args)
    }

    fn delay(&mut self, arg: &mut Tree, formal: Type, place: Place) -> Result<()> {
        if let Some(function) = called_thunk(arg).filter(|_| !target().members.reduces_functions) {
            *arg = function.clone();
        } else {
            let sym = Sym::new(SymKind::Anonymous, THUNK, place.owner, Flags::SYNTHETIC);
            let result = if target().members.thunks_have_formal_type { formal } else { own_type(arg) };
            let (ty, span) = (Type::function(&[], result), arg.span);
            let thunk = Function { sym, params: Vec::new(), body: arg.take(), sam: None };
            *arg = Tree::new(TreeKind::Function(thunk), ty, span);
        }
        self.visit(arg, place)
    }

    /// The function that a by-name parameter holds.
    pub(super) fn unforced(&mut self, mut reference: Tree, place: Place) -> Result<Tree> {
        reference.try_each_child_mut(&mut |receiver| self.visit(receiver, place))?;
        Ok(as_function(reference))
    }
}

/// A block that ends in an instance of its own class has that class, which a function literal would hide.
fn own_type(arg: &Tree) -> Type {
    let last = arg.last_expression().ty;
    if last.class().is_some_and(Sym::is_local) { last.widen() } else { arg.ty.without_constant() }
}

/// Makes one argument of those for a repeated parameter.
pub fn pack_repeated(
    args: &mut Vec<Tree>,
    params: &[Param],
    method: Option<Sym>,
    span: Span,
    owner: Sym,
) -> Result<()> {
    if let (Some(method), Some(TypeKind::Repeated(element))) = (method, params.last().map(|last| last.ty.kind())) {
        let repeated = args.split_off(params.len() - 1);
        let call = varargs::Call { method, element: element.value_type().widen(), has_others: !args.is_empty(), span };
        args.push(call.pack(repeated, owner)?);
    }
    Ok(())
}

pub(super) fn is_by_name_reference(tree: &Tree) -> bool {
    match *tree.kind {
        TreeKind::Ident(sym) | TreeKind::Select(_, sym) => is_by_name(sym),
        _ => false,
    }
}

/// A parameter, or the getter that a given's class has for one.
pub(super) fn is_by_name(sym: Sym) -> bool {
    matches!(sym.info().final_result().as_passed().kind(), TypeKind::ByName(_))
}

pub(super) fn force(reference: Tree) -> Tree {
    as_function(reference).call("apply", Vec::new())
}

fn as_function(reference: Tree) -> Tree {
    let ty = Type::function(&[], reference.ty);
    match reference.symbol().is_some_and(Sym::is_method) {
        true => reference.apply(Vec::new()).with_type(ty),
        false => reference.with_type(ty),
    }
}

/// The `f` of an argument `f()`, which can be passed as it is.
fn called_thunk(arg: &Tree) -> Option<&Tree> {
    let is_plain_call = matches!(&*arg.kind, TreeKind::Apply(callee, args)
        if args.is_empty() && matches!(*callee.kind, TreeKind::Select(_, method) if method.name() == "apply"));
    let function = arg.receiver().filter(|it| is_plain_call && !matches!(*it.kind, TreeKind::Super { .. }))?;
    (function.ty.derives_from(known_class("scala.Function0")) && function.is_safe_to_inline()).then_some(function)
}
