//! A field of an object that has just been made needs no object.

use crate::compiler::diagnostic::{Diagnostic, Result};
use crate::compiler::symbols::Flags;
use crate::compiler::tree::{Tree, TreeKind};

/// `Point(a, b).x` is `a`.
pub fn reduce(tree: &mut Tree) -> Result<()> {
    let Some((args, index)) = field_of_new(tree) else { return Ok(()) };
    if !args.iter().all(|arg| arg.constant().is_some() || arg.is_path()) {
        return Err(Diagnostic::unsupported(tree.span, "a field of a new object in an `inline` method"));
    }
    *tree = args[index].clone();
    Ok(())
}

/// The arguments that make an object, and which of them is the field that is selected from it.
pub fn field_of_new(tree: &Tree) -> Option<(Vec<&Tree>, usize)> {
    let TreeKind::Select(object, field) = &*tree.kind else { return None };
    let is_field = field.is(Flags::PARAM_ACCESSOR) && !field.is(Flags::MUTABLE);
    let object = Some(object).filter(|_| is_field)?.last_expression();
    let maker =
        object.symbol().filter(|it| it.is_primary_constructor() || it.is(Flags::CASE) && it.name() == "apply")?;
    let index = maker.info().param_lists().concat().iter().position(|param| param.sym.name() == field.name())?;
    Some((object.arguments(), index)).filter(|(args, _)| index < args.len() && object.ty.class() == Some(field.owner()))
}
