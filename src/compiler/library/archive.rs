//! The format of the embedded signatures: a sorted table that is searched where it lies, so opening it costs nothing.
//!
//! ```text
//! count   (key's offset, value's offset) × (count + 1)   keys   values
//! ```
//!
//! Numbers are four bytes, little-endian. A key or a value ends where the next begins. Nothing is compressed,
//! since inflating would take a third of the time to compile one block.

use std::collections::BTreeMap;

pub struct Archive(&'static [u8]);

const KEY: usize = 0;
const VALUE: usize = 1;

impl Archive {
    pub const fn new(bytes: &'static [u8]) -> Self {
        Self(bytes)
    }

    pub fn read(&self, key: &str) -> Option<&'static [u8]> {
        let row = self.first_from(key).filter(|&row| self.cell(row, KEY) == key.as_bytes())?;
        Some(self.cell(row, VALUE))
    }

    /// The keys that start with `prefix`.
    pub fn keys_from<'a>(&'a self, prefix: &'a str) -> impl Iterator<Item = &'a str> {
        let rows = self.first_from(prefix).into_iter().flat_map(|first| first..self.number(0));
        rows.map_while(move |row| str::from_utf8(self.cell(row, KEY)).ok().filter(|key| key.starts_with(prefix)))
    }

    /// The first row whose key is not less than `key`.
    fn first_from(&self, key: &str) -> Option<usize> {
        let rows = &self.0[4..].as_chunks::<8>().0[..self.number(0)];
        let key_at = |row: &[u8; 8]| self.cell(rows.element_offset(row).expect("a row of the table"), KEY);
        Some(rows.partition_point(|row| key_at(row) < key.as_bytes())).filter(|&row| row < rows.len())
    }

    fn cell(&self, row: usize, column: usize) -> &'static [u8] {
        &self.0[self.number(1 + 2 * row + column)..self.number(3 + 2 * row + column)]
    }

    fn number(&self, index: usize) -> usize {
        u32::from_le_bytes(self.0.as_chunks().0[index]) as usize
    }
}

pub fn write(entries: &BTreeMap<String, Vec<u8>>) -> Vec<u8> {
    let (mut keys, mut values, mut rows) = (Vec::new(), Vec::new(), vec![(0, 0)]);
    for (key, value) in entries {
        keys.extend(key.bytes());
        values.extend_from_slice(value);
        rows.push((keys.len(), values.len()));
    }
    let start = 4 + 8 * rows.len();
    let offsets = rows.into_iter().flat_map(|(key, value)| [start + key, start + keys.len() + value]);
    let table = std::iter::once(entries.len()).chain(offsets).flat_map(|number| (number as u32).to_le_bytes());
    [table.collect(), keys, values].concat()
}
