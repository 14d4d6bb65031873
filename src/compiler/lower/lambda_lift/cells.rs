//! Puts each captured `var` in a cell on the heap, so that its copies see each other's assignments.
//!
//! before: `var n = 0; def bump() = n += 1`
//! after:  `var n = IntRef.create(0); def bump() = n.elem = n.elem + 1`

use rustc_hash::FxHashMap;

use super::captures::Captures;
use crate::compiler::Span;
use crate::compiler::lower::erased;
use crate::compiler::symbols::{Flags, Sym, known_class};
use crate::compiler::tree::{Tree, TreeKind};
use crate::compiler::types::{Primitive, Type};

struct Cell {
    /// The full name of a class such as `IntRef`.
    class: String,
    content: Type,
}

pub(super) fn wrap_captured_vars(captures: &Captures, trees: &mut [Tree]) {
    let vars = captures.all().into_iter().filter(|variable| variable.is(Flags::MUTABLE) && !variable.is(Flags::STABLE));
    let cells: FxHashMap<_, _> = vars.map(|var| (var, retype_as_cell(var))).collect();
    if !cells.is_empty() {
        trees.iter_mut().for_each(|tree| use_cells(tree, &cells));
    }
}

fn retype_as_cell(var: Sym) -> Cell {
    let content = var.erased();
    let volatile = if var.annotation("scala.volatile").is_some() { "Volatile" } else { "" };
    let class = format!("scala.runtime.{volatile}{}Ref", content.primitive().map_or("Object", Primitive::name));
    var.set_erased(erased::class_type(known_class(&class)));
    Cell { class, content }
}

fn use_cells(tree: &mut Tree, cells: &FxHashMap<Sym, Cell>) {
    if let TreeKind::Assign(target, value) = &mut *tree.kind
        && let TreeKind::Ident(var) = *target.kind
        && let Some(cell) = cells.get(&var)
    {
        *target = cell.field(var, target.span);
        return use_cells(value, cells);
    }
    tree.for_each_child_mut(&mut |child| use_cells(child, cells));
    match &mut *tree.kind {
        TreeKind::Ident(var) if let Some(cell) = cells.get(var) => *tree = cell.read(*var, tree.span),
        TreeKind::ValDef(var, value) if let Some(cell) = cells.get(var) => {
            *value = cell.create(value.take(), tree.span)
        }
        _ => {}
    }
}

impl Cell {
    fn create(&self, value: Tree, span: Span) -> Tree {
        let factory = erased::library_object(&self.class, span);
        match value.is_empty() {
            true => erased::call_named(factory, "zero", Vec::new()),
            false => erased::call_named(factory, "create", vec![value]),
        }
    }

    fn field(&self, var: Sym, span: Span) -> Tree {
        erased::select(erased::ident(var, span), var.erased().member("elem").expect("every cell has this field"))
    }

    fn read(&self, var: Sym, span: Span) -> Tree {
        let content = self.field(var, span);
        if content.ty == self.content { content } else { erased::cast(content, self.content) }
    }
}
