//! Spells out the generic operations on tuples whose length is known.
//!
//! before: `Tuples.apply(t, 1)` and `Tuples.tail(t)`, where `t` is a triple
//! after:  `t._2` and `Tuple2(t._2, t._3)`

use super::{Phase, declare};
use crate::compiler::Span;
use crate::compiler::constant::Constant;
use crate::compiler::diagnostic::{Diagnostic, Result};
use crate::compiler::name::FreshNames;
use crate::compiler::symbols::{Flags, Sym, known_module, target};
use crate::compiler::tree::{Tree, TreeKind, Unit};
use crate::compiler::types::erasure::erase;
use crate::compiler::types::{Type, Types};

pub(super) const PHASE: Phase = Phase { name: "tuples", run, leaves: |_| true };

const RUNTIME: &str = "scala.runtime.Tuples";
/// The elements of a longer result come from an iterator.
const MOST_SELECTED: usize = 4;

fn run(unit: &mut Unit) -> Result<()> {
    if !target().syntax.tuples_are_kept_whole {
        return Ok(());
    }
    let Unit { trees, fresh, .. } = unit;
    Tree::rewrite_owned(trees, &mut |tree, owner| {
        if let TreeKind::ArrayValue { element: ty, .. } | TreeKind::ClassOf(ty) = *tree.kind
            && ty.numbered_tuple().is_some_and(|numbered| erase(numbered) != erase(ty))
        {
            return Err(Diagnostic::unsupported(tree.span, "an array or the class of `A *: … *: EmptyTuple`"));
        }
        if matches!(*tree.kind, TreeKind::Apply(..))
            && let Some(method) = tree.symbol().filter(|method| method.owner().is_named(RUNTIME))
            && let Some(spelled) = spell_out(method, &tree.arguments(), owner, fresh)?
        {
            *tree = spelled;
        }
        Ok(())
    })
}

fn spell_out(method: Sym, args: &[&Tree], owner: Sym, fresh: &mut FreshNames) -> Result<Option<Tree>> {
    let length = |tuple: &Tree| {
        tuple.ty.class().and(tuple.ty.tuple_elements()).map(|all| all.len()).filter(|length| *length > 0)
    };
    let Some((&tuple, count)) = args.first().and_then(|first| Some((first, length(first)?))) else { return Ok(None) };
    let span = tuple.span;
    Ok(match (method.name().as_str(), args) {
        ("apply" | "toArray" | "tail", _) if count > 22 => return Err(too_long(span)),
        ("apply", [_, index]) => match index.ty.literal_value() {
            Some(Constant::Int(index @ 0..)) if (index as usize) < count => elements(tuple, count).nth(index as usize),
            Some(_) => {
                return Err(Diagnostic::error(
                    "tuple-index",
                    index.span,
                    format!("this tuple has no element at that index, as it has {count}"),
                ));
            }
            None => None,
        },
        ("toArray", _) => Some(Tree::call_static(RUNTIME, "productToArray", vec![tuple.clone()], span)),
        ("tail", _) if count == 1 => Some(Tree::reference(known_module("scala.Tuple$package.EmptyTuple"), span)),
        ("tail", _) if count - 1 <= MOST_SELECTED => Some(build(elements(tuple, count).skip(1).collect())),
        ("tail", _) => {
            let iterator = tuple.clone().cast(product()).select_named("productIterator");
            Some(from_iterator(iterator, 1, count - 1, owner, fresh))
        }
        ("concat", [_, other]) if let Some(more) = length(other) => Some(match count + more {
            ..=MOST_SELECTED => {
                build(elements(tuple, count).chain(elements(other, more)).collect()).ascribed(product())
            }
            total @ ..=22 => {
                let iterator =
                    Tree::call_static(RUNTIME, "concatIterator", vec![tuple.clone(), (*other).clone()], span);
                from_iterator(iterator, 0, total, owner, fresh)
            }
            _ => return Err(too_long(span)),
        }),
        _ => None,
    })
}

fn too_long(span: Span) -> Diagnostic {
    Diagnostic::unsupported(span, "tuples of more than 22 elements")
}

fn product() -> Type {
    Type::known("scala.Product", &[])
}

/// The elements stay boxed.
fn elements(tuple: &Tree, count: usize) -> impl Iterator<Item = Tree> {
    let class = Type::tuple(&Types::from_elem(Type::any(), count));
    (1..=count).map(move |position| {
        tuple.clone().cast(class).select_named(format!("_{position}")).apply(Vec::new()).with_type(Type::any())
    })
}

fn build(elements: Vec<Tree>) -> Tree {
    let factory = Tree::ident(known_module(&format!("scala.Tuple{}", elements.len())), elements[0].span);
    factory.select_named("apply").apply_types(&Types::from_elem(Type::any(), elements.len())).apply(elements)
}

fn from_iterator(iterator: Tree, skipped: usize, count: usize, owner: Sym, fresh: &mut FreshNames) -> Tree {
    let (ty, span) = (iterator.ty, iterator.span);
    let iterator =
        if matches!(*iterator.kind, TreeKind::Apply(..)) { iterator } else { iterator.apply(Vec::new()).with_type(ty) };
    let local = declare::value(fresh.next("ev$"), owner, Flags::SYNTHETIC, ty).at(span);
    let next = |_| Tree::ident(local, span).call("next", Vec::new());
    let statements = std::iter::once(Tree::val_def(local, iterator, span)).chain((0..skipped).map(next)).collect();
    Tree::block(statements, build((0..count).map(next).collect()).ascribed(product()))
}
