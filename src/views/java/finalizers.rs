//! Finds `finally` clauses. A compiler copies the finaliser to every way out of the protected code:
//!
//! ```text
//!     body; goto done            try {
//! any: store e; F; throw e  =>       body
//! done: F                        } finally { F }
//! ```
//!
//! A handler becomes `finally` only if every way out runs a copy, and nothing else runs one. The copies are then
//! jumped over. The exit from a `synchronized` block is found the same way.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::flow::successors;
use super::variables::Var;
use crate::classfile::{Handler, Insn, Label, Op};

/// Stands where a finaliser rethrew. `ret` is how the JVM once ended one.
pub const END_OF_FINALIZER: Insn = Insn::Ret(0);

/// A method without the copies.
pub struct Merged<'a> {
    pub code: Vec<Insn<'a>>,
    pub rows: Vec<Handler<'a>>,
    /// The handlers that are now finalisers.
    pub finalizers: Vec<Label>,
}

/// None if there is no finaliser.
pub fn merge<'a>(code: &[Insn<'a>], rows: &[Handler<'a>], vars: &[Option<Var>]) -> Option<Merged<'a>> {
    let mut handlers: Vec<_> = rows.iter().filter(|row| row.class.is_none()).map(|row| row.handler).collect();
    handlers.sort_unstable();
    handlers.dedup();
    let method = (!handlers.is_empty()).then(|| Method::new(code, rows, vars))?;
    let (mut merged, mut rows) = (code.to_vec(), rows.to_vec());
    handlers.retain(|&handler| {
        let Some((finalizer, rethrow)) = method.finalizer(handler as usize) else { return false };
        let Some(copies) = method.copies(handler, &finalizer) else { return false };
        for copy in copies.into_iter().filter(|_| !finalizer.is_empty()) {
            merged[copy] = Insn::Jump(Op::Goto, (copy + finalizer.len()) as Label);
            rows.retain(|row| !(copy..copy + finalizer.len()).contains(&(row.handler as usize)));
        }
        merged[handler as usize..finalizer.start].fill(Insn::Simple(Op::Nop));
        merged[finalizer.end..rethrow].fill(Insn::Simple(Op::Nop));
        merged[rethrow] = END_OF_FINALIZER;
        true
    });
    (!handlers.is_empty()).then_some(Merged { code: merged, rows, finalizers: handlers })
}

struct Method<'m> {
    code: &'m [Insn<'m>],
    rows: &'m [Handler<'m>],
    vars: &'m [Option<Var>],
    /// The first and last instructions that mention each variable.
    extents: FxHashMap<Var, (usize, usize)>,
}

