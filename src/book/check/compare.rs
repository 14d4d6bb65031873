//! Pairs the blocks of a book with the entries that were recorded for it, wherever each now stands.

use std::collections::VecDeque;
use std::hash::Hash;
use std::path::Path;

use rustc_hash::FxHashMap;

use super::snapshot::Entry;

/// An entry, and the snapshot file that holds it or would hold it.
pub type Filed<'a> = (&'a Path, &'a Entry);

pub struct Pairing<'a> {
    present: &'a [Filed<'a>],
    recorded: &'a [Filed<'a>],
    /// For each present entry, the index of its recorded one.
    partners: Vec<Option<usize>>,
    is_taken: Vec<bool>,
}

impl<'a> Pairing<'a> {
    /// Each pass pairs what the ones before it left over.
    pub fn new(present: &'a [Filed<'a>], recorded: &'a [Filed<'a>]) -> Self {
        let mut pairing =
            Self { present, recorded, partners: vec![None; present.len()], is_taken: vec![false; recorded.len()] };
        pairing.pair_by(|(file, it)| Some((file, &it.heading, &it.block, &it.output)));
        // Moved to another chapter.
        pairing.pair_by(|(_, it)| Some((&it.heading, &it.block, &it.output)));
        // Edited with no effect on the output.
        pairing.pair_by(|(file, it)| {
            (!it.output.is_empty() || it.heading.ends_with("compiled")).then_some((file, &it.heading, &it.output))
        });
        // The rest have changed, and are paired only for the sake of a useful diff.
        pairing.pair_by(|(file, it)| Some((file, it.release(), &it.block)));
        pairing.pair_by(|(file, it)| Some((file, &it.block)));
        pairing.pair_by(|(file, it)| Some((file, it.release(), it.block.lines().next())));
        pairing.pair_by(|(file, it)| Some((file, it.release())));
        pairing
    }

    fn pair_by<K: Hash + Eq>(&mut self, key: impl Fn(Filed<'a>) -> Option<K>) {
        let mut waiting: FxHashMap<K, VecDeque<usize>> = FxHashMap::default();
        for (index, &filed) in self.recorded.iter().enumerate().filter(|(index, _)| !self.is_taken[*index]) {
            key(filed).into_iter().for_each(|key| waiting.entry(key).or_default().push_back(index));
        }
        for (partner, &filed) in self.partners.iter_mut().zip(self.present).filter(|(partner, _)| partner.is_none()) {
            *partner = key(filed).and_then(|key| waiting.get_mut(&key)?.pop_front());
            partner.iter().for_each(|&index| self.is_taken[index] = true);
        }
    }

    pub fn recorded_for(&self, present: usize) -> Option<&'a Entry> {
        Some(self.recorded[self.partners[present]?].1)
    }

    /// The recorded entries that no block accounts for.
    pub fn stale(&self) -> impl Iterator<Item = Filed<'a>> {
        self.recorded.iter().zip(&self.is_taken).filter(|(_, is_taken)| !**is_taken).map(|(filed, _)| *filed)
    }
}
