//! Solves the variables of a type that is needed whole.

use crate::compiler::symbols::Sym;
use crate::compiler::tree::{Tree, TreeKind};
use crate::compiler::types::{Side, Type, TypeKind, TypeVar, Types, Variance, attempt};

/// What becomes of a variable of which nothing is known.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::compiler::typer) enum Unbounded {
    Least,
    Greatest,
    StaysOpen,
}

/// Returns whether no variable is left.
pub(in crate::compiler::typer) fn force(ty: Type, unbounded: Unbounded) -> bool {
    force_with(ty, Variance::Covariant, unbounded, &|_| false)
}

/// Forces the type of one parameter of `function`.
///
/// In `xs.foldLeft(Nil)((acc, x) => x :: acc)`, the type of `acc` is also the function's result, so `Nil.type` would be
/// of no use. It becomes `List[?A]`.
pub(in crate::compiler::typer) fn force_parameter(param: Type, function: Type) -> bool {
    let variances = if param.has_variables() { super::variances_in(function) } else { Vec::new() };
    force_with(param, Variance::Covariant, Unbounded::StaysOpen, &|var| variances.contains(&(var, Variance::Invariant)))
}

fn force_with(ty: Type, place: Variance, unbounded: Unbounded, needs_room: &dyn Fn(TypeVar) -> bool) -> bool {
    let mut is_whole = true;
    let mut last = Vec::new();
    ty.for_each_variable(place, &mut |var, variance| match side_for(var, variance, unbounded) {
        _ if !is_whole => {}
        None => is_whole = false,
        Some(Side::Upper) if !var.has_learnt(Side::Upper) || var.has_learnt(Side::Lower) => last.push((var, variance)),
        Some(Side::Lower) if needs_room(var) && solve_roomily(var) => {}
        Some(side) => {
            var.solve_toward(side);
            is_whole = force_with(var.ty(), variance, unbounded, needs_room);
        }
    });
    is_whole
        && last.into_iter().all(|(var, variance)| {
            var.solve_toward(Side::Upper);
            force_with(var.ty(), variance, unbounded, needs_room)
        })
}

/// A variable that has learnt from one side alone goes toward that side.
fn side_for(var: TypeVar, variance: Variance, unbounded: Unbounded) -> Option<Side> {
    let has = |side| !var.proper_bounds(side).is_empty();
    match (var.has_learnt(Side::Lower), var.has_learnt(Side::Upper), variance, unbounded) {
        (true, false, ..) => Some(Side::Lower),
        (false, true, ..) | (.., Variance::Contravariant, _) => Some(Side::Upper),
        _ if has(Side::Lower) => Some(Side::Lower),
        (.., Unbounded::StaysOpen) => None,
        (.., Unbounded::Greatest) => Some(Side::Upper),
        (.., Variance::Invariant, Unbounded::Least) if has(Side::Upper) => Some(Side::Upper),
        (.., Unbounded::Least) => Some(Side::Lower),
    }
}

fn solve_roomily(var: TypeVar) -> bool {
    let least = var.least();
    force(least, Unbounded::StaysOpen)
        && var.solution().is_none()
        && attempt(|| var.solve_as(with_room(least.solved(), var.origin())))
}

/// Puts a new variable in the place of each covariant `Nothing`, looking through objects such as `None` to find one.
fn with_room(ty: Type, near: Sym) -> Type {
    if ty.is_nothing() {
        return TypeVar::unknown(near);
    }
    if let Some(object) = ty.class().filter(|class| class.is_module_class()) {
        let generic = object.parents().iter().filter(|parent| !parent.args().is_empty());
        let parents = Type::intersection(&generic.copied().collect::<Types>());
        return Some(with_room(parents, near)).filter(|roomy| *roomy != parents).unwrap_or(ty);
    }
    ty.map_places(&mut |part, place| match place.variance() {
        Variance::Covariant if !part.is_singleton() || part != ty.prefix() => with_room(part, near),
        _ => part,
    })
}

/// Before implicit arguments are looked for, solves what the explicit ones have bounded.
pub(in crate::compiler::typer) fn force_for_implicits(method: &Tree) {
    let (mut own, mut formals) = (Vec::new(), Types::new());
    collect_calls(method, &mut own, &mut formals);
    let mut selected = Vec::new();
    for formal in formals {
        formal.for_each_variable(Variance::Covariant, &mut |var, _| selected.extend(own.contains(&var).then_some(var)));
    }
    for param in method.ty.params() {
        force_selected(param.ty, &selected);
    }
}

fn force_selected(ty: Type, selected: &[TypeVar]) {
    ty.for_each_variable(Variance::Covariant, &mut |var, _| {
        let is_usable = |side: &Side| {
            !var.proper_bounds(*side).is_empty() && (var.has_learnt(*side) || !var.has_learnt(side.opposite()))
        };
        if let Some(side) = [Side::Lower, Side::Upper].into_iter().find(is_usable).filter(|_| selected.contains(&var)) {
            var.solve_toward(side);
            force_selected(var.ty(), selected);
        }
    });
}

/// The variables that a chain of calls has made, and the types of the parameters that it has filled.
fn collect_calls(call: &Tree, variables: &mut Vec<TypeVar>, formals: &mut Types) {
    let mut note = |args: &[Type]| {
        variables.extend(args.iter().filter_map(|arg| match arg.kind() {
            TypeKind::Var { var, .. } => Some(var),
            _ => None,
        }))
    };
    let inner = match &*call.kind {
        TreeKind::New => return note(call.ty.args()),
        TreeKind::TypeApply(function, args) => {
            note(args);
            function
        }
        TreeKind::Apply(function, _) => {
            formals.extend(function.ty.params().iter().map(|param| param.ty));
            function
        }
        TreeKind::Select(inner, _) | TreeKind::Block(_, inner) => inner,
        _ => return,
    };
    collect_calls(inner, variables, formals);
}