impl<'m> Method<'m> {
    fn new(code: &'m [Insn<'m>], rows: &'m [Handler<'m>], vars: &'m [Option<Var>]) -> Self {
        let mut extents = FxHashMap::default();
        for (index, var) in vars.iter().enumerate().filter_map(|(index, var)| Some((index, (*var)?))) {
            extents.entry(var).or_insert((index, index)).1 = index;
        }
        Method { code, rows, vars, extents }
    }

    /// What a handler does before it rethrows, and where it does so.
    fn finalizer(&self, handler: usize) -> Option<(Range<usize>, usize)> {
        match self.code[handler..] {
            [Insn::Load(..), Insn::Simple(Op::Monitorexit), Insn::Simple(Op::Athrow), ..] => {
                Some((handler..handler + 2, handler + 2))
            }
            [Insn::Store(..), ..] => {
                let exception = self.vars[handler];
                let (first, last) = self.extents[&exception?];
                let rethrows = matches!(self.code[last..], [Insn::Load(..), Insn::Simple(Op::Athrow), ..]);
                (first == handler && rethrows && !self.vars[handler + 1..last].contains(&exception))
                    .then_some((handler + 1..last, last + 1))
            }
            _ => None,
        }
    }

    /// The start of each copy, if the handler is a true `finally`.
    fn copies(&self, handler: Label, finalizer: &Range<usize>) -> Option<Vec<usize>> {
        let protected = self.protected(handler)?;
        let (mut copies, mut on_the_way) = (Vec::new(), vec![false; self.code.len()]);
        for index in (0..self.code.len()).filter(|&index| protected[index]) {
            if matches!(self.code[index], Insn::Simple(op) if op.is_return()) {
                return None;
            }
            for exit in successors(self.code, index).into_iter().filter(|&next| !protected[next]) {
                copies.push(self.follow_to_copy(exit, finalizer, &mut on_the_way)?);
            }
        }
        copies.sort_unstable();
        copies.dedup();
        let copy_at =
            |index: usize| copies.iter().copied().find(|&copy| (copy..copy + finalizer.len()).contains(&index));
        let is_private = (0..self.code.len()).all(|index| {
            let leaves_try = protected[index] || on_the_way[index];
            !(leaves_try && copy_at(index).is_some())
                && successors(self.code, index).into_iter().all(|next| match copy_at(next) {
                    Some(copy) => copy_at(index) == Some(copy) || (leaves_try && next == copy),
                    None => leaves_try || !on_the_way[next],
                })
        });
        is_private.then_some(copies)
    }

    /// Which instructions a handler protects, provided that it protects the handlers that come before it too.
    fn protected(&self, handler: Label) -> Option<Vec<bool>> {
        let mut protected = vec![false; self.code.len()];
        let own = self.rows.iter().filter(|row| row.handler == handler);
        own.for_each(|row| protected[row.start as usize..row.end as usize].fill(true));
        let mut inner = self.rows.iter().take_while(|row| row.handler != handler);
        let stays_inside = inner.all(|row| !protected[row.start as usize] || protected[row.handler as usize]);
        stays_inside.then_some(protected)
    }

    /// On the way to a copy there may be jumps, and a store that puts the `try`'s result aside.
    fn follow_to_copy(&self, mut index: usize, finalizer: &Range<usize>, on_the_way: &mut [bool]) -> Option<usize> {
        for _ in 0..self.code.len() {
            if self.is_copy(index, finalizer) {
                return Some(index);
            }
            on_the_way[index] = true;
            index = match self.code[index] {
                Insn::Jump(Op::Goto, target) => target as usize,
                Insn::Simple(Op::Pop | Op::Pop2 | Op::Nop) => index + 1,
                Insn::Store(..) if self.is_put_aside(index, finalizer) => index + 1,
                _ => return None,
            };
        }
        None
    }

    /// Whether a store can wait until after the finaliser: nothing there, and no handler, would miss it.
    fn is_put_aside(&self, store: usize, finalizer: &Range<usize>) -> bool {
        let is_only_store = |(index, var): (usize, &Option<Var>)| {
            index == store || *var != self.vars[store] || matches!(self.code[index], Insn::Load(..))
        };
        let is_protected =
            self.rows.iter().any(|row| row.class.is_some() && (row.start..row.end).contains(&(store as _)));
        !self.vars[finalizer.clone()].contains(&self.vars[store])
            && (!is_protected || self.vars.iter().enumerate().all(is_only_store))
    }

    fn is_copy(&self, start: usize, finalizer: &Range<usize>) -> bool {
        let copy = start..start + finalizer.len();
        let mut renamed = FxHashMap::default();
        copy.end < self.code.len()
            && (copy.end <= finalizer.start || finalizer.end <= copy.start)
            && finalizer.clone().zip(copy.clone()).all(|(original, copied)| {
                self.same_instruction(original, copied, finalizer, &copy)
                    && self.same_variable([(original, finalizer), (copied, &copy)], &mut renamed)
                    && self.handlers_at(original, finalizer).eq(self.handlers_at(copied, &copy))
            })
    }

    fn same_instruction(&self, original: usize, copied: usize, finalizer: &Range<usize>, copy: &Range<usize>) -> bool {
        let (mut moved, copied) = (self.code[original].clone(), &self.code[copied]);
        for (label, copied) in moved.labels_mut().into_iter().zip(copied.labels()) {
            if (finalizer.start..=finalizer.end).contains(&(*label as usize)) {
                *label = (*label as usize - finalizer.start + copy.start) as Label;
            }
            // An optimiser makes a jump to a `goto` go straight to where that leads.
            if self.code[*label as usize] == Insn::Jump(Op::Goto, copied) {
                *label = copied;
            }
        }
        match (&moved, copied) {
            (Insn::Load(kind, _), Insn::Load(other, _)) | (Insn::Store(kind, _), Insn::Store(other, _)) => {
                kind == other
            }
            (Insn::Iinc(_, step), Insn::Iinc(_, other)) => step == other,
            _ => moved == *copied,
        }
    }

    /// Two instructions use the same variable, or each its own copy's version of one.
    fn same_variable(&self, uses: [(usize, &Range<usize>); 2], renamed: &mut FxHashMap<(bool, Var), Var>) -> bool {
        let (Some(original), Some(copied)) = (self.vars[uses[0].0], self.vars[uses[1].0]) else { return true };
        let is_local = |var: Var, (index, range): (usize, &Range<usize>)| {
            let (first, last) = self.extents[&var];
            range.contains(&first)
                && range.contains(&last)
                && (first != index || matches!(self.code[index], Insn::Store(..)))
        };
        (original == copied || (is_local(original, uses[0]) && is_local(copied, uses[1])))
            && *renamed.entry((true, original)).or_insert(copied) == copied
            && *renamed.entry((false, copied)).or_insert(original) == original
    }

    /// What protects an instruction. A handler within `range` is given relative to it.
    fn handlers_at(&self, index: usize, range: &Range<usize>) -> impl Iterator<Item = (Option<&str>, bool, usize)> {
        self.rows.iter().filter(move |row| (row.start..row.end).contains(&(index as Label))).map(|row| {
            let (handler, is_inside) = (row.handler as usize, range.contains(&(row.handler as usize)));
            (row.class, is_inside, if is_inside { handler - range.start } else { handler })
        })
    }
}
