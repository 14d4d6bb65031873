//! In a block, a name may be used before its definition only if no strict `val` or `var` is defined on the way
//! (specification, chapter 4).

use rustc_hash::FxHashMap;

use super::{Report, describe};
use crate::compiler::Span;
use crate::compiler::symbols::{Flags, Sym};
use crate::compiler::tree::{Tree, TreeKind};
use crate::compiler::types::TypeKind;

pub(super) fn check(tree: &Tree, report: &mut Report) {
    Search { places: FxHashMap::default(), furthest: Vec::new(), report }.visit(tree);
}

struct Search<'r> {
    /// For each local, the depth of its block and its index there.
    places: FxHashMap<Sym, (usize, usize)>,
    /// For each enclosing block, the reference so far that reaches furthest down.
    furthest: Vec<Option<Reference>>,
    report: &'r mut Report,
}

#[derive(Clone, Copy)]
struct Reference {
    index: usize,
    sym: Sym,
    span: Span,
}

impl Search<'_> {
    fn visit(&mut self, tree: &Tree) {
        match &*tree.kind {
            TreeKind::Block(statements, result) => self.block(statements, result),
            TreeKind::Ident(sym) => self.refer(sym.module_class(), tree.span),
            TreeKind::New => {
                let outer = if let TypeKind::Single { sym, .. } = tree.ty.prefix().kind() { Some(sym) } else { None };
                tree.ty.class().into_iter().chain(outer).for_each(|sym| self.refer(sym, tree.span));
            }
            // Making an instance of a case class does not touch its companion.
            TreeKind::Select(_, method)
                if method.is(Flags::CASE) && method.name() == "apply" && method.owner().is_local() =>
            {
                method.owner().companion().into_iter().for_each(|class| self.refer(class, tree.span));
            }
            _ => tree.for_each_child(&mut |child| self.visit(child)),
        }
    }

    fn refer(&mut self, sym: Sym, span: Span) {
        if let Some(&(depth, index)) = self.places.get(&sym)
            && let Some(furthest) = self.furthest.get_mut(depth)
            && furthest.is_none_or(|furthest| furthest.index < index)
            && !sym.is(Flags::SYNTHETIC)
        {
            *furthest = Some(Reference { index, sym, span });
        }
    }

    fn block(&mut self, statements: &[Tree], result: &Tree) {
        let depth = self.furthest.len();
        let defined =
            statements.iter().enumerate().filter_map(|(index, statement)| Some((statement.defined()?, (depth, index))));
        self.places.extend(defined);
        self.furthest.push(None);
        for (index, statement) in statements.iter().enumerate() {
            self.visit(statement);
            if let TreeKind::ValDef(value, _) = *statement.kind
                && let Some(early) =
                    self.furthest[depth].filter(|reference| reference.index >= index && !value.is(Flags::LAZY))
            {
                let message = format!("{} is used before {} is initialised", describe(early.sym), describe(value));
                self.report.error("forward-reference", early.span, message);
            }
        }
        self.visit(result);
        self.furthest.pop();
    }
}
