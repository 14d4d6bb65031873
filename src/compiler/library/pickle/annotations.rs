//! The annotations on a pickle's symbols.

use super::Pickle;
use super::table::{Row, tag};
use crate::compiler::symbols::arena::keep_slice;
use crate::compiler::symbols::{Annotation, AnnotationArg};

/// The kinds of tree that refer to a symbol: a selection and an identifier.
const REFERRING_TREES: [u64; 2] = [35, 36];

impl Pickle {
    pub(super) fn annotation(&'static self, mut row: Row) -> Option<Annotation> {
        let ty = self.ty(row.index()?)?;
        let values = row.indices().filter(|&index| self.table.tag(index) != Some(tag::TERM_NAME));
        let args: Vec<_> = values.map(|index| self.argument(index).unwrap_or(AnnotationArg::Other)).collect();
        Some(Annotation { ty, args: keep_slice(&args) })
    }

    fn argument(&'static self, index: usize) -> Option<AnnotationArg> {
        match self.table.entry(index)? {
            (tag::CLASS_OF, mut row) => self.ty(row.index()?).map(AnnotationArg::ClassOf),
            (tag::TREE, mut row) if REFERRING_TREES.contains(&row.clone().number()?) => {
                let (_kind, _type, sym) = (row.number()?, row.index()?, row.index()?);
                self.symbol(sym).map(AnnotationArg::Reference)
            }
            _ => self.constant(index).map(AnnotationArg::Constant),
        }
    }
}
